//! What a lesson's link asks of the playground: `show chain; at canonicalize; step EraseDeadOp 2; select a * b`.

use crate::state::{Document, Origin, OutputTab, PaneId, Panel};
use toyground_core::playground::*;

/// Clauses between semicolons, each a keyword and its argument. The first names a program.
#[derive(Clone, Copy)]
pub struct Clauses<'a>(pub &'a str);

impl<'a> Clauses<'a> {
    pub fn iter(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let clauses = self.0.split(';').map(str::trim).filter(|clause| !clause.is_empty());
        clauses.map(|clause| clause.split_once(' ').unwrap_or((clause, "")))
    }

    pub fn subject(self) -> &'a str {
        self.iter().next().map_or("", |(_, name)| name)
    }

    pub fn get(self, keyword: &str) -> Option<&'a str> {
        self.iter().find(|(other, _)| *other == keyword).map(|(_, argument)| argument)
    }
}

pub struct Cue {
    pub document: Document,
    pub bookmark: Bookmark,
    pub tab: Tab,
    pub print_options: PrintOptions,
    pub ir_mode: IrMode,
    pub text: Option<TextKind>,
    pub graph: GraphKind,
    pub panel: Option<Panel>,
    /// What to search a log for.
    pub query: String,
    pub output: OutputTab,
    pub shows_tablegen: bool,
    /// The pane that a phone shows, if it is not the one that the position suggests.
    pub pane: Option<PaneId>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Code,
    Iterations,
    Dependences,
    Memory,
    Lanes { transfer: usize, run: usize },
}

impl Cue {
    pub fn new(title: String, program: Program, own_passes: Option<&str>, clauses: Clauses) -> Result<Cue, String> {
        let passes = parse_pipeline(clauses.get("passes").or(own_passes).unwrap_or_default())?;
        let bookmark =
            Bookmark { position: Some(position(clauses, &passes)?), selection: selection(clauses, &program.source)? };
        let document = Document::new(title, Program { passes, ..program }, Origin::Provided);
        let (print_options, ir_mode, text, panel, output, pane) = Default::default();
        let mut cue = Cue {
            document,
            bookmark,
            tab: Tab::Code,
            print_options,
            ir_mode,
            text,
            panel,
            output,
            pane,
            shows_tablegen: false,
            graph: GraphKind::UseDef,
            query: String::new(),
        };
        for (keyword, argument) in clauses.iter().skip(1) {
            match (keyword, &argument.split(' ').collect::<Vec<_>>()[..]) {
                ("find", _) => (cue.panel, cue.query) = (Some(Panel::Find), argument.into()),
                // Only the tests read `expect`.
                ("passes" | "slots" | "at" | "step" | "select" | "op" | "expect", _) => {}
                ("open", ["iterations"]) => cue.tab = Tab::Iterations,
                ("open", ["dependences"]) => cue.tab = Tab::Dependences,
                ("open", ["memory"]) => cue.tab = Tab::Memory,
                ("open", ["lanes", transfer, run]) => {
                    cue.tab = Tab::Lanes { transfer: from_one(transfer)?, run: from_one(run)? }
                }
                ("open", ["control-flow"]) => (cue.graph, cue.pane) = (GraphKind::ControlFlow, Some(PaneId::Graph)),
                ("open", ["dominators"]) => (cue.graph, cue.pane) = (GraphKind::Dominators, Some(PaneId::Graph)),
                ("open", ["plain"]) => cue.ir_mode = IrMode::Plain,
                ("open", ["generic"]) => cue.print_options.generic = true,
                ("open", ["exact"]) => cue.print_options.exact = true,
                ("open", ["llvm"]) => cue.text = Some(TextKind::Llvm),
                ("open", ["wasm"]) => cue.text = Some(TextKind::Wasm),
                ("open", ["why-not"]) => cue.panel = Some(Panel::WhyNot),
                ("open", ["lowering"]) => cue.panel = Some(Panel::Lowering),
                ("open", ["passes"]) => cue.panel = Some(Panel::Pipeline),
                ("open", ["measure"]) => (cue.output, cue.pane) = (OutputTab::Measure, Some(PaneId::Output)),
                ("pane", ["source"]) => cue.pane = Some(PaneId::Source),
                ("open", ["tablegen"]) => cue.shows_tablegen = true,
                ("open", ["pattern"]) => cue.panel = Some(Panel::Pattern),
                ("pane", ["ir"]) => cue.pane = Some(PaneId::Ir),
                ("pane", ["graph"]) => cue.pane = Some(PaneId::Graph),
                ("pane", ["output"]) => cue.pane = Some(PaneId::Output),
                _ => return Err(format!("`{keyword} {argument}` means nothing")),
            }
        }
        // Beside a tab, the IR shows which ops are at work, and all that a pass added would drown that.
        if cue.tab != Tab::Code {
            cue.ir_mode = IrMode::Plain;
        }
        Ok(cue)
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
        ((name, nth), step) => {
            let index = (0..passes.len()).filter(|&index| passes[index].name == name).nth(nth);
            SavedPosition::Pass { index: index.ok_or_else(|| format!("`{name}` is not among the passes"))?, step }
        }
    })
}

fn selection(clauses: Clauses, source: &str) -> Result<Option<SavedSelection>, String> {
    let Some(text) = clauses.get("select") else { return Ok(None) };
    let (before, _) = source.split_once(text).ok_or_else(|| format!("the program has no `{text}`"))?;
    let [from, length] = [before, text].map(|text| text.encode_utf16().count() as u32);
    let op = clauses.get("op").map(numbered).transpose()?;
    let (op, ordinal) = op.map_or((None, 0), |(name, ordinal)| (Some(name.into()), ordinal));
    Ok(Some(SavedSelection { span: TextRange { from, to: from + length }, op, ordinal, value: None }))
}

/// A name, and which of that name: `cse` is the first, and `cse 2` the second.
fn numbered(argument: &str) -> Result<(&str, usize), String> {
    argument.split_once(' ').map_or(Ok((argument, 0)), |(name, number)| Ok((name, from_one(number)?)))
}

fn from_one(number: &str) -> Result<usize, String> {
    let index = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    index.ok_or_else(|| format!("`{number}` is no number from 1 up"))
}
