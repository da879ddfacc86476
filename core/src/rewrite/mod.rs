//! Changing the IR, one observable step at a time.
//!
//! A pass holds a [`Rewriter`] and never a `&mut Ir`. Each edit happens inside a step, which has a [`Pattern`] for its
//! name and one sentence about the values at hand. The IR verifies after every step. The step's events feed the
//! worklist, the log and provenance, so a new pass can be stepped through with no code of its own for that.

mod anchor;
mod blocks;
mod clone;
pub(crate) mod conversion;
pub(crate) mod greedy;
mod log;
mod pass;
mod replay;
mod rewriter;
mod sentence;
pub(crate) mod simplify;

pub(crate) use anchor::{ANY_OP, Anchor};
pub(crate) use log::{FullLog, Hazard, LinkKind, Observer, Step, StepLog};
pub use pass::OptionKind;
pub(crate) use pass::{ConfiguredPass, Options, Pass, PassOption, Unit};
pub(crate) use replay::replay;
pub(crate) use rewriter::{Event, Rewriter};
pub(crate) use sentence::{Sentence, Term};

use crate::ir::Op;
use std::borrow::Cow;

/// One kind of step.
pub(crate) struct Pattern {
    pub name: &'static str,
    /// What it does in general, for the learner.
    pub summary: &'static str,
    /// Housekeeping: a run of such steps is shown as one entry.
    pub is_routine: bool,
    /// It adds floats in another order, so later stages may print other last digits.
    pub changes_rounding: bool,
    /// Rewrites the op, or says why it does not apply and changes nothing.
    pub rewrite: fn(&mut Rewriter, Op) -> Match,
}

/// The error completes "this pattern does not apply here, because …".
pub(crate) type Match = Result<(), Cow<'static, str>>;

impl Pattern {
    pub const fn new(name: &'static str, summary: &'static str, rewrite: fn(&mut Rewriter, Op) -> Match) -> Pattern {
        Pattern { name, summary, is_routine: false, changes_rounding: false, rewrite }
    }

    pub const fn routine(self) -> Pattern {
        Pattern { is_routine: true, ..self }
    }
}

/// Declines with the reason unless the condition holds.
pub(crate) fn require(holds: bool, otherwise: &'static str) -> Match {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}
