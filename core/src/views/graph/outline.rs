//! Everything that could be drawn, as a tree in program order, and the uses and branches that connect it.

use super::overlay::Overlay;
use super::runs::{self, Part};
use super::{Mark, NodeKey};
use crate::ir::{Block, Ir, Op, Traits, Value};
use rustc_hash::FxHashMap;

pub struct Outline {
    /// In preorder. The first is the module.
    pub entries: Vec<Entry>,
    pub wires: Vec<Wire>,
    places: FxHashMap<Thing, usize>,
}

pub struct Entry {
    pub thing: Thing,
    pub parent: usize,
    /// One past its last descendant.
    pub end: usize,
    pub mark: Mark,
    pub starts_folded: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Thing {
    Op(Op),
    Argument(Value),
    Block(Block),
    /// By its first op.
    Run(Op),
}

impl Thing {
    pub fn key(self) -> NodeKey {
        match self {
            Thing::Op(op) => NodeKey::Op(op.into()),
            Thing::Argument(value) => NodeKey::Argument(value.into()),
            Thing::Block(block) => NodeKey::Block(block.as_u32()),
            Thing::Run(op) => NodeKey::Run(op.into()),
        }
    }

    pub fn op(self) -> Option<Op> {
        if let Thing::Op(op) = self { Some(op) } else { None }
    }
}

/// A use of a value, or a branch from one block to another.
#[derive(Clone, Copy)]
pub struct Wire {
    pub from: usize,
    pub to: usize,
    pub value: Option<Value>,
    /// The op that uses or branches, and which of its operands or successors this is.
    pub op: Op,
    pub index: usize,
    pub mark: Mark,
}

impl Outline {
    pub fn new(overlay: &Overlay, policy: &runs::Policy) -> Outline {
        let mut entries: Vec<Entry> = Vec::new();
        let mut pending = vec![(0, Part::Single(Thing::Op(overlay.now.module())))];
        while let Some((parent, part)) = pending.pop() {
            let (thing, mark, starts_folded, children) = match part {
                Part::Single(thing) => {
                    let mark = mark(overlay, thing);
                    let is_function = thing.op().is_some_and(|op| overlay.ir_of(op).has(op, Traits::FUNCTION));
                    (thing, mark, is_function && mark == Mark::Erased, children(overlay, thing, policy))
                }
                Part::Run(run) => {
                    let members = run.constants.iter().chain(&run.ops).map(|&op| Part::Single(Thing::Op(op)));
                    (Thing::Run(run.ops[0]), run.mark, run.folded, members.collect())
                }
            };
            let index = entries.len();
            entries.push(Entry { thing, parent, end: index + 1, mark, starts_folded });
            pending.extend(children.into_iter().rev().map(|child| (index, child)));
        }
        for index in (1..entries.len()).rev() {
            let Entry { parent, end, .. } = entries[index];
            entries[parent].end = entries[parent].end.max(end);
        }

        let places = entries.iter().map(|entry| entry.thing).zip(0..).collect();
        let mut outline = Outline { entries, wires: Vec::new(), places };
        outline.wires = outline.find_wires(overlay);
        outline
    }

    pub fn place(&self, thing: Thing) -> Option<usize> {
        self.places.get(&thing).copied()
    }

    pub fn is_box(&self, entry: usize) -> bool {
        self.entries[entry].end > entry + 1
    }

    /// The boxes around an entry, innermost first, without the module.
    pub fn boxes_around(&self, entry: usize) -> impl Iterator<Item = usize> {
        let parent = |entry: &usize| Some(self.entries[*entry].parent).filter(|&parent| parent != 0);
        std::iter::successors(parent(&entry), parent)
    }

    fn find_wires(&self, overlay: &Overlay) -> Vec<Wire> {
        let mut wires = Vec::new();
        for (user, entry) in self.entries.iter().enumerate() {
            let Thing::Op(op) = entry.thing else { continue };
            for (index, value, mark) in overlay.connections(op, Ir::operands) {
                let from = self.place(definer(overlay, value));
                wires.extend(from.map(|from| Wire { from, to: user, value: Some(value), op, index, mark }));
            }
            for (index, block, mark) in overlay.connections(op, Ir::successors) {
                let to = self.place(Thing::Block(block));
                wires.extend(to.map(|to| Wire { from: entry.parent, to, value: None, op, index, mark }));
            }
        }
        wires
    }
}

fn definer(overlay: &Overlay, value: Value) -> Thing {
    overlay.now.producer(value).map_or(Thing::Argument(value), Thing::Op)
}

fn mark(overlay: &Overlay, thing: Thing) -> Mark {
    match thing {
        Thing::Op(op) | Thing::Run(op) => overlay.mark(op),
        Thing::Block(block) => overlay.block_mark(block),
        Thing::Argument(value) => match overlay.now.defining_block(value).map(|block| overlay.block_mark(block)) {
            Some(Mark::Same) if value.as_u32() as usize >= overlay.before.value_slots().len() => Mark::New,
            Some(Mark::Same) if overlay.now.ty(value) != overlay.before.ty(value) => Mark::Changed,
            mark => mark.unwrap_or_default(),
        },
    }
}

/// An op's only block gets no box of its own.
fn children(overlay: &Overlay, thing: Thing, policy: &runs::Policy) -> Vec<Part> {
    let block = match thing {
        Thing::Op(op) => match overlay.blocks(op)[..] {
            [block] => block,
            ref blocks => return blocks.iter().map(|&block| Part::Single(Thing::Block(block))).collect(),
        },
        Thing::Block(block) => block,
        Thing::Argument(_) | Thing::Run(_) => return Vec::new(),
    };
    let mut ops = overlay.ops(block);
    ops.retain(|&op| !is_implied(overlay, op));
    let arguments = overlay.ir_of_block(block).arguments(block).into_iter();
    arguments.map(|value| Part::Single(Thing::Argument(value))).chain(runs::group(overlay, &ops, policy)).collect()
}

/// A terminator that hands nothing back to a loop or a branch, which MLIR's text leaves out too.
fn is_implied(overlay: &Overlay, op: Op) -> bool {
    let ir = overlay.ir_of(op);
    let ends_parent = ir.parent(op).is_some_and(|parent| ir.info(parent).terminators.iter().any(|end| ir.is(op, end)));
    ends_parent && ir.operands(op).is_empty() && !ir.has(op, Traits::RETURN)
}
