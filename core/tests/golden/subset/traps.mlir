// run
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %x = arith.constant 1.5 : f32
  %m = memref.alloc() : memref<2x3xf32>
  memref.store %x, %m[%c0, %c3] : memref<2x3xf32>
  return
}
// -----
func.func @main() {
  %c1 = arith.constant 1 : index
  %m = memref.alloc() : memref<2x3xf32>
  %part = memref.subview %m[0, %c1] [2, 3] [1, 1] : memref<2x3xf32> to memref<2x3xf32, strided<[3, 1], offset: ?>>
  return
}
// -----
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = arith.constant 1.5 : f32
  %m = memref.alloc() : memref<2x3xf32>
  %part = memref.subview %m[0, 0] [1, 2] [1, 1] : memref<2x3xf32> to memref<1x2xf32, strided<[3, 1]>>
  memref.store %x, %part[%c1, %c0] : memref<1x2xf32, strided<[3, 1]>>
  return
}
// -----
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = arith.constant 1.5 : f32
  %m = memref.alloc() : memref<2x3xf32>
  %v = vector.transfer_read %m[%c0, %c1], %x {in_bounds = [true]} : memref<2x3xf32>, vector<3xf32>
  return
}
// -----
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %x = arith.constant 1.5 : f32
  %m = memref.alloc() : memref<2x3xf32>
  // A transfer pads only along its own dimensions.
  %v = vector.transfer_read %m[%c3, %c0], %x : memref<2x3xf32>, vector<3xf32>
  return
}
// -----
func.func @main() {
  %c3 = arith.constant 3 : index
  %x = arith.constant 1.5 : f32
  %v = vector.broadcast %x : f32 to vector<3xf32>
  %lane = vector.extract %v[%c3] : f32 from vector<3xf32>
  return
}
// -----
func.func @main() {
  %c3 = arith.constant 3 : index
  %m = memref.alloc() : memref<2x3xf32>
  %size = memref.dim %m, %c3 : memref<2x3xf32>
  return
}
// -----
func.func @main() {
  %c1 = arith.constant 1 : index
  %any = memref.alloc(%c1) : memref<?xf32>
  %three = memref.cast %any : memref<?xf32> to memref<3xf32>
  return
}
// -----
func.func @main() {
  %c1 = arith.constant 1 : index
  %m = memref.alloc() : memref<2x3xf32>
  %row = memref.subview %m[%c1, 0] [1, 3] [1, 1] : memref<2x3xf32> to memref<3xf32, strided<[1], offset: ?>>
  %plain = memref.cast %row : memref<3xf32, strided<[1], offset: ?>> to memref<3xf32>
  return
}
// -----
func.func @main() {
  %c1 = arith.constant 1 : index
  %m = memref.alloc() : memref<2x3xf32>
  %small = memref.alloc(%c1) : memref<?x3xf32>
  memref.copy %m, %small : memref<2x3xf32> to memref<?x3xf32>
  return
}
// -----
func.func @main() {
  %m = memref.alloc() : memref<2x3xf32>
  %whole = vector.type_cast %m : memref<2x3xf32> to memref<vector<2x3xf32>>
  memref.dealloc %m : memref<2x3xf32>
  %v = memref.load %whole[] : memref<vector<2x3xf32>>
  return
}
// -----
func.func @main() {
  %m = memref.alloc() : memref<2x3xf32>
  memref.dealloc %m : memref<2x3xf32>
  memref.dealloc %m : memref<2x3xf32>
  return
}
// -----
func.func @main() {
  %stack = memref.alloca() : memref<f32>
  memref.dealloc %stack : memref<f32>
  return
}
// -----
memref.global constant @fixed : memref<1xf32> = dense<1.0>
func.func @main() {
  %c0 = arith.constant 0 : index
  %x = arith.constant 1.5 : f32
  %fixed = memref.get_global @fixed : memref<1xf32>
  %v = vector.broadcast %x : f32 to vector<1xf32>
  vector.transfer_write %v, %fixed[%c0] : vector<1xf32>, memref<1xf32>
  return
}
// -----
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = arith.constant 1.5 : f32
  %m = memref.alloc() : memref<2x3xf32>
  %v = vector.transfer_read %m[%c0, %c1], %x : memref<2x3xf32>, vector<3xf32>
  %padded = vector.extract %v[2] : f32 from vector<3xf32>
  vector.print %padded : f32
  vector.print %v : vector<3xf32>
  return
}
// -----
func.func @main() {
  %c0 = arith.constant 0 : index
  %x = arith.constant 1.5 : f32
  %m = memref.alloc() : memref<2x3xf32>
  %unknown = memref.load %m[%c0, %c0] : memref<2x3xf32>
  %is_less = arith.cmpf olt, %unknown, %x : f32
  scf.if %is_less {}
  return
}
// -----
func.func @main() {
  %flag = ub.poison : i1
  cf.cond_br %flag, ^done, ^done
  ^done:
  return
}
// -----
func.func @main() {
  %flag = ub.poison : i1
  scf.while : () -> () {
    scf.condition(%flag)
  } do {
    scf.yield
  }
  return
}
// -----
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %rest = arith.remsi %c3, %c0 : index
  return
}
// -----
func.func @main() {
  %c0 = arith.constant 0 : index
  %rest = affine.apply affine_map<()[n] -> (7 mod n)>()[%c0]
  return
}
// -----
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c0 to %c3 step %c0 {}
  return
}
// -----
func.func @main() {
  %huge = memref.alloc() : memref<2xf32, strided<[1000000000]>>
  return
}
// -----
func.func @main() {
  call @main() : () -> ()
  return
}
// -----
func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %x = arith.constant 1.5 : f32
  // The gaps of a strided buffer belong to no element.
  %gaps = memref.alloc() : memref<2xf32, strided<[4], offset: 3>>
  memref.store %x, %gaps[%c1] : memref<2xf32, strided<[4], offset: 3>>
  %stored = memref.load %gaps[%c1] : memref<2xf32, strided<[4], offset: 3>>
  vector.print %stored : f32
  memref.store %x, %gaps[%c3] : memref<2xf32, strided<[4], offset: 3>>
  return
}
// -----
func.func @main() {
  %c0 = arith.constant 0 : index
  %unknown = ub.poison : index
  %quotient = arith.divsi %unknown, %c0 : index
  return
}
