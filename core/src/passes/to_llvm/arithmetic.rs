//! Constants, and the ops that work lane by lane. Most have an exact counterpart.

use super::{library, lowered_operands, lowered_type, require_lanewise, require_lowerable, rows};
use crate::dialects::llvm::{self, build};
use crate::dialects::{arith, math, ub, vector};
use crate::interpret::{Cast, Division, IntPredicate, ScalarOp};
use crate::ir::signature::IS_EXACT;
use crate::ir::{AttrKind, Ir, List, Mixed, NewOp, Op, Rounding, Scalar, Type, Value};
use crate::passes::arith_expand::EXPAND_ROUNDED_DIVISION;
use crate::passes::math_calls;
use crate::rewrite::conversion::replace_converted;
use crate::rewrite::{Match, Pattern, Rewriter, Term};

pub(super) fn pattern_for(ir: &Ir, op: Op) -> Option<&'static Pattern> {
    if ir.is(op, &arith::CONSTANT) || ir.is(op, &ub::POISON) || ir.is(op, &vector::STEP) {
        return Some(&LOWER_CONSTANT);
    }
    // Toy's arithmetic is on tensors, which LLVM does not have.
    match ir.scalar_op(op).filter(|_| !matches!(ir.info(op).dialect(), "llvm" | "toy"))? {
        ScalarOp::Divide(Division::Floor | Division::Ceiling) | ScalarOp::CeilDivUI => Some(&EXPAND_ROUNDED_DIVISION),
        ScalarOp::IPowI => None,
        function @ ScalarOp::Math(_) if function.op_in(ir, "llvm").is_none() => Some(&LOWER_TO_LIBRARY_CALL),
        _ => Some(&LOWER_ARITHMETIC),
    }
}

