//! The questions that generic code asks of an op, in place of its name. An op answers those that apply to it.

use super::affine::AppliedMap;
use super::op_def::{LoadSlot, SimplifyAccess};
use super::{Block, Context, Ir, List, Mixed, Op, OpDef, Structure, Value};
use crate::ir::Type;

#[derive(Clone, Copy)]
pub(crate) struct Interfaces {
    pub loop_like: Option<LoopLike>,
    /// How values get into its regions, between them and out again.
    pub region_branch: Option<fn(&Ir, Op) -> Vec<RegionEdge>>,
    /// For a branch, an op with regions or a terminator in one: where control goes next, if there is just one way. It is
    /// told the op's first operand, if that is known.
    pub only_successor: Option<OnlySuccessor>,
    pub view_like: Option<ViewLike>,
    /// For an op that can trap only with some operands: whether these are harmless.
    pub speculatable: Option<fn(&Ir, Op) -> bool>,
    /// Destination style: the operand slot that it writes into. A buffer there is changed, and for each tensor there
    /// the op has a result that is tied to it.
    pub destinations: Option<usize>,
    /// What it does with the tensor that is this operand. Bufferization refuses an op that does not say.
    pub bufferizable: Option<fn(&Ir, Op, usize) -> TensorUse>,
    /// For an op that is a whole loop nest: its maps and loops. It is in destination style too.
    pub structured: Option<fn(&Ir, Op) -> Structure>,
    /// For a load or a store of one element: the buffer, and the subscripts.
    pub element_access: Option<ElementAccess>,
    /// For one of a block of elements: in each dimension of the buffer, the first index and how many there are.
    pub block_access: Option<BlockAccess>,
    /// Its result is its `map` attribute, applied to its operands.
    pub index_map: Option<IndexMap>,
    /// For an op that only moves lanes about: where each lane of its results comes from, in row-major order.
    pub rearrangement: Option<fn(&Ir, Op) -> Vec<LaneSource>>,
    pub symbol_use: Option<SymbolUse>,
    /// Shape inference: the result's shape given the operands' shapes, or what is wrong with those.
    pub infer_shape: Option<InferShape>,
    /// For a call: the op that bridges types which differ between it and its callee.
    pub call_cast: Option<&'static OpDef>,
    /// For an op that takes room on its function's stack: how many bytes, if that is the same each time.
    pub stack_bytes: Option<fn(&Ir, Op) -> Option<i64>>,
    /// For an op that makes room on the stack, which `mem2reg` may do without.
    pub promotable: Option<&'static Promotable>,
    /// What it does to such a slot, which holds this type; or why that keeps the slot in memory.
    pub slot_access: Option<AccessToSlot>,
}

/// An operand, and a lane of it in row-major order. `None` is poison.
pub(crate) type LaneSource = Option<(usize, usize)>;
type ElementAccess = fn(&Ir, Op) -> (Value, AppliedMap);
type OnlySuccessor = fn(&Ir, Op, Option<i64>) -> Option<Successor>;
type AccessToSlot = fn(&Ir, Op, Value, Type) -> Result<SlotAccess, SlotObstacle>;
type BlockAccess = fn(&Ir, Op) -> List<(Value, i64)>;
type InferShape = fn(&Ir, Op, &[&[i64]]) -> Result<Vec<i64>, String>;

impl Interfaces {
    pub const NONE: Interfaces = Interfaces {
        loop_like: None,
        region_branch: None,
        only_successor: None,
        view_like: None,
        speculatable: None,
        destinations: None,
        bufferizable: None,
        structured: None,
        element_access: None,
        block_access: None,
        index_map: None,
        rearrangement: None,
        symbol_use: None,
        infer_shape: None,
        call_cast: None,
        stack_bytes: None,
        promotable: None,
        slot_access: None,
    };
}

