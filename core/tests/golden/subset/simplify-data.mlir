// opt canonicalize
func.func @sizes(%n: index) -> (index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %buffer = memref.alloc(%n, %c4) : memref<?x?xf32>
  %rows = memref.dim %buffer, %c0 : memref<?x?xf32>
  %columns = memref.dim %buffer, %c1 : memref<?x?xf32>
  %row = memref.subview %buffer[0, 0] [1, %n] [1, 1] : memref<?x?xf32> to memref<?xf32, strided<[1]>>
  %length = memref.dim %row, %c0 : memref<?xf32, strided<[1]>>
  return %rows, %columns, %length : index, index, index
}

func.func @views(%m: memref<4x4xf32>, %x: f32) -> vector<2x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %whole = memref.subview %m[0, 0] [4, 4] [1, 1] : memref<4x4xf32> to memref<4x4xf32>
  %vague = memref.cast %whole : memref<4x4xf32> to memref<?x?xf32>
  %part = memref.subview %vague[%c1, 1] [%c2, 3] [1, 1] : memref<?x?xf32> to memref<?x3xf32, strided<[?, 1], offset: ?>>
  memref.store %x, %part[%c0, %c0] : memref<?x3xf32, strided<[?, 1], offset: ?>>
  %mask = vector.create_mask %c1, %c1 : vector<2x4xi1>
  %read = vector.transfer_read %part[%c0, %c0], %x, %mask : memref<?x3xf32, strided<[?, 1], offset: ?>>, vector<2x4xf32>
  return %read : vector<2x4xf32>
}

func.func @lanes(%v: vector<2x4xf32>, %x: f32) -> (f32, f32, f32, vector<2x4xf32>, vector<2xi1>) {
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %changed = vector.insert %x, %v[%c1, 2] : f32 into vector<2x4xf32>
  %inserted = vector.extract %changed[1, 2] : f32 from vector<2x4xf32>
  %all = vector.broadcast %x : f32 to vector<4xf32>
  %repeated = vector.extract %all[3] : f32 from vector<4xf32>
  %table = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : vector<2x2xf32>
  %flipped_table = vector.transpose %table, [1, 0] : vector<2x2xf32> to vector<2x2xf32>
  %three = vector.extract %flipped_table[0, 1] : f32 from vector<2x2xf32>
  %tall = vector.transpose %v, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  %wide = vector.transpose %tall, [1, 0] : vector<4x2xf32> to vector<2x4xf32>
  %flat = vector.shape_cast %wide : vector<2x4xf32> to vector<8xf32>
  %same = vector.shape_cast %flat : vector<8xf32> to vector<2x4xf32>
  %full = vector.create_mask %c9 : vector<2xi1>
  return %inserted, %repeated, %three, %same, %full : f32, f32, f32, vector<2x4xf32>, vector<2xi1>
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %x = arith.constant 0.5 : f32
  %sizes:3 = call @sizes(%c3) : (index) -> (index, index, index)
  vector.print %sizes#2 : index
  %m = memref.alloca() : memref<4x4xf32>
  %v = call @views(%m, %x) : (memref<4x4xf32>, f32) -> vector<2x4xf32>
  %lanes:5 = call @lanes(%v, %x) : (vector<2x4xf32>, f32) -> (f32, f32, f32, vector<2x4xf32>, vector<2xi1>)
  vector.print %lanes#2 : f32
  vector.print %lanes#3 : vector<2x4xf32>
  return
}
