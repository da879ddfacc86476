include "mlir/Dialect/Arith/IR/ArithOps.td"
include "mlir/IR/PatternBase.td"

def SumOf : NativeCodeCall<[{
  $_builder.getIntegerAttr($0.getType(),
    mlir::cast<mlir::IntegerAttr>($0).getValue() +
    mlir::cast<mlir::IntegerAttr>($1).getValue())
}]>;

// Regroups `(x + 1) + 2` as `x + 3`.
// Says: Two constants in a row act as one, so $outer now combines $x with one constant directly.
def CombineConstants_Sum : Pat<
  (Arith_AddIOp:$outer
    (Arith_AddIOp $x, (Arith_ConstantOp APIntAttr:$a), $_),
    (Arith_ConstantOp APIntAttr:$b), $_),
  (Arith_AddIOp $x, (Arith_ConstantOp (SumOf $a, $b)),
    ConstantEnumCase<Arith_IntegerOverflowAttr, "none">)>;

def ProductOf : NativeCodeCall<[{
  $_builder.getIntegerAttr($0.getType(),
    mlir::cast<mlir::IntegerAttr>($0).getValue() *
    mlir::cast<mlir::IntegerAttr>($1).getValue())
}]>;

// Regroups `(x * 2) * 3` as `x * 6`.
// Says: Two constants in a row act as one, so $outer now combines $x with one constant directly.
def CombineConstants_Product : Pat<
  (Arith_MulIOp:$outer
    (Arith_MulIOp $x, (Arith_ConstantOp APIntAttr:$a), $_),
    (Arith_ConstantOp APIntAttr:$b), $_),
  (Arith_MulIOp $x, (Arith_ConstantOp (ProductOf $a, $b)),
    ConstantEnumCase<Arith_IntegerOverflowAttr, "none">)>;
