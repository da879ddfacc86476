//! The copies that a bufferization makes, each with the ops that are the reason for it; and which tensors share a buffer.

use rustc_hash::{FxHashMap, FxHashSet};

use super::inspect::source_of;
use super::views;
use crate::diagnostic::as_sentence;
use crate::dialects::{bufferization, memref};
use crate::ir::{Ir, Op, Value};
use crate::limits;
use crate::passes::bufferize::CopyReason;
use crate::session::focus::main_line;
use crate::session::scene::Scene;
use crate::session::{OpId, Position, Session, ValueId};
use crate::sort::SharedSort;
use crate::source::TextRange;

views! {
    pub struct CopiesView {
        pub stage: usize,
        /// The first so many, in the order of their steps.
        pub copies: Vec<CopyView>,
        pub count: usize,
        /// The tensors that share a buffer, and the memrefs that they become, each with a number for it. It is sorted.
        pub sharing: Vec<(ValueId, usize)>,
    }

    pub struct CopyView {
        pub sentence: String,
        /// The step that decides on it.
        pub step: usize,
        /// For a conflict: the definition, the write and the read.
        pub parts: Vec<CopyPart>,
        /// For a conflict, the line of its write, by which `force-lines` names that.
        pub write_line: Option<u32>,
        /// The write is in place after all.
        pub is_forced: bool,
        /// If not, the op only gets a new buffer.
        pub moves_data: bool,
    }

    pub struct CopyPart {
        pub label: String,
        pub line: u32,
        pub range: Option<TextRange>,
        /// The op, and what has taken its place so far.
        pub ops: Vec<OpId>,
    }

    /// Why a selected op copies.
    pub struct CopyNote {
        pub sentence: String,
        pub decided_at: Position,
        pub is_conflict: bool,
    }
}

pub(crate) fn view(session: &Session, scene: &Scene) -> CopiesView {
    let stage = scene.position.stage;
    let Some(explanation) = &session.stages[stage].bufferization else {
        return CopiesView { stage, ..CopiesView::default() };
    };
    let copies =
        explanation.copies.iter().take(limits::SHOWN_COPIES).map(|copy| copy_view(session, scene, copy)).collect();
    let before = &session.stages[stage - 1].ir;
    CopiesView { stage, copies, count: explanation.copies.len(), sharing: sharing(before, &explanation.sharing) }
}

fn copy_view(session: &Session, scene: &Scene, copy: &CopyReason) -> CopyView {
    let ir = &session.stages[scene.position.stage].ir;
    let line = |op| ir.source.line(ir.span(op).start);
    let part = |&(label, op): &(&str, Op)| CopyPart {
        label: label.into(),
        line: line(op),
        range: source_of(session, scene, op).map(|span| session.range(span)),
        ops: takers(session, scene, op).into_iter().map(OpId::from).collect(),
    };
    CopyView {
        sentence: as_sentence(&copy.message),
        step: copy.step,
        parts: copy.cast.iter().map(part).collect(),
        write_line: copy.write.map(line),
        is_forced: copy.is_forced,
        moves_data: copy.moves_data,
    }
}

/// The op, and those that do its work on buffers. What only leads up to that is left out.
fn takers(session: &Session, scene: &Scene, op: Op) -> Vec<Op> {
    let mut line = main_line(session, scene, op, scene.moment());
    line.retain(|&other| {
        other == op || scene.now.ir.is_live(other) && !scene.now.ir.is(other, &bufferization::TO_TENSOR)
    });
    line
}

/// Numbers the buffers that hold several of the tensors that there were before the pass.
fn sharing(before: &Ir, all: &[(Value, usize)]) -> Vec<(ValueId, usize)> {
    let is_old = |value: Value| (value.as_u32() as usize) < before.value_slots().len();
    let tensors: FxHashSet<_> =
        all.iter().filter(|&&(value, _)| is_old(value) && before.is_tensor(before.ty(value))).collect();
    let mut sizes = FxHashMap::<usize, usize>::default();
    tensors.into_iter().for_each(|&(_, buffer)| *sizes.entry(buffer).or_default() += 1);
    let mut numbers = FxHashMap::default();
    let mut sharing = Vec::new();
    for &(value, buffer) in all.iter().filter(|(_, buffer)| sizes.get(buffer) > Some(&1)) {
        let next = numbers.len();
        sharing.push((value.into(), *numbers.entry(buffer).or_insert(next)));
    }
    sharing.shared_sort();
    sharing.dedup();
    sharing
}

/// For an op that copies, or makes the buffer for a copy, at any stage since bufferization.
pub(super) fn note(session: &Session, scene: &Scene, op: Op) -> Option<CopyNote> {
    let kinds = [&memref::COPY, &memref::ALLOC, &bufferization::ALLOC_TENSOR];
    kinds.into_iter().find(|def| scene.now.ir.is(op, def))?;
    let lineage = scene.lineage(session);
    lineage.origins(op).find_map(|op| {
        let (stage, step) = lineage.life(op).origin()?.moment;
        let copy = session.stages.get(stage)?.bufferization.as_ref()?.copies.iter().find(|copy| copy.step == step)?;
        let decided_at = Position::new(stage, Some(step));
        Some(CopyNote { sentence: as_sentence(&copy.message), decided_at, is_conflict: copy.write.is_some() })
    })
}
