//! The lines that tile, fuse and reorder linalg ops.

use super::line::{self, Failure, Line, Outcome};
use crate::diagnostic::counted;
use crate::dialects::transform::*;
use crate::dialects::{linalg, mixed, tensor};
use crate::ir::*;
use crate::passes::linalg_generalize;
use crate::passes::linalg_tile::{self, Cut, Tiling, fusion};
use crate::rewrite::Rewriter;
use std::collections::VecDeque;

pub(super) fn tile_using_for(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    if has_scalable_sizes(rw, line.op) {
        return Err(line.fail(rw, "a scalable size is unsupported: here each vector has a fixed number of lanes"));
    }
    let order = rw.integers(line.op, "interchange").to_vec();
    tile_each(rw, line, &FOR_SIZES, &order, false, |_, _, _| {})
}

pub(super) fn tile_using_forall(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    let sizes = if THREADS.of(rw, line.op).is_empty() { &FORALL_SIZES } else { &THREADS };
    tile_each(rw, line, sizes, &[], true, |_, _, _| {})
}

pub(super) fn fuse(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    let order = mixed::numbers(&FUSE_ORDER.of(rw, line.op));
    tile_each(rw, line, &FUSE_SIZES, &order, is_set(rw, line.op, "use_forall"), fuse_all_producers)
}

/// `then` is given each op on its tile, and the loops around that.
fn tile_each(
    rw: &mut Rewriter,
    line: &Line,
    sizes: &Sizes,
    order: &[i64],
    is_parallel: bool,
    then: fn(&mut Rewriter, Op, &[Op]),
) -> Outcome {
    let mut results = vec![Vec::new(); rw.results(line.op).len()];
    for (place, &target) in line.targets().iter().enumerate() {
        let cannot = |ir: &Ir, why: &str| line.cannot(ir, "tile", target, why);
        if !rw.is_live(target) {
            return Err(cannot(rw, "it went when the op around it was tiled"));
        } else if !linalg_tile::is_tileable(rw, target) {
            return Err(cannot(rw, "only a linalg op or a `tensor.pad` has loops to cut"));
        }
        let cuts = cuts(rw, line, sizes, place)?;
        let tiling = Tiling { is_parallel, shrinks_to_fit: false, ..Tiling::new(rw, target, &cuts, order) };
        let depth = tiling.cuts.len();
        // As in MLIR, a loop that the order leaves out keeps its place.
        let full_order: Vec<_> = order.iter().copied().chain(order.len() as i64..depth as i64).collect();
        if cuts.len() > depth && !is_parallel {
            return Err(cannot(rw, &format!("it has {}, and there are {} sizes", counted(depth, "loop"), cuts.len())));
        } else if full_order.len() > depth || !is_permutation(&full_order) {
            return Err(cannot(
                rw,
                &format!("`interchange` must name each of its {} once, counting from 0", counted(depth, "loop")),
            ));
        }
        let (tile, loops) = match tiling.tiled_loops().next() {
            Some(_) => {
                rw.check_growth(target, 0)?;
                linalg_tile::tile(rw, line.aliases(rw), target, &tiling).map_err(|why| cannot(rw, &why))?
            }
            None if is_parallel => {
                return Err(cannot(rw, "each of its loops has the size 0, so there would be no `scf.forall`"));
            }
            None => (target, List::new()),
        };
        then(rw, tile, &loops);
        results.iter_mut().zip(std::iter::once(tile).chain(loops)).for_each(|(result, op)| result.push(op));
    }
    Ok(results)
}

/// For the target at this place. A handle among the sizes holds, for each target, the op that computes its size.
fn cuts(ir: &Ir, line: &Line, sizes: &Sizes, place: usize) -> Result<Vec<Cut>, Failure> {
    let target = line.targets()[place];
    let size = |entry: Mixed| match entry {
        Mixed::Static(..0) => Err(line.fail(ir, "a size may not be negative")),
        Mixed::Static(_) => Ok(entry),
        Mixed::Dynamic(handle) => {
            let operand = ir.operands(line.op).iter().position(|&it| it == handle).unwrap_or(0);
            let comes_first = |&op: &Op| {
                let mut later = std::iter::successors(ir.next_op(op), |&op| ir.next_op(op));
                ir.types(&ir.results(op))[..] == [ir.index_type()]
                    && later.any(|op| op == target || ir.ancestors(target).any(|around| around == op))
            };
            let makers = &line.operands[operand];
            let maker = makers.get(place).copied().filter(|_| makers.len() == line.targets().len()).filter(comes_first);
            let message = || {
                format!(
                    "{} must hold, for each op to tile, an earlier op that yields one index",
                    line::name(ir, line.op, operand)
                )
            };
            let size = maker
                .map(|op| Mixed::Dynamic(ir.result(op)).folded(ir))
                .filter(|size| !matches!(size, Mixed::Static(..0)));
            size.ok_or_else(|| line.fail(ir, message()))
        }
    };
    let cut = if *sizes == THREADS { Cut::Count } else { Cut::Size };
    sizes.of(ir, line.op).into_iter().map(|entry| Ok(Cut::new(size(entry)?, cut))).collect()
}

