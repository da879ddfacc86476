//! One step of a run: the op that has just run, what it did, and the values and calls at that moment.

mod brief;
mod scope;
mod transfer;
mod wording;

use super::contents::Grid;
use super::{LineNote, OpLine, inspect, listing, views};
use crate::formats::PrintOptions;
use crate::interpret::Stepper;
use crate::ir::{Ir, Op, Traits};
use crate::limits;
use crate::session::focus::Focus;
use crate::session::scene::Scene;
use crate::session::{OpId, Position, Selection, Session};
use crate::source::TextRange;
use crate::text;
use rustc_hash::FxHashSet;
use scope::{Dominators, Scope};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use transfer::Transfer;
use wording::Step;

const MOST_CALLS: usize = 12;

/// Where to go in a run. Steps count from 1. Each goal says where it starts, so that the worker may forget the run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum RunGoal {
    /// Or the last step, if there are fewer.
    Step(u64),
    /// To the end of the innermost call or op with regions.
    Out {
        from: u64,
    },
    /// To the next time that the selection runs.
    Next {
        from: u64,
        of: Selection,
    },
    Previous {
        from: u64,
        of: Selection,
    },
}

views! {
    pub struct RunStepView {
        /// 0 if nothing runs, and then `sentence` says why.
        pub step: u64,
        /// How many steps there are, once that is known.
        pub length: Option<u64>,
        /// The op that has run. If the listing leaves that out, the nearest around it that has a line.
        pub line: OpLine,
        pub source: Option<TextRange>,
        pub sentence: String,
        pub is_trap: bool,
        /// A call or an op with regions is under way.
        pub is_nested: bool,
        /// Why the goal was not reached.
        pub miss: Option<String>,
        /// The values in scope, and what the op has passed on.
        pub notes: Vec<LineNote>,
        /// What the selected value holds, if it is in scope.
        pub grids: Vec<Grid>,
        /// The innermost first, and how many more there are.
        pub calls: Vec<CallView>,
        pub outer_calls: usize,
        /// So far, or the end of that.
        pub output: String,
        pub is_output_cut: bool,
    }

    pub struct CallView {
        pub op: Option<OpId>,
        pub caller: String,
        pub callee: String,
        pub line: usize,
    }
}

/// The run of the IR at one position. It lasts from one request to the next, so that a step on costs one op.
pub(crate) struct SteppedRun {
    position: Position,
    stepper: Stepper,
    /// With why it was missed. A new selection asks for the same goal again.
    last_goal: Option<(RunGoal, Option<String>)>,
    /// The ops that have a line under these options.
    listed: Option<(PrintOptions, FxHashSet<Op>)>,
    dominators: Dominators,
}

pub(crate) fn view(
    run: &mut Option<SteppedRun>,
    session: &Session,
    scene: &Scene,
    goal: RunGoal,
    focus: Option<&Focus>,
    print_options: PrintOptions,
) -> RunStepView {
    run.take_if(|run| run.position != scene.position);
    let run = match run {
        Some(run) => run,
        None => match Stepper::new(Rc::clone(&scene.now.ir), limits::PAGE_RUN_STEPS) {
            Ok(stepper) => {
                let (last_goal, listed, dominators) = Default::default();
                run.insert(SteppedRun { position: scene.position.clone(), stepper, last_goal, listed, dominators })
            }
            Err(why) => {
                return RunStepView { sentence: format!("Nothing runs: {}.", why.message), ..Default::default() };
            }
        },
    };
    if run.last_goal.as_ref().is_none_or(|(last, _)| *last != goal) {
        run.last_goal = Some((goal, go(&mut run.stepper, session, scene, goal).err()));
    }
    let shown = run.listed_op(scene, print_options);
    let ir = &*scene.now.ir;
    let pause = run.stepper.now();
    let scope = Scope::at(ir, pause, shown == pause.last, &mut run.dominators);
    let step = Step { ir, scene, print_options, pause, scope, transfer: Transfer::of(ir, pause) };
    let selected = focus.and_then(|focus| focus.value_of(session, scene, focus.subject()?));
    let (output, is_output_cut) = pause.output();
    RunStepView {
        step: pause.count,
        length: run.stepper.length(),
        line: OpLine { op: Some(shown.into()), text: listing::first_line(&scene.now, shown, print_options) },
        source: inspect::source_of(session, scene, shown).map(|span| session.range(span)),
        sentence: step.sentence(),
        is_trap: pause.trap.is_some(),
        is_nested: pause.state.nesting() > 0,
        miss: run.last_goal.as_ref().and_then(|(_, miss)| miss.clone()),
        notes: step.notes(shown),
        grids: selected.and_then(|value| step.grids(value)).unwrap_or_default(),
        calls: pause.state.calls().rev().take(MOST_CALLS).map(|(op, callee)| call_view(ir, op, callee)).collect(),
        outer_calls: pause.state.calls().len().saturating_sub(MOST_CALLS),
        output: output.into(),
        is_output_cut,
    }
}

