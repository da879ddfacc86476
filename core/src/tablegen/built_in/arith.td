include "mlir/Dialect/Arith/IR/ArithOps.td"
include "mlir/IR/PatternBase.td"

// A pattern whose name starts with `Fold` makes nothing but constants, so every greedy pass tries it.
// A new op promises nothing about overflow, whatever those that it replaces did.
defvar NoFlags = ConstantEnumCase<Arith_IntegerOverflowAttr, "none">;

class Combined<string operator> : NativeCodeCall<
  "$_builder.getIntegerAttr($0.getType(), mlir::cast<mlir::IntegerAttr>($0).getValue() " # operator #
  " mlir::cast<mlir::IntegerAttr>($1).getValue())">;
def SumOf : Combined<"+">;
def DifferenceOf : Combined<"-">;
def ProductOf : Combined<"*">;
def ZeroLike : NativeCodeCall<"$_builder.getZeroAttr($0.getType())">;
def IsMinusOne : Constraint<CPred<"mlir::cast<mlir::IntegerAttr>($0).getValue().isAllOnes()">, "it is -1">;
def IsScalar : Constraint<CPred<"$0.getType().isIntOrIndex()">, "it is a single integer">;
def SameType : Constraint<CPred<"$0.getType() == $1.getType()">, "they have one type">;

// `(x - y) + y` is `x`.
// Says: $y is taken away and added again, so the uses of $sum now read $x.
def FoldSubtractThenAdd : Pat<
  (Arith_AddIOp:$sum (either (Arith_SubIOp $x, $y, $_), $y), $_),
  (replaceWithValue $x)>;

// `(x + y) - y` is `x`.
// Says: $y is added and taken away again, so the uses of $rest now read $x.
def FoldAddThenSubtract_Second : Pat<
  (Arith_SubIOp:$rest (Arith_AddIOp $x, $y, $_), $y, $_),
  (replaceWithValue $x)>;

// `(y + x) - y` is `x`.
// Says: $y is added and taken away again, so the uses of $rest now read $x.
def FoldAddThenSubtract_First : Pat<
  (Arith_SubIOp:$rest (Arith_AddIOp $y, $x, $_), $y, $_),
  (replaceWithValue $x)>;

// `x - (x - y)` is `y`.
// Says: $x cancels, so the uses of $rest now read $y.
def FoldSubtractDifference : Pat<
  (Arith_SubIOp:$rest $x, (Arith_SubIOp $x, $y, $_), $_),
  (replaceWithValue $y)>;

// `(x ^ y) ^ y` is `x`.
// Says: $y flips the same bits twice, so the uses of $outer now read $x.
def FoldXorTwice_Second : Pat<
  (Arith_XOrIOp:$outer (either (Arith_XOrIOp $x, $y), $y)),
  (replaceWithValue $x)>;

// `(y ^ x) ^ y` is `x`.
// Says: $y flips the same bits twice, so the uses of $outer now read $x.
def FoldXorTwice_First : Pat<
  (Arith_XOrIOp:$outer (either (Arith_XOrIOp $y, $x), $y)),
  (replaceWithValue $x)>;

// `(x & y) & y` is `x & y`.
// Says: $y has cleared its bits already, so the uses of $outer now read $inner.
def FoldAndTwice_Second : Pat<
  (Arith_AndIOp:$outer (either (Arith_AndIOp:$inner $_, $y), $y)),
  (replaceWithValue $inner)>;

// `(y & x) & y` is `y & x`.
// Says: $y has cleared its bits already, so the uses of $outer now read $inner.
def FoldAndTwice_First : Pat<
  (Arith_AndIOp:$outer (either (Arith_AndIOp:$inner $y, $_), $y)),
  (replaceWithValue $inner)>;

// `x & ~x` is 0.
// Says: No bit is set in both $x and its opposite, so $both becomes 0.
def FoldAndOpposite : Pat<
  (Arith_AndIOp:$both (either (Arith_XOrIOp $x, (Arith_ConstantOp APIntAttr:$ones)), $x)),
  (Arith_ConstantOp (ZeroLike $x)),
  [(IsMinusOne $ones)]>;

// `x | ~x` is -1.
// Says: Each bit is set in $x or in its opposite, so the uses of $any now read $all.
def FoldOrOpposite : Pat<
  (Arith_OrIOp:$any (either (Arith_XOrIOp $x, (Arith_ConstantOp:$all APIntAttr:$ones)), $x)),
  (replaceWithValue $all),
  [(IsMinusOne $ones)]>;

