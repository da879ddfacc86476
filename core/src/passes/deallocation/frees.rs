//! At the end of each block: frees what it owns, or passes the ownership on.

use super::flags::flagged;
use super::liveness::live_ins;
use super::origins::{Given, Origins, Sharing, is_on_heap};
use super::step_kind;
use crate::diagnostic::Diagnostic;
use crate::dialects::cf::edges::{self, Edge};
use crate::dialects::{arith, bufferization, cf, memref, scf};
use crate::interpret::IntPredicate;
use crate::ir::{
    Block, InsertionPoint, Ir, List, Mixed, NewOp, Op, OpDef, RegionEdge, Scalar, Traits, Value, Window, WrittenLayout,
};
use crate::rewrite::{Pattern, Rewriter, require};
use rustc_hash::FxHashMap;

static FREE: Pattern =
    step_kind("FreeBuffer", "Frees a buffer at the end of the block that owns it, unless it is handed on.");
static SPLIT_EDGES: Pattern =
    step_kind("SplitEdges", "Gives each way of a branch a block, to free there what only the other ways need.");
static CLONE_RESULT: Pattern =
    step_kind("CloneResult", "Copies a buffer that a function returns to the outside, and does not own.");

#[derive(Clone, Copy, PartialEq)]
enum Flag {
    Known(bool),
    Held(Value),
}

/// A memref that outlives its block, and the operand of the terminator that says whether it is an owner.
struct Kept {
    memref: Value,
    operand: Option<usize>,
    owns: Flag,
}

/// Returns whether a run has to decide anything.
pub(super) fn insert(
    rw: &mut Rewriter,
    origins: &Origins,
    given: &[Given],
    is_called: bool,
) -> Result<bool, Diagnostic> {
    let live_ins = live_ins(rw, origins);
    let mut flags: FxHashMap<_, _> =
        origins.owners.iter().map(|(&owner, flag)| (owner, flag.map_or(Flag::Known(true), Flag::Held))).collect();
    // For each terminator, how many values it hands on, and which of them have flags.
    let mut handed_on = FxHashMap::default();
    for op in origins.order.ops() {
        for RegionEdge { from, receivers, .. } in rw.region_edges(op) {
            let places = flagged(origins, op, &receivers);
            flags.extend(
                places
                    .iter()
                    .zip(&receivers[receivers.len() - places.len()..])
                    .map(|(&at, &flag)| (receivers[at], Flag::Held(flag))),
            );
            handed_on.insert(from, (receivers.len(), places));
        }
    }
    let mut has_checks = false;
    for block in origins.order.blocks() {
        let Some((parent, end)) = rw.block_owner(block).zip(rw.last_op(block)) else { continue };
        rw.check_growth(end, 0)?;
        let carried = |ir: &Ir, block: Block, values: &[Value]| -> Vec<Value> {
            let arguments = flagged(origins, parent, &ir.arguments(block)).into_iter().map(|at| values[at]);
            live_ins.get(&block).into_iter().flatten().copied().chain(arguments).collect()
        };
        let arguments = rw.arguments(block);
        let entering = if rw.entrances(block) > 0 { carried(rw, block, &arguments) } else { Vec::new() };
        let mut owned: Vec<_> = entering
            .iter()
            .zip(&arguments[arguments.len() - entering.len()..])
            .map(|(&memref, &flag)| (memref, Flag::Held(flag)))
            .collect();
        let defined = arguments.iter().copied().chain(rw.block_ops(block).flat_map(|op| rw.results(op)));
        owned.extend(defined.filter_map(|value| Some((value, *flags.get(&value)?))));
        let ends = if rw.successors(end).len() > 1 && !owned.is_empty() { split_edges(rw, end) } else { vec![end] };
        for end in ends {
            let operands = List::from_slice(rw.operands(end));
            let mut kept = match (rw.successors(end), handed_on.get(&end)) {
                (&[next], _) => with_last_operands(&operands, carried(rw, next, &operands)),
                (_, Some((count, places))) => with_last_operands(
                    &operands,
                    places.iter().map(|at| operands[operands.len() - count + at]).collect(),
                ),
                _ if rw.has(end, Traits::RETURN) => returned(&operands, given, is_called),
                _ => Vec::new(),
            };
            for &(memref, owns) in &owned {
                has_checks |= settle(rw, origins, end, (memref, owns), &mut kept);
            }
            if rw.has(end, Traits::RETURN) && !is_called {
                clone_results(rw, end, given, &kept);
            }
        }
    }
    Ok(has_checks)
}

fn with_last_operands(operands: &[Value], memrefs: Vec<Value>) -> Vec<Kept> {
    let flags = operands.len() - memrefs.len()..;
    memrefs
        .into_iter()
        .zip(flags)
        .map(|(memref, operand)| Kept { memref, operand: Some(operand), owns: Flag::Known(false) })
        .collect()
}

fn returned(operands: &[Value], given: &[Given], is_called: bool) -> Vec<Kept> {
    let mut flags = given.len()..;
    let kept = |(&memref, &given): (&Value, &Given)| Kept {
        memref,
        operand: (is_called && given == Given::Sometimes).then(|| flags.next()).flatten(),
        owns: Flag::Known(false),
    };
    operands.iter().zip(given).map(kept).collect()
}

/// Returns the jumps that end the new blocks.
fn split_edges(rw: &mut Rewriter, branch: Op) -> Vec<Op> {
    let mut jumps = Vec::new();
    _ = rw.step(&SPLIT_EDGES, branch, |rw| {
        let mut previous = rw.block_of(branch).ok_or("it stands in no block")?;
        let mut ways = edges::of(rw, branch);
        for way in &mut ways {
            previous = rw.create_block_after(previous, &[], branch);
            let jump = edges::describe(
                rw,
                &cf::BR,
                None,
                &[std::mem::replace(way, Edge { to: previous, passed: List::new() })],
            );
            jumps.push(rw.at(InsertionPoint::End(previous), |rw| rw.create(jump)));
        }
        rw.explain(
            "Each way of this {} may need other buffers, so each gets a block in which to free the rest.",
            &[branch.into()],
        );
        edges::replace(rw, branch, &ways);
        Ok(())
    });
    jumps
}

