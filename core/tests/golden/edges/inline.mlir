// opt inline
// A callee's stack buffer is freed at each return. Inlined into a loop, the buffers must not pile up.
func.func private @scratch(%k: index) -> i64 {
  %pad = memref.alloca() : memref<4xi64>
  %w = arith.index_cast %k : index to i64
  %size = arith.constant 4 : index
  %at = arith.remsi %k, %size : index
  memref.store %w, %pad[%at] : memref<4xi64>
  %r = memref.load %pad[%at] : memref<4xi64>
  return %r : i64
}
func.func @main() {
  %lo = arith.constant 0 : index
  %hi = arith.constant 5 : index
  %by = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %sum = scf.for %k = %lo to %hi step %by iter_args(%s = %zero) -> i64 {
    %x = func.call @scratch(%k) : (index) -> i64
    %t = arith.addi %s, %x : i64
    scf.yield %t : i64
  }
  vector.print %sum : i64
  return
}
// -----
func.func private @f(%step: index, %go: i1) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  scf.if %go {
    scf.parallel (%i) = (%c0) to (%c4) step (%step) { vector.print %i : index }
  }
  return
}
memref.global "private" @flag : memref<i1> = dense<false>
func.func @main() {
  %c0 = arith.constant 0 : index
  %g = memref.get_global @flag : memref<i1>
  %go = memref.load %g[] : memref<i1>
  call @f(%c0, %go) : (index, i1) -> ()
  vector.print %c0 : index
  return
}
// -----
func.func private @computed(%n: index) -> index {
  %pad = memref.alloca(%n) : memref<?xindex>
  %c0 = arith.constant 0 : index
  %x = memref.load %pad[%c0] : memref<?xindex>
  return %x : index
}
func.func private @fixed() -> index {
  %pad = memref.alloca() : memref<index>
  %x = memref.load %pad[] : memref<index>
  return %x : index
}
func.func private @large(%i: index) -> index {
  %pad = memref.alloca() : memref<100000xindex>
  %x = memref.load %pad[%i] : memref<100000xindex>
  return %x : index
}
func.func @recursive() -> index {
  %x = call @fixed() : () -> index
  %y = call @recursive() : () -> index
  return %x : index
}
func.func @calls(%n: index) -> index {
  %a = call @computed(%n) : (index) -> index
  %b = call @large(%a) : (index) -> index
  %c = call @large(%b) : (index) -> index
  return %c : index
}
