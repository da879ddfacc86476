//! What lessons ask of the compiler: listings to quote, and goals to check.

pub(crate) mod excerpt;
pub(crate) mod goals;

pub use goals::Findings;
