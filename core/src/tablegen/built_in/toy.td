include "mlir/IR/PatternBase.td"
include "toy/Ops.td"

// Replaces `transpose(transpose(x))` by `x`.
// Says: Transposing twice changes nothing, so the uses of $outer now read $x.
def SimplifyRedundantTranspose : Pat<
  (TransposeOp:$outer (TransposeOp $x)),
  (replaceWithValue $x)>;

// Replaces `reshape(reshape(x))` by one reshape of `x`.
// Says: Only the last shape counts, so $outer now reshapes $x directly.
def ReshapeReshapeOptPattern : Pat<
  (ReshapeOp:$outer (ReshapeOp $x)),
  (ReshapeOp $x)>;

def InShapeOf : NativeCodeCall<
  "$0.reshape(mlir::cast<mlir::ShapedType>($1.getType()))">;

// Replaces the reshape of a constant by a constant of the new shape.
// Says: $given is a constant, so it is reshaped right now: $reshaped becomes a constant of the new shape.
def FoldConstantReshapeOptPattern : Pat<
  (ReshapeOp:$reshaped (ConstantOp:$given $numbers)),
  (ConstantOp (InShapeOf $numbers, $reshaped))>;

def KeepsShape : Constraint<
  CPred<"$0.getType() == $1.getType()">,
  "its input is known to have that shape already">;

// Removes a reshape to the shape that its input has already.
// Says: $x has that shape already, so the uses of $reshaped now read it.
def RedundantReshapeOptPattern : Pat<
  (ReshapeOp:$reshaped $x),
  (replaceWithValue $x),
  [(KeepsShape $x, $reshaped)]>;
