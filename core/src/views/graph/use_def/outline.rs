//! Everything that could be drawn, as a tree in program order, and the uses and branches that connect it.

use super::runs::{self, Part};
use crate::ir::{Block, Ir, Op, Traits, Value};
use crate::sort::SharedSort;
use crate::views::graph::overlay::Overlay;
use crate::views::graph::{Mark, NodeKey};
use rustc_hash::FxHashMap;

pub struct Outline {
    /// In preorder. The first is the module.
    pub entries: Vec<Entry>,
    pub wires: Vec<Wire>,
    places: FxHashMap<Thing, usize>,
    first_users: FxHashMap<Op, usize>,
}

pub struct Entry {
    pub thing: Thing,
    pub parent: usize,
    /// One past its last descendant.
    pub end: usize,
    pub mark: Mark,
    pub starts_folded: bool,
    /// A scalar constant has no entry, unless nothing uses it. It is drawn on each of its users.
    pub constants: Vec<(Op, Mark)>,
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

    pub fn first_op(self) -> Option<Op> {
        if let Thing::Op(op) | Thing::Run(op) = self { Some(op) } else { None }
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
                    let is_erased_op = thing.op().is_some() && mark == Mark::Erased;
                    (thing, mark, is_erased_op, children(overlay, thing, policy))
                }
                Part::Run(run) => {
                    let members = run.ops.iter().map(|&op| Part::Single(Thing::Op(op)));
                    (Thing::Run(run.ops[0]), run.mark, run.folded, members.collect())
                }
            };
            let index = entries.len();
            entries.push(Entry { thing, parent, end: index + 1, mark, starts_folded, constants: Vec::new() });
            pending.extend(children.into_iter().rev().map(|child| (index, child)));
        }
        for index in (1..entries.len()).rev() {
            let Entry { parent, end, .. } = entries[index];
            entries[parent].end = entries[parent].end.max(end);
        }

        let places = entries.iter().map(|entry| entry.thing).zip(0..).collect();
        let mut outline = Outline { entries, wires: Vec::new(), places, first_users: FxHashMap::default() };
        outline.connect(overlay);
        outline
    }

    pub fn place(&self, thing: Thing) -> Option<usize> {
        self.places.get(&thing).copied()
    }

    /// The op's entry, or for a constant that of its first user.
    pub fn home_of(&self, op: Op) -> Option<usize> {
        self.place(Thing::Op(op)).or_else(|| self.first_users.get(&op).copied())
    }

    pub fn is_marked(&self, entry: usize) -> bool {
        let entry = &self.entries[entry];
        entry.mark != Mark::Same || entry.constants.iter().any(|&(_, mark)| mark != Mark::Same)
    }

    pub fn is_box(&self, entry: usize) -> bool {
        self.entries[entry].end > entry + 1
    }

    /// The boxes around an entry, innermost first, without the module.
    pub fn boxes_around(&self, entry: usize) -> impl Iterator<Item = usize> {
        let parent = |entry: &usize| Some(self.entries[*entry].parent).filter(|&parent| parent != 0);
        std::iter::successors(parent(&entry), parent)
    }

    fn connect(&mut self, overlay: &Overlay) {
        for user in 0..self.entries.len() {
            let Thing::Op(op) = self.entries[user].thing else { continue };
            for (index, value, mark) in overlay.connections(op, Ir::operands) {
                let definer = definer(overlay, value);
                if let Some(from) = self.place(definer) {
                    self.wires.push(Wire { from, to: user, value: Some(value), op, index, mark });
                } else if let Some(constant) = definer.op().filter(|&op| is_drawn_on_users(overlay, op)) {
                    // A use that came or went with its user is no news of its own.
                    let is_rewired = mark != Mark::Same && mark != self.entries[user].mark;
                    let mark = if is_rewired { mark } else { overlay.mark(constant) };
                    self.entries[user].constants.push((constant, mark));
                    self.first_users.entry(constant).or_insert(user);
                }
            }
            for (index, block, mark) in overlay.connections(op, Ir::successors) {
                let from = self.entries[user].parent;
                let to = self.place(Thing::Block(block));
                self.wires.extend(to.map(|to| Wire { from, to, value: None, op, index, mark }));
            }
        }
    }
}

fn is_drawn_on_users(overlay: &Overlay, op: Op) -> bool {
    let is_used = |ir: &Ir| ir.is_live(op) && runs::is_scalar_constant(ir, op) && ir.is_used(ir.result(op));
    is_used(overlay.now) || is_used(overlay.before)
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
    ops.retain(|&op| !overlay.ir_of(op).stands_apart(op));
    ops.retain(|&op| !overlay.is_implied(op) && !is_drawn_on_users(overlay, op));
    // Declarations and globals go last, out of the way.
    ops.shared_sort_by_key(|&op| overlay.ir_of(op).has(op, Traits::SYMBOL) && overlay.ir_of(op).body(op).is_none());
    let arguments = overlay.ir_of_block(block).arguments(block).into_iter();
    arguments.map(|value| Part::Single(Thing::Argument(value))).chain(runs::group(overlay, &ops, policy)).collect()
}
