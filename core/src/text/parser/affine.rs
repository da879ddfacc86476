//! Parses affine maps and sets, and subscripts written with values in them.

use super::{Operand, Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::ir::List;
use crate::ir::affine::{AffineExpr, AffineMap, IntegerSet, Operator};
use crate::limits;
use crate::source::Span;
use crate::text::lexer::TokenKind;

/// The dimensions and symbols that an expression may use.
#[derive(Default)]
struct Inputs<'a> {
    names: Vec<(&'a str, AffineExpr)>,
    /// In subscripts, any value is an input, and gets its place on first use.
    takes_values: bool,
    dims: List<Operand>,
    symbols: List<Operand>,
}

impl Inputs<'_> {
    fn count(&self) -> usize {
        self.names.len() + self.dims.len() + self.symbols.len()
    }
}

impl<'a> Parser<'a> {
    /// `affine_map<(i)[n] -> (i + n)>`
    pub(super) fn affine_map(&mut self) -> Parsed<AffineMap> {
        let (mut inputs, map) = self.declared_inputs("affine_map<")?;
        self.expect("->")?;
        let results = self.bracketed("()", |p| p.affine_sum(&mut inputs))?.into_vec();
        self.expect(">")?;
        Ok(AffineMap { results, ..map })
    }

    /// `affine_set<(i)[n] : (i >= 0, i <= n)>`
    pub(super) fn integer_set(&mut self) -> Parsed<IntegerSet> {
        let (mut inputs, map) = self.declared_inputs("affine_set<")?;
        self.expect(":")?;
        let mut constraints = self.bracketed("()", |p| {
            let left = p.affine_sum(&mut inputs)?;
            let relation = p.choice(&[">", "<", "="]).map_err(|_| p.expected("`>=`, `<=` or `==`"))?;
            p.expect("=")?;
            let right = p.affine_sum(&mut inputs)?;
            Ok((if relation == 1 { right - left } else { left - right }, relation == 2))
        })?;
        self.expect(">")?;
        if constraints.is_empty() {
            constraints.push((AffineExpr::Constant(0), true));
        }
        let (results, is_equality) = constraints.into_iter().unzip();
        Ok(IntegerSet { map: AffineMap { results, ..map }, is_equality })
    }

    /// `[%i + 1, symbol(%n)]`: a map, and its dimensions followed by its symbols.
    pub fn affine_subscripts(&mut self) -> Parsed<(AffineMap, List<Operand>)> {
        let mut inputs = Inputs { takes_values: true, ..Inputs::default() };
        let results = self.bracketed("[]", |p| p.affine_sum(&mut inputs))?.into_vec();
        let map = AffineMap { dims: inputs.dims.len(), symbols: inputs.symbols.len(), results };
        Ok((map, inputs.dims.into_iter().chain(inputs.symbols).collect()))
    }

    /// `(max(0, %i), 0)`, as [`Parser::affine_subscripts`], with the number of results in each entry.
    pub fn affine_groups(&mut self, combiner: &str) -> Parsed<(AffineMap, List<Operand>, List<i64>)> {
        let mut inputs = Inputs { takes_values: true, ..Inputs::default() };
        let groups = self.bracketed("()", |p| {
            if !p.eat(combiner) {
                return Ok(List::from_elem(p.affine_sum(&mut inputs)?, 1));
            }
            p.bracketed("()", |p| p.affine_sum(&mut inputs))
        })?;
        let sizes = groups.iter().map(|group| group.len() as i64).collect();
        let results = groups.into_iter().flatten().collect();
        let map = AffineMap { dims: inputs.dims.len(), symbols: inputs.symbols.len(), results };
        Ok((map, inputs.dims.into_iter().chain(inputs.symbols).collect(), sizes))
    }

    fn declared_inputs(&mut self, opening: &str) -> Parsed<(Inputs<'a>, AffineMap)> {
        self.literal(opening)?;
        let mut inputs = Inputs::default();
        let mut declare = |p: &mut Self, brackets, input: fn(usize) -> AffineExpr| {
            let names = p.bracketed(brackets, |p| Ok((p.here(), p.take(TokenKind::Word, "a name such as `d0`")?)))?;
            for (index, &(span, name)) in names.iter().enumerate() {
                if inputs.names.iter().any(|&(other, _)| other == name) {
                    return Err(Diagnostic::error(span, format!("`{name}` is already defined")));
                }
                p.check_room_for_input(&inputs, span)?;
                inputs.names.push((name, input(index)));
            }
            Ok(names.len())
        };
        let dims = declare(self, "()", AffineExpr::Dim)?;
        let symbols = if self.at("[") { declare(self, "[]", AffineExpr::Symbol)? } else { 0 };
        Ok((inputs, AffineMap { dims, symbols, results: Vec::new() }))
    }

