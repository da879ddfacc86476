//! The numbers that a pattern is tried on, and how a failing set of them is made simpler.

use super::instance::Instance;
use crate::interpret::{Array, Datum};
use crate::ir::Scalar::{self, Float, Int};
use crate::ir::{Attr, Context, Type, TypeKind, element_count};
use fastrand::Rng;

/// Rounds of simplifying each number in turn.
const SHRINKING_ROUNDS: usize = 70;

/// The values at which laws of arithmetic most often fail. For an `i1`, they are all that it has.
fn edges(cx: &Context, ty: Type) -> Vec<Scalar> {
    match cx.integer_bits(ty) {
        Some(1) => vec![Int(0), Int(-1)],
        Some(bits) => [0, 1, -1, 2, i64::MIN >> (64 - bits), i64::MAX >> (64 - bits)].map(Int).into(),
        None => [0.0, -0.0, 1.0, -1.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY].map(Float).into(),
    }
}

/// A float is of modest size, so that what overflows or cancels is not mistaken for a wrong rule.
fn ordinary(cx: &Context, ty: Type, dice: &mut Rng) -> Scalar {
    let number = match (cx.is_float(ty), dice.usize(..4)) {
        (true, 0) => Float(dice.i32(-9..=9).into()),
        (true, 1) => Float(f64::from(dice.i32(-99_999..=99_999)) / 100.0),
        (true, _) => Float(f64::from(dice.i32(-999..=999)) / 100.0),
        (false, 0) => Int(dice.i64(..)),
        (false, 1) => Int(dice.i64(..) >> dice.u32(..64)),
        (false, _) => Int(dice.i64(-40..=40)),
    };
    number.fit(cx.type_kind(ty))
}

fn any(cx: &Context, ty: Type, dice: &mut Rng) -> Scalar {
    let edges = edges(cx, ty);
    if dice.bool() { edges[dice.usize(..edges.len())] } else { ordinary(cx, ty, dice) }
}

fn filled(cx: &Context, ty: Type, mut element: impl FnMut(Type) -> Scalar) -> Datum {
    match cx.shape(ty) {
        None => Datum::Scalar(element(ty)),
        Some(shape) => {
            let elements = (0..element_count(shape).unwrap_or(0)).map(|_| element(cx.element(ty))).collect();
            Array { shape: shape.into(), elements }.into()
        }
    }
}

pub(super) fn as_attr(cx: &Context, datum: &Datum, ty: Type) -> Attr {
    if cx.is_scalar(ty) {
        cx.number_attr(datum.elements()[0], ty)
    } else {
        cx.dense_attr(datum.elements().iter().copied(), ty)
    }
}

/// For a constant in the program. Constraints often ask for a power of two, or for a number that they mention.
pub(super) fn constant(cx: &Context, ty: Type, mentioned: &[f64], dice: &mut Rng) -> Attr {
    let element = cx.element(ty);
    let of =
        |number: f64| if cx.is_float(element) { Float(number) } else { Int(number as i64) }.fit(cx.type_kind(element));
    let only = match (dice.usize(..6), dice.choice(mentioned)) {
        (0, _) => of(2_f64.powi(dice.i32(0..6))),
        (1, _) if !cx.is_float(element) => Int(1 << dice.u32(..64)).fit(cx.type_kind(element)),
        (2 | 3, Some(&number)) => of(number * f64::from(dice.choice([1, 1, -1]).unwrap_or(1))
            + f64::from(dice.choice([0, 0, 1, -1]).unwrap_or(0))),
        _ => any(cx, element, dice),
    };
    let is_splat = dice.usize(..4) > 0;
    as_attr(cx, &filled(cx, ty, |ty| if is_splat { only } else { ordinary(cx, ty, dice) }), ty)
}

/// 1, 2, 3 and so on.
pub(super) fn plain(instance: &Instance) -> Vec<Datum> {
    let cx = &instance.before;
    let mut count = 0;
    let mut next = |ty: Type| {
        count += 1;
        if cx.is_float(ty) { Float(count as f64) } else { Int(count).fit(cx.type_kind(ty)) }
    };
    instance.input_types().iter().map(|&ty| filled(cx, ty, &mut next)).collect()
}

/// Every combination of edge values, if half of `tries` has room for them, and then random ones.
pub(super) fn samples(instance: &Instance, tries: usize, dice: &mut Rng) -> Vec<Vec<Datum>> {
    let cx = &instance.before;
    let types = instance.input_types();
    let edges: Vec<_> = types.iter().map(|&ty| edges(cx, cx.element(ty))).collect();
    let combinations = edges.iter().fold(1_usize, |count, edges| count.saturating_mul(edges.len()));
    let combination = |mut number: usize| {
        let pick = |(&ty, edges): (&Type, &Vec<Scalar>)| {
            let edge = edges[number % edges.len()];
            number /= edges.len();
            filled(cx, ty, |_| edge)
        };
        types.iter().zip(&edges).map(pick).collect::<Vec<_>>()
    };
    if types.iter().all(|&ty| *cx.type_kind(ty) == TypeKind::Integer(1)) && combinations <= tries.max(256) {
        return (0..combinations).map(combination).collect();
    }
    let mut samples = vec![plain(instance)];
    match combinations <= (tries / 2).max(50) {
        true => samples.extend((0..combinations).map(combination)),
        false => samples.extend((0..tries / 2).map(|_| combination(dice.usize(..combinations)))),
    }
    // A comparison goes wrong only at or beside its constant.
    for near in neighbours(instance) {
        let mut draw = |ty| {
            if cx.is_float(ty) == matches!(near, Float(_)) {
                near.fit(cx.type_kind(ty))
            } else {
                ordinary(cx, ty, dice)
            }
        };
        samples.push(types.iter().map(|&ty| filled(cx, ty, &mut draw)).collect());
    }
    for round in 0..tries.div_ceil(2) {
        let draw = if round % 2 == 0 { ordinary } else { any };
        samples.push(types.iter().map(|&ty| filled(cx, ty, |ty| draw(cx, ty, dice))).collect());
    }
    samples
}

