//! Indices as sums of multiples of locals. Kept so, an address can be added up from the outermost loop inwards, and most
//! bounds checks can be proved needless.

use super::builder::Builder;
use super::code::{Kind, Local, Operand};
use crate::ir::List;
use crate::sort::SharedSort;

/// How many bounds one proof may try.
const PROOF_STEPS: u32 = 64;

/// It wraps on overflow, as `index` does.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Linear {
    /// Sorted by local, with no factor of 0.
    pub terms: List<(Local, i64)>,
    pub constant: i64,
}

impl From<i64> for Linear {
    fn from(constant: i64) -> Linear {
        Linear { terms: List::new(), constant }
    }
}

impl From<Local> for Linear {
    fn from(local: Local) -> Linear {
        Linear { terms: List::from_slice(&[(local, 1)]), constant: 0 }
    }
}

impl Linear {
    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn shifted(&self, amount: i64) -> Linear {
        Linear { terms: self.terms.clone(), constant: self.constant.wrapping_add(amount) }
    }

    /// `self + other * factor`
    pub fn plus(&self, other: &Linear, factor: i64) -> Linear {
        let mut sum = self.shifted(other.constant.wrapping_mul(factor));
        for &(local, weight) in &other.terms {
            match sum.terms.binary_search_by_key(&local, |term| term.0) {
                Ok(at) => sum.terms[at].1 = sum.terms[at].1.wrapping_add(weight.wrapping_mul(factor)),
                Err(at) => sum.terms.insert(at, (local, weight.wrapping_mul(factor))),
            }
        }
        sum.terms.retain(|term| term.1 != 0);
        sum
    }

    pub fn times(&self, factor: i64) -> Linear {
        Linear::default().plus(self, factor)
    }

    /// As [`Linear::plus`], unless a number in it would wrap.
    fn plus_exactly(&self, other: &Linear, factor: i64) -> Option<Linear> {
        let own = |local| self.terms.iter().find(|term| term.0 == local).map_or(0, |term| term.1);
        let pairs = other.terms.iter().map(|&(local, weight)| (own(local), weight));
        let fits = |(own, weight): (i64, i64)| weight.checked_mul(factor).and_then(|it| it.checked_add(own)).is_some();
        pairs.chain([(self.constant, other.constant)]).all(fits).then(|| self.plus(other, factor))
    }
}

/// What holds of an `i64` local wherever it can be read. Its bounds name only older locals, and do not wrap.
#[derive(Clone)]
pub(super) struct Bounds {
    pub range: (i64, i64),
    pub lower: Vec<Linear>,
    pub upper: Vec<Linear>,
}

impl Builder {
    pub fn linear(&mut self, operand: Operand) -> Linear {
        match self.extracted(operand) {
            Operand::Local(local) => local.into(),
            constant => constant.bits().unwrap_or(0).into(),
        }
    }

    /// Computes the sum as an `i64`.
    pub fn value(&mut self, linear: &Linear) -> Operand {
        self.add_up(0_i64.into(), linear)
    }

    /// Adds the terms to `start`, in its kind. Those of outer loops come first, so that their sum is hoisted.
    fn add_up(&mut self, start: Operand, linear: &Linear) -> Operand {
        let kind = self.kind(start);
        let add = code![i32_add, i64_add][kind as usize];
        let multiply = code![i32_mul, i64_mul][kind as usize];
        let mut terms = List::from_slice(&[start]);
        for &(local, factor) in &linear.terms {
            let term = if kind == Kind::I32 { wasm!(self, (i32_wrap_i64 local)) } else { local.into() };
            terms.push(self.pure(multiply, &[term, Operand::from_bits(kind, factor)]));
        }
        terms.push(Operand::from_bits(kind, linear.constant));
        terms.shared_sort_by_key(|&term| self.home(term));
        terms.into_iter().reduce(|sum, term| self.pure(add, &[sum, term])).unwrap_or(start)
    }

    /// An address, and the offset for the load or store. `base` must be an address itself.
    pub fn address(&mut self, base: Operand, bytes: &Linear) -> (Operand, u32) {
        // An instruction adds its offset without wrapping, so the rest must not be negative.
        let varying = Linear { constant: 0, ..bytes.clone() };
        match u32::try_from(bytes.constant) {
            Ok(offset) if offset <= super::runtime::HEADER || self.range(&varying).0 >= 0 => {
                (self.add_up(base, &varying), offset)
            }
            _ => (self.add_up(base, bytes), 0),
        }
    }

    pub fn product(&mut self, a: &Linear, b: &Linear) -> Linear {
        match (a.as_constant(), b.as_constant()) {
            (Some(factor), _) => b.times(factor),
            (_, Some(factor)) => a.times(factor),
            _ => {
                // The constant stays outside, so that neighbouring elements share the multiplication.
                let varying = self.value(&Linear { constant: 0, ..a.clone() });
                let factor = self.value(b);
                let product = wasm!(self, (i64_mul varying factor));
                self.linear(product).plus(b, a.constant)
            }
        }
    }

    /// The least and the most that the sum can be, if it did not wrap.
    pub fn range(&self, linear: &Linear) -> (i128, i128) {
        let start = (i128::from(linear.constant), i128::from(linear.constant));
        linear.terms.iter().fold(start, |(least, most), &(local, factor)| {
            let (low, high) = self.bounds.get(&local).map_or((i64::MIN, i64::MAX), |bounds| bounds.range);
            let [a, b] = [low, high].map(|end| i128::from(end) * i128::from(factor));
            (least.saturating_add(a.min(b)), most.saturating_add(a.max(b)))
        })
    }

