//! Where the learner stands in a compilation, and what they picked there.

use crate::ir::{Op, Value};
use crate::source::TextRange;
use serde::{Deserialize, Serialize};

/// A moment in the compilation. One that is out of range stands for the nearest that exists.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// An index into [`Timeline::stages`](super::Timeline::stages).
    pub stage: usize,
    /// Just after this rewrite of the stage's pass, counted from 0; `None` shows the pass as a whole.
    pub step: Option<usize>,
    /// Rewrites that the learner applied by hand from there. Changes are shown for the last one.
    pub trials: Vec<Trial>,
}

impl Position {
    pub fn new(stage: usize, step: Option<usize>) -> Self {
        Position { stage, step, trials: Vec::new() }
    }
}

/// One [`Rule`](super::Rule), applied by hand to one op.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trial {
    pub op: OpId,
    pub rule: String,
}

/// What the learner picked. It stays as it is while they step: the views follow it through the rewrites.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Selection {
    /// The smallest piece of source around this range, which may be a bare cursor.
    Source(TextRange),
    Op(OpId),
    Value(ValueId),
    /// The straight-line code that starts at this op.
    Block(OpId),
    /// In a log, where handles last only for one stage: an op of that stage, by its number in the order of the text,
    /// and which of its values.
    Dumped {
        stage: usize,
        place: usize,
        value: Option<usize>,
    },
}

/// An op's identity through all stages of one compilation. The next compilation renumbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct OpId(pub u32);

/// A value's identity through all stages of one compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ValueId(pub u32);

impl From<Op> for OpId {
    fn from(op: Op) -> OpId {
        OpId(op.as_u32())
    }
}

impl From<Value> for ValueId {
    fn from(value: Value) -> ValueId {
        ValueId(value.as_u32())
    }
}

impl OpId {
    /// The handle may be one that no IR has: it comes from outside.
    pub(crate) fn op(self) -> Op {
        Op::from_u32(self.0.min(u32::MAX - 1))
    }
}

impl ValueId {
    pub(crate) fn value(self) -> Value {
        Value::from_u32(self.0.min(u32::MAX - 1))
    }
}
