include "mlir/Dialect/Arith/IR/ArithOps.td"
include "mlir/IR/PatternBase.td"

def Geo_Dialect : Dialect {
  let name = "geo";
}

class Geo_Op<string mnemonic>
    : Op<Geo_Dialect, mnemonic, [Pure]> {
  let arguments = (ins I32:$w, I32:$h);
  let results = (outs I32:$result);
  let assemblyFormat = "$w `by` $h attr-dict";
}

def Geo_AreaOp : Geo_Op<"area"> {
  let summary = "The area of a rectangle";
  let description = [{
    ```mlir
    func.func @meaning(%w: i32, %h: i32) -> i32 {
      %area = arith.muli %w, %h : i32
      return %area : i32
    }
    ```
  }];
}

def Geo_EdgeOp : Geo_Op<"edge"> {
  let summary = "The way round a rectangle";
  let description = [{
    ```mlir
    func.func @meaning(%w: i32, %h: i32) -> i32 {
      %two = arith.constant 2 : i32
      %half = arith.addi %w, %h : i32
      %edge = arith.muli %half, %two : i32
      return %edge : i32
    }
    ```
  }];
}

defvar NoFlags =
  ConstantEnumCase<Arith_IntegerOverflowAttr, "none">;

def LowerArea : Pat<
  (Geo_AreaOp $w, $h),
  (Arith_MulIOp $w, $h, NoFlags)>;

// The first op is built once, and used twice.
def LowerEdge : Pattern<
  (Geo_EdgeOp $w, $h),
  [(Arith_AddIOp:$half $w, $h, NoFlags),
   (Arith_AddIOp $half, $half, NoFlags)]>;
