//! Where in its buffer a tensor lies. Two tensors at one place are the same memory, element for element.

use crate::analysis::windows::are_apart;
use crate::ir::{Ir, List, Slice, Type, Window, element_count};
use crate::limits;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place(usize);

#[derive(Clone)]
enum Kind {
    /// All of a new buffer.
    Allocation,
    /// Nothing is known of it.
    Unknown,
    Slice(Place, Box<Window>),
    /// The same elements as there, where they had this type.
    Reshaped(Place, Type),
    /// What a loop carries: at first what it was given, and later perhaps another buffer.
    Carried(Place),
    /// A carried place that has turned out never to change.
    Same(Place),
}

#[derive(Default)]
pub(super) struct Places {
    kinds: Vec<Kind>,
    slices: FxHashMap<(Place, Window, List<usize>), Place>,
}

impl Places {
    fn add(&mut self, kind: Kind) -> Place {
        self.kinds.push(kind);
        Place(self.kinds.len() - 1)
    }

    pub fn allocation(&mut self) -> Place {
        self.add(Kind::Allocation)
    }

    pub fn unknown(&mut self) -> Place {
        self.add(Kind::Unknown)
    }

    pub fn carried(&mut self, first: Place) -> Place {
        self.add(Kind::Carried(first))
    }

    pub fn slice(&mut self, ir: &Ir, whole: Place, Slice { window, kept_dims }: Slice) -> Place {
        let key = (self.resolve(whole), window.folded(ir), kept_dims);
        let next = Place(self.kinds.len());
        *self.slices.entry(key).or_insert_with_key(|(whole, window, _)| {
            self.kinds.push(Kind::Slice(*whole, Box::new(window.clone())));
            next
        })
    }

    pub fn reshaped(&mut self, ir: &Ir, source: Place, [from, to]: [Type; 2]) -> Place {
        match self.kinds[self.resolve(source).0] {
            Kind::Reshaped(first, ty) if ty == to && ir.shape(ty).and_then(element_count).is_some() => first,
            _ => self.add(Kind::Reshaped(source, from)),
        }
    }

    /// Each iteration has handed on the buffer that it was given.
    pub fn settle(&mut self, carried: Place) {
        if let Kind::Carried(first) = self.kinds[carried.0] {
            self.kinds[carried.0] = Kind::Same(self.resolve(first));
        }
    }

    fn resolve(&self, mut place: Place) -> Place {
        while let Kind::Same(first) = self.kinds[place.0] {
            place = first;
        }
        place
    }

    pub fn are_same(&self, a: Place, b: Place) -> bool {
        self.resolve(a) == self.resolve(b)
    }

    pub fn is_allocation(&self, place: Place) -> bool {
        matches!(self.kinds[self.resolve(place).0], Kind::Allocation)
    }

    /// The place itself, and those that it lies in.
    pub fn outwards(&self, place: Place) -> impl Iterator<Item = Place> {
        let outer = |place: &Place| match self.kinds[place.0] {
            Kind::Slice(whole, _) | Kind::Reshaped(whole, _) | Kind::Carried(whole) => Some(self.resolve(whole)),
            _ => None,
        };
        std::iter::successors(Some(self.resolve(place)), outer).take(limits::SLICE_DEPTH)
    }

    fn windows(&self, place: Place) -> impl Iterator<Item = (Place, &Window)> {
        self.outwards(place).filter_map(|place| {
            if let Kind::Slice(whole, window) = &self.kinds[place.0] {
                Some((self.resolve(*whole), &**window))
            } else {
                None
            }
        })
    }

    /// The window of `whole` that holds all of `part`.
    pub fn window_in(&self, whole: Place, part: Place) -> Option<&Window> {
        self.windows(part).find(|&(other, _)| self.are_same(other, whole)).map(|(_, window)| window)
    }

    pub fn are_apart(&self, ir: &Ir, a: Place, b: Place) -> bool {
        self.windows(a)
            .any(|(whole, window)| self.window_in(whole, b).is_some_and(|other| are_apart(ir, window, other)))
    }
}
