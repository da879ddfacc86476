//! `sccp`: solves for constants, and then puts each in the place of its value.
//!
//! As in MLIR, it removes no branch and no block. With their conditions constant, `canonicalize` can.

mod wording;

use super::facts::Record;
use crate::analysis::dataflow::{Constant, Constants, Lattice, Point, solve};
use crate::ir::{Block, Impact, InsertionPoint, List, Op, Traits, Value};
use crate::rewrite::simplify::{HOIST_CONSTANT, MERGE_CONSTANT, constant_home, merge_constant, move_constant};
use crate::rewrite::{BlockNames, Pass, Pattern, Rewriter, Term, require};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub(super) static PASS: Pass = Pass {
    name: "sccp",
    group: "Dataflow",
    summary: "Finds the values that are constant on every path that can run, even round loops and through calls, and \
              replaces them.",
    run: |rw, _| {
        let mut replacer = Replacer { values: analyze(rw), constants: FxHashMap::default() };
        rw.roots().into_iter().for_each(|root| replacer.replace_in(rw, root));
        Ok(())
    },
    why_idle: |_| "No value turned out to be constant, but for those that are written so.".into(),
    ..Pass::DEFAULT
};

static REPLACE_BY_CONSTANT: Pattern =
    Pattern::of_pass("ReplaceByConstant", "Puts a constant in the place of a value that the solver found to be one.");

/// Each visit of the solver becomes a step.
fn analyze(rw: &mut Rewriter) -> SecondaryMap<Value, Lattice> {
    let mut visits = Vec::new();
    let mut constants = Constants::new(rw);
    let mut observer = |visit| visits.push(visit);
    solve(&mut constants, &rw.roots(), if rw.is_observed() { Some(&mut observer) } else { None });
    let values = constants.values;
    let mut names = BlockNames::default();
    for visit in visits {
        let (pattern, sentence) = wording::describe(rw, &mut names, &visit);
        let op = if let Some(Point::Op(op)) = visit.point { op } else { rw.module() };
        rw.note(pattern, op, sentence);
        rw.attach(Rc::new(Record::Constants(visit)));
    }
    values
}

struct Replacer {
    values: SecondaryMap<Value, Lattice>,
    /// The one op for each constant, at the start of the block where its function's constants gather.
    constants: FxHashMap<(Block, Constant), Op>,
}

impl Replacer {
    /// It goes in MLIR's order, which the order of the constants shows.
    fn replace_in(&mut self, rw: &mut Rewriter, root: Op) {
        let mut pending = Vec::new();
        push_blocks(rw, root, &mut pending);
        while let Some(block) = pending.pop() {
            for op in rw.block_ops(block).collect::<Vec<_>>() {
                match rw.has(op, Traits::CONSTANT) {
                    true => self.gather(rw, op),
                    false => self.replace_results(rw, op),
                }
                if rw.is_live(op) && !rw.is_script(op) {
                    push_blocks(rw, op, &mut pending);
                }
            }
            rw.arguments(block).into_iter().for_each(|argument| self.replace_argument(rw, block, argument));
        }
    }

    fn constant(&self, value: Value) -> Option<Constant> {
        if let Lattice::Constant(constant) = self.values[value] { Some(constant) } else { None }
    }

    fn gather(&mut self, rw: &mut Rewriter, op: Op) {
        let Some(key @ (home, _)) = constant_home(rw, op).zip(self.constant(rw.result(op))) else { return };
        let first = *self.constants.entry(key).or_insert(op);
        if first != op {
            _ = rw.step(&MERGE_CONSTANT, op, |rw| merge_constant(rw, op, first));
        } else if rw.first_op(home) != Some(op) {
            _ = rw.step(&HOIST_CONSTANT, op, |rw| move_constant(rw, op, home));
        }
    }

    fn replace_results(&mut self, rw: &mut Rewriter, op: Op) {
        let results = rw.results(op);
        let known: List<_> = results.iter().filter_map(|&result| Some((result, self.constant(result)?))).collect();
        let Some((home, &(first, constant))) = known.first().and_then(|first| Some((constant_home(rw, op)?, first)))
        else {
            return;
        };
        _ = rw.step(&REPLACE_BY_CONSTANT, op, |rw| {
            let is_done = known.len() == results.len() && rw.impact(op) < Impact::Writes;
            require(is_done || known.iter().any(|&it| self.has_work(rw, home, it)), "nothing uses its results")?;
            let terms = [first.into(), wording::constant(rw, constant), op.into()];
            let template = match (is_done, known.len()) {
                (true, 1) => "{} is always {}, so that constant takes the place of this {}.",
                (true, _) => "{} is always {}, and the other results are constant too, so this {} goes.",
                (false, 1) => "{} is always {}, so its uses read that, but this {} has more to do and stays.",
                (false, _) => {
                    "{} is always {}, and other results are constant too, but this {} has more to do and stays."
                }
            };
            rw.explain(template, &terms);
            known.iter().for_each(|&(result, constant)| self.replace(rw, home, result, constant));
            if is_done {
                rw.erase_op(op);
            }
            Ok(())
        });
    }

    fn replace_argument(&mut self, rw: &mut Rewriter, block: Block, argument: Value) {
        let Some((constant, owner)) = self.constant(argument).zip(rw.block_owner(block)) else { return };
        let Some(home) = rw.first_op(block).and_then(|first| constant_home(rw, first)) else { return };
        _ = rw.step(&REPLACE_BY_CONSTANT, owner, |rw| {
            require(self.has_work(rw, home, (argument, constant)), "nothing uses the argument")?;
            let template = match rw.is_used(argument) {
                true => "The argument {} is always {}, so its uses read that constant.",
                false => "The argument {} is always {}, so that constant is made, though no use is left for it.",
            };
            let terms: [Term; 2] = [argument.into(), wording::constant(rw, constant)];
            rw.explain(template, &terms);
            self.replace(rw, home, argument, constant);
            Ok(())
        });
    }

    /// MLIR makes the constant even for a value that nothing uses.
    fn has_work(&self, rw: &Rewriter, home: Block, (value, constant): (Value, Constant)) -> bool {
        rw.is_used(value) || !self.constants.contains_key(&(home, constant))
    }

    fn replace(&mut self, rw: &mut Rewriter, home: Block, value: Value, constant: Constant) {
        let op = *self.constants.entry((home, constant)).or_insert_with(|| {
            let op = rw.at(InsertionPoint::Start(home), |rw| rw.create(constant.describe()));
            rw.forget_location(op);
            op
        });
        let new = rw.result(op);
        rw.note_replacement(value, new);
        rw.replace_all_uses(value, new);
    }
}

/// So that the first block of the last region comes off the stack first.
fn push_blocks(rw: &Rewriter, op: Op, pending: &mut Vec<Block>) {
    for &region in rw.regions(op) {
        let first = pending.len();
        pending.extend(rw.region_blocks(region));
        pending[first..].reverse();
    }
}
