//! The checks that stop a run, with the interpreter's words. One that is known to pass leaves no code.

use std::rc::Rc;

use super::super::code::{Instr, Operand};
use super::super::host::Import;
use super::super::linear::Linear;
use super::super::runtime::{Field, NOWHERE};
use super::Emitter;
use super::values::{MemRef, Number, Repr};
use crate::dialects::cf;
use crate::interpret::Storage;
use crate::ir::{Context, List, Op, Value};

/// `[{}, {}]`
pub(super) fn index_holes(rank: usize) -> String {
    format!("[{}]", vec!["{}"; rank].join(", "))
}

/// `{}x{}`
pub(in crate::backends::wasm) fn shape_holes(rank: usize) -> String {
    if rank == 0 { "scalar".into() } else { vec!["{}"; rank].join("x") }
}

impl Emitter<'_> {
    pub(super) fn call_host(&mut self, import: Import, argument: impl Into<Operand>) {
        self.parts.imports.insert(import);
        self.statement(Instr::Call(import.callee()), &[argument.into()]);
    }

    /// Each `{}` in the message stands for one of the numbers.
    pub(super) fn trap_if(&mut self, has_failed: Operand, message: &str, numbers: &[&[Linear]]) {
        if has_failed == Operand::FALSE {
            return;
        }
        if has_failed != Operand::TRUE {
            self.open(Instr::If, &[has_failed]);
        }
        let mut pieces = message.splitn(1 + numbers.iter().map(|list| list.len()).sum::<usize>(), "{}");
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for (number, piece) in numbers.iter().copied().flatten().zip(pieces) {
            text += &number.as_constant().map_or("{}".into(), |number| number.to_string());
            text += piece;
            if number.as_constant().is_none() {
                let number = self.value(number);
                self.call_host(Import::TrapNumber, number);
            }
        }
        let site = (self.span(), text);
        if self.parts.traps.last() != Some(&site) {
            self.parts.traps.push(site);
        }
        self.call_host(Import::Trap, self.parts.traps.len() as i32 - 1);
        self.statement(Instr::Plain(code![unreachable]), &[]);
        if has_failed != Operand::TRUE {
            self.close();
        }
    }

    pub(super) fn runtime_check(&mut self, op: Op) {
        let ir = self.ir;
        let numbers = self.indices(ir.segment(op, 1));
        let has_failed = self.decisive(ir.operand(op, 0));
        self.trap_if(has_failed, ir.text(ir.required(op, "message", Context::as_name)), &[&numbers]);
    }

    pub(super) fn assertion(&mut self, op: Op) {
        let has_failed = wasm!(self, (i32_eqz {self.decisive(self.ir.operand(op, 0))}));
        self.trap_if(has_failed, &cf::failure(self.ir, op), &[]);
    }

    pub(super) fn any(&mut self, conditions: impl IntoIterator<Item = Operand>) -> Operand {
        conditions.into_iter().fold(Operand::FALSE, |any, condition| wasm!(self, (i32_or any condition)))
    }

    /// A number that decides what happens next, such as a bound or a condition.
    pub(super) fn decisive(&mut self, value: Value) -> Operand {
        let repr = self.lanes(value);
        let only = repr.lanes.first().copied().unwrap_or(Operand::FALSE);
        if repr.is_doubtful {
            let is_undefined = self.is_undefined(only);
            self.trap_if(is_undefined, "this depends on an uninitialized value", &[]);
        }
        self.untag(only)
    }

    /// A decisive integer of any width, as a signed one of 64 bits.
    pub(super) fn index(&mut self, value: Value) -> Linear {
        if let Repr::Index(index) = self.repr(value) {
            return index;
        }
        let number = self.number(self.ir.ty(value));
        let only = self.decisive(value);
        let wide = self.convert_integer(only, number, Number::INDEX);
        self.linear(wide)
    }

    pub(super) fn indices(&mut self, values: &[Value]) -> List<Linear> {
        values.iter().map(|&value| self.index(value)).collect()
    }

    pub(super) fn memref(&mut self, value: Value) -> Rc<MemRef> {
        let repr = match self.repr(value) {
            Repr::Members(unranked) => unranked[1].clone(),
            other => other,
        };
        let Repr::MemRef(memref) = repr else { unreachable!("the verifier has seen to its type") };
        if self.program.has_undefined_memrefs
            && self.ir.is_any_memref(self.ir.ty(value))
            && memref.lives_until.is_none()
        {
            let is_undefined = wasm!(self, (i32_eq {memref.buffer} NOWHERE));
            self.trap_if(is_undefined, "this uses an uninitialized memref", &[]);
        }
        memref
    }

    /// What the header of the memref's buffer says while that lives.
    pub(super) fn buffer_serial(&mut self, memref: &MemRef) -> Operand {
        if self.program.marks_subviews { wasm!(self, (i32_or {memref.serial} 1)) } else { memref.serial }
    }

    /// Checks that the buffer is still there, and may be written if it is to be.
    pub(super) fn check_usable(&mut self, memref: &MemRef, is_write: bool) {
        if self.checks_all() && self.program.frees && self.may_be_gone(memref) {
            let is_gone =
                wasm!(self, (i32_ne {self.load_field(memref.buffer, Field::Serial)} {self.buffer_serial(memref)}));
            self.trap_if(is_gone, "this uses a buffer that was freed", &[]);
        }
        if self.checks_all() && is_write && self.program.has_constants && memref.lives_until.is_none() {
            let is_constant =
                wasm!(self, (i32_eq {self.load_field(memref.buffer, Field::Storage)} {Storage::Constant as i32}));
            self.trap_if(is_constant, "this writes to a constant global", &[]);
        }
    }

    /// Checks these dimensions of an index. `lead` starts the message.
    pub(super) fn check_bounds(
        &mut self,
        memref: &MemRef,
        index: &[Linear],
        dims: impl Iterator<Item = usize>,
        lead: &str,
    ) {
        let strays: List<_> = dims.map(|dim| self.outside(&index[dim], &memref.sizes[dim])).collect();
        let is_outside = self.any(strays);
        self.trap_outside(is_outside, memref, index, lead);
    }

    pub(super) fn trap_outside(&mut self, is_outside: Operand, memref: &MemRef, index: &[Linear], lead: &str) {
        if is_outside != Operand::FALSE {
            let cell = index_holes(index.len());
            let shape = shape_holes(index.len());
            let message = format!("{lead}the index {cell} is out of bounds for a memref of shape {shape}");
            self.trap_if(is_outside, &message, &[index, &memref.sizes]);
        }
    }
}
