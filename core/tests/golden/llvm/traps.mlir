// run
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @main() {
  %size = llvm.mlir.constant(16 : i64) : i64
  %p = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  %q = llvm.getelementptr %p[2] : (!llvm.ptr) -> !llvm.ptr, f64
  %x = llvm.load %q : !llvm.ptr -> f64
  llvm.return
}
// -----
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @main() {
  %size = llvm.mlir.constant(16 : i64) : i64
  %p = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  %q = llvm.getelementptr %p[-1] : (!llvm.ptr) -> !llvm.ptr, f64
  %x = llvm.load %q : !llvm.ptr -> f64
  llvm.return
}
// -----
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @main() {
  %size = llvm.mlir.constant(16 : i64) : i64
  %p = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  %x = llvm.load %p : !llvm.ptr -> f64
  llvm.return
}
// -----
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @main() {
  %size = llvm.mlir.constant(16 : i64) : i64
  %p = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  llvm.return
}
// -----
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @main() {
  %size = llvm.mlir.constant(16 : i64) : i64
  %p = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  %q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, f64
  llvm.call @free(%q) : (!llvm.ptr) -> ()
  llvm.return
}
// -----
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @printF64(f64)
llvm.func @main() {
  %size = llvm.mlir.constant(16 : i64) : i64
  %p = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  %x = llvm.load %p : !llvm.ptr -> f64
  llvm.call @printF64(%x) : (f64) -> ()
  llvm.return
}
// -----
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @main() {
  %size = llvm.mlir.constant(16 : i64) : i64
  %p = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %x = llvm.load %null : !llvm.ptr -> f64
  llvm.return
}
// -----
llvm.mlir.global internal constant @format("%f %f\00")
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @main() {
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %x = llvm.mlir.constant(1.0 : f64) : f64
  %n = llvm.call @printf(%format, %x) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, f64) -> i32
  llvm.return
}