/// Fails with a sentence if the selection does not run in that direction.
fn go(stepper: &mut Stepper, session: &Session, scene: &Scene, goal: RunGoal) -> Result<(), String> {
    let (RunGoal::Step(from) | RunGoal::Out { from } | RunGoal::Next { from, .. } | RunGoal::Previous { from, .. }) =
        goal;
    stepper.seek(from.max(1));
    let (of, is_forward) = match goal {
        RunGoal::Step(_) => return Ok(()),
        RunGoal::Out { .. } => {
            stepper.step_out();
            return Ok(());
        }
        RunGoal::Next { of, .. } => (of, true),
        RunGoal::Previous { of, .. } => (of, false),
    };
    let ops = Focus::new(session, scene, of).map(|focus| ops_to_reach(session, scene, &focus)).unwrap_or_default();
    if ops.is_empty() {
        return Err("Nothing that runs stands for the selection at this stage.".into());
    }
    let is_found = if is_forward { stepper.seek_next(&ops) } else { stepper.seek_previous(&ops) };
    if is_found {
        return Ok(());
    }
    let when = match is_forward {
        _ if stepper.never_runs(&ops) => "never runs",
        true => "does not run again",
        false => "has not run before this step",
    };
    // Had the interpreter not given up, it might yet.
    Err(match stepper.ending_trap().filter(|_| is_forward || stepper.never_runs(&ops)) {
        Some(trap) => format!("The selected op {when}. The run stops early: {}.", trap.message),
        None => format!("The selected op {when}."),
    })
}

/// A function or an argument of a block does not run, so it stands for the first op of its block.
fn ops_to_reach(session: &Session, scene: &Scene, focus: &Focus) -> Vec<Op> {
    let ir = &scene.now.ir;
    let reach = |&op: &Op| {
        let value = focus.picked_value.and(focus.value_of(session, scene, op));
        match value.filter(|&value| ir.producer(value).is_none()) {
            Some(argument) => ir.first_op(ir.defining_block(argument)?),
            None if ir.has(op, Traits::SYMBOL) => ir.first_op(ir.body(op)?),
            None => Some(op),
        }
    };
    focus.stand_ins.iter().filter_map(reach).collect()
}

fn call_view(ir: &Ir, op: Op, callee: Op) -> CallView {
    CallView {
        op: Some(op.into()),
        caller: ir.enclosing(op, Traits::SYMBOL).map_or("", |caller| ir.symbol_text(caller)).into(),
        callee: ir.symbol_text(callee).into(),
        line: ir.source.line(ir.span(op).start) as usize,
    }
}

impl SteppedRun {
    /// A listing leaves out an empty yield, and the body of a named linalg op.
    fn listed_op(&mut self, scene: &Scene, print_options: PrintOptions) -> Op {
        let ir = &scene.now.ir;
        self.listed.take_if(|(options, _)| *options != print_options);
        let (_, listed) = self.listed.get_or_insert_with(|| {
            let listing = text::print(ir, scene.now.names(print_options), listing::style(print_options));
            (print_options, listing.line_ops.into_iter().flatten().collect())
        });
        let op = self.stepper.now().last;
        [op].into_iter().chain(ir.ancestors(op)).find(|op| listed.contains(op)).unwrap_or(op)
    }
}
