//! The ops that make a tensor from no other.

use super::{RANKED, READING, cast, shape_of};
use crate::diagnostic::counted;
use crate::dialects::{arith, function, mixed};
use crate::interpret::{Array, Datum, Flow, Machine, Progress, Semantics, Trap, next_index};
use crate::ir::signature::{ANY, INDEX, many, one};
use crate::ir::{
    Block, DYNAMIC, Effects, Folded, Ir, List, Mixed, NewOp, Op, OpDef, Scalar, Traits, Type, Value, element_count,
};
use crate::rewrite::{Pattern, Rewriter, Term, require};
use crate::text::{Operand, Parser, RegionParts, Syntax};
use std::rc::Rc;

/// The sizes for the `?`s of its result are its last slot of operands.
const SIZED: OpDef = OpDef {
    operands: &[many("dynamic sizes", INDEX)],
    results: &[one("result", RANKED)],
    verify: Some(verify_sizes),
    patterns: &[&FIX_SIZES],
    interfaces: READING,
    ..OpDef::DEFAULT
};

pub(crate) static EMPTY: OpDef = OpDef {
    name: "tensor.empty",
    summary: "A tensor that has a shape and no contents. It is the destination of an op that writes every element.",
    example: "%blank = tensor.empty(%j) : tensor<?x4xf32>",
    syntax: Syntax::Format("({0}){attrs} : {result}"),
    semantics: Semantics::Compute(|machine, op| filled(machine, op, Scalar::Undefined).map(Datum::from)),
    ..SIZED
};

pub(crate) static SPLAT: OpDef = OpDef {
    name: "tensor.splat",
    summary: "A tensor with one number in every element.",
    example: "%same = tensor.splat %x : tensor<4xf64>",
    operands: &[one("element", ANY), many("dynamic sizes", INDEX)],
    syntax: Syntax::Custom {
        parse: |p, new| {
            let element = p.operand()?;
            let sizes = if p.at("[") { p.bracketed("[]", Parser::operand)? } else { List::new() };
            p.format(new, "{attrs} : {result}")?;
            new.operands = [&[element.value], &Operand::values(&sizes)[..]].concat().into();
            Ok(())
        },
        print: |p, op| {
            let has_sizes = p.ir.operands(op).len() > 1;
            p.format(op, if has_sizes { " {0}[{1}]" } else { " {0}" }, &[]).format(op, "{attrs} : {result}", &[]);
        },
    },
    name_hint: Some(|_, _, _| Some("splat".into())),
    verify: Some(|ir, op| verify_elements(ir, op, &ir.operands(op)[..1]).and_then(|()| verify_sizes(ir, op))),
    fold: Some(|ir, op| fold_constants(ir, op, &ir.operands(op)[..1])),
    semantics: Semantics::Compute(|machine, op| {
        filled(machine, op, machine.scalar(machine.ir.operand(op, 0))).map(Datum::from)
    }),
    ..SIZED
};

pub(crate) static FROM_ELEMENTS: OpDef = OpDef {
    name: "tensor.from_elements",
    summary: "A tensor whose elements are its operands, row by row.",
    example: "%both = tensor.from_elements %x, %y : tensor<2xf64>",
    operands: &[many("elements", ANY)],
    results: &[one("result", RANKED)],
    traits: Traits::SPECULATABLE,
    syntax: Syntax::Format(" {0}{attrs} : {result}"),
    name_hint: Some(|_, _, _| Some("from_elements".into())),
    verify: Some(|ir, op| match element_count(shape_of(ir, ir.result(op))) {
        Some(count) if count as usize == ir.operands(op).len() => verify_elements(ir, op, ir.operands(op)),
        Some(count) => Err(format!("needs {}, not {}", counted(count as usize, "element"), ir.operands(op).len())),
        None => Err("needs a result of fixed shape".into()),
    }),
    fold: Some(|ir, op| fold_constants(ir, op, ir.operands(op))),
    semantics: Semantics::Compute(|machine, op| {
        let shape = shape_of(machine.ir, machine.ir.result(op));
        machine.reserve(shape)?;
        let elements = machine.ir.operands(op).iter().map(|&element| machine.scalar(element)).collect();
        Ok(Array { shape: shape.into(), elements }.into())
    }),
    interfaces: READING,
    ..OpDef::DEFAULT
};

pub(crate) static GENERATE: OpDef = OpDef {
    name: "tensor.generate",
    summary: "A tensor whose elements its block computes, one for each index.",
    example: "%counting = tensor.generate %j {\n^bb0(%k: index):\n  tensor.yield %k : index\n} : tensor<?xindex>",
    regions: Some(1),
    terminators: &[&YIELD],
    effects: Effects::Nested,
    syntax: Syntax::Custom {
        parse: |p, new| {
            p.format(new, "{0}")?;
            p.region(new, &[])?;
            p.format(new, "{attrs} : {result}")
        },
        print: |p, op| {
            _ = p.format(op, " {0} ", &[]).region(op, 0, RegionParts::ALL).format(op, "{attrs} : {result}", &[])
        },
    },
    name_hint: Some(|ir, _, value| ir.producer(value).map(|_| "generated".into())),
    verify: Some(|ir, op| verify_sizes(ir, op).and_then(|()| verify_generator(ir, op))),
    semantics: Semantics::Regions(|machine, op, progress| {
        let start = progress.terminator.is_none().then(|| filled(machine, op, Scalar::Undefined)).transpose()?;
        Ok(generate(machine.ir, op, progress, start))
    }),
    ..SIZED
};

