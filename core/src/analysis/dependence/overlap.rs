//! The constraints under which one run of an access and one run of another touch the same element.

use super::access::{Cells, Subscript};
use super::solver::{Range, Row, System};
use super::{Access, Analysis, Target};
use crate::analysis::index::{Atom, Index};
use crate::analysis::nests;
use crate::dialects::affine;
use crate::ir::affine::AppliedMap;
use crate::ir::{Context, Ir, Op, Value};
use rustc_hash::FxHashMap;

/// Side 0 is the first access, and side 1 the second. A constraint that cannot be written down is left out, which only
/// allows more.
#[derive(Clone)]
pub(super) struct Overlap {
    /// For each side, the op whose values may differ from one run to the other. All other values are common to both.
    scopes: [Option<Op>; 2],
    unknowns: FxHashMap<(Option<usize>, Atom), Row>,
    system: System,
    /// Whether the elements could be compared. If not, any two runs are taken to overlap.
    pub is_compared: bool,
}

impl Overlap {
    /// `None` if they never touch the same element.
    pub fn new(ir: &Ir, analysis: &Analysis, accesses: [&Access; 2], scopes: [Option<Op>; 2]) -> Option<Overlap> {
        let is_compared = accesses.iter().all(|access| access.target == Target::Output);
        let mut overlap = Overlap { scopes, unknowns: FxHashMap::default(), system: System::default(), is_compared };
        if let [Target::Cells(a), Target::Cells(b)] = accesses.map(|access| &access.target) {
            overlap.compare_cells(ir, analysis, [a, b]);
        }
        for (side, access) in accesses.into_iter().enumerate() {
            overlap.add_surroundings(ir, side, access.op);
        }
        overlap.system.may_have_solution().then_some(overlap)
    }

    fn compare_cells(&mut self, ir: &Ir, analysis: &Analysis, [a, b]: [&Cells; 2]) {
        if !analysis.have_comparable_subscripts(ir, a, b) {
            return;
        }
        let scope = self.scopes.into_iter().flatten().find(|&scope| ir.is_defined_in(a.base, scope));
        if let Some(scope) = scope.filter(|_| analysis.aliases.global(ir, a.base).is_none()) {
            let Some(allocation) = ir.producer(a.base).filter(|&op| ir.is_allocation(op)) else { return };
            // Each iteration of the loops around an allocation has a buffer of its own.
            for around in loops_around(ir, allocation, scope) {
                let gap = self.gap(ir, &nests::induction_index(ir, around), &nests::induction_index(ir, around));
                self.system.zero.extend(gap);
            }
        }
        self.is_compared = true;
        for pair in a.subscripts.iter().zip(&b.subscripts) {
            let (Some(a), Some(b)) = pair else {
                self.is_compared = false;
                continue;
            };
            let Some(gap) = self.gap(ir, &a.first, &b.first) else { continue };
            match [a, b].map(|&Subscript { more, .. }| more) {
                [0, 0] => self.system.zero.push(gap),
                [a_more, b_more] => self.confine(&gap, -b_more, a_more),
            }
        }
    }

    /// The loops and the conditions under which the op runs.
    fn add_surroundings(&mut self, ir: &Ir, side: usize, op: Op) {
        let Some(scope) = self.scopes[side] else { return };
        let mut inner = op;
        while let Some(outer) = ir.parent(inner).filter(|_| inner != scope) {
            if ir.is(outer, &affine::FOR) {
                self.row(ir, side, &nests::induction_index(ir, outer));
            } else if ir.is(outer, &affine::IF) {
                self.add_condition(ir, side, outer, ir.block_of(inner) == ir.body(outer));
            }
            inner = outer;
        }
    }

    fn add_condition(&mut self, ir: &Ir, side: usize, conditional: Op, holds: bool) {
        let set = ir.required(conditional, "condition", Context::as_set);
        let tested = Index::of_map(ir, &AppliedMap::new(set.map.clone(), ir.operands(conditional)));
        for (index, &is_equality) in tested.iter().zip(&set.is_equality) {
            let row = index.as_ref().and_then(|index| self.row(ir, side, index));
            match (holds, is_equality) {
                (true, true) => self.system.zero.extend(row),
                (true, false) => self.system.not_negative.extend(row),
                // Of several constraints, any one may be the one that fails.
                (false, false) if tested.len() == 1 => self.system.not_negative.extend(row.and_then(below_zero)),
                (false, _) => {}
            }
        }
    }

