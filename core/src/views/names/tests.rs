use super::*;
use Language::{Mlir, Toy};

/// The text without its `|`, and where that was.
fn caret(text: &str) -> (String, u32) {
    let (before, after) = text.split_once('|').unwrap();
    (format!("{before}{after}"), before.encode_utf16().count() as u32)
}

#[track_caller]
fn completes(language: Language, text: &str, expected: &str) {
    let (source, offset) = caret(text);
    let names = complete(&source, language, offset, false, &catalog::catalog().ops).names;
    assert_eq!(names.into_iter().map(|doc| doc.name).collect::<Vec<_>>().join(" "), expected, "{text}");
}

#[track_caller]
fn explains(language: Language, text: &str, expected: &str) {
    let (source, offset) = caret(text);
    let doc = explain(&Program::new(&source, language, Vec::new()), offset)
        .map(|it| format!("{} {}", it.doc.summary, it.doc.example));
    assert_eq!(doc.unwrap_or_default().trim(), expected, "{text}");
}

const STRUCTS: &str = "struct Inner { var deep; } struct Pair { var left; Inner inner; }";

#[test]
fn toy_offers_what_may_stand_there() {
    completes(Toy, "# 😀\nd|", "def");
    completes(Toy, "def main() { var tall = 1; print(t| var tiny = 2; } def twice(top) {}", "tall twice transpose");
    completes(Toy, "def f(rows) { r|", "return rows range");
    completes(Toy, "def f(rows) { var rest = r|", "rows range");
    completes(Toy, "def f() {} s|", "struct");
    completes(Toy, &format!("{STRUCTS} def f(P|"), "Pair");
    completes(Toy, &format!("{STRUCTS} def f(Pair p) {{ return p.|"), "left inner");
    completes(Toy, &format!("{STRUCTS} def f(Pair p) {{ return p.inner.|"), "deep");
    completes(Toy, &format!("{STRUCTS} def f() {{ return g().l|"), "left");
}

#[test]
fn the_words_of_control_flow_are_offered_only_where_they_are_keywords() {
    completes(Toy, "def f(width) { w|", "width while");
    completes(Toy, "def f(width) { print(w|", "width");
    completes(Toy, "def f(a) { if (a < 1) { a = 1; } e|", "else");
    completes(Toy, "def f(a) { if (a < 1) {} else if (a < 2) { while (a < 1) {} } e|", "else");
    completes(Toy, "def f(a) { while (a < 1) { a = 1; } e|", "");
    completes(Toy, "def f(a) { if (a < 1) {} else i|", "if");
    completes(Toy, "def f() { for k i|", "in");
    completes(Toy, "def f() { for k in r|", "range");
}

#[test]
fn a_variable_is_offered_to_the_end_of_its_body() {
    let start = "def f(x) { var k1 = 1; for k2 in range(2) { var k3 = 1; var k1 = 2;";
    completes(Toy, &format!("{start} print(k|"), "k1 k3 k2");
    completes(Toy, &format!("{start} }} print(k|"), "k1");
}

#[test]
fn a_word_is_explained_as_what_it_is_there() {
    let text = "def main() { var if = [1, 2]; for i in range(2) { if (i < 1) { if = if * i; } } }";
    explains(Toy, &text.replace("if = if", "|if = if"), "A variable of `main`. It is a tensor of 2 elements.");
    explains(Toy, &text.replace("for i", "for |i"), "A variable of `main`. It is a scalar.");
    let keyword = "Runs its body if a comparison of two scalars holds. It becomes a `toy.if`. if (a < b) { a = b; }";
    explains(Toy, &text.replace("if (", "|if ("), keyword);
}

