//! What a lesson's link asks of the playground: `show chain; at canonicalize; step EraseDeadOp 2; select a * b`.

use crate::formats::{Bookmark, PassEntry, Program, SavedPosition, SavedSelection, SavedStep};
use crate::formats::{format_pipeline, parse_pipeline};
use crate::source::{TextRange, Utf16Index};

/// Clauses between semicolons, each a keyword and its argument. The first names a program.
#[derive(Clone, Copy)]
pub(crate) struct Clauses<'a>(pub &'a str);

impl<'a> Clauses<'a> {
    pub fn iter(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let clauses = self.0.split(';').map(str::trim).filter(|clause| !clause.is_empty());
        clauses.map(|clause| clause.split_once(' ').map_or((clause, ""), |(keyword, rest)| (keyword, rest.trim())))
    }

    pub fn subject(self) -> &'a str {
        self.iter().next().map_or("", |(_, name)| name)
    }

    pub fn get(self, keyword: &str) -> Option<&'a str> {
        self.iter().find(|(other, _)| *other == keyword).map(|(_, argument)| argument)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cue {
    pub program: Program,
    pub bookmark: Bookmark,
    /// Of two that exclude each other, the later holds.
    pub views: Vec<View>,
}

/// Something to open that is not on show by default.
#[derive(Clone, Debug, PartialEq)]
pub enum View {
    Iterations,
    Dependences,
    Memory,
    /// Both count from 0.
    Lanes {
        transfer: usize,
        run: usize,
    },
    ControlFlow,
    Dominators,
    Plain,
    Generic,
    Exact,
    Llvm,
    Wasm,
    WhyNot,
    Lowering,
    Passes,
    Pattern,
    Measure,
    TableGen,
    /// The search of a log, with its query.
    Find(String),
    /// The one that a phone shows.
    Pane(Pane),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pane {
    Source,
    Ir,
    Graph,
    Output,
}

static PLAIN_VIEWS: [(&str, &str, View); 20] = [
    ("open", "iterations", View::Iterations),
    ("open", "dependences", View::Dependences),
    ("open", "memory", View::Memory),
    ("open", "control-flow", View::ControlFlow),
    ("open", "dominators", View::Dominators),
    ("open", "plain", View::Plain),
    ("open", "generic", View::Generic),
    ("open", "exact", View::Exact),
    ("open", "llvm", View::Llvm),
    ("open", "wasm", View::Wasm),
    ("open", "why-not", View::WhyNot),
    ("open", "lowering", View::Lowering),
    ("open", "passes", View::Passes),
    ("open", "pattern", View::Pattern),
    ("open", "measure", View::Measure),
    ("open", "tablegen", View::TableGen),
    ("pane", "source", View::Pane(Pane::Source)),
    ("pane", "ir", View::Pane(Pane::Ir)),
    ("pane", "graph", View::Pane(Pane::Graph)),
    ("pane", "output", View::Pane(Pane::Output)),
];

impl Cue {
    pub(super) fn new(mut program: Program, clauses: Clauses) -> Result<Cue, String> {
        if let Some(passes) = clauses.get("passes") {
            program.passes = parse_pipeline(passes)?;
        }
        if let Some(chunk) = clauses.get("chunk") {
            program.chunk = Some(from_one(chunk)?);
        }
        program.has_slots |= clauses.get("slots").is_some();
        let position = Some(position(clauses, &program.passes)?);
        let bookmark = Bookmark { position, selection: selection(clauses, &program.source)? };
        let mut views = Vec::new();
        for (keyword, argument) in clauses.iter().skip(1) {
            views.push(match (keyword, &argument.split_whitespace().collect::<Vec<_>>()[..]) {
                ("passes" | "chunk" | "slots" | "at" | "step" | "select" | "span" | "op" | "expect", _) => continue,
                ("find", _) => View::Find(argument.into()),
                ("open", ["lanes", transfer, run]) => {
                    View::Lanes { transfer: from_one(transfer)?, run: from_one(run)? }
                }
                _ => {
                    let known = PLAIN_VIEWS.iter().find(|known| (known.0, known.1) == (keyword, argument));
                    known.ok_or_else(|| format!("the clause `{keyword} {argument}` means nothing"))?.2.clone()
                }
            });
        }
        Ok(Cue { program, bookmark, views })
    }

