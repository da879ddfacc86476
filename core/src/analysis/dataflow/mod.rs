//! Dataflow: facts that travel along uses and branches until none changes any more.
//!
//! There is one [`Solver`], which holds a worklist and hands its points to an [`Analysis`] one at a time. An analysis
//! starts from the boldest guess and only ever gives ground, in finitely many steps, so the worklist runs dry.
//!
//! [`Constants`] is sparse and runs forward: it has one fact a value, and a change goes straight to the value's users.
//! [`Liveness`] is dense and runs backward: it has a set for each end of each block.

mod calls;
mod constants;
mod lattice;
mod liveness;
mod solver;
mod value_set;

pub(crate) use constants::Constants;
pub(crate) use lattice::{Constant, Lattice};
pub(crate) use liveness::Liveness;
pub(crate) use solver::{Analysis, Finding, Point, Solver, Visit, solve};
pub(crate) use value_set::ValueSet;
