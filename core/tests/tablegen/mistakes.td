def A : Pat<(B), (C)>;
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def P : Pat<(TransposeOp $x) (replaceWithValue $x)>;
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def P : Pat<(TransposOp $x), (replaceWithValue $x)>;
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def P : Pat<(NegOp $x), $x>;
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def P : Pat<(NegOp $x), (replaceWithValue $y)>;
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def P : Pat<(AddOp $x), (NegOp $x)>;
// -----
include "mlir/Dialect/Arith/IR/ArithOps.td"
include "mlir/IR/PatternBase.td"
def P : Pat<(Arith_AddIOp $x, $y), (replaceWithValue $x)>;
// -----
include "mlir/Dialect/Arith/IR/ArithOps.td"
include "mlir/IR/PatternBase.td"
def P : Pat<(Arith_AddIOp $x, $y, $f), (Arith_SubIOp $x, $y, $_)>;
// -----
include "mlir/Dialect/Arith/IR/ArithOps.td"
include "mlir/IR/PatternBase.td"
def P : Pat<(Arith_AddIOp $x, (Arith_ConstantOp $n), $f), (Arith_SubIOp $x, $n, $f)>;
// -----
include "mlir/Dialect/Arith/IR/ArithOps.td"
include "mlir/IR/PatternBase.td"
def P : Pat<(Arith_AddIOp (Arith_ConstantOp $n), (Arith_ConstantOp $n), $f), (Arith_ConstantOp $n)>;
// -----
include "mlir/Dialect/Arith/IR/ArithOps.td"
include "mlir/IR/PatternBase.td"
def P : Pat<(Arith_XOrIOp $x, ConstantAttr<I32Attr, "0">), (replaceWithValue $x)>;
// -----
include "mlir/Dialect/Arith/IR/ArithOps.td"
include "mlir/IR/PatternBase.td"
def P : Pat<(Arith_XOrIOp $x, (Arith_ConstantOp ConstantAttr<F32Attr, 0.5>)), (replaceWithValue $x)>;
// -----
include "mlir/Dialect/Arith/IR/ArithOps.td"
include "mlir/IR/PatternBase.td"
def P : Pat<(Arith_XOrIOp $x, $y), (Arith_TruncIOp (Arith_ExtSIOp $x), ConstantEnumCase<Arith_IntegerOverflowAttr, "none">)>;
// -----
include "mlir/Dialect/Arith/IR/ArithOps.td"
include "mlir/IR/PatternBase.td"
def P : Pat<(Arith_AddIOp $x, $y, ConstantEnumCase<Arith_IntegerOverflowAttr, "nws">), (replaceWithValue $x)>;
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def P : Pat<(NegOp:$n $x), (NegOp $n)>;
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def C : Constraint<CPred<"$0.hasOneUs()">>;
def P : Pat<(NegOp $x), (replaceWithValue $x), [(C $x)]>;
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def C : Constraint<CPred<"$1.hasOneUse()">>;
def P : Pat<(NegOp $x), (replaceWithValue $x), [(C $x)]>;
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def P : Pat<(NegOp $x), (NativeCodeCall<"$_builder.create<NegOp>($_loc, $0)"> $x)>;
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def MyMul : Toy_Op<"mul">;
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def MulOp : Toy_Op<"times">;
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def XOp : Toy_Op<"x"> { let sumary = "x"; }
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def XOp : Toy_Op<"x"> { summary = "x"; }
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def XOp : Toy_Op<"x", Pure>;
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def XOp : Toy_Op<"x"> { let arguments = (outs I32:$x); }
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def XOp : Toy_Op<"x"> {
  let summary = "x"
}
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def XOp : Toy_Op<"x"> { let hasVerifier = 1; let hasFolder = 0; }
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def XOp : Toy_Op<"x"> { let regions = (region AnyRegion:$body); }
// -----
include "knit.td"
def XOp : Knit_Op<"x", (ins I32:$a), "$a">;
// -----
include "knit.td"
def XOp : Knit_Op<"x", (ins I32:$a), "attr-dict">;
// -----
include "knit.td"
def XOp : Knit_Op<"x", (ins AnyType:$a), "$a attr-dict">;
// -----
include "knit.td"
def XOp : Knit_Op<"x", (ins I32:$a), "$b attr-dict">;
// -----
include "knit.td"
def XOp : Knit_Op<"x", (ins I32:$a), "$a, attr-dict">;
// -----
include "knit.td"
def XOp : Knit_Op<"x", (ins I32:$a), "(`of` $a^)? attr-dict">;
// -----
include "knit.td"
def XOp : Knit_Op<"x", (ins I32:$a), "custom<A>($a) attr-dict">;
// -----
include "knit.td"
def XOp : Knit_Op<"x", (ins Variadic<I32>:$a, Optional<I32>:$b), "">;
// -----
include "knit.td"
def XOp : Knit_Op<"x", (ins I16:$a), "">;
// -----
foreach i = [1] in def A;
// -----
defvar a = !add(1, 2);
// -----
include "mlir/Dialect/Tosa/IR/TosaOps.td"
// -----
include "nowhere.td"
// -----
#ifndef A
def B;
// -----
class A { int x = y; }
// -----
class A { int x = 1; int y = x; let x = y; }
// -----
def A { string s = "open; }
// -----
include "knit.td"
def P : Pat<(Knit_FlipOp $x), (replaceWithValue $x), (addBenefit 2)>;
// -----
include "knit.td"
def P : Pat<(Knit_FlipOp $x), (replaceWithValue $x), [(I32:$x)]>;
// -----
include "knit.td"
def P : Pat<(Arith_SelectOp $c, $x, $x), (replaceWithValue $x)>;
// -----
include "knit.td"
def P : Pat<(Arith_MulUIExtendedOp $x, $x), (replaceWithValue $x)>;
// -----
include "knit.td"
def P : Pat<(Knit_JoinOp $a, $b), (Arith_AddIOp $a, $b)>;
