//! The stages of a compilation, and the steps of one stage.

use super::dependences::hazard_view;
use super::script_writer::{self, AsScript};
use super::{HazardView, LogSummary, Pasted, PatternUse, TextStage, patterns, views};
use crate::diagnostic::{as_sentence, counted};
use crate::formats::{Bookmark, PrintOptions};
use crate::ir::opaque::why_opaque;
use crate::ir::{Impact, Ir, Op, Traits};
use crate::rewrite::Step;
use crate::session::scene::Scene;
use crate::session::stop::why_nothing_runs;
use crate::session::{AstNode, Position, Problem, Selection, Session, StageRecord, StageStatus, bookmark};
use crate::tablegen::ods::OwnOp;

views! {
    pub struct Compiled {
        /// From the source and from the passes.
        pub problems: Vec<Problem>,
        /// `None` if the source has errors.
        pub timeline: Option<Timeline>,
        pub pasted: Pasted,
    }

    pub struct Timeline {
        /// For Toy: the AST, MLIRGen, then each pass that is switched on. For MLIR: the parsed input, then the passes.
        pub stages: Vec<Stage>,
        /// What can follow those as text in another language.
        #[serde(default)]
        pub text_stages: Vec<TextStage>,
        /// In preorder. Empty for MLIR.
        pub ast: Vec<AstNode>,
        pub pattern_uses: Vec<PatternUse>,
        /// If the stages are those of a log.
        pub log: Option<LogSummary>,
        /// The source has an error of dominance. Its IR is there only to show that.
        pub is_unverified: bool,
        /// Where the request's bookmark leads.
        pub position: Position,
        pub selection: Option<Selection>,
    }

    pub struct Stage {
        pub name: String,
        /// The pass's options, as written in the pipeline.
        pub options: String,
        pub summary: String,
        pub status: StageStatus,
        /// `13 ops`, or `2 functions` for the AST.
        pub size: String,
        pub steps: usize,
        /// Those of the steps that are lines of a transform script. Each comes after its rewrites.
        pub lines: Vec<ScriptLine>,
        /// If it tiles or vectorizes: a script that does the same.
        pub as_script: Option<AsScript>,
        /// Why the pass changed nothing, or why it failed.
        pub reason: Option<String>,
        /// From this stage on, outputs can only be compared by [`equal_up_to_rounding`].
        pub reorders_sums: bool,
        /// Why there is nothing to run, as in most pasted IR. That is no error.
        pub cannot_run: Option<String>,
        #[serde(default)]
        pub hazards: Vec<HazardView>,
    }

    pub struct ScriptLine {
        pub step: usize,
        /// In the source.
        pub number: u32,
    }

    pub struct Steps {
        pub stage: usize,
        pub steps: Vec<StepView>,
        /// Runs of routine steps, to show as one entry that opens.
        pub runs: Vec<StepRun>,
    }

    pub struct StepView {
        pub name: String,
        pub sentence: String,
    }

    pub struct StepRun {
        pub first: usize,
        pub count: usize,
        pub title: String,
    }
}

/// Fewer routine steps in a row than this are not worth folding.
const SHORTEST_RUN: usize = 3;

pub(crate) fn compiled(session: &Session, saved: &Bookmark) -> Compiled {
    let is_unverified = session.undominated.is_some();
    let timeline = Timeline {
        stages: (0..session.stages.len()).map(|index| stage(session, index)).collect(),
        text_stages: if is_unverified { Vec::new() } else { super::text_stage::available(session) },
        is_unverified,
        ast: session.ast.clone(),
        pattern_uses: patterns::uses(session),
        log: None,
        position: bookmark::restore_position(session, saved.position.as_ref()),
        selection: saved.selection.as_ref().map(|selection| bookmark::restore_selection(session, selection)),
    };
    Compiled { problems: session.problems.clone(), timeline: Some(timeline), pasted: Pasted::default() }
}

