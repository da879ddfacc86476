// run affine-loop-unroll{unroll-factor=3}
// Carried values that change places, with a fixed count, a symbolic one that may be negative, and a `min`.
func.func @fibonacci(%n: index) {
  %one = arith.constant 1 : index
  %fixed:2 = affine.for %i = 0 to 8 iter_args(%a = %one, %b = %one) -> (index, index) {
    %sum = arith.addi %a, %b : index
    affine.yield %b, %sum : index, index
  }
  %symbolic:2 = affine.for %i = 1 to %n step 2 iter_args(%a = %one, %b = %one) -> (index, index) {
    %sum = arith.addi %a, %i : index
    affine.yield %b, %sum : index, index
  }
  %least = affine.for %i = 0 to min affine_map<()[s0] -> (s0, 7)>()[%n] iter_args(%a = %one) -> index {
    %sum = arith.addi %a, %i : index
    affine.yield %sum : index
  }
  vector.print %fixed#1 : index
  vector.print %symbolic#1 : index
  vector.print %least : index
  return
}
func.func @main() {
  %below = arith.constant -2 : index
  %ten = arith.constant 10 : index
  call @fibonacci(%below) : (index) -> ()
  call @fibonacci(%ten) : (index) -> ()
  return
}
