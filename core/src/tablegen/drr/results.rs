//! Reads what a pattern builds.

use super::read::{Reader, SymbolKind, check_count, describe, no_result};
use super::{Builder, BuilderKind, ResultTypes};
use crate::diagnostic::{Diagnostic, counted};
use crate::ir::signature::Arity;
use crate::source::Span;
use crate::tablegen::constraint::Constant;
use crate::tablegen::cpp::{self, Placeholders};
use crate::tablegen::ods::{Argument, Signature};
use crate::tablegen::record::{Part, Record, Value};
use crate::tablegen::{Checked, outside};
use std::sync::Arc;

impl Reader<'_> {
    /// With how many of the last of them replace the matched op.
    pub(super) fn results(&mut self, def: &Record, root: &Signature) -> Checked<(Vec<Builder>, usize)> {
        let dags = def.list("resultPatterns");
        if root.results.iter().any(|spec| spec.arity != Arity::One) {
            return Err(outside(def.head(), "replacing an op whose number of results varies"));
        }
        // For each, the first of the root's results that it replaces.
        let mut starts = vec![None; dags.len()];
        let mut unreplaced = root.results.len();
        for (dag, start) in dags.iter().zip(&mut starts).rev().take_while(|_| !root.results.is_empty()) {
            let op = dag.dag().and_then(|(operator, _)| self.signature(&operator.value));
            let count = op.map_or(1, |signature| signature.results.len());
            let too_many = || {
                Diagnostic::error(
                    dag.span,
                    format!("this has {}, and only {unreplaced} can be replaced", counted(count, "result")),
                )
            };
            unreplaced = unreplaced.checked_sub(count).ok_or_else(too_many)?;
            *start = Some(unreplaced);
            if unreplaced == 0 {
                break;
            }
        }
        if unreplaced > 0 {
            let wanted = counted(root.results.len(), "result");
            return Err(Diagnostic::error(
                def.head(),
                format!("`{}` has {wanted}, and this does not replace them all", root.def_name),
            ));
        }
        let builders =
            dags.iter().zip(&starts).map(|(dag, &start)| self.top_level(dag, start)).collect::<Checked<_>>()?;
        Ok((builders, starts.iter().flatten().count()))
    }

    fn top_level(&mut self, dag: &Value, replaces: Option<usize>) -> Checked<Builder> {
        let Some((operator, parts)) = dag.dag().filter(|(operator, _)| operator.value.def_name() == "replaceWithValue")
        else {
            return self.dag(dag, replaces);
        };
        match (parts, operator.name) {
            ([only], None) if only.value.is_unset() => {
                let builder = self.builder(only)?;
                self.check_role(&builder, Some(Arity::One), "`replaceWithValue` takes a value").map(|()| builder)
            }
            _ => Err(Diagnostic::error(dag.span, "`replaceWithValue` takes one name, as in `(replaceWithValue $x)`")),
        }
    }

    fn builder(&mut self, part: &Part) -> Checked<Builder> {
        let value = &part.value;
        let kind = match (value.record(), part.name) {
            (_, Some(name)) if value.is_unset() => BuilderKind::Bound(self.reference(name)?),
            (_, None) if value.dag().is_some() => return self.dag(value, None),
            (Some(constant), _) if constant.is_a("ConstantAttr") => {
                BuilderKind::Constant(Constant::read(self.cx, constant)?)
            }
            (Some(native), name) if native.is_a("NativeCodeCall") => {
                let this = name.map(|name| self.reference(name)).transpose()?;
                BuilderKind::Native(
                    self.code(value, Placeholders { has_self: this.is_some(), arguments: 0 })?,
                    this,
                    Vec::new(),
                )
            }
            (Some(constraint), Some(name)) if constraint.is_a("Constraint") => {
                BuilderKind::Bound(self.reference(name)?)
            }
            _ => {
                let advice = "here stands a `$name`, an op in `(…)`, a `NativeCodeCall`, or a constant such as `ConstantAttr<I32Attr, \"2\">`";
                return Err(Diagnostic::error(part.span(), advice));
            }
        };
        Ok(Builder { kind, span: part.span(), binding: None })
    }

    fn code(&self, value: &Value, placeholders: Placeholders) -> Checked<cpp::Expr> {
        let text = value.text().or_else(|| value.record()?.text("expression"));
        let text = text.ok_or_else(|| Diagnostic::error(value.span, "this has no C++"))?;
        let used_here = |error: Diagnostic| {
            if value.span.contains(error.span) { error } else { error.with_note(value.span, "it is used here") }
        };
        cpp::parse(self.cx, text, placeholders).map_err(used_here)
    }

    fn dag(&mut self, dag: &Value, replaces: Option<usize>) -> Checked<Builder> {
        let (operator, parts) = dag.dag().ok_or_else(|| Diagnostic::error(dag.span, "this must be a dag, in `(…)`"))?;
        let (kind, symbol) = if let Some(signature) = self.signature(&operator.value) {
            let symbol = SymbolKind::Results(signature.results.len());
            (self.op(signature, parts, replaces, dag.span)?, symbol)
        } else if operator.value.record_of("NativeCodeCall").is_some() {
            let code = self.code(&operator.value, Placeholders { has_self: false, arguments: parts.len() })?;
            let arguments = parts.iter().map(|part| self.builder(part)).collect::<Checked<_>>()?;
            (BuilderKind::Native(code, None, arguments), SymbolKind::Native)
        } else {
            let message = match operator.value.def_name() {
                "replaceWithValue" => "`replaceWithValue` is a whole result. Inside an op, write just the name",
                "returnType" => "`returnType` comes last among an op's arguments",
                _ => "only an op, a `NativeCodeCall` or `replaceWithValue` can make a result",
            };
            return Err(Diagnostic::error(operator.value.span, message));
        };

        Ok(Builder { kind, span: dag.span, binding: self.bind(operator.name, symbol)? })
    }

    fn op(
        &mut self,
        signature: Arc<Signature>,
        parts: &[Part],
        replaces: Option<usize>,
        span: Span,
    ) -> Checked<BuilderKind> {
        let last = parts.last().and_then(|last| last.value.dag());
        let given_types =
            last.filter(|(operator, _)| operator.value.def_name() == "returnType").map(|(_, types)| types);
        let parts = &parts[..parts.len() - usize::from(given_types.is_some())];
        check_count(&signature, parts.len(), span, &attribute_advice(&signature))?;
        let mut arguments = Vec::new();
        for (part, &argument) in parts.iter().zip(&signature.arguments) {
            let builder = self.builder(part)?;
            let arity =
                if let Argument::Operand(slot) = argument { Some(signature.operands[slot].arity) } else { None };
            self.check_role(&builder, arity, &describe(&signature, argument))?;
            arguments.push(builder);
        }
        let follows_operands = signature.has_trait("SameOperandsAndResultType") && !signature.operands.is_empty();
        let types = match (given_types, replaces) {
            (Some(_), Some(_)) => {
                return Err(Diagnostic::error(
                    span,
                    "this takes the type of the op that it replaces, so it has no `returnType`",
                ));
            }
            (Some(types), None) => {
                ResultTypes::Given(types.iter().map(|part| self.return_type(part)).collect::<Checked<_>>()?)
            }
            (None, Some(start)) if !follows_operands || signature.is_toy() => ResultTypes::OfRoot(start),
            (None, _) if signature.infers_results() || signature.can_be_unranked(self.cx) => ResultTypes::Inferred,
            (None, _) => {
                let name = &signature.def_name;
                let message = format!(
                    "nothing tells the type of this `{name}`. Give it `(returnType $x)` as its last argument, for the type of `$x`"
                );
                return Err(Diagnostic::error(span, message));
            }
        };
        Ok(BuilderKind::Op { signature, arguments, types })
    }

    fn return_type(&mut self, part: &Part) -> Checked<Builder> {
        if part.value.text().is_none() {
            return self.builder(part);
        }
        let code = self.code(&part.value, Placeholders { has_self: false, arguments: 0 })?;
        Ok(Builder { kind: BuilderKind::Native(code, None, Vec::new()), span: part.span(), binding: None })
    }

    /// `operand` is the arity of the operand that it is to be, or `None` for an attribute.
    fn check_role(&self, builder: &Builder, operand: Option<Arity>, role: &str) -> Checked<()> {
        let given = match &builder.kind {
            BuilderKind::Native(..) => return Ok(()),
            BuilderKind::Constant(_) => SymbolKind::Attr,
            BuilderKind::Op { signature, .. } if signature.results.is_empty() => {
                return Err(no_result(signature, builder.span));
            }
            BuilderKind::Op { signature, .. } => SymbolKind::Results(signature.results.len()),
            BuilderKind::Bound(reference) => match self.symbols[reference.binding].kind {
                SymbolKind::Results(_) if reference.result.is_some() => SymbolKind::Results(1),
                kind => kind,
            },
        };
        let fault = match (given, operand) {
            (SymbolKind::Native, _) | (SymbolKind::Attr, None) => return Ok(()),
            (_, None) => "a value".into(),
            (SymbolKind::Attr, _) => "an attribute. A constant op makes a value of one".into(),
            (SymbolKind::Operand(Arity::One | Arity::Optional), Some(Arity::Many)) => "no list".into(),
            (SymbolKind::Root(_), _) => "the very op that the pattern replaces".into(),
            (SymbolKind::Results(count), Some(Arity::One)) if count != 1 => {
                format!("{}. Choose one, as in `$x__0`", counted(count, "result"))
            }
            _ => return Ok(()),
        };
        Err(Diagnostic::error(builder.span, format!("{role}, but this is {fault}")))
    }
}

fn attribute_advice(signature: &Signature) -> String {
    let example = match signature.attrs.last().map(|attr| &*attr.name) {
        Some("overflowFlags") => "ConstantEnumCase<Arith_IntegerOverflowAttr, \"none\">",
        Some("fastmath") => "ConstantEnumCase<Arith_FastMathAttr, \"none\">",
        Some("isExact") => "ConstantAttr<UnitAttr, \"false\">",
        _ => "ConstantAttr<I32Attr, \"2\">",
    };
    format!("Pass on one that was matched, or make one, as in `{example}`")
}
