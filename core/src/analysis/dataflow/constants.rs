//! Sparse conditional constant propagation, after Wegman and Zadeck.
//!
//! Two guesses prop each other up: that a block never runs until an edge to it is seen to, and that a value is one
//! constant until a second is seen to reach it. So a constant can decide a branch, whose other way then cannot spoil it.

use super::calls::CallGraph;
use super::{Analysis, Constant, Finding, Lattice, Point, Solver};
use crate::ir::{Block, Definition, Folded, Ir, List, Loc, Op, RegionEdge, Scalar, Successor, Traits, Value};
use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::hash_map::Entry;

pub(crate) struct Constants<'a> {
    ir: &'a Ir,
    pub values: SecondaryMap<Value, Lattice>,
    running_blocks: SecondaryMap<Block, bool>,
    running_edges: FxHashSet<(Block, Block)>,
    calls: CallGraph,
    /// For each function, the meet of the returns that are known to run.
    returned: FxHashMap<Op, List<Lattice>>,
    /// For each op with regions that is known to run, and each terminator in it: the edges that start there.
    region_edges: FxHashMap<Op, Vec<RegionEdge>>,
    /// The ops that fold to a value without using it, as `-(-x)` does to `x`.
    followers: FxHashMap<Value, List<Op>>,
    /// A copy of the IR, in which folders are shown constants that are only guesses.
    draft: Ir,
    /// For each value that has been taken for a constant, an op of the draft that makes that.
    stand_ins: FxHashMap<Value, Op>,
}

impl Analysis for Constants<'_> {
    fn start(&mut self, roots: &[Op], solver: &mut Solver) {
        self.calls = CallGraph::new(self.ir, roots);
        for &root in roots {
            match self.ir.has(root, Traits::SYMBOL_TABLE) {
                true => self.assume_the_worst(root, solver),
                false => self.enqueue(root, solver),
            }
        }
    }

    fn visit(&mut self, point: Point, solver: &mut Solver) {
        let ir = self.ir;
        let Point::Op(op) = point else { return };
        if ir.is_opaque(op) {
            self.assume_the_worst(op, solver);
        } else if let Some(&operand) = ir.operands(op).iter().find(|&&it| self.values[it] == Lattice::Unknown) {
            solver.report(Finding::Awaits(operand));
        } else if ir.interfaces(op).region_branch.is_some() {
            self.enter_regions(op, solver);
        } else if let Some(callee) = self.calls.callee(op) {
            self.call(op, callee, solver);
        } else if !ir.regions(op).is_empty() {
            self.assume_the_worst(op, solver);
        } else if !ir.successors(op).is_empty() {
            self.branch(op, solver);
        } else if let Some(parent) = ir.parent(op).filter(|_| ir.has(op, Traits::TERMINATOR)) {
            match ir.has(op, Traits::RETURN) {
                true => self.hand_back(parent, self.places(ir.operands(op)), solver),
                false => self.follow_region_edges(parent, op, solver),
            }
        } else {
            self.evaluate(op, solver);
        }
    }
}

impl<'a> Constants<'a> {
    pub fn new(ir: &'a Ir) -> Self {
        let (values, running_blocks, running_edges, calls, returned, region_edges, followers, stand_ins) =
            Default::default();
        let draft = ir.clone();
        Constants {
            ir,
            values,
            running_blocks,
            running_edges,
            calls,
            returned,
            region_edges,
            followers,
            draft,
            stand_ins,
        }
    }

    /// Lowers a value to what it has in common with `incoming`. If it moves, all that reads it is visited again.
    fn meet(&mut self, value: Value, mut incoming: Lattice, solver: &mut Solver) {
        // Toy hands tensors to receivers whose shapes are still to be inferred.
        if matches!(incoming, Lattice::Constant(constant) if constant.ty != self.ir.ty(value)) {
            incoming = Lattice::Overdefined;
        }
        let old = self.values[value];
        let new = old.meet(incoming);
        solver.report(Finding::Meets { value, old, incoming, new });
        if new != old {
            self.lower(value, new, solver);
        }
    }

    fn give_up(&mut self, values: &[Value], solver: &mut Solver) {
        for &value in values {
            if self.values[value] != Lattice::Overdefined {
                solver.report(Finding::GivesUp(value));
                self.lower(value, Lattice::Overdefined, solver);
            }
        }
    }

    fn lower(&mut self, value: Value, place: Lattice, solver: &mut Solver) {
        self.values[value] = place;
        let mut readers: List<_> = self.ir.users(value).collect();
        // The newest use comes first, and the text reads the other way.
        readers.reverse();
        readers.extend(self.followers.remove(&value).unwrap_or_default());
        readers.into_iter().for_each(|reader| self.enqueue_if_running(reader, solver));
    }

