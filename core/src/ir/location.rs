//! MLIR's locations. Passes lose them as MLIR's do, so messages and the page rely on spans and provenance instead.

use super::Attr;
use super::handles::CompoundLoc;
use super::{Context, Name};
use crate::limits;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Loc {
    Unknown,
    /// A byte offset in the source. Its line and column are only worked out when it is printed.
    Source(u32),
    Compound(CompoundLoc),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LocKind {
    File {
        file: Name,
        start: (u32, u32),
        end: (u32, u32),
    },
    Named(Name, Loc),
    CallSite {
        callee: Loc,
        caller: Loc,
    },
    Fused(Vec<Loc>),
    /// `fused<metadata>[…]`
    Tagged(Attr, Vec<Loc>),
}

impl Context {
    /// Line 0 of the source: the location of a module that nobody wrote.
    pub fn whole_file(&self) -> Loc {
        self.make_loc(LocKind::File { file: self.name(&self.source.name), start: (0, 0), end: (0, 0) })
    }

    /// Each known location once, in one flat list. A list of one is that location.
    pub fn fused(&self, locs: &[Loc]) -> Loc {
        let mut parts = IndexSet::<Loc, FxBuildHasher>::default();
        for &loc in locs {
            match loc {
                Loc::Unknown => {}
                Loc::Compound(compound) if let LocKind::Fused(inner) = self.loc_kind(compound) => parts.extend(inner),
                _ => _ = parts.insert(loc),
            }
        }
        match parts.len() {
            0 => Loc::Unknown,
            1 => parts[0],
            _ => self.make_loc(LocKind::Fused(parts.into_iter().collect())),
        }
    }

    /// The location of an inlined op. Past the nesting limit, outer callers are left out.
    pub fn call_site(&self, callee: Loc, caller: Loc) -> Loc {
        let inner = |loc: &Loc| match loc {
            Loc::Compound(loc) => match self.loc_kind(*loc) {
                LocKind::CallSite { callee, .. } => Some(*callee),
                _ => None,
            },
            _ => None,
        };
        let depth = std::iter::successors(Some(callee), inner).count();
        if depth < limits::NESTING / 4 { self.make_loc(LocKind::CallSite { callee, caller }) } else { callee }
    }
}
