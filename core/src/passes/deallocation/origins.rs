//! Which allocations each memref of a function may come from, and what follows from that for two of them.

use crate::analysis::handovers::Handovers;
use crate::analysis::order::{Point, ProgramOrder};
use crate::dialects::{bufferization, memref};
use crate::ir::components::strongly_connected;
use crate::ir::symbols::SymbolTable;
use crate::ir::{Ir, List, Op, Traits, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// What is known of the module as a whole.
pub(super) struct Signatures {
    pub unmanaged: FxHashSet<Op>,
    pub results: FxHashMap<Op, Vec<Given>>,
    pub symbols: SymbolTable,
}

/// Whether the caller gets to own one of a function's results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Given {
    Always,
    /// With the argument that it looks at, if it is always the same.
    Never(Option<usize>),
    /// A flag among the last results tells.
    Sometimes,
}

impl Given {
    pub fn of_results(ir: &Ir, signatures: &Signatures, function: Op, is_recursive: bool) -> Vec<Given> {
        let types = ir.function_signature(function).1;
        // By MLIR's convention, a function that is only declared hands over what it returns.
        let origins =
            ir.body(function).filter(|_| !is_recursive).map(|entry| (entry, Origins::new(ir, signatures, function)));
        let given = |result: usize| match &origins {
            _ if !ir.is_any_memref(types[result]) => Given::Never(None),
            None => {
                if is_recursive {
                    Given::Sometimes
                } else {
                    Given::Always
                }
            }
            Some((entry, origins)) => origins.given(ir, function, &ir.arguments(*entry), result),
        };
        (0..types.len()).map(given).collect()
    }
}

pub(super) fn is_on_heap(ir: &Ir, op: Op) -> bool {
    ir.is(op, &memref::ALLOC) || ir.is(op, &bufferization::CLONE)
}

