//! Buffers that last as long as the program.

use super::allocation::ALIGNMENT;
use crate::interpret::{Array, Datum, Machine, Semantics, Storage, Trap};
use crate::ir::signature::{ANY_ATTR, Constraint, MEMREF, STRING, SYMBOL, UNIT, VISIBILITY, maybe, one, required};
use crate::ir::{
    Attr, AttrKind, Context, DYNAMIC, Interfaces, Ir, Layout, Name, NewOp, Op, OpDef, SymbolUse, Traits, Type,
};
use crate::text::{Parsed, Parser, Printer, Syntax};

pub(crate) static GLOBAL: OpDef = OpDef {
    name: "memref.global",
    summary: "Defines a buffer that exists before the program starts, and may say what it holds.",
    example: "memref.global \"private\" constant @table : memref<2xf64> = dense<[1.0, 2.0]>",
    attrs: &[
        required("sym_name", STRING),
        maybe("sym_visibility", VISIBILITY),
        required(
            "type",
            Constraint::new("a memref type of fixed shape", |cx, attr| {
                cx.as_type(attr).is_some_and(|ty| is_fixed(cx, ty))
            }),
        ),
        maybe("initial_value", ANY_ATTR),
        maybe("constant", UNIT),
        ALIGNMENT,
    ],
    traits: Traits::SYMBOL,
    syntax: Syntax::Custom { parse, print },
    verify: Some(|ir, op| {
        let ty = global_type(ir, op);
        if ir.layout(ty) != Layout::row_major(ir.shape(ty).unwrap_or_default()) || !ir.is_strided(ty) {
            return Err("with a layout that is not contiguous is unsupported".into());
        }
        let wanted = contents_type(ir, ty);
        match ir.attr(op, "initial_value").map(|attr| ir.attr_kind(attr)) {
            None | Some(AttrKind::Unit) => Ok(()),
            Some(AttrKind::Dense(_, ty)) if *ty == wanted => Ok(()),
            Some(_) => Err(format!("needs its initial value to be a `dense<…> : {}`", ir.format_type(wanted))),
        }
    }),
    ..OpDef::DEFAULT
};

pub(crate) static GET_GLOBAL: OpDef = OpDef {
    name: "memref.get_global",
    summary: "Yields the buffer of a `memref.global`. It copies nothing.",
    example: "%numbers = memref.get_global @numbers : memref<2xf64>",
    results: &[one("result", MEMREF)],
    attrs: &[required("name", SYMBOL)],
    traits: Traits::SPECULATABLE,
    syntax: Syntax::Format(" {attr name} : {result}{attrs}"),
    interfaces: Interfaces {
        symbol_use: Some(SymbolUse {
            attr: "name",
            verify: |ir, op, global| match ir.is(global, &GLOBAL).then(|| global_type(ir, global)) {
                Some(ty) if ty == ir.result_type(op) => Ok(()),
                Some(ty) => Err(format!("needs its result to be a `{}`, as the global is", ir.format_type(ty))),
                None => Err("must refer to a `memref.global`".into()),
            },
        }),
        ..Interfaces::NONE
    },
    semantics: Semantics::Compute(get_global),
    ..OpDef::DEFAULT
};

fn is_fixed(cx: &Context, ty: Type) -> bool {
    cx.is_memref(ty) && cx.shape(ty).is_some_and(|shape| !shape.contains(&DYNAMIC))
}

fn global_type(ir: &Ir, global: Op) -> Type {
    ir.required(global, "type", Context::as_type)
}

fn contents_type(cx: &Context, memref: Type) -> Type {
    cx.tensor_type(cx.shape(memref), cx.element(memref))
}

/// A global gets its buffer when it is first asked for.
fn get_global(machine: &mut Machine, op: Op) -> Result<Datum, Trap> {
    let ir = machine.ir;
    let ty = machine.ir.result_type(op);
    let global = machine.symbols.target(ir, op).ok_or("this global is not defined")?;
    if let Some(buffer) = machine.state.globals.get(&global) {
        return Ok(buffer.clone());
    }
    let initial = ir.attr(global, "initial_value").ok_or("this global is only declared, so it has no buffer")?;
    let storage = if ir.attr(global, "constant").is_some() { Storage::Constant } else { Storage::Global };
    let view = machine.allocate(ir.shape(ty).unwrap_or_default(), ir.shape(ir.element(ty)), storage)?;
    if let Some(elements) = ir.as_dense(initial) {
        view.buffer.elements.replace(Array::cycling(&view.shape, &elements).elements);
    }
    Ok(machine.state.globals.entry(global).or_insert(view.into()).clone())
}

/// `"private" constant @name : memref<2xf64> = dense<…>`
fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let cx = p.cx;
    let unit = p.cx.make_attr(AttrKind::Unit);
    if p.at_string() {
        new.attrs.push(("sym_visibility", p.attr()?));
    }
    if p.eat("constant") {
        new.attrs.push(("constant", unit));
    }
    new.attrs.push(("sym_name", cx.make_attr(AttrKind::String(p.symbol()?))));
    p.expect(":")?;
    let ty = p.ty()?;
    new.attrs.push(("type", cx.type_attr(ty)));
    if p.eat("=") {
        new.attrs
            .push(("initial_value", if p.eat("uninitialized") { unit } else { p.dense(Some(contents_type(cx, ty)))? }));
    }
    p.attrs(new)
}

fn print(p: &mut Printer, op: Op) {
    let ir = p.ir;
    if let Some(visibility) = ir.attr(op, "sym_visibility") {
        p.text(" ").attr(visibility);
    }
    p.text(if ir.attr(op, "constant").is_some() { " constant " } else { " " });
    p.symbol(ir.required(op, "sym_name", Context::as_name)).text(" : ").ty(global_type(ir, op));
    match ir.attr(op, "initial_value") {
        Some(initial) if ir.attr_type(initial).is_some() => _ = p.text(" = ").dense_without_type(initial),
        Some(_) => _ = p.text(" = uninitialized"),
        None => {}
    }
    p.attrs(op, &["sym_name", "sym_visibility", "type", "initial_value", "constant"]);
}

/// A private global that nothing may write to.
pub(crate) fn constant_global(cx: &Context, name: Name, ty: Type, value: Attr) -> NewOp {
    NewOp::new(&GLOBAL)
        .attr("sym_name", cx.make_attr(AttrKind::String(name)))
        .attr("sym_visibility", cx.string_attr("private"))
        .attr("constant", cx.unit_attr())
        .attr("type", cx.type_attr(ty))
        .attr("initial_value", value)
}
