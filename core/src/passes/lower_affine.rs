//! `lower-affine`: writes out affine maps as arithmetic, and affine loops as `scf` loops.

use crate::diagnostic::Diagnostic;
use crate::dialects::arith::{self, ADDI, ANDI, CEILDIVSI, DIVSI, FLOORDIVSI, MAXSI, MINSI, MULI, REMSI, SUBI};
use crate::dialects::{affine, memref, scf, vector};
use crate::interpret::IntPredicate;
use crate::ir::affine::{AffineExpr, AppliedMap, Operator};
use crate::ir::{AttrKind, Context, InsertionPoint, Ir, List, NewOp, Op, OpDef, Value};
use crate::rewrite::opaque::blocked_by;
use crate::rewrite::{Match, Pass, Pattern, Rewriter};

pub(super) static PASS: Pass = Pass {
    name: "lower-affine",
    group: "Down",
    summary: "Turns affine loops, conditionals and accesses into `scf` and `memref` ops, and their maps into arithmetic. \
              Afterwards no pass can tell which elements a loop touches.",
    run: |rw, _| lower(rw, rw.targets()),
    patterns_for: |ir, op| pattern_for(ir, op).into_iter().collect(),
    why_idle: |_| "There is no affine op to lower.".into(),
    ..Pass::DEFAULT
};

/// Lowers the affine ones among these ops, which are in the order of the text.
pub(crate) fn lower(rw: &mut Rewriter, ops: Vec<Op>) -> Result<(), Diagnostic> {
    if let Some(&op) = ops.iter().find(|&&op| rw.is_opaque(op) && rw.info(op).dialect() == "affine") {
        return Err(blocked_by(rw, op));
    }
    // An affine op may not use an `scf.for`'s induction variable or arithmetic on one, so users go before what they use.
    let (accesses, others): (Vec<_>, Vec<_>) = ops.into_iter().partition(|&op| affine::is_access(rw, op));
    for op in accesses.into_iter().chain(others.into_iter().rev()) {
        if let Some(pattern) = pattern_for(rw, op) {
            rw.check_growth(op, 0)?;
            _ = rw.apply(pattern, op);
        }
    }
    Ok(())
}

fn pattern_for(ir: &Ir, op: Op) -> Option<&'static Pattern> {
    let patterns = [
        (&affine::LOAD, &LOWER_ACCESS),
        (&affine::STORE, &LOWER_ACCESS),
        (&affine::APPLY, &LOWER_MAP),
        (&affine::MIN, &LOWER_MAP),
        (&affine::MAX, &LOWER_MAP),
        (&affine::FOR, &LOWER_FOR),
        (&affine::IF, &LOWER_IF),
        (&affine::PARALLEL, &LOWER_PARALLEL),
        (&affine::VECTOR_LOAD, &LOWER_ACCESS),
        (&affine::VECTOR_STORE, &LOWER_ACCESS),
        (&affine::DELINEARIZE_INDEX, &LOWER_MULTI_INDEX),
        (&affine::LINEARIZE_INDEX, &LOWER_MULTI_INDEX),
    ];
    patterns.into_iter().find(|&(def, _)| ir.is(op, def)).map(|(_, pattern)| pattern)
}

static LOWER_ACCESS: Pattern = Pattern::new(
    "LowerAffineAccess",
    "Computes the subscripts of an affine load or store with arithmetic, for a plain one.",
    lower_access,
);

fn lower_access(rw: &mut Rewriter, op: Op) -> Match {
    let subscripts = AppliedMap::of(rw, op);
    let indices = expand_map(rw, &subscripts);
    let leading = &rw.operands(op)[..rw.operands(op).len() - subscripts.operands.len()];
    let [load, store] =
        if rw.is_element_access(op) { [&memref::LOAD, &memref::STORE] } else { [&vector::LOAD, &vector::STORE] };
    let def = if rw.results(op).is_empty() { store } else { load };
    let access = rw.create(NewOp::new(def).operands(leading).operands(&indices).results(&rw.types(&rw.results(op))));
    rw.explain("This {} becomes a {}, whose indices are plain values.", &[op.into(), access.into()]);
    rw.replace_op(op, &rw.results(access));
    Ok(())
}

static LOWER_MAP: Pattern =
    Pattern::new("LowerAffineMap", "Computes an `affine.apply`, `min` or `max` with arithmetic.", |rw, op| {
        let combiner = if rw.is(op, &affine::MAX) { &MAXSI } else { &MINSI };
        let result = expand_and_combine(rw, &AppliedMap::of(rw, op), combiner);
        rw.explain("The map of this {} is written out as arithmetic, which yields {}.", &[op.into(), result.into()]);
        rw.replace_op(op, &[result]);
        Ok(())
    });

static LOWER_FOR: Pattern = Pattern::new(
    "LowerAffineFor",
    "Computes the bounds of an affine loop, and gives its body to an `scf.for`.",
    lower_for,
);

