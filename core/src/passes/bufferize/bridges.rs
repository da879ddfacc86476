//! Between the steps, `to_tensor` shows a buffer to the ops that are not converted yet, and `to_buffer` stands for one that
//! is still to come. So the IR is valid, and runs, after each step. Each bridge goes when both of its sides have buffers.

use super::decisions::MARKS;
use super::rewrite::Bufferizer;
use crate::dialects::bufferization::{TO_BUFFER, TO_TENSOR};
use crate::dialects::memref;
use crate::ir::{Definition, InsertionPoint, Ir, List, NewOp, Op, OpDef, Type, Value};
use crate::rewrite::Rewriter;

impl Bufferizer<'_> {
    fn is_bridge(&self, ir: &Ir, op: Op, def: &'static OpDef) -> bool {
        op.as_u32() as usize >= self.first_op && ir.is(op, def)
    }

    /// The buffer of a tensor whose definition has been converted.
    pub fn known_buffer(&self, ir: &Ir, tensor: Value) -> Option<Value> {
        let bridge = ir.producer(tensor).filter(|&op| self.is_bridge(ir, op, &TO_TENSOR));
        bridge.map(|bridge| ir.operand(bridge, 0)).or(self.imported.get(&tensor).copied())
    }

    /// Of a tensor whose definition has been converted, or never will be.
    pub fn buffer(&mut self, rw: &mut Rewriter, tensor: Value) -> Value {
        self.known_buffer(rw, tensor).unwrap_or_else(|| {
            let ty = self.setting.buffer_type(rw, rw.ty(tensor), "unknown-type-conversion");
            self.import(rw, tensor, ty)
        })
    }

    pub fn import(&mut self, rw: &mut Rewriter, tensor: Value, ty: Type) -> Value {
        let buffer =
            rw.at(after_definition(rw, tensor), |rw| rw.value(NewOp::new(&TO_BUFFER).operands(&[tensor]).result(ty)));
        self.imported.insert(tensor, buffer);
        self.note_buffer(tensor, buffer);
        buffer
    }

    /// Gives an op the buffer of one of its tensors, as this type. `is_trusted` says that the buffer is sure to suit it.
    pub fn pass_buffer(&mut self, rw: &mut Rewriter, (op, operand): (Op, usize), ty: Type, is_trusted: bool) {
        let tensor = rw.operand(op, operand);
        let buffer = rw.at(InsertionPoint::Before(op), |rw| match self.known_buffer(rw, tensor) {
            Some(buffer) => self.adapt(rw, op, buffer, ty, is_trusted),
            None => {
                let bridge = rw.create(NewOp::new(&TO_BUFFER).operands(&[tensor]).result(ty));
                self.trusted.extend(is_trusted.then_some(bridge));
                rw.result(bridge)
            }
        });
        rw.set_operand(op, operand, buffer);
        self.drop_unused_bridges(rw, &[tensor]);
    }

    /// The buffer as a type that `user` demands: by a cast if that is sure to be right, and else by a copy.
    pub fn adapt(&mut self, rw: &mut Rewriter, user: Op, buffer: Value, ty: Type, is_trusted: bool) -> Value {
        let from = rw.ty(buffer);
        let fits = memref::is_safe_cast(rw, from, ty) || is_trusted && memref::may_cast(rw, from, ty);
        let Some(allocated) = memref::allocated_type(rw, ty).filter(|_| !fits) else {
            return memref::cast(rw, buffer, ty);
        };
        let [wanted, given] = [ty, from].map(|ty| rw.format_type(ty));
        self.tell_of_copy(
            rw,
            user,
            format!(
                "a buffer is copied: this `{}` needs a `{wanted}`, and a `{given}` may lie otherwise in memory",
                rw.op_name(user)
            ),
        );
        let copy = memref::allocate_copy(rw, buffer, allocated);
        memref::cast(rw, copy, ty)
    }

    /// Has all users of a tensor use a buffer, through a bridge if they still need one. `buffer` may be the same value, which has
    /// just got another type.
    pub fn redirect(&mut self, rw: &mut Rewriter, tensor: Value, ty: Type, buffer: Value, point: InsertionPoint) {
        self.note_buffer(tensor, buffer);
        self.imported.remove(&tensor);
        let waiting: Vec<_> = rw.users(tensor).filter(|&user| self.is_bridge(rw, user, &TO_BUFFER)).collect();
        if rw.users(tensor).nth(waiting.len()).is_some() {
            let bridge = rw.at(point, |rw| rw.create(NewOp::new(&TO_TENSOR).operands(&[buffer]).result(ty)));
            rw.replace_all_uses(tensor, rw.result(bridge));
            rw.set_operand(bridge, 0, buffer);
            if let Some(name) = rw.source_name(tensor) {
                rw.suggest_name(rw.result(bridge), &format!("{}_tensor", rw.text(name)));
            }
        }
        for bridge in waiting {
            let old = rw.operand(bridge, 0);
            let user = rw.users(rw.result(bridge)).next().unwrap_or(bridge);
            let adapted = rw.at(InsertionPoint::Before(bridge), |rw| {
                self.adapt(rw, user, buffer, rw.result_type(bridge), self.trusted.contains(&bridge))
            });
            rw.replace_op(bridge, &[adapted]);
            self.drop_unused_bridges(rw, &[old]);
        }
    }

    /// Makes a buffer of a block argument, or of the result of an op that stays.
    pub fn retype(&mut self, rw: &mut Rewriter, value: Value, ty: Type) {
        let tensor_type = rw.ty(value);
        rw.set_type(value, ty);
        self.redirect(rw, value, tensor_type, value, after_definition(rw, value));
    }

    /// Replaces an op by these values. Those for its tensors are buffers.
    pub fn replace(&mut self, rw: &mut Rewriter, op: Op, values: &[Value]) {
        for (old, &new) in rw.results(op).into_iter().zip(values) {
            rw.note_replacement(old, new);
            match rw.is_tensor(rw.ty(old)) {
                true => self.redirect(rw, old, rw.ty(old), new, rw.point_after(op)),
                false => rw.replace_all_uses(old, new),
            }
        }
        let operands = List::from_slice(rw.operands(op));
        rw.erase_op(op);
        self.drop_unused_bridges(rw, &operands);
    }

    pub fn drop_unused_bridges(&self, rw: &mut Rewriter, tensors: &[Value]) {
        for &tensor in tensors {
            if let Some(bridge) = rw
                .producer(tensor)
                .filter(|&op| self.is_bridge(rw, op, &TO_TENSOR) && rw.is_live(op) && !rw.is_used(tensor))
            {
                rw.erase_op(bridge);
            }
        }
    }
}

fn after_definition(rw: &Rewriter, value: Value) -> InsertionPoint {
    match rw.definition(value) {
        Definition::Result(op) => rw.point_after(op),
        Definition::Argument(block) => InsertionPoint::Start(block),
        Definition::Forward => rw.insertion_point(),
    }
}

/// For an op that stays, once it has no tensor left.
pub(super) fn unmark(rw: &mut Rewriter, op: Op) {
    if rw.attr(op, MARKS).is_some() && !rw.is_on_tensors(op) {
        rw.remove_attr(op, MARKS);
    }
}
