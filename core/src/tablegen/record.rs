//! What TableGen evaluates to: records, whose fields hold values. ODS and DRR are two ways of reading them.

use super::ast::{Ident, TypeName};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

/// With the place where it was written, which may be far from the record that ends up with it.
#[derive(Clone)]
pub(super) struct Value<'a> {
    pub kind: Kind<'a>,
    pub span: Span,
    /// These two are bounded, so whoever reads a value may recurse through it.
    pub depth: usize,
    pub parts: usize,
}

#[derive(Clone)]
pub(super) enum Kind<'a> {
    Unset,
    Int(i64),
    /// With the offset of its first character, if it stands in a file just so.
    Text(Rc<str>, Option<u32>),
    List(Rc<[Value<'a>]>),
    /// The operator comes first.
    Dag(Rc<[Part<'a>]>),
    Record(Rc<Record<'a>>),
}

/// One part of a dag: `value:$name`.
#[derive(Clone)]
pub(super) struct Part<'a> {
    pub value: Value<'a>,
    pub name: Option<Ident<'a>>,
}

pub(super) struct Record<'a> {
    pub name: Option<Ident<'a>>,
    /// All of its `def`, or of the class and arguments that make it on the spot.
    pub span: Span,
    /// Also those that it inherits from by way of others.
    pub classes: Vec<&'a str>,
    pub fields: IndexMap<&'a str, Value<'a>, FxBuildHasher>,
}

/// A string that is parsed in its turn, such as C++ or a format.
#[derive(Clone, Copy)]
pub(super) struct Text<'v> {
    pub text: &'v str,
    pub span: Span,
    origin: Option<u32>,
}

impl<'v> Text<'v> {
    /// Where a part of it stands, or else all of it.
    pub fn place(&self, part: Span) -> Span {
        self.origin.map_or(self.span, |origin| part.shifted(origin))
    }

    pub fn slice(&self, part: Span) -> Text<'v> {
        Text { text: &self.text[part.range()], span: self.place(part), origin: self.origin.map(|it| it + part.start) }
    }
}

impl<'a> Value<'a> {
    pub fn new(kind: Kind<'a>, span: Span) -> Self {
        let sum = |values: &mut dyn Iterator<Item = &Value>| {
            values.fold((1, 1), |(depth, parts), it| (usize::max(depth, it.depth + 1), parts + it.parts))
        };
        let (depth, parts) = match &kind {
            Kind::List(elements) => sum(&mut elements.iter()),
            Kind::Dag(parts) => sum(&mut parts.iter().map(|part| &part.value)),
            // Records are shared, and a reader that goes into them counts for itself.
            Kind::Record(record) => (sum(&mut record.fields.values()).0, 1),
            Kind::Unset | Kind::Int(_) | Kind::Text(..) => (1, 1),
        };
        Value { kind, span, depth, parts }
    }

    pub fn is_unset(&self) -> bool {
        matches!(self.kind, Kind::Unset)
    }

    pub fn int(&self) -> Option<i64> {
        if let Kind::Int(number) = self.kind { Some(number) } else { None }
    }

    pub fn text(&self) -> Option<Text<'_>> {
        let Kind::Text(text, origin) = &self.kind else { return None };
        Some(Text { text, span: self.span, origin: *origin })
    }

    pub fn list(&self) -> &[Value<'a>] {
        if let Kind::List(elements) = &self.kind { elements } else { &[] }
    }

    /// The operator, and the arguments.
    /// For a place where beginners put `addBenefit`, and it does not belong.
    pub fn refuse_benefit(&self) -> super::Checked<()> {
        match self.dag() {
            Some((operator, _)) if operator.value.def_name() == "addBenefit" => {
                Err(Diagnostic::error(self.span, "`addBenefit` comes fifth, after two lists: `[], [], (addBenefit 1)`"))
            }
            _ => Ok(()),
        }
    }

    pub fn dag(&self) -> Option<(&Part<'a>, &[Part<'a>])> {
        if let Kind::Dag(parts) = &self.kind { parts.split_first() } else { None }
    }

    pub fn record(&self) -> Option<&Record<'a>> {
        if let Kind::Record(record) = &self.kind { Some(record) } else { None }
    }

    pub fn record_of(&self, class: &str) -> Option<&Record<'a>> {
        self.record().filter(|record| record.is_a(class))
    }

    /// The name of the `def` that it refers to, or "".
    pub fn def_name(&self) -> &'a str {
        self.record().map_or("", Record::def_name)
    }

    /// The value, or the element of it, that is not of the type.
    pub fn misfit<'t>(&self, ty: &'t TypeName<'a>) -> Option<(&Value<'a>, &'t TypeName<'a>)> {
        match (&self.kind, ty) {
            (Kind::List(elements), TypeName::List(element)) => elements.iter().find_map(|it| it.misfit(element)),
            (Kind::Record(record), TypeName::Class(class)) if record.is_a(class.text) => None,
            (Kind::Unset, _) | (Kind::Int(_), TypeName::Int) => None,
            (Kind::Text(..), TypeName::String) | (Kind::Dag(_), TypeName::Dag) => None,
            _ => Some((self, ty)),
        }
    }
}

impl Part<'_> {
    pub fn span(&self) -> Span {
        let is_beside = |name: &Ident| name.span.start.checked_sub(self.value.span.end).is_some_and(|gap| gap < 4);
        self.name.filter(is_beside).map_or(self.value.span, |name| self.value.span.to(name.span))
    }
}

impl<'a> Record<'a> {
    pub fn is_a(&self, class: &str) -> bool {
        self.classes.contains(&class)
    }

    pub fn def_name(&self) -> &'a str {
        self.name.map_or("", |name| name.text)
    }

    /// Where a message about it as a whole points.
    pub fn head(&self) -> Span {
        self.name.map_or(self.span, |name| name.span)
    }

    /// `None` too for a field that is `?`.
    pub fn get(&self, field: &str) -> Option<&Value<'a>> {
        self.fields.get(field).filter(|value| !value.is_unset())
    }

    /// `None` too for an empty one.
    pub fn text(&self, field: &str) -> Option<Text<'_>> {
        self.get(field)?.text().filter(|text| !text.text.is_empty())
    }

    pub fn string(&self, field: &str) -> &str {
        self.text(field).map_or("", |text| text.text)
    }

    pub fn flag(&self, field: &str) -> bool {
        self.get(field).and_then(Value::int).is_some_and(|number| number != 0)
    }

    pub fn list(&self, field: &str) -> &[Value<'a>] {
        self.get(field).map_or(&[], Value::list)
    }

    /// The arguments of a dag.
    pub fn parts(&self, field: &str) -> &[Part<'a>] {
        self.get(field).and_then(Value::dag).map_or(&[], |(_, arguments)| arguments)
    }
}
