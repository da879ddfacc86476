//! The Iterations view: what a loop nest really does to memory, one iteration at a time.
//!
//! A run counts the program's traffic, and records the chosen nest. Both are kept, so that moving through the iterations
//! runs nothing, and only the iteration on show is sent to the page.

mod census;
mod contents;
mod frame;
mod fusion;
mod grid;
mod induction;
mod recorder;
mod subviews;
mod trace;
mod view;

use super::bufferized::{self, Bufferizations};
use super::listing::stage_title;
use super::loops::{loop_nests, why_no_loops};
use crate::diagnostic::counted;
use crate::formats::PrintOptions;
use crate::interpret::{CacheShape, Run};
use crate::ir::{Ir, Op};
use crate::session::Session;
use crate::session::focus::Focus;
use crate::session::scene::{Scene, Snapshot};
use crate::session::stop::why_nothing_runs;
use census::Census;
use frame::Frame;
use rustc_hash::FxHashSet;
use std::rc::Rc;
use trace::{MOST_GRIDS, Trace};
pub use view::*;

/// The choice offers this many nests, around the one on show.
const MOST_NESTS: usize = 100;
/// Enough for a stage, the one before it, and a step to either side.
const KEPT_CENSUSES: usize = 4;

/// The latest runs. Each holds on to its IR, whose address is therefore its identity.
#[derive(Default)]
pub(crate) struct Recordings {
    censuses: Vec<(Rc<Ir>, CacheShape, Rc<Census>)>,
    trace: Option<Recording>,
    bufferizations: Bufferizations,
    fusions: fusion::FusionViews,
    /// The place of the nest that was shown last. It outlasts an edit.
    last_nest: usize,
}

struct Recording {
    snapshot: Snapshot,
    nest: Op,
    cache: CacheShape,
    trace: Trace,
}

impl Recordings {
    /// Shows the loops at the scene's position, or if there are none, those of the last stage that has any.
    pub fn view(
        &mut self,
        session: &Session,
        scene: &Scene,
        focus: Option<&Focus>,
        playhead: &Playhead,
        print_options: PrintOptions,
    ) -> IterationsView {
        let mut view = IterationsView { fusions: self.fusions.so_far(session, scene), ..IterationsView::default() };
        if !view.fusions.is_empty() && !playhead.wants_accesses {
            return view;
        }
        let mut stage = scene.position.stage;
        let mut ir = &scene.now.ir;
        if loop_nests(ir).is_empty() {
            let has_loops = |&stage: &usize| {
                session.stages[stage].has_own_ir() && !loop_nests(&session.stages[stage].ir).is_empty()
            };
            let Some(last) = (0..session.stages.len()).rfind(has_loops) else {
                return IterationsView { notes: vec![why_no_loops(session).into()], ..view };
            };
            stage = last;
            ir = &session.stages[last].ir;
            view.notes.push(format!("Shown {}, the last stage that has loops.", stage_title(session, stage)));
        }

        if let Some(why) = why_nothing_runs(ir) {
            return IterationsView { notes: vec![why.into()], ..view };
        }

        // Half way through bufferization, each bridge would be one more copy.
        if session.stages[stage].bufferization.is_some() && scene.position.step.is_some() {
            ir = &session.stages[stage - 1].ir;
        }
        let stand_in = self.bufferizations.of(ir);
        view.notes.extend(stand_in.as_ref().map(|_| bufferized::NOTE.into()));
        let ir = stand_in.as_ref().map_or(ir, |stand_in| &stand_in.ir);
        if loop_nests(ir).is_empty() {
            return IterationsView { notes: vec![why_no_loops(session).into()], ..view };
        }
        let heirs = |ops: &[Op]| stand_in.as_ref().map_or_else(|| ops.into(), |stand_in| stand_in.heirs(ops));
        let focus = focus.map(|focus| [heirs(&[focus.op]), heirs(&focus.relatives)]).unwrap_or_default();
        // The choice of a nest needs a run. If it falls as before, that run has recorded the nest already.
        let nests = loop_nests(ir);
        if self.run_of(ir).is_none() {
            self.recording(ir, nests[playhead.nest.unwrap_or(self.last_nest).min(nests.len() - 1)], playhead.cache);
        }
        let census = self.census(ir, playhead.cache);
        view.nest =
            playhead.nest.map_or_else(|| choose_nest(ir, &nests, &census, &focus), |nest| nest.min(nests.len() - 1));
        self.last_nest = view.nest;
        let offered = nests.iter().enumerate().skip(view.nest.saturating_sub(MOST_NESTS / 2)).take(MOST_NESTS);
        view.nests = offered.map(|(index, &nest)| NestChoice { index, label: nest_label(ir, nest, &census) }).collect();

        view.traffic = self.traffic(session, stage, ir, playhead.cache);

        let Recording { snapshot, trace, nest, .. } = self.recording(ir, nests[view.nest], playhead.cache);
        Frame { snapshot, trace, print_options }.fill(&mut view, playhead);
        view.notes.extend(omissions(trace, &census, *nest));
        if let Some(stand_in) = stand_in {
            view.ops.iter_mut().for_each(|op| *op = stand_in.origin(op.op()).into());
        }
        view
    }

    pub fn forget_runs(&mut self) {
        *self = Recordings { last_nest: self.last_nest, ..Recordings::default() };
    }

    /// What the IR printed, if it has been run here.
    pub fn run_of(&self, ir: &Rc<Ir>) -> Option<&Run> {
        self.censuses.iter().find(|(other, ..)| Rc::ptr_eq(ir, other)).map(|(.., census)| &census.run)
    }

