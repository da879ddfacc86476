//! One buffer, drawn. Each slice is an SVG in which a cell is one unit.

use crate::state::{Action, Watch};
use crate::store::{Store, filtered};
use toyground_core::playground::{Area, BufferView, CellId, SliceView};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

const SMALLEST_TYPE: f64 = 9.0;
const LARGEST_TYPE: f64 = 16.0;
const MOST_DIGITS: usize = 7;

/// `cell` is the side of a cell, in pixels.
pub fn buffer(index: usize, buffer: &BufferView, cell: usize, store: &Store) -> Html {
    let sizes: Vec<_> = buffer.shape.iter().map(i64::to_string).collect();
    let shape = if sizes.is_empty() { "scalar".into() } else { sizes.join("×") };
    let [rows, columns] = buffer.scale;
    let accesses = buffer.accesses.join(" · ");
    html! {
        <figure class={classes!("buffer", buffer.is_written.then_some("written"))}
            aria-label={format!("Buffer {}", buffer.name)}>
            <figcaption>
                <b>{&buffer.name}</b>{" "}{shape}
                if rows * columns > 1 { <span class="muted">{format!(" · a cell is {rows}×{columns}")}</span> }
            </figcaption>
            <div class="slices">
                for it in &buffer.slices {
                    <div>
                        if !it.label.is_empty() { <p class="slice-label">{&it.label}</p> }
                        {slice(index, buffer, it, cell, store)}
                    </div>
                }
            </div>
            <p class="accesses" title={accesses.clone()}>{accesses}</p>
            for caption in &buffer.subviews { <p class="subview-caption">{caption}</p> }
        </figure>
    }
}

fn slice(index: usize, buffer: &BufferView, slice: &SliceView, cell: usize, store: &Store) -> Html {
    let rows = buffer.rows;
    let columns = buffer.columns;
    let first = slice.first_cell;
    let picked = store.picked_cell.filter(|cell| cell.buffer == index).and_then(|cell| cell.number.checked_sub(first));
    let picked = picked.filter(|&cell| cell < rows * columns).map(|cell| [cell / columns, cell % columns]);
    let pick = store.dispatch.reform(move |place: Option<[usize; 2]>| {
        let number = |[row, column]: [usize; 2]| first + row.min(rows - 1) * columns + column.min(columns - 1);
        Action::Watch(Watch::PickCell(place.map(|place| CellId { buffer: index, number: number(place) })))
    });
    let onclick = filtered(&pick, move |event: MouseEvent| {
        let area = event.target()?.dyn_into::<Element>().ok()?.get_bounding_client_rect();
        let row = (f64::from(event.client_y()) - area.top()) / area.height() * rows as f64;
        let column = (f64::from(event.client_x()) - area.left()) / area.width() * columns as f64;
        Some(Some([row as usize, column as usize]).filter(|&place| Some(place) != picked))
    });
    let onkeydown = filtered(&pick, move |event: KeyboardEvent| {
        let [row, column] = picked.unwrap_or_default();
        let place = match event.key().as_str() {
            "Escape" => picked.map(|_| None)?,
            "ArrowLeft" => Some([row, column.saturating_sub(1)]),
            "ArrowRight" => Some([row, picked.map_or(0, |_| column + 1)]),
            "ArrowUp" => Some([row.saturating_sub(1), column]),
            "ArrowDown" => Some([picked.map_or(0, |_| row + 1), column]),
            _ => return None,
        };
        event.prevent_default();
        Some(place)
    });

    let lines = |across: &[f32], down: &[f32]| -> String {
        let across = across.iter().map(|y| format!("M0 {y}H{columns}"));
        across.chain(down.iter().map(|x| format!("M{x} 0V{rows}"))).collect()
    };
    let between = |count: usize| -> Vec<_> { (1..count).map(|at| at as f32).collect() };
    let (updates, reads): (Vec<_>, Vec<_>) = slice.reads.iter().partition(|read| slice.writes.contains(read));
    let numbers = numbers(&slice.numbers, cell);
    html! {
        <div class={classes!("cells", numbers.is_some().then_some("numbered"))} role="application" tabindex="0" style={format!("--across: {columns}; --down: {rows}")}
            aria-label={format!("Cells of {}{}: pick one with the arrow keys", buffer.name, slice.label)}
            {onclick} {onkeydown}>
            <svg viewBox={format!("0 0 {columns} {rows}")} preserveAspectRatio="none" aria-hidden="true">
                <path class="done" d={outlines(&slice.done)} />
                <path class="cell-lines" d={lines(&between(rows), &between(columns))} />
                for area in &slice.subviews { <path class="subview" d={outline(area)} /> }
                <path class="done-strokes" d={slice.done.iter().map(strokes).collect::<String>()} />
                <path class="tile-borders" d={lines(&buffer.row_borders, &buffer.column_borders)} />
                <path class="frame" d={format!("M0 0H{columns}V{rows}H0Z")} />
                <path class="subview-outline" d={outlines(&slice.subviews)} />
                <path class="write" d={outlines(&slice.writes)} />
                <path class="read" d={discs(&reads, 0.42)} />
                <path class="read and-written" d={discs(&updates, 0.28)} />
                if let Some([row, column]) = picked { <path class="picked" d={format!("M{column} {row}h1v1h-1Z")} /> }
            </svg>
            {numbers}
        </div>
    }
}

