//! What the starter lacks. It keeps what typing, stepping and selecting need, for Toy under the default pipeline.
//!
//! A mistake here costs only a download, since a trap has the page ask the whole compiler. `e2e/download.spec.ts` notices.

/// How the paths of its functions start.
const LACKING: &[&str] = &[
    "text::parser",
    "dialects::cf",
    "dialects::linalg",
    "dialects::llvm",
    "dialects::math",
    "dialects::memref::global",
    "dialects::memref::shape",
    "dialects::memref::subview",
    "dialects::scf",
    "dialects::vector",
    "passes::affine_loops",
    "passes::licm",
    "passes::linalg_",
    "passes::llvm_optimize",
    "passes::lower_affine",
    "passes::scf_to_cf",
    "passes::to_llvm",
    "passes::toy_to_linalg",
    "passes::toy_to_llvm",
    "passes::transfer_lowering",
    "exec::wasm",
    "playground::dependences",
    "playground::names::mlir",
    "playground::server::Playground>::answer_in_depth",
];

pub fn lacks(path: &str) -> bool {
    let in_core = path.strip_prefix("toyground_core::");
    in_core.is_some_and(|path| LACKING.iter().any(|start| path.starts_with(start)))
}
