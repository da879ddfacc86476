//! The guide to lowering: what is left of each dialect after each pass, and what would take the rest.

use std::collections::{BTreeMap, BTreeSet};

use super::{mlir_opt_command, views};
use crate::diagnostic::as_sentence;
use crate::dialects::builtin;
use crate::formats::{PassEntry, parse_pipeline};
use crate::ir::{Ir, Op};
use crate::passes::road::{self, Fate, Plan};
use crate::session::scene::Scene;
use crate::session::{OpId, Session, StageStatus};
use crate::sort::SharedSort;

views! {
    pub struct LoweringView {
        /// The columns of the picture, from the highest level down. Casts count as `builtin`.
        pub dialects: Vec<String>,
        pub stages: Vec<StageCensus>,
        /// These two are of the position on show.
        pub leftovers: Vec<Leftover>,
        pub casts: Vec<CastGroup>,
        /// What would take the last stage down to the LLVM dialect. It has been tried.
        pub finish: Vec<PassEntry>,
        /// Why nothing would.
        pub obstacle: Option<String>,
        /// The same for real `mlir-opt`, with its input.
        pub command: Option<String>,
    }

    pub struct StageCensus {
        pub stage: usize,
        /// For each of the dialects.
        pub counts: Vec<usize>,
    }

    /// The ops that one pass takes.
    pub struct Leftover {
        /// The commonest first.
        pub ops: Vec<(String, usize)>,
        pub first: Option<OpId>,
        pub pass: Option<String>,
        /// What must come before that pass, or why there is none.
        pub advice: String,
    }

    /// The casts that stay for one reason.
    pub struct CastGroup {
        pub count: usize,
        pub reason: String,
        pub first: Option<OpId>,
        pub other_side: Option<OpId>,
    }
}

/// Any other dialect comes before these.
const LEVELS: [&str; 14] = [
    "toy",
    "tensor",
    "linalg",
    "bufferization",
    "affine",
    "vector",
    "scf",
    "math",
    "memref",
    "arith",
    "ub",
    "func",
    "cf",
    "builtin",
];
const MOST_CAST_GROUPS: usize = 12;

pub(crate) fn view(session: &Session, scene: &Scene) -> LoweringView {
    let (dialects, stages) = census(session);
    let (finish, obstacle) = finish(session).map_or_else(|why| (Vec::new(), Some(why)), |passes| (passes, None));
    let command = obstacle.is_none().then(|| mlir_opt_command::lowering_command(session, &finish)).flatten();
    LoweringView {
        dialects,
        stages,
        leftovers: leftovers(&scene.now.ir),
        casts: casts(&scene.now.ir),
        finish,
        obstacle,
        command,
    }
}

fn census(session: &Session) -> (Vec<String>, Vec<StageCensus>) {
    let has_ir = |status| matches!(status, StageStatus::Input | StageStatus::Changed | StageStatus::Unchanged);
    let mut tallies = Vec::new();
    for (stage, record) in session.stages.iter().enumerate().filter(|(_, record)| has_ir(record.status)) {
        let ir = &*record.ir;
        let mut tally = BTreeMap::<_, usize>::new();
        for op in ir.preorder(ir.module(), |_| true).filter(|&op| !ir.is(op, &builtin::MODULE)) {
            *tally.entry(ir.info(op).dialect()).or_default() += 1;
        }
        tallies.push((stage, tally));
    }
    let dialects: BTreeSet<_> = tallies.iter().flat_map(|(_, tally)| tally.keys().copied()).collect();
    let mut dialects = Vec::from_iter(dialects);
    dialects.shared_sort_by_key(|&name| (name == "llvm", LEVELS.iter().position(|&level| level == name)));
    let row = |(stage, tally): &(usize, BTreeMap<&str, usize>)| StageCensus {
        stage: *stage,
        counts: dialects.iter().map(|name| tally.get(name).copied().unwrap_or(0)).collect(),
    };
    (dialects.iter().map(|&name| name.into()).collect(), tallies.iter().map(row).collect())
}

