//! Which sizes to sweep, and the chart of the sweep: bars for one size, a heat map for two.

use super::numbers::format_milliseconds;
use super::row::{self, note};
use super::{frame, stale_mark};
use crate::runner::tasks::Trial;
use crate::state::{Race, RaceJob, Sweep, SweptPoint};
use crate::store::Store;
use crate::widgets::prose;
use toyground_core::playground::Size;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

pub fn sweep(store: &Store) -> Html {
    let sizes = store.document.program.sizes();
    let error = store.sweep_plan().err();
    let button = html! {
        <button class="button primary" disabled={error.is_some()} onclick={store.on(Race::Sweep)}>{"Start the sweep"}</button>
    };
    let body = html! {
        <>
            if sizes.is_empty() {
                <p class="muted">{prose(
                    "A sweep times the program with each of several sizes. It has none yet: run a script with `tile_sizes`, \
                     or add the pass `linalg-tile` with `tile-sizes`."
                )}</p>
            } else {
                <div class="sweep-axes">{axis(store, &sizes, 0)}{axis(store, &sizes, 1)}</div>
                {error.map(|error| html! { <p class="field-error" role="alert">{prose(&error)}</p> })}
            }
            {store.execution.racing.sweep.as_ref().map(|sweep| results(store, sweep))}
        </>
    };
    frame(store, button, body)
}

fn axis(store: &Store, sizes: &[Size], axis: usize) -> Html {
    let swept = store.swept_sizes(sizes.len());
    let name = ["First size", "Second size"][axis];
    let onchange = store.dispatch.reform(move |event: Event| {
        Race::Vary(axis, event.target_unchecked_into::<HtmlSelectElement>().value().parse().ok()).into()
    });
    let oninput = store.dispatch.reform(move |event: InputEvent| {
        Race::SetValues(axis, event.target_unchecked_into::<HtmlInputElement>().value()).into()
    });
    // A new one for each list, as the browser keeps a choice that it was not given.
    let key = format!("{} {:?}", sizes.len(), swept[0].filter(|_| axis == 1));
    html! {
        <div>
            <select {key} aria-label={name} {onchange}>
                if axis == 1 { <option value="" selected={swept[1].is_none()}>{"No second size"}</option> }
                for (index, size) in sizes.iter().enumerate().filter(|&(index, _)| axis == 0 || Some(index) != swept[0]) {
                    <option value={index.to_string()} selected={swept[axis] == Some(index)}>{&size.name}</option>
                }
            </select>
            <input key="values" type="text" spellcheck="false" aria-label={format!("{name}: values")} disabled={swept[axis].is_none()}
                value={store.execution.racing.axes[axis].values.clone()} {oninput} />
        </div>
    }
}

fn results(store: &Store, sweep: &Sweep) -> Html {
    let position = store.sweep_position();
    let (done, count) = (sweep.points.len(), sweep.point_count());
    let is_running = store.execution.racing.job() == Some(RaceJob::Sweep);
    let chart = match &sweep.baseline {
        Some(Ok(baseline)) => Some(Chart::new(store, sweep, baseline, position.as_deref())),
        _ => None,
    };
    let status = match &sweep.baseline {
        _ if position.is_none() => {
            html! { <>{stale_mark()}{note(" More than the swept sizes has changed since this sweep.")}</> }
        }
        Some(Err(why)) => {
            html! { <span class="bad">{prose(&format!("The program does not run as it is: {why}"))}</span> }
        }
        _ if is_running => note(&format!("Timing point {} of {count}…", done + 1)),
        _ => html! {
            <>
                if done < count { {format!("Stopped after {done} of {count} points. ")} }
                {chart.as_ref().and_then(Chart::fastest)}
            </>
        },
    };
    let failure = |(point, outcome): (usize, &Result<_, String>)| {
        let text = format!("{}: {}", label(&sweep.values_at(point)), outcome.as_ref().err()?);
        Some(html! { <p class="bad">{prose(&text)}</p> })
    };
    html! {
        <>
            <div class="race-verdict">
                if is_running { <progress aria-label="Sweep" max={count.to_string()} value={done.to_string()} /> }
                <span aria-live="polite">{status}</span>
            </div>
            <div class={classes!(position.is_none().then_some("outdated"))}>
                {chart.as_ref().map(Chart::draw)}
                {chart.as_ref().and_then(Chart::in_editor)}
                {for sweep.points.iter().enumerate().filter_map(failure)}
            </div>
        </>
    }
}

/// `8 × 16`
fn label(values: &[u32]) -> String {
    values.iter().map(u32::to_string).collect::<Vec<_>>().join(" × ")
}

