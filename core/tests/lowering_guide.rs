//! The guide to lowering: what is left, why casts stay, and a pipeline that finishes the job.

mod page;
#[allow(dead_code, reason = "the golden tests use the rest")]
mod real_mlir;

use page::Page;
use toyground_core::playground::*;

const LOOP: &str = "func.func private @printNewline()
func.func @main() {
  %m = memref.alloc() : memref<4xi64>
  %part = memref.subview %m[1] [2] [1] : memref<4xi64> to memref<2xi64, strided<[1], offset: 1>>
  %x = arith.constant 7 : i64
  affine.for %i = 0 to 2 {
    affine.store %x, %part[%i] : memref<2xi64, strided<[1], offset: 1>>
  }
  %c2 = arith.constant 2 : index
  %y = memref.load %m[%c2] : memref<4xi64>
  vector.print %y : i64
  return
}";
const ON_TENSORS: &str = "func.func @main() {
  %i = arith.constant 1 : index
  %four = arith.constant 4 : i64
  %a = tensor.generate { ^bb0(%k: index): tensor.yield %four : i64 } : tensor<2xi64>
  %b = arith.addi %a, %a : tensor<2xi64>
  %y = tensor.extract %b[%i] : tensor<2xi64>
  vector.print %y : i64
  return
}";

#[test]
fn the_finishing_passes_work_from_any_start_here_and_in_mlir() {
    let starts = [
        "",
        "convert-arith-to-llvm",
        "convert-func-to-llvm,finalize-memref-to-llvm",
        "lower-affine,convert-cf-to-llvm",
    ];
    for (source, output, start) in starts.map(|start| (LOOP, "7\n", start)).into_iter().chain([(ON_TENSORS, "8\n", "")])
    {
        let passes =
            format_pipeline(&[parse_pipeline(start).unwrap(), Page::open(source, start).lowering().finish].concat());
        let finished = Page::open(source, &passes).lowering();
        assert_eq!((finished.leftovers.len(), finished.casts.len(), finished.finish.len()), (0, 0, 0), "{passes}");
        let flag = format!("--pass-pipeline=builtin.module({passes})");
        if let Some(lowered) = real_mlir::tool("mlir-opt", &[&flag], source) {
            assert!(real_mlir::assert_lowered_runs_alike(&lowered.unwrap(), output));
        }
    }
}

#[test]
fn a_cast_is_explained_by_the_op_on_its_other_side() {
    let view = Page::open(LOOP, "lower-affine,convert-arith-to-llvm,reconcile-unrealized-casts").lowering();
    assert!(view.casts.iter().any(|it| it.reason.contains("`scf.for`") && it.other_side.is_some()), "{:?}", view.casts);
}

#[test]
fn an_opaque_op_gets_no_pass() {
    let view = Page::open("func.func @f() {\n  \"my.op\"() : () -> ()\n  return\n}", "").lowering();
    let leftover = view.leftovers.iter().find(|it| it.ops[0].0 == "my.op").unwrap();
    assert!(leftover.pass.is_none() && view.obstacle.is_some());
}
