//! What each op reads and writes, in terms of the buffer behind any casts and subviews.

use super::Analysis;
use crate::analysis::alias::views;
use crate::analysis::effects::may_trap_dividing;
use crate::analysis::index::Index;
use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::memref::{self, Window};
use crate::dialects::scf;
use crate::dialects::vector::{self, Transfer};
use crate::ir::{Effect, Effects, Ir, Op, Traits, Value};
use crate::text::Names;
use std::rc::Rc;

#[derive(Clone)]
pub(crate) struct Access {
    pub op: Op,
    pub is_write: bool,
    pub target: Target,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    Cells(Rc<Cells>),
    /// A print writes it. An op that may stop the program reads it, as what has been printed by then must stay the same.
    Output,
    /// Nothing is known of the op.
    Anything,
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Cells {
    /// A memref that is no cast and no subview.
    pub base: Value,
    /// One for each of its dimensions. `None` may be any index.
    pub subscripts: Vec<Option<Subscript>>,
}

/// The indices from `first` to `first + more`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Subscript {
    pub first: Index,
    pub more: i64,
}

/// The buffer of an op that loads or stores one element, and the subscripts as the op spells them.
pub(crate) fn element_access(ir: &Ir, op: Op) -> Option<(Value, AppliedMap)> {
    let (def, operands) = (ir.def(op), ir.operands(op));
    match usize::from(def == &affine::STORE || def == &memref::STORE) {
        at if def == &affine::LOAD || def == &affine::STORE => Some((operands[at], AppliedMap::of(ir, op))),
        at if def == &memref::LOAD || def == &memref::STORE => {
            Some((operands[at], AppliedMap::identity(&operands[at + 1..])))
        }
        _ => None,
    }
}

impl Analysis {
    /// Those of the op and of all ops inside it, in the order of the text.
    pub fn accesses(&self, ir: &Ir, root: Op) -> Vec<Access> {
        let mut accesses = Vec::new();
        ir.walk(root).into_iter().for_each(|op| self.add_own_accesses(ir, op, &mut accesses));
        accesses
    }

    pub(super) fn add_own_accesses(&self, ir: &Ir, op: Op, accesses: &mut Vec<Access>) {
        let mut add = |is_write, target| accesses.push(Access { op, is_write, target });
        if may_trap_dividing(ir, op) || ir.is(op, &scf::WHILE) {
            add(false, Target::Output);
        }
        match ir.def(op).effects {
            Effects::None | Effects::Nested => {}
            Effects::Unknown if ir.has(op, Traits::CALL) => self.add_call(ir, op, add),
            Effects::Unknown => add(true, Target::Anything),
            Effects::These(effects) => effects.iter().for_each(|&effect| add_effect(ir, op, effect, &mut add)),
        }
    }
}

fn add_effect(ir: &Ir, op: Op, effect: Effect, add: &mut impl FnMut(bool, Target)) {
    let (is_write, slot) = match effect {
        Effect::Allocate => return,
        Effect::Print => return add(true, Target::Output),
        Effect::Read(slot) => (false, slot),
        Effect::Write(slot) | Effect::Free(slot) => (true, slot),
    };
    for &operand in ir.segment(op, slot) {
        match ir.ty(operand) {
            ty if ir.is_memref(ty) => add(is_write, cells(ir, operand, subscripts(ir, op, operand))),
            ty if ir.is_scalar(ir.element(ty)) => {}
            _ => add(is_write, Target::Anything),
        }
    }
}

pub(super) fn whole(ir: &Ir, memref: Value) -> Target {
    cells(ir, memref, all_indices(ir, memref))
}

fn all_indices(ir: &Ir, memref: Value) -> Vec<Option<Subscript>> {
    let all = |&size: &i64| (size > 0).then(|| Subscript { first: Index::default(), more: size - 1 });
    ir.shape(ir.ty(memref)).unwrap_or_default().iter().map(all).collect()
}

fn subscripts(ir: &Ir, op: Op, memref: Value) -> Vec<Option<Subscript>> {
    if let Some((_, at)) = element_access(ir, op) {
        return Index::of_map(ir, &at).into_iter().map(|first| Some(Subscript { first: first?, more: 0 })).collect();
    }
    if !ir.is(op, &vector::TRANSFER_READ) && !ir.is(op, &vector::TRANSFER_WRITE) {
        return all_indices(ir, memref);
    }
    let Transfer { start, axes, .. } = Transfer::of(ir, op);
    let lanes = |dim| axes.iter().find(|axis| axis.along == Some(dim)).map_or(1, |axis| axis.size);
    let subscript = |(dim, &first)| Some(Subscript { first: Index::of(ir, first), more: lanes(dim) - 1 });
    start.iter().enumerate().map(subscript).collect()
}

fn cells(ir: &Ir, memref: Value, subscripts: Vec<Option<Subscript>>) -> Target {
    let mut cells = Cells { base: memref, subscripts };
    for view in views(ir, memref) {
        cells.base = ir.operand(view, 0);
        if ir.is(view, &memref::SUBVIEW) {
            cells.subscripts = through_subview(ir, view, &cells.subscripts);
        }
    }
    Target::Cells(Rc::new(cells))
}

fn through_subview(ir: &Ir, subview: Op, inner: &[Option<Subscript>]) -> Vec<Option<Subscript>> {
    let (window, kept) = (Window::of(ir, subview), memref::kept_dims(ir, subview));
    let outer = |dim: usize| {
        let offset = Index::of_mixed(ir, window.offsets[dim])?;
        let Some(at) = kept.as_ref()?.iter().position(|&kept| kept == dim) else {
            return Some(Subscript { first: offset, more: 0 });
        };
        let (inner, stride) = (inner[at].as_ref()?, Index::of_mixed(ir, window.strides[dim])?.as_constant()?);
        let reach = inner.more.checked_mul(stride)?;
        let first = offset.plus(&inner.first, stride)?.plus(&Index::constant(reach.min(0))?, 1)?;
        Some(Subscript { first, more: reach.abs() })
    };
    (0..window.offsets.len()).map(outer).collect()
}

impl Access {
    /// `%A[%i - 1, %j]`, or the name of an op that is no load and no store.
    pub fn spell(&self, ir: &Ir, names: &Names) -> String {
        let Some((buffer, at)) = element_access(ir, self.op) else { return ir.def(self.op).name.into() };
        let inputs: Vec<_> = at.operands.iter().map(|&operand| names.spell(ir, operand)).collect();
        let subscripts = at.map.with_symbols_as_dims().results;
        let subscripts: Vec<_> = subscripts.iter().map(|subscript| ir.format_named_expr(subscript, &inputs)).collect();
        format!("{}[{}]", names.spell(ir, buffer), subscripts.join(", "))
    }
}

impl Cells {
    /// Whether some subscripts plainly differ, for two accesses that see the same values.
    pub fn is_plainly_apart_from(&self, other: &Cells) -> bool {
        let is_apart = |pair: (&Option<Subscript>, &Option<Subscript>)| match pair {
            (Some(a), Some(b)) if a.first.terms == b.first.terms => {
                !(-b.more..=a.more).contains(&(b.first.constant - a.first.constant))
            }
            _ => false,
        };
        self.subscripts.iter().zip(&other.subscripts).any(is_apart)
    }
}
