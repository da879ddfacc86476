// A tile of 4x4 results needs 6x6 pixels, so neighbouring tiles compute some pixels twice.
func.func @main() {
  %one = arith.constant 1.0 : f32
  %zero = arith.constant 0.0 : f32
  %blank = tensor.empty() : tensor<10x10xf32>
  %image = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
    outs(%blank : tensor<10x10xf32>) {
  ^bb0(%out: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %n = arith.muli %i, %j : index
    %whole = arith.index_cast %n : index to i32
    %x = arith.sitofp %whole : i32 to f32
    linalg.yield %x : f32
  } -> tensor<10x10xf32>
  %filter = tensor.splat %one : tensor<3x3xf32>
  %start = tensor.splat %zero : tensor<8x8xf32>
  %blurred = linalg.conv_2d ins(%image, %filter : tensor<10x10xf32>, tensor<3x3xf32>)
    outs(%start : tensor<8x8xf32>) -> tensor<8x8xf32>
  %c0 = arith.constant 0 : index
  %row = vector.transfer_read %blurred[%c0, %c0], %zero : tensor<8x8xf32>, vector<8xf32>
  vector.print %row : vector<8xf32>
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %conv = transform.structured.match ops{["linalg.conv_2d"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %loops:2 = transform.structured.fuse %conv tile_sizes [4, 4]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %functions = transform.structured.match ops{["func.func"]} in %root
      : (!transform.any_op) -> !transform.any_op
    transform.apply_dce to %functions : !transform.any_op
    transform.yield
  }
}
