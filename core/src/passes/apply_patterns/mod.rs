//! `apply-patterns`: the greedy driver, on the learner's patterns.

mod runaway;

use super::canonicalize::DEFAULT_ROUNDS;
use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::ir::verify::verify_op;
use crate::ir::{Context, Ir, Op};
use crate::rewrite::{Event, OptionKind, Options, Pass, PassOption, Pattern, Rewriter, greedy};
use crate::sort::SharedSort;
use crate::source::Span;
use crate::tablegen::drr::{Rule, by_benefit};
use runaway::Runaway;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) static PASS: Pass = Pass {
    name: "apply-patterns",
    group: "Your patterns",
    summary: "Applies the patterns that you write in TableGen, folds and removes dead ops, until nothing changes.",
    options: &[
        PassOption {
            name: "only",
            summary: "The patterns to apply. With none named, all are.",
            kind: OptionKind::Names,
            default: "",
            least: 0,
        },
        PassOption {
            name: "illegal",
            summary: "Dialects or ops that must go. Patterns then rewrite only those, and the pass fails if any is left.",
            kind: OptionKind::Names,
            default: "",
            least: 0,
        },
    ],
    is_in_mlir: false,
    run,
    patterns_for: |ir, op| by_benefit(ir.registry.own_patterns.iter().filter(|it| root_of(it) == ir.op_name(op))),
    why_idle: |ir| match ir.registry.own_patterns.is_empty() {
        true => "You have no patterns yet. Write some under TableGen, in the Source pane.".into(),
        false => "None of your patterns matches. The Output pane says where each came closest.".into(),
    },
    ..Pass::DEFAULT
};

fn root_of(pattern: &Pattern) -> &str {
    Rule::of(pattern).map_or("", Rule::root_name)
}

/// The patterns that a run with these options may apply.
pub(crate) fn chosen<'c>(cx: &'c Context, options: &Options) -> impl Iterator<Item = &'c Pattern> {
    let only = options.names("only");
    let may_apply = move |pattern: &&Pattern| {
        (only.is_empty() || only.iter().any(|name| *name == pattern.name))
            && (options.names("illegal").is_empty() || is_illegal(root_of(pattern), options))
    };
    cx.registry.own_patterns.iter().filter(may_apply)
}

fn is_illegal(op_name: &str, options: &Options) -> bool {
    options.names("illegal").iter().any(|name| name == op_name || op_name.split('.').next() == Some(name))
}

fn run(rw: &mut Rewriter, options: &Options) -> Result<(), Diagnostic> {
    let context = rw.context();
    check_names(&context, options).map_err(|why| Diagnostic::error(Span::at(0), why))?;
    let mut by_root = FxHashMap::<_, Vec<_>>::default();
    for pattern in by_benefit(chosen(&context, options)) {
        by_root.entry(root_of(pattern)).or_default().push(pattern);
    }
    let own_patterns = |name: &str| by_root.get(name).into_iter().flatten().copied();
    let mut runaway = Runaway::new(rw);
    for scope in rw.scopes() {
        greedy::drive(rw, scope, DEFAULT_ROUNDS, |rw, op| {
            let info = context.registry.info(rw.kind(op));
            let mut patterns = greedy::general_patterns(info).chain(own_patterns(&info.name));
            let Some(pattern) = patterns.find(|pattern| rw.apply(pattern, op).is_ok()) else { return Ok(false) };
            check_step(rw, pattern)?;
            runaway.note_step(rw, pattern, op).map(|()| true)
        })?;
    }
    let mut left = rw.targets_where(|op| is_illegal(rw.op_name(op), options));
    left.shared_sort_by_key(|&op| !rw.regions(op).is_empty());
    // The op that lacks a pattern may be a user of the first, so one of each kind is named.
    let mut kinds = FxHashSet::default();
    let mut errors = left.into_iter().filter(|&op| kinds.insert(rw.op_name(op)));
    let Some(first) = errors.next() else { return Ok(()) };
    let also = |error: Diagnostic, op| error.with_note(rw.span(op), format!("`{}` is left over too", rw.op_name(op)));
    Err(errors.fold(left_over(rw, first, own_patterns(rw.op_name(first))), also))
}

fn check_names(cx: &Context, options: &Options) -> Result<(), String> {
    let patterns = || cx.registry.own_patterns.iter().map(|pattern| &*pattern.name);
    if let Some(name) = options.names("only").iter().find(|name| !patterns().any(|known| known == *name)) {
        return Err(format!(
            "the pass's option `only` names `{name}`, but you have no such pattern{}",
            did_you_mean(name, patterns())
        ));
    }
    let targets = || cx.registry.ops().flat_map(|(_, info)| [&*info.name, info.dialect()]);
    match options.names("illegal").iter().find(|name| !targets().any(|known| known == *name)) {
        Some(name) => Err(format!(
            "the pass's option `illegal` names `{name}`, which is no dialect and no op{}",
            did_you_mean(name, targets())
        )),
        None => Ok(()),
    }
}

/// The next step would count on valid IR, which a learner's pattern does not promise.
fn check_step(rw: &Rewriter, pattern: &Pattern) -> Result<(), Diagnostic> {
    let Some(rule) = Rule::of(pattern) else { return Ok(()) };
    let touched =
        |event: &Event| if let Event::Created { op, .. } | Event::Modified(op) = *event { Some(op) } else { None };
    let checked =
        rw.events().iter().filter_map(touched).filter(|&op| rw.is_live(op)).try_for_each(|op| verify_op(rw, op));
    checked.map_err(|error| {
        let message = format!("`{}` leaves IR that is not valid: {}", pattern.name, error.message);
        Diagnostic::error(error.span, message).with_note(rule.head, "the pattern is defined here")
    })
}

fn left_over<'p>(ir: &Ir, op: Op, patterns: impl Iterator<Item = &'p Pattern>) -> Diagnostic {
    let misses = patterns.filter_map(|pattern| Some((pattern, Rule::of(pattern)?.miss(ir, op)?)));
    let complain =
        |why: &str| Diagnostic::error(ir.span(op), format!("`{}` is illegal, and is left over: {why}", ir.op_name(op)));
    match misses.max_by_key(|(_, miss)| miss.progress) {
        Some((pattern, miss)) => complain(&format!("`{}` does not apply, as {}", pattern.name, miss.why))
            .with_note(miss.span, "this part does not hold"),
        None => complain("none of the patterns rewrites an op of its kind"),
    }
}
