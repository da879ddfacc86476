//! Computing an index with a map.

use super::applied_map::{evaluate, map_of, map_operands, parse_application, print_application, verify_operand_count};
use super::is_access;
use super::scope::{is_valid_dim, is_valid_symbol};
use crate::dialects::arith;
use crate::interpret::{Datum, Machine, Semantics, Trap};
use crate::ir::affine::{AffineExpr, AffineMap, AppliedMap};
use crate::ir::signature::{INDEX, MAP, many, one, required};
use crate::ir::{Context, Folded, IndexMap, Interfaces, Ir, List, Mixed, NewOp, Op, OpDef, Traits, Value};
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};
use crate::text::Syntax;

const MAP_OP: OpDef = OpDef {
    operands: &[many("operands", INDEX)],
    results: &[one("result", INDEX)],
    attrs: &[required("map", MAP)],
    traits: Traits::SPECULATABLE,
    syntax: Syntax::Custom {
        parse: |p, new| {
            let (map, operands) = parse_application(p, "map", Context::as_map)?;
            *new = new.clone().operands(&operands).attr("map", map).result(p.cx.index_type());
            p.attrs(new)
        },
        print: |p, op| {
            let ir = p.ir;
            print_application(
                p.text(" "),
                ir.required(op, "map", |_, attr| Some(attr)),
                map_of(ir, op),
                ir.operands(op),
            );
            p.attrs(op, &["map"]);
        },
    },
    verify: Some(verify),
    fold: Some(fold),
    patterns: &[&SIMPLIFY_MAP],
    semantics: Semantics::Compute(run),
    ..OpDef::DEFAULT
};

pub(crate) static APPLY: OpDef = OpDef {
    name: "affine.apply",
    summary: "Computes an index by applying an affine map to its operands.",
    example: "%next = affine.apply affine_map<(d0) -> (d0 * 2 + 1)>(%i)",
    interfaces: Interfaces { index_map: Some(IndexMap::Only), ..Interfaces::NONE },
    traits: Traits::SCOPED_OPERANDS.union(Traits::SPECULATABLE),
    legalize: Some(|rw, op| {
        if takes_dim_for_symbol(rw, op) {
            demote_varying_symbols(rw, op);
        }
    }),
    ..MAP_OP
};

pub(crate) static MIN: OpDef = OpDef {
    name: "affine.min",
    summary: "The smallest of an affine map's results. Tiling uses it to cut the last tile short.",
    example: "%size = affine.min affine_map<(d0) -> (-d0 + 7, 2)>(%i)",
    interfaces: Interfaces { index_map: Some(IndexMap::Min), ..Interfaces::NONE },
    ..MAP_OP
};

pub(crate) static MAX: OpDef = OpDef {
    name: "affine.max",
    summary: "The largest of an affine map's results.",
    example: "%start = affine.max affine_map<(d0) -> (d0 - 1, 0)>(%i)",
    interfaces: Interfaces { index_map: Some(IndexMap::Max), ..Interfaces::NONE },
    ..MAP_OP
};

/// An `APPLY`, a `MIN` or a `MAX`.
pub(crate) fn apply_map(rw: &mut Rewriter, def: &'static OpDef, applied: AppliedMap) -> Value {
    let new = NewOp::new(def).operands(&applied.operands).attr("map", rw.map_attr(applied.map));
    rw.value(new.result(rw.index_type()))
}

/// Each result of the map as a value, with an op only where it takes one.
pub(crate) fn apply_each(rw: &mut Rewriter, AppliedMap { map, operands }: &AppliedMap) -> List<Value> {
    let index = |subscript: &AffineExpr| match *subscript {
        AffineExpr::Dim(iv) => operands[iv],
        AffineExpr::Constant(number) => arith::index(rw, number),
        _ => {
            let single = AppliedMap::new(AffineMap { results: vec![subscript.clone()], ..map.clone() }, operands);
            apply_map(rw, &APPLY, single.simplified(rw))
        }
    };
    map.results.iter().map(index).collect()
}

/// For an op that has been copied to where a symbol of its map is a loop's induction variable: makes all its inputs
/// dimensions.
pub(crate) fn demote_varying_symbols(rw: &mut Rewriter, op: Op) {
    if !rw.is(op, &APPLY) {
        return;
    }
    let map = map_of(rw, op);
    if rw.operands(op)[map.dims..].iter().any(|&symbol| !is_valid_symbol(rw, symbol)) {
        rw.set_attr(op, "map", rw.map_attr(map.with_symbols_as_dims()));
    }
}

fn takes_dim_for_symbol(ir: &Ir, op: Op) -> bool {
    let symbols = &ir.operands(op)[map_of(ir, op).dims..];
    symbols.iter().any(|&symbol| !is_valid_symbol(ir, symbol) && is_valid_dim(ir, symbol))
}

fn verify(ir: &Ir, op: Op) -> Result<(), String> {
    let map = map_of(ir, op);
    let is_apply = ir.is(op, &APPLY);
    verify_operand_count(map, ir.operands(op))?;
    match map.results.len() {
        0 => Err("needs a map with a result".into()),
        2.. if is_apply => Err("needs a map with just one result".into()),
        _ if is_apply && takes_dim_for_symbol(ir, op) => Err("uses a loop's dimension as a symbol".into()),
        _ => Ok(()),
    }
}

