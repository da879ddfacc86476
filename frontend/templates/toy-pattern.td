include "mlir/IR/PatternBase.td"
include "toy/Ops.td"

// Rewrites `a + -b` as `a - b`.
def AddNegated : Pat<
  (AddOp $a, (NegOp $b)),  // what to match
  (SubOp $a, $b)>;         // what to build
