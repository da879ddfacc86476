//! Buffers on the heap and on the stack.

use rustc_hash::FxHashSet;

use super::descriptor::{Descriptor, combine, describe, lowered_index, plus, stored_type, times};
use super::library::{FREE, MALLOC};
use super::require_lowerable;
use crate::dialects::builtin::UNREALIZED_CAST;
use crate::dialects::llvm::{self, build};
use crate::dialects::memref;
use crate::ir::Mixed::{self, Dynamic, Static};
use crate::ir::{Block, InsertionPoint, Ir, List, NewOp, Op, Traits, Value};
use crate::rewrite::conversion::replace_converted;
use crate::rewrite::{Match, Pattern, Rewriter, Term};

/// The numbers of a new buffer.
struct Extent {
    offset: Mixed,
    sizes: List<Mixed>,
    strides: List<Mixed>,
    /// How many elements it needs room for, gaps included.
    count: Mixed,
}

impl Extent {
    fn of(rw: &mut Rewriter, op: Op, layout: Option<List<Mixed>>) -> Extent {
        let ty = rw.result_type(op);
        let sizes = lowered_index(rw, &Mixed::join(rw.shape(ty).unwrap_or_default(), rw.segment(op, 0)));
        let Some(layout) = layout else {
            let mut strides = List::new();
            let mut count = Static(1);
            for &size in sizes.iter().rev() {
                strides.insert(0, count);
                count = times(rw, count, size);
            }
            return Extent { offset: Static(0), sizes, strides, count };
        };
        let mut strides = lowered_index(rw, &layout);
        let offset = strides.remove(0);
        let mut count = plus(rw, offset, Static(1));
        for (&size, &stride) in sizes.iter().zip(&strides) {
            let last = plus(rw, size, Static(-1));
            let reach = match times(rw, last, stride) {
                Static(reach) => Static(reach.max(0)),
                reach => combine(rw, &llvm::SMAX, reach, Static(0)),
            };
            count = plus(rw, count, reach);
        }
        Extent { offset, sizes, strides, count }
    }

    fn replace(&self, rw: &mut Rewriter, op: Op, pointers: [Value; 2]) {
        let descriptor = describe(rw, rw.result_type(op), pointers, self.offset, &self.sizes, &self.strides);
        replace_converted(rw, op, &[descriptor]);
    }
}

/// Calls `malloc`. For an alignment it asks for more, and skips the first few bytes. Returns both pointers.
fn on_heap(rw: &mut Rewriter, op: Op, malloc: Op, count: Mixed) -> [Value; 2] {
    let alignment = rw.attr(op, "alignment").and_then(|attr| rw.as_integer(attr)).filter(|&bytes| bytes > 1);
    let bytes = times(rw, count, Static(llvm::footprint(rw, stored_type(rw, rw.result_type(op))).size));
    let bytes = plus(rw, bytes, Static(alignment.unwrap_or(0)));
    let bytes = build::value_of(rw, bytes);
    let call = build::call(rw, malloc, &[bytes]);
    let allocated = rw.result(call);
    let Some(alignment) = alignment else { return [allocated; 2] };
    let address = build::cast(rw, &llvm::PTRTOINT, allocated, rw.integer_type(64));
    let negated = combine(rw, &llvm::SUB, Static(0), Dynamic(address));
    let skipped = combine(rw, &llvm::AND, negated, Static(alignment - 1));
    [allocated, build::advanced(rw, allocated, rw.integer_type(8), skipped)]
}

pub(super) static LOWER_ALLOC: Pattern = Pattern::new(
    "LowerAlloc",
    "Turns an allocation into a call of `malloc`, and builds the memref's descriptor.",
    |rw, op| {
        require_lowerable(rw, op)?;
        let layout = memref::allocated_layout(rw, op)?;
        let malloc = MALLOC.declare(rw, op)?;
        let extent = Extent::of(rw, op, layout);
        let pointers = on_heap(rw, op, malloc, extent.count);
        rw.explain(
            "`malloc` returns {}, a bare pointer. So {} becomes a descriptor: a struct with that, an offset, sizes and strides.",
            &[pointers[0].into(), rw.result(op).into()],
        );
        extent.replace(rw, op, pointers);
        Ok(())
    },
);

pub(super) static LOWER_DEALLOC: Pattern =
    Pattern::new("LowerDealloc", "Hands the pointer in a memref's descriptor to `free`.", |rw, op| {
        require_lowerable(rw, op)?;
        let free = FREE.declare(rw, op)?;
        let buffer = rw.operand(op, 0);
        let allocated = Descriptor::of(rw, buffer).allocated(rw);
        let allocated = build::in_space(rw, allocated, llvm::pointer_type(rw));
        build::call(rw, free, &[allocated]);
        rw.explain(
            "The descriptor of {} still has the pointer that `malloc` returned, and `free` gets that.",
            &[buffer.into()],
        );
        replace_converted(rw, op, &[]);
        Ok(())
    });

