//! The structured control flow of `scf`, which stays structured.

use super::super::code::{Instr, Operand};
use super::super::linear::Linear;
use super::Emitter;
use super::values::{Number, Repr};
use crate::dialects::scf;
use crate::interpret;
use crate::ir::{Op, Value};

impl Emitter<'_> {
    pub(super) fn for_loop(&mut self, op: Op) {
        let ir = self.ir;
        let types = self.ir.types(&self.ir.results(op));
        let number = self.number(ir.operand_type(op, 0));
        let is_unsigned = scf::is_unsigned(ir, op);
        let [lower, upper, step] = self.loop_range(op, number, is_unsigned);
        let initial = self.flatten_values(ir.segment(op, 3));
        let carried = self.carry(&types, &initial);

        let counted = self.open_loop(&lower, &upper, &step, is_unsigned);
        let iv = match number == Number::INDEX {
            true => Repr::Index(counted.iv.into()),
            false => Repr::lanes([self.convert_integer(counted.iv.into(), Number::INDEX, number)], false),
        };
        let arguments = [vec![iv], self.carried(&types, &carried)].concat();
        let yielded = self.inline(ir.body(op), arguments);
        let yielded = self.flatten_all(&types, &yielded);
        self.assign(&carried, &yielded);
        self.close_loop(counted);
        self.define_results(op, &carried);
    }

    fn loop_range(&mut self, op: Op, number: Number, is_unsigned: bool) -> [Linear; 3] {
        let [lower, upper, step] = [0, 1, 2].map(|slot| {
            let signed = self.index(self.ir.operand(op, slot));
            if !is_unsigned || number.bits == 64 {
                return signed;
            }
            let unsigned = wasm!(self, (i64_and {self.value(&signed)} {interpret::unsigned(-1, number.bits) as i64}));
            self.linear(unsigned)
        });
        let has_iteration = match is_unsigned {
            true => wasm!(self, (i64_lt_u {self.value(&lower)} {self.value(&upper)})),
            false => self.less(&lower, &upper),
        };
        self.check_step(&step, has_iteration, is_unsigned);
        [lower, upper, step]
    }

    pub(super) fn conditional(&mut self, op: Op) {
        let ir = self.ir;
        let types = self.ir.types(&self.ir.results(op));
        let condition = self.decisive(ir.operand(op, 0));
        let results = self.slots(&types);
        self.open(Instr::If, &[condition]);
        for (branch, &region) in ir.regions(op).iter().enumerate() {
            let Some(block) = ir.entry_block(region) else { continue };
            if branch > 0 {
                self.statement(Instr::Else, &[]);
            }
            let yielded = self.inline(Some(block), Vec::new());
            let yielded = self.flatten_all(&types, &yielded);
            self.assign(&results, &yielded);
        }
        self.close();
        self.define_from(&ir.results(op), &results);
    }

    pub(super) fn index_switch(&mut self, op: Op) {
        let ir = self.ir;
        let types = ir.types(&ir.results(op));
        let results = self.slots(&types);
        self.switch(ir.operand(op, 0), ir.integers(op, scf::CASES), |e, way| {
            let yielded = e.inline(ir.entry_block(ir.regions(op)[way]), Vec::new());
            let yielded = e.flatten_all(&types, &yielded);
            e.assign(&results, &yielded);
        });
        self.define_from(&ir.results(op), &results);
    }

    /// A chain of `if`s. Way 0 is the default, and each other is that of a case.
    pub(super) fn switch(&mut self, flag: Value, cases: &[i64], mut take: impl FnMut(&mut Self, usize)) {
        let flag = self.index(flag);
        for (case, &value) in cases.iter().enumerate() {
            let is_equal = wasm!(self, (i64_eq {self.value(&flag)} value));
            self.open(Instr::If, &[is_equal]);
            take(self, case + 1);
            self.statement(Instr::Else, &[]);
        }
        take(self, 0);
        cases.iter().for_each(|_| self.close());
    }

    pub(super) fn while_loop(&mut self, op: Op) {
        let ir = self.ir;
        let types = ir.types(ir.operands(op));
        let result_types = ir.types(&ir.results(op));
        let [Some(before), after] = [0, 1].map(|region| ir.entry_block(ir.regions(op)[region])) else { return };
        let initial = self.flatten_values(ir.operands(op));
        let carried = self.carry(&types, &initial);
        let results = self.slots(&result_types);
        let done = self.label();
        let again = self.label();
        self.open(Instr::Block(done), &[]);
        self.open(Instr::Loop(again), &[]);
        let arguments = self.carried(&types, &carried);
        let forwarded = self.inline(Some(before), arguments).split_off(1);
        let condition = ir.last_op(before).map_or(Operand::FALSE, |end| self.decisive(ir.operand(end, 0)));
        let is_done = wasm!(self, (i32_eqz condition));
        let last = self.flatten_all(&result_types, &forwarded);
        self.assign(&results, &last);
        self.statement(Instr::BrIf(done), &[is_done]);
        let yielded = self.inline(after, forwarded);
        let yielded = self.flatten_all(&types, &yielded);
        self.assign(&carried, &yielded);
        self.statement(Instr::Br(again), &[]);
        self.close();
        self.close();
        self.define_from(&ir.results(op), &results);
    }
}
