//! Fusing a producer into a loop over tiles: where the loop takes a slice of its result, it computes just that slice.

use super::parts::{self, Stretch};
use super::tiling::{Cut, Tiling};
use super::{legality, pad};
use crate::analysis::partition::{Cover, cover};
use crate::analysis::structured::revisiting_loops;
use crate::dialects::{linalg, mixed, scf, tensor};
use crate::ir::*;
use crate::rewrite::{Pattern, Rewriter, require};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

static FUSE: Pattern = Pattern::of_script(
    "FuseProducer",
    "Computes inside a loop just the slice of a producer's result that one iteration takes.",
);
static COPY_IN: Pattern = Pattern::of_script(
    "CopyProducerIntoLoop",
    "Computes the whole of a producer inside a loop, where it cannot be cut down to a slice.",
);
static YIELD_FUSED: Pattern = Pattern::of_script(
    "YieldFusedProducer",
    "Has a loop put together the whole result of a producer that it computes tile by tile.",
);

/// What one step has fused, for the view that draws it.
pub(crate) struct Fusion {
    pub step: usize,
    pub copy: Op,
    /// The producer's own result, and the part of it that the copy computes.
    pub result: Value,
    pub window: Window,
}

fn hand_in(rw: &mut Rewriter, copy: Op, result: Value, window: Window) {
    rw.hand_in(Box::new(Fusion { step: rw.step_count(), copy, result, window }));
}

/// The copy of the producer, or why there is none.
type Fused = Result<Op, Cow<'static, str>>;

/// For a slice of the producer's own result.
pub(crate) fn fuse_slice(rw: &mut Rewriter, slice: Op) -> Fused {
    let result = rw.operand(slice, 0);
    let producer = check_sliceable(rw, result, slice)?;
    let scratch = scratch_output(rw, result, slice);
    rw.step_making(&FUSE, producer, |rw| replace_slice(rw, result, slice, scratch))
}

/// For a slice of what loops carry, which is the producer's result at first. `nest` are those loops, outermost first.
pub(crate) fn fuse_destination(rw: &mut Rewriter, nest: &[Op], slice: Op) -> Fused {
    let (operand, carried) =
        carried_chain(rw, nest, rw.operand(slice, 0)).ok_or("the loop does not start from its result")?;
    let result = rw.operand(nest[0], operand);
    let producer = check_sliceable(rw, result, slice)?;
    let window = Window::of(rw, slice);
    let cover = cover(rw, nest, &window, result);
    require(
        cover != Cover::Overlapping,
        "it gives the loop its starting value, and several iterations take the same slice of that. \
         Each would start afresh, and lose what those before it have added",
    )?;
    require(
        only_updates(rw, nest, &carried, slice),
        "the loop does more with its starting value than update one slice in each iteration",
    )?;
    // If some of the result might never be computed in the loop, the loop must still start from all of it.
    let destination = rw.tied_operand(result).filter(|_| cover == Cover::Exact);
    rw.step_making(&FUSE, producer, |rw| {
        destination.into_iter().for_each(|destination| rw.set_operand(nest[0], operand, destination));
        replace_slice(rw, result, slice, destination.map(|_| rw.operand(slice, 0)))
    })
}

/// For any other user in the loop.
pub(crate) fn copy_in(rw: &mut Rewriter, producer: Op, user: Op) -> Fused {
    require(rw.impact(producer) == Impact::None, "it has an effect, which it would have in each iteration")?;
    let place = rw.parent(user).filter(|&parent| rw.has(parent, Traits::COLLECTS)).unwrap_or(user);
    rw.step_making(&COPY_IN, producer, |rw| {
        let copy =
            rw.at(InsertionPoint::Before(place), |rw| rw.clone_op(producer, &mut FxHashMap::default(), &|_, loc| loc));
        rw.results(producer)
            .into_iter()
            .zip(rw.results(copy))
            .for_each(|(old, new)| rw.replace_operand(user, old, new));
        rw.explain(
            "The {} in the loop takes no plain slice of this {}, so each iteration now computes all of it.",
            &[user.into(), producer.into()],
        );
        if let Some(shape) = rw.shape(rw.result_type(producer)).filter(|_| super::is_tileable(rw, producer)) {
            let window = Window::dense(
                List::from_elem(Mixed::Static(0), shape.len()),
                shape.iter().map(|&size| Mixed::Static(size)).collect(),
            );
            hand_in(rw, copy, rw.result(producer), window);
        }
        copy
    })
}

