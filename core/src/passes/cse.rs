//! `cse`: common subexpression elimination.

use crate::ir::dominance::{Visit, dominance_order};
use crate::ir::{Attr, Block, Impact, Ir, List, Op, OpKind, Traits, Type, Value};
use crate::rewrite::simplify::ERASE_DEAD_OP;
use crate::rewrite::{Match, Pass, Pattern, Rewriter, require};
use cranelift_entity::SecondaryMap;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

pub(super) static PASS: Pass = Pass {
    name: "cse",
    summary: "Common subexpression elimination: replaces an op by an earlier one that computes the same, and removes dead ops.",
    run: |rw, _| {
        // A script may anchor it on an op that is not isolated.
        let mut available = Available { seen: vec![HashTable::new()], ..Available::default() };
        for visit in rw.roots().into_iter().flat_map(|root| dominance_order(rw, root)).collect::<Vec<_>>() {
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
    let otherwise = match rw.impact(op) {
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
    let template = match rw.impact(op) {
        Impact::Reads => "{} reads what {} has read, and nothing was written since, so its uses now read that.",
        _ => "{} computes what {} has computed already, so its uses now read that.",
    };
    rw.explain(template, &[rw.result(op).into(), rw.result(earlier).into()]);
    rw.merge_op(op, earlier);
    Ok(())
}

/// Two ops with the same key compute the same.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    kind: OpKind,
    attrs: Option<Attr>,
    operands: List<Value>,
    results: List<Type>,
    parent: Option<Op>,
    /// For a read, the stretch of one block, free of writes, that it stands in. For any other op, 0.
    stretch: u32,
}

impl Key {
    fn of(ir: &Ir, op: Op, stretch: u32) -> Key {
        let mut operands = List::from_slice(ir.operands(op));
        if ir.has(op, Traits::COMMUTATIVE) {
            operands.sort_unstable();
        }
        Key {
            kind: ir.kind(op),
            attrs: ir.attr_dictionary(op),
            operands,
            results: ir.types(&ir.results(op)),
            parent: if ir.has(op, Traits::READS_PARENT) { ir.parent(op) } else { None },
            stretch,
        }
    }
}

/// A key is many times as large, so it is made again whenever the hashes agree.
#[derive(Clone, Copy)]
struct Seen {
    op: Op,
    stretch: u32,
    hash: u32,
}

/// The ops that dominate the one being visited: those seen so far whose blocks have not been left.
#[derive(Default)]
struct Available {
    /// The ops seen in each isolated op that has been entered and not left.
    seen: Vec<HashTable<Seen>>,
    is_open: SecondaryMap<Block, bool>,
    /// The current stretch of each open block.
    stretches: Vec<u32>,
    visits: u32,
}

impl Available {
    /// Returns the op being entered and its earlier equal, if it has one.
    fn visit(&mut self, ir: &Ir, visit: Visit) -> Option<(Op, Op)> {
        self.visits += 1;
        match visit {
            Visit::EnterBlock { block, .. } => {
                self.is_open[block] = true;
                self.stretches.push(self.visits);
            }
            Visit::LeaveBlock(block) => {
                self.is_open[block] = false;
                self.stretches.pop();
            }
            Visit::Enter(op) if ir.is_scope(op) => {
                self.stretches.last_mut().filter(|_| ir.is_opaque(op)).into_iter().for_each(|last| *last = self.visits);
                self.seen.push(HashTable::new());
            }
            Visit::Leave(op) if ir.is_scope(op) => _ = self.seen.pop(),
            Visit::Leave(_) => {}
            Visit::Enter(op) => match ir.impact(op) {
                Impact::Writes => *self.stretches.last_mut()? = self.visits,
                _ if !ir.regions(op).is_empty() || ir.results(op).is_empty() => {}
                Impact::Allocates => {}
                Impact::Reads => return self.look_up(ir, op, *self.stretches.last()?),
                Impact::None => return self.look_up(ir, op, 0),
            },
        }
        None
    }

    fn look_up(&mut self, ir: &Ir, op: Op, stretch: u32) -> Option<(Op, Op)> {
        let key = Key::of(ir, op, stretch);
        let hash = FxBuildHasher.hash_one(&key) as u32;
        let is_equal = |seen: &Seen| seen.hash == hash && Key::of(ir, seen.op, seen.stretch) == key;
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let entry = self.seen.last_mut()?.entry(spread(hash), is_equal, |seen| spread(seen.hash));
        let earlier = &mut entry.or_insert(Seen { op, stretch, hash }).into_mut().op;
        if !self.is_open[ir.block_of(*earlier)?] {
            *earlier = op;
        }
        (*earlier != op).then_some((op, *earlier))
    }
}
