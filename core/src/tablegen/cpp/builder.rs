//! The methods of `$_builder`, which makes types and attributes.

use super::Object::{self, ApFloat, ApInt, Bool, Float, Int, Text};
use super::{Environment, Fault};
use crate::ir::{Attr, AttrKind, Scalar, Type, TypeKind, element_count};
use crate::limits;

impl Environment<'_> {
    pub(super) fn builder_method(&self, name: &str, arguments: &[Object]) -> Result<Option<Object>, Fault> {
        let cx = self.cx;
        let ty = match (name, arguments) {
            ("getI1Type", []) => cx.integer_type(1),
            ("getI32Type", []) => cx.integer_type(32),
            ("getI64Type", []) => cx.integer_type(64),
            ("getIndexType", []) => cx.index_type(),
            ("getF32Type", []) => cx.make_type(TypeKind::F32),
            ("getF64Type", []) => cx.f64_type(),
            ("getIntegerType", &[Int(bits @ (1 | 32 | 64))]) => cx.integer_type(bits as u32),
            ("getIntegerType", [Int(bits)]) => return Err(format!("Toyground has no `i{bits}`")),
            _ => return Ok(self.make_attr(name, arguments).map(Object::Attr)),
        };
        Ok(Some(Object::Type(ty)))
    }

    fn make_attr(&self, name: &str, arguments: &[Object]) -> Option<Attr> {
        let cx = self.cx;
        let bits = if name.contains("32") { 32 } else { 64 };
        match (name, arguments) {
            ("getBoolAttr", [value]) => self.number(cx.integer_type(1), value),
            ("getI32IntegerAttr" | "getI64IntegerAttr", [value]) => self.number(cx.integer_type(bits), value),
            ("getIndexAttr", [value]) => self.number(cx.index_type(), value),
            ("getF32FloatAttr", [value]) => self.number(cx.make_type(TypeKind::F32), value),
            ("getF64FloatAttr", [value]) => self.number(cx.f64_type(), value),
            ("getIntegerAttr", &[Object::Type(ty), ref value]) if cx.integer_bits(ty).is_some() => {
                self.number(ty, value)
            }
            ("getFloatAttr", &[Object::Type(ty), ref value]) if cx.is_float(ty) => self.number(ty, value),
            ("getZeroAttr" | "getOneAttr", &[Object::Type(ty)]) => {
                let value = Int((name == "getOneAttr").into());
                if cx.is_scalar(ty) { self.number(ty, &value) } else { self.dense(ty, &value) }
            }
            ("getStringAttr", [Text(text)]) => Some(cx.string_attr(text)),
            ("getUnitAttr", []) => Some(cx.make_attr(AttrKind::Unit)),
            ("getI32ArrayAttr" | "getI64ArrayAttr", [Object::List(values)]) => {
                let elements = values.iter().map(|value| self.number(cx.integer_type(bits), value));
                Some(cx.make_attr(AttrKind::Array(elements.collect::<Option<_>>()?)))
            }
            ("getDenseI32ArrayAttr" | "getDenseI64ArrayAttr", [Object::List(values)]) => {
                let elements = values.iter().map(|value| cx.as_integer(self.number(cx.integer_type(bits), value)?));
                Some(cx.make_attr(AttrKind::Integers(bits, elements.collect::<Option<_>>()?)))
            }
            _ => None,
        }
    }

    fn number(&self, ty: Type, value: &Object) -> Option<Attr> {
        Some(self.cx.number_attr(self.scalar(ty, value)?, ty))
    }

    /// One value for all elements, or a list with one for each.
    pub(super) fn dense(&self, ty: Type, values: &Object) -> Option<Attr> {
        let cx = self.cx;
        let count = cx.shape(ty).and_then(element_count).filter(|_| self.can_be_dense(ty))?;
        let values = Some(values.items()).filter(|values| values.len() == 1 || values.len() as i64 == count)?;
        let elements: Option<Vec<_>> = values.iter().map(|value| self.scalar(cx.element(ty), value)).collect();
        Some(cx.dense_attr(elements?, ty))
    }

    pub(super) fn can_be_dense(&self, ty: Type) -> bool {
        let count = self.cx.shape(ty).and_then(element_count);
        !self.cx.is_memref(ty) && count.is_some_and(|count| (1..=limits::TENSOR_ELEMENTS).contains(&count))
    }

    fn scalar(&self, ty: Type, value: &Object) -> Option<Scalar> {
        let cx = self.cx;
        let scalar = match (value, cx.is_float(ty)) {
            (&Bool(value), _) => return self.scalar(ty, &Int(value.into())),
            (&Object::Attr(attr), _) if cx.attr_type(attr) == Some(ty) => cx.as_splat(attr)?,
            (&Int(value), false) => Scalar::Int(value),
            (&ApInt(value, bits), false) if cx.integer_bits(ty) == Some(bits) => Scalar::Int(value),
            (&Float(value), false) => Scalar::Int(value as i64),
            (&Int(value), true) => Scalar::Float(value as f64),
            (&Float(value) | &ApFloat(value, _), true) => Scalar::Float(value),
            _ => return None,
        };
        Some(scalar.fit(cx.type_kind(ty)))
    }
}
