// opt
toy.func @main() {
  %0 = "toy.print"() : () -> tensor<2xf64>
  toy.return
}
// -----
toy.func @main() {
  %0 = toy.range : tensor<2x3xf64>
  %1 = toy.transpose(%0 : tensor<2x3xf64>) to tensor<2x3xf64>
  toy.return
}
// -----
toy.func @main() {
  toy.print %late : tensor<2xf64>
  %late = toy.range : tensor<2xf64>
  toy.return
}
// -----
toy.func @main() {
  %0 = toy.range : tensor<2xf64>
  toy.print %0 : tensor<3xf64>
}
// -----
toy.func @main() {
  toy.generic_call @missing() : () -> ()
  toy.return
}
// -----
toy.func @main() {
  %0 = toy.tranpose(%1 : tensor<2xf64>) to tensor<2xf64>
}
// -----
toy.func @main() {
  %0 = toy.range : tensor<2xf64>
}
