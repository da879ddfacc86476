//! Store forwarding, for memory that is only ever used at constant offsets and that nothing else can reach.

use crate::dialects::llvm;
use crate::ir::{Ir, Op, Type, Value};
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};
use rustc_hash::FxHashMap;

const NOT_PRIVATE: &str =
    "its memory is used at a computed offset, under several types, or by more than loads and stores";

/// Where an access goes: the op that made the memory, and the offset in bytes.
type Cell = (Op, i64);

fn calls(ir: &Ir, op: Op, name: &str) -> bool {
    ir.is(op, &llvm::CALL) && ir.used_symbol(op).is_some_and(|callee| ir.text(callee) == name)
}

pub(super) fn is_allocation(ir: &Ir, op: Op) -> bool {
    ir.is(op, &llvm::ALLOCA) || calls(ir, op, "malloc") && ir.results(op).len() == 1
}

/// Whether these names mean C's functions, and not the program's own.
fn has_c_library(rw: &mut Rewriter, function: Op) -> bool {
    let module = rw.parent(function).unwrap_or(function);
    ["malloc", "free"]
        .iter()
        .all(|name| rw.symbol(module, rw.name(name)).is_none_or(|symbol| rw.body(symbol).is_none()))
}

/// All that uses an allocation, each with its offset and after the pointer that it uses. `None` if two accesses may
/// overlap without being at the same offset, or if the pointer goes anywhere else.
fn uses(ir: &Ir, allocation: Op) -> Option<Vec<(Op, i64)>> {
    let mut found = Vec::new();
    let mut pending = vec![(ir.result(allocation), 0_i64)];
    let mut held = None::<Type>;
    while let Some((pointer, offset)) = pending.pop() {
        for user in ir.users(pointer) {
            match accessed_value(ir, user).map(|value| (value, ir.ty(value))) {
                Some((value, ty)) if value != pointer && *held.get_or_insert(ty) == ty => {
                    offset.checked_rem(llvm::footprint(ir, ty).size).filter(|&rest| rest == 0)?;
                }
                None if ir.is(user, &llvm::GEP) => {
                    pending.push((ir.result(user), offset.checked_add(llvm::constant_offset(ir, user)?)?))
                }
                None if calls(ir, user, "free") && ir.operands(user).len() == 1 && ir.results(user).is_empty() => {}
                _ => return None,
            }
            found.push((user, offset));
        }
    }
    Some(found)
}

/// What a load yields, or what a store writes.
fn accessed_value(ir: &Ir, op: Op) -> Option<Value> {
    ir.is(op, &llvm::LOAD).then(|| ir.result(op)).or_else(|| ir.is(op, &llvm::STORE).then(|| ir.operand(op, 0)))
}

/// The cell of each load and store of such memory.
fn cells(ir: &Ir, function: Op) -> FxHashMap<Op, Cell> {
    let allocations = ir.children(function).filter(|&op| is_allocation(ir, op));
    let all = allocations.flat_map(|allocation| {
        uses(ir, allocation).into_iter().flatten().map(move |(user, offset)| (user, (allocation, offset)))
    });
    all.filter(|&(user, _)| accessed_value(ir, user).is_some()).collect()
}

pub(super) fn forward_stores(rw: &mut Rewriter, function: Op) {
    if !has_c_library(rw, function) {
        return;
    }
    let cells = cells(rw, function);
    for block in rw.blocks_in(function).collect::<Vec<_>>() {
        let mut last_stores = FxHashMap::default();
        for (op, cell) in rw.block_ops(block).filter_map(|op| Some((op, *cells.get(&op)?))).collect::<Vec<_>>() {
            if rw.is(op, &llvm::STORE) {
                last_stores.insert(cell, op);
            } else if let Some(&store) = last_stores.get(&cell) {
                _ = rw.step(&FORWARD_STORE, op, |rw| forward(rw, op, store));
            }
        }
    }
    for allocation in rw.children(function).filter(|&op| is_allocation(rw, op)).collect::<Vec<_>>() {
        _ = rw.apply(&ERASE_UNREAD_MEMORY, allocation);
    }
}

pub(super) static FORWARD_STORE: Pattern = Pattern::new(
    "ForwardStoreToLoad",
    "Replaces a load by the value that was last stored at its address.",
    |rw, load| {
        let function = rw.parent(load).filter(|&function| has_c_library(rw, function)).ok_or(NOT_PRIVATE)?;
        let cells = cells(rw, function);
        let cell = cells.get(&load).ok_or(NOT_PRIVATE)?;
        let mut earlier = std::iter::successors(Some(load), |&op| rw.previous_op(op));
        let store = earlier.find(|op| rw.is(*op, &llvm::STORE) && cells.get(op) == Some(cell));
        forward(rw, load, store.ok_or("no store to its address comes before it in its block")?)
    },
);

fn forward(rw: &mut Rewriter, load: Op, store: Op) -> Match {
    let stored = rw.operand(store, 0);
    rw.explain(
        "{} was the last thing stored at this address, so the uses of {} now read that.",
        &[stored.into(), rw.result(load).into()],
    );
    rw.replace_op(load, &[stored]);
    Ok(())
}

pub(super) static ERASE_UNREAD_MEMORY: Pattern = Pattern::new(
    "EraseUnreadMemory",
    "Removes memory that is only ever stored to and freed, along with those ops.",
    |rw, op| {
        let function = rw.parent(op).unwrap_or(op);
        require(has_c_library(rw, function), NOT_PRIVATE)?;
        let uses = uses(rw, op).ok_or(NOT_PRIVATE)?;
        require(!uses.iter().any(|&(user, _)| rw.is(user, &llvm::LOAD)), "it is still loaded from")?;
        rw.explain(
            "Nothing loads from {} any more, so it goes, with its {}.",
            &[rw.result(op).into(), Term::Count(uses.len(), "user")],
        );
        uses.into_iter().rev().map(|(user, _)| user).chain([op]).for_each(|doomed| rw.erase_op(doomed));
        Ok(())
    },
);
