// opt one-shot-bufferize{bufferize-function-boundaries},buffer-deallocation-pipeline
// A slice that goes back where it came from is computed in place.
func.func @tile(%t: tensor<8xf32>, %i: index, %x: f32) -> tensor<8xf32> {
  %part = tensor.extract_slice %t[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %filled = linalg.fill ins(%x : f32) outs(%part : tensor<2xf32>) -> tensor<2xf32>
  %r = tensor.insert_slice %filled into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}
// -----
// A conflict.
func.func @conflict(%t: tensor<8xf32>, %i: index, %x: f32) -> (f32, f32) {
  %new = tensor.insert %x into %t[%i] : tensor<8xf32>
  %a = tensor.extract %t[%i] : tensor<8xf32>
  %b = tensor.extract %new[%i] : tensor<8xf32>
  return %a, %b : f32, f32
}
// -----
// An argument that may not be written.
func.func @kept(%t: tensor<8xf32> {bufferization.writable = false}, %i: index, %x: f32) -> tensor<8xf32> {
  %new = tensor.insert %x into %t[%i] : tensor<8xf32>
  return %new : tensor<8xf32>
}
// -----
// A loop that yields another buffer.
func.func @other(%t: tensor<8xf32>, %u: tensor<8xf32>, %i: index, %n: index, %x: f32) -> f32 {
  %r = scf.for %k = %i to %n step %n iter_args(%c = %t) -> tensor<8xf32> {
    %new = tensor.insert %x into %c[%k] : tensor<8xf32>
    %y = tensor.extract %new[%i] : tensor<8xf32>
    vector.print %y : f32
    scf.yield %u : tensor<8xf32>
  }
  %a = tensor.extract %r[%i] : tensor<8xf32>
  return %a : f32
}
// -----
// A map that only an argument has gets no alias.
func.func @laid_out(%t: tensor<2x2xf32> {bufferization.buffer_layout = affine_map<(i, j) -> (i, j)>}) {
  return
}
