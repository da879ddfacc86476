//! A function as straight-line segments and the branches between them.
//!
//! A loop or a conditional with regions is cut up as if it had been lowered, by what its interfaces say.

use crate::ir::{Block, Ir, LoopLike, Op, Region, Traits, Value};
use crate::views::graph::overlay::Overlay;
use crate::views::graph::words::Words;
use crate::views::graph::{Mark, NodeKey};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Flow {
    /// In the order of the text. The first is the entry.
    pub segments: Vec<Segment>,
    pub branches: Vec<Branch>,
}

pub struct Segment {
    pub key: NodeKey,

    /// No other in its function has the same.
    pub name: String,
    /// The name and the arguments.
    pub title: String,
    /// Its first op, even if that is a terminator that is left out. An erased block has none.
    pub start: Option<Op>,
    pub mark: Mark,
    pub ops: Vec<Op>,
}

pub struct Branch {
    pub from: usize,
    pub to: usize,
    /// The op that decides on it, and which of its ways this is.
    pub op: Op,
    pub way: u32,
    /// Its condition and its arguments.
    pub label: String,
}

impl Flow {
    /// The segment that has the op as a row, or starts with it.
    pub fn holder(&self, op: Op) -> Option<usize> {
        let has_row = self.segments.iter().position(|segment| segment.ops.contains(&op));
        has_row.or_else(|| self.segments.iter().position(|segment| segment.start == Some(op)))
    }
}

impl Branch {
    pub fn key(&self) -> NodeKey {
        NodeKey::Branch(self.op.into(), self.way)
    }
}

/// A branch whose target is still to come.
#[derive(Clone)]
struct Exit {
    from: usize,
    op: Op,
    way: u32,
    label: String,
}

struct Builder<'a> {
    overlay: &'a Overlay<'a>,
    ir: &'a Ir,
    words: &'a Words<'a>,
    flow: Flow,
    /// How many segments have each role so far.
    roles: FxHashMap<String, usize>,
}

pub fn of_function(overlay: &Overlay, words: &Words, function: Op) -> Flow {
    let mut builder = Builder { overlay, ir: overlay.now, words, flow: Flow::default(), roles: FxHashMap::default() };
    for &region in overlay.now.regions(function) {
        builder.region(region, "entry", Vec::new());
    }
    builder.flow
}

