//! Follows each lane of a vector back through the ops that only moved it. Where the lanes turn out to come in a simple
//! order, one op does for the whole chain, or none.

use rustc_hash::FxHashMap;

use super::rearrange::broadcast_lanes;
use super::{BROADCAST, EXTRACT, FROM_ELEMENTS, INSERT, SHAPE_CAST, TRANSPOSE, lane_count, position, shape};
use crate::dialects::{arith, ub};
use crate::ir::{AttrKind, Folded, Ir, Layout, List, NewOp, Op, Value};
use crate::rewrite::Pattern;

/// A step looks at each lane of each op on the way, so longer vectors and chains are left alone.
const MOST_TRACED_LANES: usize = 512;
const MOST_TRACED_OPS: usize = 32;

/// A value and a lane of it. `None` is poison.
type Origin = Option<(Value, usize)>;

fn lanes_in(ir: &Ir, value: Value) -> usize {
    lane_count(shape(ir, ir.ty(value)))
}

/// Also of an extract or an insert at a fixed position.
fn origins_at(ir: &Ir, op: Op) -> Option<Vec<Origin>> {
    let is_short = |value| lanes_in(ir, value) <= MOST_TRACED_LANES;
    (ir.operands(op).iter().copied().chain(ir.results(op)).all(is_short) && ir.info(op).dialect() == "vector")
        .then_some(())?;
    let sources = ir.lane_sources(op).or_else(|| position::fixed_sources(ir, op))?;
    Some(sources.into_iter().map(|source| source.map(|(operand, lane)| (ir.operand(op, operand), lane))).collect())
}

/// The origins of the op's lanes: among its operands, then one op further back, and so on.
fn generations(ir: &Ir, op: Op) -> Vec<Vec<Origin>> {
    let mut known = FxHashMap::<Op, Option<Vec<Origin>>>::default();
    let mut earlier = |origins: &Vec<Origin>| {
        let step = |origin: &Origin| {
            let (value, lane) = (*origin)?;
            let Some(producer) =
                ir.producer(value).filter(|it| known.len() < MOST_TRACED_OPS || known.contains_key(it))
            else {
                return *origin;
            };
            let result = (value.as_u32() - ir.result(producer).as_u32()) as usize;
            known
                .entry(producer)
                .or_insert_with(|| origins_at(ir, producer))
                .as_ref()
                .map_or(*origin, |lanes| lanes[result + lane])
        };
        Some(origins.iter().map(step).collect::<Vec<_>>()).filter(|earlier| earlier != origins)
    };
    std::iter::successors(origins_at(ir, op), &mut earlier).take(MOST_TRACED_OPS).collect()
}

/// The one value that all lanes come from, and which of its lanes they are.
fn sole_source(origins: &[Origin]) -> Option<(Value, Vec<usize>)> {
    let (value, _) = origins[0]?;
    let lanes = origins.iter().map(|origin| origin.filter(|&(other, _)| other == value).map(|(_, lane)| lane));
    Some((value, lanes.collect::<Option<_>>()?))
}

