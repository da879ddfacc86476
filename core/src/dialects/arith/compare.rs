//! Comparing and choosing.

use super::{FASTMATH, fold_constants, splat_result};
use crate::interpret::{Lanewise, Semantics};
use crate::ir::signature::{ANY, BOOL_LIKE, Constraint, FLOAT_LIKE, INTEGER_LIKE, one, required};
use crate::ir::{Context, Folded, Ir, NewOp, Op, OpDef, Scalar, Type, Value};
use crate::rewrite::Rewriter;
use crate::text::{Parsed, Parser, Printer, Syntax};
use std::cmp::Ordering;

/// A predicate's attribute is its place in its list.
pub(crate) const INTEGER_PREDICATES: [&str; 10] = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
pub(crate) const FLOAT_PREDICATES: [&str; 16] =
    ["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"];

const COMPARISON: OpDef = OpDef {
    results: &[one("result", BOOL_LIKE)],
    syntax: Syntax::Custom { parse: parse_comparison, print: print_comparison },
    verify: Some(|ir, op| match ir.operand_type(op, 0) {
        ty if ty != ir.operand_type(op, 1) => Err("needs operands of one type".into()),
        ty if bool_like(ir, ty) != ir.result_type(op) => Err("needs a result of its operands' shape".into()),
        _ => Ok(()),
    }),
    fold: Some(fold_constants),
    semantics: Semantics::Lanewise(Lanewise::General(compare)),
    ..OpDef::DEFAULT
};

pub(crate) static CMPI: OpDef = OpDef {
    name: "arith.cmpi",
    summary: "Compares two integers. A predicate that starts with `s` reads them as signed, one with `u` as unsigned.",
    example: "%less = arith.cmpi slt, %i, %j : index",
    operands: &[one("first operand", INTEGER_LIKE), one("second operand", INTEGER_LIKE)],
    attrs: &[required(
        "predicate",
        Constraint("an i64 from 0 to 9", |cx, attr| (0..=9).any(|number| attr == cx.i64_attr(number))),
    )],
    fold: Some(|ir, op| match ir.operands(op) {
        [a, b] if a == b => splat_result(ir, op, compare(ir, op, &[Scalar::Int(0); 2])),
        _ => fold_constants(ir, op),
    }),
    ..COMPARISON
};

pub(crate) static CMPF: OpDef = OpDef {
    name: "arith.cmpf",
    summary: "Compares two floats. If either is NaN, a predicate that starts with `o` fails and one with `u` holds.",
    example: "%less = arith.cmpf olt, %x, %y : f64",
    operands: &[one("first operand", FLOAT_LIKE), one("second operand", FLOAT_LIKE)],
    attrs: &[
        required(
            "predicate",
            Constraint("an i64 from 0 to 15", |cx, attr| (0..=15).any(|number| attr == cx.i64_attr(number))),
        ),
        FASTMATH,
    ],
    ..COMPARISON
};

/// `predicate` is spelled as in the op's syntax.
pub(crate) fn compare_integers(rw: &mut Rewriter, predicate: &str, a: Value, b: Value) -> Value {
    let number = INTEGER_PREDICATES.iter().position(|&other| other == predicate).expect("the predicate is a literal");
    let new = NewOp::new(&CMPI).operands(&[a, b]).attr("predicate", rw.i64_attr(number as i64));
    rw.value(new.result(bool_like(rw, rw.ty(a))))
}

pub(crate) fn bool_like(cx: &Context, ty: Type) -> Type {
    cx.with_element(ty, cx.integer_type(1))
}

fn predicates(def: &OpDef) -> &'static [&'static str] {
    if def == &CMPI { &INTEGER_PREDICATES } else { &FLOAT_PREDICATES }
}

pub(crate) fn predicate(ir: &Ir, op: Op) -> &'static str {
    predicates(if ir.is_float(ir.element(ir.operand_type(op, 0))) { &CMPF } else { &CMPI })
        [ir.required(op, "predicate", Context::as_integer) as usize]
}

