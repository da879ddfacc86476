// locations
func.func @f(%flag: i1) {
  scf.if %flag {
  }
  return loc(fused["a":1:2, unknown, fused["a":1:2, "b":3:4]])
} loc(fused["c":5:6, unknown])
