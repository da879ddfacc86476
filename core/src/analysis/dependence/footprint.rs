//! Accesses sorted by buffer, so that finding the rivals of one costs no look at the others.

use super::{Access, Analysis, Target};
use crate::analysis::alias::Root;
use crate::ir::{Ir, List};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Footprint {
    pub accesses: Vec<Access>,
    /// The places in `accesses` of the reads, and of the writes.
    shelves: FxHashMap<Shelf, [Vec<usize>; 2]>,
}

/// Two accesses can only meet if one is put on a shelf where the other searches.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Shelf {
    Root(Root),
    Output,
    /// Those that may touch anything.
    Unknown,
    All,
}

impl Analysis {
    pub fn shelves_to_put(&self, ir: &Ir, target: &Target) -> List<Shelf> {
        self.own_shelves(ir, target).unwrap_or([Shelf::Unknown][..].into()).into_iter().chain([Shelf::All]).collect()
    }

    pub fn shelves_to_search(&self, ir: &Ir, target: &Target) -> List<Shelf> {
        let with_unknown = |own: List<_>| own.into_iter().chain([Shelf::Unknown]).collect();
        self.own_shelves(ir, target).map_or([Shelf::All][..].into(), with_unknown)
    }

    fn own_shelves(&self, ir: &Ir, target: &Target) -> Option<List<Shelf>> {
        match target {
            Target::Cells(cells) => {
                Some(self.aliases.origins(ir, cells.base)?.roots.iter().copied().map(Shelf::Root).collect())
            }
            Target::Output => Some([Shelf::Output][..].into()),
            Target::Anything => None,
        }
    }

    /// Whatever their subscripts.
    pub fn may_share(&self, ir: &Ir, a: &Target, b: &Target) -> bool {
        match (a, b) {
            (Target::Cells(a), Target::Cells(b)) => a.base == b.base || self.aliases.may_alias(ir, a.base, b.base),
            _ => a == b || [a, b].contains(&&Target::Anything),
        }
    }
}

impl Footprint {
    pub fn add(&mut self, ir: &Ir, analysis: &Analysis, accesses: impl IntoIterator<Item = Access>) {
        for access in accesses {
            for shelf in analysis.shelves_to_put(ir, &access.target) {
                self.shelves.entry(shelf).or_default()[usize::from(access.is_write)].push(self.accesses.len());
            }
            self.accesses.push(access);
        }
    }

    /// The places of the reads, or of the writes, that may touch the target's buffer. One may come twice.
    pub fn sharing(&self, ir: &Ir, analysis: &Analysis, target: &Target, writes: bool) -> impl Iterator<Item = usize> {
        let shelves = analysis.shelves_to_search(ir, target).into_iter().filter_map(|shelf| self.shelves.get(&shelf));
        let places = shelves.flat_map(move |shelf| &shelf[usize::from(writes)]).copied();
        places.filter(|&at| analysis.may_share(ir, &self.accesses[at].target, target))
    }

    /// Those whose order against this access may matter: they share its buffer, and one of the two writes.
    pub fn rivals(&self, ir: &Ir, analysis: &Analysis, access: &Access) -> impl Iterator<Item = usize> {
        let kinds = if access.is_write { &[true, false][..] } else { &[true] };
        kinds.iter().flat_map(|&writes| self.sharing(ir, analysis, &access.target, writes))
    }
}
