//! The IR: ops hold regions, regions hold blocks, blocks hold ops, and values connect them.
//!
//! Everything is a `Copy` record in a flat vector of [`Ir`], named by a four-byte handle, so a snapshot is a few memory
//! copies. Slots are never reused: a handle is an identity that lasts through all passes, and an erased op can still
//! be read. Types, attributes and names are interned in a [`Context`] that all snapshots share, so equal handles mean
//! equal contents.

pub(crate) mod affine;
mod attributes;
pub(crate) mod block_order;
pub(crate) mod components;
mod context;
pub(crate) mod dominance;
pub(crate) mod dominator_tree;
mod edit;
mod effects;
mod float;
pub(crate) mod frontier;
mod graft;
mod handles;
mod interfaces;
mod layout;
mod location;
mod mixed;
mod new_op;
mod op_def;
pub(crate) mod opaque;
mod own_type;
pub(crate) mod print;
pub(crate) mod registry;
pub(crate) mod signature;
mod storage;
mod structured;
pub(crate) mod symbols;
mod transplant;
mod types;
pub(crate) mod verify;
mod walk;

pub(crate) use attributes::{AttrKind, Scalar};
pub(crate) use context::Context;
pub(crate) use edit::InsertionPoint;
pub(crate) use effects::{Effect, Effects, Impact};
pub(crate) use float::{FloatFormat, Rounding};
pub(crate) use handles::{Attr, Block, Name, Op, OpKind, Region, Type, Value};
pub(crate) use interfaces::{
    IndexMap, Interfaces, LaneSource, LoopBounds, LoopLike, Promotable, RegionEdge, Slice, SlotAccess, SlotEffect,
    SlotObstacle, Successor, SymbolUse, TensorUse, ViewLike, Window,
};
pub(crate) use layout::{Layout, WrittenLayout, static_product};
pub(crate) use location::{Loc, LocKind};
pub(crate) use mixed::Mixed;
pub(crate) use new_op::NewOp;
pub(crate) use op_def::{Folded, OpDef, Traits};
pub(crate) use own_type::{OwnType, Parameter, ParameterKind, TypePiece};
pub(crate) use registry::{Dialect, KindRef, OpInfo, Registry, TypeDef};
pub(crate) use storage::{Definition, Ir, Label};
pub(crate) use structured::Structure;
pub(crate) use transplant::Detached;
pub(crate) use types::{DYNAMIC, TypeKind, element_count, format_shape};

/// Most lists in the IR are short enough to stay off the heap.
pub(crate) type List<T> = smallvec::SmallVec<[T; 4]>;
