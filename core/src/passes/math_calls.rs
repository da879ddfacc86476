//! The two passes that turn ops of `math` into calls: of C's library, and of a function that is written for the purpose.

use crate::rewrite::apply_each;
use std::borrow::Cow;
use std::convert::Infallible;

use super::to_llvm::library::{add_symbol, module_of};
use super::to_llvm::{self, by_dialect};
use crate::dialects::cf;
use crate::dialects::cf::edges::{self, Edge};
use crate::dialects::{arith, func, library, math, vector};
use crate::interpret::{IntPredicate, for_each_index};
use crate::ir::{Block, Context, InsertionPoint, Ir, List, NewOp, Op, Scalar, Type, TypeKind, Value, element_count};
use crate::rewrite::{Pass, Pattern, Rewriter, Term, Unit, require};

pub(crate) static TO_LIBM: Pass = Pass {
    name: "convert-math-to-libm",
    group: by_dialect::GROUP,
    summary: "Turns functions of floats, such as `math.erf`, into calls of C's library.",
    unit: Unit::Module,
    run: |rw, _| apply_each(rw, libm_pattern),
    patterns_for: |ir, op| libm_pattern(ir, op).into_iter().collect(),
    why_idle: |_| "There is no `math` op that C has a function for.".into(),
    ..Pass::DEFAULT
};

pub(crate) static TO_FUNCS: Pass = Pass {
    name: "convert-math-to-funcs",
    group: by_dialect::GROUP,
    summary: "Turns `math.ipowi`, which neither LLVM nor C has, into a call of a new function that loops.",
    unit: Unit::Module,
    run: |rw, _| apply_each(rw, power_pattern),
    patterns_for: |ir, op| power_pattern(ir, op).into_iter().collect(),
    why_idle: |_| "There is no `math.ipowi`.".into(),
    ..Pass::DEFAULT
};

fn libm_pattern(ir: &Ir, op: Op) -> Option<&'static Pattern> {
    (ir.info(op).dialect() == "math" && c_function_for(ir, op).is_some()).then_some(&CALL_LIBM)
}

fn power_pattern(ir: &Ir, op: Op) -> Option<&'static Pattern> {
    ir.is(op, &math::IPOWI).then_some(&OUTLINE_POWER)
}

/// The function's name and its type of float. A narrow float goes by way of `f64`, so that it is rounded just once.
pub(super) fn c_function_for(ir: &Ir, op: Op) -> Option<(String, Type)> {
    let (name, _) = library::c_function(ir.scalar_op(op)?)?;
    let element = ir.element(ir.result_type(op));
    Some(if *ir.type_kind(element) == TypeKind::F32 {
        (format!("{name}f"), element)
    } else {
        (name.into(), ir.f64_type())
    })
}

static CALL_LIBM: Pattern =
    Pattern::new("CallLibm", "Turns a function of floats into a call of C's, one for each lane.", |rw, op| {
        let (name, wide) = c_function_for(rw, op).ok_or("C has no function for it")?;
        let signature = rw.function_type(&vec![wide; rw.operands(op).len()], &[wide]);
        match find(rw, op, &name, signature)? {
            Some(found) => {
                require(rw.body(found).is_none(), "the program defines a function of the name that C has for it")?
            }
            None => _ = add_symbol(rw, op, private_function(rw, &name, signature)),
        }
        let element = rw.element(rw.result_type(op));
        replace_by_lanes(rw, op, |rw, lanes| {
            let widen =
                |&lane: &Value| if element == wide { lane } else { arith::convert(rw, &arith::EXTF, lane, wide) };
            let arguments: List<_> = lanes.iter().map(widen).collect();
            let result = call(rw, &name, &arguments);
            if element == wide { result } else { arith::convert(rw, &arith::TRUNCF, result, element) }
        });
        rw.explain("This {} becomes a call of C's {}.", &[op.into(), Term::Symbol(rw.name(&name))]);
        Ok(())
    });

pub(crate) static OUTLINE_POWER: Pattern = Pattern::new(
    "OutlinePower",
    "Turns a power of integers into a call of a function that squares and multiplies.",
    |rw, op| {
        let ty = rw.element(rw.result_type(op));
        let name = format!("__mlir_math_ipowi_{}", rw.format_type(ty));
        let signature = rw.function_type(&[ty, ty], &[ty]);
        if find(rw, op, &name, signature)?.is_none() {
            let start = rw.body(module_of(rw, op)).map_or(rw.insertion_point(), InsertionPoint::Start);
            let (region, entry) = rw.create_body(&[ty, ty]);
            rw.at(start, |rw| {
                rw.create(private_function(rw, &name, signature).region(region));
                write_power(rw, op, entry);
            });
        }
        replace_by_lanes(rw, op, |rw, lanes| call(rw, &name, lanes));
        rw.explain(
            "No instruction does this {}, so {} is called, which loops over the exponent's bits.",
            &[op.into(), Term::Symbol(rw.name(&name))],
        );
        Ok(())
    },
);

