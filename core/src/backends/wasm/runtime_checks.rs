//! The faults that an op catches and its lowered form would not. They are written into the IR before it is lowered, as
//! MLIR's `generate-runtime-verification` does, so that a module still stops where the interpreter does.

use super::emit::shape_holes;
use crate::dialects::{affine, arith, memref, scf};
use crate::interpret::IntPredicate;
use crate::ir::affine::{AffineExpr, AppliedMap, Fault, Operator};
use crate::ir::signature::{BOOL, INDEX, STRING, many, one, required};
use crate::ir::{Context, Dialect, Effects, Ir, List, Mixed, NewOp, Op, OpDef, Registry, Scalar, Structure, Value};
use crate::passes::lower_affine;
use crate::rewrite::{Match, Pattern, Rewriter, require};

pub(super) static TRAP_IF: OpDef = OpDef {
    name: "wasm.trap_if",
    summary: "Stops the run if the condition holds, or if a number is uninitialized. Each `{}` of its message is one.",
    operands: &[one("condition", BOOL), many("numbers", INDEX)],
    attrs: &[required("message", STRING)],
    effects: Effects::Unknown,
    ..OpDef::DEFAULT
};

/// No source can name it, since that has been parsed by now.
pub(super) fn register(registry: &Registry) {
    static DIALECT: Dialect = Dialect { ops: &[&TRAP_IF], types: &[] };
    if registry.find(TRAP_IF.name).is_none() {
        registry.add_dialect(&DIALECT).expect("the op is well formed");
    }
}

pub(super) static INSERT_CHECKS: Pattern =
    Pattern::new("InsertRuntimeChecks", "Puts before an op the checks that running it would make.", insert_checks);

fn insert_checks(rw: &mut Rewriter, op: Op) -> Match {
    if let Some(structure) = rw.structure(op) {
        check_extents(rw, op, &structure);
    } else if rw.is(op, &memref::COPY) && rw.operands(op).iter().all(|&buffer| rw.is_memref(rw.ty(buffer))) {
        check_same_shape(rw, rw.operand(op, 0), rw.operand(op, 1));
    } else if rw.is(op, &scf::PARALLEL) {
        check_steps(rw, op);
    }
    for AppliedMap { map, operands } in applied_maps(rw, op) {
        check_defined(rw, &operands);
        for result in map.results.iter().filter(|result| result.may_fault()) {
            check_divisions(rw, result, operands.split_at(map.dims));
        }
    }
    require(!rw.events().is_empty(), "nothing about it can go wrong")?;
    rw.explain("This {} gets its checks.", &[op.into()]);
    Ok(())
}

fn trap_if(rw: &mut Rewriter, condition: Value, message: &str, numbers: &[Value]) {
    rw.create(NewOp::new(&TRAP_IF).operands(&[condition]).operands(numbers).attr("message", rw.string_attr(message)));
}

fn check_extents(rw: &mut Rewriter, op: Op, structure: &Structure) {
    for dim in 0..structure.depth() {
        let source = structure.extent_source(dim);
        for other in structure.spanned_by(dim).skip(1) {
            let sizes = [source, other].map(|(operand, dim)| memref::size(rw, rw.operand(op, operand), dim));
            if sizes[0] != sizes[1] {
                let sizes = sizes.map(|size| size.to_value(rw));
                let differ = arith::compare_integers(rw, IntPredicate::Ne, sizes[0], sizes[1]);
                trap_if(rw, differ, &structure.size_mismatch(dim, other, [&"{}"; 2]), &sizes);
            }
        }
    }
}

