// opt affine-loop-fusion
// Through a transpose, and past a store that the consumer needs. The temporary shrinks to one element.
func.func @f(%in: memref<2x3xf64>, %out: memref<3x2xf64>, %scale: memref<f64>, %x: f64) {
  %t = memref.alloc() : memref<2x3xf64>
  affine.for %i = 0 to 2 { affine.for %j = 0 to 3 {
    %a = affine.load %in[%i, %j] : memref<2x3xf64>
    affine.store %a, %t[%i, %j] : memref<2x3xf64>
  } }
  affine.store %x, %scale[] : memref<f64>
  affine.for %i = 0 to 3 { affine.for %j = 0 to 2 {
    %a = affine.load %t[%j, %i] : memref<2x3xf64>
    %s = affine.load %scale[] : memref<f64>
    %b = arith.mulf %a, %s : f64
    affine.store %b, %out[%i, %j] : memref<3x2xf64>
  } }
  memref.dealloc %t : memref<2x3xf64>
  return
}
// -----
// The consumer reads each row backwards, so only the outer loops fuse, and a row stays.
func.func @f(%out: memref<?x4xf64>, %n: index, %x: f64) {
  %t = memref.alloc(%n) : memref<?x4xf64>
  affine.for %i = 0 to %n { affine.for %j = 0 to 4 { affine.store %x, %t[%i, %j] : memref<?x4xf64> } }
  affine.for %i = 0 to %n { affine.for %j = 0 to 4 {
    %a = affine.load %t[%i, 3 - %j] : memref<?x4xf64>
    affine.store %a, %out[%i, %j] : memref<?x4xf64>
  } }
  return
}
// -----
// An anti-dependence: the second nest overwrites what the first has yet to read.
func.func @f(%a: memref<8xf64>, %b: memref<8xf64>, %x: f64) {
  affine.for %i = 1 to 8 {
    %left = affine.load %a[%i - 1] : memref<8xf64>
    affine.store %left, %b[%i] : memref<8xf64>
  }
  affine.for %i = 1 to 8 { affine.store %x, %a[%i] : memref<8xf64> }
  return
}
// -----
// A copy between the two needs the first, and the second needs the copy.
func.func @f(%a: memref<8xf64>, %b: memref<8xf64>, %x: f64) {
  affine.for %i = 0 to 8 { affine.store %x, %a[%i] : memref<8xf64> }
  memref.copy %a, %b : memref<8xf64> to memref<8xf64>
  affine.for %i = 0 to 8 {
    %v = affine.load %b[%i] : memref<8xf64>
    affine.store %v, %a[%i] : memref<8xf64>
  }
  return
}
// -----
// Siblings that both print.
func.func @f(%a: memref<8xf64>) {
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xf64>
    vector.print %v : f64
  }
  affine.for %i = 0 to 8 {
    %v = affine.load %a[%i] : memref<8xf64>
    vector.print %v : f64
  }
  return
}
