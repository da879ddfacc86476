//! Constraints, as ops and patterns both use them: a condition, and words for it.

use super::cpp::{self, Environment, Expr, Fault, Object, Placeholders};
use super::record::{Record, Value};
use super::{Checked, outside};
use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::dialects::arith;
use crate::ir::{Attr, AttrKind, Context, TypeKind};
use crate::limits;

pub(super) const ABOUT_SELF: Placeholders = Placeholders { has_self: true, arguments: 0 };
/// Of a constraint that has no summary, so much of its text stands in for one.
const LONGEST_QUOTE: usize = 60;

/// It holds no handle, so it serves in any context.
#[derive(Clone)]
pub(super) struct Condition {
    predicate: Predicate,
    /// For a type or an attribute, it completes "it must be …".
    pub words: String,
}

#[derive(Clone)]
enum Predicate {
    Code(Expr),
    All(Vec<Predicate>),
    Any(Vec<Predicate>),
    Not(Box<Predicate>),
    /// It holds of the element type.
    Elements(Box<Predicate>),
    /// It holds of each element of an array.
    Each(Expr),
    /// The expression yields one of these.
    Among(Expr, Vec<i64>),
    /// One of the learner's types, by its name.
    OwnType(String),
    Equals(Constant),
}

/// One value of an attribute.
#[derive(Clone)]
pub(super) enum Constant {
    /// What makes the attribute of a `$0`, and that.
    Built(Expr, Expr),
    Case(i64),
    /// Such as `arith.overflow`, and its flags between commas.
    Flags(String, String),
}

impl Condition {
    /// `value` is a record of the class `Constraint`.
    pub fn read(cx: &Context, value: &Value, placeholders: Placeholders) -> Checked<Condition> {
        let predicate = Reader { cx, placeholders, parts: 0 }.constraint(value)?;
        // It is small, or it would not have been read.
        Ok(Condition { predicate, words: words(cx, value) })
    }

    pub fn without_words(self) -> Condition {
        Condition { words: String::new(), ..self }
    }

    pub fn test(&self, environment: &Environment) -> Result<bool, Fault> {
        self.predicate.test(environment)
    }

    /// Of a type or an attribute.
    pub fn holds(&self, cx: &Context, this: &Object) -> bool {
        self.test(&Environment { cx, ir: None, this, arguments: &[] }) == Ok(true)
    }

    /// As `words`, but a constant comes with its type, which may be all that differs.
    pub fn wanted(&self, cx: &Context) -> String {
        match self.constant().filter(|it| matches!(it, Constant::Built(..))).map(|constant| constant.value(cx)) {
            Some(Ok(Some(attr))) => format!("`{}`", cx.format_attr(attr)),
            _ => self.words.clone(),
        }
    }

    /// The one attribute that meets it, if it says so.
    pub fn constant(&self) -> Option<&Constant> {
        if let Predicate::Equals(constant) = &self.predicate { Some(constant) } else { None }
    }

    pub fn add_numbers(&self, numbers: &mut Vec<f64>) {
        let mut pending = vec![&self.predicate];
        while let Some(predicate) = pending.pop() {
            match predicate {
                Predicate::Code(expr) | Predicate::Each(expr) => expr.add_numbers(numbers),
                Predicate::All(parts) | Predicate::Any(parts) => pending.extend(parts),
                Predicate::Not(inner) | Predicate::Elements(inner) => pending.push(inner),
                Predicate::Among(..) | Predicate::OwnType(_) | Predicate::Equals(_) => {}
            }
        }
    }
}

