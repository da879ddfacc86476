use crate::shared::Shared;
use std::ops::Deref;
use toyground_core::playground::{IrView, Line, LoopsView, TextView};

/// The lines of a view. They can be tens of thousands, so they are neither copied nor compared.
#[derive(Clone, PartialEq)]
pub enum Lines {
    Ir(Shared<IrView>),
    /// The left side of a comparison.
    OtherIr(Shared<IrView>),
    Text(Shared<TextView>),
    Loops(Shared<LoopsView>),
}

impl Deref for Lines {
    type Target = [Line];

    fn deref(&self) -> &[Line] {
        match self {
            Lines::Ir(view) => &view.lines,
            Lines::OtherIr(view) => &view.other_lines,
            Lines::Text(view) => &view.lines,
            Lines::Loops(view) => &view.lines,
        }
    }
}
