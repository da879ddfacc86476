//! A diagnostic as the page shows it.

use crate::diagnostic::Fix;
use crate::diagnostic::{Diagnostic, Severity};
use crate::ir::Context;
use crate::limits;
use crate::source::Language;
use crate::source::{TextRange, Utf16Index};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Problem {
    pub severity: Severity,
    pub message: String,
    pub range: TextRange,
    /// Its place is in the TableGen, and not in the program.
    pub is_in_td: bool,
    pub line: u32,
    pub column: u32,
    pub notes: Vec<Problem>,
    /// The stage whose pass reported it.
    pub stage: Option<usize>,
    /// Which of that stage's hazards it tells of.
    pub hazard: Option<usize>,
    pub fix: Option<QuickFix>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum QuickFix {
    /// A label for its button, and the whole source afterwards.
    Replace {
        label: String,
        source: String,
    },
    SwitchTo(Language),
}

fn quick_fix(text: &str, fix: &Fix) -> QuickFix {
    match fix {
        Fix::SwitchTo(language) => QuickFix::SwitchTo(*language),
        Fix::Replace(label, edits) => {
            let mut source = String::new();
            let mut done = 0;
            for (span, new) in edits {
                source.extend([&text[done..span.start as usize], new]);
                done = span.end as usize;
            }
            QuickFix::Replace { label: (*label).into(), source: source + &text[done..] }
        }
    }
}

pub(crate) fn problem(cx: &Context, utf16: &Utf16Index, diagnostic: &Diagnostic, stage: Option<usize>) -> Problem {
    let attached = cx.tablegen.locate(diagnostic.span).map(|(attachment, span)| (&attachment.file, span));
    let (file, span) = attached.unwrap_or((&cx.source, diagnostic.span));
    let (line, column) = file.line_and_column(span.start);
    Problem {
        severity: diagnostic.severity,
        message: diagnostic.message.clone(),
        range: TextRange::of(
            file.first_line_of(span),
            attached.map(|_| Utf16Index::new(&file.text)).as_ref().unwrap_or(utf16),
        ),
        is_in_td: attached.is_some(),
        line,
        column,
        notes: diagnostic.notes.iter().map(|note| problem(cx, utf16, note, stage)).collect(),
        stage,
        hazard: None,
        fix: diagnostic.fix.as_ref().filter(|_| attached.is_none()).map(|fix| quick_fix(&file.text, fix)),
    }
}

/// Parsers and passes stop reporting at a limit, so a list that long may not be whole.
pub(crate) fn limit_note(reported: usize, stage: Option<usize>) -> Option<Problem> {
    (reported >= limits::REPORTED_ERRORS).then(|| Problem {
        severity: Severity::Note,
        message: format!("at most {} are listed, so there may be more", limits::REPORTED_ERRORS),
        stage,
        ..Problem::default()
    })
}
