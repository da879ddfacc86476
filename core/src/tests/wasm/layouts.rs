//! Strides that a type leaves open: known where all that flows there agrees, and else tested as the code runs.

use super::assert_runs_alike;
use super::fidelity::count;
use crate::source::Language;
use crate::tests::load;

/// `main` has three windows of one buffer: `%dense` and `%shifted` with a last stride of 1, and `%sparse` without.
fn program(functions: &str, main: &str) -> String {
    format!(
        "!open = memref<?x4xf32, strided<[?, ?], offset: ?>>
        func.func private @double(%m: !open) {{
          %zero = arith.constant 0 : index\n%pad = arith.constant -1.0 : f32
          %v = vector.transfer_read %m[%zero, %zero], %pad {{in_bounds = [false, true]}} : !open, vector<2x4xf32>
          %w = arith.addf %v, %v : vector<2x4xf32>
          vector.transfer_write %w, %m[%zero, %zero] {{in_bounds = [false, true]}} : vector<2x4xf32>, !open
          return
        }}
        {functions}
        func.func @main() {{
          %c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%c3 = arith.constant 3 : index
          %all = memref.alloc() : memref<4x8xf32>
          %steps = vector.step : vector<32xindex>
          %integers = arith.index_cast %steps : vector<32xindex> to vector<32xi32>
          %floats = arith.sitofp %integers : vector<32xi32> to vector<32xf32>
          %rows = vector.shape_cast %floats : vector<32xf32> to vector<4x8xf32>
          vector.transfer_write %rows, %all[%c0, %c0] : vector<4x8xf32>, memref<4x8xf32>
          %a = memref.subview %all[0, 0] [2, 4] [1, 1] : memref<4x8xf32> to memref<2x4xf32, strided<[8, 1]>>
          %b = memref.subview %all[1, 3] [2, 4] [2, 1] : memref<4x8xf32> to memref<2x4xf32, strided<[16, 1], offset: 11>>
          %c = memref.subview %all[2, 0] [2, 4] [1, 2] : memref<4x8xf32> to memref<2x4xf32, strided<[8, 2], offset: 16>>
          %dense = memref.cast %a : memref<2x4xf32, strided<[8, 1]>> to !open
          %shifted = memref.cast %b : memref<2x4xf32, strided<[16, 1], offset: 11>> to !open
          %sparse = memref.cast %c : memref<2x4xf32, strided<[8, 2], offset: 16>> to !open
          {main}
          %pad = arith.constant 0.0 : f32
          %result = vector.transfer_read %all[%c0, %c0], %pad : memref<4x8xf32>, vector<4x8xf32>
          vector.print %result : vector<4x8xf32>
          return
        }}"
    )
}

/// Each way of getting to `@double` is taken by `%dense`, and then by the window that stands for `%other`.
const WAYS: [(&str, &str); 6] = [
    ("", "call @double(%dense) : (!open) -> ()\ncall @double(%other) : (!open) -> ()"),
    (
        "func.func private @same(%m: !open) -> !open { return %m : !open }",
        "%x = call @same(%dense) : (!open) -> !open\ncall @double(%x) : (!open) -> ()
         %y = call @same(%other) : (!open) -> !open\ncall @double(%y) : (!open) -> ()",
    ),
    (
        "",
        "%last = scf.for %i = %c0 to %c3 step %c1 iter_args(%m = %dense) -> !open {
           func.call @double(%m) : (!open) -> ()\nscf.yield %other : !open
         }",
    ),
    (
        "func.func private @swap(%m: !open, %n: !open, %left: index) {
           %one = arith.constant 1 : index\n%rest = arith.subi %left, %one : index
           %goes_on = arith.cmpi sgt, %left, %one : index
           call @double(%m) : (!open) -> ()
           scf.if %goes_on { func.call @swap(%n, %m, %rest) : (!open, !open, index) -> () }
           return
         }",
        "call @swap(%dense, %other, %c3) : (!open, !open, index) -> ()",
    ),
    (
        "func.func private @pick(%m: !open, %n: !open, %is_first: i1) -> !open {
           cf.cond_br %is_first, ^first, ^second(%n : !open)
         ^first:\nreturn %m : !open
         ^second(%passed: !open):\nreturn %passed : !open
         }",
        "affine.for %i = 0 to 2 {
           %is_first = arith.cmpi eq, %i, %c0 : index
           %m = func.call @pick(%dense, %other, %is_first) : (!open, !open, i1) -> !open
           func.call @double(%m) : (!open) -> ()
         }",
    ),
    (
        "func.func private @second_row(%m: !open) {
           %row = memref.subview %m[1, 0] [1, 4] [1, 1] : !open to memref<1x4xf32, strided<[?, ?], offset: ?>>
           %open = memref.cast %row : memref<1x4xf32, strided<[?, ?], offset: ?>> to !open
           call @double(%open) : (!open) -> ()\nreturn
         }",
        "call @second_row(%dense) : (!open) -> ()\ncall @second_row(%other) : (!open) -> ()",
    ),
];

#[test]
fn a_stride_is_tested_only_where_its_sources_disagree() {
    for (functions, main) in WAYS {
        for (other, is_tested) in [("%dense", false), ("%shifted", false), ("%sparse", true)] {
            let source = program(functions, &main.replace("%other", other));
            assert_runs_alike(&load(&source, Language::Mlir));
            assert_eq!(count(&source, Language::Mlir, "", "i64.ne") > 0, is_tested, "in:\n{source}");
            // Eight are `main`'s own.
            assert_eq!(count(&source, Language::Mlir, "", "v128.load "), 8 + 2, "in:\n{source}");
        }
    }
}
