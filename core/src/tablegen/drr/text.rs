//! A pattern's own text: what its comment says, and what a copy of it must bring along.

use crate::ir::Context;
use crate::source::Span;
use crate::tablegen::record::{Kind, Record, Value};
use crate::tablegen::{comment_above, library};

const SAYS: &str = "Says:";

pub(super) struct Comment {
    pub summary: Option<String>,
    pub says: Option<String>,
}

impl Comment {
    /// Of the `def` at this place.
    pub fn of(cx: &Context, def: Span) -> Comment {
        let text = lines_above(cx, def).join(" ");
        let (summary, says) = text.split_once(SAYS).unwrap_or((&text, ""));
        let filled = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        Comment { summary: filled(summary), says: filled(says) }
    }
}

fn lines_above(cx: &Context, def: Span) -> Vec<&str> {
    cx.tablegen
        .locate(def)
        .map(|(attachment, span)| comment_above(&attachment.file.text, span.start as usize))
        .unwrap_or_default()
}

pub(super) fn with_comment(cx: &Context, def: Span) -> String {
    let comment: String = lines_above(cx, def).iter().map(|line| format!("// {line}\n")).collect();
    comment + cx.tablegen.text(def)
}

/// The `include`s first, and then the constraints and the C++ that it names.
pub(super) fn needs(cx: &Context, def: &Record) -> Vec<String> {
    let mut includes = vec![library::home("Pat")];
    let mut defs = Vec::new();
    let mut pending: Vec<&Value> = def.fields.values().rev().collect();
    while let Some(value) = pending.pop() {
        match &value.kind {
            Kind::List(elements) => pending.extend(elements.iter().rev()),
            Kind::Dag(parts) => pending.extend(parts.iter().rev().map(|part| &part.value)),
            Kind::Record(record) if record.name.is_none() => {}
            Kind::Record(record) if cx.tablegen.is_built_in(record.span) => {
                includes.push(library::home(record.def_name()).filter(|_| record.is_a("Op")));
            }
            Kind::Record(record) if !record.is_a("Op") => defs.push(cx.tablegen.text(record.span).to_owned()),
            _ => {}
        }
    }
    let includes = includes.into_iter().flatten().map(|path| format!("include \"{path}\""));
    includes.chain(defs).collect::<indexmap::IndexSet<_, rustc_hash::FxBuildHasher>>().into_iter().collect()
}
