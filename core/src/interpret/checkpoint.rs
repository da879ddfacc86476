//! A copy of a run's state that shares no memory with it.
//!
//! What is shared within the state is shared alike within the copy. Memrefs must still alias, and a tensor's count of
//! references decides whether it is updated in place, and so how many steps that takes.

use super::state::State;
use super::{Array, Buffer, Datum, View};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Returns the copy and its size, in elements and slots.
pub(super) fn copy(original: &State) -> (State, usize) {
    let mut state = original.clone();
    let mut copier = Copier { size: state.remnants.as_ref().map_or(0, |remnants| remnants.len()), ..Copier::default() };
    state.values.values_mut().for_each(|datum| copier.replace(datum));
    state.globals.values_mut().for_each(|datum| copier.replace(datum));
    for (_, progress) in &mut state.frames {
        progress.yielded.iter_mut().chain(&mut progress.carried).for_each(|datum| copier.replace(datum));
    }
    for call in &mut state.calls {
        call.set_aside.iter_mut().for_each(|(_, datum)| copier.replace(datum));
    }
    for buffer in &mut state.stack_buffers {
        *buffer = copier.buffer(buffer);
    }
    for addressed in state.addressed.values_mut() {
        addressed.view = copier.view(&addressed.view);
    }
    (state, copier.size)
}

#[derive(Default)]
struct Copier {
    /// Of tensors and structs, by the address of the original.
    copies: FxHashMap<usize, Datum>,
    /// By their numbers.
    buffers: FxHashMap<usize, Rc<Buffer>>,
    size: usize,
}

impl Copier {
    fn replace(&mut self, datum: &mut Datum) {
        self.size += 1;
        let address = match datum {
            Datum::Scalar(_) => return,
            Datum::MemRef(view) => return *view = self.view(view),
            Datum::Array(array) => Rc::as_ptr(array).addr(),
            Datum::Struct(members) => Rc::as_ptr(members).addr(),
        };
        if let Some(copy) = self.copies.get(&address) {
            return *datum = copy.clone();
        }
        if let Datum::Array(array) = datum {
            self.size += array.elements.len();
            *array = Rc::new(Array::clone(array));
        } else if let Datum::Struct(members) = datum {
            // The original still holds them, so this copies.
            Rc::make_mut(members).iter_mut().for_each(|member| self.replace(member));
        }
        self.copies.insert(address, datum.clone());
    }

    fn view(&mut self, view: &View) -> Rc<View> {
        Rc::new(View { buffer: self.buffer(&view.buffer), ..view.clone() })
    }

    fn buffer(&mut self, buffer: &Buffer) -> Rc<Buffer> {
        let copy = self.buffers.entry(buffer.number).or_insert_with(|| {
            self.size += buffer.elements.borrow().len();
            Rc::new(buffer.clone())
        });
        Rc::clone(copy)
    }
}
