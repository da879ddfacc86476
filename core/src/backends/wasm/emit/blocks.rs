//! Jumps between blocks, which WebAssembly has only as ways out of a `block` and back to the top of a `loop`.
//!
//! The blocks are laid out in reverse postorder. A jump back needs a `loop` that starts at its target, and a jump ahead
//! a `block` that ends there. Stretching those until they nest works unless a loop can be entered midway. Then every
//! jump back goes through one `br_table` instead.

use rustc_hash::FxHashMap;

use super::super::code::{Instr, Kind, Label, Local, Operand};
use super::Emitter;
use crate::dialects::{cf, llvm};
use crate::ir::block_order::{Leading, reverse_postorder};
use crate::ir::{Block, Op, Traits};

/// What surrounds the code of one block.
#[derive(Default)]
struct Boundary {
    /// How many `end`s come before it.
    ends: usize,
    /// What starts before it, innermost first.
    starts: Vec<Instr>,
}

struct Target {
    position: usize,
    arguments: Vec<Local>,
    ahead: Label,
    back: Label,
}

/// `jumps` are pairs of positions. Returns a place for each block and one for the end, or `None` if they cannot nest.
fn nest(jumps: &[(usize, usize)], targets: &[&Target]) -> Option<Vec<Boundary>> {
    let count = targets.len();
    let mut loop_ends = vec![0; count + 1];
    let mut first_sources = (0..=count).collect::<Vec<_>>();
    for &(from, to) in jumps {
        match to <= from {
            true => loop_ends[to] = loop_ends[to].max(from + 1),
            false => first_sources[to] = first_sources[to].min(from),
        }
    }
    for start in (0..count).rev() {
        let mut inner = start + 1;
        while inner < loop_ends[start] {
            loop_ends[start] = loop_ends[start].max(loop_ends[inner]);
            inner = loop_ends[inner].max(inner + 1);
        }
    }
    let mut places: Vec<_> = (0..=count).map(|_| Boundary::default()).collect();
    let mut open_loops = Vec::<usize>::new();
    let mut closed = Vec::<(usize, usize)>::new();
    for at in 0..=count {
        let mut close = |mut start: usize, instr| {
            while let Some((earlier, _)) = closed.pop_if(|(_, end)| *end > start) {
                start = start.min(earlier);
            }
            closed.push((start, at));
            places[start].starts.push(instr);
            places[at].ends += 1;
        };
        while let Some(start) = open_loops.pop_if(|start| loop_ends[*start] == at) {
            close(start, Instr::Loop(targets[start].back));
        }
        if open_loops.last().is_some_and(|&start| first_sources[at] < start) {
            return None;
        }
        if first_sources[at] + 1 < at {
            close(first_sources[at], Instr::Block(targets[at].ahead));
        }
        open_loops.extend((loop_ends[at] > at).then_some(at));
    }
    Some(places)
}

struct Layout {
    targets: FxHashMap<Block, Target>,
    /// The `loop` around the `br_table`, and the local that tells it where to go.
    dispatch: Option<(Label, Local)>,
    exit: Option<Exit>,
}

/// For a region inside a function: the `block` around it, and the locals for what it yields.
type Exit = (Label, Vec<Local>);

