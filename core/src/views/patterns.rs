//! Patterns at work: the text behind a step, what became of each of the learner's, and the first that changed the output.

use super::views;
use crate::formats::PrintOptions;
use crate::interpret::{self, Run};
use crate::ir::{Context, Ir, Op};
use crate::limits;
use crate::passes::apply_patterns;
use crate::rewrite::{Pattern, Sentence, Step};
use crate::session::scene::Scene;
use crate::session::{OpId, Position, Session, StageRecord, StageStatus};
use crate::source::{Span, TextRange, Utf16Index};
use crate::tablegen::drr::{Miss, Rule};

/// With more rewrites than this, the one that changes the output is found by halving.
const MOST_TRIED_IN_TURN: usize = 24;
const MOST_REPLAYED_STEPS: u64 = limits::PAGE_RUN_STEPS / 10;

views! {
    /// The pattern of the step on show.
    pub struct PatternView {
        pub name: String,
        pub summary: String,
        /// Its `def`, if it is written in TableGen.
        pub text: Option<String>,
        /// The `include`s and the other `def`s that a copy of it needs.
        pub needs: Vec<String>,
        /// Where that stands in the TableGen, if it is the learner's.
        pub range: Option<TextRange>,
        /// Each `$name`, and what it stood for in this step.
        pub bindings: Vec<(String, String)>,
    }

    /// The part of a pattern that does not hold.
    pub struct FailedPart {
        /// The pattern's text before the part, the part, and the text after it.
        pub pieces: [String; 3],
        /// Where the part stands in the TableGen, if the pattern is the learner's.
        pub range: Option<TextRange>,
    }

    /// What one of the learner's patterns did in this compilation.
    pub struct PatternUse {
        pub name: String,
        pub count: usize,
        /// Its first rewrite.
        pub first: Option<Position>,
        /// If it has none, why.
        pub why_idle: String,
        /// The op at which it came closest.
        pub closest: Option<(Position, OpId)>,
    }
}

pub(super) fn td_range(cx: &Context, span: Span) -> Option<TextRange> {
    let (attachment, span) = cx.tablegen.locate(span).filter(|(attachment, _)| !attachment.is_built_in)?;
    Some(TextRange::of(span, &Utf16Index::new(&attachment.file.text)))
}

/// The places of a built-in rule are those of another context.
fn own_range(cx: &Context, rule: &Rule, span: Span) -> Option<TextRange> {
    let mut own_rules = cx.registry.own_patterns.iter().filter_map(Rule::of);
    own_rules.any(|own| std::ptr::eq(own, rule)).then(|| td_range(cx, span))?
}

pub(super) fn pattern_view(scene: &Scene, step: &Step, print_options: PrintOptions) -> PatternView {
    let pattern = &step.pattern;
    let view =
        PatternView { name: pattern.name.to_string(), summary: pattern.summary.to_string(), ..PatternView::default() };
    let (Some(rule), Some(before)) = (Rule::of(pattern), &scene.before) else { return view };
    let binding = |(name, terms): (&str, Vec<_>)| {
        let sentence = Sentence { template: vec!["{}"; terms.len()].join(", ").into(), terms: terms.into() };
        (
            format!("${name}"),
            sentence.format(&before.ir, print_options.exact, &|value| before.format(value, print_options)),
        )
    };
    PatternView {
        text: Some(rule.text.clone()),
        needs: rule.needs.clone(),
        range: own_range(&before.ir, rule, rule.span),
        bindings: rule.bindings(&before.ir, step.op).into_iter().map(binding).collect(),
        ..view
    }
}

pub(super) fn failed_part(ir: &Ir, pattern: &Pattern, op: Op) -> Option<FailedPart> {
    let rule = Rule::of(pattern)?;
    let span = rule.miss(ir, op)?.span;
    let def = &rule.text[rule.text.len() - rule.span.len() as usize..];
    // A class may hold the part, and not the `def`.
    let pieces = match rule.span.contains(span) {
        true => {
            let (start, end) = ((span.start - rule.span.start) as usize, (span.end - rule.span.start) as usize);
            [&def[..start], &def[start..end], &def[end..]]
        }
        false => ["", ir.tablegen.text(span), ""],
    };
    Some(FailedPart { pieces: pieces.map(String::from), range: own_range(ir, rule, span) })
}

pub(super) fn uses(session: &Session) -> Vec<PatternUse> {
    session.input().registry.own_patterns.iter().map(|pattern| use_of(session, pattern)).collect()
}

