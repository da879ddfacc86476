//! Generates calls, of builtins and of the program's own functions.

use super::expressions::{Outcome, Outcomes};
use super::structs::Kind;
use super::{Checked, Generator, Reported, Typed};
use crate::diagnostic::{Diagnostic, counted, did_you_mean};
use crate::dialects::toy;
use crate::ir::{NewOp, OpDef};
use crate::toy::ast::{Expr, ExprKind, Function, Ident, Literal};
use crate::toy::parser::as_dimension;

static BUILTINS: [(&str, &OpDef); 5] = [
    ("print", &toy::PRINT),
    ("transpose", &toy::TRANSPOSE),
    ("matmul", &toy::MATMUL),
    ("sum", &toy::SUM),
    ("range", &toy::RANGE),
];

impl<'a> Generator<'a> {
    pub(super) fn is_range(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Call { callee, .. } if callee.text == "range")
            && !self.functions.contains_key("range")
    }

    pub(super) fn call(&mut self, call: &Expr, callee: Ident, outcomes: &Outcomes) -> Outcome {
        if let Some(function) = self.functions.get(callee.text) {
            return self.call_function(call, callee, function, outcomes);
        }
        match BUILTINS.iter().find(|(name, _)| *name == callee.text) {
            Some(_) if self.is_range(call) => self.range(call, callee).map(Some),
            Some(&(_, def)) if def.operands.len() == call.operands().len() => {
                self.tensor_op(def, callee, call, outcomes)
            }
            Some((_, def)) => Err(self.report_error(wrong_count(call, callee, def.operands.len()))),
            None => {
                let known = self.functions.keys().copied().chain(BUILTINS.map(|(name, _)| name));
                let message = format!("there is no function `{}`{}", callee.text, did_you_mean(callee.text, known));
                Err(self.report(callee.span, message))
            }
        }
    }

    fn call_function(&mut self, call: &Expr, callee: Ident, function: &Function, outcomes: &Outcomes) -> Outcome {
        if call.operands().len() != function.parameters.len() {
            let error = wrong_count(call, callee, function.parameters.len());
            return Err(self.report_error(error.with_note(function.name.span, "it is defined here")));
        }
        let signature = self.signatures.get(callee.text).cloned().ok_or(Reported)?;
        let mut new = NewOp::new(&toy::GENERIC_CALL).attr("callee", self.ir.symbol_attr(callee.text));
        for ((&id, parameter), &wanted) in call.operands().iter().zip(&function.parameters).zip(&signature.parameters) {
            let argument = self.operand(outcomes, id)?;
            let taker = format!("the parameter `{}` of `{}`", parameter.name.text, callee.text);
            self.check_kind(argument.kind, wanted, self.module.exprs[id].span, &taker)?;
            new.operands.push(argument.value);
        }
        let Some(kind) = signature.result else {
            self.emit(new, call.location(), call.span);
            return Ok(None);
        };
        Ok(Some(self.emit_value(new, kind, call)))
    }

    fn range(&mut self, call: &Expr, callee: Ident) -> Checked<Typed> {
        if call.operands().is_empty() {
            return Err(self.report(call.span, "`range` takes at least 1 argument: the size of each dimension"));
        }
        let mut shape = Vec::new();
        for argument in call.operands().iter().map(|&id| &self.module.exprs[id]) {
            let size = match &argument.kind {
                ExprKind::Literal(Literal::Tensor { shape, elements }) if shape.is_empty() => as_dimension(elements[0]),
                _ => None,
            };
            let Some(size) = size else {
                let written = &self.ir.source.text[self.ir.source.first_line_of(argument.span).range()];
                let message =
                    format!("each size of a `range` must be written as a positive whole number, not `{written}`");
                return Err(self.report(argument.span, message));
            };
            shape.push(size);
        }
        let range =
            self.emit_value(NewOp::new(&toy::RANGE), Kind::plain(toy::tensor_type(&self.ir, Some(&shape))), call);
        self.carets.extend(self.ir.producer(range.value).map(|op| (op, callee.span)));
        Ok(range)
    }
}

fn wrong_count(call: &Expr, callee: Ident, wanted: usize) -> Diagnostic {
    let message =
        format!("`{}` takes {}, but is given {}", callee.text, counted(wanted, "argument"), call.operands().len());
    Diagnostic::error(call.span, message)
}
