//! Turns classes and `def`s into records.
//!
//! A field is evaluated last, once every `let` has had its say, so a class may use a field that its heirs change.

use super::ast::{Binding, Body, Class, Expr, ExprKind, Ident, Instance, Member, TypeName};
use super::record::{Kind, Part, Record, Value};
use super::{Checked, library, too_deep};
use crate::diagnostic::{Diagnostic, counted, did_you_mean};
use crate::limits;
use crate::source::Span;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::rc::Rc;

/// `'t` is the life of the syntax tree, which that of the text outlasts.
#[derive(Default)]
pub(super) struct Evaluator<'t, 'a> {
    classes: FxHashMap<&'a str, (&'t Class<'a>, Vec<Let<'t, 'a>>)>,
    /// The `def`s and the `defvar`s.
    globals: FxHashMap<&'a str, Value<'a>>,
    /// In the order of the text.
    pub defs: Vec<Rc<Record<'a>>>,
    steps: usize,
    depth: usize,
}

pub(super) type Let<'t, 'a> = &'t Binding<'a>;

/// The arguments of a class, and the `defvar`s in its body so far.
type Scope<'a> = Rc<Vec<(&'a str, Value<'a>)>>;

/// A record in the making.
#[derive(Default)]
struct Draft<'t, 'a> {
    name: &'a str,
    classes: Vec<&'a str>,
    fields: IndexMap<&'a str, (&'t TypeName<'a>, Field<'t, 'a>), FxBuildHasher>,
}

