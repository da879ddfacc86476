//! Makes room for the ownership flags. They come last wherever values are handed on, and all start as `false`.

use super::liveness::live_ins;
use super::origins::{Given, Origins, Signatures};
use super::step_kind;
use crate::dialects::arith;
use crate::dialects::cf::edges;
use crate::ir::{AttrKind, Block, Context, InsertionPoint, List, NewOp, Op, RegionEdge, Scalar, Traits, Type, Value};
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

static ADD_FLAGS: Pattern =
    step_kind("AddOwnershipFlags", "Has an `i1` travel beside a buffer whose owner depends on the run.");

/// The places of those that get a flag, among values that are handed on within this op.
pub(super) fn flagged(origins: &Origins, op: Op, receivers: &[Value]) -> List<usize> {
    (0..receivers.len()).filter(|&at| origins.may_come_from(op, receivers[at])).collect()
}

/// Returns whether there are any.
pub(super) fn add(rw: &mut Rewriter, signatures: &Signatures, function: Op) -> bool {
    let steps_before = rw.step_count();
    let origins = Origins::new(rw, signatures, function);
    // Outer ops go first, while their inner ones still have the results that the analysis knows.
    for op in origins.order.ops() {
        if rw.interfaces(op).region_branch.is_some() {
            _ = rw.step(&ADD_FLAGS, op, |rw| add_to_regions(rw, &origins, op));
        }
    }
    let origins = if rw.step_count() > steps_before { Origins::new(rw, signatures, function) } else { origins };
    let live_ins = live_ins(rw, &origins);
    let owners = std::iter::once(function).chain(origins.order.ops());
    for owner in
        owners.filter(|&op| rw.body(op).is_some_and(|entry| !rw.next_blocks(entry).is_empty())).collect::<Vec<_>>()
    {
        let count = |block| {
            (block, flagged(&origins, owner, &rw.arguments(block)).len() + live_ins.get(&block).map_or(0, Vec::len))
        };
        let counts: FxHashMap<_, _> = rw.blocks_in(owner).skip(1).map(count).filter(|&(_, count)| count > 0).collect();
        _ = rw.step(&ADD_FLAGS, owner, |rw| add_to_blocks(rw, owner, &counts));
    }
    rw.step_count() > steps_before
}

fn falses(rw: &mut Rewriter, before: Op, count: usize) -> List<Value> {
    let flag = (count > 0).then(|| {
        rw.at(InsertionPoint::Before(before), |rw| arith::constant(rw, Scalar::from_bool(false), rw.integer_type(1)))
    });
    flag.map_or_else(List::new, |flag| List::from_elem(flag, count))
}

/// To the op's last slot.
fn pass_flags(rw: &mut Rewriter, op: Op, count: usize) {
    let mut slots: Vec<_> =
        (0..rw.info(op).operands.len()).map(|slot| List::from_slice(rw.segment(op, slot))).collect();
    let flags = falses(rw, op, count);
    slots.last_mut().into_iter().for_each(|last| last.extend_from_slice(&flags));
    rw.set_segments(op, &slots.iter().map(|slot| &slot[..]).collect::<Vec<_>>());
}

fn with_flags(cx: &Context, types: &[Type], count: usize) -> List<Type> {
    types.iter().copied().chain(std::iter::repeat_n(cx.integer_type(1), count)).collect()
}

fn take_flags(rw: &mut Rewriter, block: Block, count: usize, origin: Op) {
    let old = rw.arguments(block);
    let new = rw.replace_arguments(block, &with_flags(rw, &rw.types(&old), count), origin);
    for (&old, &new) in old.iter().zip(&new) {
        rw.inherit_name(new, old);
        rw.replace_all_uses(old, new);
    }
    new[old.len()..].iter().for_each(|&flag| rw.suggest_name(flag, "owned"));
}

