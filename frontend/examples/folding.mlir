// %w * 1 folds at once. The other product
// must wait until inlining has made both
// its operands constants.
func.func private @area(%w: f64, %h: f64)
    -> f64 {
  %one = arith.constant 1.0 : f64
  %same = arith.mulf %w, %one : f64
  %area = arith.mulf %same, %h : f64
  return %area : f64
}

func.func @main() {
  %w = arith.constant 6.0 : f64
  %h = arith.constant 7.0 : f64
  %a = call @area(%w, %h) : (f64, f64) -> f64
  %out = memref.alloc() : memref<1xf64>
  affine.store %a, %out[0] : memref<1xf64>
  toy.print %out : memref<1xf64>
  memref.dealloc %out : memref<1xf64>
  return
}