/// An op with no effect can only hand on a buffer that it was given.
pub(super) fn viewed(ir: &Ir, op: Op) -> impl Iterator<Item = Value> {
    ir.results(op).into_iter().filter(move |&result| ir.is_any_memref(ir.ty(result)) && ir.is_pure(op))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sharing {
    No,
    Yes,
    Maybe,
}

#[derive(Default)]
pub(super) struct Origins {
    pub order: ProgramOrder,
    /// The memrefs that start out as owners, each with the flag that says so, if it takes one.
    pub owners: FxHashMap<Value, Option<Value>>,
    /// The position of the last owner that each memref may come from. One that is missing is never owned.
    latest: FxHashMap<Value, usize>,
    /// Those that may be a buffer from outside.
    foreign: FxHashSet<Value>,
    /// The earliest value that is sure to look at the same buffer.
    bases: FxHashMap<Value, Value>,
    /// Memrefs with other numbers have nothing to do with each other.
    families: FxHashMap<Value, usize>,
}

impl Origins {
    pub fn new(ir: &Ir, signatures: &Signatures, function: Op) -> Origins {
        let mut origins = Origins { order: ProgramOrder::new(ir, function), ..Origins::default() };
        let handovers = Handovers::new(ir, &origins.order, |ty| ir.is_any_memref(ty));
        let defined = |point: &Point| match *point {
            Point::Block(block) => ir.arguments(block),
            Point::Leave(op) => ir.results(op),
            Point::Enter(_) => List::new(),
        };
        let memrefs: Vec<_> =
            origins.order.points.iter().flat_map(defined).filter(|&it| ir.is_any_memref(ir.ty(it))).collect();
        let mut graph = Graph::default();
        for &memref in &memrefs {
            graph.link(handovers.sources(memref).iter().map(|&(op, operand)| ir.operand(op, operand)), memref);
            if let Some(op) = ir.producer(memref) {
                origins.add_result(ir, signatures, &mut graph, op, memref);
            }
        }
        for &owner in memrefs.iter().rev().filter(|memref| origins.owners.contains_key(memref)) {
            let position = origins.order.definition(ir, owner);
            graph.spread(owner, |memref| {
                !origins.latest.contains_key(&memref) && origins.latest.insert(memref, position).is_none()
            });
        }
        for &memref in memrefs.iter().filter(|&it| {
            origins.owners.get(it) != Some(&None) && (graph.sources(*it).is_empty() || graph.uncertain.contains(it))
        }) {
            graph.spread(memref, |memref| origins.foreign.insert(memref));
        }
        origins.bases = graph.bases(&memrefs);
        let neighbours = |memref| [graph.sources(memref), graph.targets(memref)].concat();
        for (number, family) in strongly_connected(&memrefs, neighbours).into_iter().enumerate() {
            origins.families.extend(family.into_iter().map(|memref| (memref, number)));
        }
        origins
    }

    fn add_result(&mut self, ir: &Ir, signatures: &Signatures, graph: &mut Graph, op: Op, result: Value) {
        let memrefs =
            |values: List<Value>| values.into_iter().filter(|&it| ir.is_any_memref(ir.ty(it)) && it != result);
        let callee = signatures.symbols.target(ir, op).filter(|_| ir.has(op, Traits::CALL));
        let Some((callee, given)) = callee.and_then(|callee| Some((callee, signatures.results.get(&callee)?))) else {
            if is_on_heap(ir, op) && !signatures.unmanaged.contains(&op) {
                self.owners.insert(result, None);
            }
            return graph.link(memrefs(ir.operands(op).into()).filter(|_| ir.is_pure(op)), result);
        };
        let place = (result.as_u32() - ir.result(op).as_u32()) as usize;
        match given[place] {
            Given::Always if ir.body(callee).is_none() && signatures.unmanaged.contains(&op) => {}
            Given::Always => _ = self.owners.insert(result, None),
            Given::Never(Some(argument)) => graph.link([ir.operand(op, argument)], result),
            Given::Never(None) | Given::Sometimes => {
                graph.link(memrefs(ir.operands(op).into()).chain(memrefs(ir.results(op))), result);
                graph.uncertain.insert(result);
                let flag = given.len() + given[..place].iter().filter(|&&it| it == Given::Sometimes).count();
                self.owners.extend((given[place] == Given::Sometimes).then(|| (result, Some(ir.results(op)[flag]))));
            }
        }
    }

    fn given(&self, ir: &Ir, function: Op, arguments: &[Value], result: usize) -> Given {
        let returns: Vec<_> =
            ir.children(function).filter(|&op| ir.has(op, Traits::RETURN)).map(|op| ir.operands(op)).collect();
        let is_new = |returned: &&[Value]| {
            !self.foreign.contains(&returned[result])
                && returned[..result]
                    .iter()
                    .all(|&earlier| self.sharing(ir, function, returned[result], earlier) == Sharing::No)
        };
        let is_argument = |&argument: &Value| returns.iter().all(|returned| self.bases[&returned[result]] == argument);
        match () {
            () if returns.iter().all(|returned| !self.latest.contains_key(&returned[result])) => {
                Given::Never(arguments.iter().position(is_argument).filter(|_| !returns.is_empty()))
            }
            () if returns.iter().all(is_new) => Given::Always,
            () => Given::Sometimes,
        }
    }

    /// Whether the value may be a buffer that is made inside the op.
    pub fn may_come_from(&self, op: Op, value: Value) -> bool {
        self.latest.get(&value).is_some_and(|&position| position > self.order.start(op))
    }

    /// Whether `other` looks at the buffer of a memref that a block of `parent` owns.
    pub fn sharing(&self, ir: &Ir, parent: Op, owned: Value, other: Value) -> Sharing {
        if !self.may_come_from(parent, other) || self.families[&owned] != self.families[&other] {
            return Sharing::No;
        }
        let bases = [owned, other].map(|memref| self.bases[&memref]);
        let [first, second] = bases.map(|base| self.order.definition(ir, base));
        let [is_first_new, is_second_new] = bases.map(|base| self.owners.get(&base) == Some(&None));
        let is_from_outside = second < self.order.start(parent);
        match () {
            () if bases[0] == bases[1] => Sharing::Yes,
            () if is_from_outside
                || is_first_new && (is_second_new || first > second)
                || is_second_new && second > first =>
            {
                Sharing::No
            }
            () => Sharing::Maybe,
        }
    }
}

/// From each memref to those that may look at its buffer.
#[derive(Default)]
struct Graph {
    sources: FxHashMap<Value, Vec<Value>>,
    targets: FxHashMap<Value, Vec<Value>>,
    /// Results of calls, which may be other buffers than their sources too.
    uncertain: FxHashSet<Value>,
}

impl Graph {
    fn link(&mut self, sources: impl IntoIterator<Item = Value>, target: Value) {
        for source in sources {
            self.sources.entry(target).or_default().push(source);
            self.targets.entry(source).or_default().push(target);
        }
    }

    fn sources(&self, memref: Value) -> &[Value] {
        self.sources.get(&memref).map_or(&[], |sources| sources)
    }

    fn targets(&self, memref: Value) -> &[Value] {
        self.targets.get(&memref).map_or(&[], |targets| targets)
    }

    /// Goes on from each memref for which `mark` returns true.
    fn spread(&self, first: Value, mut mark: impl FnMut(Value) -> bool) {
        let mut pending = vec![first];
        while let Some(memref) = pending.pop() {
            if mark(memref) {
                pending.extend(self.targets(memref));
            }
        }
    }

    /// `memrefs` are in the order of their definitions.
    fn bases(&self, memrefs: &[Value]) -> FxHashMap<Value, Value> {
        // `None` stands for several roots.
        let mut roots = FxHashMap::<Value, Option<Value>>::default();
        let seeds = memrefs.iter().filter(|&&it| self.sources(it).is_empty() || self.uncertain.contains(&it));
        let mut pending: Vec<_> =
            seeds.map(|&seed| (seed, Some(seed).filter(|seed| !self.uncertain.contains(seed)))).collect();
        while let Some((memref, root)) = pending.pop() {
            let joined = roots.get(&memref).map_or(root, |&old| root.filter(|_| old == root));
            if roots.insert(memref, joined) != Some(joined) {
                pending.extend(self.targets(memref).iter().map(|&target| (target, joined)));
            }
        }
        let mut bases = FxHashMap::default();
        for &memref in memrefs {
            let only_source = if let [source] = self.sources(memref) { bases.get(source).copied() } else { None };
            let base =
                roots.get(&memref).copied().flatten().or(only_source.filter(|_| !self.uncertain.contains(&memref)));
            bases.insert(memref, base.unwrap_or(memref));
        }
        bases
    }
}
