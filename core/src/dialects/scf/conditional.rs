//! The conditional.

use super::{YIELD, if_patterns};
use crate::dialects::{loop_syntax, region_edges};
use crate::interpret::Semantics;
use crate::ir::signature::{ANY, BOOL, many, one};
use crate::ir::{Effects, InsertionPoint, Interfaces, List, NewOp, OpDef, Traits, Type, Value};
use crate::rewrite::Rewriter;
use crate::text::Syntax;

pub(crate) static IF: OpDef = OpDef {
    name: "scf.if",
    summary: "Runs its first region if the condition holds, and else its second. Its results are what that one yields.",
    example: "scf.if %flag {\n  memref.store %x, %m[%i] : memref<2xf64>\n}",
    operands: &[one("condition", BOOL)],
    results: &[many("results", ANY)],
    regions: Some(2),
    terminators: &[&YIELD],
    traits: Traits::SPECULATABLE,
    effects: Effects::Nested,
    syntax: Syntax::Custom {
        parse: |p, new| {
            new.operands.push(p.operand()?.value);
            new.results = p.arrow()?;
            loop_syntax::parse_branches(p, new)
        },
        print: |p, op| {
            let has_results = !p.ir.results(op).is_empty();
            p.format(op, if has_results { " {0} -> ({result})" } else { " {0}" }, &[]);
            loop_syntax::print_branches(p, op);
            p.attrs(op, &[]);
        },
    },
    verify: Some(loop_syntax::verify_branches),
    interfaces: Interfaces {
        region_branch: Some(region_edges::of_conditional),
        only_successor: Some(|ir, op, condition| Some(region_edges::into_region(ir, op, usize::from(condition? == 0)))),
        ..Interfaces::NONE
    },
    patterns: if_patterns::ALL,
    semantics: Semantics::Regions(|machine, op, progress| {
        progress.branch(machine.ir, op, || Ok(machine.int(machine.ir.operand(op, 0))? != 0))
    }),
    ..OpDef::DEFAULT
};

/// A conditional, and its results. `fill` builds branch 0, then branch 1 if `has_else`, and returns what each yields.
pub(crate) fn build_if(
    rw: &mut Rewriter,
    condition: Value,
    result_types: &[Type],
    has_else: bool,
    mut fill: impl FnMut(&mut Rewriter, usize) -> List<Value>,
) -> List<Value> {
    let first = rw.create_body(&[]).0;
    let second = if has_else { rw.create_body(&[]).0 } else { rw.create_empty_region() };
    let op = rw.create(NewOp::new(&IF).operands(&[condition]).results(result_types).region(first).region(second));
    for (branch, block) in rw.blocks_in(op).enumerate().collect::<List<_>>() {
        rw.at(InsertionPoint::End(block), |rw| {
            let yielded = fill(rw, branch);
            rw.create(NewOp::new(&YIELD).operands(&yielded));
        });
    }
    rw.results(op)
}
