//! The functions that a program may declare and call. A format is taken apart while compiling, so it must be a constant.

use super::super::Emitter;
use super::super::values::{Held, Lanes, Number};
use crate::dialects::llvm;
use crate::exec::Storage;
use crate::exec::wasm::code::{Kind, Operand};
use crate::exec::wasm::host::Import;
use crate::exec::wasm::runtime::DATA_START;
use crate::ir::{Op, Value};

impl Emitter<'_> {
    /// Returns what is wrong with a call that would trap whenever it is reached.
    pub(in super::super) fn library_call(&mut self, op: Op, name: &str) -> Result<(), String> {
        let (ir, arguments, results) = (self.ir, self.ir.operands(op), self.ir.results(op));
        let points = |value: Value| llvm::is_pointer(ir, ir.ty(value));
        let bits = |value: Value| ir.integer_bits(ir.ty(value));
        let printer = llvm::PRINTERS.iter().find(|&&(other, _)| other == name);
        match (name, arguments, &results[..], printer) {
            ("malloc", &[size], &[result], _) if bits(size) == Some(64) && points(result) => {
                let size = self.index(size);
                let pointer = self.allocate_bytes(&size, 1, Storage::Heap);
                self.define(result, pointer);
            }
            ("free", &[pointer], [], _) if points(pointer) => {
                let pointer = self.memref(pointer);
                self.free(&pointer);
            }
            ("printf", &[format, ref rest @ ..], _, _)
                if points(format) && results.iter().all(|&it| bits(it) == Some(32)) =>
            {
                if rest
                    .iter()
                    .any(|&argument| ir.is_scalar(ir.ty(argument)) && self.number(ir.ty(argument)).kind == Kind::F32)
                {
                    return Err("`printf` takes every float as an `f64`, so an `f32` needs `llvm.fpext` first".into());
                }
                if results.iter().any(|&result| ir.is_used(result)) {
                    self.refuse(
                        "only the host knows how much `printf` printed, so using its result is unsupported".into(),
                    );
                }
                let format = self.string(format)?;
                self.print_formatted(&format, rest)?;
            }
            (_, _, [], Some((_, format))) => self.print_formatted(format, arguments)?,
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
    fn print_formatted(&mut self, mut format: &str, arguments: &[Value]) -> Result<(), String> {
        let (mut calls, mut arguments) = (Vec::new(), arguments.iter().copied());
        while let Some((plain, rest)) = format.split_once('%') {
            let length =
                rest.find(|c: char| c == '%' || c.is_ascii_alphabetic() && c != 'l').map_or(rest.len(), |end| end + 1);
            calls.extend(byte_calls(plain));
            match &rest[..length] {
                "%" => calls.extend(byte_calls("%")),
                conversion => {
                    let argument = arguments
                        .next()
                        .ok_or_else(|| format!("the format has no argument for its `%{conversion}`"))?;
                    calls.extend(self.conversion(conversion, argument)?);
                }
            }
            format = &rest[length..];
        }
        calls.into_iter().chain(byte_calls(format)).for_each(|(import, argument)| self.call_host(import, argument));
        Ok(())
    }

    fn conversion(&mut self, conversion: &str, argument: Value) -> Result<Vec<(Import, Operand)>, String> {
        let (ir, ty) = (self.ir, self.ir.ty(argument));
        let wrong = || format!("`%{conversion}` for a value of type `{}` is wrong or unsupported", ir.spell_type(ty));
        if conversion == "s" && matches!(self.held(argument), Held::MemRef(_)) {
            return self.string(argument).map(|text| byte_calls(&text).collect());
        }
        let (number, Lanes { lanes, is_doubtful }) = (self.number(ty), self.lanes(argument));
        let only = lanes.first().copied().filter(|_| ir.is_scalar(ty)).ok_or_else(wrong)?;
        let is_undefined = self.is_unprintable(only, is_doubtful);
        self.trap_if(is_undefined, "this prints an uninitialized value", &[]);
        let wide = match number.kind {
            Kind::F32 => wasm!(self, (f64_promote_f32 only)),
            Kind::F64 => only,
            _ => self.convert_integer(only, number, Number::INDEX),
        };
        Ok(vec![match (conversion, ir.integer_bits(ty)) {
            ("f" | "lf", None) => (Import::PrintFixed, wide),
            ("g" | "lg", None) => (Import::PrintGeneral, wide),
            ("e" | "le", None) => (Import::PrintScientific, wide),
            ("d" | "i", Some(32)) | ("ld" | "lld", Some(64)) => (Import::PrintSigned, wide),
            ("u", Some(32)) => (Import::PrintUnsigned, wasm!(self, (i64_and wide {i64::from(u32::MAX)}))),
            ("lu" | "llu", Some(64)) => (Import::PrintUnsigned, wide),
            _ => return Err(wrong()),
        }])
    }
}

fn byte_calls(text: &str) -> impl Iterator<Item = (Import, Operand)> {
    text.bytes().map(|byte| (Import::PrintByte, i32::from(byte).into()))
}
