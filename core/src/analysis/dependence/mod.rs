//! Which accesses must keep their order. Every affine loop pass asks here.
//!
//! Two accesses depend on each other if one of them writes and some runs of them touch the same element. That is a set
//! of linear constraints on the induction variables of both runs. A pass describes its change as a [`Schedule`], and
//! the change is legal if no solution of the constraints has its two runs the wrong way round in it. Unknown means
//! dependent.

mod access;
mod calls;
mod footprint;
mod hazard;
mod intervals;
mod overlap;
mod schedule;
mod solver;
mod views;

pub(crate) use access::{Access, Target};
pub(crate) use footprint::{Bucket, Footprint};
pub(crate) use hazard::Hazard;
pub(crate) use schedule::{Schedule, Timed};
pub(crate) use solver::Range;

use super::alias::Aliases;
use super::nests;
use crate::dialects::affine;
use crate::ir::{Ir, List, Op};
use crate::limits;
use crate::sort::SharedSort;
use overlap::{Overlap, loops_around};
use rustc_hash::FxHashMap;
use solver::Row;

/// What is known of the whole module. It is made once for a pass.
pub(crate) struct Analysis {
    pub aliases: Aliases,
    views: views::Views,
    summaries: FxHashMap<Op, calls::Summary>,
}

/// Some runs of `sink` touch what earlier runs of `source` have touched.
#[derive(Clone)]
pub(crate) struct Dependence {
    pub source: Access,
    pub sink: Access,
    /// Whether the source also comes first in the text.
    is_forward: bool,
    overlap: Overlap,
    /// For each loop that holds both, the sink's induction variable minus the source's.
    gaps: Vec<Option<Row>>,
}

/// There are more pairs of accesses than [`limits::ACCESS_PAIRS`].
#[derive(Debug)]
pub(crate) struct TooManyPairs;

impl Analysis {
    pub fn new(ir: &Ir) -> Analysis {
        let mut analysis =
            Analysis { aliases: Aliases::new(ir), views: views::Views::default(), summaries: FxHashMap::default() };
        analysis.summarize_callees(ir);
        analysis
    }

    /// Within one run of the nest. Each pair of accesses has one for each loop that carries it, and one within an
    /// iteration.
    pub fn within(&self, ir: &Ir, nest: Op) -> Result<Vec<Dependence>, TooManyPairs> {
        self.carried_within(ir, nest, usize::MAX)
    }

    /// Only those that the outermost `depth` loops of the nest carry.
    pub fn carried_within(&self, ir: &Ir, nest: Op, depth: usize) -> Result<Vec<Dependence>, TooManyPairs> {
        if depth == 0 {
            return Ok(Vec::new());
        }
        let mut footprint = Footprint::default();
        footprint.add(ir, self, self.accesses(ir, nest));
        let mut found = Vec::new();
        for (from, to) in self.rival_pairs(ir, &footprint, &footprint.accesses)? {
            let source = &footprint.accesses[from];
            let sink = &footprint.accesses[to];
            let Some(mut overlap) = Overlap::new(ir, self, [source, sink], [Some(nest); 2]) else { continue };
            let common = common_loops(ir, source.op, sink.op, nest);
            let ivs = common.iter().map(|&op| nests::induction_index(ir, op)).take(limits::BAND_DEPTH);
            let gaps: Vec<_> = ivs.map(|iv| overlap.gap(ir, &iv, &iv)).collect();
            let is_forward = from < to && source.op != sink.op;
            let may_recur = gaps.len() < common.len() || shares_other_loop(ir, source.op, sink.op, nest);
            let levels = (0..gaps.len())
                .chain((is_forward || may_recur).then_some(gaps.len()))
                .take_while(|&level| level < depth);
            let cases = levels.filter_map(|level| overlap.narrowed(&gaps[..level], gaps.get(level).map(|it| (it, 1))));
            found.extend(cases.map(|overlap| Dependence::new([source, sink], is_forward, overlap, gaps.clone())));
        }
        Ok(found)
    }

