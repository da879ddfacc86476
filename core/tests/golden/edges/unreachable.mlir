// opt affine-scalrep,affine-loop-fusion
func.func @main() {
  %c = arith.constant 1 : i32
  vector.print %c : i32
  return
^dead:
  %m = memref.cast %m : memref<4xi32> to memref<4xi32>
  affine.for %i = 0 to 4 { affine.for %j = 0 to 4 { affine.store %c, %m[%i] : memref<4xi32> } }
  affine.for %i = 0 to 4 { affine.store %c, %m[%i] : memref<4xi32> }
  cf.br ^dead
}
