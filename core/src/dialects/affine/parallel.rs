//! The affine loop whose iterations do not depend on one another. The interpreter takes them in row-major order.

use std::ops::Range;

use super::YIELD;
use super::applied_map::{evaluate, verify_operands};
use crate::dialects::loop_syntax;
use crate::interpret::{Datum, Flow, Machine, Progress, ScalarOp, Semantics, Trap};
use crate::ir::affine::{AffineMap, AppliedMap};
use crate::ir::signature::{ANY, Constraint, INDEX, INTEGER_ARRAY, MAP, many, required};
use crate::ir::{
    Attr, Context, Effects, Interfaces, Ir, List, LoopBounds, LoopLike, Mixed, NewOp, Op, OpDef, Scalar, Traits,
    TypeKind,
};
use crate::rewrite::{Pattern, require};
use crate::text::Operand;
use crate::text::{Parsed, Parser, Printer, RegionParts, Syntax};

/// For each bound: its map, how many of the map's results belong to each loop, and the word for combining those.
const SIDES: [[&str; 3]; 2] =
    [["lowerBoundsMap", "lowerBoundsGroups", "max"], ["upperBoundsMap", "upperBoundsGroups", "min"]];

/// In the order of MLIR's numbers for them. Those that combine nothing here need integers with a sign, or are not lowered.
const REDUCTIONS: [(&str, Option<(ScalarOp, Scalar)>); 16] = [
    ("addf", Some((ScalarOp::AddF, Scalar::Float(0.0)))),
    ("addi", Some((ScalarOp::AddI, Scalar::Int(0)))),
    ("andi", Some((ScalarOp::And, Scalar::Int(-1)))),
    ("assign", None),
    ("maximumf", Some((ScalarOp::MaximumF, Scalar::Float(f64::NEG_INFINITY)))),
    ("maxnumf", None),
    ("maxs", None),
    ("maxu", None),
    ("minimumf", Some((ScalarOp::MinimumF, Scalar::Float(f64::INFINITY)))),
    ("minnumf", None),
    ("mins", None),
    ("minu", None),
    ("mulf", Some((ScalarOp::MulF, Scalar::Float(1.0)))),
    ("muli", Some((ScalarOp::MulI, Scalar::Int(1)))),
    ("ori", Some((ScalarOp::Or, Scalar::Int(0)))),
    ("xori", None),
];

const GROUPS: Constraint<Attr> = Constraint::new("a `dense<…>` list of i32", |cx, attr| {
    cx.attr_type(attr).is_some_and(|ty| cx.rank(ty) == 1 && cx.element(ty) == cx.integer_type(32))
});

pub(crate) static PARALLEL: OpDef = OpDef {
    name: "affine.parallel",
    summary: "A nest of affine loops whose iterations may run in any order, or all at once. \
              `reduce` says how what they yield is combined.",
    example: "%sum = affine.parallel (%k) = (0) to (2) reduce (\"addf\") -> (f64) {\n  \
              %element = affine.load %m[%k] : memref<2xf64>\n  affine.yield %element : f64\n}",
    operands: &[many("bounds' operands", INDEX)],
    results: &[many("results", ANY)],
    attrs: &[
        required(SIDES[0][0], MAP),
        required(SIDES[0][1], GROUPS),
        required(SIDES[1][0], MAP),
        required(SIDES[1][1], GROUPS),
        required("steps", INTEGER_ARRAY),
        required("reductions", INTEGER_ARRAY),
    ],
    regions: Some(1),
    terminators: &[&YIELD],
    traits: Traits::SCOPED_OPERANDS,
    effects: Effects::Nested,
    syntax: Syntax::Custom { parse, print },
    verify: Some(verify),
    patterns: &[&SIMPLIFY_PARALLEL_BOUNDS],
    semantics: Semantics::Regions(run),
    interfaces: Interfaces {
        loop_like: Some(LoopLike::Counted {
            depth: |ir, op| steps(ir, op).len(),
            bounds: |ir, op, dim| {
                let [lower, upper] = [0, 1].map(|side| {
                    let AppliedMap { map, operands } = side_map(ir, op, side);
                    let results = map.results[groups(ir, op, side)[dim].clone()].into();
                    AppliedMap { map: AffineMap { results, ..map }, operands }
                });
                LoopBounds { lower, upper, step: Mixed::Static(steps(ir, op)[dim]), is_unsigned: false }
            },
        }),
        ..Interfaces::NONE
    },
    ..OpDef::DEFAULT
};

