//! Making a buffer like another, for passes.

use super::{ALLOC, COPY, allocation, may_cast};
use crate::dialects::shaped;
use crate::ir::{Context, DYNAMIC, Layout, List, NewOp, Type, Value, WrittenLayout};
use crate::rewrite::Rewriter;

/// With the sizes, the elements and the memory space of a ranked memref.
pub(crate) fn contiguous(cx: &Context, ty: Type) -> Type {
    cx.memref_like(ty, cx.shape(ty).unwrap_or_default(), WrittenLayout::Identity)
}

/// The type that any strided buffer of these sizes can be cast to.
pub(crate) fn fully_dynamic(cx: &Context, ty: Type) -> Type {
    match cx.shape(ty) {
        Some(shape) => cx.memref_like(
            ty,
            shape,
            WrittenLayout::Strided(Layout { strides: vec![DYNAMIC; shape.len()], offset: DYNAMIC }),
        ),
        None => ty,
    }
}

/// Whether a cast is right for every buffer of the first type. One that only may be right would trust a guess.
pub(crate) fn is_safe_cast(cx: &Context, from: Type, to: Type) -> bool {
    let has_layout = || {
        let (known, claimed) = (cx.layout(from), cx.layout(to));
        let pairs = known.strides.iter().zip(&claimed.strides).chain([(&known.offset, &claimed.offset)]);
        let is_open = |claimed: i64| claimed == DYNAMIC && !cx.has_identity_layout(to);
        cx.has_identity_layout(from) && cx.has_identity_layout(to) || { pairs }
            .all(|(&known, &claimed)| is_open(claimed) || known == claimed && known != DYNAMIC)
    };
    from == to || may_cast(cx, from, to) && (cx.is_unranked_memref(to) || cx.is_memref(from) && has_layout())
}

/// What to allocate for a new buffer of this type, if its type says enough.
pub(crate) fn allocated_type(cx: &Context, ty: Type) -> Option<Type> {
    let plain = cx.is_memref(ty).then(|| contiguous(cx, ty))?;
    if is_safe_cast(cx, plain, ty) { Some(plain) } else { (cx.layout_symbol_count(ty) == 0).then_some(ty) }
}

pub(crate) fn copy(rw: &mut Rewriter, from: Value, to: Value) {
    rw.create(NewOp::new(&COPY).operands(&[from, to]));
}

/// A new buffer of a type from [`allocated_type`], which holds what a ranked one does.
pub(crate) fn allocate_copy(rw: &mut Rewriter, source: Value, ty: Type) -> Value {
    let open: List<_> =
        (0..rw.rank(ty)).filter(|&dim| rw.shape(ty).is_some_and(|shape| shape[dim] == DYNAMIC)).collect();
    let sizes: List<_> = open.into_iter().map(|dim| shaped::size(rw, source, dim).to_value(rw)).collect();
    let buffer = rw.value(allocation(&ALLOC, ty, &sizes));
    copy(rw, source, buffer);
    buffer
}
