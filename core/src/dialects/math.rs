//! Functions that go beyond arithmetic.

use super::arith::{float_binary, float_unary, integer_binary};
use crate::interpret::{Bits, Compute, MathFunction, ScalarOp};
use crate::ir::signature::{FLOAT_LIKE, INTEGER_LIKE, Slot, one};
use crate::ir::{Dialect, OpDef, Traits};
use crate::text::Syntax;

pub(crate) static DIALECT: Dialect = Dialect {
    ops: &[
        &ABSF, &ABSI, &SQRT, &RSQRT, &TAN, &EXP, &EXP2, &EXPM1, &LOG, &LOG2, &LOG10, &LOG1P, &SIN, &COS, &TANH, &ATAN,
        &ERF, &FLOOR, &CEIL, &ROUND, &ROUNDEVEN, &TRUNC, &ATAN2, &POWF, &FPOWI, &IPOWI, &FMA, &COPYSIGN, &CTLZ, &CTTZ,
        &CTPOP,
    ],
    types: &[],
};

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

static EXP: OpDef = OpDef {
    name: "math.exp",
    summary: "`e` to the power of a float.",
    example: "%power = math.exp %x : f64",
    ..library_function("exp", libm::exp)
};

static EXP2: OpDef = OpDef {
    name: "math.exp2",
    summary: "2 to the power of a float.",
    example: "%power = math.exp2 %x : f64",
    ..library_function("exp2", libm::exp2)
};

static EXPM1: OpDef = OpDef {
    name: "math.expm1",
    summary: "`exp(x) - 1`, with all its digits even where `x` is near 0.",
    example: "%growth = math.expm1 %x : f64",
    ..library_function("expm1", libm::expm1)
};

static LOG: OpDef = OpDef {
    name: "math.log",
    summary: "The natural logarithm. That of a negative number is NaN.",
    example: "%exponent = math.log %x : f64",
    ..library_function("log", libm::log)
};

static LOG2: OpDef = OpDef {
    name: "math.log2",
    summary: "The logarithm to base 2.",
    example: "%exponent = math.log2 %x : f64",
    ..library_function("log2", libm::log2)
};

static LOG10: OpDef = OpDef {
    name: "math.log10",
    summary: "The logarithm to base 10.",
    example: "%exponent = math.log10 %x : f64",
    ..library_function("log10", libm::log10)
};

static LOG1P: OpDef = OpDef {
    name: "math.log1p",
    summary: "`log(1 + x)`, with all its digits even where `x` is near 0.",
    example: "%exponent = math.log1p %x : f64",
    ..library_function("log1p", libm::log1p)
};

static SIN: OpDef = OpDef {
    name: "math.sin",
    summary: "The sine of an angle in radians.",
    example: "%height = math.sin %x : f64",
    ..library_function("sin", libm::sin)
};

static COS: OpDef = OpDef {
    name: "math.cos",
    summary: "The cosine of an angle in radians.",
    example: "%width = math.cos %x : f64",
    ..library_function("cos", libm::cos)
};

static TANH: OpDef = OpDef {
    name: "math.tanh",
    summary: "The hyperbolic tangent, which squeezes any float to between -1 and 1.",
    example: "%squeezed = math.tanh %x : f64",
    ..library_function("tanh", libm::tanh)
};

static ATAN: OpDef = OpDef {
    name: "math.atan",
    summary: "The angle in radians that has this tangent.",
    example: "%angle = math.atan %x : f64",
    ..library_function("atan", libm::atan)
};

pub(crate) static ERF: OpDef = OpDef {
    name: "math.erf",
    summary: "The error function: the area under a bell curve, from -1 to 1.",
    example: "%area = math.erf %x : f64",
    ..library_function("erf", libm::erf)
};

static FLOOR: OpDef = OpDef {
    name: "math.floor",
    summary: "The greatest whole number that is not above a float.",
    example: "%whole = math.floor %x : f64",
    ..library_function("floor", libm::floor)
};

static CEIL: OpDef = OpDef {
    name: "math.ceil",
    summary: "The least whole number that is not below a float.",
    example: "%whole = math.ceil %x : f64",
    ..library_function("ceil", libm::ceil)
};

static ROUND: OpDef = OpDef {
    name: "math.round",
    summary: "The nearest whole number. A half goes away from zero.",
    example: "%whole = math.round %x : f64",
    ..library_function("round", libm::round)
};

static ROUNDEVEN: OpDef = OpDef {
    name: "math.roundeven",
    summary: "The nearest whole number. A half goes to the even one.",
    example: "%whole = math.roundeven %x : f64",
    ..library_function("roundeven", libm::roundeven)
};

static TRUNC: OpDef = OpDef {
    name: "math.trunc",
    summary: "A float without its fraction.",
    example: "%whole = math.trunc %x : f64",
    ..library_function("trunc", libm::trunc)
};