/// After [`fuse_slice`] in an `scf.forall`: has the users after the loop read what it computes. Returns the new loop.
pub(crate) fn yield_fused(rw: &mut Rewriter, forall: Op, result: Value, copy: Op, window: &Window) -> Fused {
    let producer = rw.producer(result).ok_or("it is no result")?;
    let later: FxHashSet<_> = std::iter::successors(rw.next_op(forall), |&op| rw.next_op(op)).collect();
    let is_later = |&user: &Op| later.contains(&user) || rw.ancestors(user).any(|op| later.contains(&op));
    let users: Vec<_> = rw.users(result).filter(is_later).collect();
    require(
        !users.is_empty() && rw.is(forall, &scf::FORALL) && rw.parent(copy) == Some(forall),
        "nothing after the loop uses it",
    )?;
    require(cover(rw, &[forall], window, result) == Cover::Exact, "the tiles may not cover it")?;
    let destination = rw.tied_operand(result).ok_or("it has no destination")?;
    let tile = rw.results(copy)[result_number(rw, result)];
    require(rw.ty(tile) == rw.tensor_like(rw.ty(tile), &mixed::numbers(&window.sizes)), "its tiles have another type")?;
    rw.step_making(&YIELD_FUSED, forall, |rw| {
        let (forall, shared) = scf::carry_more(rw, forall, destination);
        scf::add_insertion(rw, forall, tile, shared, window);
        let whole = rw.results(forall)[rw.results(forall).len() - 1];
        rw.name_after(whole, result);
        users.into_iter().for_each(|user| rw.replace_operand(user, result, whole));
        rw.explain(
            "The tiles cover all of {}, so the loop now yields it, and later ops need not wait for the whole {}.",
            &[result.into(), producer.into()],
        );
        forall
    })
}

/// Follows a value that the innermost loop carries out to an operand of the outermost. Also returns its name in each.
pub(crate) fn carried_chain(ir: &Ir, nest: &[Op], innermost: Value) -> Option<(usize, List<Value>)> {
    let mut carried = List::new();
    let mut value = innermost;
    let mut operand = None;
    for &op in nest.iter().rev() {
        let depth = (ir.is(op, &scf::FOR) || ir.is(op, &scf::FORALL)).then(|| ir.induction_variables(op).len())?;
        let place = ir.arguments(ir.body(op)?).iter().position(|&argument| argument == value)?.checked_sub(depth)?;
        carried.insert(0, value);
        value = ir.operand(op, *operand.insert(ir.segment_range(op, 3).start + place));
    }
    Some((operand?, carried))
}

/// Whether the loops do nothing with what they carry but take this slice, and put another in its place.
fn only_updates(ir: &Ir, nest: &[Op], carried: &[Value], slice: Op) -> bool {
    nest.iter().zip(carried).enumerate().all(|(depth, (&op, &value))| {
        let mut users = ir.users(value).filter(|&user| user != slice && !ir.is(user, &tensor::DIM));
        let (Some(user), None) = (users.next(), users.next()) else { return false };
        let next = match nest.get(depth + 1) {
            Some(&inner) if user == inner => {
                ir.segment(inner, 3).iter().position(|&it| it == value).map(|place| ir.results(inner)[place])
            }
            None if tensor::is_insertion(ir, user)
                && ir.operand(user, 1) == value
                && Window::of(ir, user) == Window::of(ir, slice) =>
            {
                ir.results(user).first().copied()
            }
            _ => return false,
        };
        let Some(body) = ir.body(op).filter(|_| ir.is(op, &scf::FOR)) else {
            return next.is_none() && ir.parent(slice) == Some(op);
        };
        let place = ir.arguments(body)[1..].iter().position(|&argument| argument == value);
        let yielded = ir.last_op(body).zip(place).map(|(end, place)| ir.operand(end, place));
        next.is_some_and(|next| Some(next) == yielded && ir.users(next).count() == 1)
            && ir.parent(slice) == nest.last().copied()
    })
}

fn result_number(ir: &Ir, result: Value) -> usize {
    ir.producer(result).and_then(|op| ir.results(op).iter().position(|&other| other == result)).unwrap_or(0)
}

/// Returns the producer.
fn check_sliceable(ir: &Ir, result: Value, slice: Op) -> Fused {
    let producer = ir
        .producer(result)
        .filter(|&op| super::is_tileable(ir, op))
        .ok_or("only a linalg op or a `tensor.pad` can be cut down to a slice")?;
    let window = Window::of(ir, slice);
    require(window.is_dense(ir), "the slice has gaps")?;
    require(ir.walk(producer).into_iter().all(|op| ir.impact(op) == Impact::None), "its block has an effect")?;
    if ir.is_structured(producer) {
        let tiling = tiling_for(ir, producer, result, &window)?;
        legality::check_cuts(ir, producer, &tiling)?;
        let is_cut_short = |output: usize| {
            let is_cut = |loop_dim: &usize| tiling.cuts[*loop_dim] != Cut::Whole;
            linalg::reads(ir, producer, output) && revisiting_loops(&tiling.structure.maps[output]).iter().any(is_cut)
        };
        require(!ir.output_range(producer).any(is_cut_short), "it accumulates another result across the slices")?;
        require(!tiling.extents.contains(&Some(0)), "one of its loops runs no iteration")?;
    }
    Ok(producer)
}

