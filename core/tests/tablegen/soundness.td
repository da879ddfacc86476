include "mlir/Dialect/Arith/IR/ArithOps.td"
include "mlir/IR/PatternBase.td"

defvar Wraps = ConstantEnumCase<Arith_IntegerOverflowAttr, "none">;
defvar Two = ConstantAttr<I32Attr, "2">;
def Regroup : Pat<(Arith_AddFOp (Arith_AddFOp $a, $b, $f), $c, $_), (Arith_AddFOp $a, (Arith_AddFOp $b, $c, $f), $f)>;
def MinusItself : Pat<(Arith_SubFOp F64:$x, $x, $_), (Arith_ConstantOp ConstantAttr<F64Attr, "0.0">)>;
def FastMinusItself : Pat<(Arith_SubFOp F64:$x, $x, ConstantEnumCase<Arith_FastMathAttr, "fast">),
                          (Arith_ConstantOp ConstantAttr<F64Attr, "0.0">)>;
def Undouble : Pat<(Arith_DivSIOp (Arith_MulIOp $x, (Arith_ConstantOp Two), $_), (Arith_ConstantOp Two), $_),
                   (replaceWithValue $x)>;
def UndoubleSafely : Pat<(Arith_DivSIOp (Arith_MulIOp $x, (Arith_ConstantOp Two),
    ConstantEnumCase<Arith_IntegerOverflowAttr, "nsw">), (Arith_ConstantOp Two), $_), (replaceWithValue $x)>;
def Promise : Pat<(Arith_AddIOp I32:$x, $y, $_), (Arith_AddIOp $x, $y, ConstantEnumCase<Arith_IntegerOverflowAttr, "nsw">)>;
def OneType : Pat<(Arith_XOrIOp $x, $x), (Arith_ConstantOp ConstantAttr<I32Attr, "0">)>;
def DivideByItself : Pat<(Arith_DivUIOp I32:$x, $x, $_), (Arith_ConstantOp ConstantAttr<I32Attr, "1">)>;
def Absorb : Pat<(Arith_OrIOp I1:$a, (Arith_AndIOp $a, $b)), (replaceWithValue $a)>;
def NotLess : Pat<(Arith_CmpFOp ConstantEnumCase<Arith_CmpFPredicateAttr, "oeq">, $x, $x, $_),
                  (Arith_ConstantOp ConstantAttr<BoolAttr, "true">)>;
def Is77 : Constraint<CPred<"$0.getInt() == 77">>;
def Rare : Pat<(Arith_MulIOp $x, (Arith_ConstantOp I32Attr:$n), $_), (replaceWithValue $x), [(Is77 $n)]>;
defvar Hundred = ConstantAttr<I32Attr, "100">;
def OffByOne : Pat<(Arith_CmpIOp ConstantEnumCase<Arith_CmpIPredicateAttr, "slt">, $x, (Arith_ConstantOp:$c Hundred)),
                   (Arith_CmpIOp ConstantEnumCase<Arith_CmpIPredicateAttr, "sle">, $x, $c)>;
def KeepsFlags : Pat<(Arith_AddIOp (Arith_AddIOp $a, $b, $f), $c, $_), (Arith_AddIOp $a, (Arith_AddIOp $b, $c, $f), $f)>;
def Rehalve : Pat<(Arith_DivFOp (Arith_AddFOp $x, $x, $_), (Arith_ConstantOp ConstantAttr<F32Attr, "2.0">), $_),
                  (replaceWithValue $x)>;
def IsPastNine : Constraint<CPred<"$0.getValue().getZExtValue() - 9 > 0">>;
def IsEight : Constraint<CPred<"$0.getInt() == 8">>;
def Unsigned : Pat<(Arith_OrIOp $x, (Arith_ConstantOp I32Attr:$n)), (replaceWithValue $x), [(IsEight $n), (IsPastNine $n)]>;
def Never : Pat<(Arith_MulIOp $x, $y, $_), (replaceWithValue $x), [(HasNoUseOf:$x)]>;
// -----
include "knit.td"

def Lower : Pat<(Knit_JoinOp $a, $b), (Arith_AddIOp $a, $b, NoFlags)>;
def Mislower : Pat<(Knit_JoinOp $a, $b), (Arith_OrIOp $a, $b)>;
def Unflip : Pat<(Knit_FlipOp (Knit_FlipOp $x)), (replaceWithValue $x)>;
// -----
include "mlir/IR/PatternBase.td"
include "toy/Ops.td"

def IsOne : Constraint<CPred<"$0.isSplat() && $0.getSplatValue<double>() == 1.0">>;
def IsSame : Constraint<CPred<"$0.getType() == $1.getType()">>;
def TimesOne : Pat<(MulOp $x, (ConstantOp $c)), (replaceWithValue $x), [(IsOne $c)]>;
def TimesOneAlike : Pat<(MulOp:$r $x, (ConstantOp $c)), (replaceWithValue $x), [(IsOne $c), (IsSame $r, $x)]>;
def SumFlipped : Pat<(SumOp (TransposeOp $x)), (SumOp $x)>;
def Commute : Pat<(MatmulOp $a, $b), (MatmulOp $b, $a)>;
def Hush : Pattern<(PrintOp $x), []>;
