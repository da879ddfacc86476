//! Stack memory, loads and stores.

use super::attributes::{unit, unsupported};
use super::constants::weight;
use super::{
    INTEGER, POINTER, VALUE, footprint, is_stored_type, member_count, member_offset, member_type, only_default,
};
use crate::dialects::memref::ALIGNMENT;
use crate::interpret::{Array, Datum, Machine, Semantics, Storage, Trap, offset_address};
use crate::ir::signature::{AttrSpec, Constraint, one, required};
use crate::ir::{Attr, Context, Effect, Effects, Interfaces, Ir, Op, OpDef, Scalar, Type, TypeKind};
use crate::text::Syntax;
use std::rc::Rc;

pub(super) const ELEMENT_TYPE_NAME: &str = "elem_type";
pub(super) const ELEMENT_TYPE: AttrSpec = required(ELEMENT_TYPE_NAME, STORED_TYPE);
pub(super) const STORED_TYPE: Constraint<Attr> =
    Constraint::new("an LLVM type", |cx, attr| cx.as_type(attr).is_some_and(|ty| is_stored_type(cx, ty)));
const HINTS: &[AttrSpec] = &[
    ALIGNMENT,
    only_default("ordering", "0 : i64"),
    unit("nontemporal"),
    unit("volatile_"),
    unit("invariant"),
    unit("invariantGroup"),
    unsupported("syncscope"),
    unsupported("access_groups"),
    unsupported("alias_scopes"),
    unsupported("noalias_scopes"),
    unsupported("tbaa"),
    unsupported("dereferenceable"),
];

pub(crate) fn element_type(ir: &Ir, op: Op) -> Type {
    ir.required(op, ELEMENT_TYPE_NAME, Context::as_type)
}

pub(crate) static ALLOCA: OpDef = OpDef {
    name: "llvm.alloca",
    summary: "Makes room on the stack for so many values of a type, and points to it. It lasts until the function returns.",
    example: "%room = llvm.alloca %n x f64 : (i32) -> !llvm.ptr",
    operands: &[one("count", INTEGER)],
    results: &[one("result", POINTER)],
    attrs: &[ELEMENT_TYPE, ALIGNMENT, unit("inalloca")],
    effects: Effects::These(&[Effect::Allocate]),
    syntax: Syntax::Custom {
        parse: |p, new| {
            let count = p.operand()?;
            p.expect("x")?;
            new.attrs.push((ELEMENT_TYPE_NAME, p.cx.type_attr(p.stored_type()?)));
            p.attrs(new)?;
            p.expect(":")?;
            new.operands.push(count.value);
            p.signature_of(&[count]).map(|results| new.results = results)
        },
        print: |p, op| _ = p.format(op, " {0} x {attr elem_type}{attrs} : {signature}", &[]),
    },
    semantics: Semantics::Compute(|machine, op| {
        let ir = machine.ir;
        let count = machine.int(machine.ir.operand(op, 0))?;
        machine
            .allocate_bytes(count.saturating_mul(footprint(ir, element_type(ir, op)).size), Storage::Stack)
            .map(Datum::from)
    }),
    interfaces: Interfaces {
        stack_bytes: Some(|ir, op| {
            let count = ir.constant_int(ir.operand(op, 0)).filter(|&count| count >= 0)?;
            Some(count.saturating_mul(footprint(ir, element_type(ir, op)).size))
        }),
        ..Interfaces::NONE
    },
    ..OpDef::DEFAULT
};

pub(crate) static LOAD: OpDef = OpDef {
    name: "llvm.load",
    summary: "Reads a value from an address. A pointer has no type, so the load says what it expects there.",
    example: "%element = llvm.load %p : !llvm.ptr -> f64",
    operands: &[one("address", POINTER)],
    results: &[one("result", VALUE)],
    attrs: HINTS,
    effects: Effects::These(&[Effect::Read(0)]),
    syntax: Syntax::Format(" {0}{attrs} : {type 0} -> {result}"),
    semantics: Semantics::Compute(|machine, op| {
        let address = machine.int(machine.ir.operand(op, 0))?;
        let ty = machine.ir.result_type(op);
        machine.reserve(&[weight(machine.ir, ty) - 1])?;
        load(machine, address, ty)
    }),
    ..OpDef::DEFAULT
};

