//! The parallel loop that builds tensors. The interpreter takes its iterations in row-major order.

use super::check_step;
use crate::dialects::{function, loop_syntax, mixed, tensor};
use crate::interpret::{Datum, Flow, Machine, Progress, Semantics, Trap};
use crate::ir::affine::AppliedMap;
use crate::ir::signature::{ANY, ARRAY, INDEX, INTEGERS, many, maybe, required};
use crate::ir::{
    Effects, InsertionPoint, Interfaces, Ir, List, LoopBounds, LoopLike, Mixed, NewOp, Op, OpDef, TensorUse, Traits,
    Value, Window,
};
use crate::rewrite::{Pattern, Rewriter, require};
use crate::text::{Operand, Parsed, Parser, Printer, RegionParts, Syntax};

const LISTS: [&str; 3] = ["staticLowerBound", "staticUpperBound", "staticStep"];

pub(crate) static FORALL: OpDef = OpDef {
    name: "scf.forall",
    summary: "A nest of loops whose iterations may all run at once. Each computes a slice of the shared outputs, which then are its results.",
    example: "%whole = scf.forall (%k) = (0) to (4) step (2) shared_outs(%shared = %T) -> (tensor<4xf64>) {\n  scf.forall.in_parallel {\n    \
tensor.parallel_insert_slice %half into %shared[%k] [2] [1] : tensor<2xf64> into tensor<4xf64>\n  }\n}",
    operands: &[
        many("lower bounds", INDEX),
        many("upper bounds", INDEX),
        many("steps", INDEX),
        many("shared outputs", tensor::RANKED),
    ],
    results: &[many("results", ANY)],
    attrs: &[
        required(LISTS[0], INTEGERS),
        required(LISTS[1], INTEGERS),
        required(LISTS[2], INTEGERS),
        maybe("mapping", ARRAY),
    ],
    regions: Some(1),
    terminators: &[&IN_PARALLEL],
    effects: Effects::Nested,
    syntax: Syntax::Custom { parse, print },
    verify: Some(verify),
    patterns: &[&FIX_BOUNDS],
    semantics: Semantics::Regions(run),
    interfaces: Interfaces {
        loop_like: Some(LoopLike::Counted {
            depth: |ir, op| ir.integers(op, LISTS[0]).len(),
            bounds: |ir, op, dim| {
                let [lower, upper, step] = forall_bounds(ir, op).map(|list| list[dim]);
                let [lower, upper] = [lower, upper].map(|bound| match bound {
                    Mixed::Static(number) => AppliedMap::constant(number),
                    Mixed::Dynamic(value) => AppliedMap::identity(&[value]),
                });
                LoopBounds { lower, upper, step, is_unsigned: false }
            },
        }),
        destinations: Some(3),
        bufferizable: Some(|_, _, _| TensorUse::Update),
        ..Interfaces::NONE
    },
    ..OpDef::DEFAULT
};

pub(crate) static IN_PARALLEL: OpDef = OpDef {
    name: "scf.forall.in_parallel",
    summary: "Ends an iteration of an `scf.forall`, and lists the slices that it has computed. With none, it may be left out.",
    example: "scf.forall.in_parallel {\n}",
    operands: &[],
    regions: Some(1),
    parents: &["scf.forall"],
    traits: Traits::TERMINATOR.union(Traits::COLLECTS),
    syntax: Syntax::Custom {
        parse: |p, new| p.region(new, &[]).and_then(|_| p.attrs(new)),
        print: |p, op| _ = p.text(" ").region(op, 0, RegionParts::OPS).attrs(op, &[]),
    },
    verify: Some(|ir, op| {
        let shared = ir.parent(op).map(|forall| shared_outputs(ir, forall)).unwrap_or_default();
        let is_fit = |inner| ir.is(inner, &tensor::PARALLEL_INSERT_SLICE) && shared.contains(&ir.operand(inner, 1));
        match ir.body(op).is_some_and(|block| ir.arguments(block).is_empty() && ir.block_ops(block).all(is_fit)) {
            true => Ok(()),
            false => Err("may only hold `tensor.parallel_insert_slice`s into the shared outputs of its loop".into()),
        }
    }),
    ..function::YIELD
};