#[test]
fn nothing_is_offered_where_it_would_be_in_the_way() {
    let toy = ["def main() { var p|", "def p|", "def f(p|", "def f() { # p|", "def f() { |", "def f() { p|rint"];
    toy.iter().for_each(|text| completes(Toy, text, ""));
    completes(Toy, &format!("{STRUCTS} def f() {{ print(1.|"), "");
    completes(Toy, "def f(a, ab) { return a|", "");
    let mlir = ["return|", "%a = arith.constant 1 : i|", "%ab = x.y\n%a|", "// ari|", "func.func @f()\nfunc.func @|"];
    mlir.iter().for_each(|text| completes(Mlir, text, ""));
}

#[test]
fn mlir_offers_ops_values_in_scope_and_symbols() {
    completes(Mlir, "%a = arith.add|", "arith.addf arith.addi");
    completes(Mlir, "  transfer_r|", "vector.transfer_read");
    let text = "func.func @other(%gone: f64) {\n  return\n}\n\
                func.func @f(%x: f64) attributes {a = 1} {\n  %one = arith.constant 1.0 : f64\n\
                  affine.for %i = 0 to 2 {\n    %inside = arith.negf %x : f64\n  }\n\
                  affine.for %j = 0 to 2 {\n";
    completes(Mlir, &format!("{text}    %new = arith.addf %|"), "%j %one %x");
    completes(Mlir, &format!("{text}    func.call @|"), "@other @f");
}

#[test]
fn toy_explains_names_with_their_shapes() {
    let main = "def main() { var a = range(2, 3); print(f(a)); print(f(1)); }";
    let both = "A parameter of `f`. It is a 2x3 tensor or a scalar, depending on the caller.";
    explains(Toy, &format!("def f(x) {{ return |x; }} {main}"), both);
    explains(Toy, &format!("def f(|x) {{ return x; }} {main}"), both);
    explains(Toy, "def main() { var |t = transpose(range(2, 3)); }", "A variable of `main`. It is a 3x2 tensor.");
    explains(Toy, "def main() { var t = 1; print(|t + ", "A variable of `main`.");
    let call = "A function of this program. This call's result is a tensor of 2 elements. def f(x)";
    explains(
        Toy,
        "def f(x) { return x; } def main() { print(|f([1, 2]) @ 1 - 1); }",
        "A function of this program. def f(x)",
    );
    explains(Toy, "def f(x) { return x; } def main() { print(|f([1, 2]) * range(2)); }", call);
    let member = format!("{STRUCTS} def main() {{ Pair p = {{[[1]], {{2}}}}; print([[3]] + p.le|ft); }}");
    explains(Toy, &member, "A member of `Pair`. It is a 1x1 tensor.");
    explains(Toy, "def main() { # pr|int", "");
}

#[test]
fn mlir_explains_ops_values_and_symbols() {
    let text = |call: &str| format!("func.func @f(%x: f32) {{\n  {call} : (f32) -> ()\n  return\n}}");
    explains(Mlir, &text("call @f(|%x)"), "It has the type `f32`, and is defined by: func.func @f(%x: f32)");
    explains(Mlir, &text("call @|f(%x)"), "It is defined by: func.func @f(%x: f32)");
    let (source, offset) = caret(&text("ca|ll @f(%x)"));
    assert_eq!(
        explain(&Program::new(&source, Mlir, Vec::new()), offset).unwrap().doc.summary,
        crate::dialects::func::CALL.summary
    );
}

#[test]
fn no_offset_of_any_text_is_too_much() {
    let (ops, text) = (catalog::catalog().ops, "}} é😀 . %a.b @ def struct { s.t. \"%\n^b(%c): { a = } # x");
    for (language, offset) in [Toy, Mlir].into_iter().flat_map(|it| (0..70).map(move |offset| (it, offset))) {
        let Completions { range, .. } = complete(text, language, offset, true, &ops);
        assert!(range.from <= range.to && range.to as usize <= text.encode_utf16().count());
        assert!(explain(&Program::new(text, language, Vec::new()), offset).is_none_or(|it| it.range == range));
    }
}
