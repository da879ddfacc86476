// opt affine-loop-interchange
// The calls swap two buffers, and never pass one twice.
func.func @f(%from: memref<4x4xf64>, %to: memref<4x4xf64>) {
  affine.for %i = 0 to 4 { affine.for %j = 0 to 4 {
    %v = affine.load %from[%j, %i] : memref<4x4xf64>
    affine.store %v, %to[%i, %j] : memref<4x4xf64>
  } }
  return
}
func.func @caller(%a: memref<4x4xf64>, %b: memref<4x4xf64>) {
  call @f(%a, %b) : (memref<4x4xf64>, memref<4x4xf64>) -> ()
  call @f(%b, %a) : (memref<4x4xf64>, memref<4x4xf64>) -> ()
  return
}
// -----
// An argument that is the global.
memref.global @g : memref<4x4xf64> = dense<1.0>
func.func @f(%to: memref<4x4xf64>) {
  %g = memref.get_global @g : memref<4x4xf64>
  affine.for %i = 0 to 4 { affine.for %j = 0 to 4 {
    %v = affine.load %g[%j, %i] : memref<4x4xf64>
    affine.store %v, %to[%i, %j] : memref<4x4xf64>
  } }
  return
}
func.func @caller() {
  %g = memref.get_global @g : memref<4x4xf64>
  call @f(%g) : (memref<4x4xf64>) -> ()
  return
}
// -----
// Two windows on one buffer: the first pair overlaps at a slant, and the second does not touch.
func.func @f(%a: memref<8x8xf64>) {
  %low = memref.subview %a[1, 0] [4, 4] [1, 1] : memref<8x8xf64> to memref<4x4xf64, strided<[8, 1], offset: 8>>
  %high = memref.subview %a[0, 1] [4, 4] [1, 1] : memref<8x8xf64> to memref<4x4xf64, strided<[8, 1], offset: 1>>
  %right = memref.subview %a[0, 4] [4, 4] [1, 1] : memref<8x8xf64> to memref<4x4xf64, strided<[8, 1], offset: 4>>
  affine.for %i = 0 to 4 { affine.for %j = 0 to 4 {
    %v = affine.load %high[%i, %j] : memref<4x4xf64, strided<[8, 1], offset: 1>>
    affine.store %v, %low[%i, %j] : memref<4x4xf64, strided<[8, 1], offset: 8>>
  } }
  affine.for %i = 0 to 4 { affine.for %j = 0 to 4 {
    %v = affine.load %right[%i, %j] : memref<4x4xf64, strided<[8, 1], offset: 4>>
    affine.store %v, %low[%i, %j] : memref<4x4xf64, strided<[8, 1], offset: 8>>
  } }
  return
}
// -----
// A callee that only computes is no obstacle, and one that prints is.
func.func @square(%x: index) -> index {
  %y = arith.muli %x, %x : index
  return %y : index
}
func.func @show(%x: index) {
  vector.print %x : index
  return
}
func.func @f(%a: memref<2x3xindex>) {
  affine.for %i = 0 to 2 { affine.for %j = 0 to 3 {
    %v = func.call @square(%j) : (index) -> index
    affine.store %v, %a[%i, %j] : memref<2x3xindex>
  } }
  affine.for %i = 0 to 2 { affine.for %j = 0 to 3 { func.call @show(%j) : (index) -> () } }
  return
}
