//! The raw edits. Only the parser, MLIRGen and the rewriter call these: a pass never holds a `&mut Ir`.

use super::handles::Use;
use super::signature::SEGMENT_SIZES;
use super::storage::{BlockData, OpData, RegionData, Slots, UseLinks, ValueData};
use super::{Attr, AttrKind, Block, Context, Definition, Ir, Label, List, Loc, NewOp, Op, Region, Type, Value};
use crate::ir::Name;
use crate::source::Span;
use cranelift_entity::EntityRef;
use std::rc::Rc;

/// Where an op goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InsertionPoint {
    Before(Op),
    Start(Block),
    End(Block),
}

impl Ir {
    /// An IR that has no module yet.
    pub fn new(context: Rc<Context>) -> Ir {
        Ir {
            context,
            module: None.into(),
            ops: Default::default(),
            blocks: Default::default(),
            regions: Default::default(),
            values: Default::default(),
            uses: Default::default(),
            used_values: Vec::new(),
            region_lists: Vec::new(),
            successor_lists: Vec::new(),
            revision: 0,
            resources: None,
            entry_point: None,
        }
    }

    /// Leaves unused the handles that a later snapshot has given out, so that a side branch gets handles of its own.
    pub fn skip_handles_of(&mut self, later: &Ir) {
        let unused_op = OpData { is_erased: true, block: None.into(), ..self.ops[self.module()] };
        (self.ops.len()..later.ops.len()).for_each(|_| _ = self.ops.push(unused_op));
        let unused_type = self.index_type();
        (self.values.len()..later.values.len()).for_each(|_| _ = self.create_forward_value(unused_type));
    }

    pub fn set_module(&mut self, module: Op) {
        self.module = module.into();
    }

    /// The op is in no block until it is placed.
    pub fn create_op(&mut self, new: NewOp, loc: Loc, span: Span) -> Op {
        let op = self.ops.next_key();
        self.ops.reserve_exact(headroom(self.ops.len()));
        let results = self.create_values(&new.results, Definition::Result(op), loc);
        let operands = self.create_uses(op, &new.operands);
        let regions = Slots::new(self.region_lists.len(), new.regions.len());
        self.region_lists.extend_from_slice(&new.regions);
        for &region in &new.regions {
            self.regions[region].owner = op.into();
        }
        let successors = Slots::new(self.successor_lists.len(), new.successors.len());
        self.successor_lists.extend_from_slice(&new.successors);
        new.successors.iter().for_each(|&block| self.blocks[block].entrances += 1);

        let mut attrs = new.other_attrs;
        let kind = self.context.registry.resolve(new.kind);
        let has_sizes = !new.segments.is_empty() && self.registry.info(kind).needs_segment_sizes();
        let sizes = has_sizes.then(|| self.make_attr(AttrKind::Integers(32, new.segments.to_vec())));
        for (name, attr) in new.attrs.into_iter().chain(sizes.map(|sizes| (SEGMENT_SIZES, sizes))) {
            let name = self.name(name);
            attrs.retain(|&(other, _)| other != name);
            attrs.push((name, attr));
        }
        let attrs = (!attrs.is_empty()).then(|| self.dictionary_attr(attrs)).into();
        self.ops.push(OpData {
            kind,
            operands,
            results,
            regions,
            successors,
            attrs,
            loc,
            span,
            block: None.into(),
            previous: None.into(),
            next: None.into(),
            is_erased: false,
        })
    }

    /// A description of an op like this one, but with no regions.
    pub fn describe(&self, op: Op) -> NewOp {
        let new = NewOp::new(self.kind(op)).operands(self.operands(op)).results(&self.types(&self.results(op)));
        NewOp { other_attrs: self.attrs(op).into(), successors: self.successors(op).into(), ..new }
    }

    pub fn create_region(&mut self) -> Region {
        self.regions.push(RegionData::default())
    }

