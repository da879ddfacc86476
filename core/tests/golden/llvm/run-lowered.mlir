// run convert-to-llvm
// The program's own `malloc`, `free` and `printf` make way for C's.
memref.global @free : memref<i32> = dense<7>

func.func @own_malloc(%x: i32) -> i32 {
  return %x : i32
}

func.func @malloc() -> i32 {
  %global = memref.get_global @free : memref<i32>
  %copy = memref.alloc() : memref<i32>
  %x = memref.load %global[] : memref<i32>
  memref.store %x, %copy[] : memref<i32>
  %y = memref.load %copy[] : memref<i32>
  memref.dealloc %copy : memref<i32>
  return %y : i32
}

func.func @printf(%x: i32) {
  vector.print %x : i32
  return
}

func.func @main() {
  %x = call @malloc() : () -> i32
  call @printf(%x) : (i32) -> ()
  return
}
// -----
// Each kind of division rounds in its own way.
func.func @divide(%a: vector<3xi32>, %b: vector<3xi32>) {
  %quotient = arith.divsi %a, %b : vector<3xi32>
  %rest = arith.remsi %a, %b : vector<3xi32>
  %up = arith.ceildivsi %a, %b : vector<3xi32>
  %down = arith.floordivsi %a, %b : vector<3xi32>
  vector.print %quotient : vector<3xi32>
  vector.print %rest : vector<3xi32>
  vector.print %up : vector<3xi32>
  vector.print %down : vector<3xi32>
  return
}

func.func @main() {
  %a = arith.constant dense<[-2147483647, 7, 7]> : vector<3xi32>
  %b = arith.constant dense<[-1, -1, -2]> : vector<3xi32>
  call @divide(%a, %b) : (vector<3xi32>, vector<3xi32>) -> ()
  return
}
