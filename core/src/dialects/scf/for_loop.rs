//! The counted loop.

use super::{YIELD, check_step, loop_bounds};
use crate::dialects::{loop_syntax, region_edges};
use crate::interpret::{Datum, Flow, Machine, Progress, Semantics, Trap};
use crate::ir::signature::{ANY, Constraint, UNIT, many, maybe, one};
use crate::ir::{
    AttrKind, Effects, InsertionPoint, Interfaces, Ir, List, LoopLike, NewOp, Op, OpDef, Scalar, Type, Value,
};
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};
use crate::text::{Operand, Parsed, Parser, Printer, RegionParts, Syntax};

const BOUND: Constraint<Type> = Constraint::new("an integer or an index", |cx, ty| cx.integer_bits(ty).is_some());
const UNSIGNED: &str = "unsignedCmp";

pub(crate) static FOR: OpDef = OpDef {
    name: "scf.for",
    summary: "A loop from its lower bound up to, but not including, its upper bound. \
              With `iter_args`, each iteration hands values to the next, and the last iteration's are its results.",
    example: "%sum = scf.for %k = %i to %j step %j iter_args(%so_far = %x) -> (f64) {\n  \
              %more = arith.addf %so_far, %y : f64\n  scf.yield %more : f64\n}",
    operands: &[one("lower bound", BOUND), one("upper bound", BOUND), one("step", BOUND), many("initial values", ANY)],
    results: &[many("results", ANY)],
    attrs: &[maybe(UNSIGNED, UNIT)],
    regions: Some(1),
    terminators: &[&YIELD],
    effects: Effects::Nested,
    syntax: Syntax::Custom { parse, print },
    verify: Some(|ir, op| {
        let iv = ir.operand_type(op, 0);
        if ir.types(&ir.operands(op)[1..3])[..] != [iv; 2] {
            return Err("needs its bounds and its step to have one type".into());
        }
        loop_syntax::verify_loop_body(ir, op, iv, ir.segment(op, 3))
    }),
    patterns: &[&REMOVE_TRIVIAL_LOOP, &DROP_CARRIED_VALUES],
    semantics: Semantics::Regions(run),
    interfaces: Interfaces {
        loop_like: Some(LoopLike::Counted {
            depth: |_, _| 1,
            bounds: |ir, op, _| loop_bounds([0, 1, 2].map(|slot| ir.operand(op, slot)), is_unsigned(ir, op)),
        }),
        region_branch: Some(region_edges::of_loop),
        ..Interfaces::NONE
    },
    ..OpDef::DEFAULT
};

/// An empty loop that carries nothing. Returns its induction variable, and the place for its body.
pub(crate) fn build_for(rw: &mut Rewriter, lower: Value, upper: Value, step: Value) -> (Value, InsertionPoint) {
    let (region, body) = rw.create_body(&[rw.ty(lower)]);
    rw.create(NewOp::new(&FOR).operands(&[lower, upper, step]).region(region));
    let end = rw.at(InsertionPoint::End(body), |rw| rw.create(NewOp::new(&YIELD)));
    (rw.arguments(body)[0], InsertionPoint::Before(end))
}

/// Builds loops inside one another, which all carry the same values.
pub(crate) struct Nest {
    /// As the innermost loop so far has them.
    pub carried: List<Value>,
    /// Outermost first.
    pub loops: List<Op>,
}

impl Nest {
    pub fn carrying(initial: &[Value]) -> Nest {
        Nest { carried: initial.into(), loops: List::new() }
    }

    /// Adds a loop with this lower bound, upper bound and step, and leaves the rewriter inside. Returns its induction variable.
    pub fn open(&mut self, rw: &mut Rewriter, bounds: [Value; 3]) -> Value {
        let types = rw.types(&self.carried);
        let (region, body) = rw.create_body(&[&[rw.ty(bounds[0])], &types[..]].concat());
        self.loops
            .push(rw.create(NewOp::new(&FOR).operands(&bounds).operands(&self.carried).results(&types).region(region)));
        rw.set_insertion_point(InsertionPoint::End(body));
        let arguments = rw.arguments(body);
        arguments[1..].iter().zip(&self.carried).for_each(|(&inner, &outer)| rw.inherit_name(inner, outer));
        self.carried = arguments[1..].into();
        arguments[0]
    }

