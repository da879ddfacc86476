//! Loops and accesses whose bounds and subscripts are affine maps, so that a compiler can reason about them exactly.

mod access;
mod applied_map;
mod apply;
mod build;
mod control;
mod multi_index;
mod parallel;
mod patterns;
mod scope;

pub(crate) use access::*;
pub(crate) use applied_map::map_of;
pub(crate) use apply::*;
pub(crate) use build::*;
pub(crate) use control::*;
pub(crate) use multi_index::*;
pub(crate) use parallel::*;
pub(crate) use scope::is_valid_symbol;

use crate::ir::Dialect;

pub(crate) static DIALECT: Dialect = Dialect {
    ops: &[
        &FOR,
        &IF,
        &YIELD,
        &LOAD,
        &STORE,
        &APPLY,
        &MIN,
        &MAX,
        &PARALLEL,
        &VECTOR_LOAD,
        &VECTOR_STORE,
        &DELINEARIZE_INDEX,
        &LINEARIZE_INDEX,
    ],
    types: &[],
};
