//! Lowers branches and loops to those of `scf` and `affine`.
//!
//! On buffers, each tensor that an op carries gets one buffer, its *home*, and to pass a tensor on is to copy it there. So
//! no buffer ever leaves a region, and nobody has to work out at run time which one to free.

use super::{allocate, buffer_type, require_shapes};
use crate::dialects::toy::{self, split_carried, terminators};
use crate::dialects::{affine, arith, linalg, scf, tensor};
use crate::ir::affine::AppliedMap;
use crate::ir::{Block, InsertionPoint, Ir, List, NewOp, Op, OpDef, Value};
use crate::rewrite::conversion::{bridge_uses, converted, erase_unused_bridges, replace_converted};
use crate::rewrite::{Match, Rewriter, Term};
use rustc_hash::FxHashMap;

/// Copies its first buffer to its second.
type EmitCopy = fn(&mut Rewriter, Value, Value);

/// `counted_loop` is `affine.for` or `scf.for`.
pub(crate) fn lower_control_flow(rw: &mut Rewriter, op: Op, counted_loop: &'static OpDef, copy: EmitCopy) -> Match {
    require_shapes(rw, op)?;
    let results = rw.results(op);
    // A number, such as the flag of an early return, needs no home and is still carried.
    let home_for = |rw: &mut Rewriter, ty| rw.is_tensor(ty).then(|| allocate(rw, op, ty));
    let homes: List<_> = results.iter().map(|&result| home_for(rw, rw.ty(result))).collect();
    let kind = counterpart(rw, op, counted_loop);
    for end in terminators(rw, op) {
        let passed = List::from_slice(rw.operands(end));
        let operands = rw.at(InsertionPoint::Before(end), |rw| copy_home(rw, op, end, &homes, copy));
        replace_terminator(rw, end, kind, &operands);
        erase_unused_bridges(rw, &passed);
    }
    let mut operands = List::from_slice(rw.operands(op));
    if rw.is_loop_like(op) {
        operands = copy_home(rw, op, op, &homes, copy);
        rw.blocks_in(op).collect::<List<_>>().into_iter().for_each(|block| read_from_homes(rw, op, block, &homes));
    }
    let lowered = create_counterpart(rw, op, kind, &operands, &without_home(&results, &homes));
    let terms = [op.into(), lowered.into(), Term::Count(homes.iter().flatten().count(), "tensor")];
    match homes.iter().any(Option::is_some) {
        true => rw.explain(
            "This {} becomes an {}. It carried {}; each now has one buffer, and what is handed on is copied there.",
            &terms,
        ),
        false => rw.explain("This {} carries no tensor, so it simply becomes an {}.", &terms[..2]),
    }
    replace_converted(rw, op, &with_homes(&rw.results(lowered), &homes));
    Ok(())
}

/// Bufferization wants an iteration to yield the buffers that it was given. So each new value is copied into the old one.
pub(crate) fn lower_control_flow_on_tensors(rw: &mut Rewriter, op: Op) -> Match {
    require_shapes(rw, op)?;
    let kind = counterpart(rw, op, &scf::FOR);
    let copy = |rw: &mut Rewriter, from, to| {
        let new = linalg::named(rw, &linalg::COPY, &[from], to);
        rw.value(new)
    };
    for end in terminators(rw, op) {
        let (mut operands, mut passed) = split_carried(rw, op, rw.operands(end));
        let arguments = received_before(rw, op, end);
        rw.at(InsertionPoint::Before(end), |rw| {
            let sources = positions(rw, &passed, &arguments);
            let changed = (0..arguments.len()).filter(|&k| rw.is_tensor(rw.ty(passed[k])) && sources[k] != Some(k));
            let changed: List<_> = changed.collect();
            for &k in changed.iter().filter(|&&k| is_overwritten(&sources, k)) {
                let spare = rw.value(NewOp::new(&tensor::EMPTY).result(rw.ty(passed[k])));
                passed[k] = copy(rw, passed[k], spare);
            }
            changed.into_iter().for_each(|k| passed[k] = copy(rw, passed[k], arguments[k]));
        });
        operands.extend(passed);
        replace_terminator(rw, end, kind, &operands);
    }
    let operands = List::from_slice(rw.operands(op));
    let lowered = create_counterpart(rw, op, kind, &operands, &rw.results(op));
    rw.explain("This {} becomes an {}, which carries the same values.", &[op.into(), lowered.into()]);
    rw.replace_op(op, &rw.results(lowered));
    Ok(())
}

