//! The way from any IR down to the LLVM dialect: which pass takes each op, and in which order the passes must run.
//!
//! It holds for real MLIR too. There a pass may leave more for the later ones than ours does, so `makes` follows MLIR.

use super::transform;
use super::{bufferization_to_memref, bufferize, elementwise_to_linalg};
use std::collections::BTreeSet;

use super::to_llvm::by_dialect;
use super::{
    arith_expand, linalg_to_loops, lower_affine, math_calls, reconcile_casts, scf_to_cf, strided_metadata,
    toy_to_affine, toy_to_llvm, transfer_lowering, vector_contraction,
};
use crate::diagnostic::Diagnostic;
use crate::dialects::{affine, builtin, llvm, math, toy, vector};
use crate::ir::{Definition, Ir, Op, Value};
use crate::rewrite::Pass;

pub(crate) struct Leg {
    pub pass: &'static Pass,
    /// An op goes to the first leg that takes it.
    takes: Takes,
    /// The dialects of the ops that it leaves in their place.
    pub makes: &'static [&'static str],
}

enum Takes {
    /// What no earlier leg has taken of a dialect.
    Rest(&'static str),
    Some(fn(&Ir, Op) -> bool),
}

const fn rest(pass: &'static Pass, dialect: &'static str, makes: &'static [&'static str]) -> Leg {
    Leg { pass, takes: Takes::Rest(dialect), makes }
}

const fn some(pass: &'static Pass, takes: fn(&Ir, Op) -> bool, makes: &'static [&'static str]) -> Leg {
    Leg { pass, takes: Takes::Some(takes), makes }
}

static ROAD: [Leg; 21] = [
    some(&transform::ERASE_SCHEDULE, |ir, op| ir.info(op).dialect() == "transform", &[]),
    some(&elementwise_to_linalg::PASS, |ir, op| has_pattern(&elementwise_to_linalg::PASS, ir, op), &["linalg"]),
    some(&bufferize::PASS, is_for_bufferization, &["linalg", "affine", "memref", "arith"]),
    rest(&bufferization_to_memref::PASS, "bufferization", &["memref", "arith"]),
    rest(&linalg_to_loops::TO_SCF, "linalg", &["scf", "affine", "memref", "arith"]),
    some(&vector_contraction::PASS, |ir, op| ir.is(op, &vector::MULTI_REDUCTION), &["vector", "arith"]),
    some(
        &transfer_lowering::CONVERT_VECTOR_TO_SCF,
        needs_loops_in_mlir,
        &["scf", "affine", "vector", "memref", "arith"],
    ),
    some(
        &strided_metadata::PASS,
        |ir, op| has_pattern(&strided_metadata::PASS, ir, op),
        &["affine", "memref", "arith"],
    ),
    rest(&lower_affine::PASS, "affine", &["scf", "memref", "arith"]),
    some(&math_calls::TO_FUNCS, |ir, op| ir.is(op, &math::IPOWI), &["func", "cf", "vector", "arith"]),
    some(&math_calls::TO_LIBM, |ir, op| ir.is(op, &math::ERF), &["func", "vector", "arith"]),
    rest(&scf_to_cf::PASS, "scf", &["cf", "arith"]),
    // The next passes declare `printNewline`, `malloc` and so on, and MLIR's clash with a `func.func` of such a name.
    rest(&by_dialect::FUNC, "func", &["builtin"]),
    rest(&by_dialect::VECTOR, "vector", &["memref", "arith", "ub", "builtin"]),
    rest(&by_dialect::MATH, "math", &["builtin"]),
    some(&arith_expand::PASS, arith_expand::is_rounded_division, &["arith"]),
    rest(&by_dialect::MEMREF, "memref", &["arith", "builtin"]),
    rest(&by_dialect::ARITH, "arith", &["builtin"]),
    rest(&by_dialect::CF, "cf", &["builtin"]),
    rest(&by_dialect::UB, "ub", &["builtin"]),
    rest(&reconcile_casts::PASS, "builtin", &[]),
];

fn is_for_bufferization(ir: &Ir, op: Op) -> bool {
    let has_tensors = ir.info(op).dialect() == "tensor" || ir.is_on_tensors(op) || bufferize::has_tensors(ir, op);
    has_tensors && !ir.is(op, &builtin::UNREALIZED_CAST)
}

fn has_pattern(pass: &Pass, ir: &Ir, op: Op) -> bool {
    !(pass.patterns_for)(ir, op).is_empty()
}

/// There, a transfer of one row needs a loop too, if the row has gaps.
fn needs_loops_in_mlir(ir: &Ir, op: Op) -> bool {
    transfer_lowering::needs_loops(ir, op) || ir.is(op, &vector::TRANSFER_READ) || ir.is(op, &vector::TRANSFER_WRITE)
}

/// What becomes of an op.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fate {
    /// Toyground does not know the op, and so no pass for it.
    Unknown,
    /// It is the learner's, and only their patterns can lower it.
    Own,
    Toy,
    /// A place on the road.
    Leg(usize),
    /// `toy.print` of a buffer. Its pass takes all that is left, too.
    Print,
    Arrived,
}

