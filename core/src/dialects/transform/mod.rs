//! Transform scripts: IR that says how to change other IR, its *payload*. A value in a script is a *handle* to payload ops.
//!
//! These ops never run with the program. `transform-interpreter` carries them out at compile time.

mod cleanup;
mod control;
mod handles;
mod loops;
mod structured;

pub(crate) use cleanup::*;
pub(crate) use control::*;
pub(crate) use handles::*;
pub(crate) use loops::*;
pub(crate) use structured::*;

use crate::ir::signature::*;
use crate::ir::*;
use crate::text::{Operand, Parsed, Parser, Printer, Syntax, TypeSyntax};
use std::borrow::Cow;

pub(crate) static DIALECT: Dialect = Dialect {
    ops: &[
        &NAMED_SEQUENCE,
        &YIELD,
        &INCLUDE,
        &FOREACH,
        &MATCH,
        &CAST,
        &SPLIT_HANDLE,
        &MERGE_HANDLES,
        &GET_PARENT_OP,
        &GET_PRODUCER_OF_OPERAND,
        &PRINT,
        &EMIT_REMARK_AT,
        &TILE_USING_FOR,
        &TILE_USING_FORALL,
        &FUSE,
        &FUSE_INTO_CONTAINING_OP,
        &GENERALIZE,
        &INTERCHANGE,
        &VECTORIZE,
        &HOIST_TRANSFERS,
        &HOIST_SUBSETS,
        &UNROLL,
        &PEEL,
        &APPLY_LICM,
        &APPLY_CSE,
        &APPLY_DCE,
        &APPLY_PATTERNS,
        &CANONICALIZATION,
        &APPLY_REGISTERED_PASS,
        &ONE_SHOT_BUFFERIZE,
    ],
    types: &[&ANY_OP, &OP],
};

static ANY_OP: TypeDef = TypeDef {
    name: Cow::Borrowed("transform.any_op"),
    verify: |_, _| Ok(()),
    syntax: Some(TypeSyntax { parse: |_| Ok((List::new(), 0)), print: |_, _, _| String::new() }),
};

/// `!transform.op<"scf.for">`. Its number is the handle of that name.
static OP: TypeDef = TypeDef {
    name: Cow::Borrowed("transform.op"),
    verify: |_, _| Ok(()),
    syntax: Some(TypeSyntax {
        parse: |p| {
            p.expect("<")?;
            let name = p.cx.name(&p.string()?);
            p.expect(">").map(|()| (List::new(), name.as_u32().into()))
        },
        print: |cx, _, name| {
            format!("<{}>", cx.format_attr(cx.make_attr(AttrKind::String(Name::from_u32(name as u32)))))
        },
    }),
};

/// The name that all ops of a handle must have, if its type says one.
pub(crate) fn promised_name(cx: &Context, ty: Type) -> Option<&str> {
    cx.dialect_parts(ty, &OP).map(|(_, name)| cx.text(Name::from_u32(name as u32)))
}

pub(crate) fn is_handle(cx: &Context, ty: Type) -> bool {
    cx.dialect_parts(ty, &ANY_OP).is_some() || cx.dialect_parts(ty, &OP).is_some()
}

/// As the script writes it: `%tile`, or `%loops#1`.
pub(crate) fn handle_name(ir: &Ir, handle: Value) -> String {
    let Some((name, group)) =
        named_groups(ir, ir.producer(handle).map_or(List::from_slice(&[handle]), |op| ir.results(op)))
            .into_iter()
            .find(|(_, group)| group.contains(&handle))
    else {
        return "its handle".into();
    };
    match group.iter().position(|&other| other == handle).filter(|_| group.len() > 1) {
        Some(number) => format!("%{name}#{number}"),
        None => format!("%{name}"),
    }
}

