//! The Dependences view: what the analysis finds in a nest, beside arrows from a run of it. Where a pass has declined a
//! change or was forced to make it, the view shows the nest as the pass saw it, and marks what the change breaks.

mod carried;
mod plane;
mod recorder;
mod space;
mod view;

pub use view::*;

use super::listing::stage_title;
use super::loop_names;
use crate::analysis::dependence::{Access, Analysis, Dependence, Footprint, Hazard, Schedule, TooManyPairs};
use crate::diagnostic::as_sentence;
use crate::diagnostic::counted;
use crate::formats::PrintOptions;
use crate::ir::{Ir, Op, Value};
use crate::limits;
use crate::rewrite::replay;
use crate::session::scene::{Scene, Snapshot};
use crate::session::{Session, StageRecord};
use crate::sort::SharedSort;
use recorder::Recording;
use std::rc::Rc;

const MOST_NESTS: usize = 100;
const MOST_LISTED: usize = 40;

pub(crate) fn hazard_view(session: &Session, record: &StageRecord, hazard: &Hazard) -> HazardView {
    HazardView {
        message: as_sentence(&hazard.message),
        is_forced: hazard.is_forced,
        line: hazard_line(session.last(), hazard),
        ops: hazard.accesses.map(Into::into).into(),
        ranges: hazard.accesses.map(|op| session.range(record.ir.source.first_line_of(record.ir.span(op)))).into(),
    }
}

/// With no choice, it shows the [`usual_nest`].
pub(crate) fn view(
    session: &Session,
    scene: &Scene,
    choice: Option<usize>,
    print_options: PrintOptions,
) -> DependencesView {
    let stage = scene.position.stage;
    let hazards = &session.stages[stage].hazards;
    let mut view = DependencesView { stage, ..DependencesView::default() };
    let elsewhere;
    let mut shown = &scene.now;
    if hazards.is_empty() && shown.ir.outermost_affine_loops().is_empty() {
        let has_nests = |&stage: &usize| !session.stages[stage].ir.outermost_affine_loops().is_empty();
        let Some(last) = (session.input_stage..session.stages.len()).rfind(has_nests) else {
            let note = "No stage has an `affine.for`. `toy-to-affine` and `convert-linalg-to-affine-loops` make them.";
            return DependencesView { notes: vec![note.into()], ..view };
        };
        view.stage = last;
        view.notes.push(format!("Shown {}, the last stage that has affine loops.", stage_title(session, last)));
        elsewhere = Snapshot::new(Rc::clone(&session.stages[last].ir));
        shown = &elsewhere;
    }

    let mut nests = shown.ir.outermost_affine_loops();
    if nests.len() > MOST_NESTS {
        view.notes.push(format!("The list offers the first {MOST_NESTS} of {} nests.", nests.len()));
        nests.truncate(MOST_NESTS);
    }
    let of_hazards = hazards.iter().map(|hazard| hazard_label(session.last(), hazard));
    view.choices = of_hazards.chain(nests.iter().map(|&nest| nest_label(&shown.ir, nest))).collect();
    let usual = || if hazards.is_empty() { first_with_carried(&shown.ir, &nests) } else { 0 };
    view.choice = choice.filter(|&choice| choice < view.choices.len()).unwrap_or_else(usual);

    let hazard = hazards.get(view.choice);
    let (ir, schedule) = match hazard {
        Some(hazard) => (ir_at(session, stage, hazard), hazard.schedule.clone()),
        None => (Rc::clone(&shown.ir), Schedule::of_nest(nests[view.choice - hazards.len()], Vec::new())),
    };
    if hazard.is_some_and(|hazard| hazard.is_forced) {
        view.notes.push("Axes and distances follow the loops as they were before the change.".into());
    }
    let naming = Naming { shown, analyzed: Snapshot::new(Rc::clone(&ir)), print_options };
    let recording = recorder::record(&ir, &schedule, hazard.map(|hazard| hazard.accesses));
    view.loop_names = loop_names::of_pass(session, scene, || Some(schedule.sides[0].0), print_options);
    view.space = space::lay_out(&ir, &naming, &schedule, &recording, hazard.is_some());
    list_dependences(&mut view, &ir, &naming, &schedule);
    view.notes.extend(note_on_run(&recording, hazard.is_some()));
    view
}

/// That of the stage's first hazard, or else the first in which one iteration depends on another.
pub(crate) fn usual_nest(session: &Session, scene: &Scene) -> Option<Op> {
    if let Some(hazard) = session.stages[scene.position.stage].hazards.first() {
        return Some(hazard.schedule.sides[0].0);
    }
    let mut nests = scene.now.ir.outermost_affine_loops();
    nests.truncate(MOST_NESTS);
    nests.get(first_with_carried(&scene.now.ir, &nests)).copied()
}

/// A hazard is about the IR as its pass saw it, which later steps may have renumbered.
struct Naming<'a> {
    shown: &'a Snapshot,
    analyzed: Snapshot,
    print_options: PrintOptions,
}

