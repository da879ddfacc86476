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

/// What to do with a stage of a program.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub program: Program,
    pub stage: usize,
    pub work: Work,
    /// A trial is timed against the first of these, and a stage against the one that prints the same.
    pub rivals: Vec<Rival<Program>>,
}

/// A stage that can be timed in turns with another, as its baseline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rival<P> {
    pub program: P,
    pub stage: usize,
    /// The [`fingerprint`] of what it prints, if that is known.
    pub output: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    /// With the milliseconds that the run took.
    Ran(RunView, f64),
    Timed(Timing, Option<Comparison>),
    /// `None` if the interpreter did not get to the end.
    Simulated(Option<Traffic>),
    Module(Vec<u8>),
    Described(ScheduleView),
    /// The baseline first, each with why it could not run. There is a speed-up if both did.
    Tried([Result<Trial, String>; 2], Option<Speedup>),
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

/// With a baseline whose samples were taken in turns with the program's own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub baseline: Quartiles,
    pub speedup: Speedup,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Speedup {
    /// The baseline's time over the program's: the median of the rounds.
    pub ratio: f64,
    /// It is too large and too steady to be noise.
    pub is_clear: bool,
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