    /// The clauses that lead here from a program of the lesson that has the same text.
    pub(super) fn clauses_from(&self, own: &Program) -> Vec<String> {
        let program = &self.program;
        let passes = format_pipeline(&program.passes);
        let mut clauses = Vec::new();
        clauses
            .extend((passes != format_pipeline(&own.passes)).then(|| format!("passes {passes}").trim_end().to_owned()));
        clauses.extend((program.has_slots && !own.has_slots).then(|| "slots".into()));
        clauses.extend(program.chunk.map(|chunk| format!("chunk {}", chunk + 1)));
        match &self.bookmark.position {
            None | Some(SavedPosition::Input) => {}
            Some(SavedPosition::Ast) => clauses.push("at ast".into()),
            Some(SavedPosition::End) => clauses.push("at end".into()),
            Some(SavedPosition::Pass { index, .. }) if program.is_log() => {
                clauses.push(format!("at stage {}", index + 2))
            }
            Some(SavedPosition::Pass { index, step }) => {
                let names: Vec<_> = program.passes.iter().filter(|pass| pass.enabled).map(|pass| &pass.name).collect();
                if let Some(name) = names.get(*index) {
                    clauses.push(format_numbered("at", name, names[..*index].iter().filter(|it| *it == name).count()));
                    clauses.extend(step.iter().map(|step| format_numbered("step", &step.pattern, step.occurrence)));
                }
            }
        }
        if let Some(selection) = &self.bookmark.selection {
            clauses.push(format_span(selection.span, &program.source));
            clauses.extend(selection.op.iter().map(|op| format_numbered("op", op, selection.ordinal)));
        }
        clauses.extend(self.views.iter().filter_map(|view| match view {
            View::Find(query) => Some(format!("find {}", query.replace(';', " "))),
            View::Lanes { transfer, run } => Some(format!("open lanes {} {}", transfer + 1, run + 1)),
            _ => {
                PLAIN_VIEWS.iter().find(|known| known.2 == *view).map(|(keyword, name, _)| format!("{keyword} {name}"))
            }
        }));
        clauses
    }
}

fn position(clauses: Clauses, passes: &[PassEntry]) -> Result<SavedPosition, String> {
    let step = clauses.get("step").map(numbered).transpose()?;
    let step = step.map(|(pattern, occurrence)| SavedStep { pattern: pattern.into(), occurrence });
    Ok(match (numbered(clauses.get("at").unwrap_or("input"))?, step) {
        (("ast", _), None) => SavedPosition::Ast,
        (("input", _), None) => SavedPosition::Input,
        (("end", _), None) => SavedPosition::End,
        // A log names its passes only in its text.
        (("stage", 0), None) => SavedPosition::Input,
        (("stage", stage), None) => SavedPosition::Pass { index: stage - 1, step: None },
        (("ast" | "input" | "end" | "stage", _), Some(_)) => {
            return Err("a `step` needs an `at` that names its pass".into());
        }
        ((name, nth), step) => {
            let index = (0..passes.len()).filter(|&index| passes[index].name == name).nth(nth);
            SavedPosition::Pass { index: index.ok_or_else(|| format!("`{name}` is not among the passes"))?, step }
        }
    })
}

fn selection(clauses: Clauses, source: &str) -> Result<Option<SavedSelection>, String> {
    let span = match (clauses.get("select"), clauses.get("span")) {
        (Some(text), _) => first_place(text, source).ok_or_else(|| format!("the program has no `{text}`"))?,
        (None, Some(ends)) => {
            let range = ends.split_once(' ').and_then(|(from, to)| from.parse().ok().zip(to.parse().ok()));
            let range = range.filter(|(from, to)| from <= to).map(|(from, to)| TextRange { from, to });
            range.ok_or_else(|| format!("`{ends}` is no start and end of a span"))?
        }
        (None, None) => return Ok(None),
    };
    let op = clauses.get("op").map(numbered).transpose()?;
    let (op, ordinal) = op.map_or((None, 0), |(name, ordinal)| (Some(name.into()), ordinal));
    Ok(Some(SavedSelection { span, op, ordinal, value: None }))
}

fn first_place(text: &str, source: &str) -> Option<TextRange> {
    let (before, _) = source.split_once(text)?;
    let [from, length] = [before, text].map(|text| text.encode_utf16().count() as u32);
    Some(TextRange { from, to: from + length })
}

/// By its text where a clause can hold that, since text outlasts an edit of the program.
fn format_span(range: TextRange, source: &str) -> String {
    let text = source.get(range.span(&Utf16Index::new(source)).range()).unwrap_or_default();
    let fits = !text.is_empty() && text.trim() == text && !text.contains([';', '\n', '`', '&', '\\']);
    match fits && first_place(text, source) == Some(range) {
        true => format!("select {text}"),
        false => format!("span {} {}", range.from, range.to),
    }
}

/// A name, and which of that name: `cse` is the first, and `cse 2` the second.
fn numbered(argument: &str) -> Result<(&str, usize), String> {
    argument.split_once(' ').map_or(Ok((argument, 0)), |(name, number)| Ok((name, from_one(number)?)))
}

fn format_numbered(keyword: &str, name: &str, index: usize) -> String {
    if index == 0 { format!("{keyword} {name}") } else { format!("{keyword} {name} {}", index + 1) }
}

fn from_one(number: &str) -> Result<usize, String> {
    let index = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    index.ok_or_else(|| format!("`{number}` is no number from 1 up"))
}
