//! The one declaration that says everything about a built-in op. The registry makes an [`OpInfo`](super::OpInfo) of it.

use super::signature::{AttrSpec, Slot};
use super::{Attr, Effects, Interfaces, Ir, List, Op, Type, Value};
use crate::interpret::Semantics;
use crate::rewrite::{Pattern, Rewriter};
use crate::text::Syntax;
use std::borrow::Cow;

/// Declare one as `static NAME: OpDef = OpDef { …, ..OpDef::DEFAULT }`, or start from a family's defaults.
pub(crate) struct OpDef {
    pub name: &'static str,
    /// One or two sentences for the learner, shown on hover with the example.
    pub summary: &'static str,
    pub example: &'static str,

    pub operands: &'static [Slot],
    pub results: &'static [Slot],
    /// The attributes that belong to the op. It may carry others.
    pub attrs: &'static [AttrSpec],
    /// `None` allows any number.
    pub regions: Option<usize>,
    /// For each successor, the operand slot that holds its arguments.
    pub successors: &'static [usize],
    /// The ops that it may stand directly in; any, if this is empty.
    pub parents: &'static [&'static str],
    /// What ends each of its regions, which then have one block at most.
    pub terminators: &'static [&'static OpDef],
    pub traits: Traits,
    pub effects: Effects,

    pub syntax: Syntax,
    /// What MLIR calls one of its results or block arguments, in place of a number.
    pub name_hint: Option<NameHint>,
    /// Checks what the fields above cannot say. It may rely on them, for this op and for every other.
    pub verify: Option<Verify>,
    /// For an op whose rules look at what defines its operands: keeps it valid once a step has changed those.
    pub legalize: Option<Legalize>,

    /// Finds a simpler equivalent without creating anything but constants.
    pub fold: Option<Fold>,
    /// What canonicalization tries, in this order.
    pub patterns: &'static [&'static Pattern],
    pub semantics: Semantics,

    pub interfaces: Interfaces,
}

pub(super) type NameHint = fn(&Ir, Op, Value) -> Option<Cow<'static, str>>;
pub(super) type Verify = fn(&Ir, Op) -> Result<(), String>;
pub(super) type Legalize = fn(&mut Rewriter, Op);
/// These two are given a slot's address and the type that it holds.
pub(super) type LoadSlot = fn(&mut Rewriter, Value, Type) -> Value;
pub(super) type SimplifyAccess = fn(&mut Rewriter, Op, Value, Type);
pub(super) type Fold = fn(&Ir, Op) -> Option<Folded>;

impl OpDef {
    pub const DEFAULT: OpDef = OpDef {
        name: "",
        summary: "",
        example: "",
        operands: &[],
        results: &[],
        attrs: &[],
        regions: Some(0),
        successors: &[],
        parents: &[],
        terminators: &[],
        traits: Traits::empty(),
        effects: Effects::None,
        syntax: Syntax::Format("{attrs}"),
        name_hint: None,
        verify: None,
        legalize: None,

        fold: None,
        patterns: &[],
        semantics: Semantics::Declaration,
        interfaces: Interfaces::NONE,
    };
}

impl PartialEq for OpDef {
    fn eq(&self, other: &OpDef) -> bool {
        std::ptr::eq(self, other)
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    pub(crate) struct Traits: u32 {
        /// Its one result is its `value` attribute.
        const CONSTANT = 1 << 0;
        const COMMUTATIVE = 1 << 1;
        /// All its operands and results have one type.
        const SAME_TYPES = 1 << 2;
        const TERMINATOR = 1 << 3;
        /// Its regions use no value from outside.
        const ISOLATED = 1 << 4;
        /// It is named by its `sym_name`.
        const SYMBOL = 1 << 5;
        /// Its one block holds symbols, and needs no terminator.
        const SYMBOL_TABLE = 1 << 6;
        /// A symbol with a `function_type` and a body.
        const FUNCTION = 1 << 7;
        /// It hands its operands to the function that its symbol use names.
        const CALL = 1 << 8;
        /// It hands its operands back to the caller.
        const RETURN = 1 << 9;
        /// It cannot trap, unless by a division in its affine maps. So it may run where it otherwise would not have.
        const SPECULATABLE = 1 << 10;
        /// Whether it is valid depends on where its operands are defined, as for affine dimensions and symbols.
        const SCOPED_OPERANDS = 1 << 11;
        /// Ops of its dialect that stand directly in it are written without the dialect's name.
        const DEFAULT_DIALECT = 1 << 12;

        /// Its result depends on the op that it stands in, as if that were one more operand.
        const READS_PARENT = 1 << 13;
 /// As `SAME_TYPES`, but a tensor whose shape is still to be inferred may stand beside any other.
 const SAME_SHAPES = 1 << 14;
        /// Toyground does not know it. It has unknown effects, and may be a terminator, a symbol table or isolated.
        const OPAQUE = 1 << 15;
        /// It is opaque and in custom form, so its operands and regions were inferred from the layout of its text.
        const AS_WRITTEN = 1 << 16;
        /// It has a default successor and any number of cases, which share its last slot of operands.
        const SWITCH = 1 << 17;
        /// Its two slots of operands are equally long.
        const EVEN_SLOTS = 1 << 18;
        /// Its block has no terminator. The ops there do not run by themselves, but say what it hands on.
        const COLLECTS = 1 << 19;
        /// It is a transform script: no part of the program, but a recipe for changing that. Passes leave it alone.
        const SCRIPT = 1 << 20;
        /// In a script: its first operand is a handle that may not be used again.
        const CONSUMES = 1 << 21;
    }
}

/// What a fold found.
pub(crate) enum Folded {
    /// The results equal values that exist.
    Values(List<Value>),
    /// The one result equals this attribute, which this kind of op can hold.
    Constant(&'static OpDef, Attr),
    /// The one result is poison, which this kind of op makes.
    Poison(&'static OpDef),
}

impl Folded {
    pub fn value(value: Value) -> Folded {
        Folded::Values(List::from_slice(&[value]))
    }
}
