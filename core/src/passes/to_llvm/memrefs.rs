//! Using a buffer: each access becomes address arithmetic.

use super::descriptor::{Descriptor, is_stored_as_it_is, lowered_index};
use super::{lowered, lowered_type, require_lanewise, require_lowerable, rows, unranked};
use crate::dialects::builtin;
use crate::dialects::llvm::build;
use crate::interpret::IntPredicate;
use crate::ir::{DYNAMIC, Ir, List, Mixed, Op, Value};
use crate::rewrite::conversion::replace_converted;
use crate::rewrite::{Match, Pattern, Rewriter};

/// The value of an index constant, which may have been lowered already.
fn constant_behind(ir: &Ir, index: Value) -> Option<i64> {
    let cast = ir.defining_op(index, &builtin::UNREALIZED_CAST).and_then(|cast| ir.operands(cast).first().copied());
    ir.constant_int(cast.unwrap_or(index)).filter(|&number| number != DYNAMIC)
}

/// The address that a load or a store names, by its operands from this one on.
fn address(rw: &mut Rewriter, op: Op, buffer_index: usize) -> Value {
    let entry = |&index: &Value| constant_behind(rw, index).map_or(Mixed::Dynamic(index), Mixed::Static);
    let index: List<_> = rw.operands(op)[buffer_index + 1..].iter().map(entry).collect();
    let descriptor = Descriptor::of(rw, rw.operand(op, buffer_index));
    let index = lowered_index(rw, &index);
    descriptor.address(rw, &index)
}

pub(super) static LOWER_LOAD: Pattern = Pattern::new(
    "LowerLoad",
    "Computes an element's address from the descriptor and the indices, and loads from there.",
    |rw, op| {
        let ty = rw.result_type(op);
        require_lanewise(rw, op, if is_stored_as_it_is(rw, ty) { rw.element(ty) } else { ty })?;
        let address = address(rw, op, 0);
        let number = lowered_type(rw, rw.element(ty));
        let loaded = match is_stored_as_it_is(rw, ty) {
            true => build::load(rw, address, lowered_type(rw, ty)),
            false => rows::from_lanes(rw, ty, |rw, lane| {
                let address = build::advanced(rw, address, number, Mixed::Static(lane));
                build::load(rw, address, number)
            }),
        };
        rw.explain(
            "Each index times its stride says how far into {} the element lies. That gives the address {}, which is loaded from.",
            &[rw.operand(op, 0).into(), address.into()],
        );
        replace_converted(rw, op, &[loaded]);
        Ok(())
    },
);

pub(super) static LOWER_STORE: Pattern = Pattern::new(
    "LowerStore",
    "Computes an element's address from the descriptor and the indices, and stores there.",
    |rw, op| {
        let ty = rw.operand_type(op, 0);
        require_lanewise(rw, op, if is_stored_as_it_is(rw, ty) { rw.element(ty) } else { ty })?;
        let address = address(rw, op, 1);
        let value = lowered(rw, rw.operand(op, 0));
        match is_stored_as_it_is(rw, ty) {
            true => build::store(rw, value, address),
            false => rows::for_each_lane(rw, value, |rw, lane, number| {
                let address = build::advanced(rw, address, rw.ty(number), Mixed::Static(lane));
                build::store(rw, number, address);
            }),
        }
        rw.explain(
            "Each index times its stride says how far into {} the element lies. That gives the address {}, which is stored to.",
            &[rw.operand(op, 1).into(), address.into()],
        );
        replace_converted(rw, op, &[]);
        Ok(())
    },
);

pub(super) static LOWER_DIM: Pattern =
    Pattern::new("LowerDim", "Reads a size from a memref's type or from its descriptor.", lower_dim);

fn lower_dim(rw: &mut Rewriter, op: Op) -> Match {
    require_lowerable(rw, op)?;
    let buffer = rw.operand(op, 0);
    if rw.is_unranked_memref(rw.ty(buffer)) {
        return unranked::lower_dim(rw, op);
    }
    let written = rw.operand(op, 1);
    let descriptor = Descriptor::of(rw, buffer);
    let rank = rw.rank(rw.ty(buffer));
    let known = constant_behind(rw, written).and_then(|dim| usize::try_from(dim).ok()).filter(|&dim| dim < rank);
    let size_of = |rw: &mut Rewriter, dim| {
        let size = descriptor.size(rw, dim);
        build::value_of(rw, size)
    };
    let mut size = size_of(rw, known.unwrap_or(0));
    for other in (1..rank).filter(|_| known.is_none()) {
        let dim = lowered(rw, written);
        let number = build::int(rw, other as i64);
        let other_size = size_of(rw, other);
        let is_meant = build::compare(rw, IntPredicate::Eq, dim, number);
        size = build::select(rw, is_meant, other_size, size);
    }
    rw.explain(
        "The sizes of {} are in its type or else in its descriptor, so {} comes from there.",
        &[buffer.into(), size.into()],
    );
    replace_converted(rw, op, &[size]);
    Ok(())
}
