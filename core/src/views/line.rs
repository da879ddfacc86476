//! One line of a listing.

use super::views;
use crate::ir::{Ir, Op, Value};
use crate::session::{OpId, ValueId};
use crate::source::{Span, TextRange, Utf16Index};
use crate::text::Listing;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

views! {
    /// Colour `text` with [`highlight`](super::highlight).
    pub struct Line {
        /// `None` for a removed line, and for the blank ones that align two sides.
        pub number: Option<u32>,
        pub text: String,
        pub change: Change,
        pub op: Option<OpId>,
        /// The op's full name, on its first line.
        pub op_name: Option<String>,
        /// On its first line too: Toyground does not know the op.
        pub is_opaque: bool,
        pub values: Vec<Mention>,
        /// The parts of a changed line that differ from its other version.
        pub emphasis: Vec<TextRange>,
        /// In the order of the text.
        pub elisions: Vec<Elision>,
        /// An analysis has not found that its block runs.
        pub is_idle: bool,
        pub bars: Vec<Bar>,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    #[default]
    Same,
    Added,
    Removed,
    /// It reads as it did, but its op was moved, rewired, made afresh, or found by a line of a script.
    Touched,
    /// No line of the IR, but a note where one has moved away.
    Vacated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mention {
    pub range: TextRange,
    pub value: ValueId,
}

/// The piece of a value's live range that lies beside one line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bar {
    pub value: ValueId,
    pub name: String,
    pub column: usize,
    /// Whether the value is live just above the line, and just below it.
    pub is_above: bool,
    pub is_below: bool,
}

/// A part of a line that has a short form, `…`, and a long one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Elision {
    pub range: TextRange,
    /// The form that the line does not have now.
    pub other: String,
}

/// A few words after a line of a listing, such as what a value holds. Notes come apart from the lines, so that they can
/// change while the listing stays.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineNote {
    /// It follows the first line of this op that mentions `value`, or else the op's first line. So a note on a
    /// value has the op that owns it.
    pub op: OpId,
    pub value: Option<ValueId>,
    pub text: String,
    /// It is what the last step has found, and stands out.
    pub is_new: bool,
}

impl LineNote {
    /// On the line that defines the value.
    pub(crate) fn on_value(ir: &Ir, value: Value, text: String, is_new: bool) -> Option<LineNote> {
        Some(LineNote { op: ir.owner(value)?.into(), value: Some(value.into()), text, is_new })
    }
}

impl Line {
    /// With each elision in its other form.
    pub fn toggled(&self) -> Line {
        let mut units: Vec<u16> = self.text.encode_utf16().collect();
        let mut line = self.clone();
        for index in 0..line.elisions.len() {
            let Elision { range, other } = &mut line.elisions[index];
            let TextRange { from, to } = *range;
            let end = from + other.encode_utf16().count() as u32;
            let replaced: Vec<u16> = units.splice(from as usize..to as usize, other.encode_utf16()).collect();
            *other = String::from_utf16_lossy(&replaced);

            let values = line.values.iter_mut().map(|mention| &mut mention.range);
            let elisions = line.elisions.iter_mut().map(|elision| &mut elision.range);
            for range in values.chain(elisions).chain(&mut line.emphasis) {
                for offset in [&mut range.from, &mut range.to].into_iter().filter(|offset| **offset >= to) {
                    *offset = *offset - to + end;
                }
            }
        }
        Line { text: String::from_utf16_lossy(&units), ..line }
    }

    /// The op of which this is the first line.
    pub(crate) fn begun_op(&self) -> Option<Op> {
        self.op_name.as_ref().and(self.op).map(OpId::op)
    }
}

pub(crate) fn lines(ir: &Ir, listing: Listing) -> Vec<Line> {
    let mut mentions = listing.mentions.into_iter().peekable();
    let mut folds = listing.folds.into_iter().peekable();
    let mut begun = FxHashSet::default();
    let mut lines = Vec::new();
    let mut start = 0;
    for (text, op) in listing.text.lines().zip(listing.line_ops) {
        let index = Utf16Index::new(text);
        let end = start + text.len();
        let range = |from: usize, to: usize| TextRange::of(Span::new(from - start, to - start), &index);
        let mut line = Line {
            number: Some(lines.len() as u32 + 1),
            text: text.into(),
            op: op.map(Into::into),
            op_name: op.filter(|&op| begun.insert(op)).map(|op| ir.op_name(op).into()),
            ..Line::default()
        };
        line.is_opaque = line.begun_op().is_some_and(|op| ir.is_opaque(op));
        while let Some((span, value)) = mentions.next_if(|(span, _)| (span.start as usize) < end) {
            line.values.push(Mention { range: range(span.start as usize, span.end as usize), value: value.into() });
        }
        while let Some((offset, other)) = folds.next_if(|&(offset, _)| offset < end) {
            line.elisions.push(Elision { range: range(offset, offset + '…'.len_utf8()), other });
        }
        lines.push(line);
        start = end + 1;
    }
    lines
}
