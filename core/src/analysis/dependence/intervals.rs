//! The indices that an access may ever touch in one dimension, and a way to find those that meet without trying all.

use super::access::Subscript;
use crate::analysis::index::{Atom, Index};
use crate::ir::{Ir, Traits};
use std::collections::{BTreeMap, BTreeSet};

/// With both ends.
#[derive(Clone, Copy)]
pub(super) struct Interval {
    first: i64,
    last: i64,
}

impl Interval {
    /// `None` unless the constant bounds of affine loops confine it.
    pub fn of(ir: &Ir, subscript: &Subscript) -> Option<Interval> {
        let Interval { first, last } = Interval::of_index(ir, &subscript.first)?;
        Some(Interval { first, last: last.checked_add(subscript.more)? })
    }

    fn of_index(ir: &Ir, index: &Index) -> Option<Interval> {
        let mut sum = Interval { first: index.constant, last: index.constant };
        for (atom, factor) in &index.terms {
            let Interval { first, last } = Interval::of_atom(ir, atom)?;
            let [a, b] = [first.checked_mul(*factor)?, last.checked_mul(*factor)?];
            sum = Interval { first: sum.first.checked_add(a.min(b))?, last: sum.last.checked_add(a.max(b))? };
        }
        Some(sum)
    }

    fn of_atom(ir: &Ir, atom: &Atom) -> Option<Interval> {
        match atom {
            Atom::Quotient(dividend, divisor) => {
                let Interval { first, last } = Interval::of_index(ir, dividend)?;
                Some(Interval { first: first.div_euclid(*divisor), last: last.div_euclid(*divisor) })
            }
            Atom::Value(value) => {
                ir.owner(*value).filter(|&op| ir.has(op, Traits::SCOPED_OPERANDS))?;
                let bounds = ir.loop_bounds(*value)?;
                let first = bounds.lower.map.as_constant()?;
                Some(Interval { first, last: bounds.upper.map.as_constant()?.checked_sub(1)?.max(first) })
            }
        }
    }
}

/// Numbered intervals. Those of about one length are sorted by their starts, so the ones that can reach a point are
/// neighbours.
#[derive(Default)]
pub(super) struct Intervals {
    /// By a power of two that their lengths do not exceed.
    by_length: BTreeMap<u64, BTreeSet<(i64, usize, i64)>>,
    unbounded: Vec<usize>,
}

impl Intervals {
    pub fn add(&mut self, number: usize, interval: Option<Interval>) {
        let Some(Interval { first, last }) = interval else { return self.unbounded.push(number) };
        let length = last.abs_diff(first).checked_next_power_of_two().unwrap_or(u64::MAX);
        self.by_length.entry(length).or_default().insert((first, number, last));
    }

    pub fn meeting(&self, wanted: Interval) -> impl Iterator<Item = usize> {
        let candidates = self.by_length.iter().flat_map(move |(&length, intervals)| {
            intervals.range((wanted.first.saturating_sub_unsigned(length), 0, i64::MIN)..=(wanted.last, usize::MAX, 0))
        });
        let met = candidates.filter(move |&&(.., last)| last >= wanted.first).map(|&(_, number, _)| number);
        met.chain(self.unbounded.iter().copied())
    }
}