fn counterpart(ir: &Ir, op: Op, counted_loop: &'static OpDef) -> &'static OpDef {
    match ir.info(op) {
        def if def == &toy::IF => &scf::IF,
        def if def == &toy::WHILE => &scf::WHILE,
        _ => counted_loop,
    }
}

/// It takes over the op's regions, and has results like `carried`.
fn create_counterpart(rw: &mut Rewriter, op: Op, kind: &'static OpDef, operands: &[Value], carried: &[Value]) -> Op {
    let mut new = NewOp::new(kind).results(&rw.types(carried));
    if *kind == affine::FOR {
        let [lower, upper] = [0, toy::trip_count(rw, op)].map(|bound| rw.map_attr(AppliedMap::constant(bound).map));
        new = new.attr("lowerBoundMap", lower).attr("upperBoundMap", upper).attr("step", rw.index_attr(1));
        new = new.segment(&[]).segment(&[]).segment(operands);
    } else {
        if *kind == scf::FOR {
            new.operands.extend([0, toy::trip_count(rw, op), 1].map(|number| arith::index(rw, number)));
        }
        new = new.operands(operands);
    }
    new.regions = (0..rw.regions(op).len()).map(|index| rw.take_region(op, index)).collect();
    let lowered = rw.create(new);
    rw.note_heir(op, lowered);
    lowered
}

fn replace_terminator(rw: &mut Rewriter, end: Op, owner: &'static OpDef, operands: &[Value]) {
    let kind = match rw.is(end, &toy::CONDITION) {
        true => &scf::CONDITION,
        false if *owner == affine::FOR => &affine::YIELD,
        false => &scf::YIELD,
    };
    let heir = rw.at(InsertionPoint::Before(end), |rw| rw.create(NewOp::new(kind).operands(operands)));
    rw.note_heir(end, heir);
    rw.erase_op(end);
}

/// Copies the tensors that the loop itself or a terminator passes on to their homes. Returns its other operands.
fn copy_home(rw: &mut Rewriter, op: Op, passer: Op, homes: &[Option<Value>], copy: EmitCopy) -> List<Value> {
    let (mut operands, passed) = split_carried(rw, op, rw.operands(passer));
    let sources = positions(rw, &passed, &received_before(rw, op, passer));
    let mut copies = Vec::new();
    for (k, &value) in passed.iter().enumerate().filter(|&(k, _)| sources[k] != Some(k)) {
        let Some(home) = homes[k] else { continue };
        let ty = rw.ty(value);
        let mut from = sources[k].and_then(|j| homes[j]).unwrap_or_else(|| converted(rw, value, buffer_type(rw, ty)));
        if is_overwritten(&sources, k) {
            let spare = allocate(rw, op, ty);
            copy(rw, from, spare);
            from = spare;
        }
        copies.push((from, home));
    }
    copies.into_iter().for_each(|(from, home)| copy(rw, from, home));
    operands.extend(without_home(&passed, homes));
    operands
}

/// The carried values as the block of this terminator has received them.
fn received_before(ir: &Ir, op: Op, passer: Op) -> List<Value> {
    let block = ir.block_of(passer).filter(|_| passer != op);
    block.map(|block| split_carried(ir, op, &ir.arguments(block)).1).unwrap_or_default()
}

/// For each value that is passed on, which of the block's arguments it is, if any.
fn positions(ir: &Ir, passed: &[Value], arguments: &[Value]) -> List<Option<usize>> {
    let places: FxHashMap<_, _> = arguments.iter().copied().zip(0..).collect();
    passed.iter().map(|&value| places.get(&toy::before_casts(ir, value)).copied()).collect()
}

/// All values are handed on at once, but copied one by one. In a swap, an earlier copy destroys what a later one reads.
fn is_overwritten(sources: &[Option<usize>], k: usize) -> bool {
    sources[k].is_some_and(|j| j < k && sources[j] != Some(j))
}

/// Takes the tensors out of a block's arguments.
fn read_from_homes(rw: &mut Rewriter, op: Op, block: Block, homes: &[Option<Value>]) {
    let (ivs, carried) = split_carried(rw, op, &rw.arguments(block));
    let kept = [&ivs[..], &without_home(&carried, homes)].concat();
    for (new, old) in rw.replace_arguments(block, &rw.types(&kept), op).into_iter().zip(kept) {
        rw.inherit_name(new, old);
        rw.replace_all_uses(old, new);
    }
    for (argument, home) in carried.into_iter().zip(homes) {
        if let Some(home) = *home {
            rw.at(InsertionPoint::Start(block), |rw| bridge_uses(rw, argument, home));
        }
    }
}

fn without_home(values: &[Value], homes: &[Option<Value>]) -> List<Value> {
    values.iter().zip(homes).filter(|(_, home)| home.is_none()).map(|(&value, _)| value).collect()
}

/// The reverse: fills the gaps among the homes with these values.
fn with_homes(values: &[Value], homes: &[Option<Value>]) -> List<Value> {
    let mut values = values.iter().copied();
    homes.iter().filter_map(|home| home.or_else(|| values.next())).collect()
}