    /// Ends the innermost body with the next values of what is carried, and returns the last ones.
    pub fn close(self, rw: &mut Rewriter, next: &[Value]) -> List<Value> {
        self.loops.into_iter().rev().fold(next.into(), |next: List<Value>, op| {
            let end = rw.body(op).map_or(rw.insertion_point(), InsertionPoint::End);
            rw.at(end, |rw| rw.create(NewOp::new(&YIELD).operands(&next)));
            rw.results(op)
        })
    }
}

/// Replaces a loop of either kind by one that carries one more value, which its terminator does not hand on yet.
/// Returns the new loop, and what its body calls that value.
pub(crate) fn carry_more(rw: &mut Rewriter, op: Op, initial: Value) -> (Op, Value) {
    let old_body = rw.body(op).expect("a loop has a body");
    let old_arguments = rw.arguments(old_body);
    let (region, body) = rw.create_body(&[&rw.types(&old_arguments)[..], &[rw.ty(initial)]].concat());
    let new_loop = rw.create(rw.describe(op).result(rw.ty(initial)).region(region));
    let mut slots = [0, 1, 2, 3].map(|slot| List::from_slice(rw.segment(op, slot)));
    slots[3].push(initial);
    rw.set_segments(new_loop, &slots.each_ref().map(|slot| &slot[..]));
    let arguments = rw.arguments(body);
    arguments.iter().zip(&old_arguments).for_each(|(&new, &old)| rw.inherit_name(new, old));
    rw.at(InsertionPoint::End(body), |rw| rw.inline_block(old_body, &arguments));
    rw.note_heir(op, new_loop);
    rw.replace_op(op, &rw.results(new_loop));
    (new_loop, arguments[old_arguments.len()])
}

pub(crate) fn is_unsigned(ir: &Ir, op: Op) -> bool {
    ir.attr(op, UNSIGNED).is_some()
}

/// The number that a bound or a step stands for.
pub(crate) fn magnitude(ir: &Ir, op: Op, value: i64) -> i128 {
    let bits = ir.integer_bits(ir.operand_type(op, 0)).unwrap_or(64);
    if is_unsigned(ir, op) { i128::from(value).rem_euclid(1 << bits) } else { value.into() }
}

fn run(machine: &mut Machine, op: Op, progress: &mut Progress) -> Result<Flow, Trap> {
    let ir = machine.ir;
    // An unsigned induction variable is shifted down, so that it counts within the signed numbers.
    let shift = if is_unsigned(ir, op) { i64::MIN } else { 0 };
    let mut flow = progress.count(ir, op, || {
        let [lower, upper, step] =
            [0, 1, 2].map(|slot| Ok::<_, Trap>(magnitude(ir, op, machine.int(ir.operand(op, slot))?)));
        let range = (lower? as i64).wrapping_add(shift)..(upper? as i64).wrapping_add(shift);
        let step = step?;
        if !range.is_empty() {
            check_step(step.min(i64::MAX.into()) as i64)?;
        }
        Ok((range, step as i64, machine.hand_on(ir.segment(op, 3))))
    })?;
    if let Flow::Enter(_, arguments) = &mut flow
        && shift != 0
    {
        let iv = Scalar::Int(progress.ivs[0].wrapping_sub(shift));
        arguments[0] = Datum::Scalar(iv.fit(ir.type_kind(ir.operand_type(op, 0))));
    }
    Ok(flow)
}

/// `unsigned %i = %lower to %upper step %step iter_args(%a = %x) -> (f32) : i32 { body }`
fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    if p.eat("unsigned") {
        new.attrs.push((UNSIGNED, p.cx.make_attr(AttrKind::Unit)));
    }
    let mut iv = p.argument(p.cx.index_type())?;
    let range = ["=", "to", "step"].into_iter().map(|lead| p.expect(lead).and_then(|()| p.operand()));
    let range = range.collect::<Parsed<List<_>>>()?;
    let (mut arguments, initial) = loop_syntax::parse_iter_args(p, new)?;
    if p.eat(":") {
        iv.ty = p.ty()?;
    }
    range.iter().try_for_each(|&operand| p.check_type(operand, iv.ty))?;
    new.operands = Operand::values(&range).into_iter().chain(initial).collect();
    arguments.insert(0, iv);
    p.region_with_implied_end(new, &arguments)?;
    p.attrs(new)
}

fn print(p: &mut Printer, op: Op) {
    let ir = p.ir;
    let arguments = ir.body(op).map(|body| ir.arguments(body)).unwrap_or_default();
    p.text(if is_unsigned(ir, op) { " unsigned " } else { " " }).value(arguments[0]);
    p.format(op, " = {0} to {1} step {2}", &[]);
    loop_syntax::print_iter_args(p, &arguments[1..], ir.segment(op, 3));
    if !ir.is_index(ir.operand_type(op, 0)) {
        p.format(op, "  : {type 0}", &[]);
    }
    p.text(" ").region(op, 0, RegionParts::yielding(arguments.len() > 1)).attrs(op, &[UNSIGNED]);
}

