//! What keeps a slot in memory, and the remarks that say so.

use crate::diagnostic::Diagnostic;
use crate::ir::opaque::why_opaque;
use crate::ir::{Block, Ir, Op, SlotAccess, SlotObstacle, Traits, Type};
use crate::passes::{road, scf_to_cf};

/// What the user does to the slot, or why that stands in the way.
pub(super) fn access(ir: &Ir, alloca: Op, held: Type, user: Op) -> Result<SlotAccess, Diagnostic> {
    let access = ir.interfaces(user).slot_access.ok_or_else(|| escape(ir, alloca, user))?;
    let access = access(ir, user, ir.result(alloca), held).map_err(|obstacle| match obstacle {
        SlotObstacle::Escape(how) => remark(ir, alloca, user, "escapes", how),
        SlotObstacle::OddAccess(why) => remark(ir, alloca, user, "stays in memory", why),
    })?;
    if super::region_around(ir, user) == super::region_around(ir, alloca) {
        return Ok(access);
    }
    let around = ir.ancestors(user).find(|&outer| ir.parent(outer) == ir.parent(alloca)).unwrap_or(user);
    let name = ir.op_name(around);
    let why = match road::fate(ir, around).pass() {
        Some(pass) if pass.name == scf_to_cf::PASS.name => format!("run `{}` first", pass.name),
        Some(pass) => format!("run `{}` and `{}` first", pass.name, scf_to_cf::PASS.name),
        None => "no pass lowers that".into(),
    };
    let why = format!("it is used inside `{name}`, and values can only be passed along branches; {why}");
    Err(remark(ir, alloca, user, "stays in memory", &why))
}

/// Of a user that is no load and no store.
fn escape(ir: &Ir, alloca: Op, user: Op) -> Diagnostic {
    let name = ir.op_name(user);
    if let Some(pass) = ir.is_element_access(user).then(|| road::fate(ir, user).pass()).flatten() {
        let why = format!("`{name}` is no plain load or store; run `{}` first", pass.name);
        return remark(ir, alloca, user, "stays in memory", &why);
    }
    let how = if ir.is_opaque(user) {
        format!("{}, which may do anything with its address", why_opaque(ir, name))
    } else if let Some(callee) = ir.used_symbol(user).filter(|_| ir.has(user, Traits::CALL)) {
        format!("its address is passed to `@{}`, which may read or write it", ir.text(callee))
    } else if ir.has(user, Traits::RETURN) {
        "its address is returned".into()
    } else if ir.has(user, Traits::TERMINATOR) || ir.interfaces(user).region_branch.is_some() {
        format!("`{name}` passes its address on, and it then goes by another name")
    } else if ir.results(user).iter().any(|&result| ir.refers_to_memory(result)) {
        format!("`{name}` makes another name for its memory")
    } else {
        format!("`{name}` takes its address, and is no plain load or store")
    };
    remark(ir, alloca, user, "escapes", &how)
}

/// Whether the branch that ends this block can pass on one more value.
pub(super) fn check_branch(ir: &Ir, alloca: Op, held: Type, block: Block) -> Result<(), Diagnostic> {
    let Some(branch) = ir.last_op(block) else { return Ok(()) };
    let info = ir.info(branch);
    let why = if ir.is_opaque(branch) {
        format!("its value would have to pass this branch, and {}", why_opaque(ir, &info.name))
    } else if !info.successors.iter().all(|&slot| info.operands[slot].accepts.holds(ir, held)) {
        format!("`{}` cannot pass on a value of type `{}`", info.name, ir.format_type(held))
    } else {
        return Ok(());
    };
    Err(remark(ir, alloca, branch, "stays in memory", &why))
}

pub(super) fn remark(ir: &Ir, alloca: Op, culprit: Op, verdict: &str, why: &str) -> Diagnostic {
    let slot = ir.source_name(ir.result(alloca)).map_or("a slot".into(), |name| format!("`%{}`", ir.text(name)));
    let remark = Diagnostic::remark(ir.span(culprit), format!("{slot} {verdict}: {why}"));
    if culprit == alloca { remark } else { remark.with_note(ir.span(alloca), "the slot is made here") }
}
