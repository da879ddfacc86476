// opt transform-interpreter,test-transform-dialect-erase-schedule
// The sums of a tile stay in a vector that the loop carries.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %a = tensor.splat %one : tensor<4x3xf32>
  %b = tensor.splat %one : tensor<3x4xf32>
  %e = tensor.empty() : tensor<4x4xf32>
  %c = linalg.fill ins(%one : f32) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  %r = linalg.matmul ins(%a, %b : tensor<4x3xf32>, tensor<3x4xf32>) outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  %v = vector.transfer_read %r[%c0, %c0], %one : tensor<4x4xf32>, vector<4x4xf32>
  vector.print %v : vector<4x4xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %t, %l:3 = transform.structured.tile_using_for %m tile_sizes [2, 4, 1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %g = transform.structured.vectorize_children_and_apply_patterns %f : (!transform.any_op) -> (!transform.any_op)
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> (!transform.any_op)
    transform.loop.hoist_loop_invariant_subsets %loops : !transform.any_op
    transform.yield
  }
}

// -----

// The same on buffers.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %a = memref.alloc() : memref<4x4xf32>
  %r = memref.alloc() : memref<4x4xf32>
  linalg.fill ins(%one : f32) outs(%a : memref<4x4xf32>)
  linalg.fill ins(%one : f32) outs(%r : memref<4x4xf32>)
  linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%r : memref<4x4xf32>)
  %v = vector.transfer_read %r[%c0, %c0], %one : memref<4x4xf32>, vector<4x4xf32>
  vector.print %v : vector<4x4xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %t, %l:2 = transform.structured.tile_using_for %m tile_sizes [2, 0, 1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %g = transform.structured.vectorize_children_and_apply_patterns %f : (!transform.any_op) -> (!transform.any_op)
    %h = transform.structured.hoist_redundant_vector_transfers %g : (!transform.any_op) -> (!transform.any_op)
    transform.yield
  }
}

// -----

// Peeling gives both loops static tiles.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %a = tensor.splat %one : tensor<5x2xf32>
  %b = tensor.splat %one : tensor<2x2xf32>
  %e = tensor.empty() : tensor<5x2xf32>
  %c = linalg.fill ins(%one : f32) outs(%e : tensor<5x2xf32>) -> tensor<5x2xf32>
  %r = linalg.matmul ins(%a, %b : tensor<5x2xf32>, tensor<2x2xf32>) outs(%c : tensor<5x2xf32>) -> tensor<5x2xf32>
  %v = vector.transfer_read %r[%c0, %c0], %one : tensor<5x2xf32>, vector<5x2xf32>
  vector.print %v : vector<5x2xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %t, %l = transform.structured.tile_using_for %m tile_sizes [3] : (!transform.any_op) -> (!transform.any_op, !transform.op<"scf.for">)
    %whole, %rest = transform.loop.peel %l : (!transform.op<"scf.for">) -> (!transform.any_op, !transform.any_op)
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    transform.apply_patterns to %f { transform.apply_patterns.canonicalization } : !transform.any_op
    transform.yield
  }
}

// -----

// The fill moves into the loop, which then starts from the empty tensor.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %a = tensor.splat %one : tensor<5x2xf32>
  %b = tensor.splat %one : tensor<2x2xf32>
  %e = tensor.empty() : tensor<5x2xf32>
  %c = linalg.fill ins(%one : f32) outs(%e : tensor<5x2xf32>) -> tensor<5x2xf32>
  %r = linalg.matmul ins(%a, %b : tensor<5x2xf32>, tensor<2x2xf32>) outs(%c : tensor<5x2xf32>) -> tensor<5x2xf32>
  %v = vector.transfer_read %r[%c0, %c0], %one : tensor<5x2xf32>, vector<5x2xf32>
  vector.print %v : vector<5x2xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %c = transform.structured.match ops{["linalg.fill"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %t, %l = transform.structured.tile_using_forall %m num_threads [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %u, %k = transform.structured.fuse_into_containing_op %c into %l : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    transform.apply_dce to %f : !transform.any_op
    transform.yield
  }
}

// -----

// Over the reduction, it must stay outside.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %a = tensor.splat %one : tensor<2x4xf32>
  %b = tensor.splat %one : tensor<4x2xf32>
  %e = tensor.empty() : tensor<2x2xf32>
  %c = linalg.fill ins(%one : f32) outs(%e : tensor<2x2xf32>) -> tensor<2x2xf32>
  %r = linalg.matmul ins(%a, %b : tensor<2x4xf32>, tensor<4x2xf32>) outs(%c : tensor<2x2xf32>) -> tensor<2x2xf32>
  %v = vector.transfer_read %r[%c0, %c0], %one : tensor<2x2xf32>, vector<2x2xf32>
  vector.print %v : vector<2x2xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %t, %l = transform.structured.fuse %m tile_sizes [0, 0, 2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// A strided and dilated convolution is one contraction for each output and tap.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %x = arith.constant dense<[[[1.0], [2.0], [3.0], [4.0], [5.0]]]> : tensor<1x5x1xf32>
  %w = arith.constant dense<[[[1.0]], [[10.0]]]> : tensor<2x1x1xf32>
  %c = tensor.splat %one : tensor<1x2x1xf32>
  %r = linalg.conv_1d_nwc_wcf {dilations = dense<2> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>}
    ins(%x, %w : tensor<1x5x1xf32>, tensor<2x1x1xf32>) outs(%c : tensor<1x2x1xf32>) -> tensor<1x2x1xf32>
  %v = vector.transfer_read %r[%c0, %c0, %c0], %one : tensor<1x2x1xf32>, vector<1x2x1xf32>
  vector.print %v : vector<1x2x1xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %g = transform.structured.vectorize_children_and_apply_patterns %f : (!transform.any_op) -> (!transform.any_op)
    transform.yield
  }
}

// -----

// A sequence that nothing includes may consume an unmarked argument.
func.func @main() {
  %one = arith.constant 1.0 : f32
  %two = arith.addf %one, %one : f32
  vector.print %two : f32
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    transform.yield
  }
  transform.named_sequence @tile(%op: !transform.any_op) {
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
