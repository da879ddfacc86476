//! Toy's names.

use super::outline::{Declared, Item, Outline};
use super::{NameDoc, OpDoc, value_named};
use crate::source::Span;
use crate::toy::lexer::{TokenKind, tokens};
use crate::toy::{Generated, shapes_of};
use rustc_hash::FxHashSet;

/// A name, what it does, and an example.
type Row = (&'static str, &'static str, &'static str);

const ITEM_KEYWORDS: [Row; 2] = [
    ("def", "Defines a function. It takes tensors of any shape.", "def square(x) { return x * x; }"),
    ("struct", "Defines a type that bundles tensors or other structs.", "struct Layer { var weight; var bias; }"),
];
const STATEMENT_KEYWORDS: [Row; 2] = [
    (
        "var",
        "Declares a variable, which lasts to the end of its body and keeps its shape. A shape after the name reshapes the value.",
        "var m<2, 2> = [1, 2, 3, 4];",
    ),
    ("return", "Ends the function, and hands back a value if one follows.", "return a + b;"),
];
/// These and the next two are keywords only where a name cannot stand.
const BLOCK_KEYWORDS: [Row; 3] = [
    ("if", "Runs its body if a comparison of two scalars holds. It becomes a `toy.if`.", "if (a < b) { a = b; }"),
    (
        "while",
        "Runs its body for as long as a comparison of two scalars holds. It becomes a `toy.while`.",
        "while (sum(v) > 1) { v = v / 2; }",
    ),
    (
        "for",
        "Runs its body a fixed number of times, counting from 0. It becomes a `toy.for`.",
        "for i in range(10) { total = total + i; }",
    ),
];
const ELSE: Row = (
    "else",
    "Runs its body if the condition of the `if` before it fails.",
    "if (a < b) { print(a); } else { print(b); }",
);
const IN: Row =
    ("in", "Stands between the variable of a `for` and its number of iterations.", "for i in range(10) { print(i); }");
const BUILTINS: [Row; 5] = [
    ("print", "Prints a tensor, one row a line. It becomes a `toy.print`.", "print(a);"),
    (
        "transpose",
        "Reverses the dimensions, so that rows become columns. It becomes a `toy.transpose`.",
        "transpose(a)",
    ),
    ("matmul", "The matrix product, also written `a @ b`. It becomes a `toy.matmul`.", "matmul(a, b)"),
    ("sum", "Adds up all elements, to give a scalar. It becomes a `toy.sum`.", "sum(a)"),
    ("range", "A tensor of these sizes that holds 0, 1, 2 and so on. It becomes a `toy.range`.", "range(2, 3)"),
];

pub(super) fn candidates(source: &str, word: Span, ops: &[OpDoc]) -> Vec<NameDoc> {
    use TokenKind::*;
    if is_no_name(source, word) {
        return Vec::new();
    }
    let outline = Outline::new(source);
    let item = outline.item_at(word);
    let before = outline.before(word);
    let in_item = before.clone().take_while(|(kind, _)| !matches!(kind, Def | Struct));
    let depth: i32 = in_item.map(|(_, text)| i32::from(text == "{") - i32::from(text == "}")).sum();
    let items = |is_struct| outline.items.iter().filter(move |item| item.is_struct == is_struct).map(item_doc);
    let previous = before.clone().next().map_or(End, |(kind, _)| kind);
    // The last few tokens of the statement so far, nearest first.
    let statement: Vec<_> =
        before.clone().map(|(_, text)| text).take_while(|text| !matches!(*text, ";" | "{" | "}")).take(4).collect();
    match (item, previous) {
        (_, Identifier) if depth > 0 && statement[..] == ["else"] => rows(&BLOCK_KEYWORDS[..1], "keyword").collect(),
        (_, Identifier) if depth > 0 && matches!(statement[..], [_, "for"]) => rows(&[IN], "keyword").collect(),
        (_, Identifier) if matches!(statement[..], ["in", _, "for"]) => {
            rows(&BUILTINS, "builtin").filter(|doc| doc.name == "range").collect()
        }
        // What follows these is a new name.
        (_, Def | Struct | Var | Identifier | Number) => Vec::new(),
        (_, Punctuation('.')) => members(&outline, word).collect(),
        (Some(_), Punctuation('(' | ',')) if depth <= 0 => items(true).collect(),
        (Some(item), _) if depth > 0 && item.is_struct => {
            rows(&STATEMENT_KEYWORDS[..1], "keyword").chain(items(true)).collect()
        }
        (Some(item), _) if depth > 0 => {
            let usable = item.declared.iter().rev().filter(|declared| declared.is_in_scope(word));
            let mut names: Vec<_> = usable.map(|declared| declared_doc(declared, item)).collect();
            let mut seen = FxHashSet::default();
            names.retain(|doc| seen.insert(doc.name.clone()));
            if statement.is_empty() {
                // A variable goes before these, because an assignment starts with one.
                names.extend(rows(&BLOCK_KEYWORDS, "keyword"));
                names.splice(..0, rows(&STATEMENT_KEYWORDS, "keyword"));
                if previous == Punctuation('}') && outline.follows_if(word) {
                    names.splice(..0, rows(&[ELSE], "keyword"));
                }
                names.extend(items(true));
            }
            names.extend(items(false).filter(|doc| doc.name != item.name && doc.name != "main"));
            let is_hidden = |doc: &NameDoc| outline.items.iter().any(|item| item.name == doc.name);
            names.extend(builtins(ops).filter(|doc| !is_hidden(doc)));
            names
        }
        _ => rows(&ITEM_KEYWORDS, "keyword").collect(),
    }
}

pub(super) fn explain(
    source: &str,
    word: Span,
    ops: &[OpDoc],
    compiled: impl Fn() -> Option<Generated>,
) -> Option<NameDoc> {
    let name = &source[word.range()];
    let outline = Outline::new(source);
    if name.is_empty() || is_no_name(source, word) {
        return None;
    }
    if outline.is_keyword(word) {
        return rows(&BLOCK_KEYWORDS, "keyword").chain(rows(&[ELSE, IN], "keyword")).find(|doc| doc.name == name);
    }
    let is_call = source[word.end as usize..].trim_start().starts_with('(');
    let is_member = outline.before(word).next().is_some_and(|(_, text)| text == ".");
    let local = outline.item_at(word).filter(|_| !is_call).into_iter();
    let local = local.flat_map(|item| item.declared.iter().map(move |declared| declared_doc(declared, item)));
    let mut doc = match is_member {
        true => members(&outline, word).find(|doc| doc.name == name),
        false => (local.chain(outline.items.iter().map(item_doc)).chain(builtins(ops)))
            .chain(rows(&ITEM_KEYWORDS, "keyword").chain(rows(&STATEMENT_KEYWORDS, "keyword")))
            .find(|doc| doc.name == name),
    }?;
    let is_variable = doc.example.is_empty() && !is_member;
    let shapes = compiled().and_then(|generated| {
        let ir = &generated.ir;
        let is_its_op = |&op: &_| if is_member { ir.span(op).end == word.end } else { ir.span(op).start == word.start };
        let op = ir.all_ops().into_iter().find(is_its_op).filter(|_| is_member || is_call);
        let value = if is_variable { value_named(&generated, word) } else { ir.results(op?).first().copied() };
        Some(shapes_of(ir, value?))
    });
    let subject = if is_call { "This call's result" } else { "It" };
    let sentence = match shapes.as_deref() {
        None | Some([]) => String::new(),
        Some([shape]) => format!(" {subject} is {shape}."),
        Some(shapes) => format!(" {subject} is {}, depending on the caller.", shapes.join(" or ")),
    };
    doc.summary += &sentence;
    Some(doc)
}

/// The word is part of a comment or a number.
fn is_no_name(source: &str, word: Span) -> bool {
    let around = tokens(source).take_while(|token| token.span.start <= word.start).last();
    around.is_some_and(|it| matches!(it.kind, TokenKind::Comment | TokenKind::Number) && word.start <= it.span.end)
}

fn rows(rows: &[Row], detail: &str) -> impl Iterator<Item = NameDoc> {
    rows.iter().map(move |(name, summary, example)| NameDoc::new(name, detail, summary, example))
}

/// With the learner's Toy ops, which are called as those are.
fn builtins(ops: &[OpDoc]) -> impl Iterator<Item = NameDoc> {
    let own = |op: &OpDoc| {
        Some(NameDoc::new(op.name.strip_prefix("toy.").filter(|_| op.is_own)?, "your op", &op.summary, ""))
    };
    rows(&BUILTINS, "builtin").chain(ops.iter().filter_map(own))
}

fn members(outline: &Outline, word: Span) -> impl Iterator<Item = NameDoc> {
    let owners = outline.owners(word).into_iter();
    owners.flat_map(|owner| owner.declared.iter().map(move |member| declared_doc(member, owner)))
}

fn item_doc(item: &Item) -> NameDoc {
    let listed = item.declared.iter().filter(|declared| item.is_struct || declared.is_parameter);
    let show = |declared: &Declared| match (declared.struct_name, item.is_struct) {
        (Some(ty), false) => format!("{ty} {}", declared.name),
        (None, false) => declared.name.into(),
        (ty, true) => format!("{} {};", ty.unwrap_or("var"), declared.name),
    };
    let name = item.name;
    let listed = listed.map(show).collect::<Vec<_>>();
    let summary = if name == "main" { "The program starts here." } else { "A function of this program." };
    match item.is_struct {
        true => NameDoc::new(
            name,
            "struct",
            "A type of this program.",
            &format!("struct {name} {{ {} }}", listed.join(" ")),
        ),
        false => NameDoc::new(name, "function", summary, &format!("def {name}({})", listed.join(", "))),
    }
}

fn declared_doc(declared: &Declared, owner: &Item) -> NameDoc {
    let kind = match declared.is_parameter {
        _ if owner.is_struct => "member",
        true => "parameter",
        false => "variable",
    };
    let ty = declared.struct_name.map(|name| format!(" It is a `{name}`.")).unwrap_or_default();
    NameDoc::new(declared.name, kind, &format!("A {kind} of `{}`.{ty}", owner.name), "")
}
