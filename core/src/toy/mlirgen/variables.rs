//! Variables and their scopes. A variable is no op: it is the SSA value that its name stands for at the moment, and an
//! assignment only makes the name stand for another.

use super::structs::Kind;
use super::{Checked, Generator, Meaning, Typed};
use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::ir::{Label, Value};
use crate::source::Span;
use crate::toy::ast::{Ident, Statement};
use crate::toy::shape_check::Assignment;
use rustc_hash::FxHashMap;
use std::ops::{Index, IndexMut};

/// A place in [`Variables`].
pub(super) type VariableId = usize;

pub(super) struct Variable<'a> {
    pub name: &'a str,
    pub kind: Kind,
    /// Each value that it has stood for, the present one last.
    pub values: Vec<Value>,
    /// It lives in memory, and its one value is the slot.
    pub is_in_slot: bool,
}

impl Variable<'_> {
    pub fn value(&self) -> Value {
        self.values[self.values.len() - 1]
    }
}

/// Those of one function.
#[derive(Default)]
pub(super) struct Variables<'a> {
    all: Vec<Variable<'a>>,
    visible: FxHashMap<&'a str, Binding>,
    /// For each open body, the names that it has declared, and what each of them hides.
    scopes: Vec<Vec<(&'a str, Option<Binding>)>>,
    /// Where the names whose bodies have ended were declared.
    ended: FxHashMap<&'a str, Span>,
    pub assignments: Vec<Assignment<'a>>,
}

#[derive(Clone, Copy)]
struct Binding {
    variable: Checked<VariableId>,
    declared_at: Span,
    depth: usize,
}

impl<'a> Variables<'a> {
    /// No name in the source leads to it yet.
    pub fn add(&mut self, variable: Variable<'a>) -> VariableId {
        self.all.push(variable);
        self.all.len() - 1
    }

    pub fn get(&self, name: &str) -> Option<VariableId> {
        self.visible.get(name)?.variable.ok()
    }

    pub fn open_scope(&mut self) {
        self.scopes.push(Vec::new());
    }

    pub fn close_scope(&mut self) {
        for (name, hidden) in self.scopes.pop().unwrap_or_default() {
            let ended = match hidden {
                Some(outer) => self.visible.insert(name, outer),
                None => self.visible.remove(name),
            };
            self.ended.extend(ended.map(|binding| (name, binding.declared_at)));
        }
    }
}

impl<'a> Index<VariableId> for Variables<'a> {
    type Output = Variable<'a>;
    fn index(&self, id: VariableId) -> &Variable<'a> {
        &self.all[id]
    }
}

impl IndexMut<VariableId> for Variables<'_> {
    fn index_mut(&mut self, id: VariableId) -> &mut Self::Output {
        &mut self.all[id]
    }
}

impl<'a> Generator<'a> {
    pub(super) fn declare(&mut self, name: Ident<'a>, whole: Span, value: Checked<Typed>) {
        let depth = self.variables.scopes.len();
        if let Some(first) = self.variables.visible.get(name.text).filter(|first| first.depth == depth) {
            let error = Diagnostic::error(name.span, format!("the variable `{}` is already declared", name.text));
            self.report_error(error.with_note(first.declared_at, "its first declaration is here"));
            return;
        }
        let variable = value.map(|given| self.new_variable(name.text, whole, given));
        let hidden = self.variables.visible.insert(name.text, Binding { variable, declared_at: name.span, depth });
        if let Some(scope) = self.variables.scopes.last_mut() {
            scope.push((name.text, hidden));
        }
    }

    fn new_variable(&mut self, name: &'a str, whole: Span, given: Typed) -> VariableId {
        let id = if self.is_number(whole) {
            let id = self.new_slot(name, whole);
            self.write(id, given, whole);
            id
        } else {
            let Typed { value, kind } = self.as_tensor(given, whole);
            self.name_value(value, name);
            self.variables.add(Variable { name, kind, values: vec![value], is_in_slot: false })
        };
        self.references.push((whole, Meaning::Value(self.variables[id].value())));
        id
    }

    pub(super) fn read(&mut self, name: Ident<'a>) -> Checked<Typed> {
        let id = self.look_up(name, "")?;
        let read = self.value_of(id, name.span);
        self.references.push((name.span, Meaning::Value(read.value)));
        Ok(read)
    }

    pub(super) fn value_of(&mut self, id: VariableId, span: Span) -> Typed {
        let variable = &self.variables[id];
        match variable.is_in_slot {
            true => self.load(variable.value(), span),
            false => Typed { value: variable.value(), kind: variable.kind },
        }
    }

    pub(super) fn assign(&mut self, name: Ident<'a>, statement: &Statement) -> Checked<()> {
        let given = self.value(&statement.exprs);
        let id = self.look_up(name, "; to declare it, write `var` before it")?;
        let given = given?;
        let value_span = self.module.exprs[statement.exprs.end - 1].span;
        self.check_kind(given.kind, self.variables[id].kind, value_span, &format!("`{}`", name.text))?;
        self.variables.assignments.push(Assignment {
            variable: Some(name.text),
            first: self.variables[id].values[0],
            new: given.value,
            span: statement.span,
        });
        self.write(id, given, statement.span);
        self.references.push((statement.span, Meaning::Value(self.variables[id].value())));
        Ok(())
    }

    pub(super) fn write(&mut self, id: VariableId, given: Typed, span: Span) {
        if self.variables[id].is_in_slot {
            return self.store(given, self.variables[id].value(), span);
        }
        let value = self.as_tensor(given, span).value;
        self.rebind(id, value);
    }

    pub(super) fn rebind(&mut self, id: VariableId, value: Value) {
        self.name_value(value, self.variables[id].name);
        let variable = &mut self.variables[id];
        variable.values.push(value);
        variable.kind.ty = self.ir.ty(value);
    }

    /// The values of one variable are `%a`, `%a_1`, `%a_2` and so on.
    pub(super) fn name_value(&mut self, value: Value, name: &str) {
        if self.ir.label(value) == Label::None {
            self.ir.set_label(value, Label::CopyOf(self.ir.name(name)));
        }
    }

    /// `advice` is for a name that no variable has.
    fn look_up(&mut self, name: Ident, advice: &str) -> Checked<VariableId> {
        if let Some(binding) = self.variables.visible.get(name.text) {
            return binding.variable;
        }
        let error = match self.variables.ended.get(name.text) {
            Some(&declared_at) => {
                let message = format!(
                    "there is no variable `{}` here: it is out of scope, as it lasts only to the end of its body",
                    name.text
                );
                Diagnostic::error(name.span, message).with_note(declared_at, "it is declared here")
            }
            None => {
                let hint = match did_you_mean(name.text, self.variables.visible.keys().copied()) {
                    _ if self.functions.contains_key(name.text) => {
                        format!("; to call the function, write `{}(…)`", name.text)
                    }
                    similar if similar.is_empty() => advice.into(),
                    similar => similar,
                };
                Diagnostic::error(name.span, format!("there is no variable `{}`{hint}", name.text))
            }
        };
        Err(self.report_error(error))
    }
}
