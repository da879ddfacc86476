//! What `docs/limits.md` states: within a limit every verb works, and past it the message has the limit's value.

mod running;

use running::toyground;

const DEPTH: usize = 256;
const DOWN: &str = "--canonicalize --lower-affine --convert-scf-to-cf --convert-to-llvm";

fn toy(items: &str, printed: &str) -> String {
    format!("{items}\ndef main() {{ var a = 1; print({printed}); }}")
}

fn mlir(items: &str, body: &str) -> String {
    format!(
        "{items}\nfunc.func @main() {{
           %c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%true = arith.constant true\n{body}\nreturn
         }}"
    )
}

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// In `open`, a `#` stands for the level.
fn nested(depth: usize, open: &str, inmost: &str, close: &str) -> String {
    each(depth, |level| open.replace('#', &level.to_string())) + inmost + &close.repeat(depth)
}

fn printing_map(map: &str) -> String {
    mlir("", &format!("%r = affine.apply affine_map<(d0)[s0] -> ({map})>(%c1)[%c1]\nvector.print %r : index"))
}

/// Each prints 1.
fn nested_toy(depth: usize) -> Vec<String> {
    let chain = each(depth, |level| format!("def f{}(x) {{ return f{level}(x); }}", level + 1));
    let structs = each(depth - 1, |level| format!("struct S{} {{ S{level} inner; }}", level + 1));
    vec![
        toy("", &nested(depth, "(a * ", "a", ")")),
        toy("", &nested(depth, "-", "a", "")),
        toy("", &nested(depth, "-(", "a", ")")),
        toy("def f(x) { return x * x; }", &nested(depth, "f(", "a", ")")),
        toy(&format!("def f0(x) {{ return x; }}{chain}"), &format!("f{depth}(a)")),
        toy(
            &format!(
                "struct S0 {{ var inner; }}{structs} def f(S{} s) {{ return s{}; }}",
                depth - 1,
                ".inner".repeat(depth)
            ),
            &format!("f({})", nested(depth, "{", "1", "}")),
        ),
    ]
}

/// Each prints 1.
fn nested_mlir(depth: usize) -> Vec<String> {
    let print = "vector.print %c1 : index";
    let beside = |item: String| mlir(&item, print);
    vec![
        mlir("", &nested(depth, "scf.for %i# = %c0 to %c1 step %c1 {", print, "}")),
        mlir("", &nested(depth, "affine.for %i# = 0 to 1 {", print, "}")),
        mlir("", &nested(depth, "scf.if %true {", print, "}")),
        mlir("", &format!("{print} loc({})", nested(depth, "callsite(\"a\" at ", "\"b\"", ")"))),
        printing_map(&nested(depth, "(1 + ", "d0", " floordiv 2)")),
        beside(nested(depth, "module {", "", "}")),
        beside(format!("module attributes {{a.b = {}}} {{}}", nested(depth, "[", "", "]"))),
        beside(format!("func.func private @f({})", nested(depth, "!llvm.struct<(", "i32", ")>"))),
    ]
}

#[track_caller]
fn output(arguments: &str, source: &str) -> String {
    let (code, output, errors) = toyground(arguments, source);
    assert_eq!(code, 0, "{arguments}: {errors}");
    output
}

#[track_caller]
fn assert_refused(arguments: &str, source: &str, limit: usize) {
    let (code, _, errors) = toyground(arguments, source);
    assert!(code == 1 && errors.contains(&format!("limit of {limit} ")), "{arguments}: {errors}");
}

#[test]
fn deep_toy_goes_all_the_way_down() {
    for source in nested_toy(DEPTH) {
        assert!(output("compile - -x toy -emit=ast", &source).contains("Print ["));
        assert!(output("compile - -x toy -emit=llvm -opt", &source).contains("@printf"));
        assert_eq!(output("run - -x toy", &source), "1.000000 ");
        assert_eq!(output("run - -x toy --engine=wasm", &source), "1.000000 ");
    }
}

