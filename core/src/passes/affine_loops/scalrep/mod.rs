//! `affine-scalrep`: scalar replacement. What a load would fetch is often at hand as a value.

mod known;

use super::AFFINE_PASS;
use crate::analysis::dependence::{Access, Analysis};
use crate::ir::{Block, Ir, Op, Traits};
use crate::rewrite::{Match, Pass, Pattern, Rewriter, Term, Unit, require};
use known::Known;

pub(crate) static PASS: Pass = Pass {
    name: "affine-scalrep",
    summary: "Replaces a load by the value that was just stored there or loaded from there, and drops the stores and buffers that nothing reads.",
    run: |rw, _| {
        for finding in findings(rw, &rw.roots()) {
            _ = rw.step(finding.pattern(rw), finding.op, |rw| finding.apply(rw));
        }
        for op in rw.targets() {
            if rw.is_live(op) && rw.is_allocation(op) {
                _ = rw.apply(&ERASE_UNREAD_BUFFER, op);
            }
        }
        if rw.step_count() == 0 {
            let first = rw.targets().into_iter().find(|&op| rw.is_element_access(op));
            rw.remark(first.unwrap_or(rw.module()), NOTHING_AT_HAND);
        }
        Ok(())
    },
    patterns_for: |ir, op| match ir.element_access(op) {
        Some(_) if ir.is_element_store(op) => vec![&ERASE_OVERWRITTEN_STORE],
        Some(_) => vec![&FORWARD_STORE, &REUSE_LOAD],
        None => Vec::from_iter(ir.is_allocation(op).then_some(&ERASE_UNREAD_BUFFER)),
    },
    unit: Unit::Function,
    ..AFFINE_PASS
};

const NOTHING_AT_HAND: &str = "no load is replaced: none surely follows a store or a load of the same element with no \
                               write between. Between two loop nests, `affine-loop-fusion` may bring that about";

static FORWARD_STORE: Pattern =
    Pattern::new("ForwardStore", "Replaces a load by the value that was last stored to its element.", |rw, op| {
        find(rw, op, &FORWARD_STORE).ok_or("no store to its element is sure to be the last before it")?.apply(rw)
    });

static REUSE_LOAD: Pattern =
    Pattern::new("ReuseLoad", "Replaces a load by an earlier load of the same element.", |rw, op| {
        find(rw, op, &REUSE_LOAD).ok_or("no load of its element comes before it with nothing written since")?.apply(rw)
    });

static ERASE_OVERWRITTEN_STORE: Pattern = Pattern::new(
    "EraseOverwrittenStore",
    "Removes a store whose element is stored again before it is read.",
    |rw, op| find(rw, op, &ERASE_OVERWRITTEN_STORE).ok_or("what it stores may be read")?.apply(rw),
);

static ERASE_UNREAD_BUFFER: Pattern = Pattern::new(
    "EraseUnreadBuffer",
    "Removes a buffer that is stored to and never read, with its stores.",
    |rw, op| {
        let buffer = rw.result(op);
        let users = rw.users(rw.result(op)).collect::<Vec<_>>();
        let stores = users.iter().filter(|&&user| rw.is_element_store(user)).count();
        require(users.iter().all(|&user| rw.is_element_store(user) || rw.is_deallocation(user)), "it may be read")?;
        rw.explain(
            "Nothing reads {} any more, so it goes, with its {}.",
            &[buffer.into(), Term::Count(stores, "store")],
        );
        users.into_iter().chain([op]).for_each(|doomed| rw.erase_op(doomed));
        Ok(())
    },
);

/// A load or a store that can go, because of another of the same element.
#[derive(Clone, Copy)]
struct Finding {
    op: Op,
    because_of: Op,
}

impl Finding {
    fn pattern(self, ir: &Ir) -> &'static Pattern {
        match (ir.is_element_store(self.op), ir.is_element_store(self.because_of)) {
            (true, _) => &ERASE_OVERWRITTEN_STORE,
            (false, true) => &FORWARD_STORE,
            (false, false) => &REUSE_LOAD,
        }
    }

    fn apply(self, rw: &mut Rewriter) -> Match {
        let Finding { op, because_of } = self;
        if rw.is_element_store(op) {
            let terms = [rw.operand(op, 0).into(), rw.operand(op, 1).into()];
            rw.explain("This store of {} to {} is overwritten before anything reads it, so it goes.", &terms);
            rw.erase_op(op);
            return Ok(());
        }
        let loaded = rw.result(op);
        if rw.is_element_store(because_of) {
            let terms = [loaded.into(), rw.operand(because_of, 0).into()];
            rw.explain("{} loads the element that {} was just stored to, so its uses now read that value.", &terms);
            rw.replace_op(op, &[rw.operand(because_of, 0)]);
        } else {
            let terms = [loaded.into(), rw.result(because_of).into()];
            rw.explain("{} loads the element that {} has loaded, and nothing was written to it since.", &terms);
            rw.merge_op(op, because_of);
        }
        Ok(())
    }
}

/// A store may be overwritten only once the loads between are gone, and by hand they are not.
fn find(ir: &Ir, op: Op, pattern: &'static Pattern) -> Option<Finding> {
    let all = findings(ir, &[ir.module()]);
    let is_still_read = all.iter().any(|other| other.because_of == op && !ir.is_element_store(other.op));
    let mut own = all.into_iter().filter(|finding| finding.op == op && !(ir.is_element_store(op) && is_still_read));
    own.find(|finding| finding.pattern(ir).name == pattern.name)
}

/// In an order in which they can be applied.
fn findings(ir: &Ir, roots: &[Op]) -> Vec<Finding> {
    let mut search = Search { ir, analysis: &Analysis::new(ir), found: Vec::new() };
    roots.iter().for_each(|&root| search.regions(root, &mut Known::default()));
    search.found
}

struct Search<'a> {
    ir: &'a Ir,
    analysis: &'a Analysis,
    found: Vec<Finding>,
}

impl Search<'_> {
    fn regions(&mut self, op: Op, known: &mut Known) {
        // Where there are jumps, or no way in for values, each block starts afresh.
        let has_jumps = self.ir.blocks_in(op).count() > self.ir.regions(op).len();
        for block in self.ir.blocks_in(op) {
            match has_jumps || self.ir.has(op, Traits::ISOLATED) {
                true => self.block(block, &mut Known::default()),
                false => known.scoped(|known| self.block(block, known)),
            }
        }
    }

    fn block(&mut self, block: Block, known: &mut Known) {
        let ir = self.ir;
        let analysis = self.analysis;
        for op in ir.block_ops(block) {
            let accesses = if ir.has(op, Traits::ISOLATED) { Vec::new() } else { analysis.accesses(ir, op) };
            match &accesses[..] {
                [access] if ir.is_element_access(op) => self.element(access, known),
                // Before its regions are entered: a later iteration of a loop sees what an earlier one wrote.
                _ => accesses.iter().for_each(|access| known.disturb(ir, analysis, access, op)),
            }
            self.regions(op, known);
        }
    }

    fn element(&mut self, access: &Access, known: &mut Known) {
        let ir = self.ir;
        let op = access.op;
        match known.last_of(&access.target) {
            Some(earlier) if !access.is_write => return self.found.push(Finding { op, because_of: earlier.access.op }),
            Some(earlier) if earlier.is_unread && ir.block_of(earlier.access.op) == ir.block_of(op) => {
                self.found.push(Finding { op: earlier.access.op, because_of: op });
            }
            _ => {}
        }
        known.disturb(ir, self.analysis, access, op);
        known.add(ir, self.analysis, access);
    }
}
