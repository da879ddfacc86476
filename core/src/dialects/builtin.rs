//! The two ops that belong to no other dialect.

use super::function::check_dialect_prefix;
use super::llvm;
use crate::interpret::{Datum, Machine, Semantics, Storage, Trap};
use crate::ir::signature::{ANY, STRING, VISIBILITY, many, maybe};
use crate::ir::{Dialect, Effects, Folded, Ir, NewOp, Op, OpDef, Traits, registry};
use crate::text::{Parsed, Parser, Printer, RegionParts, Syntax};
use rustc_hash::FxHashSet;

pub(crate) static DIALECT: Dialect = Dialect { ops: &[&MODULE, &UNREALIZED_CAST], types: &[] };

pub(crate) static MODULE: OpDef = OpDef {
    name: registry::MODULE,
    summary: "Holds a whole program: its functions and globals.",
    example: "module {\n  func.func private @f()\n}",
    attrs: &[maybe("sym_name", STRING), maybe("sym_visibility", VISIBILITY)],
    regions: Some(1),
    traits: Traits::ISOLATED.union(Traits::SYMBOL_TABLE).union(Traits::DEFAULT_DIALECT),
    effects: Effects::Unknown,
    syntax: Syntax::Custom { parse: parse_module, print: print_module },
    verify: Some(verify_module),
    ..OpDef::DEFAULT
};

fn verify_module(ir: &Ir, op: Op) -> Result<(), String> {
    if ir.body(op).is_none_or(|block| !ir.arguments(block).is_empty()) {
        return Err("needs one block, with no arguments".into());
    }
    for &(name, _) in ir.attrs(op) {
        if !MODULE.attrs.iter().any(|spec| spec.name == ir.text(name)) {
            check_dialect_prefix(ir.text(name), "a module")?;
        }
    }
    // A named module is a symbol too. The verifier compares the other symbols among themselves.
    let (modules, others): (Vec<_>, Vec<_>) = ir.children(op).partition(|&inner| ir.is(inner, &MODULE));
    let name_of = |inner: Op| ir.as_name(ir.attr(inner, "sym_name")?);
    let mut taken: FxHashSet<_> = others.into_iter().filter(|_| !modules.is_empty()).filter_map(name_of).collect();
    match modules.into_iter().filter_map(name_of).find(|&name| !taken.insert(name)) {
        Some(name) => Err(format!("holds two symbols named `@{}`", ir.text(name))),
        None => Ok(()),
    }
}

fn parse_module(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    if p.at_symbol() {
        let name = p.symbol()?;
        new.attrs.push(("sym_name", p.cx.string_attr(p.cx.text(name))));
    }
    p.attrs_after_keyword(new)?;
    p.region(new, &[]).map(drop)
}

fn print_module(p: &mut Printer, op: Op) {
    if let Some(name) = p.ir.attr(op, "sym_name").and_then(|attr| p.ir.as_name(attr)) {
        p.text(" ").symbol(name);
    }
    p.attrs_after(" attributes ", op, &["sym_name"]).text(" ").region(op, 0, RegionParts::OPS);
}

pub(crate) static UNREALIZED_CAST: OpDef = OpDef {
    name: registry::UNREALIZED_CAST,
    summary: "A stopgap during a lowering: lets an op that is not converted yet use a value that already is. \
              It goes away with its last such user.",
    example: "%tensor = builtin.unrealized_conversion_cast %m : memref<2xf64> to tensor<2xf64>",
    operands: &[many("inputs", ANY)],
    results: &[many("outputs", ANY)],
    syntax: Syntax::Format("{typed 0} to {result}{attrs}"),
    verify: Some(|ir, op| if ir.results(op).is_empty() { Err("needs at least 1 result".into()) } else { Ok(()) }),
    fold: Some(fold_cast),
    semantics: Semantics::Execute(run_cast),
    ..OpDef::DEFAULT
};

/// A cast to the same types, or back to the types that another cast came from, changes nothing.
fn fold_cast(ir: &Ir, op: Op) -> Option<Folded> {
    let inputs = ir.operands(op);
    let types = ir.types(&ir.results(op));
    let earlier =
        ir.defining_op(*inputs.first()?, &UNREALIZED_CAST).filter(|&earlier| ir.results(earlier)[..] == *inputs);
    let candidates = std::iter::once(inputs).chain(earlier.map(|earlier| ir.operands(earlier)));
    candidates.into_iter().find(|values| ir.types(values) == types).map(|values| Folded::Values(values.into()))
}

fn run_cast(machine: &mut Machine, op: Op) -> Result<(), Trap> {
    let ir = machine.ir;
    let (&[input], &[output]) = (ir.operands(op), &ir.results(op)[..]) else {
        return Err("a cast of several values cannot be run".into());
    };
    let from = ir.ty(input);
    let to = ir.ty(output);
    let holds_the_same = ir.shape(from) == ir.shape(to) && ir.element(from) == ir.element(to);
    let datum: Datum = match () {
        () if from == to => machine.get(input).clone(),
        () if llvm::lowered_type(ir, from) == Some(to) => llvm::lowered_datum(machine, input)?,
        () if llvm::lowered_type(ir, to) == Some(from) => llvm::raised_datum(machine, input, to)?,
        () if holds_the_same && ir.is_tensor(to) => Datum::Array(machine.array(input)?),
        () if holds_the_same && ir.is_tensor(from) && ir.is_memref(to) => {
            let array = machine.array(input)?;
            let view = machine.allocate(&array.shape, None, Storage::Stack)?;
            view.buffer.elements.replace(array.elements.clone());
            view.into()
        }
        () => return Err(format!("a cast from `{}` to `{}` cannot be run", ir.format_type(from), ir.format_type(to))),
    };
    machine.set(output, datum);
    Ok(())
}