static ATAN2: OpDef = OpDef {
    name: "math.atan2",
    summary: "The angle in radians of a point, given its `y` and then its `x`.",
    example: "%angle = math.atan2 %y, %x : f64",
    ..binary_function("atan2", libm::atan2)
};

static POWF: OpDef = OpDef {
    name: "math.powf",
    summary: "The first float to the power of the second.",
    example: "%power = math.powf %x, %y : f64",
    ..binary_function("pow", libm::pow)
};

static COPYSIGN: OpDef = OpDef {
    name: "math.copysign",
    summary: "The first float, with the sign of the second.",
    example: "%signed = math.copysign %x, %y : f64",
    ..binary_function("copysign", libm::copysign)
};

pub(crate) static RSQRT: OpDef = OpDef {
    name: "math.rsqrt",
    summary: "1 divided by the square root of a float.",
    example: "%scale = math.rsqrt %x : f64",
    ..float_unary(ScalarOp::Rsqrt)
};

pub(crate) static ABSI: OpDef = OpDef {
    name: "math.absi",
    summary: "An integer without its sign. The least integer has no opposite, and stays as it is.",
    example: "%distance = math.absi %n : i32",
    ..integer_unary(ScalarOp::AbsI)
};

pub(crate) static CTLZ: OpDef = OpDef {
    name: "math.ctlz",
    summary: "Counts the zeros before the highest bit that is set.",
    example: "%zeros = math.ctlz %n : i32",
    ..integer_unary(ScalarOp::Count(Bits::LeadingZeros))
};

pub(crate) static CTTZ: OpDef = OpDef {
    name: "math.cttz",
    summary: "Counts the zeros after the lowest bit that is set.",
    example: "%zeros = math.cttz %n : i32",
    ..integer_unary(ScalarOp::Count(Bits::TrailingZeros))
};

pub(crate) static CTPOP: OpDef = OpDef {
    name: "math.ctpop",
    summary: "Counts the bits that are set.",
    example: "%ones = math.ctpop %n : i32",
    ..integer_unary(ScalarOp::Count(Bits::Ones))
};

pub(crate) static IPOWI: OpDef = OpDef {
    name: "math.ipowi",
    summary: "A signed integer to the power of another. A negative power is a quotient, rounded toward zero.",
    example: "%power = math.ipowi %n, %n : i32",
    patterns: &[],
    ..integer_binary(ScalarOp::IPowI)
};

pub(crate) static FPOWI: OpDef = OpDef {
    name: "math.fpowi",
    summary: "A float to the power of a signed integer, by repeated multiplication.",
    example: "%power = math.fpowi %x, %n : f64, i32",
    operands: &[one("base", FLOAT_LIKE), one("exponent", INTEGER_LIKE)],
    traits: Traits::empty(),
    syntax: Syntax::Inferred(" {0}, {1}{flags}{attrs} : {type 0}, {type 1}", |_, operands| operands[0]),
    verify: Some(|ir, op| match ir.types(ir.operands(op))[..] {
        [base, exponent] if base == ir.result_type(op) && ir.with_element(exponent, ir.element(base)) == base => Ok(()),
        _ => Err("needs an exponent of its base's shape, and a result of its base's type".into()),
    }),
    ..float_unary(ScalarOp::PowI)
};

static FMA: OpDef = OpDef {
    name: "math.fma",
    summary: "Fused multiply-add: `a * b + c`, rounded once and not twice.",
    example: "%sum = math.fma %x, %y, %x : f64",
    operands: &[one("first factor", FLOAT_LIKE), one("second factor", FLOAT_LIKE), one("addend", FLOAT_LIKE)],
    syntax: Syntax::Format(" {0}, {1}, {2}{flags}{attrs} : {result}"),
    ..float_unary(ScalarOp::Fma)
};

/// With only this, it runs and folds, becomes an import of WebAssembly, and lowers to LLVM's intrinsic of that name.
/// `libm` gives the same bits natively and in the browser.
const fn library_function(name: &'static str, compute: fn(f64) -> f64) -> OpDef {
    float_unary(ScalarOp::Math(MathFunction { name, compute: Compute::Unary(compute) }))
}

const fn binary_function(name: &'static str, compute: fn(f64, f64) -> f64) -> OpDef {
    float_binary(ScalarOp::Math(MathFunction { name, compute: Compute::Binary(compute) }))
}

const fn integer_unary(scalar_op: ScalarOp) -> OpDef {
    const OPERAND: &[Slot] = &[one("operand", INTEGER_LIKE)];
    OpDef {
        operands: OPERAND,
        syntax: Syntax::Format(" {0}{attrs} : {result}"),
        patterns: &[],
        ..integer_binary(scalar_op)
    }
}
