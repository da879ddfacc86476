//! Source text, and places in it.

use crate::limits;
use elsa::FrozenVec;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::ops::Range;

/// A range of bytes in the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    /// The empty span at an offset.
    pub fn at(offset: u32) -> Span {
        Span { start: offset, end: offset }
    }

    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    pub fn shifted(self, by: u32) -> Span {
        Span { start: self.start + by, end: self.end + by }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn len(self) -> u32 {
        self.end - self.start
    }

    pub fn contains(self, inner: Span) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}

#[derive(Debug, Default)]
pub(crate) struct SourceFile {
    pub name: String,
    pub text: String,
    line_starts: Vec<u32>,
    /// The lines of its file that come before the text.
    lines_before: u32,
    /// How many characters start before each stretch of the text, so that a column is quick to find in a long line too.
    characters_before: OnceCell<Vec<u32>>,
}

const STRETCH_BYTES: usize = 128;

fn characters_starting_in(bytes: &[u8]) -> u32 {
    bytes.iter().filter(|byte| !(0x80..0xc0).contains(*byte)).count() as u32
}

impl SourceFile {
    pub fn new(name: &str, text: &str) -> SourceFile {
        let bytes = text.as_bytes();
        let first = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let ends_line = |&i: &usize| bytes[i] == b'\n' || (bytes[i] == b'\r' && bytes.get(i + 1) != Some(&b'\n'));
        let later = (0..bytes.len()).filter(ends_line).map(|i| i + 1);
        let line_starts = std::iter::once(first).chain(later).map(|start| start as u32).collect();
        SourceFile {
            name: name.into(),
            text: text.into(),
            line_starts,
            lines_before: 0,
            characters_before: OnceCell::new(),
        }
    }

    pub fn starting_on(self, line: u32) -> SourceFile {
        SourceFile { lines_before: line - 1, ..self }
    }

    /// Both count from 1, and columns count characters.
    pub fn line_and_column(&self, offset: u32) -> (u32, u32) {
        let line = self.line(offset);
        let start = self.line_starts[(line - self.lines_before) as usize - 1];
        (line, self.characters_up_to(offset.max(start)) - self.characters_up_to(start) + 1)
    }

    fn characters_up_to(&self, offset: u32) -> u32 {
        let bytes = self.text.as_bytes();
        let offset = self.text.len().min(offset as usize);
        let counts = self.characters_before.get_or_init(|| {
            let mut counts = vec![0];
            for stretch in bytes.chunks(STRETCH_BYTES) {
                counts.push(counts[counts.len() - 1] + characters_starting_in(stretch));
            }
            counts
        });
        counts[offset / STRETCH_BYTES] + characters_starting_in(&bytes[offset - offset % STRETCH_BYTES..offset])
    }

    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset).max(1) as u32 + self.lines_before
    }

    /// The line without its ending.
    pub fn line_span(&self, line: u32) -> Span {
        let line = line - self.lines_before;
        let start = self.line_starts[line as usize - 1] as usize;
        let next = self.line_starts.get(line as usize).map_or(self.text.len(), |&next| next as usize);
        Span::new(start, start + self.text[start..next].trim_end_matches(['\n', '\r']).len())
    }

    /// The part of a span that lies on its first line.
    pub fn first_line_of(&self, span: Span) -> Span {
        let line_end = self.line_span(self.line(span.start)).end;
        Span { start: span.start, end: span.end.min(line_end).max(span.start) }
    }
}

/// The TableGen files that come with a program. Their offsets follow one another, above any that the program can have,
/// so one [`Span`] serves for all.
#[derive(Default)]
pub(crate) struct Attachments(FrozenVec<Box<Attachment>>);

pub(crate) struct Attachment {
    pub file: SourceFile,
    /// The offset of its first byte.
    pub start: u32,
    pub is_built_in: bool,
}

impl Attachments {
    pub fn add(&self, name: &str, text: &str, is_built_in: bool) -> &Attachment {
        let end_of = |last: &Attachment| last.start + last.file.text.len() as u32;
        let start = self.0.last().map_or(limits::SOURCE_BYTES as u32, end_of) + 1;
        self.0.push_get(Box::new(Attachment { file: SourceFile::new(name, text), start, is_built_in }))
    }

    /// The file that a span lies in, and the same span counted from the start of that.
    pub fn locate(&self, span: Span) -> Option<(&Attachment, Span)> {
        let around = self.0.iter().take_while(|attachment| attachment.start <= span.start).last()?;
        let local = |offset: u32| (offset - around.start).min(around.file.text.len() as u32);
        Some((around, Span { start: local(span.start), end: local(span.end.max(span.start)) }))
    }

    pub fn text(&self, span: Span) -> &str {
        self.locate(span).map_or("", |(attachment, span)| &attachment.file.text[span.range()])
    }

    pub fn is_built_in(&self, span: Span) -> bool {
        self.locate(span).is_some_and(|(attachment, _)| attachment.is_built_in)
    }
}

/// Converts between byte offsets and the UTF-16 offsets that a browser uses.
pub(crate) struct Utf16Index {
    /// The byte offset and the UTF-16 offset just after each character that is not ASCII.
    wide: Vec<(u32, u32)>,
}

impl Utf16Index {
    pub fn new(text: &str) -> Utf16Index {
        let mut surplus = 0;
        let wide = text.char_indices().filter(|(_, c)| !c.is_ascii()).map(|(start, c)| {
            surplus += c.len_utf8() - c.len_utf16();
            let end = start + c.len_utf8();
            (end as u32, (end - surplus) as u32)
        });
        Utf16Index { wide: wide.collect() }
    }

    pub fn to_utf16(&self, byte: u32) -> u32 {
        let passed = &self.wide[..self.wide.partition_point(|&(end, _)| end <= byte)];
        passed.last().map_or(byte, |&(end, units)| units + (byte - end))
    }

    pub fn to_byte(&self, unit: u32) -> u32 {
        let passed = &self.wide[..self.wide.partition_point(|&(_, end)| end <= unit)];
        passed.last().map_or(unit, |&(bytes, end)| bytes.saturating_add(unit - end))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    Toy,
    Mlir,
}

/// It counts UTF-16 units, as the browser does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextRange {
    pub from: u32,
    pub to: u32,
}

impl TextRange {
    pub(crate) fn of(span: Span, index: &Utf16Index) -> TextRange {
        TextRange { from: index.to_utf16(span.start), to: index.to_utf16(span.end) }
    }

    pub(crate) fn span(self, index: &Utf16Index) -> Span {
        Span { start: index.to_byte(self.from), end: index.to_byte(self.to.max(self.from)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_line_ending_counts_once() {
        let file = SourceFile::new("", "\u{feff}a\r\nb\ré c\n");
        let place = |c| file.line_and_column(file.text.find(c).unwrap() as u32);
        assert_eq!([place('a'), place('b'), place('c')], [(1, 1), (2, 1), (3, 3)]);
    }

    #[test]
    fn columns_count_characters_in_a_long_line() {
        let file = SourceFile::new("", &format!("é\n{}", "a€".repeat(192)));
        assert_eq!([3 + 4 * 100, 3 + 4 * 192].map(|offset| file.line_and_column(offset)), [(2, 201), (2, 385)]);
    }

    #[test]
    fn utf16_offsets_skip_wide_characters() {
        let index = Utf16Index::new("é😀x");
        assert_eq!((index.to_utf16(6), index.to_byte(3), index.to_utf16(7)), (3, 6, 4));
    }
}
