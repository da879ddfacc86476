// opt canonicalize
func.func private @use(i64)
func.func @order(%x: i64) {
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  func.call @use(%c1) : (i64) -> ()
  %c3 = arith.constant 3 : i64
  affine.for %i = 0 to 2 {
    %c4 = arith.constant 4 : i64
    %one = arith.constant 1 : i64
    %five = arith.addi %c4, %one : i64
    %y = arith.muli %c4, %x : i64
    func.call @use(%five) : (i64) -> ()
    func.call @use(%y) : (i64) -> ()
  }
  func.call @use(%c2) : (i64) -> ()
  func.call @use(%c3) : (i64) -> ()
  return
}