fn steps(ir: &Ir, op: Op) -> Vec<i64> {
    ir.required(op, "steps", Context::as_integer_array)
}

/// The lower bounds of all loops, or the upper.
pub(crate) fn side_map(ir: &Ir, op: Op, side: usize) -> AppliedMap {
    let [lower, upper] = SIDES.map(|[name, ..]| ir.required(op, name, Context::as_map));
    let (first, second) = ir.operands(op).split_at(lower.input_count().min(ir.operands(op).len()));
    if side == 0 { AppliedMap::new(lower.clone(), first) } else { AppliedMap::new(upper.clone(), second) }
}

/// Which results of a side's map belong to each loop.
fn groups(ir: &Ir, op: Op, side: usize) -> Vec<Range<usize>> {
    let mut end = 0;
    let range = |size: &Scalar| {
        let start = end;
        end += size.to_bits() as u32 as usize;
        start..end
    };
    ir.required(op, SIDES[side][1], |cx, attr| Some(Datum::from_attr(cx, attr))).elements().iter().map(range).collect()
}

/// For each result: how two values are combined, and what it is after no iteration.
pub(crate) fn reductions(ir: &Ir, op: Op) -> Vec<(ScalarOp, Scalar)> {
    let kinds = ir.required(op, "reductions", Context::as_integer_array);
    kinds.into_iter().filter_map(|kind| REDUCTIONS.get(kind as usize)?.1).collect()
}

fn verify(ir: &Ir, op: Op) -> Result<(), String> {
    let steps = steps(ir, op);
    let ivs = List::from_elem(ir.index_type(), steps.len());
    if ir.body(op).is_none_or(|body| ir.types(&ir.arguments(body)) != ivs) || steps.iter().any(|&step| step <= 0) {
        return Err("needs a positive step for each induction variable".into());
    }
    if steps.is_empty() {
        return Err("with no induction variable is unsupported".into());
    }
    for side in [0, 1] {
        let AppliedMap { map, operands } = side_map(ir, op, side);
        let groups = groups(ir, op, side);
        if groups.len() != steps.len()
            || groups.iter().any(Range::is_empty)
            || groups[steps.len() - 1].end != map.results.len()
        {
            return Err("needs a lower and an upper bound for each induction variable".into());
        }
        verify_operands(ir, &map, &operands)?;
    }
    let kinds = ir.required(op, "reductions", Context::as_integer_array);
    if kinds.len() != ir.results(op).len() {
        return Err("needs a reduction for each result".into());
    }
    for (kind, ty) in kinds.into_iter().zip(ir.types(&ir.results(op))) {
        match (REDUCTIONS.get(kind as usize), ir.type_kind(ty)) {
            (Some((_, Some((_, Scalar::Int(_))))), TypeKind::Integer(_)) => {}
            (Some((_, Some((_, Scalar::Float(_))))), _) if ir.is_float(ty) => {}
            (Some(("assign", _)), _) => return Err("with the reduction `assign` is unsupported".into()),
            (kind, _) => {
                return Err(format!("cannot reduce `{}` by `{}`", ir.format_type(ty), kind.map_or("?", |kind| kind.0)));
            }
        }
    }
    loop_syntax::verify_yields(ir, op)
}

fn run(machine: &mut Machine, op: Op, progress: &mut Progress) -> Result<Flow, Trap> {
    let ir = machine.ir;
    let [lower, upper] = [(0, i64::max as fn(i64, i64) -> i64), (1, i64::min)].map(|(side, pick)| {
        let AppliedMap { map, operands } = side_map(ir, op, side);
        let values = evaluate(machine, &map, &operands)?;
        let picked = groups(ir, op, side).into_iter().filter_map(|group| values[group].iter().copied().reduce(pick));
        Ok::<List<_>, Trap>(picked.collect())
    });
    let (lower, upper) = (lower?, upper?);
    let reductions = reductions(ir, op).into_iter().zip(ir.results(op));
    let reductions = reductions.map(|((combiner, start), result)| (combiner, start, ir.type_kind(ir.ty(result))));
    let has_iteration = if progress.terminator.is_some() {
        for ((combiner, _, kind), (so_far, next)) in reductions.zip(progress.carried.iter_mut().zip(&progress.yielded))
        {
            *so_far = Datum::Scalar(combiner.apply_in(kind, &[so_far.elements()[0], next.elements()[0]])?);
        }
        progress.next_point(&lower, &upper, &steps(ir, op))
    } else {
        progress.ivs = lower.to_vec();
        progress.carried = reductions.map(|(_, start, kind)| Datum::Scalar(start.fit(kind))).collect();
        lower.iter().zip(&upper).all(|(lower, upper)| lower < upper)
    };
    Ok(match ir.body(op).filter(|_| has_iteration) {
        Some(body) => Flow::Enter(body, progress.ivs.iter().copied().map(Datum::from).collect()),
        None => Flow::Done(std::mem::take(&mut progress.carried).into()),
    })
}