enum Field<'t, 'a> {
    Pending(&'t Expr<'a>, Scope<'a>),
    UnderWay,
    Done(Value<'a>),
}

impl<'t, 'a> Evaluator<'t, 'a> {
    /// `lets` are those that stand around it.
    pub fn define_class(&mut self, class: &'t Class<'a>, lets: &[Let<'t, 'a>], is_built_in: bool) -> Checked<()> {
        if let Some((first, _)) = self.classes.get(class.name.text) {
            return Err(defined_twice(class.name, first.name.span));
        }
        // A trial with unknown arguments finds its mistakes, even if nothing uses it. The library has none.
        if !is_built_in {
            let unknown = Value::new(Kind::Unset, class.name.span);
            let scope = class.parameters.iter().map(|parameter| (parameter.name.text, unknown.clone())).collect();
            class.parameters.iter().try_for_each(|parameter| self.check_type_name(&parameter.ty))?;
            let mut draft = Draft::default();
            self.add_body(&class.body, lets, Rc::new(scope), &mut draft)?;
            self.finish(draft, None, class.name.span)?;
        }
        self.classes.insert(class.name.text, (class, lets.into()));
        Ok(())
    }

    pub fn define(
        &mut self,
        name: Option<Ident<'a>>,
        body: &'t Body<'a>,
        span: Span,
        lets: &[Let<'t, 'a>],
    ) -> Checked<()> {
        let mut draft = Draft { name: name.map_or("", |name| name.text), ..Draft::default() };
        self.add_body(body, lets, Scope::default(), &mut draft)?;
        let value = self.finish(draft, name, span)?;
        if let Kind::Record(record) = &value.kind {
            self.defs.push(Rc::clone(record));
        }
        name.map_or(Ok(()), |name| self.add_global(name, value))
    }

    pub fn define_variable(&mut self, Binding { name, value }: &'t Binding<'a>) -> Checked<()> {
        let value = self.value(value, &Scope::default(), &mut Draft::default())?;
        self.add_global(*name, value)
    }

    fn add_global(&mut self, name: Ident<'a>, value: Value<'a>) -> Checked<()> {
        match self.globals.insert(name.text, Value { span: name.span, ..value }) {
            Some(first) => Err(defined_twice(name, first.span)),
            None => Ok(()),
        }
    }

    fn add_body(
        &mut self,
        body: &'t Body<'a>,
        lets: &[Let<'t, 'a>],
        mut scope: Scope<'a>,
        draft: &mut Draft<'t, 'a>,
    ) -> Checked<()> {
        for parent in &body.parents {
            let arguments = self.arguments(parent, &scope, draft)?;
            self.inherit(parent, arguments, draft)?;
        }
        lets.iter().try_for_each(|binding| draft.set(binding, Scope::default()))?;
        for member in &body.members {
            self.spend(1, Span::at(0))?;
            match member {
                Member::Let(binding) => draft.set(binding, Rc::clone(&scope))?,
                Member::Defvar(Binding { name, value }) => {
                    let value = self.value(value, &scope, draft)?;
                    self.spend(scope.len(), name.span)?;
                    Rc::make_mut(&mut scope).push((name.text, value));
                }
                Member::Field(field) => {
                    self.check_type_name(&field.ty)?;
                    let state = match &field.value {
                        Some(value) => Field::Pending(value, Rc::clone(&scope)),
                        None => Field::Done(Value::new(Kind::Unset, field.name.span)),
                    };
                    draft.fields.insert(field.name.text, (&field.ty, state));
                }
            }
        }
        Ok(())
    }

    fn class(&self, name: Ident) -> Checked<&(&'t Class<'a>, Vec<Let<'t, 'a>>)> {
        self.classes.get(name.text).ok_or_else(|| match self.globals.contains_key(name.text) {
            true => {
                Diagnostic::error(name.span, format!("`{}` is a `def`, and only a class can stand here", name.text))
            }
            false => library::unknown_name(name, self.classes.keys().copied()),
        })
    }

    fn check_type_name(&self, ty: &TypeName) -> Checked<()> {
        match ty {
            TypeName::List(element) => self.check_type_name(element),
            TypeName::Class(class) => self.class(*class).map(drop),
            _ => Ok(()),
        }
    }

    /// One for each of the class's parameters: `None` where it is left out.
    fn arguments(
        &mut self,
        instance: &'t Instance<'a>,
        scope: &Scope<'a>,
        draft: &mut Draft<'t, 'a>,
    ) -> Checked<Vec<Option<Value<'a>>>> {
        let class = self.class(instance.class)?.0;
        self.spend(class.parameters.len(), instance.span)?;
        let mut arguments = vec![None; class.parameters.len()];
        for (position, (name, argument)) in instance.arguments.iter().enumerate() {
            let named = |name: Ident| class.parameters.iter().position(|it| it.name.text == name.text);
            let slot = name.map_or(Some(position), named).and_then(|index| arguments.get_mut(index));
            let slot =
                slot.filter(|slot| slot.is_none()).ok_or_else(|| wrong_arguments(class, instance, argument.span))?;
            *slot = Some(self.value(argument, scope, draft)?);
        }
        Ok(arguments)
    }

    fn inherit(
        &mut self,
        instance: &Instance<'a>,
        arguments: Vec<Option<Value<'a>>>,
        draft: &mut Draft<'t, 'a>,
    ) -> Checked<()> {
        let (class, lets) = self.class(instance.class)?.clone();
        let mut scope = Scope::default();
        for (parameter, argument) in class.parameters.iter().zip(arguments) {
            let value = match (argument, &parameter.value) {
                (Some(given), _) => given,
                (None, Some(default)) => self.value(default, &scope, draft)?,
                (None, None) => return Err(wrong_arguments(class, instance, instance.span)),
            };
            check_fit(&value, &parameter.ty, || format!("the `{}` of `{}`", parameter.name.text, class.name.text))?;
            Rc::make_mut(&mut scope).push((parameter.name.text, value));
        }
        self.nested(instance.span, |this| this.add_body(&class.body, &lets, scope, draft))?;
        self.spend(draft.classes.len() / 16, instance.span)?;
        if draft.classes.contains(&class.name.text) {
            return Err(Diagnostic::error(instance.span, format!("this inherits from `{}` twice", class.name.text)));
        }
        draft.classes.push(class.name.text);
        Ok(())
    }

    fn finish(&mut self, mut draft: Draft<'t, 'a>, name: Option<Ident<'a>>, span: Span) -> Checked<Value<'a>> {
        let mut fields = IndexMap::with_capacity_and_hasher(draft.fields.len(), FxBuildHasher);
        for index in 0..draft.fields.len() {
            let (name, value) = self.field(index, &mut draft, span)?;
            fields.insert(name, value);
        }
        bounded(Kind::Record(Rc::new(Record { name, span, classes: draft.classes, fields })), span)
    }

    fn field(&mut self, index: usize, draft: &mut Draft<'t, 'a>, asked_at: Span) -> Checked<(&'a str, Value<'a>)> {
        let (&name, (ty, state)) = draft.fields.get_index_mut(index).expect("fields are never removed");
        let ty = *ty;
        let value = match std::mem::replace(state, Field::UnderWay) {
            Field::Done(value) => value,
            Field::UnderWay => return Err(Diagnostic::error(asked_at, format!("`{name}` depends on itself"))),
            Field::Pending(expr, scope) => {
                let value = self.value(expr, &scope, draft)?;
                check_fit(&value, ty, || format!("`{name}`"))?;
                value
            }
        };
        draft.fields[index].1 = Field::Done(value.clone());
        Ok((name, value))
    }

    fn value(&mut self, expr: &'t Expr<'a>, scope: &Scope<'a>, draft: &mut Draft<'t, 'a>) -> Checked<Value<'a>> {
        self.spend(1 + scope.len() / 16, expr.span)?;
        self.nested(expr.span, |this| this.value_inside(expr, scope, draft))
    }

    fn value_inside(&mut self, expr: &'t Expr<'a>, scope: &Scope<'a>, draft: &mut Draft<'t, 'a>) -> Checked<Value<'a>> {
        let span = expr.span;
        let mut all =
            |exprs: &'t [Expr<'a>]| exprs.iter().map(|it| self.value(it, scope, draft)).collect::<Checked<Vec<_>>>();
        let kind = match &expr.kind {
            ExprKind::Unset => Kind::Unset,
            ExprKind::Int(number) => Kind::Int(*number),
            ExprKind::Text(text, origin) => Kind::Text(text.as_str().into(), *origin),
            ExprKind::Name(text) => return self.look_up(Ident { text, span }, scope, draft),
            ExprKind::List(elements) => Kind::List(all(elements)?.into()),
            ExprKind::Concat(parts) => concatenated(&all(parts)?)?,
            ExprKind::Dag(parts) => {
                let part =
                    |(expr, name): &'t (Expr<'a>, _)| Ok(Part { value: self.value(expr, scope, draft)?, name: *name });
                Kind::Dag(parts.iter().map(part).collect::<Checked<_>>()?)
            }
            ExprKind::Instance(instance) => {
                let arguments = self.arguments(instance, scope, draft)?;
                let mut inner = Draft::default();
                self.inherit(instance, arguments, &mut inner)?;
                return self.finish(inner, None, span);
            }
            ExprKind::Field(record, field) => return select(self.value(record, scope, draft)?, *field),
        };
        let size = match &kind {
            Kind::Text(text, _) => text.len(),
            Kind::List(elements) => elements.len() * size_of::<Value>(),
            _ => 0,
        };
        self.spend(size / 256, span)?;
        bounded(kind, span)
    }

    fn look_up(&mut self, name: Ident<'a>, scope: &Scope<'a>, draft: &mut Draft<'t, 'a>) -> Checked<Value<'a>> {
        if let Some((_, value)) = scope.iter().rfind(|(other, _)| *other == name.text) {
            return Ok(value.clone());
        }
        if let Some(index) = draft.fields.get_index_of(name.text) {
            return self.field(index, draft, name.span).map(|(_, value)| value);
        }
        match self.globals.get(name.text) {
            Some(value) => Ok(Value { span: name.span, ..value.clone() }),
            None if name.text == "NAME" => Ok(Value::new(Kind::Text(draft.name.into(), None), name.span)),
            None if self.classes.contains_key(name.text) => {
                Err(Diagnostic::error(name.span, format!("`{}` is a class, so `<…>` must follow it", name.text)))
            }
            None => Err(library::unknown_name(name, self.globals.keys().copied().chain(scope.iter().map(|it| it.0)))),
        }
    }

    fn nested<T>(&mut self, span: Span, evaluate: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        if self.depth == limits::TABLEGEN_NESTING {
            return Err(too_deep(span));
        }
        self.depth += 1;
        let evaluated = evaluate(self);
        self.depth -= 1;
        evaluated
    }

    fn spend(&mut self, steps: usize, span: Span) -> Checked<()> {
        self.steps += steps;
        if self.steps <= limits::TABLEGEN_STEPS {
            return Ok(());
        }
        Err(Diagnostic::error(span, format!("evaluating this goes past the limit of {} steps", limits::TABLEGEN_STEPS)))
    }
}

impl<'t, 'a> Draft<'t, 'a> {
    fn set(&mut self, Binding { name, value }: &'t Binding<'a>, scope: Scope<'a>) -> Checked<()> {
        let Some((_, field)) = self.fields.get_mut(name.text) else {
            let advice = did_you_mean(name.text, self.fields.keys().copied());
            return Err(Diagnostic::error(name.span, format!("there is no field `{}` to set{advice}", name.text)));
        };
        *field = Field::Pending(value, scope);
        Ok(())
    }
}

fn select<'a>(value: Value<'a>, field: Ident) -> Checked<Value<'a>> {
    if value.is_unset() {
        return Ok(value);
    }
    let selected = value.record().and_then(|record| record.fields.get(field.text)).cloned();
    selected.ok_or_else(|| Diagnostic::error(field.span, format!("this has no field `{}`", field.text)))
}

