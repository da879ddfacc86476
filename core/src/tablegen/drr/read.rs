//! Reads a pattern's record: what it matches, and its constraints.

use super::{Applied, Leaf, Matcher, OpMatcher, Reference, Rule, text};
use crate::diagnostic::{Diagnostic, counted, did_you_mean};
use crate::ir::Context;
use crate::ir::signature::Arity;
use crate::source::Span;
use crate::tablegen::ast::Ident;
use crate::tablegen::constraint::{ABOUT_SELF, Condition};
use crate::tablegen::cpp::Placeholders;
use crate::tablegen::ods::{Argument, Signature};
use crate::tablegen::record::{Part, Record, Value};
use crate::tablegen::{Checked, outside};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub(super) struct Reader<'r> {
    pub cx: &'r Context,
    signatures: &'r FxHashMap<&'r str, Arc<Signature>>,
    pub symbols: Vec<Symbol>,
    repeats: Vec<(usize, usize, Span)>,
    matched_ops: i64,
}

pub(super) struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SymbolKind {
    Operand(Arity),
    Attr,
    /// So many results of an op.
    Results(usize),
    /// The same, of the op that the pattern replaces.
    Root(usize),
    /// Whatever some C++ yields.
    Native,
}

pub(in crate::tablegen) fn read(
    cx: &Context,
    def: &Record,
    signatures: &FxHashMap<&str, Arc<Signature>>,
) -> Checked<Rule> {
    let mut reader = Reader { cx, signatures, symbols: Vec::new(), repeats: Vec::new(), matched_ops: 0 };
    let source = def.get("sourcePattern").ok_or_else(|| Diagnostic::error(def.head(), "this has nothing to match"))?;
    let source = reader.op_matcher(source, true)?;
    ["constraints", "supplementalPatterns"].iter().flat_map(|it| def.list(it)).try_for_each(Value::refuse_benefit)?;
    let constraints = def.list("constraints").iter().map(|it| reader.applied(it)).collect::<Checked<_>>()?;
    let (results, replacing) = reader.results(def, &source.signature)?;
    if let Some(first) = def.list("supplementalPatterns").first() {
        return Err(outside(first.span, "a supplemental pattern"));
    }
    let added = match def.get("benefitDelta").map(|delta| (delta, def.parts("benefitDelta"))) {
        Some((_, [only])) if let Some(number @ -60_000..=60_000) = only.value.int() => number,
        other => {
            return Err(Diagnostic::error(
                other.map_or(def.head(), |it| it.0.span),
                "this must be as `(addBenefit 1)`, with a number up to 60000",
            ));
        }
    };
    let name = def.name.map_or_else(|| format!("Anonymous{}", cx.registry.own_patterns.len() + 1), |it| it.text.into());
    let comment = text::Comment::of(cx, def.span);
    Ok(Rule {
        name,
        span: def.span,
        head: def.name.map_or(Span { end: def.span.start + 3, ..def.span }, |name| name.span),
        text: text::with_comment(cx, def.span),
        needs: text::needs(cx, def),
        benefit: reader.matched_ops + added,
        summary: comment.summary.unwrap_or_else(|| format!("Rewrites `{}`.", source.signature.name)),
        says: comment.says,
        names: reader.symbols.into_iter().map(|symbol| symbol.name).collect(),
        source,
        repeats: reader.repeats,
        constraints,
        results,
        replacing,
    })
}