pub(crate) static YIELD: OpDef = OpDef {
    name: "tensor.yield",
    summary: "Ends the block of a `tensor.generate` or a `tensor.pad` with one element.",
    example: "tensor.yield %x : f64",
    operands: &[one("element", ANY)],
    parents: &["tensor.generate", "tensor.pad"],
    syntax: Syntax::Format(" {0}{attrs} : {type 0}"),
    ..function::YIELD
};

fn size_slot(ir: &Ir, op: Op) -> Option<usize> {
    ir.info(op).operands.iter().position(|slot| slot.name == "dynamic sizes")
}

/// The sizes of the result, for an op that is given one for each `?`.
pub(crate) fn given_sizes(ir: &Ir, op: Op) -> Option<List<Mixed>> {
    let shape = shape_of(ir, ir.result(op));
    Some(Mixed::join(shape, ir.segment(op, size_slot(ir, op)?))).filter(|sizes| sizes.len() == shape.len())
}

pub(crate) fn verify_sizes(ir: &Ir, op: Op) -> Result<(), String> {
    let wanted = shape_of(ir, ir.result(op)).iter().filter(|&&size| size == DYNAMIC).count();
    match size_slot(ir, op).map_or(0, |slot| ir.segment(op, slot).len()) {
        given if given == wanted => Ok(()),
        given => Err(format!("needs {}, one for each `?` in its shape, not {given}", counted(wanted, "size"))),
    }
}

fn verify_elements(ir: &Ir, op: Op, elements: &[Value]) -> Result<(), String> {
    let ty = ir.result_type(op);
    match elements.iter().find(|&&element| ir.ty(element) != ir.element(ty)) {
        Some(&other) => {
            Err(format!("has a value of type `{}` for `{}`", ir.format_type(ir.ty(other)), ir.format_type(ty)))
        }
        None => Ok(()),
    }
}

/// The block takes an index of the result, and yields an element.
pub(super) fn verify_generator(ir: &Ir, op: Op) -> Result<(), String> {
    let rank = ir.rank(ir.result_type(op));
    let takes_index = |&body: &Block| ir.types(&ir.arguments(body))[..] == vec![ir.index_type(); rank];
    let end = ir.body(op).filter(takes_index).and_then(|body| ir.last_op(body));
    let end = end.ok_or_else(|| format!("needs a block that takes {} of type `index`", counted(rank, "argument")))?;
    verify_elements(ir, op, ir.operands(end))
}

pub(crate) fn filled(machine: &mut Machine, op: Op, element: Scalar) -> Result<Array, Trap> {
    let shape = mixed::evaluate(machine, &given_sizes(machine.ir, op).unwrap_or_default())?;
    machine.filled(&shape, element)
}

/// Runs the block for each index of a tensor, which is given at the start.
pub(super) fn generate(ir: &Ir, op: Op, progress: &mut Progress, start: Option<Array>) -> Flow {
    let has_more = match (start, &mut progress.carried[..]) {
        (Some(tensor), _) => {
            let has_elements = !tensor.elements.is_empty();
            progress.ivs = vec![0; tensor.shape.len()];
            progress.carried.push(tensor.into());
            has_elements
        }
        (None, [Datum::Array(tensor)]) => {
            let tensor = Rc::make_mut(tensor);
            let position = tensor.position(&progress.ivs);
            tensor.elements[position] = progress.yielded[0].elements()[0];
            next_index(&mut progress.ivs, &tensor.shape)
        }
        (None, _) => false,
    };
    match ir.body(op).filter(|_| has_more) {
        Some(body) => Flow::Enter(body, progress.ivs.iter().copied().map(Datum::from).collect()),
        None => Flow::Done(std::mem::take(&mut progress.carried).into()),
    }
}

fn fold_constants(ir: &Ir, op: Op, elements: &[Value]) -> Option<Folded> {
    let ty = Some(ir.result_type(op)).filter(|&ty| arith::can_be_constant(ir, ty))?;
    let elements: Vec<_> = elements.iter().map(|&element| ir.as_splat(ir.constant(element)?)).collect::<Option<_>>()?;
    Some(Folded::Constant(&arith::CONSTANT, ir.dense_attr(elements, ty)))
}

pub(crate) static FIX_SIZES: Pattern =
    Pattern::new("FixTensorSizes", "Writes the constant sizes of a new tensor into its type.", |rw, op| {
        let (before, slot) = given_sizes(rw, op).zip(size_slot(rw, op)).ok_or("it is given no sizes")?;
        let fix = |&size: &Mixed| Some(size.folded(rw)).filter(|size| size.number() >= 0).unwrap_or(size);
        let after: List<_> = before.iter().map(fix).collect();
        require(after != before, "none of its sizes is a constant operand")?;
        let ty = rw.tensor_like(rw.result_type(op), &mixed::numbers(&after));
        let mut new = NewOp { other_attrs: rw.attrs(op).into(), ..NewOp::new(rw.kind(op)) }.result(ty);
        for other in 0..rw.info(op).operands.len() {
            new.push_segment(&if other == slot { mixed::values(&after) } else { rw.segment(op, other).into() });
        }
        new.regions = (0..rw.regions(op).len()).map(|index| rw.take_region(op, index)).collect();
        let sharper = rw.value(new);
        rw.explain(
            "The constant sizes of {} move into its type, which is now {}.",
            &[rw.result(op).into(), Term::Type(ty)],
        );
        let result = cast(rw, sharper, rw.result_type(op));
        rw.replace_op(op, &[result]);
        Ok(())
    });

/// A `tensor.empty` with the elements of this type.
pub(crate) fn empty(rw: &mut Rewriter, sizes: &[Mixed], like: Type) -> Value {
    rw.value(NewOp::new(&EMPTY).operands(&mixed::values(sizes)).result(rw.tensor_like(like, &mixed::numbers(sizes))))
}
