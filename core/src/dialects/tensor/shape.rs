//! Asking a tensor for its sizes, and changing how much its type says about them.

use super::{ANY_TENSOR, EMPTY, EXPAND_SHAPE, VIEWING, given_sizes, shape_of};
use crate::dialects::{arith, memref::may_agree, mixed, reshape};
use crate::interpret::{Semantics, Trap};
use crate::ir::signature::{INDEX, one};
use crate::ir::{
    Context, DYNAMIC, Folded, Interfaces, Ir, List, Mixed, NewOp, Op, OpDef, TensorUse, Traits, Type, Value, ViewLike,
    format_shape,
};
use crate::rewrite::{Pattern, Rewriter, Term, require};
use crate::text::Syntax;

const MEASURING: OpDef = OpDef {
    results: &[one("result", INDEX)],
    interfaces: Interfaces { bufferizable: Some(|_, _, _| TensorUse::Shape), ..Interfaces::NONE },
    ..OpDef::DEFAULT
};

pub(crate) static DIM: OpDef = OpDef {
    name: "tensor.dim",
    summary: "The size of one dimension of a tensor. It is how a program learns what a `?` stands for.",
    example: "%size = tensor.dim %T, %i : tensor<4xf64>",
    operands: &[one("tensor", ANY_TENSOR), one("dimension", INDEX)],
    syntax: Syntax::Inferred("{attrs} {0}, {1} : {type 0}", |cx, _| cx.index_type()),
    name_hint: Some(|_, _, _| Some("dim".into())),
    verify: Some(|ir, op| match ir.shape(ir.operand_type(op, 0)) {
        Some([]) => Err("needs a tensor with at least one dimension".into()),
        _ => Ok(()),
    }),
    fold: Some(|ir, op| {
        let dim = usize::try_from(ir.constant_int(ir.operand(op, 1))?).ok()?;
        Some(match known_size(ir, ir.operand(op, 0), dim)? {
            Mixed::Static(size) => Folded::Constant(&arith::CONSTANT, ir.index_attr(size)),
            Mixed::Dynamic(size) => Folded::value(size),
        })
    }),
    patterns: &[&BYPASS_CAST, &MEASURE_DESTINATION],
    semantics: Semantics::Compute(|machine, op| {
        let shape = machine.sizes(machine.ir.operand(op, 0))?;
        let dim = machine.int(machine.ir.operand(op, 1))?;
        let size = usize::try_from(dim).ok().and_then(|dim| shape.get(dim));
        size.map(|&size| size.into())
            .ok_or_else(|| format!("dimension {dim} is out of bounds for a tensor of rank {}", shape.len()))
    }),
    ..MEASURING
};

pub(crate) static RANK: OpDef = OpDef {
    name: "tensor.rank",
    summary: "How many dimensions a tensor has. It is how a program learns what a `*` stands for.",
    example: "%rank = tensor.rank %T : tensor<4xf64>",
    operands: &[one("tensor", ANY_TENSOR)],
    traits: Traits::SPECULATABLE,
    syntax: Syntax::Inferred(" {0}{attrs} : {type 0}", |cx, _| cx.index_type()),
    name_hint: Some(|_, _, _| Some("rank".into())),
    fold: Some(|ir, op| {
        let shape = ir.shape(ir.ty(uncast(ir, ir.operand(op, 0))))?;
        Some(Folded::Constant(&arith::CONSTANT, ir.index_attr(shape.len() as i64)))
    }),
    semantics: Semantics::Compute(|machine, op| Ok((machine.sizes(machine.ir.operand(op, 0))?.len() as i64).into())),
    ..MEASURING
};

