//! Whether two views of one buffer have an element in common.

use super::alias::Aliases;
use super::index::Index;
use crate::ir::{Ir, List, Mixed, Op, Value, Window};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sharing {
    None,
    /// Equal subscripts mean the same element.
    Same,
    Unknown,
}

pub(crate) fn sharing(ir: &Ir, aliases: &Aliases, a: Value, b: Value) -> Sharing {
    if a == b {
        return Sharing::Same;
    }
    if !aliases.may_alias(ir, a, b) {
        return Sharing::None;
    }
    let (base_a, path_a) = path(ir, a);
    let (base_b, path_b) = path(ir, b);
    if base_a != base_b && aliases.global(ir, base_a).is_none_or(|global| aliases.global(ir, base_b) != Some(global)) {
        return Sharing::Unknown;
    }
    // Up to where they part, both paths lead to the same view.
    match path_a.iter().zip(&path_b).find(|&(&a, &b)| ir.slice(a) != ir.slice(b)) {
        None if path_a.len() == path_b.len() => Sharing::Same,
        Some((&a, &b)) if are_slices_apart(ir, a, b) && !aliases.may_overlap_itself(ir, ir.operand(a, 0)) => {
            Sharing::None
        }
        _ => Sharing::Unknown,
    }
}

/// The memref that this one is a view of, and the subviews that lead here from it.
fn path(ir: &Ir, memref: Value) -> (Value, List<Op>) {
    let mut path: List<_> = ir.views(memref).collect();
    let base = path.last().map_or(memref, |&view| ir.operand(view, 0));
    path.retain(|view| ir.is_slice(*view));
    path.reverse();
    (base, path)
}

fn are_slices_apart(ir: &Ir, a: Op, b: Op) -> bool {
    ir.slice(a).zip(ir.slice(b)).is_some_and(|(a, b)| are_apart(ir, &a.window, &b.window))
}

/// Whether, in some dimension, one window ends before the other starts, or the two take turns.
pub(crate) fn are_apart(ir: &Ir, a: &Window, b: &Window) -> bool {
    let index = |entry: Mixed| Index::of_mixed(ir, entry);
    let stride = |window: &Window, dim: usize| index(window.strides[dim])?.as_constant().filter(|&stride| stride > 0);
    let is_before = |first: &Window, second: &Window, dim: usize| {
        let step = stride(first, dim)?;
        let other_step = stride(second, dim)?;
        let gap = index(second.offsets[dim])?.plus(&index(first.offsets[dim])?, -1)?;
        let is_interleaved = step == other_step && gap.as_constant().is_some_and(|gap| gap % step != 0);
        let past_end = || gap.plus(&index(first.sizes[dim])?, -step)?.as_constant();
        Some(is_interleaved || past_end()? > -step)
    };
    (0..a.offsets.len()).any(|dim| is_before(a, b, dim) == Some(true) || is_before(b, a, dim) == Some(true))
}
