//! One module a dialect. Each op is one `OpDef`, listed in its dialect's `DIALECT`.

pub(crate) mod affine;
pub(crate) mod arith;
pub(crate) mod builtin;
pub(crate) mod cf;
pub(crate) mod func;
mod function;
pub(crate) mod linalg;
pub(crate) mod llvm;
pub(crate) mod loop_syntax;
pub(crate) mod math;
pub(crate) mod memref;
pub(crate) mod mixed;
pub(crate) mod scf;
pub(crate) mod toy;
pub(crate) mod ub;
pub(crate) mod vector;

use crate::ir::{Dialect, Registry};
use std::sync::LazyLock;

static DIALECTS: &[&Dialect] = &[
    &builtin::DIALECT,
    &toy::DIALECT,
    &func::DIALECT,
    &cf::DIALECT,
    &ub::DIALECT,
    &arith::DIALECT,
    &math::DIALECT,
    &memref::DIALECT,
    &affine::DIALECT,
    &scf::DIALECT,
    &linalg::DIALECT,
    &vector::DIALECT,
    &llvm::DIALECT,
];

pub(crate) static REGISTRY: LazyLock<Registry> = LazyLock::new(|| Registry::new(DIALECTS));
