//! The Dependences view: what the analysis finds in a nest, beside arrows from a run of it. Where a pass has declined a
//! change or was forced to make it, the view shows the nest as the pass saw it, and marks what the change breaks.

mod recorder;
mod space;
mod view;

pub use view::*;

use super::listing::stage_title;
use super::session::{Session, StageRecord};
use super::timeline::as_sentence;
use crate::analysis::dependence::{Analysis, Dependence, Footprint, Schedule, TooManyPairs};
use crate::diagnostic::counted;
use crate::ir::{Ir, Op};
use crate::limits;
use crate::rewrite::{Hazard, replay};
use crate::text::Names;
use std::rc::Rc;

const MOST_NESTS: usize = 100;
const MOST_LISTED: usize = 40;

pub(super) fn hazard_view(session: &Session, record: &StageRecord, hazard: &Hazard) -> HazardView {
    HazardView {
        message: as_sentence(&hazard.message),
        is_forced: hazard.is_forced,
        ops: hazard.accesses.map(Into::into).into(),
        ranges: hazard.accesses.map(|op| session.range(record.ir.source.first_line_of(record.ir.span(op)))).into(),
    }
}

/// With no choice, the first hazard, or else the first nest in which one turn depends on another.
pub(super) fn view(session: &Session, stage: usize, choice: Option<usize>) -> DependencesView {
    let (mut view, stage) = (DependencesView::default(), stage.min(session.stages.len() - 1));
    let has_nests = |&stage: &usize| !session.stages[stage].ir.outermost_affine_loops().is_empty();
    let with_nests = [stage].into_iter().chain((session.input_stage..session.stages.len()).rev()).find(has_nests);
    let Some(shown) = with_nests else {
        view.notes.push(
            "No stage has an `affine.for`. `toy-to-affine` and `convert-linalg-to-affine-loops` make them.".into(),
        );
        return view;
    };
    view.notes.extend(
        (shown != stage)
            .then(|| format!("Shown {}, the last stage that has affine loops.", stage_title(session, shown))),
    );
    let (record, mut nests) = (&session.stages[shown], session.stages[shown].ir.outermost_affine_loops());
    nests.truncate(MOST_NESTS);
    let (hazards, line) = (&session.stages[stage].hazards, |op| record.ir.source.line(session.last().span(op).start));
    let of_hazard = |it: &Hazard| {
        format!("{} at line {}", if it.is_forced { "forced" } else { "refused" }, line(it.schedule.sides[1].0))
    };
    let of_nest = |&nest: &Op| {
        let loops = record.ir.walk(nest).into_iter().filter(|&op| record.ir.def(op) == record.ir.def(nest)).count();
        format!("line {}: {}", line(nest), counted(loops, "loop"))
    };
    view.choices = hazards.iter().map(of_hazard).chain(nests.iter().map(of_nest)).collect();
    let usual = || if hazards.is_empty() { first_with_carried(&record.ir, &nests) } else { 0 };
    view.choice = choice.filter(|&choice| choice < view.choices.len()).unwrap_or_else(usual);

    let (ir, schedule) = match hazards.get(view.choice) {
        Some(hazard) => (ir_at(session, stage, hazard), hazard.schedule.clone()),
        None => (Rc::clone(&record.ir), Schedule::of_nest(nests[view.choice - hazards.len()], Vec::new())),
    };
    let (names, recording) = (Names::readable(&ir), recorder::record(&ir, &schedule));
    view.space = space::lay_out(&ir, &names, &schedule, &recording, view.choice < hazards.len());
    list_dependences(&mut view, &ir, &names, &schedule);
    let is_innocent = view.choice < hazards.len() && !recording.arrows.iter().any(|arrow| arrow.is_broken);
    view.notes.extend(match recording.turns.len() {
        0 => Some("The program never runs a turn of this nest, so there is nothing to draw.".into()),
        _ if recording.is_cut_short => Some(format!("Arrows are recorded up to the limit of {} turns.", recorder::MOST_TURNS)),
        _ => is_innocent.then(|| {
            "No arrow is broken in this run of the nest. A pass must also keep prints in order, and be right for runs that it cannot rule out.".into()
        }),
    });
    view
}

fn ir_at(session: &Session, stage: usize, hazard: &Hazard) -> Rc<Ir> {
    let start = &session.stages[stage - 1].ir;
    match (&session.stages[stage].pass, hazard.steps_before.checked_sub(1)) {
        (Some(pass), Some(last_step)) => Rc::clone(&replay(pass, start, last_step)[1]),
        _ => Rc::clone(start),
    }
}

fn first_with_carried(ir: &Ir, nests: &[Op]) -> usize {
    let analysis = Analysis::new(ir);
    let is_carried = |dependence: &Dependence| dependence.distance().iter().any(|range| range.exact() != Some(0));
    nests.iter().position(|&nest| analysis.within(ir, nest).is_ok_and(|all| all.iter().any(is_carried))).unwrap_or(0)
}

fn list_dependences(view: &mut DependencesView, ir: &Ir, names: &Names, schedule: &Schedule) {
    let Ok(dependences) = dependences(ir, schedule) else {
        return view
            .notes
            .push(format!("The accesses to compare are past the limit of {} pairs.", limits::ACCESS_PAIRS));
    };
    let describe = |dependence: &Dependence| {
        let (source, sink, seen) = (&dependence.source, &dependence.sink, schedule.in_common_loops(ir, dependence));
        let [before, after] = [source, sink].map(|access| if access.is_write { "write" } else { "read" });
        let directions: Vec<_> = seen.distance().iter().map(|range| range.direction()).collect();
        DependenceView {
            kind: format!("{after} after {before}{}", if dependence.is_assumed() { ", assumed" } else { "" }),
            source: source.spell(ir, names),
            sink: sink.spell(ir, names),
            distance: seen.spell_distance(),
            direction: format!("({})", directions.join(", ")),
            is_broken: schedule.broken_part(ir, dependence).is_some(),
        }
    };
    view.dependences = dependences.iter().map(describe).collect();
    view.dependences.sort_by_key(|dependence| !dependence.is_broken);
    view.notes.extend(
        (dependences.len() > MOST_LISTED)
            .then(|| format!("{MOST_LISTED} of {} dependences are listed.", dependences.len())),
    );
    view.dependences.truncate(MOST_LISTED);
}

fn dependences(ir: &Ir, schedule: &Schedule) -> Result<Vec<Dependence>, TooManyPairs> {
    let (analysis, nests) = (Analysis::new(ir), schedule.sides.each_ref().map(|(nest, _)| *nest));
    if !schedule.fuses() {
        return analysis.within(ir, nests[0]);
    }
    let mut first = Footprint::default();
    first.add(ir, &analysis, analysis.accesses(ir, nests[0]));
    analysis.between(ir, nests, &first)
}
