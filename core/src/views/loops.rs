//! The loop nests as text.

use super::changes::{rows_of, touched_ops};
use super::line::lines;
use super::listing::{print_alone, stage_title};
use super::{Changes, Line, views};
use crate::formats::PrintOptions;
use crate::ir::{Ir, Op};
use crate::session::Session;
use crate::session::scene::{Scene, Snapshot};
use std::rc::Rc;

views! {
    pub struct LoopsView {
        /// Empty if no stage has a loop.
        pub lines: Vec<Line>,
        /// What the rewrite on show touched, or what that turns into or came from.
        pub changes: Changes,
        /// Which stage the loops are from, or why there are none.
        pub caption: String,
        /// The loops are those of a stage that is still to come.
        pub is_ahead: bool,
    }
}

pub(crate) fn loop_nests(ir: &Ir) -> Vec<Op> {
    let is_loop = |op| ir.is_loop(op);
    ir.walk_entering(ir.module(), |op| !is_loop(op)).into_iter().filter(|&op| is_loop(op)).collect()
}

/// The loops at this position, or if there are none, those of the last stage that has any.
pub(crate) fn loops_view(session: &Session, scene: &Scene, print_options: PrintOptions) -> LoopsView {
    let view = |snapshot: &Snapshot, caption: String, touched: Vec<Op>| {
        let ir = &snapshot.ir;
        let nests = loop_nests(ir).into_iter().flat_map(|nest| lines(ir, print_alone(snapshot, nest, print_options)));
        let lines: Vec<_> = nests.zip(1..).map(|(line, number)| Line { number: Some(number), ..line }).collect();
        LoopsView { changes: rows_of(&lines, ir, touched), lines, caption, is_ahead: false }
    };
    if !loop_nests(&scene.now.ir).is_empty() {
        return view(&scene.now, "at this stage".into(), touched_ops(scene));
    }
    if session.is_of_dumps {
        return LoopsView { caption: "This stage has no loop that Toyground knows.".into(), ..LoopsView::default() };
    }
    let Some(stage) = session.stages.iter().rposition(|stage| !loop_nests(&stage.ir).is_empty()) else {
        return LoopsView { caption: why_no_loops(session).into(), ..LoopsView::default() };
    };
    let caption = format!("{}, the last stage that has loops", stage_title(session, stage));
    let is_ahead = stage >= scene.position.stage;
    let relatives = |op: Op| match is_ahead {
        true => session.lineage().descendants(op, (usize::MAX, usize::MAX)),
        false => session.lineage().ancestors(op, scene.moment()),
    };
    let touched = scene.step.iter().flat_map(|step| relatives(step.op)).collect();
    LoopsView { is_ahead, ..view(&Snapshot::new(Rc::clone(&session.stages[stage].ir)), caption, touched) }
}

pub(crate) fn why_no_loops(session: &Session) -> &'static str {
    let ir = session.last();
    if ir.first_opaque_op().is_some() {
        return "No stage has a loop that Toyground knows.";
    }
    match ir.all_ops().into_iter().any(|op| ir.results(op).iter().any(|&result| ir.is_tensor(ir.ty(result)))) {
        true if ir.all_ops().into_iter().all(|op| ir.info(op).dialect() != "toy") => {
            "No stage has a loop or a linalg op."
        }
        true => "No stage has a loop yet. `toy-to-affine` turns the ops on tensors into loops.",
        false if ir.all_ops().into_iter().any(|op| !ir.successors(op).is_empty()) => {
            "No stage has a loop op. The graph's Control flow tab shows loops that are made of branches."
        }
        false => "No stage has a loop: there is nothing left to compute element by element.",
    }
}
