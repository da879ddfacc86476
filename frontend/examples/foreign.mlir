// We have no grammar for the
// dotted ops. Their operands
// are inferred from the text.
func.func @layer(%x: tensor<4x8xf32>, %w: tensor<8x2xf32>, %row: i32) -> tensor<1x2xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<4x2xf32>
  %product = stablehlo.dot %x, %w : (tensor<4x8xf32>, tensor<8x2xf32>) -> tensor<4x2xf32>

  // Alike, but they may have
  // effects, so both stay.
  %relu = stablehlo.maximum %product, %zero : tensor<4x2xf32>
  %again = stablehlo.maximum %product, %zero : tensor<4x2xf32>
  %sum = stablehlo.add %relu, %again : tensor<4x2xf32>

  // These are known, and fold.
  %none = arith.constant 0 : i32
  %same = arith.addi %row, %none : i32
  %column = arith.muli %row, %none : i32

  %i = tensor.from_elements %same : tensor<i32>
  %j = tensor.from_elements %column : tensor<i32>
  %slice = stablehlo.dynamic_slice %sum, %i, %j, sizes = [1, 2]
      : (tensor<4x2xf32>, tensor<i32>, tensor<i32>) -> tensor<1x2xf32>
  return %slice : tensor<1x2xf32>
}
