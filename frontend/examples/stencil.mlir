// Each cell adds its north-east neighbour.
// With the loops swapped, it would read
// that too early. Press "Do it anyway" to
// see what comes of it.
func.func @main() {
  %one = arith.constant 1.0 : f64
  %A = memref.alloc() : memref<5x7xf64>
  linalg.fill ins(%one : f64) outs(%A : memref<5x7xf64>)

  affine.for %i = 1 to 5 {
    affine.for %j = 0 to 6 {
      %ne = affine.load %A[%i - 1, %j + 1] : memref<5x7xf64>
      %own = affine.load %A[%i, %j] : memref<5x7xf64>
      %sum = arith.addf %ne, %own : f64
      affine.store %sum, %A[%i, %j] : memref<5x7xf64>
    }
  }

  toy.print %A : memref<5x7xf64>
  memref.dealloc %A : memref<5x7xf64>
  return
}
