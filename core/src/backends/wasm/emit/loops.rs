//! Counted loops, and the values that they carry.

use super::super::code::{Instr, Kind, Label, Local, Operand};
use super::super::linear::Linear;
use super::Emitter;
use super::values::Repr;
use crate::dialects::loop_syntax::iv_name;
use crate::ir::{List, Op, Type};

/// A loop whose body is being emitted.
pub(super) struct Counted {
    pub iv: Local,
    again: Label,
    upper: Linear,
    step: Linear,
    /// Whether the induction variable cannot wrap on the step past the last iteration.
    is_tame: bool,
    is_guarded: bool,
}

impl Emitter<'_> {
    /// The step must be positive if there is any iteration.
    pub(super) fn open_loop(&mut self, lower: &Linear, upper: &Linear, step: &Linear, is_unsigned: bool) -> Counted {
        let has_iteration = match is_unsigned {
            true => wasm!(self, (i64_lt_u {self.value(lower)} {self.value(upper)})),
            false => self.less(lower, upper),
        };
        let is_guarded = has_iteration != Operand::TRUE;
        if is_guarded {
            self.open(Instr::If, &[has_iteration]);
        }
        // A bound that may wrap is of use to proofs only as the local that holds it.
        let [lower, upper] = [lower, upper].map(|bound| match self.never_wraps(bound) {
            true => bound.clone(),
            false => self.opaque(bound),
        });
        let start = self.value(&lower);
        let iv = self.local(Kind::I64);
        let again = self.label();
        self.set(iv, start);
        self.open(Instr::Loop(again), &[]);
        self.adopt(iv);
        let gap = match (upper.plus(&lower, -1).as_constant(), step.as_constant()) {
            (Some(length @ 1..), Some(step @ 1..)) if !is_guarded => (length - 1) % step + 1,
            _ => 1,
        };
        if !is_unsigned {
            self.bound_iv(iv, lower, upper.constant.checked_sub(gap).map(|_| upper.shifted(-gap)));
        }
        let most = self.range(&iv.into()).1.saturating_add(self.range(step).1);
        let is_tame = !is_unsigned && most <= i64::MAX.into() && self.never_wraps(step);
        Counted { iv, again, upper, step: step.clone(), is_tame, is_guarded }
    }

    pub(super) fn close_loop(&mut self, counted: Counted) {
        let Counted { iv, again, upper, step, is_tame, is_guarded } = counted;
        let upper = self.value(&upper);
        let step = self.value(&step);
        let has_room = (!is_tame).then(|| wasm!(self, (i64_gt_u (i64_sub upper iv) step)));
        let next = self.read(Instr::Plain(code![i64_add]), Kind::I64, &[iv.into(), step]);
        self.set(iv, next);
        let goes_on =
            has_room.unwrap_or_else(|| self.read(Instr::Plain(code![i64_lt_s]), Kind::I32, &[iv.into(), upper]).into());
        self.statement(Instr::BrIf(again), &[goes_on]);
        self.close();
        if is_guarded {
            self.close();
        }
    }

    /// Loops from 0 to each extent, and their induction variables.
    pub(super) fn open_nest(&mut self, extents: &[Linear]) -> (Vec<Counted>, List<Linear>) {
        let mut open = |(depth, extent)| {
            let counted = self.open_loop(&0.into(), extent, &1.into(), false);
            self.word(counted.iv, &iv_name(depth));
            counted
        };
        let nest: Vec<_> = extents.iter().enumerate().map(&mut open).collect();
        let point = nest.iter().map(|counted| counted.iv.into()).collect();
        (nest, point)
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

    /// What the locals hold at the start of each iteration of the innermost open loop.
    pub(super) fn carried(&mut self, types: &[Type], carried: &[Local]) -> Vec<Repr> {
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
}
