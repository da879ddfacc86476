//! One module a dialect. Each op is one `OpDef`, listed in its dialect's `DIALECT`.

pub(crate) mod affine;
pub(crate) mod arith;
pub(crate) mod builtin;
pub(crate) mod func;
mod function;
pub(crate) mod loop_syntax;
pub(crate) mod memref;
pub(crate) mod toy;

use crate::ir::{Dialect, Registry};
use std::sync::LazyLock;

static DIALECTS: &[&Dialect] =
    &[&builtin::DIALECT, &toy::DIALECT, &func::DIALECT, &arith::DIALECT, &memref::DIALECT, &affine::DIALECT];

pub(crate) static REGISTRY: LazyLock<Registry> = LazyLock::new(|| Registry::new(DIALECTS));
