// opt
func.func @f(%x: f32) {
  cf.br ^next(%x : f32)
  ^next(%k: index):
  return
}
// -----
func.func @f(%i: index, %n: i32) {
  scf.for %k = %i to %n step %i {}
  return
}
// -----
func.func @f(%flag: i1, %x: f32) {
  %r = scf.if %flag -> f32 { scf.yield %x : f32 }
  return
}
// -----
func.func @f() {
  scf.while : () -> () { scf.yield } do { scf.yield }
  return
}
// -----
func.func @f(%i: index, %x: f32) {
  %r = scf.parallel (%k) = (%i) to (%i) step (%i) init (%x) -> f32 {}
  return
}
// -----
func.func @f(%i: index) {
  scf.for %k = %i to %i step %i { affine.for %l = 0 to %k {} }
  return
}
// -----
func.func @f(%m: memref<4x4xf32>) {
  affine.for %k = 0 to 4 { %r = affine.load %m[0, symbol(%k)] : memref<4x4xf32> }
  return
}
// -----
func.func @f(%flag: i1, %row: vector<4xf32>) {
  %r = arith.select %flag, %row, %row : i32, vector<4xf32>
  return
}
// -----
func.func @f(%m: memref<4x4xf32>) {
  %r = memref.subview %m[1, 1] [2, 2] [1, 1] : memref<4x4xf32> to memref<2x2xf32>
  return
}
// -----
func.func @f(%m: memref<4x4xf32>) {
  %r = memref.subview %m[3, 0] [2, 4] [1, 1] : memref<4x4xf32> to memref<2x4xf32, strided<[4, 1], offset: 12>>
  return
}
// -----
func.func @f(%m: memref<4x4xf32>) {
  %r = memref.subview %m[0] [2] [1] : memref<4x4xf32> to memref<2xf32>
  return
}
// -----
func.func @f(%m: memref<4x4xf32>) {
  %r = memref.cast %m : memref<4x4xf32> to memref<?x5xf32>
  return
}
// -----
func.func @f() {
  %r = memref.alloc() : memref<4xf32, strided<[?]>>
  return
}
// -----
func.func @f(%i: index, %x: f32, %m: memref<4x4xf32>, %mask: vector<2x4xi1>) {
  %r = vector.transfer_read %m[%i, %i], %x, %mask {permutation_map = affine_map<(a, b) -> (b, a)>} : memref<4x4xf32>, vector<2x4xf32>
  return
}
// -----
func.func @f(%i: index, %x: f32, %m: memref<4x4xf32>) {
  %r = vector.transfer_read %m[%i, %i], %x {permutation_map = affine_map<(a, b) -> (a, a)>} : memref<4x4xf32>, vector<2x4xf32>
  return
}
// -----
func.func @f(%i: index, %x: f32, %m: memref<4x4xf32>) {
  %r = vector.transfer_read %m[%i, %i], %x {in_bounds = [true]} : memref<4x4xf32>, vector<2x4xf32>
  return
}
// -----
func.func @f(%i: index, %x: f32, %m: memref<4x4xf32>) {
  %r = vector.transfer_read %m[%i, %i], %x : memref<4x4xf32>, vector<2x2x2xf32>
  return
}
// -----
func.func @f(%i: index, %m: memref<4x4xf32>, %v: vector<2x4xf32>) {
  vector.transfer_write %v, %m[%i, %i] {permutation_map = affine_map<(a, b) -> (0, b)>} : vector<2x4xf32>, memref<4x4xf32>
  return
}
// -----
func.func @f(%m: memref<4x4xf32>) {
  %r = vector.type_cast %m : memref<4x4xf32> to memref<vector<16xf32>>
  return
}
// -----
func.func @f(%v: vector<2x4xf32>) {
  %r = vector.extract %v[2, 0] : f32 from vector<2x4xf32>
  return
}
// -----
func.func @f(%row: vector<4xf32>) {
  %r = vector.broadcast %row : vector<4xf32> to vector<4x2xf32>
  return
}
// -----
func.func @f(%v: vector<2x4xf32>) {
  %r = vector.transpose %v, [0, 0] : vector<2x4xf32> to vector<2x2xf32>
  return
}
// -----
func.func @f(%row: vector<4xf32>) {
  %r = vector.reduction <xor>, %row : vector<4xf32> into f32
  return
}
// -----
func.func @f() {
  %r = vector.constant_mask [0, 2] : vector<2x4xi1>
  return
}
// -----
func.func @f(%x: f32) {
  vector.print %x : f32 str "both"
  return
}
// -----
func.func @f() {
  %r = "tensor.gather"() : () -> tensor<2xf32>
  return
}
// -----
func.func @f(%row: vector<4xf32>) {
  %r = "vector.interleave"(%row, %row) : (vector<4xf32>, vector<4xf32>) -> vector<8xf32>
  return
}
// -----
func.func @f() {
  %r = arith.constant 1.0 : f80
  return
}
// -----
func.func @f() {
  %r = ub.poison : vector<[4]xf32>
  return
}
