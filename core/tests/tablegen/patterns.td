include "knit.td"

def Sum : NativeCodeCall<"$_builder.getI32IntegerAttr($0.getInt() + $1.getInt())">;
def Gather : Pat<(Knit_JoinOp (either (Knit_JoinOp $x, (Knit_CountOp $a)), (Knit_CountOp $b))),
                 (Knit_JoinOp $x, (Knit_CountOp (Sum $a, $b)))>;
// Says: Flipping $x twice is no flip.
def Unflip : Pat<(Knit_FlipOp (Knit_FlipOp $x)), (replaceWithValue $x)>;
// mlir trace apply-patterns
func.func @f(%x: i32, %y: i32) -> i32 {
  %one = knit.count 1
  %a = knit.join %x, %one
  %b = knit.join %one, %a
  %c = knit.flip %b : i32
  %d = knit.flip %c : i32
  return %d : i32
}
// -----
include "knit.td"

def Rule10 : Pat<(Knit_JoinOp $x, $x), (Knit_CountOp ConstantAttr<I32Attr, "10">)>;
def Rule9 : Pat<(Knit_JoinOp $x, $x), (Knit_CountOp ConstantAttr<I32Attr, "9">)>;
def Zealous : Pat<(Knit_FlipOp $x), (Knit_CountOp ConstantAttr<I32Attr, "1">), [], [], (addBenefit 2)>;
def Deeper : Pat<(Knit_FlipOp (Knit_JoinOp $x, $_)), (replaceWithValue $x)>;
// mlir opt apply-patterns
func.func @f(%x: i32, %y: i32) -> (i32, i32) {
  %a = knit.join %x, %x
  %b = knit.join %x, %y
  %c = knit.flip %b : i32
  return %a, %c : i32, i32
}
// -----
include "knit.td"

def SplitOp : Knit_Op<"split", (ins I32:$x), "$x attr-dict", [], (outs I32:$low, I32:$high)>;
def Widen : Pattern<(SplitOp $x), [(Arith_ExtSIOp:$wide $x, (returnType "$_builder.getI64Type()")),
    (Arith_TruncIOp $wide, NoFlags),
    (SelectOp (Arith_CmpIOp ConstantEnumCase<Arith_CmpIPredicateAttr, "slt">, $x, $x), $x, (Arith_AddIOp $x, $x,
        ConstantEnumCase<Arith_IntegerOverflowAttr, "nuw|nsw">))]>;
// mlir opt apply-patterns{illegal=knit}
func.func @f(%x: i32) -> (i32, i32) {
  %a, %b = knit.split %x
  return %a, %b : i32, i32
}
// -----
include "knit.td"
def IsSmall : Constraint<CPred<"$0.getInt() < 10">, "is below 10">;
def Lower : Pat<(Knit_CountOp $n), (Arith_ConstantOp $n), [(IsSmall $n)]>;
// mlir opt apply-patterns{illegal=knit}
func.func @f(%x: i32, %y: i32) -> i32 {
  %0 = knit.count 12
  return %0 : i32
}
// -----
include "knit.td"
def Swap : Pat<(Knit_JoinOp $a, $b), (Knit_JoinOp $b, $a)>;
// mlir opt apply-patterns
func.func @f(%x: i32, %y: i32) -> i32 {
  %0 = knit.join %x, %y
  return %0 : i32
}
// -----
include "knit.td"
def Grow : Pat<(Knit_FlipOp $a), (Knit_JoinOp (Knit_FlipOp $a), (Knit_FlipOp $a))>;
// mlir opt apply-patterns
func.func @f(%x: i32, %y: i32) -> i32 {
  %0 = knit.flip %x : i32
  return %0 : i32
}
// -----
include "knit.td"
def Narrow : Pat<(Knit_FlipOp $a), (Knit_JoinOp $a, $a)>;
// mlir opt apply-patterns
func.func @f(%x: f32) -> f32 {
  %0 = knit.flip %x : f32
  return %0 : f32
}
// -----
include "knit.td"
def Real : Pat<(Knit_FlipOp $a), (replaceWithValue $a)>;
// mlir opt apply-patterns{only=Rael}
module {}
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def Once : Pat<(MulOp (TransposeOp $a), (TransposeOp $b)), (TransposeOp (MulOp $a, $b))>;
// toy opt toy-shape-inference,apply-patterns
def main() { var a = range(2, 3); print(transpose(a) * transpose(a + 1)); }
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"
def Split : Pat<(SubOp $a, $b), (AddOp $a, (NegOp $b))>;
def Join : Pat<(AddOp $a, (NegOp $b)), (SubOp $a, $b)>;
// toy opt apply-patterns
def main() { print([1] - [2]); }
// -----
include "knit.td"
// mlir opt apply-patterns{illegal=knit}
func.func @f() -> i32 {
  %0 = knit.count 1
  %1 = knit.join %0, %0
  return %1 : i32
}
