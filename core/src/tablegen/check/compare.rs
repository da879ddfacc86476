//! Runs both sides of a rewrite on the same inputs, and judges what they give.
//!
//! The result may be more defined than the original, and never less: where the original traps or gives poison,
//! anything will do. A flag such as `nsw` or `nnan` makes an op give poison when its promise is broken.

use super::instance::Instance;
use crate::interpret::{self, Datum, ScalarOp, Shift, Trap, Watcher, unsigned};
use crate::ir::Scalar::{self, Float, Int, Undefined};
use crate::ir::signature::IS_EXACT;
use crate::ir::{Ir, List, Op, TypeKind, Value};
use cranelift_entity::SecondaryMap;

/// Of one run.
const MOST_STEPS: u64 = 20_000;
/// Results that differ by less than this share of the largest number in the run differ by rounding alone.
const HALF_TOLERANCE: f64 = 3e-2;
const F32_TOLERANCE: f64 = 1e-4;
const F64_TOLERANCE: f64 = 1e-10;

#[derive(PartialEq)]
pub(super) enum Comparison {
    Same,
    Rounding,
    Different,
    /// The original has no result to compare with, for this reason.
    Undefined(String),
}

pub(super) struct Outcome {
    pub output: String,
    pub results: Result<List<Datum>, Trap>,
    /// Of any finite float that came up.
    largest: f64,
    /// That of the narrowest float.
    tolerance: f64,
}

pub(super) fn compare(instance: &Instance, inputs: &[Datum], work_left: &mut u64) -> Comparison {
    let Ok(rewritten) = &instance.after else { return Comparison::Different };
    if *work_left == 0 {
        return Comparison::Undefined("it takes too long".into());
    }
    let before = run(&instance.before, instance.function, inputs, work_left);
    let wanted = match &before.results {
        Ok(results) => results,
        Err(trap) => return Comparison::Undefined(trap.clone()),
    };
    let after = run(rewritten, instance.function, inputs, work_left);
    let got = match &after.results {
        Ok(results) if before.output == after.output => results,
        Err(trap) if trap.ends_with(" steps") => return Comparison::Undefined(trap.clone()),
        _ => return Comparison::Different,
    };
    let shape = |datum: &Datum| if let Datum::Array(array) = datum { array.shape.clone() } else { Vec::new() };
    if wanted.iter().zip(got).any(|(a, b)| shape(a) != shape(b)) {
        return Comparison::Different;
    }
    let tolerance = before.largest.max(after.largest) * before.tolerance;
    let ir = &instance.before;
    let ignores_signs = ir.children(instance.function).any(|op| has_flag(ir, op, "nsz"));
    let mut verdict = Comparison::Same;
    for pair in wanted.iter().zip(got).flat_map(|(a, b)| a.elements().iter().zip(b.elements())) {
        match pair {
            (Undefined, _) => {}
            (Int(a), Int(b)) if a == b => {}
            (Float(a), Float(b))
                if a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan() || a == b && ignores_signs => {}
            (Float(a), Float(b)) if a != b && (a - b).abs() <= tolerance => verdict = Comparison::Rounding,
            _ => return Comparison::Different,
        }
    }
    verdict
}

pub(super) fn run(ir: &Ir, function: Op, inputs: &[Datum], work_left: &mut u64) -> Outcome {
    let mut recorder = Recorder(SecondaryMap::new());
    let call = interpret::call(ir, function, inputs.into(), MOST_STEPS, &mut recorder);
    *work_left = work_left.saturating_sub(20 + call.steps);
    let values = &recorder.0;
    let poisoned = poisoned_op(ir, function, values);
    let results = call.results.and_then(|results| match poisoned {
        Some(op) => Err(format!("`{}` gives poison, as its flags promise what does not hold", ir.op_name(op))),
        None => Ok(results),
    });
    let size = |number: &Scalar| {
        if let Float(number) = number { Some(number.abs()).filter(|it| it.is_finite()) } else { None }
    };
    let largest = values.values().flat_map(Datum::elements).filter_map(size).fold(0.0, f64::max);
    let tolerance_of = |value| match ir.type_kind(ir.element(ir.ty(value))) {
        TypeKind::F16 | TypeKind::BF16 => HALF_TOLERANCE,
        TypeKind::F32 => F32_TOLERANCE,
        _ => F64_TOLERANCE,
    };
    let tolerance = ir.value_slots().map(tolerance_of).fold(F64_TOLERANCE, f64::max);
    Outcome { output: call.output, results, largest, tolerance }
}

struct Recorder(SecondaryMap<Value, Datum>);

impl Watcher for Recorder {
    fn on_value(&mut self, value: Value, datum: &Datum, _: Option<Op>) {
        self.0[value] = datum.clone();
    }
}

/// One whose result is still used.
fn poisoned_op(ir: &Ir, function: Op, values: &SecondaryMap<Value, Datum>) -> Option<Op> {
    ir.children(function).find(|&op| {
        let Some(scalar_op) = ir.scalar_op(op).filter(|_| !ir.attrs(op).is_empty() && ir.is_used(ir.result(op))) else {
            return false;
        };
        let bits = ir.integer_bits(ir.element(ir.result_type(op))).unwrap_or(64);
        let involved: List<_> =
            ir.operands(op).iter().copied().chain(ir.results(op)).map(|it| values[it].elements()).collect();
        (0..involved[involved.len() - 1].len()).any(|lane| {
            let numbers: List<_> = involved.iter().filter_map(|all| all.get(lane).or(all.first()).copied()).collect();
            breaks_promise(ir, op, scalar_op, &numbers, bits)
        })
    })
}

/// `numbers` are its operands, and then its result.
fn breaks_promise(ir: &Ir, op: Op, scalar_op: ScalarOp, numbers: &[Scalar], bits: u32) -> bool {
    let any_float =
        |test: fn(f64) -> bool| numbers.iter().any(|number| matches!(*number, Float(number) if test(number)));
    let &[Int(a), Int(b), Int(result)] = numbers else {
        return has_flag(ir, op, "nnan") && any_float(f64::is_nan)
            || has_flag(ir, op, "ninf") && any_float(f64::is_infinite);
    };
    let wraps = |widen: &dyn Fn(i64) -> i128| {
        let exact = match scalar_op {
            ScalarOp::AddI => widen(a).checked_add(widen(b)),
            ScalarOp::SubI => widen(a).checked_sub(widen(b)),
            ScalarOp::MulI => widen(a).checked_mul(widen(b)),
            _ => widen(a).checked_mul(1 << unsigned(b, bits).min(64)),
        };
        exact != Some(widen(result))
    };
    let drops_bits = || match scalar_op {
        ScalarOp::Shift(Shift::RightSigned | Shift::RightUnsigned) => u64::from(a.trailing_zeros()) < unsigned(b, bits),
        _ => unsigned(result.wrapping_mul(b), bits) != unsigned(a, bits),
    };
    has_flag(ir, op, "nsw") && wraps(&i128::from)
        || has_flag(ir, op, "nuw") && wraps(&|number| unsigned(number, bits).into())
        || ir.attr(op, IS_EXACT).is_some() && drops_bits()
}

fn has_flag(ir: &Ir, op: Op, flag: &str) -> bool {
    let flags = |&(_, attr): &(_, _)| ir.as_keyword(attr, "arith.fastmath").or(ir.as_keyword(attr, "arith.overflow"));
    ir.attrs(op).iter().filter_map(flags).any(|flags| flags == "fast" || flags.contains(flag))
}
