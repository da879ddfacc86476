//! A parallel loop first becomes ordinary ones.

use crate::dialects::scf;
use crate::ir::{InsertionPoint, List, Op};
use crate::rewrite::{Match, Pattern, Rewriter, Term};

pub(crate) static LOWER_PARALLEL: Pattern = Pattern::new(
    "LowerParallel",
    "Turns an `scf.parallel` into a nest of `scf.for` loops, which carry what it reduces.",
    lower_parallel,
);

fn lower_parallel(rw: &mut Rewriter, op: Op) -> Match {
    let (old_body, reduce) = rw.body(op).and_then(|body| Some((body, rw.last_op(body)?))).ok_or("it has no body")?;
    let mut nest = scf::Nest::carrying(rw.segment(op, 3));
    let mut ivs = List::new();
    for (dim, old_iv) in rw.arguments(old_body).into_iter().enumerate() {
        ivs.push(nest.open(rw, [0, 1, 2].map(|slot| rw.segment(op, slot)[dim])));
        rw.inherit_name(ivs[dim], old_iv);
    }
    let mut carried = nest.carried.clone();
    rw.inline_block(old_body, &ivs);
    rw.set_insertion_point(InsertionPoint::Before(reduce));
    for (index, combiner) in rw.blocks_in(reduce).collect::<List<_>>().into_iter().enumerate() {
        carried[index] = rw.inline_body(combiner, &[carried[index], rw.operand(reduce, index)])[0];
    }
    rw.erase_op(reduce);
    let results = nest.close(rw, &carried);
    let depth = Term::Count(ivs.len(), "loop");
    rw.explain(
        "The iterations of this {} could run in any order. A nest of {} now takes them one by one.",
        &[op.into(), depth],
    );
    rw.replace_op(op, &results);
    Ok(())
}