    /// Records bounds of a local that has just been computed.
    pub fn bound(&mut self, operand: Operand, lower: &[Linear], upper: &[Linear]) {
        let Operand::Local(local) = operand else { return };
        let is_usable = |bound: &&Linear| self.never_wraps(bound) && bound.terms.iter().all(|term| term.0 < local);
        let [lower, upper] = [lower, upper].map(|bounds| bounds.iter().filter(is_usable).cloned().collect::<Vec<_>>());
        self.record(local, lower, upper);
    }

    /// `last` is just below an upper bound that does not wrap. It may itself, but not in a loop that has been entered.
    pub fn bound_iv(&mut self, iv: Local, first: Linear, last: Option<Linear>) {
        self.record(iv, vec![first], last.into_iter().chain([(i64::MAX - 1).into()]).collect());
    }

    /// The sum as one local, of which nothing is known.
    pub fn opaque(&mut self, linear: &Linear) -> Linear {
        let sum = self.value(linear);
        self.linear(sum)
    }

    fn record(&mut self, local: Local, lower: Vec<Linear>, upper: Vec<Linear>) {
        let least = lower.iter().map(|bound| self.range(bound).0).fold(i64::MIN.into(), i128::max);
        let most = upper.iter().map(|bound| self.range(bound).1).fold(i64::MAX.into(), i128::min);
        let range = (least.min(i64::MAX.into()) as i64, most.max(i64::MIN.into()) as i64);
        self.bounds.insert(local, Bounds { range, lower, upper });
    }

    pub fn never_wraps(&self, linear: &Linear) -> bool {
        let is_small_enough = |negated| self.proves(&negated, -i128::from(i64::MAX), &mut { PROOF_STEPS });
        self.proves(linear, i64::MIN.into(), &mut { PROOF_STEPS })
            && Linear::default().plus_exactly(linear, -1).is_some_and(is_small_enough)
    }

    /// Whether `a + gap <= b` is certain.
    pub fn is_below(&self, a: &Linear, b: &Linear, gap: i64) -> bool {
        b.plus_exactly(a, -1).is_some_and(|room| self.proves(&room, gap.into(), &mut { PROOF_STEPS }))
            && self.never_wraps(a)
            && self.never_wraps(b)
    }

    /// Shows that the sum is at least so much, by putting bounds in the place of its newest local, again and again.
    fn proves(&self, linear: &Linear, least: i128, steps: &mut u32) -> bool {
        let (low, high) = self.range(linear);
        let Some((&(local, factor), older)) = linear.terms.split_last().filter(|_| low < least && least <= high) else {
            return low >= least;
        };
        let Some(bounds) = self.bounds.get(&local) else { return false };
        let rest = Linear { terms: older.into(), constant: linear.constant };
        (if factor > 0 { &bounds.lower } else { &bounds.upper }).iter().any(|bound| {
            *steps = steps.saturating_sub(1);
            *steps > 0 && rest.plus_exactly(bound, factor).is_some_and(|weaker| self.proves(&weaker, least, steps))
        })
    }

    /// `a < b`, as a constant if that can be proved.
    pub fn less(&mut self, a: &Linear, b: &Linear) -> Operand {
        if self.is_below(a, b, 1) || self.is_below(b, a, 0) {
            return i32::from(self.is_below(a, b, 1)).into();
        }
        wasm!(self, (i64_lt_s {self.value(a)} {self.value(b)}))
    }

    pub fn differs(&mut self, a: &Linear, b: &Linear) -> Operand {
        match a.plus(b, -1).as_constant() {
            Some(difference) => i32::from(difference != 0).into(),
            None => wasm!(self, (i64_ne {self.value(a)} {self.value(b)})),
        }
    }

    /// Whether the index is not among `0..size`.
    pub fn outside(&mut self, index: &Linear, size: &Linear) -> Operand {
        if self.is_below(&0.into(), index, 0) && self.is_below(index, size, 1) {
            return Operand::FALSE;
        }
        wasm!(self, (i64_ge_u {self.value(index)} {self.value(size)}))
    }

    /// The smaller of the two, or the larger.
    pub fn extreme(&mut self, a: &Linear, b: &Linear, is_maximum: bool) -> Linear {
        if self.is_below(a, b, 0) || self.is_below(b, a, 0) {
            return if self.is_below(a, b, 0) == is_maximum { b.clone() } else { a.clone() };
        }
        let x = self.value(a);
        let y = self.value(b);
        let chosen = if is_maximum {
            wasm!(self, (select y x (i64_lt_s x y)))
        } else {
            wasm!(self, (select x y (i64_lt_s x y)))
        };
        // On its other side it is bounded by a number, which is at least 0 or 1 if both are.
        let both = [a.clone(), b.clone()];
        let ranges =
            both.each_ref().map(|it| if self.never_wraps(it) { self.range(it) } else { (i128::MIN, i128::MAX) });
        let floor = [1, 0].into_iter().find(|&floor| both.iter().all(|it| self.is_below(&floor.into(), it, 0)));
        let least = ranges[0].0.min(ranges[1].0).max(floor.unwrap_or(i64::MIN).into());
        let most = ranges[0].1.max(ranges[1].1).min(i64::MAX.into());
        match is_maximum {
            true => self.bound(chosen, &both, &[(most as i64).into()]),
            false => self.bound(chosen, &[(least as i64).into()], &both),
        }
        self.linear(chosen)
    }
}
