// Click %i in the IR to see the uses of a
// block argument. canonicalize hoists %one,
// and cse merges the two equal loads.
func.func @main() {
  %m = memref.alloc() : memref<6xf64>
  %zero = arith.constant 0.0 : f64
  affine.store %zero, %m[0] : memref<6xf64>
  affine.for %i = 0 to 5 {
    %one = arith.constant 1.0 : f64
    %a = affine.load %m[%i] : memref<6xf64>
    %b = affine.load %m[%i] : memref<6xf64>
    %twice = arith.addf %a, %b : f64
    %next = arith.addf %twice, %one : f64
    affine.store %next, %m[%i + 1]
      : memref<6xf64>
  }
  toy.print %m : memref<6xf64>
  memref.dealloc %m : memref<6xf64>
  return
}
