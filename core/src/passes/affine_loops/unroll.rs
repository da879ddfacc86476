//! `affine-loop-unroll`: one iteration of a loop does the work of several. The order of the work stays, so it is always legal.

use super::{AFFINE_PASS, on_affine_loop, remark_if_idle};
use crate::analysis::alias::Aliases;
use crate::analysis::magnitude::is_moderate;
use crate::analysis::nests;
use crate::diagnostic::{Diagnostic, counted};
use crate::dialects::affine;
use crate::ir::affine::{AffineExpr, AppliedMap, Operator};
use crate::ir::{InsertionPoint, Ir, List, Op, Value};
use crate::limits;
use crate::rewrite::{Match, OptionKind, Options, Pass, PassOption, Pattern, Rewriter, Term, Unit};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

const FULLY: i64 = -1;
/// The limit on new ops keeps the factor below 2^20, so a group of iterations stays far from wrapping.
const LONGEST_STEP: i64 = 1 << 32;

pub(crate) static PASS: Pass = Pass {
    name: "affine-loop-unroll",
    summary: "Copies the body of each innermost loop, so that one iteration does the work of several. A second loop runs the iterations that are left.",
    options: &[PassOption {
        name: "unroll-factor",
        summary: "How many iterations become one. With -1 all do, and the loop goes.",
        kind: OptionKind::Integer,
        default: "4",
        least: FULLY,
    }],
    check_options: |options| match options.integer("unroll-factor") {
        0 => {
            Err("the option `unroll-factor` of `affine-loop-unroll` takes -1 or a number of at least 1, not `0`".into())
        }
        _ => Ok(()),
    },
    run,
    patterns_for: |ir, op| on_affine_loop(ir, op, &UNROLL),
    unit: Unit::Function,
    ..AFFINE_PASS
};

static UNROLL: Pattern =
    Pattern::new("UnrollLoop", "Makes one iteration of a loop do the work of several. By hand, of two.", |rw, op| {
        copies_per_iteration(rw, op, 2).and_then(|factor| unroll(rw, &Aliases::new(rw), op, factor))
    });

fn run(rw: &mut Rewriter, options: &Options) -> Result<(), Diagnostic> {
    let innermost: Vec<_> =
        rw.among_targets(rw.affine_loops()).into_iter().filter(|&op| nests::is_innermost(rw, op)).collect();
    let aliases = Aliases::new(rw);
    for op in innermost {
        match copies_per_iteration(rw, op, options.integer("unroll-factor")) {
            Ok(factor) => {
                let copies = factor.min(limits::ADDED_OPS as i64) as usize + 1;
                rw.check_growth(op, copies.saturating_mul(rw.walk(op).len()).min(limits::ADDED_OPS + 1))?;
                _ = rw.step(&UNROLL, op, |rw| unroll(rw, &aliases, op, factor));
            }
            Err(why) => rw.remark(op, format!("this loop is not unrolled: {why}")),
        }
    }
    remark_if_idle(rw, "no loop is unrolled");
    Ok(())
}

/// For a script. As in MLIR, a loop of fewer iterations than the factor is unrolled fully.
pub(crate) fn unroll_by(rw: &mut Rewriter, aliases: &Aliases, op: Op, factor: i64) -> Match {
    let factor = copies_per_iteration(rw, op, nests::trip_count(rw, op).map_or(factor, |count| count.min(factor)))?;
    rw.step(&UNROLL, op, |rw| unroll(rw, aliases, op, factor))
}

fn copies_per_iteration(ir: &Ir, op: Op, factor: i64) -> Result<i64, Cow<'static, str>> {
    if let Some(opaque) = ir.preorder(op, |_| true).find(|&inner| ir.is_opaque(inner)) {
        return Err(format!("it holds the opaque `{}`, which may not be copied", ir.op_name(opaque)).into());
    }
    match (factor, nests::trip_count(ir, op)) {
        (_, Some(0)) => Err("it runs no iteration".into()),
        (FULLY, trip_count) => {
            trip_count.ok_or("the number of its iterations is not known, so it cannot go altogether".into())
        }
        (_, Some(trip_count)) if trip_count < factor => {
            Err(format!("it takes only {}, and the factor is {factor}", counted(trip_count as usize, "iteration"))
                .into())
        }
        (1, trip_count) if trip_count != Some(1) => Err("a factor of 1 leaves it as it is".into()),
        _ if affine::step(ir, op) > LONGEST_STEP => Err("its step is so large that the new bounds might wrap".into()),
        _ => Ok(factor),
    }
}

fn unroll(rw: &mut Rewriter, aliases: &Aliases, op: Op, factor: i64) -> Match {
    let [lower, upper] = affine::bounds(rw, op);
    let trip_count = nests::trip_count(rw, op);
    let original = Original::of(rw, op);
    let initial = List::from_slice(rw.segment(op, 2));
    let terms = [affine::induction_variable(rw, op).into(), Term::Number(factor)];
    let is_plain = |bound: &AppliedMap| bound.map.results.len() == 1 && is_moderate(rw, aliases, bound);
    let results = match trip_count {
        Some(trip_count) => {
            let template = match (trip_count / factor, trip_count % factor) {
                (1, 0) => "The loop over {} goes, and its body stands there once for each iteration: {} in all.",
                (_, 0) => "The loop over {} now does {} iterations at a time.",
                _ => "The loop over {} now does {} iterations at a time. Those that are left over follow it.",
            };
            rw.explain(template, &terms);
            let split = original.advanced(rw, &lower, trip_count - trip_count % factor);
            let so_far = original.repeat(rw, [lower, split.clone()], Some(trip_count / factor), factor, initial);
            original.repeat(rw, [split, upper], Some(trip_count % factor), 1, so_far)
        }
        None if is_plain(&lower) && is_plain(&upper) => {
            rw.explain(
                "The loop over {} now does {} iterations at a time. A second loop takes any that are left over.",
                &terms,
            );
            let split = last_whole_group(rw, [&lower, &upper], original.step, factor);
            // If the loop runs no iteration, the split lies below its start.
            let rest = AppliedMap::combining(rw, [&lower, &split], |bounds| bounds.concat());
            let so_far = original.repeat(rw, [lower, split], None, factor, initial);
            original.repeat(rw, [rest, upper], None, 1, so_far)
        }
        None => {
            rw.explain(
                "The loop over {} now does {} iterations at a time, after asking whether that many are left.",
                &terms,
            );
            original.repeat_guarded(rw, [lower, upper], factor, &initial)
        }
    };
    rw.replace_op(op, &results);
    Ok(())
}