fn stage(session: &Session, index: usize) -> Stage {
    let record = &session.stages[index];
    let ir = &record.ir;
    let pass = record.pass.as_ref().map(|configured| configured.pass);
    let summary = match record.status {
        StageStatus::Ast => "The syntax tree: the program as the parser understood it.",
        StageStatus::Input if session.undominated.is_some() => "The IR as it was written. It does not verify.",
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
        _ => counted(ir.payload(ir.module()).count() - 1, "op"),
    };
    let reason = match record.status {
        StageStatus::Unchanged if !record.hazards.is_empty() => {
            Some("It refuses, as the change would break a dependence.".into())
        }
        StageStatus::Failed | StageStatus::Unchanged => {
            record.message.as_deref().map(as_sentence).or_else(|| pass.map(|pass| (pass.why_idle)(ir)))
        }
        StageStatus::NotReached if session.undominated.is_some() => {
            Some("No pass takes IR that does not verify.".into())
        }
        StageStatus::NotReached => Some("An earlier pass failed.".into()),
        _ => None,
    };
    let options = record.entry.map(|entry| session.passes[entry].format_options()).unwrap_or_default();
    Stage {
        name: record.name.clone(),
        options,
        summary: summary.into(),
        status: record.status,
        size,
        steps: record.steps.len(),
        lines: script_lines(record),
        as_script: script_writer::as_script(session, index),
        reason,
        reorders_sums: record.steps.iter().any(|step| step.pattern.changes_rounding),
        cannot_run: session
            .undominated
            .as_ref()
            .map(|_| "Nothing runs until that is mended.")
            .or_else(|| why_nothing_runs(ir))
            .map(String::from)
            .or_else(|| awaits_lowering(session, ir))
            .or_else(|| stops_at_once(ir)),
        hazards: record.hazards.iter().map(|hazard| hazard_view(session, record, hazard)).collect(),
    }
}

fn script_lines(record: &StageRecord) -> Vec<ScriptLine> {
    let lines = record.steps.iter().enumerate().filter(|(_, step)| step.pattern.is_script_line);
    lines
        .map(|(step, line)| ScriptLine { step, number: record.ir.source.line(record.ir.span(line.op).start) })
        .collect()
}

pub(crate) fn steps(session: &Session, scene: &Scene, print_options: PrintOptions) -> Steps {
    let stage = scene.position.stage;
    let steps = &session.stages[stage].steps;
    let mut runs = Vec::new();
    let mut first = 0;
    for run in steps.chunk_by(|a, b| a.pattern.is_routine && b.pattern.is_routine) {
        if run.len() >= SHORTEST_RUN {
            runs.push(StepRun { first, count: run.len(), title: run_title(run) });
        }
        first += run.len();
    }
    let view = |step: &Step| StepView {
        name: step.pattern.name.to_string(),
        sentence: scene.sentence(session, step, print_options),
    };
    Steps { stage, steps: steps.iter().map(view).collect(), runs }
}

fn run_title(run: &[Step]) -> String {
    let mut counts = indexmap::IndexMap::<_, usize, rustc_hash::FxBuildHasher>::default();
    run.iter().for_each(|step| *counts.entry(&*step.pattern.name).or_default() += 1);
    let parts: Vec<_> = counts.iter().map(|(name, count)| format!("{count} × `{name}`")).collect();
    format!("{} routine steps: {}", run.len(), parts.join(", "))
}

/// A dialect that the passes lower needs no meanings, so their lack is no error.
fn awaits_lowering(session: &Session, ir: &Ir) -> Option<String> {
    let without_meaning = |ir: &Ir| {
        let lacks_it = |&op: &Op| OwnOp::of(ir.info(op)).is_some_and(|own| !own.documentation.has_meaning);
        ir.preorder(ir.module(), |_| true).find(lacks_it)
    };
    let op = without_meaning(ir)
        .filter(|_| session.stages.last().is_some_and(|last| without_meaning(&last.ir).is_none()))?;
    Some(format!("`{}` has no `meaning`, so the program cannot run until a pattern lowers it.", ir.op_name(op)))
}

/// Most IR of other compilers has a `main`. That it cannot run is no fault of it.
fn stops_at_once(ir: &Ir) -> Option<String> {
    let main = ir.entry_function()?;
    let first_effect = ir.children(main).find(|&op| ir.impact(op) == Impact::Writes)?;
    let line = ir.source.line(ir.span(first_effect).start);
    ir.is_opaque(first_effect).then(|| {
        format!("{}, so a run would stop on line {line}, before it prints.", why_opaque(ir, ir.op_name(first_effect)))
    })
}