// Regroups `(x + 1) + 2` as `x + 3`.
// Says: Two constants in a row act as one, so $outer now combines $x with one constant directly.
def CombineConstants_Sum : Pat<
  (Arith_AddIOp:$outer
    (Arith_AddIOp $x, (Arith_ConstantOp APIntAttr:$a), $_),
    (Arith_ConstantOp APIntAttr:$b), $_),
  (Arith_AddIOp $x, (Arith_ConstantOp (SumOf $a, $b)), NoFlags)>;

// Regroups `(x * 2) * 3` as `x * 6`.
// Says: Two constants in a row act as one, so $outer now combines $x with one constant directly.
def CombineConstants_Product : Pat<
  (Arith_MulIOp:$outer
    (Arith_MulIOp $x, (Arith_ConstantOp APIntAttr:$a), $_),
    (Arith_ConstantOp APIntAttr:$b), $_),
  (Arith_MulIOp $x, (Arith_ConstantOp (ProductOf $a, $b)), NoFlags)>;

// Regroups `(x - 1) + 3` as `x + 2`.
// Says: Two constants in a row act as one, so $outer now combines $x with one constant directly.
def CombineConstants_DifferencePlus : Pat<
  (Arith_AddIOp:$outer
    (Arith_SubIOp $x, (Arith_ConstantOp APIntAttr:$a), $_),
    (Arith_ConstantOp APIntAttr:$b), $_),
  (Arith_AddIOp $x, (Arith_ConstantOp (DifferenceOf $b, $a)), NoFlags)>;

// Regroups `(1 - x) + 2` as `3 - x`.
// Says: Two constants in a row act as one, so $outer now combines $x with one constant directly.
def CombineConstants_RestPlus : Pat<
  (Arith_AddIOp:$outer
    (Arith_SubIOp (Arith_ConstantOp APIntAttr:$a), $x, $_),
    (Arith_ConstantOp APIntAttr:$b), $_),
  (Arith_SubIOp (Arith_ConstantOp (SumOf $a, $b)), $x, NoFlags)>;

// Regroups `(x + 3) - 1` as `x + 2`.
// Says: Two constants in a row act as one, so $outer now combines $x with one constant directly.
def CombineConstants_SumMinus : Pat<
  (Arith_SubIOp:$outer
    (Arith_AddIOp $x, (Arith_ConstantOp APIntAttr:$a), $_),
    (Arith_ConstantOp APIntAttr:$b), $_),
  (Arith_AddIOp $x, (Arith_ConstantOp (DifferenceOf $a, $b)), NoFlags)>;

// Regroups `(x - 1) - 2` as `x - 3`.
// Says: Two constants in a row act as one, so $outer now combines $x with one constant directly.
def CombineConstants_DifferenceMinus : Pat<
  (Arith_SubIOp:$outer
    (Arith_SubIOp $x, (Arith_ConstantOp APIntAttr:$a), $_),
    (Arith_ConstantOp APIntAttr:$b), $_),
  (Arith_SubIOp $x, (Arith_ConstantOp (SumOf $a, $b)), NoFlags)>;

// Regroups `(3 - x) - 1` as `2 - x`.
// Says: Two constants in a row act as one, so $outer now combines $x with one constant directly.
def CombineConstants_RestMinus : Pat<
  (Arith_SubIOp:$outer
    (Arith_SubIOp (Arith_ConstantOp APIntAttr:$a), $x, $_),
    (Arith_ConstantOp APIntAttr:$b), $_),
  (Arith_SubIOp (Arith_ConstantOp (DifferenceOf $a, $b)), $x, NoFlags)>;

// Regroups `3 - (x + 1)` as `2 - x`.
// Says: Two constants in a row act as one, so $outer now combines $x with one constant directly.
def CombineConstants_MinusSum : Pat<
  (Arith_SubIOp:$outer
    (Arith_ConstantOp APIntAttr:$b),
    (Arith_AddIOp $x, (Arith_ConstantOp APIntAttr:$a), $_), $_),
  (Arith_SubIOp (Arith_ConstantOp (DifferenceOf $b, $a)), $x, NoFlags)>;

