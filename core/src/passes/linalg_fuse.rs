//! `linalg-fuse-elementwise-ops`: an op computes the elements of an input itself, so that no tensor is made for them.

use crate::analysis::structured::affine_users_of_indices;
use crate::diagnostic::Diagnostic;
use crate::dialects::{affine, arith, linalg, mixed, shaped, tensor};
use crate::ir::affine::{AffineExpr, AffineMap};
use crate::ir::{Impact, InsertionPoint, Ir, List, Mixed, NewOp, Op, Scalar, TensorUse, Value};
use crate::rewrite::{Options, Pass, Pattern, Rewriter, require};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// A subscript that grows past so many operators would cost more than the tensor that it saves.
const MOST_OPERATORS: usize = 64;

pub(super) static PASS: Pass = Pass {
    name: "linalg-fuse-elementwise-ops",
    group: "Tensors",
    summary: "Moves the block of an elementwise `linalg.generic` into the one that uses its result, so that the tensor between them is never made.",
    run,
    patterns_for: |ir, op| if is_generic(ir, op) { vec![&FUSE, &DETACH_OUTPUT] } else { Vec::new() },
    why_idle: |_| {
        "No `linalg.generic` on tensors is the only user of an elementwise one. `linalg-generalize-named-ops` makes them of named ops.".into()
    },
    ..Pass::DEFAULT
};

fn is_generic(ir: &Ir, op: Op) -> bool {
    ir.is(op, &linalg::GENERIC) && ir.is_on_tensors(op)
}

fn run(rw: &mut Rewriter, _: &Options) -> Result<(), Diagnostic> {
    let generics = rw.targets_where(|op| is_generic(rw, op));
    for &op in &generics {
        while rw.apply(&DETACH_OUTPUT, op).is_ok() {}
    }
    // From the last one up, so that each block is moved just once.
    for &op in generics.iter().rev() {
        while rw.is_live(op) && rw.apply(&FUSE, op).is_ok() {
            rw.check_growth(op, 0)?;
        }
    }
    Ok(())
}

static DETACH_OUTPUT: Pattern =
    Pattern::new("DetachOutput", "Gives a `tensor.empty` to an op that reads nothing of its destination.", |rw, op| {
        let is_overwritten = |output| {
            rw.interfaces(op).bufferizable.is_some_and(|tensor_use| tensor_use(rw, op, output) == TensorUse::Overwrite)
        };
        let is_held = |&output: &usize| {
            is_overwritten(output) && rw.defining_op(rw.operand(op, output), &tensor::EMPTY).is_none()
        };
        let output = rw.output_range(op).find(is_held).ok_or("it reads its destinations, or they are empty")?;
        let old = rw.operand(op, output);
        let sizes = mixed::values(&shaped::typed_sizes(rw, rw.tied_operand(old).unwrap_or(old)));
        let empty = rw.value(NewOp::new(&tensor::EMPTY).operands(&sizes).result(rw.ty(old)));
        rw.explain("This op overwrites all of its destination, so it needs only the shape of {}.", &[old.into()]);
        rw.set_operand(op, output, empty);
        Ok(())
    });

static FUSE: Pattern = Pattern::new(
    "FuseProducer",
    "Has a `linalg.generic` compute the elements of one of its inputs itself.",
    |rw, op| {
        let mut reason = "it has no input".into();
        for input in 0..rw.inputs(op).len() {
            match Fusion::plan(rw, op, input) {
                Ok(fusion) => {
                    return {
                        fusion.apply(rw, op);
                        Ok(())
                    };
                }
                Err(why) if input == 0 || rw.producer(rw.operand(op, input)).is_some_and(|it| rw.is_structured(it)) => {
                    reason = why
                }
                Err(_) => {}
            }
        }
        Err(reason)
    },
);

/// An operand, with its map from the consumer's loops.
type Input = (Value, AffineMap);