pub(crate) static CAST: OpDef = OpDef {
    name: "tensor.cast",
    summary: "The same tensor under a type that says less, or more, about its rank and its sizes.",
    example: "%any_length = tensor.cast %T : tensor<4xf64> to tensor<?xf64>",
    operands: &[one("source", ANY_TENSOR)],
    results: &[one("result", ANY_TENSOR)],
    syntax: Syntax::Format(" {0}{attrs} : {type 0} to {result}"),
    name_hint: Some(|_, _, _| Some("cast".into())),
    verify: Some(|ir, op| match (ir.operand_type(op, 0), ir.result_type(op)) {
        (from, to) if may_cast(ir, from, to) => Ok(()),
        (from, to) => Err(format!(
            "may only trade numbers for `?`, or a shape for `*`, and back; so not `{}` for `{}`",
            ir.format_type(from),
            ir.format_type(to)
        )),
    }),
    fold: Some(|ir, op| (ir.operand_type(op, 0) == ir.result_type(op)).then(|| Folded::value(ir.operand(op, 0)))),
    patterns: &[&COMBINE_CASTS, &SHARPEN_EMPTY],
    semantics: Semantics::Compute(|machine, op| {
        let ir = machine.ir;
        check_shape(ir, &machine.sizes(ir.operand(op, 0))?, ir.result_type(op))?;
        Ok(machine.hand_on(ir.operands(op)).remove(0))
    }),
    interfaces: Interfaces { view_like: Some(ViewLike::Whole), ..VIEWING },
    ..OpDef::DEFAULT
};

/// Stops a run in which a tensor does not have the sizes that its type claims.
pub(super) fn check_shape(cx: &Context, shape: &[i64], ty: Type) -> Result<(), Trap> {
    match cx.shape(ty).is_none_or(|claimed| may_agree(shape, claimed)) {
        true => Ok(()),
        false => Err(format!("a tensor of shape {} cannot be a `{}`", format_shape(shape), cx.format_type(ty))),
    }
}

pub(crate) fn may_cast(cx: &Context, from: Type, to: Type) -> bool {
    cx.element(from) == cx.element(to) && cx.shape(from).zip(cx.shape(to)).is_none_or(|(from, to)| may_agree(from, to))
}

/// The tensor itself, if it has this type.
pub(crate) fn cast(rw: &mut Rewriter, tensor: Value, ty: Type) -> Value {
    if rw.ty(tensor) == ty { tensor } else { rw.value(NewOp::new(&CAST).operands(&[tensor]).result(ty)) }
}

/// Whether the first type says all that the second does.
fn says_no_less(cx: &Context, first: Type, second: Type) -> bool {
    match (cx.shape(first), cx.shape(second)) {
        (_, None) => true,
        (None, Some(_)) => false,
        (Some(more), Some(less)) => {
            cx.tensor_like(first, less) == second
                && more.len() == less.len()
                && more.iter().zip(less).all(|(&more, &less)| more == less || less == DYNAMIC)
        }
    }
}

/// The tensor before a cast that only hid what its type said; or else the tensor itself.
pub(crate) fn uncast(ir: &Ir, tensor: Value) -> Value {
    let source = ir.defining_op(tensor, &CAST).map(|cast| ir.operand(cast, 0));
    source.filter(|&source| says_no_less(ir, ir.ty(source), ir.ty(tensor))).unwrap_or(tensor)
}

/// The size of a dimension: what is known of it already, or else a new `tensor.dim`.
pub(crate) fn size(rw: &mut Rewriter, tensor: Value, dim: usize) -> Mixed {
    known_size(rw, tensor, dim).unwrap_or_else(|| {
        let dim = arith::index(rw, dim as i64);
        Mixed::Dynamic(rw.value(NewOp::new(&DIM).operands(&[tensor, dim]).result(rw.index_type())))
    })
}

/// From the tensor's type, or from the op that made it.
pub(crate) fn known_size(ir: &Ir, tensor: Value, dim: usize) -> Option<Mixed> {
    match (*shape_of(ir, tensor).get(dim)?, ir.producer(tensor)) {
        (DYNAMIC, Some(op)) if let Some(slice) = ir.slice(op) => Some(slice.window.sizes[*slice.kept_dims.get(dim)?]),
        (DYNAMIC, Some(op)) if ir.is(op, &EXPAND_SHAPE) => Some(reshape::output_shape(ir, op)[dim]),
        (DYNAMIC, op) => Some(given_sizes(ir, op.filter(|&op| ir.result(op) == tensor)?)?[dim]),
        (size, _) => Some(Mixed::Static(size)),
    }
}

