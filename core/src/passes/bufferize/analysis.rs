//! Decides, op by op from the top, which tensor operands can stay in their buffers.
//!
//! A write is in place unless its buffer may not be written, or holds another tensor that is still to be read. A loop
//! counts as writing what it carries, and so owns that buffer while it runs. Where only a slice is in the way, copying
//! the slice is cheaper than copying the whole; a second round then knows that from the start.

use super::buffers::{Buffer, Buffers, Held};
use super::places::{Place, Places};
use super::reads::{Reads, tensor_use};
use super::reasons::{Conflict, Decision, InPlace, ReadOnly, Reason, Verdict};
use super::setting::{Setting, argument_attr};
use super::summary::{Returned, Summaries, Summary};
use crate::analysis::handovers::{Handovers, OperandAt};
use crate::analysis::order::{Point, ProgramOrder};
use crate::dialects::{bufferization, scf, tensor};
use crate::ir::{Ir, List, Op, TensorUse, Traits, Value};
use crate::sort::SharedSort;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(super) struct Findings {
    pub decisions: Vec<Decision>,
    /// The insertions whose source lies in its window already.
    pub idle: FxHashSet<Op>,
    /// The arguments of loops that are one and the same buffer in every iteration.
    pub settled: FxHashSet<Value>,
    /// Each tensor, with a number for its buffer.
    pub sharing: Vec<(Value, usize)>,
}

pub(super) fn analyze(ir: &Ir, setting: &Setting) -> Findings {
    let mut findings = Findings::default();
    let mut summaries = Summaries::default();
    for group in &setting.groups {
        let functions = group.iter().filter(|function| setting.calls.contains_key(function));
        summaries.extend(functions.map(|&function| (function, Summary::assumed(ir, function))));
        for &scope in group.iter().filter(|&&scope| ir.body(scope).is_some()) {
            let mut analyzer = Analyzer::run(ir, setting, &summaries, scope, None);
            if !analyzer.early_copies.is_empty() {
                analyzer = Analyzer::run(ir, setting, &summaries, scope, Some(analyzer.early_copies));
            }
            let is_recursive =
                group.len() > 1 || analyzer.order.ops().any(|op| setting.converted_callee(ir, op) == Some(scope));
            let summary = (setting.calls.contains_key(&scope) && !is_recursive).then(|| analyzer.summary());
            analyzer.add_to(&mut findings);
            summaries.extend(summary.map(|summary| (scope, summary)));
        }
    }
    findings
}

pub(super) struct Analyzer<'a> {
    pub(super) ir: &'a Ir,
    setting: &'a Setting<'a>,
    summaries: &'a Summaries,
    scope: Op,
    pub(super) order: ProgramOrder,
    handovers: Handovers,
    pub(super) reads: Reads,
    pub(super) places: Places,
    pub(super) buffers: Buffers,
    pub(super) held: FxHashMap<Value, Held>,
    /// What each op really gets: the tensor's buffer, or a copy.
    given: FxHashMap<OperandAt, Held>,
    pub(super) copied: FxHashSet<OperandAt>,
    /// The buffers that earlier operands of the current op write to, or hand to the next iteration.
    claimed: FxHashSet<Buffer>,
    /// The arguments of loops that may become another buffer.
    unsettled: FxHashSet<Value>,
    /// The slices to copy as soon as they are taken. The first round finds them.
    early_copies: FxHashMap<Op, Conflict>,
    is_first_round: bool,
    findings: Findings,
}

impl<'a> Analyzer<'a> {
    fn run(
        ir: &'a Ir,
        setting: &'a Setting,
        summaries: &'a Summaries,
        scope: Op,
        early_copies: Option<FxHashMap<Op, Conflict>>,
    ) -> Self {
        let order = ProgramOrder::new(ir, scope);
        let handovers = Handovers::new(ir, &order, |ty| ir.is_tensor(ty));
        let reads = Reads::new(ir, &order, &handovers, |operand| tensor_use(ir, setting, summaries, operand));
        let mut analyzer = Analyzer {
            ir,
            setting,
            summaries,
            scope,
            order,
            handovers,
            reads,
            places: Places::default(),
            buffers: Buffers::default(),
            held: FxHashMap::default(),
            given: FxHashMap::default(),
            copied: FxHashSet::default(),
            claimed: FxHashSet::default(),
            unsettled: FxHashSet::default(),
            is_first_round: early_copies.is_none(),
            early_copies: early_copies.unwrap_or_default(),
            findings: Findings::default(),
        };
        for position in 0..analyzer.order.points.len() {
            match analyzer.order.points[position] {
                Point::Enter(op) => analyzer.decide_operands(op),
                Point::Block(block) => analyzer.define_all(&ir.arguments(block), Analyzer::argument),
                Point::Leave(op) => {
                    analyzer.settle_loop(op);
                    analyzer.define_all(&ir.results(op), Analyzer::result);
                }
            }
        }
        analyzer
    }