struct Fusion {
    producer: Op,
    fused: Input,
    /// The producer's induction variables, in terms of the consumer's.
    ivs: Vec<AffineExpr>,
    /// What the producer's block reads, for each of its arguments.
    read: Vec<Option<Input>>,
    /// The consumer's inputs from now on.
    inputs: Vec<Input>,
}

impl Fusion {
    fn plan(ir: &Ir, consumer: Op, input: usize) -> Result<Fusion, Cow<'static, str>> {
        let structure = ir.structure(consumer).ok_or("it is no structured op")?;
        let tensor = ir.operand(consumer, input);
        let fused = (tensor, structure.maps[input].clone());
        let old: Vec<Input> = ir.inputs(consumer).iter().copied().zip(structure.maps.iter().cloned()).collect();
        let is_splat =
            ir.is_tensor(ir.ty(tensor)) && ir.constant(tensor).is_some_and(|attr| ir.as_splat(attr).is_some());
        let producer = ir
            .producer(tensor)
            .filter(|&op| is_splat || is_generic(ir, op) || ir.is(op, &linalg::FILL))
            .ok_or("no `linalg.generic` or `linalg.fill` makes an input")?;
        if ir.is(producer, &linalg::GENERIC) {
            require(
                ir.results(producer).len() == 1 && ir.impact(producer) == Impact::None,
                "the producer has several results, or an effect",
            )?;
            require(
                ir.users(tensor).count() == old.iter().filter(|&it| *it == fused).count(),
                "its input is used elsewhere too, and would be computed twice",
            )?;
            require(ir.block_of(producer) == ir.block_of(consumer), "the producer stands outside its loop or branch")?;
            require(
                affine_users_of_indices(ir, producer).is_empty(),
                "an affine op in the producer takes a `linalg.index` for a symbol",
            )?;
        }
        let (ivs, read) = if is_splat { Default::default() } else { producer_reads(ir, producer, &fused.1)? };
        let mut inputs = Vec::new();
        for input in
            old.into_iter().flat_map(|it| if it == fused { read.iter().flatten().cloned().collect() } else { vec![it] })
        {
            if !inputs.contains(&input) {
                inputs.push(input);
            }
        }
        let maps = || inputs.iter().map(|(_, map)| map).chain(&structure.maps[ir.output_range(consumer)]);
        let has_extent = |dim| maps().any(|map| map.results.contains(&AffineExpr::Dim(dim)));
        require(
            (0..structure.depth()).all(has_extent),
            "no operand would be left to tell how far one of its loops runs",
        )?;
        Ok(Fusion { producer, fused, ivs, read, inputs })
    }

    fn apply(self, rw: &mut Rewriter, consumer: Op) {
        let Some((structure, body)) = rw.structure(consumer).zip(rw.body(consumer)) else { return };
        let old_inputs: Vec<Input> = rw.inputs(consumer).iter().copied().zip(structure.maps.iter().cloned()).collect();
        let outputs = List::from_slice(rw.outputs(consumer));
        let (values, mut maps): (Vec<_>, Vec<_>) = self.inputs.iter().cloned().unzip();
        maps.extend_from_slice(&structure.maps[old_inputs.len()..]);
        let old_arguments = rw.arguments(body);
        let arguments =
            rw.replace_arguments(body, &linalg::element_types(rw, &[&values[..], &outputs].concat()), consumer);
        let argument_for = |input: &Input| self.inputs.iter().position(|it| it == input).map(|at| arguments[at]);
        let start = rw.first_op(body).map_or(InsertionPoint::End(body), InsertionPoint::Before);
        let element = rw.at(start, |rw| self.compute_element(rw, structure.depth(), argument_for));
        let heirs = old_inputs
            .iter()
            .map(|input| argument_for(input).unwrap_or(element))
            .chain(arguments[values.len()..].iter().copied());
        old_arguments.into_iter().zip(heirs).for_each(|(old, new)| rw.replace_all_uses(old, new));
        rw.set_segments(consumer, &[&values, &outputs]);
        linalg::set_maps(rw, consumer, &maps);
        rw.explain(
            "This op now computes each element of {} where it needs it, so that tensor need not be made.",
            &[self.fused.0.into()],
        );
        if !rw.is_used(self.fused.0) {
            let empties: List<_> =
                rw.outputs(self.producer).iter().filter_map(|&output| rw.defining_op(output, &tensor::EMPTY)).collect();
            rw.note_merge(self.producer, consumer);
            rw.erase_op(self.producer);
            for empty in empties {
                if !rw.is_used(rw.result(empty)) {
                    rw.erase_op(empty);
                }
            }
        }
    }

    fn compute_element(
        &self,
        rw: &mut Rewriter,
        depth: usize,
        argument_for: impl Fn(&Input) -> Option<Value>,
    ) -> Value {
        let tensor = self.fused.0;
        let Some(body) = rw.body(self.producer) else {
            let element = rw.constant(tensor).and_then(|attr| rw.as_splat(attr)).unwrap_or(Scalar::Undefined);
            return arith::constant(rw, element, rw.element(rw.ty(tensor)));
        };
        let read = rw.arguments(body).into_iter().zip(&self.read);
        let mut copies: FxHashMap<_, _> =
            read.filter_map(|(old, input)| Some((old, argument_for(input.as_ref()?)?))).collect();
        let mut yielded = tensor;
        for inner in rw.block_ops(body).collect::<Vec<_>>() {
            if rw.is(inner, &linalg::YIELD) {
                yielded = rw.operand(inner, 0);
            } else if rw.is(inner, &linalg::INDEX) {
                let iv = self.ivs[linalg::indexed_dim(rw, inner)].clone();
                let is_used = |dim| iv.any(&|part| part.as_dim() == Some(dim));
                let indices: List<_> = (0..depth)
                    .map(|dim| if is_used(dim) { Mixed::Dynamic(linalg::index(rw, dim)) } else { Mixed::Static(0) })
                    .collect();
                let index = affine::compute(rw, &affine::APPLY, &indices, |dims| vec![iv.substitute(dims, &[])]);
                copies.insert(rw.result(inner), index.to_value(rw));
            } else {
                rw.clone_op(inner, &mut copies, &|_, loc| loc);
            }
        }
        copies.get(&yielded).copied().unwrap_or(yielded)
    }
}

