//! A log's timeline, the text of one of its stages, and the story of an op in it.

use super::{HistoryEntry, Inspection, Stage, Timeline, views};
use crate::diagnostic::counted;
use crate::formats::dump_log::{Log, LogStage, Outcome};
use crate::limits;
use crate::session::focus::Focus;
use crate::session::log::trail::{Event, Trail};
use crate::session::log::{LogSession, Window};
use crate::session::problem::problem;
use crate::session::scene::Scene;
use crate::session::{Position, Problem, Selection, StageStatus};
use std::rc::Rc;

const MOST_KINDS_NAMED: usize = 5;

views! {
    pub struct LogSummary {
        pub dumps: usize,
    }

    pub struct DumpView {
        pub stage: usize,
        /// The whole module, put together from the log's own lines.
        pub text: String,
        /// Why that cannot be read.
        pub problem: Option<Problem>,
        /// The lines of the log that report errors.
        pub error: Option<String>,
        /// What the log does not show.
        pub gap: Option<String>,
    }
}

pub(crate) fn timeline(log: &Log, position: Position, selection: Option<Selection>) -> Timeline {
    Timeline {
        stages: log.stages.iter().enumerate().map(|(index, it)| stage(it, index)).collect(),
        log: Some(LogSummary { dumps: log.dump_count() }),
        position,
        selection,
        ..Timeline::default()
    }
}

fn stage(stage: &LogStage, index: usize) -> Stage {
    let class = &stage.class;
    let (status, reason) = match stage.outcome {
        Outcome::Input => (StageStatus::Input, None),
        Outcome::Changed => (StageStatus::Changed, None),
        Outcome::Unchanged => (StageStatus::Unchanged, Some("It changed nothing.".into())),
        Outcome::NotDumped => {
            (StageStatus::NotDumped, Some("The log has no dump after it, so this is the IR before it.".into()))
        }
        Outcome::Failed => {
            let first = stage.error.as_ref().and_then(|error| error.lines().next());
            let message = first.map(|line| line.split_once("error: ").map_or(line, |(_, message)| message));
            (StageStatus::Failed, Some(message.unwrap_or("The log does not say why.").replace('`', "'")))
        }
    };
    let summary = match stage.outcome {
        Outcome::Input => "The IR before the first pass of the log.".into(),
        _ if stage.pass.is_empty() => "Passes that the log does not show ran here.".into(),
        _ if index == 0 => format!("The IR after `{class}`. The log does not show what came before."),
        _ => format!("The IR after `{class}`, as the log has it."),
    };
    Stage {
        name: stage.name().into(),
        summary,
        status,
        size: counted(stage.lines, "line"),
        reason,
        cannot_run: Some(
            "A log's stages are not run. Edit from here, under Export, makes a program of this one.".into(),
        ),
        ..Stage::default()
    }
}

pub(crate) fn dump_view(log: &Log, window: &Window) -> DumpView {
    let session = &window.session;
    let stage = &log.stages[window.stage];
    DumpView {
        stage: window.stage,
        text: session.last().source.text.clone(),
        problem: window.error.as_ref().map(|error| problem(session.last(), &session.utf16, error, None)),
        error: stage.error.clone(),
        gap: stage.gap.map(String::from),
    }
}

/// A selection, seen from one stage of a log.
pub(crate) struct Followed {
    pub focus: Option<Focus>,
    /// Where it was picked.
    stage: usize,
    place: usize,
    value: Option<usize>,
    trail: Trail,
}

