//! Affine expressions whose text is at the edge of what reads back. The expected texts are `mlir-opt`'s.

use toyground_core::driver::{PrintOptions, Source};
use toyground_core::playground::{Language, PassEntry};

fn reprint(text: &str) -> String {
    Source::new("input.mlir", text, Language::Mlir).load().unwrap().print(PrintOptions::default())
}

#[test]
fn the_least_integer_reads_back_as_a_term_and_as_a_factor() {
    let printed = reprint(
        "func.func @f(%i: index, %j: index) -> index {
          %least = affine.min affine_map<(i, j) -> (i - 9223372036854775807 - 1, i + j * -4611686018427387904 * 2)>(%i, %j)
          return %least : index
        }",
    );
    assert!(printed.contains("(d0 - -9223372036854775808, d0 - d1 * -9223372036854775808)"), "{printed}");
    assert_eq!(reprint(&printed), printed);
}

#[test]
fn a_sum_in_subscripts_reads_back_in_order_of_first_use() {
    let printed = reprint(
        r#"func.func @f(%m: memref<4x8xf64>, %i: index, %j: index) {
          %v = "affine.load"(%m, %i, %j) <{map = affine_map<(i, j) -> (j, i + j)>}> : (memref<4x8xf64>, index, index) -> f64
          return
        }"#,
    );
    assert!(printed.contains("[%arg2, %arg1 + %arg2]"), "{printed}");
    assert_eq!(reprint(&printed), printed.replace("%arg1 + %arg2", "%arg2 + %arg1"));
}

fn canonical_store(subscripts: &str) -> String {
    let text = format!(
        "func.func @f(%m: memref<32x32xf64>, %v: f64) {{
          affine.for %i = 0 to 4 {{
            affine.for %j = 0 to 4 {{
              %next = affine.apply affine_map<(j) -> (j + 1)>(%j)
              %sum = affine.apply affine_map<(i, j) -> (i + j)>(%i, %j)
              affine.store %v, %m{subscripts} : memref<32x32xf64>
            }}
          }}
          return
        }}"
    );
    let mut module = Source::new("input.mlir", &text, Language::Mlir).load().unwrap();
    module.apply(&PassEntry::new("canonicalize", "")).unwrap();
    module.print(PrintOptions::default())
}

#[test]
fn a_sum_written_into_a_sum_has_its_terms_gathered() {
    let printed = canonical_store("[%i + %next + 6, 6 - %next]");
    assert!(printed.contains("[%arg2 + %arg3 + 7, -%arg3 + 5]"), "{printed}");
}

#[test]
fn simplified_subscripts_read_back_as_they_are() {
    for subscripts in ["[%i + %next + 6, 6 - %next]", "[%sum - %i, %sum]", "[%next + %sum - %i, %sum + 1]"] {
        let printed = canonical_store(subscripts);
        assert_eq!(reprint(&printed), printed);
    }
}
