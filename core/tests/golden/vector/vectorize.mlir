// opt linalg-vectorize{vector-size=4}
// One input is broadcast and one transposed; 6 columns leave a tail, and 8 none.
func.func @f(%a: memref<2x3xf32>, %b: memref<6x3xf32>, %c: memref<2x6xf32>, %x: f32, %d: memref<8xf32>) {
  linalg.matmul indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>]
      ins(%a, %b : memref<2x3xf32>, memref<6x3xf32>) outs(%c : memref<2x6xf32>)
  linalg.fill ins(%x : f32) outs(%d : memref<8xf32>)
  return
}
// -----
// The output goes on past the loop's end, so the tail is masked.
func.func @f(%a: memref<6xindex>, %b: memref<9xindex>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i + 1)>], iterator_types = ["parallel"]}
      ins(%a : memref<6xindex>) outs(%b : memref<9xindex>) {
  ^bb0(%in: index, %out: index):
    %i = linalg.index 0 : index
    %odd = affine.apply affine_map<(i) -> (i * 2 + 1)>(%i)
    linalg.yield %odd : index
  }
  return
}
