//! Whether the windows that the iterations of some loops take of a tensor overlap, and whether they leave anything out.

use super::loops;
use super::polynomial::Polynomial;
use crate::ir::*;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cover {
    /// Two iterations may have an element in common.
    Overlapping,
    Disjoint,
    /// Each element is in the window of just one iteration.
    Exact,
}

/// `nest` are loops, each directly in the one before, and the window is a dense one in the last.
pub(crate) fn cover(ir: &Ir, nest: &[Op], window: &Window, tensor: Value) -> Cover {
    let varies = |value| {
        ir.owner(value).is_some_and(|owner| {
            ir.producer(value).is_none() && owner == nest[0] || ir.ancestors(owner).any(|op| op == nest[0])
        })
    };
    let mut pending: List<_> = nest.iter().flat_map(|&op| ir.induction_variables(op)).collect();
    let mut is_exact = true;
    for dim in 0..window.offsets.len() {
        let cut = Cut {
            offset: Polynomial::of(ir, window.offsets[dim]),
            sizes: upper_bounds(ir, window.sizes[dim]),
            extent: Polynomial::size_of(ir, tensor, dim),
        };
        match pending.iter().enumerate().find_map(|(at, &iv)| Some((at, cut.steps_with(ir, iv, &varies)?))) {
            Some((at, covers)) => {
                pending.remove(at);
                is_exact &= covers;
            }
            None => is_exact &= cut.offset.as_constant() == Some(0) && cut.sizes == [cut.extent],
        }
    }
    match pending.iter().all(|&iv| loops::constant_trip_count(ir, iv) == Some(1)) {
        true if is_exact => Cover::Exact,
        true => Cover::Disjoint,
        false => Cover::Overlapping,
    }
}

/// One dimension of the window.
struct Cut {
    offset: Polynomial,
    /// Its size is the least of these.
    sizes: Vec<Polynomial>,
    extent: Polynomial,
}

impl Cut {
    /// `None` unless each step of this variable moves the window by its size or more. Else whether it visits every index.
    fn steps_with(&self, ir: &Ir, iv: Value, varies: &dyn Fn(Value) -> bool) -> Option<bool> {
        let bounds = ir.loop_bounds(iv)?;
        let scale = self.offset.per(iv)?;
        let step = Polynomial::of(ir, bounds.step);
        let pitch = scale.times(&step).filter(|pitch| !pitch.mentions(varies) && pitch.as_constant() != Some(0))?;
        self.sizes.iter().find(|size| pitch.is_at_least(size))?;

        let [lower, upper] =
            [bounds.lower, bounds.upper].map(|bound| Polynomial::of_map(ir, &bound).unwrap_or_default());
        let reaches_end = |upper: &Polynomial| {
            upper.times(&scale).is_some_and(|end| end.is_at_least(&self.extent))
                || *upper == self.extent.ceil_div(&scale)
        };
        let rest = self.extent.plus(&self.offset, -1);
        let leaves_no_gap = |size: &Polynomial| *size == pitch || *size == self.extent || Some(size) == rest.as_ref();
        Some(
            lower == [0.into()]
                && matches!(&upper[..], [upper] if reaches_end(upper))
                && self.sizes.iter().all(leaves_no_gap),
        )
    }
}

fn upper_bounds(ir: &Ir, size: Mixed) -> Vec<Polynomial> {
    let minimum =
        size.as_value().and_then(|size| ir.index_map(ir.producer(size)?)).filter(|(which, _)| *which == IndexMap::Min);
    minimum.and_then(|(_, applied)| Polynomial::of_map(ir, &applied)).unwrap_or_else(|| vec![Polynomial::of(ir, size)])
}
