//! Reads TableGen one item at a time, since what an include defines decides which `#ifndef`s hold after it.

use super::ast::*;
use super::lexer::{Token, TokenKind, integer, token_at};
use super::{Checked, outside};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::{Attachment, Span};
use rustc_hash::FxHashSet;

const OTHER_STATEMENTS: [&str; 8] = ["multiclass", "defm", "defset", "deftype", "foreach", "if", "assert", "dump"];
const KEYWORDS: [&str; 17] = [
    "bit", "bits", "class", "code", "dag", "def", "defvar", "else", "false", "field", "in", "include", "int", "let",
    "list", "string", "true",
];

pub(super) struct Parser<'a> {
    text: &'a str,
    /// The offset of the text's start. Tokens count from there, and the tree's spans from 0.
    start: u32,
    token: Token,
    previous_end: u32,
    depth: usize,
    /// The `#ifdef`s and `#ifndef`s that are open.
    conditions: Vec<Span>,
}

impl<'a> Parser<'a> {
    pub fn new(Attachment { file, start, .. }: &'a Attachment) -> Self {
        let token = Token { kind: TokenKind::End, span: Span::at(0) };
        let mut parser =
            Parser { text: &file.text, start: *start, token, previous_end: 0, depth: 0, conditions: Vec::new() };
        parser.advance();
        parser
    }

    /// `None` at the end of the file.
    pub fn next_item(&mut self, macros: &mut FxHashSet<&'a str>) -> Checked<Option<Item<'a>>> {
        while self.token.kind == TokenKind::Directive {
            self.directive(macros)?;
        }
        match (self.token.kind, self.conditions.last()) {
            (TokenKind::End, None) => Ok(None),
            (TokenKind::End, Some(&open)) => Err(Diagnostic::error(open, "this has no `#endif`")),
            _ => self.item().map(Some),
        }
    }

    fn directive(&mut self, macros: &mut FxHashSet<&'a str>) -> Checked<()> {
        let Ident { text, span } = self.advance();
        match text {
            "#define" => _ = macros.insert(self.name()?.text),
            "#ifdef" | "#ifndef" => {
                self.conditions.push(span);
                if macros.contains(self.name()?.text) != (text == "#ifdef") {
                    self.skip_branch();
                    self.eat("#else");
                }
            }
            _ if self.conditions.is_empty() => {
                return Err(Diagnostic::error(span, "this has no `#ifdef` or `#ifndef`"));
            }
            "#else" => self.skip_branch(),
            _ => _ = self.conditions.pop(),
        }
        Ok(())
    }

    /// Up to the `#else` or `#endif` that ends it.
    fn skip_branch(&mut self) {
        let mut depth = 0;
        while self.token.kind != TokenKind::End && (depth > 0 || !(self.at("#else") || self.at("#endif"))) {
            let skipped = self.advance().text;
            depth += i32::from(skipped.starts_with("#if")) - i32::from(skipped == "#endif");
        }
    }

    fn item(&mut self) -> Checked<Item<'a>> {
        let start = self.here();
        self.refuse_other_statement()?;
        if self.eat("include") {
            if self.token.kind != TokenKind::String {
                return Err(self.expected("a file's name in quotes"));
            }
            let path = unescape(self.advance())?;
            if self.at(";") {
                return Err(Diagnostic::error(self.here(), "an `include` has no `;` after it"));
            }
            Ok(Item::Include { path, span: self.since(start) })
        } else if self.eat("class") {
            let name = self.name()?;
            let parameters = if self.eat("<") { self.separated(">", Parser::declaration)? } else { Vec::new() };
            Ok(Item::Class(Class { name, parameters, body: self.body()? }))
        } else if self.eat("def") {
            let name = (!self.at(":")).then(|| self.name()).transpose()?;
            Ok(Item::Def { name, body: self.body()?, span: self.since(start) })
        } else if self.eat("defvar") {
            self.ended(Parser::binding).map(Item::Defvar)
        } else if self.eat("let") {
            let bindings = self.separated("in", Parser::binding)?;
            let items = if self.eat("{") { self.until_brace(Parser::item)? } else { vec![self.nested(Parser::item)?] };
            Ok(Item::Let { bindings, items })
        } else {
            Err(self.expected("`def`, `class`, `defvar`, `let` or `include`"))
        }
    }

    fn refuse_other_statement(&self) -> Checked<()> {
        match self.token_text() {
            word if OTHER_STATEMENTS.contains(&word) => Err(outside(self.here(), &format!("`{word}`"))),
            word if self.token.kind == TokenKind::Directive => {
                Err(outside(self.here(), &format!("`{word}` between braces")))
            }
            _ => Ok(()),
        }
    }

