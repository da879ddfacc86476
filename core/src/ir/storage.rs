//! The records behind the handles, and how to read them.

use super::handles::Use;
use super::{Attr, Block, Context, List, Loc, Name, Op, OpDef, OpInfo, OpKind, Region, Traits, Type, Value};
use crate::source::Span;
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap};
use std::iter::successors;
use std::ops::Range;
use std::rc::Rc;

/// One module. It dereferences to its [`Context`], and cloning it takes a snapshot.
#[derive(Clone)]
pub(crate) struct Ir {
    pub(super) context: Rc<Context>,
    pub(super) module: PackedOption<Op>,
    pub(super) ops: PrimaryMap<Op, OpData>,
    pub(super) blocks: PrimaryMap<Block, BlockData>,
    pub(super) regions: PrimaryMap<Region, RegionData>,
    pub(super) values: PrimaryMap<Value, ValueData>,
    pub(super) uses: PrimaryMap<Use, UseLinks>,
    /// The value of each use. It stands apart from the links so that an op's operands are a slice.
    pub(super) used_values: Vec<Value>,
    pub(super) region_lists: Vec<Region>,
    pub(super) successor_lists: Vec<Block>,
    pub(super) revision: u64,
    /// The `{-# … #-}` sections of the source, as they were written.
    pub resources: Option<Name>,
    /// The function at which a run starts, if that is not `main`.
    pub entry_point: Option<Name>,
}

/// Consecutive slots of one of the vectors.
#[derive(Clone, Copy, Default)]
pub(super) struct Slots {
    start: u32,
    end: u32,
}

