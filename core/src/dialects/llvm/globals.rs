//! Memory that lasts as long as the program, and who may see a symbol.

use super::arithmetic::i32_attr;
use super::attributes::{string, unit, unsupported};
use super::memory::STORED_TYPE;
use super::{POINTER, POISON, UNDEF, array_type, footprint, lowered_type, only_default, pointer_space};
use crate::dialects::memref::ALIGNMENT;
use crate::interpret::{Array, Datum, Machine, Semantics, Storage, Trap};
use crate::ir::signature::{
    ANY_ATTR, AttrSpec, Constraint, I32, STRING, SYMBOL, UNIT, defaulted, maybe, one, required,
};
use crate::ir::{Attr, AttrKind, Context, Interfaces, Ir, List, NewOp, Op, OpDef, Scalar, SymbolUse, Traits, Type};
use crate::text::{Parsed, Parser, Printer, RegionParts, Syntax};

const LINKAGES: [&str; 5] = ["private", "internal", "external", "linkonce_odr", "weak_odr"];

pub(super) const LINKAGE_NAME: &str = "linkage";
pub(super) const LINKAGE: AttrSpec = defaulted(
    LINKAGE_NAME,
    Constraint::new(
        "`private`, `internal`, `external`, `linkonce_odr` or `weak_odr` (any other is unsupported)",
        |cx, attr| cx.as_keyword(attr, "llvm.linkage").is_some_and(|word| LINKAGES.contains(&word)),
    ),
    "#llvm.linkage<external>",
);

pub(crate) fn linkage(ir: &Ir, symbol: Op) -> &str {
    ir.attr(symbol, LINKAGE_NAME).and_then(|attr| ir.as_keyword(attr, "llvm.linkage")).unwrap_or("external")
}

fn with_linkage(cx: &Context, new: &mut NewOp, word: &str) {
    let attr = cx.make_attr(AttrKind::Dialect { name: cx.name("llvm.linkage"), body: cx.name(word) });
    new.attrs.extend((word != "external").then_some((LINKAGE_NAME, attr)));
}

pub(super) fn parse_linkage(p: &mut Parser, new: &mut NewOp) {
    let word = LINKAGES.into_iter().find(|word| p.eat(word));
    with_linkage(p.cx, new, word.unwrap_or("external"));
}

pub(crate) static GLOBAL: OpDef = OpDef {
    name: "llvm.mlir.global",
    summary: "Defines memory that exists before the program starts, such as a string for `printf`.",
    example: "llvm.mlir.global internal constant @greeting(\"hello\\0A\\00\")",
    attrs: &[
        required("sym_name", STRING),
        required("global_type", STORED_TYPE),
        maybe("value", ANY_ATTR),
        maybe("constant", UNIT),
        maybe("addr_space", I32),
        ALIGNMENT,
        LINKAGE,
        only_default("unnamed_addr", "0 : i64"),
        only_default("visibility_", "0 : i64"),
        unit("dso_local"),
        unit("thread_local_"),
        unit("externally_initialized"),
        string("section"),
        unsupported("comdat"),
        unsupported("dbg_exprs"),
        unsupported("target_specific_attrs"),
    ],
    regions: Some(1),
    traits: Traits::SYMBOL.union(Traits::ISOLATED),
    syntax: Syntax::Custom { parse, print },
    verify: Some(|ir, op| match ir.attr(op, "value") {
        value if ir.body(op).is_some() && (value.is_some() || !is_left_undefined(ir, op)) => {
            Err("with a region that computes its value is unsupported".into())
        }
        Some(value) if type_of_contents(ir, value) != Some(global_type(ir, op)) => {
            Err("with a value that is not a string, a number or a tensor of its own type is unsupported".into())
        }
        _ => Ok(()),
    }),
    ..OpDef::DEFAULT
};

pub(crate) static ADDRESS_OF: OpDef = OpDef {
    name: "llvm.mlir.addressof",
    summary: "A pointer to a global. In LLVM IR, the global's name is that pointer.",
    example: "%text = llvm.mlir.addressof @format : !llvm.ptr",
    results: &[one("result", POINTER)],
    attrs: &[required("global_name", SYMBOL)],
    syntax: Syntax::Format(" {attr global_name}{attrs} : {result}"),
    interfaces: Interfaces {
        symbol_use: Some(SymbolUse {
            attr: "global_name",
            verify: |ir, op, target| match ir.is(target, &GLOBAL) {
                true if pointer_space(ir, ir.result_type(op)) == Some(global_space(ir, target)) => Ok(()),
                true => Err("needs a pointer into its global's memory space".into()),
                false => Err("of anything but an `llvm.mlir.global` is unsupported".into()),
            },
        }),
        ..Interfaces::NONE
    },
    semantics: Semantics::Compute(address_of),
    ..OpDef::DEFAULT
};

pub(crate) fn global_type(ir: &Ir, global: Op) -> Type {
    ir.required(global, "global_type", Context::as_type)
}

pub(crate) fn global_space(ir: &Ir, global: Op) -> i64 {
    ir.attr(global, "addr_space").and_then(|attr| ir.as_integer(attr)).unwrap_or(0)
}