fn check_same_shape(rw: &mut Rewriter, from: Value, to: Value) {
    let rank = rw.rank(rw.ty(from));
    let shapes = [from, to].map(|buffer| (0..rank).map(|dim| memref::size(rw, buffer, dim)).collect::<List<Mixed>>());
    if shapes[0] == shapes[1] {
        return;
    }
    let sizes: List<_> = shapes.iter().flatten().map(|size| size.to_value(rw)).collect();
    let message = format!("the shapes {0} and {0} differ", shape_holes(rank));
    for dim in 0..rank {
        let differ = arith::compare_integers(rw, IntPredicate::Ne, sizes[dim], sizes[rank + dim]);
        trap_if(rw, differ, &message, &sizes);
    }
}

/// An inner `scf.for` would see its range only once an outer one runs.
fn check_steps(rw: &mut Rewriter, op: Op) {
    let ranges = List::from_slice(&rw.operands(op)[..rw.segment_range(op, 2).end]);
    check_defined(rw, &ranges);
    for step in List::from_slice(rw.segment(op, 2)) {
        let zero = arith::index(rw, 0);
        let is_wrong = arith::compare_integers(rw, IntPredicate::Sle, step, zero);
        trap_if(rw, is_wrong, "a loop's step must be positive, but this one is {}", &[step]);
    }
}

fn applied_maps(ir: &Ir, op: Op) -> Vec<AppliedMap> {
    if let Some((_, applied)) = ir.index_map(op) {
        vec![applied]
    } else if ir.is(op, &affine::FOR) {
        affine::bounds(ir, op).into()
    } else if ir.is(op, &affine::IF) {
        vec![AppliedMap::new(ir.required(op, "condition", Context::as_set).map.clone(), ir.operands(op))]
    } else if ir.is(op, &affine::PARALLEL) {
        [0, 1].map(|side| affine::side_map(ir, op, side)).into()
    } else if ir.is(op, &affine::DELINEARIZE_INDEX) || ir.is(op, &affine::LINEARIZE_INDEX) {
        vec![affine::multi_index_map(ir, op)]
    } else if affine::is_access(ir, op) {
        vec![AppliedMap::of(ir, op)]
    } else {
        Vec::new()
    }
}

/// Arithmetic hands on an uninitialized value, where a map stops at it.
fn check_defined(rw: &mut Rewriter, indices: &[Value]) {
    let is_counted = |value| rw.owner(value).is_some_and(|owner| rw.induction_variables(owner).contains(&value));
    let is_doubtful = |&value: &Value| rw.constant(value).is_none() && !is_counted(value);
    let doubtful: List<_> = indices.iter().copied().filter(is_doubtful).collect();
    if !doubtful.is_empty() {
        let never = arith::constant(rw, Scalar::Int(0), rw.integer_type(1));
        trap_if(rw, never, "", &doubtful);
    }
}

/// Computes the expression, and checks each division in it first.
fn check_divisions(rw: &mut Rewriter, expr: &AffineExpr, inputs: (&[Value], &[Value])) -> Value {
    let AffineExpr::Binary(operator, sides) = expr else { return lower_affine::expand(rw, expr, inputs) };
    let a = check_divisions(rw, &sides.0, inputs);
    let b = check_divisions(rw, &sides.1, inputs);
    if !matches!(operator, Operator::Add | Operator::Mul) {
        let is_zero = compare(rw, IntPredicate::Eq, b, 0);
        trap_if(rw, is_zero, &String::from(Fault::DivisionByZero), &[]);
        let (condition, fault) = if *operator == Operator::Mod {
            (compare(rw, IntPredicate::Slt, b, 0), Fault::NegativeModulus)
        } else {
            let both = [compare(rw, IntPredicate::Eq, a, i64::MIN), compare(rw, IntPredicate::Eq, b, -1)];
            (arith::apply(rw, &arith::ANDI, &both), Fault::DivisionOverflow)
        };
        trap_if(rw, condition, &String::from(fault), &[]);
    }
    lower_affine::expand_operator(rw, *operator, [a, b], false)
}

fn compare(rw: &mut Rewriter, predicate: IntPredicate, value: Value, number: i64) -> Value {
    let number = arith::index(rw, number);
    arith::compare_integers(rw, predicate, value, number)
}
