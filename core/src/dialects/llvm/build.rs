//! Creating LLVM ops, for passes.

use super::control::{VARARG, is_variadic};
use super::*;
use crate::dialects::arith::bool_like;
use crate::interpret::{FloatPredicate, IntPredicate};
use crate::ir::{Attr, AttrKind, Mixed, NewOp, OpDef, Scalar, Type, Value};
use crate::rewrite::Rewriter;

pub(crate) use crate::dialects::arith::apply;

/// `value` is a number or a vector, of a type that need not be lowered.
pub(crate) fn constant_from(rw: &mut Rewriter, value: Attr) -> Value {
    let ty = rw.attr_type(value).and_then(|ty| lowered_type(rw, ty)).expect("numbers and vectors can be lowered");
    rw.value(NewOp::new(&CONSTANT).attr("value", value).result(ty))
}

/// A scalar, or a vector that holds it in every lane.
pub(crate) fn constant(rw: &mut Rewriter, value: Scalar, ty: Type) -> Value {
    let attr = if rw.is_scalar(ty) { rw.number_attr(value, ty) } else { rw.dense_attr([value], ty) };
    constant_from(rw, attr)
}

pub(crate) fn int(rw: &mut Rewriter, value: i64) -> Value {
    constant_from(rw, rw.i64_attr(value))
}

/// The value, or a new constant.
pub(crate) fn value_of(rw: &mut Rewriter, number: Mixed) -> Value {
    number.as_value().unwrap_or_else(|| int(rw, number.number()))
}

pub(crate) fn poison(rw: &mut Rewriter, ty: Type) -> Value {
    rw.value(NewOp::new(&POISON).result(ty))
}

/// A conversion of each lane to this type.
pub(crate) fn cast(rw: &mut Rewriter, def: &'static OpDef, value: Value, element: Type) -> Value {
    rw.value(NewOp::new(def).operands(&[value]).result(rw.with_element(rw.ty(value), element)))
}

pub(crate) fn compare(rw: &mut Rewriter, predicate: IntPredicate, a: Value, b: Value) -> Value {
    comparison(rw, &ICMP, predicate as i64, [a, b])
}

pub(crate) fn compare_floats(rw: &mut Rewriter, predicate: FloatPredicate, a: Value, b: Value) -> Value {
    comparison(rw, &FCMP, predicate as i64, [a, b])
}

fn comparison(rw: &mut Rewriter, def: &'static OpDef, predicate: i64, [a, b]: [Value; 2]) -> Value {
    let new = NewOp::new(def).operands(&[a, b]).attr("predicate", rw.i64_attr(predicate));
    rw.value(new.result(bool_like(rw, rw.ty(a))))
}

pub(crate) fn select(rw: &mut Rewriter, condition: Value, if_true: Value, if_false: Value) -> Value {
    rw.value(NewOp::new(&SELECT).operands(&[condition, if_true, if_false]).result(rw.ty(if_true)))
}

/// With no position, the container itself.
pub(crate) fn member(rw: &mut Rewriter, container: Value, position: &[i64]) -> Value {
    if position.is_empty() {
        return container;
    }
    let ty = member_type(rw, rw.ty(container), position).expect("the position follows from the type");
    rw.value(NewOp::new(&EXTRACT_VALUE).operands(&[container]).attr(POSITION, rw.integers_attr(position)).result(ty))
}

/// With no position, the value itself.
pub(crate) fn with_member(rw: &mut Rewriter, container: Value, position: &[i64], value: Value) -> Value {
    if position.is_empty() {
        return value;
    }
    let new = NewOp::new(&INSERT_VALUE).operands(&[container, value]).attr(POSITION, rw.integers_attr(position));
    rw.value(new.result(rw.ty(container)))
}

pub(crate) fn lane(rw: &mut Rewriter, vector: Value, index: Mixed) -> Value {
    let index = value_of(rw, index);
    rw.value(NewOp::new(&EXTRACT_ELEMENT).operands(&[vector, index]).result(rw.element(rw.ty(vector))))
}

