//! The ops that make a larger tensor around or out of others.

use super::{RANKED, READING, YIELD, cast, check_shape, generate, shape_of, sharpen, uncast, verify_generator};
use crate::diagnostic::Diagnostic;
use crate::dialects::affine;
use crate::dialects::{memref::may_agree, mixed};
use crate::interpret::{Array, Datum, Flow, Machine, Progress, Semantics, Trap, for_each_index};
use crate::ir::signature::{I64, INDEX, INTEGERS, UNIT, many, maybe, one, required};
use crate::ir::{Context, DYNAMIC, Effects, Folded, Impact, Ir, List, Mixed, Op, OpDef, Scalar, Value, format_shape};
use crate::rewrite::{Pattern, Rewriter, Term, require};
use crate::text::{RegionParts, Syntax};
use std::convert::Infallible;
use std::rc::Rc;

const SIDES: [&str; 2] = ["static_low", "static_high"];

pub(crate) static PAD: OpDef = OpDef {
    name: "tensor.pad",
    summary: "A tensor with so many more elements before and after its source in each dimension. Its block says what they are.",
    example: "%framed = tensor.pad %T low[1] high[%j] {\n^bb0(%k: index):\n  tensor.yield %x : f64\n} : tensor<4xf64> to tensor<?xf64>",
    operands: &[one("source", RANKED), many("low", INDEX), many("high", INDEX)],
    results: &[one("result", RANKED)],
    attrs: &[required(SIDES[0], INTEGERS), required(SIDES[1], INTEGERS), maybe("nofold", UNIT)],
    regions: Some(1),
    terminators: &[&YIELD],
    effects: Effects::Nested,
    syntax: Syntax::Custom {
        parse: |p, new| {
            p.format(new, PAD_FORMAT)?;
            p.region(new, &[])?;
            p.attrs(new)?;
            p.expect(":")?;
            let start = p.here();
            if p.ty()? != p.ir.ty(new.operands[0]) {
                return Err(Diagnostic::error(
                    p.since(start),
                    format!("the source is a `{}`", p.cx.format_type(p.ir.ty(new.operands[0]))),
                ));
            }
            p.expect("to")?;
            p.ty().map(|ty| new.results.push(ty))
        },
        print: |p, op| {
            p.format(op, PAD_FORMAT, &[]).region(op, 0, RegionParts::ALL).format(
                op,
                "{attrs} : {type 0} to {result}",
                &[SIDES[0], SIDES[1], "nofold"],
            );
        },
    },
    name_hint: Some(|ir, _, value| ir.producer(value).map(|_| "padded".into())),
    verify: Some(verify_pad),
    patterns: &[&DROP_IDLE_PAD, &SHARPEN_PAD],
    semantics: Semantics::Regions(pad),
    interfaces: READING,
    ..OpDef::DEFAULT
};
const PAD_FORMAT: &str = " {0}{unit nofold} low[{list static_low 1}] high[{list static_high 2}] ";

pub(crate) static CONCAT: OpDef = OpDef {
    name: "tensor.concat",
    summary: "Its operands, one after another along one dimension.",
    example: "%joined = tensor.concat dim(0) %half, %T : (tensor<2xf64>, tensor<4xf64>) -> tensor<6xf64>",
    operands: &[many("inputs", RANKED)],
    results: &[one("result", RANKED)],
    attrs: &[required("dim", I64)],
    syntax: Syntax::Format(" dim({attr dim}) {0}{attrs} : {signature}"),
    name_hint: Some(|_, _, _| Some("concat".into())),
    verify: Some(|ir, op| {
        let ty = ir.result_type(op);
        if ir.operands(op).iter().any(|&input| ir.element(ir.ty(input)) != ir.element(ty)) {
            return Err("needs one element type throughout".into());
        }
        let shape = joined_shape(joined_dim(ir, op), ir.operands(op).iter().map(|&input| shape_of(ir, input)))?;
        match may_agree(&shape, shape_of(ir, ir.result(op))) {
            true => Ok(()),
            false => Err(format!("needs its result to have the shape {}", format_shape(&shape))),
        }
    }),
    fold: Some(|ir, op| {
        (ir.types(ir.operands(op))[..] == [ir.result_type(op)]).then(|| Folded::value(ir.operand(op, 0)))
    }),
    semantics: Semantics::Compute(concat),
    interfaces: READING,
    ..OpDef::DEFAULT
};

