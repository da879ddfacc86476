//! Lines of IR, with their changes, in which an op or a value can be picked.

mod highlights;
mod keys;
mod lines;
mod notes;
mod plan;
mod row;
mod visit;

pub use highlights::{Highlights, part_class, parts_of};
pub use lines::Lines;

use super::{Rows, columns_in, use_size, use_visible_rows};
use crate::store::filtered;
use notes::Notes;
use plan::{Plan, unchanged_runs};
use row::Row;
use std::ops::Range;
use toyground_core::playground::*;
use visit::Visit;
use yew::prelude::*;

/// Stands in until the listing has been measured.
const USUAL_SIZE: [i32; 2] = [560, 400];
/// In pixels: a gutter without its digits, each of those, and the margin to the right of a line.
const GUTTER: i32 = 21;
const DIGIT: i32 = 7;
const MARGIN: i32 = 6;
/// Of a column of live ranges, as in the style sheet.
const BAR: i32 = 9;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: AttrValue,
    pub lines: Lines,
    pub highlights: Highlights,
    /// They stand after their lines, on the right side of a comparison.
    #[prop_or_default]
    pub notes: Vec<LineNote>,
    /// For the left side of a comparison.
    #[prop_or_default]
    pub other_highlights: Highlights,
    pub on_select: Callback<Option<Selection>>,
    /// Scroll to the change, rather than to the selection.
    #[prop_or_default]
    pub follows_changes: bool,
    /// The change that the learner has gone to, in place of the first.
    #[prop_or_default]
    pub change: Option<usize>,
    /// The ops of another listing's current change, to which this one follows.
    #[prop_or_default]
    pub followed: Vec<OpId>,
    /// Counts the learner's moves. After each, the listing scrolls back to where it should be.
    #[prop_or_default]
    pub moves: u32,
    /// The language of the lines, if it is not MLIR.
    #[prop_or_default]
    pub text: Option<TextKind>,
}

