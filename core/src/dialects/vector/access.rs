//! Plain loads and stores of vectors. They are transfers with no map and no padding, along the buffer's last dimensions.

use super::{MASK, Transfer, VECTOR, lane_count, shape};
use crate::dialects::memref::ALIGNMENT;
use crate::dialects::memref::{self, BYPASS_CAST};
use crate::interpret::Semantics;
use crate::ir::signature::{FLAG, INDEX, MEMREF, many, maybe, one};
use crate::ir::{Context, Effect, Effects, Ir, NewOp, Op, OpDef, Type, Value};
use crate::rewrite::Pattern;
use crate::text::Syntax;

const ACCESS: OpDef = OpDef {
    attrs: &[ALIGNMENT],
    verify: Some(verify),
    patterns: &[&BYPASS_CAST],
    semantics: Semantics::Execute(|machine, op| {
        let transfer = Transfer::of(machine.ir, op);
        transfer.run_from(machine, &machine.ints(&transfer.start)?)
    }),
    ..OpDef::DEFAULT
};

pub(crate) static LOAD: OpDef = OpDef {
    name: "vector.load",
    summary: "Reads a vector from neighbouring elements of a buffer. Unlike a transfer, it has no padding.",
    example: "%both = vector.load %m[%i] : memref<2xf64>, vector<2xf64>",
    operands: &[one("buffer", MEMREF), many("indices", INDEX)],
    results: &[one("result", VECTOR)],
    attrs: &[ALIGNMENT, maybe("nontemporal", FLAG)],
    effects: Effects::These(&[Effect::Read(0)]),
    syntax: Syntax::Format(" {0}[{1}]{attrs} : {type 0}, {result}"),
    ..ACCESS
};

pub(crate) static STORE: OpDef = OpDef {
    name: "vector.store",
    summary: "Writes a vector to neighbouring elements of a buffer.",
    example: "vector.store %v, %row[%i] : memref<4xf64>, vector<4xf64>",
    operands: &[one("value", VECTOR), one("buffer", MEMREF), many("indices", INDEX)],
    attrs: &[ALIGNMENT, maybe("nontemporal", FLAG)],
    effects: Effects::These(&[Effect::Write(1)]),
    syntax: Syntax::Format(" {0}, {1}[{2}]{attrs} : {type 1}, {type 0}"),
    ..ACCESS
};

pub(crate) static MASKED_LOAD: OpDef = OpDef {
    name: "vector.maskedload",
    summary: "Reads the lanes that a mask lets through. The others touch no memory, and come from the last operand.",
    example: "%mask = vector.constant_mask [2] : vector<4xi1>\n%front = vector.maskedload %m[%i], %mask, %v\n    \
              : memref<2xf64>, vector<4xi1>, vector<4xf64> into vector<4xf64>",
    operands: &[one("buffer", MEMREF), many("indices", INDEX), one("mask", MASK), one("lanes to pass through", VECTOR)],
    results: &[one("result", VECTOR)],
    effects: Effects::These(&[Effect::Read(0)]),
    syntax: Syntax::Format(" {0}[{1}], {2}, {3}{attrs} : {type 0}, {type 2}, {type 3} into {result}"),
    patterns: &[&DROP_UNIFORM_MASK, &BYPASS_CAST],
    ..ACCESS
};

pub(crate) static MASKED_STORE: OpDef = OpDef {
    name: "vector.maskedstore",
    summary: "Writes the lanes that a mask lets through. The others touch no memory.",
    example: "%mask = vector.constant_mask [2] : vector<4xi1>\n\
              vector.maskedstore %m[%i], %mask, %v : memref<2xf64>, vector<4xi1>, vector<4xf64>",
    operands: &[one("buffer", MEMREF), many("indices", INDEX), one("mask", MASK), one("value", VECTOR)],
    effects: Effects::These(&[Effect::Write(0)]),
    syntax: Syntax::Format(" {0}[{1}], {2}, {3}{attrs} : {type 0}, {type 2}, {type 3}"),
    patterns: &[&DROP_UNIFORM_MASK, &BYPASS_CAST],
    ..ACCESS
};