/// An op's results under the names that the script gives them. `%loops:3` is one group.
pub(crate) fn named_groups(ir: &Ir, handles: List<Value>) -> Vec<(&str, List<Value>)> {
    let groups = handles.chunk_by(|_, &next| ir.label(next) == Label::None);
    groups
        .filter_map(|group| {
            if let Label::Named(name) = ir.label(group[0]) { Some((ir.text(name), group.into())) } else { None }
        })
        .collect()
}

const HANDLE: Constraint<Type> = Constraint::new("a handle, such as `!transform.any_op`", is_handle);

/// It reads a handle, and yields another.
const QUERY: OpDef = OpDef {
    operands: &[one("target", HANDLE)],
    results: &[one("result", HANDLE)],
    effects: Effects::Unknown,
    syntax: Syntax::Format(" {0}{attrs} : {signature}"),
    ..OpDef::DEFAULT
};

/// It may replace its target's ops, so it yields a new handle for the old one.
const REWRITE: OpDef = OpDef { traits: Traits::CONSUMES, ..QUERY };

/// It changes what is inside its target's ops, and leaves their handle valid.
const IN_PLACE: OpDef = OpDef { results: &[], syntax: Syntax::Format(" to {0}{attrs} : {type 0}"), ..QUERY };

/// A unit attribute that is there, or a flag that is true.
pub(crate) fn is_set(ir: &Ir, op: Op, name: &str) -> bool {
    match ir.attr(op, name) {
        Some(attr) => ir.as_integer(attr) != Some(0),
        None => ir.info(op).attrs.iter().any(|spec| spec.name == name && spec.presence == Presence::Default("true")),
    }
}

pub(crate) fn number(ir: &Ir, op: Op, name: &str) -> Option<i64> {
    ir.as_integer(ir.attr(op, name)?)
}

pub(crate) fn text<'a>(ir: &'a Ir, op: Op, name: &str) -> Option<&'a str> {
    Some(ir.text(ir.as_name(ir.attr(op, name)?)?))
}

const POSITIVE: Constraint<Attr> =
    Constraint::new("a positive i64", |cx, attr| I64.holds(cx, attr) && cx.as_integer(attr) > Some(0));

/// `{…} : (operand types) -> result types`, with which most of the ops end.
fn parse_end(p: &mut Parser, new: &mut NewOp, operands: &[Operand]) -> Parsed<()> {
    p.attrs(new)?;
    p.expect(":")?;
    new.operands = Operand::values(operands);
    new.results = p.signature_of(operands)?;
    Ok(())
}

fn print_end(p: &mut Printer, op: Op, printed: &[&str]) {
    p.attrs(op, printed).text(" : ").signature(op);
}

/// An attribute that is written as one of a few words, and stored as that word's number.
struct Enum {
    attr: &'static str,
    first: i64,
    words: &'static [&'static str],
}

impl Enum {
    fn parse(&self, p: &mut Parser, new: &mut NewOp, brackets: &str) -> Parsed<()> {
        p.expect(&brackets[..1])?;
        let number = Scalar::Int(p.choice(self.words)? as i64 + self.first);
        new.attrs.push((self.attr, p.cx.number_attr(number, p.cx.integer_type(32))));
        p.expect(&brackets[1..])
    }

    fn word(&self, ir: &Ir, op: Op) -> Option<&'static str> {
        self.words.get(usize::try_from(number(ir, op, self.attr)? - self.first).ok()?).copied()
    }

    fn verify(&self, ir: &Ir, op: Op) -> Result<(), String> {
        match ir.attr(op, self.attr).is_none() || self.word(ir, op).is_some() {
            true => Ok(()),
            false => Err(format!("needs `{}` to stand for `{}`", self.attr, self.words.join("` or `"))),
        }
    }
}

/// As MLIR names the results: the first, and then all others together.
fn two_names(ir: &Ir, op: Op, value: Value, names: [&'static str; 2]) -> Option<Cow<'static, str>> {
    Some((*names.get(ir.results(op).iter().position(|&result| result == value)?)?).into())
}
