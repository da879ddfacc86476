//! Copies opaque text token by token, into [`Piece`]s. Of its grammar, only the brackets are known.

use super::{Alias, Leniency, Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::ir::opaque::Piece;
use crate::ir::{Attr, AttrKind, Context, Type, TypeKind};
use crate::limits;
use crate::source::Span;
use crate::text::lexer::{Token, TokenKind};

/// A longer string is data, such as a compiled kernel.
const LONGEST_PLAIN_STRING: usize = 200;

#[derive(Default)]
pub(super) struct Transcript {
    pieces: Vec<Piece>,
    /// What has come since the last piece.
    text: String,
    /// The brackets that are open, with their places.
    open: Vec<(u8, Span)>,
}

impl Transcript {
    pub fn add_text(&mut self, text: &str) {
        self.text += text;
    }

    /// Returns its index.
    pub fn add(&mut self, cx: &Context, piece: Piece) -> usize {
        self.end_text(cx);
        self.pieces.push(piece);
        self.pieces.len() - 1
    }

    pub fn replace(&mut self, index: usize, piece: Piece) {
        self.pieces[index] = piece;
    }

    fn end_text(&mut self, cx: &Context) {
        if !self.text.is_empty() {
            self.pieces.push(Piece::Text(cx.name(&std::mem::take(&mut self.text))));
        }
    }

    pub fn finish(mut self, cx: &Context) -> Vec<Piece> {
        self.end_text(cx);
        self.pieces
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn is_in_brackets(&self) -> bool {
        !self.open.is_empty()
    }

    /// A `<` may be no bracket at all, so it need not be closed.
    pub fn is_in_true_brackets(&self) -> bool {
        self.open.iter().any(|&(bracket, _)| bracket != b'<')
    }
}

impl Parser<'_> {
    /// Tries a parser of types or attributes. If it meets what Toyground does not know, `keep` reads the same text.
    pub(super) fn known_or_kept<T>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
        keep: impl FnOnce(&mut Self, Diagnostic) -> Parsed<T>,
    ) -> Parsed<T> {
        let start = self.here();
        match parse(self) {
            Err(error) if self.leniency != Leniency::None => {
                self.seek(start.start as usize);
                keep(self, error).inspect(|_| self.has_met_opaque = true)
            }
            outcome => outcome,
        }
    }

    /// `error` says why it is not known.
    pub(super) fn opaque_type(&mut self, error: Diagnostic) -> Parsed<Type> {
        let is_named = matches!(self.kind(), TokenKind::Word | TokenKind::Bang) && !self.at_alias();
        if !(is_named && (error.is_unsupported() || self.leniency == Leniency::Dump && self.at_type())) {
            return Err(error);
        }
        let pieces = self.name_and_body()?.finish(self.cx);
        Ok(self.cx.make_type(TypeKind::Opaque(pieces)))
    }

    /// `error` says why it is not known. A literal that we cannot read may be right for a type that we do not know.
    pub(super) fn opaque_attr(&mut self, error: Diagnostic) -> Parsed<Attr> {
        if self.at_alias() || self.kind() == TokenKind::Punctuation && !self.at("-") || self.kind() == TokenKind::End {
            return Err(error);
        }
        let mut is_excused =
            error.is_unsupported() || self.kind() == TokenKind::Hash || self.leniency == Leniency::Dump;
        let mut transcript = Transcript::default();
        let read = |p: &mut Self| {
            if p.eat("-") {
                transcript.add_text("-");
            }
            match p.kind() {
                TokenKind::Hash => transcript = p.name_and_body()?,
                TokenKind::Symbol => p.transcribe_nested_symbol(&mut transcript)?,
                _ => p.transcribe_with_groups(&mut transcript)?,
            }
            if p.at(":") {
                p.advance();
                let ty = p.ty()?;
                is_excused |= p.cx.is_opaque_type(ty);
                transcript.add_text(" : ");
                transcript.add(p.cx, Piece::Type(ty));
            }
            Ok(())
        };
        match self.nested(read) {
            Ok(()) if is_excused => Ok(self.cx.make_attr(AttrKind::Opaque(transcript.finish(self.cx)))),
            Err(other) if is_excused => Err(other),
            _ => Err(error),
        }
    }

    /// `#name` or `!name`, where that names no dialect.
    pub(super) fn at_alias(&self) -> bool {
        let has_body = self.text[self.here().end as usize..].starts_with('<');
        matches!(self.kind(), TokenKind::Hash | TokenKind::Bang) && !self.token_text().contains('.') && !has_body
    }

    /// `tensor<…>`, `!dialect.name<…>` or the like.
    fn name_and_body(&mut self) -> Parsed<Transcript> {
        let mut transcript = Transcript::default();
        let is_builtin = self.kind() == TokenKind::Word;
        transcript.add_text(self.advance());
        if self.at("<") && (is_builtin || self.previous_end == self.here().start) {
            self.nested(|p| p.transcribe_group(&mut transcript))?;
        }
        Ok(transcript)
    }

    /// `@outer::@inner`
    fn transcribe_nested_symbol(&mut self, transcript: &mut Transcript) -> Parsed<()> {
        transcript.add(self.cx, Piece::Symbol(self.symbol()?));
        while self.text[self.here().start as usize..].starts_with("::") {
            self.literal("::")?;
            transcript.add_text("::");
            transcript.add(self.cx, Piece::Symbol(self.symbol()?));
        }
        Ok(())
    }

    /// A token, and the brackets that it leads: `distinct[0]<…>`.
    fn transcribe_with_groups(&mut self, transcript: &mut Transcript) -> Parsed<()> {
        self.transcribe(transcript)?;
        while self.previous_end == self.here().start && (self.at("<") || self.at("[")) {
            self.transcribe_group(transcript)?;
        }
        Ok(())
    }

    /// From a bracket up to the one that closes it.
    fn transcribe_group(&mut self, transcript: &mut Transcript) -> Parsed<()> {
        transcript.open.push((self.token_text().as_bytes()[0], self.here()));
        transcript.add_text(self.advance());
        while transcript.is_in_brackets() {
            self.transcribe_gap(transcript);
            self.transcribe(transcript)?;
        }
        Ok(())
    }

    /// The blanks before the next token. A line break or a comment becomes one space, so all text is on one line.
    pub(super) fn transcribe_gap(&self, transcript: &mut Transcript) {
        let gap = &self.text[self.previous_end as usize..self.here().start as usize];
        transcript.add_text(if gap.bytes().all(|byte| byte == b' ') && gap.len() < 4 { gap } else { " " });
    }

    /// One token, or one attribute or type that an alias could stand for.
    pub(super) fn transcribe(&mut self, transcript: &mut Transcript) -> Parsed<()> {
        let cx = self.cx;
        let text = self.token_text();
        let following = &self.text[self.here().end as usize..];
        let piece = match self.kind() {
            TokenKind::End => return Err(self.unclosed(transcript)),
            TokenKind::Invalid if text.starts_with('"') || !text.is_ascii() => return Err(self.expected("MLIR")),
            TokenKind::Symbol => Some(Piece::Symbol(self.symbol()?)),
            TokenKind::Hash | TokenKind::Bang if self.at_alias() => self.aliased_piece()?,
            TokenKind::Hash => Some(Piece::Attr(cx.make_attr(AttrKind::Opaque(self.name_and_body()?.finish(cx))))),
            TokenKind::Bang => Some(Piece::Type(cx.make_type(TypeKind::Opaque(self.name_and_body()?.finish(cx))))),
            TokenKind::String if text.len() > LONGEST_PLAIN_STRING => Some(Piece::Data(cx.name(self.advance()))),
            TokenKind::Word if matches!(text, "affine_map" | "affine_set") => {
                self.attempt(Parser::known_attr).map(Piece::Attr)
            }
            TokenKind::Word if text == "loc" && following.starts_with('(') => {
                self.attempt(Parser::location).map(Piece::Location)
            }
            TokenKind::Word if text == "dense" && following.starts_with('<') => {
                return self.transcribe_dense(transcript);
            }
            TokenKind::Punctuation => self.match_brackets(transcript).map(|()| None)?,
            _ => None,
        };
        match piece {
            Some(piece) => _ = transcript.add(cx, piece),
            None => transcript.add_text(self.advance()),
        }
        Ok(())
    }

    /// With `None`, nothing was consumed.
    pub(super) fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        let previous_end = self.previous_end;
        parse(self).inspect_err(|_| self.seek(previous_end as usize)).ok()
    }

    /// `None` for a name that is no alias, and that may be the dialect's own notation, such as `#0`.
    fn aliased_piece(&mut self) -> Parsed<Option<Piece>> {
        let is_number = self.token_text()[1..].starts_with(|c: char| c.is_ascii_digit());
        if !self.aliases.has(self.token_text()) && (is_number || self.leniency == Leniency::Dump) {
            return Ok(None);
        }
        self.alias("an alias", |alias| {
            Some(Some(match alias {
                Alias::Attr(attr) => Piece::Attr(attr),
                Alias::Type(ty) => Piece::Type(ty),
                Alias::Loc(loc) => Piece::Location(loc),
            }))
        })
    }

    fn transcribe_dense(&mut self, transcript: &mut Transcript) -> Parsed<()> {
        let start = self.here();
        self.literal("dense<")?;
        let mut elements = Transcript::default();
        while !self.eat(">") {
            if self.kind() == TokenKind::End {
                return Err(Diagnostic::error(start, "this `dense<` is not closed"));
            }
            self.transcribe_gap(&mut elements);
            elements.add_text(self.advance());
        }
        transcript.add_text("dense<");
        transcript.add(self.cx, Piece::Data(self.cx.name(&elements.text)));
        transcript.add_text(">");
        Ok(())
    }

    fn match_brackets(&mut self, transcript: &mut Transcript) -> Parsed<()> {
        let Token { span, .. } = self.token;
        let before = &self.text[..span.start as usize];
        let after = &self.text[span.end as usize..];
        let innermost = transcript.open.last().map(|&(bracket, _)| bracket);
        match *self.token_text().as_bytes() {
            [b'<'] if after.starts_with('=') || after.starts_with(' ') && before.ends_with(' ') => {}
            [b'(' | b'[' | b'{' | b'<'] if transcript.open.len() == limits::NESTING => {
                return self.reach_depth(usize::MAX);
            }
            [bracket @ (b'(' | b'[' | b'{' | b'<')] => transcript.open.push((bracket, span)),
            [b'>'] if innermost == Some(b'<') && !before.ends_with('=') => _ = transcript.open.pop(),
            [closing @ (b')' | b']' | b'}')] => {
                let found = transcript.open.iter().rposition(|&(bracket, _)| bracket != b'<');
                match found.filter(|&at| closer_of(transcript.open[at].0) == closing) {
                    Some(at) => transcript.open.truncate(at),
                    None => return Err(self.unclosed(transcript)),
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn unclosed(&self, transcript: &Transcript) -> Diagnostic {
        match transcript.open.last() {
            Some(&(bracket, span)) => self
                .expected(&format!("`{}`", char::from(closer_of(bracket))))
                .with_note(span, "the bracket opens here"),
            None => Diagnostic::error(self.here(), format!("this `{}` closes no bracket", self.token_text())),
        }
    }

    pub(super) fn at_resources(&self) -> bool {
        self.text[self.here().start as usize..].starts_with("{-#")
    }

    /// `{-# … #-}`, which holds the data that `dense_resource` names, or a crash reproducer's pipeline.
    pub(super) fn resources(&mut self) -> Parsed<()> {
        let start = self.here();
        if self.leniency == Leniency::None {
            return Err(self.unsupported(start, "a section of resources"));
        }
        let rest = &self.text[start.start as usize..];
        let length = rest.find("#-}").ok_or_else(|| Diagnostic::error(start, "this `{-#` has no `#-}`"))? + "#-}".len();
        let earlier = self.ir.resources.into_iter().flat_map(|earlier| self.cx.text(earlier).lines());
        let lines: Vec<_> = earlier.chain(rest[..length].lines()).collect();
        self.ir.resources = Some(self.cx.name(&lines.join("\n")));
        self.seek(start.start as usize + length);
        Ok(())
    }
}

fn closer_of(bracket: u8) -> u8 {
    match bracket {
        b'(' => b')',
        b'[' => b']',
        b'{' => b'}',
        _ => b'>',
    }
}