/// Any of the four, as a transfer.
pub(super) fn as_transfer(ir: &Ir, op: Op) -> Transfer {
    let buffer_slot = usize::from(ir.is(op, &STORE));
    let is_read = !ir.results(op).is_empty();
    let (mask, last) = match ir.info(op).operands.len() {
        4 => (Some(ir.segment(op, 2)[0]), ir.segment(op, 3)[0]),
        _ => (None, ir.operand(op, 0)),
    };
    let vector = if is_read { ir.result(op) } else { last };
    let plain = Transfer::of_rows(ir, ir.operand(op, buffer_slot), ir.segment(op, buffer_slot + 1), vector, is_read);
    Transfer { mask, padding: mask.filter(|_| is_read).map(|_| last), ..plain }
}

/// Whether it moves one element of a buffer of vectors, as `memref.load` and `memref.store` do.
pub(crate) fn moves_one_element(ir: &Ir, transfer: &Transfer) -> bool {
    ir.is_vector(ir.element(ir.ty(transfer.buffer)))
}

fn verify(ir: &Ir, op: Op) -> Result<(), String> {
    let transfer = as_transfer(ir, op);
    let [buffer, vector] = [transfer.buffer, transfer.vector].map(|value| ir.ty(value));
    let has_other_shape = |mask| shape(ir, ir.ty(mask)) != shape(ir, vector);
    if transfer.mask.is_some_and(has_other_shape) || transfer.padding.is_some_and(|lanes| ir.ty(lanes) != vector) {
        return Err("needs its mask and its vectors to have one shape".into());
    }
    if moves_one_element(ir, &transfer) && transfer.mask.is_none() {
        return memref::verify_access(ir, buffer, transfer.start.len(), vector);
    }
    memref::verify_access(ir, buffer, transfer.start.len(), ir.element(vector))?;
    verify_rows(ir, buffer, vector)
}

pub(crate) fn verify_rows(cx: &Context, buffer: Type, vector: Type) -> Result<(), String> {
    if cx.rank(vector) > cx.rank(buffer) {
        return Err("of a vector with more dimensions than its buffer is unsupported".into());
    }
    let is_dense = cx.is_strided(buffer) && cx.layout(buffer).strides.last().is_none_or(|&stride| stride == 1);
    match is_dense || lane_count(shape(cx, vector)) == 1 {
        true => Ok(()),
        false => Err("along a last dimension whose stride is not 1 is unsupported".into()),
    }
}

/// Whether all lanes of a mask are set, or none.
pub(super) fn uniform_mask(ir: &Ir, mask: Value) -> Option<bool> {
    ir.constant_int(mask).map(|flag| flag != 0)
}

static DROP_UNIFORM_MASK: Pattern = Pattern::new(
    "DropUniformMask",
    "Turns a masked access into a plain one if all lanes are set, and removes it if none is.",
    |rw, op| {
        let Transfer { buffer, start, vector, padding, mask, .. } = as_transfer(rw, op);
        let (mask, is_set) = mask
            .and_then(|mask| Some((mask, uniform_mask(rw, mask)?)))
            .ok_or("its mask is no constant of equal lanes")?;
        let template = if is_set {
            "Every lane of {} is set, so a plain access will do."
        } else {
            "No lane of {} is set, so no memory is touched."
        };
        rw.explain(template, &[mask.into()]);
        let plain = match padding {
            Some(_) => NewOp::new(&LOAD).result(rw.ty(vector)),
            None => NewOp::new(&STORE).operands(&[vector]),
        };
        let plain = is_set.then(|| rw.create(plain.operands(&[buffer]).operands(&start)));
        rw.replace_op(op, &plain.map_or(padding.into_iter().collect(), |plain| rw.results(plain)));
        Ok(())
    },
);
