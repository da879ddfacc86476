// Eight lanes start at the third of seven
// numbers: three fall off the end. The
// mask switches off one more.
memref.global "private" constant @primes : memref<7xi32> =
  dense<[2, 3, 5, 7, 11, 13, 17]>

func.func @main() {
  %row = memref.get_global @primes : memref<7xi32>
  %start = arith.constant 2 : index
  %pad = arith.constant -1 : i32
  %mask = arith.constant
    dense<[true, false, true, true, true, true, true, true]> : vector<8xi1>
  %tail = vector.transfer_read %row[%start], %pad, %mask
    : memref<7xi32>, vector<8xi32>
  vector.print %tail : vector<8xi32>
  return
}