    /// The block is in no region until it is appended.
    pub fn create_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    /// Gives a new block all its arguments.
    pub fn create_arguments(&mut self, block: Block, types: &[Type], loc: Loc) -> List<Value> {
        self.blocks[block].arguments = self.create_values(types, Definition::Argument(block), loc);
        self.arguments(block)
    }

    /// A region with one empty block.
    pub fn create_body(&mut self, argument_types: &[Type], loc: Loc) -> (Region, Block) {
        let region = self.create_region();
        let block = self.create_block();
        self.create_arguments(block, argument_types, loc);
        self.append_block(region, block);
        (region, block)
    }

    pub fn create_forward_value(&mut self, ty: Type) -> Value {
        Value::new(self.create_values(&[ty], Definition::Forward, Loc::Unknown).range().start)
    }

    fn create_values(&mut self, types: &[Type], definition: Definition, loc: Loc) -> Slots {
        let slots = Slots::new(self.values.len(), types.len());
        for &ty in types {
            self.values.reserve_exact(headroom(self.values.len()));
            self.values.push(ValueData { ty, definition, label: Label::None, loc, first_use: None.into() });
        }
        slots
    }

    pub fn append_block(&mut self, region: Region, block: Block) {
        self.insert_block(region, self.regions[region].last.expand(), block, None);
    }

    pub fn insert_block_after(&mut self, previous: Block, block: Block) {
        let region = self.region_of(previous).expect("blocks are placed beside placed blocks");
        self.insert_block(region, Some(previous), block, self.blocks[previous].next.expand());
    }

    fn insert_block(&mut self, region: Region, previous: Option<Block>, block: Block, next: Option<Block>) {
        self.blocks[block].region = region.into();
        self.join_blocks(region, previous, Some(block));
        self.join_blocks(region, Some(block), next);
    }

    /// Takes an empty block, other than the entry, out of its region.
    pub fn remove_block(&mut self, block: Block) {
        let BlockData { region, previous, next, .. } = self.blocks[block];
        if let (Some(region), Some(previous)) = (region.expand(), previous.expand()) {
            self.join_blocks(region, Some(previous), next.expand());
        }
    }

    fn join_blocks(&mut self, region: Region, first: Option<Block>, second: Option<Block>) {
        match first {
            Some(first) => self.blocks[first].next = second.into(),
            None => self.regions[region].first = second.into(),
        }
        match second {
            Some(second) => self.blocks[second].previous = first.into(),
            None => self.regions[region].last = first.into(),
        }
    }

    /// Empties one of an op's regions, and returns what it held for another op to own.
    pub fn take_region(&mut self, op: Op, index: usize) -> Region {
        let empty = self.regions.push(RegionData { owner: op.into(), ..RegionData::default() });
        std::mem::replace(&mut self.region_lists[self.ops[op].regions.range()][index], empty)
    }

    /// Places an op that is in no block, or that was just taken out of one.
    pub fn insert(&mut self, op: Op, point: InsertionPoint) {
        let (block, next) = match point {
            InsertionPoint::Before(next) => {
                (self.block_of(next).expect("ops are placed beside placed ops"), Some(next))
            }
            InsertionPoint::Start(block) => (block, self.first_op(block)),
            InsertionPoint::End(block) => (block, None),
        };
        let previous = next.map_or(self.last_op(block), |next| self.previous_op(next));
        self.ops[op].block = block.into();
        self.join(block, previous, Some(op));
        self.join(block, Some(op), next);
    }

    pub fn take_out(&mut self, op: Op) {
        if let Some(block) = self.block_of(op) {
            self.join(block, self.previous_op(op), self.next_op(op));
        }
    }

    fn join(&mut self, block: Block, first: Option<Op>, second: Option<Op>) {
        match first {
            Some(first) => self.ops[first].next = second.into(),
            None => self.blocks[block].first = second.into(),
        }
        match second {
            Some(second) => self.ops[second].previous = first.into(),
            None => self.blocks[block].last = first.into(),
        }
    }

