//! `cse`: common subexpression elimination.

use crate::analysis::dominance::{Visit, dominance_order};
use crate::analysis::effects::{Impact, impact};
use crate::ir::{Attr, Ir, List, Op, Traits, Type, Value};
use crate::rewrite::simplify::ERASE_DEAD_OP;
use crate::rewrite::{Match, Pass, Pattern, Rewriter, require};
use rustc_hash::FxHashMap;

pub(super) static PASS: Pass = Pass {
    name: "cse",
    summary: "Common subexpression elimination: replaces an op by an earlier one that computes the same, and removes dead ops.",
    run: |rw, _| {
        let mut available = Available::default();
        for visit in dominance_order(rw, rw.module()).collect::<Vec<_>>() {
            match visit {
                Visit::Enter(op) if !rw.is_live(op) || rw.apply(&ERASE_DEAD_OP, op).is_ok() => {}
                _ => {
                    if let Some((op, earlier)) = available.visit(rw, visit) {
                        _ = rw.step(&MERGE_DUPLICATE, op, |rw| merge(rw, op, earlier));
                    }
                }
            }
        }
        Ok(())
    },
    patterns_for: |ir, op| if ir.results(op).is_empty() { Vec::new() } else { vec![&MERGE_DUPLICATE] },
    why_idle: |_| "No op repeats an earlier one with the same operands and attributes, and none is dead.".into(),
    ..Pass::DEFAULT
};

static MERGE_DUPLICATE: Pattern = Pattern::new(
    "MergeDuplicate",
    "Replaces an op by an equal one that is sure to have run before it.",
    find_and_merge,
);

fn find_and_merge(rw: &mut Rewriter, op: Op) -> Match {
    require(rw.regions(op).is_empty(), "ops with regions are not compared")?;
    let otherwise = match impact(rw, op) {
        Impact::None => "no equal op, with the same operands and attributes, comes before it",
        Impact::Reads => "no equal read comes before it in its block with nothing written since",
        Impact::Allocates => return Err("each allocation makes a buffer of its own".into()),
        Impact::Writes => return Err("it may have an effect, so it must run each time".into()),
    };
    let mut available = Available::default();
    let duplicates = dominance_order(rw, rw.module()).filter_map(|visit| available.visit(rw, visit));
    let (_, earlier) = { duplicates }.find(|&(duplicate, _)| duplicate == op).ok_or(otherwise)?;
    merge(rw, op, earlier)
}

fn merge(rw: &mut Rewriter, op: Op, earlier: Op) -> Match {
    let template = match impact(rw, op) {
        Impact::Reads => "{} reads what {} has read, and nothing was written since, so its uses now read that.",
        _ => "{} computes what {} has computed already, so its uses now read that.",
    };
    rw.explain(template, &[rw.result(op).into(), rw.result(earlier).into()]);
    rw.merge_op(op, earlier);
    Ok(())
}

/// Two ops with the same key compute the same.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    name: &'static str,
    attrs: Option<Attr>,
    operands: List<Value>,
    results: List<Type>,
    /// For a read, the stretch of one block, free of writes, that it stands in. For any other op, its isolated scope.
    epoch: usize,
}

/// The ops that dominate the one being visited.
#[derive(Default)]
struct Available {
    ops: FxHashMap<Key, Op>,
    /// For each block that has been entered and not left, the keys that it added.
    added: Vec<Vec<Key>>,
    scopes: Vec<usize>,
    stretches: Vec<usize>,
    epochs: usize,
}

impl Available {
    fn new_epoch(&mut self) -> usize {
        self.epochs += 1;
        self.epochs
    }

    /// Returns the op being entered and its earlier equal, if it has one.
    fn visit(&mut self, ir: &Ir, visit: Visit) -> Option<(Op, Op)> {
        let epoch = self.new_epoch();
        match visit {
            Visit::EnterBlock { .. } => {
                self.added.push(Vec::new());
                self.stretches.push(epoch);
            }
            Visit::LeaveBlock(_) => {
                self.added.pop()?.iter().for_each(|key| _ = self.ops.remove(key));
                self.stretches.pop();
            }
            Visit::Enter(op) if ir.has(op, Traits::ISOLATED) => self.scopes.push(epoch),
            Visit::Leave(op) if ir.has(op, Traits::ISOLATED) => _ = self.scopes.pop(),
            Visit::Leave(_) => {}
            Visit::Enter(op) => match impact(ir, op) {
                Impact::Writes => *self.stretches.last_mut()? = epoch,
                _ if !ir.regions(op).is_empty() || ir.results(op).is_empty() => {}
                Impact::Allocates => {}
                Impact::Reads => return self.look_up(ir, op, *self.stretches.last()?),
                Impact::None => return self.look_up(ir, op, *self.scopes.last()?),
            },
        }
        None
    }

    fn look_up(&mut self, ir: &Ir, op: Op, epoch: usize) -> Option<(Op, Op)> {
        let mut operands = List::from_slice(ir.operands(op));
        if ir.has(op, Traits::COMMUTATIVE) {
            operands.sort();
        }
        let key = Key {
            name: ir.def(op).name,
            attrs: ir.attr_dictionary(op),
            operands,
            results: ir.types(&ir.results(op)),
            epoch,
        };
        if let Some(&earlier) = self.ops.get(&key) {
            return Some((op, earlier));
        }
        self.ops.insert(key.clone(), op);
        self.added.last_mut()?.push(key);
        None
    }
}
