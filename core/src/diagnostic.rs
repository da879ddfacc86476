//! Messages about a place in the source.

use crate::source::Language;
use crate::source::Span;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Severity {
    #[default]
    Error,
    Warning,
    Remark,
    Note,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Remark => "remark",
            Severity::Note => "note",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    /// Code in it stands between backticks.
    pub message: String,
    pub notes: Vec<Diagnostic>,
    pub fix: Option<Box<Fix>>,
}

/// A change that mends the mistake, and others of its kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fix {
    /// A label for its button, and pieces of the source with their new text, in order.
    Replace(&'static str, Vec<(Span, String)>),
    SwitchTo(Language),
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Error, span, message: message.into(), notes: Vec::new(), fix: None }
    }

    pub fn remark(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Remark, ..Diagnostic::error(span, message) }
    }

    pub fn with_fix(self, fix: Fix) -> Diagnostic {
        Diagnostic { fix: Some(Box::new(fix)), ..self }
    }

    /// Whether the input may be right, and only lie outside what Toyground knows. All such messages have this word.
    pub fn is_unsupported(&self) -> bool {
        self.message.contains(" unsupported")
    }

    pub fn with_note(mut self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.notes.push(Diagnostic { severity: Severity::Note, ..Diagnostic::error(span, message) });
        self
    }
}

/// `1 op`, `2 ops`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The end of a message about an unknown name: the known name that it is a likely misspelling of, if there is one.
pub(crate) fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let tolerance = name.len() / 3;
    let similar = known.into_iter().filter(|other| name.len() < 64 && other.len().abs_diff(name.len()) <= tolerance);
    let closest = similar
        .map(|other| (strsim::osa_distance(&name.to_ascii_lowercase(), &other.to_ascii_lowercase()), other))
        .min();
    match closest {
        Some((distance, other)) if distance <= tolerance.min(2) => format!("; did you mean `{other}`?"),
        _ => String::new(),
    }
}

pub(crate) fn as_sentence(message: &str) -> String {
    let (first, rest) = message.split_at_checked(1).unwrap_or(("", message));
    format!("{}{rest}{}", first.to_ascii_uppercase(), if message.ends_with('?') { "" } else { "." })
}
