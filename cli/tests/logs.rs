//! `toyground log`, and the logs that `opt` writes.

mod running;

use running::toyground;
use serde_json::Value;

const PROGRAM: &str = "func.func @f(%a: i32) -> i32 {
  %x = arith.muli %a, %a : i32
  %y = arith.muli %a, %a : i32
  %z = arith.subi %x, %y : i32
  %r = arith.addi %z, %x : i32
  return %r : i32
}
func.func private @unused()
";

fn dump(title: &str, text: &str) -> String {
    format!("// -----// IR Dump {title} //----- //\n{text}\n\n")
}

fn function(name: &str, ops: &[&str]) -> String {
    format!("func.func @{name}() {{\n{}  return\n}}", ops.iter().map(|op| format!("  {op}\n")).collect::<String>())
}

fn module(functions: &[String]) -> String {
    format!("module {{\n{}}}", functions.join("\n").lines().map(|line| format!("  {line}\n")).collect::<String>())
}

fn printed(arguments: &str, log: impl AsRef<[u8]>) -> String {
    let (code, output, errors) = toyground(arguments, log);
    assert_eq!(code, 0, "{errors}");
    output
}

/// These fields of each line of JSON.
fn fields(arguments: &str, log: impl AsRef<[u8]>, names: &[&str]) -> Vec<String> {
    let row = |line: &str| {
        let object: Value = serde_json::from_str(line).unwrap();
        names.iter().map(|name| object[name].to_string().trim_matches('"').to_owned()).collect::<Vec<_>>().join(" ")
    };
    printed(arguments, log).lines().map(row).collect()
}

fn stages(log: impl AsRef<[u8]>) -> Vec<String> {
    fields("log -", log, &["pass", "status"])
}

fn written(flags: &str) -> String {
    toyground(&format!("opt - --cse --cse --canonicalize --symbol-dce {flags}"), PROGRAM).2
}

/// Two threads run two passes on two functions.
fn interleaved() -> String {
    [
        dump("After Import (import)", &module(&[function("f", &["my.a"]), function("g", &["my.a"])])),
        dump("After First (first)", &function("g", &["my.b"])),
        "warning: a line from elsewhere\n".into(),
        dump("After Second (second)", &function("g", &["my.c"])),
        dump("After First (first)", &function("f", &["my.a"])),
        dump("After Second (second)", &function("f", &[])),
    ]
    .concat()
}

#[test]
fn each_stage_of_our_own_log_is_what_opt_prints() {
    let log = written("--mlir-print-ir-before-all --mlir-print-ir-after-all");
    assert_eq!(stages(&log), ["cse changed", "cse unchanged", "canonicalize changed", "symbol-dce changed"]);
    for (stage, passes) in [(0, ""), (2, " --cse"), (4, " --cse --canonicalize --symbol-dce")] {
        let expected = printed(&format!("opt -{passes}"), PROGRAM);
        assert_eq!(printed(&format!("log - --stage {stage}"), &log).trim(), expected.trim());
    }
}

#[test]
fn dumps_of_functions_go_back_into_their_module() {
    let log = interleaved();
    assert_eq!(stages(&log), ["import changed", "first changed", "second changed"]);
    let after_first = module(&[function("f", &["my.a"]), function("g", &["my.b"])]);
    assert_eq!(printed("log - --stage 2", &log).trim(), after_first);
    assert_eq!(printed("log - --stage 3", &log).trim(), module(&[function("f", &[]), function("g", &["my.c"])]));
}