fn pick(ir: &Ir, op: Op, results: List<i64>) -> Option<i64> {
    if ir.is(op, &MAX) { results.into_iter().max() } else { results.into_iter().min() }
}

fn run(machine: &mut Machine, op: Op) -> Result<Datum, Trap> {
    let ir = machine.ir;
    Ok(pick(ir, op, evaluate(machine, map_of(ir, op), ir.operands(op))?).unwrap_or(0).into())
}

fn fold(ir: &Ir, op: Op) -> Option<Folded> {
    let map = map_of(ir, op);
    let operands = ir.operands(op);
    match map.results[..] {
        [AffineExpr::Dim(dim)] => Some(Folded::value(operands[dim])),
        [AffineExpr::Symbol(symbol)] => Some(Folded::value(operands[map.dims + symbol])),
        _ => {
            let inputs: List<_> = operands.iter().map(|&operand| ir.constant_int(operand)).collect::<Option<_>>()?;
            Some(Folded::Constant(&arith::CONSTANT, ir.index_attr(pick(ir, op, map.evaluate(&inputs).ok()?)?)))
        }
    }
}

pub(super) static SIMPLIFY_MAP: Pattern = Pattern::new(
    "SimplifyAffineMap",
    "Writes constant operands and `affine.apply`s into an op's own map, and drops the operands that it does not need.",
    simplify_map,
)
.routine();

fn simplify_map(rw: &mut Rewriter, op: Op) -> Match {
    let before = AppliedMap::of(rw, op);
    let after = before.simplified(rw);
    require(after != before, "its map is as simple as its operands allow")?;
    let after = if is_access(rw, op) { after.in_order_of_use() } else { after };
    rw.explain(
        "What is known of the operands of this {} moves into its map, which is now {}.",
        &[op.into(), Term::Attr(rw.map_attr(after.map.clone()))],
    );
    set_map(rw, op, after);
    Ok(())
}

/// For an op whose `map` is applied to its last slot of operands.
pub(crate) fn set_map(rw: &mut Rewriter, op: Op, applied: AppliedMap) {
    let leading = &rw.operands(op)[..rw.operands(op).len() - map_operands(rw, op).len()];
    let operands: List<_> = leading.iter().chain(&applied.operands).copied().collect();
    rw.set_operands(op, &operands);
    rw.set_attr(op, "map", rw.map_attr(applied.map));
}

/// Applies the expressions that `results` makes of the inputs. An op is created only if one is needed.
pub(crate) fn compute(
    rw: &mut Rewriter,
    def: &'static OpDef,
    inputs: &[Mixed],
    results: impl FnOnce(&[AffineExpr]) -> Vec<AffineExpr>,
) -> Mixed {
    let mut operands = List::new();
    let as_expr = |input: &Mixed| match *input {
        Mixed::Static(number) => AffineExpr::Constant(number),
        Mixed::Dynamic(value) => {
            operands.push(value);
            AffineExpr::Dim(operands.len() - 1)
        }
    };
    let results = results(&inputs.iter().map(as_expr).collect::<Vec<_>>());
    match results[..] {
        [AffineExpr::Constant(number)] => Mixed::Static(number),
        [AffineExpr::Dim(only)] => Mixed::Dynamic(operands[only]),
        _ => {
            let applied = AppliedMap { map: AffineMap { dims: operands.len(), symbols: 0, results }, operands };
            Mixed::Dynamic(apply_map(rw, def, applied.simplified(rw)))
        }
    }
}

pub(crate) fn sum(rw: &mut Rewriter, terms: &[Mixed]) -> Mixed {
    compute(rw, &APPLY, terms, |terms| {
        vec![terms.iter().cloned().fold(AffineExpr::Constant(0), |sum, term| sum + term)]
    })
}

pub(crate) fn difference(rw: &mut Rewriter, a: Mixed, b: Mixed) -> Mixed {
    compute(rw, &APPLY, &[a, b], |terms| vec![terms[0].clone() - terms[1].clone()])
}

pub(crate) fn min(rw: &mut Rewriter, a: Mixed, b: Mixed) -> Mixed {
    if let (Mixed::Static(a), Mixed::Static(b)) = (a, b) {
        Mixed::Static(a.min(b))
    } else {
        compute(rw, &MIN, &[a, b], <[_]>::to_vec)
    }
}

pub(crate) fn max(rw: &mut Rewriter, a: Mixed, b: Mixed) -> Mixed {
    if let (Mixed::Static(a), Mixed::Static(b)) = (a, b) {
        Mixed::Static(a.max(b))
    } else {
        compute(rw, &MAX, &[a, b], <[_]>::to_vec)
    }
}

/// A product or a quotient. A factor that is not static must be a symbol of the map.
pub(crate) fn scaled(
    rw: &mut Rewriter,
    index: Mixed,
    factor: Mixed,
    result: fn(AffineExpr, AffineExpr) -> AffineExpr,
) -> Mixed {
    let Mixed::Dynamic(symbol) = factor else {
        return compute(rw, &APPLY, &[index, factor], |inputs| vec![result(inputs[0].clone(), inputs[1].clone())]);
    };
    let map = AffineMap { dims: 1, symbols: 1, results: vec![result(AffineExpr::Dim(0), AffineExpr::Symbol(0))] };
    let operands = [index.to_value(rw), symbol];
    Mixed::Dynamic(apply_map(rw, &APPLY, AppliedMap::new(map, &operands)))
}
