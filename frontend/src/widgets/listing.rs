//! Lines of IR, with their changes, in which an op or a value can be picked.

use super::listing_keys::{pick, row_of};
use super::listing_row::Row;
use super::{Lines, reveal_rows, use_visible_rows};
use crate::browser::dom::closest_attribute;
use crate::shared::Shared;
use crate::store::filtered;
use std::collections::HashSet;
use std::ops::Range;
use toyground_core::playground::*;
use web_sys::Element;
use yew::prelude::*;

/// What the selection lights up in one listing.
#[derive(Default, PartialEq)]
pub struct Highlights {
    ops: HashSet<OpId>,
    value: Option<ValueId>,
    definition: Option<OpId>,
    backward_slice: HashSet<OpId>,
    forward_slice: HashSet<OpId>,
    /// The ops at work in the iteration on show.
    running: Vec<OpId>,
    awaits_running: bool,
    /// The two accesses whose order a pass must not change.
    at_odds: Vec<OpId>,
}

impl Highlights {
    /// For a listing of the current position.
    pub fn here(inspection: Option<&Shared<Inspection>>) -> Self {
        let subject = inspection.and_then(|inspection| inspection.subject.as_ref());
        Highlights {
            ops: inspection.iter().flat_map(|inspection| &inspection.ops).copied().collect(),
            value: subject.and_then(|subject| subject.value),
            definition: subject.and_then(|subject| subject.definition.op),
            backward_slice: subject.iter().flat_map(|subject| &subject.backward_slice).copied().collect(),
            forward_slice: subject.iter().flat_map(|subject| &subject.forward_slice).copied().collect(),
            ..Highlights::default()
        }
    }

    /// For a listing that may be of another stage.
    pub fn anywhere(inspection: Option<&Shared<Inspection>>) -> Self {
        let Highlights { mut ops, value, definition, .. } = Highlights::here(inspection);
        ops.extend(inspection.iter().flat_map(|inspection| &inspection.ops_elsewhere));
        Highlights { ops, value, definition, ..Highlights::default() }
    }

    pub fn with_running(self, running: Option<Vec<OpId>>) -> Self {
        Highlights { awaits_running: running.is_none(), running: running.unwrap_or_default(), ..self }
    }

    pub fn with_hazard(self, hazard: Option<&HazardView>) -> Self {
        Highlights { at_odds: hazard.map(|hazard| hazard.ops.clone()).unwrap_or_default(), ..self }
    }

    fn is_at_odds(&self, line: &Line) -> bool {
        line.op_name.is_some() && line.op.is_some_and(|op| self.at_odds.contains(&op))
    }

    fn is_running(&self, line: &Line) -> bool {
        line.op_name.is_some() && line.change != Change::Removed && line.op.is_some_and(|op| self.running.contains(&op))
    }

    fn class(&self, op: OpId) -> Option<&'static str> {
        let sets = [(&self.ops, "selected"), (&self.backward_slice, "backward"), (&self.forward_slice, "forward")];
        sets.into_iter().find(|(set, _)| set.contains(&op)).map(|(_, class)| class)
    }

    fn lights(&self, line: &Line) -> bool {
        line.op.is_some_and(|op| self.ops.contains(&op))
    }

    /// The longest run of lit lines: the loop that computes a buffer says more than the line that allocates it.
    fn main_run(&self, lines: &[Line]) -> Option<Range<usize>> {
        let defines = |run: &Range<usize>| lines[run.clone()].iter().any(|line| line.op == self.definition);
        let remains = |run: &Range<usize>| lines[run.clone()].iter().any(|line| line.change != Change::Removed);
        runs(lines, |line| self.lights(line)).rev().max_by_key(|run| (remains(run), run.len(), defines(run)))
    }
}

fn runs(lines: &[Line], belongs: impl Fn(&Line) -> bool) -> impl DoubleEndedIterator<Item = Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (index, _) in lines.iter().enumerate().filter(|(_, line)| belongs(line)) {
        match runs.last_mut() {
            Some(run) if run.end == index => run.end += 1,
            _ => runs.push(index..index + 1),
        }
    }
    runs.into_iter()
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: AttrValue,
    pub lines: Lines,
    pub highlights: Highlights,
    pub on_select: Callback<Option<Selection>>,
    #[prop_or_default]
    pub follows_changes: bool,
    /// The language of the lines, if it is not MLIR.
    #[prop_or_default]
    pub text: Option<TextKind>,
    /// This listing's scroller, and that of a listing which scrolls with it.
    #[prop_or_default]
    pub twins: Option<(NodeRef, NodeRef)>,
}

