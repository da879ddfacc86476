//! Taking a lane or a row out of a vector, and putting one in.

use std::ops::Range;

use super::masks::EXTRACT_MASK;
use super::tracing::{FOLD_UNMOVED_LANES, TRACE_LANES};
use super::{BROADCAST, SCALAR_OR_VECTOR, VECTOR, fold_lanes, fold_unchanged, lane_count, run_lanes, shape, slices};
use crate::dialects::mixed;
use crate::interpret::{Semantics, Trap};
use crate::ir::signature::{INDEX, INTEGERS, many, one, required};
use crate::ir::{DYNAMIC, Folded, Ir, LaneSource, List, Mixed, NewOp, Op, OpDef, Scalar, Type, format_shape};
use crate::rewrite::{Match, Pattern, Rewriter, require};
use crate::text::{Parsed, Parser, Syntax};

pub(super) const POSITION: &str = "static_position";
/// The index that makes the whole result poison.
const POISON_INDEX: i64 = -1;

pub(crate) static EXTRACT: OpDef = OpDef {
    name: "vector.extract",
    summary: "One lane of a vector; or, with fewer indices than dimensions, a whole row.",
    example: "%lane = vector.extract %v[2] : f64 from vector<4xf64>",
    operands: &[one("source", VECTOR), many("indices", INDEX)],
    results: &[one("result", SCALAR_OR_VECTOR)],
    attrs: &[required(POSITION, INTEGERS)],
    syntax: Syntax::Custom {
        parse: |p, new| {
            let source = p.operand()?;
            new.operands.push(source.value);
            parse_position(p, new)?;
            new.results.push(p.ty()?);
            p.expect("from")?;
            p.types_of(&[source])
        },
        print: |p, op| {
            let position = position(p.ir, op);
            mixed::print_list(p.format(op, " {0}", &[]), &position);
            p.format(op, "{attrs} : {result} from {type 0}", &[POSITION]);
        },
    },
    verify: Some(|ir, op| verify(ir, op, ir.operand_type(op, 0), ir.result_type(op))),
    fold: Some(fold_extract),
    patterns: &[&FOLD_UNMOVED_LANES, &FIX_POSITION, &TRACE_LANES, &EXTRACT_MASK],
    semantics: Semantics::Compute(|machine, op| run_lanes(machine, op, extract)),
    ..OpDef::DEFAULT
};

pub(crate) static INSERT: OpDef = OpDef {
    name: "vector.insert",
    summary: "A copy of a vector with one lane or one row replaced. The vector itself does not change.",
    example: "%changed = vector.insert %x, %v [2] : f64 into vector<4xf64>",
    operands: &[one("value", SCALAR_OR_VECTOR), one("destination", VECTOR), many("indices", INDEX)],
    results: &[one("result", VECTOR)],
    attrs: &[required(POSITION, INTEGERS)],
    syntax: Syntax::Custom {
        parse: |p, new| {
            let part = p.operand()?;
            let whole = p.expect(",").and_then(|()| p.operand())?;
            new.operands.extend([part.value, whole.value]);
            parse_position(p, new)?;
            p.types_of(&[part])?;
            p.expect("into")?;
            p.types_of(&[whole])?;
            new.results.push(p.ir.ty(whole.value));
            Ok(())
        },
        print: |p, op| {
            let position = position(p.ir, op);
            mixed::print_list(p.format(op, " {0}, {1} ", &[]), &position);
            p.format(op, "{attrs} : {type 0} into {result}", &[POSITION]);
        },
    },
    verify: Some(|ir, op| match ir.operand_type(op, 1) {
        whole if whole == ir.result_type(op) => verify(ir, op, whole, ir.operand_type(op, 0)),
        _ => Err("needs its result to have its destination's type".into()),
    }),
    fold: Some(|ir, op| fold_unchanged(ir, op).or_else(|| fold_lanes(ir, op, insert))),
    patterns: &[&FOLD_UNMOVED_LANES, &FIX_POSITION, &TRACE_LANES],
    semantics: Semantics::Compute(|machine, op| run_lanes(machine, op, insert)),
    ..OpDef::DEFAULT
};

/// `[%i, 2] {…} :`
fn parse_position(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let position = mixed::parse_list(p)?;
    new.operands.extend(mixed::values(&position));
    new.attrs.push((POSITION, p.cx.integers_attr(&mixed::numbers(&position))));
    p.attrs(new)?;
    p.expect(":")
}

/// The slot of the indices, which follows that of the whole vector.
fn index_slot(ir: &Ir, op: Op) -> usize {
    ir.info(op).operands.len() - 1
}

pub(crate) fn position(ir: &Ir, op: Op) -> List<Mixed> {
    mixed::list_of(ir, op, POSITION, index_slot(ir, op))
}

fn whole_shape(ir: &Ir, op: Op) -> &[i64] {
    shape(ir, ir.operand_type(op, index_slot(ir, op) - 1))
}

