//! One row for each measured stage: a bar for its time, beside one for its misses.

use crate::runner::tasks::Answer;
use crate::state::{Action, Execute, Measurement};
use crate::store::Store;
use crate::widgets::prose;
use toyground_core::playground::{Position, Traffic};
use yew::prelude::*;

/// The lower quartile, the median and the upper quartile.
fn quartiles(measurement: &Measurement) -> Option<[f64; 3]> {
    let Answer::Timed(samples) = &**measurement.time.as_ref()? else { return None };
    let last = samples.len().checked_sub(1)?;
    Some([last / 4, last / 2, last - last / 4].map(|at| samples[at]))
}

fn traffic(measurement: &Measurement) -> Option<Traffic> {
    if let Answer::Simulated(traffic) = **measurement.traffic.as_ref()? { traffic } else { None }
}

/// Three digits, in the unit that suits them.
pub fn spell_milliseconds(milliseconds: f64) -> String {
    let (number, unit) = match milliseconds {
        1000.0.. => (milliseconds / 1e3, "s"),
        0.1.. => (milliseconds, "ms"),
        0.001.. => (milliseconds * 1e3, "µs"),
        _ => (milliseconds * 1e6, "ns"),
    };
    let decimals = usize::from(number < 100.0) + usize::from(number < 10.0);
    format!("{number:.decimals$} {unit}")
}

/// `1,234,567`
fn spell_count(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", spell_count(count / 1000), count % 1000) }
}

/// What the bars are drawn against.
struct Scale {
    longest: f64,
    most_misses: u64,
    /// The quartiles of the first row, with which the others are compared.
    baseline: Option<[f64; 3]>,
    is_busy: bool,
}

pub fn chart(store: &Store) -> Html {
    let all = store.measurements();
    let of_stage = |stage| all.iter().find(|it| it.pipeline == store.pipeline_to(stage)).map(|it| (stage, it));
    let current: Vec<_> = store.distinct_stages().filter_map(of_stage).collect();
    let is_earlier =
        |it: &&Measurement| it.time.is_some() && current.iter().all(|(_, other)| other.pipeline != it.pipeline);
    let earlier: Vec<_> = all.iter().rev().filter(is_earlier).collect();
    let scale = Scale {
        longest: all.iter().filter_map(quartiles).map(|times| times[2]).fold(f64::MIN_POSITIVE, f64::max),
        most_misses: all.iter().filter_map(traffic).map(|traffic| traffic.misses).fold(1, u64::max),
        baseline: current.first().and_then(|(_, first)| quartiles(first)),
        is_busy: store.next_task().is_some(),
    };
    let current_row = |(at, &(stage, measurement)): (usize, &(usize, &Measurement))| {
        let go = store.on(Action::Go(Position::new(stage, None)));
        row(html! { <button class="link" onclick={go}>{&measurement.title}</button> }, measurement, &scale, at > 0)
    };
    let earlier_row = |measurement: &&Measurement| {
        let passes = measurement.pipeline.replace("{}", "").replace(',', ", ");
        row(html! { <span title={passes}>{earlier_title(measurement, store)}</span> }, measurement, &scale, true)
    };
    html! {
        <div class="chart" role="group" aria-label="Times and misses">
            <div class="chart-row chart-head"><span>{"Time of one run"}</span><span>{"Simulated misses"}</span></div>
            {for current.iter().enumerate().map(current_row)}
            if !earlier.is_empty() {
                <div class="chart-row chart-head">
                    <span>{"With earlier passes"}</span>
                    <button class="link" onclick={store.on(Action::Execute(Execute::ForgetEarlier))}>{"Forget these"}</button>
                </div>
                <div class="chart-earlier">{for earlier.iter().map(earlier_row)}</div>
            }
        </div>
    }
}

