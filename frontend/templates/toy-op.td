include "mlir/IR/PatternBase.td"
include "toy/Ops.td"

def MeanOp : Toy_Op<"mean", [Pure]> {
  let summary = "Halfway between two tensors";
  let arguments = (ins F64Tensor:$a, F64Tensor:$b);
  let results = (outs F64Tensor:$result);
  let assemblyFormat = [{
    $a `,` $b attr-dict
    `:` functional-type(operands, results)
  }];
  let description = [{
    ```toy
    def meaning(a, b) { return (a + b) / 2; }
    ```
  }];
}

def Two : NativeCodeCall<[{
  mlir::DenseElementsAttr::get(
    mlir::RankedTensorType::get(
      {}, $_builder.getF64Type()), 2.0)
}]>;

// Lowers a mean to a sum and a division.
def LowerMean : Pat<
  (MeanOp $a, $b),
  (DivOp (AddOp $a, $b), (ConstantOp (Two)))>;