    fn decide_operands(&mut self, op: Op) {
        let ir = self.ir;
        self.claimed.clear();
        for (operand, &tensor) in ir.operands(op).iter().enumerate().filter(|&(_, &it)| ir.is_tensor(ir.ty(it))) {
            let mut held = self.held[&tensor];
            let (verdict, is_read) = if self.setting.converts(ir, op) {
                self.decide((op, operand), held)
            } else {
                (Verdict::InPlace(InPlace::Kept), true)
            };
            let moves_data = is_read && !held.is_blank;
            if let Verdict::Copy(_) = verdict {
                held = self.allocation(self.order.start(op), !moves_data);
                self.copied.insert((op, operand));
            }
            self.given.insert((op, operand), held);
            self.findings.decisions.push(Decision { op, operand, verdict, moves_data });
        }
    }

    /// Also says whether the op needs the tensor's elements.
    fn decide(&mut self, at: OperandAt, held: Held) -> (Verdict, bool) {
        let ir = self.ir;
        let (op, operand) = at;
        let receivers = self.handovers.receivers(at);
        if !receivers.is_empty() {
            let is_read = receivers.iter().any(|&receiver| self.reads.is_read(receiver));
            return (
                match self.handovers.carried(ir, &self.order, at) {
                    Some(carried) if self.order.start(op) > self.order.definition(ir, carried) => {
                        self.next_iteration(held, carried)
                    }
                    Some(_) => self.write(at, held, held.place, InPlace::Carried),
                    None => Verdict::InPlace(InPlace::HandedOn),
                },
                is_read,
            );
        }
        let tensor_use = tensor_use(ir, self.setting, self.summaries, at);
        let verdict = match tensor_use {
            _ if ir.is(op, &tensor::PARALLEL_INSERT_SLICE) => self.parallel_insertion(at),
            TensorUse::Shape => Verdict::InPlace(InPlace::Measured),
            TensorUse::Read => Verdict::InPlace(InPlace::Read),
            TensorUse::View => self
                .early_copies
                .get(&op)
                .map_or(Verdict::InPlace(InPlace::Viewed), |&conflict| Verdict::Copy(Reason::Conflict(conflict))),
            TensorUse::Update | TensorUse::Overwrite => {
                let written = self.written_place(op, held);
                if operand == 1 && held.read_only.is_none() && self.lies_at(op, written) {
                    Verdict::InPlace(InPlace::AlreadyThere)
                } else {
                    self.write(at, held, written, InPlace::Written)
                }
            }
        };
        (verdict, tensor_use != TensorUse::Overwrite)
    }

    fn written_place(&mut self, op: Op, destination: Held) -> Place {
        match tensor::is_insertion(self.ir, op) {
            true => self.places.slice(self.ir, destination.place, tensor::slice_of(self.ir, op)),
            false => destination.place,
        }
    }

    /// Whether the op only moves its source to a place, and the source is there.
    fn lies_at(&mut self, op: Op, place: Place) -> bool {
        let moves = tensor::is_insertion(self.ir, op) || self.ir.is(op, &bufferization::MATERIALIZE);
        let Some(source) = moves
            .then(|| self.held[&self.ir.operand(op, 0)])
            .filter(|source| self.places.are_same(source.place, place))
        else {
            return false;
        };
        self.findings.idle.extend(source.is_direct.then_some(op));
        true
    }

