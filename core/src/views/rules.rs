//! "Why not here?": tries each pattern that some pass might offer an op, on a copy of the IR.

use super::patterns::failed_part;
use super::{FailedPart, views};
use crate::formats::PrintOptions;
use crate::ir::verify::verify;
use crate::ir::{Ir, Label, Op};
use crate::rewrite::{Pattern, Rewriter};
use crate::session::scene::Snapshot;
use crate::session::trial;

views! {
    /// A rewrite that could apply to an op of this kind.
    pub struct Rule {
        pub name: String,
        pub summary: String,
        /// Why it does not apply here. With `None`, a [`Trial`] applies it.
        pub declined: Option<String>,
        /// For one that is written in TableGen.
        pub failed_part: Option<FailedPart>,
    }
}

pub(crate) fn rules(snapshot: &Snapshot, op: Op, print_options: PrintOptions) -> Vec<Rule> {
    let mut scratch = None;
    let try_pattern = |pattern: &Pattern| {
        // A pattern that declines changes nothing, so the copy serves until one applies.
        let declined =
            match Rewriter::new(scratch.get_or_insert_with(|| copy_with_names(snapshot, print_options)), None)
                .apply(pattern, op)
            {
                Err(why) => Some(why.into()),
                Ok(()) => scratch
                    .take()
                    .and_then(|result| verify(&result).err())
                    .map(|error| format!("afterwards, {}", error.message)),
            };
        let failed_part = failed_part(&snapshot.ir, pattern, op);
        Rule { name: pattern.name.to_string(), summary: pattern.summary.to_string(), declined, failed_part }
    };
    trial::patterns(&snapshot.ir, op).into_iter().map(try_pattern).collect()
}

/// A pattern that declines speaks of values by their labels, so those of the copy are the names on show.
fn copy_with_names(snapshot: &Snapshot, print_options: PrintOptions) -> Ir {
    let ir = &*snapshot.ir;
    let mut copy = ir.clone();
    if print_options.exact {
        for value in ir.all_ops().into_iter().flat_map(|op| ir.owned_values(op)) {
            let name = snapshot.format(value, print_options);
            let stem = name.split(['%', '#']).nth(1).unwrap_or_default();
            copy.set_label(value, Label::Named(ir.name(stem)));
        }
    }
    copy
}
