// A 4x4 tile of the result needs 6x6 pixels,
// so the image's subviews overlap: a halo.
memref.global "private" constant @weights : memref<3x3xf32> =
  dense<[[1.0, 2.0, 1.0], [2.0, 4.0, 2.0], [1.0, 2.0, 1.0]]>

func.func @main() {
  %image = memref.alloc() : memref<10x12xf32>
  affine.for %y = 0 to 10 {
    affine.for %x = 0 to 12 {
      %place = affine.apply affine_map<(y, x) -> (y * 12 + x)>(%y, %x)
      %number = arith.index_cast %place : index to i32
      %pixel = arith.sitofp %number : i32 to f32
      affine.store %pixel, %image[%y, %x] : memref<10x12xf32>
    }
  }
  %kernel = memref.get_global @weights : memref<3x3xf32>
  %blurred = memref.alloc() : memref<8x10xf32>
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%blurred : memref<8x10xf32>)
  linalg.conv_2d ins(%image, %kernel : memref<10x12xf32>, memref<3x3xf32>)
                 outs(%blurred : memref<8x10xf32>)
  %corner = affine.load %blurred[7, 9] : memref<8x10xf32>
  vector.print %corner : f32
  memref.dealloc %image : memref<10x12xf32>
  memref.dealloc %blurred : memref<8x10xf32>
  return
}