fn use_of(session: &Session, pattern: &Pattern) -> PatternUse {
    let is_offered = |record: &StageRecord| {
        let pass = record.pass.as_ref().filter(|configured| std::ptr::eq(configured.pass, &apply_patterns::PASS));
        pass.is_some_and(|pass| apply_patterns::chosen(&record.ir, &pass.options).any(|it| it.name == pattern.name))
    };
    let stages: Vec<_> = (0..session.stages.len()).filter(|&stage| is_offered(&session.stages[stage])).collect();
    let steps =
        stages.iter().flat_map(|&stage| session.stages[stage].steps.iter().enumerate().map(move |it| (stage, it)));
    let mut fired =
        steps.filter(|(_, (_, step))| step.pattern.name == pattern.name).map(|(stage, (step, _))| (stage, step));
    let first = fired.next().map(|(stage, step)| Position::new(stage, Some(step)));
    let mut view = PatternUse {
        name: pattern.name.to_string(),
        count: usize::from(first.is_some()) + fired.count(),
        first,
        ..PatternUse::default()
    };
    if let (None, Some(rule)) = (&view.first, Rule::of(pattern)) {
        (view.why_idle, view.closest) = why_idle(session, rule, &stages);
    }
    view
}

fn why_idle(session: &Session, rule: &Rule, stages: &[usize]) -> (String, Option<(Position, OpId)>) {
    let has_run =
        |stage: &usize| matches!(session.stages[*stage].status, StageStatus::Changed | StageStatus::Unchanged);
    if !stages.iter().any(has_run) {
        let why = if stages.is_empty() {
            "The options of `apply-patterns` leave it out."
        } else {
            "Its pass does not get to its end."
        };
        return (why.into(), None);
    }
    let mut closest: Option<(usize, Op, Option<Miss>)> = None;
    let progress = |miss: &Option<Miss>| miss.as_ref().map_or(usize::MAX, |miss| miss.progress);
    for stage in stages.iter().copied().filter(has_run).flat_map(|stage| [stage, stage - 1]) {
        let ir = &session.stages[stage].ir;
        for op in
            ir.preorder(ir.module(), |_| true).filter(|&op| ir.op_name(op) == rule.root_name() && !ir.is_opaque(op))
        {
            let miss = rule.miss(ir, op);
            if closest.as_ref().is_none_or(|(.., best)| progress(&miss) > progress(best)) {
                closest = Some((stage, op, miss));
            }
        }
    }
    let Some((stage, op, miss)) = closest else {
        return (format!("It never fires: there is no `{}` when its pass runs.", rule.root_name()), None);
    };
    let ir = &session.stages[stage].ir;
    let place = format!("the `{}` of line {}", rule.root_name(), ir.source.line(ir.span(op).start));
    let why = match miss {
        Some(miss) => format!("It never fires. It comes closest at {place}, but {}.", miss.why),
        None => format!("It never fires. It matches {place}, but another rewrite gets there first."),
    };
    (why, Some((Position::new(stage, None), op.into())))
}

/// For a stage of the learner's patterns that ends otherwise than the one before it: the rewrite that first does so.
pub(super) fn first_change(session: &Session, stage: usize, run: &Run) -> Option<(usize, String)> {
    let record = session.stages.get(stage)?;
    record
        .pass
        .as_ref()
        .filter(|configured| std::ptr::eq(configured.pass, &apply_patterns::PASS) && !record.steps.is_empty())?;
    let run_of = |ir: &Ir| interpret::run(ir, MOST_REPLAYED_STEPS, None);
    let original = Some(run_of(&session.stages[stage - 1].ir)).filter(|run| run.trap.is_none())?;
    let differs = |run: &Run| run.trap.is_some() || run.output != original.output;
    let differs_after = |&step: &usize| differs(&run_of(&Scene::new(session, Position::new(stage, Some(step))).now.ir));
    let is_learners = |&step: &usize| Rule::of(&record.steps[step].pattern).is_some();
    let suspects: Vec<_> = (0..record.steps.len()).filter(is_learners).filter(|_| differs(run)).collect();
    let (early, late) = suspects.split_at(suspects.len().min(MOST_TRIED_IN_TURN));
    let step = early
        .iter()
        .find(|step| differs_after(step))
        .or_else(|| late.get(late.partition_point(|it| !differs_after(it))))?;
    Some((*step, record.steps[*step].pattern.name.to_string()))
}
