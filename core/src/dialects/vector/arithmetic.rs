//! The arithmetic that only vectors have. All of `arith` works on them too.

use super::{SCALAR, VECTOR, lane_count, part, shape};
use crate::dialects::arith::{self, FASTMATH};
use crate::interpret::{Datum, Machine, ScalarOp, Semantics, Trap};
use crate::ir::Scalar::{Float, Undefined};
use crate::ir::signature::{Constraint, one, optional, required};
use crate::ir::{Attr, Context, Ir, NewOp, Op, OpDef, Traits, Type, Value};
use crate::rewrite::{Pattern, require};
use crate::text::{Parsed, Parser, Printer, Syntax};

const FLOATS: Constraint<Type> =
    Constraint::new("a vector of floats", |cx, ty| cx.is_vector(ty) && cx.is_float(cx.element(ty)));

pub(crate) static FMA: OpDef = OpDef {
    name: "vector.fma",
    summary: "Fused multiply-add: `a * b + c` in each lane, rounded once and not twice.",
    example: "%sum = vector.fma %v, %v, %v : vector<4xf64>",
    operands: &[one("first factor", FLOATS), one("second factor", FLOATS), one("addend", FLOATS)],
    results: &[one("result", FLOATS)],
    traits: Traits::SAME_TYPES,
    syntax: Syntax::Format(" {0}, {1}, {2}{attrs} : {result}"),
    semantics: Semantics::Scalar(ScalarOp::Fma),
    ..OpDef::DEFAULT
};

pub(crate) static REDUCTION: OpDef = OpDef {
    name: "vector.reduction",
    summary: "Combines all lanes of a vector into one number, from first to last. A second operand is where it starts.",
    example: "%total = vector.reduction <add>, %v : vector<4xf64> into f64",
    operands: &[one("source", VECTOR), optional("accumulator", SCALAR)],
    results: &[one("result", SCALAR)],
    attrs: &[required("kind", KIND), FASTMATH],
    traits: Traits::SPECULATABLE,
    syntax: Syntax::Custom { parse, print },
    verify: Some(verify),
    patterns: &[&REDUCE_ONE_LANE],
    semantics: Semantics::Compute(|machine, op| Reduction::of(machine.ir, op).run(machine)),
    ..OpDef::DEFAULT
};

pub(super) const KIND: Constraint<Attr> =
    Constraint::new("a kind such as `<add>`, `<maxsi>` or `<minimumf>`", |cx, attr| as_kind(cx, attr).is_some());

/// A way to combine two lanes, for integers, for floats or for both.
struct Kind {
    name: &'static str,
    integers: Option<ScalarOp>,
    floats: Option<ScalarOp>,
}

const fn of_integers(name: &'static str, combine: ScalarOp) -> Kind {
    Kind { name, integers: Some(combine), floats: None }
}

const fn of_floats(name: &'static str, combine: ScalarOp) -> Kind {
    Kind { name, integers: None, floats: Some(combine) }
}

static KINDS: [Kind; 13] = [
    Kind { name: "add", integers: Some(ScalarOp::AddI), floats: Some(ScalarOp::AddF) },
    Kind { name: "mul", integers: Some(ScalarOp::MulI), floats: Some(ScalarOp::MulF) },
    of_integers("minsi", ScalarOp::MinSI),
    of_integers("maxsi", ScalarOp::MaxSI),
    of_integers("minui", ScalarOp::MinUI),
    of_integers("maxui", ScalarOp::MaxUI),
    of_integers("and", ScalarOp::And),
    of_integers("or", ScalarOp::Or),
    of_integers("xor", ScalarOp::Xor),
    of_floats("minimumf", ScalarOp::MinimumF),
    of_floats("maximumf", ScalarOp::MaximumF),
    of_floats("minnumf", ScalarOp::MinNumF),
    of_floats("maxnumf", ScalarOp::MaxNumF),
];

fn as_kind(cx: &Context, attr: Attr) -> Option<&'static Kind> {
    let word = cx.as_keyword(attr, "vector.kind")?;
    KINDS.iter().find(|kind| kind.name == word)
}

fn kind(ir: &Ir, op: Op) -> &'static Kind {
    ir.attr(op, "kind").and_then(|attr| as_kind(ir, attr)).unwrap_or(&KINDS[0])
}

pub(super) fn kind_name(ir: &Ir, op: Op) -> &'static str {
    kind(ir, op).name
}

