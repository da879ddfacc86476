// opt
llvm.func @f(%s: !llvm.struct<(i64)>) {
  %0 = llvm.extractvalue %s[1] : !llvm.struct<(i64)>
  llvm.return
}
// -----
llvm.func @f(%s: !llvm.array<2 x i64>, %x: f32) {
  %0 = llvm.insertvalue %x, %s[1] : !llvm.array<2 x i64>
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.ptr, %i: i32) {
  %0 = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i64)>
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.load %p : !llvm.ptr -> i128
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.struct<packed (i8)>) {
  
  llvm.return
}
// -----
llvm.func @f(%m: memref<2xf32>) {
  
  llvm.return
}
// -----
llvm.func @f(%v: vector<2xf32>) {
  %0 = llvm.shufflevector %v, %v [4] : vector<2xf32>
  llvm.return
}
// -----
llvm.func @f() {
  %0 = llvm.mlir.constant(1.0 : f64) : i64
  llvm.return
}
// -----
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.call @printf(%p) : (!llvm.ptr) -> i32
  llvm.return
}
// -----
llvm.func @f() -> (i32, i32)
// -----
llvm.mlir.global internal @g("abc") : !llvm.array<2 x i8>
