//! Buffers: making them, reading and writing them, and looking at parts of them.

mod access;
mod allocation;
mod copies;
mod global;
mod metadata;
mod reshape;
mod shape;
mod slots;
mod subview;

pub(crate) use access::*;
pub(crate) use allocation::*;
pub(crate) use copies::*;
pub(crate) use global::*;
pub(crate) use metadata::*;
pub(crate) use reshape::*;
pub(crate) use shape::*;
pub(crate) use subview::*;

use crate::ir::Dialect;

pub(crate) static DIALECT: Dialect = Dialect {
    ops: &[
        &ALLOC,
        &ALLOCA,
        &DEALLOC,
        &LOAD,
        &STORE,
        &COPY,
        &DIM,
        &CAST,
        &SUBVIEW,
        &GLOBAL,
        &GET_GLOBAL,
        &RANK,
        &REINTERPRET_CAST,
        &COLLAPSE_SHAPE,
        &EXPAND_SHAPE,
        &EXTRACT_STRIDED_METADATA,
        &EXTRACT_ALIGNED_POINTER,
        &ASSUME_ALIGNMENT,
    ],
    types: &[],
};