    fn write(&mut self, at: OperandAt, held: Held, written: Place, in_place: InPlace) -> Verdict {
        let ir = self.ir;
        let op = at.0;
        let is_parallel = |&outer: &Op| ir.is_loop_like(outer) && ir.interfaces(outer).region_branch.is_none();
        let racing = ir.ancestors(op).find(is_parallel).filter(|&parallel| held.since <= self.order.start(parallel));
        let buffer = self.buffers.find(held.buffer);
        let obstacle = held
            .read_only
            .map(Reason::ReadOnly)
            .or(racing.map(Reason::Race))
            .or(self.claimed.contains(&buffer).then_some(Reason::WrittenTwice))
            .or(self.setting.options.flag("copy-before-write").then_some(Reason::Always));
        if let Some(reason) = obstacle {
            return Verdict::Copy(reason);
        }
        let conflicts = self.conflicts(at, held, written);
        let verdict = match conflicts.first() {
            None => Verdict::InPlace(in_place),
            Some(&conflict) if self.setting.forces(ir, op) => Verdict::Forced(conflict),
            Some(_) if self.copies_slice_instead(held, &conflicts) => Verdict::InPlace(in_place),
            Some(&conflict) => return Verdict::Copy(Reason::Conflict(conflict)),
        };
        self.claimed.insert(buffer);
        self.buffers.note_write(buffer);
        verdict
    }

    fn copies_slice_instead(&mut self, destination: Held, conflicts: &[Conflict]) -> bool {
        let Some(slice) = self.held[&conflicts[0].tensor].slice.filter(|_| self.is_first_round) else { return false };
        let part = self.held[&self.ir.result(slice)].place;
        let is_all =
            conflicts.iter().all(|conflict| self.held[&conflict.tensor].slice == Some(slice) && !conflict.is_assumed);
        if !is_all || self.places.outwards(destination.place).any(|place| self.places.are_same(place, part)) {
            return false;
        }
        self.early_copies.entry(slice).or_insert(conflicts[0]);
        self.buffers.live(destination.buffer).retain(|tensor| self.held[tensor].slice != Some(slice));
        true
    }

    /// The next iteration may write to what it is handed, so that must be the loop's own buffer or one that nothing else has.
    fn next_iteration(&mut self, held: Held, carried: Value) -> Verdict {
        let is_same = self.places.are_same(held.place, self.held[&carried].place);
        if !is_same {
            self.unsettled.insert(carried);
        }
        if !is_same || !held.is_direct {
            self.findings.settled.remove(&carried);
        }
        let is_new = self.places.is_allocation(held.place)
            && held.since > self.order.definition(self.ir, carried)
            && held.read_only.is_none();
        match () {
            () if is_same => Verdict::InPlace(InPlace::SameBuffer),
            () if is_new && self.claimed.insert(self.buffers.find(held.buffer)) => Verdict::InPlace(InPlace::NewBuffer),
            () => Verdict::Copy(Reason::OtherBuffer(carried)),
        }
    }

    /// Its destination cannot be copied, so a source that it might overwrite is.
    fn parallel_insertion(&mut self, (op, operand): OperandAt) -> Verdict {
        let ir = self.ir;
        let [source, destination] = [0, 1].map(|operand| self.held[&ir.operand(op, operand)]);
        if operand == 1 {
            self.buffers.note_write(destination.buffer);
            return Verdict::InPlace(InPlace::Shared);
        }
        let insertions = ir.parent(op).into_iter().flat_map(|end| ir.children(end));
        let writers = insertions
            .filter(|&other| self.buffers.are_shared(self.held[&ir.operand(other, 1)].buffer, source.buffer))
            .count();
        let written = self.written_place(op, destination);
        match writers {
            0 => Verdict::InPlace(InPlace::Read),
            1 if self.lies_at(op, written) => Verdict::InPlace(InPlace::Read),
            _ => Verdict::Copy(Reason::Overlap),
        }
    }

    fn settle_loop(&mut self, op: Op) {
        let entries = self.ir.regions(op).iter().filter_map(|&region| self.ir.entry_block(region));
        for argument in entries.flat_map(|block| self.ir.arguments(block)).filter(|it| !self.unsettled.contains(it)) {
            if self.handovers.is_carried(self.ir, &self.order, argument) {
                self.places.settle(self.held[&argument].place);
            }
        }
    }

    fn define_all(&mut self, values: &[Value], describe: fn(&mut Self, Value, usize) -> Held) {
        for (index, &value) in values.iter().enumerate().filter(|&(_, &it)| self.ir.is_tensor(self.ir.ty(it))) {
            let held = describe(self, value, index);
            if self.reads.is_read(value) && !held.is_blank {
                self.buffers.live(held.buffer).push(value);
            }
            self.held.insert(value, held);
        }
    }

