//! What an op's record says of it to a reader, as `mlir-tblgen -gen-op-doc` would.

use super::signature::{Argument, Signature, ValueSpec};
use crate::ir::signature::Arity;
use crate::tablegen::record::Record;

#[derive(Clone)]
pub(crate) struct Documentation {
    pub def_name: String,
    pub summary: String,
    /// Markdown.
    pub description: String,
    pub syntax: String,
    pub traits: Vec<String>,
    /// Its arguments and results: what each is, its name, and what it must be.
    pub parts: Vec<[String; 3]>,
    pub has_meaning: bool,
}

impl Documentation {
    pub(super) fn new(def: &Record, signature: &Signature, has_meaning: bool) -> Documentation {
        let value = |role: &str, spec: &ValueSpec| {
            let lead = match spec.arity {
                Arity::One => "",
                Arity::Optional => "optional: ",
                Arity::Many => "any number, each ",
            };
            [role.into(), spec.name.clone(), format!("{lead}{}", spec.condition.words)]
        };
        let argument = |&argument: &Argument| match argument {
            Argument::Operand(index) => value("operand", &signature.operands[index]),
            Argument::Attr(index) => {
                let spec = &signature.attrs[index];
                let lead = if spec.may_be_left_out() { "optional: " } else { "" };
                ["attribute".into(), spec.name.clone(), format!("{lead}{}", spec.condition.words)]
            }
        };
        let results = signature.results.iter().map(|spec| value("result", spec));
        let syntax = match def.text("assemblyFormat") {
            Some(format) => {
                format!("{} {}", signature.name, format.text.split_whitespace().collect::<Vec<_>>().join(" "))
            }
            None => format!("\"{}\"(operands) : (types) -> types", signature.name),
        };
        Documentation {
            def_name: signature.def_name.clone(),
            summary: def.string("summary").trim().into(),
            description: unindented(def.string("description")),
            syntax,
            traits: signature.traits.iter().filter(|name| !name.starts_with('_')).cloned().collect(),
            parts: signature.arguments.iter().map(argument).chain(results).collect(),
            has_meaning,
        }
    }

    /// For a tooltip.
    pub fn one_line(&self) -> String {
        match self.summary.trim_end_matches('.') {
            "" => format!("Your op `{}`. It has no `summary` yet.", self.def_name),
            summary => format!("{summary}."),
        }
    }
}

fn unindented(text: &str) -> String {
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = text.lines().skip(1).filter(|line| !line.trim().is_empty()).map(indentation).min().unwrap_or(0);
    text.lines().map(|line| &line[indentation(line).min(common)..]).collect::<Vec<_>>().join("\n").trim().into()
}