    fn add_bounds(&mut self, ir: &Ir, side: usize, op: Op, iv: &Row) {
        for (is_upper, bound) in [false, true].into_iter().zip(affine::bounds(ir, op)) {
            for index in Index::of_map(ir, &bound).into_iter().flatten() {
                let above = self.row(ir, side, &index).and_then(|bound| iv.plus(&bound, -1));
                self.system.not_negative.extend(if is_upper { above.and_then(below_zero) } else { above });
            }
        }
        if let (step @ 2.., Some(start)) = (affine::step(ir, op), nests::start(ir, op)) {
            let start = self.row(ir, side, &start);
            let iteration = self.system.new_unknown();
            self.system.zero.extend(start.and_then(|start| start.plus(&iteration, step)?.plus(iv, -1)));
        }
    }

    fn confine(&mut self, row: &Row, least: i64, most: i64) {
        let sides = [row.shifted(-least), row.negated().and_then(|negated| negated.shifted(most))];
        self.system.not_negative.extend(sides.into_iter().flatten());
    }

    fn row(&mut self, ir: &Ir, side: usize, index: &Index) -> Option<Row> {
        let constant = Row { factors: Vec::new(), constant: index.constant };
        index.terms.iter().try_fold(constant, |sum, (atom, factor)| sum.plus(&self.unknown(ir, side, atom), *factor))
    }

    fn unknown(&mut self, ir: &Ir, side: usize, atom: &Atom) -> Row {
        let varies = |value: Value| self.scopes[side].is_some_and(|scope| ir.is_defined_in(value, scope));
        let key = (atom.mentions(&varies).then_some(side), atom.clone());
        if let Some(known) = self.unknowns.get(&key) {
            return known.clone();
        }
        let unknown = self.system.new_unknown();
        self.unknowns.insert(key, unknown.clone());
        match atom {
            Atom::Quotient(dividend, divisor) => {
                let remainder = self.row(ir, side, dividend).and_then(|dividend| dividend.plus(&unknown, -divisor));
                if let Some(remainder) = remainder {
                    self.confine(&remainder, 0, divisor - 1);
                }
            }
            Atom::Value(value) => {
                let is_its_loop = |&op: &Op| ir.is(op, &affine::FOR) && affine::induction_variable(ir, op) == *value;
                if let Some(op) = ir.owner(*value).filter(is_its_loop) {
                    self.add_bounds(ir, side, op, &unknown);
                }
            }
        }
        unknown
    }

    /// The second side's `later` minus the first side's `earlier`.
    pub fn gap(&mut self, ir: &Ir, earlier: &Index, later: &Index) -> Option<Row> {
        self.row(ir, 1, later)?.plus(&self.row(ir, 0, earlier)?, -1)
    }

    /// The cases in which these gaps are 0 and the next, if given, has that sign. `None` if there is no such case.
    pub fn narrowed(&self, equal: &[Option<Row>], next: Option<(&Option<Row>, i64)>) -> Option<Overlap> {
        let mut narrowed = self.clone();
        narrowed.system.zero.extend(equal.iter().flatten().cloned());
        let beyond = next.and_then(|(gap, sign)| Row::default().plus(gap.as_ref()?, sign)?.shifted(-1));
        narrowed.system.not_negative.extend(beyond);
        narrowed.system.may_have_solution().then_some(narrowed)
    }

    pub fn range_of(&self, gap: &Option<Row>) -> Range {
        gap.as_ref().and_then(|gap| self.system.range_of(gap)).unwrap_or_default()
    }
}

/// A row that is not negative just when this one is.
fn below_zero(row: Row) -> Option<Row> {
    row.negated()?.shifted(-1)
}

/// The affine loops that hold the op, from `scope` inwards.
pub(super) fn loops_around(ir: &Ir, op: Op, scope: Op) -> Vec<Op> {
    let inside_scope = ir.ancestors(op).take_while(|&outer| outer != scope).chain([scope]);
    let mut loops: Vec<_> = inside_scope.filter(|&outer| ir.is(outer, &affine::FOR)).collect();
    loops.reverse();
    loops
}

impl Analysis {
    /// Whether two accesses touch one element just when their subscripts are equal.
    pub(super) fn have_comparable_subscripts(&self, ir: &Ir, a: &Cells, b: &Cells) -> bool {
        let global = |cells: &Cells| self.aliases.global(ir, cells.base);
        (a.base == b.base || global(a).is_some() && global(a) == global(b))
            && !self.aliases.may_overlap_itself(ir, a.base)
    }
}
