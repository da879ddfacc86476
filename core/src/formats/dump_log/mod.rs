//! The output of `--mlir-print-ir-after-all` and its kin, as a list of stages. `docs/logs.md` describes it.
//!
//! A [`LogReader`] keeps the text of the dumps, and drops all other lines. Each dump is cut into [`units`], the ops that
//! passes are anchored on, and [`stages`] works out which unit of which stage each dump replaces. Nothing is parsed:
//! the text of a stage is put together when it is asked for.

mod assemble;
mod fingerprint;
mod header;
mod nested;
mod reader;
mod search;
mod stages;
mod units;

pub use header::{DUMP_MARK, is_log};
pub use reader::LogReader;
pub use search::OpCount;

use std::ops::Range;
use units::Unit;

pub(crate) struct Log {
    /// There is at least one. The first is the input, if a `Before` dump shows it.
    pub stages: Vec<LogStage>,
    text: String,
    dumps: Vec<Dump>,
    /// In the order of the log. The first is a whole module.
    patches: Vec<Patch>,
}

pub(crate) struct LogStage {
    /// The flag, or the class where the log has no flag. It is empty for what is no pass.
    pub pass: String,
    pub class: String,
    pub outcome: Outcome,
    pub lines: usize,
    /// The errors that the log has near its dumps.
    pub error: Option<String>,
    /// What the log does not show of this stage.
    pub gap: Option<&'static str>,
    /// It is the first to show some part of the module, which may be older than its pass.
    pub reveals: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Input,
    Changed,
    Unchanged,
    Failed,
    /// There is a dump before the pass, and none after it.
    NotDumped,
}

/// Its parts are ranges of [`Log::text`], each of whole lines.
struct Dump {
    header: header::Header,
    /// The aliases above the op.
    above: Range<usize>,
    op: Range<usize>,
    /// The aliases and the resources below it.
    below: Range<usize>,
    is_cut_short: bool,
}

/// From this stage on, the unit at this address is another.
struct Patch {
    stage: usize,
    /// The indices of the children that lead there from the module.
    address: Vec<usize>,
    unit: Unit,
}

impl LogStage {
    pub fn name(&self) -> &str {
        match self.outcome {
            _ if !self.pass.is_empty() => &self.pass,
            Outcome::Input => "Input",
            _ => "other passes",
        }
    }
}

impl Log {
    pub fn has_input(&self) -> bool {
        self.stages[0].outcome == Outcome::Input
    }

    pub fn dump_count(&self) -> usize {
        self.dumps.iter().filter(|dump| !dump.header.pass.is_empty()).count()
    }

    /// The units of the module after a stage.
    fn module_after(&self, stage: usize) -> Unit {
        let is_whole = |patch: &Patch| patch.stage <= stage && patch.address.is_empty();
        let first = self.patches.iter().rposition(is_whole).unwrap_or(0);
        let mut module = self.patches[first].unit.clone();
        for patch in self.patches[first + 1..].iter().filter(|patch| patch.stage <= stage) {
            module.replace(&patch.address, patch.unit.clone());
        }
        module
    }
}
