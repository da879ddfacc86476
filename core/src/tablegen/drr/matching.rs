//! Holds a rule against an op, in the order of the C++ that `mlir-tblgen` would write.

use super::{Applied, Leaf, Matcher, OpMatcher, Rule};
use crate::ir::signature::Arity;
use crate::ir::{Ir, List, Op, Value};
use crate::source::Span;
use crate::tablegen::cpp::{Environment, Object, Operand};
use crate::tablegen::ods::Argument;

pub(super) struct Found {
    pub bindings: Vec<Object>,
    /// The root, and then the other ops that were matched.
    pub ops: List<Op>,
    /// How many parts of the rule have held.
    pub progress: usize,
}

/// Why a rule does not apply to an op.
pub(crate) struct Miss {
    /// The part of the rule that does not hold.
    pub span: Span,
    /// It completes "it does not apply, because …".
    pub why: String,
    /// How many parts held before that.
    pub progress: usize,
}

type Matched = Result<(), Miss>;

impl Rule {
    pub(super) fn find(&self, ir: &Ir, op: Op) -> Result<Found, Miss> {
        let mut found =
            Found { bindings: vec![Object::Null; self.names.len()], ops: List::from_slice(&[op]), progress: 0 };
        found.op(ir, &self.source, op)?;
        for &(first, again, span) in &self.repeats {
            let are_equal = found.bindings[first].items() == found.bindings[again].items();
            found.require(are_equal, span, || {
                format!("`${}` would have to stand for two different values", self.names[first])
            })?;
        }
        self.constraints.iter().try_for_each(|applied| self.test(ir, applied, &mut found))?;
        Ok(found)
    }

    fn test(&self, ir: &Ir, applied: &Applied, found: &mut Found) -> Matched {
        let arguments: Vec<_> = applied.arguments.iter().map(|it| it.get(&found.bindings)).collect();
        let mut this = applied.this.map_or(Object::Null, |it| it.get(&found.bindings));
        let environment = Environment { cx: ir, ir: Some(ir), this: &Object::Null, arguments: &arguments };
        if applied.is_about_type {
            this = environment.type_of(&this).map_or(Object::Null, Object::Type);
        }
        let outcome = applied.condition.test(&Environment { this: &this, ..environment });
        let bindings = &found.bindings;
        let why = (outcome != Ok(true)).then(|| {
            let name = if applied.name.is_empty() { "a constraint".into() } else { format!("`{}`", applied.name) };
            let show = |reference: &super::Reference| {
                format!("`${}`{}", self.names[reference.binding], aside(ir, &reference.get(bindings)))
            };
            let subjects: Vec<_> = applied
                .this
                .iter()
                .take(usize::from(applied.arguments.is_empty()))
                .chain(&applied.arguments)
                .map(show)
                .collect();
            let of = if subjects.is_empty() { String::new() } else { format!(" of {}", subjects.join(" and ")) };
            match (&outcome, &*applied.condition.words) {
                (Err(fault), _) => format!("the C++ of {name} fails: {fault}"),
                (_, "") => format!("{name} does not hold{of}"),
                (_, words) => format!("{name} (“{words}”) does not hold{of}"),
            }
        });
        found.require(why.is_none(), applied.span, || why.unwrap_or_default())
    }
}

impl OpMatcher {
    /// Whether the op's operands come from the right kinds of op.
    pub(super) fn might_match(&self, ir: &Ir, op: Op) -> bool {
        let fits = |at: usize, given: usize| {
            let Argument::Operand(slot) = self.signature.arguments[given] else { return true };
            match &self.arguments[at] {
                Matcher::Leaf(_) => true,
                Matcher::Constant(_) => ir.constant(ir.segment(op, slot)[0]).is_some(),
                Matcher::Op(inner) => ir.producer(ir.segment(op, slot)[0]).is_some_and(|producer| {
                    ir.op_name(producer) == inner.signature.name
                        && !ir.is_opaque(producer)
                        && inner.might_match(ir, producer)
                }),
            }
        };
        let fits_swapped = |at: usize| {
            self.swappable.iter().any(|&first| (first..=first + 1).contains(&at) && fits(at, 2 * first + 1 - at))
        };
        (0..self.arguments.len()).all(|at| fits(at, at) || fits_swapped(at))
    }
}

impl Found {
    fn op(&mut self, ir: &Ir, matcher: &OpMatcher, op: Op) -> Matched {
        if let Some(binding) = matcher.binding {
            self.bindings[binding] = one_or_all(&ir.results(op), ir.results(op).len() == 1);
        }
        let mut at = 0;
        while at < matcher.arguments.len() {
            if matcher.swappable.contains(&at) {
                self.either(ir, matcher, op, at)?;
                at += 1;
            } else {
                self.argument(ir, matcher, op, at, at)?;
            }
            at += 1;
        }
        Ok(())
    }

