// opt affine-super-vectorize
// A symbolic end inside a longer buffer, a broadcast, and the induction variable as a number.
func.func @f(%a: memref<?xindex>, %scale: memref<index>, %n: index) {
  affine.for %i = 0 to %n {
    %s = affine.load %scale[] : memref<index>
    %v = arith.muli %s, %i : index
    affine.store %v, %a[%i + 1] : memref<?xindex>
  }
  return
}
// -----
// Column sums: the reduction keeps its order, and the loop around it is vectorized.
func.func @f(%a: memref<3x8xf64>, %sums: memref<8xf64>, %zero: f64) {
  affine.for %j = 0 to 8 {
    %sum = affine.for %i = 0 to 3 iter_args(%so_far = %zero) -> f64 {
      %v = affine.load %a[%i, %j] : memref<3x8xf64>
      %more = arith.addf %so_far, %v : f64
      affine.yield %more : f64
    }
    affine.store %sum, %sums[%j] : memref<8xf64>
  }
  return
}
// -----
// A distance of 4 is a whole vector, and one of 3 is not. Then a stride, and a step.
func.func @f(%a: memref<32xf64>, %x: f64) {
  affine.for %i = 4 to 12 {
    %v = affine.load %a[%i - 4] : memref<32xf64>
    affine.store %v, %a[%i] : memref<32xf64>
  }
  affine.for %i = 4 to 12 {
    %v = affine.load %a[%i - 3] : memref<32xf64>
    affine.store %v, %a[%i] : memref<32xf64>
  }
  affine.for %i = 0 to 8 { affine.store %x, %a[%i * 3] : memref<32xf64> }
  affine.for %i = 0 to 8 step 2 { affine.store %x, %a[%i] : memref<32xf64> }
  return
}
