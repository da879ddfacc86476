//! Finds the transfers at a position: those that are still ops, and those that have become loops.

use crate::dialects::vector::Transfer;
use crate::dialects::{memref, scf};
use crate::ir::{Ir, List, Op, Value};
use crate::passes::transfer_lowering::{LOWER_TRANSFER, is_transfer};
use crate::rewrite::{LinkKind, Step};
use crate::session::Session;
use crate::session::focus::Focus;
use crate::session::scene::Scene;
use crate::views::bufferized::{Bufferizations, Bufferized};
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub(super) struct Site {
    pub op: Op,
    /// The latest IR in which the op is live.
    pub ir: Rc<Ir>,
    pub transfer: Transfer,
    pub lowering: Option<Lowering>,
    /// For a transfer on a tensor: that op, while `op` is what bufferization would make of it.
    pub on_tensor: Option<Op>,
}

/// The ops that do a lowered transfer's work.
pub(super) struct Lowering {
    pub scalar_load: Op,
    pub scalar_store: Op,
    /// The one load or store of the whole vector.
    pub vector_access: Op,
    /// The `scf.if` that keeps lanes from memory.
    pub guard: Option<Op>,
    pub temporary: Value,
    /// What stands for a read's result now.
    pub result: Option<Value>,
    created: List<Op>,
}

pub(super) fn sites(session: &Session, scene: &Scene, bufferizations: &mut Bufferizations) -> Vec<Site> {
    let ir = &scene.now.ir;
    let mut heirs = None;
    let site = |op| match is_transfer(ir, op) {
        true => Some(Site { op, ir: Rc::clone(ir), transfer: Transfer::of(ir, op), lowering: None, on_tensor: None }),
        false if ir.interfaces(op).block_access.is_some() => {
            let bufferized = bufferizations.of(ir)?;
            let heir = *heirs.get_or_insert_with(|| transfers_by_origin(&bufferized)).get(&op)?;
            Some(Site {
                op: heir,
                ir: Rc::clone(&bufferized.ir),
                transfer: Transfer::of(&bufferized.ir, heir),
                lowering: None,
                on_tensor: Some(op),
            })
        }
        false => lowered_site(session, scene, op),
    };
    ir.all_ops().into_iter().filter_map(site).collect()
}

fn transfers_by_origin(bufferized: &Bufferized) -> FxHashMap<Op, Op> {
    let transfers = bufferized.ir.all_ops().into_iter().filter(|&op| is_transfer(&bufferized.ir, op));
    transfers.map(|op| (bufferized.origin(op), op)).collect()
}

/// The transfer whose scalar store this is.
fn lowered_site(session: &Session, scene: &Scene, store: Op) -> Option<Site> {
    let now = &scene.now.ir;
    let lineage = scene.lineage(session);
    let origin = lineage.life(store).origin().filter(|_| now.is(store, &memref::STORE))?;
    let step = Some(scene.step_at(session, origin.moment)).filter(|step| step.pattern.name == LOWER_TRANSFER.name)?;
    let lowering = Lowering::of(now, step).filter(|lowering| lowering.scalar_store == store)?;
    // Once inlining or unrolling has copied the loops, they no longer run whenever the transfer did.
    let mut successors = lineage.life(store).successors.iter();
    if successors.any(|edge| edge.kind == LinkKind::Origin && edge.moment <= scene.moment()) {
        return None;
    }
    let stages = session.stages[..=scene.position.stage].iter().rev().map(|stage| &stage.ir);
    let ir = stages.chain(scene.before.as_ref().map(|before| &before.ir)).find(|ir| ir.is_live(step.op))?;
    Some(Site {
        op: step.op,
        ir: Rc::clone(ir),
        transfer: Transfer::of(ir, step.op),
        lowering: Some(lowering),
        on_tensor: None,
    })
}

impl Lowering {
    /// `None` if a later pass has taken one of its accesses away.
    fn of(ir: &Ir, step: &Step) -> Option<Lowering> {
        let live = || step.created.iter().copied().filter(|&op| ir.is_live(op));
        let moved_type = |op| match ir.is(op, &memref::LOAD) {
            true => Some(ir.result_type(op)),
            false => ir.is(op, &memref::STORE).then(|| ir.operand_type(op, 0)),
        };
        let scalar = |def| live().find(|&op| ir.is(op, def) && moved_type(op).is_some_and(|ty| ir.is_scalar(ty)));
        let heir = step.links.iter().find(|link| link.kind == LinkKind::Heir && ir.is_live(link.to));
        Some(Lowering {
            scalar_load: scalar(&memref::LOAD)?,
            scalar_store: scalar(&memref::STORE)?,
            vector_access: live().find(|&op| moved_type(op).is_some_and(|ty| !ir.is_scalar(ty)))?,
            guard: live().find(|&op| ir.is(op, &scf::IF)),
            temporary: ir.result(live().find(|&op| ir.is(op, &memref::ALLOCA))?),
            result: heir.map(|link| ir.result(link.to)),
            created: step.created.clone(),
        })
    }
}

impl Site {
    pub fn is_write(&self) -> bool {
        self.transfer.padding.is_none()
    }

    /// Its op in the IR on show, unless it is lowered.
    pub fn shown_op(&self) -> Op {
        self.on_tensor.unwrap_or(self.op)
    }

    /// The memref or the tensor that it reads or writes in the IR on show.
    pub fn memref(&self, now: &Ir) -> Value {
        match &self.lowering {
            Some(lowering) if self.is_write() => now.operand(lowering.scalar_store, 1),
            Some(lowering) => now.operand(lowering.scalar_load, 0),
            None => self.on_tensor.map_or(self.transfer.buffer, |op| Transfer::of(now, op).buffer),
        }
    }
}

/// The transfer that is selected or that the selection is a piece of, or else its first relative, or else the first.
pub(super) fn choose(sites: &[Site], focus: Option<&Focus>) -> usize {
    let Some(focus) = focus else { return 0 };
    let is_picked = |site: &Site| {
        site.shown_op() == focus.op
            || site.lowering.as_ref().is_some_and(|lowering| lowering.created.contains(&focus.op))
    };
    let is_related = |site: &Site| focus.relatives.contains(&site.shown_op());
    sites.iter().position(is_picked).or_else(|| sites.iter().position(is_related)).unwrap_or(0)
}