fn verify(ir: &Ir, op: Op, whole: Type, part: Type) -> Result<(), String> {
    mixed::verify_list(ir, op, POSITION, index_slot(ir, op))?;
    let position = ir.integers(op, POSITION);
    let sizes = shape(ir, whole);
    let element = ir.element(whole);
    let wanted = match sizes.get(position.len()..) {
        None => return Err(format!("has more indices than `{}` has dimensions", ir.format_type(whole))),
        // MLIR lets one lane be extracted as a vector of one lane.
        Some([]) if ir.is(op, &EXTRACT) && part == ir.vector_type(&[1], element) => part,
        Some([]) => element,
        Some(rest) => ir.vector_type(rest, element),
    };
    if part != wanted {
        return Err(format!("finds a `{}` at this position, not a `{}`", ir.format_type(wanted), ir.format_type(part)));
    }
    match position.iter().zip(sizes).find(|&(&index, &size)| index != DYNAMIC && !(POISON_INDEX..size).contains(&index))
    {
        Some((index, size)) => Err(format!("has the index {index}, which is out of bounds for size {size}")),
        None => Ok(()),
    }
}

/// The lanes of the whole vector that the position names, or `None` for poison.
fn part_range(ir: &Ir, op: Op, operands: &[&[Scalar]]) -> Result<Option<Range<usize>>, Trap> {
    let sizes = whole_shape(ir, op);
    let mut given = operands[index_slot(ir, op)..].iter();
    let index = |&number: &i64| match (number == DYNAMIC).then(|| given.next()).flatten() {
        None => Ok(number),
        Some(&&[Scalar::Int(index)]) => Ok(index),
        Some(_) => Err("this depends on an uninitialized value"),
    };
    let position = ir.integers(op, POSITION).iter().map(index).collect::<Result<List<_>, _>>()?;
    if position.contains(&POISON_INDEX) {
        return Ok(None);
    }
    if position.iter().zip(sizes).any(|(index, &size)| !(0..size).contains(index)) {
        return Err(format!(
            "the position {position:?} is out of bounds for a vector of shape {}",
            format_shape(sizes)
        ));
    }
    let row = position.iter().zip(sizes).fold(0, |row, (index, size)| row * size + index) as usize;
    let length = lane_count(&sizes[position.len()..]);
    Ok(Some(row * length..(row + 1) * length))
}

/// Where the lanes of an extract or an insert come from, if its position is fixed.
pub(super) fn fixed_sources(ir: &Ir, op: Op) -> Option<Vec<LaneSource>> {
    let is_insert = ir.is(op, &INSERT);
    ((is_insert || ir.is(op, &EXTRACT)) && ir.segment(op, index_slot(ir, op)).is_empty()).then_some(())?;
    Some(match part_range(ir, op, &[&[], &[]]).ok()? {
        None => vec![None; lane_count(shape(ir, ir.result_type(op)))],
        Some(lanes) if is_insert => slices::overwritten(ir, op, lanes),
        Some(lanes) => lanes.map(|lane| Some((0, lane))).collect(),
    })
}

fn poison(ir: &Ir, op: Op) -> Vec<Scalar> {
    vec![Scalar::Undefined; lane_count(shape(ir, ir.result_type(op)))]
}

fn extract(ir: &Ir, op: Op, operands: &[&[Scalar]]) -> Result<Vec<Scalar>, Trap> {
    Ok(part_range(ir, op, operands)?.map_or_else(|| poison(ir, op), |range| operands[0][range].into()))
}

fn insert(ir: &Ir, op: Op, operands: &[&[Scalar]]) -> Result<Vec<Scalar>, Trap> {
    let replaced = |range: Range<usize>| [&operands[1][..range.start], operands[0], &operands[1][range.end..]].concat();
    Ok(part_range(ir, op, operands)?.map_or_else(|| poison(ir, op), replaced))
}

/// What was just inserted there, or broadcast to everywhere, is what comes out.
fn fold_extract(ir: &Ir, op: Op) -> Option<Folded> {
    let source = ir.operand(op, 0);
    let inserted = ir.defining_op(source, &INSERT).filter(|&insert| position(ir, insert) == position(ir, op));
    let known = inserted.or(ir.defining_op(source, &BROADCAST)).map(|producer| ir.operand(producer, 0));
    let known = known.filter(|&value| ir.ty(value) == ir.result_type(op));
    known.map(Folded::value).or_else(|| fold_unchanged(ir, op)).or_else(|| fold_lanes(ir, op, extract))
}

static FIX_POSITION: Pattern =
    Pattern::new("FixPosition", "Writes constant indices into the position of an extract or an insert.", fix_position);

fn fix_position(rw: &mut Rewriter, op: Op) -> Match {
    let before = position(rw, op);
    let fix = |(&index, &size): (&Mixed, &i64)| {
        Some(index.folded(rw)).filter(|it| (0..size).contains(&it.number())).unwrap_or(index)
    };
    let after: List<_> = before.iter().zip(whole_shape(rw, op)).map(fix).collect();
    require(after != before, "none of its indices is a constant within bounds")?;
    let operands = [&rw.operands(op)[..index_slot(rw, op)], &mixed::values(&after)].concat();
    rw.explain("The constant indices of this {} move into its position.", &[op.into()]);
    rw.set_operands(op, &operands);
    rw.set_attr(op, POSITION, rw.integers_attr(&mixed::numbers(&after)));
    Ok(())
}
