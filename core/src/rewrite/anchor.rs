//! The part of a module that a pass works on, as `func.func(…)` chooses it in a pipeline.

use super::Rewriter;
use crate::ir::{Ir, Op, Traits};
use rustc_hash::FxHashSet;

/// Stands for every op that can be an anchor.
pub(crate) const ANY_OP: &str = "any";

/// The names of the ops that lead from the outermost module to where the pass runs, each directly in the one before.
#[derive(Clone, Default)]
pub(crate) struct Anchor(pub Vec<String>);

impl Anchor {
    /// In the order of the text.
    pub fn roots(&self, ir: &Ir) -> Vec<Op> {
        self.0.iter().fold(vec![ir.module()], |outer, name| {
            let fits = |&op: &Op| ir.has(op, Traits::ISOLATED) && (name == ANY_OP || name == ir.op_name(op));
            outer.into_iter().flat_map(|op| ir.children(op)).filter(fits).collect()
        })
    }

    /// `inside`, nested as in a pipeline: `func.func(cse)`.
    pub fn around(&self, inside: &str) -> String {
        let openings: String = self.0.iter().map(|name| format!("{name}(")).collect();
        format!("{openings}{inside}{}", ")".repeat(self.0.len()))
    }
}

impl Rewriter<'_> {
    /// The ops that the pass is anchored on. It may read any op, but changes only what is inside these.
    pub fn roots(&self) -> Vec<Op> {
        self.roots.clone()
    }

    /// Has a pass that a script calls work on this op alone.
    pub fn within<T>(&mut self, root: Op, run: impl FnOnce(&mut Self) -> T) -> T {
        let roots = std::mem::replace(&mut self.roots, vec![root]);
        let next_op = self.op_slots();
        let first_op = std::mem::replace(&mut self.first_op_of_pass, next_op);
        let outcome = run(self);
        self.roots = roots;
        self.first_op_of_pass = first_op;
        outcome
    }

    /// The roots and all ops inside them, in the order of the text. Scripts are none, nor are the ops inside
    /// an opaque op.
    pub fn targets(&self) -> Vec<Op> {
        self.targets_where(|_| true)
    }

    pub fn targets_where(&self, is_wanted: impl Fn(Op) -> bool) -> Vec<Op> {
        let ops = self
            .roots
            .iter()
            .flat_map(|&root| self.preorder(root, |op| !self.is_opaque(op) && !self.has(op, Traits::SCRIPT)));
        ops.filter(|&op| is_wanted(op) && !self.has(op, Traits::SCRIPT)).collect()
    }

    /// The ops whose regions the greedy driver takes on their own, inside opaque ops too.
    pub fn scopes(&self) -> Vec<Op> {
        self.roots
            .iter()
            .flat_map(|&root| self.payload(root).filter(move |&op| op == root || self.is_scope(op)))
            .collect()
    }

    pub fn structured_targets(&self) -> Vec<Op> {
        self.targets_where(|op| self.is_structured(op))
    }

    /// Those of the ops that are targets.
    pub fn among_targets(&self, mut ops: Vec<Op>) -> Vec<Op> {
        if self.roots != [self.module()] || self.registry.has_opaque_ops() {
            let targets: FxHashSet<_> = self.targets().into_iter().collect();
            ops.retain(|op| targets.contains(op));
        }
        ops
    }
}