/// The module's function of this name, if it has one; or why the op cannot become calls of such a function.
fn find(rw: &mut Rewriter, op: Op, name: &str, signature: Type) -> Result<Option<Op>, Cow<'static, str>> {
    let ty = rw.result_type(op);
    require(!rw.is_tensor(ty), "it works on tensors")?;
    to_llvm::require_room(rw.shape(ty).and_then(element_count).unwrap_or(1))?;
    match rw.symbol(module_of(rw, op), rw.name(name)) {
        Some(other)
            if !rw.is(other, &func::FUNC) || rw.attr(other, "function_type") != Some(rw.type_attr(signature)) =>
        {
            Err(format!("it needs a `func.func` named `@{name}`, and that name is taken").into())
        }
        found => Ok(found),
    }
}

fn private_function(cx: &Context, name: &str, signature: Type) -> NewOp {
    let new =
        NewOp::new(&func::FUNC).attr("sym_name", cx.string_attr(name)).attr("function_type", cx.type_attr(signature));
    new.attr("sym_visibility", cx.string_attr("private"))
}

fn call(rw: &mut Rewriter, name: &str, arguments: &[Value]) -> Value {
    rw.value(
        NewOp::new(&func::CALL).attr("callee", rw.symbol_attr(name)).operands(arguments).result(rw.ty(arguments[0])),
    )
}

fn replace_by_lanes(rw: &mut Rewriter, op: Op, compute: impl Fn(&mut Rewriter, &[Value]) -> Value) {
    let ty = rw.result_type(op);
    let operands = List::from_slice(rw.operands(op));
    let result = match rw.shape(ty).map(List::from_slice) {
        None => compute(rw, &operands),
        Some(shape) => {
            let mut lanes = Vec::new();
            let Ok(()) = for_each_index::<Infallible>(&shape, |index| {
                let inputs: List<_> = operands.iter().map(|&operand| vector::part(rw, operand, index)).collect();
                lanes.push(compute(rw, &inputs));
                Ok(())
            });
            rw.value(NewOp::new(&vector::FROM_ELEMENTS).operands(&lanes).result(ty))
        }
    };
    rw.replace_op(op, &[result]);
}

/// A negative power is that of the reciprocal, which is 1, -1 or 0. For those, the exponent's bits as they are will do.
fn write_power(rw: &mut Rewriter, op: Op, entry: Block) {
    let [base, exponent] = [0, 1].map(|index| rw.arguments(entry)[index]);
    let ty = rw.ty(base);
    let step = rw.create_block_after(entry, &[ty; 3], op);
    let exit = rw.create_block_after(step, &[], op);
    let edge = |to, passed: &[Value]| Edge { to, passed: passed.into() };

    rw.set_insertion_point(InsertionPoint::End(entry));
    let [zero, one, minus_one] = [0, 1, -1].map(|number| arith::constant(rw, Scalar::Int(number), ty));
    let is_negative = arith::compare_integers(rw, IntPredicate::Slt, exponent, zero);
    let divisor = arith::select(rw, is_negative, base, one);
    let quotient = arith::apply(rw, &arith::DIVUI, &[one, divisor]);
    let is_minus_one = arith::compare_integers(rw, IntPredicate::Eq, base, minus_one);
    let reciprocal = arith::select(rw, is_minus_one, base, quotient);
    let first = arith::select(rw, is_negative, reciprocal, base);
    rw.create(edges::describe(rw, &cf::BR, None, &[edge(step, &[one, first, exponent])]));

    rw.set_insertion_point(InsertionPoint::End(step));
    let [so_far, square, bits] = [0, 1, 2].map(|index| rw.arguments(step)[index]);
    let lowest = arith::apply(rw, &arith::ANDI, &[bits, one]);
    let is_set = arith::compare_integers(rw, IntPredicate::Ne, lowest, zero);
    let factor = arith::select(rw, is_set, square, one);
    let product = arith::apply(rw, &arith::MULI, &[so_far, factor]);
    let next =
        [product, arith::apply(rw, &arith::MULI, &[square, square]), arith::apply(rw, &arith::SHRUI, &[bits, one])];
    let has_more = arith::compare_integers(rw, IntPredicate::Ugt, bits, one);
    rw.create(edges::describe(rw, &cf::COND_BR, Some(has_more), &[edge(step, &next), edge(exit, &[])]));

    rw.set_insertion_point(InsertionPoint::End(exit));
    rw.create(NewOp::new(&func::RETURN).operands(&[product]));
}