/// Its own pass, after the first in which it differs from the pipeline on show.
fn earlier_title(measurement: &Measurement, store: &Store) -> String {
    let now = store.pipeline_to(store.stages().len());
    let mut pairs = measurement.pipeline.split("},").zip(now.split("},").chain(std::iter::repeat("")));
    let differing = pairs.find(|(then, now)| then.trim_end_matches('}') != now.trim_end_matches('}'));
    let differing = differing.map(|(then, _)| then.replace('{', " ").trim_end_matches(['}', ' ']).to_owned());
    differing
        .filter(|it| *it != measurement.title)
        .map_or(measurement.title.clone(), |it| format!("{it} → {}", measurement.title))
}

fn row(title: Html, measurement: &Measurement, scale: &Scale, is_compared: bool) -> Html {
    let note = |text: &str| html! { <span class="muted">{prose(text)}</span> };
    let waiting = || note(if scale.is_busy { "…" } else { "not measured" });
    let pair = quartiles(measurement).zip(scale.baseline).filter(|_| is_compared);
    let time = match (quartiles(measurement), measurement.time.as_deref()) {
        (Some([low, median, high]), _) => {
            let label = format!("middle half {} to {}", spell_milliseconds(low), spell_milliseconds(high));
            let whisker = [low, high].map(|time| time / scale.longest);
            bar("time", median / scale.longest, Some(whisker), spell_milliseconds(median), label)
        }
        (_, Some(Answer::Failed(problem))) => html! { <span class="bad">{prose(&problem.message)}</span> },
        _ => waiting(),
    };
    let misses = match (traffic(measurement), measurement.traffic.as_deref()) {
        (Some(traffic), _) if traffic.accesses() == 0 => note("no loads or stores"),
        (Some(traffic), _) => {
            let label = format!("in {} loads and stores", spell_count(traffic.accesses()));
            bar("misses", traffic.misses as f64 / scale.most_misses as f64, None, spell_count(traffic.misses), label)
        }
        (_, Some(Answer::Simulated(_))) if quartiles(measurement).is_some() => note("too large to simulate"),
        (_, Some(_)) => note("not simulated"),
        _ => waiting(),
    };
    html! {
        <div class="chart-row">
            <div class="chart-title">{title}{pair.map(comparison)}</div>
            {time}{misses}
        </div>
    }
}

/// Where the middle halves overlap, a difference may be noise.
fn comparison(([low, median, high], first): ([f64; 3], [f64; 3])) -> Html {
    let (class, text) = match first[1] / median {
        speedup @ 1.1.. if high < first[0] => ("good", format!("{speedup:.1}× as fast")),
        speedup @ ..0.91 if low > first[2] => ("bad", format!("{:.1}× as slow", 1.0 / speedup)),
        _ => ("muted", "no clear difference".into()),
    };
    html! { <span {class} title="Compared with the first row">{text}</span> }
}

/// Lengths are fractions of the full width.
fn bar(class: &'static str, length: f64, whisker: Option<[f64; 2]>, value: String, label: String) -> Html {
    let x = |fraction: f64| (fraction * 100.0).max(0.8);
    let whisker = whisker.map(|[low, high]| format!("M{0:.1} 3v6M{0:.1} 6H{1:.1}M{1:.1} 3v6", x(low), x(high)));
    html! {
        <div class={classes!("chart-bar", class)} title={label.clone()}>
            <svg viewBox="0 0 100 12" preserveAspectRatio="none" role="img" aria-label={format!("{value}, {label}")}>
                <rect class="track" width="100" height="12" />
                <rect class="length" width={format!("{:.1}", x(length))} height="12" />
                {whisker.map(|d| html! { <path {d} /> })}
            </svg>
            <span aria-hidden="true">{value}</span>
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_spelled_for_reading() {
        let times = [1234.0, 68.04, 0.25, 0.0123, 0.000_05].map(spell_milliseconds);
        assert_eq!(times, ["1.23 s", "68.0 ms", "0.25 ms", "12.3 µs", "50.0 ns"]);
        assert_eq!([999, 1_002_030].map(spell_count), ["999", "1,002,030"]);
    }
}
