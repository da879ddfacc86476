//! A program's text as tokens, so that spaces and comments make no difference to a goal.

use crate::formats::Program;
use crate::sort::SharedSort;
use crate::source::{Language, Span};
use crate::{load, text, toy};

pub(super) struct Words<'a> {
    text: &'a str,
    language: Language,
    spans: Vec<Span>,
}

impl PartialEq for Words<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.words() == other.words()
    }
}

impl<'a> Words<'a> {
    /// Of the part of its source that is compiled.
    pub fn of(program: &'a Program) -> Self {
        let text = program.chunk_span().map_or(&*program.source, |chunk| &program.source[chunk.range()]);
        Words::new(text, program.language)
    }

    fn new(text: &'a str, language: Language) -> Self {
        let spans = match language {
            Language::Toy => toy_spans(text),
            Language::Mlir => mlir_spans(text),
        };
        Words { text, language, spans }
    }

    pub fn before_script(&self) -> Self {
        Words::new(load::before_script(self.text), self.language)
    }

    pub fn contains(&self, part: &str) -> bool {
        !self.find(part).is_empty()
    }

    /// It starts with the one text, and ends with the other.
    pub fn lies_between(&self, start: &str, end: &str) -> bool {
        let [start, end] = [start, end].map(|text| Words::new(text, self.language).words());
        self.words().strip_prefix(&start[..]).is_some_and(|rest| rest.ends_with(&end))
    }

    /// All at once, so that no change finds what another has written.
    pub fn replace(&self, changes: &[(&str, &str)]) -> String {
        let mut places: Vec<_> =
            changes.iter().flat_map(|&(old, new)| self.find(old).into_iter().map(move |at| (at, new))).collect();
        places.shared_sort_by_key(|(at, _)| at.start);
        let mut replaced = String::new();
        let mut done = 0;
        for (at, new) in places {
            if let Some(between) = self.text.get(done..at.start as usize) {
                replaced.extend([between, new]);
                done = at.end as usize;
            }
        }
        replaced + &self.text[done..]
    }

    fn find(&self, part: &str) -> Vec<Span> {
        let part = Words::new(part, self.language).words();
        let words = self.words();
        let starts = (0..words.len()).filter(|&start| !part.is_empty() && words[start..].starts_with(&part));
        starts
            .map(|start| Span { start: self.spans[start].start, end: self.spans[start + part.len() - 1].end })
            .collect()
    }

    fn words(&self) -> Vec<&'a str> {
        self.spans.iter().map(|span| plain_number(&self.text[span.range()])).collect()
    }
}

/// `10.0` is the same word as `10`.
fn plain_number(word: &str) -> &str {
    let is_decimal = word.contains('.') && word.bytes().all(|byte| byte == b'.' || byte.is_ascii_digit());
    if is_decimal && word.len() > 1 { word.trim_end_matches('0').trim_end_matches('.') } else { word }
}

fn toy_spans(text: &str) -> Vec<Span> {
    use toy::lexer::{TokenKind, tokens};
    tokens(text).filter(|token| token.kind != TokenKind::Comment).map(|token| token.span).collect()
}

fn mlir_spans(text: &str) -> Vec<Span> {
    use text::lexer::{TokenKind, token_at};
    let tokens = std::iter::successors(Some(token_at(text, 0)), |token| Some(token_at(text, token.span.end as usize)));
    let tokens = tokens.take_while(|token| token.kind != TokenKind::End);
    tokens.filter(|token| token.kind != TokenKind::Comment).map(|token| token.span).collect()
}
