//! Cuts a line wherever its look or its meaning changes, and where it wraps.

use toyground_core::playground::{Elision, Mention, TextRange, Token, TokenKind, ValueId};

#[derive(Debug, PartialEq)]
pub struct Segment {
    pub text: String,
    pub token: Option<TokenKind>,
    pub value: Option<ValueId>,
    pub is_emphasized: bool,
    pub is_elision: bool,
    pub starts_row: bool,
}

#[derive(Default)]
pub struct Marks<'a> {
    pub values: &'a [Mention],
    pub emphasis: &'a [TextRange],
    pub elisions: &'a [Elision],
    pub breaks: &'a [u32],
}

/// `tokens` are in order and do not overlap.
pub fn segments(text: &str, tokens: &[Token], marks: &Marks) -> Vec<Segment> {
    let mut breaks = marks.breaks.iter().peekable();
    let mut segments: Vec<Segment> = Vec::new();
    let mut tokens = tokens.iter().peekable();
    let mut offset = 0;
    for character in text.chars() {
        let covers = |range: &TextRange| (range.from..range.to).contains(&offset);
        while tokens.next_if(|token| token.range.to <= offset).is_some() {}
        let token = tokens.peek().filter(|token| covers(&token.range)).map(|token| token.kind);
        let value = marks.values.iter().find(|mention| covers(&mention.range)).map(|mention| mention.value);
        let is_emphasized = marks.emphasis.iter().any(covers);
        let is_elision = marks.elisions.iter().any(|elision| covers(&elision.range));
        let starts_row = breaks.next_if_eq(&&offset).is_some();
        let look = (token, value, is_emphasized, is_elision);
        match segments.last_mut() {
            Some(last) if !starts_row && (last.token, last.value, last.is_emphasized, last.is_elision) == look => {
                last.text.push(character);
            }
            _ => segments.push(Segment { text: character.into(), token, value, is_emphasized, is_elision, starts_row }),
        }
        offset += character.len_utf16() as u32;
    }
    segments
}

#[cfg(test)]
mod tests {
    use super::*;
    use toyground_core::playground::{Language, highlight};

    #[test]
    fn ranges_count_utf16_units_and_may_overlap() {
        let text = "\"😀\" %ab";
        let mention = Mention { range: TextRange { from: 5, to: 8 }, value: ValueId(4) };
        let marks = Marks { values: &[mention], emphasis: &[TextRange { from: 7, to: 99 }], ..Marks::default() };
        let cut = segments(text, &highlight(text, Language::Mlir), &marks);
        let cut: Vec<_> = cut.iter().map(|it| (it.text.as_str(), it.value.is_some(), it.is_emphasized)).collect();
        assert_eq!(cut, [("\"😀\"", false, false), (" ", false, false), ("%a", true, false), ("b", true, true)]);
    }
}
