//! Diagnostics as a terminal shows them: `FILE:LINE:COL: error: MESSAGE`, the source line, and a caret.

use crate::diagnostic::{Diagnostic, Severity};
use crate::ir::Context;
use crate::source::{SourceFile, Span};

/// A long line is cut to this many characters on either side of the caret.
const CONTEXT: usize = 80;

/// Any number of diagnostics, ready to print. Each line ends with a newline.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report(Vec<Message>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub severity: Severity,
    /// Of the program, if it is about that.
    pub line: Option<u32>,
    pub text: String,
    /// With its place, its line of source and the caret.
    pub printed: String,
}

impl std::fmt::Display for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.iter().try_for_each(|message| f.write_str(&message.printed))
    }
}

impl std::error::Error for Report {}

impl FromIterator<Report> for Report {
    fn from_iter<I: IntoIterator<Item = Report>>(reports: I) -> Report {
        Report(reports.into_iter().flat_map(|report| report.0).collect())
    }
}

impl Report {
    /// An error that has no place in the source.
    pub fn unlocated(message: &str) -> Report {
        Report(vec![Message::at("toyground", Severity::Error, message)])
    }

    /// An error about a file as a whole.
    pub fn about_file(name: &str, message: &str) -> Report {
        Report::about_line(name, 1, message)
    }

    pub fn about_line(name: &str, line: u32, message: &str) -> Report {
        Report(vec![Message::at(&format!("{name}:{line}:1"), Severity::Error, message)])
    }

    pub(super) fn warnings(texts: &[impl AsRef<str>]) -> Report {
        Report(texts.iter().map(|text| Message::at("toyground", Severity::Warning, text.as_ref())).collect())
    }

    pub fn messages(&self) -> &[Message] {
        &self.0
    }

    pub(super) fn new(cx: &Context, diagnostics: &[Diagnostic]) -> Report {
        let mut messages = Vec::new();
        for diagnostic in diagnostics.iter().flat_map(|diagnostic| std::iter::once(diagnostic).chain(&diagnostic.notes))
        {
            let attached = cx.tablegen.locate(diagnostic.span).map(|(attachment, span)| (&attachment.file, span));
            let (source, span) = attached.unwrap_or((&cx.source, diagnostic.span));
            let (line, column) = source.line_and_column(span.start);
            let mut message =
                Message::at(&format!("{}:{line}:{column}", source.name), diagnostic.severity, &diagnostic.message);
            message.line = attached.is_none().then_some(line);
            message.printed += &excerpt(source, line, span);
            messages.push(message);
        }
        Report(messages)
    }
}

impl Message {
    fn at(place: &str, severity: Severity, text: &str) -> Message {
        Message { severity, line: None, text: text.into(), printed: format!("{place}: {}: {text}\n", severity.name()) }
    }
}

fn excerpt(source: &SourceFile, line: u32, span: Span) -> String {
    let whole = source.line_span(line);
    let [start, end] = [span.start, span.end].map(|offset| offset.clamp(whole.start, whole.end));
    let part = |start, end| &source.text[Span { start, end }.range()];
    let before = part(whole.start, start);
    let after = part(start, whole.end);
    let skipped = before.chars().count().saturating_sub(CONTEXT);
    let visible = |c: char| if c.is_control() && c != '\t' { char::REPLACEMENT_CHARACTER } else { c };
    let before: String =
        (skipped > 0).then_some('…').into_iter().chain(before.chars().skip(skipped).map(visible)).collect();
    let after: String =
        after.chars().take(CONTEXT).map(visible).chain(after.chars().nth(CONTEXT).map(|_| '…')).collect();
    let padding: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
    let underline = "~".repeat(part(start, end).chars().take(CONTEXT).count().saturating_sub(1));
    format!("{before}{after}\n{padding}^{underline}\n")
}
