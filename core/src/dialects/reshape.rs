//! The family of ops that join dimensions or split them, while the elements keep their row-major order.

use std::ops::Range;

use super::mixed;
use crate::diagnostic::counted;
use crate::interpret::{Machine, Trap};
use crate::ir::signature::{AttrSpec, Constraint, INTEGER_ARRAY, INTEGERS, required};
use crate::ir::{
    Attr, AttrKind, Context, DYNAMIC, Folded, Ir, List, Mixed, NewOp, Op, OpDef, element_count, format_shape,
    static_product,
};
use crate::rewrite::{Match, Pattern, Rewriter, require};
use crate::text::Syntax;

const GROUPS: &str = "reassociation";
const OUTPUT_SHAPE: &str = "static_output_shape";

const REASSOCIATION: AttrSpec = required(
    GROUPS,
    Constraint::new("an array of arrays of i64", |cx, attr| {
        cx.as_array(attr).is_some_and(|groups| groups.iter().all(|&group| INTEGER_ARRAY.holds(cx, group)))
    }),
);

pub(super) const COLLAPSE: OpDef = OpDef {
    attrs: &[REASSOCIATION],
    syntax: Syntax::Format(" {0} {attr reassociation}{attrs} : {type 0} into {result}"),
    patterns: &[&FOLD_RESHAPES, &COMBINE_COLLAPSES, &COMBINE_OPPOSITES],
    ..OpDef::DEFAULT
};

pub(super) const EXPAND: OpDef = OpDef {
    attrs: &[REASSOCIATION, required(OUTPUT_SHAPE, INTEGERS)],
    syntax: Syntax::Format(
        " {0} {attr reassociation} output_shape [{list static_output_shape 1}]{attrs} : {type 0} into {result}",
    ),
    patterns: &[&FOLD_RESHAPES, &COMBINE_EXPANSIONS, &COMBINE_OPPOSITES],
    ..OpDef::DEFAULT
};

/// For each dimension of the side that has fewer, those of the other side.
pub(crate) fn groups(ir: &Ir, op: Op) -> Vec<Range<usize>> {
    let mut end = 0;
    let range = |&group: &Attr| {
        let start = end;
        end += ir.as_array(group).map_or(0, <[Attr]>::len);
        start..end
    };
    ir.required(op, GROUPS, Context::as_array).iter().map(range).collect()
}

pub(crate) fn groups_attr(cx: &Context, groups: &[Range<usize>]) -> Attr {
    let group = |group: &Range<usize>| cx.integer_array_attr(&group.clone().map(|dim| dim as i64).collect::<Vec<_>>());
    cx.make_attr(AttrKind::Array(groups.iter().map(group).collect()))
}

pub(crate) fn output_shape(ir: &Ir, expansion: Op) -> List<Mixed> {
    mixed::list_of(ir, expansion, OUTPUT_SHAPE, 1)
}

pub(crate) fn is_expansion(ir: &Ir, op: Op) -> bool {
    ir.info(op).operands.len() == 2
}

/// What stops a run in which a dimension does not split into the sizes that are given.
pub(crate) fn size_mismatch(dim: usize, [size, product]: [&dyn std::fmt::Display; 2]) -> String {
    format!("dimension {dim} has size {size}, and cannot be split into sizes whose product is {product}")
}

/// The shape of the result, given that of the source.
pub(super) fn run_shape(machine: &Machine, op: Op, source: &[i64]) -> Result<Vec<i64>, Trap> {
    let ir = machine.ir;
    let product = |sizes: &[i64]| sizes.iter().fold(1_i64, |product, &size| product.saturating_mul(size));
    if !is_expansion(ir, op) {
        return Ok(groups(ir, op).into_iter().map(|group| product(&source[group])).collect());
    }
    let shape = mixed::evaluate(machine, &output_shape(ir, op))?;
    if shape.iter().any(|&size| size < 0) {
        return Err(format!("a buffer cannot have the negative size in {shape:?}"));
    }
    match groups(ir, op)
        .into_iter()
        .map(|group| product(&shape[group]))
        .enumerate()
        .find(|&(dim, product)| product != source[dim])
    {
        Some((dim, product)) => Err(size_mismatch(dim, [&source[dim], &product])),
        None => Ok(shape),
    }
}

pub(super) fn verify_shapes(ir: &Ir, op: Op) -> Result<(), String> {
    let [mut many, mut few] = [ir.operand_type(op, 0), ir.result_type(op)].map(|ty| ir.shape(ty).unwrap_or_default());
    if is_expansion(ir, op) {
        std::mem::swap(&mut many, &mut few);
        mixed::verify_list(ir, op, OUTPUT_SHAPE, 1)?;
        let given = ir.integers(op, OUTPUT_SHAPE);
        if given.len() != many.len() || given.iter().zip(many).any(|(given, &size)| size != DYNAMIC && *given != size) {
            return Err("needs its `output_shape` to be that of its result".into());
        }
    }
    let groups = groups(ir, op);
    let covers_all = groups.last().map_or(many.iter().all(|&size| size == 1), |last| last.end == many.len());
    let is_in_order = ir.attr(op, GROUPS) == Some(groups_attr(ir, &groups)) && !groups.iter().any(Range::is_empty);
    if groups.len() != few.len() || !covers_all || !is_in_order {
        return Err(format!(
            "needs {}, which name the {} in order",
            counted(few.len(), "group"),
            counted(many.len(), "dimension")
        ));
    }
    for (group, &size) in groups.into_iter().zip(few) {
        let sizes = &many[group];
        let product = if sizes.contains(&DYNAMIC) { DYNAMIC } else { sizes.iter().copied().fold(1, static_product) };
        if product != size {
            return Err(format!(
                "pairs the sizes {} with {}, which is not their product",
                format_shape(sizes),
                format_shape(&[size])
            ));
        }
    }
    Ok(())
}

