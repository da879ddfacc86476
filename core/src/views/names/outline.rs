//! What a Toy program declares, however broken the rest of it is.

use crate::source::Span;
use crate::toy::keywords::is_keyword;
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
    /// Where the body that declares it ends.
    usable_until: u32,
}

impl Declared<'_> {
    pub fn is_in_scope(&self, word: Span) -> bool {
        self.usable_from < word.start && word.start <= self.usable_until
    }
}

impl<'a> Outline<'a> {
    pub fn new(source: &'a str) -> Outline<'a> {
        use TokenKind::*;
        let tokens: Vec<_> = tokens(source).filter(|token| token.kind != Comment).collect();
        let kind = |index: usize| tokens.get(index).map_or(End, |token| token.kind);
        let text = |index: usize| tokens.get(index).map_or("", |token| &source[token.span.range()]);
        let mut items: Vec<Item> = Vec::new();
        // For each open brace, how many names the item had declared before it.
        let mut open_braces = Vec::new();
        let mut has_loop_variable = false;
        let follows_keyword = |index: usize| index > 0 && is_keyword(source, &tokens, index - 1);
        for (index, token) in tokens.iter().enumerate() {
            let before = index.wrapping_sub(1);
            let start = token.span.start;
            if matches!(token.kind, Def | Struct) {
                let name = if kind(index + 1) == Identifier { text(index + 1) } else { "" };
                items.push(Item { name, is_struct: token.kind == Struct, start, body: None, declared: Vec::new() });
                open_braces.clear();
            }
            let Some(item) = items.last_mut() else { continue };
            let is_parameter = item.body.is_none();
            let declares = match (kind(before), token.kind, kind(index + 1)) {
                (_, Punctuation('{'), _) => {
                    item.body.get_or_insert(start);
                    // The variable of a `for` belongs to the body that follows it.
                    let first = item.declared.len().saturating_sub(std::mem::take(&mut has_loop_variable).into());
                    item.declared[first..].iter_mut().for_each(|declared| declared.usable_from = start);
                    open_braces.push(first);
                    false
                }
                (_, Punctuation('}'), _) => {
                    let first = open_braces.pop().unwrap_or(item.declared.len());
                    item.declared[first..].iter_mut().for_each(|it| it.usable_until = it.usable_until.min(start));
                    false
                }
                (_, Identifier, _) if follows_keyword(index) => {
                    has_loop_variable |= text(before) == "for";
                    text(before) == "for"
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
                let struct_name = (kind(before) == Identifier && !follows_keyword(index)).then(|| text(before));
                let usable_from = if is_parameter { start } else { u32::MAX };
                item.declared.push(Declared {
                    name: text(index),
                    struct_name,
                    is_parameter,
                    usable_from,
                    usable_until: u32::MAX,
                });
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

    /// Whether the word is `if`, `else`, `while`, `for` or `in`, and no name.
    pub fn is_keyword(&self, word: Span) -> bool {
        let index = self.tokens.iter().position(|token| token.span == word);
        index.is_some_and(|index| is_keyword(self.source, &self.tokens, index))
    }

    /// Whether the body of an `if` ends just before the word.
    pub fn follows_if(&self, word: Span) -> bool {
        let mut depth = 0;
        let mut outside = self.before(word).skip_while(|&(_, text)| {
            depth += i32::from(text == "}") - i32::from(text == "{");
            depth > 0
        });
        let is_body = outside.next().is_some_and(|(_, text)| text == "{");
        let head = outside.take_while(|(_, text)| !matches!(*text, ";" | "{" | "}" | "else")).last();
        is_body && head.is_some_and(|(_, text)| text == "if")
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
