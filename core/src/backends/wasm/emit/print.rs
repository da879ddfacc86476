//! Printing. The module hands the host each number and each byte between them, and the host writes the numbers.

use super::super::code::{Instr, Kind, Operand};
use super::super::host::Import;
use super::super::linear::Linear;
use super::super::runtime::UNDEFINED;
use super::Emitter;
use super::traps::index_holes;
use super::values::{Lanes, Number};
use super::vectors::lane_indices;
use crate::dialects::library::PRINTS_UNDEFINED;
use crate::dialects::vector;
use crate::ir::{List, Op, Type};

impl Emitter<'_> {
    pub(super) fn print_text(&mut self, text: &str) {
        text.bytes().for_each(|byte| self.call_host(Import::PrintByte, i32::from(byte)));
    }

    /// A float is checked in any module. Arithmetic makes its NaN a quiet one, but most processors keep the rest.
    pub(super) fn is_unprintable(&mut self, lane: Operand, is_doubtful: bool) -> Operand {
        const SIGN_AND_QUIET: i64 = i64::MIN | 1 << 51;
        match self.kind(lane) {
            Kind::F64 => {
                wasm!(self, (i64_eq (i64_or (i64_reinterpret_f64 lane) SIGN_AND_QUIET) {UNDEFINED | SIGN_AND_QUIET}))
            }
            kind if is_doubtful || kind == Kind::F32 => self.is_undefined(lane),
            _ => Operand::FALSE,
        }
    }

    /// The lane as a plain number, once it is known to be defined.
    pub(super) fn printable(&mut self, lane: Operand, is_doubtful: bool) -> Operand {
        let is_undefined = self.is_unprintable(lane, is_doubtful);
        self.trap_if(is_undefined, PRINTS_UNDEFINED, &[]);
        self.untag(lane)
    }

    pub(super) fn vector_print(&mut self, op: Op) {
        let ir = self.ir;
        if let Some(text) = ir.attr(op, "stringLiteral").and_then(|attr| ir.as_name(attr)) {
            return self.print_text(ir.text(text).split('\0').next().unwrap_or_default());
        }
        if let Some(&value) = ir.operands(op).first() {
            let ty = ir.ty(value);
            let Lanes { lanes, is_doubtful } = self.lanes(value);
            let findings: Vec<_> = lanes.iter().map(|&lane| self.is_unprintable(lane, is_doubtful)).collect();
            let is_undefined = self.any(findings);
            self.trap_if(is_undefined, PRINTS_UNDEFINED, &[]);
            let shape = if ir.is_vector(ty) && ir.rank(ty) == 0 { &[1] } else { self.shape(ty) };
            for (at, (index, &lane)) in lane_indices(shape).zip(lanes.iter()).enumerate() {
                self.print_text(if at == 0 { "" } else { ", " });
                self.print_text(&"( ".repeat(index.iter().rev().take_while(|&&i| i == 0).count()));
                self.print_number(self.untag(lane), ir.element(ty));
                self.print_text(&" )".repeat(finished_dims(&index, shape)));
            }
        }
        self.print_text(vector::punctuation(ir, op).1);
    }

    pub(super) fn print_number(&mut self, lane: Operand, ty: Type) {
        let number = self.number(ty);
        let (import, argument) = match number.kind {
            Kind::F32 => (Import::PrintGeneral, wasm!(self, (f64_promote_f32 lane))),
            Kind::F64 => (Import::PrintGeneral, lane),
            _ if self.ir.is_index(ty) => (Import::PrintUnsigned, lane),
            _ if number.bits == 1 => (Import::PrintUnsigned, wasm!(self, (i64_extend_i32_u lane))),
            _ => (Import::PrintSigned, self.convert_integer(lane, number, Number::INDEX)),
        };
        self.call_host(import, argument);
    }

    /// A newline follows each iteration of every loop but the innermost, unless there is no element at all.
    pub(super) fn toy_print(&mut self, op: Op) {
        let ir = self.ir;
        let value = self.ir.operand(op, 0);
        if ir.is_tensor(ir.ty(value)) {
            let shape = self.shape(ir.ty(value));
            let Lanes { lanes, .. } = self.lanes(value);
            for (index, &lane) in lane_indices(shape).zip(lanes.iter()) {
                self.print_element(lane, &index.iter().map(|&i| i.into()).collect::<List<_>>());
                self.print_text(&"\n".repeat(finished_dims(&index, shape).min(shape.len().saturating_sub(1))));
            }
            return;
        }
        let memref = self.memref(value);
        let zeros: List<_> = memref.sizes.iter().map(|size| self.less(size, &1.into())).collect();
        let has_elements = wasm!(self, (i32_eqz {self.any(zeros)}));
        if has_elements != Operand::TRUE {
            self.open(Instr::If, &[has_elements]);
        }
        let (nest, point) = self.open_nest(&memref.sizes);
        let element = self.load_element(&memref, &point);
        let element = self.as_lanes(&element).lanes[0];
        self.print_element(element, &point);
        for (depth, counted) in nest.into_iter().enumerate().rev() {
            self.close_loop(counted);
            self.print_text(if depth > 0 { "\n" } else { "" });
        }
        if has_elements != Operand::TRUE {
            self.close();
        }
    }

    fn print_element(&mut self, element: Operand, index: &[Linear]) {
        self.word(element, "element");
        let is_undefined = self.is_unprintable(element, true);
        self.trap_if(
            is_undefined,
            &format!("this prints the uninitialized element {}", index_holes(index.len())),
            &[index],
        );
        self.call_host(Import::PrintFixed, element);
        self.print_text(" ");
    }
}

/// How many of the last dimensions end with this lane.
fn finished_dims(index: &[i64], shape: &[i64]) -> usize {
    index.iter().zip(shape).rev().take_while(|&(i, size)| i + 1 == *size).count()
}