pub(crate) fn follow(logs: &LogSession, window: &Window, scene: &Scene, selection: Selection) -> Option<Followed> {
    let session = &window.session;
    let Selection::Dumped { stage, place, value } = selection else {
        let focus = Focus::new(session, scene, selection)?;
        let find = |ops: &[_]| ops.iter().position(|&op| op == focus.op);
        let (stage, place, ir) = match find(&window.ops) {
            Some(place) => (window.stage, place, session.last()),
            None => (window.stage.checked_sub(1)?, find(&window.old_ops)?, &*scene.before.as_ref()?.ir),
        };
        let value = focus.picked_value.and_then(|picked| ir.owned_values(focus.op).position(|value| value == picked));
        let trail = logs.follow(stage, place, window.stage, usize::MAX);
        return Some(Followed { focus: Some(focus), stage, place, value, trail });
    };
    logs.log.stages.get(stage)?;
    let trail = logs.follow(stage, place, window.stage, limits::CARRIED_LINES);
    let ops: Vec<_> = match trail.last_seen {
        (seen, ref places) if seen == window.stage => places.iter().filter_map(|&it| window.ops.get(it)).collect(),
        (seen, ref places) if seen + 1 == window.stage && trail.stopped_at.is_none() => {
            places.iter().filter_map(|&it| window.old_ops.get(it)).collect()
        }
        _ => Vec::new(),
    };
    let ir = session.last();
    // Of several heirs, the last mostly yields the result.
    let main = ops.iter().rfind(|&&&op| !ir.results(op).is_empty()).or(ops.first());
    let focus = main.and_then(|&&op| {
        let own_value = value.filter(|_| trail.events.is_empty()).and_then(|index| ir.owned_values(op).nth(index));
        let mut focus =
            Focus::new(session, scene, own_value.map_or(Selection::Op(op.into()), |it| Selection::Value(it.into())))?;
        focus.relatives.extend(ops.iter().copied());
        Some(focus)
    });
    Some(Followed { focus, stage, place, value, trail })
}

/// Adds what the log as a whole knows to what one stage does. It parses at most so many lines in each direction.
pub(crate) fn tell_story(logs: &LogSession, followed: &Followed, most_lines: usize, inspection: &mut Inspection) {
    let &Followed { stage, place, value, ref trail, .. } = followed;
    let stages = &logs.log.stages;
    let entry = |stage: usize, text: String| HistoryEntry {
        pass: stages[stage].name().into(),
        step_name: String::new(),
        text,
        position: Position::new(stage, None),
    };
    let sentence = |event: &Event| sentence(event, stages[event.stage].reveals);
    let [back, forth] = [0, stages.len() - 1].map(|end| logs.follow(stage, place, end, most_lines));
    let mut history = Vec::new();
    match back.stopped_at {
        Some(at) => history.push(entry(at, "It is here already. To follow it further back, select it here.".into())),
        None if !back.places.is_empty() => {
            history.push(entry(0, guessed("It is there from the start".into(), back.is_guess)))
        }
        None => {}
    }
    history.extend(back.events.iter().rev().chain(&forth.events).map(|event| entry(event.stage, sentence(event))));
    match forth.stopped_at {
        Some(at) => history.push(entry(at, "It is still here. To follow it further, select it here.".into())),
        None if !forth.places.is_empty() && stage + 1 < stages.len() => {
            history.push(entry(stages.len() - 1, guessed("It is still there at the end".into(), forth.is_guess)));
        }
        None => {}
    }
    let end = trail.events.last().filter(|event| event.is_end && event.stage > stage);
    inspection.removed_by = end.map(|event| entry(event.stage, sentence(event)));
    inspection.history = history;
    inspection.anchor = Some(Selection::Dumped { stage, place, value });
    inspection.caveat = match trail {
        Trail { stopped_at: Some(_), .. } => {
            Some("It is not followed this far: the stages between are too large, or unreadable.".into())
        }
        Trail { is_guess: true, places, .. } if !places.is_empty() => Some(
            "This match is a guess, by the op's name and operands. With `--mlir-print-debuginfo`, locations decide."
                .into(),
        ),
        Trail { places, .. } if places.is_empty() && end.is_none() => Some("It is not there yet.".into()),
        _ => None,
    };
    if inspection.title.is_empty() {
        inspection.title = format!("an op of {}", stages[stage].name());
    }
}

fn sentence(event: &Event, may_be_older: bool) -> String {
    let text = match (&event.old[..], &event.new[..]) {
        ([], new) if may_be_older => format!("The log first shows {} here, but it may be older", kinds(new)),
        ([], new) => format!("It makes {}", kinds(new)),
        (old, []) => format!("It removes {}", kinds(old)),
        (old, new) => format!("It turns {} into {}", kinds(old), kinds(new)),
    };
    guessed(text, event.is_guess)
}

fn guessed(text: String, is_guess: bool) -> String {
    text + if is_guess { " (a guess)." } else { "." }
}

fn kinds(names: &[Rc<str>]) -> String {
    let named: Vec<_> = names.iter().take(MOST_KINDS_NAMED).map(|name| format!("`{name}`")).collect();
    named.join(", ") + if names.len() > MOST_KINDS_NAMED { " and more" } else { "" }
}
