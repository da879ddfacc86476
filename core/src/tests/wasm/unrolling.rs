//! Unrolled loops reuse loads and drop stores, which must not show, however their accesses overlap.

use super::assert_runs_alike;
use crate::backends::wasm::{self, WasmChecks};
use crate::formats::parse_pipeline;
use crate::source::Language;
use crate::tests::{load, seeded};
use proptest::prelude::*;
use proptest::sample::select;

/// Two buffers, a view of the first, and one that is only known to be either.
const BUFFERS: [(&str, &str); 4] =
    [("%a", "memref<48xf64>"), ("%b", "memref<48xf64>"), ("%view", VIEW), ("%either", "memref<48xf64>")];
const VIEW: &str = "memref<47xf64, strided<[1], offset: 1>>";

/// A buffer with its subscript, and the buffer's type.
type Access = (String, &'static str);

fn access() -> impl Strategy<Value = Access> {
    let subscript = select(&["%c0", "%c1", "%i", "%j", "%next", "%sum"][..]);
    (select(&BUFFERS[..]), subscript).prop_map(|((buffer, ty), subscript)| (format!("{buffer}[{subscript}]"), ty))
}

/// Computes one element of `to` from `from`, or two.
fn update((n, ((to, to_type), (from, from_type), is_wide)): (usize, (Access, Access, bool))) -> String {
    match is_wide {
        false => format!(
            "%x{n} = memref.load {from} : {from_type}\n%y{n} = memref.load {to} : {to_type}
            %z{n} = arith.subf %x{n}, %y{n} : f64\nmemref.store %z{n}, {to} : {to_type}\n"
        ),
        true => format!(
            "%x{n} = vector.transfer_read {from}, %pad {{in_bounds = [true]}} : {from_type}, vector<2xf64>
            %z{n} = arith.negf %x{n} : vector<2xf64>
            vector.transfer_write %z{n}, {to} {{in_bounds = [true]}} : vector<2xf64>, {to_type}\n"
        ),
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn overlapping_accesses_keep_their_order(
        updates in prop::collection::vec((access(), access(), any::<bool>()), 1..4),
        outer in select(&[1, 3, 4, 18][..]),
        inner in select(&[2, 3, 16, 17, 20][..]),
    ) {
        let body: String = updates.into_iter().enumerate().map(update).collect();
        assert_runs_alike(&load(&format!(
            "func.func @main() {{
              %c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%pad = arith.constant 0.0 : f64
              %a = memref.alloc() : memref<48xf64>\n%b = memref.alloc() : memref<48xf64>
              affine.for %i = 0 to 48 {{
                %n = arith.index_cast %i : index to i64\n%x = arith.sitofp %n : i64 to f64\n%y = arith.mulf %x, %x : f64
                affine.store %x, %a[%i] : memref<48xf64>\naffine.store %y, %b[%i] : memref<48xf64>
              }}
              %view = memref.subview %a[1] [47] [1] : memref<48xf64> to {VIEW}
              %first = memref.load %a[%c0] : memref<48xf64>\n%is_zero = arith.cmpf oeq, %first, %pad : f64
              %either = arith.select %is_zero, %a, %b : memref<48xf64>
              affine.for %i = 0 to {outer} {{
                affine.for %j = 0 to {inner} {{
                  %next = arith.addi %j, %c1 : index\n%sum = arith.addi %i, %j : index
                  {body}
                }}
              }}
              toy.print %a : memref<48xf64>\ntoy.print %b : memref<48xf64>
              return
            }}"
        ), Language::Mlir));
    }
}

#[test]
fn only_a_hot_product_is_unrolled() {
    let schedule = "linalg-tile{tile-sizes=8,8,8},linalg-vectorize{vector-size=2}";
    // Plain loops take two turns at a time. A tile's row is four vectors, and two rows of `b` are added at a time.
    for (size, passes, product, copies) in [
        (16, "convert-linalg-to-loops", "f64.mul", 1),
        (256, "convert-linalg-to-loops", "f64.mul", 2),
        (256, "canonicalize", "f64.mul", 2),
        (16, schedule, "f64x2.mul", 1),
        (256, schedule, "f64x2.mul", 8),
    ] {
        let mut ir = load(&format!("def main() {{ var a = range({size}, {size}); print(a @ a); }}"), Language::Toy);
        for entry in parse_pipeline(&format!("toy-shape-inference,toy-to-linalg,{passes}")).unwrap() {
            entry.configure().unwrap().run(&mut ir, None).unwrap();
        }
        let lines = wasm::compile(&ir, WasmChecks::Fast).unwrap().text();
        assert_eq!(lines.iter().filter(|line| line.text.contains(product)).count(), copies, "{size}, {passes}");
    }
}