pub(crate) fn fate(ir: &Ir, op: Op) -> Fate {
    let dialect = ir.info(op).dialect();
    let takes_it = |leg: &Leg| match leg.takes {
        Takes::Rest(taken) => taken == dialect,
        Takes::Some(takes) => takes(ir, op),
    };
    match dialect {
        _ if ir.is_opaque(op) => Fate::Unknown,
        _ if ir.info(op).is_own() => Fate::Own,
        _ if llvm::is_llvm(ir, op) || ir.is(op, &builtin::MODULE) => Fate::Arrived,
        "toy" if ir.is(op, &toy::PRINT) && ir.is_memref(ir.operand_type(op, 0)) => Fate::Print,
        "toy"
            if ir.is(op, &toy::PRINT)
                && ir.owner(ir.operand(op, 0)).is_some_and(|maker| ir.info(maker).dialect() != "toy") =>
        {
            Fate::Print
        }
        "toy" => Fate::Toy,
        _ => ROAD.iter().position(takes_it).map_or(Fate::Unknown, Fate::Leg),
    }
}

impl Fate {
    pub fn pass(self) -> Option<&'static Pass> {
        match self {
            Fate::Toy => Some(&toy_to_affine::PASS),
            Fate::Leg(place) => Some(ROAD[place].pass),
            Fate::Print => Some(&toy_to_llvm::PASS),
            Fate::Unknown | Fate::Own | Fate::Arrived => None,
        }
    }
}

/// The passes that an IR still needs.
pub(crate) struct Plan {
    fates: BTreeSet<Fate>,
}

impl Plan {
    pub fn of(ir: &Ir) -> Plan {
        let mut fates: BTreeSet<_> = ir.preorder(ir.module(), |_| true).map(|op| fate(ir, op)).collect();
        if ir.all_ops().into_iter().any(|op| ir.is(op, &affine::VECTOR_LOAD) || ir.is(op, &affine::VECTOR_STORE)) {
            fates.extend(leg_for("vector"));
        }
        // Arithmetic on tensors is still on tensors once it is a linalg op, and slices become subviews.
        for (first, then) in
            [(&elementwise_to_linalg::PASS, &bufferize::PASS), (&bufferize::PASS, &strided_metadata::PASS)]
        {
            if leg_of(first).is_some_and(|leg| fates.contains(&leg)) {
                fates.extend(leg_of(then));
            }
        }
        for (place, leg) in ROAD.iter().enumerate() {
            if fates.contains(&Fate::Leg(place)) {
                fates.extend(leg.makes.iter().filter_map(|dialect| leg_for(dialect)));
            }
        }
        Plan { fates }
    }

    /// Whether some op is beyond all of Toyground's passes.
    pub fn is_blocked(&self) -> bool {
        self.fates.contains(&Fate::Unknown) || self.fates.contains(&Fate::Own)
    }