/// The constants of both sides, and the numbers next to them.
fn neighbours(instance: &Instance) -> Vec<Scalar> {
    let sides = [Some(&instance.before), instance.after.as_ref().ok()].into_iter().flatten();
    let attrs = sides.flat_map(|ir| ir.all_ops().into_iter().flat_map(|op| ir.attrs(op)));
    let around = |number| match number {
        Int(number) => [0, 1, -1].map(|step| Int(number.wrapping_add(step))),
        Float(number) => [0.0, 1.0, -1.0].map(|step| Float(number + step)),
        Scalar::Undefined => [Int(0); 3],
    };
    attrs.filter_map(|&(_, attr)| instance.before.as_splat(attr)).flat_map(around).collect()
}

/// Floats so great or so small that most arithmetic on them leaves the range of their type.
pub(super) fn extremes(instance: &Instance) -> [Vec<Datum>; 2] {
    let cx = &instance.before;
    let extreme = |ty, of_f32: f32, of_f64| match cx.type_kind(ty) {
        TypeKind::F16 => Float(if of_f32 > 1.0 { 6e4 } else { 6e-8 }).fit(&TypeKind::F16),
        TypeKind::BF16 => Float(f64::from(of_f32).max(1e-40)).fit(&TypeKind::BF16),
        TypeKind::F32 => Float(of_f32.into()),
        TypeKind::F64 => Float(of_f64),
        kind => Int(1).fit(kind),
    };
    [(3e38, 1e308), (1e-45, 5e-324)].map(|(of_f32, of_f64)| {
        instance.input_types().iter().map(|&ty| filled(cx, ty, |ty| extreme(ty, of_f32, of_f64))).collect()
    })
}

/// How hard the numbers are to read.
pub(super) fn cost(data: &[Datum]) -> usize {
    data.iter().flat_map(Datum::elements).map(|&number| 1 + number_cost(number)).sum()
}

fn number_cost(number: Scalar) -> usize {
    let of_whole = |size: u64, is_negative: bool| {
        2 * (size.checked_ilog2().map_or(0, |log| log as usize + 1)) + usize::from(is_negative)
    };
    match number {
        Int(number) => of_whole(number.unsigned_abs(), number < 0),
        Float(number) if number == 0.0 && number.is_sign_negative() => 25,
        Float(number) if !number.is_finite() => 30 + usize::from(number < 0.0),
        Float(number) => {
            of_whole(number.abs() as u64, number.is_sign_negative()) + if number.fract() == 0.0 { 0 } else { 20 }
        }
        Scalar::Undefined => 0,
    }
}

/// Replaces numbers by simpler ones for as long as the inputs still fail.
pub(super) fn shrink(
    instance: &Instance,
    mut inputs: Vec<Datum>,
    mut fails: impl FnMut(&[Datum]) -> bool,
) -> Vec<Datum> {
    let cx = &instance.before;
    for _ in 0..SHRINKING_ROUNDS {
        let before = cost(&inputs);
        for (input, &ty) in instance.input_types().iter().enumerate() {
            for at in 0..inputs[input].elements().len() {
                let old = inputs[input].elements()[at];
                let candidates = simpler(old).into_iter().map(|number| number.fit(cx.type_kind(cx.element(ty))));
                for number in candidates.filter(|&number| number_cost(number) < number_cost(old)) {
                    let mut elements = inputs[input].elements().to_vec();
                    elements[at] = number;
                    let mut elements = elements.into_iter();
                    let mut tried = inputs.clone();
                    tried[input] = filled(cx, ty, |_| elements.next().unwrap_or(number));
                    if fails(&tried) {
                        inputs = tried;
                        break;
                    }
                }
            }
        }
        if cost(&inputs) == before {
            break;
        }
    }
    inputs
}

fn simpler(number: Scalar) -> Vec<Scalar> {
    match number {
        Int(number) => [0, 1, -1, 2, -2, 3, -3, number.wrapping_abs(), number / 2].map(Int).into(),
        Float(number) => {
            [0.0, 1.0, -1.0, 2.0, 3.0, number.trunc(), number.abs(), (number / 2.0).trunc(), -0.0].map(Float).into()
        }
        Scalar::Undefined => Vec::new(),
    }
}