pub(super) static LOWER_ALLOCA: Pattern = Pattern::new(
    "LowerAlloca",
    "Makes room on the stack and builds the memref's descriptor, in such a way that a loop does not fill the stack.",
    lower_alloca,
);

fn lower_alloca(rw: &mut Rewriter, op: Op) -> Match {
    require_lowerable(rw, op)?;
    let buffer = rw.result(op);
    let layout = memref::allocated_layout(rw, op)?;
    let entry = reusable_in(rw, op);
    let heap = match entry {
        Some(_) if !rw.operands(op).is_empty() => Some(FREE.find(rw, op).and_then(|_| MALLOC.declare(rw, op))?),
        _ => None,
    };
    let extent = Extent::of(rw, op, layout);
    let element = stored_type(rw, rw.ty(buffer));
    let (pointers, template) = if let Some((entry, malloc)) = entry.zip(heap) {
        let free = FREE.declare(rw, op)?;
        let pointers = on_heap(rw, op, malloc, extent.count);
        free_when_replaced(rw, op, entry, free, pointers[0]);
        (
            pointers,
            "The size of {} is computed, and a loop could fill the stack with it. So {} comes from `malloc`, and is freed when the next one comes.",
        )
    } else {
        let alignment = rw.attr(op, "alignment").and_then(|attr| rw.as_integer(attr)).map(|bytes| rw.i64_attr(bytes));
        let start = entry.and_then(|entry| rw.first_op(entry));
        let room = rw.at(start.map_or(rw.insertion_point(), InsertionPoint::Before), |rw| {
            build::alloca(rw, element, extent.count, alignment)
        });
        let template = match entry {
            Some(_) => {
                "{} becomes a descriptor around {}, which stands at the start of the function so that a loop reuses it."
            }
            None => "{} becomes a descriptor around {}, which is room on the stack.",
        };
        ([room; 2], template)
    };
    rw.explain(template, &[buffer.into(), Term::Value(pointers[0])]);
    extent.replace(rw, op, pointers);
    Ok(())
}

/// Stack memory lasts until its function returns, and outside the entry block an op may run again and again. This is
/// that block, if room that is made there will do for every run.
fn reusable_in(ir: &Ir, op: Op) -> Option<Block> {
    entry_block(ir, op).filter(|&entry| ir.block_of(op) != Some(entry) && !outlives_its_iteration(ir, ir.result(op)))
}

pub(super) fn lasting_point(ir: &Ir, op: Op) -> Option<InsertionPoint> {
    ir.first_op(reusable_in(ir, op)?).map(InsertionPoint::Before)
}

pub(super) fn entry_block(ir: &Ir, op: Op) -> Option<Block> {
    ir.body(ir.enclosing(op, Traits::FUNCTION)?)
}

/// Whether a buffer may still be used after its op has run again. For that, it or a view of it must pass through a
/// block's argument.
fn outlives_its_iteration(ir: &Ir, buffer: Value) -> bool {
    let mut pending = vec![buffer];
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        for user in ir.users(value).filter(|&user| seen.insert(user)) {
            if ir.has(user, Traits::TERMINATOR) || ir.is(user, &llvm::STORE) && ir.operand(user, 0) == value {
                return true;
            }
            let may_point = |&result: &Value| {
                ir.is(user, &UNREALIZED_CAST) || !ir.is_scalar(ir.ty(result)) && !ir.is_vector(ir.ty(result))
            };
            pending.extend(ir.results(user).into_iter().filter(may_point));
        }
    }
    false
}

/// Keeps the pointer on the stack, and frees it when the op runs again or the function returns.
fn free_when_replaced(rw: &mut Rewriter, op: Op, entry: Block, free: Op, allocated: Value) {
    let pointer = llvm::pointer_type(rw);
    let slot = rw.at(rw.first_op(entry).map_or(InsertionPoint::End(entry), InsertionPoint::Before), |rw| {
        let slot = build::alloca(rw, pointer, Static(1), None);
        let null = rw.value(NewOp::new(&llvm::ZERO).result(pointer));
        build::store(rw, null, slot);
        slot
    });
    let blocks = rw.block_owner(entry).into_iter().flat_map(|function| rw.blocks_in(function));
    let returns: List<_> =
        blocks.filter_map(|block| rw.last_op(block)).filter(|&end| rw.has(end, Traits::RETURN)).collect();
    for user in returns.into_iter().chain([op]) {
        rw.set_insertion_point(InsertionPoint::Before(user));
        let earlier = build::load(rw, slot, pointer);
        build::call(rw, free, &[earlier]);
    }
    build::store(rw, allocated, slot);
}