impl Naming<'_> {
    fn value(&self, value: Value) -> String {
        if self.shown.has_value(value) { self.shown } else { &self.analyzed }.format(value, self.print_options)
    }

    fn access(&self, access: &Access) -> String {
        let is_renumbered = self.print_options.exact && self.shown.ir.is_live(access.op);
        let snapshot = if is_renumbered { self.shown } else { &self.analyzed };
        access.format(&snapshot.ir, snapshot.names(self.print_options))
    }
}

fn hazard_line(ir: &Ir, hazard: &Hazard) -> u32 {
    ir.source.line(ir.span(hazard.schedule.sides[1].0).start)
}

fn hazard_label(ir: &Ir, hazard: &Hazard) -> String {
    format!("{} at line {}", if hazard.is_forced { "forced" } else { "refused" }, hazard_line(ir, hazard))
}

fn nest_label(ir: &Ir, nest: Op) -> String {
    let loops = ir.walk(nest).into_iter().filter(|&op| ir.kind(op) == ir.kind(nest)).count();
    format!("line {}: {}", ir.source.line(ir.span(nest).start), counted(loops, "loop"))
}

fn note_on_run(recording: &Recording, is_hazard: bool) -> Option<String> {
    Some(match &recording.stop {
        Some(stop) if recording.iterations.is_empty() => stop.note_before("an iteration of this nest"),
        None if recording.iterations.is_empty() => {
            "The program never runs an iteration of this nest, so there is nothing to draw.".into()
        }
        _ if recording.is_cut_short => {
            format!("Arrows are recorded up to the limit of {} iterations.", recorder::MOST_ITERATIONS)
        }
        Some(stop) => stop.note(),
        None if is_hazard && !recording.arrows.iter().any(|arrow| arrow.is_broken) => {
            "No arrow is broken in this run of the nest. A pass must also keep prints in order, and be right for runs \
             that it cannot rule out."
                .into()
        }
        None => return None,
    })
}

fn ir_at(session: &Session, stage: usize, hazard: &Hazard) -> Rc<Ir> {
    let start = &session.stages[stage - 1].ir;
    match (&session.stages[stage].pass, hazard.steps_before.checked_sub(1)) {
        (Some(pass), Some(last_step)) => Rc::clone(&replay(pass, start, last_step..=last_step)[1]),
        _ => Rc::clone(start),
    }
}

fn first_with_carried(ir: &Ir, nests: &[Op]) -> usize {
    let analysis = Analysis::new(ir);
    let is_carried = |dependence: &Dependence| dependence.distance().iter().any(|range| range.exact() != Some(0));
    nests.iter().position(|&nest| analysis.within(ir, nest).is_ok_and(|all| all.iter().any(is_carried))).unwrap_or(0)
}

fn list_dependences(view: &mut DependencesView, ir: &Ir, naming: &Naming, schedule: &Schedule) {
    let Ok(dependences) = dependences(ir, schedule) else {
        view.is_too_large = true;
        return view
            .notes
            .push(format!("The accesses to compare are past the limit of {} pairs.", limits::ACCESS_PAIRS));
    };
    let describe = |dependence: &Dependence| {
        let source = &dependence.source;
        let sink = &dependence.sink;
        let seen = schedule.in_common_loops(ir, dependence);
        let [before, after] = [source, sink].map(|access| if access.is_write { "write" } else { "read" });
        let directions: Vec<_> = seen.distance().iter().map(|range| range.direction()).collect();
        DependenceView {
            kind: format!("{after} after {before}{}", if dependence.is_assumed() { ", assumed" } else { "" }),
            source: naming.access(source),
            sink: naming.access(sink),
            distance: seen.format_distance(),
            direction: format!("({})", directions.join(", ")),
            is_broken: schedule.broken_part(ir, dependence).is_some(),
        }
    };
    view.dependences = dependences.iter().map(describe).collect();
    if !schedule.fuses() {
        let carried = carried::dependences(ir, naming, schedule.sides[0].0);
        view.notes.extend((!carried.is_empty()).then(|| "Values that `iter_args` carries get no arrows.".into()));
        view.dependences.extend(carried);
    }
    view.dependences.shared_sort_by_key(|dependence| !dependence.is_broken);
    let count = view.dependences.len();
    view.notes.extend((count > MOST_LISTED).then(|| format!("{MOST_LISTED} of {count} dependences are listed.")));
    view.dependences.truncate(MOST_LISTED);
}

fn dependences(ir: &Ir, schedule: &Schedule) -> Result<Vec<Dependence>, TooManyPairs> {
    let analysis = Analysis::new(ir);
    let nests = schedule.sides.each_ref().map(|(nest, _)| *nest);
    if !schedule.fuses() {
        return analysis.within(ir, nests[0]);
    }
    let mut first = Footprint::default();
    first.add(ir, &analysis, analysis.accesses(ir, nests[0]));
    analysis.between(ir, nests, &first)
}
