//! Follows a run, and notes which iteration touches an element after which other iteration.

use crate::analysis::dependence::{Schedule, Timed};
use crate::dialects::affine;
use crate::interpret::{self, Access, Datum, Machine, Progress, Watcher};
use crate::ir::{Block, Ir, List, Op, Scalar, Value};
use crate::limits;
use crate::session::stop::Stop;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) const MOST_ITERATIONS: usize = 50_000;

/// The first run of a nest, or of two that might fuse.
#[derive(Default)]
pub(super) struct Recording {
    pub iterations: Vec<Iteration>,
    /// Between places in `iterations`, from each access to the next one that it is in conflict with.
    pub arrows: Vec<Arrow>,
    /// Those between the two accesses that a refusal names, if the new order breaks them.
    pub named_arrows: Vec<Arrow>,
    pub is_cut_short: bool,
    /// What ended the run before the recording was done.
    pub stop: Option<Stop>,
}

/// One iteration of a loop, but not of the loops inside it.
pub(super) struct Iteration {
    /// Which of the schedule's nests it belongs to.
    pub side: usize,
    /// The loops that it is in, with their induction variables.
    pub ivs: List<(Op, i64)>,
    /// In the new order. `None` until it has made an access.
    pub time: Option<List<i64>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Arrow {
    pub from: usize,
    pub to: usize,
    pub is_broken: bool,
}

pub(super) fn record(ir: &Ir, schedule: &Schedule, named: Option<[Op; 2]>) -> Recording {
    let nests = schedule.sides.each_ref().map(|(nest, _)| *nest);
    // Of a single nest's two equal entries, the first is the one that stays.
    let members =
        (0..2).rev().flat_map(|side| ir.walk(nests[side]).into_iter().zip(0..).map(move |(op, at)| (op, (side, at))));
    let mut recorder = Recorder { ir, schedule, named, members: members.collect(), state: State::default() };
    let run = interpret::run(ir, limits::PAGE_RUN_STEPS, Some(&mut recorder));
    let stop = Stop::of(ir, &run).filter(|_| !recorder.state.is_done);
    Recording { stop, ..recorder.state.recording }
}

struct Recorder<'a> {
    ir: &'a Ir,
    schedule: &'a Schedule,
    named: Option<[Op; 2]>,
    /// The side of each op in the nests, and its place in the text.
    members: FxHashMap<Op, (usize, usize)>,
    state: State,
}

#[derive(Default)]
struct State {
    recording: Recording,
    indices: FxHashMap<Value, i64>,
    /// The iterations under way, outermost first.
    open: Vec<usize>,
    is_done: bool,
    elements: FxHashMap<(usize, usize), Element>,
    drawn: FxHashSet<Arrow>,
}

#[derive(Default)]
struct Element {
    last_write: Option<Touch>,
    reads_since: Vec<Touch>,
}

#[derive(Clone, Copy)]
struct Touch {
    iteration: usize,
    op: Op,
    /// The op's place in the text.
    place: usize,
}

impl Watcher for Recorder<'_> {
    fn on_value(&mut self, value: Value, datum: &Datum, _: Option<Op>) {
        if let (Datum::Scalar(Scalar::Int(index)), false) = (datum, self.state.is_done) {
            self.state.indices.insert(value, *index);
        }
    }

    fn on_enter(&mut self, op: Op, _: Block, arguments: &[Datum], _: &Progress) {
        let is_watched = !self.state.is_done && self.ir.is(op, &affine::FOR);
        let (Some(&(side, _)), Some(&Datum::Scalar(Scalar::Int(iv))), true) =
            (self.members.get(&op), arguments.first(), is_watched)
        else {
            return;
        };
        self.leave_iteration_of(op);
        let State { recording, open, is_done, .. } = &mut self.state;
        let mut ivs = open.last().map(|&outer| recording.iterations[outer].ivs.clone()).unwrap_or_default();
        ivs.push((op, iv));
        open.push(recording.iterations.len());
        recording.iterations.push(Iteration { side, ivs, time: None });
        recording.is_cut_short = recording.iterations.len() >= MOST_ITERATIONS;
        *is_done = recording.is_cut_short;
    }

    fn on_finish(&mut self, op: Op) {
        self.leave_iteration_of(op);
        self.state.is_done |= op == self.schedule.sides[1].0 && !self.state.recording.iterations.is_empty();
    }

    fn on_access(&mut self, _: &Machine, access: &Access) {
        let schedule = self.schedule;
        let State { recording, indices, open, is_done, elements, drawn } = &mut self.state;
        let Some(&iteration) = open.last().filter(|_| !*is_done) else { return };
        let Iteration { side, time, .. } = &mut recording.iterations[iteration];
        let parts = || schedule.sides[*side].1.iter().map(|part| part.evaluate(&|value| indices.get(&value).copied()));
        time.get_or_insert_with(|| parts().map(Option::unwrap_or_default).collect());
        // An access inside a callee has no place of its own.
        let touch =
            Touch { iteration, op: access.op, place: self.members.get(&access.op).map_or(0, |&(_, place)| place) };
        for &position in access.positions {
            let element = elements.entry((access.view.buffer.number, position)).or_default();
            let reads = if access.is_write { std::mem::take(&mut element.reads_since) } else { Vec::new() };
            for earlier in element.last_write.into_iter().chain(reads).filter(|earlier| earlier.iteration != iteration)
            {
                let [source, sink] = [earlier.iteration, iteration].map(|at| recording.iterations[at].timed());
                let is_broken = schedule.breaks(source, sink, earlier.place < touch.place);
                let arrow = Arrow { from: earlier.iteration, to: iteration, is_broken };
                recording.arrows.extend(drawn.insert(arrow).then_some(arrow));
                if is_broken && self.named == Some([earlier.op, access.op]) {
                    recording.named_arrows.push(arrow);
                }
            }
            if access.is_write { element.last_write = Some(touch) } else { element.reads_since.push(touch) }
        }
    }
}

impl Recorder<'_> {
    fn leave_iteration_of(&mut self, op: Op) {
        let State { recording, open, .. } = &mut self.state;
        open.pop_if(|&mut iteration| {
            recording.iterations[iteration].ivs.last().is_some_and(|&(innermost, _)| innermost == op)
        });
    }
}

impl Iteration {
    fn timed(&self) -> Timed<'_> {
        Timed { time: self.time.as_deref().unwrap_or_default(), ivs: &self.ivs }
    }
}