fn compare(ir: &Ir, op: Op, inputs: &[Scalar]) -> Scalar {
    let predicate = predicate(ir, op);
    let starts_with_u = predicate.starts_with('u');
    let order = match *inputs {
        // Sign extension keeps the unsigned order of narrower integers.
        [Scalar::Int(a), Scalar::Int(b)] if starts_with_u => Some((a as u64).cmp(&(b as u64))),
        [Scalar::Int(a), Scalar::Int(b)] => Some(a.cmp(&b)),
        [Scalar::Float(a), Scalar::Float(b)] => a.partial_cmp(&b),
        _ => return Scalar::Undefined,
    };
    Scalar::from_bool(match (predicate, order) {
        ("true", _) | ("ord", Some(_)) => true,
        ("false", _) | ("uno", Some(_)) => false,
        (_, None) => starts_with_u,
        (_, Some(Ordering::Less)) => ["lt", "le", "ne"].iter().any(|relation| predicate.ends_with(relation)),
        (_, Some(Ordering::Equal)) => ["eq", "le", "ge"].iter().any(|relation| predicate.ends_with(relation)),
        (_, Some(Ordering::Greater)) => ["gt", "ge", "ne"].iter().any(|relation| predicate.ends_with(relation)),
    })
}

const COMPARISON_FORMAT: &str = ", {0}, {1}{flags}{attrs} : {type 0}";

fn parse_comparison(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let predicate = p.choice(predicates(new.def))?;
    new.attrs.push(("predicate", p.cx.i64_attr(predicate as i64)));
    p.format(new, COMPARISON_FORMAT)?;
    new.results.push(bool_like(p.cx, p.ir.ty(new.operands[0])));
    Ok(())
}

fn print_comparison(p: &mut Printer, op: Op) {
    let predicate = predicate(p.ir, op);
    p.text(" ").text(predicate).format(op, COMPARISON_FORMAT, &["predicate"]);
}

pub(crate) static SELECT: OpDef = OpDef {
    name: "arith.select",
    summary: "Yields its second operand if the condition holds, and else its third. Nothing branches.",
    example: "%chosen = arith.select %flag, %x, %y : f64",
    operands: &[one("condition", BOOL_LIKE), one("first choice", ANY), one("second choice", ANY)],
    results: &[one("result", ANY)],
    syntax: Syntax::Custom {
        parse: |p, new| {
            let condition = p.operand()?;
            new.operands.push(condition.value);
            p.format(new, ", {1}, {2}{attrs} : {result}")?;
            let has_own_type = p.eat(",");
            p.check_type(condition, if has_own_type { new.results[0] } else { p.cx.integer_type(1) })?;
            if has_own_type {
                new.results[0] = p.ty()?;
            }
            Ok(())
        },
        print: |p, op| {
            let is_lanewise = !p.ir.is_scalar(p.ir.operand_type(op, 0));
            p.format(
                op,
                if is_lanewise {
                    " {0}, {1}, {2}{attrs} : {type 0}, {result}"
                } else {
                    " {0}, {1}, {2}{attrs} : {result}"
                },
                &[],
            );
        },
    },
    verify: Some(|ir, op| match (ir.operand_type(op, 0), ir.result_type(op)) {
        (_, ty) if ir.types(&ir.operands(op)[1..])[..] != [ty, ty] => {
            Err("needs both choices to have its result's type".into())
        }
        (condition, ty) if !ir.is_scalar(condition) && condition != bool_like(ir, ty) => {
            Err("needs a condition that is one i1, or has its result's shape".into())
        }
        _ => Ok(()),
    }),
    fold: Some(|ir, op| match ir.constant_int(ir.operand(op, 0)) {
        Some(0) => Some(Folded::value(ir.operand(op, 2))),
        Some(_) => Some(Folded::value(ir.operand(op, 1))),
        None => (ir.operand(op, 1) == ir.operand(op, 2)).then(|| Folded::value(ir.operand(op, 1))),
    }),
    semantics: Semantics::Compute(|machine, op| {
        let operands = machine.ir.operands(op);
        match machine.scalar(operands[0]) {
            // One condition chooses a whole value, which may be a memref.
            Scalar::Int(condition) => Ok(machine.get(operands[if condition != 0 { 1 } else { 2 }]).clone()),
            _ if machine.ir.is_memref(machine.ir.result_type(op)) => Ok(Default::default()),
            _ => machine.lanewise(op, Lanewise::General(select_lane)),
        }
    }),
    ..OpDef::DEFAULT
};

pub(crate) fn select_lane(_: &Ir, _: Op, inputs: &[Scalar]) -> Scalar {
    match inputs[0] {
        Scalar::Int(0) => inputs[2],
        Scalar::Int(_) => inputs[1],
        _ => Scalar::Undefined,
    }
}
