//! Where the elements of each tensor are needed. Handing a tensor on reads it only if its receiver is read.

use super::setting::Setting;
use super::summary::Summaries;
use crate::analysis::handovers::{Handovers, OperandAt};
use crate::analysis::order::ProgramOrder;
use crate::dialects::{arith, bufferization, scf};
use crate::ir::{Ir, List, Op, TensorUse, Traits, Value};
use crate::sort::SharedSort;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub(super) struct Read {
    pub op: Op,
    pub operand: usize,
    /// The last position from which a run can still come to it.
    pub until: usize,
    /// A loop brings it round again, with the same tensor.
    pub is_repeated: bool,
}

/// For each tensor, in the order of `until`.
pub(super) struct Reads(FxHashMap<Value, Vec<Read>>);

/// What an op does with a tensor that it does not just hand to a block or out of a region.
pub(super) fn tensor_use(ir: &Ir, setting: &Setting, summaries: &Summaries, (op, operand): OperandAt) -> TensorUse {
    match (setting.converted_callee(ir, op), ir.interfaces(op).bufferizable) {
        _ if !setting.converts(ir, op) => TensorUse::Read,
        (Some(callee), _) => summaries[&callee].arguments[operand],
        (_, Some(tensor_use)) => tensor_use(ir, op, operand),
        _ if ir.is(op, &arith::SELECT) => TensorUse::View,
        _ => TensorUse::Read,
    }
}

impl Reads {
    pub fn new(
        ir: &Ir,
        order: &ProgramOrder,
        handovers: &Handovers,
        tensor_use: impl Fn(OperandAt) -> TensorUse,
    ) -> Reads {
        let mut pending = Vec::new();
        let mut waiting = FxHashMap::<Value, List<(Value, OperandAt)>>::default();
        for op in order.ops() {
            for (operand, &tensor) in ir.operands(op).iter().enumerate().filter(|&(_, &it)| ir.is_tensor(ir.ty(it))) {
                let read = (tensor, (op, operand));
                match (handovers.receivers((op, operand)), tensor_use((op, operand))) {
                    ([], TensorUse::Shape | TensorUse::Overwrite) => {}
                    ([], TensorUse::Read | TensorUse::Update) => pending.push(read),
                    ([], TensorUse::View) => waiting.entry(ir.result(op)).or_default().push(read),
                    (receivers, _) => {
                        receivers.iter().for_each(|&receiver| waiting.entry(receiver).or_default().push(read))
                    }
                }
            }
            // What no iteration replaces of a shared output is still part of the result.
            if let Some(forall) = ir.parent(op).filter(|_| ir.is(op, &scf::IN_PARALLEL)) {
                let is_untouched =
                    |&output: &Value| !ir.children(op).any(|insertion| ir.operand(insertion, 1) == output);
                pending.extend(
                    scf::shared_outputs(ir, forall).into_iter().filter(is_untouched).map(|output| (output, (op, 0))),
                );
            }
        }
        let mut reads = FxHashMap::<Value, Vec<Read>>::default();
        while let Some((tensor, (op, operand))) = pending.pop() {
            // The slices that end an iteration go in together.
            let reader = ir.parent(op).filter(|&parent| ir.has(parent, Traits::COLLECTS)).unwrap_or(op);
            let repeated = order.last_return(ir, reader, tensor);
            // A buffer that has been handed out may be read at any time.
            let until =
                if ir.is(op, &bufferization::TO_BUFFER) { usize::MAX } else { repeated.unwrap_or(order.start(op)) };
            reads.entry(tensor).or_default().push(Read { op, operand, until, is_repeated: repeated.is_some() });
            pending.extend(waiting.remove(&tensor).unwrap_or_default());
        }
        reads.values_mut().for_each(|reads| reads.shared_sort_by_key(|read| (read.until, order.start(read.op))));
        Reads(reads)
    }

    pub fn is_read(&self, tensor: Value) -> bool {
        self.0.contains_key(&tensor)
    }

    /// Those that a run may come to from this position on.
    pub fn from(&self, tensor: Value, position: usize) -> &[Read] {
        let reads = self.0.get(&tensor).map_or(&[][..], |reads| reads);
        &reads[reads.partition_point(|read| read.until < position)..]
    }
}
