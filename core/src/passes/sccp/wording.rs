//! A name and a sentence for each visit of the solver.

use crate::analysis::dataflow::{Constant, Finding, Lattice, Point, Visit};
use crate::diagnostic::as_sentence;
use crate::ir::{Ir, Op, Traits};
use crate::rewrite::{BlockNames, Pattern, Sentence, Term};
use crate::sort::SharedSort;

static START: Pattern =
    Pattern::of_analysis("StartSolver", "Takes every value to be not yet known, and every block never to run.");
static VISIT_CONSTANT: Pattern =
    Pattern::of_analysis("VisitConstant", "Notes the value of a constant that is written out.").routine();
static VISIT_OP: Pattern =
    Pattern::of_analysis("VisitOp", "Tries to fold an op, taking its operands for what is known of them so far.");
static VISIT_BRANCH: Pattern = Pattern::of_analysis(
    "VisitBranch",
    "Follows each way that a branch may take. What it passes meets what the block's arguments were known to be.",
);
static VISIT_REGIONS: Pattern =
    Pattern::of_analysis("VisitRegions", "Follows control and values into an op's regions, round them, or out again.");
static VISIT_CALL: Pattern =
    Pattern::of_analysis("VisitCall", "Follows values from a call into its function, or from a return to the calls.");
static VISIT_FUNCTION: Pattern =
    Pattern::of_analysis("VisitFunction", "Enters a function that may be called from outside, with any arguments.");
static WAIT: Pattern =
    Pattern::of_analysis("Wait", "Puts an op off until something is known of each of its operands.").routine();

/// A sentence tells of no more findings.
const MOST_CLAUSES: usize = 3;

pub(super) fn describe(ir: &Ir, names: &mut BlockNames, visit: &Visit) -> (&'static Pattern, Sentence) {
    let Some(Point::Op(op)) = visit.point else {
        let template = "Nothing is known yet, and the worklist starts with what may be run from outside: {}.";
        return (&START, Sentence::new(template, &[Term::Count(visit.queued.len(), "op")]));
    };
    let has = |traits| ir.has(op, traits);
    let pattern = match visit.findings[..] {
        [Finding::Awaits(operand)] => {
            let template = "Nothing is known of {} yet, so this {} leaves the worklist until something is.";
            return (&WAIT, Sentence::new(template, &[operand.into(), op.into()]));
        }
        _ if has(Traits::FUNCTION) => {
            let template = match visit.findings.len() {
                ..=1 => "{} may be called from outside, so its first block runs.",
                _ => "{} may be called from outside, so its first block runs, and its arguments are overdefined.",
            };
            return (&VISIT_FUNCTION, Sentence::new(template, &[ir.symbol_name(op).map_or(op.into(), Term::Symbol)]));
        }
        _ if !ir.successors(op).is_empty() => &VISIT_BRANCH,
        _ if has(Traits::CALL) || has(Traits::RETURN) => &VISIT_CALL,
        _ if has(Traits::TERMINATOR) || !ir.regions(op).is_empty() => &VISIT_REGIONS,
        _ if has(Traits::CONSTANT) => return (&VISIT_CONSTANT, of_folding(ir, op, &visit.findings)),
        _ => return (&VISIT_OP, of_folding(ir, op, &visit.findings)),
    };
    (pattern, of_flow(ir, names, op, &visit.findings))
}

pub(super) fn constant(ir: &Ir, constant: Constant) -> Term {
    constant
        .attr
        .map_or_else(|| Term::Text(ir.name(&format!("`{}`", ir.registry.info(constant.kind).name))), Term::Literal)
}

fn place(ir: &Ir, place: Lattice) -> Term {
    match place {
        Lattice::Unknown => Term::Text(ir.name("not yet known")),
        Lattice::Constant(known) => constant(ir, known),
        Lattice::Overdefined => Term::Text(ir.name("overdefined")),
    }
}

