include "knit.td"
// mlir run
func.func @main() {
  %0 = knit.count 20
  %1 = knit.join %0, %0
  vector.print %1 : i32
  %2 = knit.flip %1 : i32
  return
}
// -----
include "gram.td"
// toy run
def main() { print(gram([[1, 2, 3], [4, 5, 6]])); }
// -----
include "gram.td"
// toy opt toy-shape-inference
def main() { print(gram([[1, 2, 3], [4, 5, 6]])); }
// -----
include "gram.td"
// toy opt
def main() { print(gram([1, 2])); }
// -----
include "gram.td"
// toy opt
def main() { print(gram(1, 2)); }
// -----
include "gram.td"
// toy opt toy-shape-inference,toy-to-affine
def main() { print(gram([[1]])); }
// -----
include "knit.td"
def HalfOp : Knit_Op<"half", (ins FloatLike:$x), "$x attr-dict `:` type($x)",
    [Elementwise, SameOperandsAndResultType], (outs FloatLike)> {
  let description = [{
    ```mlir
    func.func @meaning(%x: f32) -> f32 {
      %two = arith.constant 2.0 : f32
      %0 = arith.divf %x, %two : f32
      return %0 : f32
    }
    ```
  }];
}
// mlir run
func.func @main() {
  %v = arith.constant dense<[1.0, 3.0]> : vector<2xf32>
  %0 = knit.half %v : vector<2xf32>
  vector.print %0 : vector<2xf32>
  %d = arith.constant 1.0 : f64
  %1 = knit.half %d : f64
  return
}
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def AOp : Toy_Op<"a"> { let description = [{
 ```toy
 def meaning() { a(); }
 ``` }]; }
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def AOp : Toy_Op<"a"> { let description = [{
 ```toy
 def meaning(x) { print(x); }
 ``` }]; }