#[test]
fn deep_mlir_goes_all_the_way_down() {
    for source in nested_mlir(DEPTH) {
        let generic = output("opt - --mlir-print-op-generic --mlir-print-debuginfo", &source);
        for arguments in ["run -", "run - --engine=wasm", &format!("run - {DOWN} --engine=wasm")] {
            assert_eq!(output(arguments, &generic), "1\n");
        }
    }
}

#[test]
fn deeper_nesting_is_refused() {
    for (language, sources) in [("toy", nested_toy(2000)), ("mlir", nested_mlir(2000))] {
        // A chain of calls does not nest in the text.
        for source in sources.iter().filter(|source| !source.contains("def f0")) {
            assert_refused(&format!("run - -x {language}"), source, 300);
        }
    }
}

#[test]
fn inlining_does_not_nest_past_the_limit() {
    let function = |level: usize| {
        let call = format!("func.call @f{level}(%if) : (i1) -> ()");
        format!(
            "func.func @f{}(%if: i1) {{ {} return }}",
            level + 1,
            nested(200, "scf.execute_region no_inline {", &call, "scf.yield }")
        )
    };
    let functions = format!("func.func @f0(%if: i1) {{ vector.print %if : i1 return }}{}", each(3, function));
    let (code, output, remarks) = toyground("run - --inline", mlir(&functions, "call @f3(%true) : (i1) -> ()"));
    assert!((code, &output[..]) == (0, "1\n") && remarks.contains("limit of 300"), "{remarks}");
}

#[test]
fn a_long_sum_is_not_nesting() {
    let sum = toy("", &format!("{}a", "a + ".repeat(9_999)));
    for (emit, term) in [("ast", "BinOp: +"), ("mlir", "toy.add"), ("mlir-affine", "arith.addf"), ("llvm", "fadd")] {
        assert_eq!(output(&format!("compile - -x toy -emit={emit}"), &sum).matches(term).count(), 9_999);
    }
    assert_eq!(output("compile - -x toy -emit=jit", &sum), "10000.000000 ");
    assert_eq!(output("run -", &printing_map(&format!("{}0", "d0 + s0 + ".repeat(5_000)))), "10000\n");
}

#[test]
fn what_doubles_forty_times_is_refused() {
    let calls = each(40, |n| format!("def f{}(x) {{ return f{n}(x) + f{n}(x); }}", n + 1));
    assert_refused(
        "compile - -x toy -emit=jit",
        &toy(&format!("def f0(x) {{ return x; }}{calls}"), "f40(a)"),
        1_000_000,
    );
    let call = |n| format!("call @f{n}() : () -> ()\n");
    let calls = each(40, |n| format!("func.func @f{}() {{ {} return }}", n + 1, call(n).repeat(2)));
    assert_refused("opt - --inline", &format!("func.func @f0() {{ vector.print str \"x\" return }}{calls}"), 1_000_000);
    let aliases = each(40, |n| format!("#a{} = [#a{n}, #a{n}]\n", n + 1));
    assert_refused("opt -", &format!("#a0 = 1\n{aliases}module attributes {{x.y = #a40}} {{}}"), 64 << 20);
    let structs = each(40, |n| format!("struct S{} {{ S{n} a; S{n} b; }}", n + 1));
    assert_refused("run - -x toy", &toy(&format!("struct S0 {{ var a; }}{structs}"), "a"), 280);
}

