//! What a step says about itself. Values get their names only when it is shown, as those depend on the view.

use crate::diagnostic::counted;
use crate::ir::{Attr, Ir, List, Name, Op, Type, Value, format_shape};
use std::borrow::Cow;

/// Each `{}` of the template stands for the next term.
#[derive(Clone, Default)]
pub(crate) struct Sentence {
    pub template: Cow<'static, str>,
    pub terms: List<Term>,
}

#[derive(Clone, Copy)]
pub(crate) enum Term {
    Value(Value),
    /// Its kind, such as `toy.mul`.
    Op(Op),
    Type(Type),
    /// Just the shape of this type.
    Shape(Type),
    Attr(Attr),
    /// An attribute without its type.
    Literal(Attr),
    Symbol(Name),
    /// Its place in its region, and the label that the readable form has for it.
    Block(usize, Option<Name>),
    /// A number and its noun.
    Count(usize, &'static str),
    Number(i64),
    Text(Name),
}

impl From<Value> for Term {
    fn from(value: Value) -> Term {
        Term::Value(value)
    }
}

impl From<Op> for Term {
    fn from(op: Op) -> Term {
        Term::Op(op)
    }
}

impl Sentence {
    pub fn new(template: &'static str, terms: &[Term]) -> Sentence {
        Sentence { template: template.into(), terms: terms.into() }
    }

    pub fn push(&mut self, template: &str, terms: &[Term]) {
        self.template.to_mut().push_str(template);
        self.terms.extend_from_slice(terms);
    }

    pub fn format(&self, ir: &Ir, is_exact: bool, format_value: &dyn Fn(Value) -> String) -> String {
        let mut parts = self.template.split("{}");
        let mut text = parts.next().unwrap_or_default().to_owned();
        for (term, part) in self.terms.iter().zip(parts) {
            text += &match *term {
                Term::Value(value) => format!("`{}`", format_value(value)),
                Term::Op(op) => format!("`{}`", ir.op_name(op)),
                Term::Type(ty) => format!("`{}`", ir.format_type(ty)),
                Term::Shape(ty) => ir.shape(ty).map_or("unknown".into(), format_shape),
                Term::Attr(attr) => format!("`{}`", ir.format_attr(attr)),
                Term::Literal(attr) => format!("`{}`", ir.format_literal(attr)),
                Term::Symbol(name) => format!("`@{}`", ir.text(name)),
                Term::Block(_, Some(label)) if !is_exact => format!("`^{}`", ir.text(label)),
                Term::Block(number, _) => format!("`^bb{number}`"),
                Term::Count(count, noun) => counted(count, noun),
                Term::Number(number) => number.to_string(),
                Term::Text(text) => ir.text(text).into(),
            };
            text += part;
        }
        text
    }
}