/// The reshape of the same dialect that makes the op's source.
fn earlier(ir: &Ir, op: Op) -> Option<Op> {
    let is_reshape = |&other: &Op| ir.info(other).attrs.first().is_some_and(|spec| spec.name == GROUPS);
    ir.producer(ir.operand(op, 0)).filter(is_reshape)
}

pub(super) static FOLD_RESHAPES: Pattern =
    Pattern::fold("FoldReshapes", "Reshaping to the shape that there was changes nothing.", |ir, op| {
        let ty = ir.result_type(op);
        let shape = ir.shape(ty)?;
        // With two unknown sizes in a group, the same type may stand for another shape.
        let is_unambiguous = |group: Range<usize>| shape[group].iter().filter(|&&size| size == DYNAMIC).count() < 2;
        let undoes = |&other: &Op| {
            let has_same_groups = ir.attr(other, GROUPS) == ir.attr(op, GROUPS);
            is_unambiguous(0..shape.len())
                || has_same_groups && (!is_expansion(ir, op) || groups(ir, op).into_iter().all(is_unambiguous))
        };
        let mut sources = std::iter::once(op).chain(earlier(ir, op).filter(undoes)).map(|op| ir.operand(op, 0));
        sources.find(|&source| ir.ty(source) == ty).map(Folded::value)
    });

pub(super) static COMBINE_COLLAPSES: Pattern =
    Pattern::new("CombineReshapes", "Joins dimensions in one step and not in two.", combine);
pub(super) static COMBINE_EXPANSIONS: Pattern =
    Pattern::new("CombineReshapes", "Splits dimensions in one step and not in two.", combine);

fn combine(rw: &mut Rewriter, op: Op) -> Match {
    let first =
        earlier(rw, op).filter(|&first| rw.kind(first) == rw.kind(op)).ok_or("its source is no reshape of its kind")?;
    let source = rw.operand(first, 0);
    require(
        [rw.ty(source), rw.result_type(op)].iter().all(|&ty| rw.has_identity_layout(ty)),
        "it has a layout of its own",
    )?;
    let [coarse, fine] = if is_expansion(rw, op) { [first, op] } else { [op, first] }.map(|op| groups(rw, op));
    let joined: Vec<_> = coarse.iter().map(|group| fine[group.start].start..fine[group.end - 1].end).collect();
    let operands: List<_> = std::iter::once(source).chain(rw.operands(op)[1..].iter().copied()).collect();
    rw.explain("One {} can do the work of two, so this one now starts from {}.", &[op.into(), source.into()]);
    rw.set_operands(op, &operands);
    rw.set_attr(op, GROUPS, groups_attr(rw, &joined));
    Ok(())
}

pub(super) static COMBINE_OPPOSITES: Pattern = Pattern::new(
    "CombineOppositeReshapes",
    "Does in one step what a joining and a splitting of dimensions come to.",
    combine_opposites,
);

fn combine_opposites(rw: &mut Rewriter, op: Op) -> Match {
    let first = earlier(rw, op)
        .filter(|&first| rw.kind(first) != rw.kind(op))
        .ok_or("its source is no reshape of the other kind")?;
    let source = rw.operand(first, 0);
    let types = [rw.ty(source), rw.result_type(op)];
    require(types.iter().all(|&ty| rw.has_identity_layout(ty)), "it has a layout of its own")?;
    let [from, to] = types.map(|ty| rw.shape(ty).unwrap_or_default());
    let expands = to.len() > from.len();
    let (many, few) = if expands { (to, from) } else { (from, to) };
    let is_fixed = !many.contains(&DYNAMIC) && !few.contains(&DYNAMIC) && !many.contains(&0) && many.len() > few.len();
    let groups = is_fixed
        .then(|| groups_between(many, few))
        .flatten()
        .ok_or("no one reshape is sure to lead from its first shape to its last")?;
    let like = if expands == is_expansion(rw, op) { op } else { first };
    let mut new = NewOp::new(rw.kind(like)).operands(&[source]).attr(GROUPS, groups_attr(rw, &groups)).result(types[1]);
    if expands {
        new = new.attr(OUTPUT_SHAPE, rw.integers_attr(to));
    }
    let direct = rw.value(new);
    rw.explain("One {} leads straight from {} to this shape.", &[like.into(), source.into()]);
    rw.replace_op(op, &[direct]);
    Ok(())
}

/// How fixed sizes join into fewer, if they do. Sizes of 1 at the end go to the last group.
fn groups_between(many: &[i64], few: &[i64]) -> Option<Vec<Range<usize>>> {
    let mut groups = Vec::<Range<usize>>::new();
    for &size in few {
        let start = groups.last().map_or(0, |last| last.end);
        groups.push(start..(start + 1..=many.len()).find(|&end| element_count(&many[start..end]) == Some(size))?);
    }
    groups.last_mut().into_iter().for_each(|last| last.end = many.len());
    (element_count(many) == element_count(few)).then_some(groups)
}
