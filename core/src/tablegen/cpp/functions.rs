//! Casts, and the other functions that are no methods.

use super::Object::{self, Bool, Float, Int, Null};
use super::numbers::ap_int;
use super::{Environment, Fault, Operand, cannot_take};
use crate::ir::{Attr, AttrKind, Scalar, Type, TypeKind};
use crate::limits;

pub(super) const FUNCTIONS: [&str; 26] = [
    "isa",
    "isa_and_nonnull",
    "cast",
    "dyn_cast",
    "dyn_cast_or_null",
    "dyn_cast_if_present",
    "static_cast",
    "isPowerOf2_32",
    "isPowerOf2_64",
    "Log2_32",
    "Log2_64",
    "countr_zero",
    "abs",
    "min",
    "max",
    "APInt",
    "IntegerAttr::get",
    "FloatAttr::get",
    "BoolAttr::get",
    "StringAttr::get",
    "DenseElementsAttr::get",
    "SplatElementsAttr::get",
    "RankedTensorType::get",
    "UnrankedTensorType::get",
    "getElementTypeOrSelf",
    "matchPattern",
];
pub(super) const MATCHERS: [&str; 8] =
    ["m_Constant", "m_Zero", "m_NonZero", "m_One", "m_AnyZeroFloat", "m_PosZeroFloat", "m_NegZeroFloat", "m_OneFloat"];
pub(super) const NUMBER_TYPES: [&str; 10] =
    ["bool", "int", "unsigned", "int32_t", "uint32_t", "int64_t", "uint64_t", "size_t", "float", "double"];
pub(super) const CLASSES: [&str; 35] = [
    "APInt",
    "APFloat",
    "BlockArgument",
    "OpResult",
    "Type",
    "IntegerType",
    "IndexType",
    "FloatType",
    "Float32Type",
    "Float64Type",
    "ShapedType",
    "TensorType",
    "RankedTensorType",
    "UnrankedTensorType",
    "VectorType",
    "MemRefType",
    "Attribute",
    "TypedAttr",
    "IntegerAttr",
    "BoolAttr",
    "FloatAttr",
    "StringAttr",
    "SymbolRefAttr",
    "UnitAttr",
    "TypeAttr",
    "ArrayAttr",
    "DictionaryAttr",
    "DenseI32ArrayAttr",
    "DenseI64ArrayAttr",
    "ElementsAttr",
    "DenseElementsAttr",
    "DenseIntOrFPElementsAttr",
    "DenseFPElementsAttr",
    "DenseIntElementsAttr",
    "SplatElementsAttr",
];

