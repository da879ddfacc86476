//! Stack memory, loads and stores.

use std::rc::Rc;

use super::attributes::{unit, unsupported};
use super::constants::weight;
use super::slots;
use super::{
    INTEGER, POINTER, VALUE, footprint, is_llvm_type, is_packed, member_count, member_offset, member_type, only_default,
};
use crate::dialects::memref::ALIGNMENT;
use crate::interpret::{Array, Datum, Machine, Semantics, Storage, Trap, offset_address};
use crate::ir::signature::{AttrSpec, Constraint, one, required};
use crate::ir::{Attr, Context, Effect, Effects, Interfaces, Ir, List, Op, OpDef, Scalar, Type, TypeKind};
use crate::text::Syntax;

pub(super) const ELEMENT_TYPE_NAME: &str = "elem_type";
pub(super) const ELEMENT_TYPE: AttrSpec = required(ELEMENT_TYPE_NAME, STORED_TYPE);
pub(super) const STORED_TYPE: Constraint<Attr> =
    Constraint::new("an LLVM type", |cx, attr| cx.as_type(attr).is_some_and(|ty| is_llvm_type(cx, ty)));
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
            new.attrs.push((ELEMENT_TYPE_NAME, p.cx.type_attr(p.ty()?)));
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
        promotable: Some(&slots::PROMOTABLE),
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
    interfaces: Interfaces { slot_access: Some(slots::of_load), ..Interfaces::NONE },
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
    interfaces: Interfaces { slot_access: Some(slots::of_store), ..Interfaces::NONE },
    syntax: Syntax::Format(" {0}, {1}{attrs} : {type 0}, {type 1}"),
    semantics: Semantics::Execute(|machine, op| {
        let ir = machine.ir;
        let value = machine.ir.operand(op, 0);
        machine.reserve(&[weight(ir, ir.ty(value)) - 1])?;
        store(machine, machine.int(ir.operand(op, 1))?, ir.ty(value), &machine.get(value).clone())
    }),
    ..OpDef::DEFAULT
};

/// The size of each cell that a scalar or a vector takes in memory, and how many there are.
fn cells(cx: &Context, ty: Type) -> (i64, usize) {
    match packed_bits(cx, ty) {
        Some(bits) => (1, (weight(cx, ty) as usize * bits).div_ceil(8)),
        None => (footprint(cx, cx.element(ty)).size, weight(cx, ty) as usize),
    }
}

/// The width of each lane, for a vector whose bits are packed into bytes.
fn packed_bits(cx: &Context, ty: Type) -> Option<usize> {
    (cx.is_vector(ty) && is_packed(cx, cx.element(ty))).then(|| cx.type_kind(cx.element(ty)).bits() as usize)
}

/// The same run of bits, cut into so many integers of another width. One with an undefined bit is undefined.
fn regrouped(numbers: &[Scalar], from: usize, to: usize, count: usize) -> List<Scalar> {
    let bit = |at: usize| match numbers.get(at / from) {
        Some(Scalar::Undefined) => None,
        number => Some(number.map_or(0, |number| number.to_bits() >> (at % from) & 1)),
    };
    let number = |index: usize| (0..to).try_fold(0, |bits, place| Some(bits | bit(index * to + place)? << place));
    (0..count).map(|index| number(index).map_or(Scalar::Undefined, |bits| Scalar::Int(bits as i64))).collect()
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
    let (cell_bytes, count) = cells(ir, ty);
    let kind = ir.type_kind(ir.element(ty));
    let mut numbers = machine.load_at(address, cell_bytes, count)?;
    if let Some(bits) = packed_bits(ir, ty) {
        numbers = regrouped(&numbers, 8, bits, weight(ir, ty) as usize);
    }
    numbers.iter_mut().for_each(|number| *number = reinterpreted(*number, kind, cell_bytes));
    Ok(ir.shape(ty).map_or(Datum::Scalar(numbers[0]), |shape| Array::cycling(shape, &numbers).into()))
}

/// What was stored as a float may be loaded as an integer, and the other way round.
pub(super) fn reinterpreted(number: Scalar, wanted: &TypeKind, bytes: i64) -> Scalar {
    match (number, wanted.float_format(), bytes) {
        (Scalar::Int(bits), ..) => Scalar::decode(bits as u64, wanted),
        (Scalar::Float(_), None, 8) => Scalar::decode(number.encode(&TypeKind::F64), wanted),
        (Scalar::Float(_), None, 4) => Scalar::decode(number.encode(&TypeKind::F32), wanted),
        // A cell of two bytes does not say which of the two formats it holds.
        (Scalar::Float(_), None, _) => Scalar::Undefined,
        _ => number,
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
    let (cell_bytes, count) = cells(ir, ty);
    match (packed_bits(ir, ty), datum.elements()) {
        (_, numbers) if numbers.len() as i64 != weight(ir, ty) => {
            machine.store_at(address, cell_bytes, &vec![Scalar::Undefined; count])
        }
        (Some(bits), numbers) => machine.store_at(address, 1, &regrouped(numbers, bits, 8, count)),
        (None, numbers) => machine.store_at(address, cell_bytes, numbers),
    }
}
