//! `toy-shape-inference`: gives each unranked result its shape, through the ops' `infer_shape` interface.
//! What a branch or a loop carries keeps its shape, so there a shape spreads along the region edges.

use crate::diagnostic::Diagnostic;
use crate::dialects::toy;
use crate::ir::{Ir, List, Op, Traits, Value};
use crate::rewrite::{Match, Pass, Pattern, Rewriter, Term, require};

pub(super) static PASS: Pass = Pass {
    name: "toy-shape-inference",
    group: "Toy",
    summary: "Works out the shape of each tensor from the shapes of its operands. It does not look through calls, so it follows `inline`.",
    is_in_mlir: false,
    run: |rw, _| run(rw),
    patterns_for: |ir, op| match ir.interfaces(op).infer_shape {
        Some(_) => vec![&INFER_SHAPE],
        None => Vec::from_iter(takes_shapes_over(ir, op).then_some(&INFER_CARRIED_SHAPES)),
    },
    why_idle: |_| "Every tensor has its shape already.".into(),
    ..Pass::DEFAULT
};

fn run(rw: &mut Rewriter) -> Result<(), Diagnostic> {
    let lacks_shape = |ir: &Ir, op| ir.results(op).iter().any(|&result| ir.is_unranked(ir.ty(result)));
    let ops = rw.targets();
    // In the order of the text, each op's operands have been seen to before it. A loop knows its shapes from the values
    // that it starts with, and a branch from those that it yields.
    for &op in &ops {
        match rw.parent(op) {
            Some(owner) if rw.has(op, Traits::TERMINATOR) && takes_shapes_over(rw, owner) => {
                let is_last = rw.blocks_in(owner).last() == rw.block_of(op);
                if is_last {
                    _ = rw.apply(&INFER_CARRIED_SHAPES, owner);
                }
            }
            _ if !lacks_shape(rw, op) => {}
            _ if !takes_shapes_over(rw, op) => rw.apply(&INFER_SHAPE, op).map_err(|why| failure(rw, op, &why))?,
            _ if rw.is_loop_like(op) => _ = rw.apply(&INFER_CARRIED_SHAPES, op),
            _ => {}
        }
    }
    // The shape of a placeholder comes the other way, from what receives it.
    let mut lacking = ops;
    loop {
        lacking.retain(|&op| lacks_shape(rw, op));
        let Some(&first) = lacking.first() else { return Ok(()) };
        let steps_before = rw.step_count();
        lacking.iter().rev().for_each(|&op| _ = rw.apply(&INFER_CARRIED_SHAPES, op));
        if rw.step_count() == steps_before {
            return Err(failure(rw, first, NOTHING_KNOWN));
        }
    }
}

fn failure(rw: &Rewriter, op: Op, why: &str) -> Diagnostic {
    let call = rw.targets().into_iter().find(|&op| rw.has(op, Traits::CALL));
    let has_known_operands = !rw.operands(op).iter().any(|&operand| rw.is_unranked(rw.ty(operand)));
    let advice = match call {
        _ if (rw.interfaces(op).infer_shape.is_some() || rw.info(op).is_own()) && has_known_operands => "",
        Some(_) => ". Shapes do not pass through calls, so `inline` must run first",
        None if rw.info(op).fold.is_some() && has_known_operands => ". It must be folded away by `canonicalize` first",
        None => ". A generic function that nobody calls must be removed by `inline` or `symbol-dce` first",
    };
    Diagnostic::error(rw.span(op), format!("the shape of this `{}` cannot be inferred: {why}{advice}", rw.op_name(op)))
}

/// Only Toy's ops allow the two ends of an edge to differ in type, as they do between two steps.
fn takes_shapes_over(ir: &Ir, op: Op) -> bool {
    ir.is(op, &toy::PLACEHOLDER) || ir.interfaces(op).region_branch.is_some() && ir.info(op).dialect() == "toy"
}

const NOTHING_KNOWN: &str = "no value at the other end of its edges has a shape to give";

