//! The functions that a program may declare and call: a little of C's library, and what `mlir-runner` has for printing.

use super::is_pointer;
use super::printf::{self, Conversion, Piece};
use crate::interpret::{Machine, Storage, Trap};
use crate::ir::print::{c_fixed, c_general, c_scientific};
use crate::ir::{Ir, Op, Scalar, TypeKind, Value};

/// Each of `mlir-runner`'s functions, as a format for `printf`.
const PRINTERS: [(&str, &str); 9] = [
    ("printF32", "%g"),
    ("printF64", "%g"),
    ("printI64", "%ld"),
    ("printU64", "%lu"),
    ("printString", "%s"),
    ("printOpen", "( "),
    ("printClose", " )"),
    ("printComma", ", "),
    ("printNewline", "\n"),
];

pub(crate) enum LibraryCall<'a> {
    Malloc { size: Value, result: Value },
    Free(Value),
    Printf { format: Value, arguments: &'a [Value] },
    Printer { format: &'static str },
}

impl<'a> LibraryCall<'a> {
    /// What a call of the declared function `name` does, or why it traps.
    pub fn of(ir: &'a Ir, op: Op, name: &str) -> Result<Self, Trap> {
        let results = ir.results(op);
        let points = |value: Value| is_pointer(ir, ir.ty(value));
        let bits = |value: Value| ir.integer_bits(ir.ty(value));
        let printer = PRINTERS.iter().find(|&&(other, _)| other == name);
        match (name, ir.operands(op), &results[..], printer) {
            ("malloc", &[size], &[result], _) if bits(size) == Some(64) && points(result) => {
                Ok(LibraryCall::Malloc { size, result })
            }
            ("free", &[pointer], [], _) if points(pointer) => Ok(LibraryCall::Free(pointer)),
            ("printf", &[format, ref arguments @ ..], _, _)
                if points(format) && results.iter().all(|&it| bits(it) == Some(32)) =>
            {
                if arguments.iter().any(|&argument| *ir.type_kind(ir.ty(argument)) == TypeKind::F32) {
                    return Err("`printf` takes every float as an `f64`, so an `f32` needs `llvm.fpext` first".into());
                }
                Ok(LibraryCall::Printf { format, arguments })
            }
            (_, _, [], Some((_, format))) => Ok(LibraryCall::Printer { format }),
            ("malloc" | "free" | "printf", ..) | (.., Some(_)) => {
                Err(format!("`@{name}` is declared with another type than it has in its library"))
            }
            _ => {
                Err(format!("`@{name}` has no body to run, and is not among the library functions that Toyground has"))
            }
        }
    }
}

pub(super) fn call(machine: &mut Machine, op: Op, name: &str) -> Result<(), Trap> {
    let ir = machine.ir;
    match LibraryCall::of(ir, op, name)? {
        LibraryCall::Malloc { size, result } => {
            let address = machine.allocate_bytes(machine.int(size)?, Storage::Heap)?;
            machine.set(result, address.into());
        }
        LibraryCall::Free(pointer) => machine.free_at(machine.int(pointer)?)?,
        LibraryCall::Printf { format, arguments } => {
            let format = machine.c_string(machine.int(format)?)?;
            let length = print(machine, &format, arguments)?;
            ir.results(op).iter().for_each(|&result| machine.set(result, (length as i64).into()));
        }
        LibraryCall::Printer { format } => _ = print(machine, format, ir.operands(op))?,
    }
    Ok(())
}

/// Returns how many bytes it printed.
fn print(machine: &mut Machine, format: &str, arguments: &[Value]) -> Result<usize, Trap> {
    let mut text = String::new();
    for piece in printf::pieces(machine.ir, format, arguments)? {
        match piece {
            Piece::Plain(plain) => text += plain,
            Piece::Converted(conversion, argument) => text += &convert(machine, conversion, argument)?,
        }
    }
    machine.print(&text).map(|()| text.len())
}

fn convert(machine: &mut Machine, conversion: Conversion, argument: Value) -> Result<String, Trap> {
    Ok(match (conversion, machine.scalar(argument)) {
        (Conversion::Fixed, Scalar::Float(number)) => c_fixed(number),
        (Conversion::General, Scalar::Float(number)) => c_general(number),
        (Conversion::Scientific, Scalar::Float(number)) => c_scientific(number),
        (Conversion::Signed, Scalar::Int(number)) => number.to_string(),
        (Conversion::Unsigned32, Scalar::Int(number)) => (number as u32).to_string(),
        (Conversion::Unsigned64, Scalar::Int(number)) => (number as u64).to_string(),
        (Conversion::String, Scalar::Int(address)) => machine.c_string(address)?,
        _ => return Err("this prints an uninitialized value".into()),
    })
}
