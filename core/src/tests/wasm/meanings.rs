//! The learner's ops run by their meanings.

use super::assert_runs_alike;
use crate::source::Language;
use crate::{interpret, limits, load, tablegen};

const OPS: &str = r#"
include "toy/Ops.td"
def Knit_Dialect : Dialect { let name = "knit"; }
class Knit_Op<string name, string body> : Op<Knit_Dialect, name, [Pure, Elementwise, SameOperandsAndResultType]> {
  let arguments = (ins SignlessIntegerLike:$x);
  let results = (outs SignlessIntegerLike);
  let assemblyFormat = "$x attr-dict `:` type($x)";
  let description = "```mlir func.func @meaning(%x: i32) -> i32 { " # body # " return %y : i32 } ```";
}
def SquareOp : Knit_Op<"square", "%y = arith.muli %x, %x : i32">;
def AgainOp : Knit_Op<"again", "%s = knit.square %x : i32 %y = arith.divsi %s, %x : i32">;
def GramOp : Toy_Op<"gram", [Pure]> {
  let arguments = (ins F64Tensor:$x);
  let results = (outs F64Tensor);
  let description = "```toy def meaning(x) { return x @ transpose(x); } ```";
}
"#;

fn assert_prints(source: &str, language: Language, wanted: &str) {
    let (context, _) = load::open("test", source);
    assert_eq!(tablegen::load_text(&context, OPS).diagnostics, []);
    let ir = load::load(&context, load::Reading::strict(language)).unwrap().0.ir;
    assert_eq!(interpret::run(&ir, limits::PAGE_RUN_STEPS, None).output, wanted);
    assert_runs_alike(&ir);
}

#[test]
fn on_numbers_and_vectors_and_inside_one_another() {
    let source = "func.func @main() {
      %v = arith.constant dense<[2, -3]> : vector<2xi32>
      %0 = knit.square %v : vector<2xi32>
      vector.print %0 : vector<2xi32>
      %n = arith.constant 7 : i32
      %1 = knit.again %n : i32
      vector.print %1 : i32
      return
    }";
    assert_prints(source, Language::Mlir, "( 4, 9 )\n7\n");
}

#[test]
fn on_tensors_of_two_shapes() {
    let source = "def main() { print(gram([[1, 2]])); print(gram([[1], [2]])); }";
    assert_prints(source, Language::Toy, "5.000000 \n1.000000 2.000000 \n2.000000 4.000000 \n");
}
