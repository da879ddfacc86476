//! The stages of a compilation, and the steps of one stage.

use super::session::{Session, StageRecord};
use super::{Bookmark, Compiled, Stage, StageStatus, StepRun, StepView, Steps, Timeline, bookmark};
use crate::diagnostic::counted;
use crate::dialects::loop_syntax::counter_name;
use crate::ir::Traits;
use crate::passes::linalg_tile;
use crate::rewrite::Step;

/// Fewer routine steps in a row than this are not worth folding.
const SHORTEST_RUN: usize = 3;

pub(super) fn compiled(session: &Session, saved: &Bookmark) -> Compiled {
    let timeline = Timeline {
        stages: session.stages.iter().map(|record| stage(session, record)).collect(),
        ast: session.ast.clone(),
        position: bookmark::restore_position(session, saved.position.as_ref()),
        selection: saved.selection.as_ref().map(|selection| bookmark::restore_selection(session, selection)),
    };
    Compiled { problems: session.problems.clone(), timeline: Some(timeline) }
}

fn stage(session: &Session, record: &StageRecord) -> Stage {
    let (ir, pass) = (&record.ir, record.pass.as_ref().map(|configured| configured.pass));
    let summary = match record.status {
        StageStatus::Ast => "The syntax tree: the program as the parser understood it.",
        StageStatus::Input if session.input_stage > 0 => {
            "Each expression becomes an op of the toy dialect. Few shapes are known yet."
        }
        StageStatus::Input => "The IR as it was written, parsed and verified.",
        _ => pass.map_or("", |pass| pass.summary),
    };
    let size = match record.status {
        StageStatus::Ast => {
            counted(ir.children(ir.module()).filter(|&op| ir.has(op, Traits::FUNCTION)).count(), "function")
        }
        StageStatus::Failed | StageStatus::NotReached => String::new(),
        _ => counted(ir.all_ops().len() - 1, "op"),
    };
    let reason = match record.status {
        StageStatus::Failed | StageStatus::Unchanged => {
            record.message.as_deref().map(as_sentence).or_else(|| pass.map(|pass| (pass.why_idle)(ir)))
        }
        StageStatus::NotReached => Some("An earlier pass failed.".into()),
        _ => None,
    };
    let options = record.entry.map(|entry| session.passes[entry].spell_options()).unwrap_or_default();
    Stage {
        name: record.name.clone(),
        options,
        summary: summary.into(),
        status: record.status,
        size,
        steps: record.steps.len(),
        reason,
        reorders_sums: record.steps.iter().any(|step| step.pattern.changes_rounding),
        loop_names: loop_names(record),
    }
}

fn loop_names(record: &StageRecord) -> Vec<String> {
    let ops = if record.name == linalg_tile::PASS.name { record.ir.structured_ops() } else { Vec::new() };
    let depth = ops.into_iter().filter_map(|op| record.ir.structure(op)).map(|structure| structure.depth()).max();
    (0..depth.unwrap_or(0)).map(counter_name).collect()
}

fn as_sentence(message: &str) -> String {
    let (first, rest) = message.split_at_checked(1).unwrap_or(("", message));
    format!("{}{rest}{}", first.to_uppercase(), if message.ends_with('?') { "" } else { "." })
}

pub(super) fn steps(session: &Session, stage: usize) -> Steps {
    let steps = session.stages.get(stage).map_or(&[][..], |record| &record.steps);
    let (mut runs, mut first) = (Vec::new(), 0);
    for run in steps.chunk_by(|a, b| a.pattern.is_routine && b.pattern.is_routine) {
        if run.len() >= SHORTEST_RUN {
            runs.push(StepRun { first, count: run.len(), title: run_title(run) });
        }
        first += run.len();
    }
    let view = |step: &Step| StepView { name: step.pattern.name.into(), sentence: session.sentence(step) };
    Steps { stage, steps: steps.iter().map(view).collect(), runs }
}

fn run_title(run: &[Step]) -> String {
    let mut counts = indexmap::IndexMap::<_, usize, rustc_hash::FxBuildHasher>::default();
    run.iter().for_each(|step| *counts.entry(step.pattern.name).or_default() += 1);
    let parts: Vec<_> = counts.iter().map(|(name, count)| format!("{count} × `{name}`")).collect();
    format!("{} routine steps: {}", run.len(), parts.join(", "))
}
