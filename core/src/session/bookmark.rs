//! Positions and selections in terms that outlast a compilation. What no longer exists becomes the nearest that does.

use super::focus::Focus;
use super::scene::Scene;
use super::{Position, Selection, Session};
use crate::formats::{Bookmark, SavedPosition, SavedSelection, SavedStep};
use crate::ir::{Ir, Op};
use crate::source::Span;

pub(crate) fn save(session: &Session, scene: &Scene, focus: Option<&Focus>) -> Bookmark {
    Bookmark {
        position: Some(save_position(session, &scene.position)),
        selection: focus.and_then(|focus| save_selection(session, scene, focus)),
    }
}

fn save_position(session: &Session, position: &Position) -> SavedPosition {
    let steps = &session.stages[position.stage].steps;
    let step = position.step.map(|step| {
        let pattern = &*steps[step].pattern.name;
        SavedStep {
            pattern: pattern.into(),
            occurrence: steps[..step].iter().filter(|other| other.pattern.name == pattern).count(),
        }
    });
    match position.stage.checked_sub(session.input_stage) {
        None => SavedPosition::Ast,
        Some(0) => SavedPosition::Input,
        Some(passes) => SavedPosition::Pass { index: passes - 1, step },
    }
}

pub(crate) fn restore_position(session: &Session, saved: Option<&SavedPosition>) -> Position {
    let last = session.stages.len() - 1;
    match saved {
        Some(SavedPosition::Ast) => Position::new(0, None),
        None | Some(SavedPosition::Input) => Position::new(session.input_stage, None),
        Some(SavedPosition::End) => Position::new(last, None),
        Some(SavedPosition::Pass { index, step }) => {
            let stage = index.saturating_add(session.input_stage + 1).min(last);
            let step = step.as_ref().and_then(|saved| {
                let firings = session.stages[stage]
                    .steps
                    .iter()
                    .enumerate()
                    .filter(|(_, step)| step.pattern.name == saved.pattern);
                nth_or_last(firings.map(|(index, _)| index), saved.occurrence)
            });
            Position::new(stage, step)
        }
    }
}

fn save_selection(session: &Session, scene: &Scene, focus: &Focus) -> Option<SavedSelection> {
    if let Some(span) = focus.picked_span {
        return Some(SavedSelection { span: session.range(span), op: None, ordinal: 0, value: None });
    }
    // What a trial made is saved as the op that it was made from.
    let ir = session.last();
    let op = scene.lineage(session).origins(focus.op).find(|op| (op.as_u32() as usize) < ir.op_slots())?;
    let span = ir.span(op);
    let name = ir.op_name(op);
    let value =
        focus.picked_value.and_then(|picked| home_of(session, op).owned_values(op).position(|value| value == picked));
    let ordinal = ops_from(ir, span, name).position(|other| other == op)?;
    Some(SavedSelection { span: session.range(span), op: Some(name.into()), ordinal, value })
}

pub(crate) fn restore_selection(session: &Session, saved: &SavedSelection) -> Selection {
    let candidates = saved.op.as_ref().map(|name| ops_from(session.last(), saved.span.span(&session.utf16), name));
    let Some(op) = candidates.and_then(|candidates| nth_or_last(candidates, saved.ordinal)) else {
        return Selection::Source(saved.span);
    };
    let value = saved.value.and_then(|index| home_of(session, op).owned_values(op).nth(index));
    value.map_or(Selection::Op(op.into()), |value| Selection::Value(value.into()))
}

/// A snapshot in which the op still has its regions, which it may hand on when it is replaced.
fn home_of(session: &Session, op: Op) -> &Ir {
    session.stages.iter().map(|stage| &*stage.ir).find(|ir| ir.is_live(op)).unwrap_or(session.last())
}

/// In order of creation.
fn ops_from(ir: &Ir, span: Span, name: &str) -> impl Iterator<Item = Op> {
    (0..ir.op_slots() as u32).map(Op::from_u32).filter(move |&op| ir.span(op) == span && ir.op_name(op) == name)
}

fn nth_or_last<T>(items: impl Iterator<Item = T>, index: usize) -> Option<T> {
    items.take(index.saturating_add(1)).last()
}
