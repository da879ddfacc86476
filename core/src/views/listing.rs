//! IR as text: the IR pane's views, the loop nests, and what is copied or edited.

use super::diff::{self, Hunk};
use super::{Line, Mention, StepView, TextKind, Wording, mlir_opt_command, views};
use crate::formats::{IrMode, PassEntry, PrintOptions};
use crate::ir::print::{Generic, Style};
use crate::ir::{Ir, Op};
use crate::session::scene::{Scene, Snapshot, is_modified};
use crate::session::{Session, StageStatus};
use crate::source::{Span, TextRange, Utf16Index};
use crate::text::{self, Listing};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ExportFormat {
    /// MLIR's exact text. The options' `exact` is taken as set.
    Mlir(PrintOptions),
    /// As real `mlir-opt --allow-unregistered-dialect` reads it: Toy ops in generic form.
    MlirOpt,
    /// A shell command that has real `mlir-opt` do what the pass of this stage does.
    MlirOptCommand,
    /// Valid MLIR that keeps the source's names, to go on editing.
    Editable,
    /// One of the timeline's text stages, whatever the position.
    Text(TextKind),
}

views! {
    /// At the AST stage, and at a stage that failed or was not reached, this shows the nearest IR.
    pub struct IrView {
        pub lines: Vec<Line>,
        pub title: String,
        /// The left side of [`IrMode::SideBySide`], as long as `lines`.
        pub other_lines: Vec<Line>,
        pub other_title: String,
        /// The rewrite or trial that is shown.
        pub step: Option<StepView>,
        pub wording: Wording,
    }

    pub struct LoopsView {
        /// Empty if no stage has a loop.
        pub lines: Vec<Line>,
        /// Which stage the loops are from, or why there are none.
        pub caption: String,
        /// The loops are those of a stage that is still to come.
        #[serde(default)]
        pub is_ahead: bool,
    }

    pub struct Exported {
        pub text: String,
        /// The passes still to come. Inside a pass, that pass is the first of them.
        pub remaining_passes: Vec<PassEntry>,
    }
}

fn style(print_options: PrintOptions) -> Style {
    let generic = if print_options.generic { Generic::All } else { Generic::None };
    Style { generic, locations: print_options.locations, compact: !print_options.exact, folded: !print_options.exact }
}

pub(crate) fn ir_view(session: &Session, scene: &Scene, mode: IrMode, print_options: PrintOptions) -> IrView {
    let step = scene.step.as_ref().map(|step| StepView {
        name: step.pattern.name.to_string(),
        sentence: scene.sentence(session, step, print_options),
    });
    let wording = super::wording::wording(session, scene, print_options);
    let mut view = IrView { title: scene_title(session, scene), step, wording, ..IrView::default() };
    let lines_of = |snapshot: &Snapshot| {
        lines(&snapshot.ir, &text::print(&snapshot.ir, snapshot.names(print_options), style(print_options)))
    };
    let compare = |before: &Snapshot, moved: &[Op]| {
        let old = &before.ir;
        let new = &scene.now.ir;
        let is_changed = |op| {
            is_modified(old, new, op) || moved.contains(&op) || print_options.locations && old.loc(op) != new.loc(op)
        };
        diff::hunks(lines_of(before), lines_of(&scene.now), is_changed)
    };
    let moved = scene.step.as_ref().map_or(&[][..], |step| &step.moved);
    match (mode, &scene.before) {
        (IrMode::Plain, _) | (IrMode::Changes, None) => view.lines = lines_of(&scene.now),
        (IrMode::Changes, Some(before)) => view.lines = interleaved(compare(before, moved)),
        (IrMode::SideBySide(None), before) => {
            (view.other_lines, view.lines) = aligned(compare(before.as_ref().unwrap_or(&scene.now), moved));
            view.other_title = match scene.step {
                Some(_) => "before this rewrite".into(),
                None => stage_title(session, scene.position.stage.saturating_sub(1)),
            };
        }
        (IrMode::SideBySide(Some(stage)), _) => {
            let stage = stage.min(session.stages.len() - 1);
            (view.other_lines, view.lines) =
                aligned(compare(&Snapshot::new(Rc::clone(&session.stages[stage].ir)), &[]));
            view.other_title = stage_title(session, stage);
        }
    }
    view
}

fn interleaved(hunks: Vec<Hunk>) -> Vec<Line> {
    let lines_of = |Hunk { removed, added, same }| {
        removed.into_iter().map(|line| Line { number: None, ..line }).chain(added).chain(same.map(|(_, line)| line))
    };
    hunks.into_iter().flat_map(lines_of).collect()
}

fn aligned(hunks: Vec<Hunk>) -> (Vec<Line>, Vec<Line>) {
    let mut sides = (Vec::new(), Vec::new());
    for Hunk { removed, added, same } in hunks {
        let height = sides.0.len() + removed.len().max(added.len());
        for (side, lines) in [(&mut sides.0, removed), (&mut sides.1, added)] {
            side.extend(lines);
            side.resize_with(height, Line::default);
        }
        sides.extend(same);
    }
    sides
}

