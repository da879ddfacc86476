//! Accesses sorted by buffer, so that finding the rivals of one costs no look at the others.

use super::access::Cells;
use super::intervals::{Interval, Intervals};
use super::{Access, Analysis, Target};
use crate::analysis::alias::Root;
use crate::ir::{Ir, List};
use crate::ir::{Traits, Value};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Footprint {
    pub accesses: Vec<Access>,
    groups: IndexMap<(Through, bool), Group, FxBuildHasher>,
    /// The places in `groups` of those that read, and of those that write.
    buckets: FxHashMap<Bucket, [Vec<usize>; 2]>,
}

/// What a target is, whatever its subscripts.
#[derive(PartialEq, Eq, Hash)]
enum Through {
    Memref(Value),
    Output,
    Anything,
}

/// The reads, or the writes, through one memref.
#[derive(Default)]
struct Group {
    /// Their places in `accesses`.
    members: Vec<usize>,
    by_dimension: Vec<Intervals>,
}

/// Two accesses can only meet if one is put in a bucket that the other searches.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Bucket {
    Root(Root),
    Output,
    /// Those that may touch anything.
    Unknown,
    All,
}

impl Analysis {
    pub fn buckets_to_put(&self, ir: &Ir, target: &Target) -> List<Bucket> {
        self.own_buckets(ir, target).unwrap_or([Bucket::Unknown][..].into()).into_iter().chain([Bucket::All]).collect()
    }

    pub fn buckets_to_search(&self, ir: &Ir, target: &Target) -> List<Bucket> {
        let with_unknown = |own: List<_>| own.into_iter().chain([Bucket::Unknown]).collect();
        self.own_buckets(ir, target).map_or([Bucket::All][..].into(), with_unknown)
    }

    fn own_buckets(&self, ir: &Ir, target: &Target) -> Option<List<Bucket>> {
        match target {
            Target::Cells(cells) => {
                Some(self.aliases.origins(ir, cells.base)?.roots.iter().copied().map(Bucket::Root).collect())
            }
            Target::Output => Some([Bucket::Output][..].into()),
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
            let (through, intervals) = match &access.target {
                Target::Cells(cells) => (Through::Memref(cells.base), intervals_of(ir, cells)),
                Target::Output => (Through::Output, List::new()),
                Target::Anything => (Through::Anything, List::new()),
            };
            let entry = self.groups.entry((through, access.is_write));
            let number = entry.index();
            let group = entry.or_default();
            if group.members.is_empty() {
                for bucket in analysis.buckets_to_put(ir, &access.target) {
                    self.buckets.entry(bucket).or_default()[usize::from(access.is_write)].push(number);
                }
                group.by_dimension.resize_with(intervals.len(), Intervals::default);
            }
            group.members.push(self.accesses.len());
            for (dimension, interval) in group.by_dimension.iter_mut().zip(intervals) {
                dimension.add(self.accesses.len(), interval);
            }
            self.accesses.push(access);
        }
    }

    /// The places of the reads, or of the writes, that may touch the target's buffer. One may come twice.
    pub fn sharing(&self, ir: &Ir, analysis: &Analysis, target: &Target, writes: bool) -> impl Iterator<Item = usize> {
        self.groups_sharing(ir, analysis, target, writes).flat_map(|group| group.members.iter().copied())
    }

    fn groups_sharing(
        &self,
        ir: &Ir,
        analysis: &Analysis,
        target: &Target,
        writes: bool,
    ) -> impl Iterator<Item = &Group> {
        let buckets = analysis.buckets_to_search(ir, target).into_iter().filter_map(|bucket| self.buckets.get(&bucket));
        let groups = buckets.flat_map(move |bucket| &bucket[usize::from(writes)]).map(|&number| &self.groups[number]);
        groups.filter(|group| analysis.may_share(ir, &self.accesses[group.members[0]].target, target))
    }

    /// Those whose order against this access may matter: they share its buffer, and one of the two writes.
    pub fn rivals(&self, ir: &Ir, analysis: &Analysis, access: &Access) -> impl Iterator<Item = usize> {
        self.rival_groups(ir, analysis, access).flat_map(|group| group.members.iter().copied())
    }

    /// As [`Footprint::rivals`], without most of those that keep to another part of the buffer.
    pub(super) fn nearby_rivals(&self, ir: &Ir, analysis: &Analysis, access: &Access) -> impl Iterator<Item = usize> {
        self.rival_groups(ir, analysis, access).flat_map(|group| {
            match (&access.target, &self.accesses[group.members[0]].target) {
                (Target::Cells(own), Target::Cells(other))
                    if analysis.have_comparable_subscripts(ir, own, other) && is_fixed(ir, own.base) =>
                {
                    group.meeting(&intervals_of(ir, own))
                }
                _ => group.members.clone(),
            }
        })
    }

    fn rival_groups(&self, ir: &Ir, analysis: &Analysis, access: &Access) -> impl Iterator<Item = &Group> {
        let kinds = if access.is_write { &[true, false][..] } else { &[true] };
        kinds.iter().flat_map(|&writes| self.groups_sharing(ir, analysis, &access.target, writes))
    }
}

impl Group {
    /// Those that meet it in the dimension that leaves the fewest. All are searched in step, until one search ends.
    fn meeting(&self, intervals: &[Option<Interval>]) -> Vec<usize> {
        let dimensions = self.by_dimension.iter().zip(intervals);
        let mut searches: Vec<_> =
            dimensions.filter_map(|(known, &own)| Some((known.meeting(own?), Vec::new()))).collect();
        if searches.is_empty() {
            return self.members.clone();
        }
        loop {
            for (search, found) in &mut searches {
                match search.next() {
                    Some(member) => found.push(member),
                    None => return std::mem::take(found),
                }
            }
        }
    }
}

fn intervals_of(ir: &Ir, cells: &Cells) -> List<Option<Interval>> {
    cells.subscripts.iter().map(|subscript| Interval::of(ir, subscript.as_ref()?)).collect()
}

/// Whether a subscript of it means the same element in every iteration. One that a loop chooses may shift.
fn is_fixed(ir: &Ir, memref: Value) -> bool {
    let holder = ir.defining_block(memref).and_then(|block| ir.block_owner(block));
    holder.is_some_and(|op| ir.has(op, Traits::FUNCTION)) || ir.producer(memref).is_some_and(|op| ir.is_allocation(op))
}
