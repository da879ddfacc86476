//! The interpreter. It runs a module at any stage, by the [`Semantics`] that each op declares.
//!
//! It keeps its own stack, so no program can overflow the real one, and it traps on what compiled code would get
//! silently wrong.

mod cache;
mod calls;
mod casts;
mod checkpoint;
mod data;
mod heap;
mod lanewise;
mod machine;
mod main_result;
mod math_function;
mod memory;
mod pointers;
mod predicates;
mod progress;
mod scalar_op;
mod speculation;
mod state;
mod stepper;
mod tensors;
mod traffic;
mod values;

mod watcher;

pub use cache::CacheShape;
pub(crate) use casts::Cast;
pub(crate) use data::{Array, Datum, for_each_index, next_index};
pub use heap::HeapUse;
pub(crate) use heap::{HeapMeter, Leak};
pub(crate) use machine::{Machine, Run, call, run, run_with};
pub(crate) use main_result::{UNDEFINED_RESULT, printed_types};
pub use math_function::Compute;
pub(crate) use math_function::{MathFunction, repeated_product};
pub(crate) use memory::{Buffer, FREES_SUBVIEW, Storage, View};
pub(crate) use pointers::{format_address, offset_address};
pub(crate) use predicates::{FloatPredicate, IntPredicate};
pub(crate) use progress::{Flow, Progress};
pub(crate) use scalar_op::{
    Bits, DIVISION_BY_ZERO, DIVISION_OVERFLOW, Division, ScalarOp, Shift, UNDEFINED_DIVISOR, unsigned,
};
pub(crate) use state::Held;
pub(crate) use stepper::{Pause, Stepper};
pub use traffic::Traffic;
pub(crate) use traffic::{Meter, scalar_bytes};
pub(crate) use watcher::{Access, Watcher};

use crate::ir::{Ir, Op};

/// Why the program stops. The machine adds the place.
pub(crate) type Trap = String;

#[derive(Clone, Copy)]
pub(crate) enum Semantics {
    /// It does nothing by itself, as with a function that is defined but not called.
    Declaration,
    /// Nobody has said what it does, so a run stops at it.
    Opaque,
    /// It yields its `value` attribute.
    Constant,
    /// One operation, applied to each lane.
    Scalar(ScalarOp),
    /// The same, where the op's attributes say which.
    ScalarBy(fn(&Ir, Op) -> ScalarOp),
    /// It yields one result.
    Compute(fn(&mut Machine, Op) -> Result<Datum, Trap>),
    /// It acts, and sets whatever results it has.
    Execute(fn(&mut Machine, Op) -> Result<(), Trap>),
    /// It runs blocks of its regions. The function is asked first, and again whenever a block has yielded.
    Regions(fn(&mut Machine, Op, &mut Progress) -> Result<Flow, Trap>),
    /// It goes to the successor with this index.
    Branch(fn(&mut Machine, Op) -> Result<usize, Trap>),
    Call,
    /// As `Call`, but a callee that is only declared is left to this function, which is given its name.
    CallOrLibrary(fn(&mut Machine, Op, &str) -> Result<(), Trap>),
    /// It hands its operands to the op or the call that entered its block.
    Yield,
}
