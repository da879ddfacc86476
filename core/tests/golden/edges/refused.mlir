// opt
func.func @f(%m: memref<4x4xf32>) {
  linalg.matmul indexing_maps = [affine_map<(a,b,c)->(a,a)>, affine_map<(a,b,c)->(c,b)>, affine_map<(a,b,c)->(a,b)>] ins(%m,%m: memref<4x4xf32>,memref<4x4xf32>) outs(%m: memref<4x4xf32>)
  return
}
// -----
func.func @f(%m: memref<4x4xf32>, %i: index, %x: f32) {
  %a = vector.transfer_read %m[%i,%i], %x {masked = [false]} : memref<4x4xf32>, vector<2xf32>
  return
}
// -----
func.func @f(%m: memref<4x4xf32>, %i: index) {
  affine.for %k = 0 to 4 { %z = arith.divsi %i, %i : index
    %a = affine.load %m[symbol(%z), 0] : memref<4x4xf32> }
  return
}
// -----
func.func @f(%m: memref<4x4xf32>, %i: index) {
  %cm = arith.constant -1 : index
  affine.for %k = 0 to 4 { %z = arith.divsi %i, %cm : index
    %a = affine.load %m[symbol(%z), 0] : memref<4x4xf32> }
  return
}
// -----
func.func @f(%m: memref<4x4xf32>, %i: index) {
  affine.for %k = 0 to 4 { %z = arith.ceildivsi %i, %i : index
    %a = affine.load %m[symbol(%z), 0] : memref<4x4xf32> }
  return
}
// -----
func.func @f(%m: memref<4x4xf32>, %i: index) {
  %c0 = arith.constant 0 : index
  affine.for %k = 0 to 4 { %q = memref.alloca(%i) : memref<?xf32>
    %z = memref.dim %q, %c0 : memref<?xf32>
    %a = affine.load %m[symbol(%z), 0] : memref<4x4xf32> }
  return
}
// -----
func.func @f(%m: memref<4x4xf32>, %r1: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  affine.for %k = 0 to 4 { %q = memref.cast %r1 : memref<4xf32> to memref<?xf32>
    %z = memref.dim %q, %c0 : memref<?xf32>
    %a = affine.load %m[%z, 0] : memref<4x4xf32> }
  return
}
// -----
func.func @f(%m: memref<4x4xf32>, %r1: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %o = affine.for %k = 0 to 4 iter_args(%q = %r1) -> memref<4xf32> { %z = memref.dim %q, %c0 : memref<4xf32>
    %a = affine.load %m[symbol(%z), 0] : memref<4x4xf32>
    affine.yield %q : memref<4xf32> }
  return
}
// -----
func.func @f(%m: memref<4x4xf32>) {
  affine.for %k = 0 to 4 { %z = builtin.unrealized_conversion_cast %m : memref<4x4xf32> to index
    %a = affine.load %m[symbol(%z), 0] : memref<4x4xf32> }
  return
}
// -----
func.func @f() {
  %a = memref.alloc() {alignment = 8 : i32} : memref<4xf32>
  return
}
// -----
func.func @f() {
  %a = memref.alloc() {alignment = -9223372036854775808} : memref<4xf32>
  return
}
// -----
%a = memref.alloca() : memref<4xf32>
// -----
module attributes {foo = 1} { }
// -----
module attributes {llvm.data_layout = 1} { }
// -----
module @a { }
module @a { }
// -----
module @f { }
func.func private @f()
// -----
func.func @f(%a: i32 {foo}) { return }
// -----
func.func @f(%a: i32 {llvm.noalias}) { return }
// -----
func.func @f(%a: i32 {llvm.align = "x"}) { return }
// -----
func.func private @f() -> (i32 {foo})
// -----
func.func @f() attributes {linalg.foo} { return }
// -----
func.func @f() attributes {sym_name = "g"} { return }
// -----
func.func @f() { func.call @f() {arg_attrs = [1]} : () -> ()
return }
// -----
func.func @f() { return {"" = 1} }
// -----
func.func @f() {
  %a = arith.constant -0 : i32
  return
}
// -----
func.func @f(%n: i32) {
  %a = arith.divsi %n, %n {isExact = 1} : i32
  return
}
// -----
func.func @f(%tu: tensor<*xf32>) {
  %a = arith.fptosi %tu : tensor<*xf32> to tensor<*xi32>
  return
}
// -----
func.func @f(%n: i32) {
  %a = "arith.addi"(%n, %n)[] : (i32, i32) -> i32
  return
}
// -----
func.func @f(%n: i32) {
  %a = "arith.addi"(%n, %n) () : (i32, i32) -> i32
  return
}
// -----
func.func @f(%m: memref<4x4xf32>) {
  "memref.dealloc"(%m) <{a = 1}> : (memref<4x4xf32>) -> ()
  return
}
// -----
func.func @f() {
  vector.print str "a" str "b"
  return
}
// -----
func.func @f(%m: memref<4x4xf32>, %z0: memref<0x4xf32>) {
  linalg.copy ins(%z0 : memref<0x4xf32>) outs(%m : memref<4x4xf32>)
  return
}
// -----
func.func @f(%mx: memref<4x4xindex>) {
  linalg.matmul ins(%mx, %mx : memref<4x4xindex>, memref<4x4xindex>) outs(%mx : memref<4x4xindex>)
  return
}
// -----
func.func @f(%m: memref<4x4xf32>, %d: memref<?x?xf32>) {
  linalg.transpose ins(%d : memref<?x?xf32>) outs(%m : memref<4x4xf32>) permutation = [1, 0]
  return
}
// -----
func.func @f(%m: memref<4x4xf32>, %z0: memref<0x4xf32>) {
  linalg.transpose ins(%z0 : memref<0x4xf32>) outs(%m : memref<4x4xf32>) permutation = [1, 0]
  return
}
// -----
func.func @f(%r1: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(a)->(a)>], iterator_types=["parallel"]} outs(%r1 : memref<4xf32>) { ^bb0(%o: f32): %z = linalg.index 0 : index
    %w = "linalg.index"() <{dim = 0 : i32}> : () -> index
    linalg.yield %o : f32 }
  return
}
// -----
func.func @f() { return
^a: scf.for %i = %c to %c step %c { vector.print %c : index }
%c = arith.constant 1 : index
return }
// -----
func.func @f(%b: i1) { return
^a: scf.if %b { %x = arith.addi %x, %x : i32 }
return }
// -----
func.func @f(%b: i1) { return
^a: %r = scf.if %b -> i32 { scf.yield %r : i32 } else { scf.yield %r : i32 }
return }
// -----
func.func @f(%b: i1) { cf.br ^a()
^a: return }
// -----
llvm.func @f() attributes {no_inline, always_inline} { llvm.return }
// -----
func.func @f(%p: !llvm.ptr) {
  %a = llvm.getelementptr %p[] : (!llvm.ptr) -> !llvm.ptr, i32
  return
}
// -----
func.func @f(%p: !llvm.ptr) {
  %a = llvm.load %p {volatile_ = 3} : !llvm.ptr -> f32
  return
}
// -----
func.func @f(%v: vector<4xf32>) {
  %a = llvm.shufflevector %v, %v [0, 1] : vector<7xf32>
  return
}