/// An op's first result speaks for all.
fn of_folding(ir: &Ir, op: Op, findings: &[Finding]) -> Sentence {
    match findings.first() {
        Some(&Finding::GivesUp(value)) => {
            let template = match ir.is_pure(op) {
                true => "What is known of its operands does not fold this {}, so {} is overdefined.",
                false => "This {} may yield anything, so {} is overdefined.",
            };
            Sentence::new(template, &[op.into(), value.into()])
        }
        Some(&Finding::Meets { value, new, .. }) if ir.has(op, Traits::CONSTANT) => {
            Sentence::new("{} is the constant {}.", &[value.into(), place(ir, new)])
        }
        Some(&Finding::Meets { value, incoming: Lattice::Overdefined, .. }) => Sentence::new(
            "This {} only hands on a value that is overdefined, so {} is overdefined too.",
            &[op.into(), value.into()],
        ),
        Some(&Finding::Meets { value, old, incoming, new }) => {
            let template = match old {
                Lattice::Unknown => "With what is known so far, this {} folds to {}, so {} is {}.",
                _ if old == new => "This {} still folds to {}, so {} stays {}.",
                _ => "This {} now folds to another constant, {}, so {} is {}.",
            };
            let new =
                if old == Lattice::Unknown { Term::Text(ir.name("taken for that constant")) } else { place(ir, new) };
            Sentence::new(template, &[op.into(), place(ir, incoming), value.into(), new])
        }
        _ => Sentence::new("This {} tells nothing new.", &[op.into()]),
    }
}

fn of_flow(ir: &Ir, names: &mut BlockNames, op: Op, findings: &[Finding]) -> Sentence {
    let is_branch = !ir.successors(op).is_empty();
    let source = ir.block_of(op).filter(|_| is_branch).map_or(op.into(), |block| names.term(ir, block));
    // A call's results come from its function.
    let source_of = |value| ir.used_symbol(op).filter(|_| ir.producer(value) == Some(op)).map_or(source, Term::Symbol);
    // That an edge runs says that its block does.
    let mut told: Vec<_> = findings.iter().filter(|it| !(is_branch && matches!(it, Finding::BlockRuns(_)))).collect();
    told.shared_sort_by_key(|finding| match finding {
        Finding::Meets { old: Lattice::Overdefined, .. } => 2,
        Finding::Meets { old, new, .. } if old == new => 1,
        _ => 0,
    });
    let mut sentence = Sentence::default();
    for (number, &finding) in told.iter().take(MOST_CLAUSES).enumerate() {
        sentence.push(if number > 0 { "; " } else { "" }, &[]);
        match *finding {
            Finding::Decides(value, known) => {
                sentence.push("{} is {}, so this {} goes only one way", &[value.into(), place(ir, known), op.into()]);
            }
            Finding::BlockRuns(block) => sentence.push("control enters {}", &[names.term(ir, block)]),
            Finding::EdgeRuns { to, .. } => sentence.push("the edge from {} to {} runs", &[source, names.term(ir, to)]),
            Finding::Meets { value, old: Lattice::Unknown, new, .. } => {
                sentence.push("{} comes from {} as {}", &[value.into(), source_of(value), place(ir, new)]);
            }
            Finding::Meets { value, old, incoming, new } => {
                let template =
                    if old == new { "{} meets {} from {} and stays {}" } else { "{} meets {} from {} and is now {}" };
                sentence.push(template, &[value.into(), place(ir, incoming), source_of(value), place(ir, new)]);
            }
            Finding::GivesUp(value) => sentence.push("{} may be anything, so it is overdefined", &[value.into()]),
            Finding::Returns(function) => sentence.push(
                "this changes what {} is known to return, so its calls are visited again",
                &[ir.symbol_name(function).map_or(function.into(), Term::Symbol)],
            ),
            Finding::Awaits(_) | Finding::LiveIn(..) | Finding::LiveOut(..) => {}
        }
    }
    match told.len() {
        0 => sentence.push("this {} tells nothing new", &[op.into()]),
        1..=MOST_CLAUSES => {}
        count => sentence.push("; and so on, for {}", &[Term::Count(count - MOST_CLAUSES, "more finding")]),
    }
    Sentence { template: as_sentence(&sentence.template).into(), ..sentence }
}
