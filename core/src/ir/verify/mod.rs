//! The verifier. It runs on all input and after every pass, so the rest of the compiler may take its rules for granted.
//!
//! It works in rounds, each relying on those before: signatures, then structure and dominance, then each op's own rules.

mod scopes;
mod signature;
mod undominated;

pub(crate) use scopes::first_undominated_use;
pub(crate) use undominated::Undominated;

use super::symbols::SymbolTable;
use super::{Ir, Op, Traits};
use crate::diagnostic::Diagnostic;

pub(crate) fn verify(ir: &Ir) -> Result<(), Diagnostic> {
    verify_with(ir, &mut |_, error| Err(error)).map(drop)
}

/// What to make of an op that breaks a rule. `Ok(true)` lets the round go on, but none after it. `Ok(false)` says that
/// later rounds can do without this rule.
pub(crate) type OnFailure<'a> = &'a mut dyn FnMut(Op, Diagnostic) -> Result<bool, Diagnostic>;

/// Returns whether all rounds were passed.
pub(crate) fn verify_with(ir: &Ir, on_failure: OnFailure) -> Result<bool, Diagnostic> {
    let mut has_failed = false;
    let mut with_own_rules = Vec::new();
    for op in ir.preorder(ir.module(), |_| true).filter(|&op| !ir.is_opaque(op)) {
        if let Err(why) = signature::check(ir, op).and_then(|()| check_placement(ir, op)) {
            has_failed |= on_failure(op, op_error(ir, op, &why))?;
        }
        if ir.info(op).verify.is_some() || ir.interfaces(op).symbol_use.is_some() || ir.has(op, Traits::SYMBOL) {
            with_own_rules.push(op);
        }
    }
    if has_failed || !scopes::check(ir, on_failure)? {
        return Ok(false);
    }
    let symbols = SymbolTable::new(ir);
    for op in with_own_rules {
        let own_rules = ir.info(op).verify.map_or(Ok(()), |verify| verify(ir, op));
        if let Err(error) =
            own_rules.map_err(|why| op_error(ir, op, &why)).and_then(|()| check_symbols(ir, &symbols, op))
        {
            has_failed |= on_failure(op, error)?;
        }
    }
    Ok(!has_failed)
}

/// Whether its operands, results and attributes are those that it declares.
pub(crate) fn fits_signature(ir: &Ir, op: Op) -> bool {
    signature::check(ir, op).is_ok()
}

/// The rules of one op that a step has made or changed, in IR that was valid before.
pub(crate) fn verify_op(ir: &Ir, op: Op) -> Result<(), Diagnostic> {
    if ir.is_opaque(op) {
        return Ok(());
    }
    let own_rules = || ir.info(op).verify.map_or(Ok(()), |verify| verify(ir, op));
    signature::check(ir, op).and_then(|()| own_rules()).map_err(|why| op_error(ir, op, &why))
}

fn op_error(ir: &Ir, op: Op, why: &str) -> Diagnostic {
    Diagnostic::error(ir.span(op), format!("`{}` {why}", ir.op_name(op)))
}

fn check_placement(ir: &Ir, op: Op) -> Result<(), String> {
    let def = ir.info(op);
    let is_allowed = |parent| !ir.is_opaque(parent) && def.parents.contains(&ir.op_name(parent));
    if !def.parents.is_empty() && !ir.parent(op).is_some_and(is_allowed) {
        return Err(format!("must stand directly in `{}`", def.parents.join("` or `")));
    }
    if ir.has(op, Traits::TERMINATOR) && ir.next_op(op).is_some() {
        return Err("must be the last op in its block".into());
    }
    let has_no_terminator = def.traits.intersects(Traits::SYMBOL_TABLE | Traits::COLLECTS);
    for &region in ir.regions(op) {
        let needs_one_block = !def.terminators.is_empty() || has_no_terminator;
        if needs_one_block && ir.region_blocks(region).nth(1).is_some() {
            return Err("may have only one block in a region".into());
        }
    }
    for block in ir.blocks_in(op).filter(|_| !has_no_terminator) {
        let terminator = ir.last_op(block).filter(|&last| ir.has(last, Traits::TERMINATOR) || ir.is_opaque(last));
        match (terminator, def.terminators.first()) {
            (None, None) => return Err("has a block that does not end with a terminator, such as a return".into()),
            (Some(_), None) => {}
            (Some(last), Some(_)) if def.terminators.iter().any(|allowed| ir.is(last, allowed)) => {}
            (_, Some(wanted)) => return Err(format!("has a block that does not end with `{}`", wanted.name)),
        }
    }
    Ok(())
}

fn check_symbols(ir: &Ir, symbols: &SymbolTable, op: Op) -> Result<(), Diagnostic> {
    if let (Some(name), Some(table)) = (ir.symbol_name(op), ir.parent(op)) {
        match symbols.get(table, name) {
            Some(first) if first == op => {}
            Some(first) => {
                let error = Diagnostic::error(ir.span(op), format!("`@{}` is already defined", ir.text(name)));
                return Err(error.with_note(ir.span(first), "its first definition is here"));
            }
            None if ir.has(table, Traits::SYMBOL_TABLE) => {
                return Err(op_error(ir, op, "in a module inside a function is unsupported"));
            }
            None => return Err(op_error(ir, op, "must stand directly in a module")),
        }
    }
    let (Some(symbol_use), Some(name)) = (ir.interfaces(op).symbol_use, ir.used_symbol(op)) else { return Ok(()) };
    let undefined = || op_error(ir, op, &format!("refers to `@{}`, which is not defined", ir.text(name)));
    let target = symbols.target(ir, op).ok_or_else(undefined)?;
    if ir.is_opaque(target) {
        return Err(op_error(ir, op, &format!("is unsupported with `@{}`, which is opaque", ir.text(name))));
    }
    (symbol_use.verify)(ir, op, target).map_err(|why| {
        op_error(ir, op, &why).with_note(ir.span(target), format!("`@{}` is defined here", ir.text(name)))
    })
}
