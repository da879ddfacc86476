// opt sccp
// A constant survives a loop, as the branch that would spoil it never runs.
func.func @f(%n: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  cf.br ^head(%c0, %c1 : i32, i32)
^head(%i: i32, %x: i32):
  %more = arith.cmpi slt, %i, %n : i32
  cf.cond_br %more, ^body, ^exit
^body:
  %is_one = arith.cmpi eq, %x, %c1 : i32
  %next = arith.addi %i, %c1 : i32
  cf.cond_br %is_one, ^head(%next, %x : i32, i32), ^spoil
^spoil:
  %two = arith.addi %x, %c1 : i32
  cf.br ^head(%next, %two : i32, i32)
^exit:
  return %x : i32
}
// -----
// A switch, and folds that give an operand or need only one.
func.func @f(%n: i32, %flag: i1) -> (i32, i32, i32, i32, i32) {
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %poison = ub.poison : i32
  cf.switch %c2 : i32, [default: ^join(%n : i32), 2: ^two]
^two:
  cf.br ^join(%c2 : i32)
^join(%x: i32):
  %zero = arith.muli %n, %c0 : i32
  %chosen = arith.select %flag, %poison, %x : i32
  %sum = arith.addi %x, %n : i32
  %back = arith.subi %sum, %n : i32
  %spread = arith.addi %poison, %x : i32
  %trap = arith.divsi %x, %zero : i32
  return %zero, %chosen, %back, %spread, %trap : i32, i32, i32, i32, i32
}
// -----
// Regions.
func.func @main() {
  %c1 = arith.constant 1 : i32
  %c5 = arith.constant 5 : i32
  %i1 = arith.constant 1 : index
  %i4 = arith.constant 4 : index
  %kept = scf.for %i = %i1 to %i4 step %i1 iter_args(%x = %c1) -> i32 {
    %is_one = arith.cmpi eq, %x, %c1 : i32
    %y = scf.if %is_one -> i32 {
      scf.yield %x : i32
    } else {
      scf.yield %c5 : i32
    }
    vector.print %i : index
    scf.yield %y : i32
  }
  %never = scf.while (%x = %c5) : (i32) -> i32 {
    %less = arith.cmpi slt, %x, %kept : i32
    scf.condition(%less) %x : i32
  } do {
  ^bb0(%y: i32):
    scf.yield %c1 : i32
  }
  %case = scf.index_switch %i4 -> i32
  case 4 {
    scf.yield %never : i32
  }
  default {
    scf.yield %c1 : i32
  }
  %once = affine.for %i = 0 to 1 iter_args(%x = %case) -> i32 {
    %y = arith.addi %x, %x : i32
    affine.yield %y : i32
  }
  vector.print %once : i32
  return
}
// -----
// Only a private function whose calls are all known has constant arguments.
func.func private @same(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}
func.func private @mixed(%x: i32) -> i32 {
  return %x : i32
}
func.func private @named(%x: i32) -> i32 {
  return %x : i32
}
func.func @public(%x: i32) -> i32 {
  return %x : i32
}
func.func @main() attributes {also = @named} {
  %c3 = arith.constant 3 : i32
  %a = call @same(%c3) : (i32) -> i32
  %b = call @same(%c3) : (i32) -> i32
  %c = call @mixed(%a) : (i32) -> i32
  %d = call @mixed(%c3) : (i32) -> i32
  %e = call @named(%b) : (i32) -> i32
  %f = call @public(%b) : (i32) -> i32
  vector.print %b : i32
  vector.print %d : i32
  vector.print %e : i32
  vector.print %f : i32
  return
}
// -----
// The LLVM dialect.
llvm.func @f(%n: i32) -> i32 {
  %c1 = llvm.mlir.constant(1 : i32) : i32
  %equal = llvm.icmp "eq" %c1, %c1 : i32
  llvm.cond_br %equal, ^join(%c1 : i32), ^other
^other:
  llvm.br ^join(%n : i32)
^join(%x: i32):
  %y = llvm.shl %x, %x : i32
  llvm.return %y : i32
}
