func.func @scale(%x: i32) -> i32 {
  %eight = arith.constant 8 : i32
  %six = arith.constant 6 : i32
  %a = arith.muli %x, %eight : i32
  %b = arith.muli %x, %six : i32
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}

func.func @main() {
  %five = arith.constant 5 : i32
  %r = call @scale(%five) : (i32) -> i32
  vector.print %r : i32
  return
}
