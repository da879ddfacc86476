//! Making a vector lane by lane, and taking one apart.

use super::rearrange::{rearrangement, same_lanes};
use super::tracing::FOLD_UNMOVED_LANES;
use super::{SCALAR, VECTOR, lane_count, shape};
use crate::diagnostic::counted;
use crate::interpret::{Datum, Semantics};
use crate::ir::signature::{Constraint, INTEGERS, many, one, required};
use crate::ir::{Attr, Context, Ir, List, OpDef, Scalar, Traits, Type, Value, element_count};
use crate::limits;
use crate::text::Syntax;

pub(crate) static FROM_ELEMENTS: OpDef = OpDef {
    name: "vector.from_elements",
    summary: "A vector of these numbers, in row-major order.",
    example: "%both = vector.from_elements %x, %y : vector<2xf64>",
    operands: &[many("lanes", SCALAR)],
    syntax: Syntax::Format(" {0}{attrs} : {result}"),
    verify: Some(|ir, op| verify_lanes(ir, ir.operands(op), ir.result_type(op))),
    ..rearrangement(|ir, op| (0..ir.operands(op).len()).map(|operand| Some((operand, 0))).collect())
};

pub(crate) static TO_ELEMENTS: OpDef = OpDef {
    name: "vector.to_elements",
    summary: "Each lane of a vector as a value of its own, in row-major order.",
    example: "%lanes:4 = vector.to_elements %v : vector<4xf64>",
    results: &[many("lanes", SCALAR)],
    syntax: Syntax::Custom {
        parse: |p, new| {
            let start = p.here();
            p.format(new, " {0}{attrs} : {type 0}")?;
            let ty = p.ir.ty(new.operands[0]);
            new.results = List::from_elem(p.cx.element(ty), p.check_result_count(start, lane_count(shape(p.cx, ty)))?);
            Ok(())
        },
        print: |p, op| _ = p.format(op, " {0}{attrs} : {type 0}", &[]),
    },
    verify: Some(|ir, op| verify_lanes(ir, &ir.results(op), ir.operand_type(op, 0))),
    fold: None,
    patterns: &[&FOLD_UNMOVED_LANES],
    semantics: Semantics::Execute(|machine, op| {
        let vector = machine.array(machine.ir.operand(op, 0))?;
        machine.spend(vector.elements.len() as u64)?;
        machine
            .ir
            .results(op)
            .into_iter()
            .zip(&vector.elements)
            .for_each(|(result, &lane)| machine.set(result, Datum::Scalar(lane)));
        Ok(())
    }),
    ..rearrangement(same_lanes)
};

fn verify_lanes(ir: &Ir, lanes: &[Value], vector: Type) -> Result<(), String> {
    match lanes.len() == lane_count(shape(ir, vector)) && lanes.iter().all(|&lane| ir.ty(lane) == ir.element(vector)) {
        true => Ok(()),
        false => Err(format!("needs one number for each lane of `{}`", ir.format_type(vector))),
    }
}

pub(crate) static STEP: OpDef = OpDef {
    name: "vector.step",
    summary: "The vector whose lanes count up from 0.",
    example: "%counting = vector.step : vector<4xindex>",
    results: &[one(
        "result",
        Constraint::new("a vector of indices with one dimension", |cx, ty| {
            cx.is_vector(ty) && cx.rank(ty) == 1 && cx.is_index(cx.element(ty))
        }),
    )],
    traits: Traits::SPECULATABLE,
    syntax: Syntax::Format("{attrs} : {result}"),
    semantics: Semantics::Compute(|machine, op| {
        machine.reserve(shape(machine.ir, machine.ir.result_type(op)))?;
        Ok(Datum::from_attr(machine.ir, counting(machine.ir, machine.ir.result_type(op))))
    }),
    ..OpDef::DEFAULT
};

/// The value of a `vector.step`.
pub(crate) fn counting(cx: &Context, ty: Type) -> Attr {
    cx.dense_attr((0..shape(cx, ty)[0]).map(Scalar::Int), ty)
}

pub(crate) static SHUFFLE: OpDef = OpDef {
    name: "vector.shuffle",
    summary: "Picks lanes, or rows, from two vectors that are numbered as if they were one. -1 picks poison.",
    example: "%mixed = vector.shuffle %v, %v [3, 4, 0] : vector<4xf64>, vector<4xf64>",
    operands: &[one("first vector", VECTOR), one("second vector", VECTOR)],
    attrs: &[required("mask", INTEGERS)],
    syntax: Syntax::Custom {
        parse: |p, new| {
            p.format(new, SHUFFLE_FORMAT)?;
            let mask = new.other_attrs.iter().find(|&&(name, _)| p.cx.text(name) == "mask");
            let picks = mask.and_then(|&(_, mask)| p.cx.as_integers(mask)).map_or(0, <[i64]>::len);
            new.results.push(shuffled_type(p.cx, p.ir.ty(new.operands[0]), picks));
            Ok(())
        },
        print: |p, op| _ = p.format(op, SHUFFLE_FORMAT, &[]),
    },
    verify: Some(|ir, op| {
        let [first, second] = [0, 1].map(|slot| ir.operand_type(op, slot));
        let mask = ir.integers(op, "mask");
        let fits = |ty| shuffled_type(ir, ty, mask.len()) == ir.result_type(op) && ir.rank(ty) == ir.rank(first);
        if mask.is_empty() || !fits(first) || !fits(second) {
            return Err(
                "needs two vectors with rows of one type, and a result with a row for each of its indices".into()
            );
        }
        if element_count(shape(ir, ir.result_type(op))).is_none_or(|lanes| lanes > limits::TENSOR_ELEMENTS) {
            return Err(format!("makes a vector past the limit of {} elements", limits::TENSOR_ELEMENTS));
        }
        let rows = row_count(ir, first) + row_count(ir, second);
        let stray = mask.iter().find(|index| !(-1..rows as i64).contains(index));
        stray.map_or(Ok(()), |index| {
            Err(format!("has the index {index}, which is out of bounds for {}", counted(rows, "row")))
        })
    }),
    ..rearrangement(|ir, op| {
        let first = ir.operand_type(op, 0);
        let rows = row_count(ir, first);
        let width = lane_count(shape(ir, first)) / rows;
        let source =
            |row: usize, lane| if row < rows { (0, row * width + lane) } else { (1, (row - rows) * width + lane) };
        let lanes = |&row: &i64| (0..width).map(move |lane| usize::try_from(row).ok().map(|row| source(row, lane)));
        ir.integers(op, "mask").iter().flat_map(lanes).collect()
    })
};

const SHUFFLE_FORMAT: &str = " {0}, {1} [{list mask}]{attrs} : {type 0}, {type 1}";

fn row_count(cx: &Context, vector: Type) -> usize {
    shape(cx, vector).first().map_or(1, |&rows| rows as usize)
}

fn shuffled_type(cx: &Context, source: Type, picks: usize) -> Type {
    cx.vector_type(
        &[&[picks.max(1) as i64], shape(cx, source).get(1..).unwrap_or_default()].concat(),
        cx.element(source),
    )
}