#[test]
fn a_log_gives_the_same_however_it_was_saved() {
    let log = interleaved();
    let stamped: String = log.lines().map(|line| format!("2026-01-02T03:04:05.678Z {line}\n")).collect();
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(log.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let [windows, from_web] = [log.replace('\n', "\r\n"), log.replace(' ', "\u{a0}")].map(String::into_bytes);
    for saved in [windows, from_web, stamped.into_bytes(), utf16, log.trim_end().into()] {
        assert_eq!(printed("log - --stage 3", saved), printed("log - --stage 3", &log));
    }
}

#[test]
fn a_failed_pass_has_its_error() {
    let error = "in.mlir:2:3: error: failed to legalize operation 'my.c'\n";
    let log = interleaved() + error + &dump("After Lower Failed (lower)", &function("g", &["my.c"]));
    let rows = fields("log -", log, &["pass", "status", "error"]);
    assert!(rows[3].starts_with("lower failed in.mlir:2:3: error: failed to legalize"), "{rows:?}");
}

#[test]
fn renumbered_values_are_no_change() {
    let before = function("f", &["%0 = my.unused : i32", "%1 = my.make : i32", "my.take %1 : i32"]);
    let after = function("f", &["%0 = my.make : i32", "my.take %0 : i32"]);
    let log = dump("After A (a)", &module(&[before])) + &dump("After B (b)", &module(&[after]));
    let changes = printed("log - --stage 2 --changes", log);
    let changed: Vec<_> = changes.lines().filter(|line| !line.starts_with(' ')).collect();
    assert!(matches!(changed[..], [line] if line.starts_with('-') && line.contains("my.unused")), "{changes}");
}

#[test]
fn search_finds_the_pass_that_made_an_op_and_the_one_that_removed_it() {
    let found = |query| fields(&format!("log - --find {query}"), interleaved(), &["pass", "before", "after"]);
    assert_eq!(found("my.b"), ["first 0 1", "second 1 0"]);
    assert_eq!(found("my."), ["import 0 2", "second 2 1"]);
    assert_eq!(found("my.none"), [""; 0]);
}

#[test]
fn an_op_is_followed_for_certain_by_its_location_and_else_by_a_guess() {
    let story = |location: &str| {
        let stage = |op: &str| module(&[function("f", &[&format!("%0 = {op} : i32{location}"), "my.take %0 : i32"])]);
        let log = dump("After A (a)", &stage("high.make")) + &dump("After B (b)", &stage("low.make"));
        fields("log - --stage 1 --follow 3", log, &["pass", "sentence"]).swap_remove(1)
    };
    let [located, bare] = [r#" loc("in.mlir":4:5)"#, ""].map(story);
    assert!(located.starts_with("b ") && located.contains("low.make") && !located.contains("guess"), "{located}");
    assert!(bare.contains("low.make") && bare.contains("guess"), "{bare}");
}

#[test]
fn what_is_no_log_or_no_stage_is_named() {
    for (arguments, text, complaint) in
        [("log -", PROGRAM.into(), "--mlir-print-ir-after-all"), ("log - --stage 9", interleaved(), "stages 1 to 3")]
    {
        let (code, output, errors) = toyground(arguments, text);
        assert!(code == 1 && output.is_empty() && errors.contains(complaint), "{errors}");
    }
}

#[test]
fn what_the_inliner_runs_is_the_inliners_work() {
    let [calling, inlined] = [["my.call"], ["my.body"]].map(|ops| function("f", &ops));
    let [start, end] = [&calling, &inlined].map(|it| module(std::slice::from_ref(it)));
    let titled = |when: &str, texts: [&str; 4]| {
        let passes = ["Inliner (inline)", "Canonicalizer (canonicalize)", "Canonicalizer (canonicalize)", "CSE (cse)"];
        [0, 1, 2, 3].map(|at| dump(&format!("{when} {}", passes[at]), texts[at]))
    };
    let before = titled("Before", [&start, &calling, &inlined, &end]);
    let after = titled("After", [&end, &calling, &inlined, &end]);
    let both = [&before[0], &before[1], &after[1], &before[2], &after[2], &after[0]].map(String::as_str).concat();
    assert_eq!(stages(both), ["inline changed"]);
    assert_eq!(stages(before.concat()), ["inline changed", "cse not dumped"]);
    let only_after = dump("After A (a)", &start) + &after[1] + &after[2] + &after[0];
    assert_eq!(stages(only_after), ["a changed", "canonicalize unchanged", "inline changed"]);
}

#[test]
fn a_function_that_is_first_seen_late_is_not_said_to_be_made_there() {
    let [f, g, h] = [("f", "my.a"), ("g", "my.b"), ("h", "my.c")].map(|(name, op)| function(name, &[op]));
    let log = dump("After A (a)", &f) + &dump("After B (b)", &g) + &dump("After C (c)", &module(&[f, g, h]));
    for (op, found) in [("my.b", "b true"), ("my.c", "c true")] {
        assert_eq!(fields(&format!("log - --find {op}"), &log, &["pass", "may_be_older"]), [found]);
    }
}

#[test]
fn the_first_dump_of_the_module_may_be_no_change() {
    let f = function("f", &["my.a"]);
    assert_eq!(stages(dump("After A (a)", &f) + &dump("After B (b)", &module(&[f]))), ["a changed", "b unchanged"]);
}

#[test]
fn a_stage_that_cannot_be_read_is_named() {
    let twice = "func.func @f(%a: i16, %a: i16) {\n  return\n}";
    let log = dump("After A (a)", &function("f", &[])) + &dump("After B (b)", twice);
    let (code, _, errors) = toyground("log - --stage 2 --changes", log);
    assert!(code == 1 && errors.contains("of stage 2 is not read"), "{errors}");
}
