//! Parses `dense<…>`.

use super::attributes::Literal;
use super::{Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::ir::{Attr, Scalar, Type, TypeKind, element_count, format_shape};
use crate::limits;

impl Parser<'_> {
    /// `dense<…> : type`, or just `dense<…>` if the op's syntax has given the type.
    pub fn dense(&mut self, known_type: Option<Type>) -> Parsed<Attr> {
        let start = self.here();
        self.literal("dense<")?;
        let hex = self.at_string().then(|| self.string()).transpose()?;
        let mut literals = Vec::new();
        let written_shape =
            if hex.is_some() || self.at(">") { Vec::new() } else { self.nested_literals(&mut literals)? };
        self.expect(">")?;
        let ty = match known_type {
            Some(ty) => ty,
            None => self.expect(":").and_then(|()| self.ty())?,
        };
        let error = |message: String| Diagnostic::error(self.since(start), message);
        let shape = self.cx.shape(ty).filter(|shape| !self.cx.is_memref(ty) && shape.iter().all(|&size| size >= 0));
        let shape = shape.ok_or_else(|| error("`dense` needs a tensor or vector type of fixed shape".into()))?;
        let count = element_count(shape).filter(|&count| count <= limits::TENSOR_ELEMENTS);
        let count = count.ok_or_else(|| error(too_many_elements()))?;
        let element = self.cx.element(ty);
        let elements = match hex {
            Some(hex) => hex_elements(&hex, self.cx.type_kind(element), count as usize).ok_or_else(|| {
                error(format!("this hex string does not hold the elements of `{}`", self.cx.format_type(ty)))
            })?,
            None if !written_shape.is_empty() && written_shape != shape || literals.is_empty() && count > 0 => {
                let written = if literals.is_empty() { "0".into() } else { format_shape(&written_shape) };
                return Err(error(format!(
                    "these elements have shape {written}, but the type has {}",
                    format_shape(shape)
                )));
            }
            None => literals.iter().map(|&literal| self.literal_value(literal, element)).collect::<Parsed<_>>()?,
        };
        Ok(self.cx.dense_attr(elements.into_iter().take(count as usize), ty))
    }

    /// Reads a number or nested lists of numbers, and returns their shape.
    fn nested_literals(&mut self, literals: &mut Vec<Literal>) -> Parsed<Vec<i64>> {
        let start = self.here();
        if literals.len() as i64 >= limits::TENSOR_ELEMENTS {
            return Err(Diagnostic::error(start, too_many_elements()));
        }
        if !self.at("[") {
            literals.push(self.number_literal()?);
            return Ok(Vec::new());
        }
        let rows = self.nested(|p| p.bracketed("[]", |p| p.nested_literals(literals)))?;
        if rows.iter().any(|row| *row != rows[0]) {
            return Err(Diagnostic::error(self.since(start), "the rows of this list differ in shape"));
        }
        Ok([rows.len() as i64].into_iter().chain(rows.into_iter().take(1).flatten()).collect())
    }
}

fn too_many_elements() -> String {
    format!("this constant is past the limit of {} elements", limits::TENSOR_ELEMENTS)
}

/// Little-endian elements, or one that stands for all. Booleans are packed eight to a byte.
fn hex_elements(hex: &str, element: &TypeKind, count: usize) -> Option<Vec<Scalar>> {
    let pairs = hex.strip_prefix("0x")?.as_bytes().chunks(2);
    let bytes =
        pairs.map(|pair| u8::from_str_radix(str::from_utf8(pair).ok().filter(|pair| pair.len() == 2)?, 16).ok());
    let bytes: Vec<u8> = bytes.collect::<Option<_>>()?;
    if *element == TypeKind::Integer(1) {
        let flag = |index: usize| Scalar::from_bool(bytes[index / 8] >> (index % 8) & 1 == 1);
        return (bytes.len() == count.div_ceil(8)).then(|| (0..count).map(flag).collect());
    }
    let width = element.bits().div_ceil(8) as usize;
    let read =
        |chunk: &[u8]| Scalar::decode(chunk.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)), element);
    (bytes.len() == width || bytes.len() == width * count).then(|| bytes.chunks(width).map(read).collect())
}
