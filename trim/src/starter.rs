//! What the starter lacks. It keeps what compiling, running and stepping need, for Toy under the default pipeline.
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
    "playground::server::Playground>::answer_in_depth",
];

/// The standard library's ways with long lists and long numbers, where the first view has only short ones.
const LACKING_IN_LIBRARY: &[&str] = &[
    "core::num::imp::dec2flt::decimal_seq",
    "core::num::imp::dec2flt::lemire",
    "core::slice::sort::stable::driftsort_main",
    "core::slice::sort::unstable::ipnsort::<toyground_core::ir",
];

/// The compiler keeps one of several equal functions, under any of their names, and short ones are often equal.
const SHORTEST_LACKING: usize = 150;

pub fn lacks(path: &str, size: usize) -> bool {
    let starts_with_any = |path: &str, starts: &[&str]| starts.iter().any(|start| path.starts_with(start));
    let Some(path) = path.strip_prefix("toyground_core::") else { return starts_with_any(path, LACKING_IN_LIBRARY) };
    // A type's `clone` and the like are often equal too, and go anyway with their last caller.
    let may_be_shared = size < SHORTEST_LACKING || (path.contains(" as ") && !path.contains("{closure"));
    let parses_op = path.starts_with("dialects") && path.ends_with("::parse");
    !may_be_shared && (parses_op || starts_with_any(path, LACKING))
}
