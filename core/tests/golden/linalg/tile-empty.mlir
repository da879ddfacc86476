// run linalg-tile{tile-sizes=1}
// With no weights there is no iteration, and `i + 2 * k` would ask for a subview of size -1.
func.func @main() {
  %c0 = arith.constant 0 : index
  %five = arith.constant 5 : i32
  %in = memref.alloc(%c0) : memref<?xi32>
  %weights = memref.alloc(%c0) : memref<?xi32>
  %out = memref.alloc() : memref<2xi32>
  memref.store %five, %out[%c0] : memref<2xi32>
  linalg.generic {indexing_maps = [affine_map<(i, k) -> (i + 2 * k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
                  iterator_types = ["parallel", "reduction"]}
      ins(%in, %weights : memref<?xi32>, memref<?xi32>) outs(%out : memref<2xi32>) {
  ^bb0(%x: i32, %weight: i32, %old: i32):
    %new = arith.addi %old, %x : i32
    linalg.yield %new : i32
  }
  %first = memref.load %out[%c0] : memref<2xi32>
  vector.print %first : i32
  return
}
// -----
// The loop has no iteration, so a tile of the second input would end before the element 15 that its map names.
func.func @main() {
  %none = memref.alloc() : memref<0xi64>
  %all = memref.alloc() : memref<15xi64>
  %a = memref.cast %none : memref<0xi64> to memref<?xi64>
  %b = memref.cast %all : memref<15xi64> to memref<?xi64>
  linalg.generic {indexing_maps = [affine_map<(i) -> (i + 15)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%b : memref<?xi64>) outs(%a : memref<?xi64>) {
  ^bb0(%in: i64, %out: i64):
    linalg.yield %in : i64
  }
  return
}
