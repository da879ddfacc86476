//! Induction variables as the learner reads them. A loop that walks a tile is joined with those that place it: `j = 8 + 1`.

use super::subviews::subviews_behind;
use crate::formats::PrintOptions;
use crate::ir::{Ir, List, Mixed, Op, Value, Window};
use crate::session::scene::Snapshot;
use crate::views::loop_names::{dimension_name, plain};

/// One induction variable of a loop, at one moment.
#[derive(Clone, Copy)]
pub(super) struct Induction {
    pub op: Op,
    pub dim: u32,
    pub value: i64,
}

pub(super) fn format_ivs(snapshot: &Snapshot, ivs: &[Induction], print_options: PrintOptions) -> Vec<String> {
    let ir = &*snapshot.ir;
    let variable = |iv: &Induction| ir.induction_variables(iv.op).get(iv.dim as usize).copied();
    let variables: Vec<_> = ivs.iter().map(variable).collect();
    let mut lines = Vec::new();
    let mut is_joined = vec![false; ivs.len()];
    for (index, iv) in ivs.iter().enumerate().rev() {
        if is_joined[index] {
            continue;
        }
        let placing = |(memref, dim)| -> List<_> {
            offsets(ir, memref, dim)
                .filter_map(|offset| variables[..index].iter().rposition(|&it| it == Some(offset)))
                .collect()
        };
        let walked = walked_dimensions(ir, iv, variables[index]);
        let mut terms = walked.into_iter().map(placing).find(|terms| !terms.is_empty()).unwrap_or_default();
        terms.reverse();
        terms.push(index);
        terms.iter().for_each(|&term| is_joined[term] = true);
        let name = match variables[terms[0]] {
            Some(variable) => plain(snapshot.format(variable, print_options)),
            None if ir.is_structured(iv.op) => dimension_name(iv.dim as usize),
            None => "iteration".into(),
        };
        let values: Vec<_> = terms.iter().map(|&term| ivs[term].value.to_string()).collect();
        lines.push(format!("{name} = {}", values.join(" + ")));
    }
    lines.reverse();
    lines
}

/// Each memref and dimension whose subscript is just this induction variable.
fn walked_dimensions(ir: &Ir, iv: &Induction, variable: Option<Value>) -> Vec<(Value, usize)> {
    if let Some(structure) = ir.structure(iv.op) {
        return structure.spanned_by(iv.dim as usize).map(|(operand, dim)| (ir.operand(iv.op, operand), dim)).collect();
    }
    let subscripted = |access: Op| {
        let operands = ir.operands(access);
        let memref = operands.iter().position(|&operand| ir.is_memref(ir.ty(operand)))?;
        let input = operands[memref + 1..].iter().position(|&operand| Some(operand) == variable)?;
        let dim = match ir.attr(access, "map").and_then(|map| ir.as_map(map)) {
            Some(map) => map.results.iter().position(|subscript| subscript.as_dim() == Some(input))?,
            None => input,
        };
        Some((operands[memref], dim))
    };
    let users = variable.into_iter().flat_map(|variable| ir.users(variable));
    users
        .filter(|&user| ir.is_element_access(user) || ir.interfaces(user).block_access.is_some())
        .filter_map(subscripted)
        .collect()
}

/// The offsets that subviews add to a subscript, innermost first, for as long as they do nothing else to it.
fn offsets(ir: &Ir, memref: Value, dim: usize) -> impl Iterator<Item = Value> {
    let windows = subviews_behind(ir, memref).filter_map(|subview| Some(ir.slice(subview)?.window));
    let only_shifts = move |window: &Window| {
        window.strides.len() == ir.rank(ir.ty(memref)) && window.strides.get(dim) == Some(&Mixed::Static(1))
    };
    windows.take_while(only_shifts).filter_map(move |window| window.offsets[dim].as_value())
}