/// The producers of the tile's operands, then theirs, and so on. One that cannot be fused stays outside, with a remark.
fn fuse_all_producers(rw: &mut Rewriter, tile: Op, loops: &[Op]) {
    if !rw.is_on_tensors(tile) {
        return rw.remark(tile, "this is tiled, but nothing is fused: fusion follows tensors, and it works on buffers. For Toy, use `toy-to-linalg{tensors}`");
    }
    let mut pending = VecDeque::from_iter((!loops.is_empty()).then_some(tile));
    while let Some(consumer) = pending.pop_front().filter(|&op| rw.check_growth(op, 0).is_ok()) {
        for operand in 0..rw.operands(consumer).len() {
            let Some(slice) = rw.defining_op(rw.operand(consumer, operand), &tensor::EXTRACT_SLICE) else { continue };
            let source = rw.operand(slice, 0);
            let start = fusion::carried_chain(rw, loops, source).map(|(operand, _)| rw.operand(loops[0], operand));
            let is_in_loops = |op| rw.ancestors(op).any(|around| around == loops[0]);
            let Some(producer) = rw
                .producer(start.unwrap_or(source))
                .filter(|&op| linalg_tile::is_tileable(rw, op) && is_in_loops(slice))
            else {
                continue;
            };
            match if start.is_some() {
                fusion::fuse_destination(rw, loops, slice)
            } else {
                fusion::fuse_slice(rw, slice)
            } {
                Ok(copy) => pending.push_back(copy),
                Err(why) => rw.remark(producer, format!("this `{}` is not fused: {why}", rw.op_name(producer))),
            }
        }
    }
}

pub(super) fn fuse_into_containing_op(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    let mut container = line.only(rw, 1)?;
    let mut producers = line.targets().to_vec();
    let mut fused = Vec::new();
    // Fusing one producer may give the loop a use of another.
    while let Some((at, user)) =
        producers.iter().enumerate().find_map(|(at, &op)| Some((at, next_user(rw, op, container)?)))
    {
        let producer = producers[at];
        rw.check_growth(producer, 0)?;
        let copy =
            fuse_use(rw, producer, user, &mut container).map_err(|why| line.cannot(rw, "fuse", producer, why))?;
        fused.extend(copy);
        // A loop that still starts from the producer would seem to use it for ever.
        if user == container || next_user(rw, producer, container).is_none() {
            producers.remove(at);
        }
    }
    let Some(&unused) = producers.first() else { return Ok(vec![fused, vec![container]]) };
    let why = match rw.results(unused).is_empty() {
        true => "it yields no tensor, and fusion follows values. Fuse before bufferizing".into(),
        false => format!("nothing in the `{}` uses its result. Fuse the op that does first", rw.op_name(container)),
    };
    Err(line.cannot(rw, "fuse", unused, why))
}

/// A slice in the container, if there is one; else the container itself; else any op in it.
fn next_user(ir: &Ir, producer: Op, container: Op) -> Option<Op> {
    let is_inside = |op: Op| ir.ancestors(op).any(|around| around == container);
    let users = ir.results(producer).into_iter().flat_map(|result| ir.users(result));
    let users = users.filter(|&user| !is_inside(producer) && (user == container || is_inside(user)));
    users
        .min_by_key(|&user| (!ir.is(user, &tensor::EXTRACT_SLICE), !ir.is(user, &tensor::DIM), user != container, user))
}

/// Returns the copy of the producer, if it takes one.
fn fuse_use(
    rw: &mut Rewriter,
    producer: Op,
    user: Op,
    container: &mut Op,
) -> Result<Option<Op>, std::borrow::Cow<'static, str>> {
    let source = rw.operand(user, 0);
    if user == *container {
        let is_start = |&slice: &Op| {
            let operand =
                rw.is(slice, &tensor::EXTRACT_SLICE).then(|| fusion::carried_chain(rw, &[user], rw.operand(slice, 0)));
            operand.flatten().is_some_and(|(operand, _)| rw.producer(rw.operand(user, operand)) == Some(producer))
        };
        let slice = rw.children(user).find(is_start).ok_or(match rw.children(user).any(|inner| rw.is_loop_like(inner)) {
            true => "the loop starts from its result, but only a loop further in takes a slice of that. Use `structured.fuse`, or `tile_using_forall`",
            false => "the loop starts from its result, and each iteration works on all of that. Each would start afresh, and lose what those before it have added",
        })?;
        return fusion::fuse_destination(rw, &[user], slice).map(Some);
    }
    if rw.is(user, &tensor::DIM) && rw.apply(&tensor::MEASURE_DESTINATION, user).is_ok() {
        return Ok(None);
    }
    if rw.is(user, &tensor::EXTRACT_SLICE) {
        let window = Window::of(rw, user);
        if let Ok(copy) = fusion::fuse_slice(rw, user) {
            *container = fusion::yield_fused(rw, *container, source, copy, &window).unwrap_or(*container);
            return Ok(Some(copy));
        }
    }
    fusion::copy_in(rw, producer, user).map(Some)
}

pub(super) fn generalize(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    let mut generics = Vec::new();
    for &target in line.targets() {
        let next = rw.next_op(target);
        if !rw.is(target, &linalg::GENERIC) {
            rw.apply(&linalg_generalize::GENERALIZE, target)
                .map_err(|why| line.cannot(rw, "generalize", target, why))?;
        }
        generics.extend(next.and_then(|next| rw.previous_op(next)));
    }
    Ok(vec![generics])
}

pub(super) fn interchange(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    let order = rw.integers(line.op, ITERATOR_INTERCHANGE).to_vec();
    for &target in line.targets() {
        let outcome =
            match rw.structure(target).filter(|_| rw.is(target, &linalg::GENERIC)).map(|structure| structure.depth()) {
                None => Err(
                    "only a `linalg.generic` can have its loops in another order; `structured.generalize` makes one"
                        .into(),
                ),
                Some(depth) if depth != order.len() && !order.is_empty() => {
                    Err(format!("it has {}, and the list names {}", counted(depth, "loop"), order.len()).into())
                }
                Some(_) if order.is_sorted() => Ok(()),
                Some(_) => linalg_tile::interchange::interchange(rw, line.aliases(rw), target, &order),
            };
        outcome.map_err(|why| line.cannot(rw, "interchange", target, why))?;
    }
    Ok(line.operands.clone())
}
