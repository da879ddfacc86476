// %x is 1 if the loop keeps it so,
// and the loop does so if it is 1.
// canonicalize waits for a proof.
// sccp assumes it, and is right.
func.func @main() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c5 = arith.constant 5 : i32
  cf.br ^loop(%c0, %c1 : i32, i32)
^loop(%i: i32, %x: i32):
  %other = arith.cmpi ne, %x, %c1 : i32
  cf.cond_br %other, ^grow, ^next(%x : i32)
^grow:
  %grown = arith.addi %x, %i : i32
  cf.br ^next(%grown : i32)
^next(%y: i32):
  %j = arith.addi %i, %c1 : i32
  %more = arith.cmpi slt, %j, %c5 : i32
  cf.cond_br %more,
    ^loop(%j, %y : i32, i32), ^done
^done:
  vector.print %y : i32
  return
}