fn yield_flags(rw: &mut Rewriter, op: Op, count: usize) {
    let mut new = NewOp { results: with_flags(rw, &rw.types(&rw.results(op)), count), ..rw.describe(op) };
    new.regions = (0..rw.regions(op).len()).map(|index| rw.take_region(op, index)).collect();
    let heir = rw.at(InsertionPoint::Before(op), |rw| rw.create(new));
    let results = rw.results(heir);
    results[results.len() - count..].iter().for_each(|&flag| rw.suggest_name(flag, "owned"));
    rw.replace_op(op, &results);
}

fn add_to_regions(rw: &mut Rewriter, origins: &Origins, op: Op) -> Match {
    let mut senders = IndexMap::<Op, usize, FxBuildHasher>::default();
    let mut blocks = IndexMap::<Block, usize, FxBuildHasher>::default();
    for RegionEdge { from, receivers, .. } in rw.region_edges(op) {
        let count = flagged(origins, op, &receivers).len();
        if count > 0 {
            senders.insert(from, count);
            blocks.extend(
                rw.defining_block(receivers[0])
                    .filter(|_| rw.producer(receivers[0]).is_none())
                    .map(|block| (block, count)),
            );
        }
    }
    require(!senders.is_empty(), "it hands on no buffer that is made inside it")?;
    rw.explain("This {} may hand on a buffer that is made inside it, so a flag now says whether that comes with the duty to free it.", &[op.into()]);
    senders.into_iter().for_each(|(from, count)| pass_flags(rw, from, count));
    blocks.into_iter().for_each(|(block, count)| take_flags(rw, block, count, op));
    match flagged(origins, op, &rw.results(op)).len() {
        0 => {}
        count => yield_flags(rw, op, count),
    }
    Ok(())
}

fn add_to_blocks(rw: &mut Rewriter, owner: Op, counts: &FxHashMap<Block, usize>) -> Match {
    require(!counts.is_empty(), "no buffer lives from one of its blocks into another")?;
    for block in rw.blocks_in(owner).collect::<Vec<_>>() {
        counts.get(&block).into_iter().for_each(|&count| take_flags(rw, block, count, owner));
        if let Some(branch) =
            rw.last_op(block).filter(|&end| rw.successors(end).iter().any(|next| counts.contains_key(next)))
        {
            let mut ways = edges::of(rw, branch);
            ways.iter_mut()
                .for_each(|way| way.passed.extend(falses(rw, branch, counts.get(&way.to).copied().unwrap_or(0))));
            edges::replace(rw, branch, &ways);
        }
    }
    rw.explain(
        "Buffers live on into {} here, so each gets a flag that says whether the block must free it.",
        &[Term::Count(counts.len(), "block")],
    );
    Ok(())
}

pub(super) fn return_flags(rw: &mut Rewriter, function: Op, given: &[Given], calls: &[Op]) {
    _ = rw.step(&ADD_FLAGS, function, |rw| {
        let count = given.iter().filter(|&&it| it == Given::Sometimes).count();
        require(count > 0, "its callers know what they own")?;
        let (inputs, results) = rw.function_signature(function);
        rw.set_attr(function, "function_type", rw.type_attr(rw.function_type(inputs, &with_flags(rw, results, count))));
        for bearer in calls.iter().copied().chain([function]) {
            if let Some(attrs) = rw.attr(bearer, "res_attrs").and_then(|attr| rw.as_array(attr)) {
                let attrs =
                    attrs.iter().copied().chain(std::iter::repeat_n(rw.dictionary_attr(Vec::new()), count)).collect();
                rw.set_attr(bearer, "res_attrs", rw.make_attr(AttrKind::Array(attrs)));
            }
        }
        let returns: Vec<_> = rw.children(function).filter(|&op| rw.has(op, Traits::RETURN)).collect();
        returns.into_iter().for_each(|op| pass_flags(rw, op, count));
        for &call in calls {
            rw.set_origin(call);
            yield_flags(rw, call, count);
        }
        rw.explain(
            "{} may or may not return a new buffer, so a flag now tells its caller whether to free it.",
            &[Term::Symbol(rw.name(rw.symbol_text(function)))],
        );
        Ok(())
    });
}
