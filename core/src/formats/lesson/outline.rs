//! A lesson as lines and fences, each in its section. A fence starts at the start of a line, so that one of TableGen can
//! hold indented fences of its own.

use super::Clauses;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Section {
    /// The title, and the quoted lines below it.
    Head,
    Body,
    Exercise,
    Hint,
    Solution,
    FurtherReading,
    Programs,
}

const HEADINGS: [(&str, Section); 5] = [
    ("exercise", Section::Exercise),
    ("hint", Section::Hint),
    ("solution", Section::Solution),
    ("further reading", Section::FurtherReading),
    ("programs", Section::Programs),
];

#[derive(Clone, Debug)]
pub(super) enum Piece {
    /// That of a section.
    Heading {
        number: u32,
        text: String,
    },
    Line {
        number: u32,
        text: String,
    },
    Fence(Fence),
}

#[derive(Clone, Debug)]
pub(super) struct Fence {
    pub line: u32,
    /// What follows the opening backticks.
    pub info: String,
    pub text: String,
    /// In the lesson's text, with both lines of backticks.
    pub range: Range<usize>,
    pub is_closed: bool,
}

impl Piece {
    pub fn line(&self) -> u32 {
        match self {
            Piece::Heading { number, .. } | Piece::Line { number, .. } => *number,
            Piece::Fence(fence) => fence.line,
        }
    }
}

impl Fence {
    pub fn kind(&self) -> &str {
        kind(&self.info)
    }

    pub fn name(&self) -> &str {
        Clauses(&self.info).subject()
    }

    pub fn is_program(&self) -> bool {
        !matches!(self.kind(), "tablegen" | "output")
    }
}

/// Under another name, further tests would pass for prose, and go out with every student's copy.
pub(super) fn kind(info: &str) -> &str {
    let written = info.split([' ', ';']).next().unwrap_or_default();
    let is_meant = |known: &&str| written.to_ascii_lowercase().starts_with(known.trim_end_matches('s'));
    ["goals", "tests"].into_iter().find(is_meant).unwrap_or(written)
}

pub(super) fn pieces(text: &str) -> Vec<(Section, Piece)> {
    let pieces = lines_and_fences(text);
    let heading_of = |piece: &Piece| if let Piece::Line { text, .. } = piece { heading(text) } else { None };
    // Before the exercise, `## Hints for reading IR` is a heading like any other.
    let exercise = pieces.iter().position(|piece| heading_of(piece) == Some(Section::Exercise));
    let title = pieces.iter().position(|piece| matches!(piece, Piece::Line { text, .. } if text.starts_with("# ")));
    let mut section = Section::Head;
    let mut has_summary = false;
    let mut placed = Vec::new();
    for (index, piece) in pieces.into_iter().enumerate() {
        let next = heading_of(&piece).filter(|&next| next != section && index >= exercise.unwrap_or(0));
        section = match (&piece, next) {
            (Piece::Line { number, text }, Some(next)) => {
                section = next;
                placed.push((section, Piece::Heading { number: *number, text: text.clone() }));
                continue;
            }
            // Whatever stands above the title, such as front matter, is not shown.
            _ if section != Section::Head || Some(index) <= title => section,
            (Piece::Line { text, .. }, _) if text.trim().is_empty() || field(text).is_some() => section,
            (Piece::Line { text, .. }, _) if text.starts_with("> ") && !has_summary => {
                has_summary = true;
                section
            }
            _ => Section::Body,
        };
        placed.push((section, piece));
    }
    placed
}

/// The name and the value of a line such as `> minutes: 10`.
pub(super) fn field(line: &str) -> Option<(&'static str, &str)> {
    let (name, value) = line.strip_prefix("> ")?.split_once(':')?;
    let name = ["minutes", "assumes", "copy"].into_iter().find(|known| name.trim().eq_ignore_ascii_case(known))?;
    Some((name, value.trim()))
}

fn heading(line: &str) -> Option<Section> {
    let words = line.trim_start().strip_prefix("##")?.trim_start_matches('#').trim().to_lowercase();
    HEADINGS.iter().find(|(name, _)| words.starts_with(name)).map(|&(_, section)| section)
}

fn lines_and_fences(text: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut open: Option<(usize, Fence)> = None;
    let mut end = 0;
    for (whole, number) in text.split_inclusive('\n').zip(1..) {
        let start = end;
        end += whole.len();
        let info = whole.trim_start_matches('`');
        let backticks = whole.len() - info.len();
        match &mut open {
            Some((opening, fence)) => {
                fence.range.end = end;
                fence.is_closed = backticks >= *opening && info.trim().is_empty();
                if fence.is_closed {
                    pieces.extend(open.take().map(|(_, fence)| Piece::Fence(fence)));
                } else {
                    fence.text.push_str(whole);
                }
            }
            None if backticks >= 3 && !info.contains('`') => {
                let info = info.trim().into();
                open = Some((
                    backticks,
                    Fence { line: number, info, text: String::new(), range: start..end, is_closed: false },
                ));
            }
            None => pieces.push(Piece::Line { number, text: whole.trim_end_matches('\n').into() }),
        }
    }
    pieces.extend(open.map(|(_, fence)| Piece::Fence(fence)));
    pieces
}

/// With more backticks than any line of the text starts with.
pub(super) fn fence(info: &str, text: &str) -> String {
    let longest = text.lines().map(|line| line.len() - line.trim_start_matches('`').len()).max().unwrap_or(0);
    let backticks = "`".repeat(longest.max(2) + 1);
    let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    format!("{backticks}{info}\n{text}{end}{backticks}\n")
}