impl Predicate {
    fn test(&self, environment: &Environment) -> Result<bool, Fault> {
        let cx = environment.cx;
        // The first that gives this answer decides, as in C++.
        let reaches = |parts: &[Predicate], answer: bool| {
            parts.iter().map(|part| part.test(environment)).find(|it| *it != Ok(!answer)).unwrap_or(Ok(!answer))
        };
        match (self, environment.this) {
            (Predicate::Code(expr), _) => environment.holds(expr),
            (Predicate::All(parts), _) => reaches(parts, false),
            (Predicate::Any(parts), _) => reaches(parts, true),
            (Predicate::Not(inner), _) => Ok(!inner.test(environment)?),
            (Predicate::Elements(inner), this) => match environment.type_of(this) {
                Some(ty) => inner.test(&Environment { this: &Object::Type(cx.element(ty)), ..*environment }),
                None => Ok(false),
            },
            (Predicate::Each(expr), &Object::Attr(array)) => {
                let holds = |this: &Object| Environment { this, ..*environment }.holds(expr) == Ok(true);
                Ok(environment.elements(array).iter().all(holds))
            }
            (Predicate::Among(expr, numbers), _) => {
                Ok(matches!(environment.evaluate(expr)?, Object::Int(number) if numbers.contains(&number)))
            }
            (Predicate::OwnType(wanted), &Object::Type(ty)) => {
                Ok(matches!(cx.type_kind(ty), TypeKind::Own { name, .. } if cx.text(*name) == wanted))
            }
            (Predicate::Equals(constant), this) => Ok(*this == constant.value(cx)?.map_or(Object::Null, Object::Attr)),
            _ => Ok(false),
        }
    }
}

struct Reader<'r> {
    cx: &'r Context,
    placeholders: Placeholders,
    parts: usize,
}

impl Reader<'_> {
    fn constraint(&mut self, value: &Value) -> Checked<Predicate> {
        let unknown = || Diagnostic::error(value.span, "this must be a constraint");
        let record = value.record_of("Constraint").ok_or_else(unknown)?;
        if record.is_a("TypeDef") {
            return Ok(Predicate::OwnType(own_type_name(record)));
        }
        if record.is_a("ConstantAttr") {
            return Constant::read(self.cx, record).map(Predicate::Equals);
        }
        match record.get("baseType") {
            Some(base) => self.constraint(base),
            None => self.predicate(record.get("predicate").ok_or_else(unknown)?),
        }
    }

    fn predicate(&mut self, value: &Value) -> Checked<Predicate> {
        let record = value.record().ok_or_else(|| Diagnostic::error(value.span, "this must be a predicate"))?;
        self.parts += 1 + record.string("predExpr").len() / 16;
        if self.parts > limits::TABLEGEN_PARTS {
            return Err(Diagnostic::error(
                value.span,
                format!("this is past the limit of {} parts", limits::TABLEGEN_PARTS),
            ));
        }
        let children =
            record.list("children").iter().map(|child| self.predicate(child)).collect::<Checked<Vec<_>>>()?;
        let choices =
            record.list("choices").iter().map(|choice| self.constraint(choice)).collect::<Checked<Vec<_>>>()?;
        let code = || {
            let text =
                record.text("predExpr").ok_or_else(|| Diagnostic::error(value.span, "this has no C++ to test"))?;
            cpp::parse(self.cx, text, self.placeholders)
        };
        Ok(match record.classes.get(1).copied().unwrap_or_default() {
            "CPred" => Predicate::Code(code()?),
            "And" => Predicate::All(children),
            "Or" => Predicate::Any(children),
            "Neg" => Predicate::Not(Predicate::All(children).into()),
            "_AllOf" => Predicate::All(choices),
            "_OneOf" => Predicate::Any(choices),
            "_Elements" => {
                Predicate::All(vec![Predicate::Code(code()?), Predicate::Elements(Predicate::Any(choices).into())])
            }
            "_Each" => Predicate::Each(code()?),
            "_Among" => Predicate::Among(code()?, record.list("numbers").iter().filter_map(Value::int).collect()),
            _ => return Err(outside(value.span, "this kind of predicate")),
        })
    }
}

pub(super) fn own_type_name(def: &Record) -> String {
    let dialect = def.get("dialect").and_then(Value::record).map_or("", |dialect| dialect.string("name"));
    format!("{dialect}.{}", def.string("mnemonic"))
}

fn words(cx: &Context, value: &Value) -> String {
    let Some(record) = value.record() else { return String::new() };
    let all = |field| record.list(field).iter().map(|part| words(cx, part)).collect::<Vec<_>>();
    let summary = record.string("summary");
    if let Some(base) = record.get("baseType") {
        words(cx, base)
    } else if record.is_a("TypeDef") {
        format!("a `!{}`", own_type_name(record))
    } else if record.is_a("ConstantAttr") {
        format!("`{}`", record.string("value"))
    } else if !summary.is_empty() {
        [vec![summary.into()], all("_demands")].concat().join(", ")
    } else if !record.list("_choices").is_empty() {
        format!("{}{}", record.string("_lead"), all("_choices").join(" or "))
    } else {
        let written = cx.tablegen.text(value.span).split_whitespace().collect::<Vec<_>>().join(" ");
        let quote: String = written.chars().take(LONGEST_QUOTE).filter(|&c| c != '`').collect();
        format!("what `{quote}{}` allows", if quote.len() < written.len() { "…" } else { "" })
    }
}

