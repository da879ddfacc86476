//! Generates branches and loops. The outer variables that a body assigns are *carried*: each region ends by yielding
//! their values, a loop's regions receive them as arguments, and after the op they stand for its results.

use super::variables::VariableId;
use super::{Checked, Generator, closing_brace};
use crate::dialects::{arith, toy};
use crate::interpret::FloatPredicate;
use crate::ir::{List, Loc, NewOp, Region, Scalar, Type, Value};
use crate::limits;
use crate::sort::SharedSort;
use crate::source::Span;
use crate::toy::ast::{Body, Condition, Ident, Statement, StatementKind};
use rustc_hash::FxHashSet;

/// Generates the ops of a region, given the arguments that come before the carried values. Returns its terminator,
/// without those.
type Fill<'f, 'a> = &'f dyn Fn(&mut Generator<'a>, &[Value]) -> NewOp;

impl<'a> Generator<'a> {
    pub(super) fn branch(
        &mut self,
        statement: &Statement,
        condition: &Condition,
        then: &'a Body,
        otherwise: Option<&'a Body>,
    ) {
        let holds = self.condition(condition);
        let carried = self.carried(std::slice::from_ref(statement));
        let second = otherwise.map(|body| (&body.statements[..], body.span));
        self.emit_if(holds, &carried, (&then.statements, then.span), second, statement.span);
    }

