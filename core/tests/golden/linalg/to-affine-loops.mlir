// opt linalg-tile{tile-sizes=0,2},convert-linalg-to-affine-loops
func.func @f(%x: f32, %a: memref<?xf32>, %b: memref<3x5xf32>) {
  linalg.fill ins(%x : f32) outs(%a : memref<?xf32>)
  linalg.fill ins(%x : f32) outs(%b : memref<3x5xf32>)
  return
}
