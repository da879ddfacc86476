//! The example that a learner sees on hover must be valid, and must show its op.

use super::load;
use crate::dialects;
use crate::interpret::Semantics;
use crate::ir::print::Style;
use crate::ir::{OpInfo, Traits};
use crate::source::Language;
use crate::text::{Names, print};
use crate::{backends, passes};

const SYMBOLS: &str = r#"
func.func private @f(f64) -> f64
toy.func private @g(tensor<*xf64>) -> tensor<*xf64>
memref.global @numbers : memref<2xf64>
llvm.mlir.global internal constant @format("%f\00")
llvm.func @free(!llvm.ptr)
"#;

/// The values that examples may use.
const ARGUMENTS: &str = "%x: f64, %y: f64, %i: index, %j: index, %n: i32, %flag: i1, %m: memref<2xf64>, \
    %t: tensor<2xf64>, %a: tensor<2x3xf64>, %b: tensor<3x2xf64>, %v: vector<4xf64>, %grid: vector<2x4xf64>, \
    %s: !toy.struct<tensor<*xf64>>, %p: !llvm.ptr, %pair: !llvm.struct<(ptr, i64)>";

const LINALG_BUFFERS: &str = "
%A, %C, %As, %Cs, %X, %Y, %S, %signal, %image = builtin.unrealized_conversion_cast to memref<4x4xf32>, memref<4x4xf32>,
  memref<2x4x4xf32>, memref<2x4x4xf32>, memref<4xf32>, memref<4xf32>, memref<f32>, memref<7xf32>, memref<7x7xf32>
";

fn in_context(def: &OpInfo) -> String {
    let example = &*def.example;
    let in_function = |body: &str| format!("func.func @example({ARGUMENTS}) {{\n{body}\nreturn\n}}");
    let in_parallel = |body: &str| {
        in_function(&format!("%r = scf.parallel (%k) = (%i) to (%j) step (%j) init (%x) -> f64 {{ {body} }}"))
    };
    let code = match &*def.name {
        _ if def.traits.intersects(Traits::SYMBOL | Traits::SYMBOL_TABLE) => example.into(),
        "func.return" => format!("func.func @example(%x: f64) -> f64 {{ {example} }}"),
        "llvm.return" => format!("llvm.func @example(%x: f64) -> f64 {{ {example} }}"),
        "toy.return" => format!("toy.func @example(%t: tensor<2xf64>) -> tensor<2xf64> {{ {example} }}"),
        "affine.yield" => {
            in_function(&format!("%r = affine.for %k = 0 to 2 iter_args(%carried = %x) -> f64 {{ {example} }}"))
        }
        "scf.yield" => in_function(&format!("%r = scf.if %flag -> f64 {{ {example} }} else {{ {example} }}")),
        "scf.condition" => {
            in_function(&format!("%r = scf.while : () -> f64 {{ {example} }} do {{ ^bb0(%z: f64): scf.yield }}"))
        }
        "scf.reduce" => in_parallel(example),
        "scf.reduce.return" => {
            in_parallel(&format!("scf.reduce(%x : f64) {{ ^bb0(%left: f64, %right: f64): {example} }}"))
        }
        "linalg.index" | "linalg.yield" => {
            let generic = r#"linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}"#;
            let end = if def.name == "linalg.index" { "linalg.yield %x : f64" } else { "" };
            in_function(&format!("{generic} outs(%m : memref<2xf64>) {{ ^bb0(%out: f64): {example} {end} }}"))
        }
        _ if def.dialect() == "linalg" => in_function(&format!("{LINALG_BUFFERS}{example}")),
        _ if !def.successors.is_empty() => in_function(&format!("{example}\n^next(%z: f64):")),
        _ => in_function(example),
    };
    format!("{SYMBOLS}{code}")
}

#[test]
fn every_example_is_valid_and_reads_back() {
    for (kind, def) in dialects::registry().ops() {
        let ir = load(&in_context(def), Language::Mlir);
        assert!(ir.all_ops().into_iter().skip(1).any(|op| ir.kind(op) == kind), "the example of {} lacks it", def.name);
        assert!(def.summary.ends_with('.'), "{} needs a summary", def.name);
        let text = print(&ir, &Names::exact(&ir, false), Style::default()).text;
        let reread = load(&text, Language::Mlir);
        assert_eq!(print(&reread, &Names::exact(&reread, false), Style::default()).text, text);
    }
}

/// No table pairs an op with its counterpart in LLVM, so this shows that each has one.
#[test]
fn every_scalar_op_reaches_llvm_ir() {
    let registry = dialects::registry();
    let is_scalar = |def: &OpInfo| matches!(def.semantics, Semantics::Scalar(_) | Semantics::ScalarBy(_));
    for (_, def) in registry.ops().filter(|(_, def)| is_scalar(def) && def.dialect() != "toy") {
        let arguments = "%x: f64, %y: f64, %i: index, %j: index, %n: i32, %flag: i1, %v: vector<4xf64>, %p: !llvm.ptr";
        let mut ir = load(&format!("func.func @example({arguments}) {{\n{}\nreturn\n}}", def.example), Language::Mlir);
        passes::configure("convert-to-llvm", &[]).unwrap().run(&mut ir, None).unwrap();
        assert!(backends::llvm::export(&ir).is_ok(), "{}", def.name);
    }
}
