// Go to `one-shot-bufferize`. Of these three writes, two need a copy.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  %table = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>

  // Nothing may write to a constant.
  %a = tensor.insert %nine into %table[%c0] : tensor<4xi32>
  // %a is read again below.
  %b = tensor.insert %nine into %a[%c1] : tensor<4xi32>
  %old = tensor.extract %a[%c1] : tensor<4xi32>
  // This is the last use of %b, so its buffer is free to write in.
  %c = tensor.insert %old into %b[%c0] : tensor<4xi32>

  %all = vector.transfer_read %c[%c0], %nine : tensor<4xi32>, vector<4xi32>
  vector.print %all : vector<4xi32>
  return
}
