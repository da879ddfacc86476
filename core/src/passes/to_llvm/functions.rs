//! Functions with their calls and returns, and blocks with the branches to them. Each must change with its
//! counterparts in one step, or the IR in between would not verify.

use super::descriptor::{fields, from_fields};
use super::globals::{LOWER_GLOBAL, lower_global};
use super::{lowered, lowered_all, lowered_operands, lowered_type, require_lowerable};
use crate::diagnostic::Diagnostic;
use crate::dialects::llvm::{self, build};
use crate::dialects::{cf, func};
use crate::ir::symbols::users_by_symbol;
use crate::ir::{Block, InsertionPoint, Ir, List, NewOp, Op, Traits, Type, Value};
use crate::rewrite::conversion::{bridge_uses, cannot_lower, erase_unused_bridges, replace_converted};
use crate::rewrite::simplify::ERASE_UNREACHABLE_BLOCKS;
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};

/// Lowers every symbol, and the arguments of every block.
pub(super) fn lower_signatures(rw: &mut Rewriter) -> Result<(), Diagnostic> {
    let symbols: Vec<_> = rw.targets().into_iter().filter(|&op| rw.has(op, Traits::SYMBOL)).collect();
    // A block that is never reached may define a value in terms of itself, which no pattern is ready for.
    symbols.iter().for_each(|&symbol| _ = rw.apply(&ERASE_UNREACHABLE_BLOCKS, symbol));
    let users = users_by_symbol(rw);
    for symbol in symbols {
        let users = users.get(&symbol).map_or(&[][..], Vec::as_slice);
        rw.check_growth(symbol, 0)?;
        let outcome = match rw.info(symbol).dialect() {
            "func" => rw.step(&LOWER_FUNCTION, symbol, |rw| lower_function(rw, symbol, users)),
            "memref" => rw.step(&LOWER_GLOBAL, symbol, |rw| lower_global(rw, symbol, users)),
            _ => Ok(()),
        };
        outcome.map_err(|why| cannot_lower(rw, symbol, &why))?;
    }
    for op in rw.targets() {
        if rw.is(op, &llvm::FUNC) {
            _ = rw.apply(&LOWER_BLOCK_ARGUMENTS, op);
        }
    }
    Ok(())
}

pub(super) static LOWER_FUNCTION: Pattern = Pattern::new(
    "LowerFunctionToLlvm",
    "Turns a function, its returns and all calls of it into their counterparts of the LLVM dialect.",
    |rw, function| lower_function(rw, function, &users_by_symbol(rw).remove(&function).unwrap_or_default()),
);

fn lower_function(rw: &mut Rewriter, function: Op, calls: &[Op]) -> Match {
    let (inputs, results) = rw.function_signature(function);
    let inputs = List::from_slice(inputs);
    let results = List::from_slice(results);
    let is_lowerable = inputs.iter().chain(&results).all(|&ty| llvm::lowered_type(rw, ty).is_some());
    require(is_lowerable, "LLVM has nothing like one of its types")?;
    let parameters: List<_> = inputs.iter().flat_map(|&ty| passed_as(rw, ty)).collect();
    let result = match results.iter().map(|&ty| lowered_type(rw, ty)).collect::<List<_>>() {
        several if several.len() > 1 => Some(llvm::struct_type(rw, &several)),
        at_most_one => at_most_one.first().copied(),
    };
    if let Some(entry) = rw.body(function) {
        receive_arguments(rw, function, entry, &parameters);
    }
    let kept = rw.attrs(function).iter().filter(|&&(name, _)| matches!(rw.text(name), "sym_name" | "sym_visibility"));
    let new = NewOp { other_attrs: kept.copied().collect(), ..NewOp::new(&llvm::FUNC) };
    let new = new.attr("function_type", rw.type_attr(llvm::function_type(rw, &parameters, result, false)));
    let region = rw.take_region(function, 0);
    let lowered = rw.create(new.region(region));
    rw.erase_op(function);
    let ends = rw.blocks_in(lowered).filter_map(|block| rw.last_op(block)).filter(|&end| rw.is(end, &func::RETURN));
    ends.collect::<List<_>>().into_iter().for_each(|end| lower_return(rw, end, result));
    calls.iter().for_each(|&call| lower_call(rw, call, lowered));

    let template = match (inputs.iter().any(|&ty| rw.is_memref(ty)), results.len() > 1) {
        (true, _) => {
            "{} becomes an `llvm.func`, with its {}. A memref is passed as the members of its descriptor, one by one."
        }
        (_, true) => "{} becomes an `llvm.func`, with its {}. LLVM allows one result, so these travel in a struct.",
        _ => "{} becomes an `llvm.func`, with its {}.",
    };
    let others = if calls.is_empty() { Term::Text(rw.name("return")) } else { Term::Count(calls.len(), "call") };
    rw.explain(template, &[Term::Symbol(rw.name(rw.symbol_text(lowered))), others]);
    Ok(())
}

/// The types of the parameters that stand for one argument.
fn passed_as(ir: &Ir, ty: Type) -> List<Type> {
    let lowered = lowered_type(ir, ty);
    match ir.is_memref(ty) {
        true => fields(ir.rank(ty)).filter_map(|position| llvm::member_type(ir, lowered, &position)).collect(),
        false => List::from_slice(&[lowered]),
    }
}

