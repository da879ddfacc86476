//! Structured control flow: loops and conditionals whose bounds and conditions may be any values.

mod conditional;
mod execute_region;
mod for_loop;
mod forall;
mod if_patterns;
mod index_switch;
mod parallel;
mod while_loop;

pub(crate) use conditional::*;
pub(crate) use execute_region::*;
pub(crate) use for_loop::*;
pub(crate) use forall::*;
pub(crate) use if_patterns::TAKE_KNOWN_BRANCH;
pub(crate) use index_switch::*;
pub(crate) use parallel::*;
pub(crate) use while_loop::*;

use super::function;
use crate::interpret::Trap;
use crate::ir::affine::AppliedMap;
use crate::ir::{Dialect, LoopBounds, Mixed, OpDef, Value};

pub(crate) static DIALECT: Dialect = Dialect {
    ops: &[
        &FOR,
        &IF,
        &WHILE,
        &CONDITION,
        &PARALLEL,
        &REDUCE,
        &REDUCE_RETURN,
        &YIELD,
        &EXECUTE_REGION,
        &INDEX_SWITCH,
        &FORALL,
        &IN_PARALLEL,
    ],
    types: &[],
};

pub(crate) static YIELD: OpDef = OpDef {
    name: "scf.yield",
    summary: "Ends an iteration of a loop or a branch of an `scf.if`, and hands on its operands. \
              With none, it may be left out.",
    example: "scf.yield %x : f64",
    parents: &["scf.for", "scf.if", "scf.while", "scf.execute_region", "scf.index_switch"],
    ..function::YIELD
};

fn check_step(step: i64) -> Result<(), Trap> {
    if step > 0 { Ok(()) } else { Err(format!("a loop's step must be positive, but this one is {step}")) }
}

fn loop_bounds([lower, upper, step]: [Value; 3], is_unsigned: bool) -> LoopBounds {
    let [lower, upper] = [lower, upper].map(|bound| AppliedMap::identity(&[bound]));
    LoopBounds { lower, upper, step: Mixed::Dynamic(step), is_unsigned }
}
