//! The methods of values, ops, types and attributes.

use super::Object::{self, Bool, Int, Null};
use super::numbers::{ap_float, ap_int, float_method, integer_method};
use super::{Environment, Fault, Operand};
use crate::ir::{Attr, AttrKind, DYNAMIC, Ir, Op, Scalar, Type, TypeKind, Value, element_count};

/// All of them, for the parser to refuse any other at its place.
pub(in crate::tablegen) const METHODS: &str = "getType hasOneUse use_empty getNumUses getDefiningOp \
    getResult getOperand getNumOperands getAttr \
    isInteger isSignlessInteger isIndex isF16 isBF16 isF32 isF64 isIntOrIndex isIntOrFloat isIntOrIndexOrFloat getWidth \
    getIntOrFloatBitWidth getElementType hasRank getRank getShape getDimSize getNumElements hasStaticShape \
    getValue getInt getValueAsDouble isSplat getSplatValue reshape resizeSplat asArrayRef size empty front back \
    isZero isOne isAllOnes isNegative isNonNegative isStrictlyPositive isMinSignedValue isMaxSignedValue isPowerOf2 \
    logBase2 exactLogBase2 countTrailingZeros countr_zero popcount getSExtValue getZExtValue getBitWidth abs \
    sdiv srem udiv urem shl ashr lshr slt sle sgt sge ult ule ugt uge \
    isPosZero isNegZero isNaN isInfinity isFinite isExactlyValue convertToDouble convertToFloat \
    getContext getI1Type getI32Type getI64Type getIndexType getF32Type getF64Type getIntegerType getBoolAttr \
    getI32IntegerAttr getI64IntegerAttr getIndexAttr getIntegerAttr getF32FloatAttr getF64FloatAttr getFloatAttr \
    getZeroAttr getOneAttr getStringAttr getUnitAttr getI32ArrayAttr getI64ArrayAttr getDenseI32ArrayAttr getDenseI64ArrayAttr";

/// `element_type` and `elementType` are both read by `getElementType`.
pub(super) fn getter_of(parameter: &str) -> String {
    let capitalized =
        |word: &str| word.get(..1).unwrap_or_default().to_ascii_uppercase() + word.get(1..).unwrap_or_default();
    format!("get{}", parameter.split('_').map(capitalized).collect::<String>())
}

