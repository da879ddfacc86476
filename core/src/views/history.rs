//! The life of a selection: where it came from, what it became, and what removed it.

use super::views;
use crate::formats::PrintOptions;
use crate::ir::{Ir, Op};
use crate::rewrite::LinkKind;
use crate::session::focus::{Focus, main_line};
use crate::session::lineage::Moment;
use crate::session::scene::{Scene, TRIALS};
use crate::session::{Position, Session};
use std::collections::BTreeSet;

views! {
    pub struct HistoryEntry {
        /// The pass, and the step's name if there is one.
        pub pass: String,
        pub step_name: String,
        pub text: String,
        pub position: Position,
    }
}

const MOST_ENTRIES: usize = 60;
const MOST_QUOTED_CHARACTERS: usize = 40;

/// The first entries, and how many more there are.
pub(crate) fn history(
    session: &Session,
    scene: &Scene,
    focus: &Focus,
    print_options: PrintOptions,
) -> (Vec<HistoryEntry>, usize) {
    let lineage = scene.lineage(session);
    let mut moments = BTreeSet::new();
    let mut add_life = |op: Op, end: Moment| {
        let life = lineage.life(op);
        let merges = life.sources.iter().filter(|edge| edge.kind == LinkKind::Merge).map(|edge| edge.moment);
        let all = life
            .origin()
            .map(|origin| origin.moment)
            .into_iter()
            .chain(life.steps.iter().copied())
            .chain(merges)
            .chain(life.death);
        moments.extend(all.filter(|&moment| moment <= end));
    };
    const END: Moment = (usize::MAX, usize::MAX);
    // What happens to an original after it was copied is no part of the copy's story.
    lineage
        .origins(focus.op)
        .filter_map(|op| lineage.life(op).origin())
        .for_each(|origin| add_life(origin.op, origin.moment));
    main_line(session, scene, focus.op, END).into_iter().for_each(|op| add_life(op, END));

    let first = lineage.origins(focus.op).last().unwrap_or(focus.op);
    let input = session.input();
    let made = HistoryEntry {
        pass: session.stages[session.input_stage].name.clone(),
        step_name: String::new(),
        text: format!("`{}` is made from {}.", input.op_name(first), quote(input, first)),
        position: Position::new(session.input_stage, None),
    };
    let entries = moments.iter().take(MOST_ENTRIES).map(|&moment| entry(session, scene, moment, print_options));
    ([made].into_iter().chain(entries).collect(), moments.len().saturating_sub(MOST_ENTRIES))
}

/// The step after which nothing was left of the selection, if that has happened.
pub(crate) fn removal(
    session: &Session,
    scene: &Scene,
    focus: &Focus,
    print_options: PrintOptions,
) -> Option<HistoryEntry> {
    let lineage = scene.lineage(session);
    let now = scene.moment();
    let descendants = lineage.descendants(focus.op, now);
    let deaths = descendants.iter().filter_map(|&op| Some((op, lineage.life(op).death.filter(|&death| death <= now)?)));
    if lineage.life(focus.op).death.is_none_or(|death| death > now)
        || descendants.iter().any(|&op| scene.now.ir.is_live(op))
    {
        return None;
    }
    // That an inlined function is dropped at last says less than what happened to the copy of its op.
    let (_, moment) = deaths.max_by_key(|&(op, death)| (scene.step_at(session, death).op == op, death))?;
    Some(entry(session, scene, moment, print_options))
}

fn entry(
    session: &Session,
    scene: &Scene,
    moment @ (stage, index): Moment,
    print_options: PrintOptions,
) -> HistoryEntry {
    let step = scene.step_at(session, moment);
    let mut text = scene.sentence(session, step, print_options);
    let (pass, position) = match stage {
        TRIALS => {
            let position = Position { trials: scene.position.trials[..=index].into(), ..scene.position.clone() };
            ("by hand".into(), position)
        }
        _ => (session.stages[stage].name.clone(), Position::new(stage, Some(index))),
    };
    let mut kinds = Vec::new();
    for name in step.created.iter().filter_map(|&op| Some(scene.record_of(session, op)?.op_name(op))) {
        if !kinds.contains(&name) && !name.starts_with("builtin.") {
            kinds.push(name);
        }
    }
    if kinds.len() > 1 {
        text += &format!(" New: `{}`.", kinds.join("`, `"));
    }
    HistoryEntry { pass, step_name: step.pattern.name.to_string(), text, position }
}

/// "`a * b`, line 8"
pub(crate) fn quote(ir: &Ir, op: Op) -> String {
    let span = ir.span(op);
    let text = ir.source.text[ir.source.first_line_of(span).range()].trim_end_matches(['{', ' ']).replace('`', "'");
    let shown: String = text.chars().take(MOST_QUOTED_CHARACTERS).collect();
    format!("`{shown}{}`, line {}", if shown.len() < text.len() { "…" } else { "" }, ir.source.line(span.start))
}
