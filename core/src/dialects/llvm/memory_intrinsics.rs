//! The intrinsics that touch memory.

use super::memory::reinterpreted;
use super::types::{INTEGER, POINTER, VALUE, VECTOR};
use super::{footprint, is_packed};
use crate::dialects::arith;
use crate::interpret::{Array, Machine, Semantics, Trap, offset_address};
use crate::ir::signature::{ANY_ATTR, ARRAY, BOOL, FLAG, I32, STRING, many, maybe, one, optional, required};
use crate::ir::{Attr, AttrKind, Effect, Effects, Interfaces, Ir, Op, OpDef, Scalar, Value};
use crate::text::Operand;
use crate::text::{Parser, Syntax};

pub(crate) static MEMCPY: OpDef = OpDef {
    name: "llvm.intr.memcpy",
    summary: "Copies so many bytes from the second address to the first.",
    example: "%size = llvm.mlir.constant(8 : i32) : i32\n\"llvm.intr.memcpy\"(%p, %p, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()",
    operands: &[one("target", POINTER), one("source", POINTER), one("size", INTEGER)],
    attrs: &[required("isVolatile", FLAG)],
    effects: Effects::These(&[Effect::Write(0), Effect::Read(1)]),
    interfaces: Interfaces { slot_access: Some(super::slots::of_copy), ..Interfaces::NONE },
    syntax: Syntax::Generic,
    semantics: Semantics::Execute(|machine, op| {
        let numbers = machine.ints(machine.ir.operands(op))?;
        machine.copy_bytes(numbers[0], numbers[1], numbers[2])
    }),
    ..OpDef::DEFAULT
};

const MASKED_ACCESS: OpDef = OpDef {
    attrs: &[required("alignment", I32)],
    verify: Some(|ir, op| {
        let MaskedAccess { mask, vector, otherwise, .. } = MaskedAccess::of(ir, op);
        let ty = ir.ty(vector);
        match ir.ty(mask) == arith::bool_like(ir, ty) && otherwise.is_none_or(|lanes| ir.ty(lanes) == ty) {
            true if is_packed(ir, ir.element(ty)) => Err("of lanes that are packed into bytes is unsupported".into()),
            true => Ok(()),
            false => Err("needs its mask and its vectors to have one length".into()),
        }
    }),
    semantics: Semantics::Execute(run_masked),
    ..OpDef::DEFAULT
};

pub(crate) static MASKED_LOAD: OpDef = OpDef {
    name: "llvm.intr.masked.load",
    summary: "Reads the lanes that a mask lets through. The others touch no memory, and come from the last operand.",
    example: "%front = llvm.intr.masked.load %p, %mask, %v {alignment = 8 : i32}\n    \
              : (!llvm.ptr, vector<4xi1>, vector<4xf64>) -> vector<4xf64>",
    operands: &[one("address", POINTER), one("mask", VECTOR), optional("lanes to pass through", VECTOR)],
    results: &[one("result", VECTOR)],
    effects: Effects::These(&[Effect::Read(0)]),
    syntax: Syntax::Custom {
        parse: |p, new| {
            let operands = p.separated(Parser::operand)?;
            new.operands = Operand::values(&operands);
            p.attrs(new)?;
            p.expect(":")?;
            p.signature_of(&operands).map(|results| new.results = results)
        },
        print: |p, op| {
            let operands = p.ir.operands(op);
            p.text(" ").values(operands).format(op, "{attrs} : {signature}", &[]);
        },
    },
    ..MASKED_ACCESS
};

pub(crate) static MASKED_STORE: OpDef = OpDef {
    name: "llvm.intr.masked.store",
    summary: "Writes the lanes that a mask lets through. The others touch no memory.",
    example: "llvm.intr.masked.store %v, %p, %mask {alignment = 8 : i32} : vector<4xf64>, vector<4xi1> into !llvm.ptr",
    operands: &[one("value", VECTOR), one("address", POINTER), one("mask", VECTOR)],
    effects: Effects::These(&[Effect::Write(1)]),
    syntax: Syntax::Format(" {0}, {1}, {2}{attrs} : {type 0}, {type 2} into {type 1}"),
    ..MASKED_ACCESS
};

pub(crate) struct MaskedAccess {
    pub address: Value,
    pub mask: Value,
    pub vector: Value,
    pub is_read: bool,
    pub otherwise: Option<Value>,
}

impl MaskedAccess {
    pub fn of(ir: &Ir, op: Op) -> MaskedAccess {
        let operands = ir.operands(op);
        let is_read = ir.is(op, &MASKED_LOAD);
        let (vector, rest) = if is_read { (ir.result(op), operands) } else { (operands[0], &operands[1..]) };
        MaskedAccess { address: rest[0], mask: rest[1], vector, is_read, otherwise: rest.get(2).copied() }
    }
}

