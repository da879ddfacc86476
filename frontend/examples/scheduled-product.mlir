// A matrix product, and below it the script that makes it fast.
func.func @product(%a: tensor<48x48xf32>, %b: tensor<48x48xf32>, %c: tensor<48x48xf32>) -> tensor<48x48xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<48x48xf32>, tensor<48x48xf32>) outs(%c : tensor<48x48xf32>) -> tensor<48x48xf32>
  return %r : tensor<48x48xf32>
}

func.func @main() {
  %a = tensor.generate {
  ^bb0(%i: index, %j: index):
    %n = arith.xori %i, %j : index
    %whole = arith.index_cast %n : index to i3
    %x = arith.sitofp %whole : i3 to f32
    tensor.yield %x : f32
  } : tensor<48x48xf32>
  %zero = arith.constant 0.0 : f32
  %c = tensor.splat %zero : tensor<48x48xf32>
  %r = call @product(%a, %a, %c) : (tensor<48x48xf32>, tensor<48x48xf32>, tensor<48x48xf32>) -> tensor<48x48xf32>
  %c5 = arith.constant 5 : index
  %row = vector.transfer_read %r[%c5, %c5], %zero : tensor<48x48xf32>, vector<8xf32>
  vector.print %row : vector<8xf32>
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root
      : (!transform.any_op) -> !transform.any_op
    // One tile is 4 rows and 8 columns of the result, and one term of their sums.
    %tile, %loops:3 = transform.structured.tile_using_for %matmul tile_sizes [4, 8, 1]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    %function = transform.get_parent_op %tile {isolated_from_above}
      : (!transform.any_op) -> !transform.any_op
    %vectorized = transform.structured.vectorize_children_and_apply_patterns %function
      : (!transform.any_op) -> !transform.any_op
    // The sums stay in registers until they are finished.
    %new_loops = transform.structured.match ops{["scf.for"]} in %vectorized
      : (!transform.any_op) -> !transform.any_op
    transform.loop.hoist_loop_invariant_subsets %new_loops : !transform.any_op
    transform.yield
  }
}
