// opt convert-scf-to-cf
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %total = scf.parallel (%i, %j) = (%c0, %c1) to (%c3, %c3) step (%c1, %c1) init (%c0) -> index {
    %is_diagonal = arith.cmpi eq, %i, %j : index
    %term = scf.if %is_diagonal -> index {
      scf.yield %c3 : index
    } else {
      scf.yield %i : index
    }
    scf.reduce(%term : index) {
    ^bb0(%left: index, %right: index):
      %sum = arith.addi %left, %right : index
      scf.reduce.return %sum : index
    }
  }
  %last = scf.while (%n = %total) : (index) -> index {
    %is_large = arith.cmpi sgt, %n, %c3 : index
    scf.condition(%is_large) %n : index
  } do {
  ^bb0(%n: index):
    %less = arith.subi %n, %c3 : index
    scf.yield %less : index
  }
  vector.print %last : index
  return
}
// -----
// The last step must not wrap the induction variable round.
func.func @main() {
  %low = arith.constant 2147483640 : i32
  %high = arith.constant 2147483647 : i32
  %step = arith.constant 5 : i32
  scf.for %i = %low to %high step %step : i32 {
    vector.print %i : i32
  }
  return
}
// -----
func.func @inside_affine(%flag: i1) {
  affine.for %i = 0 to 2 {
    scf.if %flag {
    }
  }
  return
}
