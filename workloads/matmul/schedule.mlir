// Keeps a tile of 4 × 8 of the result in registers, while the innermost loop runs along the reduction.

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%payload: !op {transform.readonly}) {
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %payload : (!op) -> !op
    %tile, %nest:3 = transform.structured.tile_using_for %matmul tile_sizes [4, 8, 1] : (!op) -> (!op, !op, !op, !op)
    %tiled = transform.get_parent_op %tile {isolated_from_above} : (!op) -> !op
    %function = transform.structured.vectorize_children_and_apply_patterns %tiled : (!op) -> !op
    %loops = transform.structured.match ops{["scf.for"]} in %function : (!op) -> !op
    transform.apply_licm to %loops : !op
    transform.loop.hoist_loop_invariant_subsets %loops : !op
    transform.yield
  }
}
