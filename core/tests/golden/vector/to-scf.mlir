// opt convert-vector-to-scf
memref.global "private" @numbers : memref<3x4xf32> = dense<[[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0], [9.0, 10.0, 11.0, 12.0]]>
func.func @main() {
  %m = memref.get_global @numbers : memref<3x4xf32>
  %c1 = arith.constant 1 : index
  %padding = arith.constant -1.0 : f32
  %mask = vector.constant_mask [3, 1] : vector<3x2xi1>
  // Transposed, masked, past the last row, and with rows of 3, which LLVM pads.
  %v = vector.transfer_read %m[%c1, %c1], %padding, %mask {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<3x4xf32>, vector<2x3xf32>
  vector.print %v : vector<2x3xf32>
  vector.transfer_write %v, %m[%c1, %c1] {in_bounds = [true, true]} : vector<2x3xf32>, memref<3x4xf32>
  %last = memref.load %m[%c1, %c1] : memref<3x4xf32>
  vector.print %last : f32
  return
}