    fn allocation(&mut self, since: usize, is_blank: bool) -> Held {
        Held {
            buffer: self.buffers.add(),
            place: self.places.allocation(),
            read_only: None,
            is_blank,
            is_direct: true,
            since,
            slice: None,
        }
    }

    /// A buffer that was there before the function started.
    fn outside(&mut self, read_only: Option<ReadOnly>) -> Held {
        Held { place: self.places.unknown(), read_only, ..self.allocation(0, false) }
    }

    /// A tensor that may be any of these.
    fn either(&mut self, all: &[Held]) -> Option<Held> {
        all.iter().copied().reduce(|a, b| {
            self.buffers.join(a.buffer, b.buffer);
            Held {
                buffer: a.buffer,
                place: if self.places.are_same(a.place, b.place) { a.place } else { self.places.unknown() },
                read_only: a.read_only.or(b.read_only),
                is_blank: a.is_blank && b.is_blank,
                is_direct: a.is_direct && b.is_direct,
                since: a.since.min(b.since),
                slice: a.slice.filter(|_| a.slice == b.slice),
            }
        })
    }

    /// Of the operands that have been handed to it so far.
    fn received(&mut self, receiver: Value) -> Option<Held> {
        let sources: List<_> =
            self.handovers.sources(receiver).iter().filter_map(|at| self.given.get(at).copied()).collect();
        self.either(&sources)
    }

    fn argument(&mut self, argument: Value, index: usize) -> Held {
        let ir = self.ir;
        let owner = ir.owner(argument).unwrap_or(self.scope);
        let carry =
            |places: &mut Places, first: Held| Held { place: places.carried(first.place), is_blank: false, ..first };
        match self.received(argument) {
            Some(first) if self.handovers.is_carried(ir, &self.order, argument) => {
                self.findings.settled.insert(argument);
                carry(&mut self.places, first)
            }
            Some(held) => held,
            None if ir.is(owner, &scf::FORALL) => {
                let output = ir.output_range(owner).start + index - ir.induction_variables(owner).len();
                Held {
                    since: self.order.definition(ir, argument),
                    ..carry(&mut self.places, self.given[&(owner, output)])
                }
            }
            None if !self.setting.calls.contains_key(&owner) => self.outside(Some(ReadOnly::Unconverted(argument))),
            None => {
                let is_refused = argument_attr(ir, owner, index, "bufferization.writable")
                    .and_then(|attr| ir.as_integer(attr))
                    == Some(0);
                self.outside(is_refused.then_some(ReadOnly::Argument(argument)))
            }
        }
    }

    fn result(&mut self, result: Value, index: usize) -> Held {
        let ir = self.ir;
        let op = ir.owner(result).unwrap_or(self.scope);
        let has = |name| ir.attr(op, name).is_some();
        let is_view = || {
            (0..ir.operands(op).len()).any(|operand| {
                self.given.contains_key(&(op, operand))
                    && tensor_use(ir, self.setting, self.summaries, (op, operand)) == TensorUse::View
            })
        };
        match self.setting.converted_callee(ir, op) {
            _ if !self.setting.converts(ir, op) => self.outside(Some(ReadOnly::Unconverted(result))),
            Some(callee) => self.returned(op, &self.summaries[&callee].results[index]),
            None if !ir.outputs(op).is_empty() => {
                Held { is_blank: false, ..self.given[&(op, ir.output_range(op).start + index)] }
            }
            None if is_view() => self.view(op),
            None if let Some(held) = self.received(result) => held,
            None if ir.has(op, Traits::CONSTANT) => self.outside(Some(ReadOnly::Constant(op))),
            None if ir.is(op, &bufferization::TO_TENSOR) && has("restrict") => {
                self.outside((!has("writable")).then_some(ReadOnly::Buffer(op)))
            }
            None => {
                let is_blank = ir.is(op, &tensor::EMPTY)
                    || ir.is(op, &bufferization::ALLOC_TENSOR) && bufferization::copied(ir, op).is_none();
                self.allocation(self.order.start(op), is_blank)
            }
        }
    }

