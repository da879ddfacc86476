//! LLVM IR's own form of types, constants and names.

use crate::dialects::llvm::{self, ARRAY_TYPE, STRUCT_TYPE, ZERO, is_pointer, member_count, member_type};
use crate::ir::print::c_scientific;
use crate::ir::{Attr, AttrKind, Ir, Op, Scalar, Type, TypeKind, element_count};

pub(super) fn ty(ir: &Ir, written: Type) -> String {
    match (ir.type_kind(written), ir.dialect_parts(written, &STRUCT_TYPE), ir.dialect_parts(written, &ARRAY_TYPE)) {
        (_, Some((members, _)), _) => format!("{{ {} }}", types(ir, members)),
        (.., Some((element, length))) => format!("[{length} x {}]", types(ir, element)),
        (TypeKind::Vector { shape, element }, ..) => format!("<{} x {}>", shape[0], ty(ir, *element)),
        (TypeKind::F16, ..) => "half".into(),
        (TypeKind::BF16, ..) => "bfloat".into(),
        (TypeKind::F32, ..) => "float".into(),
        (TypeKind::F64, ..) => "double".into(),
        (TypeKind::Integer(bits), ..) => format!("i{bits}"),
        _ => format!("ptr{}", address_space(llvm::pointer_space(ir, written).unwrap_or(0))),
    }
}

pub(super) fn address_space(space: i64) -> String {
    if space == 0 { String::new() } else { format!(" addrspace({space})") }
}

pub(super) fn types(ir: &Ir, types: &[Type]) -> String {
    types.iter().map(|&each| ty(ir, each)).collect::<Vec<_>>().join(", ")
}

pub(super) fn result_type(ir: &Ir, results: &[Type]) -> String {
    if results.is_empty() { "void".into() } else { types(ir, results) }
}

pub(super) fn symbol(name: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"$._".contains(&byte);
    let is_word = name.bytes().all(is_plain) && name.starts_with(|c: char| !c.is_ascii_digit());
    if is_word { format!("@{name}") } else { format!("@{}", quoted(name)) }
}

pub(super) fn quoted(text: &str) -> String {
    let show = |byte: u8| match byte {
        b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).into(),
        _ => format!("\\{byte:02X}"),
    };
    format!("\"{}\"", text.bytes().map(show).collect::<String>())
}

/// Of a definition, for which `external` goes without saying.
pub(super) fn linkage(word: &str) -> String {
    if word == "external" { String::new() } else { format!("{word} ") }
}

pub(super) fn alignment(ir: &Ir, op: Op) -> String {
    let bytes = ir.attr(op, "alignment").and_then(|attr| ir.as_integer(attr));
    bytes.map_or(String::new(), |bytes| format!(", align {bytes}"))
}

/// The value of an op that has no line of its own.
pub(super) fn inlined(ir: &Ir, op: Op) -> String {
    match (ir.used_symbol(op), ir.constant(ir.result(op))) {
        (Some(global), _) => symbol(ir.text(global)),
        (_, Some(value)) => constant(ir, value, ir.result_type(op)),
        _ if ir.is(op, &llvm::UNDEF) => "undef".into(),
        _ if !ir.is(op, &ZERO) => "poison".into(),
        _ if is_pointer(ir, ir.result_type(op)) => "null".into(),
        _ => "zeroinitializer".into(),
    }
}

/// How many numbers it takes to write the op's value, where MLIR may write one for all.
pub(super) fn written_numbers(ir: &Ir, op: Op) -> i64 {
    let value = ir.attr(op, "value").filter(|&value| !is_zero(ir, value));
    value.and_then(|value| ir.shape(ir.attr_type(value)?)).map_or(1, |shape| element_count(shape).unwrap_or(i64::MAX))
}

fn is_zero(ir: &Ir, value: Attr) -> bool {
    matches!(ir.attr_kind(value), AttrKind::Dense(bits, _) if bits.iter().all(|&bits| bits == 0))
}

pub(super) fn constant(ir: &Ir, value: Attr, ty: Type) -> String {
    match ir.attr_kind(value) {
        AttrKind::String(text) => format!("c{}", quoted(ir.text(*text))),
        _ if is_zero(ir, value) => "zeroinitializer".into(),
        _ => numbers(ir, ty, &ir.as_dense(value).unwrap_or_else(|| Vec::from_iter(ir.as_splat(value)))),
    }
}

/// `all` has each number of a value of this type, or one that stands for all.
fn numbers(ir: &Ir, whole: Type, all: &[Scalar]) -> String {
    let listed = |part: Type, count: i64| {
        let length = (all.len() / count as usize).max(1);
        let parts = all.chunks(length).cycle().take(count as usize);
        parts
            .map(|numbers_of_part| format!("{} {}", ty(ir, part), numbers(ir, part, numbers_of_part)))
            .collect::<Vec<_>>()
            .join(", ")
    };
    match (member_type(ir, whole, &[0]).zip(member_count(ir, whole)), ir.shape(whole), all) {
        (Some((part, count)), ..) => format!("[{}]", listed(part, count)),
        (_, Some(_), [_]) => format!("splat ({})", listed(ir.element(whole), 1)),
        (_, Some(shape), _) => format!("<{}>", listed(ir.element(whole), shape[0])),
        (.., [Scalar::Int(flag)]) if ir.integer_bits(whole) == Some(1) => (*flag != 0).to_string(),
        (.., [Scalar::Int(number)]) => number.to_string(),
        (.., &[number]) if *ir.type_kind(whole) == TypeKind::F16 => format!("0xH{:04X}", number.encode(&TypeKind::F16)),
        (.., &[number]) if *ir.type_kind(whole) == TypeKind::BF16 => {
            format!("0xR{:04X}", number.encode(&TypeKind::BF16))
        }
        // A float that six digits do not give exactly is written as the bits of a double.
        (.., &[Scalar::Float(number)]) => Some(c_scientific(number))
            .filter(|digits| number.is_finite() && digits.parse() == Ok(number))
            .unwrap_or_else(|| format!("0x{:016X}", number.to_bits())),
        _ => "zeroinitializer".into(),
    }
}
