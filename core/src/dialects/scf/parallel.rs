//! The loop whose iterations do not depend on one another. The interpreter takes them in row-major order.

use super::{check_step, loop_bounds};
use crate::dialects::region_patterns::{keep_arguments, picked};
use crate::dialects::{function, ub};
use crate::interpret::{Datum, Flow, Machine, Progress, Semantics, Trap};
use crate::ir::signature::{ANY, INDEX, many, one};
use crate::ir::{Effects, Interfaces, Ir, List, LoopLike, NewOp, Op, OpDef, Value};
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};
use crate::text::{Operand, Parsed, Parser, Printer, RegionParts, Syntax};

pub(crate) static PARALLEL: OpDef = OpDef {
    name: "scf.parallel",
    summary: "A nest of loops whose iterations may run in any order, or all at once.",
    example: "scf.parallel (%k) = (%i) to (%j) step (%j) {\n  memref.store %x, %m[%k] : memref<2xf64>\n}",
    operands: &[
        many("lower bounds", INDEX),
        many("upper bounds", INDEX),
        many("steps", INDEX),
        many("initial values", ANY),
    ],
    results: &[many("results", ANY)],
    regions: Some(1),
    terminators: &[&REDUCE],
    effects: Effects::Nested,
    syntax: Syntax::Custom { parse, print },
    verify: Some(verify),
    legalize: Some(poison_bad_steps),
    patterns: &[&REMOVE_TRIVIAL_LOOPS],
    semantics: Semantics::Regions(run),
    interfaces: Interfaces {
        loop_like: Some(LoopLike::Counted {
            depth: |ir, op| ir.segment(op, 0).len(),
            bounds: |ir, op, dim| loop_bounds([0, 1, 2].map(|slot| ir.segment(op, slot)[dim]), false),
        }),
        ..Interfaces::NONE
    },
    ..OpDef::DEFAULT
};

pub(crate) static REDUCE: OpDef = OpDef {
    name: "scf.reduce",
    summary: "Ends an iteration of an `scf.parallel`. For each operand, a region says how to combine it with the other iterations'.",
    example: "scf.reduce(%x : f64) {\n^bb0(%left: f64, %right: f64):\n  %sum = arith.addf %left, %right : f64\n  \
              scf.reduce.return %sum : f64\n}",
    regions: None,
    parents: &["scf.parallel"],
    terminators: &[&REDUCE_RETURN],
    effects: Effects::Nested,
    syntax: Syntax::Custom { parse: parse_reduce, print: print_reduce },
    verify: Some(verify_reduce),
    ..function::YIELD
};

pub(crate) static REDUCE_RETURN: OpDef = OpDef {
    name: "scf.reduce.return",
    summary: "Ends a region of an `scf.reduce` with the combined value.",
    example: "scf.reduce.return %x : f64",
    operands: &[one("result", ANY)],
    parents: &["scf.reduce"],
    syntax: Syntax::Format(" {0}{attrs} : {type 0}"),
    ..function::YIELD
};

fn reduce_of(ir: &Ir, parallel: Op) -> Option<Op> {
    ir.last_op(ir.body(parallel)?)
}

fn is_bad_step(ir: &Ir, step: Value) -> bool {
    ir.constant_int(step).is_some_and(|step| step <= 0)
}

/// Such a step is an error only if the loop is reached, unless it is a constant. Poison keeps it that way.
fn poison_bad_steps(rw: &mut Rewriter, op: Op) {
    let mut operands = List::from_slice(rw.operands(op));
    let bad: List<_> = rw.segment_range(op, 2).filter(|&at| is_bad_step(rw, operands[at])).collect();
    if bad.is_empty() {
        return;
    }
    let poison = rw.value(NewOp::new(&ub::POISON).result(rw.index_type()));
    bad.into_iter().for_each(|at| operands[at] = poison);
    rw.set_operands(op, &operands);
    rw.remark(op, "a step of this loop turns out not to be positive, so it becomes poison: the loop must never run");
}

