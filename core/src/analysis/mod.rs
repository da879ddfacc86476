//! Questions about the IR that several passes share. Nothing here edits it.

pub(crate) mod alias;
pub(crate) mod dataflow;
pub(crate) mod dependence;
pub(crate) mod handovers;
pub(crate) mod index;
pub(crate) mod loops;
pub(crate) mod magnitude;
pub(crate) mod nests;
pub(crate) mod order;
pub(crate) mod partition;
mod polynomial;
pub(crate) mod steps;
pub(crate) mod structured;
pub(crate) mod windows;
