//! What the parser says of an op that it does not know.

use crate::dialects;
use crate::driver::Source;
use crate::source::Language;
use crate::text::parser::unknown_op::MLIR_OPS;

fn complaint(op: &str) -> String {
    Source::new("test.mlir", &format!("\"{op}\"() : () -> ()"), Language::Mlir).load().err().unwrap().to_string()
}

#[test]
fn a_real_op_gets_no_advice() {
    let registry = dialects::registry();
    let lacking: Vec<_> = MLIR_OPS.iter().map(String::as_str).filter(|op| registry.find(op).is_none()).collect();
    assert!(["math.cbrt", "arith.mului_extended", "memref.realloc"].iter().all(|op| lacking.contains(op)));
    for op in lacking {
        assert!(complaint(op).contains("MLIR has it, but Toyground does not. "), "{op}");
    }
    for op in ["tosa.add", "index.add", "tensor.gather", "nvvm.fma"] {
        assert!(!complaint(op).contains("did you mean"), "{op}");
    }
}

#[test]
fn every_dialect_that_we_know_has_its_real_ops_listed() {
    let registry = dialects::registry();
    let unlisted = registry.ops().map(|(_, def)| def).filter(|def| !MLIR_OPS.contains(&*def.name));
    let mut dialects: Vec<_> = unlisted.map(|def| def.dialect()).collect();
    dialects.dedup();
    dialects.sort_unstable();
    assert_eq!(dialects, ["builtin", "toy"]);
}

#[test]
fn a_misspelling_gets_the_closest_name() {
    for (written, meant) in [("arith.adf", "arith.addf"), ("arit.addi", "arith.addi"), ("math.cbrr", "math.cbrt")] {
        assert!(complaint(written).contains(&format!("did you mean `{meant}`?")), "{written}");
    }
}
