// run convert-to-llvm,llvm-optimize
func.func @main() {
  %zero = arith.constant 0 : i32
  %seven = arith.constant 7 : i32
  cf.switch %zero : i32, [default: ^second, 1: ^end(%zero : i32)]
^second:
  cf.switch %seven : i32, [default: ^end(%zero : i32), 1: ^end(%zero : i32), 7: ^end(%seven : i32)]
^end(%n: i32):
  vector.print %n : i32
  return
}
