//! All that a run has changed so far. It borrows nothing, so a run can be put aside and taken up again.

use super::calls::Call;
use super::pointers::Addressed;
use super::{Array, Buffer, Datum, Progress};
use crate::ir::{Ir, List, Op, Scalar, Value};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::rc::Rc;

const REMNANT_ELEMENTS: usize = 64;

/// A clone shares its buffers. [`checkpoint`](super::checkpoint) makes one that does not.
#[derive(Clone, Default)]
pub(crate) struct State {
    /// One slot a value. A recursive call sets aside the slots of its function.
    pub(super) values: SecondaryMap<Value, Datum>,
    /// The calls and the ops with regions that are under way, each with its progress.
    pub(super) frames: Vec<(Op, Box<Progress>)>,
    pub(super) calls: Vec<Call>,
    /// How many calls of each function are under way.
    pub(super) running: FxHashMap<Op, usize>,
    pub globals: FxHashMap<Op, Datum>,
    pub(super) last_users: Rc<OnceCell<FxHashMap<Value, Option<Op>>>>,
    /// Only in a run that is stepped: the start of each tensor that has left its slot, by the depth of its call.
    pub(super) remnants: Option<FxHashMap<(Value, usize), Rc<Array>>>,
    pub(super) stack_buffers: Vec<Rc<Buffer>>,
    /// By their numbers, the buffers that are alive and that a pointer may lead to.
    pub(super) addressed: FxHashMap<usize, Addressed>,
    pub(super) buffer_count: usize,
    pub(super) live_elements: usize,
    pub(super) steps_left: u64,
    pub(super) max_steps: u64,
    /// Which successor the last branch took.
    pub successor: usize,
    pub(super) output: String,
    /// How many bytes were printed before those.
    pub(super) dropped_output: usize,
    /// By the function that the run started with.
    pub(super) returned: List<Datum>,
}

/// What can be told of a value in a run that has paused.
pub(crate) enum Held<'a> {
    Whole(&'a Datum),
    /// A tensor that its last user has taken. It has its shape, but may lack all but its first elements.
    Remnant(&'a Rc<Array>),
}

impl State {
    pub(super) fn new(ir: &Ir, function: Op, max_steps: u64) -> State {
        State {
            values: SecondaryMap::with_capacity(ir.value_slots().len()),
            running: FxHashMap::from_iter([(function, 1)]),
            steps_left: max_steps,
            max_steps,
            ..State::default()
        }
    }

    /// `depth` is the number of calls that led to the value's function.
    pub fn held(&self, value: Value, depth: usize) -> Held<'_> {
        let datum = &self.values[value];
        let remnant = self.remnants.as_ref().and_then(|remnants| remnants.get(&(value, depth)));
        remnant.filter(|_| matches!(datum, Datum::Scalar(Scalar::Undefined))).map_or(Held::Whole(datum), Held::Remnant)
    }

    /// Each call that is under way with its callee, the outermost first.
    pub fn calls(&self) -> impl DoubleEndedIterator<Item = (Op, Op)> + ExactSizeIterator {
        self.calls.iter().map(|call| (call.op, call.callee))
    }

    /// How many calls and ops with regions are under way.
    pub fn nesting(&self) -> usize {
        self.frames.len()
    }

    pub(super) fn steps_spent(&self) -> u64 {
        self.max_steps - self.steps_left
    }

    pub(super) fn empty_slot(&mut self, value: Value) -> Datum {
        let datum = std::mem::take(&mut self.values[value]);
        if let (Some(remnants), Datum::Array(array)) = (&mut self.remnants, &datum) {
            let elements = array.elements.iter().take(REMNANT_ELEMENTS).copied().collect();
            remnants.insert((value, self.calls.len()), Rc::new(Array { shape: array.shape.clone(), elements }));
        }
        datum
    }
}
