//! Why a loop pass says no, in words that name the two accesses and their distance.

use crate::analysis::dependence::{Access, Analysis, Dependence, Hazard, Schedule, Target, TooManyPairs};
use crate::diagnostic::{Diagnostic, Severity};
use crate::ir::{Ir, Op};
use crate::limits;
use crate::rewrite::Rewriter;
use crate::text::Names;
use std::borrow::Cow;

pub(super) enum Refusal {
    /// The pass cannot make this change at all.
    Unfit(Cow<'static, str>),
    /// It could, and `force` has it do so.
    Breaks(Box<(Schedule, Dependence)>),
}

pub(super) type Verdict = Result<(), Refusal>;

/// Whether the iterations of one nest may run in this order.
pub(super) fn check(ir: &Ir, analysis: &Analysis, schedule: Schedule) -> Verdict {
    let dependences = analysis.within(ir, schedule.sides[0].0)?;
    check_against(ir, schedule, &dependences)
}

pub(super) fn check_against(ir: &Ir, schedule: Schedule, dependences: &[Dependence]) -> Verdict {
    schedule.first_broken(ir, dependences).map_or(Ok(()), |broken| Err(Refusal::Breaks(Box::new((schedule, broken)))))
}

impl Refusal {
    /// Tells the user, unless they have been told enough. `outcome` is as "these loops are not tiled".
    /// Returns whether the pass should make the change all the same.
    pub fn report(self, rw: &mut Rewriter, op: Op, outcome: &str, force: bool) -> bool {
        let is_forced = force && matches!(self, Refusal::Breaks(_));
        if rw.remark_count() >= limits::REPORTED_ERRORS {
            return is_forced;
        }
        let reason = self.reason(rw);
        let mut remark = match is_forced {
            true => Diagnostic {
                severity: Severity::Warning,
                ..Diagnostic::remark(rw.span(op), format!("this change is forced, although {reason}"))
            },
            false => Diagnostic::remark(rw.span(op), format!("{outcome}: {reason}")),
        };
        let Refusal::Breaks(broken) = self else {
            rw.report(remark, None);
            return false;
        };
        let schedule = broken.0;
        let accesses = [broken.1.source.op, broken.1.sink.op];
        let message = remark.message.clone();
        remark = remark.with_note(rw.span(accesses[0]), "this must run first");
        remark = remark.with_note(rw.span(accesses[1]), "and this after it");
        let names = Names::readable(rw);
        let quoted = |access| (Hazard::quote(rw, &access, Some(&names)), access);
        let quotes = [broken.1.sink, broken.1.source].map(quoted).into();
        let steps_before = rw.step_count();
        rw.report(remark, Some(Box::new(Hazard { steps_before, schedule, accesses, is_forced, message, quotes })));
        is_forced
    }

    pub fn reason(&self, ir: &Ir) -> Cow<'static, str> {
        match self {
            Refusal::Unfit(why) => why.clone(),
            Refusal::Breaks(broken) => explain(ir, &broken.0, &broken.1).into(),
        }
    }
}

fn explain(ir: &Ir, schedule: &Schedule, broken: &Dependence) -> String {
    let names = Names::readable(ir);
    let [source, sink] = [&broken.source, &broken.sink].map(|access| Hazard::quote(ir, access, Some(&names)));
    let source = if broken.source.op == broken.sink.op { "an earlier iteration of it".into() } else { source };
    let distance =
        format!("at distance {}{}", broken.format_distance(), if schedule.fuses() { " once fused" } else { "" });
    if [&broken.source, &broken.sink].iter().any(|access| !matches!(access.target, Target::Cells(_))) {
        return format!("{sink} must run after {source}, {distance}, as {}", why_ordered(&broken.source, &broken.sink));
    }
    let does = match (broken.sink.is_write, broken.is_assumed()) {
        (false, false) => "reads",
        (false, true) => "may read",
        (true, false) => "overwrites",
        (true, true) => "may overwrite",
    };
    let did = if broken.source.is_write { "wrote" } else { "read" };
    let then = match schedule.lanes {
        Some(_) => "in one vector it would not wait for that",
        None => "the new order would run it too early",
    };
    let doubt =
        if broken.is_assumed() { "; their elements cannot be compared, and unknown means dependent" } else { "" };
    format!("{sink} {does} what {source} {did}, {distance}, and {then}{doubt}")
}

fn why_ordered(source: &Access, sink: &Access) -> &'static str {
    match (&source.target, &sink.target) {
        (Target::Output, Target::Output) if source.is_write && sink.is_write => "both print",
        (Target::Output, Target::Output) => "one prints and the other may stop the program",
        _ => "one of them may do anything, and unknown means dependent",
    }
}

impl From<&'static str> for Refusal {
    fn from(why: &'static str) -> Refusal {
        Refusal::Unfit(why.into())
    }
}

impl From<String> for Refusal {
    fn from(why: String) -> Refusal {
        Refusal::Unfit(why.into())
    }
}

impl From<TooManyPairs> for Refusal {
    fn from(_: TooManyPairs) -> Refusal {
        format!("the accesses to compare are past the limit of {} pairs", limits::ACCESS_PAIRS).into()
    }
}