static INFER_CARRIED_SHAPES: Pattern = Pattern::new(
    "InferCarriedShapes",
    "Gives what a branch or a loop carries the shape of a value that flows into it, or that it flows into.",
    infer_carried_shapes,
);

fn infer_carried_shapes(rw: &mut Rewriter, op: Op) -> Match {
    let results = rw.results(op);
    // For each result, a value that has the shape it needs.
    let mut models = vec![None; results.len()];
    let mut offer = |k: usize, model: Value| {
        if rw.is_unranked(rw.ty(results[k])) && !rw.is_unranked(rw.ty(model)) {
            models[k].get_or_insert(model);
        }
    };
    for edge in rw.region_edges(op) {
        edge.passed.iter().enumerate().for_each(|(k, &passed)| offer(k, passed));
    }
    for (k, &result) in results.iter().enumerate().filter(|&(_, &result)| rw.is_unranked(rw.ty(result))) {
        receivers_of(rw, result).into_iter().for_each(|receiver| offer(k, receiver));
    }
    let found: List<_> = models.into_iter().enumerate().filter_map(|(k, model)| Some((k, model?))).collect();
    let &(first, model) = found.first().ok_or(NOTHING_KNOWN)?;
    let terms =
        [results[first].into(), Term::Shape(rw.ty(model)), model.into(), Term::Count(found.len() - 1, "other value")];
    match found.len() {
        1 => rw.explain("A variable keeps its shape, so {} gets the shape {} from {}.", &terms[..3]),
        _ => rw.explain("A variable keeps its shape, so {} gets the shape {} from {}; likewise for {}.", &terms),
    }
    let arguments: List<_> = rw.blocks_in(op).map(|block| toy::split_carried(rw, op, &rw.arguments(block)).1).collect();
    for (k, model) in found {
        for &value in arguments.iter().filter_map(|carried| carried.get(k)).chain([&results[k]]) {
            rw.set_type(value, rw.ty(model));
        }
    }
    Ok(())
}

/// The results of the branches and loops that this value is passed into.
fn receivers_of(ir: &Ir, value: Value) -> List<Value> {
    let mut receivers = List::new();
    for user in ir.users(value) {
        let owner = ir.parent(user).filter(|_| ir.has(user, Traits::TERMINATOR)).unwrap_or(user);
        if takes_shapes_over(ir, owner) {
            let (_, passed) = toy::split_carried(ir, owner, ir.operands(user));
            receivers.extend(
                passed.into_iter().zip(ir.results(owner)).filter(|&(it, _)| it == value).map(|(_, result)| result),
            );
        }
    }
    receivers
}

static INFER_SHAPE: Pattern =
    Pattern::new("InferShape", "Gives an op's result the shape that follows from its operands.", infer_shape);

fn infer_shape(rw: &mut Rewriter, op: Op) -> Match {
    let lack = if rw.info(op).is_own() {
        "it needs a `meaning` in its description for that"
    } else {
        "this kind of op has no rule for shapes"
    };
    let rule = rw.interfaces(op).infer_shape.ok_or(lack)?;
    require(rw.is_unranked(rw.result_type(op)), "its shape is known already")?;
    let types = rw.types(rw.operands(op));
    let shapes: Option<List<_>> = types.iter().map(|&ty| rw.shape(ty)).collect();
    let shape =
        rule(rw, op, &shapes.ok_or("the shape of an operand is not known")?).map_err(|why| format!("it {why}"))?;
    let ty = rw.tensor_type(Some(&shape), rw.element(rw.result_type(op)));
    let result = rw.result(op).into();
    let shape = Term::Shape(ty);
    match types[..] {
        [only] => rw.explain("The {} of a {} gives {} the shape {}.", &[op.into(), Term::Shape(only), result, shape]),
        [a, b] => rw.explain(
            "The {} of a {} and a {} gives {} the shape {}.",
            &[op.into(), Term::Shape(a), Term::Shape(b), result, shape],
        ),
        _ => rw.explain("{} gets the shape {} from its own {}.", &[result, shape, op.into()]),
    }
    rw.set_result_type(op, ty);
    Ok(())
}
