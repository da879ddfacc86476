//! Arithmetic on all lanes: a `v128` at a time where there is an instruction, and else lane by lane.
//!
//! A lane says by its own bits whether it is undefined. So moving it needs no care, and only arithmetic has to pass it on.

use super::super::code::{Kind, Operand};
use super::super::runtime::UNDEFINED;
use super::Emitter;
use super::scalars::Operation;
use super::values::{Held, Lanes, Number};
use crate::interpret::UNDEFINED_DIVISOR;
use crate::ir::{List, Op};

impl Emitter<'_> {
    pub(super) fn lanewise(&mut self, op: Op, operation: Operation) -> Held {
        let (ir, ty) = (self.ir, self.ir.result_type(op));
        if let Some(index) = self.symbolic(op, operation) {
            return Held::Index(index);
        }
        if operation == Operation::Select && ir.is_scalar(ir.operand_type(op, 0)) {
            return self.select_whole(op);
        }
        let operands: List<_> = ir.operands(op).iter().map(|&operand| self.lanes(operand)).collect();
        let (from, to) = (self.number(ir.operand_type(op, operands.len() - 1)), self.number(ty));
        // A select passes on an undefined choice by itself.
        let watched = &operands[..if operation == Operation::Select { 1 } else { operands.len() }];
        let doubtful: List<_> = watched.iter().filter(|operand| operand.is_doubtful).collect();
        let mut lanes = Vec::new();
        for group in self.groups(ty, self.lane_kind(ir.operand_type(op, operands.len() - 1))) {
            let inputs: List<_> = operands.iter().map(|operand| &operand.lanes[group.clone()]).collect();
            let suspects: List<_> = doubtful.iter().map(|operand| &operand.lanes[group.clone()]).collect();
            match (group.len() > 1).then(|| self.packed_group(operation, from, to, &inputs, &suspects)).flatten() {
                Some(results) => lanes.extend(results),
                None => lanes.extend((0..group.len()).map(|lane| {
                    let pick = |groups: &[&[Operand]]| groups.iter().map(|group| group[lane]).collect::<List<_>>();
                    if matches!(operation, Operation::Divide(_)) && operands[1].is_doubtful {
                        let is_undefined = self.is_undefined(inputs[1][lane]);
                        self.trap_if(is_undefined, UNDEFINED_DIVISOR, &[]);
                    }
                    let result = self.on_lanes(operation, from, to, &pick(&inputs));
                    self.unless_undefined(result, to, &pick(&suspects))
                })),
            }
        }
        let may_not_fit = operation == Operation::Convert && from.kind.is_float() && self.checks_all();
        Held::lanes(lanes, may_not_fit || operands.iter().any(|operand| operand.is_doubtful))
    }

    /// The result's lanes for one `v128` of each operand, if SIMD can compute them.
    fn packed_group(
        &mut self,
        operation: Operation,
        from: Number,
        to: Number,
        inputs: &[&[Operand]],
        suspects: &[&[Operand]],
    ) -> Option<Vec<Operand>> {
        let kind = from.kind;
        if from.is_narrow() && !matches!(operation, Operation::Bitwise(_) | Operation::Select) {
            return None;
        }
        let skipped = usize::from(operation == Operation::Select);
        let packed: List<Operand> = inputs[skipped..].iter().map(|input| self.pack(input).into()).collect();
        let mut result = match operation {
            Operation::Compare(predicate) if suspects.is_empty() => {
                let mask = self.compare_packed(predicate, kind, packed[0], packed[1])?.local()?;
                return Some((0..kind.lanes() as u8).map(|lane| Operand::Flag(mask, kind, lane)).collect());
            }
            Operation::Select if suspects.is_empty() => {
                wasm!(self, (v128_bitselect {packed[0]} {packed[1]} {self.mask(inputs[0], kind)}))
            }
            Operation::Choose(predicate) => {
                wasm!(self, (v128_bitselect {packed[0]} {packed[1]} {self.compare_packed(predicate, kind, packed[0], packed[1])?}))
            }
            Operation::Convert if from == to => packed[0],
            Operation::Convert if (kind, to.kind) == (Kind::I32, Kind::F32) => {
                wasm!(self, (f32x4_convert_i32x4_s {packed[0]}))
            }
            _ => self.pure(operation.code(kind, true)?, &packed),
        };
        let equal = code![i32x4_eq, i64x2_eq][kind.bytes() / 8];
        for suspect in suspects {
            let (undefined, suspect) = (self.pack(&[UNDEFINED.into(); 2]), self.pack(suspect));
            result =
                wasm!(self, (v128_bitselect undefined result {self.pure(equal, &[suspect.into(), undefined.into()])}));
        }
        Some(self.unpacked(result, to.kind))
    }

    /// One condition chooses a whole value, which may be a memref.
    fn select_whole(&mut self, op: Op) -> Held {
        let (ir, ty) = (self.ir, self.ir.result_type(op));
        let Lanes { lanes: condition, is_doubtful } = self.lanes(ir.operand(op, 0));
        let choices = [self.held(ir.operand(op, 1)), self.held(ir.operand(op, 2)), self.poison(ty)];
        let [first, second, poison] = choices.each_ref().map(|choice| self.flatten(ty, choice));
        let is_undefined = if is_doubtful { self.is_undefined(condition[0]) } else { Operand::FALSE };
        let choose = |at: usize| wasm!(self, (select {poison[at]} (select {first[at]} {second[at]} {condition[0]}) is_undefined));
        let chosen: Vec<_> = (0..first.len()).map(choose).collect();
        let mut result = self.assemble(ty, &mut chosen.into_iter());
        if let Held::Lanes(result) = &mut result {
            result.is_doubtful =
                is_doubtful || choices[..2].iter().any(|it| matches!(it, Held::Lanes(it) if it.is_doubtful));
        }
        result
    }
}