fn leftovers(ir: &Ir) -> Vec<Leftover> {
    let plan = Plan::of(ir);
    let mut groups = BTreeMap::<Fate, (Op, BTreeMap<&str, usize>)>::new();
    for op in ir.preorder(ir.module(), |_| true) {
        *groups.entry(road::fate(ir, op)).or_insert((op, BTreeMap::new())).1.entry(ir.op_name(op)).or_default() += 1;
    }
    groups.remove(&Fate::Arrived);
    let leftover = |(fate, (first, counts)): (Fate, (Op, BTreeMap<&str, usize>))| {
        let mut ops: Vec<_> = counts.into_iter().map(|(name, count)| (name.to_owned(), count)).collect();
        ops.shared_sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        Leftover {
            ops,
            first: Some(first.into()),
            pass: fate.pass().map(|pass| pass.name.into()),
            advice: advice(&plan, fate),
        }
    };
    groups.into_iter().map(leftover).collect()
}

fn advice(plan: &Plan, fate: Fate) -> String {
    let mut before = plan.before(fate);
    let mut seen = BTreeSet::new();
    before.retain(|&name| seen.insert(name));
    let listed = before.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    match (fate, before.len()) {
        (Fate::Unknown, _) => "Toyground does not know these ops, nor which pass lowers them.".into(),
        (Fate::Own, _) => "These are your own ops. `apply-patterns` lowers them, if you write the patterns.".into(),
        (_, 0) => String::new(),
        (Fate::Leg(_), 1) => format!("After {listed}, which can make more of them."),
        (Fate::Leg(_), _) => format!("After {listed}, which can each make more of them."),
        _ => format!("After {listed}."),
    }
}

fn casts(ir: &Ir) -> Vec<CastGroup> {
    let mut groups = Vec::<CastGroup>::new();
    for cast in ir.preorder(ir.module(), |_| true).filter(|&op| ir.is(op, &builtin::UNREALIZED_CAST)) {
        let (reason, other_side) = road::why_cast_stays(ir, cast);
        let reason = as_sentence(&reason);
        match groups.iter().position(|group| group.reason == reason) {
            Some(known) => groups[known].count += 1,
            None if groups.len() == MOST_CAST_GROUPS => {}
            None => groups.push(CastGroup {
                count: 1,
                reason,
                first: Some(cast.into()),
                other_side: other_side.map(OpId::from),
            }),
        }
    }
    groups
}

fn finish(session: &Session) -> Result<Vec<PassEntry>, String> {
    if let Some(failed) = session.stages.iter().find(|stage| stage.status == StageStatus::Failed) {
        return Err(format!(
            "`{}` fails, so no pass after it would run. Remove it first, or mend what it stops at.",
            failed.name
        ));
    }
    let mut ir = session.last().clone();
    let plan = Plan::of(&ir);
    let stuck = |ir: &Ir, is_stuck: fn(Fate) -> bool| {
        let op = ir.preorder(ir.module(), |_| true).find(|&op| is_stuck(road::fate(ir, op)))?;
        Some(format!(
            "No pass that Toyground knows lowers the `{}` of line {}.",
            ir.op_name(op),
            ir.source.line(ir.span(op).start)
        ))
    };
    stuck(&ir, |fate| matches!(fate, Fate::Unknown | Fate::Own)).map_or(Ok(()), Err)?;
    let passes = parse_pipeline(&plan.pipeline())?;
    let mut first_remark = None;
    for pass in &passes {
        let remarks = pass.configure()?.run(&mut ir, None).map_err(|error| as_sentence(&error.message))?;
        first_remark = first_remark.or(remarks.first().map(|remark| as_sentence(&remark.message)));
    }
    stuck(&ir, |fate| fate != Fate::Arrived).map_or(Ok(passes), |why| Err(first_remark.unwrap_or(why)))
}