/// For a consumer that reads the producer's result through this map: [`Fusion::ivs`] and [`Fusion::read`].
fn producer_reads(
    ir: &Ir,
    producer: Op,
    consumed: &AffineMap,
) -> Result<(Vec<AffineExpr>, Vec<Option<Input>>), &'static str> {
    let maps = ir.structure(producer).map(|structure| structure.maps).unwrap_or_default();
    let written = maps
        .last()
        .filter(|map| map.is_permutation())
        .ok_or("the producer is not elementwise: it reduces, or skips elements")?;
    let place_of = |dim| written.results.iter().position(|subscript| subscript.as_dim() == Some(dim));
    let ivs: Vec<_> = (0..written.dims).filter_map(place_of).map(|place| consumed.results[place].clone()).collect();
    let mut read = Vec::new();
    for (operand, map) in maps.iter().enumerate() {
        let results: Vec<_> = map.results.iter().map(|subscript| subscript.substitute(&ivs, &[])).collect();
        // A plain subscript would claim that the operand is just as long as the loop.
        let is_fit = |(new, old): (&AffineExpr, &AffineExpr)| {
            new.operator_count() <= MOST_OPERATORS && (new.as_dim().is_none() || old.as_dim().is_some())
        };
        if !results.iter().zip(&map.results).all(is_fit) {
            return Err("the two ops' subscripts do not combine well");
        }
        // An input may be there only to give a loop its extent.
        let is_needed = operand < ir.inputs(producer).len() || linalg::reads(ir, producer, operand);
        read.push(
            is_needed.then(|| (ir.operand(producer, operand), AffineMap { dims: consumed.dims, symbols: 0, results })),
        );
    }
    Ok((ivs, read))
}
