//! The functions that a program may declare and call: a little of C's library, and what `mlir-runner` has for printing.

use super::is_pointer;
use crate::exec::{Machine, Storage, Trap};
use crate::ir::{Op, Scalar, TypeKind, Value};
use crate::text::{c_fixed, c_general, c_scientific};

/// Each of `mlir-runner`'s functions, as a format for `printf`.
pub(crate) const PRINTERS: [(&str, &str); 9] = [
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

pub(super) fn call(machine: &mut Machine, op: Op, name: &str) -> Result<(), Trap> {
    let ir = machine.ir;
    let (arguments, results) = (ir.operands(op), ir.results(op));
    let points = |value: Value| is_pointer(ir, ir.ty(value));
    let bits = |value: Value| ir.integer_bits(ir.ty(value));
    let printer = PRINTERS.iter().find(|&&(other, _)| other == name);
    match (name, arguments, &results[..], printer) {
        ("malloc", &[size], &[result], _) if bits(size) == Some(64) && points(result) => {
            let address = machine.allocate_bytes(machine.int(size)?, Storage::Heap)?;
            machine.set(result, address.into());
        }
        ("free", &[pointer], [], _) if points(pointer) => machine.free_at(machine.int(pointer)?)?,
        ("printf", &[format, ref rest @ ..], _, _)
            if points(format) && results.iter().all(|&it| bits(it) == Some(32)) =>
        {
            if rest.iter().any(|&argument| *ir.type_kind(ir.ty(argument)) == TypeKind::F32) {
                return Err("`printf` takes every float as an `f64`, so an `f32` needs `llvm.fpext` first".into());
            }
            let format = machine.c_string(machine.int(format)?)?;
            let length = print(machine, &format, rest)?;
            results.iter().for_each(|&result| machine.set(result, (length as i64).into()));
        }
        (_, _, [], Some((_, format))) => _ = print(machine, format, arguments)?,
        ("malloc" | "free" | "printf", ..) | (.., Some(_)) => {
            return Err(format!("`@{name}` is declared with another type than it has in its library"));
        }
        _ => {
            return Err(format!(
                "`@{name}` has no body to run, and is not among the library functions that Toyground has"
            ));
        }
    }
    Ok(())
}

/// Returns how many bytes it printed.
fn print(machine: &mut Machine, mut format: &str, arguments: &[Value]) -> Result<usize, Trap> {
    let (mut text, mut arguments) = (String::new(), arguments.iter().copied());
    while let Some((plain, rest)) = format.split_once('%') {
        let length =
            rest.find(|c: char| c == '%' || c.is_ascii_alphabetic() && c != 'l').map_or(rest.len(), |end| end + 1);
        text += plain;
        text += &match &rest[..length] {
            "%" => "%".into(),
            conversion => {
                let argument =
                    arguments.next().ok_or_else(|| format!("the format has no argument for its `%{conversion}`"))?;
                convert(machine, conversion, argument)?
            }
        };
        format = &rest[length..];
    }
    text += format;
    machine.print(&text).map(|()| text.len())
}

fn convert(machine: &mut Machine, conversion: &str, argument: Value) -> Result<String, Trap> {
    let (ir, ty) = (machine.ir, machine.ir.ty(argument));
    Ok(match (conversion, machine.scalar(argument), ir.integer_bits(ty)) {
        (_, Scalar::Undefined, _) if ir.is_scalar(ty) => return Err("this prints an uninitialized value".into()),
        ("f" | "lf", Scalar::Float(number), _) => c_fixed(number),
        ("g" | "lg", Scalar::Float(number), _) => c_general(number),
        ("e" | "le", Scalar::Float(number), _) => c_scientific(number),
        ("d" | "i", Scalar::Int(number), Some(32)) | ("ld" | "lld", Scalar::Int(number), Some(64)) => {
            number.to_string()
        }
        ("u", Scalar::Int(number), Some(32)) => (number as u32).to_string(),
        ("lu" | "llu", Scalar::Int(number), Some(64)) => (number as u64).to_string(),
        ("s", Scalar::Int(address), None) => machine.c_string(address)?,
        _ => {
            return Err(format!("`%{conversion}` for a value of type `{}` is wrong or unsupported", ir.spell_type(ty)));
        }
    })
}
