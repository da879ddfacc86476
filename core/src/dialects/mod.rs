//! One module a dialect. Each op is one `OpDef`, listed in its dialect's `DIALECT`.

pub(crate) mod affine;
pub(crate) mod arith;
pub(crate) mod bufferization;
pub(crate) mod builtin;
pub(crate) mod cf;
pub(crate) mod func;
mod function;
mod iterators;
pub(crate) mod library;
pub(crate) mod linalg;
pub(crate) mod llvm;
pub(crate) mod loop_syntax;
pub(crate) mod math;
pub(crate) mod memref;
pub(crate) mod mixed;
mod region_edges;
pub(crate) mod region_patterns;
pub(crate) mod reshape;
pub(crate) mod scf;
pub(crate) mod shaped;
pub(crate) mod tensor;
pub(crate) mod toy;
pub(crate) mod transform;
pub(crate) mod ub;
pub(crate) mod vector;
mod window;

use crate::ir::{Dialect, Registry};

static DIALECTS: &[&Dialect] = &[
    &builtin::DIALECT,
    &toy::DIALECT,
    &func::DIALECT,
    &cf::DIALECT,
    &ub::DIALECT,
    &arith::DIALECT,
    &math::DIALECT,
    &memref::DIALECT,
    &tensor::DIALECT,
    &bufferization::DIALECT,
    &affine::DIALECT,
    &scf::DIALECT,
    &linalg::DIALECT,
    &vector::DIALECT,
    &llvm::DIALECT,
    &transform::DIALECT,
];

/// A registry of all that is built in.
pub(crate) fn registry() -> Registry {
    let registry = Registry::default();
    let listed = DIALECTS.iter().try_for_each(|dialect| registry.add_dialect(dialect));
    let made =
        listed.and_then(|()| llvm::add_math_intrinsics(&registry)).and_then(|()| llvm::add_reductions(&registry));
    made.expect("built-in ops are well formed");
    registry
}
