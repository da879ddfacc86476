//! The functions that a program may declare and call: a little of C's library, and what `mlir-runner` has.

pub(crate) mod memrefs;
pub(crate) mod printf;

use super::memref;
use crate::dialects::llvm::is_pointer;
use crate::interpret::{Datum, Machine, ScalarOp, Semantics, Storage, Trap};
use crate::ir::print::{c_fixed, c_general, c_scientific};
use crate::ir::{Context, Ir, Op, OpInfo, Scalar, Type, TypeKind, Value};
use memrefs::{MemRefArgument, MemRefPrinter};
use printf::{Conversion, Piece};

/// Each as a format for `printf`.
const PRINTERS: [(&str, &str); 11] = [
    ("printF32", "%g"),
    ("printF64", "%g"),
    ("printI64", "%ld"),
    ("printU64", "%lu"),
    ("printString", "%s"),
    ("printOpen", "( "),
    ("printClose", " )"),
    ("printComma", ", "),
    ("printNewline", "\n"),
    ("puts", "%s\n"),
    // It writes to standard error, which a run does not have.
    ("printFlops", ""),
];

pub(crate) const ABORTED: &str = "the program has called `abort`";

pub(crate) enum LibraryCall<'a> {
    Malloc {
        size: Value,
        result: Value,
    },
    Free(Value),
    Printf {
        format: Value,
        arguments: &'a [Value],
    },
    Printer {
        format: &'static str,
    },
    /// Its operand is the bits of such a float.
    PrintHalf(Type),
    PrintMemRef(MemRefPrinter),
    /// Its first operand is the size of an element.
    CopyMemRef([MemRefArgument; 2]),
    Math(ScalarOp),
    /// A run is the same each time, so its clock stands at 0.
    Clock,
    Abort,
}

impl<'a> LibraryCall<'a> {
    /// What a call of the declared function `name` does, or why it traps.
    pub fn of(ir: &'a Ir, op: Op, name: &str) -> Result<Self, Trap> {
        let results = ir.results(op);
        let points = |value: Value| is_pointer(ir, ir.ty(value));
        let bits = |value: Value| ir.integer_bits(ir.ty(value));
        let mistyped = || format!("`@{name}` is declared with another type than it has in its library");
        if let Some(&(_, format)) = PRINTERS.iter().find(|&&(other, _)| other == name) {
            return if results.is_empty() { Ok(LibraryCall::Printer { format }) } else { Err(mistyped()) };
        }
        if let Some(printer) = MemRefPrinter::named(ir, op, name) {
            return printer.map(LibraryCall::PrintMemRef).ok_or_else(mistyped);
        }
        if let Some((function, arity, kind)) = math_function(ir, name) {
            let types = ir.types(&[ir.operands(op), &results].concat());
            let fits = results.len() == 1 && types[..] == vec![ir.make_type(kind); arity + 1];
            return fits.then_some(LibraryCall::Math(function)).ok_or_else(mistyped);
        }
        Ok(match (name, ir.operands(op), &results[..]) {
            ("malloc", &[size], &[result]) | ("aligned_alloc", &[_, size], &[result])
                if bits(size) == Some(64) && points(result) =>
            {
                LibraryCall::Malloc { size, result }
            }
            ("free", &[pointer], []) if points(pointer) => LibraryCall::Free(pointer),
            ("printf", &[format, ref arguments @ ..], _)
                if points(format) && results.iter().all(|&it| bits(it) == Some(32)) =>
            {
                if arguments.iter().any(|&argument| *ir.type_kind(ir.ty(argument)) == TypeKind::F32) {
                    return Err("`printf` takes every float as an `f64`, so an `f32` needs `llvm.fpext` first".into());
                }
                LibraryCall::Printf { format, arguments }
            }
            ("printF16", &[half], []) if bits(half) == Some(16) => LibraryCall::PrintHalf(ir.make_type(TypeKind::F16)),
            ("printBF16", &[half], []) if bits(half) == Some(16) => {
                LibraryCall::PrintHalf(ir.make_type(TypeKind::BF16))
            }
            ("memrefCopy", &[size, from, to], []) if bits(size) == Some(64) && points(from) && points(to) => {
                LibraryCall::CopyMemRef([from, to].map(MemRefArgument::UnrankedAt))
            }
            ("rtclock", [], &[time]) if ir.ty(time) == ir.f64_type() => LibraryCall::Clock,
            ("nanoTime" | "_mlir_ciface_nanoTime", [], &[time]) if bits(time) == Some(64) => LibraryCall::Clock,
            ("abort", [], []) => LibraryCall::Abort,
            (
                "malloc" | "aligned_alloc" | "free" | "printf" | "printF16" | "printBF16" | "memrefCopy" | "rtclock"
                | "abort",
                ..,
            ) => {
                return Err(mistyped());
            }
            _ => {
                return Err(format!(
                    "`@{name}` has no body to run, and is not among the library functions that Toyground has"
                ));
            }
        })
    }
}

/// What C calls the function of an `f64` that does this, and how many arguments it takes. That of an `f32` ends in `f`.
pub(crate) fn c_function(scalar_op: ScalarOp) -> Option<(&'static str, usize)> {
    match scalar_op {
        ScalarOp::Math(function) => Some((function.name, function.arity())),
        ScalarOp::AbsF => Some(("fabs", 1)),
        ScalarOp::Sqrt => Some(("sqrt", 1)),
        ScalarOp::Fma => Some(("fma", 3)),
        _ => None,
    }
}

fn math_function(cx: &Context, name: &str) -> Option<(ScalarOp, usize, TypeKind)> {
    let is_listed = |(_, info): (_, &OpInfo)| {
        let Semantics::Scalar(scalar_op) = info.semantics else { return None };
        let (own, arity) = c_function(scalar_op)?;
        let kind = match name.strip_prefix(own)? {
            "" => TypeKind::F64,
            "f" => TypeKind::F32,
            _ => return None,
        };
        Some((scalar_op, arity, kind))
    };
    // Most calls are of these, and need no search.
    (!matches!(name, "malloc" | "free" | "printf")).then(|| cx.registry.ops().find_map(is_listed))?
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
        LibraryCall::PrintHalf(ty) => {
            let Scalar::Int(bits) = machine.scalar(ir.operand(op, 0)) else { return Err(PRINTS_UNDEFINED.into()) };
            machine.print(&c_general(f64::from_bits(Scalar::decode(bits as u64, ir.type_kind(ty)).to_bits())))?;
        }
        LibraryCall::PrintMemRef(printer) => printer.run(machine)?,
        LibraryCall::CopyMemRef([from, to]) => {
            let element = memrefs::element_of_size(ir, machine.int(ir.operand(op, 0))?)?;
            let (from, to) = (from.view(machine, element)?, to.view(machine, element)?);
            memref::copy_view(machine, &from, &to)?;
        }
        LibraryCall::Math(function) => {
            machine.lanewise(op, function).map(|result| machine.set(ir.result(op), result))?
        }
        LibraryCall::Clock => machine.set(ir.result(op), Datum::Scalar(ir.scalar_from_bits(0, ir.result_type(op)))),
        LibraryCall::Abort => return Err(ABORTED.into()),
    }
    Ok(())
}

pub(crate) const PRINTS_UNDEFINED: &str = "this prints an uninitialized value";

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
        _ => return Err(PRINTS_UNDEFINED.into()),
    })
}