static LOWER_CONSTANT: Pattern =
    Pattern::new("LowerConstantToLlvm", "Turns a constant into its counterpart of the LLVM dialect.", |rw, op| {
        require_lowerable(rw, op)?;
        let ty = rw.result_type(op);
        let number = lowered_type(rw, rw.element(rw.result_type(op)));
        let constant = match rw
            .constant(rw.result(op))
            .or_else(|| rw.is(op, &vector::STEP).then(|| vector::counting(rw, ty)))
            .map(|attr| rw.attr_kind(attr).clone())
        {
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
fn by_rows(rw: &mut Rewriter, op: Op, lower: impl Fn(&mut Rewriter, Op, &[Value], Type) -> Value) -> Value {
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
    require_lanewise(rw, op, if rw.is(op, &math::FPOWI) { rw.result_type(op) } else { rw.index_type() })?;
    let result = by_rows(rw, op, instruction);
    let ty = rw.result_type(op);
    match rw.producer(result) {
        _ if matches!(rw.scalar_op(op), Some(ScalarOp::Cast(Cast::Index | Cast::UnsignedIndex)))
            && lowered_type(rw, rw.operand_type(op, 0)) == rw.ty(result) =>
        {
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

fn instruction(rw: &mut Rewriter, op: Op, operands: &[Value], result: Type) -> Value {
    let mut new = NewOp::new(&llvm::ICMP).operands(operands).result(result);
    let is_widening = || rw.is_index(rw.element(rw.result_type(op)));
    let like = |rw: &Rewriter, scalar_op: ScalarOp| {
        scalar_op.op_in(rw, "llvm").expect("a test lowers the example of every op").into()
    };
    new.kind = match rw.scalar_op(op).expect("the pattern is offered only scalar ops") {
        ScalarOp::CmpI(_) => (&llvm::ICMP).into(),
        ScalarOp::CmpF(_) => (&llvm::FCMP).into(),
        ScalarOp::Divide(Division::Remainder) => {
            new.operands[1] = without_minus_one(rw, operands[1], result);
            (&llvm::SREM).into()
        }
        ScalarOp::Rsqrt => {
            new.operands = [build::constant(rw, Scalar::Float(1.0), result), build::apply(rw, &llvm::SQRT, operands)]
                .into_iter()
                .collect();
            (&llvm::FDIV).into()
        }
        // LLVM has one exponent for all lanes.
        ScalarOp::PowI if rw.is_vector(result) => return by_lanes(rw, op, operands, result, instruction),
        ScalarOp::PowI => {
            new.operands[1] = match rw.type_kind(rw.ty(operands[1])).bits() {
                32 => operands[1],
                bits => build::cast(
                    rw,
                    if bits < 32 { &llvm::SEXT } else { &llvm::TRUNC },
                    operands[1],
                    rw.integer_type(32),
                ),
            };
            (&llvm::POWI).into()
        }
        ScalarOp::Cast(Cast::Index | Cast::UnsignedIndex | Cast::Bits) if rw.ty(operands[0]) == result => {
            return operands[0];
        }
        ScalarOp::Cast(Cast::Index) if is_widening() => (&llvm::SEXT).into(),
        ScalarOp::Cast(Cast::UnsignedIndex) if is_widening() => (&llvm::ZEXT).into(),
        ScalarOp::Cast(Cast::Index | Cast::UnsignedIndex) => (&llvm::TRUNC).into(),
        ScalarOp::Cast(Cast::FloatTruncate(rounding)) if rounding != Rounding::NearestEven => {
            let mode = rw.i64_attr(llvm::ROUNDINGS[rounding as usize].1);
            new.attrs.extend([(arith::ROUNDING, mode), (llvm::EXCEPTIONS, rw.i64_attr(0))]);
            (&llvm::CONSTRAINED_FPTRUNC).into()
        }
        scalar_op => like(rw, scalar_op),
    };
    add_attrs(rw, op, &mut new);
    rw.value(new)
}

/// Those that the instruction declares: the op's predicate and flags, and the word that no input gives poison.
fn add_attrs(ir: &Ir, op: Op, new: &mut NewOp) {
    for spec in ir.registry.info(ir.registry.resolve(new.kind)).attrs.iter() {
        let attr = match &*spec.name {
            "is_zero_poison" | "is_int_min_poison" => {
                Some(ir.number_attr(Scalar::from_bool(false), ir.integer_type(1)))
            }
            "fastmathFlags" => arith::llvm_fastmath(ir, op),
            llvm::OVERFLOW_NAME => {
                let bits = arith::flags_of(ir, op).map(|flag| if flag == "nsw" { 1 } else { 2 }).sum();
                (bits != 0).then(|| llvm::i32_attr(ir, bits))
            }
            "predicate" | IS_EXACT => ir.attr(op, &spec.name),
            _ => None,
        };
        new.other_attrs.extend(attr.map(|attr| (ir.name(&spec.name), attr)));
    }
}

/// Applies `lower` to each lane of one row of the operands.
fn by_lanes(
    rw: &mut Rewriter,
    op: Op,
    operands: &[Value],
    row: Type,
    lower: impl Fn(&mut Rewriter, Op, &[Value], Type) -> Value,
) -> Value {
    if !rw.is_vector(row) {
        return lower(rw, op, operands, row);
    }
    rows::row_from_lanes(rw, row, |rw, column| {
        let lanes: List<_> = operands.iter().map(|&operand| build::lane(rw, operand, Mixed::Static(column))).collect();
        lower(rw, op, &lanes, rw.element(row))
    })
}

static LOWER_TO_LIBRARY_CALL: Pattern = Pattern::new(
    "LowerToLibraryCall",
    "Turns a function that LLVM has no intrinsic for into a call of C's, one for each lane.",
    |rw, op| {
        require_lanewise(rw, op, rw.result_type(op))?;
        let (name, wide) = math_calls::c_function_for(rw, op).ok_or("C has no function for it")?;
        let callee = library::declare(rw, op, &name, llvm::function_type(rw, &[wide], Some(wide), false))?;
        let call = |rw: &mut Rewriter, _, operands: &[Value], ty| {
            let argument = if ty == wide { operands[0] } else { build::cast(rw, &llvm::FPEXT, operands[0], wide) };
            let call = build::call(rw, callee, &[argument]);
            if ty == wide { rw.result(call) } else { build::cast(rw, &llvm::FPTRUNC, rw.result(call), ty) }
        };
        let result = by_rows(rw, op, |rw, op, operands, row| by_lanes(rw, op, operands, row, call));
        rw.explain("LLVM has no intrinsic for {}, so C's {} is called.", &[op.into(), Term::Symbol(rw.name(&name))]);
        replace_converted(rw, op, &[result]);
        Ok(())
    },
);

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