/// Whether another module is to define it.
pub(crate) fn is_declaration(ir: &Ir, global: Op) -> bool {
    ir.attr(global, "value").is_none() && ir.body(global).is_none() && linkage(ir, global) == "external"
}

/// Whether its region only returns an undefined value.
fn is_left_undefined(ir: &Ir, global: Op) -> bool {
    let is_undefined = |op| (ir.is(op, &UNDEF) || ir.is(op, &POISON)) && ir.result_type(op) == global_type(ir, global);
    matches!(ir.children(global).collect::<List<_>>()[..], [value, end] if is_undefined(value) && ir.operands(end) == [ir.result(value)])
}

pub(crate) fn type_of_contents(cx: &Context, value: Attr) -> Option<Type> {
    match *cx.attr_kind(value) {
        AttrKind::String(text) => Some(array_type(cx, &[cx.text(text).len() as i64], cx.integer_type(8))),
        AttrKind::Number(_, ty) => lowered_type(cx, ty),
        AttrKind::Dense(_, ty) if cx.is_tensor(ty) && cx.rank(ty) > 0 => {
            Some(array_type(cx, cx.shape(ty)?, lowered_type(cx, cx.element(ty))?))
        }
        _ => None,
    }
}

/// All that a global needs but its region, which is empty.
pub(crate) fn describe_global(cx: &Context, name: &str, linkage: &str, ty: Type, value: Option<Attr>) -> NewOp {
    let new = NewOp::new(&GLOBAL).attr("sym_name", cx.string_attr(name)).attr("global_type", cx.type_attr(ty));
    let mut new = new.attr("addr_space", i32_attr(cx, 0));
    new.attrs.extend(value.map(|value| ("value", value)));
    with_linkage(cx, &mut new, linkage);
    new
}

/// A global gets its buffer when it is first asked for.
fn address_of(machine: &mut Machine, op: Op) -> Result<Datum, Trap> {
    let ir = machine.ir;
    let global = machine.symbols.target(ir, op).ok_or("this global is not defined")?;
    if let Some(address) = machine.state.globals.get(&global) {
        return Ok(address.clone());
    }
    let value = ir.attr(global, "value");
    if is_declaration(ir, global) {
        return Err("this global is only declared, so it has no buffer".into());
    }
    let storage = if ir.attr(global, "constant").is_some() { Storage::Constant } else { Storage::Global };
    let address = machine.allocate_bytes(footprint(ir, global_type(ir, global)).size, storage)?;
    if let Some(value) = value {
        let (cell_bytes, numbers) = match (ir.attr_type(value), ir.as_name(value)) {
            (Some(ty), _) => {
                (footprint(ir, ir.element(ty)).size, ir.as_dense(value).unwrap_or(Vec::from_iter(ir.as_splat(value))))
            }
            (_, text) => (
                1,
                text.map_or("", |text| ir.text(text)).bytes().map(|byte| Scalar::Int((byte as i8).into())).collect(),
            ),
        };
        let (view, _) = machine.buffer_at(address, cell_bytes)?;
        view.buffer.elements.replace(Array::cycling(&view.shape, &numbers).elements);
    }
    Ok(machine.state.globals.entry(global).or_insert(address.into()).clone())
}

/// `internal constant @name(value) {…} : type`, where a string needs no type.
fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let cx = p.cx;
    parse_linkage(p, new);
    if p.eat("constant") {
        new.attrs.push(("constant", cx.make_attr(AttrKind::Unit)));
    }
    new.attrs.push(("sym_name", cx.make_attr(AttrKind::String(p.symbol()?))));
    p.expect("(")?;
    let value = (!p.at(")")).then(|| p.attr()).transpose()?;
    new.attrs.extend(value.map(|value| ("value", value)));
    p.expect(")")?;
    p.attrs(new)?;
    if !new.other_attrs.iter().any(|&(name, _)| cx.text(name) == "addr_space") {
        new.attrs.push(("addr_space", i32_attr(cx, 0)));
    }
    let ty = match value
        .filter(|&value| STRING.holds(cx, value) && !p.at(":"))
        .and_then(|text| type_of_contents(cx, text))
    {
        Some(ty) => ty,
        None => p.expect(":").and_then(|()| p.ty())?,
    };
    new.attrs.push(("global_type", cx.type_attr(ty)));
    if p.at("{") {
        return p.region(new, &[]).map(drop);
    }
    new.regions.push(p.ir.create_region());
    Ok(())
}

fn print(p: &mut Printer, op: Op) {
    let ir = p.ir;
    let value = p.ir.attr(op, "value");
    p.text(" ").text(linkage(ir, op)).text(if ir.attr(op, "constant").is_some() { " constant " } else { " " });
    p.symbol(ir.required(op, "sym_name", Context::as_name)).text("(").list(value, Printer::attr).text(")");
    p.attrs(op, &["sym_name", "global_type", "value", "constant", LINKAGE_NAME]);
    if !value.is_some_and(|value| STRING.holds(ir, value)) {
        p.text(" : ").ty(global_type(ir, op));
    }
    if ir.body(op).is_some() {
        p.text(" ").region(op, 0, RegionParts::OPS);
    }
}