/// An op that runs its body again and again.
#[derive(Clone, Copy)]
pub(crate) enum LoopLike {
    /// The first arguments of its body are induction variables.
    Counted { depth: fn(&Ir, Op) -> usize, bounds: fn(&Ir, Op, usize) -> LoopBounds },
    /// It goes on while a condition holds, which may be for ever.
    Conditional,
}

/// The range of one induction variable: from the largest result of `lower` up to the smallest of `upper`.
pub(crate) struct LoopBounds {
    pub lower: AppliedMap,
    pub upper: AppliedMap,
    pub step: Mixed,
    pub is_unsigned: bool,
}

/// One way that control may take into, between or out of an op's regions, with the values that go along.
#[derive(Clone)]
pub(crate) struct RegionEdge {
    /// The op itself, or a terminator in it.
    pub from: Op,
    pub passed: List<Value>,
    /// Arguments of a block, or the op's results.
    pub receivers: List<Value>,
}

/// Where control goes next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Successor {
    Block(Block),
    /// Out of the op that has the regions.
    Results,
}

/// An op whose result is the address of a slot.
pub(crate) struct Promotable {
    /// The type of the one value in the slot, or why there is none.
    pub held_type: fn(&Ir, Op) -> Result<Type, &'static str>,
    pub load: LoadSlot,
    /// It makes the value that the slot has before any store.
    pub undefined: &'static OpDef,
}

pub(crate) struct SlotAccess {
    pub effect: SlotEffect,
    /// Unless the op is plain, this replaces it by ops that are. A plain load's result and a plain store's first operand
    /// are the slot's whole value.
    pub simplify: Option<SimplifyAccess>,
}

/// What keeps a slot in memory, with a clause that says how.
pub(crate) enum SlotObstacle {
    Escape(&'static str),
    OddAccess(&'static str),
}

impl SlotObstacle {
    pub const ADDRESS_IS_STORED: SlotObstacle =
        SlotObstacle::Escape("its address is stored to memory, from where anything may load it");
}

pub(crate) enum SlotEffect {
    None,
    Load,
    Store,
}

/// An op whose result looks at the buffer of its first operand.
#[derive(Clone, Copy)]
pub(crate) enum ViewLike {
    /// Each element keeps its subscripts.
    Whole,
    Slice(fn(&Ir, Op) -> Slice),
}

/// What a view takes from each dimension of its source.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Window {
    pub offsets: List<Mixed>,
    pub sizes: List<Mixed>,
    pub strides: List<Mixed>,
}

#[derive(PartialEq)]
pub(crate) struct Slice {
    pub window: Window,
    /// For each dimension of the view, that of its source.
    pub kept_dims: List<usize>,
}

/// What an op would do to the buffer of a tensor, if it were given that buffer and no copy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TensorUse {
    /// It only looks at the sizes.
    Shape,
    Read,
    /// Its result is some or all of the same elements.
    View,
    /// It writes some elements, or reads them first.
    Update,
    /// It writes every element, and reads none.
    Overwrite,
}

/// Which of a map's results an op yields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum IndexMap {
    Only,
    Min,
    Max,
}

/// An op's reference to a symbol, and the check that the symbol suits it.
#[derive(Clone, Copy)]
pub(crate) struct SymbolUse {
    pub attr: &'static str,
    pub verify: fn(&Ir, Op, Op) -> Result<(), String>,
}

impl Ir {
    pub fn interfaces(&self, op: Op) -> &Interfaces {
        &self.info(op).interfaces
    }

    /// Whether it may run its regions more than once, as a loop-like op or a structured one does.
    pub fn is_loop(&self, op: Op) -> bool {
        self.is_loop_like(op) || self.is_structured(op)
    }

    pub fn is_loop_like(&self, op: Op) -> bool {
        self.interfaces(op).loop_like.is_some()
    }

    pub fn is_structured(&self, op: Op) -> bool {
        self.interfaces(op).structured.is_some()
    }