    /// As in MLIR, the first order that fits is kept, whatever fails later.
    fn either(&mut self, ir: &Ir, matcher: &OpMatcher, op: Op, at: usize) -> Matched {
        let (op_count, progress) = (self.ops.len(), self.progress);
        let mut in_order = |first: usize, second: usize| {
            self.ops.truncate(op_count);
            self.progress = progress;
            self.argument(ir, matcher, op, at, first).and_then(|()| self.argument(ir, matcher, op, at + 1, second))
        };
        in_order(at, at + 1).or_else(|straight| {
            in_order(at + 1, at)
                .map_err(|swapped| if swapped.progress > straight.progress { swapped } else { straight })
        })
    }

    /// Holds the matcher at `at` against the op's argument at `given`.
    fn argument(&mut self, ir: &Ir, outer: &OpMatcher, op: Op, at: usize, given: usize) -> Matched {
        let signature = &outer.signature;
        let subject = |label: &str| match op == self.ops[0] {
            true => format!("its {label}"),
            false => format!("the {label} of the inner `{}`", signature.name),
        };
        let (slot, matcher) = match (signature.arguments[given], &outer.arguments[at]) {
            (Argument::Operand(slot), matcher) => (slot, matcher),
            (Argument::Attr(index), Matcher::Leaf(leaf)) => {
                let spec = &signature.attrs[index];
                let attr =
                    ir.attr(op, &spec.name).or_else(|| spec.default_value(ir)).map_or(Object::Null, Object::Attr);
                let subject = leaf.condition.as_ref().map(|_| subject(&format!("`{}`", spec.name)));
                return self.leaf(ir, leaf, attr, &subject.unwrap_or_default());
            }
            (Argument::Attr(_), _) => unreachable!("only a leaf is read in the place of an attribute"),
        };
        let spec = &signature.operands[slot];
        let values = ir.segment(op, slot);
        match matcher {
            Matcher::Leaf(leaf) => {
                let subject = leaf.condition.as_ref().map(|_| subject(&spec.label));
                self.leaf(ir, leaf, one_or_all(values, spec.arity == Arity::One), &subject.unwrap_or_default())
            }
            Matcher::Constant(leaf) => match ir.constant(values[0]) {
                Some(attr) => {
                    let subject = subject(&spec.label);
                    self.leaf(ir, leaf, Object::Attr(attr), &subject)
                }
                None => Err(self.miss(leaf.span, format!("{} is no constant", subject(&spec.label)))),
            },
            Matcher::Op(inner) => match ir.producer(values[0]) {
                Some(producer) if ir.op_name(producer) == inner.signature.name && !ir.is_opaque(producer) => {
                    self.progress += 1;
                    self.op(ir, inner, producer)?;
                    self.ops.push(producer);
                    Ok(())
                }
                other => {
                    let origin =
                        other.map_or("is an argument".into(), |other| format!("comes from `{}`", ir.op_name(other)));
                    Err(self.miss(
                        inner.span,
                        format!("{} {origin}, where the pattern has `{}`", subject(&spec.label), inner.signature.name),
                    ))
                }
            },
        }
    }

    fn leaf(&mut self, ir: &Ir, leaf: &Leaf, given: Object, subject: &str) -> Matched {
        if let Some(condition) = &leaf.condition {
            for item in given.items() {
                let this = if let Object::Value(Operand::Existing(value)) = *item {
                    Object::Type(ir.ty(value))
                } else {
                    item.clone()
                };
                let outcome = condition.test(&Environment { cx: ir, ir: Some(ir), this: &this, arguments: &[] });
                self.require(outcome == Ok(true), leaf.span, || match (&outcome, &this) {
                    (Err(fault), Object::Type(_) | Object::Attr(_)) => {
                        format!("the C++ that tests {subject} fails: {fault}")
                    }
                    (_, &Object::Type(ty)) => {
                        format!("{subject} has the type `{}`, and must be {}", ir.format_type(ty), condition.words)
                    }
                    (_, &Object::Attr(attr)) => {
                        format!("{subject} is `{}`, and must be {}", ir.format_attr(attr), condition.wanted(ir))
                    }
                    _ => format!("{subject} is not set, and must be {}", condition.wanted(ir)),
                })?;
            }
        }
        if let Some(binding) = leaf.binding {
            self.bindings[binding] = given;
        }
        Ok(())
    }

    fn require(&mut self, holds: bool, span: Span, why: impl FnOnce() -> String) -> Matched {
        if !holds {
            return Err(self.miss(span, why()));
        }
        self.progress += 1;
        Ok(())
    }

    pub fn miss(&self, span: Span, why: String) -> Miss {
        Miss { span, why, progress: self.progress }
    }
}

fn one_or_all(values: &[Value], is_one: bool) -> Object {
    if is_one { Object::value(values[0]) } else { Object::List(values.iter().copied().map(Object::value).collect()) }
}

/// What a name is bound to, to follow it in a message.
fn aside(ir: &Ir, object: &Object) -> String {
    match *object {
        Object::Attr(attr) => format!(", which is `{}`", ir.format_attr(attr)),
        _ => String::new(),
    }
}