/// The induction variable's value after the last group of `factor` iterations that is complete.
fn last_whole_group(ir: &Ir, bounds: [&AppliedMap; 2], step: i64, factor: i64) -> AppliedMap {
    AppliedMap::combining(ir, bounds, |[lower, upper]| {
        let trip_count = AffineExpr::binary(Operator::CeilDiv, upper[0].clone() - lower[0].clone(), step.into());
        vec![lower[0].clone() + AffineExpr::binary(Operator::FloorDiv, trip_count, factor.into()) * (step * factor)]
    })
}

/// The loop whose body is copied.
struct Original {
    step: i64,
    /// The induction variable, then the carried values.
    arguments: List<Value>,
    body: Vec<Op>,
    yielded: List<Value>,
}

impl Original {
    fn of(ir: &Ir, op: Op) -> Original {
        let mut body: Vec<_> = ir.children(op).collect();
        let yielded = body.pop().map(|end| ir.operands(end).into()).unwrap_or_default();
        let arguments = ir.body(op).map(|block| ir.arguments(block)).unwrap_or_default();
        Original { step: affine::step(ir, op), arguments, body, yielded }
    }

    fn advanced(&self, ir: &Ir, iv: &AppliedMap, trip_count: i64) -> AppliedMap {
        AppliedMap::combining(ir, [iv], |[iv]| vec![iv[0].clone() + trip_count * self.step])
    }

    /// A loop that does `factor` iterations at a time, or less than a loop if it would go round only once or never.
    fn repeat(
        &self,
        rw: &mut Rewriter,
        bounds: [AppliedMap; 2],
        rounds: Option<i64>,
        factor: i64,
        initial: List<Value>,
    ) -> List<Value> {
        match rounds {
            Some(0) => initial,
            Some(1) => self.copy_iterations(rw, &bounds[0], factor, initial),
            _ => self.in_loop(rw, bounds, factor, &initial, |rw, first, carried| {
                self.copy_iterations(rw, first, factor, carried)
            }),
        }
    }

    /// Where the leftover iterations start is no affine bound if the loop's own are a `max` or a `min`, and may wrap if
    /// they are huge. So each group asks.
    fn repeat_guarded(
        &self,
        rw: &mut Rewriter,
        bounds: [AppliedMap; 2],
        factor: i64,
        initial: &[Value],
    ) -> List<Value> {
        let upper = bounds[1].clone();
        self.in_loop(rw, bounds, factor, initial, |rw, first, carried| {
            let last = self.advanced(rw, first, factor - 1);
            let room = AppliedMap::combining(rw, [&last, &upper], |[last, ends]| {
                ends.into_iter().map(|end| end - last[0].clone() - 1).collect()
            });
            let (guard, [whole, partial]) = affine::start_if(rw, room, &rw.types(&carried));
            let results =
                rw.at(InsertionPoint::End(whole), |rw| self.copy_iterations(rw, first, factor, carried.clone()));
            affine::end_block(rw, whole, &results);
            let results =
                rw.at(InsertionPoint::End(partial), |rw| self.repeat(rw, [first.clone(), upper], None, 1, carried));
            affine::end_block(rw, partial, &results);
            rw.results(guard)
        })
    }

    fn in_loop(
        &self,
        rw: &mut Rewriter,
        bounds: [AppliedMap; 2],
        factor: i64,
        initial: &[Value],
        fill: impl FnOnce(&mut Rewriter, &AppliedMap, List<Value>) -> List<Value>,
    ) -> List<Value> {
        let (op, body) = affine::start_for(rw, bounds, self.step * factor, initial);
        let arguments = rw.arguments(body);
        self.arguments.iter().zip(&arguments).for_each(|(&old, &new)| rw.name_after(new, old));
        let first = AppliedMap::identity(&arguments[..1]);
        let yielded = rw.at(InsertionPoint::End(body), |rw| fill(rw, &first, arguments[1..].into()));
        affine::end_block(rw, body, &yielded);
        rw.results(op)
    }

    fn copy_iterations(
        &self,
        rw: &mut Rewriter,
        first: &AppliedMap,
        count: i64,
        mut carried: List<Value>,
    ) -> List<Value> {
        for iteration in 0..count {
            let mut copies: FxHashMap<_, _> = self.arguments[1..].iter().copied().zip(carried).collect();
            if rw.is_used(self.arguments[0]) {
                copies.insert(self.arguments[0], affine::apply_each(rw, &self.advanced(rw, first, iteration))[0]);
            }
            for &op in &self.body {
                let copy = rw.clone_op(op, &mut copies, &|_, loc| loc);
                rw.walk(copy).into_iter().for_each(|inner| affine::demote_varying_symbols(rw, inner));
            }
            // All at once: one carried value may be yielded in the place of another.
            carried = self.yielded.iter().map(|old| *copies.get(old).unwrap_or(old)).collect();
        }
        carried
    }
}
