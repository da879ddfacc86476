//! The example that a learner sees on hover must be valid and must show its op. It also goes through each part of the
//! compiler, so that no op can be half known.

use super::pipelines::real_mlir;
use super::{load, wasm};
use crate::dialects::transform;
use crate::dialects::{self, toy, vector};
use crate::formats::parse_pipeline;
use crate::ir::print::Generic;
use crate::ir::print::Style;
use crate::ir::{InsertionPoint, Ir, NewOp, OpInfo, OpKind, Traits};
use crate::passes;
use crate::source::Language;
use crate::text::{Names, print};
use crate::{backends, interpret, limits};

/// What examples may refer to, and what defines it. An entry may use those above it.
const SYMBOLS: [(&str, &str); 5] = [
    ("@f", "func.func private @f(%arg: f64) -> f64 { return %arg : f64 }"),
    ("@g", "toy.func private @g(%arg: tensor<*xf64>) -> tensor<*xf64> { toy.return %arg : tensor<*xf64> }"),
    ("@numbers", "memref.global @numbers : memref<2xf64> = dense<1.5>"),
    ("@format", r#"llvm.mlir.global internal constant @format("%f\00")"#),
    ("@free", "llvm.func @free(!llvm.ptr)\nllvm.func @malloc(i64) -> !llvm.ptr"),
];

const VALUES: [(&str, &str); 24] = [
    ("%T", "arith.constant dense<[1.0, -2.0, 3.5, 4.0]> : tensor<4xf64>"),
    ("%half", "arith.constant dense<[7.0, 8.0]> : tensor<2xf64>"),
    ("%M", "arith.constant dense<1.5> : tensor<4x4xf32>"),
    ("%images", "arith.constant dense<1.5> : tensor<1x3x3x1xf32>"),
    ("%filters", "arith.constant dense<2.0> : tensor<1x1x1x1xf32>"),
    ("%signals", "arith.constant dense<1.5> : tensor<1x3x1xf32>"),
    ("%taps", "arith.constant dense<2.0> : tensor<1x1x1xf32>"),
    ("%planes", "arith.constant dense<1.5> : tensor<1x1x3x3xf32>"),
    ("%window", "arith.constant dense<2.0> : tensor<1x1xf32>"),
    ("%x", "arith.constant 2.5 : f64"),
    ("%y", "arith.constant 0.75 : f64"),
    ("%i", "arith.constant 0 : index"),
    ("%j", "arith.constant 2 : index"),
    ("%n", "arith.constant 3 : i32"),
    ("%flag", "arith.constant true"),
    ("%v", "arith.constant dense<[1.0, -2.0, 3.5, 4.0]> : vector<4xf64>"),
    ("%grid", "arith.constant dense<[[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0]]> : vector<2x4xf64>"),
    ("%mask", "arith.constant dense<[true, true, false, true]> : vector<4xi1>"),
    ("%t", "toy.constant dense<[1.0, 2.0]> : tensor<2xf64>"),
    ("%a", "toy.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf64>"),
    ("%b", "toy.constant dense<[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]> : tensor<3x2xf64>"),
    ("%s", "toy.struct_constant [dense<[1.0, 2.0]> : tensor<2xf64>] : !toy.struct<tensor<*xf64>>"),
    ("%pair", "llvm.mlir.zero : !llvm.struct<(ptr, i64)>"),
    ("%p", "llvm.call @malloc(%bytes) : (i64) -> !llvm.ptr\nllvm.store %filling, %p : vector<4xf64>, !llvm.ptr"),
];

const BUFFERS: [(&str, &str); 11] = [
    ("%m", "2xf64"),
    ("%row", "4xf64"),
    ("%A", "4x4xf32"),
    ("%C", "4x4xf32"),
    ("%As", "2x4x4xf32"),
    ("%Cs", "2x4x4xf32"),
    ("%X", "4xf32"),
    ("%Y", "4xf32"),
    ("%S", "f32"),
    ("%signal", "7xf32"),
    ("%image", "7x7xf32"),
];

/// The ops whose examples must stop a run.
const TRAPPING: [&str; 1] = ["llvm.unreachable"];

fn lacks(code: &str, name: &str) -> bool {
    let words: Vec<_> =
        code.split(|c: char| !c.is_alphanumeric() && !"%@_=".contains(c)).filter(|it| !it.is_empty()).collect();
    words.contains(&name)
        && !code
            .lines()
            .any(|line| line.starts_with('%') && line.split(" = ").next().unwrap().split(", ").any(|it| it == name))
}

/// `main`, which defines what the body uses.
fn as_main(body: &str, dialect: &str) -> String {
    let mut code = body.to_owned();
    for (name, definition) in VALUES.into_iter().filter(|(name, _)| lacks(body, name)) {
        code = format!("{name} = {definition}\n{code}");
    }
    if lacks(body, "%p") {
        code =
            format!("%bytes = arith.constant 64 : i64\n%filling = arith.constant dense<1.5> : vector<4xf64>\n{code}");
    }
    for (name, shape) in BUFFERS.into_iter().filter(|(name, _)| lacks(body, name)) {
        let element = &shape[shape.len() - 3..];
        let fill = format!("linalg.fill ins({name}_filling : {element}) outs({name} : memref<{shape}>)");
        code = format!(
            "{name} = memref.alloc() : memref<{shape}>\n{name}_filling = arith.constant 1.5 : {element}\n{fill}\n{code}"
        );
    }
    match dialect {
        "toy" => format!("toy.func @main() {{\n{code}\ntoy.return\n}}"),
        _ => format!("func.func @main() {{\n{code}\nreturn\n}}"),
    }
}

fn in_context(def: &OpInfo) -> String {
    let example = &*def.example;
    let main = |body: &str| as_main(body, def.dialect());
    let in_parallel =
        |body: &str| main(&format!("%r = scf.parallel (%k) = (%i) to (%j) step (%j) init (%x) -> f64 {{ {body} }}"));
    let in_forall = |end: &str| {
        main(&format!("%r = scf.forall (%k) in (1) shared_outs(%shared = %T) -> tensor<4xf64> {{ {end} }}"))
    };
    let called = |function: &str, call: &str, argument: &str, ty: &str| {
        let main = main(&format!("%r = {call} @example({argument}) : ({ty}) -> {ty}"));
        format!("{function} @example({argument}: {ty}) -> {ty} {{ {example} }}\n{main}")
    };
    let code = match &*def.name {
        _ if def.traits.intersects(Traits::SYMBOL | Traits::SYMBOL_TABLE) && example.contains("@main") => {
            example.into()
        }
        _ if def.traits.intersects(Traits::SYMBOL | Traits::SYMBOL_TABLE) => return format!("{example}\n{}", main("")),
        "func.return" => called("func.func", "func.call", "%x", "f64"),
        "llvm.return" => called("llvm.func", "llvm.call", "%x", "f64"),
        "toy.return" => called("toy.func private", "toy.generic_call", "%t", "tensor<2xf64>"),
        "affine.yield" => main(&format!("%r = affine.for %k = 0 to 2 iter_args(%carried = %x) -> f64 {{ {example} }}")),
        "scf.yield" => main(&format!("%r = scf.if %flag -> f64 {{ {example} }} else {{ {example} }}")),
        "scf.condition" => main(&format!(
            "%flag = arith.constant false\n%r = scf.while : () -> f64 {{ {example} }} do {{ ^bb0(%z: f64): scf.yield }}"
        )),
        "toy.yield" => main(&format!("%r = toy.if %flag -> tensor<2xf64> {{ {example} }} else {{ {example} }}")),
        "toy.condition" => main(&format!(
            "%flag = arith.constant false\n%r = toy.while iter_args(%so_far = %t) : (tensor<2xf64>) -> tensor<2xf64> \
             {{ {example} }} do {{ ^bb0(%z: tensor<2xf64>): toy.yield %z : tensor<2xf64> }}"
        )),
        "tensor.yield" => main(&format!("%r = tensor.generate {{ ^bb0(%k: index): {example} }} : tensor<2xf64>")),
        "scf.forall.in_parallel" => in_forall(example),
        "tensor.parallel_insert_slice" => in_forall(&format!("scf.forall.in_parallel {{ {example} }}")),
        "scf.reduce" => in_parallel(example),
        "scf.reduce.return" => {
            in_parallel(&format!("scf.reduce(%x : f64) {{ ^bb0(%left: f64, %right: f64): {example} }}"))
        }
        "linalg.index" | "linalg.yield" => {
            let generic = r#"linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}"#;
            let end = if def.name == "linalg.index" { "linalg.yield %x : f64" } else { "" };
            main(&format!("{generic} outs(%m : memref<2xf64>) {{ ^bb0(%out: f64):\n{example} {end} }}"))
        }
        _ if def.traits.contains(Traits::TERMINATOR) => main(&format!("{example}\n^next(%z: f64):")),
        _ => main(example),
    };
    let is_wanted = |name| lacks(&code, name) || name == "@free" && lacks(&code, "@malloc");
    SYMBOLS
        .iter()
        .filter(|(name, _)| is_wanted(name))
        .fold(code.clone(), |code, (_, symbol)| format!("{symbol}\n{code}"))
}

fn listing(ir: &Ir) -> String {
    print(ir, &Names::exact(ir, false), Style::default()).text
}

/// Has the program print each result of this kind of op, so that there is something to compare.
fn print_results(ir: &mut Ir, kind: OpKind) {
    for op in ir.all_ops().into_iter().filter(|&op| ir.kind(op) == kind).collect::<Vec<_>>() {
        let name = ir.op_name(op).to_owned();
        let is_arbitrary = ["poison", "undef", "ptrtoint", "aligned_pointer"].iter().any(|it| name.contains(it));
        let is_blank = name == "tensor.empty" || name == "bufferization.alloc_tensor";
        let Some(next) = ir.next_op(op).filter(|_| !is_arbitrary) else { continue };
        for result in ir.results(op) {
            let printer = match ir.ty(result) {
                ty if ir.is_tensor(ty)
                    && (name.starts_with("toy.") || ir.element(ty) == ir.f64_type() && !is_blank) =>
                {
                    &toy::PRINT
                }
                ty if ir.is_scalar(ty) || ir.is_vector(ty) => &vector::PRINT,
                _ => continue,
            };
            let print = ir.create_op(NewOp::new(printer).operands(&[result]), ir.loc(op), ir.span(op));
            ir.insert(print, InsertionPoint::Before(next));
        }
    }
}

/// The example as a line of a script, after lines that give it its handles.
fn as_script(def: &OpInfo) -> String {
    let any = "!transform.any_op";
    let find = |name: &str, op: &str, ty: &str| {
        format!("{name} = transform.structured.match ops{{[\"{op}\"]}} in %root : ({any}) -> {ty}\n")
    };
    let handles = [
        ("%function", find("%function", "func.func", any)),
        ("%matmul", find("%matmul", "linalg.matmul", any)),
        ("%fill", find("%fill", "linalg.fill", any)),
        (
            "%generic",
            format!(
                "{}%generic = transform.structured.generalize %named : ({any}) -> {any}\n",
                find("%named", "linalg.fill", any)
            ),
        ),
        ("%loops", find("%loops", "scf.for", any)),
        (
            "%loop",
            format!(
                "{}%loop, %outermost = transform.split_handle %both : ({any}) -> ({any}, {any})\n",
                find("%both", "scf.for", any)
            ),
        ),
        ("%for", find("%for", "scf.for", "!transform.op<\"scf.for\">")),
    ];
    let example = &*def.example;
    let line = match &*def.name {
        "transform.named_sequence" | "transform.yield" => String::new(),
        "transform.apply_patterns.canonicalization" => {
            format!("transform.apply_patterns to %function {{ {example} }} : {any}")
        }
        _ => example.into(),
    };
    let handles: String = handles.into_iter().filter(|(name, _)| lacks(&line, name)).map(|(_, lines)| lines).collect();
    let payload = as_main(
        "%step = arith.constant 3 : index\n%end = arith.constant 4 : index\n%zero = arith.constant 0.0 : f32\n\
         %zeros = linalg.fill ins(%zero : f32) outs(%M : tensor<4x4xf32>) -> tensor<4x4xf32>\n\
         scf.for %a_ = %i to %end step %step {\nscf.for %b_ = %i to %end step %step {\n\
         %p_ = linalg.matmul ins(%M, %M : tensor<4x4xf32>, tensor<4x4xf32>) outs(%zeros : tensor<4x4xf32>) -> tensor<4x4xf32>\n\
         %e = tensor.extract %p_[%a_, %b_] : tensor<4x4xf32>\nvector.print %e : f32\n}\n}",
        "",
    );
    format!(
        "{payload}\nmodule attributes {{transform.with_named_sequence}} {{\n{}\n\
         transform.named_sequence @__transform_main(%root: {any} {{transform.readonly}}) {{\n{handles}{line}\ntransform.yield\n}}\n}}",
        transform::NAMED_SEQUENCE.example
    )
}

fn check_script(kind: OpKind, def: &OpInfo) {
    let source = as_script(def);
    let mut ir = load(&source, Language::Mlir);
    assert!(ir.all_ops().into_iter().any(|op| ir.kind(op) == kind) && def.summary.ends_with('.'));
    let generic = print(&ir, &Names::exact(&ir, true), Style { generic: Generic::All, ..Style::default() }).text;
    real_mlir::assert_prints_alike(&source, &listing(&ir), &generic);
    assert_eq!(listing(&load(&generic, Language::Mlir)), listing(&ir));
    let expected = interpret::run(&ir, limits::PAGE_RUN_STEPS, None).output;
    passes::built_in("transform-interpreter", &[]).run(&mut ir, None).unwrap();
    assert_eq!(interpret::run(&ir, limits::PAGE_RUN_STEPS, None).output, expected);
    real_mlir::tool("mlir-opt", &["--transform-interpreter"], &source).transpose().unwrap();
}

fn check(kind: OpKind, def: &OpInfo) {
    if def.dialect() == "transform" {
        return check_script(kind, def);
    }
    let mut ir = load(&in_context(def), Language::Mlir);
    assert!(ir.all_ops().into_iter().skip(1).any(|op| ir.kind(op) == kind), "its example lacks it");
    assert!(def.summary.ends_with('.'), "it needs a summary");
    assert_eq!(listing(&load(&listing(&ir), Language::Mlir)), listing(&ir));

    print_results(&mut ir, kind);
    let expected = interpret::run(&ir, limits::PAGE_RUN_STEPS, None);
    assert_eq!(expected.trap.is_some(), TRAPPING.contains(&&*def.name), "{:?}", expected.trap);
    wasm::assert_runs_alike(&ir);

    if def.dialect() == "builtin" {
        // LLVM has neither modules inside modules nor tensors.
        return;
    }
    let toy =
        if def.dialect() == "toy" { "inline,canonicalize,toy-shape-inference,canonicalize,toy-to-affine," } else { "" };
    let tensors = "one-shot-bufferize{bufferize-function-boundaries},convert-bufferization-to-memref,scf-forall-to-for";
    for pass in parse_pipeline(&format!("{toy}{tensors},convert-linalg-to-loops,toy-to-llvm")).unwrap() {
        pass.configure().unwrap().run(&mut ir, None).unwrap();
    }
    backends::llvm::export(&ir).unwrap();
    let lowered = interpret::run(&ir, limits::PAGE_RUN_STEPS, None);
    assert_eq!((lowered.output, lowered.trap.is_some()), (expected.output, expected.trap.is_some()));
    wasm::assert_runs_alike(&ir);
}

#[test]
fn every_example_is_read_printed_run_and_lowered() {
    let registry = dialects::registry();
    let fails = |&(kind, def): &(OpKind, &OpInfo)| {
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(kind, def)));
        outcome.inspect_err(|_| eprintln!("That was `{}`.\n", def.name)).is_err()
    };
    assert_eq!(registry.ops().filter(fails).map(|(_, def)| &*def.name).collect::<Vec<_>>(), [""; 0]);
}