    /// Ends an op's uses and its life. Its record stays readable.
    pub fn retire(&mut self, op: Op) {
        self.ops[op].operands.range().for_each(|slot| self.unlink(Use::new(slot)));
        for &block in &self.successor_lists[self.ops[op].successors.range()] {
            self.blocks[block].entrances -= 1;
        }
        self.ops[op].is_erased = true;
    }

    pub fn set_operands(&mut self, op: Op, values: &[Value]) {
        self.revision += 1;
        self.ops[op].operands.range().for_each(|slot| self.unlink(Use::new(slot)));
        self.ops[op].operands = self.create_uses(op, values);
    }

    pub fn set_operand(&mut self, op: Op, index: usize, value: Value) {
        self.revision += 1;
        let slot = Use::new(self.ops[op].operands.range().start + index);
        self.unlink(slot);
        self.used_values[slot.index()] = value;
        self.link(slot);
    }

    /// Calls `on_user` with the op behind each use that it changes.
    pub fn replace_all_uses(&mut self, old: Value, new: Value, mut on_user: impl FnMut(Op)) {
        self.revision += 1;
        while let Some(slot) = self.values[old].first_use.expand().filter(|_| old != new) {
            self.unlink(slot);
            self.used_values[slot.index()] = new;
            self.link(slot);
            on_user(self.uses[slot].user);
        }
    }

    fn create_uses(&mut self, user: Op, values: &[Value]) -> Slots {
        let slots = Slots::new(self.uses.len(), values.len());
        self.used_values.extend_from_slice(values);
        for _ in values {
            self.uses.reserve_exact(headroom(self.uses.len()));
            let slot = self.uses.push(UseLinks { user, previous: None.into(), next: None.into() });
            self.link(slot);
        }
        slots
    }

    fn link(&mut self, slot: Use) {
        let next = std::mem::replace(&mut self.values[self.used_values[slot.index()]].first_use, slot.into());
        self.uses[slot] = UseLinks { previous: None.into(), next, ..self.uses[slot] };
        if let Some(next) = next.expand() {
            self.uses[next].previous = slot.into();
        }
    }

    fn unlink(&mut self, slot: Use) {
        let UseLinks { previous, next, .. } = self.uses[slot];
        match previous.expand() {
            Some(previous) => self.uses[previous].next = next,
            None => self.values[self.used_values[slot.index()]].first_use = next,
        }
        if let Some(next) = next.expand() {
            self.uses[next].previous = previous;
        }
    }

    pub fn set_attr(&mut self, op: Op, name: &str, attr: Attr) {
        self.revision += 1;
        let name = self.name(name);
        let others = self.attrs(op).iter().copied().filter(|&(other, _)| other != name);
        self.ops[op].attrs = self.dictionary_attr(others.chain([(name, attr)]).collect()).into();
    }

    pub fn remove_attr(&mut self, op: Op, name: &str) {
        self.revision += 1;
        let others: Vec<_> = self.attrs(op).iter().copied().filter(|&(other, _)| self.text(other) != name).collect();
        self.ops[op].attrs = (!others.is_empty()).then(|| self.dictionary_attr(others)).into();
    }

    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.values[value].ty = ty;
    }

    pub fn set_label(&mut self, value: Value, label: Label) {
        self.values[value].label = label;
    }

    pub fn set_block_label(&mut self, block: Block, label: Name) {
        self.blocks[block].label = label.into();
    }

    pub fn set_loc(&mut self, op: Op, loc: Loc) {
        self.ops[op].loc = loc;
    }

    pub fn set_span(&mut self, op: Op, span: Span) {
        self.ops[op].span = span;
    }

    pub fn set_argument_loc(&mut self, argument: Value, loc: Loc) {
        self.values[argument].loc = loc;
    }
}

/// The slots that an arena of this length should have free. The large ones grow by at most a quarter, since doubling
/// would leave up to half of a module's memory unused.
fn headroom(length: usize) -> usize {
    let stride = (length / 8).max(64).next_power_of_two();
    stride - (length & (stride - 1))
}
