// opt
func.func @control(%flag: i1, %i: index, %n: i32, %x: f32) {
  cf.cond_br %flag weights([1, 2]), ^once(%i : index), ^done {note}
^once(%unused: index):
  cf.br ^done
^done:
  %last = scf.for unsigned %k = %n to %n step %n iter_args(%a = %x) -> (f32) : i32 {
    scf.yield %a : f32
  } {note}
  %either = scf.if %flag -> f32 { scf.yield %x : f32 } else { scf.yield %last : f32 }
  %pair:2 = scf.while (%a = %x) : (f32) -> (f32, index) {
    scf.condition(%flag) {note} %a, %i : f32, index
  } do {
  ^body(%b: f32, %k: index):
    scf.yield %b : f32
  } attributes {note}
  %sum = scf.parallel (%a, %b) = (%i, %i) to (%i, %i) step (%i, %i) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^combine(%left: f32, %right: f32):
      scf.reduce.return %left : f32
    }
  }
  scf.parallel (%a) = (%i) to (%i) step (%i) {}
  func.call @control(%flag, %i, %n, %x) {no_inline} : (i1, index, i32, f32) -> ()
  return
}
// -----
func.func @flags_and_maps(%i: index, %x: f32) {
  %root = math.sqrt %x fastmath<ninf, none, nnan> : f32
  %all = math.absf %x fastmath<reassoc, nnan, ninf, nsz, arcp, contract, afn> : f32
  %sum = arith.addi %i, %i overflow<nuw, nsw> : index
  %rest = affine.apply affine_map<(i, j) -> (i * 64 + j - (j floordiv 4) * 4)>(%i, %i)
  return
}
// -----
func.func @buffers(%i: index, %fixed: memref<8x8xf32>, %any: memref<?x?xf32>) {
  %size = memref.dim {note} %any, %i : memref<?x?xf32>
  %vague = memref.cast %fixed : memref<8x8xf32> to memref<?x?xf32>
  memref.copy %fixed, %any : memref<8x8xf32> to memref<?x?xf32>
  %row = memref.subview %fixed[%i, 1][1, %i][1, 2] : memref<8x8xf32> to memref<?xf32, strided<[2], offset: ?>>
  %gaps = memref.alloc(%i)[%i] {alignment = 8} : memref<?xf32, strided<[2], offset: ?>>
  return
}
// -----
func.func @vectors(%i: index, %x: f32, %m: memref<8x8xf32>, %mask: vector<4x2xi1>, %one: vector<f32>) {
  %unknown = ub.poison : f32
  %v = vector.transfer_read %m[%i, %i], %unknown, %mask
      {permutation_map = affine_map<(a, b) -> (b, a)>, in_bounds = [true, false]} : memref<8x8xf32>, vector<2x4xf32>
  %row = vector.transfer_read %m[%i, %i], %x
      {permutation_map = affine_map<(a, b) -> (b)>, in_bounds = [false]} : memref<8x8xf32>, vector<4xf32>
  vector.transfer_write %one, %m[%i, %i] : vector<f32>, memref<8x8xf32>
  %rows = vector.type_cast %m : memref<8x8xf32> to memref<8xvector<8xf32>>
  %lane = vector.extract %v[%i, 1] : f32 from vector<2x4xf32>
  %changed = vector.insert %lane, %one[] : f32 into vector<f32>
  %flipped = vector.transpose %v, [1, 0] {note} : vector<2x4xf32> to vector<4x2xf32>
  %sum = vector.reduction <add>, %row, %x fastmath<reassoc> : vector<4xf32> into f32
  %box = vector.constant_mask [1, 2] : vector<2x4xi1>
  vector.print %x : f32 punctuation <comma>
  vector.print str "done\n"
  vector.print punctuation <newline>
  return
}
