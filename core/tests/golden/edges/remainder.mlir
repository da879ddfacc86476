// run convert-to-llvm
// The quotient would overflow, but the remainder is defined.
func.func @rest(%a: i32, %b: i32) -> i32 {
  %rest = arith.remsi %a, %b : i32
  return %rest : i32
}
func.func @main() {
  %least = arith.constant -2147483648 : i32
  %minus_one = arith.constant -1 : i32
  %rest = call @rest(%least, %minus_one) : (i32, i32) -> i32
  vector.print %rest : i32
  return
}
