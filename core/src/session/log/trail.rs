//! Follows an op of a log from the stage where it was picked, forward to its heirs and back to its origin.

use super::matching::{Matching, Pair, match_ops};
use super::{FILE_NAME, LogSession, parse};
use crate::ir::Ir;
use crate::load;
use crate::sort::SharedSort;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// An op may become thousands. So many of them are followed.
const MOST_FOLLOWED: usize = 200;

/// All that is kept of the comparison of a stage with the one before.
pub(super) struct Transition {
    /// For each direction, by an op's place, what it is on the other side.
    steps: [FxHashMap<usize, Vec<Step>>; 2],
    /// For the earlier stage and the later, the name of each op.
    names: [Vec<Rc<str>>; 2],
}

#[derive(Clone, Copy)]
struct Step {
    place: usize,
    is_same_op: bool,
    is_guess: bool,
}

/// What became of an op, or where it came from, by some stage.
#[derive(Default)]
pub(crate) struct Trail {
    /// The ops that stand for it there.
    pub places: Vec<usize>,
    /// The last stage that had any such ops, and those.
    pub last_seen: (usize, Vec<usize>),
    pub is_guess: bool,
    pub events: Vec<Event>,
    /// The stage at which it was given up, as the next is too far off or cannot be read.
    pub stopped_at: Option<usize>,
}

/// A stage in which some of the ops gave way to others, or to none.
pub(crate) struct Event {
    pub stage: usize,
    /// The kinds of op before the stage and after it, each once. One of the lists may be empty.
    pub old: Vec<Rc<str>>,
    pub new: Vec<Rc<str>>,
    pub is_guess: bool,
    /// Nothing stands for the op on the far side.
    pub is_end: bool,
}

impl LogSession {
    pub(super) fn note_transition(&self, stage: usize, old: &Ir, new: &Ir, matching: &Matching) -> Rc<Transition> {
        let mut steps = [FxHashMap::<_, Vec<_>>::default(), FxHashMap::default()];
        let pairs =
            matching.kept.iter().map(|pair| (pair, true)).chain(matching.heirs.iter().map(|pair| (pair, false)));
        for (&Pair { old, new, is_guess }, is_same_op) in pairs {
            steps[0].entry(old).or_default().push(Step { place: new, is_same_op, is_guess });
            steps[1].entry(new).or_default().push(Step { place: old, is_same_op, is_guess });
        }
        let mut shared = FxHashMap::default();
        let names = [old, new].map(|ir| {
            let name = |op| Rc::clone(shared.entry(ir.kind(op)).or_insert_with(|| Rc::from(ir.op_name(op))));
            ir.all_ops().into_iter().map(name).collect()
        });
        let transition = Rc::new(Transition { steps, names });
        let mut known = self.transitions.borrow_mut();
        if known.values().map(|it| it.names[0].len()).sum::<usize>() > MOST_OPS_REMEMBERED {
            known.clear();
        }
        known.insert(stage, Rc::clone(&transition));
        transition
    }

    fn transition(&self, stage: usize) -> Option<Rc<Transition>> {
        if let Some(known) = self.transitions.borrow().get(&stage) {
            return Some(Rc::clone(known));
        }
        let (context, _) = load::open(FILE_NAME, "");
        let [old, new] = [stage - 1, stage].map(|stage| parse(&context, &self.log.text_after(stage)));
        let (old, new) = (old.ok()?.0, new.ok()?.0);
        Some(self.note_transition(stage, &old, &new, &match_ops(&old, &new)))
    }

    /// From one stage toward another, through stages of at most so many lines in all.
    pub fn follow(&self, from: usize, place: usize, to: usize, most_lines: usize) -> Trail {
        let is_backward = to < from;
        let mut trail = Trail { places: vec![place], last_seen: (from, vec![place]), ..Trail::default() };
        let mut at = from;
        let mut lines = 0;
        while at != to && !trail.places.is_empty() {
            let next = if is_backward { at - 1 } else { at + 1 };
            let stage = at.max(next);
            if self.may_differ(stage) {
                lines += self.log.stages[stage].lines;
                let Some(transition) = (lines <= most_lines).then(|| self.transition(stage)).flatten() else {
                    return Trail { places: Vec::new(), stopped_at: Some(at), ..trail };
                };
                trail.cross(stage, &transition, usize::from(is_backward));
            }
            at = next;
            if !trail.places.is_empty() {
                trail.last_seen = (at, trail.places.clone());
            }
        }
        trail
    }
}

const MOST_OPS_REMEMBERED: usize = 300_000;

impl Trail {
    /// `side` is the one that it comes from: 0 for the earlier stage.
    fn cross(&mut self, stage: usize, transition: &Transition, side: usize) {
        let mut kinds = [Vec::new(), Vec::new()];
        let mut note = |side: usize, place: usize| {
            let name = transition.names[side].get(place).filter(|name| !kinds[side].contains(*name));
            kinds[side].extend(name.cloned());
        };
        let mut places = Vec::new();
        let mut is_guess = false;
        for &place in &self.places {
            let steps = transition.steps[side].get(&place).map_or(&[][..], Vec::as_slice);
            if !steps.iter().any(|step| step.is_same_op) {
                note(side, place);
                steps.iter().take(MOST_FOLLOWED).for_each(|step| note(1 - side, step.place));
            }
            is_guess |= steps.iter().any(|step| step.is_guess);
            places.extend(steps.iter().take(MOST_FOLLOWED).map(|step| step.place));
        }
        places.shared_sort();
        places.dedup();
        places.truncate(MOST_FOLLOWED);
        self.is_guess |= is_guess;
        let [old, new] = kinds;
        if !old.is_empty() || !new.is_empty() {
            self.events.push(Event { stage, old, new, is_guess: self.is_guess, is_end: places.is_empty() });
        }
        self.places = places;
    }
}
