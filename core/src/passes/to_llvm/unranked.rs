//! An unranked memref in LLVM: its rank, and a pointer to a ranked descriptor on the stack.

use super::allocation::lasting_point;
use super::descriptor::{plus, times};
use super::{LOWER_CAST, lowered, lowered_type, require_lowerable};
use crate::dialects::llvm::descriptor::SIZES;
use crate::dialects::llvm::{self, build};
use crate::ir::{InsertionPoint, Mixed, Op, Type, Value};
use crate::rewrite::conversion::replace_converted;
use crate::rewrite::{Match, Pattern, Rewriter};

pub(super) const RANK: i64 = 0;
pub(super) const DESCRIPTOR: i64 = 1;

/// A pointer to a copy of the value. The room for it is made at `point`.
pub(super) fn on_stack(rw: &mut Rewriter, value: Value, point: InsertionPoint) -> Value {
    let room = rw.at(point, |rw| build::alloca(rw, rw.ty(value), Mixed::Static(1), None));
    build::store(rw, value, room);
    room
}

/// Any memref, as the rank and the pointer.
pub(super) fn as_unranked(rw: &mut Rewriter, memref: Value, point: InsertionPoint) -> Value {
    let value = lowered(rw, memref);
    let Some(rank) = rw.shape(rw.ty(memref)).map(<[i64]>::len) else { return value };
    let members = [build::int(rw, rank as i64), on_stack(rw, value, point)];
    let empty = build::poison(rw, llvm::struct_type(rw, &rw.types(&members)));
    (0..).zip(members).fold(empty, |so_far, (index, member)| build::with_member(rw, so_far, &[index], member))
}

/// One of the numbers or pointers of the ranked descriptor, which all have 8 bytes.
pub(super) fn load_field(rw: &mut Rewriter, unranked: Value, field: Mixed, ty: Type) -> Value {
    let descriptor = build::member(rw, unranked, &[DESCRIPTOR]);
    let address = build::advanced(rw, descriptor, rw.integer_type(64), field);
    build::load(rw, address, ty)
}

pub(super) static LOWER_MEMREF_CAST: Pattern = Pattern::new(
    "LowerMemRefCast",
    "Puts a descriptor on the stack for an unranked memref, or loads one from there. Any other cast has nothing to do.",
    |rw, op| {
        require_lowerable(rw, op)?;
        let (source, result) = (rw.operand(op, 0), rw.result(op));
        let (value, template) = if rw.is_unranked_memref(rw.ty(result)) {
            let pair = as_unranked(rw, source, lasting_point(rw, op).unwrap_or(rw.insertion_point()));
            (
                pair,
                "A struct's size is fixed, so the descriptor of {} goes on the stack, and {} is its rank and a pointer to it.",
            )
        } else if rw.is_unranked_memref(rw.ty(source)) {
            let pair = lowered(rw, source);
            let descriptor = load_field(rw, pair, Mixed::Static(0), lowered_type(rw, rw.ty(result)));
            (descriptor, "{} points to a descriptor, and {} is loaded from there.")
        } else {
            return LOWER_CAST.rewrite(rw, op);
        };
        rw.explain(template, &[source.into(), result.into()]);
        replace_converted(rw, op, &[value]);
        Ok(())
    },
);

pub(super) static LOWER_RANK: Pattern = Pattern::new(
    "LowerRank",
    "Reads a rank from a memref's type, or from what stands for an unranked one.",
    |rw, op| {
        require_lowerable(rw, op)?;
        let buffer = rw.operand(op, 0);
        let rank = match rw.shape(rw.ty(buffer)).map(<[i64]>::len) {
            Some(rank) => build::int(rw, rank as i64),
            None => {
                let pair = lowered(rw, buffer);
                build::member(rw, pair, &[RANK])
            }
        };
        rw.explain(
            "The rank of {} is in its type or else beside its pointer, so {} comes from there.",
            &[buffer.into(), rank.into()],
        );
        replace_converted(rw, op, &[rank]);
        Ok(())
    },
);

pub(super) fn lower_dim(rw: &mut Rewriter, op: Op) -> Match {
    let [pair, dim] = [0, 1].map(|slot| lowered(rw, rw.operand(op, slot)));
    let field = plus(rw, Mixed::Dynamic(dim), Mixed::Static(SIZES));
    let size = load_field(rw, pair, field, rw.integer_type(64));
    rw.explain(
        "The sizes of {} are in the descriptor that it points to, so {} is loaded.",
        &[rw.operand(op, 0).into(), size.into()],
    );
    replace_converted(rw, op, &[size]);
    Ok(())
}

/// The same memref, with its descriptor copied to new room of so many bytes. Also returns where it was.
fn moved(rw: &mut Rewriter, pair: Value, room: impl FnOnce(&mut Rewriter, Value) -> Value) -> (Value, Value) {
    let rank = build::member(rw, pair, &[RANK]);
    let lists = times(rw, Mixed::Dynamic(rank), Mixed::Static(2 * 8));
    let bytes = plus(rw, lists, Mixed::Static(SIZES * 8));
    let bytes = build::value_of(rw, bytes);
    let new = room(rw, bytes);
    let old = build::member(rw, pair, &[DESCRIPTOR]);
    build::copy_bytes(rw, new, old, bytes);
    (build::with_member(rw, pair, &[DESCRIPTOR], new), old)
}

/// A function's stack ends when it returns, so a descriptor travels to the caller on the heap.
pub(super) fn to_heap(rw: &mut Rewriter, pair: Value, malloc: Op) -> Value {
    let allocate = |rw: &mut Rewriter, bytes| {
        let call = build::call(rw, malloc, &[bytes]);
        rw.result(call)
    };
    moved(rw, pair, allocate).0
}

pub(super) fn from_heap(rw: &mut Rewriter, pair: Value, free: Op) -> Value {
    let (pair, old) = moved(rw, pair, |rw, bytes| build::alloca(rw, rw.integer_type(8), Mixed::Dynamic(bytes), None));
    build::call(rw, free, &[old]);
    pair
}
