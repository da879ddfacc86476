//! What an op does to one lane. The interpreter and the folder compute it here, and each back end picks instructions
//! by it, so none of them can differ. Ops of several dialects may name the same one.

use super::{Cast, Compute, FloatPredicate, IntPredicate, MathFunction, Semantics, Trap, repeated_product};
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
    /// `1 / sqrt(x)`, rounded twice.
    Rsqrt,
    /// A float to the power of an integer, by repeated multiplication.
    PowI,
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
    CeilDivUI,
    /// That of the least integer is itself.
    AbsI,
    /// Of signed integers. A negative power is a quotient, rounded toward zero.
    IPowI,
    Count(Bits),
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

/// Which bits of an integer are counted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Bits {
    LeadingZeros,
    TrailingZeros,
    Ones,
}

impl ScalarOp {
    /// The result for one lane, wrapped or rounded to the op's element type.
    pub fn apply(self, ir: &Ir, op: Op, inputs: &[Scalar]) -> Result<Scalar, Trap> {
        let result = ir.type_kind(ir.element(ir.result_type(op)));
        match (self, inputs) {
            (ScalarOp::Cast(cast), &[only]) => {
                Ok(cast.apply(only, ir.type_kind(ir.element(ir.operand_type(op, 0))), result).fit(result))
            }
            _ => self.apply_in(result, inputs),
        }
    }

    /// As [`ScalarOp::apply`], given the result's type. That does not do for a cast.
    pub fn apply_in(self, result: &TypeKind, inputs: &[Scalar]) -> Result<Scalar, Trap> {
        let exact = match (self, inputs) {
            (ScalarOp::Select, &[Int(condition), a, b]) => {
                if condition != 0 {
                    a
                } else {
                    b
                }
            }
            (ScalarOp::Divide(division), &[a, b]) => division.apply(a, b, result.bits())?,
            (ScalarOp::DivUI | ScalarOp::RemUI | ScalarOp::CeilDivUI, &[_, Int(0)]) => {
                return Err(DIVISION_BY_ZERO.into());
            }
            (ScalarOp::DivUI | ScalarOp::RemUI | ScalarOp::CeilDivUI, &[_, Undefined]) => {
                return Err(UNDEFINED_DIVISOR.into());
            }
            (ScalarOp::DivUI, &[Int(a), Int(b)]) => {
                Int((unsigned(a, result.bits()) / unsigned(b, result.bits())) as i64)
            }
            (ScalarOp::RemUI, &[Int(a), Int(b)]) => {
                Int((unsigned(a, result.bits()) % unsigned(b, result.bits())) as i64)
            }
            (ScalarOp::CeilDivUI, &[Int(a), Int(b)]) => {
                Int(unsigned(a, result.bits()).div_ceil(unsigned(b, result.bits())) as i64)
            }
            (ScalarOp::AbsI, &[Int(a)]) => Int(a.wrapping_abs()),
            (ScalarOp::IPowI, &[Int(a), Int(b)]) => Int(integer_power(a, b)?),
            (ScalarOp::Count(bits), &[Int(a)]) => Int(bits.count(a, result.bits()).into()),
            (ScalarOp::PowI, &[Float(a), Int(b)]) => {
                i32::try_from(b).map_or(Undefined, |b| Float(repeated_product(a, b, *result == TypeKind::F64)))
            }
            (ScalarOp::Shift(shift), &[Int(a), Int(b)]) => shift.apply(a, b, result.bits()),

            (ScalarOp::CmpI(predicate), &[Int(a), Int(b)]) => Scalar::from_bool(predicate.holds(a, b)),
            (ScalarOp::CmpF(predicate), &[Float(a), Float(b)]) => Scalar::from_bool(predicate.holds(a, b)),
            (_, &[Int(a), Int(b)]) => self.of_integers(a, b).map_or(Undefined, Int),
            (_, &[Float(a), Float(b)]) => self.of_floats(a, b).map_or(Undefined, Float),
            (ScalarOp::NegF, &[Float(a)]) => Float(-a),
            (ScalarOp::AbsF, &[Float(a)]) => Float(a.abs()),
            (ScalarOp::Sqrt, &[Float(a)]) => Float(a.sqrt()),
            (ScalarOp::Rsqrt, &[Float(a)]) => {
                Float(1.0 / result.float_format().map_or(a, |format| format.nearest(a.sqrt())))
            }
            (ScalarOp::Math(MathFunction { compute: Compute::Unary(compute), .. }), &[Float(a)]) => Float(compute(a)),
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
            ScalarOp::MaxNumF | ScalarOp::MinNumF if a.is_nan() => b,
            ScalarOp::MaxNumF | ScalarOp::MinNumF if b.is_nan() => a,
            ScalarOp::MaxNumF => maximum(a, b),
            ScalarOp::MinNumF => -maximum(-a, -b),
            ScalarOp::Math(MathFunction { compute: Compute::Binary(compute), .. }) => compute(a, b),
            _ => return None,
        })
    }

    /// Whether it traps if its second operand is zero.
    pub fn divides_integers(self) -> bool {
        matches!(self, ScalarOp::Divide(_) | ScalarOp::DivUI | ScalarOp::RemUI | ScalarOp::CeilDivUI)
    }

    /// For a minimum or a maximum of integers: it is the first operand if this holds of the two, and else the second.
    pub fn choosing_predicate(self) -> Option<IntPredicate> {
        match self {
            ScalarOp::MinSI => Some(IntPredicate::Slt),
            ScalarOp::MaxSI => Some(IntPredicate::Sgt),
            ScalarOp::MinUI => Some(IntPredicate::Ult),
            ScalarOp::MaxUI => Some(IntPredicate::Ugt),
            _ => None,
        }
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

impl Bits {
    fn count(self, value: i64, width: u32) -> u32 {
        let value = unsigned(value, width);
        match self {
            Bits::LeadingZeros => value.leading_zeros() - (64 - width),
            Bits::TrailingZeros => value.trailing_zeros().min(width),
            Bits::Ones => value.count_ones(),
        }
    }
}

fn integer_power(base: i64, exponent: i64) -> Result<i64, Trap> {
    Ok(match (base, exponent) {
        (_, 0..) => (0..64).rev().fold(1_i64, |power, bit| {
            power.wrapping_mul(power).wrapping_mul(if exponent >> bit & 1 == 1 { base } else { 1 })
        }),
        (0, _) => return Err(DIVISION_BY_ZERO.into()),
        (-1, _) if exponent % 2 != 0 => -1,
        (1 | -1, _) => 1,
        _ => 0,
    })
}

/// Integers are held sign-extended.
pub(crate) fn unsigned(value: i64, bits: u32) -> u64 {
    value as u64 & (u64::MAX >> (64 - bits))
}

fn maximum(a: f64, b: f64) -> f64 {
    if a.is_nan() || (!b.is_nan() && a.total_cmp(&b).is_ge()) { a } else { b }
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
