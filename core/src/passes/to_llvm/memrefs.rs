//! Using a buffer: each access becomes address arithmetic, and each view another descriptor.

use super::descriptor::{Descriptor, describe, describe_fixed, is_stored_as_it_is, lowered_index, times};
use super::{lowered, lowered_type, require_lanewise, rows};
use crate::dialects::llvm::build;
use crate::dialects::mixed::IndexConstants;
use crate::dialects::{memref, scf};
use crate::interpret::IntPredicate;
use crate::ir::{List, Mixed, Op, Value, Window};
use crate::rewrite::conversion::replace_converted;
use crate::rewrite::{Match, Pattern, Rewriter, Term};

/// The address that a load or a store names, by its operands from this one on.
fn address(rw: &mut Rewriter, op: Op, buffer_index: usize) -> Value {
    let index: List<_> = rw.operands(op)[buffer_index + 1..].iter().copied().map(Mixed::Dynamic).collect();
    let descriptor = Descriptor::of(rw, rw.operand(op, buffer_index));
    let index = lowered_index(rw, &index);
    let index: List<_> = index.iter().map(|entry| entry.folded(rw)).collect();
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

pub(crate) static EXPAND_COPY: Pattern =
    Pattern::new("ExpandCopy", "Turns a copy into loops around a load and a store.", |rw, op| {
        let from = rw.operand(op, 0);
        let to = rw.operand(op, 1);
        let mut constants = IndexConstants::default();
        let sizes: List<_> = (0..rw.rank(rw.ty(from))).map(|dim| memref::size(rw, from, dim)).collect();
        let bounds = |size| [Mixed::Static(0), size, Mixed::Static(1)].map(|number| constants.value(rw, number));
        let mut index = List::new();
        for [lower, upper, step] in sizes.into_iter().map(bounds).collect::<List<_>>() {
            let (iv, body) = scf::build_for(rw, lower, upper, step);
            index.push(iv);
            rw.set_insertion_point(body);
        }
        let element = memref::load(rw, from, &index);
        memref::store(rw, element, to, &index);
        rw.explain(
            "A nest of {} now copies {} to {}, an element at a time.",
            &[Term::Count(index.len(), "loop"), from.into(), to.into()],
        );
        rw.erase_op(op);
        Ok(())
    });

pub(super) static LOWER_DIM: Pattern =
    Pattern::new("LowerDim", "Reads a size from a memref's type or from its descriptor.", lower_dim);

fn lower_dim(rw: &mut Rewriter, op: Op) -> Match {
    let buffer = rw.operand(op, 0);
    let dim = lowered(rw, rw.operand(op, 1));
    let descriptor = Descriptor::of(rw, buffer);
    let rank = rw.rank(rw.ty(buffer));
    let known = rw.constant_int(dim).and_then(|dim| usize::try_from(dim).ok()).filter(|&dim| dim < rank);
    let size_of = |rw: &mut Rewriter, dim| {
        let size = descriptor.size(rw, dim);
        build::value_of(rw, size)
    };
    let mut size = size_of(rw, known.unwrap_or(0));
    for other in (1..rank).filter(|_| known.is_none()) {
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

pub(super) static LOWER_SUBVIEW: Pattern = Pattern::new(
    "LowerSubview",
    "Builds a descriptor with the same pointers, and another offset, sizes and strides.",
    |rw, op| {
        let source = rw.operand(op, 0);
        let window = Window::of(rw, op);
        let kept = memref::kept_dims(rw, op).ok_or("its result does not fit its window")?;
        let descriptor = Descriptor::of(rw, source);
        let pointers = [descriptor.allocated(rw), descriptor.aligned(rw)];
        let [offsets, sizes, steps] =
            [window.offsets, window.sizes, window.strides].map(|list| lowered_index(rw, &list));
        let offset = descriptor.position(rw, &offsets);
        let stride = |&dim: &usize| {
            let stride = descriptor.stride(rw, dim);
            times(rw, steps[dim], stride)
        };
        let (strides, sizes): (List<_>, List<_>) =
            (kept.iter().map(stride).collect(), kept.iter().map(|&dim| sizes[dim]).collect());
        let view = describe(rw, rw.result_type(op), pointers, offset, &sizes, &strides);
        rw.explain(
            "Nothing is copied: {} is a descriptor with the pointers of {}, and an offset, sizes and strides of its own.",
            &[rw.result(op).into(), source.into()],
        );
        replace_converted(rw, op, &[view]);
        Ok(())
    },
);

pub(super) static LOWER_TYPE_CAST: Pattern = Pattern::new(
    "LowerTypeCast",
    "Builds a descriptor with the same pointers, which counts vectors and not numbers.",
    |rw, op| {
        let descriptor = Descriptor::of(rw, rw.operand(op, 0));
        let pointers = [descriptor.allocated(rw), descriptor.aligned(rw)];
        let view = describe_fixed(rw, rw.result_type(op), pointers);
        rw.explain(
            "A pointer has no type, so {} is a descriptor with the pointers of {}.",
            &[rw.result(op).into(), rw.operand(op, 0).into()],
        );
        replace_converted(rw, op, &[view]);
        Ok(())
    },
);
