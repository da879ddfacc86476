//! Builds the loop on vectors.

use super::Plan;
use crate::dialects::vector::{Axis, Cells};
use crate::dialects::{affine, arith};
use crate::ir::affine::AppliedMap;
use crate::ir::{InsertionPoint, List, Op, Type, Value};
use crate::passes::lane_values::{LaneValues, tail_mask};
use crate::rewrite::{Match, Rewriter, Term};
use rustc_hash::FxHashMap;

pub(super) fn emit(rw: &mut Rewriter, plan: &Plan) -> Match {
    let mut paddings = FxHashMap::default();
    for load in rw.walk(plan.op).into_iter().filter(|op| plan.along.contains_key(op)) {
        for ty in rw.types(&rw.results(load)) {
            paddings.entry(ty).or_insert_with(|| arith::constant(rw, rw.scalar_from_bits(0, ty), ty));
        }
    }
    let [lower, upper] = affine::bounds(rw, plan.op);
    let old_iv = affine::induction_variable(rw, plan.op);
    let (iv, body) = affine::build_for(rw, lower, upper.clone(), plan.lanes);
    rw.name_after(iv, old_iv);
    rw.set_insertion_point(body);
    let mask = plan.has_tail.then(|| {
        let left = AppliedMap::combining(rw, [&AppliedMap::identity(&[iv]), &upper], |[iv, ends]| {
            ends.into_iter().map(|end| end - iv[0].clone()).collect()
        });
        let left = affine::apply_map(rw, if left.map.results.len() > 1 { &affine::MIN } else { &affine::APPLY }, left);
        tail_mask(rw, left, plan.lanes)
    });
    let mut emitter = Emitter { plan, mask, paddings, values: LaneValues::new(&plan.spreads, plan.lanes, mask) };
    emitter.values.scalars.insert(old_iv, iv);
    emitter.body(rw, plan.op);
    let template = match plan.has_tail {
        true => {
            "The loop over {} now runs {} iterations at once, one in each lane. A mask switches off the lanes past its end."
        }
        false => "The loop over {} now runs {} iterations at once, one in each lane.",
    };
    rw.explain(template, &[old_iv.into(), Term::Number(plan.lanes)]);
    rw.erase_op(plan.op);
    Ok(())
}

struct Emitter<'a> {
    plan: &'a Plan,
    mask: Option<Value>,
    paddings: FxHashMap<Type, Value>,
    values: LaneValues<'a>,
}

impl Emitter<'_> {
    /// Returns the vectors that it yields.
    fn body(&mut self, rw: &mut Rewriter, old_loop: Op) -> List<Value> {
        let mut ops: Vec<_> = rw.children(old_loop).collect();
        let yielded = ops.pop().map(|end| List::from_slice(rw.operands(end))).unwrap_or_default();
        for op in ops {
            rw.set_origin(op);
            match self.plan.along.get(&op) {
                Some(&dim) => self.transfer(rw, op, dim),
                None if rw.is(op, &affine::FOR) => self.inner_loop(rw, op),
                None => self.values.translate(rw, op),
            }
        }
        yielded.into_iter().map(|value| self.values.vector(rw, value)).collect()
    }

    fn inner_loop(&mut self, rw: &mut Rewriter, old: Op) {
        let bounds = affine::bounds(rw, old).map(|bound| self.in_first_lane(bound));
        let initial = List::from_slice(rw.segment(old, 2));
        let initial: List<_> = initial.into_iter().map(|value| self.values.vector(rw, value)).collect();
        let (new, body) = affine::start_for(rw, bounds, affine::step(rw, old), &initial);
        let mut pairs: Vec<_> = rw.owned_values(old).zip(rw.owned_values(new)).collect();
        pairs.iter().for_each(|&(old, new)| rw.name_after(new, old));
        self.values.scalars.extend([pairs.remove(initial.len())]);
        self.values.vectors.extend(pairs);
        // What is broadcast inside the loop cannot be used after it.
        let known_outside = self.values.vectors.clone();
        let yielded = rw.at(InsertionPoint::End(body), |rw| self.body(rw, old));
        self.values.vectors = known_outside;
        rw.set_origin(old);
        affine::end_block(rw, body, &yielded);
    }

    fn transfer(&mut self, rw: &mut Rewriter, op: Op, dim: usize) {
        let (buffer, at) = rw.element_access(op).expect("the plan lists only loads and stores");
        let start = affine::apply_each(rw, &self.in_first_lane(at));
        let axes = [Axis { size: self.plan.lanes, along: Some(dim), is_in_bounds: self.mask.is_none() }];
        let cells = Cells { buffer: self.values.first_lane(buffer), start: &start, axes: &axes, mask: self.mask };
        if let Some(&loaded) = rw.results(op).first() {
            let vector = cells.read(rw, self.paddings[&rw.ty(loaded)]);
            rw.note_replacement(loaded, vector);
            self.values.vectors.insert(loaded, vector);
        } else {
            let vector = self.values.vector(rw, rw.operand(op, 0));
            cells.write(rw, vector);
        }
    }

    fn in_first_lane(&self, applied: AppliedMap) -> AppliedMap {
        AppliedMap { operands: applied.operands.iter().map(|&it| self.values.first_lane(it)).collect(), ..applied }
    }
}
