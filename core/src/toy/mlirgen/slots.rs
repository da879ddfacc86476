//! The option of slots: each scalar variable lives in a `memref.alloca`, as a C compiler would have it, and arithmetic on
//! scalars is plain `arith` on numbers. Building SSA form is then left to `mem2reg`.

use super::expressions::Outcomes;
use super::structs::Kind;
use super::variables::{Variable, VariableId};
use super::{Chapter, Checked, Generated, Generator, Meaning, Reported, Typed, generate, generate_module};
use crate::diagnostic::Diagnostic;
use crate::dialects::{arith, memref, toy};
use crate::interpret::ScalarOp;
use crate::ir::{Block, Context, InsertionPoint, Loc, NewOp, Op, Value};
use crate::source::Span;
use crate::toy::ast::{Expr, Module};
use crate::toy::shape_check::always_scalar;
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// Whether a parameter is a scalar depends on the callers. So the program is first generated as usual, for its shapes.
pub(crate) fn generate_with_slots(
    context: &Rc<Context>,
    text: &str,
    module: &Module,
    chapter: Chapter,
) -> Result<Generated, Vec<Diagnostic>> {
    let Generated { ir, references } = generate(context, text, module, chapter)?;
    let values = always_scalar(&ir);
    let mut scalars: FxHashSet<_> = values.iter().filter_map(|&value| Some(ir.span(ir.producer(value)?))).collect();
    for (span, meaning) in references {
        if matches!(meaning, Meaning::Value(value) if values.contains(&value)) {
            scalars.insert(span);
        }
    }
    generate_module(context, text, module, chapter, Some(Slots { scalars, entry: None, last: None }))
}

pub(super) struct Slots {
    /// The expressions and declarations that are scalars in every call of their function.
    scalars: FxHashSet<Span>,
    entry: Option<Block>,
    /// The function's latest slot.
    last: Option<Op>,
}

impl Slots {
    pub fn start_function(&mut self, entry: Block) {
        self.entry = Some(entry);
        self.last = None;
    }
}

impl<'a> Generator<'a> {
    /// Whether this expression or declaration is to be an `f64`, and no tensor.
    pub(super) fn is_number(&self, span: Span) -> bool {
        self.slots.as_ref().is_some_and(|slots| slots.scalars.contains(&span))
    }

    /// All slots stand at the function's entry, so that no loop makes the stack grow.
    pub(super) fn new_slot(&mut self, name: &'a str, span: Span) -> VariableId {
        let new = memref::allocation(&memref::ALLOCA, self.ir.memref_type(&[], self.ir.f64_type()), &[]);
        let op = self.ir.create_op(new, Loc::Source(span.start), span);
        let slots = self.slots.as_mut().expect("only with slots is anything a number");
        let entry = slots.entry.unwrap_or(self.block);
        let next = slots.last.replace(op).map_or(self.ir.first_op(entry), |last| self.ir.next_op(last));
        self.ir.insert(op, next.map_or(InsertionPoint::End(entry), InsertionPoint::Before));
        let slot = self.ir.result(op);
        self.name_value(slot, name);
        self.variables.add(Variable { name, kind: self.scalar_kind(), values: vec![slot], is_in_slot: true })
    }

    pub(super) fn load(&mut self, slot: Value, span: Span) -> Typed {
        let value = self.emit_result(NewOp::new(&memref::LOAD).operands(&[slot]).result(self.ir.f64_type()), span);
        self.typed_number(value)
    }

    pub(super) fn store(&mut self, given: Typed, slot: Value, span: Span) {
        let number = self.as_number(given, span);
        self.emit(NewOp::new(&memref::STORE).operands(&[number, slot]), span.start, span);
    }

    pub(super) fn arithmetic(&mut self, scalar_op: ScalarOp, expr: &Expr, outcomes: &Outcomes) -> Checked<Typed> {
        let mut new = NewOp::new(scalar_op.op_in(&self.ir, "arith").ok_or(Reported)?);
        for &id in expr.operands() {
            let operand = self.operand(outcomes, id)?;
            new.operands.push(self.as_number(operand, self.module.exprs[id].span));
        }
        let op = self.emit(new.result(self.ir.f64_type()), expr.location(), expr.span);
        Ok(self.typed_number(self.ir.result(op)))
    }

    /// An induction variable as a value of Toy.
    pub(super) fn count_as_scalar(&mut self, iv: Value, span: Span) -> Typed {
        if self.slots.is_none() {
            return self.wrap(iv, span);
        }
        let integer =
            self.emit_result(NewOp::new(&arith::INDEX_CAST).operands(&[iv]).result(self.ir.integer_type(64)), span);
        let number = self.emit_result(NewOp::new(&arith::SITOFP).operands(&[integer]).result(self.ir.f64_type()), span);
        self.typed_number(number)
    }

    pub(super) fn typed_number(&self, value: Value) -> Typed {
        Typed { value, kind: self.scalar_kind() }
    }

    pub(super) fn as_number(&mut self, given: Typed, span: Span) -> Value {
        let ty = self.ir.f64_type();
        if self.ir.ty(given.value) == ty {
            return given.value;
        }
        let op = self.emit(NewOp::new(&toy::TO_NUMBER).operands(&[given.value]).result(ty), span.start, span);
        self.carets.insert(op, span);
        self.ir.result(op)
    }

    /// Anything but a number stays as it is.
    pub(super) fn as_tensor(&mut self, given: Typed, span: Span) -> Typed {
        if self.ir.ty(given.value) == self.ir.f64_type() { self.wrap(given.value, span) } else { given }
    }

    fn wrap(&mut self, number: Value, span: Span) -> Typed {
        let kind = self.scalar_kind();
        Typed { value: self.emit_result(NewOp::new(&toy::FROM_NUMBER).operands(&[number]).result(kind.ty), span), kind }
    }

    fn scalar_kind(&self) -> Kind {
        Kind::plain(toy::tensor_type(&self.ir, Some(&[])))
    }
}
