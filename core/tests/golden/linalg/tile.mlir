// opt linalg-tile{tile-sizes=4,3 interchange=1,0}
// A halo: a tile of 4 by 3 iterations reads 6 inputs.
func.func @convolve(%in: memref<13xf32>, %filter: memref<6xf32>, %out: memref<8xf32>) {
  linalg.conv_1d ins(%in, %filter : memref<13xf32>, memref<6xf32>) outs(%out : memref<8xf32>)
  return
}
// -----
// Dynamic sizes, an untiled loop, and partial tiles.
func.func @multiply(%a: memref<7x?xf32>, %b: memref<?x?xf32>, %c: memref<7x?xf32, strided<[?, 2], offset: 1>>) {
  linalg.matmul ins(%a, %b : memref<7x?xf32>, memref<?x?xf32>) outs(%c : memref<7x?xf32, strided<[?, 2], offset: 1>>)
  return
}
// -----
// An operand that no tiled loop indexes, a constant offset, an index, and an output that is an input too.
func.func @shift(%scale: memref<i64>, %wide: memref<10xi64>, %out: memref<8xi64>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> ()>, affine_map<(i) -> (i + 2)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]}
      ins(%scale, %wide, %out : memref<i64>, memref<10xi64>, memref<8xi64>) outs(%out : memref<8xi64>) {
  ^bb0(%s: i64, %w: i64, %same: i64, %o: i64):
    %i = linalg.index 0 : index
    %n = arith.index_cast %i : index to i64
    linalg.yield %n : i64
  }
  return
}
