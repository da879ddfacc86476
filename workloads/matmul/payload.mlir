// Squares a matrix of small integers, and prints the sum of the result.

!matrix = tensor<256x256xf32>
#each = affine_map<(row, column) -> (row, column)>
#pattern = affine_map<(row, column) -> ((row * 7 + column * 2) mod 13 - 5)>

func.func private @fill_with_pattern() -> !matrix {
  %empty = tensor.empty() : !matrix
  %filled = linalg.generic {indexing_maps = [#each], iterator_types = ["parallel", "parallel"]} outs(%empty : !matrix) {
  ^bb0(%unused: f32):
    %row = linalg.index 0 : index
    %column = linalg.index 1 : index
    %index = affine.apply #pattern(%row, %column)
    %integer = arith.index_cast %index : index to i32
    %element = arith.sitofp %integer : i32 to f32
    linalg.yield %element : f32
  } -> !matrix
  return %filled : !matrix
}

func.func private @multiply(%left: !matrix, %right: !matrix, %start: !matrix) -> !matrix {
  %product = linalg.matmul ins(%left, %right : !matrix, !matrix) outs(%start : !matrix) -> !matrix
  return %product : !matrix
}

func.func @main() {
  %zero = arith.constant 0.0 : f32
  %input = call @fill_with_pattern() : () -> !matrix
  %empty = tensor.empty() : !matrix
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !matrix) -> !matrix
  %square = call @multiply(%input, %input, %zeros) : (!matrix, !matrix, !matrix) -> !matrix
  %start = arith.constant dense<0.0> : tensor<f32>
  %total = linalg.reduce { arith.addf } ins(%square : !matrix) outs(%start : tensor<f32>) dimensions = [0, 1]
  %sum = tensor.extract %total[] : tensor<f32>
  vector.print %sum : f32
  return
}