    fn places(&self, values: &[Value]) -> List<Lattice> {
        values.iter().map(|&value| self.values[value]).collect()
    }

    fn pass(&mut self, passed: &[Value], receivers: &[Value], solver: &mut Solver) {
        for (place, &receiver) in self.places(passed).into_iter().zip(receivers) {
            self.meet(receiver, place, solver);
        }
    }

    fn run_block(&mut self, block: Block, solver: &mut Solver) {
        if !std::mem::replace(&mut self.running_blocks[block], true) {
            solver.report(Finding::BlockRuns(block));
            self.ir.block_ops(block).for_each(|op| self.enqueue(op, solver));
        }
    }

    fn run_edge(&mut self, branch: Op, to: Block, solver: &mut Solver) {
        if let Some(from) = self.ir.block_of(branch).filter(|&from| self.running_edges.insert((from, to))) {
            solver.report(Finding::EdgeRuns { from, to });
            self.run_block(to, solver);
        }
    }

    fn enqueue_if_running(&self, op: Op, solver: &mut Solver) {
        if self.ir.block_of(op).is_some_and(|block| self.running_blocks[block]) {
            self.enqueue(op, solver);
        }
    }

    fn enqueue(&self, op: Op, solver: &mut Solver) {
        if self.may_tell_more(op) {
            solver.enqueue(Point::Op(op));
        }
    }

    /// A store has nothing to tell, nor has an op whose results can sink no further.
    fn may_tell_more(&self, op: Op) -> bool {
        let ir = self.ir;
        if ir.is_opaque(op) || !ir.successors(op).is_empty() || self.calls.callee(op).is_some() {
            true
        } else if ir.blocks_in(op).next().is_some() {
            !ir.is_script(op) && !self.calls.knows_all_calls_of(op)
        } else if ir.has(op, Traits::RETURN) {
            ir.parent(op).is_some_and(|function| !self.calls.receivers(function).is_empty())
        } else if ir.has(op, Traits::TERMINATOR) {
            !ir.operands(op).is_empty() && self.region_edges.contains_key(&op)
        } else {
            ir.results(op).iter().any(|&result| self.values[result] != Lattice::Overdefined)
        }
    }

    /// For an op that does not say where control and values go: anywhere.
    fn assume_the_worst(&mut self, op: Op, solver: &mut Solver) {
        let ir = self.ir;
        for entry in ir.regions(op).iter().filter_map(|&region| ir.entry_block(region)) {
            self.run_block(entry, solver);
            self.give_up(&ir.arguments(entry), solver);
        }
        for &successor in ir.successors(op) {
            self.run_edge(op, successor, solver);
            self.give_up(&ir.arguments(successor), solver);
        }
        self.give_up(&ir.results(op), solver);
        // An opaque op that ends a block may yield or return.
        if let Some(parent) = ir.parent(op).filter(|_| ir.is_opaque(op) && ir.next_op(op).is_none()) {
            self.give_up(&ir.results(parent), solver);
            if let Some(&call) = self.calls.receivers(parent).first() {
                self.hand_back(parent, ir.results(call).iter().map(|_| Lattice::Overdefined).collect(), solver);
            }
        }
    }

    /// The one way that control takes from this op, if what is known so far leaves only one.
    fn only_successor(&self, op: Op, solver: &mut Solver) -> Option<Successor> {
        let ir = self.ir;
        let decide = ir.interfaces(op).only_successor?;
        decide(ir, op, None).or_else(|| {
            let deciding = *ir.operands(op).first()?;
            let Lattice::Constant(constant) = self.values[deciding] else { return None };
            let Scalar::Int(number) = ir.as_splat(constant.attr?)? else { return None };
            decide(ir, op, Some(number)).inspect(|_| solver.report(Finding::Decides(deciding, self.values[deciding])))
        })
    }

    fn branch(&mut self, op: Op, solver: &mut Solver) {
        let ir = self.ir;
        let only = self.only_successor(op, solver);
        for (way, &to) in ir.successors(op).iter().enumerate() {
            if only.is_none_or(|only| only == Successor::Block(to)) {
                self.run_edge(op, to, solver);
                self.pass(ir.successor_operands(op, way), &ir.arguments(to), solver);
            }
        }
    }

