//! Unrolling all loops of a function at once, by following its branches at compile time.

use crate::dialects::cf;
use crate::ir::{Block, InsertionPoint, Ir, List, Op, Scalar, Traits, Value};
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};
use rustc_hash::FxHashMap;

pub(super) static UNROLL: Pattern = Pattern::new(
    "UnrollFunction",
    "If constants decide every branch of a small function, lays out the blocks that it would run as one.",
    |rw, function| unroll(rw, function, 2000),
);

pub(super) fn unroll(rw: &mut Rewriter, function: Op, most_ops: usize) -> Match {
    let blocks: Vec<_> = rw.blocks_in(function).collect();
    require(blocks.len() > 1, "it has no branch")?;
    let path = follow(rw, blocks[0], most_ops)?;
    let mut copies = FxHashMap::default();
    let first_branch = path[0].0;
    rw.set_insertion_point(InsertionPoint::End(blocks[0]));
    for &(branch, way) in &path {
        let target = rw.successors(branch)[way];
        let passed: List<_> = passed(rw, branch, way).iter().map(|value| *copies.get(value).unwrap_or(value)).collect();
        copies.extend(rw.arguments(target).into_iter().zip(passed));
        for op in rw.block_ops(target).filter(|&op| rw.successors(op).is_empty()).collect::<Vec<_>>() {
            rw.clone_op(op, &mut copies, &|_, loc| loc);
        }
    }
    rw.erase_op(first_branch);
    blocks[1..].iter().for_each(|&block| rw.erase_block(block));
    rw.explain(
        "Constants decide every branch of {}, so the {} that it would run are laid out one after another.",
        &[Term::Symbol(rw.name(rw.symbol_text(function))), Term::Count(path.len() + 1, "block")],
    );
    Ok(())
}

fn passed(ir: &Ir, branch: Op, way: usize) -> &[Value] {
    ir.successor_operands(branch, way)
}

/// Each branch that a run takes, and the way that it goes. Only scalars that follow from constants are known.
fn follow(ir: &Ir, entry: Block, most_ops: usize) -> Result<Vec<(Op, usize)>, String> {
    let mut known = FxHashMap::<Value, Scalar>::default();
    let mut path = Vec::new();
    let mut next = ir.first_op(entry);
    for _ in 0..most_ops {
        let Some(op) = next else { break };
        let lookup = |value: &Value| known.get(value).copied().unwrap_or(Scalar::Undefined);
        let inputs: List<_> = ir.operands(op).iter().map(lookup).collect();
        let way = match (ir.successors(op).len(), inputs.first()) {
            (0, _) => {
                let result = ir.results(op).first().copied().filter(|&result| ir.is_scalar(ir.ty(result)));
                known.extend(result.map(|result| (result, evaluate(ir, op, &inputs).unwrap_or(Scalar::Undefined))));
                next = ir.next_op(op);
                continue;
            }
            (1, _) => 0,
            (_, Some(Scalar::Int(flag))) if ir.has(op, Traits::SWITCH) => {
                // The first way is the default.
                cf::case_values(ir, op).iter().position(|case| case == flag).map_or(0, |case| case + 1)
            }
            (_, Some(&Scalar::Int(condition))) => usize::from(condition == 0),
            _ => return Err("one of its branches depends on more than constants".into()),
        };
        let (target, arguments): (_, List<_>) =
            (ir.successors(op)[way], passed(ir, op, way).iter().map(lookup).collect());
        known.extend(ir.arguments(target).into_iter().zip(arguments));
        path.push((op, way));
        next = ir.first_op(target);
    }
    match next {
        Some(_) => Err(format!("unrolled, it would have more than {most_ops} ops")),
        None if path.is_empty() => Err("it returns before its first branch".into()),
        None => Ok(path),
    }
}

fn evaluate(ir: &Ir, op: Op, inputs: &[Scalar]) -> Option<Scalar> {
    match ir.scalar_op(op) {
        Some(scalar_op) => scalar_op.apply(ir, op, inputs).ok(),
        None => ir.as_splat(ir.constant(ir.result(op))?),
    }
}