    fn view(&mut self, op: Op) -> Held {
        let ir = self.ir;
        let sources: List<_> =
            (0..ir.operands(op).len()).filter_map(|operand| self.given.get(&(op, operand)).copied()).collect();
        let source = self.either(&sources).expect("a view has a tensor among its operands");
        let types = [ir.operand_type(op, 0), ir.result_type(op)];
        match ir.slice(op) {
            Some(_) if self.copied.contains(&(op, 0)) => source,
            Some(slice) => Held {
                read_only: source.read_only.or(slice.window.may_repeat(ir).then_some(ReadOnly::Repeating(op))),
                place: self.places.slice(ir, source.place, slice),
                slice: Some(op),
                ..source
            },
            None if sources.len() > 1 => source,
            None if ir.is(op, &tensor::CAST) => {
                Held { is_direct: source.is_direct && !ir.is_unranked(types[1]), ..source }
            }
            None => Held {
                place: self.places.reshaped(ir, source.place, types),
                is_direct: source.is_direct && ir.is(op, &tensor::EXPAND_SHAPE),
                ..source
            },
        }
    }

    fn returned(&mut self, call: Op, returned: &Returned) -> Held {
        let results = self.ir.results(call);
        let arguments = returned.arguments.iter().map(|&argument| self.given[&(call, argument)]);
        let shared: List<_> =
            arguments.chain(returned.results.iter().map(|&result| self.held[&results[result]])).collect();
        let held = self.either(&shared).unwrap_or_else(|| self.allocation(self.order.start(call), false));
        let place = match returned.same_as {
            Some(argument) => self.given[&(call, argument)].place,
            None if returned.is_allocation && shared.is_empty() => held.place,
            None => self.places.unknown(),
        };
        // What the callee has not made itself may be the same buffer each time.
        let since = if returned.is_allocation || returned.same_as.is_some() { held.since } else { 0 };
        Held {
            place,
            read_only: held.read_only.or(returned.read_only),
            is_blank: false,
            is_direct: false,
            since,
            slice: None,
            ..held
        }
    }

    fn summary(&mut self) -> Summary {
        let ir = self.ir;
        let arguments = ir.body(self.scope).map(|entry| ir.arguments(entry)).unwrap_or_default();
        let returns: Vec<_> = self.order.ops().filter(|&op| ir.has(op, Traits::RETURN)).collect();
        let count = ir.function_signature(self.scope).1.len();
        let of_result = |result| {
            let all: List<_> = returns.iter().filter_map(|&op| self.given.get(&(op, result)).copied()).collect();
            self.either(&all)
        };
        let results: Vec<_> = (0..count).map(of_result).collect();
        let held: Vec<_> = arguments.iter().map(|argument| self.held.get(argument).copied()).collect();
        let sharers = |all: &[Option<Held>], of: Held| -> List<usize> {
            (0..all.len())
                .filter(|&at| all[at].is_some_and(|it| self.buffers.are_shared(it.buffer, of.buffer)))
                .collect()
        };
        let returned = |(index, result): (usize, &Option<Held>)| {
            result.map_or_else(Returned::default, |result| Returned {
                arguments: sharers(&held, result),
                results: sharers(&results[..index], result),
                same_as: held.iter().position(|it| it.is_some_and(|it| self.places.are_same(it.place, result.place))),
                is_allocation: self.places.is_allocation(result.place),
                read_only: result.read_only,
            })
        };
        let tensor_use = |(&argument, held): (&Value, &Option<Held>)| match (
            held.is_some_and(|it| self.buffers.is_written(it.buffer)),
            self.reads.is_read(argument),
        ) {
            (false, false) => TensorUse::Shape,
            (false, true) => TensorUse::Read,
            (true, false) => TensorUse::Overwrite,
            (true, true) => TensorUse::Update,
        };
        Summary {
            arguments: arguments.iter().zip(&held).map(tensor_use).collect(),
            results: results.iter().enumerate().map(returned).collect(),
        }
    }

    fn add_to(self, all: &mut Findings) {
        let mut tensors: Vec<_> = self.held.keys().copied().collect();
        tensors.shared_sort_by_key(|&tensor| (self.order.definition(self.ir, tensor), tensor));
        let first = all.sharing.len();
        let mut numbers = FxHashMap::default();
        for tensor in tensors {
            let next = first + numbers.len();
            all.sharing.push((tensor, *numbers.entry(self.buffers.find(self.held[&tensor].buffer)).or_insert(next)));
        }
        all.decisions.extend(self.findings.decisions);
        all.idle.extend(self.findings.idle);
        all.settled.extend(self.findings.settled);
    }
}
