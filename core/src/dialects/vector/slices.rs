//! Taking a box of lanes out of a vector, and putting one in.

use super::rearrange::{of_first, rearrangement, strided_lanes};
use super::{VECTOR, lane_count, shape};
use crate::ir::signature::{INTEGER_ARRAY, one, required};
use crate::ir::{Context, Ir, LaneSource, Layout, Op, OpDef, Type};
use crate::text::Syntax;

pub(super) static EXTRACT_STRIDED_SLICE: OpDef = OpDef {
    name: "vector.extract_strided_slice",
    summary: "A box of a vector's lanes, given by an offset and a size in each leading dimension. All strides must be 1.",
    example: "%middle = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]}\n    \
              : vector<4xf64> to vector<2xf64>",
    attrs: &[required("offsets", INTEGER_ARRAY), required("sizes", INTEGER_ARRAY), required("strides", INTEGER_ARRAY)],
    verify: Some(|ir, op| {
        let source = ir.operand_type(op, 0);
        let [offsets, mut sizes, strides] = ["offsets", "sizes", "strides"].map(|name| list(ir, op, name));
        if offsets.len() > ir.rank(source) || sizes.len() != offsets.len() || strides != vec![1; offsets.len()] {
            return Err("needs an offset, a size and a stride of 1 for each of some leading dimensions".into());
        }
        verify_box(&offsets, &sizes, shape(ir, source))?;
        sizes.extend(&shape(ir, source)[offsets.len()..]);
        match ir.vector_type(&sizes, ir.element(source)) {
            wanted if wanted == ir.result_type(op) => Ok(()),
            wanted => Err(format!("needs its result to be `{}`", ir.format_type(wanted))),
        }
    }),
    ..rearrangement(|ir, op| of_first(box_lanes(ir, op, ir.result_type(op), ir.operand_type(op, 0))))
};

pub(super) static INSERT_STRIDED_SLICE: OpDef = OpDef {
    name: "vector.insert_strided_slice",
    summary: "A copy of a vector in which a box of lanes, starting at the offsets, is replaced by a smaller vector.",
    example: "%changed = vector.insert_strided_slice %v, %grid {offsets = [1, 0], strides = [1]}\n    \
              : vector<4xf64> into vector<2x4xf64>",
    operands: &[one("value", VECTOR), one("destination", VECTOR)],
    attrs: &[required("offsets", INTEGER_ARRAY), required("strides", INTEGER_ARRAY)],
    syntax: Syntax::Inferred(" {0}, {1}{attrs} : {type 0} into {type 1}", |_, operands| operands[1]),
    verify: Some(|ir, op| {
        let [part, whole] = [0, 1].map(|slot| ir.operand_type(op, slot));
        let offsets = list(ir, op, "offsets");
        if whole != ir.result_type(op) || ir.element(part) != ir.element(whole) || ir.rank(part) > ir.rank(whole) {
            return Err(
                "needs a value with its destination's elements and no more dimensions, and a result like that".into()
            );
        }
        if offsets.len() != ir.rank(whole) || list(ir, op, "strides") != vec![1; ir.rank(part)] {
            return Err(
                "needs an offset for each dimension of its destination, and a stride of 1 for each of its value".into(),
            );
        }
        verify_box(&offsets, &padded(ir, part, whole), shape(ir, whole))
    }),
    ..rearrangement(|ir, op| overwritten(ir, op, box_lanes(ir, op, ir.operand_type(op, 0), ir.result_type(op))))
};

fn list(ir: &Ir, op: Op, name: &str) -> Vec<i64> {
    ir.required(op, name, Context::as_integer_array)
}

/// The part's shape, with leading 1s up to the rank of the whole.
fn padded(cx: &Context, part: Type, whole: Type) -> Vec<i64> {
    [&vec![1; cx.rank(whole) - cx.rank(part)], shape(cx, part)].concat()
}

fn verify_box(offsets: &[i64], sizes: &[i64], whole: &[i64]) -> Result<(), String> {
    let leaves =
        |&dim: &usize| offsets[dim] < 0 || sizes[dim] < 1 || offsets[dim].saturating_add(sizes[dim]) > whole[dim];
    (0..offsets.len())
        .find(leaves)
        .map_or(Ok(()), |dim| Err(format!("has a box that is out of bounds in dimension {dim}")))
}

/// The lanes of the whole that the part covers.
fn box_lanes(ir: &Ir, op: Op, part: Type, whole: Type) -> Vec<usize> {
    let strides = Layout::row_major(shape(ir, whole)).strides;
    let first = list(ir, op, "offsets").iter().zip(&strides).map(|(offset, stride)| offset * stride).sum();
    strided_lanes(&padded(ir, part, whole), &strides, first)
}

/// The lanes of the second operand, but for these, which are those of the first.
pub(super) fn overwritten(ir: &Ir, op: Op, lanes: impl IntoIterator<Item = usize>) -> Vec<LaneSource> {
    let mut sources: Vec<_> = (0..lane_count(shape(ir, ir.result_type(op)))).map(|lane| Some((1, lane))).collect();
    lanes.into_iter().enumerate().for_each(|(lane, place)| sources[place] = Some((0, lane)));
    sources
}
