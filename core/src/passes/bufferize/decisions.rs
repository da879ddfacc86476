//! Writes the decisions into the IR, one step for each: as MLIR marks them, and with an `alloc_tensor` for each copy.

use super::reasons::{CopyReason, Decision, Explanation, InPlace, Reason, Verdict, Wording};
use super::setting::Setting;
use crate::diagnostic::{Diagnostic, as_sentence};
use crate::dialects::{bufferization, mixed, shaped, tensor};
use crate::ir::{Attr, AttrKind, InsertionPoint, NewOp, Op, Traits, Value};
use crate::rewrite::{Pattern, Rewriter, Term};
use crate::text::Names;
use rustc_hash::FxHashSet;

pub(super) const MARKS: &str = "__inplace_operands_attr__";
/// Each step writes all of an op's marks anew, so an op with more operands gets them with its last.
const MOST_MARKED_SINGLY: usize = 32;

pub(super) const fn step_kind(name: &'static str, summary: &'static str) -> Pattern {
    Pattern::new(name, summary, |_, _| Err("it rests on the analysis of the whole function".into()))
}

static READ_IN_PLACE: Pattern = step_kind("ReadInPlace", "Marks an operand that its op does not write to.").routine();
static IN_PLACE: Pattern = step_kind("DecideInPlace", "Marks an operand whose buffer its op may use as it is.");
static OUT_OF_PLACE: Pattern = step_kind("DecideOutOfPlace", "Gives an op a buffer of its own for an operand.");
static FORCED: Pattern = step_kind("ForceInPlace", "Marks an operand as in place, in spite of a conflict.");

pub(super) fn apply(
    rw: &mut Rewriter,
    setting: &Setting,
    decisions: &[Decision],
    explanation: &mut Explanation,
) -> Result<(), Diagnostic> {
    let needs_words = decisions.iter().any(|decision| !matches!(decision.verdict, Verdict::InPlace(_)));
    let names = needs_words.then(|| Names::readable(rw));
    let told: Vec<_> =
        decisions.iter().map(|decision| Wording { ir: rw, names: names.as_ref()? }.tell(decision)).collect();
    let mut told = told.into_iter();
    for of_op in decisions.chunk_by(|a, b| a.op == b.op) {
        let mut marks = vec![rw.string_attr("none"); rw.operands(of_op[0].op).len()];
        for (number, (decision, copy)) in of_op.iter().zip(&mut told).enumerate() {
            marks[decision.operand] =
                rw.string_attr(if matches!(decision.verdict, Verdict::Copy(_)) { "false" } else { "true" });
            let is_shown = marks.len() <= MOST_MARKED_SINGLY || number + 1 == of_op.len() || copy.is_some();
            if is_shown && setting.converts(rw, decision.op) {
                take(rw, decision, &marks, copy, explanation)?;
            }
        }
    }
    remark_on_options(rw, setting, decisions, explanation);
    Ok(())
}

fn take(
    rw: &mut Rewriter,
    decision: &Decision,
    marks: &[Attr],
    copy: Option<CopyReason>,
    explanation: &mut Explanation,
) -> Result<(), Diagnostic> {
    let &Decision { op, operand, verdict, moves_data } = decision;
    let tensor = rw.operand(op, operand);
    let pattern = match verdict {
        Verdict::InPlace(how) if how.is_routine() => &READ_IN_PLACE,
        Verdict::InPlace(_) => &IN_PLACE,
        Verdict::Copy(_) => &OUT_OF_PLACE,
        Verdict::Forced(_) => &FORCED,
    };
    if matches!(verdict, Verdict::Copy(_)) && rw.is_unranked(rw.ty(tensor::uncast(rw, tensor))) {
        return Err(Diagnostic::error(
            rw.span(op),
            "this needs a copy of a tensor whose rank is not known, which is unsupported",
        ));
    }
    rw.check_growth(op, 0)?;
    let step = rw.step_count();
    _ = rw.step(pattern, op, |rw| {
        rw.set_attr(op, MARKS, rw.make_attr(AttrKind::Array(marks.into())));
        match (verdict, &copy) {
            (Verdict::InPlace(how), _) => rw.explain(how.sentence(), &[op.into(), tensor.into()]),
            (_, copy) => {
                rw.explain("{}", &[Term::Text(rw.name(&as_sentence(copy.as_ref().map_or("", |copy| &copy.message))))])
            }
        }
        if let Verdict::Copy(_) = verdict {
            insert_copy(rw, op, operand, moves_data);
        }
        Ok(())
    });
    copy.into_iter().for_each(|copy| explanation.add(rw, CopyReason { step, ..copy }));
    Ok(())
}

fn insert_copy(rw: &mut Rewriter, op: Op, operand: usize, moves_data: bool) {
    if rw.is_slice(op) {
        let slice = rw.result(op);
        let copy = rw.at(rw.point_after(op), |rw| own_tensor(rw, slice, true));
        rw.replace_all_uses(slice, copy);
        return rw.producer(copy).into_iter().for_each(|allocation| rw.set_operand(allocation, 0, slice));
    }
    if let Some(collector) = rw.parent(op).filter(|&parent| rw.has(parent, Traits::COLLECTS)) {
        rw.set_insertion_point(InsertionPoint::Before(collector));
    }
    let tensor = rw.operand(op, operand);
    let ranked = if rw.is_unranked(rw.ty(tensor)) { tensor::uncast(rw, tensor) } else { tensor };
    let copy = own_tensor(rw, ranked, moves_data);
    let copy = tensor::cast(rw, copy, rw.ty(tensor));
    rw.set_operand(op, operand, copy);
}

fn own_tensor(rw: &mut Rewriter, like: Value, moves_data: bool) -> Value {
    let new = NewOp::new(&bufferization::ALLOC_TENSOR);
    let new = if moves_data {
        new.segment(&[]).segment(&[like])
    } else {
        new.segment(&mixed::values(&shaped::typed_sizes(rw, like))).segment(&[])
    };
    let copy = rw.value(new.segment(&[]).result(rw.ty(like)));
    let name = rw.source_name(like).map_or("copy".into(), |name| format!("{}_copy", rw.text(name)));
    rw.suggest_name(copy, if moves_data { &name } else { "fresh" });
    copy
}

fn remark_on_options(rw: &mut Rewriter, setting: &Setting, decisions: &[Decision], explanation: &Explanation) {
    let changes_buffer = |decision: &&Decision| {
        matches!(decision.verdict, Verdict::InPlace(InPlace::NewBuffer) | Verdict::Copy(Reason::OtherBuffer(_)))
            && rw.successors(decision.op).is_empty()
    };
    if let Some(decision) =
        decisions.iter().find(changes_buffer).filter(|_| !setting.options.flag("allow-return-allocs-from-loops"))
    {
        rw.remark(decision.op, "this loop yields another buffer than it was given, which real MLIR accepts only with `allow-return-allocs-from-loops`");
    }
    let forced: FxHashSet<_> = explanation
        .copies
        .iter()
        .filter(|copy| copy.is_forced)
        .map(|copy| i64::from(rw.source.line(rw.span(copy.op).start)))
        .collect();
    for line in setting.options.list("force-lines").iter().filter(|line| !forced.contains(line)) {
        rw.remark(rw.module(), format!("`force-lines` names line {line}, where no write has a conflict"));
    }
}
