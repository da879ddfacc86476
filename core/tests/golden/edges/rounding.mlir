// opt linalg-tile{tile-sizes=2,1}
memref.global "private" @g : memref<2x2xf32> = dense<[[2.0,1.0],[-2.0,1.0]]>
memref.global "private" @s : memref<f32> = dense<0.0>
func.func @main() {
  %A = memref.get_global @g : memref<2x2xf32>
  %S = memref.get_global @s : memref<f32>
  linalg.generic {indexing_maps = [affine_map<(i,j)->(i,j)>, affine_map<(i,j)->()>], iterator_types = ["reduction","reduction"]} ins(%A : memref<2x2xf32>) outs(%S : memref<f32>) {
  ^bb0(%a: f32, %s: f32):
    %r = llvm.fadd %s, %a : f32
    linalg.yield %r : f32
  }
  %x = memref.load %S[] : memref<f32>
  vector.print %x : f32
  return
}
