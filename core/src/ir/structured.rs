//! The structured-op interface: an op that is a perfect loop nest around one block, described by affine maps.
//! Tiling and lowering are written once against it, for named and generic ops alike.

use super::affine::AffineMap;
use super::{DYNAMIC, Ir, Op};
use std::fmt::Display;

/// The op's operands are its inputs, then its outputs. Its block takes one element of each, and yields the outputs'.
#[derive(Clone)]
pub(crate) struct Structure {
    /// For each operand, from the induction variables to its subscripts.
    pub maps: Vec<AffineMap>,
    /// For each loop, outermost first, whether the op calls it a reduction.
    pub is_reduction: Vec<bool>,
}

impl Structure {
    pub fn depth(&self) -> usize {
        self.is_reduction.len()
    }

    /// Each operand and dimension whose subscript is just this loop's induction variable. The first gives the loop its
    /// extent.
    pub fn spanned_by(&self, loop_dim: usize) -> impl Iterator<Item = (usize, usize)> {
        self.maps.iter().enumerate().flat_map(move |(operand, map)| {
            let dims =
                map.results.iter().enumerate().filter(move |(_, subscript)| subscript.as_dim() == Some(loop_dim));
            dims.map(move |(dim, _)| (operand, dim))
        })
    }

    /// The operand and dimension whose size is the loop's extent.
    pub fn extent_source(&self, loop_dim: usize) -> (usize, usize) {
        self.spanned_by(loop_dim).next().expect("the verifier finds a source for each loop")
    }

    /// What stops a run in which an operand's dimension differs from the extent of its loop.
    pub fn size_mismatch(&self, loop_dim: usize, (operand, dim): (usize, usize), sizes: [&dyn Display; 2]) -> String {
        let (source, source_dim) = self.extent_source(loop_dim);
        let [extent, size] = sizes;
        let [source, operand] = [source + 1, operand + 1];
        format!(
            "the sizes differ along loop d{loop_dim}: {extent} in dimension {source_dim} of operand {source}, \
             and {size} in dimension {dim} of operand {operand}"
        )
    }

    /// `None` if it is dynamic.
    pub fn static_extent(&self, ir: &Ir, op: Op, loop_dim: usize) -> Option<i64> {
        let (operand, dim) = self.extent_source(loop_dim);
        Some(ir.shape(ir.operand_type(op, operand))?[dim]).filter(|&size| size != DYNAMIC)
    }
}

impl Ir {
    pub fn structure(&self, op: Op) -> Option<Structure> {
        self.interfaces(op).structured.map(|describe| describe(self, op))
    }

    /// In the order of the text.
    pub fn structured_ops(&self) -> Vec<Op> {
        self.all_ops().into_iter().filter(|&op| self.is_structured(op)).collect()
    }
}