    /// That of the stage before, if there is one, and that of this IR, which belongs to the stage. None if nothing runs.
    pub fn traffic(&mut self, session: &Session, stage: usize, ir: &Rc<Ir>, cache: CacheShape) -> Vec<StageTraffic> {
        if why_nothing_runs(ir).is_some() {
            return Vec::new();
        }
        let stage = (0..=stage).rfind(|&stage| session.stages[stage].has_own_ir()).unwrap_or(session.input_stage);
        let before = (stage > session.input_stage).then(|| (stage - 1, &session.stages[stage - 1].ir));
        let count = |(stage, ir): (usize, &Rc<Ir>)| {
            let ir = self.bufferizations.ir(ir);
            let census = self.census(&ir, cache);
            let name = session.stages[stage].name.clone();
            let stopped_early = census.stop.is_some();
            StageTraffic { stage: name, traffic: census.traffic, stopped_early, is_too_large: census.is_partial() }
        };
        before.into_iter().chain([(stage, ir)]).map(count).collect()
    }

    fn census(&mut self, ir: &Rc<Ir>, cache: CacheShape) -> Rc<Census> {
        let census = self.withdraw(ir, cache).unwrap_or_else(|| Rc::new(Census::take(ir, cache)));
        self.keep(ir, cache, Rc::clone(&census));
        census
    }

    fn withdraw(&mut self, ir: &Rc<Ir>, cache: CacheShape) -> Option<Rc<Census>> {
        let kept = self.censuses.iter().position(|(other, shape, _)| Rc::ptr_eq(ir, other) && *shape == cache)?;
        Some(self.censuses.remove(kept).2)
    }

    fn keep(&mut self, ir: &Rc<Ir>, cache: CacheShape, census: Rc<Census>) {
        self.censuses.insert(0, (Rc::clone(ir), cache, census));
        self.censuses.truncate(KEPT_CENSUSES);
    }

    fn recording(&mut self, ir: &Rc<Ir>, nest: Op, cache: CacheShape) -> &Recording {
        let is_wanted =
            |kept: &Recording| Rc::ptr_eq(ir, &kept.snapshot.ir) && (kept.nest, kept.cache) == (nest, cache);
        let recording = self.trace.take().filter(is_wanted).unwrap_or_else(|| {
            let (trace, census) = recorder::record(ir, nest, cache);
            self.withdraw(ir, cache);
            self.keep(ir, cache, Rc::new(census));
            Recording { snapshot: Snapshot::new(Rc::clone(ir)), nest, cache, trace }
        });
        self.trace.insert(recording)
    }
}

/// The nest that holds the selection, or else the busiest that stems from it, or else the busiest of all.
fn choose_nest(ir: &Ir, nests: &[Op], census: &Census, [picked, relatives]: &[Vec<Op>; 2]) -> usize {
    let with_ancestors = |ops: &[Op]| -> FxHashSet<Op> {
        let live = ops.iter().copied().filter(|&op| ir.is_live(op));
        live.flat_map(|op| ir.ancestors(op).chain([op])).collect()
    };
    let [holding, related] = [picked, relatives].map(|ops| with_ancestors(ops));
    let merit = |nest: &Op| (holding.contains(nest), related.contains(nest), census.nests[nest].accesses);
    (0..nests.len()).rev().max_by_key(|&index| merit(&nests[index])).unwrap_or(0)
}

fn nest_label(ir: &Ir, nest: Op, census: &Census) -> String {
    let loops: Vec<_> = ir.walk(nest).into_iter().filter(|&op| ir.is_loop(op)).collect();
    let what = match loops.iter().find(|&&op| ir.is_structured(op)) {
        Some(&structured) => ir.op_name(structured).into(),
        None => counted(loops.len(), "loop"),
    };
    let line = ir.source.line(ir.span(nest).start);
    let accesses = match census.nests[&nest].accesses {
        0 if census.is_partial() => return format!("line {line}: {what}"),
        1 => "1 access".into(),
        count => format!("{count} accesses"),
    };
    format!("line {line}: {what}, {}{accesses}", at_least(census.is_partial()))
}

fn omissions(trace: &Trace, census: &Census, nest: Op) -> impl Iterator<Item = String> {
    let runs = census.nests[&nest].runs;
    let recorded = trace.iterations.len();
    let total = trace.iterations_run as usize;
    let fate = match &census.stop {
        Some(stop) if runs == 0 => Some(stop.note_before("this nest")),
        Some(stop) => Some(stop.note()),
        None if runs == 0 => Some("The program never reaches this nest.".into()),
        None => (total == 0).then(|| "This nest runs no iteration.".into()),
    };
    let notes = [
        fate,
        (runs > 1).then(|| format!("This nest runs {}{runs} times; this is the first.", at_least(census.is_partial()))),
        (recorded < total).then(|| {
            let counts = if trace.is_cut_short { "" } else { " The counts cover them all." };
            let at_least = at_least(trace.is_cut_short);
            format!("The recording reached its limit after {recorded} of {at_least}{total} iterations.{counts}")
        }),
        trace.has_more_buffers.then(|| format!("Buffers past the limit of {MOST_GRIDS} are not drawn.")),
    ];
    notes.into_iter().flatten()
}

fn at_least(is_lower_bound: bool) -> &'static str {
    if is_lower_bound { "at least " } else { "" }
}