#[component]
pub fn Listing(props: &Props) -> Html {
    let Props { lines, highlights, .. } = props;
    let own_scroller = use_node_ref();
    let scroller = props.twins.as_ref().map_or(own_scroller, |(own, _)| own.clone());
    let rows = use_visible_rows(lines.len());
    let widest = use_memo(lines.clone(), |lines| lines.iter().map(|line| line.text.len()).max().unwrap_or(0));
    // The line that was picked stays where it is, wherever its relatives are.
    let clicked = use_mut_ref(|| None::<(Lines, OpId)>);
    // The row that the keys go on from. The selection cannot tell, if it is a value or these lines are of another stage.
    let cursor = use_mut_ref(|| None::<(Lines, usize)>);

    let changed = runs(lines, |line| line.change != Change::Same).max_by_key(|run| (run.len(), usize::MAX - run.start));
    let selected = highlights.main_run(lines).or_else(|| runs(lines, |line| highlights.is_running(line)).next_back());
    let selected = selected
        .or_else(|| runs(lines, |line| highlights.is_at_odds(line)).reduce(|first, last| first.start..last.end));
    let target = if props.follows_changes { changed.or(selected) } else { selected.or(changed) };
    let holds_still = matches!(&*clicked.borrow(), Some((then, op)) if then == lines && highlights.ops.contains(op));
    let shown = use_mut_ref(|| None);
    // Clearing the selection is no reason to scroll.
    let nothing_is_lit = highlights.ops.is_empty() && highlights.running.is_empty();
    // After an edit, the listing would otherwise jump to the changes, and then back to the ops at work.
    let target = target.filter(|_| props.follows_changes || !highlights.awaits_running);
    use_effect_with((lines.clone(), target, nothing_is_lit), {
        let scroller = scroller.clone();
        move |(lines, target, nothing_is_lit)| {
            let is_new = target.is_some() && shown.replace(Some(lines.clone())).as_ref() != Some(lines);
            if let Some(target) = target.clone().filter(|_| !holds_still && (is_new || !nothing_is_lit)) {
                reveal_rows(&scroller, target);
            } else if lines.is_empty() {
                reveal_rows(&scroller, 0..0);
            }
        }
    });

    let onclick = filtered(&props.on_select, {
        let lines = lines.clone();
        let clicked = clicked.clone();
        let cursor = cursor.clone();
        move |event: MouseEvent| {
            let is_copying = gloo::utils::window().get_selection().ok()?.is_some_and(|text| !text.is_collapsed());
            let op = closest_attribute(&event, "data-op").map(OpId);
            let value = closest_attribute(&event, "data-value").map(ValueId);
            clicked.replace(op.map(|op| (lines.clone(), op)));
            cursor.replace(op.and_then(|op| row_of(&lines, op)).map(|row| (lines.clone(), row)));
            (!is_copying).then(|| value.map(Selection::Value).or(op.map(Selection::Op)))
        }
    });
    let onkeydown = filtered(&props.on_select, {
        let lines = lines.clone();
        let scroller = scroller.clone();
        let cursor = cursor.clone();
        let definition = highlights.definition;
        move |event: KeyboardEvent| {
            let own = cursor.borrow().as_ref().filter(|(then, _)| *then == lines).map(|&(_, row)| row);
            let row = own.or_else(|| row_of(&lines, definition?));
            let has_modifier = event.ctrl_key() || event.meta_key() || event.alt_key();
            let (row, selection) = pick(&lines, row, &event.key()).filter(|_| !has_modifier)?;
            event.prevent_default();
            cursor.replace(Some((lines.clone(), row)));
            if let Selection::Op(op) = selection {
                clicked.replace(Some((lines.clone(), op)));
                reveal_rows(&scroller, row..row + 1);
            }
            Some(Some(selection))
        }
    });
    let onblur = move |_| drop(cursor.take());
    let onscroll = rows.onscroll.reform({
        let twin = props.twins.as_ref().map(|(_, twin)| twin.clone());
        move |event: Event| {
            let top = event.target_unchecked_into::<Element>().scroll_top();
            if let Some(twin) = twin.as_ref().and_then(NodeRef::cast::<Element>).filter(|it| it.scroll_top() != top) {
                twin.set_scroll_top(top);
            }
            event
        }
    });

    // The width is no custom property, since changing one of those restyles every row.
    html! {
        <div class="listing" ref={scroller} role="group" aria-label={&props.label} tabindex="0"
            {onclick} {onkeydown} {onblur} {onscroll}>
            <div class="rows" style={format!("{}; min-width: max(100%, {widest}ch + 62px)", rows.style)}>
                for index in rows.range { {row(index, &lines[index], highlights, props.text)} }
            </div>
        </div>
    }
}

fn row(index: usize, line: &Line, highlights: &Highlights, text: Option<TextKind>) -> Html {
    let running = highlights.is_running(line).then_some("running").or(highlights.is_at_odds(line).then_some("at-odds"));
    let lights = [line.op.and_then(|op| highlights.class(op)), running];
    let mentioned = highlights.value.filter(|&value| line.values.iter().any(|mention| mention.value == value));
    html! { <Row key={index} line={line.clone()} {lights} {mentioned} {text} /> }
}
