// trace linalg-vectorize
func.func @f(%a: memref<6xi32>, %wide: memref<12xi32>, %square: memref<6x6xi32>, %b: memref<6xi32>, %s: memref<i32>) {
  linalg.dot ins(%a, %b : memref<6xi32>, memref<6xi32>) outs(%s : memref<i32>)
  linalg.generic {indexing_maps = [affine_map<(i) -> (i * 2)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%wide : memref<12xi32>) outs(%b : memref<6xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  }
  linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%square : memref<6x6xi32>) outs(%b : memref<6xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  }
  return
}
