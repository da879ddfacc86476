include "mlir/Dialect/Arith/IR/ArithBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

// The dialect of functions that go beyond arithmetic.
def Math_Dialect : Dialect { let name = "math"; }

class _Math<string name, dag all, list<Trait> props = [SameOperandsAndResultType]> : Op<Math_Dialect, name, props> {
  let arguments = all;
  let results = (outs AnyType:$result);
}
class _OfFloat<string name> : _Math<name, (ins AnyType:$operand, _FastMath:$fastmath)>;
class _OfFloats<string name> : _Math<name, (ins AnyType:$lhs, AnyType:$rhs, _FastMath:$fastmath)>;
class _OfInteger<string name> : _Math<name, (ins AnyType:$operand)>;

def Math_AbsFOp : _OfFloat<"absf">;
def Math_SqrtOp : _OfFloat<"sqrt">;
def Math_RsqrtOp : _OfFloat<"rsqrt">;
def Math_TanOp : _OfFloat<"tan">;
def Math_ExpOp : _OfFloat<"exp">;
def Math_Exp2Op : _OfFloat<"exp2">;
def Math_ExpM1Op : _OfFloat<"expm1">;
def Math_LogOp : _OfFloat<"log">;
def Math_Log2Op : _OfFloat<"log2">;
def Math_Log10Op : _OfFloat<"log10">;
def Math_Log1pOp : _OfFloat<"log1p">;
def Math_SinOp : _OfFloat<"sin">;
def Math_CosOp : _OfFloat<"cos">;
def Math_TanhOp : _OfFloat<"tanh">;
def Math_AtanOp : _OfFloat<"atan">;
def Math_ErfOp : _OfFloat<"erf">;
def Math_FloorOp : _OfFloat<"floor">;
def Math_CeilOp : _OfFloat<"ceil">;
def Math_RoundOp : _OfFloat<"round">;
def Math_RoundEvenOp : _OfFloat<"roundeven">;
def Math_TruncOp : _OfFloat<"trunc">;
def Math_Atan2Op : _OfFloats<"atan2">;
def Math_PowFOp : _OfFloats<"powf">;
def Math_CopySignOp : _OfFloats<"copysign">;
def Math_AbsIOp : _OfInteger<"absi">;
def Math_CountLeadingZerosOp : _OfInteger<"ctlz">;
def Math_CountTrailingZerosOp : _OfInteger<"cttz">;
def Math_CtPopOp : _OfInteger<"ctpop">;
def Math_IPowIOp : _Math<"ipowi", (ins AnyType:$lhs, AnyType:$rhs)>;
def Math_FPowIOp : _Math<"fpowi", (ins AnyType:$lhs, AnyType:$rhs, _FastMath:$fastmath), [AllTypesMatch<["lhs", "result"]>]>;
def Math_FmaOp : _Math<"fma", (ins AnyType:$a, AnyType:$b, AnyType:$c, _FastMath:$fastmath)>;
