//! Generates `return`. No op can jump out of a region, so a function that returns from inside one gets two variables of
//! its own. A `return` sets `result` and clears `running`, and whatever might come after it first tests `running`.

use super::structs::Kind;
use super::variables::{Variable, VariableId};
use super::{Checked, Generator, Reported, Typed, closing_brace};
use crate::diagnostic::Diagnostic;
use crate::dialects::{arith, toy};
use crate::interpret::IntPredicate;
use crate::ir::{NewOp, Scalar, Value};
use crate::source::Span;
use crate::toy::ast::{Body, Function, Ident, Statement, StatementKind};
use crate::toy::shape_check::Assignment;

const UNREACHABLE: &str = "this can never run, as it comes after `return`";

#[derive(Clone, Copy)]
pub(super) struct EarlyReturn {
    running: VariableId,
    /// `None` if the function returns nothing.
    result: Option<VariableId>,
    /// The function's first `return`, which all others must agree with.
    first_span: Span,
    first_value: Option<Typed>,
}

impl EarlyReturn {
    pub fn variables(&self) -> impl Iterator<Item = VariableId> {
        std::iter::once(self.running).chain(self.result)
    }
}

impl<'a> Generator<'a> {
    /// Generates a function's statements, and returns what it returns.
    pub(super) fn body(&mut self, function: &'a Function<'a>) -> Checked<Option<Typed>> {
        self.early_return = None;
        let first = function.body.iter().enumerate().find_map(|(index, it)| Some((index, it.first_return()?)));
        let Some((index, first)) = first else {
            self.statements(&function.body);
            self.emit(NewOp::new(&toy::RETURN), function.span.start, closing_brace(function.span));
            return Ok(None);
        };
        if function.name.text == "main" && first.value().is_some() {
            self.report(first.span, "`main` cannot return a value; `print` it instead");
        }
        if !matches!(function.body[index].kind, StatementKind::Return) {
            return self.body_with_early_return(function, first);
        }
        self.statements(&function.body[..index]);
        if let Some(next) = function.body.get(index + 1) {
            self.report(next.span, UNREACHABLE);
        }
        let returned = first.value().map(|_| self.value(&first.exprs)).transpose()?;
        Ok(self.emit_return(returned, first.span))
    }

    fn emit_return(&mut self, returned: Option<Typed>, span: Span) -> Option<Typed> {
        let returned = returned.map(|returned| self.as_tensor(returned, span));
        let operand = returned.map(|returned| returned.value);
        self.emit(NewOp::new(&toy::RETURN).operands(operand.as_slice()), span.start, span);
        returned
    }

    fn body_with_early_return(&mut self, function: &'a Function<'a>, first: &Statement) -> Checked<Option<Typed>> {
        let head = function.name.span;
        let flag = self.emit_flag(true, head);
        let running = self.own_variable("running", flag);
        let result = first.value().map(|value| {
            if self.is_number(self.module.exprs[value].span) {
                return self.new_slot("result", head);
            }
            let unranked = toy::tensor_type(&self.ir, None);
            let placeholder = self.emit_result(NewOp::new(&toy::PLACEHOLDER).result(unranked), head);
            self.own_variable("result", placeholder)
        });
        self.early_return = Some(EarlyReturn { running, result, first_span: first.span, first_value: None });
        let errors_before = self.errors.len();
        self.statements(&function.body);

        let end = closing_brace(function.span);
        if result.is_some() && !always_returns(&function.body) {
            let message =
                format!("`{}` may get here without a `return`, and then has no value to give", function.name.text);
            self.report_error(Diagnostic::error(end, message).with_note(first.span, "it returns a value here"));
        }
        if self.errors.len() > errors_before {
            return Err(Reported);
        }
        let returned = result.map(|result| self.value_of(result, end));
        Ok(self.emit_return(returned, end))
    }

    /// A variable that the source has no name for.
    fn own_variable(&mut self, name: &'a str, value: Value) -> VariableId {
        self.name_value(value, name);
        let kind = Kind::plain(self.ir.ty(value));
        self.variables.add(Variable { name, kind, values: vec![value], is_in_slot: false })
    }

