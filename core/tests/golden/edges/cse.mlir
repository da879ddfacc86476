// run cse,convert-linalg-to-loops
#id = affine_map<(i) -> (i)>
func.func @main() {
  %a = memref.alloc() : memref<2xindex>
  %b = memref.alloc() : memref<3xindex>
  linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%a : memref<2xindex>) {
  ^bb0(%x: index):
    %i = linalg.index 0 : index
    linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%b : memref<3xindex>) {
    ^bb0(%y: index):
      %j = linalg.index 0 : index
      vector.print %j : index
      linalg.yield %j : index
    }
    linalg.yield %i : index
  }
  return
}