// Regroups `2 - (x - 1)` as `3 - x`.
// Says: Two constants in a row act as one, so $outer now combines $x with one constant directly.
def CombineConstants_MinusDifference : Pat<
  (Arith_SubIOp:$outer
    (Arith_ConstantOp APIntAttr:$b),
    (Arith_SubIOp $x, (Arith_ConstantOp APIntAttr:$a), $_), $_),
  (Arith_SubIOp (Arith_ConstantOp (SumOf $a, $b)), $x, NoFlags)>;

// Regroups `3 - (1 - x)` as `x + 2`.
// Says: Two constants in a row act as one, so $outer now combines $x with one constant directly.
def CombineConstants_MinusRest : Pat<
  (Arith_SubIOp:$outer
    (Arith_ConstantOp APIntAttr:$b),
    (Arith_SubIOp (Arith_ConstantOp APIntAttr:$a), $x, $_), $_),
  (Arith_AddIOp $x, (Arith_ConstantOp (DifferenceOf $b, $a)), NoFlags)>;

// Replaces `x + y * -1` by `x - y`.
// Says: Adding the opposite of $y is subtracting it, so $sum needs no product.
def AddNegated : Pat<
  (Arith_AddIOp:$sum (either (Arith_MulIOp $y, (Arith_ConstantOp APIntAttr:$factor), $_), $x), $_),
  (Arith_SubIOp $x, $y, NoFlags),
  [(IsMinusOne $factor)]>;

// Replaces `(x - y) - x` by `0 - y`.
// Says: $x cancels, so $rest is just the opposite of $y.
def CancelMinuend : Pat<
  (Arith_SubIOp:$rest (Arith_SubIOp $x, $y, $_), $x, $_),
  (Arith_SubIOp (Arith_ConstantOp (ZeroLike $y)), $y, NoFlags),
  [(IsScalar $y)]>;

// Replaces `extsi(x) & extsi(y)` by `extsi(x & y)`.
// Says: Bits are combined one by one, so $wide now combines $x and $y first, and widens once.
def ExtendLast_AndSigned : Pat<
  (Arith_AndIOp:$wide (Arith_ExtSIOp $x), (Arith_ExtSIOp $y)),
  (Arith_ExtSIOp (Arith_AndIOp $x, $y)),
  [(SameType $x, $y)]>;

// Replaces `extui(x) & extui(y)` by `extui(x & y)`.
// Says: Bits are combined one by one, so $wide now combines $x and $y first, and widens once.
def ExtendLast_AndUnsigned : Pat<
  (Arith_AndIOp:$wide (Arith_ExtUIOp $x), (Arith_ExtUIOp $y)),
  (Arith_ExtUIOp (Arith_AndIOp $x, $y)),
  [(SameType $x, $y)]>;

// Replaces `extsi(x) | extsi(y)` by `extsi(x | y)`.
// Says: Bits are combined one by one, so $wide now combines $x and $y first, and widens once.
def ExtendLast_OrSigned : Pat<
  (Arith_OrIOp:$wide (Arith_ExtSIOp $x), (Arith_ExtSIOp $y)),
  (Arith_ExtSIOp (Arith_OrIOp $x, $y)),
  [(SameType $x, $y)]>;

// Replaces `extui(x) | extui(y)` by `extui(x | y)`.
// Says: Bits are combined one by one, so $wide now combines $x and $y first, and widens once.
def ExtendLast_OrUnsigned : Pat<
  (Arith_OrIOp:$wide (Arith_ExtUIOp $x), (Arith_ExtUIOp $y)),
  (Arith_ExtUIOp (Arith_OrIOp $x, $y)),
  [(SameType $x, $y)]>;

// Replaces `extsi(x) ^ extsi(y)` by `extsi(x ^ y)`.
// Says: Bits are combined one by one, so $wide now combines $x and $y first, and widens once.
def ExtendLast_XorSigned : Pat<
  (Arith_XOrIOp:$wide (Arith_ExtSIOp $x), (Arith_ExtSIOp $y)),
  (Arith_ExtSIOp (Arith_XOrIOp $x, $y)),
  [(SameType $x, $y)]>;

