//! Functions of floats that go beyond arithmetic.

use super::arith::float_unary;
use crate::ir::{Dialect, OpDef};

pub(crate) static DIALECT: Dialect = Dialect { ops: &[&ABSF, &SQRT], types: &[] };

pub(crate) static ABSF: OpDef = OpDef {
    name: "math.absf",
    summary: "A float without its sign.",
    example: "%magnitude = math.absf %x : f64",
    ..float_unary(f64::abs)
};

pub(crate) static SQRT: OpDef = OpDef {
    name: "math.sqrt",
    summary: "The square root of a float, or NaN if it is negative.",
    example: "%root = math.sqrt %x : f64",
    ..float_unary(f64::sqrt)
};
