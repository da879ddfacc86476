// Open Lowering, above, to see which pass takes what, and why casts come and go.
// Select the load to see its descriptor, and how its address follows from that.
func.func private @printMemrefF32(memref<*xf32>)

memref.global constant @grid : memref<3x4xf32> =
  dense<[[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0], [9.0, 10.0, 11.0, 12.0]]>

func.func @main() {
  %grid = memref.get_global @grid : memref<3x4xf32>
  %corner = memref.subview %grid[1, 2] [2, 2] [1, 1]
    : memref<3x4xf32> to memref<2x2xf32, strided<[4, 1], offset: 6>>
  %roots = memref.alloc() : memref<2x2xf32>
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 2 {
      %x = affine.load %corner[%i, %j] : memref<2x2xf32, strided<[4, 1], offset: 6>>
      %root = math.sqrt %x : f32
      affine.store %root, %roots[%i, %j] : memref<2x2xf32>
    }
  }
  %any = memref.cast %roots : memref<2x2xf32> to memref<*xf32>
  call @printMemrefF32(%any) : (memref<*xf32>) -> ()
  memref.dealloc %roots : memref<2x2xf32>
  return
}