impl Reader<'_> {
    pub(super) fn signature(&self, operator: &Value) -> Option<Arc<Signature>> {
        self.signatures.get(operator.record_of("Op")?.def_name()).cloned()
    }

    fn op_matcher(&mut self, dag: &Value, is_root: bool) -> Checked<OpMatcher> {
        let (operator, parts) = dag.dag().ok_or_else(|| Diagnostic::error(dag.span, "this must be a dag, in `(…)`"))?;
        let span = operator.value.span;
        let signature =
            self.signature(&operator.value).ok_or_else(|| match operator.value.record_of("NativeCodeCall") {
                Some(_) => outside(span, "matching by a `NativeCodeCall`"),
                None => Diagnostic::error(span, "only an op can be matched here"),
            })?;
        self.matched_ops += 1;
        let count = signature.results.len();
        let binding =
            self.bind(operator.name, if is_root { SymbolKind::Root(count) } else { SymbolKind::Results(count) })?;
        let mut flat = Vec::new();
        let mut swappable = Vec::new();
        for part in parts {
            match part.value.dag().filter(|(operator, _)| operator.value.def_name() == "either") {
                Some((_, both @ [_, _])) => {
                    swappable.push(flat.len());
                    flat.extend(both);
                }
                Some(_) => return Err(Diagnostic::error(part.span(), "`either` takes two operands")),
                None => flat.push(part),
            }
        }
        check_count(&signature, flat.len(), dag.span, "Write `$_` for one that does not matter.")?;
        let is_one_operand = |at: usize| matches!(signature.arguments[at], Argument::Operand(slot) if signature.operands[slot].arity == Arity::One);
        if let Some(&at) = swappable.iter().find(|&&at| !is_one_operand(at) || !is_one_operand(at + 1)) {
            return Err(Diagnostic::error(flat[at].span(), "`either` takes two operands, and no attribute or list"));
        }
        let arguments =
            flat.iter().zip(&signature.arguments).map(|(part, &argument)| self.matcher(part, &signature, argument));
        let arguments = arguments.collect::<Checked<_>>()?;
        Ok(OpMatcher { signature, span, binding, arguments, swappable })
    }

    fn matcher(&mut self, part: &Part, signature: &Signature, argument: Argument) -> Checked<Matcher> {
        let kind = match argument {
            Argument::Operand(slot) => SymbolKind::Operand(signature.operands[slot].arity),
            Argument::Attr(_) => SymbolKind::Attr,
        };
        let Some((operator, inner)) = part.value.dag() else {
            return self.leaf(part, kind, &describe(signature, argument)).map(Matcher::Leaf);
        };
        if let Some(name) = part.name {
            return Err(Diagnostic::error(
                name.span,
                format!("a name for an op goes after the op's: `(SomeOp:${} …)`", name.text),
            ));
        }
        if kind != SymbolKind::Operand(Arity::One) {
            let message = format!("{}, so no op can be matched in its place", describe(signature, argument));
            return Err(Diagnostic::error(part.span(), message));
        }
        match (operator.value.def_name(), inner) {
            ("ConstantLikeMatcher", [only]) => {
                self.leaf(only, SymbolKind::Attr, "a constant holds an attribute").map(Matcher::Constant)
            }
            ("ConstantLikeMatcher", _) => Err(Diagnostic::error(part.span(), "this takes one name, for the attribute")),
            _ => match self.op_matcher(&part.value, false)? {
                matcher if matcher.signature.results.is_empty() => Err(no_result(&matcher.signature, matcher.span)),
                matcher => Ok(Matcher::Op(matcher)),
            },
        }
    }

    /// `role` says what stands here, as a clause.
    fn leaf(&mut self, part: &Part, kind: SymbolKind, role: &str) -> Checked<Leaf> {
        let value = &part.value;
        let (class, example) = match kind {
            SymbolKind::Attr => {
                ("AttrConstraint", "an attribute, such as `I32Attr:$n` or `ConstantAttr<I32Attr, \"2\">`")
            }
            _ => ("TypeConstraint", "a type, such as `I32:$x`, or an op in `(…)`"),
        };
        if !value.is_unset() && value.record_of(class).is_none() {
            return Err(Diagnostic::error(
                value.span,
                format!("{role}, so here stands a `$name`, or a constraint on {example}"),
            ));
        }
        let condition = (!value.is_unset()).then(|| Condition::read(self.cx, value, ABOUT_SELF)).transpose()?;
        Ok(Leaf { span: part.span(), binding: self.bind(part.name, kind)?, condition })
    }

    pub(super) fn bind(&mut self, name: Option<Ident>, kind: SymbolKind) -> Checked<Option<usize>> {
        let Some(Ident { text, span }) = name.filter(|name| name.text != "_") else { return Ok(None) };
        if text.contains("__") {
            return Err(outside(span, "taking one result of an op where the op is named"));
        }
        let index = self.symbols.len();
        if let Some(first) = self.symbols.iter().position(|symbol| symbol.name == text) {
            let advice = match (self.symbols[first].kind, kind) {
                (SymbolKind::Operand(_), SymbolKind::Operand(_)) => None,
                (SymbolKind::Attr, SymbolKind::Attr) => {
                    Some("Give this attribute another name, and compare the two in a constraint")
                }
                _ => Some("Only an operand's name may be repeated"),
            };
            if let Some(advice) = advice {
                return Err(Diagnostic::error(span, format!("`${text}` is bound already. {advice}")));
            }
            self.repeats.push((first, index, span));
        }
        self.symbols.push(Symbol { name: text.into(), kind });
        Ok(Some(index))
    }

    pub(super) fn reference(&self, Ident { text, span }: Ident) -> Checked<Reference> {
        let find = |name: &str| self.symbols.iter().position(|symbol| symbol.name == name);
        let one_result = || {
            let (name, number) = text.rsplit_once("__")?;
            let (binding, result) = (find(name)?, number.parse().ok()?);
            let (SymbolKind::Results(count) | SymbolKind::Root(count)) = self.symbols[binding].kind else {
                return None;
            };
            (result < count).then_some(Reference { binding, result: Some(result) })
        };
        find(text).map(|binding| Reference { binding, result: None }).or_else(one_result).ok_or_else(|| {
            let known: Vec<_> = self.symbols.iter().map(|symbol| format!("${}", symbol.name)).collect();
            let advice = did_you_mean(&format!("${text}"), known.iter().map(String::as_str));
            let message = match text {
                "_" => "`$_` only skips what is matched. Here something must be given".into(),
                _ => format!("`${text}` is not bound by what the pattern matches{advice}"),
            };
            Diagnostic::error(span, message)
        })
    }

    fn applied(&self, dag: &Value) -> Checked<Applied> {
        let no_constraint =
            |span| Diagnostic::error(span, "this list holds constraints, each as `(SomeConstraint $x)`");
        let (operator, parts) = dag.dag().ok_or_else(|| no_constraint(dag.span))?;
        let constraint = operator.value.record_of("Constraint").ok_or_else(|| no_constraint(operator.value.span))?;
        let argument = |part: &Part| match part.name.filter(|_| part.value.is_unset()) {
            Some(name) => self.reference(name),
            None => Err(Diagnostic::error(part.span(), "a constraint takes only names that are bound, such as `$x`")),
        };
        let arguments: Vec<_> = parts.iter().map(argument).collect::<Checked<_>>()?;
        let is_about_type = constraint.is_a("TypeConstraint");
        if is_about_type && arguments.len() != 1 {
            return Err(Diagnostic::error(dag.span, "a constraint on a type takes one name, as in `(I32 $x)`"));
        }
        let named = operator.name.map(|name| self.reference(name)).transpose()?;
        let this = named.or(arguments.first().copied().filter(|_| is_about_type));
        if constraint.is_a("ConstantAttr") {
            return Err(Diagnostic::error(dag.span, "a `ConstantAttr` stands where the attribute is matched"));
        }
        let placeholders = Placeholders { has_self: this.is_some(), arguments: arguments.len() };
        let used_here = |error: Diagnostic| match self.cx.tablegen.is_built_in(error.span) {
            true => Diagnostic::error(
                dag.span,
                format!("this needs something to be about: `({}:$x)`", constraint.def_name()),
            ),
            false => error.with_note(dag.span, "it is used here"),
        };
        let condition = Condition::read(self.cx, &operator.value, placeholders).map_err(used_here)?;
        let condition = if constraint.string("summary").is_empty() && !is_about_type {
            condition.without_words()
        } else {
            condition
        };
        Ok(Applied { span: dag.span, name: constraint.def_name().into(), condition, this, arguments, is_about_type })
    }
}

pub(super) fn check_count(signature: &Signature, given: usize, span: Span, advice: &str) -> Checked<()> {
    if given == signature.arguments.len() {
        return Ok(());
    }
    let wanted = counted(signature.arguments.len(), "argument");
    let mut message =
        format!("`{}` takes {wanted}, but is given {given}: `{}`", signature.def_name, signature.as_dag());
    if given < signature.arguments.len() && !signature.attrs.is_empty() {
        message +=
            &format!(". Attributes count too, even those that text leaves out. {}", advice.trim_end_matches('.'));
    }
    Err(Diagnostic::error(span, message))
}

/// As a clause.
pub(super) fn describe(signature: &Signature, argument: Argument) -> String {
    let (label, what) = match argument {
        Argument::Attr(index) => (format!("`{}`", signature.attrs[index].name), "an attribute"),
        Argument::Operand(slot) => {
            let spec = &signature.operands[slot];
            (spec.label.clone(), if spec.arity == Arity::One { "an operand" } else { "a list of operands" })
        }
    };
    format!("the {label} of `{}` is {what}", signature.def_name)
}

pub(super) fn no_result(signature: &Signature, span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("`{}` has no result, so it cannot be an operand", signature.def_name))
}
