//! Tests that look inside the compiler as a whole.

mod conversion;
mod dependences;
mod golden_steps;
mod llvm;
mod loop_programs;
mod loops;
mod mlir_programs;
mod op_examples;
mod stepping;
mod tiling;
mod toy_programs;
mod transfers;
mod vectors;
mod wasm;

use crate::ir::Ir;
use crate::load;
use crate::playground::Language;
use crate::toy::Chapter;
use proptest::test_runner::{Config, RngSeed};

fn load(text: &str, language: Language) -> Ir {
    let (context, _) = load::open("test", text);
    let loaded = load::load(&context, language, Chapter::LAST);
    loaded.unwrap_or_else(|errors| panic!("{errors:?}\nin:\n{text}")).0.ir
}

/// `PROPTEST_CASES` asks for more.
fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
