// opt
func.func @f(%a: memref<4x4xf32>, %v: memref<4xf32>, %s: memref<f32>, %x: f32, %t: memref<2x4x4xf32>, %i: memref<4x4xi32>, %b: memref<4x4xi1>) {
  linalg.matmul {foo} ins(%a, %i : memref<4x4xf32>, memref<4x4xi32>) outs(%a : memref<4x4xf32>)
  linalg.matmul indexing_maps = [affine_map<(i,j,k)->(k,i)>, affine_map<(i,j,k)->(k,j)>, affine_map<(i,j,k)->(i,j)>] ins(%b, %b : memref<4x4xi1>, memref<4x4xi1>) outs(%b : memref<4x4xi1>)
  linalg.batch_matmul ins(%t, %t : memref<2x4x4xf32>, memref<2x4x4xf32>) outs(%t : memref<2x4x4xf32>)
  linalg.matvec ins(%a, %v : memref<4x4xf32>, memref<4xf32>) outs(%v : memref<4xf32>)
  linalg.dot ins(%v, %v : memref<4xf32>, memref<4xf32>) outs(%s : memref<f32>)
  %w = memref.alloc() : memref<1x1xf32>
  linalg.conv_2d ins(%a, %w : memref<4x4xf32>, memref<1x1xf32>) outs(%a : memref<4x4xf32>)
  linalg.fill ins(%x : f32) outs(%a : memref<4x4xf32>)
  linalg.copy {bar} ins(%i : memref<4x4xi32>) outs(%a : memref<4x4xf32>)
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%a : memref<4x4xf32>) permutation = [1, 0] {z}
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%a : memref<4x4xf32>) permutation = [1, 0]
  linalg.generic {doc = "d", indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"], library_call = "x"} outs(%v : memref<4xf32>) attrs = {q = 1} {
  ^bb0(%o: f32):
    %k = linalg.index 0 : index
    linalg.yield %o : f32
  }
  return
}
