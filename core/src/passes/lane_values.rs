//! What both vectorizers do to arithmetic: work out how each value differs from lane to lane, and compute it so.

use crate::dialects::{affine, arith, vector};
use crate::ir::{IndexMap, Ir, List, NewOp, Op, Scalar, Type, Value};
use crate::rewrite::Rewriter;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spread {
    /// It grows by this much from one lane to the next, so the first lane's scalar says all. 0 is a uniform value.
    Stepping(i64),
    /// It takes a whole vector.
    Varying,
}

pub(super) const UNIFORM: Spread = Spread::Stepping(0);

/// A value that is not in it comes from outside, and is uniform.
pub(super) type Spreads = FxHashMap<Value, Spread>;

pub(super) fn spread(spreads: &Spreads, value: Value) -> Spread {
    spreads.get(&value).copied().unwrap_or(UNIFORM)
}

/// That of the op's results, or why lanes cannot do the op.
pub(super) fn spread_of(ir: &Ir, op: Op, spreads: &Spreads) -> Result<Spread, &'static str> {
    let operands: List<_> = ir.operands(op).iter().map(|&it| spread(spreads, it)).collect();
    if !ir.is_pure(op) {
        return Err("touches memory, prints or branches, which lanes cannot do each on their own");
    }
    if operands.iter().all(|&spread| spread == UNIFORM) {
        return Ok(UNIFORM);
    }
    if ir.interfaces(op).index_map == Some(IndexMap::Only) {
        return step_of_apply(ir, op, &operands)
            .map(Spread::Stepping)
            .ok_or("is not linear in the loop's induction variable");
    }
    let is_on_scalars =
        ir.owned_values(op).chain(ir.operands(op).iter().copied()).all(|value| ir.is_scalar(ir.ty(value)));
    if is_on_scalars && ir.scalar_op(op).is_some() {
        Ok(Spread::Varying)
    } else {
        Err("has no form that works on vectors")
    }
}

fn step_of_apply(ir: &Ir, op: Op, operands: &[Spread]) -> Option<i64> {
    let (factors, _) = affine::map_of(ir, op).with_symbols_as_dims().results[0].as_linear(operands.len())?;
    factors.into_iter().zip(operands).try_fold(0_i64, |sum, (factor, spread)| match spread {
        Spread::Stepping(step) => Some(sum.wrapping_add(factor.wrapping_mul(*step))),
        Spread::Varying => None,
    })
}

/// LLVM packs a vector of `i1` into bits, and a buffer of them into bytes.
pub(super) fn check_element(ir: &Ir, element: Type) -> Result<(), String> {
    match ir.is_scalar(element) && ir.integer_bits(element) != Some(1) {
        true => Ok(()),
        false => Err(format!("its elements of type `{}` cannot be moved as lanes", ir.format_type(element))),
    }
}

/// The lanes that have an iteration to run, when so many iterations are left.
pub(super) fn tail_mask(rw: &mut Rewriter, iterations_left: Value, lanes: i64) -> Value {
    let ty = rw.vector_type(&[lanes], rw.integer_type(1));
    rw.value(NewOp::new(&vector::CREATE_MASK).operands(&[iterations_left]).result(ty))
}

/// What stands for each value of the scalar code: its first lane, or all its lanes, or both.
pub(super) struct LaneValues<'a> {
    spreads: &'a Spreads,
    lanes: i64,
    mask: Option<Value>,
    pub scalars: FxHashMap<Value, Value>,
    pub vectors: FxHashMap<Value, Value>,
}

impl<'a> LaneValues<'a> {
    pub fn new(spreads: &'a Spreads, lanes: i64, mask: Option<Value>) -> Self {
        LaneValues { spreads, lanes, mask, scalars: FxHashMap::default(), vectors: FxHashMap::default() }
    }

    /// For an op that [`spread_of`] accepts.
    pub fn translate(&mut self, rw: &mut Rewriter, op: Op) {
        if !rw.results(op).iter().any(|&result| spread(self.spreads, result) == Spread::Varying) {
            let copy = rw.clone_op(op, &mut self.scalars, &|_, loc| loc);
            return affine::demote_varying_symbols(rw, copy);
        }
        let mut new = rw.describe(op);
        new.operands = new.operands.iter().map(|&operand| self.vector(rw, operand)).collect();
        new.results[0] = rw.vector_type(&[self.lanes], new.results[0]);
        // A lane past the end would divide by its padding.
        if let Some(mask) = self.mask.filter(|_| rw.is_integer_division(op)) {
            let ones = arith::constant(rw, Scalar::Int(1), new.results[0]);
            let harmless = NewOp::new(&arith::SELECT).operands(&[mask, new.operands[1], ones]);
            new.operands[1] = rw.value(harmless.result(new.results[0]));
        }
        self.vectors.insert(rw.result(op), rw.value(new));
    }

    pub fn first_lane(&self, value: Value) -> Value {
        self.scalars.get(&value).copied().unwrap_or(value)
    }

    pub fn vector(&mut self, rw: &mut Rewriter, value: Value) -> Value {
        if let Some(&vector) = self.vectors.get(&value) {
            return vector;
        }
        let mut vector = vector::broadcast(rw, self.first_lane(value), &[self.lanes]);
        if let spread @ Spread::Stepping(step) = spread(self.spreads, value)
            && spread != UNIFORM
        {
            let ty = rw.ty(vector);
            let offsets = rw.dense_attr((0..self.lanes).map(|lane| Scalar::Int(lane.wrapping_mul(step))), ty);
            let offsets = rw.value(NewOp::new(&arith::CONSTANT).attr("value", offsets).result(ty));
            vector = arith::apply(rw, &arith::ADDI, &[vector, offsets]);
        }
        self.vectors.insert(value, vector);
        vector
    }
}
