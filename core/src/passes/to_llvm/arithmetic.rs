//! Constants, and the ops that work lane by lane. Most have an exact counterpart.

use super::{lowered_operands, lowered_type, require_lowerable, rows};
use crate::dialects::llvm::{self, build};
use crate::dialects::{arith, ub};
use crate::interpret::{Cast, Division, IntPredicate, ScalarOp};
use crate::ir::{AttrKind, Ir, List, NewOp, Op, Scalar, Type, Value};
use crate::rewrite::conversion::replace_converted;
use crate::rewrite::{Match, Pattern, Rewriter, Term};

pub(super) fn pattern_for(ir: &Ir, op: Op) -> Option<&'static Pattern> {
    if ir.is(op, &arith::CONSTANT) || ir.is(op, &ub::POISON) {
        return Some(&LOWER_CONSTANT);
    }
    // Toy's arithmetic is on tensors, which LLVM does not have.
    match ir.scalar_op(op).filter(|_| !matches!(ir.info(op).dialect(), "llvm" | "toy"))? {
        ScalarOp::Divide(Division::Floor | Division::Ceiling) => Some(&LOWER_ROUNDED_DIVISION),
        _ => Some(&LOWER_ARITHMETIC),
    }
}

static LOWER_CONSTANT: Pattern =
    Pattern::new("LowerConstantToLlvm", "Turns a constant into its counterpart of the LLVM dialect.", |rw, op| {
        require_lowerable(rw, op)?;
        let ty = rw.result_type(op);
        let number = lowered_type(rw, rw.element(rw.result_type(op)));
        let constant = match rw.constant(rw.result(op)).map(|attr| rw.attr_kind(attr).clone()) {
            Some(AttrKind::Number(bits, _)) => build::constant_from(rw, rw.make_attr(AttrKind::Number(bits, number))),
            Some(AttrKind::Dense(bits, _)) => {
                let shape = rw.shape(ty).filter(|shape| !shape.is_empty()).unwrap_or(&[1]);
                build::constant_from(rw, rw.make_attr(AttrKind::Dense(bits, rw.vector_type(shape, number))))
            }
            _ => build::poison(rw, lowered_type(rw, ty)),
        };
        rw.explain(
            "The constant {} moves to the LLVM dialect, as an {}.",
            &[rw.result(op).into(), Term::Type(rw.ty(constant))],
        );
        replace_converted(rw, op, &[constant]);
        Ok(())
    })
    .routine();

/// Applies `lower` to each row of the op's operands. It is also given the type that its result must have.
fn by_rows(rw: &mut Rewriter, op: Op, lower: fn(&mut Rewriter, Op, &[Value], Type) -> Value) -> Value {
    let operands = lowered_operands(rw, op);
    // One condition picks a whole value, whatever its type.
    if rw.is(op, &arith::SELECT) && rw.is_scalar(rw.ty(operands[0])) {
        return lower(rw, op, &operands, rw.ty(operands[1]));
    }
    rows::from_rows(rw, rw.result_type(op), |rw, _, index, ty| {
        let row: List<_> = operands.iter().map(|&operand| build::member(rw, operand, index)).collect();
        lower(rw, op, &row, ty)
    })
}

static LOWER_ARITHMETIC: Pattern = Pattern::new(
    "LowerArithmetic",
    "Turns an arithmetic op into the instruction that does the same; for a vector, into one for each row.",
    lower_arithmetic,
);

fn lower_arithmetic(rw: &mut Rewriter, op: Op) -> Match {
    require_lowerable(rw, op)?;
    let result = by_rows(rw, op, instruction);
    let ty = rw.result_type(op);
    match rw.producer(result) {
        _ if rw.is(op, &arith::INDEX_CAST) && lowered_type(rw, rw.operand_type(op, 0)) == rw.ty(result) => {
            rw.explain("An index is an `i64` in LLVM, so this {} has nothing left to do.", &[op.into()]);
        }
        Some(new) if !rw.is(new, &llvm::INSERT_VALUE) => {
            rw.explain("{} now comes from an {}, which does what {} did.", &[result.into(), new.into(), op.into()]);
        }
        _ => rw.explain(
            "LLVM's vectors have one dimension, so this {} is done for each of {}.",
            &[op.into(), Term::Count(rw.shape(ty).map_or(1, rows::count) as usize, "row")],
        ),
    }
    replace_converted(rw, op, &[result]);
    Ok(())
}