    fn enter_regions(&mut self, op: Op, solver: &mut Solver) {
        let ir = self.ir;
        if let Entry::Vacant(unseen) = self.region_edges.entry(op) {
            unseen.insert(Vec::new());
            let mut received = FxHashSet::default();
            for edge in ir.region_edges(op) {
                received.extend(edge.receivers.iter().copied());
                self.region_edges.entry(edge.from).or_default().push(edge);
            }
            // No edge gives an induction variable its value.
            let entries = ir.regions(op).iter().filter_map(|&region| ir.entry_block(region));
            let receivers = entries.flat_map(|entry| ir.arguments(entry)).chain(ir.results(op));
            self.give_up(&receivers.filter(|value| !received.contains(value)).collect::<List<_>>(), solver);
        }
        self.follow_region_edges(op, op, solver);
    }

    /// From the op that owns the regions, or from a terminator in them.
    fn follow_region_edges(&mut self, owner: Op, from: Op, solver: &mut Solver) {
        let ir = self.ir;
        let only = self.only_successor(from, solver);
        let is_taken = |successor| only.is_none_or(|only| only == successor);
        if from == owner || ir.is_loop(owner) {
            for entry in ir.regions(owner).iter().filter_map(|&region| ir.entry_block(region)) {
                if is_taken(Successor::Block(entry)) {
                    self.run_block(entry, solver);
                }
            }
        }
        for RegionEdge { passed, receivers, .. } in self.region_edges.get(&from).cloned().unwrap_or_default() {
            let successor = match receivers.first().map(|&receiver| ir.definition(receiver)) {
                Some(Definition::Argument(block)) => Successor::Block(block),
                _ => Successor::Results,
            };
            if is_taken(successor) {
                self.pass(&passed, &receivers, solver);
            }
        }
    }

    /// All calls of a function share its facts, so their arguments meet.
    fn call(&mut self, call: Op, callee: Op, solver: &mut Solver) {
        let ir = self.ir;
        if let Some(entry) = ir.body(callee).filter(|_| self.calls.knows_all_calls_of(callee)) {
            self.run_block(entry, solver);
            self.pass(ir.operands(call), &ir.arguments(entry), solver);
        }
        if let Some(returned) = self.returned.get(&callee).cloned() {
            for (index, result) in ir.results(call).into_iter().enumerate() {
                self.meet(result, returned.get(index).copied().unwrap_or(Lattice::Overdefined), solver);
            }
        }
    }

    fn hand_back(&mut self, function: Op, mut places: List<Lattice>, solver: &mut Solver) {
        let before = self.returned.get(&function);
        for (place, &earlier) in places.iter_mut().zip(before.into_iter().flatten()) {
            *place = place.meet(earlier);
        }
        if before != Some(&places) {
            self.returned.insert(function, places);
            solver.report(Finding::Returns(function));
            self.calls.receivers(function).iter().for_each(|&call| self.enqueue_if_running(call, solver));
        }
    }

    /// The transfer function of an ordinary op is its folder.
    fn evaluate(&mut self, op: Op, solver: &mut Solver) {
        let ir = self.ir;
        if let Some(constant) = Constant::of(ir, op) {
            return self.meet(ir.result(op), Lattice::Constant(constant), solver);
        }
        let (def, attr) = match self.fold(op) {
            None => return self.give_up(&ir.results(op), solver),
            Some(Folded::Constant(def, attr)) => (def, Some(attr)),
            Some(Folded::Poison(def)) => (def, None),
            Some(Folded::Values(values)) => {
                for (result, value) in ir.results(op).into_iter().zip(values) {
                    let constant = self.draft.producer(value).and_then(|maker| Constant::of(&self.draft, maker));
                    self.followers.entry(value).or_default().push(op);
                    self.meet(result, constant.map_or(self.values[value], Lattice::Constant), solver);
                }
                return;
            }
        };
        let constant = Constant { kind: ir.registry.resolve(def.into()), attr, ty: ir.result_type(op) };
        self.meet(ir.result(op), Lattice::Constant(constant), solver);
    }

    /// Only the op's own operands pass for constants, as it is not visited again when other values change.
    fn fold(&mut self, op: Op) -> Option<Folded> {
        let ir = self.ir;
        let mut operands = List::from_slice(ir.operands(op));
        for operand in operands.iter_mut().filter(|operand| ir.constant(**operand).is_none()) {
            if let Lattice::Constant(constant) = self.values[*operand] {
                let create = || self.draft.create_op(constant.describe(), Loc::Unknown, ir.span(op));
                let stand_in = *self.stand_ins.entry(*operand).or_insert_with(create);
                *operand = self.draft.result(stand_in);
            }
        }
        let mut folded = None;
        if operands[..] != *ir.operands(op) {
            self.draft.set_operands(op, &operands);
            folded = self.draft.try_folds(op);
            self.draft.set_operands(op, ir.operands(op));
        }
        // A fold such as `(a - b) + b` must see the values themselves.
        folded.or_else(|| self.draft.try_folds(op))
    }
}