fn receive_arguments(rw: &mut Rewriter, function: Op, entry: Block, parameters: &[Type]) {
    let old_arguments = rw.arguments(entry);
    if rw.types(&old_arguments)[..] == *parameters {
        return;
    }
    let mut received = rw.replace_arguments(entry, parameters, function).into_iter();
    rw.at(rw.first_op(entry).map_or(InsertionPoint::End(entry), InsertionPoint::Before), |rw| {
        for old in old_arguments {
            let ty = rw.ty(old);
            let name = rw.source_name(old);
            let parts: List<_> = received.by_ref().take(passed_as(rw, ty).len()).collect();
            if let Some(name) = name.filter(|_| rw.is_memref(ty)) {
                for (&part, field) in parts.iter().zip(fields(rw.rank(ty))) {
                    let role = ["allocated", "aligned", "offset", "size", "stride"][field[0] as usize];
                    let dim = field.get(1).map_or(String::new(), i64::to_string);
                    rw.suggest_name(part, &format!("{}_{role}{dim}", rw.text(name)));
                }
            }
            let new = if rw.is_memref(ty) { from_fields(rw, ty, &parts) } else { parts[0] };
            rw.inherit_name(new, old);
            bridge_uses(rw, old, new);
        }
    });
}

fn lower_return(rw: &mut Rewriter, end: Op, result: Option<Type>) {
    rw.set_origin(end);
    rw.set_insertion_point(InsertionPoint::Before(end));
    let mut values = lowered_operands(rw, end);
    if let Some(ty) = result.filter(|_| values.len() > 1) {
        let empty = build::poison(rw, ty);
        let packed =
            (0..).zip(values).fold(empty, |so_far, (index, value)| build::with_member(rw, so_far, &[index], value));
        values = List::from_slice(&[packed]);
    }
    rw.create(NewOp::new(&llvm::RETURN).operands(&values));
    replace_converted(rw, end, &[]);
}

fn lower_call(rw: &mut Rewriter, call: Op, callee: Op) {
    rw.set_origin(call);
    rw.set_insertion_point(InsertionPoint::Before(call));
    let mut arguments = List::new();
    for operand in List::from_slice(rw.operands(call)) {
        let ty = rw.ty(operand);
        let value = lowered(rw, operand);
        match rw.is_memref(ty) {
            true => arguments.extend(fields(rw.rank(ty)).map(|position| build::member(rw, value, &position))),
            false => arguments.push(value),
        }
    }
    let lowered = build::call(rw, callee, &arguments);
    let results = match rw.results(call).len() {
        count @ 2.. => (0..count as i64).map(|index| build::member(rw, rw.result(lowered), &[index])).collect(),
        _ => rw.results(lowered),
    };
    replace_converted(rw, call, &results);
}

pub(super) static LOWER_BLOCK_ARGUMENTS: Pattern = Pattern::new(
    "LowerBlockArguments",
    "Gives the arguments of a function's blocks their LLVM types, and makes the branches pass those.",
    lower_block_arguments,
);

fn lower_block_arguments(rw: &mut Rewriter, function: Op) -> Match {
    let changes = |&argument: &Value| llvm::lowered_type(rw, rw.ty(argument)) != Some(rw.ty(argument));
    let blocks: Vec<_> = rw.blocks_in(function).filter(|&block| rw.arguments(block).iter().any(changes)).collect();
    let example = blocks.first().and_then(|&block| rw.arguments(block).into_iter().find(changes));
    let example = example.ok_or("the arguments of its blocks have LLVM's types already")?;
    let branches: Vec<_> = rw.blocks_in(function).filter_map(|block| rw.last_op(block)).collect();
    let mut arguments = blocks.iter().flat_map(|&block| rw.arguments(block));
    require(
        arguments.all(|it| llvm::lowered_type(rw, rw.ty(it)).is_some()),
        "LLVM has nothing like one of their types",
    )?;
    branches.iter().try_for_each(|&branch| require_lowerable(rw, branch))?;

    let count = Term::Count(blocks.len(), "block");
    let from = rw.ty(example);
    let to = lowered_type(rw, rw.ty(example));
    rw.also_from(function);
    for block in blocks {
        let old_arguments = rw.arguments(block);
        let first = rw.first_op(block).unwrap_or(function);
        let types: List<_> = old_arguments.iter().map(|&argument| lowered_type(rw, rw.ty(argument))).collect();
        rw.set_origin(first);
        rw.set_insertion_point(InsertionPoint::Start(block));
        for (old, new) in old_arguments.into_iter().zip(rw.replace_arguments(block, &types, first)) {
            rw.inherit_name(new, old);
            bridge_uses(rw, old, new);
        }
    }
    for branch in branches {
        let before = List::from_slice(rw.operands(branch));
        rw.set_origin(branch);
        let after = rw.at(InsertionPoint::Before(branch), |rw| lowered_all(rw, &before));
        if after != before {
            rw.set_operands(branch, &after);
            erase_unused_bridges(rw, &before);
        }
    }
    rw.explain(
        "The arguments of {} get LLVM's types: {} goes from {} to {}. Casts stand in until their users are lowered too.",
        &[count, example.into(), Term::Type(from), Term::Type(to)],
    );
    Ok(())
}

pub(super) static LOWER_BRANCH: Pattern =
    Pattern::new("LowerBranch", "Turns a branch into its counterpart of the LLVM dialect.", |rw, op| {
        let is_ready = rw.operands(op).iter().all(|&value| llvm::lowered_type(rw, rw.ty(value)) == Some(rw.ty(value)));
        require(is_ready, "the arguments of the blocks that it leads to must be lowered first")?;
        let def = if rw.is(op, &cf::BR) { &llvm::BR } else { &llvm::COND_BR };
        let lowered = rw.create(NewOp { kind: def.into(), ..rw.describe(op) });
        rw.explain("This {} becomes an {}, which leads the same way.", &[op.into(), lowered.into()]);
        rw.erase_op(op);
        Ok(())
    });
