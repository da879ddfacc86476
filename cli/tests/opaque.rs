//! Ops that Toyground does not know.

mod running;

use running::toyground;
use serde_json::Value;

const OPT: &str = "opt - --allow-unregistered-dialect";

const LOOP: &str = r#"#layout = #knit.layout<rows = 2, "a}b">
module {
  knit.piece @scarf(%yarn: !knit.yarn<red>, %rows: index) -> !knit.yarn<red> attributes {layout = #layout} {
    %done = knit.repeat %row to %rows with(%so_far = %yarn) : !knit.yarn<red> {
      %left, %right = knit.split %so_far at %row {tight} : !knit.yarn<red>
      %joined = knit.join [%left,
                           %right] like @hat : !knit.yarn<red>
      knit.next %joined : !knit.yarn<red>
    }
    knit.goto ^end(%done : !knit.yarn<red>)
  ^end(%result: !knit.yarn<red>):
    knit.finish %result : !knit.yarn<red>
  }
  knit.piece @hat()
}
"#;

fn printed(arguments: &str, text: &str) -> String {
    let (code, output, errors) = toyground(arguments, text);
    assert_eq!(code, 0, "{errors}");
    output
}

fn function(body: &str) -> String {
    format!("func.func @main(%a: i32, %c: i1) {{\n{body}\nreturn\n}}\n")
}

#[test]
fn custom_syntax_shows_its_uses_and_symbols() {
    let graph: Value = serde_json::from_str(&printed("graph - --format json", LOOP)).unwrap();
    let ops = graph["ops"].as_array().unwrap();
    let name = |id: &Value| ops.iter().find(|op| op["id"] == *id).unwrap()["name"].as_str().unwrap();
    let uses: Vec<_> =
        graph["uses"].as_array().unwrap().iter().map(|it| (name(&it["definition"]), name(&it["user"]))).collect();
    let expected = [
        ("knit.split", "knit.join"),
        ("knit.split", "knit.join"),
        ("knit.join", "knit.next"),
        ("knit.repeat", "knit.goto"),
    ];
    assert_eq!(uses, expected);
    let join = ops.iter().find(|op| op["name"] == "knit.join").unwrap();
    assert_eq!((name(&join["parent"]), &join["uses_symbols"][0]), ("knit.repeat", &Value::from("hat")));
    assert!(join["opaque"] == true && join["inferred"] == true);
    assert_eq!(ops.iter().filter_map(|op| op["symbol"].as_str()).collect::<Vec<_>>(), ["scarf", "hat"]);
}

#[test]
fn it_prints_back_and_reads_again() {
    let once = printed(OPT, LOOP);
    for kept in [r#"#knit.layout<rows = 2, "a}b">"#, "{tight} : !knit.yarn<red>", "like @hat", "knit.piece @hat()"] {
        assert!(once.contains(kept), "{kept} is not in\n{once}");
    }
    assert_eq!(printed(OPT, &once), once);
}

#[test]
fn a_location_belongs_only_to_the_argument_just_before_it() {
    let text = "my.unit @u(in %a: i1 loc(\"a\":1:1), in %b: i1, out c: i1 loc(\"c\":3:3)) {\n  my.end\n}";
    assert!(printed(OPT, text).contains("(in %a: i1, in %b: i1, out c: i1 loc(\"c\":3:3))"));
}

#[test]
fn a_less_than_sign_is_no_bracket() {
    let located = printed(&format!("{OPT} --mlir-print-debuginfo"), &function("my.check %a < 3"));
    assert!(printed(OPT, &located).contains("my.check %arg0 < 3\n"));
}

