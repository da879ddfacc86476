//! Which op a name stands for, and what to say if Toyground does not know it: a real one is no misspelling.

use super::{Leniency, Parsed, Parser};
use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::ir::{OpKind, Traits};
use crate::source::Span;
use crate::text::lexer::TokenKind;
use crate::text::outdated;
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

/// A shorter name may differ from one of ours by a letter and still be another project's.
const SHORTEST_MISSPELT_DIALECT: usize = 5;

impl Parser<'_> {
    pub(super) fn op_kind(&self, name: &str, span: Span) -> Parsed<OpKind> {
        let found = self.cx.registry.find(name).or_else(|| self.cx.registry.find(&self.full_name(name)));
        found.ok_or_else(|| {
            self.mistaken_name(name, span).unwrap_or_else(|| {
                let name = if self.text[span.range()].starts_with('"') { name.into() } else { self.full_name(name) };
                let why = match is_mlir_op(&name) {
                    true => "MLIR has it, but Toyground does not",
                    false => "it lies outside Toyground's subset of MLIR",
                };
                let advice = match &*name {
                    "transform.structured.vectorize" => {
                        "`transform.structured.vectorize_children_and_apply_patterns` takes a whole function"
                    }
                    _ => "`--allow-unregistered-dialect` keeps it as it is written",
                };
                Diagnostic::error(span, format!("the op `{name}` is unsupported: {why}. {advice}"))
            })
        })
    }

    /// Of the op whose name comes next, or `None` if that is opaque.
    pub(super) fn lenient_op_kind(&mut self) -> Parsed<Option<OpKind>> {
        let name = match self.kind() {
            TokenKind::Word => self.token_text(),
            TokenKind::String => self.token_text().trim_matches('"'),
            _ => return Err(self.expected_op()),
        };
        let implied = || self.cx.registry.find(&self.full_name(name)).filter(|_| !self.at_string());
        let found = self.cx.registry.find(name).or_else(implied);
        let is_settled = found.is_some() || self.leniency == Leniency::Dump || self.hints.opaque_names.contains(name);
        if !is_settled {
            self.mistaken_name(name, self.here()).map_or(Ok(()), Err)?;
            self.hints.opaque_names.extend(name.contains('.').then(|| name.to_owned()));
        }
        Ok(found)
    }

    pub(super) fn expected_op(&self) -> Diagnostic {
        let place = if self.kind() == TokenKind::End { Span::at(self.previous_end) } else { self.here() };
        Diagnostic { span: place, ..self.expected("an op") }
    }

    /// With the dialect that the op around it implies.
    pub(super) fn full_name(&self, name: &str) -> String {
        let owner = self.scopes.owner();
        match name {
            _ if name.contains('.') => name.into(),
            "module" if owner.traits.contains(Traits::OPAQUE) => format!("builtin.{name}"),
            _ if owner.traits.intersects(Traits::DEFAULT_DIALECT | Traits::AS_WRITTEN) => {
                format!("{}.{name}", owner.dialect())
            }
            _ => name.into(),
        }
    }

    /// `None` if some MLIR may well have an op of this name.
    fn mistaken_name(&self, written: &str, span: Span) -> Option<Diagnostic> {
        let registry = &self.cx.registry;
        let error = |message| Some(Diagnostic::error(span, message));
        let is_bare = !written.contains('.');
        let is_quoted = self.text[span.range()].starts_with('"');
        if is_bare && (is_quoted || self.scopes.owner().traits.contains(Traits::AS_WRITTEN)) {
            return None;
        }
        if let Some(outdated) = outdated::op_name(self.text, span) {
            return Some(outdated);
        }
        if is_mlir_op(&self.full_name(written)) {
            return None;
        }
        let Some((dialect, mnemonic)) = written.split_once('.') else {
            return error(match registry.find(&format!("func.{written}")) {
                Some(_) => format!("here `{written}` must be written in full, as `func.{written}`"),
                None => format!("expected an op, found `{written}`"),
            });
        };
        let ours = registry.ops().map(|(_, def)| &*def.name);
        if registry.has_dialect(dialect) {
            let advice = did_you_mean(written, ours.chain(MLIR_OPS.iter().map(String::as_str)));
            // Each project adds ops of its own to the transform dialect.
            let may_be_extension = dialect == "transform" && advice.is_empty();
            return error(format!("`{written}` is not an op: `{dialect}` has none of that name{advice}"))
                .filter(|_| !may_be_extension);
        }
        // Another project's op may look much like one of ours, so only a slip in the dialect's name is a mistake.
        let is_slip = |known: &&str| {
            known.split_once('.').is_some_and(|(own, own_mnemonic)| {
                own_mnemonic == mnemonic
                    && own.len() >= SHORTEST_MISSPELT_DIALECT
                    && strsim::osa_distance(own, dialect) == 1
            })
        };
        let meant = { ours }.find(is_slip)?;
        error(format!("`{written}` is not an op; did you mean `{meant}`?"))
    }
}

/// The ops that MLIR has in the dialects that we know.
pub(crate) static MLIR_OPS: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
    let mut dialect = "";
    let ops = include_str!("mlir_ops.txt").lines().skip(1).flat_map(move |line| {
        let mnemonics = line.strip_prefix(' ').unwrap_or_else(|| {
            dialect = line;
            ""
        });
        mnemonics.split_whitespace().map(move |mnemonic| format!("{dialect}.{mnemonic}"))
    });
    ops.collect()
});

pub(crate) fn is_mlir_op(name: &str) -> bool {
    MLIR_OPS.contains(name)
}
