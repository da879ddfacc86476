//! The families of functions, calls and returns, which several dialects have.

use super::llvm;
use crate::diagnostic::Diagnostic;
use crate::interpret::Semantics;
use crate::ir::signature::{ANY, DICTIONARIES, FUNCTION_TYPE, STRING, SYMBOL, VISIBILITY, many, maybe, required};
use crate::ir::{Attr, AttrKind, Context, Effects, Ir, List, NewOp, Op, OpDef, Traits, Type};
use crate::text::{Parsed, Parser, Printer, RegionParts, Syntax};

pub(super) const FUNCTION: OpDef = OpDef {
    attrs: &[
        required("sym_name", STRING),
        required("function_type", FUNCTION_TYPE),
        maybe("sym_visibility", VISIBILITY),
        maybe("arg_attrs", DICTIONARIES),
        maybe("res_attrs", DICTIONARIES),
    ],
    regions: Some(1),
    traits: Traits::FUNCTION.union(Traits::SYMBOL).union(Traits::ISOLATED),
    syntax: Syntax::Custom { parse, print },
    verify: Some(verify),
    ..OpDef::DEFAULT
};

pub(super) const CALL: OpDef = OpDef {
    operands: &[many("arguments", ANY)],
    results: &[many("results", ANY)],
    attrs: &[required("callee", SYMBOL)],
    traits: Traits::CALL,
    effects: Effects::Unknown,
    syntax: Syntax::Format(" {attr callee}({0}){attrs} : {signature}"),
    semantics: Semantics::Call,
    ..OpDef::DEFAULT
};

/// Any terminator that hands its operands back to whatever ran its block.
pub(super) const YIELD: OpDef = OpDef {
    operands: &[many("operands", ANY)],
    traits: Traits::TERMINATOR,
    syntax: Syntax::Format("{attrs}{typed 0}"),
    semantics: Semantics::Yield,
    ..OpDef::DEFAULT
};

pub(super) const RETURN: OpDef = OpDef { traits: Traits::TERMINATOR.union(Traits::RETURN), ..YIELD };

/// Whether a value of the first type may stand where the second is wanted.
pub(super) type Fits = fn(&Context, Type, Type) -> bool;

/// The verbs complete "… the given types, but … the wanted ones".
pub(super) fn check_fit(
    ir: &Ir,
    given: &[Type],
    wanted: &[Type],
    fits: Fits,
    verbs: (&str, &str),
) -> Result<(), String> {
    if given.len() == wanted.len() && given.iter().zip(wanted).all(|(&given, &wanted)| fits(ir, given, wanted)) {
        return Ok(());
    }
    Err(format!("{} `{}`, but {} `{}`", verbs.0, ir.format_types(given), verbs.1, ir.format_types(wanted)))
}

pub(super) fn verify_call(ir: &Ir, call: Op, callee: Op, kind: &'static OpDef, fits: Fits) -> Result<(), String> {
    if !ir.is(callee, kind) {
        return Err(format!("must call a `{}`, not a `{}`", kind.name, ir.op_name(callee)));
    }
    let (inputs, results) = ir.function_signature(callee);
    check_fit(ir, &ir.types(ir.operands(call)), inputs, fits, ("passes", "the function takes"))?;
    check_fit(ir, &ir.types(&ir.results(call)), results, fits, ("expects", "the function returns"))
}

pub(super) fn verify_return(ir: &Ir, op: Op, fits: Fits) -> Result<(), String> {
    let wanted = ir.parent(op).map_or(&[][..], |function| ir.function_signature(function).1);
    check_fit(ir, &ir.types(ir.operands(op)), wanted, fits, ("returns", "its function is declared to return"))
}

/// The attributes of a function's arguments and results.
pub(super) fn verify_signature_attrs(ir: &Ir, op: Op) -> Result<(), String> {
    let (inputs, results) = ir.function_signature(op);
    for (name, types) in [("arg_attrs", inputs), ("res_attrs", results)] {
        let Some(all) = ir.attr(op, name).and_then(|attr| ir.as_array(attr)) else { continue };
        if all.len() != types.len() {
            return Err(format!("needs `{name}` to hold {} dictionaries", types.len()));
        }
        for (&attrs, &ty) in all.iter().zip(types) {
            for &(name, attr) in ir.as_dictionary(attrs).unwrap_or_default() {
                check_dialect_prefix(ir.text(name), "an argument or a result")?;
                llvm::verify_parameter_attr(ir, ir.text(name), attr, ty)?;
            }
        }
    }
    Ok(())
}

pub(super) fn check_dialect_prefix(name: &str, bearer: &str) -> Result<(), String> {
    if name.contains('.') {
        return Ok(());
    }
    Err(format!("has the attribute `{name}`, but on {bearer} a name must start with a dialect's, as in `my.{name}`"))
}

