//! What an op does to one lane. The interpreter and the folder compute it here, and each back end picks instructions
//! by it, so none of them can differ. Ops of several dialects may name the same one.

use super::{FloatPredicate, IntPredicate, Semantics, Trap};
use crate::ir::Scalar::{self, Float, Int, Undefined};
use crate::ir::affine::{ceil_div, floor_div};
use crate::ir::{Context, Ir, Op, OpKind, TypeKind};

pub(crate) const DIVISION_BY_ZERO: &str = "integer division by zero";
pub(crate) const DIVISION_OVERFLOW: &str = "integer division overflows: the least integer is divided by -1";
pub(crate) const UNDEFINED_DIVISOR: &str = "this divides by an uninitialized value";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ScalarOp {
    AddF,
    SubF,
    MulF,
    DivF,
    NegF,
    AbsF,
    Sqrt,
    /// `a * b + c`, rounded once.
    Fma,
    /// These yield NaN if either operand is.
    MaximumF,
    MinimumF,
    /// These pass over a NaN.
    MaxNumF,
    MinNumF,
    Math(MathFunction),
    CmpF(FloatPredicate),

    AddI,
    SubI,
    MulI,
    Divide(Division),
    DivUI,
    RemUI,
    /// By as many bits as the type has, or more, it yields poison.
    Shift(Shift),
    MaxSI,
    MinSI,
    MaxUI,
    MinUI,
    And,
    Or,
    Xor,
    CmpI(IntPredicate),

    Select,
    Cast(Cast),
}

