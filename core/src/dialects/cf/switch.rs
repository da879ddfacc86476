//! The branch of many ways.

use super::edges::{self, Edge};
use super::patterns;
use crate::interpret::{Semantics, unsigned};
use crate::ir::signature::{ANY, CASE_SIZES, Constraint, many, maybe, one, required};
use crate::ir::{
    AttrKind, Context, Interfaces, Ir, KindRef, List, NewOp, Op, OpDef, Scalar, Successor, Traits, Type, TypeKind,
    Value,
};
use crate::text::Operand;
use crate::text::{Parsed, Parser, Printer, Syntax};

pub(crate) const CASE_VALUES: &str = "case_values";

pub(crate) static SWITCH: OpDef = OpDef {
    name: "cf.switch",
    summary: "Jumps to the block of the case that equals its flag, or else to the default.",
    example: "cf.switch %n : i32, [\n  default: ^next(%x : f64),\n  7: ^next(%y : f64)\n]",
    operands: &[
        one("flag", Constraint::new("an integer", |cx, ty| matches!(cx.type_kind(ty), TypeKind::Integer(_)))),
        many("default's arguments", ANY),
        many("cases' arguments", ANY),
    ],
    attrs: &[
        maybe(
            CASE_VALUES,
            Constraint::new("a `dense<…>` vector", |cx, attr| cx.attr_type(attr).is_some_and(|ty| cx.rank(ty) == 1)),
        ),
        required(
            CASE_SIZES,
            Constraint::new("an `array<i32: …>`", |cx, attr| matches!(cx.attr_kind(attr), AttrKind::Integers(32, _))),
        ),
    ],
    successors: &[1, 2],
    traits: Traits::TERMINATOR.union(Traits::SWITCH),
    syntax: Syntax::Custom { parse, print },
    verify: Some(|ir, op| {
        let cases = ir.successors(op).len() as i64 - 1;
        let values = ir.attr(op, CASE_VALUES).and_then(|attr| ir.attr_type(attr));
        match values.map_or(cases == 0, |ty| ir.shape(ty) == Some(&[cases]) && ir.element(ty) == ir.operand_type(op, 0))
        {
            true => Ok(()),
            false => Err("needs a value of its flag's type for each case".into()),
        }
    }),
    patterns: &[&patterns::SIMPLIFY_SWITCH, &patterns::SKIP_EMPTY_BLOCK],
    interfaces: Interfaces {
        only_successor: Some(|ir, op, flag| {
            let flag = flag?;
            let way = case_values(ir, op).iter().position(|&value| value == flag).map_or(0, |case| case + 1);
            Some(Successor::Block(ir.successors(op)[way]))
        }),
        ..Interfaces::NONE
    },
    semantics: Semantics::Branch(|machine, op| {
        let flag = machine.int(machine.ir.operand(op, 0))?;
        let values = case_values(machine.ir, op);
        machine.spend(values.len() as u64 / 8)?;
        Ok(values.iter().position(|&value| value == flag).map_or(0, |case| case + 1))
    }),
    ..OpDef::DEFAULT
};

/// One for each successor after the first.
pub(crate) fn case_values(ir: &Ir, op: Op) -> Vec<i64> {
    let stored = ir.attr(op, CASE_VALUES).and_then(|attr| ir.as_dense(attr)).unwrap_or_default();
    stored.iter().cycle().take(ir.successors(op).len() - 1).map(|value| value.to_bits() as i64).collect()
}

/// The first edge is the default.
pub(crate) fn describe(
    cx: &Context,
    kind: impl Into<KindRef>,
    flag: (Value, Type),
    values: &[i64],
    ways: &[Edge],
) -> NewOp {
    let mut new = edges::describe(cx, kind, Some(flag.0), ways);
    if !values.is_empty() {
        let numbers = values.iter().map(|&value| Scalar::Int(value).fit(cx.type_kind(flag.1)));
        new.attrs.push((CASE_VALUES, cx.dense_attr(numbers, cx.vector_type(&[values.len() as i64], flag.1))));
    }
    new
}

/// `^next(%a : f32)`
pub(crate) fn parse_edge(p: &mut Parser) -> Parsed<Edge> {
    let to = p.successor()?;
    let mut passed = List::new();
    if p.eat("(") {
        passed = Operand::values(&p.typed_operands()?);
        p.expect(")")?;
    }
    Ok(Edge { to, passed })
}

pub(crate) fn print_edge<'p, 'a>(p: &'p mut Printer<'a>, op: Op, way: usize) -> &'p mut Printer<'a> {
    let ir = p.ir;
    p.block_name(ir.successors(op)[way]);
    match ir.successor_operands(op, way) {
        [] => p,
        passed => p.text("(").typed_values(passed).text(")"),
    }
}

/// `%flag : i32,`
pub(crate) fn parse_flag(p: &mut Parser) -> Parsed<(Value, Type)> {
    let flag = p.operand()?;
    p.expect(":")?;
    let ty = p.ty()?;
    p.check_type(flag, ty)?;
    p.expect(",").map(|()| (flag.value, ty))
}

/// `7: ^next`
pub(crate) fn parse_case(p: &mut Parser) -> Parsed<(i64, Edge)> {
    let value = p.integer()?;
    p.expect(":")?;
    Ok((value, parse_edge(p)?))
}

/// `%flag : i32, [default: ^a, 7: ^b]`
fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let flag = parse_flag(p)?;
    p.literal("[default:")?;
    let default = parse_edge(p)?;
    let cases = if p.eat(",") { p.separated(parse_case)? } else { List::new() };
    p.expect("]")?;
    let (values, ways): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    *new = describe(p.cx, new.kind, flag, &values, &[vec![default], ways].concat());
    p.attrs(new)
}

fn print(p: &mut Printer, op: Op) {
    let bits = p.ir.type_kind(p.ir.operand_type(op, 0)).bits();
    let values = case_values(p.ir, op);
    print_edge(p.format(op, " {0} : {type 0}, [", &[]).line(op).text("  default: "), op, 0);
    for (case, &value) in values.iter().enumerate() {
        print_edge(p.text(",").line(op).text("  ").display(unsigned(value, bits)).text(": "), op, case + 1);
    }
    if !values.is_empty() {
        p.line(op);
    }
    p.text("]").attrs(op, &[CASE_VALUES, CASE_SIZES]);
}