    pub fn passes(&self) -> Vec<&'static str> {
        let has = |fate| self.fates.contains(&fate);
        if !has(Fate::Toy) && !has(Fate::Print) {
            return self.fates.iter().filter_map(|fate| fate.pass()).map(|pass| pass.name).collect();
        }
        let toy = super::FROM_TOY.into_iter().filter(|_| has(Fate::Toy));
        // `toy-to-llvm` does all that comes after the loops.
        let early = self.fates.iter().filter(|&&fate| matches!(fate, Fate::Leg(_)) && Some(fate) <= leg_for("linalg"));
        toy.chain(early.filter_map(|fate| fate.pass()).map(|pass| pass.name)).chain([toy_to_llvm::PASS.name]).collect()
    }

    /// The passes with the flags that they need, as a pipeline is written.
    pub fn pipeline(&self) -> String {
        let written = |name: &str| match super::FROM_TENSORS
            .into_iter()
            .find(|&(other, flags)| other == name && !flags.is_empty())
        {
            Some((_, flags)) => format!("{name}{{{}}}", flags.join(" ")),
            None => name.into(),
        };
        self.passes().into_iter().map(written).collect::<Vec<_>>().join(",")
    }

    /// The passes that must run before the one for this fate, as they make more of the ops that it takes.
    pub fn before(&self, fate: Fate) -> Vec<&'static str> {
        let passes = self.passes();
        let Fate::Leg(_) = fate else {
            return passes.into_iter().take_while(|&name| fate.pass().is_some_and(|own| own.name != name)).collect();
        };
        let feeds = |leg: &&Leg| leg.makes.iter().any(|dialect| leg_for(dialect) == Some(fate));
        let planned = self
            .fates
            .range(..fate)
            .filter_map(|&it| if let Fate::Leg(place) = it { Some(&ROAD[place]) } else { None });
        planned.filter(feeds).map(|leg| leg.pass.name).collect()
    }
}

fn leg_of(pass: &Pass) -> Option<Fate> {
    ROAD.iter().position(|leg| std::ptr::eq(leg.pass, pass)).map(Fate::Leg)
}

fn leg_for(dialect: &str) -> Option<Fate> {
    ROAD.iter().position(|leg| matches!(leg.takes, Takes::Rest(taken) if taken == dialect)).map(Fate::Leg)
}

/// Adds to the error of an op that is not lowered yet: which passes would finish the lowering.
pub(crate) fn with_advice(ir: &Ir, error: Diagnostic) -> Diagnostic {
    let plan = Plan::of(ir);
    if plan.is_blocked() {
        return error;
    }
    let span = error.span;
    error.with_note(span, format!("these passes finish the lowering: `{}`", plan.pipeline()))
}

/// Why a cast is still there, as a clause.
pub(crate) fn why_cast_stays(ir: &Ir, cast: Op) -> (String, Option<Op>) {
    let is_behind = |op: Op| !ir.is(op, &builtin::UNREALIZED_CAST) && fate(ir, op) != Fate::Arrived;
    let is_old = |value: Value| llvm::lowered_type(ir, ir.ty(value)) != Some(ir.ty(value));
    let takers = ir
        .results(cast)
        .into_iter()
        .filter(|&it| is_old(it))
        .flat_map(|it| ir.users(it).map(move |user| (user, it, "takes")));
    let maker = |value: Value| match ir.definition(value) {
        Definition::Argument(block) if ir.owner(value).is_some_and(|owner| !is_behind(owner)) => {
            let ends = ir.blocks_in(ir.owner(value)?).filter_map(|block| ir.last_op(block));
            ends.filter(|&end| ir.successors(end).contains(&block)).map(|end| (end, value, "passes")).next()
        }
        _ => Some((ir.owner(value)?, value, "gives")),
    };
    let makers = ir.operands(cast).iter().copied().filter(|&it| is_old(it)).filter_map(maker);
    match makers.chain(takers).find(|&(op, ..)| is_behind(op)) {
        Some((op, value, verb)) => {
            let cure = match fate(ir, op).pass() {
                Some(pass) => format!("until `{}` lowers that", pass.name),
                None => "and Toyground knows no pass for that".into(),
            };
            (
                format!(
                    "`{}` on its other side still {verb} the type `{}`, {cure}",
                    ir.op_name(op),
                    ir.format_type(ir.ty(value))
                ),
                Some(op),
            )
        }
        None => (
            format!("no op on its other side needs it any more, so `{}` can remove it", reconcile_casts::PASS.name),
            None,
        ),
    }
}
