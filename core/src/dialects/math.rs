//! Functions of floats that go beyond arithmetic.

use super::arith::float_unary;
use crate::interpret::{MathFunction, ScalarOp};
use crate::ir::{Dialect, OpDef};

pub(crate) static DIALECT: Dialect = Dialect { ops: &[&ABSF, &SQRT, &TAN], types: &[] };

pub(crate) static ABSF: OpDef = OpDef {
    name: "math.absf",
    summary: "A float without its sign.",
    example: "%magnitude = math.absf %x : f64",
    ..float_unary(ScalarOp::AbsF)
};

pub(crate) static SQRT: OpDef = OpDef {
    name: "math.sqrt",
    summary: "The square root of a float, or NaN if it is negative.",
    example: "%root = math.sqrt %x : f64",
    ..float_unary(ScalarOp::Sqrt)
};

static TAN: OpDef = OpDef {
    name: "math.tan",
    summary: "The tangent of an angle in radians.",
    example: "%slope = math.tan %x : f64",
    ..library_function("tan", libm::tan)
};

/// With only this, it runs and folds, becomes an import of WebAssembly, and lowers to LLVM's intrinsic of that name.
/// `libm` gives the same bits natively and in the browser.
const fn library_function(name: &'static str, compute: fn(f64) -> f64) -> OpDef {
    float_unary(ScalarOp::Math(MathFunction { name, compute }))
}
