//! The lines that vectorize, and that reshape loops or hoist from them.

use super::line::{Line, Outcome};
use crate::dialects::transform::{is_set, number};
use crate::dialects::{affine, scf};
use crate::ir::{Op, Traits};
use crate::limits;
use crate::passes::scf_loops::{hoist, peel, unroll};
use crate::passes::whole_vectors::{self, Settings};
use crate::passes::{affine_loops, licm};
use crate::rewrite::{Match, Rewriter};

pub(super) fn vectorize(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    let settings = Settings {
        takes_pads: is_set(rw, line.op, "vectorize_padding"),
        makes_contractions: !is_set(rw, line.op, "disable_multi_reduction_to_contract_patterns"),
    };
    for &target in line.targets() {
        if !rw.has(target, Traits::ISOLATED) {
            let why = "it takes a whole function, which `get_parent_op` with `{isolated_from_above}` finds";
            return Err(line.cannot(rw, "vectorize", target, why));
        }
        rw.within(target, |rw| whole_vectors::vectorize_all(rw, line.aliases(rw), settings))?;
    }
    Ok(line.operands.clone())
}

pub(super) fn unroll(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    let factor = number(rw, line.op, "factor").unwrap_or(1);
    for &target in line.targets() {
        if !rw.is_live(target) {
            return Err(line.cannot(rw, "unroll", target, "it went when the loop around it was unrolled"));
        }
        let copies = crate::analysis::loops::trip_count(rw, target)
            .unwrap_or(u64::MAX)
            .min(factor as u64)
            .min(limits::ADDED_OPS as u64);
        rw.check_growth(
            target,
            (copies as usize + 1).saturating_mul(rw.walk(target).len()).min(limits::ADDED_OPS + 1),
        )?;
        let outcome = match () {
            () if rw.is(target, &scf::FOR) => unroll::unroll(rw, target, factor),
            () if rw.is(target, &affine::FOR) && factor == 1 => Ok(()),
            () if rw.is(target, &affine::FOR) => affine_loops::unroll::unroll_by(rw, line.aliases(rw), target, factor),
            () => Err("it is no `scf.for` or `affine.for`".into()),
        };
        outcome.map_err(|why| line.cannot(rw, "unroll", target, why))?;
    }
    line.aliases.take();
    Ok(Vec::new())
}

pub(super) fn peel(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    let peel = if is_set(rw, line.op, "peel_front") { peel::peel_first } else { peel::peel_last };
    let mut remainders = Vec::new();
    for &target in line.targets() {
        rw.check_growth(target, rw.walk(target).len())?;
        remainders.push(peel(rw, target).map_err(|why| line.cannot(rw, "peel", target, why))?);
    }
    line.aliases.take();
    Ok(vec![line.targets().to_vec(), remainders])
}

fn check_loops(rw: &Rewriter, line: &Line) -> Outcome {
    match line.targets().iter().find(|&&op| !rw.is_loop_like(op)) {
        Some(&other) => Err(line.cannot(rw, "hoist from", other, "it is no loop")),
        None => Ok(Vec::new()),
    }
}

pub(super) fn licm(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    check_loops(rw, line).inspect(|_| line.targets().iter().for_each(|&op| licm::hoist_all(rw, op)))
}

pub(super) fn hoist_subsets(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    check_loops(rw, line)?;
    hoist_each(rw, line.op, line.targets(), &hoist::hoist_subsets);
    Ok(Vec::new())
}

pub(super) fn hoist_transfers(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    line.within_each(rw, |rw, target| {
        if !rw.has(target, Traits::FUNCTION) {
            return Err(line.cannot(rw, "hoist from", target, "it takes a whole function"));
        }
        let inner_first: Vec<_> = rw.targets_where(|op| rw.is_loop_like(op)).into_iter().rev().collect();
        inner_first.iter().for_each(|&op| licm::hoist_all(rw, op));
        hoist_each(rw, line.op, &inner_first, &|rw, op| hoist::hoist_transfers(rw, line.aliases(rw), op));
        Ok(())
    })?;
    Ok(line.operands.clone())
}

/// Most loops of a nest have nothing to hoist, so it takes all of them for a remark.
fn hoist_each(rw: &mut Rewriter, line: Op, loops: &[Op], hoist: &dyn Fn(&mut Rewriter, Op) -> Match) {
    let outcomes: Vec<_> = loops.iter().map(|&op| if rw.is_live(op) { hoist(rw, op) } else { Ok(()) }).collect();
    if let Some(Err(why)) = outcomes.first().filter(|_| outcomes.iter().all(Result::is_err)) {
        rw.remark(line, format!("this hoists no block. As for the first loop, {why}"));
    }
}
