// opt
func.func @f(%a: memref<2x3xf32>, %c: memref<2x2xf32>) {
  linalg.matmul ins(%a, %a : memref<2x3xf32>, memref<2x3xf32>) outs(%c : memref<2x2xf32>)
  return
}
// -----
func.func @f(%a: memref<5xf32>, %k: memref<3xf32>, %c: memref<4xf32>) {
  linalg.conv_1d ins(%a, %k : memref<5xf32>, memref<3xf32>) outs(%c : memref<4xf32>)
  return
}
// -----
func.func @f(%a: memref<5xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i + j)>], iterator_types = ["parallel", "parallel"]} outs(%a : memref<5xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}
// -----
func.func @f(%a: memref<5xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : memref<5xf32>) {
  ^bb0(%x: f32):
    %j = linalg.index 1 : index
    linalg.yield %x : f32
  }
  return
}
// -----
func.func @f(%a: memref<2x2xf32>) {
  linalg.transpose ins(%a : memref<2x2xf32>) outs(%a : memref<2x2xf32>) permutation = [0, 0]
  return
}
// -----
func.func @f(%a: memref<2xf32>) {
  linalg.copy ins(%a : memref<2xf32>)
  return
}
// -----
func.func @f(%x: f32, %t: tensor<2xf32>) {
  %filled = linalg.fill ins(%x : f32) outs(%t : tensor<2xf32>) -> tensor<3xf32>
  return
}
