//! What a Toy program declares, however broken the rest of it is.

use crate::source::Span;
use crate::toy::lexer::{Token, TokenKind, tokens};

pub(super) struct Outline<'a> {
    source: &'a str,
    /// Without comments.
    tokens: Vec<Token>,
    pub items: Vec<Item<'a>>,
}

/// A struct or a function. It lasts until the next one starts.
pub(super) struct Item<'a> {
    pub name: &'a str,
    pub is_struct: bool,
    start: u32,
    /// Where its opening brace is, if it has one yet.
    body: Option<u32>,
    /// Its members, or its parameters and variables.
    pub declared: Vec<Declared<'a>>,
}

pub(super) struct Declared<'a> {
    pub name: &'a str,
    pub struct_name: Option<&'a str>,
    pub is_parameter: bool,
    /// A variable cannot be used before the end of its own statement.
    pub usable_from: u32,
}

impl<'a> Outline<'a> {
    pub fn new(source: &'a str) -> Outline<'a> {
        use TokenKind::*;
        let tokens: Vec<_> = tokens(source).filter(|token| token.kind != Comment).collect();
        let kind = |index: usize| tokens.get(index).map_or(End, |token| token.kind);
        let text = |index: usize| tokens.get(index).map_or("", |token| &source[token.span.range()]);
        let mut items: Vec<Item> = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            let before = index.wrapping_sub(1);
            let start = token.span.start;
            if matches!(token.kind, Def | Struct) {
                let name = if kind(index + 1) == Identifier { text(index + 1) } else { "" };
                items.push(Item { name, is_struct: token.kind == Struct, start, body: None, declared: Vec::new() });
            }
            let Some(item) = items.last_mut() else { continue };
            let is_parameter = item.body.is_none();
            let declares = match (kind(before), token.kind, kind(index + 1)) {
                (_, Punctuation('{'), _) => {
                    item.body.get_or_insert(start);
                    false
                }
                (_, Punctuation(';'), _) => {
                    let pending = item.declared.iter_mut().rev().take_while(|it| it.usable_from == u32::MAX);
                    pending.for_each(|declared| declared.usable_from = start);
                    false
                }
                (Var, Identifier, _) | (Identifier, Identifier, Punctuation('=')) => true,
                (Identifier, Identifier, _) => is_parameter || item.is_struct,
                (Punctuation('(' | ','), Identifier, Punctuation(',' | ')')) => is_parameter,
                _ => false,
            };
            if declares {
                let struct_name = (kind(before) == Identifier).then(|| text(before));
                let usable_from = if is_parameter { start } else { u32::MAX };
                item.declared.push(Declared { name: text(index), struct_name, is_parameter, usable_from });
            }
        }
        Outline { source, tokens, items }
    }

    pub fn item_at(&self, word: Span) -> Option<&Item<'a>> {
        self.items.iter().rfind(|item| item.start < word.start)
    }

    /// The tokens before a word, nearest first.
    pub fn before(&self, word: Span) -> impl Iterator<Item = (TokenKind, &'a str)> + Clone {
        let count = self.tokens.partition_point(|token| token.span.end <= word.start);
        self.tokens[..count].iter().rev().map(|token| (token.kind, &self.source[token.span.range()]))
    }

    /// The structs of which a word after a dot may be a member: one if the declarations tell, or else all.
    pub fn owners(&self, word: Span) -> Vec<&Item<'a>> {
        let structs = || self.items.iter().filter(|item| item.is_struct);
        let mut before = self.before(word);
        let mut path = Vec::new();
        while let (Some((_, ".")), Some((_, name))) = (before.next(), before.next()) {
            path.push(name);
        }
        let owner = path.iter().rev().fold(self.item_at(word), |holder, name| {
            let struct_name = holder?.declared.iter().find(|declared| declared.name == *name)?.struct_name?;
            structs().find(|item| item.name == struct_name)
        });
        owner.map_or_else(|| structs().collect(), |owner| vec![owner])
    }
}