impl Environment<'_> {
    pub(super) fn function(&self, name: &str, template: &str, arguments: &[Object]) -> Result<Object, Fault> {
        let cx = self.cx;
        let result = match (name, arguments) {
            ("isa" | "isa_and_nonnull", [object]) => Some(Bool(self.is_a(object, template))),
            ("cast", [object]) if !self.is_a(object, template) => {
                return Err(format!("it casts {} to `{template}`, which that is not", object.noun()));
            }
            ("cast" | "dyn_cast" | "dyn_cast_or_null" | "dyn_cast_if_present", [object]) => {
                Some(if self.is_a(object, template) { object.clone() } else { Null })
            }
            ("static_cast", [number]) => converted(number, template),
            ("isPowerOf2_32", &[Int(number)]) => Some(Bool((number as u32).is_power_of_two())),
            ("isPowerOf2_64", &[Int(number)]) => Some(Bool((number as u64).is_power_of_two())),
            ("Log2_32", &[Int(number)]) => Some(Int((number as u32).checked_ilog2().map_or(-1, i64::from))),
            ("Log2_64", &[Int(number)]) => Some(Int((number as u64).checked_ilog2().map_or(-1, i64::from))),
            ("countr_zero", [Int(number)]) => Some(Int(number.trailing_zeros().into())),
            ("abs", [Int(number)]) => Some(Int(number.wrapping_abs())),
            ("abs", [Float(number)]) => Some(Float(number.abs())),
            ("min", &[Int(a), Int(b)]) => Some(Int(a.min(b))),
            ("max", &[Int(a), Int(b)]) => Some(Int(a.max(b))),
            ("min", &[Float(a), Float(b)]) => Some(Float(if b < a { b } else { a })),
            ("max", &[Float(a), Float(b)]) => Some(Float(if a < b { b } else { a })),
            ("APInt", &[Int(bits @ 1..=64), Int(value), ..]) => Some(ap_int(value, bits as u32)),
            ("IntegerAttr::get", _) => self.builder_method("getIntegerAttr", arguments)?,
            ("FloatAttr::get", _) => self.builder_method("getFloatAttr", arguments)?,
            ("BoolAttr::get", [Object::Builder, rest @ ..]) => self.builder_method("getBoolAttr", rest)?,
            ("StringAttr::get", [Object::Builder, rest @ ..]) => self.builder_method("getStringAttr", rest)?,
            ("DenseElementsAttr::get" | "SplatElementsAttr::get", [Object::Type(ty), values]) => {
                let unfit = || format!("no `dense<…>` of type `{}` can be made of this", cx.format_type(*ty));
                Some(Object::Attr(self.dense(*ty, values).ok_or_else(unfit)?))
            }
            ("RankedTensorType::get", &[Object::List(ref sizes), Object::Type(element)]) if cx.is_scalar(element) => {
                let size = |size: &Object| if let Int(size @ 0..) = *size { Some(size) } else { None };
                let shape = sizes.iter().map(size).collect::<Option<Vec<_>>>().filter(|it| it.len() <= limits::RANK);
                shape.map(|shape| Object::Type(cx.tensor_type(Some(&shape), element)))
            }
            ("UnrankedTensorType::get", &[Object::Type(element)]) if cx.is_scalar(element) => {
                Some(Object::Type(cx.tensor_type(None, element)))
            }
            ("getElementTypeOrSelf", [object]) => self.type_of(object).map(|ty| Object::Type(cx.element(ty))),
            ("matchPattern", [object, Object::Text(matcher)]) => Some(Bool(self.matches(object, matcher))),
            _ => None,
        };
        result.ok_or_else(|| cannot_take(name, arguments))
    }

    fn matches(&self, object: &Object, matcher: &str) -> bool {
        let constant = match *object {
            Object::Value(Operand::Existing(value)) => self.ir.and_then(|ir| ir.constant(value)),
            Object::Attr(attr) => Some(attr),
            _ => None,
        };
        let is_flag = self.type_of(object).is_some_and(|ty| self.cx.integer_bits(self.cx.element(ty)) == Some(1));
        match (matcher, constant.and_then(|attr| self.cx.as_splat(attr))) {
            ("m_Constant", _) => constant.is_some(),
            ("m_Zero", Some(Scalar::Int(value))) => value == 0,
            ("m_NonZero", Some(Scalar::Int(value))) => value != 0,
            ("m_One", Some(Scalar::Int(value))) => value == if is_flag { -1 } else { 1 },
            ("m_AnyZeroFloat", Some(Scalar::Float(value))) => value == 0.0,
            ("m_PosZeroFloat", Some(Scalar::Float(value))) => value == 0.0 && value.is_sign_positive(),
            ("m_NegZeroFloat", Some(Scalar::Float(value))) => value == 0.0 && value.is_sign_negative(),
            ("m_OneFloat", Some(Scalar::Float(value))) => value == 1.0,
            _ => false,
        }
    }

    pub(super) fn is_a(&self, object: &Object, class: &str) -> bool {
        match (object, self.ir) {
            (&Object::Type(ty), _) => self.is_type(ty, class),
            (&Object::Attr(attr), _) => self.is_attr(attr, class),
            (&Object::Value(Operand::Existing(value)), Some(ir)) => {
                class == if ir.producer(value).is_some() { "OpResult" } else { "BlockArgument" }
            }
            (&Object::Op(op), Some(ir)) => {
                // `arith::IndexCastOp` is `arith.index_cast`.
                let (namespace, class) = class.rsplit_once("::").unwrap_or(("", class));
                let (dialect, mnemonic) = ir.op_name(op).split_once('.').unwrap_or_default();
                let spelt = mnemonic.replace(['_', '.'], "") + "Op";
                class.eq_ignore_ascii_case(&spelt) && (namespace.is_empty() || namespace.ends_with(dialect))
            }
            _ => false,
        }
    }

    fn is_type(&self, ty: Type, class: &str) -> bool {
        let classes: &[&str] = match self.cx.type_kind(ty) {
            TypeKind::Opaque(_) => &[],
            TypeKind::Integer(_) => &["IntegerType"],
            TypeKind::Index => &["IndexType"],
            TypeKind::F16 => &["FloatType", "Float16Type"],
            TypeKind::BF16 => &["FloatType", "BFloat16Type"],
            TypeKind::F32 => &["FloatType", "Float32Type"],
            TypeKind::F64 => &["FloatType", "Float64Type"],
            TypeKind::Tensor { shape: Some(_), .. } => &["ShapedType", "TensorType", "RankedTensorType"],
            TypeKind::Tensor { shape: None, .. } => &["ShapedType", "TensorType", "UnrankedTensorType"],
            TypeKind::Vector { .. } => &["ShapedType", "VectorType"],
            TypeKind::MemRef { .. } => &["ShapedType", "BaseMemRefType", "MemRefType"],
            TypeKind::UnrankedMemRef { .. } => &["ShapedType", "BaseMemRefType", "UnrankedMemRefType"],
            TypeKind::Own { name, .. } => {
                let def = self.cx.registry.find_own_type(self.cx.text(*name));
                return class == "Type" || def.is_some_and(|def| class.rsplit("::").next() == Some(&def.class));
            }
            TypeKind::Function { .. } | TypeKind::Dialect { .. } => &[],
        };
        class == "Type" || classes.contains(&class)
    }

    fn is_attr(&self, attr: Attr, class: &str) -> bool {
        let cx = self.cx;
        let of_floats = cx.attr_type(attr).is_some_and(|ty| cx.is_float(cx.element(ty)));
        match (cx.attr_kind(attr), class) {
            (_, "Attribute") | (AttrKind::Number(..) | AttrKind::Dense(..), "TypedAttr") => true,
            (AttrKind::Number(..), "IntegerAttr") | (AttrKind::Dense(..), "DenseIntElementsAttr") => !of_floats,
            (AttrKind::Number(..), "FloatAttr") | (AttrKind::Dense(..), "DenseFPElementsAttr") => of_floats,
            (AttrKind::Number(_, ty), "BoolAttr") => cx.integer_bits(*ty) == Some(1),
            (AttrKind::Dense(stored, _), "SplatElementsAttr") => stored.len() == 1,
            (AttrKind::Dense(..), _) => class.ends_with("ElementsAttr"),
            (AttrKind::String(_), "StringAttr") | (AttrKind::Symbol(_), "SymbolRefAttr") => true,
            (AttrKind::Unit, "UnitAttr") | (AttrKind::Type(_), "TypeAttr") => true,
            (AttrKind::Array(_), "ArrayAttr") | (AttrKind::Dictionary(_), "DictionaryAttr") => true,
            (AttrKind::Integers(32, _), "DenseI32ArrayAttr") | (AttrKind::Integers(64, _), "DenseI64ArrayAttr") => true,
            _ => false,
        }
    }
}

fn converted(number: &Object, ty: &str) -> Option<Object> {
    let (whole, real) = match *number {
        Bool(value) => (value.into(), u8::from(value).into()),
        Int(value) => (value, value as f64),
        Float(value) => (value as i64, value),
        _ => return None,
    };
    Some(match ty {
        "bool" => Bool(real != 0.0),
        "int" | "int32_t" => Int((whole as i32).into()),
        "unsigned" | "uint32_t" => Int((whole as u32).into()),
        "int64_t" => Int(whole),
        "uint64_t" | "size_t" => Object::Unsigned(whole as u64),
        "float" => Float((real as f32).into()),
        "double" => Float(real),
        _ => return None,
    })
}
