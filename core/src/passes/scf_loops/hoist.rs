//! Where each iteration reads and writes the same block, the loop carries that block as a value instead.

use super::subset::Subset;
use crate::analysis::alias::Aliases;
use crate::analysis::loops;
use crate::dialects::{scf, tensor};
use crate::ir::*;
use crate::rewrite::{Match, Pattern, Rewriter, require};
use crate::sort::SharedSort;

static HOIST_SUBSET: Pattern = Pattern::of_script(
    "HoistSubset",
    "Has a loop carry a block that each iteration reads and writes, so that it is read once and written once.",
);
static HOIST_READ: Pattern =
    Pattern::of_script("HoistRead", "Reads once, before a loop, a block of a buffer that nothing in the loop writes.");

/// For the tensors that a loop carries. If nothing is hoisted, it says why not.
pub(crate) fn hoist_subsets(rw: &mut Rewriter, op: Op) -> Match {
    let op = repeat(rw, op, |rw, op| {
        let mut reason = Err("it carries no tensor".into());
        for place in 0..rw.results(op).len() {
            if rw.is_tensor(rw.ty(rw.results(op)[place])) {
                reason = tensor_accesses(rw, op, place).and_then(|accesses| find_block(rw, op, &accesses));
                if let Ok(block) = reason {
                    return rw.step_making(&HOIST_SUBSET, op, |rw| promote(rw, op, &block, Some(place)));
                }
            }
        }
        reason.map(|_| op)
    })?;
    // A tensor that the loop only hands on would hide the block from the loop around it.
    _ = rw.apply(&scf::DROP_CARRIED_VALUES, op);
    Ok(())
}

/// For the buffers that a loop's transfers read.
pub(crate) fn hoist_transfers(rw: &mut Rewriter, aliases: &Aliases, op: Op) -> Match {
    let hoisted = repeat(rw, op, |rw, op| {
        let mut buffers: Vec<_> = rw.children(op).filter_map(|inner| Some(Subset::of(rw, inner)?.whole(rw))).collect();
        buffers.retain(|&buffer| rw.is_memref(rw.ty(buffer)));
        buffers.shared_sort();
        buffers.dedup();
        let mut reason = Err("it has no transfer on a buffer".into());
        for buffer in buffers {
            reason = buffer_accesses(rw, aliases, op, buffer).and_then(|accesses| find_block(rw, op, &accesses));
            match reason {
                Ok(block) if block.iter().any(|access| access.is_write) => {
                    return rw.step_making(&HOIST_SUBSET, op, |rw| promote(rw, op, &block, None));
                }
                Ok(block) => return rw.step_making(&HOIST_READ, block[0].op, |rw| hoist_read(rw, op, block[0].op)),
                Err(_) => {}
            }
        }
        reason.map(|_| op)
    });
    hoisted.map(drop)
}

type Found<T> = Result<T, std::borrow::Cow<'static, str>>;

/// Each success returns the loop, which may be a new one. It fails only if the first try does.
fn repeat(rw: &mut Rewriter, op: Op, hoist_one: impl Fn(&mut Rewriter, Op) -> Found<Op>) -> Found<Op> {
    require(rw.is(op, &scf::FOR), "it is no `scf.for`")?;
    let mut op = hoist_one(rw, op)?;
    while let Some(next) = rw.check_growth(op, 0).ok().and_then(|()| hoist_one(rw, op).ok()) {
        op = next;
    }
    Ok(op)
}

/// All that an iteration does to a tensor that the loop carries, in order. Reads come before the write of their tensor.
fn tensor_accesses(ir: &Ir, op: Op, place: usize) -> Found<Vec<Subset>> {
    const OTHER_USE: &str = "its body does more with the tensor than read and write blocks of it, in bounds";
    let (body, end) = ir.body(op).and_then(|body| Some((body, ir.last_op(body)?))).ok_or("it has no body")?;
    let mut accesses = Vec::new();
    let mut tensor = ir.arguments(body)[place + 1];
    loop {
        let mut next = Vec::new();
        for user in ir.users(tensor).filter(|&user| !ir.is(user, &tensor::DIM)) {
            match Subset::of(ir, user).filter(|access| access.whole(ir) == tensor && ir.parent(user) == Some(op)) {
                Some(read) if !read.is_write => accesses.push(read),
                write => next.push((user, write)),
            }
        }
        match &next[..] {
            [(user, _)] if *user == end && ir.operand(end, place) == tensor => return Ok(accesses),
            [(user, Some(write))] => {
                tensor = ir.result(*user);
                accesses.push(write.clone());
            }
            _ => return Err(OTHER_USE.into()),
        }
    }
}

