//! Reads the formats of `printf`, for the interpreter and for the WebAssembly emitter alike.

use crate::dialects::llvm::is_pointer;
use crate::interpret::Trap;
use crate::ir::{Ir, TypeKind, Value};

pub(crate) enum Piece<'a> {
    Plain(&'a str),
    Converted(Conversion, Value),
}

#[derive(Clone, Copy)]
pub(crate) enum Conversion {
    Fixed,
    General,
    Scientific,
    Signed,
    Unsigned32,
    Unsigned64,
    String,
}

/// Pairs each conversion with its argument, whose type must suit it.
pub(crate) fn pieces<'a>(ir: &Ir, mut format: &'a str, arguments: &[Value]) -> Result<Vec<Piece<'a>>, Trap> {
    let mut pieces = Vec::new();
    let mut arguments = arguments.iter().copied();
    while let Some((plain, rest)) = format.split_once('%') {
        let last_letter = rest.find(|c: char| c == '%' || c.is_ascii_alphabetic() && c != 'l');
        let letters;
        (letters, format) = rest.split_at(last_letter.map_or(rest.len(), |at| at + 1));
        pieces.push(Piece::Plain(plain));
        pieces.push(if letters == "%" {
            Piece::Plain("%")
        } else {
            let argument =
                arguments.next().ok_or_else(|| format!("the format has no argument for its `%{letters}`"))?;
            Piece::Converted(conversion(ir, letters, argument)?, argument)
        });
    }
    pieces.push(Piece::Plain(format));
    Ok(pieces)
}

fn conversion(ir: &Ir, letters: &str, argument: Value) -> Result<Conversion, Trap> {
    let ty = ir.ty(argument);
    let is_float = matches!(ir.type_kind(ty), TypeKind::F32 | TypeKind::F64);
    Ok(match (letters, ir.integer_bits(ty)) {
        ("f" | "lf", _) if is_float => Conversion::Fixed,
        ("g" | "lg", _) if is_float => Conversion::General,
        ("e" | "le", _) if is_float => Conversion::Scientific,
        ("d" | "i", Some(32)) | ("ld" | "lld", Some(64)) => Conversion::Signed,
        ("u", Some(32)) => Conversion::Unsigned32,
        ("lu" | "llu", Some(64)) => Conversion::Unsigned64,
        ("s", _) if is_pointer(ir, ty) => Conversion::String,
        _ => return Err(format!("`%{letters}` for a value of type `{}` is wrong or unsupported", ir.format_type(ty))),
    })
}
