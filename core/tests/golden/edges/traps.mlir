// run
func.func @main() {
%A = memref.alloc() : memref<4xi32>
%t = memref.subview %A[1][3][1] : memref<4xi32> to memref<3xi32, strided<[1], offset: 1>>
memref.dealloc %t : memref<3xi32, strided<[1], offset: 1>>
vector.print str "ok\0A"
return
}
// -----
memref.global "private" @g : memref<4xf32> = dense<[1.0,2.0,3.0,4.0]>
memref.global "private" @h : memref<2xf32> = dense<[9.0,9.0]>
func.func @main() {
  %A = memref.get_global @g : memref<4xf32>
  %B = memref.get_global @h : memref<2xf32>
  %a = memref.cast %A : memref<4xf32> to memref<?xf32>
  %b = memref.cast %B : memref<2xf32> to memref<?xf32>
  linalg.copy ins(%b : memref<?xf32>) outs(%a : memref<?xf32>)
  %c = arith.constant 3 : index
  %x = memref.load %A[%c] : memref<4xf32>
  vector.print %x : f32
  return
}
// -----
func.func @main() {
%i = arith.constant -7 : index
%j = arith.constant -2 : index
%a = affine.apply affine_map<(d0)[s0]->(d0 mod s0)>(%i)[%j]
vector.print %a : index
return
}
// -----
func.func @main() {
  %one = arith.constant 1 : i32
  %poison = ub.poison : i32
  %q = arith.divsi %one, %poison : i32
  return
}
// -----
func.func @main() {
  %ones = arith.constant dense<1> : vector<2xi64>
  %m = memref.alloc() : memref<i64>
  %unset = memref.load %m[] : memref<i64>
  %v = vector.insert %unset, %ones [1] : i64 into vector<2xi64>
  %q = arith.remsi %ones, %v : vector<2xi64>
  return
}
// -----
func.func @main() {
  %least = arith.constant -2147483648 : i32
  %minus = arith.constant -1 : i32
  %rest = arith.remsi %least, %minus : i32
  vector.print %rest : i32
  %q = arith.floordivsi %least, %minus : i32
  return
}
// -----
func.func @main() {
  %least = arith.constant -9223372036854775808 : index
  %minus = arith.constant -1 : index
  %q = affine.apply affine_map<(d0)[s0] -> (d0 ceildiv s0)>(%least)[%minus]
  return
}
// -----
func.func @main() -> i64 {
  %poison = ub.poison : i64
  return %poison : i64
}
// -----
func.func @free(%m: memref<?xi32, strided<[?], offset: ?>>) {
  memref.dealloc %m : memref<?xi32, strided<[?], offset: ?>>
  return
}
func.func @main() {
  %a = memref.alloc() : memref<4xi32>
  %whole = memref.cast %a : memref<4xi32> to memref<?xi32, strided<[?], offset: ?>>
  call @free(%whole) : (memref<?xi32, strided<[?], offset: ?>>) -> ()
  vector.print str "A cast may be freed.\0A"
  %b = memref.alloc() : memref<4xi32>
  %half = memref.subview %b[0] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1]>>
  %part = memref.cast %half : memref<2xi32, strided<[1]>> to memref<?xi32, strided<[?], offset: ?>>
  call @free(%part) : (memref<?xi32, strided<[?], offset: ?>>) -> ()
  return
}
