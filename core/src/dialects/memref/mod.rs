//! Buffers: making them, reading and writing them, and looking at parts of them.

mod access;
mod allocation;
mod global;

pub(crate) use access::*;
pub(crate) use allocation::*;
pub(crate) use global::*;

use crate::ir::Dialect;

pub(crate) static DIALECT: Dialect =
    Dialect { ops: &[&ALLOC, &ALLOCA, &DEALLOC, &LOAD, &STORE, &GLOBAL, &GET_GLOBAL], types: &[] };
