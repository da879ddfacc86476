include "mlir/Dialect/Arith/IR/ArithBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

// The dialect of functions that go beyond arithmetic.
def Math_Dialect : Dialect { let name = "math"; }

class _Math<string name> : Op<Math_Dialect, name, [SameOperandsAndResultType]> {
  let arguments = (ins AnyType:$operand, _FastMath:$fastmath);
  let results = (outs AnyType:$result);
}
def Math_AbsFOp : _Math<"absf">;
def Math_SqrtOp : _Math<"sqrt">;
def Math_TanOp : _Math<"tan">;
