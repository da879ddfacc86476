//! Cuts a line wherever its colour, its value or its emphasis changes.

use toyground_core::playground::{Mention, TextRange, Token, TokenKind, ValueId};

#[derive(Debug, PartialEq)]
pub struct Segment {
    pub text: String,
    pub token: Option<TokenKind>,
    pub value: Option<ValueId>,
    pub is_emphasized: bool,
}

/// `tokens` are in order and do not overlap.
pub fn segments(text: &str, tokens: &[Token], values: &[Mention], emphasis: &[TextRange]) -> Vec<Segment> {
    let mut segments: Vec<Segment> = Vec::new();
    let mut tokens = tokens.iter().peekable();
    let mut offset = 0;
    for character in text.chars() {
        let covers = |range: &TextRange| (range.from..range.to).contains(&offset);
        while tokens.next_if(|token| token.range.to <= offset).is_some() {}
        let token = tokens.peek().filter(|token| covers(&token.range)).map(|token| token.kind);
        let value = values.iter().find(|mention| covers(&mention.range)).map(|mention| mention.value);
        let is_emphasized = emphasis.iter().any(covers);
        match segments.last_mut() {
            Some(last) if (last.token, last.value, last.is_emphasized) == (token, value, is_emphasized) => {
                last.text.push(character);
            }
            _ => segments.push(Segment { text: character.into(), token, value, is_emphasized }),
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
        let cut = segments(text, &highlight(text, Language::Mlir), &[mention], &[TextRange { from: 7, to: 99 }]);
        let cut: Vec<_> = cut.iter().map(|it| (it.text.as_str(), it.value.is_some(), it.is_emphasized)).collect();
        assert_eq!(cut, [("\"😀\"", false, false), (" ", false, false), ("%a", true, false), ("b", true, true)]);
    }
}
