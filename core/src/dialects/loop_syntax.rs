//! What loops and conditionals of all dialects have in common.

use crate::interpret::Semantics;
use crate::ir::{Ir, List, NewOp, Op, Type, Value};
use crate::text::{Argument, Operand, Parsed, Parser, Printer, RegionParts};

/// What the readable form calls the induction variable of a loop at this depth.
pub(crate) fn iv_name(depth: usize) -> String {
    ["i", "j", "k", "l"].get(depth).map_or_else(|| format!("i{depth}"), |&name| name.into())
}

/// `(%a = %x, %b = %y)`. The arguments' types come later, with [`assign_types`].
pub(super) fn parse_assignments(p: &mut Parser) -> Parsed<(List<Argument>, List<Operand>)> {
    let pairs = p.bracketed("()", |p| {
        let argument = p.argument(p.cx.index_type())?;
        p.expect("=")?;
        Ok((argument, p.operand()?))
    })?;
    Ok(pairs.into_iter().unzip())
}

pub(super) fn assign_types(arguments: &mut [Argument], types: &[Type]) {
    arguments.iter_mut().zip(types).for_each(|(argument, &ty)| argument.ty = ty);
}

/// `iter_args(%a = %x) -> (f32)`, if it is there. Sets the loop's results, and returns the initial values.
pub(super) fn parse_iter_args(p: &mut Parser, new: &mut NewOp) -> Parsed<(List<Argument>, List<Value>)> {
    if !p.eat("iter_args") {
        return Ok(Default::default());
    }
    let start = p.here();
    let (mut arguments, initial) = parse_assignments(p)?;
    new.results = p.arrow()?;
    p.check_types(&initial, &new.results, p.since(start))?;
    assign_types(&mut arguments, &new.results);
    Ok((arguments, Operand::values(&initial)))
}

pub(super) fn print_assignments(p: &mut Printer, arguments: &[Value], initial: &[Value]) {
    p.text("(")
        .list(arguments.iter().zip(initial), |p, (&argument, &value)| p.value(argument).text(" = ").value(value))
        .text(")");
}

pub(super) fn print_iter_args(p: &mut Printer, arguments: &[Value], initial: &[Value]) {
    if !initial.is_empty() {
        let types = p.ir.types(initial);
        print_assignments(p.text(" iter_args"), arguments, initial);
        p.text(" -> (").types(&types).text(")");
    }
}

/// `{ … } else { … }`, where the second region may be missing.
pub(super) fn parse_branches(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    p.region_with_implied_end(new, &[])?;
    if p.eat("else") {
        p.region_with_implied_end(new, &[])?;
    } else {
        new.regions.push(p.ir.create_region());
    }
    p.attrs(new)
}

pub(super) fn print_branches(p: &mut Printer, op: Op) {
    let parts = RegionParts::yielding(!p.ir.results(op).is_empty());
    p.text(" ").region(op, 0, parts);
    if p.ir.entry_block(p.ir.regions(op)[1]).is_some() {
        p.text(" else ").region(op, 1, parts);
    }
}

pub(super) fn verify_branches(ir: &Ir, op: Op) -> Result<(), String> {
    let has_else = ir.entry_block(ir.regions(op)[1]).is_some();
    if ir.body(op).is_none() || ir.blocks_in(op).any(|block| !ir.arguments(block).is_empty()) {
        return Err("needs a first region, and no block arguments".into());
    }
    if !has_else && !ir.results(op).is_empty() {
        return Err("has results, so it needs an `else` region".into());
    }
    verify_yields(ir, op)
}

/// The body takes the induction variable and then the carried values, which start as `initial` and end as the results.
pub(super) fn verify_loop_body(ir: &Ir, op: Op, iv: Type, initial: &[Value]) -> Result<(), String> {
    let carried = ir.types(initial);
    let wanted: List<_> = std::iter::once(iv).chain(carried.iter().copied()).collect();
    if ir.body(op).is_none_or(|body| ir.types(&ir.arguments(body)) != wanted) {
        return Err(format!("needs a body that takes `{}`", ir.format_types(&wanted)));
    }
    if ir.types(&ir.results(op)) != carried {
        return Err(format!("needs results like the values that it carries, `{}`", ir.format_types(&carried)));
    }
    verify_yields(ir, op)
}

pub(super) fn verify_yields(ir: &Ir, op: Op) -> Result<(), String> {
    let wanted = ir.types(&ir.results(op));
    let ends = ir.blocks_in(op).filter_map(|block| ir.last_op(block)).filter(|&last| {
        matches!(ir.info(last).semantics, Semantics::Yield | Semantics::Opaque) && ir.successors(last).is_empty()
    });
    let mut yields = ends.map(|last| ir.types(ir.operands(last)));
    match yields.find(|yielded| *yielded != wanted) {
        Some(yielded) => {
            Err(format!("has the results `{}`, but yields `{}`", ir.format_types(&wanted), ir.format_types(&yielded)))
        }
        None => Ok(()),
    }
}
