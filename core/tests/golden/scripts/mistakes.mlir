// opt transform-interpreter,test-transform-dialect-erase-schedule
// A consumed handle.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %a = tensor.splat %one : tensor<4x4xf32>
  %b = tensor.splat %one : tensor<4x4xf32>
  %e = tensor.empty() : tensor<4x4xf32>
  %c = linalg.fill ins(%one : f32) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  %r = linalg.matmul ins(%a, %b : tensor<4x4xf32>, tensor<4x4xf32>) outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  %v = vector.transfer_read %r[%c0, %c0], %one : tensor<4x4xf32>, vector<4x4xf32>
  vector.print %v : vector<4x4xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %t, %l = transform.structured.tile_using_for %m tile_sizes [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.print %m : !transform.any_op
    transform.yield
  }
}

// -----

// A handle to an op inside a consumed one.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %a = tensor.splat %one : tensor<4x4xf32>
  %b = tensor.splat %one : tensor<4x4xf32>
  %e = tensor.empty() : tensor<4x4xf32>
  %c = linalg.fill ins(%one : f32) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  %r = linalg.matmul ins(%a, %b : tensor<4x4xf32>, tensor<4x4xf32>) outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  %v = vector.transfer_read %r[%c0, %c0], %one : tensor<4x4xf32>, vector<4x4xf32>
  vector.print %v : vector<4x4xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %g = transform.structured.vectorize_children_and_apply_patterns %f : (!transform.any_op) -> (!transform.any_op)
    transform.print %m : !transform.any_op
    transform.yield
  }
}

// -----

// Tiles that would race.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %a = tensor.splat %one : tensor<4x4xf32>
  %b = tensor.splat %one : tensor<4x4xf32>
  %e = tensor.empty() : tensor<4x4xf32>
  %c = linalg.fill ins(%one : f32) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  %r = linalg.matmul ins(%a, %b : tensor<4x4xf32>, tensor<4x4xf32>) outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  %v = vector.transfer_read %r[%c0, %c0], %one : tensor<4x4xf32>, vector<4x4xf32>
  vector.print %v : vector<4x4xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %t, %l = transform.structured.tile_using_forall %m tile_sizes [0, 0, 2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// A fill that each iteration would repeat.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %a = tensor.splat %one : tensor<4x4xf32>
  %b = tensor.splat %one : tensor<4x4xf32>
  %e = tensor.empty() : tensor<4x4xf32>
  %c = linalg.fill ins(%one : f32) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  %r = linalg.matmul ins(%a, %b : tensor<4x4xf32>, tensor<4x4xf32>) outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  %v = vector.transfer_read %r[%c0, %c0], %one : tensor<4x4xf32>, vector<4x4xf32>
  vector.print %v : vector<4x4xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %c = transform.structured.match ops{["linalg.fill"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %t, %l = transform.structured.tile_using_for %m tile_sizes [0, 0, 2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %u, %k = transform.structured.fuse_into_containing_op %c into %l : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// Too many sizes.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %a = tensor.splat %one : tensor<4x4xf32>
  %b = tensor.splat %one : tensor<4x4xf32>
  %e = tensor.empty() : tensor<4x4xf32>
  %c = linalg.fill ins(%one : f32) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  %r = linalg.matmul ins(%a, %b : tensor<4x4xf32>, tensor<4x4xf32>) outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  %v = vector.transfer_read %r[%c0, %c0], %one : tensor<4x4xf32>, vector<4x4xf32>
  vector.print %v : vector<4x4xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %c = transform.structured.match ops{["linalg.fill"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %t, %l:3 = transform.structured.tile_using_for %c tile_sizes [2, 2, 2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// Too few results.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %a = tensor.splat %one : tensor<4x4xf32>
  %b = tensor.splat %one : tensor<4x4xf32>
  %e = tensor.empty() : tensor<4x4xf32>
  %c = linalg.fill ins(%one : f32) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  %r = linalg.matmul ins(%a, %b : tensor<4x4xf32>, tensor<4x4xf32>) outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  %v = vector.transfer_read %r[%c0, %c0], %one : tensor<4x4xf32>, vector<4x4xf32>
  vector.print %v : vector<4x4xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %t, %l = transform.structured.tile_using_for %m tile_sizes [2, 2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// Nothing to peel.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %a = tensor.splat %one : tensor<4x4xf32>
  %b = tensor.splat %one : tensor<4x4xf32>
  %e = tensor.empty() : tensor<4x4xf32>
  %c = linalg.fill ins(%one : f32) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  %r = linalg.matmul ins(%a, %b : tensor<4x4xf32>, tensor<4x4xf32>) outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  %v = vector.transfer_read %r[%c0, %c0], %one : tensor<4x4xf32>, vector<4x4xf32>
  vector.print %v : vector<4x4xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %t, %l = transform.structured.tile_using_for %m tile_sizes [2] : (!transform.any_op) -> (!transform.any_op, !transform.op<"scf.for">)
    %a, %b = transform.loop.peel %l : (!transform.op<"scf.for">) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// A handle that breaks the promise of its type.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %a = tensor.splat %one : tensor<4x4xf32>
  %b = tensor.splat %one : tensor<4x4xf32>
  %e = tensor.empty() : tensor<4x4xf32>
  %c = linalg.fill ins(%one : f32) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  %r = linalg.matmul ins(%a, %b : tensor<4x4xf32>, tensor<4x4xf32>) outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  %v = vector.transfer_read %r[%c0, %c0], %one : tensor<4x4xf32>, vector<4x4xf32>
  vector.print %v : vector<4x4xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> (!transform.any_op)
    %l = transform.cast %m : !transform.any_op to !transform.op<"scf.for">
    transform.yield
  }
}

// -----

// The script would rewrite itself.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %a = tensor.splat %one : tensor<4x4xf32>
  %b = tensor.splat %one : tensor<4x4xf32>
  %e = tensor.empty() : tensor<4x4xf32>
  %c = linalg.fill ins(%one : f32) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  %r = linalg.matmul ins(%a, %b : tensor<4x4xf32>, tensor<4x4xf32>) outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  %v = vector.transfer_read %r[%c0, %c0], %one : tensor<4x4xf32>, vector<4x4xf32>
  vector.print %v : vector<4x4xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.apply_cse to %root : !transform.any_op
    transform.yield
  }
}

// -----

// The root is consumed, and not marked so.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %a = tensor.splat %one : tensor<4x4xf32>
  %b = tensor.splat %one : tensor<4x4xf32>
  %e = tensor.empty() : tensor<4x4xf32>
  %c = linalg.fill ins(%one : f32) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  %r = linalg.matmul ins(%a, %b : tensor<4x4xf32>, tensor<4x4xf32>) outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  %v = vector.transfer_read %r[%c0, %c0], %one : tensor<4x4xf32>, vector<4x4xf32>
  vector.print %v : vector<4x4xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %g = transform.bufferization.one_shot_bufferize %root : (!transform.any_op) -> (!transform.any_op)
    transform.yield
  }
}
