//! Stops patterns that would never end, and names them.
//!
//! A step erases the op that it is about. So an endless run has an endless line of ops, each made in place of the last.

use crate::diagnostic::Diagnostic;
use crate::ir::{Ir, Op};
use crate::limits;
use crate::rewrite::{Event, Pattern, Rewriter};
use crate::sort::SharedSort;
use crate::tablegen::drr::Rule;
use rustc_hash::FxHashMap;

/// So many of the last steps of a line are taken for its loop.
const LOOP_STEPS: usize = 60;

pub(super) struct Runaway<'p> {
    /// For each op that the pass has made.
    births: FxHashMap<Op, Birth<'p>>,
    ops_at_start: usize,
}

struct Birth<'p> {
    pattern: &'p Pattern,
    parent: Op,
    generation: usize,
}

impl<'p> Runaway<'p> {
    pub fn new(ir: &Ir) -> Self {
        Runaway { births: FxHashMap::default(), ops_at_start: ir.all_ops().len() }
    }

    pub fn note_step(&mut self, rw: &Rewriter, pattern: &'p Pattern, parent: Op) -> Result<(), Diagnostic> {
        let generation = self.births.get(&parent).map_or(0, |birth| birth.generation) + 1;
        for &event in rw.events() {
            if let Event::Created { op, .. } = event {
                self.births.insert(op, Birth { pattern, parent, generation });
            }
        }
        // Regrouping a long chain rightly takes a step for each of its ops.
        let most_generations = limits::PATTERN_GENERATIONS + self.ops_at_start;
        let most_ops = limits::PATTERN_OPS + limits::PATTERN_OPS_EACH * self.ops_at_start;
        if generation <= most_generations && self.births.len() <= most_ops {
            return rw.check_growth(parent, 0);
        }
        let line = std::iter::successors(self.births.get(&parent), |birth| self.births.get(&birth.parent));
        let mut culprits: Vec<_> = line.take(LOOP_STEPS).map(|birth| birth.pattern).chain([pattern]).collect();
        culprits.shared_sort_by_key(|pattern| &pattern.name);
        culprits.dedup_by_key(|pattern| &pattern.name);
        let names: Vec<_> = culprits.iter().map(|pattern| format!("`{}`", pattern.name)).collect();
        // Unused ops pile up too, since the driver never gets back to them.
        let is_needed = |op| rw.is_live(op) && rw.results(op).iter().any(|&result| rw.is_used(result));
        let has_grown = self.births.keys().filter(|&&op| is_needed(op)).count() > self.ops_at_start + LOOP_STEPS;
        let doing = match (names.len(), has_grown) {
            (1, false) => "matches what it makes, again and again",
            (1, true) => "matches what it makes, and the IR keeps growing",
            (_, false) => "undo each other",
            (_, true) => "match what the other makes, and the IR keeps growing",
        };
        let limit = if generation > most_generations {
            format!("{most_generations} rewrites of one op")
        } else {
            format!("{most_ops} new ops")
        };
        let error = Diagnostic::error(
            rw.span(parent),
            format!("{} {doing}. The pass stops at its limit of {limit}", names.join(" and ")),
        );
        let rules = culprits.into_iter().filter_map(Rule::of);
        Err(rules.fold(error, |error, rule| error.with_note(rule.head, format!("`{}` is defined here", rule.name))))
    }
}
