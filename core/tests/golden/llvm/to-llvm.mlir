// opt convert-to-llvm
func.func private @ends(%m: memref<?xf32, strided<[?], offset: ?>>) -> (f32, index) {
  %c0 = arith.constant 0 : index
  %first = memref.load %m[%c0] : memref<?xf32, strided<[?], offset: ?>>
  %size = memref.dim %m, %c0 : memref<?xf32, strided<[?], offset: ?>>
  return %first, %size : f32, index
}
// -----
func.func @rows(%v: vector<2x4xf32>) -> vector<2x4xf32> {
  %sum = arith.addf %v, %v : vector<2x4xf32>
  return %sum : vector<2x4xf32>
}
// -----
func.func @aligned(%n: index) {
  %m = memref.alloc(%n) {alignment = 64} : memref<?xf64>
  memref.dealloc %m : memref<?xf64>
  return
}
// -----
func.func @too_early(%n: index) {
  scf.for %i = %n to %n step %n {
  }
  return
}
// -----
func.func @too_early(%x: f32, %m: memref<2xf32>) {
  linalg.fill ins(%x : f32) outs(%m : memref<2xf32>)
  return
}
// -----
func.func @of_tensors(%t: tensor<2xf32>) {
  return
}
// -----
// A function that is only declared keeps its name, as it comes from elsewhere.
func.func private @malloc(i32)

func.func @allocate() {
  %m = memref.alloc() : memref<2xf32>
  return
}
