//! Stages that are text in another language: LLVM IR and WebAssembly. Each is written from the IR of an ordinary
//! stage, and only when it is asked for. Its lines keep their ops, so the selection reaches into it.

use super::{Line, Mention};
use crate::backends;
use crate::backends::wasm::{self, WasmChecks};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::as_sentence;
use crate::dialects::llvm;
use crate::ir::{Ir, Op, Traits, Value};
use crate::passes::scf_to_cf;
use crate::session::{Session, StageStatus};
use crate::source::{Span, TextRange, Utf16Index};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TextKind {
    Llvm,
    Wasm,
}

impl TextKind {
    pub fn name(self) -> &'static str {
        match self {
            TextKind::Llvm => "LLVM IR",
            TextKind::Wasm => "WebAssembly",
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            TextKind::Llvm => {
                "LLVM's own language, which `lli` runs. Each op of the LLVM dialect is one line, but constants are \
                 written where they are used, and a block's argument becomes a `phi`."
            }
            TextKind::Wasm => {
                "The code that a browser runs, as text. Loops stay loops, indices become addresses, and vectors \
                 become SIMD instructions of 128 bits."
            }
        }
    }
}

/// A text that this compilation can give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TextStage {
    pub kind: TextKind,
    /// The stage whose IR it is written from.
    pub from: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TextView {
    /// Colour them with [`highlight_text`](super::highlight_text).
    pub lines: Vec<Line>,
    /// Why there are none.
    pub reason: Option<String>,
}

/// This is asked after every edit, so it looks only at each module's symbols.
pub(crate) fn available(session: &Session) -> Vec<TextStage> {
    [TextKind::Llvm, TextKind::Wasm]
        .into_iter()
        .filter_map(|kind| Some(TextStage { kind, from: source_stage(session, kind)? }))
        .collect()
}

fn source_stage(session: &Session, kind: TextKind) -> Option<usize> {
    let ran = |&stage: &usize| !matches!(session.stages[stage].status, StageStatus::Failed | StageStatus::NotReached);
    let symbols = |stage: usize| {
        let ir = &*session.stages[stage].ir;
        ir.children(ir.module()).map(move |op| (ir, op))
    };
    let is_llvm = |(ir, op)| llvm::is_llvm(ir, op);
    let is_main = |(ir, op): (&Ir, Op)| ir.has(op, Traits::FUNCTION) && ir.symbol_text(op) == ir.entry_name();
    let mut stages = (session.input_stage..session.stages.len()).rev();
    match kind {
        TextKind::Llvm => {
            stages.next().filter(ran).filter(|&last| symbols(last).next().is_some() && symbols(last).all(is_llvm))
        }
        TextKind::Wasm => stages
            .filter(ran)
            .find(|&stage| !symbols(stage).any(is_llvm) && !has_lost_its_loops(session, stage))
            .filter(|&stage| symbols(stage).any(is_main)),
    }
}

/// WebAssembly has structured loops, so it is written from before they become branches.
fn has_lost_its_loops(session: &Session, stage: usize) -> bool {
    session.stages[..=stage].iter().any(|it| it.status == StageStatus::Changed && it.name == scf_to_cf::PASS.name)
}

pub(crate) fn view(session: &Session, kind: TextKind) -> Option<TextView> {
    let ir = &session.stages[source_stage(session, kind)?].ir;
    Some(match write(ir, kind) {
        Ok(lines) => TextView { lines, reason: None },
        Err(error) => {
            TextView {
                lines: Vec::new(),
                reason: Some(
                    error.notes.iter().fold(
                        format!("Line {}: {}.", ir.source.line(error.span.start), error.message),
                        |text, note| format!("{text} {}", as_sentence(&note.message)),
                    ),
                ),
            }
        }
    })
}

fn write(ir: &Ir, kind: TextKind) -> Result<Vec<Line>, Diagnostic> {
    let mut numbers = 1..;
    let mut begun = FxHashSet::default();
    let mut line = |text: String, op: Option<Op>, values: &[(Span, Value)]| {
        let index = Utf16Index::new(&text);
        let values = values
            .iter()
            .map(|&(span, value)| Mention { range: TextRange::of(span, &index), value: value.into() })
            .collect();
        // A label shares its op with the instruction below it, which is the one to explain on hover.
        let op_name = op
            .filter(|&op| !text.ends_with(':') && !text.contains(" = phi ") && begun.insert(op))
            .map(|op| ir.op_name(op).into());
        Line { number: numbers.next(), text, op: op.map(Into::into), op_name, values, ..Line::default() }
    };
    Ok(match kind {
        TextKind::Llvm => backends::llvm::export(ir)?.into_iter().map(|it| line(it.text, it.op, &it.values)).collect(),
        TextKind::Wasm => {
            wasm::compile(ir, WasmChecks::Fast)?.text().into_iter().map(|it| line(it.text, it.op, &[])).collect()
        }
    })
}
