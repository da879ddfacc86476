// Each tile is a slice, which the loops put back where it came from.
// So `one-shot-bufferize` can compute it right there.
func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %a = arith.constant dense<[[1, 2, 3, 4, 5, 6], [7, 8, 9, 10, 11, 12], [13, 14, 15, 16, 17, 18]]> : tensor<3x6xi32>
  %empty = tensor.empty() : tensor<3x6xi32>
  %squares = linalg.mul ins(%a, %a : tensor<3x6xi32>, tensor<3x6xi32>)
    outs(%empty : tensor<3x6xi32>) -> tensor<3x6xi32>
  %all = vector.transfer_read %squares[%c0, %c0], %zero : tensor<3x6xi32>, vector<3x6xi32>
  vector.print %all : vector<3x6xi32>
  return
}
