// trace convert-vector-to-scf
func.func @f(%m: memref<4xf32>, %i: index, %v: vector<3xf32>) {
  vector.transfer_write %v, %m[%i] : vector<3xf32>, memref<4xf32>
  return
}
