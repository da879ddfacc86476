// run linalg-vectorize{vector-size=3},lower-vector-transfers
// The views overlap, so the copy must stay element by element.
memref.global "private" @g : memref<5xf32> = dense<[1.0,2.0,3.0,4.0,5.0]>
func.func @main() {
  %A = memref.get_global @g : memref<5xf32>
  %a = memref.subview %A[0][4][1] : memref<5xf32> to memref<4xf32, strided<[1]>>
  %b = memref.subview %A[1][4][1] : memref<5xf32> to memref<4xf32, strided<[1], offset: 1>>
  linalg.copy ins(%a : memref<4xf32, strided<[1]>>) outs(%b : memref<4xf32, strided<[1], offset: 1>>)
  %c = arith.constant 4 : index
  %x = memref.load %A[%c] : memref<5xf32>
  vector.print %x : f32
  return
}
// -----
// These touch by one element.
memref.global "private" @g : memref<6xf32> = dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]>
func.func @main() {
  %all = memref.get_global @g : memref<6xf32>
  %a = memref.subview %all[1] [3] [1] : memref<6xf32> to memref<3xf32, strided<[1], offset: 1>>
  %b = memref.subview %all[3] [3] [1] : memref<6xf32> to memref<3xf32, strided<[1], offset: 3>>
  linalg.copy ins(%a : memref<3xf32, strided<[1], offset: 1>>) outs(%b : memref<3xf32, strided<[1], offset: 3>>)
  %c3 = arith.constant 3 : index
  %x = memref.load %all[%c3] : memref<6xf32>
  vector.print %x : f32
  return
}
// -----
// These lie apart.
memref.global "private" @g : memref<6xf32> = dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]>
func.func @main() {
  %all = memref.get_global @g : memref<6xf32>
  %a = memref.subview %all[0] [3] [1] : memref<6xf32> to memref<3xf32, strided<[1], offset: 0>>
  %b = memref.subview %all[3] [3] [1] : memref<6xf32> to memref<3xf32, strided<[1], offset: 3>>
  linalg.copy ins(%a : memref<3xf32, strided<[1], offset: 0>>) outs(%b : memref<3xf32, strided<[1], offset: 3>>)
  %c3 = arith.constant 3 : index
  %x = memref.load %all[%c3] : memref<6xf32>
  vector.print %x : f32
  return
}
// -----
// So do these, which alternate.
memref.global "private" @g : memref<6xf32> = dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]>
func.func @main() {
  %all = memref.get_global @g : memref<6xf32>
  %a = memref.subview %all[0] [3] [2] : memref<6xf32> to memref<3xf32, strided<[2], offset: 0>>
  %b = memref.subview %all[1] [3] [2] : memref<6xf32> to memref<3xf32, strided<[2], offset: 1>>
  linalg.copy ins(%a : memref<3xf32, strided<[2], offset: 0>>) outs(%b : memref<3xf32, strided<[2], offset: 1>>)
  %c3 = arith.constant 3 : index
  %x = memref.load %all[%c3] : memref<6xf32>
  vector.print %x : f32
  return
}
