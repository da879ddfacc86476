//! The sizes past which input is refused, so that none can exhaust the stack, the memory or the user's patience.

pub(crate) const SOURCE_BYTES: usize = 64 << 20;
/// Brackets, calls and regions inside one another. Parsers and printers recurse this deep, and no deeper.
pub(crate) const NESTING: usize = 300;
pub(crate) const RANK: usize = 32;
pub(crate) const TENSOR_ELEMENTS: i64 = 1 << 22;
/// Ops that passes may add to a program.
pub(crate) const ADDED_OPS: usize = 1_000_000;
/// Combinations of a Toy function and argument shapes that are checked.
pub(crate) const SPECIALIZATIONS: usize = 100_000;
pub(crate) const REPORTED_ERRORS: usize = 50;

/// An op that works on a whole tensor, vector or buffer takes one step an element.
pub(crate) const RUN_STEPS: u64 = 200_000_000;
/// The page runs every stage after every edit, so it gives up sooner.
pub(crate) const PAGE_RUN_STEPS: u64 = 10_000_000;
pub(crate) const CALL_DEPTH: usize = 10_000;
pub(crate) const LIVE_ELEMENTS: usize = 1 << 24;
pub(crate) const PRINTED_BYTES: usize = 16 << 20;