// Replaces `extui(x) ^ extui(y)` by `extui(x ^ y)`.
// Says: Bits are combined one by one, so $wide now combines $x and $y first, and widens once.
def ExtendLast_XorUnsigned : Pat<
  (Arith_XOrIOp:$wide (Arith_ExtUIOp $x), (Arith_ExtUIOp $y)),
  (Arith_ExtUIOp (Arith_XOrIOp $x, $y)),
  [(SameType $x, $y)]>;

// Replaces `extsi(x) == extsi(y)` by `x == y`.
// Says: Widening keeps different integers apart, so $flag now compares $x and $y themselves.
def CompareNarrow_EqualSigned : Pat<
  (Arith_CmpIOp:$flag ConstantEnumCase<Arith_CmpIPredicateAttr, "eq">, (Arith_ExtSIOp $x), (Arith_ExtSIOp $y)),
  (Arith_CmpIOp ConstantEnumCase<Arith_CmpIPredicateAttr, "eq">, $x, $y),
  [(SameType $x, $y)]>;

// Replaces `extui(x) == extui(y)` by `x == y`.
// Says: Widening keeps different integers apart, so $flag now compares $x and $y themselves.
def CompareNarrow_EqualUnsigned : Pat<
  (Arith_CmpIOp:$flag ConstantEnumCase<Arith_CmpIPredicateAttr, "eq">, (Arith_ExtUIOp $x), (Arith_ExtUIOp $y)),
  (Arith_CmpIOp ConstantEnumCase<Arith_CmpIPredicateAttr, "eq">, $x, $y),
  [(SameType $x, $y)]>;

// Replaces `extsi(x) != extsi(y)` by `x != y`.
// Says: Widening keeps different integers apart, so $flag now compares $x and $y themselves.
def CompareNarrow_UnequalSigned : Pat<
  (Arith_CmpIOp:$flag ConstantEnumCase<Arith_CmpIPredicateAttr, "ne">, (Arith_ExtSIOp $x), (Arith_ExtSIOp $y)),
  (Arith_CmpIOp ConstantEnumCase<Arith_CmpIPredicateAttr, "ne">, $x, $y),
  [(SameType $x, $y)]>;

// Replaces `extui(x) != extui(y)` by `x != y`.
// Says: Widening keeps different integers apart, so $flag now compares $x and $y themselves.
def CompareNarrow_UnequalUnsigned : Pat<
  (Arith_CmpIOp:$flag ConstantEnumCase<Arith_CmpIPredicateAttr, "ne">, (Arith_ExtUIOp $x), (Arith_ExtUIOp $y)),
  (Arith_CmpIOp ConstantEnumCase<Arith_CmpIPredicateAttr, "ne">, $x, $y),
  [(SameType $x, $y)]>;

// Replaces `!c ? x : y` by `c ? y : x`.
// Says: With its choices swapped, $chosen can go by $c itself.
def SwapChoices : Pat<
  (SelectOp:$chosen (Arith_XOrIOp $c, (Arith_ConstantOp APIntAttr:$ones)), $x, $y),
  (SelectOp $c, $y, $x),
  [(IsMinusOne $ones)]>;

// Replaces `c ? (c ? x : y) : z` by `c ? x : z`.
// Says: Where the inner choice counts, $c holds, so $chosen takes $x directly.
def ChooseOnce_First : Pat<
  (SelectOp:$chosen $c, (SelectOp $c, $x, $_), $z),
  (SelectOp $c, $x, $z)>;

// Replaces `c ? x : (c ? y : z)` by `c ? x : z`.
// Says: Where the inner choice counts, $c does not hold, so $chosen takes $z directly.
def ChooseOnce_Second : Pat<
  (SelectOp:$chosen $c, $x, (SelectOp $c, $_, $z)),
  (SelectOp $c, $x, $z)>;

// Replaces `-x * -y` by `x * y`.
// Says: Two minus signs cancel, so $result now takes $x and $y as they are.
def CancelSigns_Product : Pat<
  (Arith_MulFOp:$result (Arith_NegFOp $x, $_), (Arith_NegFOp $y, $_), $flags),
  (Arith_MulFOp $x, $y, $flags)>;

// Replaces `-x / -y` by `x / y`.
// Says: Two minus signs cancel, so $result now takes $x and $y as they are.
def CancelSigns_Quotient : Pat<
  (Arith_DivFOp:$result (Arith_NegFOp $x, $_), (Arith_NegFOp $y, $_), $flags),
  (Arith_DivFOp $x, $y, $flags)>;
