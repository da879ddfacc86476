// run
memref.global @grid : memref<3x4xi32> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>

func.func @show(%line: memref<?xi32, strided<[?], offset: ?>>) {
  %c0 = arith.constant 0 : index
  %length = memref.dim %line, %c0 : memref<?xi32, strided<[?], offset: ?>>
  affine.for %i = 0 to %length {
    %element = affine.load %line[%i] : memref<?xi32, strided<[?], offset: ?>>
    vector.print %element : i32 punctuation <comma>
  }
  vector.print str "\n"
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %grid = memref.get_global @grid : memref<3x4xi32>
  %column = memref.subview %grid[0, %c1] [%c3, 1] [1, 1] : memref<3x4xi32> to memref<?xi32, strided<[4], offset: ?>>
  %any_column = memref.cast %column : memref<?xi32, strided<[4], offset: ?>> to memref<?xi32, strided<[?], offset: ?>>
  call @show(%any_column) : (memref<?xi32, strided<[?], offset: ?>>) -> ()

  %backwards = memref.subview %grid[2, 3] [1, 3] [1, -1] : memref<3x4xi32> to memref<3xi32, strided<[-1], offset: 11>>
  %copy = memref.alloc(%c3) : memref<?xi32>
  memref.copy %backwards, %copy : memref<3xi32, strided<[-1], offset: 11>> to memref<?xi32>
  %any_copy = memref.cast %copy : memref<?xi32> to memref<?xi32, strided<[?], offset: ?>>
  call @show(%any_copy) : (memref<?xi32, strided<[?], offset: ?>>) -> ()
  memref.dealloc %copy : memref<?xi32>
  return
}