fn concatenated<'a>(parts: &[Value<'a>]) -> Checked<Kind<'a>> {
    if parts.iter().any(Value::is_unset) {
        return Ok(Kind::Unset);
    }
    let are_lists = parts.first().is_some_and(|first| matches!(first.kind, Kind::List(_)));
    let mut text = String::new();
    let mut elements = Vec::new();
    for part in parts {
        match &part.kind {
            Kind::List(more) if are_lists => elements.extend_from_slice(more),
            Kind::Text(more, _) if !are_lists => text += more,
            Kind::Int(number) if !are_lists => text += &number.to_string(),
            Kind::Record(record) if !are_lists => text += record.def_name(),
            _ => return Err(Diagnostic::error(part.span, "only lists can be joined to lists, and strings to strings")),
        }
        // It is too large already, as the caller will find.
        if text.len() > limits::TABLEGEN_STRING_BYTES || elements.len() > limits::TABLEGEN_PARTS {
            break;
        }
    }
    Ok(if are_lists { Kind::List(elements.into()) } else { Kind::Text(text.into(), None) })
}

fn bounded(kind: Kind, span: Span) -> Checked<Value> {
    let value = Value::new(kind, span);
    let past = |limit, what| Err(Diagnostic::error(span, format!("this is past the limit of {limit} {what}")));
    match value.text() {
        Some(text) if text.text.len() > limits::TABLEGEN_STRING_BYTES => past(limits::TABLEGEN_STRING_BYTES, "bytes"),
        _ if value.parts > limits::TABLEGEN_PARTS => past(limits::TABLEGEN_PARTS, "parts"),
        _ if value.depth > limits::TABLEGEN_NESTING => Err(too_deep(span)),
        _ => Ok(value),
    }
}

