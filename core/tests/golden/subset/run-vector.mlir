// run
memref.global @grid : memref<3x4xi32> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %padding = arith.constant -1 : i32
  %grid = memref.get_global @grid : memref<3x4xi32>
  %transposed = vector.transfer_read %grid[%c1, %c2], %padding {permutation_map = affine_map<(i, j) -> (j, i)>}
      : memref<3x4xi32>, vector<3x2xi32>
  vector.print %transposed : vector<3x2xi32>
  %repeated = vector.transfer_read %grid[%c1, %c2], %padding {permutation_map = affine_map<(i, j) -> (0, i)>}
      : memref<3x4xi32>, vector<2x3xi32>
  vector.print %repeated : vector<2x3xi32>
  %single = vector.transfer_read %grid[%c1, %c2], %padding : memref<3x4xi32>, vector<i32>
  vector.print %single : vector<i32>

  %mask = vector.create_mask %c1, %c2 : vector<2x3xi1>
  vector.transfer_write %repeated, %grid[%c2, %c1], %mask : vector<2x3xi32>, memref<3x4xi32>
  %row = vector.transfer_read %grid[%c2, %c1], %padding : memref<3x4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>
  return
}
// -----
func.func @main() {
  %c1 = arith.constant 1 : index
  %x = arith.constant 0.5 : f64
  %column = arith.constant dense<[[1.0], [2.0]]> : vector<2x1xf64>
  %wide = vector.broadcast %column : vector<2x1xf64> to vector<2x3xf64>
  %marked = vector.insert %x, %wide[0, %c1] : f64 into vector<2x3xf64>
  %tall = vector.transpose %marked, [1, 0] : vector<2x3xf64> to vector<3x2xf64>
  %flat = vector.shape_cast %tall : vector<3x2xf64> to vector<6xf64>
  %fused = vector.fma %flat, %flat, %flat : vector<6xf64>
  vector.print %fused : vector<6xf64>
  %row = vector.extract %tall[1] : vector<2xf64> from vector<3x2xf64>
  vector.print %row : vector<2xf64>
  // Poison is harmless once it is overwritten.
  %unknown = ub.poison : vector<1xf64>
  %known = vector.insert %x, %unknown[0] : f64 into vector<1xf64>
  vector.print %known : vector<1xf64>
  return
}
// -----
func.func @main() {
  %integers = arith.constant dense<[6, -3, 5]> : vector<3xi32>
  %floats = arith.constant dense<[1.5, -4.0, 2.0]> : vector<3xf32>
  %start = arith.constant 10.0 : f32
  %add = vector.reduction <add>, %integers : vector<3xi32> into i32
  vector.print %add : i32
  %mul = vector.reduction <mul>, %integers : vector<3xi32> into i32
  vector.print %mul : i32
  %minsi = vector.reduction <minsi>, %integers : vector<3xi32> into i32
  vector.print %minsi : i32
  %maxsi = vector.reduction <maxsi>, %integers : vector<3xi32> into i32
  vector.print %maxsi : i32
  %minui = vector.reduction <minui>, %integers : vector<3xi32> into i32
  vector.print %minui : i32
  %maxui = vector.reduction <maxui>, %integers : vector<3xi32> into i32
  vector.print %maxui : i32
  %and = vector.reduction <and>, %integers : vector<3xi32> into i32
  vector.print %and : i32
  %or = vector.reduction <or>, %integers : vector<3xi32> into i32
  vector.print %or : i32
  %xor = vector.reduction <xor>, %integers : vector<3xi32> into i32
  vector.print %xor : i32
  %float_add = vector.reduction <add>, %floats, %start : vector<3xf32> into f32
  vector.print %float_add : f32
  %float_mul = vector.reduction <mul>, %floats, %start : vector<3xf32> into f32
  vector.print %float_mul : f32
  %float_minimumf = vector.reduction <minimumf>, %floats, %start : vector<3xf32> into f32
  vector.print %float_minimumf : f32
  %float_maximumf = vector.reduction <maximumf>, %floats, %start : vector<3xf32> into f32
  vector.print %float_maximumf : f32
  %float_minnumf = vector.reduction <minnumf>, %floats, %start : vector<3xf32> into f32
  vector.print %float_minnumf : f32
  %float_maxnumf = vector.reduction <maxnumf>, %floats, %start : vector<3xf32> into f32
  vector.print %float_maxnumf : f32
  return
}