/// The first value that is handed on and looks at the buffer becomes its owner. If there is none, it is freed.
/// Returns whether a run has to decide that.
fn settle(rw: &mut Rewriter, origins: &Origins, end: Op, (memref, mut owns): (Value, Flag), kept: &mut [Kept]) -> bool {
    let Some(parent) = rw.parent(end) else { return false };
    let mut is_checked = false;
    _ = rw.step(&FREE, end, |rw| {
        rw.set_origin(rw.owner(memref).unwrap_or(end));
        for heir in kept.iter_mut() {
            let is_same = match origins.sharing(rw, parent, memref, heir.memref) {
                _ if owns == Flag::Known(false) => break,
                Sharing::No => continue,
                Sharing::Yes => Flag::Known(true),
                Sharing::Maybe => {
                    is_checked = true;
                    same_address(rw, memref, heir.memref)
                }
            };
            let inherits = combine(rw, &arith::ANDI, owns, is_same);
            heir.owns = combine(rw, &arith::ORI, heir.owns, inherits);
            owns = if inherits == owns { Flag::Known(false) } else { combine(rw, &arith::XORI, owns, inherits) };
            if let Some(operand) = heir.operand {
                let flag = value_of(rw, heir.owns);
                rw.set_operand(end, operand, flag);
            }
        }
        rw.explain(
            match owns {
                Flag::Known(true) => "Nothing needs {} once its block has ended, so it is freed there.",
                Flag::Known(false) => "{} outlives its block, so the duty to free it is handed on with it.",
                Flag::Held(_) if is_checked => {
                    "{} is freed here, unless its address shows that it is a buffer that is handed on."
                }
                Flag::Held(_) => "{} is freed here, if its flag says that this block owns it.",
            },
            &[memref.into()],
        );
        match owns {
            Flag::Known(false) => {}
            Flag::Known(true) => free(rw, memref),
            Flag::Held(flag) => {
                _ = scf::build_if(rw, flag, &[], false, |rw, _| {
                    free(rw, memref);
                    List::new()
                })
            }
        }
        require(!rw.events().is_empty(), "its caller is sure to own it")
    });
    is_checked
}

fn value_of(rw: &mut Rewriter, flag: Flag) -> Value {
    match flag {
        Flag::Known(known) => arith::constant(rw, Scalar::from_bool(known), rw.integer_type(1)),
        Flag::Held(value) => value,
    }
}

fn combine(rw: &mut Rewriter, def: &'static OpDef, a: Flag, b: Flag) -> Flag {
    match (a, b) {
        (Flag::Known(known), other) | (other, Flag::Known(known)) if known == (def == &arith::ANDI) => other,
        _ => {
            let operands = [a, b].map(|flag| value_of(rw, flag));
            Flag::Held(arith::apply(rw, def, &operands))
        }
    }
}

fn same_address(rw: &mut Rewriter, a: Value, b: Value) -> Flag {
    let [a, b] = [a, b].map(|memref| {
        rw.value(NewOp::new(&memref::EXTRACT_ALIGNED_POINTER).operands(&[memref]).result(rw.index_type()))
    });
    Flag::Held(arith::compare_integers(rw, IntPredicate::Eq, a, b))
}

/// A view may not be freed, but only the buffer behind it.
fn free(rw: &mut Rewriter, memref: Value) {
    let ty = rw.ty(memref);
    let buffer = match rw.producer(memref) {
        Some(op) if is_on_heap(rw, op) => memref,
        _ if rw.is_memref(ty) && !rw.is_strided(ty) => memref,
        _ if rw.is_memref(ty) => memref::extract_metadata(rw, memref).0,
        _ => {
            let nothing = Window::dense(List::from_slice(&[Mixed::Static(0)]), List::from_slice(&[Mixed::Static(0)]));
            rw.value(nothing.describe(rw, &memref::REINTERPRET_CAST, &[memref]).result(rw.memref_like(
                ty,
                &[0],
                WrittenLayout::Identity,
            )))
        }
    };
    rw.create(NewOp::new(&memref::DEALLOC).operands(&[buffer]));
}

/// By MLIR's convention, a caller from outside frees all that it is returned.
fn clone_results(rw: &mut Rewriter, end: Op, given: &[Given], kept: &[Kept]) {
    for (operand, &Kept { memref, owns, .. }) in kept.iter().enumerate() {
        let ty = rw.ty(memref);
        if given[operand] == Given::Always || owns == Flag::Known(true) || memref::allocated_type(rw, ty).is_none() {
            continue;
        }
        rw.remark(
            end,
            "a buffer is copied: a caller from outside frees what it is returned, and this function may not own it",
        );
        _ = rw.step(&CLONE_RESULT, end, |rw| {
let clone = |rw: &mut Rewriter| rw.value(NewOp::new(&bufferization::CLONE).operands(&[memref]).result(ty));
let result = match owns {
Flag::Held(flag) => scf::build_if(rw, flag, &[ty], true, |rw, branch| List::from_slice(&[if branch == 0 { memref } else { clone(rw) }]))[0],
Flag::Known(_) => clone(rw), };
rw.set_operand(end, operand, result);
rw.explain("A caller from outside frees what it is returned, so it gets a copy of {} unless this function owns that.", &[memref.into()]);
Ok(()) });
    }
}