#[test]
fn what_is_too_large_is_refused() {
    assert_refused("link -", &" ".repeat((64 << 20) + 1), 64 << 20);
    assert_refused("run - -x toy", &toy("", "range(100000, 1) @ range(1, 100000)"), 1 << 22);
    assert_refused("run - -x toy", &toy("", &nested(33, "[", "1", "]")), 32);
    assert_refused("opt -", &printing_map(&each(600, |n| format!("d0 mod {} + ", n + 2))), 1000);
    assert_refused("opt -", &format!("#map = affine_map<({}last) -> ()>", each(1000, |n| format!("d{n}, "))), 1000);
    assert_refused("opt -", &format!("#all = {{{}last}}", each(1000, |n| format!("a{n}, "))), 1000);
    let globals = each(3, |n| format!("memref.global @g{n} : memref<4000000xf64> = dense<1.0>\n"));
    assert_refused("compile - -emit=llvm", &globals, 1 << 23);

    let huge = "memref<4294967296x4294967296xindex>";
    let storing = mlir("", &format!("%m = memref.alloc() : {huge}\nmemref.store %c1, %m[%c0, %c0] : {huge}"));
    assert_refused("run -", &storing, 1 << 24);
    assert_refused("run - --engine=wasm", &storing, 1 << 30);
    assert_refused("run - --convert-to-llvm", &storing, 1 << 24);
}

#[test]
fn huge_factors_are_refused() {
    for (pass, iterations, limit) in [
        ("affine-loop-unroll=unroll-factor=-1", 10_i64.pow(12), 1_000_000),
        ("affine-loop-unroll=unroll-factor=9223372036854775807", 10_i64.pow(18), 1_000_000),
        ("affine-super-vectorize=virtual-vector-size=1025", 10_i64.pow(18), 1024),
        ("linalg-vectorize=vector-size=9223372036854775807", 10_i64.pow(18), 1024),
    ] {
        let source = mlir("", &format!("affine.for %i = 0 to {iterations} {{ vector.print %i : index }}"));
        assert_refused(&format!("opt - --{pass}"), &source, limit);
    }
}

#[test]
fn the_least_integer_reads_back_from_a_map() {
    let source = mlir("", "affine.for %i = -9223372036854775808 to 8 { vector.print %i : index }");
    let (_, generic, _) = toyground("opt - --mlir-print-op-generic", source);
    let (code, output, errors) = toyground("opt -", generic);
    assert!(code == 0 && output.contains("= -9223372036854775808 to 8"), "{errors}");
}

#[test]
fn a_run_that_goes_too_far_is_stopped() {
    assert_refused("run - -x toy", &toy("", "range(600, 600) @ range(600, 600)"), 200_000_000);
    let printing = format!("affine.for %i = 0 to 100000 {{ vector.print str \"{}\" }}", "x".repeat(1000));
    assert_refused("run -", &mlir("", &printing), 16 << 20);
    for engine in ["interpreter", "wasm"] {
        let (code, _, errors) = toyground(&format!("run - --engine={engine}"), mlir("", "call @main() : () -> ()"));
        assert!(code == 1 && errors.contains("limit of 10000"), "{errors}");
    }
}

/// Windows gives a program's main thread no more.
#[cfg(unix)]
#[test]
fn the_deepest_nest_needs_only_a_megabyte_of_the_main_stack() {
    let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("deepest.mlir");
    let nest = nested(295, "scf.for %i# = %c0 to %c1 step %c1 {", "vector.print %c1 : index", "}");
    std::fs::write(&file, mlir("", &nest)).unwrap();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"ulimit -s 1024 && exec "$0" run "$1" --engine=wasm"#, env!("CARGO_BIN_EXE_toyground")]);
    assert_eq!(String::from_utf8(shell.arg(file).output().unwrap().stdout).unwrap(), "1\n");
}

#[test]
fn a_log_has_so_many_stages() {
    let log = |stages| each(stages, |pass| format!("// -----// IR Dump After P{pass} //----- //\nmodule {{\n}}\n"));
    assert_eq!(toyground("log -", log(20_000)).1.lines().count(), 20_000);
    let (code, _, errors) = toyground("log -", log(20_001));
    assert!(code == 1 && errors.contains("limit of 20000 stages"), "{errors}");
}
