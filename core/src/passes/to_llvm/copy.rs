//! `memref.copy`, as loops or as a call.

use super::descriptor::{Descriptor, stored_type, times};
use super::library::MEMREF_COPY;
use super::{require_lowerable, unranked};
use crate::dialects::llvm::{self, build};
use crate::dialects::mixed::IndexConstants;
use crate::dialects::{memref, scf};
use crate::ir::{Ir, List, Mixed, NewOp, Op};
use crate::rewrite::conversion::replace_converted;
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};

pub(super) fn is_ranked(ir: &Ir, copy: Op) -> bool {
    ir.operands(copy).iter().all(|&buffer| ir.is_memref(ir.ty(buffer)))
}

pub(crate) static EXPAND_COPY: Pattern =
    Pattern::new("ExpandCopy", "Turns a copy into loops around a load and a store.", |rw, op| {
        require(is_ranked(rw, op), "a buffer's rank is not known")?;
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

pub(super) static LOWER_COPY: Pattern = Pattern::new(
    "LowerCopy",
    "Turns a copy into `memcpy` if both buffers are contiguous, and else into a call of `memrefCopy`.",
    lower_copy,
);

fn lower_copy(rw: &mut Rewriter, op: Op) -> Match {
    require_lowerable(rw, op)?;
    let [from, to] = [0, 1].map(|slot| rw.operand(op, slot));
    let element_bytes = llvm::footprint(rw, stored_type(rw, rw.ty(from))).size;
    let template = if is_ranked(rw, op) && rw.has_identity_layout(rw.ty(from)) && rw.has_identity_layout(rw.ty(to)) {
        let [source, target] = [from, to].map(|buffer| Descriptor::of(rw, buffer));
        let bytes = (0..rw.rank(rw.ty(from))).fold(Mixed::Static(element_bytes), |bytes, dim| {
            let size = source.size(rw, dim);
            times(rw, bytes, size)
        });
        let [target, source, bytes] = [target.aligned(rw), source.aligned(rw), build::value_of(rw, bytes)];
        build::copy_bytes(rw, target, source, bytes);
        "{} and {} have no gaps, so one `memcpy` moves all their bytes."
    } else {
        require(
            rw.is_scalar(rw.element(rw.ty(from))),
            "a copy of vectors with gaps between them needs `convert-to-llvm`",
        )?;
        let copy = MEMREF_COPY.declare(rw, op)?;
        let height = rw.value(NewOp::new(&llvm::STACK_SAVE).result(llvm::pointer_type(rw)));
        let [source, target] = [from, to].map(|buffer| {
            let pair = unranked::as_unranked(rw, buffer, rw.insertion_point());
            unranked::on_stack(rw, pair, rw.insertion_point())
        });
        let size = build::int(rw, element_bytes);
        build::call(rw, copy, &[size, source, target]);
        rw.create(NewOp::new(&llvm::STACK_RESTORE).operands(&[height]));
        "{} or {} may have gaps. So `memrefCopy`, of `mlir-runner`'s library, gets both descriptors and walks them."
    };
    rw.explain(template, &[from.into(), to.into()]);
    replace_converted(rw, op, &[]);
    Ok(())
}