/// `(%i, %j) = (0, max(0, %n)) to (4, %m) step (2, 1) reduce ("addf") -> f32 { body }`
fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let cx = p.cx;
    let ivs = p.bracketed("()", |p| p.argument(cx.index_type()))?;
    for (lead, [map_name, groups_name, combiner]) in ["=", "to"].into_iter().zip(SIDES) {
        p.expect(lead)?;
        let (map, operands, sizes) = p.affine_groups(combiner)?;
        let ty = cx.tensor_type(Some(&[sizes.len() as i64]), cx.integer_type(32));
        new.attrs.extend([
            (map_name, cx.map_attr(map)),
            (groups_name, cx.dense_attr(sizes.into_iter().map(Scalar::Int), ty)),
        ]);
        new.operands.extend(Operand::values(&operands));
    }
    let steps = if p.eat("step") { p.bracketed("()", Parser::integer)? } else { List::from_elem(1, ivs.len()) };
    let kind = |p: &mut Parser| p.choice(&REDUCTIONS.map(|(word, _)| word)).map(|kind| kind as i64);
    let kinds = if p.eat("reduce") { p.bracketed("()", kind)? } else { List::new() };
    new.attrs.extend([("steps", cx.integer_array_attr(&steps)), ("reductions", cx.integer_array_attr(&kinds))]);
    new.results = p.arrow()?;
    p.region_with_implied_end(new, &ivs)?;
    p.attrs(new)
}

fn print(p: &mut Printer, op: Op) {
    let ir = p.ir;
    p.text(" (").values(&ir.induction_variables(op));
    for (side, lead) in [") = (", ") to ("].into_iter().enumerate() {
        let AppliedMap { map, operands } = side_map(ir, op, side);
        let (dims, symbols) = operands.split_at(map.dims);
        p.text(lead).list(groups(ir, op, side), |p, group| match &map.results[group] {
            [only] => p.affine_expr(only, dims, symbols),
            several => {
                p.text(SIDES[side][2]).text("(").list(several, |p, it| p.affine_expr(it, dims, symbols)).text(")")
            }
        });
    }
    p.text(")");
    if steps(ir, op).iter().any(|&step| step != 1) {
        p.text(" step (").list(steps(ir, op), Printer::display).text(")");
    }
    let kinds = ir.required(op, "reductions", Context::as_integer_array);
    if !kinds.is_empty() {
        p.text(" reduce (").list(&kinds, |p, &kind| p.text("\"").text(REDUCTIONS[kind as usize].0).text("\""));
        p.format(op, ") -> ({result})", &[]);
    }
    let printed: Vec<_> = PARALLEL.attrs.iter().map(|spec| &*spec.name).collect();
    p.text(" ").region(op, 0, RegionParts::yielding(!kinds.is_empty())).attrs(op, &printed);
}

static SIMPLIFY_PARALLEL_BOUNDS: Pattern = Pattern::new(
    "SimplifyLoopBounds",
    "Writes constant operands and `affine.apply`s into the bounds of a loop.",
    |rw, op| {
        let before = [0, 1].map(|side| side_map(rw, op, side));
        let after = before.each_ref().map(|side| side.simplified(rw));
        require(after != before, "its bounds are as simple as their operands allow")?;
        let after = after.map(AppliedMap::in_order_of_use);
        rw.explain("What is known of the bounds of this {} moves into their maps.", &[op.into()]);
        rw.set_operands(op, &[&after[0].operands[..], &after[1].operands].concat());
        for (side, [name, ..]) in after.into_iter().zip(SIDES) {
            rw.set_attr(op, name, rw.map_attr(side.map));
        }
        Ok(())
    },
);
