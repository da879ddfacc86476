// trace mem2reg,liveness,sccp
func.func private @square(%n: i32) -> i32 {
  %square = arith.muli %n, %n : i32
  return %square : i32
}
func.func @f(%flag: i1) -> i32 {
  %one = arith.constant 1 : i32
  %x = memref.alloca() : memref<i32>
  memref.store %one, %x[] : memref<i32>
  cf.br ^head
^head:
  %old = memref.load %x[] : memref<i32>
  cf.cond_br %flag, ^body, ^exit
^body:
  %new = func.call @square(%old) : (i32) -> i32
  memref.store %new, %x[] : memref<i32>
  cf.br ^head
^exit:
  %is_one = arith.cmpi eq, %old, %one : i32
  %result = scf.if %is_one -> i32 {
    %two = arith.addi %old, %one : i32
    scf.yield %two : i32
  } else {
    scf.yield %old : i32
  }
  return %result : i32
}
