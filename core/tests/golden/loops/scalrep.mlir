// opt affine-scalrep
// Forwarded past a store to another element and into a loop, but not into one that writes the element.
func.func @f(%a: memref<4xf64>, %out: memref<4xf64>, %x: f64, %y: f64, %n: index) {
  %t = memref.alloca() : memref<2xf64>
  affine.store %y, %t[0] : memref<2xf64>
  affine.store %x, %t[0] : memref<2xf64>
  affine.store %y, %t[1] : memref<2xf64>
  affine.store %x, %a[0] : memref<4xf64>
  affine.for %i = 0 to 4 {
    %kept = affine.load %t[0] : memref<2xf64>
    %running = affine.load %a[0] : memref<4xf64>
    %again = affine.load %a[0] : memref<4xf64>
    %product = arith.mulf %running, %again : f64
    %sum = arith.addf %kept, %product : f64
    affine.store %sum, %a[%i] : memref<4xf64>
  }
  return
}
// -----
// Neither past a store that may hit the element, nor out of a branch.
func.func @f(%a: memref<4xf64>, %x: f64, %y: f64, %n: index, %flag: i1) -> (f64, f64) {
  affine.store %x, %a[0] : memref<4xf64>
  memref.store %y, %a[%n] : memref<4xf64>
  %first = affine.load %a[0] : memref<4xf64>
  scf.if %flag { affine.store %x, %a[1] : memref<4xf64> }
  %second = affine.load %a[1] : memref<4xf64>
  return %first, %second : f64, f64
}
