//! The four formats of float. A number of any of them is held as the `f64` of the same value.

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FloatFormat {
    F16,
    BF16,
    F32,
    F64,
}

/// In the order of MLIR's numbers for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    NearestEven,
    Downward,
    Upward,
    TowardZero,
    NearestAway,
}

impl Rounding {
    pub const ALL: [Rounding; 5] =
        [Rounding::NearestEven, Rounding::Downward, Rounding::Upward, Rounding::TowardZero, Rounding::NearestAway];
}

const F64_FRACTION_BITS: u32 = 52;

impl FloatFormat {
    pub fn bits(self) -> u32 {
        match self {
            FloatFormat::F16 | FloatFormat::BF16 => 16,
            FloatFormat::F32 => 32,
            FloatFormat::F64 => 64,
        }
    }

    pub fn fraction_bits(self) -> u32 {
        match self {
            FloatFormat::F16 => 10,
            FloatFormat::BF16 => 7,
            FloatFormat::F32 => 23,
            FloatFormat::F64 => F64_FRACTION_BITS,
        }
    }

    /// The nearest number of this format.
    pub fn nearest(self, value: f64) -> f64 {
        match self {
            FloatFormat::F64 => value,
            FloatFormat::F32 if !value.is_nan() => f64::from(value as f32),
            _ => self.round(value, Rounding::NearestEven),
        }
    }

    pub fn round(self, value: f64, rounding: Rounding) -> f64 {
        self.decode(self.encode_rounding(value, rounding))
    }

    /// The bits of a number in this format.
    pub fn encode(self, value: f64) -> u64 {
        self.encode_rounding(value, Rounding::NearestEven)
    }

    fn encode_rounding(self, value: f64, rounding: Rounding) -> u64 {
        fn narrow<To: Float>(value: f64, rounding: Rounding) -> u64
        where
            Double: FloatConvert<To>,
        {
            let modes = [
                Round::NearestTiesToEven,
                Round::TowardNegative,
                Round::TowardPositive,
                Round::TowardZero,
                Round::NearestTiesToAway,
            ];
            let wide = Double::from_bits(value.to_bits().into());
            wide.convert_r(modes[rounding as usize], &mut false).value.to_bits() as u64
        }
        match self {
            FloatFormat::F64 => value.to_bits(),
            _ if value.is_nan() => self.encode_nan(value.to_bits()),
            FloatFormat::F16 => narrow::<Half>(value, rounding),
            FloatFormat::BF16 => narrow::<BFloat>(value, rounding),
            FloatFormat::F32 => narrow::<Single>(value, rounding),
        }
    }

    /// A conversion would make a signalling NaN quiet, and `arith.bitcast` could see that.
    fn encode_nan(self, bits: u64) -> u64 {
        let payload = (bits >> (F64_FRACTION_BITS - self.fraction_bits())) & self.fraction_mask();
        let quiet = 1 << (self.fraction_bits() - 1);
        let sign = bits >> 63 << (self.bits() - 1);
        sign | self.exponent_mask() | if payload == 0 { quiet } else { payload }
    }

    /// The number that these bits stand for. Higher bits than the format has are ignored.
    pub fn decode(self, bits: u64) -> f64 {
        let is_nan = bits & self.exponent_mask() == self.exponent_mask() && bits & self.fraction_mask() != 0;
        match self {
            FloatFormat::F64 => f64::from_bits(bits),
            _ if is_nan => {
                let payload = (bits & self.fraction_mask()) << (F64_FRACTION_BITS - self.fraction_bits());
                f64::from_bits(bits >> (self.bits() - 1) << 63 | f64::INFINITY.to_bits() | payload)
            }
            FloatFormat::F32 => f32::from_bits(bits as u32).into(),
            FloatFormat::BF16 => f32::from_bits((bits as u32) << 16).into(),
            FloatFormat::F16 => {
                let wide: Double = Half::from_bits((bits as u16).into()).convert(&mut false).value;
                f64::from_bits(wide.to_bits() as u64)
            }
        }
    }

    fn fraction_mask(self) -> u64 {
        (1 << self.fraction_bits()) - 1
    }

    fn exponent_mask(self) -> u64 {
        (u64::MAX >> (65 - self.bits())) & !self.fraction_mask()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_keeps_its_bits() {
        for format in [FloatFormat::F16, FloatFormat::BF16] {
            assert!((0..1 << 16).all(|bits| format.encode(format.decode(bits)) == bits));
        }
    }

    #[test]
    fn a_tie_goes_where_the_rounding_says() {
        let rounded = Rounding::ALL.map(|rounding| FloatFormat::BF16.round(-257.0, rounding));
        assert_eq!(rounded, [-256.0, -258.0, -256.0, -256.0, -258.0]);
    }
}
