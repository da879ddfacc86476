// opt
llvm.mlir.global internal constant @s("%f \00") {addr_space = 0 : i32}
llvm.mlir.global private @g(dense<[[1.0,2.0],[3.0,4.0]]> : tensor<2x2xf64>) {alignment = 64 : i64} : !llvm.array<2 x array<2 x f64>>
llvm.mlir.global external @e() : !llvm.array<2 x f64>
llvm.mlir.global private @u() : !llvm.array<2 x f64>
llvm.mlir.global @n(1.0 : f64) : f64
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @free(!llvm.ptr)
llvm.func internal @k(%a: i64) -> !llvm.struct<(i64, ptr, array<2 x vector<4xf32>>)> attributes {sym_visibility = "private"} {
  %p = llvm.mlir.poison : !llvm.struct<(i64, ptr, array<2 x vector<4xf32>>)>
  %q = llvm.insertvalue %a, %p[0] : !llvm.struct<(i64, ptr, array<2 x vector<4xf32>>)>
  %r = llvm.extractvalue %q[2, 1] : !llvm.struct<(i64, ptr, array<2 x vector<4xf32>>)>
  llvm.return %q : !llvm.struct<(i64, ptr, array<2 x vector<4xf32>>)>
}
llvm.func @every_op(%x: f64, %v: vector<4xf64>, %f: f32) {
  %c = llvm.mlir.constant(1 : index) : i64
  %t = llvm.mlir.constant(true) : i1
  %d = llvm.mlir.constant(dense<1.0> : vector<2x4xf64>) : !llvm.array<2 x vector<4xf64>>
  %z = llvm.mlir.zero : !llvm.ptr
  %s = llvm.mlir.addressof @s : !llvm.ptr
  %g = llvm.getelementptr %s[%c, 1] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
  %g2 = llvm.getelementptr inbounds|nuw %s[%c] : (!llvm.ptr, i64) -> !llvm.ptr, f64
  %g3 = llvm.getelementptr inbounds %s[1] : (!llvm.ptr) -> !llvm.ptr, f64
  %g4 = llvm.getelementptr nusw %s[1] {foo} : (!llvm.ptr) -> !llvm.ptr, f64
  %a = llvm.alloca %c x f64 {alignment = 16 : i64} : (i64) -> !llvm.ptr
  %a2 = llvm.alloca %c x !llvm.array<2 x f64> : (i64) -> !llvm.ptr
  %l = llvm.load %a {alignment = 8 : i64} : !llvm.ptr -> f64
  llvm.store %l, %a {alignment = 8 : i64, nontemporal} : f64, !llvm.ptr
  %r = llvm.call @printf(%s, %l) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, f64) -> i32
  llvm.call @free(%a) : (!llvm.ptr) -> ()
  %1 = llvm.add %c, %c overflow<nsw, nuw> : i64
  %plain = llvm.mul %c, %c : i64
  %low = llvm.trunc %c : i64 to i1
  %2 = llvm.sdiv %c, %c : i64
  %3 = llvm.or %c, %c : i64
  %4 = llvm.fadd %x, %x {fastmathFlags = #llvm.fastmath<reassoc, ninf>} : f64
  %41 = llvm.fadd %x, %x : f64
  %5 = llvm.fneg %x : f64
  %6 = llvm.icmp "slt" %c, %c : i64
  %7 = llvm.fcmp "uno" %x, %x : f64
  %71 = llvm.fcmp "_false" %x, %x : f64
  %72 = llvm.fcmp "_true" %v, %v : vector<4xf64>
  %8 = llvm.select %6, %x, %x : i1, f64
  %9 = llvm.sext %6 : i1 to i64
  %10 = llvm.zext %6 : i1 to i64
  %11 = llvm.trunc %c overflow<nsw> : i64 to i32
  %12 = llvm.ptrtoint %a : !llvm.ptr to i64
  %13 = llvm.fpext %f : f32 to f64
  %14 = llvm.intr.fabs(%x) : (f64) -> f64
  %15 = llvm.intr.maximum(%x, %x) : (f64, f64) -> f64
  %16 = llvm.intr.smax(%c, %c) : (i64, i64) -> i64
  %17 = llvm.intr.fma(%v, %v, %v) : (vector<4xf64>, vector<4xf64>, vector<4xf64>) -> vector<4xf64>
  %18 = llvm.extractelement %v[%c : i64] : vector<4xf64>
  %19 = llvm.insertelement %x, %v[%c : i64] : vector<4xf64>
  %20 = llvm.shufflevector %v, %v [0, 0, -1] : vector<4xf64>
  llvm.cond_br %6, ^a(%c : i64), ^b
^a(%k: i64):
  llvm.br ^b
^b:
  llvm.return
}
