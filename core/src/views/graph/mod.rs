//! The two graphs: [`use_def`] and [`control_flow`].
//!
//! Both read an [`overlay`], which is the IR together with what was just erased from it. They fill a [`draft`] with nodes
//! that [`measure`] has sized, and [`layout`] places those.

mod annotations;
mod control_flow;
mod draft;
mod facts;
mod layout;
mod measure;
mod overlay;
mod path;
pub(crate) mod svg;
#[cfg(test)]
mod tests;
mod use_def;
mod view;
mod words;

pub use path::edge_path;
pub use view::*;

use super::{Inspection, changes};
use crate::formats::PrintOptions;
use crate::ir::verify::Undominated;
use crate::ir::{Ir, Op, Traits};
use crate::passes::facts::{Facts, Known};
use crate::session::scene::Scene;
use crate::session::{Selection, Session};
use overlay::Overlay;
use words::Words;

/// All that a graph is drawn from.
struct Subject<'a> {
    overlay: &'a Overlay<'a>,
    words: &'a Words<'a>,
    selection: Option<Selection>,
    inspection: &'a Inspection,
    options: &'a GraphOptions,
    /// The ops that stand for what the pass or the rewrite did, the best first. Not all of them are drawn.
    changed: Vec<Op>,
    /// The error to draw, in place of anything else.
    undominated: Option<&'a Undominated>,
    facts: Option<&'a Facts<'a>>,
    is_at_step: bool,
}

pub(crate) fn graph_view(
    session: &Session,
    scene: &Scene,
    selection: Option<Selection>,
    inspection: &Inspection,
    options: &GraphOptions,
    print_options: PrintOptions,
) -> GraphView {
    let now = &scene.now;
    let before = scene.before.as_ref().filter(|_| options.marks_changes).unwrap_or(now);
    let is_legible = scene.step.is_some() || Overlay::is_legible(&now.ir, &before.ir);
    let mut changed: Vec<Op> = options.change.iter().map(|op| op.op()).collect();
    changed.extend(match &scene.step {
        Some(step) => [changes::heart(scene, step)].into_iter().chain(changes::touched_ops(scene)).collect(),
        None => changes::first_ops_of_pass(scene.lineage(session), &before.ir, &now.ir),
    });
    let before = if is_legible { before } else { now };

    let overlay = &Overlay::new(&now.ir, &before.ir, scene.step.as_ref().filter(|_| options.marks_changes));
    let names_before = before.names_amid(now, print_options);
    let words = &Words::new(overlay, now.names(print_options), &names_before);
    // Of `mem2reg` as a whole there is nothing to draw, and the selection's dominance says more.
    let is_at_step = scene.step.is_some();
    let facts = super::facts::at(session, scene).filter(|facts| is_at_step || !matches!(facts.known, Known::Slots(_)));
    let subject = Subject {
        facts: facts.as_ref(),
        is_at_step,
        overlay,
        words,
        selection,
        inspection,
        options,
        changed,
        undominated: session.undominated.as_ref(),
    };
    let graph = match options.kind {
        GraphKind::UseDef if subject.undominated.is_none() => use_def::draw(&subject),
        _ => control_flow::draw(&subject),
    };
    GraphView { has_unmarked_changes: !is_legible, has_control_flow: has_control_flow(&now.ir), ..graph }
}

fn has_control_flow(ir: &Ir) -> bool {
    let is_nest = |op| !ir.regions(op).is_empty() && !ir.has(op, Traits::FUNCTION) && op != ir.module();
    ir.all_ops().into_iter().any(|op| is_nest(op) || !ir.successors(op).is_empty())
}