/// Of signed integers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Division {
    TowardZero,
    Floor,
    Ceiling,
    /// With the sign of the dividend.
    Remainder,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shift {
    Left,
    RightSigned,
    RightUnsigned,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Cast {
    SignExtend,
    ZeroExtend,
    Truncate,
    /// To or from an index: it extends the sign or truncates, as the widths demand.
    Index,
    PointerToInt,
    IntToFloat,
    FloatToInt,
    FloatExtend,
}

/// A function of one float that no processor has an instruction for. Back ends call it by its name, which is C's.
#[derive(Clone, Copy)]
pub(crate) struct MathFunction {
    pub name: &'static str,
    pub compute: fn(f64) -> f64,
}

impl PartialEq for MathFunction {
    fn eq(&self, other: &MathFunction) -> bool {
        self.name == other.name
    }
}

impl ScalarOp {
    /// The result for one lane, wrapped or rounded to the op's element type.
    pub fn apply(self, ir: &Ir, op: Op, inputs: &[Scalar]) -> Result<Scalar, Trap> {
        let result = ir.type_kind(ir.element(ir.result_type(op)));
        let exact = match (self, inputs) {
            (ScalarOp::Select, &[Int(condition), a, b]) => {
                if condition != 0 {
                    a
                } else {
                    b
                }
            }
            (ScalarOp::Divide(division), &[a, b]) => division.apply(a, b, width(result))?,
            (ScalarOp::DivUI | ScalarOp::RemUI, &[_, Int(0)]) => return Err(DIVISION_BY_ZERO.into()),
            (ScalarOp::DivUI | ScalarOp::RemUI, &[_, Undefined]) => return Err(UNDEFINED_DIVISOR.into()),
            (ScalarOp::DivUI, &[Int(a), Int(b)]) => {
                Int((unsigned(a, width(result)) / unsigned(b, width(result))) as i64)
            }
            (ScalarOp::RemUI, &[Int(a), Int(b)]) => {
                Int((unsigned(a, width(result)) % unsigned(b, width(result))) as i64)
            }
            (ScalarOp::Shift(shift), &[Int(a), Int(b)]) => shift.apply(a, b, width(result)),
            (ScalarOp::Cast(cast), &[only]) => {
                cast.apply(only, ir.type_kind(ir.element(ir.operand_type(op, 0))), result)
            }
            (ScalarOp::CmpI(predicate), &[Int(a), Int(b)]) => Scalar::from_bool(predicate.holds(a, b)),
            (ScalarOp::CmpF(predicate), &[Float(a), Float(b)]) => Scalar::from_bool(predicate.holds(a, b)),
            (_, &[Int(a), Int(b)]) => self.of_integers(a, b).map_or(Undefined, Int),
            (_, &[Float(a), Float(b)]) => self.of_floats(a, b).map_or(Undefined, Float),
            (ScalarOp::NegF, &[Float(a)]) => Float(-a),
            (ScalarOp::AbsF, &[Float(a)]) => Float(a.abs()),
            (ScalarOp::Sqrt, &[Float(a)]) => Float(a.sqrt()),
            (ScalarOp::Math(function), &[Float(a)]) => Float((function.compute)(a)),
            // Going by way of f64 would round twice.
            (ScalarOp::Fma, &[Float(a), Float(b), Float(c)]) if *result == TypeKind::F32 => {
                Float((a as f32).mul_add(b as f32, c as f32).into())
            }
            (ScalarOp::Fma, &[Float(a), Float(b), Float(c)]) => Float(a.mul_add(b, c)),
            _ => Undefined,
        };
        Ok(exact.fit(result))
    }

    fn of_integers(self, a: i64, b: i64) -> Option<i64> {
        Some(match self {
            ScalarOp::AddI => a.wrapping_add(b),
            ScalarOp::SubI => a.wrapping_sub(b),
            ScalarOp::MulI => a.wrapping_mul(b),
            ScalarOp::MaxSI => a.max(b),
            ScalarOp::MinSI => a.min(b),
            // Sign extension keeps the unsigned order of narrower integers.
            ScalarOp::MaxUI => (a as u64).max(b as u64) as i64,
            ScalarOp::MinUI => (a as u64).min(b as u64) as i64,
            ScalarOp::And => a & b,
            ScalarOp::Or => a | b,
            ScalarOp::Xor => a ^ b,
            _ => return None,
        })
    }

    fn of_floats(self, a: f64, b: f64) -> Option<f64> {
        Some(match self {
            ScalarOp::AddF => a + b,
            ScalarOp::SubF => a - b,
            ScalarOp::MulF => a * b,
            ScalarOp::DivF => a / b,
            ScalarOp::MaximumF => maximum(a, b),
            ScalarOp::MinimumF => -maximum(-a, -b),
            ScalarOp::MaxNumF => maximum_number(a, b),
            ScalarOp::MinNumF => -maximum_number(-a, -b),
            _ => return None,
        })
    }

    /// Whether it traps if its second operand is zero.
    pub fn divides_integers(self) -> bool {
        matches!(self, ScalarOp::Divide(_) | ScalarOp::DivUI | ScalarOp::RemUI)
    }

    /// Whether regrouping a chain of it may change the last digits.
    pub fn rounds(self) -> bool {
        matches!(self, ScalarOp::AddF | ScalarOp::MulF)
    }

    /// The op of this dialect that does just this.
    pub fn op_in(self, cx: &Context, dialect: &str) -> Option<OpKind> {
        let mut same =
            cx.registry.ops().filter(|(_, info)| matches!(info.semantics, Semantics::Scalar(own) if own == self));
        same.find(|(_, info)| info.dialect() == dialect).map(|(kind, _)| kind)
    }
}

impl Division {
    fn apply(self, dividend: Scalar, divisor: Scalar, bits: u32) -> Result<Scalar, Trap> {
        let (a, b) = match (dividend, divisor) {
            (_, Int(0)) => return Err(DIVISION_BY_ZERO.into()),
            (_, Undefined) => return Err(UNDEFINED_DIVISOR.into()),
            (Int(a), Int(b)) => (a, b),
            _ => return Ok(Undefined),
        };
        Ok(Int(match self {
            Division::Remainder => a.wrapping_rem(b),
            _ if b == -1 && a == i64::MIN >> (64 - bits) => return Err(DIVISION_OVERFLOW.into()),
            Division::TowardZero => a / b,
            Division::Floor => floor_div(a, b),
            Division::Ceiling => ceil_div(a, b),
        }))
    }
}

impl Shift {
    fn apply(self, value: i64, distance: i64, bits: u32) -> Scalar {
        let distance = unsigned(distance, bits);
        match self {
            _ if distance >= u64::from(bits) => Undefined,
            Shift::Left => Int(value << distance),
            Shift::RightSigned => Int(value >> distance),
            Shift::RightUnsigned => Int((unsigned(value, bits) >> distance) as i64),
        }
    }
}

impl Cast {
    fn apply(self, input: Scalar, from: &TypeKind, to: &TypeKind) -> Scalar {
        match (self, input) {
            (Cast::ZeroExtend, Int(value)) => Int(unsigned(value, width(from)) as i64),
            // Going by way of f64 would round twice.
            (Cast::IntToFloat, Int(value)) if *to == TypeKind::F32 => Float(f64::from(value as f32)),
            (Cast::IntToFloat, Int(value)) => Float(value as f64),
            (Cast::FloatToInt, Float(value)) => {
                let bound = 2_f64.powi(width(to) as i32 - 1);
                if (-bound..bound).contains(&value.trunc()) { Int(value as i64) } else { Undefined }
            }
            // Integers are held sign-extended, and the result is wrapped to its type, so nothing is left to do.
            _ => input,
        }
    }
}

/// Integers are held sign-extended.
pub(crate) fn unsigned(value: i64, bits: u32) -> u64 {
    value as u64 & (u64::MAX >> (64 - bits))
}

fn width(integer: &TypeKind) -> u32 {
    if let TypeKind::Integer(bits) = *integer { bits } else { 64 }
}

fn maximum(a: f64, b: f64) -> f64 {
    if a.is_nan() || (!b.is_nan() && a.total_cmp(&b).is_ge()) { a } else { b }
}

/// `f64::max` would do, but that leaves the sign of a zero to the platform.
fn maximum_number(a: f64, b: f64) -> f64 {
    if a.is_nan() || b > a { b } else { a }
}

impl Ir {
    pub fn scalar_op(&self, op: Op) -> Option<ScalarOp> {
        match self.info(op).semantics {
            Semantics::Scalar(scalar_op) => Some(scalar_op),
            Semantics::ScalarBy(choose) => Some(choose(self, op)),
            _ => None,
        }
    }
}