/// Flags such as `nsw` and `fastmath` are dropped, so that LLVM computes just what the interpreter does.
fn instruction(rw: &mut Rewriter, op: Op, operands: &[Value], result: Type) -> Value {
    let scalar_op = match rw.scalar_op(op).expect("the pattern is offered only scalar ops") {
        ScalarOp::CmpI(predicate) => return build::compare(rw, predicate, operands[0], operands[1]),
        ScalarOp::CmpF(predicate) => return build::compare_floats(rw, predicate, operands[0], operands[1]),
        ScalarOp::Divide(Division::Remainder) => {
            let divisor = without_minus_one(rw, operands[1], result);
            return build::apply(rw, &llvm::SREM, &[operands[0], divisor]);
        }
        ScalarOp::Cast(Cast::Index) if rw.ty(operands[0]) == result => return operands[0],
        ScalarOp::Cast(Cast::Index) if rw.is_index(rw.element(rw.result_type(op))) => ScalarOp::Cast(Cast::SignExtend),
        ScalarOp::Cast(Cast::Index) => ScalarOp::Cast(Cast::Truncate),
        scalar_op => scalar_op,
    };
    let counterpart = scalar_op.op_in(rw, "llvm").expect("a test lowers the example of every scalar op");
    rw.value(NewOp::new(counterpart).operands(operands).result(result))
}

/// `llvm.srem` of the least integer and -1 stops the processor, where `arith.remsi` gives 0. So does a divisor of 1.
fn without_minus_one(rw: &mut Rewriter, divisor: Value, ty: Type) -> Value {
    if rw.constant(divisor).and_then(|attr| rw.as_splat(attr)).is_some_and(|number| number != Scalar::Int(-1)) {
        return divisor;
    }
    let [minus_one, one] = [-1, 1].map(|number| {
        let number = Scalar::Int(number).fit(rw.type_kind(rw.element(ty)));
        build::constant(rw, number, ty)
    });
    let is_minus_one = build::compare(rw, IntPredicate::Eq, divisor, minus_one);
    build::select(rw, is_minus_one, one, divisor)
}

static LOWER_ROUNDED_DIVISION: Pattern = Pattern::new(
    "LowerRoundedDivision",
    "Turns a division that rounds up or down into one that rounds toward zero, and a correction.",
    |rw, op| {
        require_lowerable(rw, op)?;
        let result = by_rows(rw, op, rounded_quotient);
        rw.explain(
            "LLVM divides only toward zero, so {} is that quotient, moved by one where the remainder calls for it.",
            &[result.into()],
        );
        replace_converted(rw, op, &[result]);
        Ok(())
    },
);

fn rounded_quotient(rw: &mut Rewriter, op: Op, operands: &[Value], ty: Type) -> Value {
    let quotient = build::apply(rw, &llvm::SDIV, operands);
    let remainder = build::apply(rw, &llvm::SREM, operands);
    let zero = build::constant(rw, Scalar::Int(0), ty);
    let signs = build::apply(rw, &llvm::XOR, operands);
    let is_up = rw.is(op, &arith::CEILDIVSI);
    let is_inexact = build::compare(rw, IntPredicate::Ne, remainder, zero);
    let went_the_other_way = build::compare(rw, if is_up { IntPredicate::Sge } else { IntPredicate::Slt }, signs, zero);
    let must_move = build::apply(rw, &llvm::AND, &[is_inexact, went_the_other_way]);
    let minus_one = build::constant(rw, Scalar::Int(-1), ty);
    let moved = build::apply(rw, if is_up { &llvm::SUB } else { &llvm::ADD }, &[quotient, minus_one]);
    build::select(rw, must_move, moved, quotient)
}
