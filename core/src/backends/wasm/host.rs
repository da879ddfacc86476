//! The other side of a module's imports. Any engine can hand the calls on to this, and so print what the interpreter does.

use std::rc::Rc;

use super::code::Kind;
use crate::diagnostic::Diagnostic;
use crate::interpret::{Compute, MathFunction};
use crate::ir::print::{c_fixed, c_general, c_scientific};
use crate::limits;
use crate::source::Span;

pub(super) const IMPORT_MODULE: &str = "toyground";

/// Each takes one number, but for a math function. That takes one or two floats, and returns one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Import {
    PrintFixed,
    PrintGeneral,
    PrintScientific,
    PrintSigned,
    PrintUnsigned,
    PrintByte,
    /// A number for the next `{}` in the message of the trap that follows.
    TrapNumber,
    /// Its argument is a line of the module's `traps` section, from 0.
    Trap,
    /// With its number of arguments.
    Math(&'static str, usize),
}

const IMPORTS: [(Import, &str); 8] = [
    (Import::PrintFixed, "print_fixed"),
    (Import::PrintGeneral, "print_general"),
    (Import::PrintScientific, "print_scientific"),
    (Import::PrintSigned, "print_signed"),
    (Import::PrintUnsigned, "print_unsigned"),
    (Import::PrintByte, "print_byte"),
    (Import::TrapNumber, "trap_number"),
    (Import::Trap, "trap"),
];

impl Import {
    pub fn name(self) -> &'static str {
        match self {
            Import::Math(name, _) => name,
            _ => IMPORTS.iter().find(|(import, _)| *import == self).map_or("", |(_, name)| name),
        }
    }

    /// Its name inside the module.
    pub fn callee(self) -> Rc<str> {
        format!("host.{}", self.name()).into()
    }

    pub fn parameters(self) -> Vec<Kind> {
        match self {
            Import::Math(_, arity) => vec![Kind::F64; arity],
            Import::PrintFixed | Import::PrintGeneral | Import::PrintScientific => vec![Kind::F64],
            Import::PrintByte | Import::Trap => vec![Kind::I32],
            _ => vec![Kind::I64],
        }
    }

    pub fn results(self) -> &'static [Kind] {
        if let Import::Math(..) = self { &[Kind::F64] } else { &[] }
    }
}

/// Takes the calls that one run of a module makes to its imports.
#[derive(Clone)]
pub struct WasmHost {
    traps: Vec<(Span, String)>,
    /// Where `main` is. It takes the blame for what has no place of its own.
    main: Span,
    math_functions: Vec<MathFunction>,
    output: Vec<u8>,
    numbers: Vec<i64>,
    trap: Option<Diagnostic>,
}

impl WasmHost {
    pub(super) fn new(traps: Vec<(Span, String)>, main: Span, math_functions: Vec<MathFunction>) -> WasmHost {
        WasmHost { traps, main, math_functions, output: Vec::new(), numbers: Vec::new(), trap: None }
    }

    /// What the import of this name computes, if it is a math function. An engine calls that, and not [`Self::call`].
    pub fn math_function(&self, import: &str) -> Option<Compute> {
        self.math_functions.iter().find(|function| function.name == import).map(|function| function.compute)
    }

    /// Whether the import of this name takes a float. The others take integers.
    pub fn takes_float(import: &str) -> bool {
        IMPORTS.iter().any(|&(known, name)| name == import && known.parameters() == [Kind::F64])
    }

    /// A call of the import of this name, with its integer or the bits of its float. Returns whether the run may go on.
    pub fn call(&mut self, import: &str, argument: i64) -> bool {
        let float = f64::from_bits(argument as u64);
        match IMPORTS.iter().find(|(_, name)| *name == import).map(|(import, _)| import) {
            Some(Import::PrintFixed) => self.output.extend(c_fixed(float).bytes()),
            Some(Import::PrintGeneral) => self.output.extend(c_general(float).bytes()),
            Some(Import::PrintScientific) => self.output.extend(c_scientific(float).bytes()),
            Some(Import::PrintSigned) => self.output.extend(argument.to_string().bytes()),
            Some(Import::PrintUnsigned) => self.output.extend((argument as u64).to_string().bytes()),
            Some(Import::PrintByte) => self.output.push(argument as u8),
            Some(Import::TrapNumber) => self.numbers.push(argument),
            Some(Import::Trap | Import::Math(..)) | None => self.trap_at(argument as usize),
        }
        if self.output.len() > limits::PRINTED_BYTES {
            self.output.truncate(limits::PRINTED_BYTES);
            self.fail(&format!(
                "the program printed past the limit of {} bytes, as an endless loop would",
                limits::PRINTED_BYTES
            ));
        }
        self.trap.is_none()
    }

    fn trap_at(&mut self, site: usize) {
        let Some((span, template)) = self.traps.get(site) else { return self.fail("the module trapped") };
        let fill_in = |message: String, number: &i64| message.replacen("{}", &number.to_string(), 1);
        self.trap = Some(Diagnostic::error(*span, self.numbers.iter().fold(template.clone(), fill_in)));
    }

    /// Records why the engine stopped, unless the module has said so itself.
    pub fn fail(&mut self, why: &str) {
        self.trap.get_or_insert_with(|| Diagnostic::error(self.main, why));
    }

    /// What was printed, and what stopped the run early if anything did.
    pub(crate) fn finish(self) -> (String, Option<Diagnostic>) {
        (String::from_utf8_lossy(&self.output).into_owned(), self.trap)
    }
}
