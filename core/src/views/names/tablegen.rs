//! TableGen's names: those that includes bring, those of the text itself, and the fields that `let` sets.

use super::{Completions, Explanation, NameDoc};
use crate::load;
use crate::sort::SharedSort;
use crate::source::{Span, TextRange, Utf16Index};
use crate::tablegen::lexer::{Token, TokenKind, is_word_character, tokens};
use crate::tablegen::{self, comment_above, library};
use crate::views::OwnOpDoc;

/// Of the text that defines a name.
const MOST_CHARACTERS: usize = 220;

/// A name, what it does, and an example.
type Row = (&'static str, &'static str, &'static str);

const KEYWORDS: [Row; 5] = [
    ("def", "Defines a record: an op, a type, a pattern or a constraint.", "def Name : Pat<(…), (…)>;"),
    ("class", "Defines a template that several `def`s share.", "class Unary<string name> : Op<My_Dialect, name>;"),
    ("let", "Sets a field of the record.", "let summary = \"Doubles a number\";"),
    ("defvar", "Names a value.", "defvar Two = ConstantAttr<I32Attr, \"2\">;"),
    ("include", "Makes the names of one of MLIR's files known.", "include \"mlir/IR/PatternBase.td\""),
];
const FIELDS: [Row; 9] = [
    ("arguments", "The op's operands and attributes.", "let arguments = (ins I32:$input, I32Attr:$count);"),
    ("results", "The op's results.", "let results = (outs I32:$result);"),
    (
        "assemblyFormat",
        "How it is written after its name.",
        "let assemblyFormat = \"$input attr-dict `:` type($input)\";",
    ),
    ("summary", "One line on what it does, which a tooltip shows.", "let summary = \"Doubles a number\";"),
    ("description", "More on it, in Markdown. A function `meaning` in a `toy` or `mlir` fence runs the op.", ""),
    ("name", "What comes before the dot in the names of a dialect's ops.", "let name = \"calc\";"),
    ("mnemonic", "What comes after the dot in a type's name.", "let mnemonic = \"row\";"),
    ("parameters", "The integers and types that a type holds.", "let parameters = (ins \"int\":$length);"),
    ("cppNamespace", "Where the C++ of a real project would stand.", "let cppNamespace = \"::calc\";"),
];

/// All that an include can make known. The page gets them from the worker, since ops need their records.
pub(in crate::views) fn library_names() -> Vec<NameDoc> {
    let includes: String = library::FILES.iter().map(|(paths, _)| format!("include \"{}\"\n", paths[0])).collect();
    let (context, _) = load::open("", "");
    let signatures = tablegen::load_text(&context, &includes).signatures;
    let mut names = Vec::new();
    for (paths, text) in library::FILES {
        names.push(NameDoc::new(paths[0], "file", "Toyground knows it without reading it.", ""));
        for mut doc in defined_in(text).filter(|doc| !doc.name.starts_with('_')) {
            if let Some(signature) = signatures.iter().find(|signature| signature.def_name == doc.name) {
                let info = context.registry.info(context.registry.built_in(&signature.name));
                doc = NameDoc::new(&doc.name, "op", &format!("`{}`. {}", info.name, info.summary), &signature.as_dag());
            } else if doc.detail == "def" {
                doc.example.clear();
            } else {
                doc.example.truncate(doc.example.find(" : ").unwrap_or(doc.example.len()));
            }
            names.push(NameDoc { summary: format!("{} It comes with `{}`.", doc.summary, paths[0]), ..doc });
        }
    }
    names
}

fn defined_in(text: &str) -> impl Iterator<Item = NameDoc> {
    let all: Vec<_> = tokens(text).filter(|token| token.kind != TokenKind::Comment).collect();
    (1..all.len()).filter_map(move |at| {
        let [keyword, name] = [at - 1, at].map(|index| &text[all[index].span.range()]);
        let start = all[at - 1].span.start as usize;
        if !matches!(keyword, "def" | "class" | "defvar") || all[at].kind != TokenKind::Word {
            return None;
        }
        let end = all[at..].iter().find(|token| matches!(&text[token.span.range()], ";" | "{"));
        let head = text[start..end.map_or(text.len(), |token| token.span.start as usize)].split_whitespace();
        let head: String = head.flat_map(|word| word.chars().chain([' '])).take(MOST_CHARACTERS).collect();
        Some(NameDoc::new(name, keyword, &comment_above(text, start).join(" "), head.trim_end()))
    })
}

fn rows(rows: &[Row], detail: &str) -> Vec<NameDoc> {
    rows.iter().map(|(name, summary, example)| NameDoc::new(name, detail, summary, example)).collect()
}

/// What the editor knows beside the text.
#[derive(Clone, Copy)]
pub struct TableGenNames<'a> {
    pub library: &'a [NameDoc],
    pub own_ops: &'a [OwnOpDoc],
}

