//! Compiling a stage to WebAssembly, for the page to run and to time. Running takes an engine, which the browser brings.

use super::{MemoryUse, RunView, ScheduleView, schedule};
use crate::backends::wasm::{self, Compiled, WasmChecks, WasmHost};
use crate::diagnostic::Diagnostic;
use crate::interpret::{self, CacheShape, Meter, Traffic};
use crate::limits;
use crate::session::problem::problem;
use crate::session::{Problem, Session, StageRecord};

/// One stage of the last program that compiled.
pub struct StageProgram<'a> {
    session: &'a Session,
    record: &'a StageRecord,
    stage: usize,
}

/// A stage as a module that exports `main`.
pub struct StageModule(Compiled);

impl<'a> StageProgram<'a> {
    pub(crate) fn new(session: &'a Session, stage: usize) -> Option<Self> {
        Some(StageProgram { session, record: session.stages.get(stage)?, stage })
    }

    pub fn to_wasm(&self, checks: WasmChecks) -> Result<StageModule, Box<Problem>> {
        wasm::compile(&self.record.ir, checks).map(StageModule).map_err(|error| self.problem(&error).into())
    }

    /// What a run of its module printed, and what stopped that early.
    pub fn outcome(&self, host: WasmHost) -> RunView {
        let (output, trap) = host.finish();
        RunView {
            stage: self.stage,
            output,
            trap: trap.map(|trap| self.problem(&trap)),
            is_too_large: false,
            changed_by: None,
        }
    }

    /// Interprets it through this cache. `None` if it does not get to its end.
    pub fn traffic(&self, cache: CacheShape) -> Option<Traffic> {
        let mut meter = Meter::new(&self.record.ir, cache);
        interpret::run(&self.record.ir, limits::MEASURED_RUN_STEPS, Some(&mut meter))
            .trap
            .is_none()
            .then_some(meter.traffic)
    }

    pub fn schedule(&self) -> ScheduleView {
        schedule::view(self.session, &self.record.ir)
    }

    pub fn memory_use(&self, cache: CacheShape) -> MemoryUse {
        schedule::memory_use(&self.record.ir, cache)
    }

    fn problem(&self, diagnostic: &Diagnostic) -> Problem {
        problem(&self.record.ir, &self.session.utf16, diagnostic, Some(self.stage))
    }
}

impl StageModule {
    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// What takes the calls of its imports, for one run.
    pub fn host(&self) -> WasmHost {
        self.0.host()
    }
}