pub(crate) static STORE: OpDef = OpDef {
    name: "llvm.store",
    summary: "Writes a value to an address.",
    example: "llvm.store %x, %p : f64, !llvm.ptr",
    operands: &[one("value", VALUE), one("address", POINTER)],
    attrs: HINTS,
    effects: Effects::These(&[Effect::Write(1)]),
    syntax: Syntax::Format(" {0}, {1}{attrs} : {type 0}, {type 1}"),
    semantics: Semantics::Execute(|machine, op| {
        let ir = machine.ir;
        let value = machine.ir.operand(op, 0);
        machine.reserve(&[weight(ir, ir.ty(value)) - 1])?;
        store(machine, machine.int(ir.operand(op, 1))?, ir.ty(value), &machine.get(value).clone())
    }),
    ..OpDef::DEFAULT
};

/// The size of each number in a scalar or a vector, and how many there are.
fn cells(cx: &Context, ty: Type) -> Result<(i64, usize), Trap> {
    if cx.is_vector(ty) && cx.integer_bits(cx.element(ty)) == Some(1) {
        return Err("a vector of `i1` in memory, where its lanes are bits, is unsupported".into());
    }
    Ok((footprint(cx, cx.element(ty)).size, weight(cx, ty) as usize))
}

/// The address and the type of each member.
fn members(cx: &Context, address: i64, ty: Type) -> impl Iterator<Item = (i64, Type)> {
    let member =
        move |index| Some((offset_address(address, member_offset(cx, ty, index)), member_type(cx, ty, &[index])?));
    (0..member_count(cx, ty).unwrap_or(0)).filter_map(member)
}

fn load(machine: &mut Machine, address: i64, ty: Type) -> Result<Datum, Trap> {
    let ir = machine.ir;
    if member_count(ir, ty).is_some() {
        let loaded = members(ir, address, ty).map(|(address, ty)| load(machine, address, ty));
        return Ok(Datum::Struct(Rc::new(loaded.collect::<Result<_, _>>()?)));
    }
    let (cell_bytes, count) = cells(ir, ty)?;
    let kind = ir.type_kind(ir.element(ty));
    let mut numbers = machine.load_at(address, cell_bytes, count)?;
    numbers.iter_mut().for_each(|number| *number = reinterpreted(*number, kind, cell_bytes));
    Ok(ir.shape(ty).map_or(Datum::Scalar(numbers[0]), |shape| Array::cycling(shape, &numbers).into()))
}

/// What was stored as a float may be loaded as an integer, and the other way round.
fn reinterpreted(number: Scalar, wanted: &TypeKind, bytes: i64) -> Scalar {
    match (number, wanted) {
        (Scalar::Int(bits), TypeKind::F32) => Scalar::Float(f32::from_bits(bits as u32).into()),
        (Scalar::Int(bits), TypeKind::F64) => Scalar::Float(f64::from_bits(bits as u64)),
        (Scalar::Float(_), TypeKind::F32 | TypeKind::F64) => number,
        (Scalar::Float(value), _) if bytes == 4 => Scalar::Int((value as f32).to_bits().into()).fit(wanted),
        (Scalar::Float(value), _) => Scalar::Int(value.to_bits() as i64),
        _ => number.fit(wanted),
    }
}

fn store(machine: &mut Machine, address: i64, ty: Type, datum: &Datum) -> Result<(), Trap> {
    let ir = machine.ir;
    if member_count(ir, ty).is_some() {
        let held = if let Datum::Struct(held) = datum { &held[..] } else { &[] };
        let undefined = Datum::default();
        let mut pairs = members(ir, address, ty).zip(held.iter().chain(std::iter::repeat(&undefined)));
        return pairs.try_for_each(|((address, ty), member)| store(machine, address, ty, member));
    }
    match (cells(ir, ty)?, datum.elements()) {
        ((cell_bytes, count), numbers) if numbers.len() == count => machine.store_at(address, cell_bytes, numbers),
        ((cell_bytes, count), _) => machine.store_at(address, cell_bytes, &vec![Scalar::Undefined; count]),
    }
}