impl TableGenNames<'_> {
    /// As [`complete`](super::complete), where a name may be typed from its middle: `AddI` finds `Arith_AddIOp`.
    pub fn complete(self, text: &str, caret: u32, is_asked_for: bool) -> Completions {
        let utf16 = Utf16Index::new(text);
        let caret = text.floor_char_boundary(utf16.to_byte(caret) as usize);
        let (word, mut names) = self.candidates(text, caret);
        let typed = &text[word.start as usize..caret];
        let lowercase = typed.to_ascii_lowercase();
        names.retain(|doc| {
            doc.name.starts_with(typed) || typed.len() > 1 && doc.name.to_ascii_lowercase().contains(&lowercase)
        });
        names.shared_sort_by_key(|doc| !doc.name.starts_with(typed));
        if !is_asked_for && (typed.is_empty() || caret < word.end as usize || names.iter().any(|doc| doc.name == typed))
        {
            names.clear();
        }
        Completions { range: TextRange::of(word, &utf16), names }
    }

    /// `bindings` say what each `$name` stands for in the step on show, and `pattern` where its pattern is.
    pub fn explain(
        self,
        text: &str,
        offset: u32,
        pattern: Option<TextRange>,
        bindings: &[(String, String)],
    ) -> Option<Explanation> {
        let utf16 = Utf16Index::new(text);
        let at = utf16.to_byte(offset);
        let is_name = |token: &Token| matches!(token.kind, TokenKind::Word | TokenKind::Variable);
        let word = tokens(text).filter(is_name).find(|token| token.span.contains(Span::at(at)))?.span;
        let name = &text[word.range()];
        let bound = bindings
            .iter()
            .find(|(other, _)| other == name)
            .filter(|_| pattern.is_some_and(|it| (it.from..it.to).contains(&offset)));
        let doc = match bound {
            Some((_, value)) => NameDoc::new(name, "in this step", &format!("It stands for {value}."), ""),
            None => {
                let is_field = text[..word.start as usize].trim_end().ends_with("let");
                let known = if is_field {
                    rows(&FIELDS, "field")
                } else {
                    [self.records(text), rows(&KEYWORDS, "keyword")].concat()
                };
                known.into_iter().find(|doc| doc.name == name)?
            }
        };
        Some(Explanation { range: TextRange::of(word, &utf16), doc })
    }

    /// With the text that a chosen one replaces.
    fn candidates(self, text: &str, caret: usize) -> (Span, Vec<NameDoc>) {
        let start = text[..caret].trim_end_matches(is_word_character).len();
        let start = start - usize::from(text[..start].ends_with('$'));
        let word = Span::new(start, text.len() - text[caret..].trim_start_matches(is_word_character).len());
        let before: Vec<_> = tokens(text).take_while(|token| (token.span.start as usize) < start).collect();
        let written = |back: usize| before.iter().nth_back(back).map_or("", |token| &text[token.span.range()]);
        // The caret is in a string or a comment.
        if let Some(around) = before.last().filter(|last| {
            last.span.end as usize > start || last.span.end as usize == start && last.kind == TokenKind::Comment
        }) {
            let is_path = written(1) == "include" && written(0).starts_with('"');
            let path = Span::new(
                around.span.start as usize + 1,
                caret.max(around.span.end as usize - usize::from(around.kind == TokenKind::String)),
            );
            let files = self.library.iter().filter(|doc| doc.detail == "file" && is_path).cloned().collect();
            return (if is_path { path } else { word }, files);
        }
        let names = match written(0) {
            _ if text[start..].starts_with('$') => {
                let in_def =
                    before.iter().rev().take_while(|token| !matches!(&text[token.span.range()], "def" | "class"));
                let mut names: Vec<_> =
                    in_def.filter(|it| it.kind == TokenKind::Variable).map(|it| &text[it.span.range()]).collect();
                names.shared_sort();
                names.dedup();
                names
                    .into_iter()
                    .map(|name| NameDoc::new(name, "name", "It is bound earlier in this `def`.", ""))
                    .collect()
            }
            "def" | "class" | "defvar" => Vec::new(),
            "let" => rows(&FIELDS, "field"),
            last if matches!(last, "" | ";" | "{" | "}") || written(1) == "include" || last.starts_with("//") => {
                rows(&KEYWORDS, "keyword")
            }
            last => {
                let mut names = self.records(&text[..start]);
                names.shared_sort_by_key(|doc| last == "(" && doc.detail != "op");
                names
            }
        };
        (word, names)
    }

    /// The text's own come first.
    fn records(self, text: &str) -> Vec<NameDoc> {
        let with_docs = |doc: NameDoc| match self.own_ops.iter().find(|op| op.def_name == doc.name) {
            Some(op) => NameDoc::new(&doc.name, "op", &format!("`{}`. {}", op.brief.name, op.brief.summary), &op.dag),
            None => doc,
        };
        defined_in(text).map(with_docs).chain(self.library.iter().filter(|doc| doc.detail != "file").cloned()).collect()
    }
}
