// opt cse
func.func @f(%m: memref<4xf64>, %x: f64, %y: f64) -> (f64, f64, f64, f64) {
  %p = arith.mulf %x, %y : f64
  %commuted = arith.mulf %y, %x : f64
  %a = affine.load %m[0] : memref<4xf64>
  %same = affine.load %m[0] : memref<4xf64>
  affine.for %i = 0 to 4 {
    %inside = arith.mulf %x, %y : f64
    %local = arith.subf %inside, %a : f64
    affine.store %local, %m[%i] : memref<4xf64>
  }
  %after_write = affine.load %m[0] : memref<4xf64>
  %not_dominated = arith.subf %p, %a : f64
  return %commuted, %same, %after_write, %not_dominated : f64, f64, f64, f64
}
