// opt loop-invariant-code-motion
// The square climbs through both loops. The division leaves only the loop that is sure to run an iteration.
func.func @f(%a: memref<?x4xi64>, %n: index, %x: i64, %y: i64) {
  affine.for %i = 0 to %n { affine.for %j = 0 to 4 {
    %square = arith.muli %x, %x : i64
    %quotient = arith.divsi %square, %y : i64
    %old = affine.load %a[0, 0] : memref<?x4xi64>
    %sum = arith.addi %old, %quotient : i64
    affine.store %sum, %a[%i, %j] : memref<?x4xi64>
  } }
  return
}
