//! The messages between the page and the worker that runs compiled code. Both binaries include this file.

use serde::{Deserialize, Serialize};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use toyground_core::playground::{MemoryUse, Problem, Program, Request, RunView, ScheduleView, Traffic};

/// One binary serves as the compiler and as the worker that runs compiled code.
#[derive(Serialize, Deserialize)]
pub enum ToWorker {
    Request(Request),
    Order(Order),
}

/// Misses stand beside real times, so they are those of a real first-level cache: size, line and ways.
pub const MEASURED_CACHE: [u32; 3] = [32 << 10, 64, 8];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Work {
    /// Runs it once, with all checks.
    Run,
    /// The same, but nobody asked: it stands in for the interpreter.
    Check,
    Time,
    Simulate,
    Download,
    /// These three serve a race, and the second a sweep too.
    Describe,
    Trial,
    Profile,
}

/// In the place of a stage: the last one, provided that the program compiles and no pass fails.
pub const PIPELINE_END: usize = usize::MAX;

/// The program, a stage of it, and what to do with that.
pub type Order = (Program, usize, Work);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    /// With the milliseconds that the run took.
    Ran(RunView, f64),
    Timed(Timing),
    /// `None` if the interpreter did not get to the end.
    Simulated(Option<Traffic>),
    Module(Vec<u8>),
    Described(ScheduleView),
    Tried(Trial),
    Profiled(MemoryUse),
    Failed(Problem),
}

/// A timing whose output the page compares with that of another program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub quartiles: Quartiles,
    pub output: String,
    /// A pass has reordered a sum.
    pub is_rounded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub quartiles: Quartiles,
    /// The [`fingerprint`] of what the program should print: the output of its first stage that runs to the end.
    /// `None` if this stage prints something else.
    pub right_output: Option<u64>,
}

/// Of the milliseconds that one run takes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quartiles {
    pub lower: f64,
    pub median: f64,
    pub upper: f64,
}

/// Stands for a text that need only be recognized.
pub fn fingerprint(text: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(text)
}

impl Answer {
    /// A failure that has no place in the source.
    pub fn failure(why: impl Into<String>) -> Answer {
        let mut problem = Problem::default();
        problem.message = why.into();
        Answer::Failed(problem)
    }
}
