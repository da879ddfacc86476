//! A pattern is one kind of step: a name, a summary, and the rewrite.

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;

use super::Rewriter;
use super::simplify::replace_folded;
use crate::ir::{Folded, Ir, Op};

#[derive(Clone)]
pub(crate) struct Pattern {
    pub name: Cow<'static, str>,
    /// What it does in general, for the learner.
    pub summary: Cow<'static, str>,
    /// Housekeeping: a run of such steps is shown as one entry.
    pub is_routine: bool,
    /// It creates nothing but constants, so the greedy driver tries it whichever patterns it is given.
    pub is_fold: bool,
    /// It adds floats in another order, so later stages may print other last digits.
    pub changes_rounding: bool,
    /// It stands for a line of a transform script. Its step edits nothing, and comes after the line's rewrites.
    pub is_script_line: bool,
    /// Its step edits nothing, and only tells what the pass has found out.
    pub is_analysis: bool,
    /// For a pattern that was written in TableGen: what it follows. Only that module knows its type.
    pub definition: Option<Arc<dyn Any + Send + Sync>>,
    /// A quick test that fails for most ops that the pattern declines, and spares it putting the reason into words.
    pub might_apply: Option<fn(&Pattern, &Ir, Op) -> bool>,
    rewrite: Rewrite,
}

#[derive(Clone)]
enum Rewrite {
    Fold(fn(&Ir, Op) -> Option<Folded>),
    Function(fn(&mut Rewriter, Op) -> Match),
    Closure(Arc<SharedRewrite>),
}

type SharedRewrite = dyn Fn(&mut Rewriter, Op) -> Match + Send + Sync;

/// The error completes "this pattern does not apply here, because …".
pub(crate) type Match = Result<(), Cow<'static, str>>;

impl Pattern {
    pub const fn new(name: &'static str, summary: &'static str, rewrite: fn(&mut Rewriter, Op) -> Match) -> Pattern {
        Pattern::of(Cow::Borrowed(name), Cow::Borrowed(summary), Rewrite::Function(rewrite))
    }

    /// A kind of step that only a line of a script takes, as only that says how.
    pub const fn of_script(name: &'static str, summary: &'static str) -> Pattern {
        Pattern::new(name, summary, |_, _| Err("only a transform script applies it".into()))
    }

    /// A kind of step that rests on what its pass has found out about the whole function.
    pub const fn of_pass(name: &'static str, summary: &'static str) -> Pattern {
        Pattern::new(name, summary, |_, _| Err("only its pass knows enough to apply it".into()))
    }

    /// A kind of step for [`Rewriter::note`].
    pub const fn of_analysis(name: &'static str, summary: &'static str) -> Pattern {
        let mut pattern = Pattern::of_pass(name, summary);
        pattern.is_analysis = true;
        pattern
    }

    /// A fold with a name of its own. `law` is one sentence, such as "`x + 0` is `x`."
    pub const fn fold(name: &'static str, law: &'static str, find: fn(&Ir, Op) -> Option<Folded>) -> Pattern {
        let mut pattern = Pattern::of(Cow::Borrowed(name), Cow::Borrowed(law), Rewrite::Fold(find));
        pattern.is_fold = true;
        pattern
    }

    /// A pattern whose rewrite is a closure, and so may follow a description that was read at run time.
    pub fn with_data(
        name: String,
        summary: String,
        rewrite: impl Fn(&mut Rewriter, Op) -> Match + Send + Sync + 'static,
    ) -> Pattern {
        Pattern::of(name.into(), summary.into(), Rewrite::Closure(Arc::new(rewrite)))
    }

    const fn of(name: Cow<'static, str>, summary: Cow<'static, str>, rewrite: Rewrite) -> Pattern {
        Pattern {
            name,
            summary,
            is_routine: false,
            is_fold: false,
            changes_rounding: false,
            is_script_line: false,
            is_analysis: false,
            definition: None,
            might_apply: None,
            rewrite,
        }
    }

    pub const fn routine(mut self) -> Pattern {
        self.is_routine = true;
        self
    }

    pub const fn changing_rounding(mut self) -> Pattern {
        self.changes_rounding = true;
        self
    }

    /// For a fold that can tell what it would do.
    pub(super) fn finder(&self) -> Option<fn(&Ir, Op) -> Option<Folded>> {
        if let Rewrite::Fold(find) = self.rewrite { Some(find) } else { None }
    }

    /// If not, it is sure to decline.
    pub fn might_apply(&self, ir: &Ir, op: Op) -> bool {
        match self.rewrite {
            Rewrite::Fold(find) => find(ir, op).is_some(),
            _ => self.might_apply.is_none_or(|test| test(self, ir, op)),
        }
    }

    /// Rewrites the op, or says why it does not apply and changes nothing.
    pub fn rewrite(&self, rw: &mut Rewriter, op: Op) -> Match {
        match &self.rewrite {
            Rewrite::Fold(find) => {
                let folded = find(rw, op).ok_or("its operands are not of that form")?;
                replace_folded(rw, op, folded, Some(&self.summary));
                Ok(())
            }
            Rewrite::Function(rewrite) => rewrite(rw, op),
            Rewrite::Closure(rewrite) => rewrite(rw, op),
        }
    }
}

/// Declines with the reason unless the condition holds.
pub(crate) fn require(holds: bool, otherwise: &'static str) -> Match {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}