    pub(super) fn return_early(&mut self, statement: &Statement) -> Checked<()> {
        let state = self.early_return.ok_or(Reported)?;
        match (state.result, statement.value()) {
            (None, None) => {}
            (Some(result), Some(_)) => self.set_result(state, result, statement)?,
            (wanted, _) => {
                let (here, there) = if wanted.is_some() { ("nothing", "a value") } else { ("a value", "nothing") };
                let error = Diagnostic::error(
                    statement.span,
                    format!("this returns {here}, but an earlier `return` gives {there}"),
                );
                return Err(self.report_error(error.with_note(state.first_span, "that one is here")));
            }
        }
        let flag = self.emit_flag(false, statement.span);
        self.rebind(state.running, flag);
        Ok(())
    }

    fn set_result(&mut self, state: EarlyReturn, result: VariableId, statement: &Statement) -> Checked<()> {
        let given = self.value(&statement.exprs)?;
        let span = statement.span;
        if let Some(first) = state.first_value {
            self.check_kind(given.kind, first.kind, span, "to agree with the first `return`, this")?;
            self.variables.assignments.push(Assignment { variable: None, first: first.value, new: given.value, span });
        } else {
            self.early_return = Some(EarlyReturn { first_value: Some(given), ..state });
            if toy::struct_members(&self.ir, given.kind.ty).is_some() {
                // Only now is it known that the placeholder, and the loops around this, hold a struct.
                let variable = &mut self.variables[result];
                variable.kind = given.kind;
                variable.values.iter().for_each(|&value| self.ir.set_type(value, given.kind.ty));
            }
        }
        self.write(result, given, span);
        Ok(())
    }

    /// Generates the rest of a body, after a statement that may have returned.
    pub(super) fn after_return(&mut self, statement: &Statement, rest: &'a [Statement]) {
        let span = rest[0].span.to(rest[rest.len() - 1].span);
        match self.early_return {
            Some(state) if !matches!(statement.kind, StatementKind::Return) => {
                let running = self.variables[state.running].value();
                self.emit_if(running, &self.carried(rest), (rest, span), None, span);
            }
            _ => _ = self.report(rest[0].span, UNREACHABLE),
        }
    }

    /// The condition of a loop with a `return` in it. The test may print, so after a return it must not run.
    pub(super) fn while_running(&mut self, test: &dyn Fn(&mut Self) -> Value, span: Span) -> Value {
        let Some(state) = self.early_return else { return test(self) };
        let running = self.variables[state.running].value();
        let tested = self.region(&[], None, span, &|g, _| NewOp::new(&toy::YIELD).operands(&[test(g)]));
        let ended = self.region(&[], None, span, &|g, _| NewOp::new(&toy::YIELD).operands(&[g.emit_flag(false, span)]));
        let new = NewOp::new(&toy::IF).operands(&[running]).region(tested).region(ended);
        self.emit_result(new.result(self.ir.ty(running)), span)
    }

    /// A `toy.for` runs all its iterations, so this is a `toy.while` that counts.
    pub(super) fn for_loop_that_returns(
        &mut self,
        statement: &Statement,
        variable: Ident<'a>,
        trip_count: i64,
        body: &'a Body,
    ) {
        let span = variable.span;
        let index = self.ir.index_type();
        let [zero, one, end] = [0, 1, trip_count].map(|number| self.emit_number(Scalar::Int(number), index, span));
        let count = self.own_variable("count", zero);
        let mut carried = self.carried(std::slice::from_ref(statement));
        carried.push(count);
        let test = |g: &mut Self| {
            let new = NewOp::new(&arith::CMPI).operands(&[g.variables[count].value(), end]);
            let less = g.ir.i64_attr(IntPredicate::Slt as i64);
            g.emit_result(new.attr("predicate", less).result(g.ir.integer_type(1)), span)
        };
        let iteration = |g: &mut Self, _: &[Value]| {
            let iv = g.variables[count].value();
            let next = g.emit_result(NewOp::new(&arith::ADDI).operands(&[iv, one]).result(index), span);
            g.rebind(count, next);
            g.iteration(variable, iv, body)
        };
        self.emit_while(statement, &carried, (&test, span), (&iteration, body.span));
    }
}

/// A loop may run no iteration, so a `return` in one does not count.
fn always_returns(statements: &[Statement]) -> bool {
    statements.iter().any(|statement| match &statement.kind {
        StatementKind::Return => true,
        StatementKind::If { then, otherwise: Some(otherwise), .. } => {
            always_returns(&then.statements) && always_returns(&otherwise.statements)
        }
        _ => false,
    })
}
