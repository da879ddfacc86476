//! The Memory view: the lifetimes of a stage's buffers over a run, and what the stage's pass did to the totals.

use std::rc::Rc;

use super::bufferized::{self, Bufferizations};
use super::views;
use crate::diagnostic::as_sentence;
use crate::interpret::{self, HeapMeter, HeapUse};
use crate::ir::{Ir, Op};
use crate::limits;
use crate::passes::{bufferize, deallocation};
use crate::session::stop::{Stop, why_nothing_runs};
use crate::session::{OpId, Session, StageStatus};
use crate::text::Names;

views! {
    pub struct MemoryView {
        pub stage: usize,
        pub notes: Vec<String>,
        /// `None` unless the run comes to its end.
        pub totals: Option<HeapUse>,
        /// Of the stage before.
        pub totals_before: Option<HeapUse>,
        /// The bytes in use after each allocation, copy and free. Those are the units of time.
        pub in_use: Vec<u64>,
        pub buffers: Vec<LifetimeView>,
        pub leaks: Vec<LeakView>,
    }

    pub struct LifetimeView {
        pub name: String,
        pub line: u32,
        /// What allocates it, or the op on tensors that it is for.
        pub op: Option<OpId>,
        pub bytes: u64,
        pub start: usize,
        /// `None` if the picture ends first.
        pub end: Option<usize>,
        pub is_leaked: bool,
        /// The copies into it, each with its time.
        pub copies: Vec<(usize, OpId)>,
    }

    pub struct LeakView {
        pub op: Option<OpId>,
        pub line: u32,
        pub sentence: String,
    }
}

pub(crate) fn view(session: &Session, stage: usize) -> MemoryView {
    let mut bufferizations = Bufferizations::default();
    // In the LLVM dialect a buffer has padding, and a copy is a loop like any other.
    let is_lowered = |ir: &Ir| ir.all_ops().into_iter().any(|op| ir.info(op).dialect() == "llvm");
    let last = (0..=stage).rfind(|&stage| !is_lowered(&session.stages[stage].ir)).unwrap_or(stage);
    let mut view = of_stage(session, last, &mut bufferizations);
    if last < stage {
        view.notes.push(format!("Shown after `{}`, the last stage with all its memrefs.", session.stages[last].name));
        return MemoryView { stage, ..view };
    }
    if stage > session.input_stage && session.stages[stage].status == StageStatus::Changed {
        view.totals_before = of_stage(session, stage - 1, &mut bufferizations).totals;
    }
    view
}

fn of_stage(session: &Session, stage: usize, bufferizations: &mut Bufferizations) -> MemoryView {
    let mut view = MemoryView { stage, ..MemoryView::default() };
    let has_run = |name| session.stages[..=stage].iter().any(|it| it.name == name && it.status == StageStatus::Changed);
    let own = &session.stages[stage].ir;
    let is_on_tensors = !has_run(bufferize::PASS.name) && own.all_ops().into_iter().any(|op| own.is_on_tensors(op));
    let stand_in = is_on_tensors.then(|| bufferizations.of(own)).flatten();
    if let Some(why) = why_nothing_runs(own).or((is_on_tensors && stand_in.is_none()).then_some(NO_BUFFERS)) {
        return MemoryView { notes: vec![why.into()], ..view };
    }
    view.notes.extend(stand_in.as_ref().map(|_| bufferized::NOTE.into()));
    let ir: &Rc<Ir> = stand_in.as_ref().map_or(own, |stand_in| &stand_in.ir);
    let shown = |op: Op| OpId::from(stand_in.as_ref().map_or(op, |stand_in| stand_in.origin(op)));
    let line = |op| ir.source.line(ir.span(op).start);

    let mut meter = HeapMeter::default();
    let stop = Stop::of(ir, &interpret::run(ir, limits::PAGE_RUN_STEPS, Some(&mut meter)));
    let leaks = if stop.is_none() { meter.leaks() } else { Vec::new() };
    view.totals = stop.is_none().then_some(meter.totals);
    view.notes.extend(stop.map(|stop| stop.note()));
    if meter.is_cut_short() {
        view.notes.push(format!(
            "The picture ends after {} of {} buffers.",
            meter.lifetimes.len(),
            meter.totals.allocations
        ));
    }
    if !leaks.is_empty() && !has_run(deallocation::PASS.name) {
        view.notes.push("`buffer-deallocation-pipeline` would add the frees.".into());
    }
    let names = Names::readable(ir);
    for lifetime in &meter.lifetimes {
        view.buffers.push(LifetimeView {
            name: ir.results(lifetime.op).first().map_or(ir.op_name(lifetime.op).into(), |&it| names.format(ir, it)),
            line: line(lifetime.op),
            op: Some(shown(lifetime.op)),
            bytes: lifetime.bytes,
            start: lifetime.start,
            end: lifetime.end,
            is_leaked: lifetime.end.is_none() && view.totals.is_some() && !meter.is_cut_short(),
            copies: lifetime.copies.iter().map(|&(time, op)| (time, shown(op))).collect(),
        });
    }
    for leak in leaks.iter().take(limits::REPORTED_ERRORS) {
        view.leaks.push(LeakView {
            op: Some(shown(leak.op)),
            line: line(leak.op),
            sentence: as_sentence(&leak.message()),
        });
    }
    MemoryView { in_use: meter.in_use, ..view }
}

const NO_BUFFERS: &str =
    "These tensors have no buffers, and cannot get any yet. Go to a later stage: for Toy, one after `toy-to-linalg`.";
