//! The one declaration that says everything about a kind of op. Generic code reads it, and never an op's name.

use super::signature::{AttrSpec, Slot};
use super::{Attr, Context, Ir, List, Op, Structure, Type, Value};
use crate::interpret::Semantics;
use crate::rewrite::{Pattern, Rewriter};
use crate::text::{Syntax, TypeSyntax};
use rustc_hash::FxHashMap;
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
    pub legalize: Option<fn(&mut Rewriter, Op)>,
    pub symbol_use: Option<SymbolUse>,

    /// Finds a simpler equivalent without creating anything but constants.
    pub fold: Option<fn(&Ir, Op) -> Option<Folded>>,
    /// What canonicalization tries, in this order.
    pub patterns: &'static [&'static Pattern],
    pub semantics: Semantics,

    /// Shape inference: the result's shape given the operands' shapes, or what is wrong with those.
    pub infer_shape: Option<InferShape>,
    /// For an op that is a whole loop nest: its maps and loops.
    pub structured: Option<fn(&Ir, Op) -> Structure>,
    /// For a call: the op that bridges types which differ between it and its callee.
    pub call_cast: Option<&'static OpDef>,
    /// For an op that takes room on its function's stack: how many bytes, if that is the same each time.
    pub stack_bytes: Option<fn(&Ir, Op) -> Option<i64>>,
}

type NameHint = fn(&Ir, Op, Value) -> Option<Cow<'static, str>>;
type Verify = fn(&Ir, Op) -> Result<(), String>;
type InferShape = fn(&Ir, Op, &[&[i64]]) -> Result<Vec<i64>, String>;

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
        symbol_use: None,
        fold: None,
        patterns: &[],
        semantics: Semantics::Declaration,
        infer_shape: None,
        structured: None,
        call_cast: None,
        stack_bytes: None,
    };

    pub fn dialect(&self) -> &'static str {
        self.name.split_once('.').map_or("", |(dialect, _)| dialect)
    }
}

impl PartialEq for OpDef {
    fn eq(&self, other: &OpDef) -> bool {
        std::ptr::eq(self, other)
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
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
        const LOOP = 1 << 10;
        /// Whether it is valid depends on where its operands are defined, as for affine dimensions and symbols.
        const SCOPED_OPERANDS = 1 << 11;
        /// Ops of its dialect that stand directly in it are written without the dialect's name.
        const DEFAULT_DIALECT = 1 << 12;
        /// Regrouping a chain of them changes nothing, not even the rounding.
        const ASSOCIATIVE = 1 << 13;
        /// Its result depends on the op that it stands in, as if that were one more operand.
        const READS_PARENT = 1 << 14;
    }
}

/// What an op does besides computing its results.
#[derive(Clone, Copy)]
pub(crate) enum Effects {
    None,
    These(&'static [Effect]),
    /// Whatever the ops in its regions do.
    Nested,
    Unknown,
}

/// The number is the operand slot of the buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    Allocate,
    Read(usize),
    Write(usize),
    Free(usize),
    Print,
}

/// An op's reference to a symbol, and the check that the symbol suits it.
#[derive(Clone, Copy)]
pub(crate) struct SymbolUse {
    pub attr: &'static str,
    pub verify: fn(&Ir, Op, Op) -> Result<(), String>,
}

/// What a fold found.
pub(crate) enum Folded {
    /// The results equal values that exist.
    Values(List<Value>),
    /// The one result equals this attribute, which this kind of op can hold.
    Constant(&'static OpDef, Attr),
}

impl Folded {
    pub fn value(value: Value) -> Folded {
        Folded::Values(List::from_slice(&[value]))
    }
}

/// A type that a dialect adds: `!dialect.name<types>`.
pub(crate) struct TypeDef {
    pub name: &'static str,
    pub verify: fn(&Context, &[Type]) -> Result<(), String>,
    /// For a type whose parameters are written in another way.
    pub syntax: Option<TypeSyntax>,
}

impl PartialEq for TypeDef {
    fn eq(&self, other: &TypeDef) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for TypeDef {}

impl std::hash::Hash for TypeDef {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl std::fmt::Debug for TypeDef {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.name)
    }
}

pub(crate) struct Dialect {
    pub ops: &'static [&'static OpDef],
    pub types: &'static [&'static TypeDef],
}

/// Finds declarations by name.
pub(crate) struct Registry {
    dialects: &'static [&'static Dialect],
    ops: FxHashMap<&'static str, &'static OpDef>,
}

impl Registry {
    pub fn new(dialects: &'static [&'static Dialect]) -> Registry {
        let ops = dialects.iter().flat_map(|dialect| dialect.ops).map(|&def| (def.name, def)).collect();
        Registry { dialects, ops }
    }

    pub fn op(&self, name: &str) -> Option<&'static OpDef> {
        self.ops.get(name).copied()
    }

    pub fn ops(&self) -> impl Iterator<Item = &'static OpDef> + use<> {
        self.dialects.iter().flat_map(|dialect| dialect.ops).copied()
    }

    pub fn type_def(&self, name: &str) -> Option<&'static TypeDef> {
        self.dialects.iter().flat_map(|dialect| dialect.types).copied().find(|def| def.name == name)
    }
}
