//! What each op reads and writes, in terms of the buffer behind any casts and subviews.

use super::Analysis;
use crate::analysis::index::Index;
use crate::ir::{Effect, Ir, LoopLike, Op, Traits, Value};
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

impl Analysis {
    /// Those of the op and of all ops inside it, in the order of the text.
    pub fn accesses(&self, ir: &Ir, root: Op) -> Vec<Access> {
        let mut accesses = Vec::new();
        ir.walk(root).into_iter().for_each(|op| self.add_own_accesses(ir, op, &mut accesses));
        accesses
    }

    pub(super) fn add_own_accesses(&self, ir: &Ir, op: Op, accesses: &mut Vec<Access>) {
        let mut add = |is_write, target| accesses.push(Access { op, is_write, target });
        if ir.may_trap_dividing(op) || matches!(ir.interfaces(op).loop_like, Some(LoopLike::Conditional)) {
            add(false, Target::Output);
        }
        for effect in ir.effects(op) {
            match effect {
                Effect::Allocate => {}
                Effect::Print => add(true, Target::Output),
                Effect::Read(buffer) => add(false, self.target(ir, op, buffer)),
                Effect::Write(buffer) | Effect::Free(buffer) => add(true, self.target(ir, op, buffer)),
                Effect::Unknown if ir.has(op, Traits::CALL) => self.add_call(ir, op, &mut add),
                Effect::Unknown => add(true, Target::Anything),
            }
        }
    }

    /// A pointer may lead anywhere.
    fn target(&self, ir: &Ir, op: Op, buffer: Value) -> Target {
        if !ir.is_memref(ir.ty(buffer)) {
            return Target::Anything;
        }
        Target::Cells(Rc::new(self.views.in_base(ir, buffer, subscripts(ir, op, buffer))))
    }

    pub(super) fn whole(&self, ir: &Ir, memref: Value) -> Target {
        Target::Cells(Rc::new(self.views.in_base(ir, memref, all_indices(ir, memref))))
    }
}

fn all_indices(ir: &Ir, memref: Value) -> Vec<Option<Subscript>> {
    let all = |&size: &i64| (size > 0).then(|| Subscript { first: Index::default(), more: size - 1 });
    ir.shape(ir.ty(memref)).unwrap_or_default().iter().map(all).collect()
}

fn subscripts(ir: &Ir, op: Op, memref: Value) -> Vec<Option<Subscript>> {
    if let Some((_, at)) = ir.element_access(op) {
        return Index::of_map(ir, &at).into_iter().map(|first| Some(Subscript { first: first?, more: 0 })).collect();
    }
    let Some(block) = ir.interfaces(op).block_access else { return all_indices(ir, memref) };
    block(ir, op)
        .into_iter()
        .map(|(first, count)| Some(Subscript { first: Index::of(ir, first), more: count - 1 }))
        .collect()
}

impl Access {
    /// `%A[%i - 1, %j]`, or the name of an op that is no load and no store.
    pub fn format(&self, ir: &Ir, names: &Names) -> String {
        let Some((buffer, at)) = ir.element_access(self.op) else { return ir.op_name(self.op).into() };
        let inputs: Vec<_> = at.operands.iter().map(|&operand| names.format(ir, operand)).collect();
        let subscripts = at.map.with_symbols_as_dims().results;
        let subscripts: Vec<_> = subscripts.iter().map(|subscript| ir.format_named_expr(subscript, &inputs)).collect();
        format!("{}[{}]", names.format(ir, buffer), subscripts.join(", "))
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
