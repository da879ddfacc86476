//! The offsets, sizes and strides that a memref's type leaves open, but that are the same in every run.
//!
//! Bufferization gives a function's arguments fully dynamic strides, though most callers pass contiguous buffers. A module
//! is a whole program, so all callers are known. This is constant propagation on layouts: optimistic, and through calls.

use crate::analysis::handovers::Handovers;
use crate::analysis::order::ProgramOrder;
use crate::ir::symbols::SymbolTable;
use crate::ir::{DYNAMIC, Ir, Op, Traits, Type, Value, ViewLike, static_product};
use rustc_hash::{FxHashMap, FxHashSet};

/// An offset, the sizes and then the strides. Each may be [`DYNAMIC`].
pub(super) type Numbers = Vec<i64>;

pub(super) fn of_type(ir: &Ir, memref: Type) -> Numbers {
    let layout = ir.layout(memref);
    [&[layout.offset], ir.shape(memref).unwrap_or_default(), &layout.strides].concat()
}

/// A memref that is missing here has no more than its type says.
pub(super) fn infer(ir: &Ir, symbols: &SymbolTable, ops: &[Op]) -> FxHashMap<Value, Numbers> {
    let flows = flows(ir, symbols, ops);
    let receivers: FxHashSet<_> = flows.values().flatten().copied().collect();
    let mut pending: Vec<_> = flows.keys().copied().filter(|source| !receivers.contains(source)).collect();
    let mut known: FxHashMap<_, _> = pending.iter().map(|&source| (source, of_type(ir, ir.ty(source)))).collect();
    while let Some(source) = pending.pop() {
        for &receiver in flows.get(&source).into_iter().flatten() {
            let mut numbers = received(ir, receiver, &known[&source]);
            let earlier = known.get(&receiver);
            for (number, &other) in numbers.iter_mut().zip(earlier.into_iter().flatten()) {
                if *number != other {
                    *number = DYNAMIC;
                }
            }
            if earlier != Some(&numbers) {
                known.insert(receiver, numbers);
                pending.push(receiver);
            }
        }
    }
    known.retain(|value, _| receivers.contains(value));
    known
}

/// For each memref, those that it becomes. One that is named here comes from nowhere else.
fn flows(ir: &Ir, symbols: &SymbolTable, ops: &[Op]) -> FxHashMap<Value, Vec<Value>> {
    let mut flows = FxHashMap::<_, Vec<_>>::default();
    let is_open = |ty: Type| ir.is_memref(ty) && of_type(ir, ty).contains(&DYNAMIC);
    if !ops.iter().any(|&op| ir.owned_values(op).any(|value| is_open(ir.ty(value)))) {
        return flows;
    }
    let mut connect = |sources: &[Value], receivers: &[Value]| {
        for (&source, &receiver) in sources.iter().zip(receivers) {
            if ir.is_memref(ir.ty(source)) && is_open(ir.ty(receiver)) {
                flows.entry(source).or_default().push(receiver);
            }
        }
    };
    for &op in ops {
        if ir.has(op, Traits::FUNCTION) {
            let order = ProgramOrder::new(ir, op);
            let handovers = Handovers::new(ir, &order, is_open);
            for inner in order.ops() {
                for (at, &operand) in ir.operands(inner).iter().enumerate() {
                    handovers.receivers((inner, at)).iter().for_each(|&receiver| connect(&[operand], &[receiver]));
                }
            }
        }
        if ir.interfaces(op).view_like.is_some() {
            connect(ir.operands(op), &[ir.result(op)]);
        }
        if ir.has(op, Traits::CALL)
            && let Some(callee) = symbols.target(ir, op)
            && let Some(body) = ir.body(callee)
        {
            connect(ir.operands(op), &ir.arguments(body));
            if ir.results(op).iter().any(|&result| is_open(ir.ty(result))) {
                returns(ir, callee).for_each(|exit| connect(ir.operands(exit), &ir.results(op)));
            }
        }
    }
    flows
}

fn returns(ir: &Ir, function: Op) -> impl Iterator<Item = Op> {
    let terminators = ir.blocks_in(function).filter_map(|block| ir.last_op(block));
    terminators.filter(|&terminator| ir.successors(terminator).is_empty())
}

/// The numbers of a memref that comes from one with these. A cast is checked as it runs, so its type can be trusted.
fn received(ir: &Ir, receiver: Value, source: &[i64]) -> Numbers {
    let mut passed = source.to_vec();
    if let Some(op) = ir.producer(receiver)
        && let Some(ViewLike::Slice(slice_of)) = ir.interfaces(op).view_like
    {
        let slice = slice_of(ir, op);
        let strides = &source[1 + source.len() / 2..];
        passed = vec![DYNAMIC];
        passed.extend(slice.kept_dims.iter().map(|&dim| slice.window.sizes[dim].number()));
        passed.extend(
            slice.kept_dims.iter().map(|&dim| static_product(slice.window.strides[dim].number(), strides[dim])),
        );
    }
    let mut numbers = of_type(ir, ir.ty(receiver));
    for (number, passed) in numbers.iter_mut().zip(passed).filter(|(number, _)| **number == DYNAMIC) {
        *number = passed;
    }
    numbers
}
