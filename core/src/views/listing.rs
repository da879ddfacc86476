//! The IR as text: plain, with its changes, or beside another stage.

use super::changes::{self, Aligner, Comparison, Kinship, Side};
use super::facts::{self, FactsView};
use super::handles::{self, HandleView};
use super::line::Change;
use super::line::lines;
use super::{Changes, Line, PatternView, StepView, Wording, inspect, patterns, views};
use crate::formats::{IrMode, PrintOptions};
use crate::ir::Ir;
use crate::ir::Op;
use crate::ir::print::{Generic, Style};
use crate::rewrite::Step;
use crate::session::scene::{Scene, Snapshot};
use crate::session::{Session, StageStatus};
use crate::source::TextRange;
use crate::text::{self, Listing};
use std::ops::Range;
use std::rc::Rc;

views! {
    /// At the AST stage, and at a stage that failed or was not reached, this shows the nearest IR.
    pub struct IrView {
        pub lines: Vec<Line>,
        pub title: String,
        /// The left side of [`IrMode::SideBySide`], as long as `lines`.
        pub other_lines: Vec<Line>,
        pub other_title: String,
        pub changes: Changes,
        /// For each change, its source.
        pub sources: Vec<Option<TextRange>>,
        /// The rewrite or trial that is shown, and the source of the op that it is about.
        pub step: Option<StepView>,
        pub step_source: Option<TextRange>,
        pub pattern: Option<PatternView>,
        pub wording: Wording,
        /// If the stage runs a transform script.
        pub handles: Vec<HandleView>,
        pub unlisted_handles: usize,
        /// If the stage is one of an analysis.
        pub facts: Option<FactsView>,
    }
}

pub(super) fn style(print_options: PrintOptions) -> Style {
    let generic = if print_options.generic { Generic::All } else { Generic::None };
    Style {
        generic,
        locations: print_options.locations,
        compact: !print_options.exact,
        folded: !print_options.exact,
        local_scope: false,
    }
}

/// `other` gives the title and the IR of a stage to compare with.
pub(crate) fn ir_view(
    session: &Session,
    scene: &Scene,
    mode: IrMode,
    other: impl FnOnce(usize) -> (String, Rc<Ir>),
    print_options: PrintOptions,
) -> IrView {
    let step = scene.step.as_ref();
    let compare = |old, step, is_side_by_side| compare(session, scene, old, step, is_side_by_side, print_options);
    let mut other_title = String::new();
    let mut comparison = match (mode, &scene.before) {
        (IrMode::Plain, _) | (IrMode::Changes, None) => {
            let new = lines_of(&scene.now, print_options);
            let changes = changes::rows_of(&new, &scene.now.ir, changes::touched_ops(scene));
            Comparison { old: Vec::new(), new, changes }
        }
        (IrMode::Changes, Some(before)) => {
            let mut comparison = compare(before, step, false);
            if let Some(line) = step.filter(|step| step.pattern.is_script_line && comparison.changes.rows.is_empty()) {
                comparison.changes = changes::rows_of(&comparison.new, &scene.now.ir, line.modified.iter().copied());
                comparison
                    .changes
                    .rows
                    .iter()
                    .flat_map(Range::clone)
                    .for_each(|row| comparison.new[row].change = Change::Touched);
            }
            comparison
        }
        (IrMode::SideBySide(None), before) => {
            other_title = match step {
                Some(step) if step.pattern.is_script_line => "before this line".into(),
                Some(_) => "before this rewrite".into(),
                None => stage_title(session, scene.position.stage.saturating_sub(1)),
            };
            compare(before.as_ref().unwrap_or(&scene.now), step, true)
        }
        (IrMode::SideBySide(Some(stage)), _) => {
            let (title, ir) = other(stage);
            other_title = title;
            let mut comparison = compare(&Snapshot::new(ir), None, true);
            if step.is_some() {
                comparison.changes = changes::rows_of(&comparison.new, &scene.now.ir, changes::touched_ops(scene));
            }
            comparison
        }
    };
    if step.is_some_and(|step| step.pattern.is_analysis) {
        comparison.changes = changes::rows_of(&comparison.new, &scene.now.ir, changes::touched_ops(scene));
    }
    let facts = facts::view(session, scene, &mut comparison.new, print_options);
    let source = |op: Op| inspect::source_of(session, scene, op).map(|span| session.range(span));
    let source_of_rows = |rows: &Range<usize>| {
        let lines = comparison.old.get(rows.clone()).into_iter().chain([&comparison.new[rows.clone()]]).flatten();
        lines.filter_map(|line| line.op).next().and_then(|op| source(op.op()))
    };
    let (handles, unlisted_handles) = handles::so_far(session, scene);
    IrView {
        sources: comparison.changes.rows.iter().map(source_of_rows).collect(),
        lines: comparison.new,
        title: scene_title(session, scene),
        other_lines: comparison.old,
        other_title,
        changes: comparison.changes,
        step: step.map(|step| StepView {
            name: step.pattern.name.to_string(),
            sentence: scene.sentence(session, step, print_options),
        }),
        step_source: step.and_then(|step| source(changes::heart(scene, step))),
        pattern: step.map(|step| patterns::pattern_view(scene, step, print_options)),
        handles,
        unlisted_handles,
        facts,
        wording: super::wording::wording(session, scene, print_options),
    }
}