/// The kind of reduction that combines two lanes so.
pub(crate) fn kind_for(scalar_op: ScalarOp) -> Option<&'static str> {
    KINDS.iter().find(|kind| [kind.integers, kind.floats].contains(&Some(scalar_op))).map(|kind| kind.name)
}

/// How an op combines two lanes. `None` only before it is verified.
pub(super) fn combiner(ir: &Ir, op: Op) -> Option<ScalarOp> {
    let kind = kind(ir, op);
    if ir.is_float(ir.element(ir.result_type(op))) { kind.floats } else { kind.integers }
}

fn verify(ir: &Ir, op: Op) -> Result<(), String> {
    let source = ir.operand_type(op, 0);
    let element = ir.element(source);
    if ir.rank(source) > 1 {
        return Err(format!("needs a vector of at most one dimension, not `{}`", ir.format_type(source)));
    }
    if ir.result_type(op) != element || ir.segment(op, 1).iter().any(|&start| ir.ty(start) != element) {
        return Err(format!(
            "needs its result and its accumulator to be `{}`, as the lanes are",
            ir.format_type(element)
        ));
    }
    verify_kind(ir, op)
}

pub(super) fn verify_kind(ir: &Ir, op: Op) -> Result<(), String> {
    let kind = kind(ir, op);
    let element = ir.element(ir.result_type(op));
    match if ir.is_float(element) { kind.floats.is_some() } else { kind.integers.is_some() } {
        true => Ok(()),
        false => Err(format!("cannot combine lanes of `{}` by `{}`", ir.format_type(element), kind.name)),
    }
}

/// What a reduction of any dialect combines.
pub(crate) struct Reduction {
    pub combiner: ScalarOp,
    pub vector: Value,
    pub start: Option<Value>,
}

impl Reduction {
    pub fn of(ir: &Ir, op: Op) -> Reduction {
        let combiner = combiner(ir, op).expect("the verifier checks the kind");
        Reduction { combiner, vector: ir.operand(op, 0), start: ir.segment(op, 1).first().copied() }
    }

    /// Compiled code starts a float sum from 0.0, which shows if all lanes are -0.0.
    pub fn starts_at_zero(&self) -> bool {
        self.start.is_none() && self.combiner == ScalarOp::AddF
    }

    pub fn run(&self, machine: &mut Machine) -> Result<Datum, Trap> {
        let ir = machine.ir;
        let kind = ir.type_kind(ir.element(ir.ty(self.vector)));
        let vector = machine.array(self.vector)?;
        machine.reserve(&vector.shape)?;
        let start = self.start.map(|start| machine.scalar(start)).or(self.starts_at_zero().then_some(Float(0.0)));
        let mut terms = start.into_iter().chain(vector.elements.iter().copied());
        let first = terms.next().unwrap_or(Undefined);
        terms.try_fold(first, |so_far, term| self.combiner.apply_in(kind, &[so_far, term])).map(Datum::Scalar)
    }
}

static REDUCE_ONE_LANE: Pattern =
    Pattern::new("ReduceOneLane", "Turns the reduction of a single lane into plain arithmetic.", |rw, op| {
        let reduction = Reduction::of(rw, op);
        let ty = rw.ty(reduction.vector);
        require(lane_count(shape(rw, ty)) == 1, "its vector has several lanes")?;
        let lane = part(rw, reduction.vector, &vec![0; rw.rank(ty)]);
        let zero = reduction.starts_at_zero().then(|| arith::constant(rw, Float(0.0), rw.ty(lane)));
        let result =
            reduction.start.or(zero).map_or(lane, |start| arith::compute(rw, reduction.combiner, &[start, lane]));
        rw.explain("{} has just one lane, so there is no chain to reduce.", &[reduction.vector.into()]);
        rw.replace_op(op, &[result]);
        Ok(())
    });

/// `<add>, %v, %start fastmath<fast> : vector<4xf32> into f32`
fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    p.eat("#vector.kind");
    new.attrs.push(("kind", p.dialect_attr("vector.kind")?));
    p.expect(",")?;
    let operands = p.separated(Parser::operand)?;
    new.operands.extend(operands.iter().map(|operand| operand.value));
    p.format(new, "{flags}")?;
    p.attrs_and_types(new, operands[0], "into")
}

fn print(p: &mut Printer, op: Op) {
    let ir = p.ir;
    p.text(" <").text(kind(ir, op).name).text(">, ").values(ir.operands(op));
    p.format(op, "{flags}{attrs} : {type 0} into {result}", &["kind"]);
}