/// The stage whose IR this one shows.
pub(crate) fn stage_title(session: &Session, stage: usize) -> String {
    let has_own_ir =
        |&stage: &usize| !matches!(session.stages[stage].status, StageStatus::Failed | StageStatus::NotReached);
    let shown = (0..=stage).rfind(has_own_ir).unwrap_or(0).max(session.input_stage);
    format!("after {}", session.stages[shown].name)
}

fn scene_title(session: &Session, scene: &Scene) -> String {
    match scene.position.step {
        _ if !scene.trials.is_empty() => "after your rewrite".into(),
        Some(step) => format!("after rewrite {} of {}", step + 1, session.stages[scene.position.stage].name),
        None => stage_title(session, scene.position.stage),
    }
}

fn lines(ir: &Ir, listing: &Listing) -> Vec<Line> {
    let mut mentions = listing.mentions.iter().peekable();
    let mut start = 0;
    let mut begun = FxHashSet::default();
    let line = |((text, &op), number): ((&str, &Option<Op>), u32)| {
        let index = Utf16Index::new(text);
        let end = start + text.len() as u32;
        let values =
            std::iter::from_fn(|| mentions.next_if(|(span, _)| span.start < end)).map(|&(span, value)| Mention {
                range: TextRange::of(Span { start: span.start - start, end: span.end - start }, &index),
                value: value.into(),
            });
        let values = values.collect();
        start = end + 1;
        let op_name = op.filter(|&op| begun.insert(op)).map(|op| ir.op_name(op).into());
        Line { number: Some(number), text: text.into(), op: op.map(Into::into), op_name, values, ..Line::default() }
    };
    listing.text.lines().zip(&listing.line_ops).zip(1..).map(line).collect()
}

fn print_alone(snapshot: &Snapshot, op: Op, print_options: PrintOptions) -> Listing {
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

pub(crate) fn loop_nests(ir: &Ir) -> Vec<Op> {
    let is_loop = |op| ir.is_loop(op);
    ir.walk_entering(ir.module(), |op| !is_loop(op)).into_iter().filter(|&op| is_loop(op)).collect()
}

/// The loops at this position, or if there are none, those of the last stage that has any.
pub(crate) fn loops_view(session: &Session, scene: &Scene, print_options: PrintOptions) -> LoopsView {
    let view = |snapshot: &Snapshot, caption| {
        let nests = loop_nests(&snapshot.ir)
            .into_iter()
            .flat_map(|nest| lines(&snapshot.ir, &print_alone(snapshot, nest, print_options)));
        LoopsView {
            lines: nests.zip(1..).map(|(line, number)| Line { number: Some(number), ..line }).collect(),
            caption,
            is_ahead: false,
        }
    };
    if !loop_nests(&scene.now.ir).is_empty() {
        return view(&scene.now, "at this stage".into());
    }
    match session.stages.iter().rposition(|stage| !loop_nests(&stage.ir).is_empty()) {
        Some(stage) => {
            let caption = format!("{}, the last stage that has loops", stage_title(session, stage));
            let is_ahead = stage >= scene.position.stage;
            LoopsView { is_ahead, ..view(&Snapshot::new(Rc::clone(&session.stages[stage].ir)), caption) }
        }
        None => LoopsView { lines: Vec::new(), caption: why_no_loops(session).into(), is_ahead: false },
    }
}

pub(crate) fn why_no_loops(session: &Session) -> &'static str {
    let ir = session.last();
    match ir.all_ops().into_iter().any(|op| ir.results(op).iter().any(|&result| ir.is_tensor(ir.ty(result)))) {
        true => "No stage has a loop yet. `toy-to-affine` turns the ops on tensors into loops.",
        false => "No stage has a loop: there is nothing left to compute element by element.",
    }
}

pub(crate) fn export(session: &Session, scene: &Scene, format: ExportFormat) -> Exported {
    let print = |print_options, style| text::print(&scene.now.ir, scene.now.names(print_options), style).text;
    let text = match format {
        ExportFormat::Mlir(print_options) => {
            print(PrintOptions { exact: true, ..print_options }, style(PrintOptions { exact: true, ..print_options }))
        }
        ExportFormat::MlirOpt => mlir_opt_command::portable_text(&scene.now.ir),
        ExportFormat::MlirOptCommand => mlir_opt_command::command(session, scene.position.stage),
        ExportFormat::Text(kind) => super::text_stage::view(session, kind)
            .into_iter()
            .flat_map(|view| view.lines)
            .map(|it| it.text + "\n")
            .collect(),
        ExportFormat::Editable => print(PrintOptions::default(), Style { compact: true, ..Style::default() }),
    };
    let stages = &session.stages[..=scene.position.stage];
    let is_midway = scene.position.step.is_some_and(|step| step + 1 < stages[scene.position.stage].steps.len());
    let finished = stages[..stages.len() - usize::from(is_midway)].iter();
    let last_done = finished
        .filter(|stage| matches!(stage.status, StageStatus::Changed | StageStatus::Unchanged))
        .filter_map(|stage| stage.entry)
        .next_back();
    Exported { text, remaining_passes: session.passes[last_done.map_or(0, |entry| entry + 1)..].into() }
}
