//! What lessons ask of the compiler: listings to quote, goals to check, and answers to mark.

pub(crate) mod excerpt;
pub(crate) mod goals;
pub(crate) mod grading;

pub use goals::Findings;
pub use grading::{Failure, Marked, commonest_failures, marks_table};
