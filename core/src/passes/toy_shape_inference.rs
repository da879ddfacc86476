//! `toy-shape-inference`: gives each unranked result its shape, through the ops' `infer_shape` interface.

use crate::diagnostic::Diagnostic;
use crate::ir::{Ir, List, Op, Traits};
use crate::rewrite::{Match, Pass, Pattern, Rewriter, Term, require};

pub(super) static PASS: Pass = Pass {
    name: "toy-shape-inference",
    group: "Toy",
    summary: "Works out the shape of each tensor from the shapes of its operands. It does not look through calls, so it follows `inline`.",
    is_in_mlir: false,
    run: |rw, _| run(rw),
    patterns_for: |ir, op| if ir.interfaces(op).infer_shape.is_some() { vec![&INFER_SHAPE] } else { Vec::new() },
    why_idle: |_| "Every tensor has its shape already.".into(),
    ..Pass::DEFAULT
};

/// In the order of the text, each op's operands have been seen to before it.
fn run(rw: &mut Rewriter) -> Result<(), Diagnostic> {
    let lacks_shape = |ir: &Ir, op| ir.results(op).iter().any(|&result| ir.is_unranked(ir.ty(result)));
    let ops: Vec<_> = rw.targets().into_iter().filter(|&op| lacks_shape(rw, op)).collect();
    let call = rw.targets().into_iter().find(|&op| rw.has(op, Traits::CALL));
    for op in ops {
        if let Err(why) = rw.apply(&INFER_SHAPE, op) {
            let mut message = format!("the shape of this `{}` cannot be inferred: {why}", rw.op_name(op));
            let has_known_operands = !rw.operands(op).iter().any(|&operand| rw.is_unranked(rw.ty(operand)));
            message += match call {
                _ if (rw.interfaces(op).infer_shape.is_some() || rw.info(op).is_own()) && has_known_operands => "",
                Some(_) => ". Shapes do not pass through calls, so `inline` must run first",
                None if rw.info(op).fold.is_some() && has_known_operands => {
                    ". It must be folded away by `canonicalize` first"
                }
                None => ". A generic function that nobody calls must be removed by `inline` or `symbol-dce` first",
            };
            return Err(Diagnostic::error(rw.span(op), message));
        }
    }
    Ok(())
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
