// run lower-affine,convert-scf-to-cf
func.func @main() {
  %a = arith.constant -9223372036854775808 : index
  %x = affine.apply affine_map<(d) -> (d ceildiv 3)>(%a)
  %y = arith.index_cast %x : index to i64
  vector.print %y : i64
  return
}
// -----
func.func @f(%l: index, %u: index, %s: index) {
  scf.for %i = %l to %u step %s { vector.print %i : index }
  return
}
func.func @main() {
  %l = arith.constant 9223372036854775806 : index
  %u = arith.constant 9223372036854775807 : index
  %s = arith.constant 2 : index
  call @f(%l,%u,%s) : (index,index,index)->()
  return
}
// -----
func.func @main() {
  %zero = arith.constant 0 : i64
  %top = arith.constant -1 : i64
  %step = arith.constant -9223372036854775803 : i64
  scf.for unsigned %i = %zero to %top step %step : i64 {
    vector.print %i : i64
  }
  return
}
