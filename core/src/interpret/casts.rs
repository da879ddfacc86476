//! What a conversion between number types does to one lane.

use super::unsigned;
use crate::ir::Scalar::{self, Float, Int, Undefined};
use crate::ir::{Rounding, TypeKind};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Cast {
    SignExtend,
    ZeroExtend,
    Truncate,
    /// To or from an index: it extends the sign or truncates, as the widths demand.
    Index,
    /// The same, but it extends with zeros.
    UnsignedIndex,
    PointerToInt,
    IntToPointer,
    /// The same address, as one of another memory space.
    AddressSpace,
    IntToFloat,
    UnsignedToFloat,
    FloatToInt,
    FloatToUnsigned,
    FloatExtend,
    FloatTruncate(Rounding),
    /// The same bits, as a number of another type.
    Bits,
}

impl Cast {
    /// The result is still to be wrapped or rounded to its type.
    pub(super) fn apply(self, input: Scalar, from: &TypeKind, to: &TypeKind) -> Scalar {
        match (self, input) {
            (_, Undefined) => Undefined,
            (Cast::ZeroExtend | Cast::UnsignedIndex | Cast::IntToPointer, Int(value)) => {
                Int(unsigned(value, from.bits()) as i64)
            }
            // Going by way of f64 would round twice.
            (Cast::IntToFloat, Int(value)) if *to == TypeKind::F32 => Float(f64::from(value as f32)),
            (Cast::IntToFloat, Int(value)) => Float(value as f64),
            (Cast::UnsignedToFloat, Int(value)) if *to == TypeKind::F32 => {
                Float(f64::from(unsigned(value, from.bits()) as f32))
            }
            (Cast::UnsignedToFloat, Int(value)) => Float(unsigned(value, from.bits()) as f64),
            (Cast::FloatToInt, Float(value)) => {
                let bound = 2_f64.powi(to.bits() as i32 - 1);
                if (-bound..bound).contains(&value.trunc()) { Int(value as i64) } else { Undefined }
            }
            (Cast::FloatToUnsigned, Float(value)) => {
                let bound = 2_f64.powi(to.bits() as i32);
                if (0.0..bound).contains(&value.trunc()) { Int(value as u64 as i64) } else { Undefined }
            }
            (Cast::FloatTruncate(rounding), Float(value)) if rounding != Rounding::NearestEven => {
                Float(to.float_format().map_or(value, |format| format.round(value, rounding)))
            }
            (Cast::Bits, _) => Scalar::decode(input.encode(from), to),
            // Integers are held sign-extended, and floats as f64, so nothing is left to do.
            _ => input,
        }
    }
}
