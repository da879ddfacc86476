//! `affine-loop-fusion`: two nests that touch the same buffer become one, so that an element is used while it is at hand.
//!
//! Each nest in turn is a host, which takes in later nests for as long as it can. A host is never analysed or moved op by
//! op again, so a chain of nests costs time in proportion to its length.

mod between;
mod pairing;
mod shrink;

use super::interchange::{self, permute};
use super::refusal::{Refusal, Verdict, check_against};
use super::{AFFINE_PASS, FORCE, remark_if_idle};
use crate::analysis::dependence::{Access, Analysis, Footprint, Schedule, Target};
use crate::analysis::nests;
use crate::diagnostic::Diagnostic;
use crate::dialects::affine;
use crate::ir::{InsertionPoint, Ir, Op, Traits, Value};
use crate::rewrite::{Options, Pass, Pattern, Rewriter, Term};
use between::Between;
use pairing::Pairing;
use rustc_hash::FxHashSet;
use shrink::SHRINK_TEMPORARY;

/// A host gives up after passing this many nests in a row that it cannot take in.
const MOST_NESTS_PASSED: usize = 8;

pub(crate) static PASS: Pass = Pass {
    name: "affine-loop-fusion",
    summary: "Merges loop nests that touch the same buffer, and shrinks a buffer that then only hands elements from one part to the other.",
    options: &[FORCE],
    run,
    patterns_for: |ir, op| match ir.info(op) {
        def if def == &affine::FOR => vec![&FUSE],
        _ => Vec::from_iter(ir.is_allocation(op).then_some(&SHRINK_TEMPORARY)),
    },
    ..AFFINE_PASS
};

static FUSE: Pattern = Pattern::new(
    "FuseLoops",
    "Merges a later nest into this one. By hand, the one that follows it at once.",
    |rw, op| {
        let guest = rw.next_op(op).filter(|&next| rw.is(next, &affine::FOR)).ok_or("no loop follows it at once")?;
        let analysis = Analysis::new(rw);
        let host = Host::new(rw, &analysis, op);
        let (pairing, verdict) = host.judge(rw, &analysis, guest, &analysis.accesses(rw, guest));
        verdict.map_err(|refusal| refusal.reason(rw))?;
        merge(rw, &pairing, None);
        Ok(())
    },
);

fn run(rw: &mut Rewriter, options: &Options) -> Result<(), Diagnostic> {
    let mut fusion = Fusion { analysis: Analysis::new(rw), force: options.flag("force"), temporaries: Vec::new() };
    // Outer loops go first, as fusing them is what makes their inner loops neighbours.
    let mut pending: Vec<_> = rw.roots().into_iter().rev().collect();
    while let Some(parent) = pending.pop() {
        for op in rw.children(parent).collect::<Vec<_>>() {
            if rw.is_live(op) && rw.is(op, &affine::FOR) {
                fusion.grow(rw, op);
            }
        }
        let first_child = pending.len();
        pending.extend(rw.children(parent).filter(|&op| !rw.regions(op).is_empty()));
        pending[first_child..].reverse();
    }
    let mut seen = FxHashSet::default();
    for buffer in fusion.temporaries.into_iter().filter(|&buffer| seen.insert(buffer)) {
        if let Some(allocation) = rw.producer(buffer) {
            _ = rw.apply(&SHRINK_TEMPORARY, allocation);
        }
    }
    remark_if_idle(rw, "nothing is fused: no two nests that stand side by side touch the same buffer");
    Ok(())
}

struct Fusion {
    analysis: Analysis,
    force: bool,
    /// The buffers that were handed from one fused nest to another.
    temporaries: Vec<Value>,
}

impl Fusion {
    fn grow(&mut self, rw: &mut Rewriter, nest: Op) {
        let analysis = &self.analysis;
        if rw.next_op(nest).is_none_or(|next| rw.has(next, Traits::TERMINATOR)) {
            return;
        }
        let mut host = Host::new(rw, analysis, nest);
        let mut between = Between::default();
        let mut next = rw.next_op(nest);
        let mut passed = 0;
        let mut has_refused = false;
        while let Some(op) = next.filter(|&op| passed < MOST_NESTS_PASSED && !rw.has(op, Traits::TERMINATOR)) {
            next = rw.next_op(op);
            let accesses = analysis.accesses(rw, op);
            let (produced, is_sibling) = host.shared_with(rw, analysis, &accesses);
            if rw.is(op, &affine::FOR) && (is_sibling || !produced.is_empty()) {
                let (pairing, verdict) = match between.blocker(rw, analysis, op, &accesses) {
                    Some(blocker) => (Pairing::default(), Err(between::blocked_by(rw, blocker))),
                    None => host.judge(rw, analysis, op, &accesses),
                };
                // Nests further on are mostly refused because the first is, so only that is reported.
                let may_fuse = verdict.err().is_none_or(|refusal| {
                    let is_news = !has_refused || self.force && matches!(refusal, Refusal::Breaks(_));
                    has_refused = true;
                    let outcome =
                        format!("this nest is not fused with the one on line {}", rw.source.line(rw.span(nest).start));
                    is_news && refusal.report(rw, op, &outcome, self.force)
                });
                if may_fuse {
                    let pattern = if produced.is_empty() { &FUSE_SIBLINGS } else { &FUSE };
                    let mut moved = Vec::new();
                    _ = rw.step(pattern, nest, |rw| {
                        between.make_way(rw, analysis, nest, op, &accesses);
                        moved = merge(rw, &pairing, produced.first().copied());
                        Ok(())
                    });
                    moved.into_iter().for_each(|op| host.add(rw, analysis, op));
                    self.temporaries.extend(produced);
                    passed = 0;
                    has_refused = false;
                    continue;
                }
            }
            passed += usize::from(rw.is(op, &affine::FOR));
            between.pass(rw, analysis, &host, op, accesses);
        }
    }
}

