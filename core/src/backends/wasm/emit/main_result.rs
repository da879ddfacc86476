//! The function that prints what `main` returns.

use super::super::code::{Function, Instr, Kind, Operand};
use super::super::host::Import;
use super::functions::Program;
use super::values::{Number, Repr};
use super::{Emitter, Parts};
use crate::interpret::{UNDEFINED_RESULT, printed_types};
use crate::ir::{Ir, Op, Type};

/// It takes `main`'s results. There is none if those are not printed.
pub(super) fn emit_printer(ir: &Ir, program: &Program, parts: &mut Parts, main: Op) -> Option<Function> {
    let types = Some(printed_types(ir, main)).filter(|types| !types.is_empty())?;
    let (mut emitter, parameters) = Emitter::new(ir, program, parts, types);
    emitter.origin = Some(main);
    for (result, &ty) in emitter.assemble_all(types, &parameters).iter().zip(types) {
        emitter.print_result(result, ty);
    }
    Some(emitter.builder.finish("runtime.print_results".into(), Vec::new(), None))
}

impl Emitter<'_> {
    fn print_result(&mut self, result: &Repr, ty: Type) {
        let repr = self.as_lanes(result);
        let is_undefined = self.is_unprintable(repr.lanes[0], repr.is_doubtful);
        self.trap_if(is_undefined, UNDEFINED_RESULT, &[]);
        let plain = self.untag(repr.lanes[0]);
        let number = self.number(ty);
        match number.kind {
            Kind::F32 => {
                let wide = wasm!(self, (f64_promote_f32 plain));
                self.print_float_result(wide);
            }
            Kind::F64 => self.print_float_result(plain),
            _ if number == Number::INDEX => self.call_host(Import::PrintSigned, plain),
            _ => self.print_number(plain, ty),
        }
        self.print_text("\n");
    }

    fn print_float_result(&mut self, float: Operand) {
        let is_infinite = wasm!(self, (f64_eq (f64_abs float) {f64::INFINITY}));
        self.open(Instr::If, &[is_infinite]);
        let is_negative = wasm!(self, (f64_lt float 0.0));
        self.open(Instr::If, &[is_negative]);
        self.print_text("-");
        self.close();
        self.print_text("INF");
        self.statement(Instr::Else, &[]);
        self.call_host(Import::PrintScientific, float);
        self.close();
    }
}
