// run convert-scf-to-cf,convert-to-llvm
// Stack buffers in a loop: of a fixed size, of a computed one, and one that is still read in the next iteration.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %turns = arith.constant 20 : index
  %large = arith.constant 70000 : index
  %sum = scf.for %i = %c0 to %turns step %c1 iter_args(%so_far = %c0) -> index {
    %fixed = memref.alloca() : memref<70000xindex>
    %computed = memref.alloca(%large) : memref<?xindex>
    memref.store %i, %fixed[%i] : memref<70000xindex>
    memref.store %so_far, %computed[%i] : memref<?xindex>
    %a = memref.load %fixed[%i] : memref<70000xindex>
    %b = memref.load %computed[%i] : memref<?xindex>
    %more = arith.addi %a, %b : index
    scf.yield %more : index
  }
  vector.print %sum : index
  %first = memref.alloca() : memref<index>
  memref.store %turns, %first[] : memref<index>
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%before = %first) -> memref<index> {
    %now = memref.alloca() : memref<index>
    memref.store %i, %now[] : memref<index>
    %earlier = memref.load %before[] : memref<index>
    vector.print %earlier : index
    scf.yield %now : memref<index>
  }
  return
}
// -----
// Floats that C would print, or LLVM compare, in another way.
func.func @main() {
  %v = arith.constant dense<[0xFFC00000, -0.0, 0.0, 0.1]> : vector<4xf32>
  %w = arith.constant dense<[1.0, 0.0, -0.0, 0x7F800000]> : vector<4xf32>
  %larger = arith.maximumf %v, %w : vector<4xf32>
  %smaller = arith.minimumf %v, %w : vector<4xf32>
  %fused = vector.fma %v, %w, %v : vector<4xf32>
  %most = vector.reduction <maxnumf>, %v : vector<4xf32> into f32
  %least = vector.reduction <minimumf>, %w : vector<4xf32> into f32
  vector.print %v : vector<4xf32>
  vector.print %larger : vector<4xf32>
  vector.print %smaller : vector<4xf32>
  vector.print %fused : vector<4xf32>
  vector.print %most : f32
  vector.print %least : f32
  vector.print str "100% \22done\22\0A"
  return
}
// -----
// Vectors that LLVM would pad or pack in memory, and positions that are computed.
memref.global "private" constant @numbers : memref<2x3xi32> = dense<[[1, -2, 3], [-4, 5, -6]]>
memref.global "private" @flags : memref<3xi1> = dense<[true, false, true]>
memref.global @scalar : memref<index> = dense<-1>
memref.global @unwritten : memref<2x3xi32> = uninitialized
func.func private @both(%m: memref<2x3xi32>, %i: index) -> (memref<vector<2x3xi32>>, vector<index>) {
  %whole = vector.type_cast %m : memref<2x3xi32> to memref<vector<2x3xi32>>
  %one = vector.broadcast %i : index to vector<index>
  return %whole, %one : memref<vector<2x3xi32>>, vector<index>
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %numbers = memref.get_global @numbers : memref<2x3xi32>
  %copy = memref.get_global @unwritten : memref<2x3xi32>
  memref.copy %numbers, %copy : memref<2x3xi32> to memref<2x3xi32>
  %whole, %one = call @both(%copy, %c1) : (memref<2x3xi32>, index) -> (memref<vector<2x3xi32>>, vector<index>)
  %grid = memref.load %whole[] : memref<vector<2x3xi32>>
  %lane = vector.extract %grid[%c1, %c1] : i32 from vector<2x3xi32>
  %changed = vector.insert %lane, %grid [%c1, 0] : i32 into vector<2x3xi32>
  %two = arith.constant dense<[[2, 2, -2], [-2, 2, 4]]> : vector<2x3xi32>
  %up = arith.ceildivsi %changed, %two : vector<2x3xi32>
  %down = arith.floordivsi %changed, %two : vector<2x3xi32>
  %flipped = vector.transpose %down, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  %flags = memref.get_global @flags : memref<3xi1>
  %packed = vector.type_cast %flags : memref<3xi1> to memref<vector<3xi1>>
  %mask = memref.load %packed[] : memref<vector<3xi1>>
  %long = vector.broadcast %mask : vector<3xi1> to vector<3x2x3xi1>
  %scalar = memref.get_global @scalar : memref<index>
  %huge = memref.load %scalar[] : memref<index>
  vector.print %up : vector<2x3xi32>
  vector.print %flipped : vector<3x2xi32>
  vector.print %long : vector<3x2x3xi1>
  vector.print %one : vector<index>
  vector.print %huge : index
  return
}
// -----
// By hand: a struct in memory, the runner's functions, and two ways into one block.
llvm.func @printI64(i64)
llvm.func @printNewline()
llvm.func @main() {
  %one = llvm.mlir.constant(1 : i64) : i64
  %two = llvm.mlir.constant(2 : i64) : i64
  %room = llvm.alloca %one x !llvm.struct<(ptr, array<2 x i64>)> : (i64) -> !llvm.ptr
  %second = llvm.getelementptr %room[0, 1, %one] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<(ptr, array<2 x i64>)>
  llvm.store %second, %room : !llvm.ptr, !llvm.ptr
  llvm.store %two, %second : i64, !llvm.ptr
  %pointer = llvm.load %room : !llvm.ptr -> !llvm.ptr
  %is_same = llvm.icmp "eq" %pointer, %second : !llvm.ptr
  %found = llvm.load %pointer : !llvm.ptr -> i64
  llvm.cond_br %is_same, ^end(%found : i64), ^end(%one : i64)
^end(%result: i64):
  llvm.call @printI64(%result) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  llvm.return
}
// -----
// Pointers into one buffer compare by their offsets, and may be selected.
llvm.func @printI64(i64)
llvm.func @main() {
  %two = llvm.mlir.constant(2 : i64) : i64
  %seven = llvm.mlir.constant(7 : i64) : i64
  %null = llvm.mlir.zero : !llvm.ptr
  %first = llvm.alloca %two x i64 : (i64) -> !llvm.ptr
  %second = llvm.getelementptr %first[1] : (!llvm.ptr) -> !llvm.ptr, i64
  llvm.store %two, %first : i64, !llvm.ptr
  llvm.store %seven, %second : i64, !llvm.ptr
  %is_same = llvm.icmp "eq" %first, %second : !llvm.ptr
  %is_before = llvm.icmp "ult" %first, %second : !llvm.ptr
  %is_null = llvm.icmp "eq" %first, %null : !llvm.ptr
  %a = llvm.select %is_same, %first, %second : i1, !llvm.ptr
  %b = llvm.select %is_before, %first, %a : i1, !llvm.ptr
  %c = llvm.select %is_null, %b, %second : i1, !llvm.ptr
  %x = llvm.load %a : !llvm.ptr -> i64
  %y = llvm.load %b : !llvm.ptr -> i64
  %z = llvm.load %c : !llvm.ptr -> i64
  llvm.call @printI64(%x) : (i64) -> ()
  llvm.call @printI64(%y) : (i64) -> ()
  llvm.call @printI64(%z) : (i64) -> ()
  llvm.return
}