#[component]
pub fn Listing(props: &Props) -> Html {
    let Props { lines, highlights, .. } = props;
    let sides = lines.sides();
    let scroller = use_node_ref();
    let size @ [width, height] = use_size(&scroller).unwrap_or(USUAL_SIZE);
    let gutter = GUTTER + DIGIT * (lines.len().max(10).ilog10() as i32 + 1);
    let bars = BAR * lines.facts().map_or(0, |facts| facts.bar_columns as i32);
    let columns = columns_in(width / sides.len() as i32 - gutter - bars - MARGIN);
    let visit = use_memo(lines.clone(), |_| std::cell::RefCell::new(Visit::default()));
    let redraw = use_force_update();

    let changes = lines.changes().filter(|changes| !changes.rows.is_empty());
    let followed = use_memo((lines.clone(), props.followed.clone()), |(lines, ops)| rows_with(lines, ops));
    let own = changes.and_then(|changes| changes.rows.get(props.change.unwrap_or(changes.first)));
    let current = (*followed).clone().or(own.cloned());
    let selected = highlights.target(lines).or_else(|| props.other_highlights.target(sides[0]));
    let target = if props.follows_changes { current.clone().or(selected) } else { selected.or(current.clone()) };
    let is_clicked = visit.borrow().clicked.is_some_and(|op| highlights.ops.contains(&op));
    let holds_still = is_clicked && !props.follows_changes && !highlights.running_leads;
    // After an edit, the listing would otherwise jump to the changes, and then back to the ops at work.
    let target = target.filter(|_| props.follows_changes || !highlights.awaits_running);

    let folds = use_memo((lines.clone(), lines.len() > Rows::lines_in(height)), |(lines, overflows)| {
        if *overflows { unchanged_runs(&lines.sides()) } else { Vec::new() }
    });
    let wanted = target.clone().filter(|_| !holds_still).into_iter().chain(visit.borrow().cursor.map(|it| it..it + 1));
    for wanted in wanted.collect::<Vec<_>>() {
        let hiding = folds.iter().filter(|fold| fold.start < wanted.end && wanted.start < fold.end);
        visit.borrow_mut().opened.folds.extend(hiding.map(|fold| fold.start));
    }
    let opened = visit.borrow().opened.clone();
    let notes = use_memo((lines.clone(), props.notes.clone()), |(lines, notes)| Notes::new(lines, notes));
    let plan = use_memo((lines.clone(), notes.clone(), folds.len(), opened.clone(), columns), |_| {
        Plan::new(&sides, &notes, &folds, &opened, columns)
    });
    let visible = use_visible_rows(&plan.rows);

    // All that a rewrite did is shown, if it fits.
    let all_changes = changes.map(|it| it.rows[0].start..it.rows[it.rows.len() - 1].end).filter(|all| {
        target == current
            && followed.is_none()
            && props.change.is_none()
            && plan.rows.lines(plan.rows_of(all)) < Rows::lines_in(height)
    });
    let revealed = use_mut_ref(|| None);
    use_effect_with(
        (lines.clone(), props.moves, size, target.map(|it| all_changes.unwrap_or(it)), highlights.is_empty()),
        {
            let scroller = scroller.clone();
            let plan = plan.clone();
            move |(lines, moves, size, target, nothing_is_lit)| {
                let occasion = Some((lines.clone(), *moves, *size));
                let is_new = target.is_some() && revealed.replace(occasion.clone()) != occasion;
                // Clearing the selection is no reason to scroll.
                if let Some(target) = target.as_ref().filter(|_| !holds_still && (is_new || !nothing_is_lit)) {
                    plan.rows.reveal(&scroller, plan.rows_of(target));
                } else if lines.is_empty() {
                    plan.rows.reveal(&scroller, 0..0);
                }
            }
        },
    );
    let cursor = visit.borrow().cursor;
    use_effect_with(cursor, {
        let scroller = scroller.clone();
        let plan = plan.clone();
        move |cursor| cursor.iter().for_each(|&line| plan.rows.reveal(&scroller, plan.rows_of(&(line..line + 1))))
    });

    let onclick = filtered(&props.on_select, {
        let lines = lines.clone();
        let visit = visit.clone();
        let redraw = redraw.clone();
        move |event: MouseEvent| {
            let selection = visit.borrow_mut().click(&event, &lines);
            redraw.force_update();
            selection
        }
    });
    let onkeydown = filtered(&props.on_select, {
        let lines = lines.clone();
        let visit = visit.clone();
        let definition = highlights.definition;
        move |event: KeyboardEvent| {
            let selection = visit.borrow_mut().key(&event, &lines, definition);
            redraw.force_update();
            selection.map(Some)
        }
    });
    let onblur = move |_| visit.borrow_mut().leave();

    // The only change of a diff stands out by itself.
    let marked = current.filter(|_| {
        (matches!(lines, Lines::Loops(_)) || lines.facts().is_some()) && props.follows_changes || props.change.is_some()
    });
    let row = |side: usize, row: usize| {
        let Range { start: index, end } = plan.entries[row];
        if end > index + 1 {
            return fold(index, end - index);
        }
        let line = opened.line(sides[side], index).into_owned();
        let highlights = if side + 1 == sides.len() { highlights } else { &props.other_highlights };
        let notes = if side + 1 == sides.len() { notes.of_line(index).to_vec() } else { Vec::new() };
        let lights = highlights.of_line(&line);
        let mentioned = highlights.mentioned(&line);
        let buffers = highlights.buffers(&line);
        let is_current = marked.as_ref().is_some_and(|lines| lines.contains(&index));
        let height = plan.rows.lines(row..row + 1);
        html! { <Row key={index} {index} {line} {notes} {columns} {height} {lights} {is_current} {mentioned} {buffers} text={props.text} /> }
    };
    html! {
        <div class="listing" ref={scroller} role="group" aria-label={&props.label} tabindex="0"
            {onclick} {onkeydown} {onblur} onscroll={visible.onscroll}>
            <div class="rows sides" style={format!("{}; --gutter: {gutter}px; --bars: {bars}px", visible.style)}>
                for side in 0..sides.len() {
                    <div class="side">{for visible.range.clone().map(|index| row(side, index))}</div>
                }
            </div>
        </div>
    }
}

/// The first run of lines that have one of the ops.
fn rows_with(lines: &[Line], ops: &[OpId]) -> Option<Range<usize>> {
    let belongs = |line: &Line| line.op.is_some_and(|op| ops.contains(&op));
    let start = lines.iter().take(if ops.is_empty() { 0 } else { lines.len() }).position(belongs)?;
    Some(start..start + lines[start..].iter().take_while(|line| belongs(line)).count())
}

fn fold(first: usize, count: usize) -> Html {
    html! {
        <div key={format!("fold {first}")} class="folded-lines" data-fold={first.to_string()} title="Show them">
            {format!("{count} unchanged lines")}
        </div>
    }
}
