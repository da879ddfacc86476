//! Counted loops: one at a time, and the nests of `scf.parallel` and of linalg ops.

use super::super::code::{Instr, Kind, Label, Local, Operand};
use super::super::linear::Linear;
use super::Emitter;
use super::unroll::constant_turns;
use super::values::Held;
use crate::dialects::linalg;
use crate::dialects::loop_syntax::counter_name;
use crate::ir::{Block, List, Op, Structure, Type};

/// A loop whose body is being emitted.
pub(super) struct Counted {
    pub counter: Local,
    again: Label,
    upper: Linear,
    pub step: Linear,
    /// Whether the counter cannot wrap on the step past the last turn.
    is_tame: bool,
    is_guarded: bool,
    outer_turns: i64,
}

impl Emitter<'_> {
    /// The step must be positive if there is any turn.
    pub(super) fn open_loop(&mut self, lower: &Linear, upper: &Linear, step: &Linear, is_unsigned: bool) -> Counted {
        let outer_turns = self.turns;
        self.turns = outer_turns.saturating_mul(constant_turns(&[lower, upper, step].map(Linear::clone)).unwrap_or(1));
        let has_turn = match is_unsigned {
            true => wasm!(self, (i64_lt_u {self.value(lower)} {self.value(upper)})),
            false => self.less(lower, upper),
        };
        let is_guarded = has_turn != Operand::TRUE;
        if is_guarded {
            self.open(Instr::If, &[has_turn]);
        }
        // A bound that may wrap is of use to proofs only as the local that holds it.
        let [lower, upper] = [lower, upper].map(|bound| match self.never_wraps(bound) {
            true => bound.clone(),
            false => self.opaque(bound),
        });
        let (start, counter, again) = (self.value(&lower), self.local(Kind::I64), self.label());
        self.set(counter, start);
        self.open(Instr::Loop(again), &[]);
        self.adopt(counter);
        let gap = match (upper.plus(&lower, -1).as_constant(), step.as_constant()) {
            (Some(length @ 1..), Some(step @ 1..)) if !is_guarded => (length - 1) % step + 1,
            _ => 1,
        };
        if !is_unsigned {
            self.bound_counter(counter, lower, upper.constant.checked_sub(gap).map(|_| upper.shifted(-gap)));
        }
        let most = self.range(&counter.into()).1.saturating_add(self.range(step).1);
        let is_tame = !is_unsigned && most <= i64::MAX.into() && self.never_wraps(step);
        Counted { counter, again, upper, step: step.clone(), is_tame, is_guarded, outer_turns }
    }

    pub(super) fn close_loop(&mut self, counted: Counted) {
        let Counted { counter, again, upper, step, is_tame, is_guarded, outer_turns } = counted;
        self.turns = outer_turns;
        let (upper, step) = (self.value(&upper), self.value(&step));
        let has_room = (!is_tame).then(|| wasm!(self, (i64_gt_u (i64_sub upper counter) step)));
        let next = self.read(Instr::Plain(code![i64_add]), Kind::I64, &[counter.into(), step]);
        self.set(counter, next);
        let goes_on = has_room
            .unwrap_or_else(|| self.read(Instr::Plain(code![i64_lt_s]), Kind::I32, &[counter.into(), upper]).into());
        self.act(Instr::BrIf(again), &[goes_on]);
        self.close();
        if is_guarded {
            self.close();
        }
    }

    /// Loops from 0 to each extent, and their counters.
    pub(super) fn open_nest(&mut self, extents: &[Linear]) -> (Vec<Counted>, List<Linear>) {
        let mut open = |(depth, extent)| {
            let counted = self.open_loop(&0.into(), extent, &1.into(), false);
            self.word(counted.counter, &counter_name(depth));
            counted
        };
        let nest: Vec<_> = extents.iter().enumerate().map(&mut open).collect();
        let point = nest.iter().map(|counted| counted.counter.into()).collect();
        (nest, point)
    }

    pub(super) fn close_nest(&mut self, nest: Vec<Counted>) {
        nest.into_iter().rev().for_each(|counted| self.close_loop(counted));
    }

    pub(super) fn check_step(&mut self, step: &Linear, matters: Operand, is_unsigned: bool) {
        let is_wrong = if is_unsigned { wasm!(self, (i64_eqz {self.value(step)})) } else { self.less(step, &1.into()) };
        let has_failed = wasm!(self, (i32_and is_wrong matters));
        self.trap_if(has_failed, "a loop's step must be positive, but this one is {}", &[std::slice::from_ref(step)]);
    }

    /// Locals that start with these operands.
    pub(super) fn carry(&mut self, types: &[Type], initial: &[Operand]) -> Vec<Local> {
        let carried = self.slots(types);
        self.assign(&carried, initial);
        carried
    }

    /// What the locals hold at the start of each turn of the innermost open loop.
    pub(super) fn carried(&mut self, types: &[Type], carried: &[Local]) -> Vec<Held> {
        carried.iter().for_each(|&local| self.adopt(local));
        self.assemble_all(types, carried)
    }

    /// Makes copies of what a loop carried the op's results, so that nothing computed inside is taken to hold for them.
    pub(super) fn define_results(&mut self, op: Op, carried: &[Local]) {
        let mut copy = |&local: &Local| {
            let kind = self.kind(local.into());
            self.read(Instr::Copy, kind, &[local.into()])
        };
        let copies: Vec<_> = carried.iter().map(&mut copy).collect();
        self.define_from(&self.ir.results(op), &copies);
    }

    pub(super) fn parallel_loop(&mut self, op: Op) {
        let (ir, types) = (self.ir, self.ir.types(&self.ir.results(op)));
        let [lower, upper, steps] = [0, 1, 2].map(|slot| self.indices(ir.segment(op, slot)));
        steps.iter().for_each(|step| self.check_step(step, Operand::TRUE, false));
        let initial = self.flatten_values(ir.segment(op, 3));
        let carried = self.carry(&types, &initial);
        let nest: Vec<_> =
            (0..steps.len()).map(|dim| self.open_loop(&lower[dim], &upper[dim], &steps[dim], false)).collect();
        let so_far = self.carried(&types, &carried);
        let terms = self.inline(ir.body(op), nest.iter().map(|counted| Held::Index(counted.counter.into())).collect());
        let combiners = ir.children(op).last().into_iter().flat_map(|reduce| ir.blocks_in(reduce));
        let combine = |(combiner, (so_far, term))| self.inline(Some(combiner), vec![so_far, term]);
        let combined: Vec<_> = combiners.zip(so_far.into_iter().zip(terms)).flat_map(combine).collect();
        let combined = self.flatten_all(&types, &combined);
        self.assign(&carried, &combined);
        self.close_nest(nest);
        self.define_results(op, &carried);
    }

    /// A linalg op, as the plain loops that it stands for.
    pub(super) fn structured(&mut self, op: Op) {
        let (ir, operands) = (self.ir, self.ir.operands(op));
        let (Some(structure), Some(body)) = (ir.structure(op), ir.body(op)) else { return };
        let sources = (0..structure.depth()).map(|counter| structure.extent_source(counter));
        let extents: List<_> =
            sources.map(|(operand, dim)| self.memref(operands[operand]).sizes[dim].clone()).collect();
        for (counter, extent) in extents.iter().enumerate() {
            for (operand, dim) in structure.spanned_by(counter).skip(1) {
                let sizes = [extent.clone(), self.memref(operands[operand]).sizes[dim].clone()];
                let differs = self.differs(&sizes[0], &sizes[1]);
                self.trap_if(differs, &structure.size_mismatch(counter, (operand, dim), [&"{}"; 2]), &[&sizes]);
            }
        }
        let Some((last, outer)) = extents.split_last() else { return self.payload(op, &structure, body, List::new()) };
        let (nest, outer_point) = self.open_nest(outer);
        self.repeat(&[0.into(), last.clone(), 1.into()], body, |emitter, counter| {
            if let [(local, _)] = counter.terms[..] {
                emitter.word(local, &counter_name(outer.len()));
            }
            emitter.payload(op, &structure, body, outer_point.iter().cloned().chain([counter]).collect());
        });
        self.close_nest(nest);
    }

    /// What a linalg op does at one point.
    fn payload(&mut self, op: Op, structure: &Structure, body: Block, point: List<Linear>) {
        let (ir, operands) = (self.ir, self.ir.operands(op));
        let mut elements = Vec::new();
        for ((&operand, argument), map) in operands.iter().zip(ir.arguments(body)).zip(&structure.maps) {
            elements.push(match ir.is_memref(ir.ty(operand)) {
                true if ir.is_used(argument) => {
                    let (memref, index) = (self.memref(operand), self.evaluate(map, &point));
                    self.load_element(&memref, &index)
                }
                true => self.poison(ir.ty(argument)),
                false => self.held(operand),
            });
        }
        self.points.insert(op, point.clone());
        for (output, element) in ir.segment_range(op, 1).zip(self.inline(Some(body), elements)) {
            let (memref, index) = (self.memref(operands[output]), self.evaluate(&structure.maps[output], &point));
            self.store_element(&memref, &index, &element);
        }
    }

    pub(super) fn linalg_index(&mut self, op: Op) -> Option<Held> {
        let point = self.ir.ancestors(op).find_map(|outer| self.points.get(&outer))?;
        point.get(linalg::counter_of(self.ir, op)).cloned().map(Held::Index)
    }
}
