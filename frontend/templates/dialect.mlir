func.func @measure(%w: i32, %h: i32) {
  %area = geo.area %w by %h
  %edge = geo.edge %w by %h
  vector.print %area : i32
  vector.print %edge : i32
  return
}

func.func @main() {
  %three = arith.constant 3 : i32
  %four = arith.constant 4 : i32
  call @measure(%three, %four) : (i32, i32) -> ()
  return
}
