//! Tests that look inside the compiler as a whole.

mod control_flow;
mod conversion;
mod dependences;
mod dice;
mod facts;
mod flow;
mod flow_programs;
mod golden_steps;
mod growth;
mod interfaces;
mod llvm;
mod loop_programs;
mod loops;
mod mixed_programs;
mod mlir_programs;
mod op_examples;
mod pipelines;
mod registry;
mod run_steps;
mod script_programs;
mod scripts;
mod sort;
mod stepping;
mod tensor_programs;
mod tensors;
mod tiling;
mod toy_control;
mod toy_programs;
mod transfers;
mod unknown_ops;
mod vectors;
mod verifier;
mod wasm;

use crate::ir::Ir;
use crate::load;
use crate::source::Language;
use proptest::test_runner::{Config, RngSeed};

fn load(text: &str, language: Language) -> Ir {
    let (context, _) = load::open("test", text);
    let loaded = load::load(&context, load::Reading::strict(language));
    loaded.unwrap_or_else(|errors| panic!("{errors:?}\nin:\n{text}")).0.ir
}

/// `PROPTEST_CASES` asks for more, and `PROPTEST_RNG_SEED` for others.
fn seeded(cases: u32) -> Config {
    let setting = |name, default: u32| std::env::var(name).map_or(default, |number| number.parse().unwrap());
    let (cases, seed) = (setting("PROPTEST_CASES", cases), setting("PROPTEST_RNG_SEED", 1));
    Config { cases, rng_seed: RngSeed::Fixed(seed.into()), failure_persistence: None, ..Config::default() }
}
