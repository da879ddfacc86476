// opt inline
func.func private @even(%n: i64) -> i64 {
  %r = func.call @odd(%n) : (i64) -> i64
  return %r : i64
}
func.func private @odd(%n: i64) -> i64 {
  %r = func.call @even(%n) : (i64) -> i64
  return %r : i64
}
func.func private @square(%n: i64) -> i64 {
  %r = arith.muli %n, %n : i64
  return %r : i64
}
func.func private @first(%m: memref<4xi64>, %at: index) -> i64 {
  %r = affine.load %m[symbol(%at)] : memref<4xi64>
  return %r : i64
}
func.func @entry(%m: memref<4xi64>) {
  %three = arith.constant 3 : i64
  %nine = func.call @square(%three) : (i64) -> i64
  affine.for %i = 0 to 4 {
    %x = func.call @first(%m, %i) : (memref<4xi64>, index) -> i64
    %y = arith.addi %nine, %x : i64
    affine.store %y, %m[%i] : memref<4xi64>
  }
  return
}