pub(crate) fn with_lane(rw: &mut Rewriter, vector: Value, index: Mixed, value: Value) -> Value {
    let index = value_of(rw, index);
    apply(rw, &INSERT_ELEMENT, &[vector, value, index])
}

pub(crate) fn shuffle(rw: &mut Rewriter, vectors: [Value; 2], mask: Vec<i64>) -> Value {
    let ty = rw.vector_type(&[mask.len() as i64], rw.element(rw.ty(vectors[0])));
    rw.value(NewOp::new(&SHUFFLE).operands(&vectors).attr(MASK, rw.make_attr(AttrKind::Integers(32, mask))).result(ty))
}

/// The address so many elements on.
pub(crate) fn advanced(rw: &mut Rewriter, pointer: Value, element: Type, count: Mixed) -> Value {
    let count = match count {
        Mixed::Static(0) => return pointer,
        // The attribute holds no larger index.
        Mixed::Static(1..0x1000_0000) => count,
        _ => Mixed::Dynamic(value_of(rw, count)),
    };
    rw.value(describe_gep(rw, pointer, element, &[count]).result(rw.ty(pointer)))
}

pub(crate) fn alloca(rw: &mut Rewriter, element: Type, count: Mixed, alignment: Option<Attr>) -> Value {
    let count = value_of(rw, count);
    let mut new = NewOp::new(&ALLOCA).operands(&[count]).attr(ELEMENT_TYPE_NAME, rw.type_attr(element));
    new.attrs.extend(alignment.map(|alignment| ("alignment", alignment)));
    rw.value(new.result(pointer_type(rw)))
}

/// LLVM takes a vector to be aligned to its whole size, unless it is told that only its lanes are.
fn aligned_as_lanes(rw: &Rewriter, new: NewOp, ty: Type) -> NewOp {
    let row = std::iter::successors(Some(ty), |&ty| member_type(rw, ty, &[0])).last().unwrap_or(ty);
    if rw.is_vector(row) { new.attr("alignment", rw.i64_attr(footprint(rw, rw.element(row)).size)) } else { new }
}

pub(crate) fn load(rw: &mut Rewriter, address: Value, ty: Type) -> Value {
    rw.value(aligned_as_lanes(rw, NewOp::new(&LOAD).operands(&[address]).result(ty), ty))
}

pub(crate) fn store(rw: &mut Rewriter, value: Value, address: Value) {
    rw.create(aligned_as_lanes(rw, NewOp::new(&STORE).operands(&[value, address]), rw.ty(value)));
}

pub(crate) fn address_of(rw: &mut Rewriter, global: Op) -> Value {
    let name = rw.symbol_attr(rw.symbol_text(global));
    rw.value(NewOp::new(&ADDRESS_OF).attr("global_name", name).result(pointer_into(rw, global_space(rw, global))))
}

/// The pointer as one of this type, which may be into another memory space.
pub(crate) fn in_space(rw: &mut Rewriter, pointer: Value, ty: Type) -> Value {
    if rw.ty(pointer) == ty { pointer } else { cast(rw, &ADDRSPACECAST, pointer, ty) }
}

pub(crate) fn copy_bytes(rw: &mut Rewriter, to: Value, from: Value, bytes: Value) {
    let is_volatile = rw.number_attr(Scalar::from_bool(false), rw.integer_type(1));
    rw.create(NewOp::new(&MEMCPY).operands(&[to, from, bytes]).attr("isVolatile", is_volatile));
}

pub(crate) fn call(rw: &mut Rewriter, callee: Op, arguments: &[Value]) -> Op {
    let new = NewOp::new(&CALL).segment(arguments).segment(&[]).results(rw.function_signature(callee).1);
    let mut new = new.attr("callee", rw.symbol_attr(rw.symbol_text(callee)));
    new.attrs.extend(is_variadic(rw, callee).then(|| (VARARG, rw.type_attr(type_of_function(rw, callee)))));
    rw.create(new)
}
