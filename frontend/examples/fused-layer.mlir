// One layer of a network: a product, a bias and a ReLU, each a whole tensor at first.
#each = affine_map<(i, j) -> (i, j)>
#column = affine_map<(i, j) -> (j)>

func.func @layer(%x: tensor<8x6xf32>, %w: tensor<6x12xf32>, %bias: tensor<12xf32>) -> tensor<8x12xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<8x12xf32>
  %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<8x12xf32>) -> tensor<8x12xf32>
  %product = linalg.matmul ins(%x, %w : tensor<8x6xf32>, tensor<6x12xf32>)
    outs(%start : tensor<8x12xf32>) -> tensor<8x12xf32>
  %y = linalg.generic {indexing_maps = [#each, #column, #each], iterator_types = ["parallel", "parallel"]}
    ins(%product, %bias : tensor<8x12xf32>, tensor<12xf32>) outs(%empty : tensor<8x12xf32>) {
  ^bb0(%p: f32, %b: f32, %out: f32):
    %sum = arith.addf %p, %b : f32
    %relu = arith.maximumf %sum, %zero : f32
    linalg.yield %relu : f32
  } -> tensor<8x12xf32>
  return %y : tensor<8x12xf32>
}

func.func @main() {
  %x = arith.constant dense<0.5> : tensor<8x6xf32>
  %w = arith.constant dense<2.0> : tensor<6x12xf32>
  %bias = arith.constant dense<[-9.0, -8.0, -7.0, -6.0, -5.0, -4.0, -3.0, -2.0, -1.0, 0.0, 1.0, 2.0]> : tensor<12xf32>
  %y = call @layer(%x, %w, %bias) : (tensor<8x6xf32>, tensor<6x12xf32>, tensor<12xf32>) -> tensor<8x12xf32>
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %row = vector.transfer_read %y[%c0, %c0], %zero : tensor<8x12xf32>, vector<12xf32>
  vector.print %row : vector<12xf32>
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %fill = transform.structured.match ops{["linalg.fill"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %relu = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    // Tile the last op, and then pull in what it needs, from the last to the first.
    %tile, %forall = transform.structured.tile_using_forall %relu tile_sizes [4, 4]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %matmul_tile, %with_matmul = transform.structured.fuse_into_containing_op %matmul into %forall
      : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %fill_tile, %with_fill = transform.structured.fuse_into_containing_op %fill into %with_matmul
      : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    // The whole product is still there, though nothing uses it.
    %functions = transform.structured.match ops{["func.func"]} in %root
      : (!transform.any_op) -> !transform.any_op
    transform.apply_dce to %functions : !transform.any_op
    transform.yield
  }
}
