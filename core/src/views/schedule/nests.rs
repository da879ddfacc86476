//! Loop nests in a line a loop, with no names of values, so that those of two programs can be compared.

use crate::analysis::loops::trip_count;
use crate::diagnostic::counted;
use crate::ir::affine::AppliedMap;
use crate::ir::{Ir, List, Op, Traits, Value, element_count};

const MOST_LINES: usize = 60;

pub(super) fn outline(ir: &Ir) -> Vec<String> {
    let loops: Vec<_> = ir.all_ops().into_iter().filter(|&op| ir.is_loop(op)).collect();
    let line = |&op: &Op| {
        let around = ir.ancestors(op).filter(|&outer| outer != op && ir.is_loop(outer));
        format!("{}{}{}", "  ".repeat(around.count()), head(ir, op), widest_vector(ir, op).unwrap_or_default())
    };
    let mut lines: Vec<_> = loops.iter().take(MOST_LINES).map(line).collect();
    if loops.len() > MOST_LINES {
        lines.push(format!("… and {} more", loops.len() - MOST_LINES));
    }
    lines
}

/// `for 0 to 64 step 8`, or `linalg.matmul 8×8×?`.
fn head(ir: &Ir, op: Op) -> String {
    let name = ir.op_name(op);
    let (name, parts, separator): (_, Vec<_>, _) = match ir.structure(op) {
        Some(structure) => {
            (name, (0..structure.depth()).map(|dim| number(structure.static_extent(ir, op, dim))).collect(), "×")
        }
        None => {
            let ranges = ir.induction_variables(op).into_iter().filter_map(|variable| range(ir, variable));
            (name.rsplit('.').next().unwrap_or(name), ranges.collect(), ", ")
        }
    };
    match trip_count(ir, op) {
        // The loop over a tile starts where the loop around it has got to.
        Some(count) if parts.iter().any(|part| part.contains('?')) => {
            format!("{name} {}", counted(count as usize, "iteration"))
        }
        _ => format!("{name} {}", parts.join(separator)).trim_end().into(),
    }
}

fn range(ir: &Ir, variable: Value) -> Option<String> {
    let constants = |bound: &AppliedMap| {
        let inputs: List<_> = bound.operands.iter().map(|&input| ir.constant_int(input)).collect::<Option<_>>()?;
        bound.map.evaluate(&inputs).ok()
    };
    let bounds = ir.loop_bounds(variable)?;
    let lower = number(constants(&bounds.lower).and_then(|all| all.into_iter().max()));
    let upper = number(constants(&bounds.upper).and_then(|all| all.into_iter().min()));
    Some(match bounds.step.folded(ir).number() {
        1 => format!("{lower} to {upper}"),
        step => format!("{lower} to {upper} step {}", number(Some(step).filter(|&step| step > 0))),
    })
}

fn number(known: Option<i64>) -> String {
    known.map_or("?".into(), |number| number.to_string())
}

/// Of those that a loop with no loop inside it computes.
fn widest_vector(ir: &Ir, op: Op) -> Option<String> {
    let inside = || ir.walk(op).into_iter().filter(|&inner| inner != op);
    if inside().any(|inner| ir.is_loop(inner)) {
        return None;
    }
    let computed = inside().filter(|&inner| !ir.has(inner, Traits::CONSTANT)).flat_map(|inner| ir.results(inner));
    let vectors = computed.map(|result| ir.ty(result)).filter(|&ty| ir.is_vector(ty));
    let widest = vectors.max_by_key(|&ty| ir.shape(ty).and_then(element_count))?;
    Some(format!(": {}", ir.format_type(widest)))
}