fn lower_for(rw: &mut Rewriter, op: Op) -> Match {
    let (body, end) = rw.body(op).and_then(|body| Some((body, rw.last_op(body)?))).ok_or("it has no body")?;
    let [lower, upper] = affine::bounds(rw, op);
    let lower = expand_and_combine(rw, &lower, &MAXSI);
    let upper = expand_and_combine(rw, &upper, &MINSI);
    let step = arith::index(rw, affine::step(rw, op));
    let new = NewOp::new(&scf::FOR).operands(&[lower, upper, step]).operands(rw.segment(op, 2));
    let region = rw.take_region(op, 0);
    let lowered = rw.create(new.results(&rw.types(&rw.results(op))).region(region));
    rw.at(InsertionPoint::Before(end), |rw| rw.create(NewOp::new(&scf::YIELD).operands(rw.operands(end))));
    rw.erase_op(end);
    rw.explain(
        "The loop over {} becomes an `scf.for`, from {} to {}.",
        &[rw.arguments(body)[0].into(), lower.into(), upper.into()],
    );
    rw.replace_op(op, &rw.results(lowered));
    Ok(())
}

static LOWER_MULTI_INDEX: Pattern =
    Pattern::new("LowerMultiIndex", "Splits a position into indices, or joins them, with arithmetic.", |rw, op| {
        let results = expand_map(rw, &affine::multi_index_map(rw, op));
        rw.explain("This {} is written out as arithmetic, which yields {}.", &[op.into(), results[0].into()]);
        rw.replace_op(op, &results);
        Ok(())
    });

static LOWER_PARALLEL: Pattern = Pattern::new(
    "LowerAffineParallel",
    "Computes the bounds of an `affine.parallel`, and gives its body to an `scf.parallel`.",
    lower_parallel,
);

fn lower_parallel(rw: &mut Rewriter, op: Op) -> Match {
    let end = rw.body(op).and_then(|body| rw.last_op(body)).ok_or("it has no body")?;
    let mut ranges = [List::new(), List::new(), List::new()];
    for bounds in rw.induction_variables(op).into_iter().filter_map(|iv| rw.loop_bounds(iv)).collect::<Vec<_>>() {
        ranges[0].push(expand_and_combine(rw, &bounds.lower, &MAXSI));
        ranges[1].push(expand_and_combine(rw, &bounds.upper, &MINSI));
        ranges[2].push(bounds.step.to_value(rw));
    }
    let types = rw.types(&rw.results(op));
    let reductions = affine::reductions(rw, op);
    let initial: List<_> =
        reductions.iter().zip(&types).map(|(&(_, start), &ty)| arith::constant(rw, start, ty)).collect();
    let new = ranges.iter().chain([&initial]).fold(NewOp::new(&scf::PARALLEL), |new, slot| new.segment(slot));
    let region = rw.take_region(op, 0);
    let lowered = rw.create(new.results(&types).region(region));

    let mut reduce = NewOp::new(&scf::REDUCE).operands(rw.operands(end));
    for ((combiner, _), &ty) in reductions.into_iter().zip(&types) {
        let (region, block) = rw.create_body(&[ty, ty]);
        rw.at(InsertionPoint::End(block), |rw| {
            let combined = arith::compute(rw, combiner, &rw.arguments(block));
            rw.create(NewOp::new(&scf::REDUCE_RETURN).operands(&[combined]));
        });
        reduce.regions.push(region);
    }
    rw.at(InsertionPoint::Before(end), |rw| rw.create(reduce));
    rw.erase_op(end);
    rw.explain(
        "This {} becomes an `scf.parallel`, with its bounds as values and each reduction as a region.",
        &[op.into()],
    );
    rw.replace_op(op, &rw.results(lowered));
    Ok(())
}

static LOWER_IF: Pattern = Pattern::new(
    "LowerAffineIf",
    "Tests each constraint of an affine conditional with a comparison, and gives its branches to an `scf.if`.",
    lower_if,
);

fn lower_if(rw: &mut Rewriter, op: Op) -> Match {
    let set = rw.required(op, "condition", Context::as_set).clone();
    let operands = List::from_slice(rw.operands(op));
    let zero = arith::index(rw, 0);
    let mut condition = None;
    for (constraint, &is_equality) in set.map.results.iter().zip(&set.is_equality) {
        let value = expand(rw, constraint, operands.split_at(set.map.dims));
        let holds =
            arith::compare_integers(rw, if is_equality { IntPredicate::Eq } else { IntPredicate::Sge }, value, zero);
        condition = Some(condition.map_or(holds, |earlier| arith::apply(rw, &ANDI, &[earlier, holds])));
    }
    let condition = condition.expect("the parser gives every set a constraint");
    let branches = rw.blocks_in(op).collect::<List<_>>();
    let types = rw.types(&rw.results(op));
    let results =
        scf::build_if(rw, condition, &types, branches.len() == 2, |rw, branch| rw.inline_body(branches[branch], &[]));
    rw.explain(
        "{} now says whether the operands lie in the set, so this {} becomes an `scf.if`.",
        &[condition.into(), op.into()],
    );
    rw.replace_op(op, &results);
    Ok(())
}

