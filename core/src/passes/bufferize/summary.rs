//! What a call does with its tensors, as far as the caller needs to know.

use super::reasons::ReadOnly;
use super::setting::{argument_attr, is_printer};
use crate::ir::{Ir, List, Op, TensorUse, Type};
use rustc_hash::FxHashMap;

pub(super) type Summaries = FxHashMap<Op, Summary>;

pub(super) struct Summary {
    pub arguments: Vec<TensorUse>,
    pub results: Vec<Returned>,
}

/// Where a result lies.
#[derive(Clone, Default)]
pub(super) struct Returned {
    /// The arguments and the earlier results whose buffers it may share.
    pub arguments: List<usize>,
    pub results: List<usize>,
    /// The argument whose very buffer it is.
    pub same_as: Option<usize>,
    /// It is all of a buffer that the call makes.
    pub is_allocation: bool,
    pub read_only: Option<ReadOnly>,
}

impl Summary {
    /// For a function that is only declared, or whose analysis is under way.
    pub fn assumed(ir: &Ir, function: Op) -> Summary {
        let (inputs, results) = ir.function_signature(function);
        let access = |argument| match argument_attr(ir, function, argument, "bufferization.access")
            .and_then(|attr| ir.as_name(attr))
            .map(|name| ir.text(name))
        {
            _ if is_printer(ir, function) => TensorUse::Read,
            Some("none") => TensorUse::Shape,
            Some("read") => TensorUse::Read,
            Some("write") => TensorUse::Overwrite,
            _ => TensorUse::Update,
        };
        let tensors = |types: &[Type]| (0..types.len()).filter(|&at| ir.is_tensor(types[at])).collect();
        let read_only = ir.body(function).map(|_| ReadOnly::Recursive(function));
        let returned = |result| Returned {
            arguments: tensors(inputs),
            results: tensors(&results[..result]),
            read_only,
            ..Returned::default()
        };
        Summary {
            arguments: (0..inputs.len()).map(access).collect(),
            results: (0..results.len()).map(returned).collect(),
        }
    }
}
