//! Printing, as the runtime library of `mlir-runner` does it.

use super::{SCALAR_OR_VECTOR, lane_count, shape};
use crate::interpret::{Machine, Semantics, Trap};
use crate::ir::print::c_general;
use crate::ir::signature::{Constraint, STRING, defaulted, maybe, optional};
use crate::ir::{Attr, AttrKind, Context, Effect, Effects, Ir, NewOp, Op, OpDef, Scalar, TypeKind, Value};
use crate::rewrite::Rewriter;
use crate::text::{Parsed, Parser, Printer, Syntax};

const NEWLINE: (&str, &str) = ("newline", "\n");
const PUNCTUATION: [(&str, &str); 5] =
    [NEWLINE, ("no_punctuation", ""), ("comma", ", "), ("open", "( "), ("close", " )")];

pub(crate) static PRINT: OpDef = OpDef {
    name: "vector.print",
    summary: "Prints a number or a vector, and then a newline or other punctuation. With `str`, it prints just that text.",
    example: "vector.print %x : f64",
    operands: &[optional("operand", SCALAR_OR_VECTOR)],
    attrs: &[
        defaulted(
            "punctuation",
            Constraint::new("`newline`, `no_punctuation`, `comma`, `open` or `close`", |cx, attr| {
                as_punctuation(cx, attr).is_some()
            }),
            "#vector.punctuation<newline>",
        ),
        maybe("stringLiteral", STRING),
    ],
    effects: Effects::These(&[Effect::Print]),
    syntax: Syntax::Custom { parse, print },
    verify: Some(|ir, op| match string(ir, op) {
        Some(_) if !ir.operands(op).is_empty() || punctuation(ir, op) != NEWLINE => {
            Err("prints a string alone, with no value and no punctuation".into())
        }
        _ => Ok(()),
    }),
    semantics: Semantics::Execute(run),
    ..OpDef::DEFAULT
};

fn as_punctuation(cx: &Context, attr: Attr) -> Option<(&'static str, &'static str)> {
    let word = cx.as_keyword(attr, "vector.punctuation")?;
    PUNCTUATION.into_iter().find(|&(name, _)| name == word)
}

/// A print of just this punctuation, after the value if there is one.
pub(crate) fn print_with(rw: &mut Rewriter, value: Option<Value>, punctuation: &str) {
    let mut new = NewOp::new(&PRINT).operands(value.as_slice());
    new.attrs.extend(
        (punctuation != NEWLINE.0).then(|| ("punctuation", rw.keyword_attr("vector.punctuation", punctuation))),
    );
    rw.create(new);
}

/// Its name, and what it prints.
pub(crate) fn punctuation(ir: &Ir, op: Op) -> (&'static str, &'static str) {
    ir.attr(op, "punctuation").and_then(|attr| as_punctuation(ir, attr)).unwrap_or(NEWLINE)
}

fn string(ir: &Ir, op: Op) -> Option<Attr> {
    ir.attr(op, "stringLiteral")
}

fn run(machine: &mut Machine, op: Op) -> Result<(), Trap> {
    let ir = machine.ir;
    if let Some(text) = string(ir, op).and_then(|attr| ir.as_name(attr)) {
        // The runtime takes a C string.
        return machine.print(ir.text(text).split('\0').next().unwrap_or_default());
    }
    if let Some(&value) = ir.operands(op).first() {
        machine.reserve(shape(ir, ir.ty(value)))?;
        machine.print(&show(machine, value)?)?;
    }
    machine.print(punctuation(ir, op).1)
}

/// `( ( 1, 2 ), ( 3, 4 ) )`
fn show(machine: &Machine, value: Value) -> Result<String, Trap> {
    let ir = machine.ir;
    let ty = machine.ir.ty(value);
    let shape = if ir.is_vector(ty) && ir.rank(ty) == 0 { &[1] } else { shape(ir, ty) };
    let rows_starting_at =
        |lane: usize| (0..shape.len()).filter(|&dim| lane.is_multiple_of(lane_count(&shape[dim..]))).count();
    let mut text = String::new();
    for (lane, &element) in machine.get(value).elements().iter().enumerate() {
        text += if lane == 0 { "" } else { ", " };
        text += &"( ".repeat(rows_starting_at(lane));
        text += &match (element, ir.type_kind(ir.element(ty))) {
            (Scalar::Undefined, _) => return Err("this prints an uninitialized value".into()),
            (Scalar::Float(number), _) => c_general(number),
            (Scalar::Int(number), TypeKind::Index) => (number as u64).to_string(),
            (Scalar::Int(number), TypeKind::Integer(1)) => (number & 1).to_string(),
            (Scalar::Int(number), _) => number.to_string(),
        };
        text += &" )".repeat(rows_starting_at(lane + 1));
    }
    Ok(text)
}

/// `%x : f32`, then `str "text"` and `punctuation <comma>` in any order. Each may be missing.
fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    if p.at_value() && !p.at_results() {
        p.format(new, "{typed 0}")?;
    }
    for _ in 0..2 {
        let lacks = |name| !new.attrs.iter().any(|&(given, _)| given == name);
        if lacks("stringLiteral") && p.eat("str") {
            new.attrs.push(("stringLiteral", p.cx.make_attr(AttrKind::String(p.cx.name(&p.string()?)))));
        } else if lacks("punctuation") && p.eat("punctuation") {
            new.attrs.push(("punctuation", p.dialect_attr("vector.punctuation")?));
        }
    }
    p.attrs(new)
}

fn print(p: &mut Printer, op: Op) {
    let ir = p.ir;
    p.format(op, "{typed 0}", &[]);
    // MLIR would take the next op's result for the operand of a bare `vector.print`.
    let is_ambiguous = ir.operands(op).is_empty() && ir.next_op(op).is_some_and(|next| !ir.results(next).is_empty());
    if let Some(text) = string(ir, op) {
        p.text(" str ").attr(text);
    } else if punctuation(ir, op) != NEWLINE || is_ambiguous {
        p.text(" punctuation <").text(punctuation(ir, op).0).text(">");
    }
    p.attrs(op, &["punctuation", "stringLiteral"]);
}
