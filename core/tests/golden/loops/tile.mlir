// opt affine-loop-tile{tile-sizes=2,3}
// Full tiles along the first loop, which has a step, and a symbolic end along the second.
func.func @f(%a: memref<?x?xf64>, %n: index, %x: f64) {
  affine.for %i = 1 to 9 step 2 { affine.for %j = 0 to %n { affine.store %x, %a[%i, %j] : memref<?x?xf64> } }
  return
}
// -----
// The distance (1, -1) crosses a tile's edge backwards, unless a tile is as wide as the nest.
func.func @f(%a: memref<8x8xf64>) {
  affine.for %i = 1 to 8 { affine.for %j = 0 to 7 {
    %v = affine.load %a[%i - 1, %j + 1] : memref<8x8xf64>
    affine.store %v, %a[%i, %j] : memref<8x8xf64>
  } }
  affine.for %i = 1 to 8 { affine.for %j = 0 to 3 {
    %v = affine.load %a[%i - 1, %j + 1] : memref<8x8xf64>
    affine.store %v, %a[%i, %j] : memref<8x8xf64>
  } }
  return
}
