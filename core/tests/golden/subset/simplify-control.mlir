// opt canonicalize
func.func @branches(%flag: i1, %x: f32, %y: f32) -> f32 {
  %true = arith.constant true
  cf.cond_br %true, ^taken(%x : f32), ^skipped
^skipped:
  cf.br ^done(%y : f32)
^taken(%z: f32):
  cf.cond_br %flag, ^done(%z : f32), ^done(%z : f32)
^done(%result: f32):
  return %result : f32
}

func.func @conditionals(%flag: i1, %x: f32, %y: f32) -> f32 {
  %false = arith.constant false
  %c3 = arith.constant 3 : index
  scf.if %false { vector.print %x : f32 }
  scf.if %flag { vector.print %y : f32 } else { }
  %known = scf.if %false -> f32 { scf.yield %x : f32 } else {
    %minus = arith.negf %y : f32
    scf.yield %minus : f32
  }
  affine.if affine_set<(i) : (i - 2 >= 0)>(%c3) { vector.print %known : f32 } else { vector.print %x : f32 }
  %chosen = scf.if %flag -> f32 { scf.yield %x : f32 } else { scf.yield %known : f32 }
  return %chosen : f32
}

func.func @loops(%n: index, %x: f32) -> f32 {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %n to %n step %c1 { vector.print %i : index }
  affine.for %i = %c4 to 2 { vector.print %i : index }
  scf.for %i = %c1 to %c4 step %c4 { vector.print %i : index }
  %carried:3 = scf.for %i = %c1 to %n step %c1 iter_args(%same = %x, %sum = %x, %unused = %n) -> (f32, f32, index) {
    %more = arith.addf %sum, %same : f32
    scf.yield %same, %more, %i : f32, f32, index
  }
  %result = arith.mulf %carried#0, %carried#1 : f32
  return %result : f32
}

func.func @main() {
  %true = arith.constant true
  %c3 = arith.constant 3 : index
  %x = arith.constant 2.0 : f32
  %looped = call @loops(%c3, %x) : (index, f32) -> f32
  %chosen = call @conditionals(%true, %looped, %x) : (i1, f32, f32) -> f32
  %result = call @branches(%true, %chosen, %x) : (i1, f32, f32) -> f32
  vector.print %result : f32
  return
}
