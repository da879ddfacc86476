// run linalg-vectorize,lower-vector-transfers
// The two padded lanes of the last vector read a divisor of 0.
memref.global "private" @divisors : memref<6xi32> = dense<[1, 2, 3, 4, 5, 6]>
memref.global "private" @numbers : memref<6xi32> = dense<60>
func.func @main() {
  %a = memref.get_global @divisors : memref<6xi32>
  %b = memref.get_global @numbers : memref<6xi32>
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : memref<6xi32>) outs(%b : memref<6xi32>) {
  ^bb0(%in: i32, %out: i32):
    %quotient = arith.divsi %out, %in : i32
    linalg.yield %quotient : i32
  }
  affine.for %i = 0 to 6 {
    %quotient = affine.load %b[%i] : memref<6xi32>
    vector.print %quotient : i32
  }
  return
}
