//! The functions that a program may declare and call. A format is taken apart while compiling, so it must be a constant.

use super::Emitter;
use super::values::{Lanes, Number};
use crate::backends::wasm::code::{Kind, Operand};
use crate::backends::wasm::host::Import;
use crate::backends::wasm::runtime::DATA_START;
use crate::dialects::library::printf::{self, Conversion, Piece};
use crate::dialects::library::{ABORTED, LibraryCall, memrefs};
use crate::interpret::{Cast, Storage};
use crate::ir::{Op, Value};

impl Emitter<'_> {
    /// Returns what is wrong with a call that would trap whenever it is reached.
    pub(super) fn library_call(&mut self, op: Op, name: &str) -> Result<(), String> {
        let ir = self.ir;
        match LibraryCall::of(ir, op, name)? {
            LibraryCall::Malloc { size, result } => {
                let size = self.index(size);
                let pointer = self.allocate_bytes(&size, 1, Storage::Heap);
                self.define(result, pointer);
            }
            LibraryCall::Free(pointer) => {
                let pointer = self.memref(pointer);
                self.free(&pointer);
            }
            LibraryCall::Printf { format, arguments } => {
                if ir.results(op).iter().any(|&result| ir.is_used(result)) {
                    self.refuse(
                        "only the host knows how much `printf` printed, so using its result is unsupported".into(),
                    );
                }
                let format = self.string(format)?;
                self.print_formatted(&format, arguments)?;
            }
            LibraryCall::Printer { format } => self.print_formatted(format, ir.operands(op))?,
            LibraryCall::PrintHalf(ty) => {
                let Lanes { lanes, is_doubtful } = self.lanes(ir.operand(op, 0));
                let bits = self.printable(lanes[0], is_doubtful);
                let half = self.cast_number(Cast::Bits, self.number(ir.operand_type(op, 0)), self.number(ty), bits);
                self.print_number(half, ty);
            }
            LibraryCall::PrintMemRef(printer) => self.print_memref(&printer),
            LibraryCall::CopyMemRef(both) => match self.index(ir.operand(op, 0)).as_constant() {
                Some(bytes) => self.copy(both, memrefs::element_of_size(ir, bytes)?),
                None => self.refuse("`memrefCopy` of elements whose size is no constant is unsupported".into()),
            },
            LibraryCall::Math(function) => {
                let result = self.lanewise(op, function);
                self.define(ir.result(op), result);
            }
            LibraryCall::Clock => {
                let zero = self.llvm_zero(op);
                self.define(ir.result(op), zero);
            }
            LibraryCall::Abort => return Err(ABORTED.into()),
        }
        Ok(())
    }

    fn string(&mut self, pointer: Value) -> Result<String, String> {
        let pointer = self.memref(pointer);
        let buffer = pointer.buffer.bits().filter(|&buffer| buffer >= DATA_START.into());
        let (Some(buffer), Some(offset), Some(size)) =
            (buffer, pointer.offset.as_constant(), pointer.sizes[0].as_constant())
        else {
            self.refuse("a string that is not a fixed place in a `constant` global is unsupported".into());
            return Ok(String::new());
        };
        if !(0..size).contains(&offset) {
            return Err(format!("1 bytes at offset {offset} are out of bounds for a buffer of {size} bytes"));
        }
        let bytes = &self.parts.data[buffer as usize - DATA_START as usize..][offset as usize..size as usize];
        let length = bytes.iter().position(|&byte| byte == 0);
        let length = length.ok_or("this string has no zero byte at its end, so reading it goes out of bounds")?;
        Ok(String::from_utf8_lossy(&bytes[..length]).into())
    }

    /// It prints nothing until all arguments have been checked.
    fn print_formatted(&mut self, format: &str, arguments: &[Value]) -> Result<(), String> {
        let mut calls = Vec::new();
        for piece in printf::pieces(self.ir, format, arguments)? {
            match piece {
                Piece::Plain(plain) => calls.extend(byte_calls(plain)),
                Piece::Converted(conversion, argument) => calls.extend(self.conversion(conversion, argument)?),
            }
        }
        calls.into_iter().for_each(|(import, argument)| self.call_host(import, argument));
        Ok(())
    }

    fn conversion(&mut self, conversion: Conversion, argument: Value) -> Result<Vec<(Import, Operand)>, String> {
        let import = match conversion {
            Conversion::String => return self.string(argument).map(|text| byte_calls(&text).collect()),
            Conversion::Fixed => Import::PrintFixed,
            Conversion::General => Import::PrintGeneral,
            Conversion::Scientific => Import::PrintScientific,
            Conversion::Signed => Import::PrintSigned,
            Conversion::Unsigned32 | Conversion::Unsigned64 => Import::PrintUnsigned,
        };
        let number = self.number(self.ir.ty(argument));
        let Lanes { lanes, is_doubtful } = self.lanes(argument);
        let only = self.printable(lanes[0], is_doubtful);
        let mut wide = match number.kind {
            Kind::F32 => wasm!(self, (f64_promote_f32 only)),
            Kind::F64 => only,
            _ => self.convert_integer(only, number, Number::INDEX),
        };
        if matches!(conversion, Conversion::Unsigned32) {
            wide = wasm!(self, (i64_and wide {i64::from(u32::MAX)}));
        }
        Ok(vec![(import, wide)])
    }
}

fn byte_calls(text: &str) -> impl Iterator<Item = (Import, Operand)> {
    text.bytes().map(|byte| (Import::PrintByte, i32::from(byte).into()))
}
