// opt func.func(sccp)
// On each function alone, nothing passes through a call.
func.func private @double(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}
func.func @main() {
  %c3 = arith.constant 3 : i32
  %c6 = arith.addi %c3, %c3 : i32
  %y = call @double(%c6) : (i32) -> i32
  vector.print %y : i32
  return
}
