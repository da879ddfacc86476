//! Questions about the IR that several passes share. Nothing here edits it.

pub(crate) mod alias;
pub(crate) mod dominance;
pub(crate) mod effects;
pub(crate) mod structured;
