//! A region that runs once.

use super::YIELD;
use crate::dialects::cf;
use crate::dialects::cf::edges::{self, Edge};
use crate::dialects::region_patterns::{DROP_UNUSED_RESULTS, FORWARD_INVARIANT_VALUE};
use crate::dialects::{loop_syntax, region_edges};
use crate::interpret::Semantics;
use crate::ir::signature::{ANY, UNIT, many, maybe};
use crate::ir::{Block, Effects, InsertionPoint, Interfaces, Ir, Op, OpDef, Traits};
use crate::rewrite::{Pattern, Rewriter, require};
use crate::text::{RegionParts, Syntax};

pub(crate) static EXECUTE_REGION: OpDef = OpDef {
    name: "scf.execute_region",
    summary: "Runs its region once, and yields what that does. The region may have several blocks, so this is how \
              branches get inside a loop.",
    example: "%sum = scf.execute_region -> f64 {\n  %inner = arith.addf %x, %y : f64\n  scf.yield %inner : f64\n}",
    results: &[many("results", ANY)],
    attrs: &[maybe("no_inline", UNIT)],
    regions: Some(1),
    effects: Effects::Nested,
    syntax: Syntax::Custom {
        parse: |p, new| {
            new.results = p.arrow()?;
            p.format(new, "{unit no_inline}")?;
            p.region(new, &[])?;
            p.attrs(new)
        },
        print: |p, op| {
            let results = p.ir.types(&p.ir.results(op));
            p.arrow(&results)
                .format(op, "{unit no_inline} ", &[])
                .region(op, 0, RegionParts::OPS)
                .attrs(op, &["no_inline"]);
        },
    },
    verify: Some(|ir, op| match ir.body(op).filter(|&entry| ir.arguments(entry).is_empty()) {
        Some(_) => loop_syntax::verify_yields(ir, op),
        None => Err("needs a block, with no arguments".into()),
    }),
    patterns: &[&INLINE_REGION, &FORWARD_INVARIANT_VALUE, &DROP_UNUSED_RESULTS],
    semantics: Semantics::Regions(|machine, op, progress| progress.branch(machine.ir, op, || Ok(true))),
    interfaces: Interfaces { region_branch: Some(region_edges::of_conditional), ..Interfaces::NONE },
    ..OpDef::DEFAULT
};

static INLINE_REGION: Pattern =
    Pattern::new("InlineRegion", "Puts the ops of an `scf.execute_region` in its place.", |rw, op| {
        require(rw.attr(op, "no_inline").is_none(), "it has `no_inline`")?;
        let is_plain =
            |&block: &Block| rw.last_op(block).is_some_and(|end| rw.is(end, &YIELD)) && rw.blocks_in(op).count() == 1;
        let body = rw.body(op).filter(is_plain);
        require(
            body.is_some() || rw.parent(op).is_some_and(|parent| may_branch_in(rw, parent)),
            "it has several blocks, and stands where only one may",
        )?;
        rw.explain("This {} runs just once, so its ops can stand in its place.", &[op.into()]);
        match body {
            Some(body) => {
                let yielded = rw.inline_body(body, &[]);
                rw.replace_op(op, &yielded);
            }
            None => inline_blocks(rw, op),
        }
        Ok(())
    });

/// Whether the op's region may have several blocks.
pub(crate) fn may_branch_in(ir: &Ir, op: Op) -> bool {
    ir.has(op, Traits::FUNCTION) || ir.is(op, &EXECUTE_REGION)
}

/// Makes the blocks of an `scf.execute_region` blocks of the region around it. Each yield becomes a jump to the rest.
pub(crate) fn inline_blocks(rw: &mut Rewriter, op: Op) {
    let Some(before) = rw.block_of(op) else { return };
    let results = rw.results(op);
    let after = rw.split_block_after(op, &rw.types(&results));
    let mut previous = before;
    for (number, block) in rw.blocks_in(op).collect::<Vec<_>>().into_iter().enumerate() {
        if let Some(end) = rw.last_op(block).filter(|&end| rw.is(end, &YIELD)) {
            let jump = edges::describe(rw, &cf::BR, None, &[Edge { to: after, passed: rw.operands(end).into() }]);
            let jump = rw.at(InsertionPoint::Before(end), |rw| rw.create(jump));
            rw.note_heir(end, jump);
            rw.erase_op(end);
        }
        if number == 0 {
            rw.at(InsertionPoint::End(before), |rw| rw.inline_block(block, &[]));
        } else {
            rw.move_block_after(block, std::mem::replace(&mut previous, block));
        }
    }
    let merged = rw.arguments(after);
    merged.iter().zip(results).for_each(|(&heir, old)| rw.inherit_name(heir, old));
    rw.replace_op(op, &merged);
}