/// With no room for three digits, there are none.
fn numbers(numbers: &[String], cell: usize) -> Option<Html> {
    let size =
        |letters: usize| ((cell as f64 * 0.85) / (0.6 * letters as f64)).min(cell as f64 * 0.45).min(LARGEST_TYPE);
    let room = (3..=MOST_DIGITS).rfind(|&letters| size(letters) >= SMALLEST_TYPE).filter(|_| !numbers.is_empty())?;
    let numbers: Vec<_> = numbers.iter().map(|number| rounded(number, room)).collect();
    let longest = numbers.iter().map(|number| number.chars().count()).fold(3, usize::max);
    let style = format!("font-size: {:.1}px", size(longest));
    Some(html! { <div class="numbers" {style}>for number in numbers { <span>{number}</span> }</div> })
}

/// With as many decimals as fit. An ellipsis if nothing of it would be left, or its whole part is too long.
fn rounded(number: &str, letters: usize) -> String {
    if number.len() <= letters {
        return number.into();
    }
    let value: f64 = number.parse().unwrap_or(f64::INFINITY);
    let short = (0..letters).rev().map(|decimals| format!("{value:.decimals$}")).find(|short| short.len() <= letters);
    short.filter(|short| short.contains(|digit| matches!(digit, '1'..='9'))).unwrap_or("…".into())
}

pub(super) fn outline(Area { top, left, height, width }: &Area) -> String {
    format!("M{left} {top}h{width}v{height}h-{width}Z")
}

pub(super) fn outlines(areas: &[Area]) -> String {
    areas.iter().map(outline).collect()
}

fn discs(cells: &[&Area], radius: f32) -> String {
    let half = |across: f32| format!("a{radius} {radius} 0 1 0 {across} 0");
    let disc = |it: &&Area| {
        format!("M{} {}{}{}", it.left + 0.5 - radius, it.top + 0.5, half(2.0 * radius), half(-2.0 * radius))
    };
    cells.iter().map(disc).collect()
}

/// A slash through each cell of a run.
fn strokes(run: &Area) -> String {
    format!("M{} {}{}", run.left, run.top, "m.3 .7l.4-.4m.3-.3".repeat(run.width as usize))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_rounded_to_its_cell_but_never_cut() {
        let numbers = ["12", "-3.66667", "3703.33", "123456", "1e-07", "0x1000"];
        assert_eq!(numbers.map(|number| rounded(number, 4)), ["12", "-3.7", "3703", "…", "…", "…"]);
    }
}