    /// Each branch comes with its source.
    pub(super) fn emit_if(
        &mut self,
        condition: Value,
        carried: &[VariableId],
        first: (&'a [Statement], Span),
        second: Option<(&'a [Statement], Span)>,
        span: Span,
    ) {
        // A variable that the first branch assigns must come out of the second too, unchanged.
        let second = second.or((!carried.is_empty()).then_some((&[], first.1)));
        let mut new = NewOp::new(&toy::IF).operands(&[condition]);
        for branch in [Some(first), second] {
            new.regions.push(match branch {
                Some((statements, span)) => self.region(carried, None, span, &|g, _| g.scope(statements)),
                None => self.ir.create_region(),
            });
        }
        self.emit_carrying(new, carried, span);
    }

    pub(super) fn while_loop(&mut self, statement: &Statement, condition: &Condition, body: &'a Body) {
        let carried = self.carried(std::slice::from_ref(statement));
        let test = |g: &mut Self| g.condition(condition);
        self.emit_while(statement, &carried, (&test, condition.span), (&|g, _| g.scope(&body.statements), body.span));
    }

    pub(super) fn emit_while(
        &mut self,
        statement: &Statement,
        carried: &[VariableId],
        (test, test_span): (&dyn Fn(&mut Self) -> Value, Span),
        (body, body_span): (Fill<'_, 'a>, Span),
    ) {
        let new = NewOp::new(&toy::WHILE).operands(&self.values(carried));
        let before = self.region(carried, Some(&[]), test_span, &|g, _| {
            let holds = if statement.first_return().is_some() { g.while_running(test, test_span) } else { test(g) };
            NewOp::new(&toy::CONDITION).operands(&[holds])
        });
        let after = self.region(carried, Some(&[]), body_span, body);
        self.emit_carrying(new.region(before).region(after), carried, statement.span);
    }

    pub(super) fn for_loop(&mut self, statement: &Statement, variable: Ident<'a>, trip_count: i64, body: &'a Body) {
        if statement.first_return().is_some() {
            return self.for_loop_that_returns(statement, variable, trip_count, body);
        }
        let carried = self.carried(std::slice::from_ref(statement));
        let new =
            NewOp::new(&toy::FOR).operands(&self.values(&carried)).attr("trip_count", self.ir.i64_attr(trip_count));
        let index = self.ir.index_type();
        let region = self.region(&carried, Some(&[index]), body.span, &|g, iv| g.iteration(variable, iv[0], body));
        self.emit_carrying(new.region(region), &carried, statement.span);
    }

    /// The loop's variable is a copy of the induction variable, so assigning to it does not change the count.
    pub(super) fn iteration(&mut self, variable: Ident<'a>, iv: Value, body: &'a Body) -> NewOp {
        self.name_value(iv, &format!("{}.index", variable.text));
        let counted = self.count_as_scalar(iv, variable.span);
        self.variables.open_scope();
        self.declare(variable, variable.span, Ok(counted));
        let end = self.scope(&body.statements);
        self.variables.close_scope();
        end
    }

    fn scope(&mut self, statements: &'a [Statement]) -> NewOp {
        self.variables.open_scope();
        self.statements(statements);
        self.variables.close_scope();
        NewOp::new(&toy::YIELD)
    }

    /// After a mistake any flag will do, so that the bodies are still checked.
    fn condition(&mut self, condition: &Condition) -> Value {
        self.comparison(condition).unwrap_or_else(|_| self.emit_flag(false, condition.span))
    }

    fn comparison(&mut self, condition: &Condition) -> Checked<Value> {
        let [left, right] = condition.sides.each_ref().map(|side| {
            let given = self.value(side)?;
            let span = self.module.exprs[side.end - 1].span;
            self.need_tensor(given, span, "a condition")?;
            Ok(self.as_number(given, span))
        });
        // As in C and Python, only `!=` holds of a NaN.
        let predicate = match condition.operator.text {
            "<" => FloatPredicate::Olt,
            "<=" => FloatPredicate::Ole,
            ">" => FloatPredicate::Ogt,
            ">=" => FloatPredicate::Oge,
            "==" => FloatPredicate::Oeq,
            _ => FloatPredicate::Une,
        };
        let new =
            NewOp::new(&arith::CMPF).operands(&[left?, right?]).attr("predicate", self.ir.i64_attr(predicate as i64));
        Ok(self.emit_result(new.result(self.ir.integer_type(1)), condition.span))
    }

    pub(super) fn emit_flag(&mut self, holds: bool, span: Span) -> Value {
        self.emit_number(Scalar::from_bool(holds), self.ir.integer_type(1), span)
    }

    /// The variables that these statements may change, in order of declaration. One in a slot needs no carrying.
    pub(super) fn carried(&self, statements: &[Statement]) -> Vec<VariableId> {
        let mut ids: Vec<_> = assigned(statements).into_iter().filter_map(|name| self.variables.get(name)).collect();
        if statements.iter().any(|statement| statement.first_return().is_some()) {
            ids.extend(self.early_return.iter().flat_map(|state| state.variables()));
        }
        ids.retain(|&id| !self.variables[id].is_in_slot);
        ids.shared_sort();
        ids
    }

    /// A loop's region has `leading` arguments, perhaps none, and then receives what is carried.
    pub(super) fn region(
        &mut self,
        carried: &[VariableId],
        leading: Option<&[Type]>,
        span: Span,
        fill: Fill<'_, 'a>,
    ) -> Region {
        let types = leading.map(|leading| [leading, &self.carried_types(carried)].concat()).unwrap_or_default();
        let (region, block) = self.ir.create_body(&types, Loc::Source(span.start));
        if self.depth == limits::TOY_BODIES {
            let limit = limits::TOY_BODIES;
            self.report(span, format!("here branches and loops are nested past the limit of {limit} levels"));
            return region;
        }
        let outer_block = std::mem::replace(&mut self.block, block);
        let outer_values = self.values(carried);
        let arguments = self.ir.arguments(block);
        let (leading, received) = arguments.split_at(leading.map_or(0, <[Type]>::len));
        self.rebind_all(carried, received);

        self.depth += 1;
        let terminator = fill(self, leading).operands(&self.values(carried));
        self.depth -= 1;
        self.emit(terminator, span.end - 1, closing_brace(span));

        self.rebind_all(carried, &outer_values);
        self.block = outer_block;
        region
    }

    fn emit_carrying(&mut self, new: NewOp, carried: &[VariableId], span: Span) {
        let op = self.emit(new.results(&self.carried_types(carried)), span.start, span);
        self.rebind_all(carried, &self.ir.results(op));
    }

    fn values(&self, ids: &[VariableId]) -> List<Value> {
        ids.iter().map(|&id| self.variables[id].value()).collect()
    }

    /// The shapes of tensors are left to inference.
    fn carried_types(&self, ids: &[VariableId]) -> List<Type> {
        let unshaped = |ty| if self.ir.is_tensor(ty) { toy::tensor_type(&self.ir, None) } else { ty };
        ids.iter().map(|&id| unshaped(self.variables[id].kind.ty)).collect()
    }

    fn rebind_all(&mut self, ids: &[VariableId], values: &[Value]) {
        ids.iter().zip(values).for_each(|(&id, &value)| self.rebind(id, value));
    }
}

/// The names that these statements assign to, and do not declare first.
fn assigned<'a>(statements: &[Statement<'a>]) -> FxHashSet<&'a str> {
    let mut declared = FxHashSet::default();
    let mut names = FxHashSet::default();
    for statement in statements {
        let mut own = None;
        match &statement.kind {
            StatementKind::Declare(declaration) => _ = declared.insert(declaration.name.text),
            StatementKind::Assign(name) if !declared.contains(name.text) => _ = names.insert(name.text),
            StatementKind::For { variable, .. } => own = Some(variable.text),
            _ => {}
        }
        for body in statement.bodies() {
            names.extend(
                assigned(&body.statements).into_iter().filter(|&name| own != Some(name) && !declared.contains(name)),
            );
        }
    }
    names
}
