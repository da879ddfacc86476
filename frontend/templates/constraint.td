include "mlir/Dialect/Arith/IR/ArithOps.td"
include "mlir/IR/PatternBase.td"

def IsPowerOfTwo : Constraint<CPred<[{
  mlir::cast<mlir::IntegerAttr>($0)
    .getValue().isPowerOf2()
}]>, "is a power of two">;

def Log2 : NativeCodeCall<[{
  $_builder.getIntegerAttr($0.getType(),
    mlir::cast<mlir::IntegerAttr>($0)
      .getValue().logBase2())
}]>;

defvar NoFlags =
  ConstantEnumCase<Arith_IntegerOverflowAttr, "none">;

// Rewrites `x * 8` as `x << 3`.
def ShiftForProduct : Pat<
  (Arith_MulIOp $x,
    (Arith_ConstantOp APIntAttr:$n), $_),
  (Arith_ShLIOp $x,
    (Arith_ConstantOp (Log2 $n)), NoFlags),
  [(IsPowerOfTwo $n)]>;
