//! The little C++ that `CPred` and `NativeCodeCall` may hold: one expression, which `docs/tablegen.md` describes.
//!
//! It is checked for unknown names when it is read, and for types only when it runs. What would crash or be undefined
//! in real C++ is a [`Fault`] here.

mod builder;
mod functions;
mod methods;
mod numbers;
mod parser;

pub(super) use parser::{Placeholders, parse};

use crate::ir::{Attr, Context, Ir, Op, Type, Value};

/// It holds no handle, so it serves in any context.
#[derive(Clone)]
pub(super) enum Expr {
    Literal(Object),
    /// `$0`
    Argument(usize),
    /// `$_self`
    This,
    Unary(&'static str, Box<Expr>),
    Binary(&'static str, Box<[Expr; 2]>),
    Conditional(Box<[Expr; 3]>),
    /// The receiver is the first argument.
    Method(Call),
    Function(Call),
    /// `{1, 2}`
    List(Vec<Expr>),
}

#[derive(Clone)]
pub(super) struct Call {
    name: String,
    /// What stands in `<…>`, without `mlir::`.
    template: String,
    arguments: Vec<Expr>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Object {
    Null,
    Bool(bool),
    Int(i64),
    /// A `uint64_t`, which makes any integer beside it one too.
    Unsigned(u64),
    Float(f64),
    /// Sign-extended, with its width.
    ApInt(i64, u32),
    /// With its width.
    ApFloat(f64, u32),
    Text(String),
    List(Vec<Object>),
    Value(Operand),
    Op(Op),
    Type(Type),
    Attr(Attr),
    Builder,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operand {
    Existing(Value),
    /// A result of an op that the pattern is going to create.
    Planned {
        op: usize,
        result: usize,
        ty: Type,
    },
}

/// Completes "its C++ fails: …".
pub(super) type Fault = String;

pub(super) struct Environment<'e> {
    pub cx: &'e Context,
    /// A constraint of an op sees only a type or an attribute, and has none.
    pub ir: Option<&'e Ir>,
    pub this: &'e Object,
    pub arguments: &'e [Object],
}

impl Environment<'_> {
    pub fn evaluate(&self, expr: &Expr) -> Result<Object, Fault> {
        let passed = |object| if let Object::Unsigned(bits) = object { Object::Int(bits as i64) } else { object };
        let all = |exprs: &[Expr]| exprs.iter().map(|it| self.evaluate(it).map(passed)).collect::<Result<Vec<_>, _>>();
        match expr {
            Expr::Literal(object) => Ok(object.clone()),
            Expr::Argument(index) => self.arguments.get(*index).cloned().ok_or(format!("there is no `${index}`")),
            Expr::This => Ok(self.this.clone()),
            Expr::Unary("!", operand) => Ok(Object::Bool(!self.holds(operand)?)),
            Expr::Unary(operator, operand) => numbers::unary(operator, &self.evaluate(operand)?),
            Expr::Binary("&&", both) => Ok(Object::Bool(self.holds(&both[0])? && self.holds(&both[1])?)),
            Expr::Binary("||", both) => Ok(Object::Bool(self.holds(&both[0])? || self.holds(&both[1])?)),
            Expr::Binary(operator, both) => {
                numbers::binary(operator, &self.evaluate(&both[0])?, &self.evaluate(&both[1])?)
            }
            Expr::Conditional(parts) => self.evaluate(&parts[if self.holds(&parts[0])? { 1 } else { 2 }]),
            Expr::Method(call) => self.method(&call.name, &call.template, &all(&call.arguments)?),
            Expr::Function(call) => self.function(&call.name, &call.template, &all(&call.arguments)?),
            Expr::List(elements) => all(elements).map(Object::List),
        }
    }

    pub fn holds(&self, expr: &Expr) -> Result<bool, Fault> {
        match self.evaluate(expr)? {
            Object::Null => Ok(false),
            Object::Bool(holds) => Ok(holds),
            // `BoolAttr::getValue` gives a `bool`, and that attribute is an integer of one bit.
            Object::Int(number) | Object::ApInt(number, 1) => Ok(number != 0),
            Object::Unsigned(number) => Ok(number != 0),
            Object::Float(number) => Ok(number != 0.0),
            Object::Value(_) | Object::Op(_) | Object::Type(_) | Object::Attr(_) => Ok(true),
            other => Err(format!("{} is neither true nor false", other.noun())),
        }
    }

    /// Of a value or of an attribute. A type is its own.
    pub fn type_of(&self, object: &Object) -> Option<Type> {
        match *object {
            Object::Value(Operand::Existing(value)) => Some(self.ir?.ty(value)),
            Object::Value(Operand::Planned { ty, .. }) | Object::Type(ty) => Some(ty),
            Object::Attr(attr) => self.cx.attr_type(attr),
            Object::Op(op) => self.ir?.results(op).first().map(|&result| self.ir.map(|ir| ir.ty(result)))?,
            _ => None,
        }
    }
}

impl Object {
    pub fn value(value: Value) -> Object {
        Object::Value(Operand::Existing(value))
    }

    /// Itself, or its elements if it is a list.
    pub fn items(&self) -> &[Object] {
        if let Object::List(items) = self { items } else { std::slice::from_ref(self) }
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Object::Null => "a null pointer",
            Object::Bool(_) => "a `bool`",
            Object::Int(_) | Object::Unsigned(_) => "an integer",
            Object::Float(_) => "a `double`",
            Object::ApInt(..) => "an `APInt`",
            Object::ApFloat(..) => "an `APFloat`",
            Object::Text(_) => "a string",
            Object::List(_) => "a list",
            Object::Value(_) => "a value",
            Object::Op(_) => "an op",
            Object::Type(_) => "a type",
            Object::Attr(_) => "an attribute",
            Object::Builder => "the builder",
        }
    }
}

impl Expr {
    /// The numbers that it mentions, which are worth trying as constants.
    pub fn add_numbers(&self, numbers: &mut Vec<f64>) {
        let parts: &[Expr] = match self {
            Expr::Literal(Object::Int(number)) => return numbers.push(*number as f64),
            Expr::Literal(Object::Float(number)) => return numbers.push(*number),
            Expr::Literal(_) | Expr::Argument(_) | Expr::This => &[],
            Expr::Unary(_, operand) => std::slice::from_ref(operand),
            Expr::Binary(_, both) => &both[..],
            Expr::Conditional(parts) => &parts[..],
            Expr::Method(call) | Expr::Function(call) => &call.arguments,
            Expr::List(elements) => elements,
        };
        parts.iter().for_each(|part| part.add_numbers(numbers));
    }
}

fn cannot_take(name: &str, arguments: &[Object]) -> Fault {
    let nouns: Vec<_> = arguments.iter().map(Object::noun).collect();
    format!("`{name}` does not take {}", if nouns.is_empty() { "nothing".into() } else { nouns.join(" and ") })
}