#[test]
fn the_graph_is_written_as_svg_and_dot_with_text_kept_as_text() {
    let text = "func.func @\"<b>&\\22\"() {\n  %0 = my.make : i32\n  my.take %0 : i32\n  return\n}";
    let svg = printed("graph - --format svg", text);
    assert!(
        svg.starts_with("<svg") && svg.contains("my.take") && svg.contains("&lt;b&gt;&amp;") && !svg.contains("<b>")
    );
    let dot = printed("graph - --format dot", text);
    assert!(dot.contains(r#"@<b>&\"""#) && dot.matches(" -> ").count() == 1, "{dot}");
}

#[test]
fn passes_neither_merge_nor_erase_nor_hoist_it() {
    let body = "%x = my.op %a : i32\n%y = my.op %a : i32
        affine.for %i = 0 to 4 {\n%z = \"my.op\"(%a) : (i32) -> i32\n}";
    let after = printed(&format!("{OPT} --canonicalize --cse --loop-invariant-code-motion"), &function(body));
    let (outside, inside) = after.split_once("affine.for").unwrap();
    assert_eq!([outside, inside].map(|part| part.matches("my.op").count()), [2, 1], "{after}");
}

#[test]
fn passes_work_around_it() {
    let body = "%zero = arith.constant 0 : i32\n%same = arith.addi %a, %zero : i32\nmy.take %same : i32";
    let after = printed(&format!("{OPT} --canonicalize"), &function(body));
    assert!(after.contains("my.take %arg0 : i32") && !after.contains("arith."), "{after}");
}

#[test]
fn it_may_write_any_buffer() {
    let body = "%m = memref.alloc() : memref<i32>\naffine.store %a, %m[] : memref<i32>\nmy.scramble %m : memref<i32>
        %x = affine.load %m[] : memref<i32>\nvector.print %x : i32";
    assert!(printed(&format!("{OPT} --affine-scalrep --cse"), &function(body)).contains("affine.load"));
}

#[test]
fn a_function_that_it_mentions_stays() {
    let text = format!("func.func private @used()\nfunc.func private @unused()\n{}", function("my.launch @used"));
    let after = printed(&format!("{OPT} --symbol-dce"), &text);
    assert!(after.contains("private @used") && !after.contains("@unused"), "{after}");
}

#[test]
fn a_run_stops_at_it() {
    let text = "func.func @main() {\n  %0 = arith.constant 7 : i32\n  vector.print %0 : i32\n  my.op\n  return\n}";
    let (code, output, errors) = toyground("run -", text);
    assert!(
        code == 1 && output == "7\n" && errors.starts_with("<stdin>:4:3") && errors.contains("`my.op`"),
        "{errors}"
    );
}

#[test]
fn it_is_never_written_as_llvm_ir() {
    for text in ["llvm.func @f() {\n  llvm.fence seq_cst\n  llvm.return\n}", "llvm.func @g(!llvm.token)"] {
        let (code, output, errors) = toyground("compile - --allow-unregistered-dialect -emit=llvm", text);
        assert!(code == 1 && output.is_empty() && errors.contains("cannot be written as LLVM IR"), "{output}{errors}");
    }
}

#[test]
fn a_known_op_beyond_the_subset_is_kept_too() {
    let body = "%m = memref.alloc() : memref<4xi32, 1>\n%x = affine.load %m[0] : memref<4xi32, 1>
        %y = arith.addi %x, %a : i32\n%p = ub.poison <#my.poison> : i32\nmy.take %y, %p";
    let after = printed(OPT, &function(body));
    assert!(after.contains("[0] : memref<4xi32, 1>") && after.contains("<#my.poison>"), "{after}");
}

#[test]
fn a_mistake_stays_an_error_that_shows_the_right_spelling() {
    for (body, complaint) in [
        ("%x = arith.adi %a, %a : i32", "did you mean `arith.addi`?"),
        ("%x = arith.addi %a, %c : i32", "both `i32` and `i1`"),
        ("%x = std.addi %a, %a : i32", "today it is `arith.addi`"),
        ("%x = constant 1 : i32", "today it is `arith.constant`"),
        ("“my.op”() : () -> ()", "curly quote"),
        ("```mlir", "code fence"),
        ("my.op %missing", "`%missing`"),
    ] {
        let (code, _, errors) = toyground(OPT, function(body));
        assert!(code == 1 && errors.starts_with("<stdin>:2:") && errors.contains(complaint), "{body}: {errors}");
    }
}

#[test]
fn chunks_are_compiled_apart_and_their_errors_may_be_expected() {
    let wrong = "func.func @f() {\n  // expected-error @+1 {{%x}}\n  return %x : i32\n}\n";
    let text = format!("func.func private @f()\n// -----\n{wrong}");
    let (code, output, errors) = toyground("opt - --split-input-file", &text);
    assert!(code == 1 && output.contains("private @f") && errors.starts_with("<stdin>:5:"), "{errors}");
    assert_eq!(toyground("opt - --split-input-file --verify-diagnostics", &text).0, 0);
    let (code, _, errors) =
        toyground("opt - --split-input-file --verify-diagnostics", text.replace("{{%x}}", "{{other}}"));
    assert!(code == 1 && errors.contains("other"), "{errors}");
}
