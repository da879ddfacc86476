//! What a line says of itself: the step that ends it, and the error for a consumed handle.

use super::handles::{Consumption, Handles, describe};
use super::line::{self, Failure};
use crate::diagnostic::counted;
use crate::diagnostic::{Diagnostic, as_sentence};
use crate::dialects::transform::*;
use crate::ir::*;
use crate::rewrite::{Pattern, Rewriter, Sentence, Term};

/// `headline` is the sentence of the first of its rewrites that matters.
pub(super) fn announce(rw: &mut Rewriter, handles: &Handles, op: Op, rewrites: usize, headline: Option<Sentence>) {
    // No one rewrite of a whole pass stands for the rest.
    let runs_pass =
        [&APPLY_PATTERNS, &APPLY_REGISTERED_PASS, &ONE_SHOT_BUFFERIZE].into_iter().any(|def| rw.is(op, def));
    let mut sentence = headline.filter(|_| !runs_pass).unwrap_or_default();
    let has_headline = !sentence.template.is_empty();
    let mut add = |text: String| {
        let space = if sentence.template.is_empty() { "" } else { " " };
        sentence.template = format!("{}{space}{{}}", sentence.template).into();
        sentence.terms.push(Term::Text(rw.name(&text)));
    };
    let is_query = !rw.results(op).is_empty() && !rw.has(op, Traits::CONSUMES);
    let target = rw.operands(op).first().and_then(|&handle| handles.binding(handle));
    match rewrites {
        0 if is_query => {}
        0 if target.is_some_and(|target| target.ops.is_empty()) => {
            add("Its handle holds no op, so it does nothing.".into())
        }
        0 => add("It changes nothing.".into()),
        1 if has_headline => {}
        _ if has_headline => add(format!("That is one of its {rewrites} rewrites.")),
        _ => add(format!("It makes {}.", counted(rewrites, "rewrite"))),
    }
    for (name, group) in named_groups(rw, rw.results(op)).into_iter().filter(|_| !has_headline) {
        let ops: Vec<_> = group
            .iter()
            .filter_map(|&result| handles.binding(result))
            .flat_map(|binding| handles.ops(rw, binding))
            .collect();
        add(format!("`%{name}` holds {}.", describe(rw, &ops)));
    }
    if rw.has(op, Traits::CONSUMES) {
        add(format!("{} is consumed.", line::name(rw, op, 0)));
    } else if is_query && rw.label(rw.result(op)) == Label::None {
        add("Its result has no name.".into());
    }
    rw.announce(&line_pattern(rw, op), op, sentence);
}

pub(super) fn announce_failure(rw: &mut Rewriter, op: Op, failure: &Failure) {
    let terms = List::from_slice(&[Term::Text(rw.name(&as_sentence(&failure.error.message)))]);
    rw.announce(&line_pattern(rw, op), op, Sentence { template: "It fails. {}".into(), terms });
}

fn line_pattern(ir: &Ir, op: Op) -> Pattern {
    let mut pattern = Pattern::of_script("", "");
    pattern.name = ir.op_name(op).trim_start_matches("transform.").to_owned().into();
    pattern.summary = ir.info(op).summary.clone();
    pattern.is_script_line = true;
    pattern
}

pub(super) fn use_after_consumption(
    ir: &Ir,
    op: Op,
    operand: usize,
    Consumption { line, operand: consumed, .. }: Consumption,
) -> Diagnostic {
    let handle = line::name(ir, op, operand);
    let number = ir.source.line(ir.span(line).start);
    let kind = ir.op_name(line).trim_start_matches("transform.");
    let other = line::name(ir, line, ir.operands(line).iter().position(|&it| it == consumed).unwrap_or(0));
    let cause = match consumed == ir.operand(op, operand) {
        true => format!("{handle} was consumed by `{kind}` on line {number}, which may have erased its ops"),
        false => format!(
            "{handle} is no longer valid: `{kind}` on line {number} consumed {other}, which held its ops or an op around them"
        ),
    };
    let advice = if ir.results(line).is_empty() {
        "Match the ops again"
    } else {
        "Use one of its results, or match the ops again"
    };
    Diagnostic::error(ir.span(op), format!("{cause}. {advice}"))
        .with_note(ir.span(line), format!("{other} is consumed here"))
}
