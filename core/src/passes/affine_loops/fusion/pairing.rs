//! Which loop of a later nest becomes one with which loop of the host.

use super::Host;
use crate::analysis::dependence::{Access, Analysis, Target};
use crate::analysis::index::{Atom, Index};
use crate::analysis::nests;
use crate::dialects::affine;
use crate::ir::{Ir, List, Op};
use crate::passes::affine_loops::refusal::Refusal;

#[derive(Default, PartialEq)]
pub(super) struct Pairing {
    /// The host's outermost loops, which the two will share.
    pub hosts: List<Op>,
    pub guest_band: List<Op>,
    /// The guest's loops, with the partners of `hosts` first.
    pub guest_order: List<Op>,
}

impl Pairing {
    pub fn reorders_guest(&self) -> bool {
        self.guest_order != self.guest_band
    }
}

/// At least one, and the deepest first. Among equals, one that follows a shared buffer's subscripts comes first.
pub(super) fn candidates(
    ir: &Ir,
    analysis: &Analysis,
    host: &Host,
    guest: Op,
    accesses: &[Access],
) -> Result<Vec<Pairing>, Refusal> {
    let host_band = nests::band(ir, host.nest);
    let guest_band = nests::band(ir, guest);
    if host_band.is_empty() || guest_band.is_empty() {
        return Err("one of the two hands values from one iteration to the next, with `iter_args`".into());
    }
    let guided = partners_by_subscripts(ir, analysis, host, [&host_band, &guest_band], accesses);
    let mut candidates = Vec::new();
    for depth in (1..=host_band.len().min(guest_band.len())).rev() {
        let hosts = &host_band[..depth];
        for partners in [guided.get(..depth), guest_band.get(..depth)].into_iter().flatten() {
            let others = guest_band.iter().filter(|op| !partners.contains(op));
            let guest_order = partners.iter().chain(others).copied().collect();
            let pairing = Pairing { hosts: hosts.into(), guest_band: guest_band.clone(), guest_order };
            if have_same_ranges(ir, hosts, partners) && !candidates.contains(&pairing) {
                candidates.push(pairing);
            }
        }
    }
    if candidates.is_empty() {
        return Err("their outer loops do not run the same iterations".into());
    }
    Ok(candidates)
}

/// For the host's outer loops: the guest's loop that runs along the same dimension of a buffer that both touch.
fn partners_by_subscripts(
    ir: &Ir,
    analysis: &Analysis,
    host: &Host,
    bands: [&[Op]; 2],
    accesses: &[Access],
) -> List<Op> {
    let loops_of = |access: &Access| -> List<Option<Op>> {
        let Target::Cells(cells) = &access.target else { return List::new() };
        cells.subscripts.iter().map(|subscript| ir.owner(subscript.as_ref()?.first.only_value()?)).collect()
    };
    let partners = |earlier: &Access, later: &Access| -> List<Op> {
        let mut partners = List::new();
        let dims = [loops_of(earlier), loops_of(later)];
        for &outer in bands[0] {
            let partner = dims[0].iter().zip(&dims[1]).find(|(own, _)| **own == Some(outer)).and_then(|(_, it)| *it);
            let Some(partner) = partner.filter(|it| bands[1].contains(it) && !partners.contains(it)) else { break };
            partners.push(partner);
        }
        partners
    };
    // What the host writes binds the order. What it only reads is just worth sharing.
    let best = |writes| {
        let first_sharing = |later: &Access| {
            let earlier = host.footprint.sharing(ir, analysis, &later.target, writes).next()?;
            Some(partners(&host.footprint.accesses[earlier], later))
        };
        accesses.iter().rev().filter_map(first_sharing).max_by_key(List::len)
    };
    best(true).or_else(|| best(false)).unwrap_or_default()
}

fn have_same_ranges(ir: &Ir, hosts: &[Op], guests: &[Op]) -> bool {
    let as_in_host = |mut index: Index| {
        for (&host, &guest) in hosts.iter().zip(guests) {
            let iv = Atom::Value(affine::induction_variable(ir, guest));
            let factor = index.terms.iter().find(|(atom, _)| *atom == iv).map_or(0, |&(_, factor)| factor);
            index = index.plus(&iv.into(), -factor)?.plus(&nests::induction_index(ir, host), factor)?;
        }
        Some(index)
    };
    let is_same = |(&host, &guest): (&Op, &Op)| {
        let mut bounds = affine::bounds(ir, host).into_iter().zip(affine::bounds(ir, guest));
        let has_same_bounds = bounds.all(|(own, other)| {
            let translated = || Index::of_map(ir, &other).into_iter().map(|index| as_in_host(index?));
            let own_indices = Index::of_map(ir, &own);
            own == other || own_indices.iter().all(Option::is_some) && own_indices.into_iter().eq(translated())
        });
        has_same_bounds && affine::step(ir, host) == affine::step(ir, guest)
    };
    hosts.iter().zip(guests).all(is_same)
}