/// The lower bounds, the upper bounds and the steps.
pub(crate) fn forall_bounds(ir: &Ir, op: Op) -> [List<Mixed>; 3] {
    [0, 1, 2].map(|slot| mixed::list_of(ir, op, LISTS[slot], slot))
}

/// As its block knows them.
pub(crate) fn shared_outputs(ir: &Ir, op: Op) -> List<Value> {
    let arguments = ir.body(op).map(|body| ir.arguments(body)).unwrap_or_default();
    arguments.into_iter().skip(ir.integers(op, LISTS[0]).len()).collect()
}

/// The `tensor.parallel_insert_slice`s that end its block.
pub(crate) fn insertions(ir: &Ir, op: Op) -> List<Op> {
    ir.body(op).and_then(|body| ir.last_op(body)).into_iter().flat_map(|end| ir.children(end)).collect()
}

/// A loop with so many iterations in each dimension, which inserts nothing yet. It leaves the rewriter inside.
pub(crate) fn start_forall(rw: &mut Rewriter, counts: &[Mixed], outputs: &[Value]) -> Op {
    let types = rw.types(outputs);
    let (region, body) = rw.create_body(&[&vec![rw.index_type(); counts.len()][..], &types].concat());
    let new = NewOp::new(&FORALL).segment(&[]).segment(&mixed::values(counts)).segment(&[]).segment(outputs);
    let lists = [vec![0; counts.len()], mixed::numbers(counts).into_vec(), vec![1; counts.len()]];
    let new = LISTS.into_iter().zip(lists).fold(new, |new, (name, list)| new.attr(name, rw.integers_attr(&list)));
    let forall = rw.create(new.results(&types).region(region));
    shared_outputs(rw, forall).into_iter().zip(outputs).for_each(|(inner, &outer)| rw.inherit_name(inner, outer));
    let (insertions, _) = rw.create_body(&[]);
    let end = rw.at(InsertionPoint::End(body), |rw| rw.create(NewOp::new(&IN_PARALLEL).region(insertions)));
    rw.set_insertion_point(InsertionPoint::Before(end));
    forall
}

pub(crate) fn add_insertion(rw: &mut Rewriter, forall: Op, part: Value, shared: Value, window: &Window) {
    let insertions = rw.body(forall).and_then(|body| rw.body(rw.last_op(body)?)).expect("the loop has its terminator");
    rw.at(InsertionPoint::End(insertions), |rw| {
        rw.create(window.describe(rw, &tensor::PARALLEL_INSERT_SLICE, &[part, shared]))
    });
}

fn verify(ir: &Ir, op: Op) -> Result<(), String> {
    let depth = ir.integers(op, LISTS[0]).len();
    for (slot, name) in LISTS.into_iter().enumerate() {
        mixed::verify_list(ir, op, name, slot)?;
        if ir.integers(op, name).len() != depth {
            return Err("needs a lower bound, an upper bound and a step for each induction variable".into());
        }
    }
    let wanted = [&vec![ir.index_type(); depth][..], &ir.types(ir.outputs(op))].concat();
    if ir.body(op).is_none_or(|body| ir.types(&ir.arguments(body))[..] != wanted) {
        return Err(format!("needs a body that takes `{}`", ir.format_types(&wanted)));
    }
    if ir.attr(op, "mapping").and_then(|attr| ir.as_array(attr)).is_some_and(|mapping| !mapping.is_empty()) {
        return Err("with a `mapping` is unsupported".into());
    }
    tensor::verify_tied_results(ir, op)
}

/// `progress.carried` holds the shared outputs, with the slices of the iterations so far.
fn run(machine: &mut Machine, op: Op, progress: &mut Progress) -> Result<Flow, Trap> {
    let ir = machine.ir;
    let [lower, upper, steps] = forall_bounds(ir, op).map(|list| mixed::evaluate(machine, &list));
    let (lower, upper, steps) = (lower?, upper?, steps?);
    let has_iteration = if progress.terminator.is_some() {
        collect_slices(machine, op, &mut progress.carried)?;
        progress.next_point(&lower, &upper, &steps)
    } else {
        steps.iter().try_for_each(|&step| check_step(step))?;
        progress.carried = machine.hand_on(ir.outputs(op)).into_vec();
        progress.ivs = lower.clone();
        lower.iter().zip(&upper).all(|(lower, upper)| lower < upper)
    };
    Ok(match ir.body(op).filter(|_| has_iteration) {
        Some(body) => Flow::Enter(
            body,
            progress.ivs.iter().copied().map(Datum::from).chain(progress.carried.iter().cloned()).collect(),
        ),
        None => Flow::Done(std::mem::take(&mut progress.carried).into()),
    })
}

