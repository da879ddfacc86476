// opt
// One arm of a diamond defines it.
func.func @f(%c: i1, %a: i32) -> i32 {
  cf.cond_br %c, ^left, ^right
^left:
  %x = arith.muli %a, %a : i32
  cf.br ^join
^right:
  cf.br ^join
^join:
  cf.br ^exit
^exit:
  return %x : i32
}
// -----
// Two joins lie between the definition and the use, which is in a region.
func.func @f(%c: i1, %a: i32) {
  cf.cond_br %c, ^outer, ^last
^outer:
  cf.cond_br %c, ^inner(%a : i32), ^first
^inner(%x: i32):
  cf.br ^first
^first:
  cf.br ^last
^last:
  scf.if %c {
    vector.print %x : i32
  }
  return
}
// -----
// The use is in the other arm.
func.func private @pair() -> (i32, i32)
func.func @f(%c: i1, %a: i32) -> i32 {
  cf.cond_br %c, ^left, ^right
^left:
  %x:2 = call @pair() : () -> (i32, i32)
  return %a : i32
^right:
  return %x#1 : i32
}
// -----
// It is meant to be that of the iteration before.
func.func @f(%a: i32) {
  cf.br ^loop
^loop:
  vector.print %x : i32
  %x = arith.muli %a, %a : i32
  cf.br ^loop
}
// -----
// An op uses its own result.
func.func @f(%a: i32) {
  cf.br ^loop
^loop:
  %x = arith.muli %x, %a : i32
  cf.br ^loop
}
// -----
// The definition is in a region further down.
func.func @f(%c: i1) {
  vector.print %x : i32
  scf.if %c {
    %x = arith.constant 1 : i32
  }
  return
}