/// The nearest stage that exists, for [`ir_view`].
pub(crate) fn other_stage(session: &Session, stage: usize) -> (String, Rc<Ir>) {
    let stage = stage.min(session.stages.len() - 1);
    (stage_title(session, stage), Rc::clone(&session.stages[stage].ir))
}

fn lines_of(snapshot: &Snapshot, print_options: PrintOptions) -> Vec<Line> {
    lines(&snapshot.ir, text::print(&snapshot.ir, snapshot.names(print_options), style(print_options)))
}

fn compare(
    session: &Session,
    scene: &Scene,
    old: &Snapshot,
    step: Option<&Step>,
    is_side_by_side: bool,
    print_options: PrintOptions,
) -> Comparison {
    let new = &scene.now;
    let old_lines = match is_side_by_side {
        true => lines_of(old, print_options),
        false => lines(&old.ir, text::print(&old.ir, &old.names_amid(new, print_options), style(print_options))),
    };
    let aligner = Aligner {
        old: Side { ir: &old.ir, lines: old_lines },
        new: Side { ir: &new.ir, lines: lines_of(new, print_options) },
        kinship: Kinship::new(scene.lineage(session), &old.ir, &new.ir),
        moved: step.map(|step| &step.moved[..]),
        shows_locations: print_options.locations,
    };
    changes::compare(aligner.hunks(), is_side_by_side, [&old.ir, &new.ir], step.map(|step| step.op))
}

/// The stage whose IR this one shows.
pub(crate) fn stage_title(session: &Session, stage: usize) -> String {
    let has_own_ir =
        |&stage: &usize| session.stages[stage].has_own_ir() || session.stages[stage].status == StageStatus::NotDumped;
    let shown = (0..=stage).rfind(has_own_ir).unwrap_or(0).max(session.input_stage);
    match &session.stages[shown] {
        stage if stage.status == StageStatus::Failed => format!("where {} failed", stage.name),
        stage => format!("after {}", stage.name),
    }
}

fn scene_title(session: &Session, scene: &Scene) -> String {
    match scene.position.step {
        _ if !scene.trials.is_empty() => "after your rewrite".into(),
        Some(_) if let Some(line) = scene.step.as_ref().filter(|step| step.pattern.is_script_line) => {
            format!("after line {}", scene.now.ir.source.line(scene.now.ir.span(line.op).start))
        }
        Some(step) => format!("after rewrite {} of {}", step + 1, session.stages[scene.position.stage].name),
        None => stage_title(session, scene.position.stage),
    }
}

pub(super) fn print_alone(snapshot: &Snapshot, op: Op, print_options: PrintOptions) -> Listing {
    text::print_op(
        &snapshot.ir,
        op,
        snapshot.names(print_options),
        Style { compact: true, locations: false, ..style(print_options) },
    )
}

pub(crate) fn first_line(snapshot: &Snapshot, op: Op, print_options: PrintOptions) -> String {
    print_alone(snapshot, op, print_options).text.lines().next().unwrap_or_default().into()
}