static FUSE_SIBLINGS: Pattern =
    Pattern::new("FuseSiblings", "Merges two nests of which neither reads what the other writes.", |rw, op| {
        FUSE.rewrite(rw, op)
    });

/// A nest, with what it touches.
struct Host {
    nest: Op,
    footprint: Footprint,
    /// A repeat of an access adds no dependence, and a long chain has many.
    seen: FxHashSet<(Option<Op>, bool, Target)>,
}

impl Host {
    fn new(ir: &Ir, analysis: &Analysis, nest: Op) -> Host {
        let mut host = Host { nest, footprint: Footprint::default(), seen: FxHashSet::default() };
        host.add(ir, analysis, nest);
        host
    }

    fn add(&mut self, ir: &Ir, analysis: &Analysis, op: Op) {
        let place = |access: &Access| ir.parent(access.op).filter(|&it| ir.is(it, &affine::FOR)).or(Some(access.op));
        let is_new = |access: &Access| self.seen.insert((place(access), access.is_write, access.target.clone()));
        self.footprint.add(ir, analysis, analysis.accesses(ir, op).into_iter().filter(is_new));
    }

    /// The buffers that it writes and these accesses read, and whether the two share a buffer in any other way.
    fn shared_with(&self, ir: &Ir, analysis: &Analysis, accesses: &[Access]) -> (Vec<Value>, bool) {
        let mut produced = Vec::new();
        let mut is_sibling = false;
        for access in accesses {
            let Target::Cells(cells) = &access.target else { continue };
            let [is_read, is_written] = [false, true]
                .map(|writes| self.footprint.sharing(ir, analysis, &access.target, writes).next().is_some());
            produced.extend((is_written && !access.is_write).then_some(cells.base));
            is_sibling |= is_read || is_written;
        }
        (produced, is_sibling)
    }

    /// The deepest legal way to pair the loops, or else the first that could be forced, or else why there is none.
    fn judge(&self, ir: &Ir, analysis: &Analysis, guest: Op, accesses: &[Access]) -> (Pairing, Verdict) {
        let candidates = pairing::candidates(ir, analysis, self, guest, accesses);
        let dependences = analysis.between(ir, [self.nest, guest], &self.footprint).map_err(Refusal::from);
        let (candidates, dependences) = match candidates.and_then(|candidates| Ok((candidates, dependences?))) {
            Ok(both) => both,
            Err(unfit) => return (Pairing::default(), Err(unfit)),
        };
        let mut refused = Vec::new();
        for pairing in candidates {
            let side = |nest, loops: &[Op]| (nest, loops.iter().map(|&op| nests::induction_index(ir, op)).collect());
            let sides = [side(self.nest, &pairing.hosts), side(guest, &pairing.guest_order[..pairing.hosts.len()])];
            let reordered = || interchange::judge(ir, analysis, &pairing.guest_band, &pairing.guest_order);
            let verdict = check_against(ir, Schedule { sides, lanes: None }, &dependences)
                .and_then(|()| if pairing.reorders_guest() { reordered() } else { Ok(()) });
            match verdict {
                Ok(()) => return (pairing, Ok(())),
                Err(refusal) => refused.push((pairing, Err(refusal))),
            }
        }
        refused.swap_remove(0)
    }
}

/// Returns the ops that moved into the host.
fn merge(rw: &mut Rewriter, pairing: &Pairing, produced: Option<Value>) -> Vec<Op> {
    let Pairing { hosts, guest_band, guest_order } = pairing;
    let loops = Term::Count(hosts.len(), "loop");
    match (produced, pairing.reorders_guest()) {
        (Some(buffer), false) => {
            rw.explain("A later nest reads {}, which this one writes. Its body moves in, and they share {}.", &[buffer.into(), loops]);
        }
        (Some(buffer), true) => rw.explain(
            "A later nest reads {} in another order than this one writes it. Its loops are reordered to match, and they share {}.",
            &[buffer.into(), loops],
        ),
        (None, _) => rw.explain("The body of a later nest moves into this one, and they share {}.", &[loops]),
    }
    if pairing.reorders_guest() {
        permute(rw, guest_band, guest_order);
    }
    let guests = &guest_order[..hosts.len()];
    for (&host, &guest) in hosts.iter().zip(guests) {
        rw.replace_all_uses(affine::induction_variable(rw, guest), affine::induction_variable(rw, host));
        rw.note_merge(guest, host);
    }
    let end = rw.body(hosts[hosts.len() - 1]).and_then(|body| rw.last_op(body)).expect("a loop ends with its yield");
    let mut body: Vec<_> = rw.children(guests[guests.len() - 1]).collect();
    body.pop();
    body.iter().for_each(|&op| rw.move_op(op, InsertionPoint::Before(end)));
    rw.erase_op(guests[0]);
    body
}
