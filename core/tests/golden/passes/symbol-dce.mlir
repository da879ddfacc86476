// opt symbol-dce
memref.global "private" @only_for_dead : memref<f64> = dense<1.0>
memref.global "private" @needed : memref<f64> = dense<2.0>
func.func private @dead() -> memref<f64> {
  %g = memref.get_global @only_for_dead : memref<f64>
  %again = func.call @dead() : () -> memref<f64>
  return %g : memref<f64>
}
func.func @entry() -> memref<f64> {
  %g = memref.get_global @needed : memref<f64>
  return %g : memref<f64>
}
