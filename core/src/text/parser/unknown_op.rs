//! What to say of an op that Toyground does not know: a real one that it lacks is no misspelling.

use super::Parser;
use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::source::Span;

impl Parser<'_> {
    pub(super) fn unknown_op(&self, name: &str, span: Span) -> Diagnostic {
        let Some((dialect, mnemonic)) = name.split_once('.') else {
            return Diagnostic::error(
                span,
                match self.cx.registry.find(&format!("func.{name}")) {
                    Some(_) => format!("here `{name}` must be written in full, as `func.{name}`"),
                    None => format!("expected an op, found `{name}`"),
                },
            );
        };
        let real: Vec<_> = mlir_ops().collect();
        if real.iter().any(|op| op == name) {
            return Diagnostic::error(
                span,
                format!("the op `{name}` is unsupported: MLIR has it, but Toyground does not"),
            );
        }
        let ours = self.cx.registry.ops().map(|(_, def)| &*def.name);
        if self.cx.registry.ops().any(|(_, def)| def.dialect() == dialect) {
            let advice = did_you_mean(name, ours.chain(real.iter().map(String::as_str)));
            return Diagnostic::error(
                span,
                format!("the op `{name}` is unsupported: `{dialect}` has no such op{advice}"),
            );
        }
        // Another project's op may look much like one of ours, so only a slip in the dialect's name gets advice.
        let is_slip = |known: &&str| {
            known
                .split_once('.')
                .is_some_and(|known| known.1 == mnemonic && strsim::osa_distance(known.0, dialect) == 1)
        };
        let mut error = self.unsupported(span, &format!("the op `{name}`"));
        error.message += &did_you_mean(name, ours.filter(is_slip));
        error
    }
}

/// The ops that MLIR has in the dialects that we know.
pub(crate) fn mlir_ops() -> impl Iterator<Item = String> {
    let mut dialect = "";
    include_str!("mlir_ops.txt").lines().skip(1).flat_map(move |line| {
        let mnemonics = line.strip_prefix(' ').unwrap_or_else(|| {
            dialect = line;
            ""
        });
        mnemonics.split_whitespace().map(move |mnemonic| format!("{dialect}.{mnemonic}"))
    })
}
