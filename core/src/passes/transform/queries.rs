//! The lines that find payload ops, and change nothing.

use super::describe;
use super::line::{self, Line, Outcome};
use crate::diagnostic::{counted, did_you_mean};
use crate::dialects::transform::*;
use crate::ir::print::Style;
use crate::ir::*;
use crate::passes::linalg_tile;
use crate::rewrite::Rewriter;
use crate::text::{self, Names};
use rustc_hash::FxHashSet;

pub(super) fn find(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    let root = line.only(rw, 0)?;
    let mut found = Vec::new();
    inner_first(rw, root, &mut |op| found.extend(matches(rw, line.op, op).then_some(op)));
    if found.is_empty() {
        let present: FxHashSet<_> = rw.payload(root).map(|op| rw.op_name(op)).collect();
        let advice = wanted_names(rw, line.op)
            .map(|name| did_you_mean(name, present.iter().copied().filter(|&it| it != name)))
            .find(|it| !it.is_empty());
        // A lowering often keeps an op's name, in another dialect.
        let mnemonic = |name: &str| name.split_once('.').map_or(name, |(_, rest)| rest).to_owned();
        let namesake = present
            .iter()
            .filter(|&&it| wanted_names(rw, line.op).any(|name| name != it && mnemonic(name) == mnemonic(it)))
            .min();
        let advice = namesake.map(|name| format!("; at this stage there is a `{name}`")).or(advice);
        let message =
            format!("this matches no op, so the lines that use its handle do nothing{}", advice.unwrap_or_default());
        rw.remark(line.op, message);
    }
    Ok(vec![found])
}

/// In MLIR's order: each op after those inside it.
fn inner_first(ir: &Ir, op: Op, visit: &mut dyn FnMut(Op)) {
    if !ir.is_script(op) {
        ir.children(op).for_each(|inner| inner_first(ir, inner, visit));
        visit(op);
    }
}

fn wanted_names(ir: &Ir, line: Op) -> impl Iterator<Item = &str> {
    let names = ir.attr(line, "ops").and_then(|names| ir.as_array(names)).unwrap_or_default();
    names.iter().filter_map(|&name| Some(ir.text(ir.as_name(name)?)))
}

fn matches(ir: &Ir, line: Op, op: Op) -> bool {
    let has_name = ir.attr(line, "ops").is_none() || wanted_names(ir, line).any(|name| name == ir.op_name(op));
    let has_interface = match wanted_interface(ir, line) {
        Some("LinalgOp") => ir.is_structured(op),
        Some("TilingInterface") => linalg_tile::is_tileable(ir, op),
        Some(_) => ir.is_loop_like(op),
        None => true,
    };
    let attrs = ir.attr(line, "op_attrs").and_then(|attrs| ir.as_dictionary(attrs)).unwrap_or_default();
    let are_types = |wanted: &[Attr], values: &[Value]| {
        wanted.iter().map(|&ty| ir.as_type(ty)).eq(values.iter().map(|&value| Some(ir.ty(value))))
    };
    // One type stands for all operands.
    let has_operands = |wanted: &[Attr]| match wanted {
        [only] => ir.operands(op).iter().all(|&operand| Some(ir.ty(operand)) == ir.as_type(*only)),
        _ => are_types(wanted, ir.operands(op)),
    };
    has_name
        && has_interface
        && attrs.iter().all(|wanted| ir.attrs(op).contains(wanted))
        && ir.attr(line, RESULT_TYPE).is_none_or(|ty| are_types(&[ty], &ir.results(op)))
        && ir.attr(line, OPERAND_TYPES).and_then(|types| ir.as_array(types)).is_none_or(has_operands)
}

pub(super) fn split(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    let ops = line.targets();
    let count = rw.results(line.op).len();
    let overflow = number(rw, line.op, "overflow_result").map(|result| result as usize);
    let may_be_short = !is_set(rw, line.op, "fail_on_payload_too_small")
        || ops.is_empty() && is_set(rw, line.op, "pass_through_empty_handle");
    if ops.len() > count && overflow.is_none() || ops.len() < count && !may_be_short {
        let (results, handle) = (counted(count, "result"), line::name(rw, line.op, 0));
        return Err(
            line.fail(rw, format!("this has {results}, one for each op, but {handle} holds {}", describe(rw, ops)))
        );
    }
    let mut results = vec![Vec::new(); count];
    ops.iter().enumerate().for_each(|(at, &op)| results[overflow.filter(|_| at >= count).unwrap_or(at)].push(op));
    Ok(results)
}

pub(super) fn merge(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    Ok(vec![deduplicated_if_asked(rw, line.op, line.operands.concat())])
}

fn deduplicated_if_asked(ir: &Ir, line: Op, mut ops: Vec<Op>) -> Vec<Op> {
    let mut seen = FxHashSet::default();
    ops.retain(|&op| !is_set(ir, line, "deduplicate") || seen.insert(op));
    ops
}

pub(super) fn parents(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    let fits = |&op: &Op| {
        (!is_set(rw, line.op, "isolated_from_above") || rw.has(op, Traits::ISOLATED))
            && text(rw, line.op, "op_name").is_none_or(|name| name == rw.op_name(op))
    };
    let skipped = number(rw, line.op, "nth_parent").map_or(0, |nth| usize::try_from(nth - 1).unwrap_or(usize::MAX));
    let mut parents = Vec::new();
    for &target in line.targets() {
        match rw.ancestors(target).filter(fits).nth(skipped) {
            Some(parent) => parents.push(parent),
            None if is_set(rw, line.op, "allow_empty_results") => break,
            None => return Err(line.cannot(rw, "find a parent of", target, "no op around it fits")),
        }
    }
    Ok(vec![deduplicated_if_asked(rw, line.op, parents)])
}

pub(super) fn producers(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    let operand = number(rw, line.op, "operand_number").and_then(|number| usize::try_from(number).ok());
    let producer = |&target: &Op| {
        let cannot = |why: String| line.cannot(rw, "find a producer for", target, why);
        let operands = rw.operands(target);
        let value = operand
            .and_then(|at| operands.get(at))
            .ok_or_else(|| cannot(format!("it has {}, counted from 0", counted(operands.len(), "operand"))))?;
        rw.producer(*value).ok_or_else(|| cannot("that operand is a block's argument, which no op yields".into()))
    };
    Ok(vec![line.targets().iter().map(producer).collect::<Result<_, _>>()?])
}

pub(super) fn print(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    let names = Names::exact(rw, false);
    let printed = |&op: &Op| {
        let listing = text::print_op(rw, op, &names, Style { local_scope: true, ..Style::default() }).text;
        let count = if is_set(rw, line.op, "skip_regions") { 1 } else { usize::MAX };
        listing.lines().take(count).flat_map(|row| ["\n", row]).collect::<String>()
    };
    let whole = || rw.children(rw.module()).filter(|&op| !rw.is_script(op)).collect();
    let ops: String = line.operands.first().cloned().unwrap_or_else(whole).iter().map(printed).collect();
    let title = text(rw, line.op, "name").unwrap_or("the payload is now");
    rw.remark(line.op, format!("{title}:{}", if ops.is_empty() { " no op" } else { &ops }));
    Ok(Vec::new())
}

pub(super) fn remark(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    let message = text(rw, line.op, "message").unwrap_or_default().to_owned();
    line.targets().iter().for_each(|&op| rw.remark(op, &message));
    Ok(Vec::new())
}
