//! One measured stage: a bar for its time, beside one for its misses, and how it compares with its baseline.

use super::numbers::format_milliseconds;
use crate::runner::tasks::{Quartiles, Speedup};
use crate::timings::{Measurement, Misses};
use crate::widgets::{grouped, prose};
use toyground_core::playground::Traffic;
use yew::prelude::*;

/// What the bars are drawn against.
pub struct Scale {
    longest: f64,
    most_misses: u64,
}

impl Scale {
    pub fn of(rows: &[Measurement]) -> Scale {
        let mut scale = Scale { longest: f64::MIN_POSITIVE, most_misses: 1 };
        for row in rows {
            if let Ok(timing) = &row.timing {
                scale.longest = scale.longest.max(timing.quartiles.upper);
            }
            if let Misses::Counted(traffic) = row.misses {
                scale.most_misses = scale.most_misses.max(traffic.misses);
            }
        }
        scale
    }
}

pub fn note(text: &str) -> Html {
    html! { <span class="muted">{text}</span> }
}

pub fn time(measurement: &Measurement, scale: &Scale) -> Html {
    match &measurement.timing {
        Ok(timing) => time_bar(timing.quartiles, scale.longest),
        Err(why) => html! { <span class="bad">{prose(why)}</span> },
    }
}

pub fn time_bar(Quartiles { lower, median, upper }: Quartiles, longest: f64) -> Html {
    let label = format!("middle half {} to {}", format_milliseconds(lower), format_milliseconds(upper));
    let whisker = [lower, upper].map(|time| time / longest);
    bar("time", median / longest, Some(whisker), format_milliseconds(median), label)
}

pub fn misses_bar(traffic: Traffic, most: u64) -> Html {
    if traffic.accesses() == 0 {
        return note("no loads or stores");
    }
    let label = format!("in {} loads and stores", grouped(traffic.accesses()));
    bar("misses", traffic.misses as f64 / most as f64, None, grouped(traffic.misses), label)
}

pub fn misses(measurement: &Measurement, scale: &Scale) -> Html {
    match measurement.misses {
        Misses::Counted(traffic) => misses_bar(traffic, scale.most_misses),
        Misses::TooLarge if measurement.timing.is_ok() => note("too large to simulate"),
        Misses::TooLarge | Misses::NotSimulated => note("not simulated"),
    }
}

/// `baseline_name` is that of the measurement's baseline.
pub fn comparison(measurement: &Measurement, baseline_name: &str) -> Option<Html> {
    let timing = measurement.timing.as_ref().ok()?;
    let (class, text, hint) = match &measurement.baseline {
        _ if timing.right_output.is_none() => {
            ("bad", "wrong output".into(), "It prints something else, so its time is not compared".into())
        }
        None => ("muted", "baseline".into(), "Later rows that print the same are compared with this one".into()),
        Some(baseline) => {
            let (class, words) = compare(baseline.speedup?);
            let hint =
                format!("That took {}, timed in turns with this row", format_milliseconds(baseline.quartiles.median));
            (class, format!("{words} {baseline_name}"), hint)
        }
    };
    Some(html! { <span class={classes!("comparison", class)} title={hint}>{text}</span> })
}

/// A class, and the words before the baseline's name.
pub fn compare(Speedup { ratio, is_clear }: Speedup) -> (&'static str, String) {
    match ratio {
        _ if !is_clear => ("muted", "no clear difference from".into()),
        1.0.. => ("good", format!("{ratio:.1}× as fast as")),
        _ => ("bad", format!("{:.1}× as slow as", 1.0 / ratio)),
    }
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
