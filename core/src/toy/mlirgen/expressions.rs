//! Generates the ops of an expression.

use super::structs::Kind;
use super::{Checked, Generator, Reported, Typed};
use crate::dialects::toy;
use crate::interpret::Semantics;
use crate::ir::{Attr, AttrKind, Context, NewOp, OpDef, Scalar, Type, Value};
use crate::limits;
use crate::source::Span;
use crate::toy::ast::{Expr, ExprId, ExprKind, Ident, Literal};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// What an expression gave: a call of `print`, or of a function that returns nothing, gives `None`.
pub(super) type Outcome = Checked<Option<Typed>>;

/// The outcomes of a statement's expressions so far.
pub(super) struct Outcomes {
    first: ExprId,
    all: Vec<Outcome>,
}

impl<'a> Generator<'a> {
    /// Generates these expressions, and returns the outcome of the outermost.
    pub(super) fn outcome(&mut self, ids: &Range<ExprId>) -> Outcome {
        let exprs = &self.module.exprs[ids.clone()];
        let sizes: FxHashSet<_> = exprs.iter().filter(|expr| self.is_range(expr)).flat_map(Expr::operands).collect();
        let mut outcomes = Outcomes { first: ids.start, all: Vec::new() };
        for (id, expr) in ids.clone().zip(exprs) {
            if self.errors.len() >= limits::REPORTED_ERRORS {
                return Err(Reported);
            }
            // The arguments of `range` become part of a type, and no ops.
            let outcome = if sizes.contains(&id) { Ok(None) } else { self.expr(expr, &outcomes) };
            outcomes.all.push(outcome);
        }
        outcomes.all.pop().unwrap_or(Ok(None))
    }

    pub(super) fn value(&mut self, ids: &Range<ExprId>) -> Checked<Typed> {
        let outcome = self.outcome(ids);
        self.need_value(outcome, ids.end - 1)
    }

    pub(super) fn operand(&mut self, outcomes: &Outcomes, id: ExprId) -> Checked<Typed> {
        self.need_value(outcomes.all[id - outcomes.first], id)
    }

    fn need_value(&mut self, outcome: Outcome, id: ExprId) -> Checked<Typed> {
        let expr = &self.module.exprs[id];
        outcome?.ok_or_else(|| {
            let callee = if let ExprKind::Call { callee, .. } = expr.kind { callee.text } else { "this" };
            self.report(expr.span, format!("`{callee}` returns nothing, so its call cannot be used as a value"))
        })
    }

    fn expr(&mut self, expr: &Expr<'a>, outcomes: &Outcomes) -> Outcome {
        match expr.kind {
            ExprKind::Call { callee, .. } => self.call(expr, callee, outcomes),
            ExprKind::Variable(name) => self.read(name).map(Some),
            ExprKind::Literal(Literal::Tensor { ref elements, .. }) if self.is_number(expr.span) => {
                let value = self.emit_number(Scalar::Float(elements[0]), self.ir.f64_type(), expr.span);
                Ok(Some(self.typed_number(value)))
            }
            ExprKind::Literal(ref literal) => {
                let (value, ty) = literal_attr(&self.ir, literal);
                let def = if matches!(literal, Literal::Struct(_)) { &toy::STRUCT_CONSTANT } else { &toy::CONSTANT };
                Ok(Some(self.emit_value(NewOp::new(def).attr("value", value), Kind::plain(ty), expr)))
            }
            ExprKind::Negate(_) => {
                let minus = Ident { text: "-", span: Span { end: expr.span.start + 1, ..expr.span } };
                self.tensor_op(&toy::NEG, minus, expr, outcomes)
            }
            ExprKind::Binary { operator, .. } => {
                let def = match operator.text {
                    "+" => &toy::ADD,
                    "-" => &toy::SUB,
                    "*" => &toy::MUL,
                    "/" => &toy::DIV,
                    _ => &toy::MATMUL,
                };
                self.tensor_op(def, operator, expr, outcomes)
            }
            ExprKind::Field { base, field } => {
                let base = self.operand(outcomes, base)?;
                let (index, kind) =
                    self.structs.field(&self.ir, base.kind, field.text).map_err(|why| self.report(field.span, why))?;
                let new = NewOp::new(&toy::STRUCT_ACCESS)
                    .operands(&[base.value])
                    .attr("index", self.ir.i64_attr(index as i64));
                Ok(Some(self.emit_value(new, kind, expr)))
            }
        }
    }

    /// An op whose operands, those of the expression, must be tensors. `name` is its operator or function.
    pub(super) fn tensor_op(&mut self, def: &'static OpDef, name: Ident, expr: &Expr, outcomes: &Outcomes) -> Outcome {
        if let Semantics::Scalar(scalar_op) = def.semantics
            && self.is_number(expr.span)
        {
            return self.arithmetic(scalar_op, expr, outcomes).map(Some);
        }
        let mut new = NewOp::new(def);
        for &id in expr.operands() {
            let operand = self.operand(outcomes, id)?;
            new.operands.push(self.tensor(operand, self.module.exprs[id].span, &format!("`{}`", name.text))?);
        }
        let kind = Kind::plain(toy::tensor_type(&self.ir, None));
        let op = self.emit(if def.results.is_empty() { new } else { new.result(kind.ty) }, expr.location(), expr.span);
        self.carets.insert(op, name.span);
        Ok(self.ir.results(op).first().map(|&value| Typed { value, kind }))
    }

    pub(super) fn emit_value(&mut self, new: NewOp, kind: Kind, expr: &Expr) -> Typed {
        let op = self.emit(new.result(kind.ty), expr.location(), expr.span);
        Typed { value: self.ir.result(op), kind }
    }

    pub(super) fn tensor(&mut self, given: Typed, span: Span, taker: &str) -> Checked<Value> {
        self.need_tensor(given, span, taker)?;
        Ok(self.as_tensor(given, span).value)
    }

    pub(super) fn need_tensor(&mut self, given: Typed, span: Span, taker: &str) -> Checked<()> {
        self.check_kind(given.kind, Kind::plain(toy::tensor_type(&self.ir, None)), span, taker)
    }

    pub(super) fn check_kind(&mut self, given: Kind, wanted: Kind, span: Span, taker: &str) -> Checked<()> {
        self.structs
            .mismatch(&self.ir, given, wanted)
            .map_or(Ok(()), |why| Err(self.report(span, format!("{taker} {why}"))))
    }
}

fn literal_attr(cx: &Context, literal: &Literal) -> (Attr, Type) {
    match literal {
        Literal::Tensor { shape, elements } => {
            let ty = toy::tensor_type(cx, Some(shape));
            (cx.dense_attr(elements.iter().copied().map(Scalar::Float), ty), ty)
        }
        Literal::Struct(members) => {
            // A struct's type does not tell the shapes of its members.
            let unshaped = |(attr, ty)| (attr, if cx.is_tensor(ty) { toy::tensor_type(cx, None) } else { ty });
            let (attrs, types) = members.iter().map(|(member, _)| unshaped(literal_attr(cx, member))).unzip();
            (cx.make_attr(AttrKind::Array(attrs)), toy::struct_type(cx, types))
        }
    }
}
