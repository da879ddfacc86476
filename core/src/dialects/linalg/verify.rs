//! The rules that all structured ops obey.

use super::element_types;
use crate::diagnostic::counted;
use crate::dialects::tensor;
use crate::ir::affine::AffineMap;
use crate::ir::{DYNAMIC, Ir, List, Op, Structure, Value, format_shape};

/// What must hold before an op can be asked for its structure.
pub(super) fn verify_operands(ir: &Ir, op: Op) -> Result<(), String> {
    let types = ir.types(ir.operands(op));
    if types.iter().any(|&ty| ir.is_unranked(ty) || ir.is_unranked_memref(ty))
        || !ir.outputs(op).iter().all(|&output| ir.is_subscripted(ir.ty(output)))
    {
        return Err("needs its outputs, and any inputs with elements, to be ranked tensors or memrefs".into());
    }
    if types.iter().any(|&ty| ir.is_tensor(ty)) && types.iter().any(|&ty| ir.is_memref(ty)) {
        return Err("works on tensors or on memrefs, and not on both at once".into());
    }
    tensor::verify_tied_results(ir, op)
}

pub(super) fn verify_structure(ir: &Ir, op: Op) -> Result<(), String> {
    let (Some(structure), operands) = (ir.structure(op), ir.operands(op)) else { return Ok(()) };
    if structure.maps.len() != operands.len() {
        return Err(format!(
            "has {} for {}",
            counted(structure.maps.len(), "indexing map"),
            counted(operands.len(), "operand")
        ));
    }
    for ((map, &operand), number) in structure.maps.iter().zip(operands).zip(1..) {
        let rank = buffer_shape(ir, operand).len();
        if map.symbols > 0 || map.dims != structure.depth() {
            return Err(format!(
                "has {}, so the map of operand {number} needs as many dimensions, and no symbols",
                counted(structure.depth(), "loop")
            ));
        }
        if map.results.len() != rank {
            return Err(format!("needs operand {number} to have rank {}, not {rank}", map.results.len()));
        }
    }
    if let Some(loop_dim) = (0..structure.depth()).find(|&loop_dim| structure.spanned_by(loop_dim).next().is_none()) {
        return Err(format!(
            "cannot tell how far loop d{loop_dim} runs: some operand must have just d{loop_dim} as a subscript"
        ));
    }
    verify_block(ir, op)?;
    verify_sizes(ir, operands, &structure)
}

/// An input that is a scalar or a vector is the same in every iteration, and has no subscripts.
fn buffer_shape(ir: &Ir, operand: Value) -> &[i64] {
    ir.shape(ir.ty(operand)).filter(|_| ir.is_subscripted(ir.ty(operand))).unwrap_or_default()
}

fn verify_block(ir: &Ir, op: Op) -> Result<(), String> {
    let elements = element_types(ir, ir.operands(op));
    let body = ir.body(op).filter(|&body| ir.types(&ir.arguments(body)) == elements);
    let body = body.ok_or_else(|| {
        format!("needs a block that takes one element of each operand, `{}`", ir.format_types(&elements))
    })?;
    let yielded = ir.last_op(body).map(|last| ir.types(ir.operands(last))).unwrap_or_default();
    let wanted = &elements[ir.inputs(op).len()..];
    if yielded[..] != *wanted {
        return Err(format!(
            "must yield one element for each output, `{}`, not `{}`",
            ir.format_types(wanted),
            ir.format_types(&yielded)
        ));
    }
    Ok(())
}

/// As MLIR does, this looks at the first and the last iteration, and only if all extents are static.
pub(super) fn verify_sizes(ir: &Ir, operands: &[Value], structure: &Structure) -> Result<(), String> {
    let extent =
        |(operand, dim): (usize, usize)| Some(buffer_shape(ir, operands[operand])[dim]).filter(|&size| size != DYNAMIC);
    let last_iteration = (0..structure.depth()).map(|loop_dim| Some(extent(structure.extent_source(loop_dim))? - 1));
    let Some(last_iteration) = last_iteration.collect::<Option<List<_>>>() else { return Ok(()) };
    let is_checked = |size: i64| size != DYNAMIC && (size != 0 || !last_iteration.contains(&-1));
    let corners = |map: &AffineMap| map.evaluate(&vec![0; map.dims]).ok().zip(map.evaluate(&last_iteration).ok());
    for ((map, &operand), number) in structure.maps.iter().zip(operands).zip(1..) {
        let (first, last) =
            corners(map).ok_or("divides by zero, or takes a `mod` that is not positive, in an indexing map")?;
        for (dim, &size) in buffer_shape(ir, operand).iter().enumerate().filter(|&(_, &size)| is_checked(size)) {
            let lowest = first[dim].min(last[dim]);
            let needed = first[dim].max(last[dim]).saturating_add(1);
            let is_exact = map.results[dim].as_dim().is_some();
            if is_exact && last[dim] == -1 {
                return Err(format!("needs dimension {dim} of operand {number} to have size 0, not {size}"));
            }
            if lowest < 0 {
                return Err(format!("would use the subscript {lowest} in dimension {dim} of operand {number}"));
            }
            if size < needed || is_exact && size != needed {
                let bound = if is_exact { "" } else { "at least " };
                return Err(format!(
                    "needs dimension {dim} of operand {number} to have size {bound}{needed}, not {size}"
                ));
            }
        }
    }
    Ok(())
}

/// For the ops that do not even let a `?` stand beside a number.
pub(super) fn verify_same_sizes(ir: &Ir, op: Op) -> Result<(), String> {
    let Some(structure) = ir.structure(op) else { return Ok(()) };
    let size = |(operand, dim): (usize, usize)| buffer_shape(ir, ir.operand(op, operand))[dim];
    for loop_dim in 0..structure.depth() {
        let wanted = size(structure.extent_source(loop_dim));
        if let Some((operand, dim)) = structure.spanned_by(loop_dim).find(|&place| size(place) != wanted) {
            return Err(format!(
                "needs dimension {dim} of operand {} to have size {}, not {}; a cast can make a size `?`",
                operand + 1,
                format_shape(&[wanted]),
                format_shape(&[size((operand, dim))])
            ));
        }
    }
    Ok(())
}