    /// Outermost first. Only a counted loop has any.
    pub fn induction_variables(&self, op: Op) -> List<Value> {
        let Some(LoopLike::Counted { depth, .. }) = self.interfaces(op).loop_like else { return List::new() };
        let mut arguments = self.body(op).map(|body| self.arguments(body)).unwrap_or_default();
        arguments.truncate(depth(self, op));
        arguments
    }

    /// `None` for a value that is no induction variable.
    pub fn loop_bounds(&self, variable: Value) -> Option<LoopBounds> {
        let op = self.owner(variable)?;
        let LoopLike::Counted { bounds, .. } = self.interfaces(op).loop_like? else { return None };
        let depth = self.induction_variables(op).iter().position(|&other| other == variable)?;
        Some(bounds(self, op, depth))
    }

    pub fn region_edges(&self, op: Op) -> Vec<RegionEdge> {
        self.interfaces(op).region_branch.map(|edges| edges(self, op)).unwrap_or_default()
    }

    /// The view-like op that made this memref.
    pub fn view_behind(&self, memref: Value) -> Option<Op> {
        let is_ranked = |op| self.is_memref(self.ty(memref)) && self.is_memref(self.operand_type(op, 0));
        self.producer(memref).filter(|&op| self.interfaces(op).view_like.is_some() && is_ranked(op))
    }

    /// The views that lead from a memref back to the one that they all look at.
    pub fn views(&self, memref: Value) -> impl Iterator<Item = Op> {
        let views = std::iter::successors(self.view_behind(memref), |&op| self.view_behind(self.operand(op, 0)));
        // In a block that is never reached, they may form a ring.
        views.take(self.op_slots())
    }

    pub fn is_slice(&self, op: Op) -> bool {
        matches!(self.interfaces(op).view_like, Some(ViewLike::Slice(_)))
    }

    pub fn slice(&self, op: Op) -> Option<Slice> {
        let ViewLike::Slice(slice) = self.interfaces(op).view_like? else { return None };
        Some(slice(self, op))
    }

    /// Which of the operands of an op in destination style it writes into.
    pub fn output_range(&self, op: Op) -> std::ops::Range<usize> {
        self.interfaces(op).destinations.map_or(0..0, |slot| self.segment_range(op, slot))
    }

    pub fn outputs(&self, op: Op) -> &[Value] {
        &self.operands(op)[self.output_range(op)]
    }

    /// Of a structured op.
    pub fn inputs(&self, op: Op) -> &[Value] {
        &self.operands(op)[..self.output_range(op).start]
    }

    /// The result that is the new value of this operand.
    pub fn tied_result(&self, op: Op, operand: usize) -> Option<Value> {
        let place = self.output_range(op).position(|output| output == operand)?;
        self.results(op).get(place).copied()
    }

    /// The destination of which this result is the new value.
    pub fn tied_operand(&self, result: Value) -> Option<Value> {
        let op = self.producer(result)?;
        self.outputs(op).get((result.as_u32() - self.result(op).as_u32()) as usize).copied()
    }

    /// Whether it takes or yields a tensor.
    pub fn is_on_tensors(&self, op: Op) -> bool {
        self.operands(op).iter().chain(&self.results(op)).any(|&value| self.is_tensor(self.ty(value)))
    }

    pub fn element_access(&self, op: Op) -> Option<(Value, AppliedMap)> {
        self.interfaces(op).element_access.map(|access| access(self, op))
    }

    pub fn is_element_access(&self, op: Op) -> bool {
        self.interfaces(op).element_access.is_some()
    }

    /// What it stores is its first operand.
    pub fn is_element_store(&self, op: Op) -> bool {
        self.is_element_access(op) && self.results(op).is_empty()
    }

    pub fn lane_sources(&self, op: Op) -> Option<Vec<LaneSource>> {
        self.interfaces(op).rearrangement.map(|sources| sources(self, op))
    }

    pub fn index_map(&self, op: Op) -> Option<(IndexMap, AppliedMap)> {
        let which = self.interfaces(op).index_map?;
        Some((which, AppliedMap::new(self.required(op, "map", Context::as_map).clone(), self.operands(op))))
    }
}
