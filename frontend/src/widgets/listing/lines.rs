use crate::shared::Shared;
use std::ops::Deref;
use toyground_core::playground::FactsView;
use toyground_core::playground::{Changes, IrView, Line, LoopsView, TextView};

/// The lines of a view. They can be tens of thousands, so they are neither copied nor compared.
#[derive(Clone, PartialEq)]
pub enum Lines {
    Ir(Shared<IrView>),
    Text(Shared<TextView>),
    Loops(Shared<LoopsView>),
}

impl Lines {
    /// From left to right: the lines that these are compared with, if any, and these.
    pub(super) fn sides(&self) -> Vec<&[Line]> {
        match self {
            Lines::Ir(view) if !view.other_lines.is_empty() => vec![&view.other_lines, self],
            _ => vec![self],
        }
    }

    pub(super) fn facts(&self) -> Option<&FactsView> {
        if let Lines::Ir(view) = self { view.facts.as_ref() } else { None }
    }

    pub(super) fn changes(&self) -> Option<&Changes> {
        match self {
            Lines::Ir(view) => Some(&view.changes),
            Lines::Loops(view) => Some(&view.changes),
            Lines::Text(_) => None,
        }
    }
}

impl Deref for Lines {
    type Target = [Line];

    fn deref(&self) -> &[Line] {
        match self {
            Lines::Ir(view) => &view.lines,
            Lines::Text(view) => &view.lines,
            Lines::Loops(view) => &view.lines,
        }
    }
}