fn run_masked(machine: &mut Machine, op: Op) -> Result<(), Trap> {
    let ir = machine.ir;
    let access = MaskedAccess::of(ir, op);
    let element = ir.element(ir.ty(access.vector));
    let size = footprint(ir, element).size;
    let start = machine.int(access.address)?;
    let mask = machine.array(access.mask)?;
    machine.reserve(&mask.shape)?;
    let mut lanes = match if access.is_read { access.otherwise } else { Some(access.vector) } {
        Some(given) => Array::clone(&*machine.array(given)?),
        None => machine.undefined(&mask.shape)?,
    };
    for (index, (flag, lane)) in (0..).zip(mask.elements.iter().zip(&mut lanes.elements)) {
        let address = offset_address(start, index * size);
        match flag {
            Scalar::Int(0) => {}
            Scalar::Undefined => return Err("this depends on an uninitialized lane of its mask".into()),
            _ if access.is_read => {
                *lane = reinterpreted(machine.load_at(address, size, 1)?[0], ir.type_kind(element), size)
            }
            _ => machine.store_at(address, size, &[*lane])?,
        }
    }
    if access.is_read {
        machine.set(access.vector, lanes.into());
    }
    Ok(())
}

pub(crate) static STACK_SAVE: OpDef = OpDef {
    name: "llvm.intr.stacksave",
    summary: "Notes how full the stack is, so that what is put on it from here on can be taken off again.",
    example: "%height = llvm.intr.stacksave : !llvm.ptr",
    results: &[one("result", POINTER)],
    effects: Effects::Unknown,
    syntax: Syntax::Format("{attrs} : {result}"),
    semantics: Semantics::Compute(|machine, _| Ok((machine.stack_height() as i64).into())),
    ..OpDef::DEFAULT
};

pub(crate) static STACK_RESTORE: OpDef = OpDef {
    name: "llvm.intr.stackrestore",
    summary: "Frees all that `llvm.alloca` has made since the `llvm.intr.stacksave` of its operand.",
    example: "%height = llvm.intr.stacksave : !llvm.ptr\nllvm.intr.stackrestore %height : !llvm.ptr",
    operands: &[one("operand", POINTER)],
    effects: Effects::Unknown,
    syntax: Syntax::Format(" {0}{attrs} : {type 0}"),
    semantics: Semantics::Execute(|machine, op| {
        machine.int(machine.ir.operand(op, 0)).map(|height| machine.pop_stack(height as usize))
    }),
    ..OpDef::DEFAULT
};

const BUNDLE_SIZES: &str = "op_bundle_sizes";
const BUNDLE_TAGS: &str = "op_bundle_tags";

pub(crate) static ASSUME: OpDef = OpDef {
    name: "llvm.intr.assume",
    summary: "A promise to LLVM: that a condition holds, or that a pointer is aligned. It does nothing at run time.",
    example: "llvm.intr.assume %flag [\"align\"(%p, %n : !llvm.ptr, i32)] : i1",
    operands: &[one("condition", BOOL), many("facts", VALUE)],
    attrs: &[required(BUNDLE_SIZES, ANY_ATTR), maybe(BUNDLE_TAGS, ARRAY)],
    effects: Effects::Unknown,
    syntax: Syntax::Custom {
        parse: |p, new| {
            p.format(new, " {0}")?;
            let mut sizes = Vec::new();
            if p.eat("[") {
                new.attrs.push((BUNDLE_TAGS, p.cx.make_attr(AttrKind::Array(vec![p.attr()?]))));
                p.format(new, "({typed 1})")?;
                sizes.push(new.operands.len() as i64 - 1);
                p.expect("]").map_err(|error| p.unsupported(error.span, "a second bundle"))?;
            }
            new.attrs.push((BUNDLE_SIZES, p.cx.make_attr(AttrKind::Integers(32, sizes))));
            p.format(new, " : i1{attrs}")
        },
        print: |p, op| {
            let ir = p.ir;
            p.format(op, " {0}", &[]);
            if let Some(tag) = bundle_tag(ir, op) {
                p.text(" [").attr(tag).text("(").typed_values(ir.segment(op, 1)).text(")]");
            }
            p.format(op, " : i1{attrs}", &[BUNDLE_SIZES, BUNDLE_TAGS]);
        },
    },
    verify: Some(|ir, op| match (ir.integers(op, BUNDLE_SIZES), bundle_tag(ir, op), ir.segment(op, 1).len()) {
        ([], None, 0) => Ok(()),
        (&[size], Some(tag), facts @ 1..) if size == facts as i64 && STRING.holds(ir, tag) => Ok(()),
        _ => Err("with bundles other than one that has operands is unsupported".into()),
    }),
    ..OpDef::DEFAULT
};

pub(crate) fn bundle_tag(ir: &Ir, assume: Op) -> Option<Attr> {
    ir.as_array(ir.attr(assume, BUNDLE_TAGS)?)?.first().copied()
}