    fn body(&mut self) -> Checked<Body<'a>> {
        let mut parents = Vec::new();
        while self.eat(if parents.is_empty() { ":" } else { "," }) {
            let class = self.name()?;
            parents.push(self.instance(class)?);
        }
        if self.eat(";") {
            return Ok(Body { parents, members: Vec::new() });
        }
        if !self.eat("{") {
            return Err(self.expected("`;` or `{`"));
        }
        let members = self.until_brace(Parser::member)?;
        if self.at(";") {
            return Err(Diagnostic::error(self.here(), "no `;` follows the `}` of a `def` or a `class`"));
        }
        Ok(Body { parents, members })
    }

    fn member(&mut self) -> Checked<Member<'a>> {
        self.refuse_other_statement()?;
        if self.eat("let") {
            self.ended(Parser::binding).map(Member::Let)
        } else if self.eat("defvar") {
            self.ended(Parser::binding).map(Member::Defvar)
        } else if self.token.kind != TokenKind::Word || self.at("def") || self.at("class") {
            Err(self.expected("`let` or `}`"))
        } else {
            self.ended(Parser::declaration).map(Member::Field)
        }
    }

    fn declaration(&mut self) -> Checked<Declaration<'a>> {
        let ty = self.type_name()?;
        if let (TypeName::Class(field), true) = (&ty, self.at("=")) {
            return Err(Diagnostic::error(field.span, format!("to set a field, write `let {} = …;`", field.text)));
        }
        let name = self.name()?;
        Ok(Declaration { ty, name, value: self.eat("=").then(|| self.expr()).transpose()? })
    }

    fn binding(&mut self) -> Checked<Binding<'a>> {
        let name = self.name()?;
        self.expect("=")?;
        Ok(Binding { name, value: self.expr()? })
    }

    fn type_name(&mut self) -> Checked<TypeName<'a>> {
        let ty = match self.token_text() {
            "int" | "bit" => TypeName::Int,
            "string" | "code" => TypeName::String,
            "dag" => TypeName::Dag,
            "bits" => return Err(outside(self.here(), "`bits`")),
            "list" => {
                self.advance();
                self.expect("<")?;
                let element = self.nested(Parser::type_name)?;
                return self.expect(">").map(|()| TypeName::List(element.into()));
            }
            _ => return self.name().map(TypeName::Class),
        };
        self.advance();
        Ok(ty)
    }

    fn instance(&mut self, class: Ident<'a>) -> Checked<Instance<'a>> {
        let argument = |p: &mut Self| {
            let first = p.expr()?;
            match first.kind {
                ExprKind::Name(text) if p.eat("=") => Ok((Some(Ident { text, span: first.span }), p.expr()?)),
                _ => Ok((None, first)),
            }
        };
        let arguments = if self.eat("<") { self.separated(">", argument)? } else { Vec::new() };
        Ok(Instance { class, arguments, span: self.since(class.span) })
    }

    fn expr(&mut self) -> Checked<Expr<'a>> {
        let first = self.nested(Parser::selection)?;
        if !self.at("#") {
            return Ok(first);
        }
        let start = first.span;
        let mut parts = vec![first];
        while self.eat("#") {
            parts.push(self.nested(Parser::selection)?);
        }
        Ok(Expr { kind: ExprKind::Concat(parts), span: self.since(start) })
    }

    /// `record.field.field`
    fn selection(&mut self) -> Checked<Expr<'a>> {
        let start = self.here();
        let mut expr = Expr { kind: self.primary()?, span: self.since(start) };
        for depth in self.depth.. {
            if !self.eat(".") {
                break;
            }
            if matches!(expr.kind, ExprKind::Int(_)) {
                return Err(Diagnostic::error(
                    start,
                    "TableGen has only whole numbers. Put a float in quotes: `\"2.5\"`",
                ));
            }
            self.check_depth(depth)?;
            expr = Expr { kind: ExprKind::Field(expr.into(), self.name()?), span: self.since(start) };
        }
        Ok(expr)
    }

    fn primary(&mut self) -> Checked<ExprKind<'a>> {
        let start = self.here();
        Ok(match (self.token.kind, self.token_text()) {
            (TokenKind::Integer, digits) => {
                self.advance();
                ExprKind::Int(integer(digits).ok_or_else(|| Diagnostic::error(start, "this is no number of 64 bits"))?)
            }
            (TokenKind::Word, "true" | "false") => ExprKind::Int(i64::from(self.advance().text == "true")),
            (TokenKind::String, _) => {
                let mut text = String::new();
                while self.token.kind == TokenKind::String {
                    text += &unescape(self.advance())?;
                }
                let is_verbatim = text.len() + 2 == self.since(start).len() as usize;
                ExprKind::Text(text, is_verbatim.then_some(start.start + 1))
            }
            (TokenKind::Code, code) => {
                self.advance();
                ExprKind::Text(code[2..code.len() - 2].into(), Some(start.start + 2))
            }
            (TokenKind::Operator, "!listconcat" | "!strconcat") => {
                self.advance();
                self.expect("(")?;
                ExprKind::Concat(self.separated(")", Parser::expr)?)
            }
            (TokenKind::Operator, operator) => return Err(outside(start, &format!("`{operator}`"))),
            (TokenKind::Variable, name) => {
                let message = format!("`{name}` can stand only inside a dag, as in `(replaceWithValue {name})`");
                return Err(Diagnostic::error(start, message));
            }
            (TokenKind::Word, _) => {
                let name = self.name()?;
                if self.at("<") { ExprKind::Instance(self.instance(name)?) } else { ExprKind::Name(name.text) }
            }
            _ if self.eat("?") => ExprKind::Unset,
            _ if self.eat("[") => ExprKind::List(self.separated("]", Parser::expr)?),
            _ if self.eat("(") => self.dag()?,
            _ => return Err(self.expected("a value")),
        })
    }

    fn dag(&mut self) -> Checked<ExprKind<'a>> {
        if self.token.kind != TokenKind::Word {
            return Err(self.expected("a name, such as an op's"));
        }
        let mut parts = vec![self.dag_part()?];
        if self.at(",") {
            return Err(Diagnostic::error(self.here(), "no `,` follows the first name in a dag"));
        }
        parts.extend(self.separated(")", Parser::dag_part)?);
        Ok(ExprKind::Dag(parts))
    }

    /// `value`, `value:$name` or `$name`
    fn dag_part(&mut self) -> Checked<(Expr<'a>, Option<Ident<'a>>)> {
        let is_bare = self.token.kind == TokenKind::Variable;
        let value = if is_bare { Expr { kind: ExprKind::Unset, span: self.here() } } else { self.expr()? };
        if !is_bare && !self.eat(":") {
            return Ok((value, None));
        }
        if self.token.kind != TokenKind::Variable {
            return Err(self.expected("a name such as `$x`"));
        }
        let Ident { text, span } = self.advance();
        Ok((value, Some(Ident { text: &text[1..], span })))
    }

    fn separated<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
            // Only a list may end in a comma.
            if close != "]" || items.is_empty() || !self.at("]") {
                items.push(item(self)?);
            }
        }
        Ok(items)
    }

    fn until_brace<T>(&mut self, item: fn(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat("}") {
            items.push(self.nested(item)?);
        }
        Ok(items)
    }

    fn ended<T>(&mut self, parse: fn(&mut Self) -> Checked<T>) -> Checked<T> {
        let parsed = parse(self)?;
        self.expect(";").map(|()| parsed)
    }

    fn nested<T>(&mut self, parse: fn(&mut Self) -> Checked<T>) -> Checked<T> {
        self.check_depth(self.depth)?;
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn check_depth(&self, depth: usize) -> Checked<()> {
        if depth < limits::TABLEGEN_NESTING { Ok(()) } else { Err(super::too_deep(self.here())) }
    }

    fn name(&mut self) -> Checked<Ident<'a>> {
        let is_name = self.token.kind == TokenKind::Word && !KEYWORDS.contains(&self.token_text());
        if is_name { Ok(self.advance()) } else { Err(self.expected("a name")) }
    }

    fn advance(&mut self) -> Ident<'a> {
        let taken = Ident { text: self.token_text(), span: self.here() };
        self.previous_end = self.token.span.end;
        loop {
            self.token = token_at(self.text, self.token.span.end as usize);
            if self.token.kind != TokenKind::Comment {
                return taken;
            }
        }
    }

    fn token_text(&self) -> &'a str {
        &self.text[self.token.span.range()]
    }

    fn here(&self) -> Span {
        self.token.span.shifted(self.start)
    }

    fn since(&self, first: Span) -> Span {
        Span { start: first.start, end: self.start + self.previous_end }
    }

    fn at(&self, token_text: &str) -> bool {
        self.token_text() == token_text
    }

    fn eat(&mut self, token_text: &str) -> bool {
        self.at(token_text).then(|| self.advance()).is_some()
    }

    fn expect(&mut self, token_text: &str) -> Checked<()> {
        if self.eat(token_text) { Ok(()) } else { Err(self.expected(&format!("`{token_text}`"))) }
    }

    /// What is missing at the end of a line is reported there.
    fn expected(&self, what: &str) -> Diagnostic {
        let written = self.token_text();
        let found = match self.token.kind {
            TokenKind::End => "the end of the text".into(),
            TokenKind::Invalid if written.starts_with('"') => "a string that is not closed".into(),
            TokenKind::Invalid if written.starts_with("[{") => "a `[{` with no `}]`".into(),
            TokenKind::Invalid if written.starts_with("/*") => "a `/*` with no `*/`".into(),
            TokenKind::String | TokenKind::Code => "a string".into(),
            _ => format!("`{}`", written.chars().take(40).collect::<String>().escape_debug()),
        };
        let starts_line = self.text[self.previous_end as usize..self.token.span.start as usize].contains(['\n', '\r']);
        let is_missing = starts_line && what.ends_with('`') && !what.starts_with("`def`");
        let span = if is_missing { Span::at(self.start + self.previous_end) } else { self.here() };
        Diagnostic::error(span, format!("expected {what}, found {found}"))
    }
}

fn unescape(Ident { text: quoted, span }: Ident) -> Checked<String> {
    let mut characters = quoted[1..quoted.len() - 1].chars();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        text.push(match (character == '\\').then(|| characters.next()).flatten() {
            None => character,
            Some('n') => '\n',
            Some('t') => '\t',
            Some(itself @ ('\\' | '\'' | '"')) => itself,
            Some(_) => return Err(Diagnostic::error(span, "this string has an unknown escape")),
        });
    }
    Ok(text)
}