    fn affine_sum(&mut self, inputs: &mut Inputs<'a>) -> Parsed<AffineExpr> {
        let start = self.here();
        let mut sum = self.affine_product(inputs)?;
        while self.at("+") || self.at("-") {
            let is_minus = self.advance() == "-";
            let term = self.affine_product(inputs)?;
            sum = self.within_limit(if is_minus { sum - term } else { sum + term }, inputs, start)?;
        }
        Ok(sum)
    }

    fn affine_product(&mut self, inputs: &mut Inputs<'a>) -> Parsed<AffineExpr> {
        let start = self.here();
        let mut product = self.affine_operand(inputs)?;
        loop {
            let operator = match self.token_text() {
                "*" => Operator::Mul,
                "floordiv" => Operator::FloorDiv,
                "ceildiv" => Operator::CeilDiv,
                "mod" => Operator::Mod,
                _ => return Ok(product),
            };
            let span = self.here();
            let token_text = self.advance();
            let right = self.affine_operand(inputs)?;
            if right.has_dims() && (operator != Operator::Mul || product.has_dims()) {
                let side = if operator == Operator::Mul { "one side" } else { "the right side" };
                let message = format!("this is not affine: {side} of `{token_text}` must be a constant or a symbol");
                return Err(Diagnostic::error(span, message));
            }
            product = self.within_limit(AffineExpr::binary(operator, product, right), inputs, start)?;
        }
    }

    /// Whatever works on an expression recurses through it. A sum that grows too long has its like terms gathered.
    fn within_limit(&self, expr: AffineExpr, inputs: &Inputs, start: Span) -> Parsed<AffineExpr> {
        let fits = |expr: &AffineExpr| expr.operator_count() <= limits::AFFINE_SIZE;
        let short = if fits(&expr) { Some(expr) } else { expr.gathered(inputs.count()).filter(fits) };
        let message = || format!("this expression is past the limit of {} operators", limits::AFFINE_SIZE);
        short.ok_or_else(|| Diagnostic::error(self.since(start), message()))
    }

    fn check_room_for_input(&self, inputs: &Inputs, span: Span) -> Parsed<()> {
        if inputs.count() < limits::AFFINE_SIZE {
            return Ok(());
        }
        Err(Diagnostic::error(
            span,
            format!("this is past the limit of {} dimensions and symbols", limits::AFFINE_SIZE),
        ))
    }

    fn affine_operand(&mut self, inputs: &mut Inputs<'a>) -> Parsed<AffineExpr> {
        self.nested(|p| match p.kind() {
            TokenKind::Integer => Ok(AffineExpr::Constant(p.integer()?)),
            TokenKind::Value if inputs.takes_values => p.value_input(inputs, false),
            TokenKind::Word if inputs.takes_values && p.eat("symbol") => {
                p.expect("(")?;
                let symbol = p.value_input(inputs, true)?;
                p.expect(")").map(|()| symbol)
            }
            TokenKind::Word if !inputs.takes_values => {
                let span = p.here();
                let name = p.advance();
                let input = inputs.names.iter().find(|&&(other, _)| other == name).map(|(_, input)| input.clone());
                input.ok_or_else(|| {
                    Diagnostic::error(span, format!("`{name}` is not a dimension or symbol of this map"))
                })
            }
            _ if p.eat("-") => {
                // The least integer is printed so, and its magnitude alone would not fit.
                if p.token_text().parse() == Ok(i64::MIN.unsigned_abs()) {
                    p.advance();
                    return Ok(AffineExpr::Constant(i64::MIN));
                }
                Ok(p.affine_operand(inputs)? * -1)
            }
            _ if p.eat("(") => {
                let inner = p.affine_sum(inputs)?;
                p.expect(")").map(|()| inner)
            }
            _ => Err(p.expected("an affine expression")),
        })
    }

    fn value_input(&mut self, inputs: &mut Inputs<'a>, is_symbol: bool) -> Parsed<AffineExpr> {
        self.check_room_for_input(inputs, self.here())?;
        let operand = self.operand()?;
        let place_in = |list: &[Operand]| list.iter().position(|other| other.value == operand.value);
        let known = place_in(&inputs.dims).map(AffineExpr::Dim).or(place_in(&inputs.symbols).map(AffineExpr::Symbol));
        Ok(known.unwrap_or_else(|| {
            let list = if is_symbol { &mut inputs.symbols } else { &mut inputs.dims };
            list.push(operand);
            if is_symbol { AffineExpr::Symbol(list.len() - 1) } else { AffineExpr::Dim(list.len() - 1) }
        }))
    }
}