pub(crate) static REMOVE_TRIVIAL_LOOP: Pattern = Pattern::new(
    "RemoveTrivialLoop",
    "Removes a loop that runs no iteration, and replaces one that runs a single iteration by its body.",
    remove_trivial_loop,
);

fn remove_trivial_loop(rw: &mut Rewriter, op: Op) -> Match {
    let constant = |slot| rw.constant_int(rw.operand(op, slot)).map(|value| magnitude(rw, op, value));
    let distance = match rw.operand(op, 0) == rw.operand(op, 1) {
        true => 0,
        false => {
            constant(1).zip(constant(0)).map(|(upper, lower)| upper - lower).ok_or("its bounds are not constants")?
        }
    };
    let initial = List::from_slice(rw.segment(op, 3));
    if distance <= 0 {
        rw.explain("This {} runs no iteration, so it goes.", &[op.into()]);
        rw.replace_op(op, &initial);
        return Ok(());
    }
    let body = rw.body(op).ok_or("it has no body")?;
    let only_yields =
        |&end: &Op| rw.is(end, &YIELD) && rw.operands(end).iter().all(|&it| rw.defining_block(it) != Some(body));
    if let Some(end) = rw.first_op(body).filter(only_yields).filter(|_| constant(2).is_some_and(|step| step > 0)) {
        rw.explain(
            "Each iteration of this {} only yields values from outside, so those are its results.",
            &[op.into()],
        );
        rw.replace_op(op, &List::from_slice(rw.operands(end)));
        return Ok(());
    }
    require(constant(2).is_some_and(|step| step >= distance), "it may run more than one iteration")?;
    let lower = rw.operand(op, 0);
    rw.explain(
        "This {} runs one iteration, so its body takes its place, with {} for an induction variable.",
        &[op.into(), lower.into()],
    );
    let yielded = rw.inline_body(body, &[&[lower], &initial[..]].concat());
    rw.replace_op(op, &yielded);
    Ok(())
}

pub(crate) static DROP_CARRIED_VALUES: Pattern = Pattern::new(
    "DropCarriedValues",
    "Stops a loop from carrying a value that never changes, or that nothing uses.",
    drop_carried_values,
);

fn drop_carried_values(rw: &mut Rewriter, op: Op) -> Match {
    let (body, end) = rw.body(op).and_then(|body| Some((body, rw.last_op(body)?))).ok_or("it has no body")?;
    let initial = List::from_slice(rw.segment(op, 3));
    let arguments = rw.arguments(body);
    let results = rw.results(op);
    let is_needed = |&k: &usize| {
        let changes = ![arguments[k + 1], initial[k]].contains(&rw.operand(end, k));
        changes && (rw.is_used(arguments[k + 1]) || rw.is_used(results[k]))
    };
    let kept: List<_> = (0..initial.len()).filter(is_needed).collect();
    require(kept.len() < initial.len(), "each value that it carries changes and is used")?;
    let pick = |values: &[Value]| kept.iter().map(|&k| values[k]).collect::<List<_>>();
    // A value that is no longer carried is its initial value, inside the loop and after it.
    let fill_in = |carried: &[Value]| {
        let mut values = initial.clone();
        kept.iter().zip(carried).for_each(|(&k, &value)| values[k] = value);
        values
    };

    let types = rw.types(&pick(&initial));
    let (region, new_body) = rw.create_body(&[&[rw.ty(arguments[0])], &types[..]].concat());
    let operands = rw.operands(op)[..3].iter().copied().chain(pick(&initial)).collect();
    let new_loop = rw.create(NewOp { operands, results: types, ..rw.describe(op) }.region(region));
    let new_arguments = rw.arguments(new_body);
    let substitutes = [&new_arguments[..1], &fill_in(&new_arguments[1..])].concat();
    rw.at(InsertionPoint::End(new_body), |rw| rw.inline_block(body, &substitutes));
    rw.set_operands(end, &pick(rw.operands(end)));
    let dropped = Term::Count(initial.len() - kept.len(), "value");
    rw.explain("This {} stops carrying {} that no iteration changes or nothing uses.", &[op.into(), dropped]);
    rw.replace_op(op, &fill_in(&rw.results(new_loop)));
    Ok(())
}