struct Chart<'a> {
    store: &'a Store,
    sweep: &'a Sweep,
    baseline: &'a Trial,
    /// The sizes in the editor, unless the sweep is stale.
    position: Option<&'a [u32]>,
    /// The points that have a time, the fastest first.
    ranking: Vec<(usize, SweptPoint)>,
}

impl<'a> Chart<'a> {
    fn new(store: &'a Store, sweep: &'a Sweep, baseline: &'a Trial, position: Option<&'a [u32]>) -> Self {
        let mut ranking: Vec<(usize, SweptPoint)> = Vec::new();
        for (point, outcome) in sweep.points.iter().enumerate() {
            if let Ok(timed) = outcome {
                ranking.insert(
                    ranking.partition_point(|(_, other)| other.time.median <= timed.time.median),
                    (point, *timed),
                );
            }
        }
        Chart { store, sweep, baseline, position, ranking }
    }

    fn comparison(&self, timed: SweptPoint) -> (&'static str, String) {
        let (class, words) = row::compare(timed.speedup);
        let sizes: Vec<_> = self.sweep.sizes.iter().map(|swept| swept.size.value).collect();
        (class, format!("{words} the baseline {}", label(&sizes)))
    }

    fn fastest(&self) -> Option<Html> {
        let &(point, timed) = self.ranking.first()?;
        let (class, words) = self.comparison(timed);
        let checked = match self.baseline.output.is_empty() {
            true => "Nothing is printed to check.",
            false if self.ranking.len() == self.sweep.points.len() => "Same output at every point.",
            false => "Some points failed.",
        };
        let rest = format!(", which took {}. {checked}", format_milliseconds(self.baseline.quartiles.median));
        Some(
            html! { <>{format!("Fastest is {}: ", label(&self.sweep.values_at(point)))}<b {class}>{words}</b>{rest}</> },
        )
    }

    /// A tooltip has the same, but only for a mouse.
    fn in_editor(&self) -> Option<Html> {
        let position = self.position?;
        let &(_, timed) = self.ranking.iter().find(|(point, _)| self.sweep.values_at(*point) == position)?;
        let (class, words) = self.comparison(timed);
        Some(html! { <p>{format!("In the editor is {}: ", label(position))}<span {class}>{words}</span>{"."}</p> })
    }

    fn draw(&self) -> Html {
        let rows = &self.sweep.sizes[0];
        let columns = self.sweep.sizes.get(1);
        let width = columns.map_or(1, |columns| columns.values.len());
        let caption = match columns {
            Some(columns) => {
                format!("Down: {}. Across: {}. The stronger the colour, the faster.", rows.size.name, columns.size.name)
            }
            None => format!("Time of one run, by {}.", rows.size.name),
        };
        html! {
            <table class={classes!("sweep", columns.map(|_| "heat-map"))} aria-label="Times of the sweep">
                <caption class="muted">{caption}{" Times are scaled to the baseline's."}</caption>
                if let Some(columns) = columns {
                    <tr><td />for value in &columns.values { <th scope="col">{value}</th> }</tr>
                }
                for (row, value) in rows.values.iter().enumerate() {
                    <tr>
                        <th scope="row">{value}</th>
                        for column in 0..width { <td>{self.point(row * width + column, columns.is_some())}</td> }
                    </tr>
                }
            </table>
        }
    }

    fn point(&self, point: usize, is_cell: bool) -> Option<Html> {
        let values = self.sweep.values_at(point);
        let (face, said, heat) = match self.sweep.points.get(point)? {
            Err(why) => (html! { <span class="bad">{"failed"}</span> }, format!("failed: {why}"), 0.0),
            &Ok(timed @ SweptPoint { time, .. }) => {
                let [fastest, slowest] = [self.ranking.first()?.1.time, self.ranking.last()?.1.time];
                let text = format_milliseconds(time.median);
                // Differences within a half are kept faint, as much of them is noise.
                let range = (slowest.median / fastest.median).max(1.5);
                let heat = (slowest.median / time.median).ln() / range.ln();
                let face = if is_cell { html!({ &text }) } else { row::time_bar(time, slowest.upper) };
                (face, format!("{text}, {}", self.comparison(timed).1), heat)
            }
        };
        let name = format!("{}: {said}", label(&values));
        Some(html! {
            <button aria-label={name.clone()} title={format!("{name}. Click to put it in the editor")}
                aria-current={(self.position == Some(&values)).then_some("true")} disabled={self.position.is_none()}
                style={format!("--heat: {heat:.2}")} onclick={self.store.on(Race::UsePoint(point))}>
                {face}
            </button>
        })
    }
}