/// All that an iteration does to a buffer, in order.
fn buffer_accesses(ir: &Ir, aliases: &Aliases, op: Op, buffer: Value) -> Found<Vec<Subset>> {
    require(!is_inside(ir, op, buffer), "its buffer is another view in each iteration")?;
    let mut accesses = Vec::new();
    let mut has_other_read = false;
    for inner in ir.walk(op) {
        if let Some(access) =
            Subset::of(ir, inner).filter(|access| access.whole(ir) == buffer && ir.parent(inner) == Some(op))
        {
            accesses.push(access);
            continue;
        }
        let may_alias = |other: Value| !ir.is_memref(ir.ty(other)) || aliases.may_alias(ir, buffer, other);
        for effect in ir.effects(inner) {
            match effect {
                Effect::Read(other) => has_other_read |= may_alias(other),
                Effect::Write(other) | Effect::Free(other) if !may_alias(other) => {}
                Effect::Allocate | Effect::Print => {}
                _ => return Err(format!("the `{}` in it may write the same memory", ir.op_name(inner)).into()),
            }
        }
    }
    let is_written = accesses.iter().any(|access| access.is_write);
    require(
        !is_written || !has_other_read && !aliases.may_overlap_itself(ir, buffer),
        "another op in it may read what its transfers write",
    )?;
    Ok(accesses)
}

fn is_inside(ir: &Ir, op: Op, value: Value) -> bool {
    ir.defining_block(value).and_then(|block| ir.block_owner(block)) == Some(op)
}

/// The accesses of the first block that can be hoisted.
fn find_block(ir: &Ir, op: Op, accesses: &[Subset]) -> Found<Vec<Subset>> {
    let is_invariant = |access: &Subset| !access.position(ir).iter().any(|&operand| is_inside(ir, op, operand));
    let mut reason =
        "each iteration reads another block, or works out its position anew; `apply_licm` may help with that";
    for read in accesses.iter().filter(|access| !access.is_write && is_invariant(access)) {
        let (block, others): (Vec<_>, Vec<_>) = accesses.iter().cloned().partition(|access| access.is_same(ir, read));
        let is_written = block.iter().any(|access| access.is_write);
        let is_in_the_way = |other: &Subset| (is_written || other.is_write) && !other.is_apart(ir, read);
        reason = match () {
            () if !is_written && ir.is_on_tensors(read.op) || !block.iter().all(is_invariant) => continue,
            () if others.iter().any(is_in_the_way) => "another access may overlap the block that it reads",
            () if !loops::is_entered(ir, op) && !read.stays_inside(ir) => {
                "it may run no iteration, and then the block may lie out of bounds"
            }
            () => return Ok(block),
        };
    }
    Err(reason.into())
}

fn hoist_read(rw: &mut Rewriter, op: Op, read: Op) -> Op {
    rw.explain("Nothing in the loop writes what {} reads, so it is read once, before it.", &[rw.result(read).into()]);
    rw.move_op(read, InsertionPoint::Before(op));
    op
}

/// `place` says which of the carried values the block is part of. Without one, it is part of a buffer.
fn promote(rw: &mut Rewriter, op: Op, block: &[Subset], place: Option<usize>) -> Op {
    let first = |is_write| block.iter().find(|access| access.is_write == is_write).expect("it is read and written").op;
    let [read, write] = [false, true].map(first);
    let whole = place.map_or(rw.operand(read, 0), |place| rw.segment(op, 3)[place]);
    let mut early_read = rw.describe(read);
    early_read.operands[0] = whole;
    rw.set_origin(read);
    let initial = rw.value(early_read);
    rw.name_after(initial, rw.result(read));
    rw.set_origin(op);
    let (op, carried) = scf::carry_more(rw, op, initial);
    rw.suggest_name(carried, "acc");

    let mut late_write = rw.describe(write);
    let mut current = carried;
    for access in block {
        if access.is_write {
            current = rw.operand(access.op, 0);
            rw.replace_op(access.op, &[access.whole(rw)]);
        } else {
            rw.replace_op(access.op, &[current]);
        }
    }
    if let Some(end) = rw.body(op).and_then(|body| rw.last_op(body)) {
        rw.set_operands(end, &[rw.operands(end), &[current]].concat());
    }

    let results = rw.results(op);
    let finished = place.map(|place| results[place]);
    let users: Vec<_> = finished.into_iter().flat_map(|finished| rw.users(finished)).collect();
    late_write.operands[..2].copy_from_slice(&[results[results.len() - 1], finished.unwrap_or(whole)]);
    rw.set_origin(write);
    let late_write = rw.at(rw.point_after(op), |rw| rw.create(late_write));
    if let Some(finished) = finished {
        users.into_iter().for_each(|user| rw.replace_operand(user, finished, rw.result(late_write)));
    }
    rw.explain(
        "Each iteration read and wrote the same block of {}. Now the loop carries it as {}: it is read once before, and written once after.",
        &[whole.into(), carried.into()],
    );
    op
}
