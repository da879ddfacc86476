//! Chooses the loop to vectorize, and checks that all of the op can follow, before anything is changed.

use crate::analysis::alias::Aliases;
use crate::analysis::structured::{check_shared_operands, revisiting_loops};
use crate::dialects::linalg;
use crate::dialects::vector::Axis;
use crate::ir::affine::{AffineExpr, AffineMap};
use crate::ir::{Ir, List, Op, Structure, Value};
use crate::passes::lane_values::{Spread, Spreads, UNIFORM, check_element, spread_of};
use crate::sort::SharedSort;

pub(super) struct Plan {
    pub structure: Structure,
    /// The loop whose iterations go into lanes.
    pub loop_dim: usize,
    pub lanes: i64,
    /// How each operand is transferred.
    pub axes: List<Axis>,
    /// Whether lanes past the loop's end could do harm: write where an output goes on, or divide by their padding.
    pub needs_mask: bool,
    pub spreads: Spreads,
}

impl Plan {
    pub fn new(ir: &Ir, aliases: &Aliases, op: Op, lanes: i64) -> Result<Plan, String> {
        let structure = ir.structure(op).ok_or("it is no structured op")?;
        check_shared_operands(ir, aliases, op, &structure.maps)?;
        for element in
            ir.types(ir.operands(op)).into_iter().map(|ty| if ir.is_subscripted(ty) { ir.element(ty) } else { ty })
        {
            check_element(ir, element)?;
        }
        let mut first_reason = None;
        for loop_dim in candidates(ir, op, &structure) {
            match Plan::along(ir, op, &structure, loop_dim, lanes) {
                Ok(plan) => return Ok(plan),
                Err(why) => _ = first_reason.get_or_insert(why),
            }
        }
        Err(first_reason.unwrap_or_else(|| {
            "no loop runs along its output, and sharing a reduction among lanes would reorder it".into()
        }))
    }

    fn along(ir: &Ir, op: Op, structure: &Structure, loop_dim: usize, lanes: i64) -> Result<Plan, String> {
        let extents: Option<List<_>> =
            (0..structure.depth()).map(|loop_dim| structure.static_extent(ir, op, loop_dim)).collect();
        let has_tail = lanes > 1 && structure.static_extent(ir, op, loop_dim).is_none_or(|extent| extent % lanes != 0);
        let mut axes = List::new();
        for (map, &operand) in structure.maps.iter().zip(ir.operands(op)) {
            let along = running_dim(ir, map, loop_dim)?;
            let has_room = |dim: usize| {
                let (factors, constant) = map.results[dim].as_linear(map.dims)?;
                let mut reach = extents.clone()?;
                reach[loop_dim] = (reach[loop_dim].checked_add(lanes - 1)? / lanes) * lanes;
                let last = factors.iter().zip(reach).try_fold(constant, |sum, (&factor, extent)| {
                    sum.checked_add(factor.max(0).checked_mul(extent - 1)?)
                })?;
                Some(last < ir.shape(ir.ty(operand))?[dim])
            };
            axes.push(Axis {
                size: lanes,
                along,
                is_in_bounds: !has_tail || along.is_none_or(|dim| has_room(dim) == Some(true)),
            });
        }
        let outputs = || ir.output_range(op).map(|output| (&structure.maps[output], axes[output]));
        if outputs().any(|(map, _)| revisiting_loops(map).contains(&loop_dim)) {
            return Err(format!("several iterations of loop `d{loop_dim}` write the same element of an output"));
        }
        let ends_with_loop =
            |(map, axis): (&AffineMap, Axis)| axis.along.is_some_and(|dim| map.results[dim].as_dim().is_some());
        let divides = ir.children(op).any(|inner| ir.is_integer_division(inner));
        let needs_mask = has_tail && (divides || !outputs().all(ends_with_loop));
        Ok(Plan {
            structure: structure.clone(),
            loop_dim,
            lanes,
            needs_mask,
            spreads: spreads(ir, op, loop_dim)?,
            axes,
        })
    }
}

/// The loops that run along the first output: those in which it is contiguous first, and among them the innermost.
fn candidates(ir: &Ir, op: Op, structure: &Structure) -> Vec<usize> {
    let Some(output) = ir.output_range(op).next() else { return Vec::new() };
    let strides = ir.layout(ir.operand_type(op, output)).strides;
    let mut dims: Vec<_> = (0..strides.len()).rev().collect();
    dims.shared_sort_by_key(|&dim| strides[dim] != 1);
    // A dimension of stride 1 is the only one worth having, unless there is none.
    dims.truncate(1.max(strides.iter().filter(|&&stride| stride == 1).count()));
    let indexed_dim =
        |dim: usize| (0..structure.depth()).find(|&loop_dim| uses(&structure.maps[output].results[dim], loop_dim));
    dims.into_iter().filter_map(indexed_dim).collect()
}

fn uses(subscript: &AffineExpr, loop_dim: usize) -> bool {
    subscript.any(&|part| part.as_dim() == Some(loop_dim))
}

/// The dimension in which successive iterations of the loop see successive elements. `None` if they all see the same one.
fn running_dim(ir: &Ir, map: &AffineMap, loop_dim: usize) -> Result<Option<usize>, String> {
    let dims: List<_> = (0..map.results.len()).filter(|&dim| uses(&map.results[dim], loop_dim)).collect();
    match dims[..] {
        [] => Ok(None),
        [dim] if map.results[dim].as_linear(map.dims).is_some_and(|(factors, _)| factors[loop_dim] == 1) => {
            Ok(Some(dim))
        }
        [dim] => Err(format!(
            "a transfer moves neighbouring elements, and the subscript `{}` does not pick such",
            ir.format_affine_expr(&map.results[dim])
        )),
        _ => Err(format!("loop `d{loop_dim}` runs diagonally through an operand, which no transfer can")),
    }
}

/// The spread of every value that the block defines, or why the block cannot run in lanes.
fn spreads(ir: &Ir, op: Op, loop_dim: usize) -> Result<Spreads, String> {
    let body = ir.body(op).ok_or("it has no block")?;
    let of_argument = |operand: &Value| if ir.is_subscripted(ir.ty(*operand)) { Spread::Varying } else { UNIFORM };
    let mut spreads: Spreads = ir.arguments(body).into_iter().zip(ir.operands(op).iter().map(of_argument)).collect();
    for inner in ir.block_ops(body).filter(|&inner| ir.next_op(inner).is_some()) {
        let spread = match ir.is(inner, &linalg::INDEX) {
            true => Ok(Spread::Stepping(i64::from(linalg::indexed_dim(ir, inner) == loop_dim))),
            false => spread_of(ir, inner, &spreads),
        };
        let spread = spread.map_err(|why| format!("the `{}` in its block {why}", ir.op_name(inner)))?;
        spreads.extend(ir.results(inner).into_iter().map(|result| (result, spread)));
    }
    Ok(spreads)
}
