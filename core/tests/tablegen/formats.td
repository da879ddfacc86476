include "stitches.td"
// mlir opt
func.func @f(%x: i32, %c: i1) {
  %y = knit.spin : !knit.yarn<2 of f32>
  %z = knit.spin : <3 of f64>
  %n = knit.needle
  %0 = knit.row tight (%y, %n) then %x : (!knit.yarn<2 of f32>, !knit.needle) -> i32
  %1 = knit.row () alone : () -> i32
  %2 = knit.purl %x times 2 gauge = 1.5 gaps [1, -2]
  %3 = knit.purl %x times 3 gauge = 0.5 gaps [] attributes {colour = "blue", note}
  %4 = knit.pick %c, %z, %z -> !knit.yarn<3 of f64>
  %5 = "knit.bare"() <{n = 1 : i32}> : () -> i32
  return
}
// -----
include "stitches.td"
// mlir generic
func.func @f(%x: i32, %c: i1) {
  %y = knit.spin : !knit.yarn<2 of f32>
  %z = knit.spin : <3 of f64>
  %n = knit.needle
  %0 = knit.row tight (%y, %n) then %x : (!knit.yarn<2 of f32>, !knit.needle) -> i32
  %1 = knit.row () alone : () -> i32
  %2 = knit.purl %x times 2 gauge = 1.5 gaps [1, -2]
  %3 = knit.purl %x times 3 gauge = 0.5 gaps [] attributes {colour = "blue", note}
  %4 = knit.pick %c, %z, %z -> !knit.yarn<3 of f64>
  %5 = "knit.bare"() <{n = 1 : i32}> : () -> i32
  return
}
// -----
include "stitches.td"

// mlir opt
func.func @f(%x: i32, %y: f32) {
  %0 = knit.spin : <2 of i32>
  return
}
// -----
include "stitches.td"

// mlir opt
func.func @f(%x: i32, %y: f32) {
  %0 = "knit.bare"() <{n = 0 : i32}> : () -> i32
  return
}
// -----
include "stitches.td"

// mlir opt
func.func @f(%x: i32, %y: f32) {
  %0 = knit.bare 1
  return
}
// -----
include "knit.td"

// mlir opt
func.func @f(%x: i32, %y: f32) {
  %0 = knit.join %x, %y
  return
}
// -----
include "knit.td"

// mlir opt
func.func @f(%x: i32, %y: f32) {
  %0 = "knit.flip"(%x) : (i32) -> f32
  return
}
// -----
include "knit.td"

// mlir opt
func.func @f(%x: i32, %y: f32) {
  %0 = knit.jion %x, %x
  return
}
// -----
include "knit.td"
def LoudOp : Op<Knit_Dialect, "loud"> { let results = (outs I32); let assemblyFormat = "attr-dict"; }
// mlir opt cse
func.func @f(%x: i32, %y: i32) -> (i32, i32) {
  %dead = knit.count 1
  %0 = knit.loud
  %1 = knit.loud
  %2 = knit.join %x, %y
  %3 = knit.join %y, %x
  return %2, %3 : i32, i32
}
// -----
include "knit.td"

def SplitOp : Knit_Op<"split", (ins I32:$x), "$x attr-dict", [], (outs I32:$front, I32:$back)>;
// mlir opt
func.func @f(%x: i32) -> i32 {
  %0:2 = knit.split %x
  %1:2 = knit.split %0#1
  %2 = arith.addi %0#0, %1#1 : i32
  return %2 : i32
}