/// How much a `tensor.pad` adds before and after each dimension.
pub(crate) fn padding(ir: &Ir, op: Op) -> [List<Mixed>; 2] {
    [0, 1].map(|side| mixed::list_of(ir, op, SIDES[side], side + 1))
}

/// Has a pad take another source and other amounts. Its type then says what those do.
pub(crate) fn set_padding(rw: &mut Rewriter, op: Op, source: Value, sides: [&[Mixed]; 2]) {
    let [low, high] = sides.map(mixed::numbers);
    rw.set_segments(op, &[&[source], &mixed::values(sides[0]), &mixed::values(sides[1])]);
    rw.set_attr(op, SIDES[0], rw.integers_attr(&low));
    rw.set_attr(op, SIDES[1], rw.integers_attr(&high));
    rw.set_result_type(op, rw.tensor_like(rw.result_type(op), &padded_shape(shape_of(rw, source), &low, &high)));
}

/// The sizes of a pad's result. They are static just where its type says so.
pub(crate) fn padded_sizes(rw: &mut Rewriter, op: Op) -> List<Mixed> {
    let [low, high] = padding(rw, op);
    let sizes = List::from_slice(shape_of(rw, rw.result(op))).into_iter().enumerate().map(|(dim, known)| match known {
        DYNAMIC => {
            let inner = super::size(rw, rw.operand(op, 0), dim);
            Mixed::Dynamic(affine::sum(rw, &[low[dim], inner, high[dim]]).to_value(rw))
        }
        _ => Mixed::Static(known),
    });
    sizes.collect()
}

pub(crate) fn joined_dim(ir: &Ir, concat: Op) -> usize {
    usize::try_from(ir.required(concat, "dim", Context::as_integer)).unwrap_or(usize::MAX)
}

fn static_sum(a: i64, b: i64) -> i64 {
    if a == DYNAMIC || b == DYNAMIC { DYNAMIC } else { a.saturating_add(b).max(DYNAMIC + 1) }
}

fn padded_shape(source: &[i64], low: &[i64], high: &[i64]) -> Vec<i64> {
    (0..source.len()).map(|dim| static_sum(static_sum(source[dim], low[dim]), high[dim])).collect()
}

fn verify_pad(ir: &Ir, op: Op) -> Result<(), String> {
    let source = shape_of(ir, ir.operand(op, 0));
    for (side, name) in SIDES.into_iter().enumerate() {
        mixed::verify_list(ir, op, name, side + 1)?;
        if ir.integers(op, name).len() != source.len() {
            return Err("needs a low and a high padding for each dimension".into());
        }
    }
    let wanted = padded_shape(source, ir.integers(op, SIDES[0]), ir.integers(op, SIDES[1]));
    let given = shape_of(ir, ir.result(op));
    let fits = given.len() == wanted.len()
        && wanted.iter().zip(given).all(|(&wanted, &given)| wanted == DYNAMIC || wanted == given);
    if !fits || ir.element(ir.operand_type(op, 0)) != ir.element(ir.result_type(op)) {
        return Err(format!(
            "needs its result to be `{}`",
            ir.format_type(ir.tensor_like(ir.operand_type(op, 0), &wanted))
        ));
    }
    verify_generator(ir, op)
}

/// As in MLIR's lowering, the block runs for every index, and the source then goes over the middle.
fn pad(machine: &mut Machine, op: Op, progress: &mut Progress) -> Result<Flow, Trap> {
    let ir = machine.ir;
    let source = machine.array(ir.operand(op, 0))?;
    let side = |machine: &Machine, side: usize| mixed::evaluate(machine, &padding(ir, op)[side]);
    let mut start = None;
    if progress.terminator.is_none() {
        let (low, high) = (side(machine, 0)?, side(machine, 1)?);
        if low.iter().chain(&high).any(|&amount| amount < 0) {
            return Err(format!("the padding {low:?} and {high:?} may not be negative"));
        }
        let shape = padded_shape(&source.shape, &low, &high);
        check_shape(ir, &shape, ir.result_type(op))?;
        start = Some(machine.filled(&shape, Scalar::Undefined)?);
    }
    let mut flow = generate(ir, op, progress, start);
    if let Flow::Done(results) = &mut flow
        && let Datum::Array(whole) = &mut results[0]
    {
        place(&source, &side(machine, 0)?, Rc::make_mut(whole));
    }
    Ok(flow)
}

