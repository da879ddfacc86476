// run
// Euclid's algorithm, in blocks.
func.func @main() {
  %zero = arith.constant 0 : i32
  %first = arith.constant 84 : i32
  %second = arith.constant 30 : i32
  cf.br ^test(%first, %second : i32, i32)
^test(%a: i32, %b: i32):
  %is_done = arith.cmpi eq, %b, %zero : i32
  cf.cond_br %is_done, ^done, ^divide
^divide:
  %rest = arith.remsi %a, %b : i32
  cf.br ^test(%b, %rest : i32, i32)
^done:
  vector.print %a : i32
  return
}
// -----
// The values that a loop carries change all at once, so these two can swap.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  %fibonacci:2 = scf.for %i = %c0 to %c10 step %c1 iter_args(%a = %c0, %b = %c1) -> (index, index) {
    %sum = arith.addi %a, %b : index
    scf.yield %b, %sum : index, index
  }
  vector.print %fibonacci#0 : index
  %power = scf.while (%n = %c1) : (index) -> index {
    %is_small = arith.cmpi slt, %n, %fibonacci#0 : index
    scf.condition(%is_small) %n : index
  } do {
  ^double(%n: index):
    %twice = arith.addi %n, %n : index
    scf.yield %twice : index
  }
  vector.print %power : index
  return
}
// -----
// An unsigned induction variable goes on past the largest signed number.
func.func @main() {
  %lower = arith.constant 2147483646 : i32
  %upper = arith.constant 2147483650 : i32
  %step = arith.constant 1 : i32
  scf.for unsigned %i = %lower to %upper step %step : i32 {
    vector.print %i : i32
  }
  return
}
// -----
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %totals:2 = scf.parallel (%i, %j) = (%c0, %c1) to (%c2, %c5) step (%c1, %c2) init (%c0, %c1) -> (index, index) {
    %both = arith.addi %i, %j : index
    scf.reduce(%both, %both : index, index) {
    ^add(%left: index, %right: index):
      %sum = arith.addi %left, %right : index
      scf.reduce.return %sum : index
    }, {
    ^multiply(%left: index, %right: index):
      %product = arith.muli %left, %right : index
      scf.reduce.return %product : index
    }
  }
  vector.print %totals#0 : index
  vector.print %totals#1 : index
  return
}
// -----
func.func @main() {
  %x = arith.constant -2.0 : f32
  %magnitude = math.absf %x : f32
  %root = math.sqrt %magnitude : f32
  %minus_one = arith.constant -1 : index
  %true = arith.constant true
  vector.print punctuation <open>
  vector.print %root : f32 punctuation <comma>
  vector.print %minus_one : index punctuation <comma>
  vector.print %true : i1 punctuation <close>
  vector.print str " and "
  vector.print %x : f32 punctuation <no_punctuation>
  vector.print punctuation <newline>
  return
}