fn verify(ir: &Ir, op: Op) -> Result<(), String> {
    let ivs = ir.types(ir.segment(op, 0));
    if ivs.is_empty() || [1, 2].iter().any(|&slot| ir.segment(op, slot).len() != ivs.len()) {
        return Err("needs a lower bound, an upper bound and a step for each induction variable, and at least one induction variable".into());
    }
    if ir.segment(op, 2).iter().any(|&step| is_bad_step(ir, step)) {
        return Err("needs its steps to be positive".into());
    }
    if ir.body(op).is_none_or(|body| ir.types(&ir.arguments(body)) != ivs) {
        return Err(format!("needs a body that takes `{}`", ir.format_types(&ivs)));
    }
    let results = ir.types(&ir.results(op));
    let reduced = reduce_of(ir, op).map(|reduce| ir.types(ir.operands(reduce))).unwrap_or_default();
    if ir.types(ir.segment(op, 3)) != results || reduced != results {
        return Err(format!(
            "needs to start from and to reduce values like its results, `{}`",
            ir.format_types(&results)
        ));
    }
    Ok(())
}

fn verify_reduce(ir: &Ir, op: Op) -> Result<(), String> {
    if ir.regions(op).len() != ir.operands(op).len() {
        return Err("needs one region for each operand".into());
    }
    for (&region, ty) in ir.regions(op).iter().zip(ir.types(ir.operands(op))) {
        let block = ir.entry_block(region).filter(|&block| ir.types(&ir.arguments(block))[..] == [ty, ty]);
        if block.and_then(|block| ir.last_op(block)).is_none_or(|end| ir.operand_type(end, 0) != ty) {
            return Err(format!("needs a region that combines two values of type `{}` into one", ir.format_type(ty)));
        }
    }
    Ok(())
}

/// `progress.carried` is a queue: each result so far leaves it to be combined, and joins it again at the back.
fn run(machine: &mut Machine, op: Op, progress: &mut Progress) -> Result<Flow, Trap> {
    let ir = machine.ir;
    let (body, reduce) = ir.body(op).zip(reduce_of(ir, op)).ok_or("this loop has no body")?;
    let [lower, upper, steps] = [0, 1, 2].map(|slot| machine.ints(ir.segment(op, slot)));
    let lower = lower?;
    let upper = upper?;
    let steps = steps?;
    let has_iteration = if let Some(end) = progress.terminator {
        let combined = ir.blocks_in(reduce).position(|block| ir.block_of(end) == Some(block)).map_or(0, |k| k + 1);
        if end != reduce {
            progress.carried.extend(progress.yielded.drain(..));
        }
        if let Some(combiner) = ir.blocks_in(reduce).nth(combined) {
            let pair = [progress.carried.remove(0), machine.get(ir.operand(reduce, combined)).clone()];
            return Ok(Flow::Enter(combiner, pair.into_iter().collect()));
        }
        progress.next_point(&lower, &upper, &steps)
    } else {
        steps.iter().try_for_each(|&step| check_step(step))?;
        progress.ivs = lower.to_vec();
        progress.carried = machine.data(ir.segment(op, 3)).into_vec();
        lower.iter().zip(&upper).all(|(lower, upper)| lower < upper)
    };
    Ok(match has_iteration {
        true => Flow::Enter(body, progress.ivs.iter().copied().map(Datum::from).collect()),
        false => Flow::Done(std::mem::take(&mut progress.carried).into()),
    })
}

/// `(%i, %j) = (%a, %b) to (%c, %d) step (%e, %f) init (%x) -> f32 { body }`
fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let ivs = p.bracketed("()", |p| p.argument(p.cx.index_type()))?;
    for lead in ["=", "to", "step"] {
        p.expect(lead)?;
        new.push_segment(&Operand::values(&p.bracketed("()", Parser::operand)?));
    }
    let initial = if p.eat("init") { p.bracketed("()", Parser::operand)? } else { List::new() };
    new.push_segment(&Operand::values(&initial));
    new.results = p.arrow()?;
    p.region_with_implied_end(new, &ivs)?;
    p.attrs(new)
}

