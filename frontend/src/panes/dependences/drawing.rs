//! The iteration space as SVG: a dot for each iteration, and an arrow to each one that must wait for it.

use crate::widgets::{counted, prose};
use toyground_core::playground::IterationSpace;
use yew::prelude::*;

/// From one dot to the next.
const PITCH: f64 = 56.0;
const RADIUS: f64 = 14.0;
const HEAD: f64 = 8.0;
const LETTER_WIDTH: f64 = 9.6;
/// A small space is drawn at most this much larger than its own size.
const MOST_ZOOM: f64 = 2.2;

type Point = [f64; 2];

pub fn drawing(space: &IterationSpace) -> Html {
    let rows = &space.rows[1..];
    let columns = &space.columns[1..];
    // Two nests lie further apart, to leave room for the arrows between them.
    let row_pitch = if space.rows[0].is_empty() { 2.0 * PITCH } else { PITCH };
    let at = |row: usize, column: usize| [column as f64 * PITCH, row as f64 * row_pitch];
    let dot = |index: usize| at(space.dots[index][0], space.dots[index][1]);
    let widest =
        |labels: &[String]| labels.iter().map(|it| it.chars().count()).max().unwrap_or(0) as f64 * LETTER_WIDTH;
    let tick_x = -0.55 * PITCH;
    let tick_y = -0.6 * PITCH;
    let name_x = tick_x - widest(rows) - 12.0;
    let [left, top] = [name_x - widest(&space.rows[..1]) - 6.0, tick_y - 30.0];
    let [right, bottom] = at(rows.len() - 1, columns.len() - 1);
    let [width, height] = [right + 0.6 * PITCH - left, bottom + 0.55 * PITCH - top];
    let broken = space.arrows.iter().filter(|arrow| arrow.2).count();
    let label = format!(
        "{} and {}, of which {broken} broken",
        counted(space.dots.len(), "iteration"),
        counted(space.arrows.len(), "arrow")
    );
    html! {
        <figure class="space">
            <svg viewBox={format!("{left} {top} {width} {height}")} role="img" aria-label={label}
                style={format!("max-height: {:.0}px", height * MOST_ZOOM)}>
                for &[top, left, bottom, right] in &space.groups { {group(at(top, left), at(bottom, right))} }
                {text("axis", [right / 2.0, tick_y - 18.0], &space.columns[0])}
                {text("axis side", [name_x, bottom / 2.0], &space.rows[0])}
                for (column, label) in columns.iter().enumerate() { {text("tick", [at(0, column)[0], tick_y], label)} }
                for (row, label) in rows.iter().enumerate() { {text("tick side", [tick_x, at(row, 0)[1]], label)} }
                for wanted in [false, true] {
                    for &(from, to, _) in space.arrows.iter().filter(|arrow| arrow.2 == wanted) {
                        {arrow(dot(from), dot(to), wanted, skips_dots(space.dots[from], space.dots[to]))}
                    }
                }
                for &[row, column, number] in &space.dots { {iteration(at(row, column), number)} }
            </svg>
            <figcaption>
                <p>{prose(&space.caption)}</p>
                for (is_broken, meaning) in [(false, "must run before"), (true, "broken by the new order")] {
                    if space.arrows.iter().any(|arrow| arrow.2 == is_broken) {
                        <span>
                            <svg viewBox="10 -8 42 16" aria-hidden="true">{arrow([0.0, 0.0], [64.0, 0.0], is_broken, false)}</svg>
                            {meaning}
                        </span>
                    }
                }
            </figcaption>
        </figure>
    }
}

fn text(class: &'static str, [x, y]: Point, label: &str) -> Html {
    html! { <text {class} x={x.to_string()} y={y.to_string()}>{label}</text> }
}

fn iteration(at @ [x, y]: Point, number: usize) -> Html {
    html! { <><circle cx={x.to_string()} cy={y.to_string()} r={RADIUS.to_string()} />{text("number", at, &number.to_string())}</> }
}

fn group([left, top]: Point, [right, bottom]: Point) -> Html {
    let margin = 0.4 * PITCH;
    let [x, y, width, height] = [left - margin, top - margin, right - left + 2.0 * margin, bottom - top + 2.0 * margin]
        .map(|it| it.to_string());
    html! { <rect {x} {y} {width} {height} rx="10" /> }
}

/// Whether a straight line between the two would run through a third.
fn skips_dots(from: [usize; 3], to: [usize; 3]) -> bool {
    let [down, across] = [0, 1].map(|axis| from[axis].abs_diff(to[axis]));
    (2..=down.max(across)).any(|parts| down % parts == 0 && across % parts == 0)
}

/// A broken one is dashed and bold, so that it differs by more than colour.
fn arrow(from: Point, to: Point, is_broken: bool, is_bowed: bool) -> Html {
    let towards = |from: Point, to: Point, length: f64| {
        let distance = (to[0] - from[0]).hypot(to[1] - from[1]);
        [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * length / distance)
    };
    let beside =
        |at: Point, along: Point, length| towards(at, [at[0] + along[1] - at[1], at[1] - along[0] + at[0]], length);
    let middle = [0, 1].map(|axis| f64::midpoint(from[axis], to[axis]));
    let pull = beside(middle, to, if is_bowed { 0.7 * PITCH } else { 0.0 });
    let start = towards(from, pull, RADIUS + 1.0);
    let tip = towards(to, pull, RADIUS + 2.0);
    let neck = towards(tip, pull, HEAD);
    let show = |[x, y]: Point| format!("{x:.1} {y:.1}");
    let [left, right] = [1.0, -1.0].map(|side| show(beside(neck, tip, side * HEAD / 2.2)));
    html! {
        <g class={classes!("arrow", is_broken.then_some("broken"))}>
            <path class="shaft" d={format!("M{}Q{} {}", show(start), show(pull), show(neck))} />
            <path class="tip" d={format!("M{}L{left} {right}Z", show(tip))} />
        </g>
    }
}
