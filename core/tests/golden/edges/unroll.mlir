// run affine-loop-unroll{unroll-factor=-1}
// Once the inner loop is gone, its result is the outer loop's induction variable, which is no symbol.
func.func @main() {
  affine.for %i = 0 to 2 {
    %same = affine.for %j = 0 to 2 iter_args(%carried = %i) -> index {
      affine.yield %carried : index
    }
    %next = affine.apply affine_map<()[s0] -> (s0 + 1)>()[%same]
    vector.print %next : index
  }
  return
}
