// opt lower-affine
// Each of these ops takes the induction variable of the one around it, so they can only be lowered from the inside out.
func.func @main() {
  %zero = arith.constant 0 : index
  %m = memref.alloca() : memref<8xindex>
  affine.for %i = 0 to 3 {
    %first = affine.apply affine_map<(i) -> (i * 3)>(%i)
    %sum = affine.for %j = affine_map<(i) -> (i)>(%first) to min affine_map<(i) -> (i + 3, 8)>(%first)
        iter_args(%so_far = %zero) -> index {
      affine.store %so_far, %m[7 - %j] : memref<8xindex>
      %more = arith.addi %so_far, %j : index
      affine.yield %more : index
    }
    %shown = affine.if affine_set<(i) : (i - 1 >= 0, i - 2 == 0)>(%i) -> index {
      %stored = affine.load %m[%i] : memref<8xindex>
      affine.yield %stored : index
    } else {
      affine.yield %sum : index
    }
    vector.print %shown : index
  }
  return
}
// -----
// Division rounds down or up, and never toward zero.
func.func @main() {
  affine.for %i = -4 to 5 step 2 {
    %down = affine.apply affine_map<(i) -> (i floordiv 3 + 5)>(%i)
    %larger = affine.max affine_map<(i) -> (i ceildiv 3, i mod 3)>(%i)
    vector.print %down : index punctuation <comma>
    vector.print %larger : index
  }
  return
}
