//! Changing the IR, one observable step at a time.
//!
//! A pass holds a [`Rewriter`] and never a `&mut Ir`. Each edit happens inside a step, which has a [`Pattern`] for its
//! name and one sentence about the values at hand. The IR verifies after every step. The step's events feed the
//! worklist, the log and provenance, so a new pass can be stepped through with no code of its own for that.

mod anchor;
mod block_names;
mod blocks;
mod clone;
pub(crate) mod conversion;
mod folding;
pub(crate) mod greedy;
mod log;
pub(crate) mod opaque;
mod pass;
mod pattern;
mod reachability;
mod replay;
mod rewriter;
mod sentence;
pub(crate) mod simplify;
mod tracking;

pub(crate) use anchor::{ANY_OP, Anchor};
pub(crate) use block_names::BlockNames;
pub(crate) use log::{Evidence, LinkKind, Observer, Step, StepLog};
pub use pass::OptionKind;
pub(crate) use pass::{ConfiguredPass, Options, Pass, PassOption, Unit, apply_each};
pub(crate) use pattern::{Match, Pattern, require};
pub(crate) use replay::replay;
pub(crate) use rewriter::{Event, Rewriter};
pub(crate) use sentence::{Sentence, Term};
pub(crate) use tracking::Tracked;