impl Emitter<'_> {
    pub(super) fn execute_region(&mut self, op: Op) {
        let results = self.slots(&self.ir.types(&self.ir.results(op)));
        let done = self.label();
        self.open(Instr::Block(done), &[]);
        self.region_body(op, &[], Some((done, results.clone())));
        self.close();
        self.define_from(&self.ir.results(op), &results);
    }

    pub(super) fn region_body(&mut self, owner: Op, parameters: &[Local], exit: Option<Exit>) {
        let ir = self.ir;
        let entry = ir.body(owner).expect("only what has a body is emitted");
        // This keeps a loop's body before its exit.
        let order = reverse_postorder(ir, entry, Leading::FirstWay);
        let mut targets = FxHashMap::default();
        for (position, &block) in order.iter().enumerate() {
            let arguments = if position == 0 { parameters.into() } else { self.slots(&ir.types(&ir.arguments(block))) };
            targets.insert(block, Target { position, arguments, ahead: self.label(), back: self.label() });
        }
        let in_order: Vec<_> = order.iter().map(|block| &targets[block]).collect();
        let jumps_of = |(from, &block)| ir.next_blocks(block).iter().map(move |next| (from, next));
        let jumps = order.iter().enumerate().flat_map(jumps_of).map(|(from, next)| (from, targets[next].position));
        let places = nest(&jumps.collect::<Vec<_>>(), &in_order);
        let entries: Vec<_> = in_order.iter().map(|target| target.ahead).collect();
        let dispatch = places.is_none().then(|| (self.label(), self.local(Kind::I32)));
        let layout = Layout { targets, dispatch, exit };

        // A block stays open to what is hoisted from those that it dominates, so its jumps are a scope of their own.
        let mut scopes = Vec::new();
        let may_free = order.len() > 1 && self.program.may_free_in(ir, owner);
        for &block in &order {
            let target = &layout.targets[&block];
            self.epoch += u32::from(may_free);
            self.enter();
            target.arguments.iter().for_each(|&argument| self.adopt(argument));
            self.define_from(&ir.arguments(block), &target.arguments);
            let terminator = self.block(block);
            self.enter();
            self.origin = Some(terminator);
            self.terminator(terminator, target.position, &layout);
            self.origin = Some(owner);
            let jumps = self.leave();
            scopes.push([self.leave(), jumps]);
        }

        if let Some((again, next)) = dispatch {
            self.word(next, "next_block");
            self.statement(Instr::Loop(again), &[]);
            entries.iter().rev().for_each(|&entry| self.statement(Instr::Block(entry), &[]));
            self.statement(Instr::BrTable(entries.into()), &[next.into()]);
        }
        let places =
            places.unwrap_or_else(|| (0..=order.len()).map(|_| Boundary { ends: 1, starts: Vec::new() }).collect());
        for (position, place) in places.into_iter().enumerate() {
            self.origin = order.get(position).and_then(|&block| ir.first_op(block)).or(Some(owner));
            (0..place.ends).for_each(|_| self.statement(Instr::End, &[]));
            place.starts.into_iter().rev().for_each(|start| self.statement(start, &[]));
            scopes.get(position).into_iter().flatten().for_each(|&scope| self.link(scope));
        }
        if order.len() > 1 {
            self.statement(Instr::Plain(code![unreachable]), &[]);
        }
    }

    fn terminator(&mut self, op: Op, position: usize, layout: &Layout) {
        let ir = self.ir;
        let is_next = |way: usize| layout.targets[&ir.successors(op)[way]].position == position + 1;
        match ir.successors(op).len() {
            _ if self.refusal.is_some() => {}
            0 if ir.is(op, &llvm::UNREACHABLE) => self.trap_if(Operand::TRUE, llvm::UNREACHED, &[]),
            0 if let Some((done, results)) = &layout.exit => {
                let yielded = self.flatten_values(ir.operands(op));
                self.assign(results, &yielded);
                self.statement(Instr::Br(*done), &[]);
            }
            0 => self.return_op(op),
            _ if ir.has(op, Traits::SWITCH) => {
                self.switch(ir.operand(op, 0), &cf::case_values(ir, op), |e, way| e.jump(op, way, position, layout));
            }
            1 => self.jump(op, 0, position, layout),
            _ if is_next(0) && is_next(1) => {
                let condition = self.decisive(ir.operand(op, 0));
                self.open(Instr::If, &[condition]);
                self.jump(op, 0, position, layout);
                self.statement(Instr::Else, &[]);
                self.jump(op, 1, position, layout);
                self.close();
            }
            _ => {
                // The way to the next block comes last, where it needs no branch.
                let condition = self.decisive(ir.operand(op, 0));
                let away = usize::from(is_next(0));
                let condition: Operand = if away == 0 { condition } else { wasm!(self, (i32_eqz condition)) };
                self.open(Instr::If, &[condition]);
                self.jump(op, away, position, layout);
                self.close();
                self.jump(op, 1 - away, position, layout);
            }
        }
    }

    fn jump(&mut self, op: Op, way: usize, position: usize, layout: &Layout) {
        let ir = self.ir;
        let target = &layout.targets[&self.ir.successors(op)[way]];
        let values = self.flatten_values(ir.successor_operands(op, way));
        self.assign(&target.arguments, &values);
        match layout.dispatch {
            _ if target.position == position + 1 => {}
            _ if target.position > position => self.statement(Instr::Br(target.ahead), &[]),
            None => self.statement(Instr::Br(target.back), &[]),
            Some((again, next)) => {
                self.set(next, target.position as i32);
                self.statement(Instr::Br(again), &[]);
            }
        }
    }
}