    /// From the first of two nests, which has this footprint, to the second, which runs after it.
    pub fn between(&self, ir: &Ir, nests: [Op; 2], first: &Footprint) -> Result<Vec<Dependence>, TooManyPairs> {
        let later = self.accesses(ir, nests[1]);
        let dependence = |(from, to): (usize, usize)| {
            let accesses = [&first.accesses[from], &later[to]];
            Some(Dependence::new(accesses, true, Overlap::new(ir, self, accesses, nests.map(Some))?, Vec::new()))
        };
        Ok(self.rival_pairs(ir, first, &later)?.into_iter().filter_map(dependence).collect())
    }

    /// Whether an access that has just run may touch the same element as a later one, in any of its runs inside `scope`.
    pub fn may_meet(&self, ir: &Ir, earlier: &Access, later: &Access, scope: Option<Op>) -> bool {
        if let (Target::Cells(a), Target::Cells(b)) = (&earlier.target, &later.target)
            && a.is_plainly_apart_from(b)
            && self.have_comparable_subscripts(ir, a, b)
        {
            return false;
        }
        self.may_share(ir, &earlier.target, &later.target)
            && Overlap::new(ir, self, [earlier, later], [None, scope]).is_some()
    }

    fn rival_pairs(&self, ir: &Ir, earlier: &Footprint, later: &[Access]) -> Result<Vec<(usize, usize)>, TooManyPairs> {
        let rivals = |(to, sink)| earlier.nearby_rivals(ir, self, sink).map(move |from| (from, to));
        let mut pairs: Vec<_> = later.iter().enumerate().flat_map(rivals).take(limits::ACCESS_PAIRS + 1).collect();
        if pairs.len() > limits::ACCESS_PAIRS {
            return Err(TooManyPairs);
        }
        pairs.shared_sort();
        pairs.dedup();
        Ok(pairs)
    }
}

impl Dependence {
    fn new([source, sink]: [&Access; 2], is_forward: bool, overlap: Overlap, gaps: Vec<Option<Row>>) -> Dependence {
        Dependence { source: source.clone(), sink: sink.clone(), is_forward, overlap, gaps }
    }

    /// For each loop that holds both accesses, outermost first: by how much its induction variable grows from source to
    /// sink.
    pub fn distance(&self) -> List<Range> {
        self.gaps.iter().map(|gap| self.overlap.range_of(gap)).collect()
    }

    /// `(1, -1)`
    pub fn format_distance(&self) -> String {
        format!("({})", self.distance().iter().map(Range::to_string).collect::<Vec<_>>().join(", "))
    }

    /// Whether it stands only because the elements could not be compared.
    pub fn is_assumed(&self) -> bool {
        !self.overlap.is_compared
    }
}

fn common_loops(ir: &Ir, a: Op, b: Op, nest: Op) -> Vec<Op> {
    let pairs = loops_around(ir, a, nest).into_iter().zip(loops_around(ir, b, nest));
    pairs.take_while(|(a, b)| a == b).map(|(common, _)| common).take_while(|&op| !in_other_loop(ir, op, nest)).collect()
}

/// Whether a loop of the nest that is not affine holds the op.
fn in_other_loop(ir: &Ir, op: Op, nest: Op) -> bool {
    op != nest && other_loops(ir, op, nest).next().is_some()
}

fn shares_other_loop(ir: &Ir, a: Op, b: Op, nest: Op) -> bool {
    other_loops(ir, a, nest).any(|outer| other_loops(ir, b, nest).any(|other| other == outer))
}

fn other_loops(ir: &Ir, op: Op, nest: Op) -> impl Iterator<Item = Op> {
    let is_other = |&outer: &Op| ir.is_loop(outer) && !ir.is(outer, &affine::FOR);
    ir.ancestors(op).take_while(move |&outer| outer != nest).filter(is_other)
}