impl Constant {
    /// `constant` is of the class `ConstantAttr`.
    pub fn read(cx: &Context, constant: &Record) -> Checked<Constant> {
        match (constant.get("attr"), constant.get("value")) {
            (Some(attr), Some(value)) => Constant::of(cx, attr, value),
            _ => Err(Diagnostic::error(constant.span, "this needs a kind of attribute, and a value")),
        }
    }

    /// The attribute of a kind that a string spells.
    pub fn of(cx: &Context, kind: &Value, value: &Value) -> Checked<Constant> {
        let (Some(attr), Some(text)) = (kind.record(), value.text()) else {
            return Err(Diagnostic::error(value.span, "this needs a kind of attribute, and a value"));
        };
        if attr.is_a("_Enum") {
            return enum_case(attr, text.text).map_err(|why| Diagnostic::error(value.span, why));
        }
        let Some(builder) = attr.text("constBuilderCall") else {
            return Err(Diagnostic::error(kind.span, "an attribute of this kind cannot be written as a constant"));
        };
        let builder = cpp::parse(cx, builder, Placeholders { has_self: false, arguments: 1 })?;
        let constant = Constant::Built(builder, cpp::parse(cx, text, Placeholders { has_self: false, arguments: 0 })?);
        match constant.value(cx) {
            Ok(_) => Ok(constant),
            Err(_) => Err(Diagnostic::error(value.span, format!("this is not {}", words(cx, kind)))),
        }
    }

    /// `None` for one that is stored by leaving it out.
    pub fn value(&self, cx: &Context) -> Result<Option<Attr>, Fault> {
        match self {
            Constant::Case(number) => Ok(Some(cx.i64_attr(*number))),
            Constant::Flags(_, flags) if flags == "none" => Ok(None),
            Constant::Flags(kind, flags) => {
                let written = cx.make_attr(AttrKind::Dialect { name: cx.name(kind), body: cx.name(flags) });
                Ok(Some(
                    [arith::OVERFLOW, arith::FASTMATH].iter().fold(written, |attr, spec| (spec.normal_form)(cx, attr)),
                ))
            }
            Constant::Built(builder, argument) => {
                let environment = Environment { cx, ir: None, this: &Object::Null, arguments: &[] };
                match (Environment { arguments: &[environment.evaluate(argument)?], ..environment })
                    .evaluate(builder)?
                {
                    Object::Attr(attr) => Ok(Some(attr)),
                    Object::Null => Ok(None),
                    other => Err(format!("it makes {}, and no attribute", other.noun())),
                }
            }
        }
    }
}

/// A case is spelt as in IR, or as in C++ with its namespaces: `ogt` or `arith::CmpFPredicate::OGT`.
fn enum_case(kind: &Record, text: &str) -> Result<Constant, String> {
    let cases: Vec<_> = kind.list("cases").iter().filter_map(|case| Some(case.text()?.text)).collect();
    let position = |case: &str| {
        let in_cpp = case.rsplit_once("::").map(|(_, symbol)| symbol.trim_start_matches("Always").to_lowercase());
        let case = in_cpp.as_deref().unwrap_or(case).trim();
        cases.iter().position(|known| *known == case).ok_or_else(|| {
            format!("this must be one of `{}`{}", cases.join("`, `"), did_you_mean(case, cases.iter().copied()))
        })
    };
    if !kind.is_a("_Flags") {
        return Ok(Constant::Case(position(text)? as i64));
    }
    let flags: Vec<_> =
        text.split('|').map(|case| position(case).map(|index| cases[index])).collect::<Result<_, _>>()?;
    let flags = if flags.iter().all(|&flag| flag == "none") { "none".into() } else { flags.join(",") };
    Ok(Constant::Flags(kind.string("kind").into(), flags))
}
