//! Simplifying slices.

use super::{
    EXTRACT_SLICE, INSERT_SLICE, PARALLEL_INSERT_SLICE, cast, is_insertion, part_and_whole, shape_of, slice_of, uncast,
};
use crate::dialects::{arith, memref::may_agree};
use crate::ir::{DYNAMIC, Folded, InsertionPoint, Ir, List, Mixed, Op, OpDef, Slice, Value, Window};
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};

pub(super) static WHOLE_SLICE: Pattern =
    Pattern::fold("FoldWholeSlice", "A slice that covers everything is the whole tensor.", |ir, op| {
        let [part, whole] = part_and_whole(ir, op);
        (ir.ty(part) == ir.ty(whole) && Window::of(ir, op).is_whole(shape_of(ir, whole)))
            .then(|| Folded::value(ir.operand(op, 0)))
    });

pub(super) static CONSTANT_SLICE: Pattern =
    Pattern::fold("FoldSliceOfSplat", "Any slice of equal elements has those elements.", |ir, op| {
        let element = ir.as_splat(ir.constant(ir.operand(op, 0))?)?;
        let ty = Some(ir.result_type(op)).filter(|&ty| arith::can_be_constant(ir, ty))?;
        Some(Folded::Constant(&arith::CONSTANT, ir.dense_attr([element], ty)))
    });

/// The op of this kind that made the tensor, if it has the same window as `op`.
fn at_same_window(ir: &Ir, op: Op, tensor: Value, def: &'static OpDef) -> Option<Op> {
    ir.defining_op(tensor, def).filter(|&other| Window::of(ir, other) == Window::of(ir, op))
}

pub(super) static SLICE_JUST_INSERTED: Pattern =
    Pattern::fold("FoldSliceJustInserted", "A slice from where one was just inserted is that one.", |ir, op| {
        let inserted = ir.operand(at_same_window(ir, op, ir.operand(op, 0), &INSERT_SLICE)?, 0);
        (ir.ty(inserted) == ir.result_type(op) && !Window::of(ir, op).may_repeat(ir)).then(|| Folded::value(inserted))
    });

pub(super) static SLICE_PUT_BACK: Pattern =
    Pattern::fold("FoldSlicePutBack", "Putting a slice back where it came from changes nothing.", |ir, op| {
        let [part, whole] = part_and_whole(ir, op);
        let is_put_back =
            at_same_window(ir, op, part, &EXTRACT_SLICE).is_some_and(|taken| ir.operand(taken, 0) == whole);
        (is_put_back || shape_of(ir, part).contains(&0)).then(|| Folded::value(whole))
    });

pub(super) static OVERWRITTEN_SLICE: Pattern =
    Pattern::new("SkipOverwrittenSlice", "Looks past an insertion whose slice this one replaces.", |rw, op| {
        let earlier = at_same_window(rw, op, rw.operand(op, 1), &INSERT_SLICE)
            .ok_or("its destination has nothing inserted at the same place")?;
        rw.explain(
            "This replaces all that was inserted for {}, so it can start from {}.",
            &[rw.result(earlier).into(), rw.operand(earlier, 1).into()],
        );
        rw.set_operand(op, 1, rw.operand(earlier, 1));
        Ok(())
    });

pub(super) static SHARPEN_SLICE: Pattern = Pattern::new(
    "SharpenSlice",
    "Writes constant operands into a slice's window, and looks past casts, so that its types say more.",
    sharpen_slice,
);

fn sharpen_slice(rw: &mut Rewriter, op: Op) -> Match {
    let Slice { window: before, kept_dims } = slice_of(rw, op);
    let [part, old_whole] = part_and_whole(rw, op);
    let whole = uncast(rw, old_whole);
    let source = if is_insertion(rw, op) { uncast(rw, part) } else { part };
    let mut window = before.folded(rw);
    for (&dim, &size) in kept_dims.iter().zip(shape_of(rw, source)) {
        if size != DYNAMIC && window.sizes[dim].as_value().is_some() {
            window.sizes[dim] = Mixed::Static(size);
        }
    }
    require(window != before || whole != old_whole, "no operand is a constant, and no cast hides anything")?;
    window.check_within(shape_of(rw, whole)).map_err(|why| format!("it {why}"))?;
    let shape: List<_> = kept_dims.iter().map(|&dim| window.sizes[dim].number()).collect();
    require(may_agree(&shape, shape_of(rw, source)), "its sizes contradict its source's")?;
    let ty = rw.tensor_like(rw.ty(part), &shape);
    rw.explain("What is known of this {} moves into its window, and its slice is a {}.", &[op.into(), Term::Type(ty)]);
    if let Some(collector) = rw.parent(op).filter(|_| rw.is(op, &PARALLEL_INSERT_SLICE)) {
        let source = rw.at(InsertionPoint::Before(collector), |rw| cast(rw, source, ty));
        let heir = rw.create(window.describe(rw, &PARALLEL_INSERT_SLICE, &[source, whole]));
        rw.note_heir(op, heir);
        rw.erase_op(op);
        return Ok(());
    }
    let sharper = match is_insertion(rw, op) {
        true => {
            let source = cast(rw, source, ty);
            super::insert_slice(rw, source, whole, &window)
        }
        false => rw.value(window.describe(rw, &EXTRACT_SLICE, &[whole]).result(ty)),
    };
    let result = cast(rw, sharper, rw.result_type(op));
    rw.replace_op(op, &[result]);
    Ok(())
}