impl Slots {
    pub fn new(start: usize, count: usize) -> Slots {
        Slots { start: start as u32, end: (start + count) as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    fn values(self) -> List<Value> {
        // Nearly all fit without the heap, and then need no loop.
        let first_four = [0, 1, 2, 3].map(|offset| Value::from_u32(self.start + offset));
        match self.range().len() {
            count @ ..=4 => List::from_buf_and_len(first_four, count),
            _ => self.range().map(Value::new).collect(),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct OpData {
    pub kind: OpKind,
    pub operands: Slots,
    pub results: Slots,
    pub regions: Slots,
    pub successors: Slots,
    /// A dictionary.
    pub attrs: PackedOption<Attr>,
    pub loc: Loc,
    pub span: Span,
    /// An erased op remembers where it was.
    pub block: PackedOption<Block>,
    pub previous: PackedOption<Op>,
    pub next: PackedOption<Op>,
    pub is_erased: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct BlockData {
    pub arguments: Slots,
    pub region: PackedOption<Region>,
    pub previous: PackedOption<Block>,
    pub next: PackedOption<Block>,
    pub first: PackedOption<Op>,
    pub last: PackedOption<Op>,
    /// How many ways of branches lead here.
    pub entrances: u32,
    /// What the source calls it, without the `^`.
    pub label: PackedOption<Name>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct RegionData {
    pub owner: PackedOption<Op>,
    pub first: PackedOption<Block>,
    pub last: PackedOption<Block>,
}

#[derive(Clone, Copy)]
pub(super) struct ValueData {
    pub ty: Type,
    pub definition: Definition,
    pub label: Label,
    /// Of an argument; a result has its op's.
    pub loc: Loc,
    pub first_use: PackedOption<Use>,
}

/// The uses of a value form a doubly linked list, newest first.
#[derive(Clone, Copy)]
pub(super) struct UseLinks {
    pub user: Op,
    pub previous: PackedOption<Use>,
    pub next: PackedOption<Use>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Definition {
    Result(Op),
    Argument(Block),
    /// The parser's stand-in for a value that is used above its definition.
    Forward,
}

/// What the readable form calls a value. MLIR's own text ignores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Label {
    None,
    Named(Name),
    /// Named so, with a suffix if the name is taken.
    CopyOf(Name),
    /// It took the place of this value, and its name.
    HeirOf(Value),
}

impl std::ops::Deref for Ir {
    type Target = Context;
    fn deref(&self) -> &Context {
        &self.context
    }
}

impl Ir {
    /// For reading the registry while the IR is edited.
    pub fn context(&self) -> Rc<Context> {
        Rc::clone(&self.context)
    }

    pub fn module(&self) -> Op {
        self.module.expect("the parser and MLIRGen set the module")
    }

    /// How many ops were ever created, which is also the number of the next one.
    pub fn op_slots(&self) -> usize {
        self.ops.len()
    }

    /// It grows whenever an op gets other operands or attributes, which tells a cache that it is stale.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Every value that was ever created, oldest first.
    pub fn value_slots(&self) -> impl ExactSizeIterator<Item = Value> + use<> {
        self.values.keys()
    }

    /// Whether the op exists in this snapshot. It may come from a later one.
    pub fn is_live(&self, op: Op) -> bool {
        self.ops.get(op).is_some_and(|data| !data.is_erased)
    }

    pub fn kind(&self, op: Op) -> OpKind {
        self.ops[op].kind
    }

    pub fn info(&self, op: Op) -> &OpInfo {
        self.registry.info(self.kind(op))
    }

    pub fn op_name(&self, op: Op) -> &str {
        &self.info(op).name
    }

    pub fn is(&self, op: Op, def: &'static OpDef) -> bool {
        self.info(op) == def
    }

    pub fn has(&self, op: Op, traits: Traits) -> bool {
        self.info(op).traits.contains(traits)
    }

    /// The source that the op stems from.
    pub fn span(&self, op: Op) -> Span {
        self.ops[op].span
    }

    pub fn loc(&self, op: Op) -> Loc {
        self.ops[op].loc
    }

    pub fn operands(&self, op: Op) -> &[Value] {
        &self.used_values[self.ops[op].operands.range()]
    }

    pub fn operand(&self, op: Op, index: usize) -> Value {
        self.operands(op)[index]
    }

    pub fn operand_type(&self, op: Op, index: usize) -> Type {
        self.ty(self.operand(op, index))
    }

    pub fn results(&self, op: Op) -> List<Value> {
        self.ops[op].results.values()
    }

    /// The numbers of its results' handles.
    pub fn result_range(&self, op: Op) -> Range<u32> {
        self.ops[op].results.start..self.ops[op].results.end
    }

    /// The first result, for the many ops that have just one.
    pub fn result(&self, op: Op) -> Value {
        debug_assert!(!self.ops[op].results.range().is_empty());
        Value::new(self.ops[op].results.range().start)
    }

    pub fn result_type(&self, op: Op) -> Type {
        self.ty(self.result(op))
    }

    pub fn regions(&self, op: Op) -> &[Region] {
        &self.region_lists[self.ops[op].regions.range()]
    }

    pub fn successors(&self, op: Op) -> &[Block] {
        &self.successor_lists[self.ops[op].successors.range()]
    }

    /// All of the op's attributes as one handle, which is equal for equal attributes.
    pub fn attr_dictionary(&self, op: Op) -> Option<Attr> {
        self.ops[op].attrs.expand()
    }

    /// Sorted by name.
    pub fn attrs(&self, op: Op) -> &[(Name, Attr)] {
        self.attr_dictionary(op).and_then(|attrs| self.as_dictionary(attrs)).unwrap_or_default()
    }

    pub fn attr(&self, op: Op, name: &str) -> Option<Attr> {
        self.attrs(op).iter().find(|&&(key, _)| self.text(key) == name).map(|&(_, attr)| attr)
    }

    pub fn block_of(&self, op: Op) -> Option<Block> {
        self.ops[op].block.expand()
    }

    pub fn next_op(&self, op: Op) -> Option<Op> {
        self.ops[op].next.expand()
    }

    pub fn previous_op(&self, op: Op) -> Option<Op> {
        self.ops[op].previous.expand()
    }

    pub fn first_op(&self, block: Block) -> Option<Op> {
        self.blocks[block].first.expand()
    }

    pub fn last_op(&self, block: Block) -> Option<Op> {
        self.blocks[block].last.expand()
    }

    pub fn block_ops(&self, block: Block) -> impl Iterator<Item = Op> {
        successors(self.first_op(block), |&op| self.next_op(op))
    }

    pub fn arguments(&self, block: Block) -> List<Value> {
        self.blocks[block].arguments.values()
    }

    /// The others have the handles after it.
    pub fn first_argument(&self, block: Block) -> Value {
        Value::from_u32(self.blocks[block].arguments.start)
    }

    pub fn argument(&self, block: Block, index: usize) -> Value {
        debug_assert!(index < self.blocks[block].arguments.range().len());
        Value::new(self.blocks[block].arguments.range().start + index)
    }

    pub fn entrances(&self, block: Block) -> u32 {
        self.blocks[block].entrances
    }

    pub fn block_label(&self, block: Block) -> Option<Name> {
        self.blocks[block].label.expand()
    }

    pub fn region_of(&self, block: Block) -> Option<Region> {
        self.blocks[block].region.expand()
    }

    pub fn entry_block(&self, region: Region) -> Option<Block> {
        self.regions[region].first.expand()
    }

    pub fn region_blocks(&self, region: Region) -> impl Iterator<Item = Block> {
        successors(self.entry_block(region), |&block| self.blocks[block].next.expand())
    }

    pub fn block_owner(&self, block: Block) -> Option<Op> {
        self.regions[self.region_of(block)?].owner.expand()
    }

    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    pub fn types(&self, values: &[Value]) -> List<Type> {
        values.iter().map(|&value| self.ty(value)).collect()
    }

    pub fn definition(&self, value: Value) -> Definition {
        self.values[value].definition
    }

    pub fn label(&self, value: Value) -> Label {
        self.values[value].label
    }

    pub fn argument_loc(&self, argument: Value) -> Loc {
        self.values[argument].loc
    }

    /// The op behind each use, newest use first. An op that uses the value twice comes twice.
    pub fn users(&self, value: Value) -> impl Iterator<Item = Op> {
        let uses = successors(self.values[value].first_use.expand(), |&slot| self.uses[slot].next.expand());
        uses.map(|slot| self.uses[slot].user)
    }

    pub fn is_used(&self, value: Value) -> bool {
        self.values[value].first_use.is_some()
    }
}