fn place(part: &Array, corner: &[i64], whole: &mut Array) {
    let Ok(()) = for_each_index::<Infallible>(&part.shape, |index| {
        let position = whole.position(&index.iter().zip(corner).map(|(i, offset)| i + offset).collect::<List<_>>());
        whole.elements[position] = part.get(index);
        Ok(())
    });
}

fn joined_shape<'a>(dim: usize, mut shapes: impl Iterator<Item = &'a [i64]>) -> Result<Vec<i64>, String> {
    let mut joined = shapes.next().ok_or("needs at least 1 operand")?.to_vec();
    if dim >= joined.len() {
        return Err("needs `dim` to be a dimension of its operands".into());
    }
    for shape in shapes {
        if shape.len() != joined.len()
            || (0..shape.len()).any(|other| other != dim && !may_agree(&[shape[other]], &[joined[other]]))
        {
            return Err(format!("needs its operands to have the same sizes, but for dimension {dim}"));
        }
        for (other, size) in joined.iter_mut().enumerate() {
            *size = if other == dim { static_sum(*size, shape[dim]) } else { shape[other].max(*size) };
        }
    }
    Ok(joined)
}

fn concat(machine: &mut Machine, op: Op) -> Result<Datum, Trap> {
    let ir = machine.ir;
    let dim = joined_dim(ir, op);
    let parts: Vec<_> = ir.operands(op).iter().map(|&input| machine.array(input)).collect::<Result<_, _>>()?;
    let shape = joined_shape(dim, parts.iter().map(|part| &part.shape[..])).map_err(|why| format!("this {why}"))?;
    check_shape(ir, &shape, ir.result_type(op))?;
    let mut whole = machine.filled(&shape, Scalar::Undefined)?;
    let mut corner = vec![0; shape.len()];
    for part in parts {
        place(&part, &corner, &mut whole);
        corner[dim] += part.shape[dim];
    }
    Ok(whole.into())
}

static DROP_IDLE_PAD: Pattern =
    Pattern::new("DropIdlePad", "Replaces a `tensor.pad` that adds nothing by its source.", |rw, op| {
        require(rw.attr(op, "nofold").is_none(), "it has `nofold`")?;
        require(padding(rw, op).concat().iter().all(|&amount| amount == Mixed::Static(0)), "it may add elements")?;
        require(rw.impact(op) < Impact::Writes, "its block has an effect")?;
        rw.explain("This adds nothing to {}, so that takes its place.", &[rw.operand(op, 0).into()]);
        let result = cast(rw, rw.operand(op, 0), rw.result_type(op));
        rw.replace_op(op, &[result]);
        Ok(())
    });

static SHARPEN_PAD: Pattern = Pattern::new(
    "SharpenPad",
    "Writes constant operands into a `tensor.pad`, and looks past a cast, so that its type says more.",
    |rw, op| {
        let before = padding(rw, op);
        let fix = |&amount: &Mixed| Some(amount.folded(rw)).filter(|amount| amount.number() >= 0).unwrap_or(amount);
        let after = before.each_ref().map(|side| side.iter().map(fix).collect::<List<_>>());
        let source = uncast(rw, rw.operand(op, 0));
        require(
            after != before || source != rw.operand(op, 0),
            "no operand is a constant, and its source hides nothing",
        )?;
        let [low, high] = after.each_ref().map(|side| mixed::numbers(side));
        let (padded, claimed) = (padded_shape(shape_of(rw, source), &low, &high), shape_of(rw, rw.result(op)));
        require(
            may_agree(&padded, claimed) && padded.iter().all(|&size| size >= 0 || size == DYNAMIC),
            "its operands contradict its type",
        )?;
        let shape: Vec<_> = padded.iter().zip(claimed).map(|(&padded, &claimed)| padded.max(claimed)).collect();
        let ty = rw.tensor_like(rw.result_type(op), &shape);
        rw.set_segments(op, &[&[source], &mixed::values(&after[0]), &mixed::values(&after[1])]);
        rw.set_attr(op, SIDES[0], rw.integers_attr(&low));
        rw.set_attr(op, SIDES[1], rw.integers_attr(&high));
        sharpen(rw, rw.result(op), ty);
        rw.explain(
            "What is known of {} moves into its type, which is now {}.",
            &[rw.result(op).into(), Term::Type(ty)],
        );
        Ok(())
    },
);
