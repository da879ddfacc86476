//! What `main` returns is printed after all else, as `mlir-runner` prints it.

use super::{Datum, Machine, Trap};
use crate::diagnostic::Diagnostic;
use crate::ir::print::c_scientific;
use crate::ir::{Ir, Op, Scalar, Type, TypeKind};

pub(crate) const UNDEFINED_RESULT: &str = "the program returns an uninitialized value";

/// The types of the results, if all are numbers. In the LLVM dialect, several are the members of one struct.
pub(crate) fn printed_types(ir: &Ir, main: Op) -> &[Type] {
    let results = ir.function_signature(main).1;
    let numbers = match results {
        &[only] if let TypeKind::Dialect { parameters, number: 0, .. } = ir.type_kind(only) => parameters,
        _ => results,
    };
    if numbers.iter().all(|&ty| ir.is_scalar(ty)) { numbers } else { &[] }
}

impl Machine<'_> {
    pub(super) fn finish_main(&mut self, main: Op, results: &[Datum]) -> Result<(), Diagnostic> {
        self.print_results(main, results).map_err(|trap| Diagnostic::error(self.ir.span(main), trap))
    }

    fn print_results(&mut self, main: Op, results: &[Datum]) -> Result<(), Trap> {
        let numbers = if let [Datum::Struct(members)] = results { &members[..] } else { results };
        for (number, &ty) in numbers.iter().zip(printed_types(self.ir, main)) {
            let text = match *number.elements() {
                [Scalar::Int(flag)] if self.ir.integer_bits(ty) == Some(1) => (flag & 1).to_string(),
                [Scalar::Int(integer)] => integer.to_string(),
                [Scalar::Float(float)] if float.is_infinite() => c_scientific(float).to_uppercase(),
                [Scalar::Float(float)] => c_scientific(float),
                _ => return Err(UNDEFINED_RESULT.into()),
            };
            self.print(&(text + "\n"))?;
        }
        Ok(())
    }
}