/// Cuts the loops that run along the result, where the window does not take all of it.
fn tiling_for(ir: &Ir, producer: Op, result: Value, window: &Window) -> Result<Tiling, Cow<'static, str>> {
    let mut tiling = Tiling::new(ir, producer, &[], &[]);
    let map = &tiling.structure.maps[ir.output_range(producer).start + result_number(ir, result)];
    require(map.is_projected_permutation(), "the subscripts of its result are not plain loops")?;
    for (dim, loop_dim) in map.results.iter().filter_map(|subscript| subscript.as_dim()).enumerate() {
        let extent = ir.shape(ir.ty(result)).map(|shape| Mixed::Static(shape[dim]));
        if Some(window.sizes[dim]) != extent {
            tiling.cuts[loop_dim] = Cut::Size(window.sizes[dim]);
        }
    }
    Ok(tiling)
}

/// A producer that only overwrites its destination may as well write where the loop's own tile goes, which saves a buffer.
fn scratch_output(ir: &Ir, result: Value, slice: Op) -> Option<Value> {
    let producer = ir.producer(result)?;
    let output = ir.output_range(producer).nth(result_number(ir, result))?;
    (ir.interfaces(producer).bufferizable?(ir, producer, output) == TensorUse::Overwrite).then_some(())?;
    let nest: List<_> = ir.ancestors(slice).take_while(|&op| ir.is_loop_like(op)).collect();
    let is_updated_here = |&carried: &Value| {
        let starts_alike = (1..=nest.len()).any(|depth| {
            let loops: List<_> = nest[..depth].iter().rev().copied().collect();
            carried_chain(ir, &loops, carried)
                .is_some_and(|(operand, _)| ir.operand(loops[0], operand) == ir.operand(producer, output))
        });
        starts_alike
            && ir
                .users(carried)
                .any(|user| tensor::is_insertion(ir, user) && Window::of(ir, user) == Window::of(ir, slice))
    };
    ir.arguments(ir.body(*nest.first()?)?).into_iter().find(is_updated_here)
}

/// `destination` takes the place of the producer's own.
fn replace_slice(rw: &mut Rewriter, result: Value, slice: Op, destination: Option<Value>) -> Op {
    let producer = rw.producer(result).expect("it was checked");
    let Slice { window, kept_dims } = tensor::slice_of(rw, slice);
    rw.set_insertion_point(InsertionPoint::Before(slice));
    let copy = match rw.is_structured(producer) {
        true => slice_of_structured(rw, producer, result, &window, destination),
        false => pad::slice_of(rw, producer, &window),
    };
    let ty = rw.tensor_like(rw.ty(result), &mixed::numbers(&window.sizes));
    let mut tile = tensor::cast(rw, rw.results(copy)[result_number(rw, result)], ty);
    if kept_dims.len() < window.sizes.len() {
        let all = Window::dense(List::from_elem(Mixed::Static(0), window.sizes.len()), window.sizes.clone());
        tile = rw.value(all.describe(rw, &tensor::EXTRACT_SLICE, &[tile]).result(rw.result_type(slice)));
    }
    rw.explain(
        "Each iteration needs only the slice {} of this {}, so a copy in the loop now computes just that.",
        &[rw.result(slice).into(), producer.into()],
    );
    rw.replace_op(slice, &[tile]);
    hand_in(rw, copy, result, window);
    copy
}

fn slice_of_structured(
    rw: &mut Rewriter,
    producer: Op,
    result: Value,
    window: &Window,
    destination: Option<Value>,
) -> Op {
    let tiling = tiling_for(rw, producer, result, window).expect("it was checked");
    let outputs = rw.output_range(producer);
    let output = outputs.start + result_number(rw, result);
    let mut stretches = parts::whole_loops(rw, producer, &tiling);
    for (dim, loop_dim) in
        tiling.structure.maps[output].results.iter().filter_map(|subscript| subscript.as_dim()).enumerate()
    {
        if tiling.cuts[loop_dim] != Cut::Whole {
            stretches[loop_dim] = Some(Stretch { origin: window.offsets[dim], extent: window.sizes[dim] });
        }
    }
    let mut whole = List::from_slice(rw.operands(producer));
    whole[output] = destination.unwrap_or(whole[output]);
    let parts: List<_> = parts::parts(rw, &whole, &tiling, &stretches).into_iter().map(|(part, _)| part).collect();
    let copy = rw.clone_op(producer, &mut FxHashMap::default(), &|_, loc| loc);
    rw.set_operands(copy, &parts);
    rw.results(copy).into_iter().zip(&parts[outputs]).for_each(|(result, &part)| rw.set_type(result, rw.ty(part)));
    parts::offset_indices(rw, copy, &stretches);
    copy
}