fn print(p: &mut Printer, op: Op) {
    let ir = p.ir;
    let ivs = ir.body(op).map(|body| ir.arguments(body)).unwrap_or_default();
    p.text(" (").values(&ivs).format(op, ") = ({0}) to ({1}) step ({2})", &[]);
    if !ir.results(op).is_empty() {
        p.format(op, " init ({3})", &[]).arrow(&ir.types(&ir.results(op)));
    }
    p.text(" ").region(op, 0, RegionParts::OPS).attrs(op, &[]);
}

/// `(%x, %y : f32, f32) { … }, { … }`, or nothing.
fn parse_reduce(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    if p.at("(") {
        p.format(new, "({typed 0})")?;
        p.separated(|p| p.region(new, &[]))?;
    }
    p.attrs(new)
}

fn print_reduce(p: &mut Printer, op: Op) {
    let ir = p.ir;
    if !ir.operands(op).is_empty() {
        p.text("(").typed_values(ir.operands(op)).text(")");
    }
    p.text(" ").list(0..ir.regions(op).len(), |p, index| p.region(op, index, RegionParts::ALL)).attrs(op, &[]);
}

static REMOVE_TRIVIAL_LOOPS: Pattern = Pattern::new(
    "RemoveTrivialLoop",
    "Removes a parallel loop that runs no iteration, and each of its dimensions that runs a single one.",
    remove_trivial_loops,
);

fn remove_trivial_loops(rw: &mut Rewriter, op: Op) -> Match {
    let (body, reduce) = rw.body(op).zip(reduce_of(rw, op)).ok_or("it has no body")?;
    let [lower, upper, steps, initial] = [0, 1, 2, 3].map(|slot| List::from_slice(rw.segment(op, slot)));
    let trip_count = |dim: usize| {
        let constant = |list: &[Value]| rw.constant_int(list[dim]).map(i128::from);
        let distance = if lower[dim] == upper[dim] { 0 } else { constant(&upper)? - constant(&lower)? };
        constant(&steps).filter(|&step| step > 0).map(|step| (distance.max(0) + step - 1) / step)
    };
    if (0..lower.len()).any(|dim| trip_count(dim) == Some(0)) {
        rw.explain("This {} runs no iteration, so it goes.", &[op.into()]);
        rw.replace_op(op, &initial);
        return Ok(());
    }
    let (single, kept): (List<_>, List<_>) = (0..lower.len()).partition(|&dim| trip_count(dim) == Some(1));
    require(!single.is_empty(), "each of its dimensions may run more than one iteration")?;
    if kept.is_empty() {
        rw.explain("This {} runs one iteration, so its body takes its place.", &[op.into()]);
        rw.inline_block(body, &lower);
        let combiners = rw.blocks_in(reduce).collect::<List<_>>().into_iter().enumerate();
        let combine = |(k, combiner)| rw.inline_body(combiner, &[initial[k], rw.operand(reduce, k)])[0];
        let results: List<_> = combiners.map(combine).collect();
        rw.erase_op(reduce);
        rw.replace_op(op, &results);
        return Ok(());
    }
    single.iter().for_each(|&dim| rw.replace_all_uses(rw.arguments(body)[dim], lower[dim]));
    keep_arguments(rw, body, &kept, op);
    let new = [lower, upper, steps].iter().fold(NewOp::new(&PARALLEL), |new, list| new.segment(&picked(list, &kept)));
    let new = new.segment(&initial).results(&rw.types(&initial)).region(rw.take_region(op, 0));
    let smaller = rw.create(new);
    rw.explain(
        "This {} loses {} that a single iteration covers.",
        &[op.into(), Term::Count(single.len(), "dimension")],
    );
    rw.replace_op(op, &rw.results(smaller));
    Ok(())
}
