//! The interpreter. It runs a module at any stage, by the [`Semantics`] that each op declares.
//!
//! It keeps its own stack, so no program can overflow the real one, and it traps on what compiled code would get
//! silently wrong.

mod data;
mod lanewise;
mod machine;
mod memory;

pub(crate) use data::{Array, Datum, for_each_index, next_index};
pub(crate) use lanewise::Lanewise;
pub(crate) use machine::{Machine, Run, Watcher, run};
pub(crate) use memory::{Storage, View};

use crate::ir::{Block, List, Op};

/// Why the program stops. The machine adds the place.
pub(crate) type Trap = String;

#[derive(Clone, Copy)]
pub(crate) enum Semantics {
    /// It does nothing by itself, as with a function that is defined but not called.
    Declaration,
    /// It yields its `value` attribute.
    Constant,
    /// One function of scalars, applied to each lane. Folding uses it too.
    Lanewise(Lanewise),
    /// It yields one result.
    Compute(fn(&mut Machine, Op) -> Result<Datum, Trap>),
    /// It acts, and sets whatever results it has.
    Act(fn(&mut Machine, Op) -> Result<(), Trap>),
    /// It runs blocks of its regions. The function is asked first, and again whenever a block has yielded.
    Regions(fn(&mut Machine, Op, &mut Progress) -> Result<Flow, Trap>),
    /// It goes to the successor with this index.
    Branch(fn(&mut Machine, Op) -> Result<usize, Trap>),
    Call,
    /// It hands its operands to the op or the call that entered its block.
    Yield,
}

/// How far an op with regions has come.
#[derive(Default)]
pub(crate) struct Progress {
    /// The terminator that has just been reached; `None` at the start.
    pub terminator: Option<Op>,
    /// The terminator's operands.
    pub yielded: List<Datum>,
    /// For the op's own use.
    pub counters: Vec<i64>,
    pub carried: Vec<Datum>,
}

pub(crate) enum Flow {
    /// Run this block, with these arguments.
    Enter(Block, List<Datum>),
    /// The op is finished, and these are its results.
    Done(List<Datum>),
}
