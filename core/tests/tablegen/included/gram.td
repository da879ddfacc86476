include "mlir/IR/PatternBase.td"
include "toy/Ops.td"

def GramOp : Toy_Op<"gram", [Pure]> {
  let arguments = (ins F64Tensor:$x, DefaultValuedAttr<F64Attr, "2.0">:$scale);
  let results = (outs F64Tensor);
  let description = [{
    ```toy
    def outer(x) { return x @ transpose(x); }
    def meaning(x, scale) { return outer(x) * scale; }
    ```
  }];
}