pub(crate) static MEASURE_DESTINATION: Pattern = Pattern::new(
    "MeasureDestination",
    "Asks for the size of a destination, in place of the result that is tied to it.",
    |rw, op| {
        let result = rw.operand(op, 0);
        let earlier = |&tensor: &Value| rw.tied_operand(tensor);
        let first =
            std::iter::successors(earlier(&result), earlier).last().ok_or("its tensor is tied to no destination")?;
        rw.explain("{} has the sizes of the destination {}, so this asks that.", &[result.into(), first.into()]);
        rw.set_operand(op, 0, first);
        Ok(())
    },
);

pub(crate) static BYPASS_CAST: Pattern =
    Pattern::new("BypassTensorCast", "Lets an op use a tensor as it was before a cast hid its sizes.", |rw, op| {
        let is_hidden = |&operand: &usize| {
            rw.is_tensor(rw.operand_type(op, operand)) && uncast(rw, rw.operand(op, operand)) != rw.operand(op, operand)
        };
        let operand = (0..rw.operands(op).len()).find(is_hidden).ok_or("no cast hides anything about its tensor")?;
        let source = uncast(rw, rw.operand(op, operand));
        require(!rw.is(op, &DIM) || rw.shape(rw.ty(source)) != Some(&[]), "its tensor has no dimension")?;
        use_uncast(rw, op, operand, source);
        Ok(())
    });

/// Gives an op an operand whose type says more. A result that is tied to it follows suit.
pub(crate) fn use_uncast(rw: &mut Rewriter, op: Op, operand: usize, source: Value) {
    rw.explain(
        "This {} can use {} itself, whose type says more than that of {}.",
        &[op.into(), source.into(), rw.operand(op, operand).into()],
    );
    rw.set_operand(op, operand, source);
    if let Some(result) = rw.tied_result(op, operand) {
        sharpen(rw, result, rw.ty(source));
    }
}

/// Gives a result a type that says more, and casts it back for its users.
pub(super) fn sharpen(rw: &mut Rewriter, result: Value, ty: Type) {
    let old_type = rw.ty(result);
    let Some(op) = rw.producer(result).filter(|_| ty != old_type) else { return };
    rw.set_type(result, ty);
    let back = rw.at(rw.point_after(op), |rw| rw.create(NewOp::new(&CAST).operands(&[result]).result(old_type)));
    rw.replace_all_uses(result, rw.result(back));
    rw.set_operand(back, 0, result);
}

static COMBINE_CASTS: Pattern = Pattern::new(
    "CombineCasts",
    "Casts once, where the type in between says nothing that the others do not.",
    |rw, op| {
        let between = rw.operand(op, 0);
        let source = rw.operand(rw.defining_op(between, &CAST).ok_or("its source is no cast")?, 0);
        let [from, middle, to] = [rw.ty(source), rw.ty(between), rw.result_type(op)];
        require(
            may_cast(rw, from, to) && (says_no_less(rw, from, middle) || says_no_less(rw, to, middle)),
            "the type in between claims more than the others",
        )?;
        rw.explain("The type of {} adds nothing, so this cast now starts from {}.", &[between.into(), source.into()]);
        rw.set_operand(op, 0, source);
        Ok(())
    },
);

static SHARPEN_EMPTY: Pattern = Pattern::new(
    "SharpenEmpty",
    "Makes a `tensor.empty` with the type that it is cast to, if that says more.",
    |rw, op| {
        let maker = rw.defining_op(rw.operand(op, 0), &EMPTY).ok_or("its source is no `tensor.empty`")?;
        let ty = rw.result_type(op);
        require(says_no_less(rw, ty, rw.result_type(maker)), "its type says less than its source's")?;
        let sizes = given_sizes(rw, maker).unwrap_or_default().into_iter().zip(shape_of(rw, rw.result(op)));
        let dynamic: List<_> = sizes.filter(|&(_, &size)| size == DYNAMIC).map(|(size, _)| size).collect();
        let sharper = rw.value(NewOp::new(&EMPTY).operands(&mixed::values(&dynamic)).result(ty));
        rw.explain(
            "{} has no contents, so it can be made as a {} at once.",
            &[rw.result(maker).into(), Term::Type(ty)],
        );
        rw.replace_op(op, &[sharper]);
        Ok(())
    },
);
