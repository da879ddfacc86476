// The map sends the vector's rows down the
// matrix's columns, so the read transposes.
memref.global "private" constant @numbers : memref<4x5xi32> =
  dense<[[11, 12, 13, 14, 15],
         [21, 22, 23, 24, 25],
         [31, 32, 33, 34, 35],
         [41, 42, 43, 44, 45]]>

func.func @main() {
  %matrix = memref.get_global @numbers : memref<4x5xi32>
  %top = arith.constant 0 : index
  %left = arith.constant 1 : index
  %unused = arith.constant 0 : i32
  %columns = vector.transfer_read %matrix[%top, %left], %unused
    {permutation_map = affine_map<(i, j) -> (j, i)>,
     in_bounds = [true, true]}
    : memref<4x5xi32>, vector<2x4xi32>
  vector.print %columns : vector<2x4xi32>
  return
}
