//! Comparing and choosing.

use super::{FASTMATH, fold_constants, laws, patterns};
use crate::interpret::{FloatPredicate, IntPredicate, ScalarOp, Semantics};
use crate::ir::signature::{ANY, BOOL_LIKE, Constraint, FLOAT_LIKE, INTEGER_LIKE, one, required};
use crate::ir::{Context, Ir, NewOp, Op, OpDef, Type, Value};
use crate::rewrite::Rewriter;
use crate::text::{Parsed, Parser, Printer, Syntax};

const COMPARISON: OpDef = OpDef {
    results: &[one("result", BOOL_LIKE)],
    syntax: Syntax::Custom { parse: parse_comparison, print: print_comparison },
    verify: Some(|ir, op| match ir.operand_type(op, 0) {
        ty if ty != ir.operand_type(op, 1) => Err("needs operands of one type".into()),
        ty if bool_like(ir, ty) != ir.result_type(op) => Err("needs a result of its operands' shape".into()),
        _ => Ok(()),
    }),
    fold: Some(fold_constants),

    ..OpDef::DEFAULT
};

pub(crate) static CMPI: OpDef = OpDef {
    name: "arith.cmpi",
    summary: "Compares two integers. A predicate that starts with `s` reads them as signed, one with `u` as unsigned.",
    example: "%less = arith.cmpi slt, %i, %j : index",
    operands: &[one("first operand", INTEGER_LIKE), one("second operand", INTEGER_LIKE)],
    attrs: &[required(
        "predicate",
        Constraint::new("an i64 from 0 to 9", |cx, attr| (0..=9).any(|number| attr == cx.i64_attr(number))),
    )],
    semantics: Semantics::ScalarBy(|ir, op| ScalarOp::CmpI(int_predicate(ir, op))),
    patterns: &[&laws::COMPARE_SELF, &laws::COMPARE_FLAG, &patterns::SWAP_COMPARISON],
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
            Constraint::new("an i64 from 0 to 15", |cx, attr| (0..=15).any(|number| attr == cx.i64_attr(number))),
        ),
        FASTMATH,
    ],
    semantics: Semantics::ScalarBy(|ir, op| ScalarOp::CmpF(FloatPredicate::ALL[predicate_number(ir, op)])),
    patterns: &[&laws::COMPARE_NAN],
    ..COMPARISON
};

pub(crate) fn compare_integers(rw: &mut Rewriter, predicate: IntPredicate, a: Value, b: Value) -> Value {
    let new = NewOp::new(&CMPI).operands(&[a, b]).attr("predicate", rw.i64_attr(predicate as i64));
    rw.value(new.result(bool_like(rw, rw.ty(a))))
}

pub(crate) fn compare_floats(rw: &mut Rewriter, predicate: FloatPredicate, a: Value, b: Value) -> Value {
    let new = NewOp::new(&CMPF).operands(&[a, b]).attr("predicate", rw.i64_attr(predicate as i64));
    rw.value(new.result(bool_like(rw, rw.ty(a))))
}

pub(crate) fn select(rw: &mut Rewriter, condition: Value, if_true: Value, if_false: Value) -> Value {
    rw.value(NewOp::new(&SELECT).operands(&[condition, if_true, if_false]).result(rw.ty(if_true)))
}

pub(crate) fn bool_like(cx: &Context, ty: Type) -> Type {
    cx.with_element(ty, cx.integer_type(1))
}

fn predicate_number(ir: &Ir, op: Op) -> usize {
    ir.required(op, "predicate", Context::as_integer) as usize
}

pub(crate) fn int_predicate(ir: &Ir, op: Op) -> IntPredicate {
    IntPredicate::ALL[predicate_number(ir, op)]
}

/// Of a comparison of any dialect.
pub(crate) fn predicate_word(ir: &Ir, op: Op) -> &'static str {
    match ir.scalar_op(op) {
        Some(ScalarOp::CmpF(predicate)) => predicate.word(),
        _ => int_predicate(ir, op).word(),
    }
}

const COMPARISON_FORMAT: &str = ", {0}, {1}{flags}{attrs} : {type 0}";

fn parse_comparison(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let predicate = p.choice(if p.info(new) == &CMPI { IntPredicate::WORDS } else { FloatPredicate::WORDS })?;
    new.attrs.push(("predicate", p.cx.i64_attr(predicate as i64)));
    p.format(new, COMPARISON_FORMAT)?;
    new.results.push(bool_like(p.cx, p.ir.ty(new.operands[0])));
    Ok(())
}

fn print_comparison(p: &mut Printer, op: Op) {
    let predicate = predicate_word(p.ir, op);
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
    fold: Some(fold_constants),
    semantics: Semantics::Scalar(ScalarOp::Select),
    patterns: &[
        &laws::KNOWN_CONDITION,
        &laws::SAME_CHOICES,
        &laws::POISON_CHOICE,
        &laws::CHOOSE_FLAG,
        &laws::CHOOSE_EQUAL,
        &patterns::CHOICE_TO_ARITHMETIC,
    ],
    ..OpDef::DEFAULT
};
