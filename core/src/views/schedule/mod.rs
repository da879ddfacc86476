//! What a race shows of a schedule, apart from its time: its loops, its float operations, and its use of memory.

mod counts;
mod nests;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use super::bufferized::Bufferizations;
use super::views;
use crate::dialects::toy;
use crate::interpret::{self, CacheShape, Meter, Traffic};
use crate::ir::Ir;
use crate::session::Session;
use crate::session::stop::Stop;
use crate::{limits, passes};

views! {
    pub struct ScheduleView {
        /// One line a loop, indented by its depth.
        pub loops: Vec<String>,
        /// In one run of the program before any pass. `None` if they cannot be counted exactly.
        pub float_operations: Option<u64>,
    }

    /// Of one whole run. What cannot be had exactly is `None`.
    pub struct MemoryUse {
        pub traffic: Option<Traffic>,
        pub allocated_bytes: Option<u64>,
        /// The interpreter stopped at its limit, and not at a fault that compiled code lets pass.
        pub is_too_large: bool,
    }
}

pub(super) fn view(session: &Session, ir: &Ir) -> ScheduleView {
    let unscheduled = without_toy(&session.stages[session.input_stage].ir);
    ScheduleView { loops: nests::outline(ir), float_operations: unscheduled.and_then(counts::float_operations) }
}

/// Tensors are given buffers first, as they are for WebAssembly.
pub(super) fn memory_use(ir: &Ir, cache: CacheShape) -> MemoryUse {
    let Some(ir) = without_toy(ir) else { return MemoryUse::default() };
    let ir = Bufferizations::default().ir(&Rc::new(ir));
    if passes::bufferize::is_needed(&ir) {
        return MemoryUse::default();
    }
    let too_large = || MemoryUse { traffic: None, allocated_bytes: counts::allocated_bytes(&ir), is_too_large: true };
    if counts::executed_ops(&ir).is_some_and(|ops| ops > limits::MEASURED_RUN_STEPS) {
        return too_large();
    }
    let mut meter = Meter::new(&ir, cache);
    match Stop::of(&ir, &interpret::run(&ir, limits::MEASURED_RUN_STEPS, Some(&mut meter))) {
        None => MemoryUse {
            traffic: Some(meter.traffic),
            allocated_bytes: Some(meter.allocated_bytes),
            is_too_large: false,
        },
        Some(stop) if stop.is_limit() => too_large(),
        Some(_) => MemoryUse::default(),
    }
}

/// A copy in which Toy's ops are loops over buffers.
fn without_toy(ir: &Ir) -> Option<Ir> {
    let mut ir = ir.clone();
    let is_toy = |op| ir.info(op).dialect() == "toy" && !ir.is(op, &toy::PRINT);
    if ir.all_ops().into_iter().any(is_toy) {
        for name in passes::FROM_TOY {
            passes::built_in(name, &[]).run(&mut ir, None).ok()?;
        }
    }
    Some(ir)
}
