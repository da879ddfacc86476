//! One line of a script as it is carried out: what it is given, and how it can fail.

use super::describe;
use crate::analysis::alias::Aliases;
use crate::diagnostic::Diagnostic;
use crate::dialects::transform::handle_name;
use crate::ir::{Ir, Op, Traits};
use crate::rewrite::Rewriter;
use std::cell::OnceCell;
use std::fmt::Display;

pub(super) struct Line<'a> {
    pub op: Op,
    /// The payload ops of each operand.
    pub operands: Vec<Vec<Op>>,
    /// It is kept from line to line, as working it out takes a look at the whole module. A line that may add a
    /// call or a memref argument must clear it.
    pub aliases: &'a mut OnceCell<Aliases>,
}

/// The payload ops of each result.
pub(super) type Outcome = Result<Vec<Vec<Op>>, Failure>;

pub(super) struct Failure {
    pub error: Diagnostic,
    /// `failures(suppress)` may skip the line. A mistake in the script itself is never silenced.
    pub is_silenceable: bool,
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Failure {
        Failure { error, is_silenceable: false }
    }
}

impl Line<'_> {
    pub fn targets(&self) -> &[Op] {
        &self.operands[0]
    }

    pub fn aliases(&self, ir: &Ir) -> &Aliases {
        self.aliases.get_or_init(|| Aliases::new(ir))
    }

    pub fn fail(&self, ir: &Ir, message: impl Into<String>) -> Failure {
        Failure { error: Diagnostic::error(ir.span(self.op), message), is_silenceable: true }
    }

    /// `verb` is as "tile".
    pub fn cannot(&self, ir: &Ir, verb: &str, target: Op, why: impl Display) -> Failure {
        let name = ir.op_name(target);
        let failure = self.fail(ir, format!("this cannot {verb} the `{name}`: {why}"));
        Failure { error: failure.error.with_note(ir.span(target), format!("the `{name}` stems from here")), ..failure }
    }

    /// The one op that an operand must hold.
    pub fn only(&self, ir: &Ir, operand: usize) -> Result<Op, Failure> {
        match self.operands[operand][..] {
            [only] => Ok(only),
            ref others => {
                let (handle, held) = (name(ir, self.op, operand), describe(ir, others));
                let advice = if others.is_empty() { "" } else { ". `split_handle` or `foreach` takes them one by one" };
                Err(self.fail(ir, format!("this needs a handle to just one op, but {handle} holds {held}{advice}")))
            }
        }
    }

    /// Has `rewrite` work on each target, with that as the rewriter's root. As in MLIR, none may hold the script.
    pub fn within_each(
        &self,
        rw: &mut Rewriter,
        mut rewrite: impl FnMut(&mut Rewriter, Op) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        for &target in self.targets() {
            if rw.ancestors(self.op).any(|around| around == target) {
                return Err(self.cannot(
                    rw,
                    "work on",
                    target,
                    "the script itself stands in it. Match `func.func` first, and give it that",
                ));
            }
            if rw.is_live(target) && !rw.is_opaque(target) && !rw.has(target, Traits::SCRIPT) {
                rw.within(target, |rw| rewrite(rw, target))?;
            }
        }
        Ok(())
    }
}

/// An operand as the script calls it, in backticks.
pub(super) fn name(ir: &Ir, op: Op, operand: usize) -> String {
    format!("`{}`", handle_name(ir, ir.operand(op, operand)))
}
