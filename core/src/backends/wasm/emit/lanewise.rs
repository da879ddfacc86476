//! Arithmetic on all lanes: a `v128` at a time where there is an instruction, and else lane by lane.
//!
//! A lane says by its own bits whether it is undefined. So moving it needs no care, and only arithmetic has to pass it on.

use super::super::code::{Kind, Operand};
use super::super::runtime::UNDEFINED;
use super::Emitter;
use super::scalars::{instruction, is_bitwise};
use super::values::{Lanes, Number, Repr};
use crate::interpret::{Cast, ScalarOp, UNDEFINED_DIVISOR};
use crate::ir::{FloatFormat, List, Op};

impl Emitter<'_> {
    pub(super) fn lanewise(&mut self, op: Op, scalar_op: ScalarOp) -> Repr {
        let ir = self.ir;
        let ty = self.ir.result_type(op);
        if let Some(result) = self.symbolic(op, scalar_op) {
            return result;
        }
        if scalar_op == ScalarOp::Select && ir.is_scalar(ir.operand_type(op, 0)) {
            return self.select_whole(op);
        }
        let operands: List<_> = ir.operands(op).iter().map(|&operand| self.lanes(operand)).collect();
        let from = self.number(ir.operand_type(op, operands.len() - 1));
        let to = self.number(ty);
        // A select passes on an undefined choice by itself.
        let watched = &operands[..if scalar_op == ScalarOp::Select { 1 } else { operands.len() }];
        let doubtful: List<_> = watched.iter().filter(|operand| operand.is_doubtful).collect();
        let mut lanes = Vec::new();
        for group in self.groups(ty, self.lane_kind(ir.operand_type(op, operands.len() - 1))) {
            let inputs: List<_> = operands.iter().map(|operand| &operand.lanes[group.clone()]).collect();
            let suspects: List<_> = doubtful.iter().map(|operand| &operand.lanes[group.clone()]).collect();
            match (group.len() > 1).then(|| self.packed_group(scalar_op, from, to, &inputs, &suspects)).flatten() {
                Some(results) => lanes.extend(results),
                None => lanes.extend((0..group.len()).map(|lane| {
                    let pick = |groups: &[&[Operand]]| groups.iter().map(|group| group[lane]).collect::<List<_>>();
                    if scalar_op.divides_integers() && operands[1].is_doubtful {
                        let is_undefined = self.is_undefined(inputs[1][lane]);
                        self.trap_if(is_undefined, UNDEFINED_DIVISOR, &[]);
                    }
                    let result = self.on_lanes(scalar_op, from, to, &pick(&inputs));
                    self.unless_undefined(result, to, &pick(&suspects))
                })),
            }
        }
        let may_not_fit = matches!(
            scalar_op,
            ScalarOp::Cast(Cast::FloatToInt | Cast::FloatToUnsigned) | ScalarOp::Shift(_) | ScalarOp::PowI
        ) && self.checks_all();
        Repr::lanes(lanes, may_not_fit || operands.iter().any(|operand| operand.is_doubtful))
    }

    /// The result's lanes for one `v128` of each operand, if SIMD can compute them.
    fn packed_group(
        &mut self,
        scalar_op: ScalarOp,
        from: Number,
        to: Number,
        inputs: &[&[Operand]],
        suspects: &[&[Operand]],
    ) -> Option<Vec<Operand>> {
        let kind = from.kind;
        if from.is_narrow() && !is_bitwise(scalar_op) && scalar_op != ScalarOp::Select {
            return None;
        }
        let skipped = usize::from(scalar_op == ScalarOp::Select);
        let packed: List<Operand> = inputs[skipped..].iter().map(|input| self.pack(input).into()).collect();
        let mut result = match scalar_op {
            ScalarOp::CmpI(predicate) if suspects.is_empty() => {
                return flags(self.compare_packed(predicate, kind, packed[0], packed[1])?, kind);
            }
            ScalarOp::CmpF(predicate) if suspects.is_empty() => {
                return flags(self.compare_floats(predicate, kind, true, packed[0], packed[1]), kind);
            }
            ScalarOp::Select if suspects.is_empty() => {
                wasm!(self, (v128_bitselect {packed[0]} {packed[1]} {self.mask(inputs[0], kind)}))
            }
            _ if let Some(predicate) = scalar_op.choosing_predicate() => {
                wasm!(self, (v128_bitselect {packed[0]} {packed[1]} {self.compare_packed(predicate, kind, packed[0], packed[1])?}))
            }
            ScalarOp::MaximumF | ScalarOp::MinimumF if let Some(clamped) = self.clamped(scalar_op, from, inputs) => {
                clamped
            }
            ScalarOp::Fma if kind == Kind::F32 => self.packed_single_fma([inputs[0], inputs[1], inputs[2]])?.into(),
            ScalarOp::Cast(_) if from == to => packed[0],
            ScalarOp::Cast(Cast::IntToFloat) if kind == Kind::I32 && to.format == Some(FloatFormat::F32) => {
                wasm!(self, (f32x4_convert_i32x4_s {packed[0]}))
            }
            _ => self.pure(instruction(scalar_op, kind, true)?, &packed),
        };
        let equal = code![i32x4_eq, i64x2_eq][kind.bytes() / 8];
        for suspect in suspects {
            let undefined = self.pack(&[UNDEFINED.into(); 2]);
            let suspect = self.pack(suspect);
            result =
                wasm!(self, (v128_bitselect undefined result {self.pure(equal, &[suspect.into(), undefined.into()])}));
        }
        Some(self.unpacked(result, to.kind))
    }

    /// The maximum or minimum with a constant, as in a ReLU. On x86, `max` and `min` take some eight instructions to get
    /// NaNs and zeros right. `pmax` and `pmin` take one, and yield their first operand unless the second beats it.
    fn clamped(&mut self, scalar_op: ScalarOp, number: Number, inputs: &[&[Operand]]) -> Option<Operand> {
        let is_splat = |lanes: &[Operand]| lanes[0].bits().is_some() && lanes.iter().all(|&lane| lane == lanes[0]);
        let side = inputs.iter().position(|lanes| is_splat(lanes))?;
        let bits = inputs[side][0].bits()?;
        let is_double = number.kind == Kind::F64;
        let limit = if is_double { f64::from_bits(bits as u64) } else { f32::from_bits(bits as u32).into() };
        if limit.is_nan() || limit == 0.0 && limit.is_sign_negative() {
            return None;
        }
        let is_maximum = scalar_op == ScalarOp::MaximumF;
        let codes = if is_maximum { code![f32x4_pmax, f64x2_pmax] } else { code![f32x4_pmin, f64x2_pmin] };
        let operands = [1 - side, side].map(|at| self.pack(inputs[at]).into());
        let clamped = self.pure(codes[usize::from(is_double)], &operands);
        if !is_maximum || limit != 0.0 {
            return Some(clamped);
        }
        // Adding 0 turns -0 into 0, and changes nothing else.
        Some(self.pure(instruction(ScalarOp::AddF, number.kind, true)?, &[clamped, operands[1]]))
    }

    /// One condition chooses a whole value, which may be a memref.
    fn select_whole(&mut self, op: Op) -> Repr {
        let ir = self.ir;
        let ty = self.ir.result_type(op);
        let Lanes { lanes: condition, is_doubtful } = self.lanes(ir.operand(op, 0));
        if let Some(known) = condition[0].bits().filter(|_| !is_doubtful) {
            return self.repr(ir.operand(op, if known != 0 { 1 } else { 2 }));
        }
        let choices = [self.repr(ir.operand(op, 1)), self.repr(ir.operand(op, 2)), self.poison(ty)];
        let [first, second, poison] = choices.each_ref().map(|choice| self.flatten(ty, choice));
        let is_undefined = if is_doubtful { self.is_undefined(condition[0]) } else { Operand::FALSE };
        let choose = |at: usize| wasm!(self, (select {poison[at]} (select {first[at]} {second[at]} {condition[0]}) is_undefined));
        let chosen: Vec<_> = (0..first.len()).map(choose).collect();
        let mut result = self.assemble(ty, &mut chosen.into_iter());
        if let Repr::Lanes(result) = &mut result {
            result.is_doubtful =
                is_doubtful || choices[..2].iter().any(|it| matches!(it, Repr::Lanes(it) if it.is_doubtful));
        }
        result
    }
}

/// The `i1` for each lane of a comparison's mask.
fn flags(mask: Operand, kind: Kind) -> Option<Vec<Operand>> {
    let mask = mask.local()?;
    Some((0..kind.lanes() as u8).map(|lane| Operand::Flag(mask, kind, lane)).collect())
}
