//! One file a pass. Listing it in [`PASSES`] gives it a flag, an entry in the pipeline editor, and steps.

mod affine_licm;
pub(crate) mod affine_loops;
pub(crate) mod apply_patterns;
mod arith_expand;
pub(crate) mod bufferization_to_memref;
pub(crate) mod bufferize;
mod canonicalize;
mod cse;
pub(crate) mod deallocation;
mod elementwise_to_linalg;
pub(crate) mod facts;
pub(crate) mod forall_to_for;
mod inline;
mod lane_values;
mod licm;
mod linalg_fuse;
mod linalg_generalize;
pub(crate) mod linalg_tile;
pub(crate) mod linalg_to_loops;
pub(crate) mod linalg_vectorize;
mod liveness;
mod llvm_optimize;
pub(crate) mod lower_affine;
pub(crate) mod math_calls;
pub(crate) mod mem2reg;
mod reconcile_casts;
pub(crate) mod road;
mod sccp;
mod scf_loops;
pub(crate) mod scf_to_cf;
mod strided_metadata;
mod symbol_dce;
pub(crate) mod to_llvm;
mod toy_lowering;
mod toy_shape_inference;
mod toy_to_affine;
mod toy_to_linalg;
mod toy_to_llvm;
pub(crate) mod transfer_lowering;
pub(crate) mod transform;
pub(crate) mod vector_contraction;
mod whole_vectors;

use crate::diagnostic::did_you_mean;
use crate::rewrite::{ConfiguredPass, Pass};
use to_llvm::by_dialect;

pub(crate) static PASSES: &[&Pass] = &[
    &inline::PASS,
    &canonicalize::PASS,
    &cse::PASS,
    &symbol_dce::PASS,
    &licm::PASS,
    &apply_patterns::PASS,
    &mem2reg::PASS,
    &sccp::PASS,
    &liveness::PASS,
    &toy_shape_inference::PASS,
    &toy_to_affine::PASS,
    &toy_to_linalg::PASS,
    &toy_to_llvm::PASS,
    &elementwise_to_linalg::PASS,
    &linalg_fuse::PASS,
    &bufferize::PASS,
    &deallocation::PASS,
    &bufferization_to_memref::PASS,
    &forall_to_for::PASS,
    &transform::INTERPRETER,
    &transform::ERASE_SCHEDULE,
    &linalg_tile::PASS,
    &linalg_vectorize::PASS,
    &linalg_generalize::PASS,
    &linalg_to_loops::TO_SCF,
    &linalg_to_loops::TO_AFFINE,
    &affine_licm::PASS,
    &affine_loops::fusion::PASS,
    &affine_loops::scalrep::PASS,
    &affine_loops::tile::PASS,
    &affine_loops::interchange::PASS,
    &affine_loops::unroll::PASS,
    &affine_loops::vectorize::PASS,
    &transfer_lowering::LOWER_VECTOR_TRANSFERS,
    &transfer_lowering::CONVERT_VECTOR_TO_SCF,
    &vector_contraction::PASS,
    &lower_affine::PASS,
    &scf_to_cf::PASS,
    &to_llvm::PASS,
    &llvm_optimize::PASS,
    &strided_metadata::PASS,
    &arith_expand::PASS,
    &math_calls::TO_LIBM,
    &math_calls::TO_FUNCS,
    &by_dialect::VECTOR,
    &by_dialect::MATH,
    &by_dialect::ARITH,
    &by_dialect::INDEX,
    &by_dialect::MEMREF,
    &by_dialect::FUNC,
    &by_dialect::CF,
    &by_dialect::UB,
    &reconcile_casts::PASS,
];

/// From any Toy program to affine loops.
pub(crate) const FROM_TOY: [&str; 5] =
    ["inline", "canonicalize", "toy-shape-inference", "canonicalize", "toy-to-affine"];

/// From any program on tensors to buffers, each pass with its flags.
pub(crate) const FROM_TENSORS: [(&str, &[&str]); 2] = [
    ("convert-elementwise-to-linalg", &[]),
    ("one-shot-bufferize", &["bufferize-function-boundaries", "allow-return-allocs-from-loops"]),
];

/// For a pass and flags that are sure to exist.
pub(crate) fn built_in(name: &str, flags: &[&str]) -> ConfiguredPass {
    let options: Vec<_> = flags.iter().map(|&flag| (flag.into(), String::new())).collect();
    configure(name, &options).expect("the pass has these flags")
}

pub(crate) fn configure(name: &str, options: &[(String, String)]) -> Result<ConfiguredPass, String> {
    // MLIR's `tosa-to-linalg` is no misspelling of ours.
    let similar = PASSES.iter().map(|pass| pass.name).filter(|_| !name.starts_with("tosa-"));
    let unknown = || format!("there is no pass `{name}`{}", did_you_mean(name, similar));
    ConfiguredPass::new(PASSES.iter().find(|pass| pass.name == name).ok_or_else(unknown)?, options)
}
