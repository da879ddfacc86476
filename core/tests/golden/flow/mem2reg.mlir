// opt mem2reg{region-simplify=false}
// `%sum` and `%i` meet at the head of the loop. `%temp` would too, but no load sees it there.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %sum = memref.alloca() : memref<index>
  %i = memref.alloca() : memref<1xindex>
  %temp = memref.alloca() : memref<index>
  memref.store %c0, %sum[] : memref<index>
  memref.store %c0, %i[%c0] : memref<1xindex>
  cf.br ^head
^head:
  %k = memref.load %i[%c0] : memref<1xindex>
  %more = arith.cmpi slt, %k, %c4 : index
  cf.cond_br %more, ^body, ^exit
^body:
  %next = arith.addi %k, %c1 : index
  memref.store %next, %temp[] : memref<index>
  cf.br ^latch
^latch:
  %t = memref.load %temp[] : memref<index>
  %old = memref.load %sum[] : memref<index>
  %new = arith.addi %old, %t : index
  memref.store %new, %sum[] : memref<index>
  memref.store %t, %i[%c0] : memref<1xindex>
  cf.br ^head
^exit:
  %total = memref.load %sum[] : memref<index>
  vector.print %total : index
  return
}
// -----
// A path with no store, two edges to one block, and a block that is never reached.
func.func @f(%flag: i1, %n: i32) -> i32 {
  %x = memref.alloca() : memref<i32>
  cf.cond_br %flag, ^set, ^join(%n : i32)
^set:
  memref.store %n, %x[] : memref<i32>
  cf.switch %n : i32, [default: ^join(%n : i32), 1: ^set, 2: ^join(%n : i32)]
^lost:
  %y = memref.load %x[] : memref<i32>
  cf.br ^join(%y : i32)
^join(%other: i32):
  %z = memref.load %x[] : memref<i32>
  %sum = arith.addi %z, %other : i32
  return %sum : i32
}
// -----
// A slot that holds another, one that is read as another type, and one that is copied.
llvm.func @f(%n: i32, %out: !llvm.ptr) -> f32 {
  %one = llvm.mlir.constant(1 : i64) : i64
  %four = llvm.mlir.constant(4 : i64) : i64
  %x = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
  %p = llvm.alloca %one x !llvm.ptr : (i64) -> !llvm.ptr
  llvm.store %x, %p : !llvm.ptr, !llvm.ptr
  %q = llvm.load %p : !llvm.ptr -> !llvm.ptr
  llvm.store %n, %q : i32, !llvm.ptr
  %unused = llvm.getelementptr %x[0] : (!llvm.ptr) -> !llvm.ptr, i32
  "llvm.intr.memcpy"(%out, %x, %four) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %bits = llvm.load %x : !llvm.ptr -> f32
  llvm.return %bits : f32
}
// -----
// The same, run: a float is stored to a slot for integers, which is then copied.
func.func @main() {
  %one = arith.constant 1 : i64
  %four = arith.constant 4 : i64
  %half = arith.constant 0.5 : f32
  %x = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
  %y = llvm.alloca %one x f32 : (i64) -> !llvm.ptr
  llvm.store %half, %x : f32, !llvm.ptr
  "llvm.intr.memcpy"(%y, %x, %four) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %copy = llvm.load %y : !llvm.ptr -> f32
  vector.print %copy : f32
  return
}
// -----
// What stays in memory, and why. The slot inside the loop goes.
func.func private @use(memref<i32>)
func.func @f(%n: i32, %flag: i1, %to: !llvm.ptr) -> memref<i32> {
  %c1 = arith.constant 1 : index
  %array = memref.alloca() : memref<4xi32>
  memref.store %n, %array[%c1] : memref<4xi32>
  %outside = memref.alloca() : memref<1xi32>
  memref.store %n, %outside[%c1] : memref<1xi32>
  %passed = memref.alloca() : memref<i32>
  call @use(%passed) : (memref<i32>) -> ()
  %viewed = memref.alloca() : memref<i32>
  %view = memref.cast %viewed : memref<i32> to memref<*xi32>
  %kept = llvm.alloca %n x i32 : (i32) -> !llvm.ptr
  llvm.store %kept, %to : !llvm.ptr, !llvm.ptr
  %affine = memref.alloca() : memref<i32>
  affine.store %n, %affine[] : memref<i32>
  %nested = memref.alloca() : memref<i32>
  affine.for %i = 0 to 2 {
    %inner = memref.alloca() : memref<i32>
    memref.store %n, %inner[] : memref<i32>
    %m = memref.load %inner[] : memref<i32>
    memref.store %m, %nested[] : memref<i32>
  }
  %returned = memref.alloca() : memref<i32>
  return %returned : memref<i32>
}
// -----
// A branch of the LLVM dialect cannot pass an index.
func.func @f(%flag: i1, %n: index) -> index {
  %x = memref.alloca() : memref<index>
  llvm.cond_br %flag, ^set, ^join
^set:
  memref.store %n, %x[] : memref<index>
  llvm.br ^join
^join:
  %y = memref.load %x[] : memref<index>
  return %y : index
}
