//! A program's text as tokens, so that spaces and comments make no difference to a goal.

use crate::source::{Language, Span};
use crate::{text, toy};

pub(super) struct Words<'a> {
    text: &'a str,
    language: Language,
    spans: Vec<Span>,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str, language: Language) -> Self {
        let spans = match language {
            Language::Toy => toy_spans(text),
            Language::Mlir => mlir_spans(text),
        };
        Words { text, language, spans }
    }

    pub fn is_same_as(&self, other: &str) -> bool {
        self.words() == Words::new(other, self.language).words()
    }

    pub fn contains(&self, part: &str) -> bool {
        !self.find(part).is_empty()
    }

    pub fn replace(&self, old: &str, new: &str) -> String {
        let mut replaced = String::new();
        let mut done = 0;
        for found in self.find(old).into_iter().map(Span::range) {
            if let Some(between) = self.text.get(done..found.start) {
                replaced += between;
                replaced += new;
                done = found.end;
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
        self.spans.iter().map(|span| &self.text[span.range()]).collect()
    }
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
