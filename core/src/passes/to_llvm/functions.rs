//! Functions with their calls and returns. These must change in one step, or the IR in between would not verify.

use rustc_hash::{FxHashMap, FxHashSet};

use super::descriptor::{fields, fields_of, from_fields};
use super::globals::{LOWER_GLOBAL, lower_global};
use super::library::{self, FREE, MALLOC};
use super::{lowered, lowered_operands, lowered_type, unranked};
use crate::diagnostic::Diagnostic;
use crate::dialects::llvm::{self, build};
use crate::dialects::{func, memref};
use crate::ir::symbols::{escaping_symbols, users_by_symbol};
use crate::ir::{Block, InsertionPoint, Ir, List, NewOp, Op, Region, Traits, Type};
use crate::rewrite::conversion::{bridge_uses, replace_converted};
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};

/// Lowers the functions and globals of the wanted dialects. Returns those that it cannot, each with the reason.
pub(super) fn lower_symbols(
    rw: &mut Rewriter,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Vec<(Op, String)>, Diagnostic> {
    let symbols = rw
        .targets_where(|op| (rw.is(op, &func::FUNC) || rw.is(op, &memref::GLOBAL)) && is_wanted(rw.info(op).dialect()));
    let users = if symbols.is_empty() { FxHashMap::default() } else { users_by_symbol(rw) };
    let escaping = if rw.registry.has_opaque_ops() { escaping_symbols(rw) } else { FxHashSet::default() };
    let mut declined = Vec::new();
    for symbol in symbols {
        let users = users.get(&symbol).map_or(&[][..], Vec::as_slice);
        rw.check_growth(symbol, 0)?;
        let is_sheltered = |&user: &Op| rw.enclosing(user, Traits::OPAQUE).is_some();
        let outcome =
            if rw.symbol_name(symbol).is_some_and(|name| escaping.contains(&name)) || users.iter().any(is_sheltered) {
                Err("an op that Toyground does not know uses it".into())
            } else if rw.is(symbol, &func::FUNC) {
                rw.step(&LOWER_FUNCTION, symbol, |rw| lower_function(rw, symbol, users))
            } else {
                rw.step(&LOWER_GLOBAL, symbol, |rw| lower_global(rw, symbol, users))
            };
        declined.extend(outcome.err().map(|why| (symbol, why.into())));
    }
    Ok(declined)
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
    let is_own = |end| rw.has(end, Traits::TERMINATOR) && !rw.is_opaque(end);
    require(
        rw.blocks_in(function).filter_map(|block| rw.last_op(block)).all(is_own),
        "it ends in an op that is not known",
    )?;
    let heap = match results.iter().any(|&ty| rw.is_unranked_memref(ty)) {
        true => {
            Some([FREE.find(rw, function).and_then(|_| MALLOC.declare(rw, function))?, FREE.declare(rw, function)?])
        }
        false => None,
    };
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
    let is_wrapped = rw.body(function).is_none() && rw.attr(function, "llvm.emit_c_interface").is_some();
    let region = match is_wrapped && !results.iter().any(|&ty| rw.is_any_memref(ty)) && results.len() < 2 {
        true => call_c_interface(rw, function, &inputs, &parameters, result)?,
        false => rw.take_region(function, 0),
    };
    let lowered = rw.create(new.region(region));
    rw.erase_op(function);
    let ends = rw.blocks_in(lowered).filter_map(|block| rw.last_op(block)).filter(|&end| rw.is(end, &func::RETURN));
    ends.collect::<List<_>>().into_iter().for_each(|end| lower_return(rw, end, result, heap.map(|[malloc, _]| malloc)));
    calls.iter().for_each(|&call| lower_call(rw, call, lowered, heap.map(|[_, free]| free)));

    let template = match (inputs.iter().any(|&ty| rw.is_any_memref(ty)), results.len() > 1) {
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

/// The body of a function that C defines under another name, and that takes each memref by a pointer to its descriptor.
fn call_c_interface(
    rw: &mut Rewriter,
    function: Op,
    inputs: &[Type],
    parameters: &[Type],
    result: Option<Type>,
) -> Result<Region, String> {
    let passed: List<_> = inputs
        .iter()
        .map(|&ty| if rw.is_any_memref(ty) { llvm::pointer_type(rw) } else { lowered_type(rw, ty) })
        .collect();
    let name = format!("_mlir_ciface_{}", rw.symbol_text(function));
    let callee = library::declare(rw, function, &name, llvm::function_type(rw, &passed, result, false))?;
    let (region, body) = rw.create_body(parameters);
    let mut received = rw.arguments(body).into_iter();
    rw.at(InsertionPoint::End(body), |rw| {
        let mut pass_on = |&ty: &Type| {
            let parts: List<_> = received.by_ref().take(passed_as(rw, ty).len()).collect();
            if !rw.is_any_memref(ty) {
                return parts[0];
            }
            let descriptor = from_fields(rw, ty, &parts);
            unranked::on_stack(rw, descriptor, rw.insertion_point())
        };
        let arguments: List<_> = inputs.iter().map(&mut pass_on).collect();
        let call = build::call(rw, callee, &arguments);
        rw.create(NewOp::new(&llvm::RETURN).operands(&rw.results(call)));
    });
    Ok(region)
}

/// The types of the parameters that stand for one argument.
fn passed_as(ir: &Ir, ty: Type) -> List<Type> {
    let lowered = lowered_type(ir, ty);
    match ir.is_any_memref(ty) {
        true => fields_of(ir, ty).iter().filter_map(|position| llvm::member_type(ir, lowered, position)).collect(),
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
            let new = if rw.is_any_memref(ty) { from_fields(rw, ty, &parts) } else { parts[0] };
            rw.inherit_name(new, old);
            bridge_uses(rw, old, new);
        }
    });
}

fn lower_return(rw: &mut Rewriter, end: Op, result: Option<Type>, malloc: Option<Op>) {
    rw.set_origin(end);
    rw.set_insertion_point(InsertionPoint::Before(end));
    let mut values = lowered_operands(rw, end);
    for (value, ty) in values.iter_mut().zip(rw.types(rw.operands(end))) {
        if let Some(malloc) = malloc.filter(|_| rw.is_unranked_memref(ty)) {
            *value = unranked::to_heap(rw, *value, malloc);
        }
    }
    if let Some(ty) = result.filter(|_| values.len() > 1) {
        let empty = build::poison(rw, ty);
        let packed =
            (0..).zip(values).fold(empty, |so_far, (index, value)| build::with_member(rw, so_far, &[index], value));
        values = List::from_slice(&[packed]);
    }
    rw.create(NewOp::new(&llvm::RETURN).operands(&values));
    replace_converted(rw, end, &[]);
}

fn lower_call(rw: &mut Rewriter, call: Op, callee: Op, free: Option<Op>) {
    rw.set_origin(call);
    rw.set_insertion_point(InsertionPoint::Before(call));
    let mut arguments = List::new();
    for operand in List::from_slice(rw.operands(call)) {
        let ty = rw.ty(operand);
        let value = lowered(rw, operand);
        match rw.is_any_memref(ty) {
            true => arguments.extend(fields_of(rw, ty).into_iter().map(|position| build::member(rw, value, &position))),
            false => arguments.push(value),
        }
    }
    let lowered = build::call(rw, callee, &arguments);
    let mut results = match rw.results(call).len() {
        count @ 2.. => (0..count as i64).map(|index| build::member(rw, rw.result(lowered), &[index])).collect(),
        _ => rw.results(lowered),
    };
    for (value, ty) in results.iter_mut().zip(rw.types(&rw.results(call))) {
        if let Some(free) = free.filter(|_| rw.is_unranked_memref(ty)) {
            *value = unranked::from_heap(rw, *value, free);
        }
    }
    replace_converted(rw, call, &results);
}