fn collect_slices(machine: &mut Machine, op: Op, outputs: &mut [Datum]) -> Result<(), Trap> {
    let ir = machine.ir;
    let shared = shared_outputs(ir, op);
    let insertions = insertions(ir, op);
    let parts: Vec<_> =
        insertions.iter().map(|&insertion| machine.array(ir.operand(insertion, 0))).collect::<Result<_, _>>()?;
    for (&argument, output) in shared.iter().zip(outputs) {
        machine.forget(argument);
        for (&insertion, part) in insertions.iter().zip(&parts).filter(|&(&it, _)| ir.operand(it, 1) == argument) {
            let Datum::Array(whole) = std::mem::take(output) else {
                return Err("this uses an uninitialized tensor".into());
            };
            let mut whole = machine.unshared(whole)?;
            tensor::insert(machine, insertion, part, &mut whole)?;
            *output = whole.into();
        }
    }
    Ok(())
}

/// `(%i, %j) in (4, %n) shared_outs(%o = %t) -> (types) { body }`, or with `= (…) to (…) step (…)` for `in (…)`.
fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let ivs = p.bracketed("()", |p| p.argument(p.cx.index_type()))?;
    if p.at("in") {
        p.format(new, "in ({list staticUpperBound 1})")?;
        new.attrs.extend(
            [(LISTS[0], 0), (LISTS[2], 1)].map(|(name, all)| (name, p.cx.integers_attr(&vec![all; ivs.len()]))),
        );
    } else {
        p.format(new, FULL_BOUNDS)?;
    }
    let start = p.here();
    let (mut shared, outputs) =
        if p.eat("shared_outs") { loop_syntax::parse_assignments(p)? } else { Default::default() };
    new.results = p.arrow()?;
    p.check_types(&outputs, &new.results, p.since(start))?;
    loop_syntax::assign_types(&mut shared, &new.results);
    new.segments.pop();
    new.push_segment(&Operand::values(&outputs));
    p.region_with_implied_end(new, &[ivs, shared].concat())?;
    p.attrs(new)
}

const FULL_BOUNDS: &str = " = ({list staticLowerBound 0}) to ({list staticUpperBound 1}) step ({list staticStep 2})";

fn print(p: &mut Printer, op: Op) {
    let ir = p.ir;
    let [lower, _, steps] = forall_bounds(ir, op);
    let is_all = |list: &[Mixed], number| list.iter().all(|entry| entry.folded(ir) == Mixed::Static(number));
    let is_plain = is_all(&lower, 0) && is_all(&steps, 1);
    p.text(" (").values(&ir.induction_variables(op)).text(")");
    p.format(op, if is_plain { " in ({list staticUpperBound 1})" } else { FULL_BOUNDS }, &[]);
    let results = ir.types(&ir.results(op));
    if !results.is_empty() {
        loop_syntax::print_assignments(p.text(" shared_outs"), &shared_outputs(ir, op), ir.outputs(op));
        p.text(" -> (").types(&results).text(")");
    }
    p.text(" ").region(op, 0, RegionParts::yielding(!results.is_empty())).attrs(op, &LISTS);
}

static FIX_BOUNDS: Pattern =
    Pattern::new("FixForallBounds", "Writes constant bounds and steps into an `scf.forall`.", |rw, op| {
        let before = forall_bounds(rw, op);
        let after = before.each_ref().map(|list| list.iter().map(|entry| entry.folded(rw)).collect::<List<_>>());
        require(after != before, "none of its bounds and steps is a constant operand")?;
        let [lower, upper, steps] = after.each_ref().map(|list| mixed::values(list));
        rw.set_segments(op, &[&lower, &upper, &steps, &List::from_slice(rw.outputs(op))]);
        LISTS
            .into_iter()
            .zip(&after)
            .for_each(|(name, list)| rw.set_attr(op, name, rw.integers_attr(&mixed::numbers(list))));
        rw.explain("The constant bounds of this {} move into the op itself.", &[op.into()]);
        Ok(())
    });