/// `attributes {…}`, which may not repeat what the function's head says.
fn parse_function_attrs(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let implied = ["sym_name", "function_type", "sym_visibility"];
    let start = p.here();
    p.attrs_after_keyword(new)?;
    match new.other_attrs.iter().map(|&(name, _)| p.cx.text(name)).find(|name| implied.contains(name)) {
        Some(name) => Err(Diagnostic::error(p.since(start), format!("`{name}` follows from the function's head"))),
        None => Ok(()),
    }
}

fn verify(ir: &Ir, op: Op) -> Result<(), String> {
    verify_signature_attrs(ir, op)?;
    let inputs = ir.function_signature(op).0;
    match ir.body(op) {
        Some(entry) => check_fit(
            ir,
            &ir.types(&ir.arguments(entry)),
            inputs,
            |_, a, b| a == b,
            ("has the arguments", "its type says"),
        ),
        None if ir.is_declared_private(op) => Ok(()),
        None => Err("has no body, so it must be `private`".into()),
    }
}

/// `private @name(%a: f32 {attrs}) -> f32 attributes {…} { body }`
fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let cx = p.cx;
    if let Some(visibility) = ["private", "public", "nested"].into_iter().find(|word| p.eat(word)) {
        new.attrs.push(("sym_visibility", cx.string_attr(visibility)));
    }
    new.attrs.push(("sym_name", cx.make_attr(AttrKind::String(p.symbol()?))));
    let start = p.here();
    let mut arguments = Vec::new();
    let inputs = p.bracketed("()", |p| {
        if !p.at_value() {
            return type_and_attrs(p);
        }
        let argument = p.typed_argument(true)?;
        arguments.push(argument);
        Ok((argument.ty, argument.attrs))
    })?;
    let inputs_span = p.since(start);
    let results = match p.eat("->") {
        true if p.at("(") => p.bracketed("()", type_and_attrs)?,
        true => List::from_slice(&[(p.ty()?, None)]),
        false => List::new(),
    };
    let types = |list: &[(Type, Option<Attr>)]| list.iter().map(|&(ty, _)| ty).collect::<List<_>>();
    new.attrs.push(("function_type", cx.type_attr(cx.function_type(&types(&inputs), &types(&results)))));
    for (name, list) in [("arg_attrs", &inputs), ("res_attrs", &results)] {
        if list.iter().any(|(_, attrs)| attrs.is_some()) {
            let all = list.iter().map(|(_, attrs)| attrs.unwrap_or_else(|| cx.dictionary_attr(Vec::new())));
            new.attrs.push((name, cx.make_attr(AttrKind::Array(all.collect()))));
        }
    }
    parse_function_attrs(p, new)?;
    if !p.at("{") {
        new.regions.push(p.ir.create_region());
    } else if arguments.len() == inputs.len() || arguments.is_empty() {
        p.region(new, &arguments)?;
    } else {
        return Err(Diagnostic::error(inputs_span, "either all arguments have names, or none"));
    }
    Ok(())
}

fn type_and_attrs(p: &mut Parser) -> Parsed<(Type, Option<Attr>)> {
    Ok((p.ty()?, p.at("{").then(|| p.attr()).transpose()?))
}

fn print(p: &mut Printer, op: Op) {
    let ir = p.ir;
    if let Some(visibility) = ir.attr(op, "sym_visibility").and_then(|attr| ir.as_name(attr)) {
        p.text(" ").text(ir.text(visibility));
    }
    let attrs_of = |name: &str, index: usize| {
        let attrs = ir.attr(op, name).and_then(|all| ir.as_array(all)).map(|all| all[index]);
        attrs.filter(|&attrs| ir.as_dictionary(attrs).is_some_and(|entries| !entries.is_empty()))
    };
    let (inputs, results) = ir.function_signature(op);
    let arguments = ir.body(op).map(|entry| ir.arguments(entry)).unwrap_or_default();
    p.text(" ").symbol(ir.required(op, "sym_name", Context::as_name)).text("(");
    p.list(inputs.iter().enumerate(), |p, (index, &ty)| match arguments.get(index) {
        Some(&argument) => {
            p.typed_argument(argument).argument_attrs(attrs_of("arg_attrs", index)).argument_location(argument)
        }
        None => spaced(p.ty(ty), attrs_of("arg_attrs", index)),
    });
    p.text(")");
    if (0..results.len()).any(|index| attrs_of("res_attrs", index).is_some()) {
        p.text(" -> (")
            .list(results.iter().enumerate(), |p, (index, &ty)| spaced(p.ty(ty), attrs_of("res_attrs", index)))
            .text(")");
    } else {
        p.arrow(results);
    }
    p.attrs_after(" attributes ", op, &["sym_name", "function_type", "sym_visibility", "arg_attrs", "res_attrs"]);
    if ir.body(op).is_some() {
        p.text(" ").region(op, 0, RegionParts::OPS);
    }
}

fn spaced<'p, 'a>(p: &'p mut Printer<'a>, attr: Option<Attr>) -> &'p mut Printer<'a> {
    match attr {
        Some(attr) => p.text(" ").attr(attr),
        None => p,
    }
}
