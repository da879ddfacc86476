//! Generates calls, of builtins, of the program's own functions and of the learner's ops.

use super::expressions::{Outcome, Outcomes};
use super::structs::Kind;
use super::{Checked, Generator, Reported, Typed};
use crate::diagnostic::{Diagnostic, counted, did_you_mean};
use crate::dialects::toy;
use crate::ir::signature::{Presence, varying_count};
use crate::ir::verify::verify_op;
use crate::ir::{NewOp, OpDef, OpInfo, OpKind, Traits};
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
                let context = self.ir.context();
                let own_ops = || context.registry.ops().filter_map(|(kind, info)| Some((kind, own_mnemonic(info)?)));
                if let Some((kind, _)) = own_ops().find(|&(_, mnemonic)| mnemonic == callee.text) {
                    return self.call_own_op(call, callee, kind, outcomes);
                }
                let known = self.functions.keys().copied().chain(BUILTINS.map(|(name, _)| name));
                let advice = did_you_mean(callee.text, known.chain(own_ops().map(|(_, mnemonic)| mnemonic)));
                Err(self.report(callee.span, format!("there is no function `{}`{advice}", callee.text)))
            }
        }
    }

    fn call_own_op(&mut self, call: &Expr, callee: Ident, kind: OpKind, outcomes: &Outcomes) -> Outcome {
        let context = self.ir.context();
        let info = context.registry.info(kind);
        if let Some(spec) = info.attrs.iter().find(|spec| spec.presence == Presence::Required) {
            let message = format!(
                "`{}` needs the attribute `{}`, and a call can give only operands. Give it a default, or make it an operand",
                info.name, spec.name
            );
            return Err(self.report(callee.span, message));
        }
        if info.results.len() > 1 {
            return Err(
                self.report(callee.span, format!("`{}` has several results, and a call can take only one", info.name))
            );
        }
        if varying_count(&info.operands) == 0 && info.operands.len() != call.operands().len() {
            return Err(self.report_error(wrong_count(call, callee, info.operands.len())));
        }
        let mut new = NewOp::new(kind);
        for &id in call.operands() {
            let operand = self.operand(outcomes, id)?;
            new.operands.push(self.tensor(operand, self.module.exprs[id].span, &format!("`{}`", callee.text))?);
        }
        for spec in info.attrs.iter() {
            if let Presence::Implied(default) = spec.presence {
                new.set_attr(context.name(&spec.name), default);
            }
        }
        let mut types = self.ir.types(&new.operands);
        types.dedup();
        let unranked = toy::tensor_type(&context, None);
        let ty =
            if let ([only], true) = (&types[..], info.traits.contains(Traits::SAME_SHAPES)) { *only } else { unranked };
        new.results.extend(info.results.first().map(|_| ty));
        let op = self.emit(new, call.location(), call.span);
        self.carets.insert(op, callee.span);
        verify_op(&self.ir, op).map_err(|error| self.report_error(error))?;
        Ok(self.ir.results(op).first().map(|&value| Typed { value, kind: Kind::plain(ty) }))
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
            new.operands.push(self.as_tensor(argument, self.module.exprs[id].span).value);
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
                let written = self.text[argument.span.range()].lines().next().unwrap_or_default();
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

fn own_mnemonic(info: &OpInfo) -> Option<&str> {
    info.name.strip_prefix("toy.").filter(|_| info.is_own())
}

fn wrong_count(call: &Expr, callee: Ident, wanted: usize) -> Diagnostic {
    let message =
        format!("`{}` takes {}, but is given {}", callee.text, counted(wanted, "argument"), call.operands().len());
    Diagnostic::error(call.span, message)
}
