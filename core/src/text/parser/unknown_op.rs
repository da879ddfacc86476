//! What to say of an op that Toyground does not know: a real one that it lacks is no misspelling.

use super::Parser;
use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::source::Span;

impl Parser<'_> {
    pub(super) fn unknown_op(&self, name: &str, span: Span) -> Diagnostic {
        let Some((dialect, mnemonic)) = name.split_once('.') else {
            return Diagnostic::error(
                span,
                match self.registry.op(&format!("func.{name}")) {
                    Some(def) => format!("here `{name}` must be written in full, as `{}`", def.name),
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
        let ours = self.registry.ops().map(|def| def.name);
        if self.registry.ops().any(|def| def.dialect() == dialect) {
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

fn mlir_ops() -> impl Iterator<Item = String> {
    let mut dialect = "";
    include_str!("mlir_ops.txt").lines().skip(1).flat_map(move |line| {
        let mnemonics = line.strip_prefix(' ').unwrap_or_else(|| {
            dialect = line;
            ""
        });
        mnemonics.split_whitespace().map(move |mnemonic| format!("{dialect}.{mnemonic}"))
    })
}

#[cfg(test)]
mod tests {
    use super::mlir_ops;
    use crate::dialects::REGISTRY;
    use crate::driver::Source;
    use crate::source::Language;

    fn complaint(op: &str) -> String {
        Source::new("test.mlir", &format!("\"{op}\"() : () -> ()"), Language::Mlir).load().err().unwrap().to_string()
    }

    #[test]
    fn a_real_op_gets_no_advice() {
        let lacking: Vec<_> = mlir_ops().filter(|op| REGISTRY.op(op).is_none()).collect();
        assert!(["math.rsqrt", "arith.shli", "memref.realloc"].iter().all(|&op| lacking.contains(&op.into())));
        for op in lacking {
            assert!(complaint(&op).contains("MLIR has it, but Toyground does not\n"), "{op}");
        }
        for op in ["tosa.add", "index.add", "tensor.cast", "nvvm.fma"] {
            assert!(!complaint(op).contains("did you mean"), "{op}");
        }
    }

    #[test]
    fn a_misspelling_gets_the_closest_name() {
        for (written, meant) in [("arith.adf", "arith.addf"), ("arit.addi", "arith.addi"), ("math.rsqt", "math.rsqrt")]
        {
            assert!(complaint(written).contains(&format!("did you mean `{meant}`?")), "{written}");
        }
    }
}