fn expand_map(rw: &mut Rewriter, applied: &AppliedMap) -> List<Value> {
    applied.map.results.iter().map(|result| expand(rw, result, applied.operands.split_at(applied.map.dims))).collect()
}

fn expand_and_combine(rw: &mut Rewriter, applied: &AppliedMap, combiner: &'static OpDef) -> Value {
    let results = expand_map(rw, applied);
    results[1..].iter().fold(results[0], |so_far, &next| arith::apply(rw, combiner, &[so_far, next]))
}

/// `inputs` are the dimensions and the symbols.
pub(crate) fn expand(rw: &mut Rewriter, expr: &AffineExpr, inputs: (&[Value], &[Value])) -> Value {
    let (operator, (left, right)) = match expr {
        AffineExpr::Constant(value) => return arith::index(rw, *value),
        AffineExpr::Dim(dim) => return inputs.0[*dim],
        AffineExpr::Symbol(symbol) => return inputs.1[*symbol],
        AffineExpr::Binary(operator, sides) => (*operator, (&sides.0, &sides.1)),
    };
    let a = expand(rw, left, inputs);
    let b = expand(rw, right, inputs);
    expand_operator(rw, operator, [a, b], right.as_constant().is_some_and(|divisor| divisor > 0))
}

/// `is_positive` tells whether `b` is known to be.
pub(crate) fn expand_operator(rw: &mut Rewriter, operator: Operator, [a, b]: [Value; 2], is_positive: bool) -> Value {
    match operator {
        Operator::Add => arith::apply(rw, &ADDI, &[a, b]),
        Operator::Mul => {
            let no_wrap = rw.make_attr(AttrKind::Dialect { name: rw.name("arith.overflow"), body: rw.name("nsw") });
            rw.value(NewOp::new(&MULI).operands(&[a, b]).attr("overflowFlags", no_wrap).result(rw.index_type()))
        }
        Operator::Mod => modulo(rw, a, b),
        Operator::FloorDiv if is_positive => floor_quotient(rw, a, b),
        Operator::CeilDiv if is_positive => ceiling_quotient(rw, a, b),
        Operator::FloorDiv => arith::apply(rw, &FLOORDIVSI, &[a, b]),
        Operator::CeilDiv => arith::apply(rw, &CEILDIVSI, &[a, b]),
    }
}

fn select(rw: &mut Rewriter, condition: Value, if_true: Value, if_false: Value) -> Value {
    rw.value(NewOp::new(&arith::SELECT).operands(&[condition, if_true, if_false]).result(rw.index_type()))
}

/// `remsi` has the sign of `a`, but `mod` is never negative.
fn modulo(rw: &mut Rewriter, a: Value, b: Value) -> Value {
    let remainder = arith::apply(rw, &REMSI, &[a, b]);
    let zero = arith::index(rw, 0);
    let is_negative = arith::compare_integers(rw, IntPredicate::Slt, remainder, zero);
    let raised = arith::apply(rw, &ADDI, &[remainder, b]);
    select(rw, is_negative, raised, remainder)
}

/// `divsi` rounds toward zero, so a negative `a` is mirrored: `-1 - (-1 - a) / b`.
fn floor_quotient(rw: &mut Rewriter, a: Value, b: Value) -> Value {
    let zero = arith::index(rw, 0);
    let minus_one = arith::index(rw, -1);
    let is_negative = arith::compare_integers(rw, IntPredicate::Slt, a, zero);
    let mirrored = arith::apply(rw, &SUBI, &[minus_one, a]);
    let dividend = select(rw, is_negative, mirrored, a);
    let quotient = arith::apply(rw, &DIVSI, &[dividend, b]);
    let mirrored_back = arith::apply(rw, &SUBI, &[minus_one, quotient]);
    select(rw, is_negative, mirrored_back, quotient)
}

/// `divsi` rounds up already as far as zero. Above it, this is `(a - 1) / b + 1`.
fn ceiling_quotient(rw: &mut Rewriter, a: Value, b: Value) -> Value {
    let zero = arith::index(rw, 0);
    let one = arith::index(rw, 1);
    let is_low = arith::compare_integers(rw, IntPredicate::Sle, a, zero);
    let lowered = arith::apply(rw, &SUBI, &[a, one]);
    let dividend = select(rw, is_low, a, lowered);
    let quotient = arith::apply(rw, &DIVSI, &[dividend, b]);
    let raised = arith::apply(rw, &ADDI, &[quotient, one]);
    select(rw, is_low, quotient, raised)
}
