//! Checks an op against the operands, results, attributes, regions and successors that it declares.

use crate::diagnostic::counted;
use crate::ir::signature::{Arity, CASE_SIZES, Presence, SEGMENT_SIZES, STRING, Slot, slot_range, varying_count};
use crate::ir::{Attr, AttrKind, Ir, Op, Traits, Value};

pub(super) fn check(ir: &Ir, op: Op) -> Result<(), String> {
    let def = ir.info(op);
    let operands = ir.operands(op);
    let results = ir.results(op);
    if def.needs_segment_sizes() {
        let sizes = match ir.attr(op, SEGMENT_SIZES).map(|attr| ir.attr_kind(attr)) {
            Some(AttrKind::Integers(32, sizes)) => &sizes[..],
            _ => &[],
        };
        check_segment_sizes(&def.operands, sizes, operands.len())?;
    } else if ir.has(op, Traits::EVEN_SLOTS) {
        if operands.len() % 2 == 1 {
            return Err("needs as many outputs as inputs".into());
        }
    } else {
        check_count(&def.operands, operands.len(), "operand")?;
    }
    check_count(&def.results, results.len(), "result")?;
    for (index, slot) in def.operands.iter().enumerate() {
        check_types(ir, slot, ir.segment(op, index))?;
    }
    for (index, slot) in def.results.iter().enumerate() {
        check_types(ir, slot, &results[slot_range(&def.results, index, results.len())])?;
    }
    if ir.has(op, Traits::SAME_TYPES)
        && let Some(&other) = operands.iter().find(|&&operand| ir.ty(operand) != ir.result_type(op))
    {
        let other = ir.format_type(ir.ty(other));
        let wanted = ir.format_type(ir.result_type(op));
        return Err(format!("needs one type throughout, but has both `{wanted}` and `{other}`"));
    }
    check_attrs(ir, op)?;
    if let Some(wanted) = def.regions.filter(|&wanted| wanted != ir.regions(op).len()) {
        return Err(format!("needs {}, not {}", counted(wanted, "region"), ir.regions(op).len()));
    }
    check_successors(ir, op)
}

fn check_count(slots: &[Slot], count: usize, noun: &str) -> Result<(), String> {
    let fixed = slots.len() - varying_count(slots);
    let (most, wording) = match slots.iter().map(|slot| slot.arity).find(|&arity| arity != Arity::One) {
        Some(Arity::Many) => (usize::MAX, "at least "),
        Some(_) => (fixed + 1, if count < fixed { "at least " } else { "at most " }),
        None => (fixed, ""),
    };
    match count.clamp(fixed, most) {
        wanted if wanted == count => Ok(()),
        wanted => Err(format!("needs {wording}{}, not {count}", counted(wanted, noun))),
    }
}

fn check_segment_sizes(slots: &[Slot], sizes: &[i64], count: usize) -> Result<(), String> {
    let fits = |(slot, &size): (&Slot, &i64)| match slot.arity {
        Arity::One => size == 1,
        Arity::Optional => size == 0 || size == 1,
        Arity::Many => (0..=count as i64).contains(&size),
    };
    if sizes.len() == slots.len() && slots.iter().zip(sizes).all(fits) && sizes.iter().sum::<i64>() == count as i64 {
        return Ok(());
    }
    let names: Vec<_> = slots.iter().map(|slot| &*slot.name).collect();
    Err(format!(
        "needs `{SEGMENT_SIZES}`, an `array<i32: …>`, to share its {} among: {}",
        counted(count, "operand"),
        names.join(", ")
    ))
}

fn check_types(ir: &Ir, slot: &Slot, values: &[Value]) -> Result<(), String> {
    match values.iter().map(|&value| ir.ty(value)).find(|&ty| !slot.accepts.holds(ir, ty)) {
        Some(ty) => {
            Err(format!("needs its {} to be {}, not `{}`", slot.name, slot.accepts.description, ir.format_type(ty)))
        }
        None => Ok(()),
    }
}

fn check_attrs(ir: &Ir, op: Op) -> Result<(), String> {
    for spec in ir.info(op).attrs.iter() {
        match ir.attr(op, &spec.name) {
            None if spec.presence == Presence::Required => return Err(format!("needs the attribute `{}`", spec.name)),
            Some(attr) if !spec.accepts.holds(ir, attr) => {
                return Err(format!("needs its attribute `{}` to be {}", spec.name, spec.accepts.description));
            }
            _ => {}
        }
    }
    ir.attrs(op).iter().try_for_each(|&(name, attr)| check_discardable_attr(ir, ir.text(name), attr))
}

/// An attribute whose name starts with a dialect's obeys that dialect, whatever op carries it.
fn check_discardable_attr(ir: &Ir, name: &str, attr: Attr) -> Result<(), String> {
    if name.starts_with("linalg.") && name != "linalg.memoized_indexing_maps" {
        return Err(format!("has the attribute `{name}`, which the linalg dialect does not have"));
    }
    if name == "llvm.data_layout" && !STRING.holds(ir, attr) {
        return Err(format!("needs its attribute `{name}` to be a string"));
    }
    Ok(())
}

fn check_successors(ir: &Ir, op: Op) -> Result<(), String> {
    let slots = ir.info(op).successors;
    let successors = ir.successors(op);
    let is_switch = ir.has(op, Traits::SWITCH);
    let sizes = ir.integers(op, CASE_SIZES);
    let count = if is_switch { sizes.len() + 1 } else { slots.len() };
    if count != successors.len() {
        return Err(format!("needs {}, not {}", counted(count, "successor"), successors.len()));
    }
    if is_switch
        && (sizes.iter().any(|&size| size < 0) || sizes.iter().sum::<i64>() != ir.segment(op, slots[1]).len() as i64)
    {
        return Err(format!("needs `{CASE_SIZES}` to share the operands of its cases among them"));
    }
    for (way, &block) in successors.iter().enumerate() {
        if ir.region_of(block).and_then(|region| ir.entry_block(region)) == Some(block) {
            return Err("may not branch to the entry block of its region".into());
        }
        let given = ir.types(ir.successor_operands(op, way));
        let wanted = ir.types(&ir.arguments(block));
        if given != wanted {
            let given = ir.format_types(&given);
            let wanted = ir.format_types(&wanted);
            return Err(format!("passes `{given}` to a block that takes `{wanted}`"));
        }
    }
    Ok(())
}