impl Environment<'_> {
    pub(super) fn method(&self, name: &str, template: &str, all: &[Object]) -> Result<Object, Fault> {
        let (receiver, arguments) = all.split_first().expect("a method's first argument is its receiver");
        let result = match (receiver, self.ir) {
            (Null, _) => return Err(format!("it calls `{name}` on a null pointer")),
            _ if name == "getContext" => Some(Object::Builder),
            (Object::Value(_) | Object::Attr(_) | Object::Op(_), _) if name == "getType" => {
                self.type_of(receiver).map(Object::Type)
            }
            (&Object::Value(Operand::Existing(value)), Some(ir)) => self.value_method(ir, value, name, template),
            (&Object::Op(op), Some(ir)) => self.op_method(ir, op, name, arguments)?,
            (&Object::Type(ty), _) => self.type_method(ty, name, arguments),
            (&Object::Attr(attr), _) => self.attr_method(attr, name, template, arguments)?,
            (&Object::ApInt(value, bits), _) => integer_method(value, bits, name, arguments)?,
            (&Object::ApFloat(value, bits), _) => float_method(value, bits, name, arguments),
            (Object::List(items), _) => list_method(items, name, arguments)?,
            (Object::Text(text), _) if name == "empty" => Some(Bool(text.is_empty())),
            (Object::Builder, _) => self.builder_method(name, arguments)?,
            _ => None,
        };
        result.ok_or_else(|| {
            let subject = match *receiver {
                Object::Type(ty) => format!("the type `{}`", self.cx.format_type(ty)),
                Object::Attr(attr) => format!("the attribute `{}`", self.cx.format_attr(attr)),
                _ => receiver.noun().into(),
            };
            let nouns: Vec<_> = arguments.iter().map(Object::noun).collect();
            let taking = if nouns.is_empty() { String::new() } else { format!(" that takes {}", nouns.join(" and ")) };
            format!("{subject} has no `{name}`{taking}")
        })
    }

    fn value_method(&self, ir: &Ir, value: Value, name: &str, template: &str) -> Option<Object> {
        Some(match name {
            "hasOneUse" => Bool(ir.users(value).take(2).count() == 1),
            "use_empty" => Bool(!ir.is_used(value)),
            "getNumUses" => Int(ir.users(value).count() as i64),
            "getDefiningOp" => {
                let op = ir.producer(value).map(Object::Op);
                op.filter(|op| template.is_empty() || self.is_a(op, template)).unwrap_or(Null)
            }
            _ => return None,
        })
    }

    fn op_method(&self, ir: &Ir, op: Op, name: &str, arguments: &[Object]) -> Result<Option<Object>, Fault> {
        let values = |values: &[Value]| values.iter().copied().map(Object::value).collect::<Vec<_>>();
        let results = ir.results(op);
        let uses = || results.iter().flat_map(|&result| ir.users(result)).take(2).count();
        Ok(match (name, arguments) {
            ("hasOneUse", []) => Some(Bool(uses() == 1)),
            ("use_empty", []) => Some(Bool(uses() == 0)),
            ("getNumOperands", []) => Some(Int(ir.operands(op).len() as i64)),
            ("getOperand", _) => {
                list_method(&values(ir.operands(op)), if arguments.is_empty() { "front" } else { "[]" }, arguments)?
            }
            ("getResult", _) => {
                list_method(&values(&results), if arguments.is_empty() { "front" } else { "[]" }, arguments)?
            }
            ("getAttr", [Object::Text(name)]) => Some(ir.attr(op, name).map_or(Null, Object::Attr)),
            ("getValue", []) => ir.attr(op, "value").map(Object::Attr),
            _ => None,
        })
    }

    fn type_method(&self, ty: Type, name: &str, arguments: &[Object]) -> Option<Object> {
        let cx = self.cx;
        let kind = cx.type_kind(ty);
        if let Some(parameter) = self.type_parameter(kind, name) {
            return Some(parameter);
        }
        let is_integer = matches!(kind, TypeKind::Integer(_));
        let is_shaped = cx.element(ty) != ty;
        Some(match (name, arguments) {
            ("isInteger" | "isSignlessInteger", []) => Bool(is_integer),
            ("isInteger" | "isSignlessInteger", &[Int(bits)]) => {
                Bool(is_integer && cx.integer_bits(ty).map(i64::from) == Some(bits))
            }
            ("isIndex", []) => Bool(cx.is_index(ty)),
            ("isF16", []) => Bool(*kind == TypeKind::F16),
            ("isBF16", []) => Bool(*kind == TypeKind::BF16),
            ("isF32", []) => Bool(*kind == TypeKind::F32),
            ("isF64", []) => Bool(*kind == TypeKind::F64),
            ("isIntOrIndex", []) => Bool(cx.integer_bits(ty).is_some()),
            ("isIntOrFloat", []) => Bool(is_integer || cx.is_float(ty)),
            ("isIntOrIndexOrFloat", []) => Bool(cx.is_scalar(ty)),
            ("getWidth" | "getIntOrFloatBitWidth", []) if is_integer || cx.is_float(ty) => Int(self.width(ty).into()),
            ("getElementType", []) if is_shaped => Object::Type(cx.element(ty)),
            ("hasRank", []) if is_shaped => Bool(cx.shape(ty).is_some()),
            ("hasStaticShape", []) if is_shaped => Bool(cx.shape(ty).is_some_and(|shape| !shape.contains(&DYNAMIC))),
            ("getRank", []) => Int(cx.shape(ty)?.len() as i64),
            ("getShape", []) => Object::List(cx.shape(ty)?.iter().copied().map(Int).collect()),
            ("getDimSize", &[Int(dim)]) => Int(*cx.shape(ty)?.get(usize::try_from(dim).ok()?)?),
            ("getNumElements", []) => Int(element_count(cx.shape(ty)?)?),
            _ => return None,
        })
    }

    fn type_parameter(&self, kind: &TypeKind, getter: &str) -> Option<Object> {
        let cx = self.cx;
        let TypeKind::Own { name, parameters } = kind else { return None };
        let declared = &cx.registry.find_own_type(cx.text(*name))?.parameters;
        let parameter = parameters[declared.iter().position(|it| getter_of(&it.name) == getter)?];
        cx.as_integer(parameter).map(Int).or(cx.as_type(parameter).map(Object::Type))
    }

    fn attr_method(
        &self,
        attr: Attr,
        name: &str,
        template: &str,
        arguments: &[Object],
    ) -> Result<Option<Object>, Fault> {
        let cx = self.cx;
        Ok(Some(match (cx.attr_kind(attr), name, arguments) {
            (&AttrKind::Number(_, ty), "getValue", []) => self.exact_number(cx.as_splat(attr), ty),
            (&AttrKind::Number(bits, ty), "getInt", []) if !cx.is_float(ty) => Int(bits as i64),
            (&AttrKind::Number(bits, ty), "getValueAsDouble", []) if cx.is_float(ty) => {
                Object::Float(f64::from_bits(bits))
            }
            (&AttrKind::String(text) | &AttrKind::Symbol(text), "getValue", []) => Object::Text(cx.text(text).into()),
            (&AttrKind::Type(ty), "getValue", []) => Object::Type(ty),
            (AttrKind::Array(_) | AttrKind::Integers(..), "getValue" | "asArrayRef", []) => {
                Object::List(self.elements(attr))
            }
            (AttrKind::Array(_) | AttrKind::Integers(..), ..) => {
                return list_method(&self.elements(attr), name, arguments);
            }
            (AttrKind::Dense(stored, _), "isSplat", []) => Bool(stored.len() == 1),
            (&AttrKind::Dense(_, ty), "getNumElements" | "size", []) => {
                return Ok(self.type_method(ty, "getNumElements", &[]));
            }
            (&AttrKind::Dense(_, ty), "getElementType", []) => Object::Type(cx.element(ty)),
            (&AttrKind::Dense(_, ty), "getSplatValue", []) => {
                let only = cx
                    .as_splat(attr)
                    .ok_or("`getSplatValue` needs elements that are all equal; ask `isSplat` first")?;
                match only {
                    _ if template.starts_with("AP") => self.exact_number(Some(only), cx.element(ty)),
                    _ if template.contains("Attr") => Object::Attr(cx.number_attr(only, cx.element(ty))),
                    Scalar::Float(number) => Object::Float(number),
                    _ => Int(only.to_bits() as i64),
                }
            }
            (AttrKind::Dense(stored, old), "reshape" | "resizeSplat", &[Object::Type(new)]) => {
                let [before, after] = [*old, new].map(|ty| cx.shape(ty).and_then(element_count));
                let fills = before == Some(1) || name == "resizeSplat" && stored.len() == 1;
                if !self.can_be_dense(new) || cx.element(*old) != cx.element(new) || before != after && !fills {
                    return Err(format!(
                        "the elements of a `{}` make no `{}`",
                        cx.format_type(*old),
                        cx.format_type(new)
                    ));
                }
                Object::Attr(cx.make_attr(AttrKind::Dense(stored.clone(), new)))
            }
            _ => return Ok(None),
        }))
    }

    /// Of an array of either kind.
    pub fn elements(&self, attr: Attr) -> Vec<Object> {
        let attrs = self.cx.as_array(attr).unwrap_or_default().iter().copied().map(Object::Attr);
        attrs.chain(self.cx.as_integers(attr).unwrap_or_default().iter().copied().map(Int)).collect()
    }

    fn exact_number(&self, number: Option<Scalar>, ty: Type) -> Object {
        match number {
            Some(Scalar::Int(value)) => ap_int(value, self.width(ty)),
            Some(Scalar::Float(value)) => ap_float(value, self.width(ty)),
            _ => Null,
        }
    }

    fn width(&self, scalar: Type) -> u32 {
        self.cx.type_kind(scalar).bits()
    }
}

fn list_method(items: &[Object], name: &str, arguments: &[Object]) -> Result<Option<Object>, Fault> {
    let index = match (name, arguments) {
        ("size", []) => return Ok(Some(Int(items.len() as i64))),
        ("empty", []) => return Ok(Some(Bool(items.is_empty()))),
        ("front", []) => 0,
        ("back", []) => items.len() as i64 - 1,
        ("[]", &[Int(index)]) => index,
        _ => return Ok(None),
    };
    let item = usize::try_from(index).ok().and_then(|index| items.get(index));
    item.cloned().map(Some).ok_or_else(|| format!("it asks for number {index} of {}, counting from 0", items.len()))
}