fn check_fit<'a>(value: &Value<'a>, ty: &TypeName<'a>, subject: impl Fn() -> String) -> Checked<()> {
    match value.misfit(ty) {
        None => Ok(()),
        Some((misfit, _)) if std::ptr::eq(misfit, value) => {
            value.refuse_benefit()?;
            Err(Diagnostic::error(value.span, format!("{} must be {ty}", subject())))
        }
        Some((element, ty)) => Err(Diagnostic::error(element.span, format!("each of {} must be {ty}", subject()))),
    }
}

fn wrong_arguments(class: &Class, instance: &Instance, span: Span) -> Diagnostic {
    let show = |parameter: &super::ast::Declaration| {
        format!("`{}`{}", parameter.name.text, if parameter.value.is_some() { " (optional)" } else { "" })
    };
    let wanted: Vec<_> = class.parameters.iter().map(show).collect();
    let wanted = if wanted.is_empty() { "none".into() } else { wanted.join(", ") };
    let given = counted(instance.arguments.len(), "argument");
    Diagnostic::error(span, format!("`{}` is given {given}, but takes {wanted}", class.name.text))
}

fn defined_twice(name: Ident, first: Span) -> Diagnostic {
    Diagnostic::error(name.span, format!("`{}` is already defined", name.text))
        .with_note(first, "its first definition is here")
}