impl Builder<'_> {
    /// Returns the ways by which control leaves it for the op around.
    fn region(&mut self, region: Region, role: &str, entries: Vec<Exit>) -> Vec<Exit> {
        let blocks: Vec<Block> = self.ir.region_blocks(region).collect();
        if blocks.is_empty() {
            return entries;
        }
        let mut entries = Some(entries);
        let mut starts = FxHashMap::default();
        let mut jumps = Vec::new();
        let mut exits = Vec::new();
        for &block in &blocks {
            let name = if blocks.len() > 1 { self.words.block_name(block) } else { role.into() };

            let key = NodeKey::Block(block.as_u32());
            let start = self.open(key, name, self.ir.first_op(block), entries.take().unwrap_or_default());
            let arguments = self.list(&self.ir.arguments(block));
            self.flow.segments[start].title += &arguments;
            self.flow.segments[start].mark = self.overlay.block_mark(block);
            starts.insert(block, start);

            let ends = self.block(block, Some(start), Vec::new());
            match self.ir.last_op(block) {
                Some(last) if !self.ir.successors(last).is_empty() => {
                    jumps.extend(ends.first().map(|end| (end.from, last)))
                }
                Some(last) if self.ir.has(last, Traits::RETURN) => {}
                _ => exits.extend(ends),
            }
        }
        self.erased_blocks(region, blocks[0]);
        for (from, op) in jumps {
            let slots = self.ir.info(op).successors;
            for (way, target) in self.ir.successors(op).iter().enumerate() {
                let condition = if slots.len() > 1 { self.condition(op, way) } else { String::new() };
                // Nothing says which operands of an opaque op go where.
                let arguments = if slots.is_empty() { &[] } else { self.ir.successor_operands(op, way) };
                let exit = self.exit(from, op, way, &condition, arguments);
                self.connect(vec![exit], starts[target]);
            }
        }
        exits
    }

    /// They have no branches, as nothing leads to them any more.
    fn erased_blocks(&mut self, region: Region, entry: Block) {
        let Overlay { before, .. } = self.overlay;
        if !self.ir.block_owner(entry).is_some_and(|owner| before.is_live(owner)) {
            return;
        }
        for block in before.region_blocks(region).filter(|&block| self.overlay.block_mark(block) == Mark::Erased) {
            let key = NodeKey::Block(block.as_u32());
            let title = self.words.block_name(block);
            self.flow.segments.push(Segment {
                key,
                name: title.clone(),
                title,
                start: None,
                mark: Mark::Erased,
                ops: self.overlay.ops(block),
            });
        }
    }

    /// Returns the ways out of the block's last op. Either a segment is being filled, or branches wait for the next one.
    fn block(&mut self, block: Block, mut current: Option<usize>, mut waiting: Vec<Exit>) -> Vec<Exit> {
        let mut title = String::new();
        for op in self.overlay.ops(block).into_iter().filter(|&op| !self.overlay.is_implied(op)) {
            let interfaces = self.overlay.ir_of(op).interfaces(op);
            let has_regions = self.ir.is_live(op) && !self.ir.regions(op).is_empty();
            if self.is_counted_loop(op) {
                waiting.extend(current.take().map(|from| self.exit(from, op, 2, "", &[])));
                waiting = self.counted_loop(op, waiting);
            } else {
                let key = NodeKey::Segment(op.into());
                let from = *current
                    .get_or_insert_with(|| self.open(key, title.clone(), Some(op), std::mem::take(&mut waiting)));
                self.flow.segments[from].ops.push(op);
                let is_opaque = self.overlay.ir_of(op).is_opaque(op);
                if !has_regions || interfaces.region_branch.is_none() && interfaces.loop_like.is_none() && !is_opaque {
                    continue;
                }
                current = None;
                waiting = match self.ir.regions(op) {
                    _ if is_opaque => self.opaque_regions(op, from),
                    &[test, body] if interfaces.loop_like.is_some() => self.conditional_loop(op, from, test, body),
                    _ => self.conditional(op, from),
                };
            }
            title = format!("after {}", self.ir.op_name(op));
        }
        match current.zip(self.ir.last_op(block)) {
            Some((from, last)) => vec![self.exit(from, last, 0, "", self.ir.operands(last))],
            None => waiting,
        }
    }

    fn is_counted_loop(&self, op: Op) -> bool {
        self.ir.is_live(op) && matches!(self.ir.interfaces(op).loop_like, Some(LoopLike::Counted { .. }))
    }

    fn counted_loop(&mut self, op: Op, entries: Vec<Exit>) -> Vec<Exit> {
        let header = self.open(NodeKey::Segment(op.into()), "header".into(), Some(op), entries);
        self.flow.segments[header].ops.push(op);
        let variables: Vec<_> = self.ir.induction_variables(op).iter().map(|&it| self.words.name(it)).collect();
        let next = self.exit(header, op, 0, &format!("each {}", variables.join(", ")), &[]);
        let starts_with_loop =
            |body: &Block| self.overlay.ops(*body).first().is_some_and(|&op| self.is_counted_loop(op));
        let ends = match self.ir.body(op).filter(starts_with_loop) {
            // In a nest, a box for the body would be empty.
            Some(body) => self.block(body, None, vec![next]),
            None => self.region(self.ir.regions(op)[0], "body", vec![next]),
        };
        self.connect(ends, header);
        vec![self.exit(header, op, 1, "done", &[])]
    }

    fn conditional_loop(&mut self, op: Op, from: usize, test: Region, body: Region) -> Vec<Exit> {
        let header = self.flow.segments.len();
        let entry = self.exit(from, op, 0, "", self.ir.operands(op));
        let tests = self.region(test, "test", vec![entry]);
        let [stays, leaves] = [0, 1].map(|way| {
            let passed = |end: &Exit| self.ir.operands(end.op).get(1..).unwrap_or_default();
            tests
                .iter()
                .map(|end| self.exit(end.from, end.op, way, &self.condition(end.op, way), passed(end)))
                .collect()
        });
        let ends = self.region(body, "body", stays);
        self.connect(ends, header);
        leaves
    }

    fn conditional(&mut self, op: Op, from: usize) -> Vec<Exit> {
        let mut exits = Vec::new();
        for (way, &region) in self.ir.regions(op).iter().enumerate() {
            let entry = self.exit(from, op, way, &self.condition(op, way), &[]);
            exits.extend(self.region(region, if way == 0 { "then" } else { "else" }, vec![entry]));
        }
        exits
    }

    /// Whether they run, when and how often is not known.
    fn opaque_regions(&mut self, op: Op, from: usize) -> Vec<Exit> {
        let mut exits = Vec::new();
        for (way, &region) in self.ir.regions(op).iter().enumerate() {
            let entry = self.exit(from, op, way, "may run", &[]);
            exits.extend(self.region(region, &format!("region #{way}"), vec![entry]));
        }
        exits
    }

    fn condition(&self, op: Op, way: usize) -> String {
        let is_flag = |value: &&Value| self.ir.integer_bits(self.ir.ty(**value)) == Some(1);
        match self.ir.operands(op).first().filter(is_flag) {
            _ if way > 0 => "else".into(),
            Some(&flag) => format!("if {}", self.words.name(flag)),
            None => "if it holds".into(),
        }
    }

    fn exit(&self, from: usize, op: Op, way: usize, condition: &str, arguments: &[Value]) -> Exit {
        Exit { from, op, way: way as u32, label: format!("{condition} {}", self.list(arguments)).trim().into() }
    }

    fn list(&self, values: &[Value]) -> String {
        let names: Vec<_> = values.iter().map(|&value| self.words.name(value)).collect();
        if names.is_empty() { String::new() } else { format!("({})", names.join(", ")) }
    }

    fn open(&mut self, key: NodeKey, role: String, start: Option<Op>, entries: Vec<Exit>) -> usize {
        self.connect(entries, self.flow.segments.len());
        let count = self.roles.entry(role.clone()).or_default();
        *count += 1;
        let name = if *count > 1 { format!("{role} {count}") } else { role };
        self.flow.segments.push(Segment { key, title: name.clone(), name, start, mark: Mark::Same, ops: Vec::new() });
        self.flow.segments.len() - 1
    }

    fn connect(&mut self, exits: Vec<Exit>, to: usize) {
        self.flow.branches.extend(exits.into_iter().map(|Exit { from, op, way, label }| Branch {
            from,
            to,
            op,
            way,
            label,
        }));
    }
}
