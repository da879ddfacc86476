#ifndef KNIT_TD
#define KNIT_TD

include "mlir/Dialect/Arith/IR/ArithOps.td"
include "mlir/IR/PatternBase.td"

def Knit_Dialect : Dialect { let name = "knit"; }

class Knit_Op<string mnemonic, dag all, string format, list<Trait> traits = [], dag out = (outs I32:$result)>
    : Op<Knit_Dialect, mnemonic, !listconcat([Pure], traits)> {
  let arguments = all;
  let results = out;
  let assemblyFormat = format;
}

def Knit_JoinOp : Knit_Op<"join", (ins I32:$a, I32:$b), "$a `,` $b attr-dict", [Commutative]> {
  let description = [{
    ```mlir
    func.func @meaning(%a: i32, %b: i32) -> i32 {
      %0 = arith.addi %a, %b : i32
      return %0 : i32
    }
    ```
  }];
}
def Knit_CountOp : Knit_Op<"count", (ins I32Attr:$n), "$n attr-dict"> {
  let description = [{
    ```mlir
    func.func @meaning(%n: i32) -> i32 { return %n : i32 }
    ```
  }];
}
def Knit_FlipOp : Knit_Op<"flip", (ins AnyType:$x), "$x attr-dict `:` type($x)", [SameOperandsAndResultType],
                          (outs AnyType:$result)>;

defvar NoFlags = ConstantEnumCase<Arith_IntegerOverflowAttr, "none">;

#endif
