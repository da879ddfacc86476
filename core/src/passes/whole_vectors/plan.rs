//! Checks that all of an op can become vectors, before anything is changed.

use crate::analysis::alias::Aliases;
use crate::analysis::structured::{affine_users_of_indices, check_shared_operands};
use crate::dialects::{linalg, vector};
use crate::ir::affine::AffineExpr;
use crate::ir::*;
use crate::limits;
use crate::passes::lane_values::{Spread, Spreads, UNIFORM, check_element, spread, spread_of};

pub(super) struct Plan {
    pub structure: Structure,
    pub extents: List<i64>,
    /// The loops of a convolution's window. The block is copied for each of their iterations, and the others go into lanes.
    pub unrolled: List<usize>,
    pub reductions: List<Reduction>,
}

/// An output that several lanes go into.
pub(super) struct Reduction {
    /// The op in the block that combines the output's element with a term.
    pub combiner: Op,
    pub accumulator: Value,
    pub term: Value,
    pub kind: &'static str,
}

impl Plan {
    pub fn new(ir: &Ir, aliases: &Aliases, op: Op) -> Result<Plan, String> {
        let (structure, body) = ir.structure(op).zip(ir.body(op)).ok_or("it is no structured op")?;
        let is_fixed = |&operand: &Value| ir.shape(ir.ty(operand)).is_none_or(|shape| !shape.contains(&DYNAMIC));
        let extents: Option<List<_>> = (0..structure.depth()).map(|dim| structure.static_extent(ir, op, dim)).collect();
        let extents = extents.filter(|_| ir.operands(op).iter().all(is_fixed)).ok_or(
            "a vector has fixed sizes, and its operands have not. Tile sizes that divide give it those; \
             peeling and canonicalizing do so for all tiles but the partial ones",
        )?;
        match element_count(&extents) {
            Some(0) => return Err("one of its loops runs no iteration".into()),
            Some(..=limits::TENSOR_ELEMENTS) => {}
            _ => {
                return Err(format!(
                    "it has more iterations than the {} lanes that a vector may have; tile it first",
                    limits::TENSOR_ELEMENTS
                ));
            }
        }
        linalg::element_types(ir, ir.operands(op)).into_iter().try_for_each(|element| check_element(ir, element))?;
        check_shared_operands(ir, aliases, op, &structure.maps)?;
        check_block(ir, op, body)?;
        let mut plan =
            Plan { unrolled: unrolled_loops(ir, op, &structure)?, structure, extents, reductions: List::new() };
        for (place, output) in ir.output_range(op).enumerate() {
            let kept = plan.dims_of(output);
            let is_revisited = plan.lane_loops().any(|dim| !kept.contains(&dim));
            if is_revisited {
                plan.reductions.push(reduction(ir, body, ir.arguments(body)[output], place).ok_or(
                    "several iterations write the same element, and they are not just one sum, product, minimum or the like",
                )?);
            }
        }
        Ok(plan)
    }

    pub fn lane_loops(&self) -> impl Iterator<Item = usize> {
        (0..self.extents.len()).filter(|dim| !self.unrolled.contains(dim))
    }

    pub fn copies(&self) -> usize {
        self.unrolled.iter().map(|&dim| self.extents[dim] as usize).product()
    }

    /// The loop in lanes that this subscript follows.
    pub fn lane_loop_of(&self, subscript: &AffineExpr) -> Option<usize> {
        self.lane_loops().find(|&dim| subscript.any(&|part| part.as_dim() == Some(dim)))
    }

    /// The loops that an operand's vector runs along.
    pub fn dims_of(&self, operand: usize) -> List<usize> {
        self.structure.maps[operand].results.iter().filter_map(|subscript| self.lane_loop_of(subscript)).collect()
    }
}

/// As in MLIR, the only subscripts that may be sums are those of a convolution in one dimension.
fn unrolled_loops(ir: &Ir, op: Op, structure: &Structure) -> Result<List<usize>, String> {
    let is_convolution = ir.is(op, &linalg::CONV_1D) || ir.is(op, &linalg::CONV_1D_NWC_WCF);
    let mut unrolled = List::new();
    for map in &structure.maps {
        for (at, subscript) in map.results.iter().enumerate() {
            match (subscript, subscript.as_linear(map.dims)) {
                (AffineExpr::Constant(0), _) => {}
                (AffineExpr::Dim(_), _) if !map.results[..at].contains(subscript) => {}
                (AffineExpr::Dim(dim), _) => {
                    return Err(format!("loop `d{dim}` runs diagonally through an operand, which no transfer can"));
                }
                (_, Some((factors, _))) if is_convolution => {
                    unrolled.extend(
                        (0..map.dims)
                            .filter(|&dim| factors[dim] != 0 && (structure.is_reduction[dim] || factors[dim] != 1)),
                    );
                }
                _ => {
                    return Err(format!(
                        "its subscript `{}` is no plain loop, which only `conv_1d` and `conv_1d_nwc_wcf` may have",
                        ir.format_affine_expr(subscript)
                    ));
                }
            }
        }
    }
    Ok(unrolled)
}

fn check_block(ir: &Ir, op: Op, body: Block) -> Result<(), String> {
    if !affine_users_of_indices(ir, op).is_empty() {
        return Err("an affine op in its block takes a `linalg.index` for a symbol".into());
    }
    let of_argument = |operand: &Value| if ir.is_subscripted(ir.ty(*operand)) { Spread::Varying } else { UNIFORM };
    let mut spreads: Spreads = ir.arguments(body).into_iter().zip(ir.operands(op).iter().map(of_argument)).collect();
    for inner in ir.block_ops(body).filter(|&inner| ir.next_op(inner).is_some()) {
        let maps_lanes =
            ir.index_map(inner).is_some() && ir.operands(inner).iter().any(|&it| spread(&spreads, it) != UNIFORM);
        let spread = if maps_lanes || ir.is(inner, &linalg::INDEX) {
            Ok(Spread::Varying)
        } else {
            spread_of(ir, inner, &spreads)
        };
        let spread = spread.map_err(|why| format!("the `{}` in its block {why}", ir.op_name(inner)))?;
        spreads.extend(ir.results(inner).into_iter().map(|result| (result, spread)));
    }
    Ok(())
}

pub(super) fn only_user(ir: &Ir, value: Value) -> Option<Op> {
    let mut users = ir.users(value);
    users.next().filter(|_| users.next().is_none())
}

fn reduction(ir: &Ir, body: Block, accumulator: Value, place: usize) -> Option<Reduction> {
    let combiner = only_user(ir, accumulator)?;
    let kind = vector::kind_for(ir.scalar_op(combiner)?)?;
    let end = only_user(ir, ir.result(combiner)).filter(|&user| Some(user) == ir.last_op(body))?;
    let term = ir.operands(combiner).iter().copied().find(|&operand| operand != accumulator)?;
    (ir.operand(end, place) == ir.result(combiner)).then_some(Reduction { combiner, accumulator, term, kind })
}
