// run
func.func @main() -> i32 {
  %one = arith.constant 1 : i32
  %r = affine.for %k = 1 to 6 iter_args(%p = %one) -> i32 {
    %n = arith.index_cast %k : index to i32
    %q = arith.muli %p, %n : i32
    affine.yield %q : i32
  }
  return %r : i32
}
// -----
func.func @main() -> f32 {
  %x = arith.constant 2.5 : f32
  return %x : f32
}
// -----
func.func @main() -> f32 {
  %x = arith.constant 0xFF800000 : f32
  return %x : f32
}
// -----
func.func @main() -> i64 {
  %x = arith.constant -7 : i64
  return %x : i64
}
// -----
func.func @main() -> (index, i1, f64) {
  %i = arith.constant -3 : index
  %b = arith.constant true
  %x = arith.constant 0.1 : f64
  return %i, %b, %x : index, i1, f64
}
// -----
// WebAssembly marks other undefined numbers by these bits.
memref.global "private" @same : memref<2xi64> = dense<9220457942345950629>
memref.global "private" @mixed : memref<2xi64> = dense<[1, 9220457942345950629]>
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i64
  %same = memref.get_global @same : memref<2xi64>
  %mixed = memref.get_global @mixed : memref<2xi64>
  %a = vector.transfer_read %same[%c0], %zero : memref<2xi64>, vector<2xi64>
  %b = vector.transfer_read %mixed[%c0], %zero : memref<2xi64>, vector<2xi64>
  %both = arith.maxsi %a, %b : vector<2xi64>
  vector.print %both : vector<2xi64>
  %x = vector.extract %both[1] : i64 from vector<2xi64>
  %m = memref.alloc() : memref<i64>
  memref.store %x, %m[] : memref<i64>
  %y = memref.load %m[] : memref<i64>
  return %y : i64
}