pub(super) static FOLD_UNMOVED_LANES: Pattern = Pattern::fold(
    "FoldUnmovedLanes",
    "Followed back to where they came from, the lanes are known already.",
    |ir, op| {
        let results = ir.results(op);
        let ty = ir.ty(results[0]);
        let is_whole = |origins: &[Origin]| {
            let (value, lanes) = sole_source(origins)?;
            (ir.ty(value) == ty && lanes.into_iter().eq(0..origins.len())).then_some(value)
        };
        if results.len() == 1 && ir.operands(op).len() == 1 && ir.operand_type(op, 0) == ty && !ir.is(op, &TRANSPOSE) {
            return Some(Folded::value(ir.operand(op, 0)));
        }
        let generations = generations(ir, op);
        let whole = |origins: &Vec<Origin>| origins.chunks(origins.len() / results.len()).map(is_whole).collect();
        if let Some(values) = generations.iter().rev().find_map(whole) {
            return Some(Folded::Values(values));
        }
        let oldest = generations.last().filter(|_| results.len() == 1)?;
        if oldest.iter().all(|origin| origin.is_none_or(|(value, _)| arith::laws::is_poison(ir, value))) {
            return Some(Folded::Poison(&ub::POISON));
        }
        let number = |origin: &Origin| {
            let (value, lane) = (*origin)?;
            let attr = ir.constant(value)?;
            let AttrKind::Dense(bits, _) = ir.attr_kind(attr) else { return ir.as_splat(attr) };
            Some(ir.scalar_from_bits(bits[lane % bits.len()], ir.element(ty)))
        };
        // Constant operands are the business of the plain fold.
        let lanes: Vec<_> = oldest.iter().map(number).collect::<Option<_>>()?;
        let is_plain = ir.operands(op).iter().all(|&operand| ir.constant(operand).is_some());
        let attr = if ir.is_scalar(ty) { ir.number_attr(lanes[0], ty) } else { ir.dense_attr(lanes, ty) };
        (!is_plain).then_some(Folded::Constant(&arith::CONSTANT, attr))
    },
);

pub(super) static TRACE_LANES: Pattern = Pattern::new(
    "TraceLanes",
    "Follows the lanes back through the ops that only moved them, and makes the vector from there with one op.",
    |rw, op| {
        let generations = generations(rw, op);
        // Whatever is made starts from further back, or is a simpler kind of op. So this comes to an end.
        let is_simplest = [&BROADCAST, &SHAPE_CAST, &EXTRACT].iter().any(|def| rw.is(op, def));
        let mut candidates = generations.iter().skip(usize::from(is_simplest)).rev();
        let new = candidates.find_map(|origins| in_one_op(rw, op, origins));
        let made =
            rw.create(new.ok_or("its lanes come in no order that one simpler op gives")?.result(rw.result_type(op)));
        let terms = [rw.result(op).into(), rw.operand(made, 0).into(), made.into()];
        rw.explain("Followed back, the lanes of {} start at {}, and one {} brings them here.", &terms);
        rw.replace_op(op, &[rw.result(made)]);
        Ok(())
    },
);

fn in_one_op(ir: &Ir, op: Op, origins: &[Origin]) -> Option<NewOp> {
    let ty = ir.result_type(op);
    let Some((source, lanes)) = sole_source(origins) else {
        let scalars =
            origins.iter().map(|origin| origin.map(|(value, _)| value).filter(|&value| ir.is_scalar(ir.ty(value))));
        let scalars: List<_> = scalars.collect::<Option<_>>().filter(|_| ir.is(op, &INSERT))?;
        return Some(NewOp::new(&FROM_ELEMENTS).operands(&scalars));
    };
    let (from, to) = (shape(ir, ir.ty(source)), shape(ir, ty));
    let is_run = lanes.iter().copied().eq(lanes[0]..lanes[0] + lanes.len());
    let may_stretch =
        from.len() <= to.len() && from.iter().rev().zip(to.iter().rev()).all(|(&from, &to)| from == to || from == 1);
    let new = if ir.is_vector(ty) && ir.is_vector(ir.ty(source)) && is_run && lanes.len() == lane_count(from) {
        NewOp::new(&SHAPE_CAST)
    } else if ir.is_vector(ty) && may_stretch && broadcast_lanes(from, to) == lanes {
        NewOp::new(&BROADCAST)
    } else {
        let is_part = ir.is_vector(ir.ty(source)) && from.ends_with(to) && ir.is_scalar(ty) == to.is_empty();
        (is_part && is_run && lanes[0] % lanes.len() == 0).then_some(())?;
        let strides = Layout::row_major(from).strides;
        let index: List<_> = (0..from.len() - to.len()).map(|dim| lanes[0] as i64 / strides[dim] % from[dim]).collect();
        NewOp::new(&EXTRACT).attr(position::POSITION, ir.integers_attr(&index))
    };
    Some(new.operands(&[source]))
}
