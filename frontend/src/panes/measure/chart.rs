//! The measured stages of the text in the editor, and below them those of earlier passes and earlier texts.

use super::numbers::format_milliseconds;
use super::row::{self, Scale};
use crate::runner::tasks::Work;
use crate::state::{Execute, Navigate};
use crate::store::Store;
use crate::timings::{Measurement, Variant};
use toyground_core::playground::Position;
use toyground_core::playground::SharedSort;
use yew::prelude::*;

struct Chart<'a> {
    store: &'a Store,
    scale: Scale,
    /// Of the text in the editor.
    version: Option<usize>,
    /// Of the pipeline on show.
    stages: Vec<String>,
}

pub fn chart(store: &Store) -> Option<Html> {
    let rows = store.series().map_or(&[][..], |series| &series.rows);
    let stages = store.stage_titles(store.stages().len());
    let chart = Chart { store, scale: Scale::of(rows), version: store.timed_version(), stages };
    let current: Vec<_> = store.distinct_stages().filter_map(|stage| chart.current_row(stage)).collect();
    if rows.is_empty() && current.is_empty() {
        return None;
    }
    let measured: Vec<_> = store.distinct_stages().filter_map(|stage| store.measurement(stage)).collect();
    let mut earlier: Vec<_> = rows.iter().filter(|row| !measured.contains(row)).collect();
    // The text in the editor first, and then the newest.
    earlier
        .shared_sort_by_key(|row| (Some(row.variant.version) != chart.version, std::cmp::Reverse(row.variant.version)));
    let groups = earlier.chunk_by(|a, b| a.variant.version == b.variant.version);
    Some(html! {
        <div class="chart" role="group" aria-label="Times and misses">
            <div class="chart-row chart-head"><span>{"Time of one run"}</span><span>{"Simulated misses"}</span></div>
            {current}
            {for groups.map(|rows| chart.earlier_rows(rows))}
            if !earlier.is_empty() {
                <button class="link" onclick={store.on(Execute::ForgetEarlier)}>
                    {"Forget the earlier rows"}
                </button>
            }
        </div>
    })
}

impl Chart<'_> {
    /// `None` unless the stage has been timed, or is about to be.
    fn current_row(&self, stage: usize) -> Option<Html> {
        let waits_for = |work| self.store.views.compiled.is_queued(stage, work);
        let measurement = self.store.measurement(stage).filter(|_| !waits_for(Work::Time));
        if measurement.is_none() && !waits_for(Work::Time) {
            return None;
        }
        let time = measurement.map(|it| row::time(it, &self.scale));
        let misses = measurement.filter(|_| !waits_for(Work::Simulate)).map(|it| row::misses(it, &self.scale));
        let go = self.store.on(Navigate::Go(Position::new(stage, None)));
        Some(html! {
            <div class="chart-row">
                <div class="chart-title">
                    <button class="link" onclick={go}>{&self.stages[stage]}</button>
                    {measurement.and_then(|it| self.comparison(it))}
                </div>
                {for [time, misses].map(|cell| cell.unwrap_or_else(|| row::note("…")))}
            </div>
        })
    }

    /// They are all of one version.
    fn earlier_rows(&self, rows: &[&Measurement]) -> Html {
        let heading = match rows[0].variant.version {
            version if Some(version) == self.version => "With earlier passes".into(),
            version => format!("Earlier text {}, not the one in the editor", version + 1),
        };
        html! {
            <div class="chart-earlier" role="group" aria-label={heading.clone()}>
                <div class="chart-head">{heading}</div>
                for measurement in rows {
                    <div class="chart-row">
                        <div class="chart-title">
                            <span title={measurement.variant.stages.join(", ")}>{self.title(&measurement.variant)}</span>
                            {self.comparison(measurement)}
                        </div>
                        {row::time(measurement, &self.scale)}
                        {row::misses(measurement, &self.scale)}
                    </div>
                }
            </div>
        }
    }

    fn comparison(&self, measurement: &Measurement) -> Option<Html> {
        let mut name = match measurement.baseline.as_ref().map(|baseline| &baseline.variant) {
            Some(other) if other.version == measurement.variant.version => self.title(other),
            Some(other) if Some(other.version) == self.version => format!("{} of the present text", self.title(other)),
            Some(other) => format!("{} of text {}", self.title(other), other.version + 1),
            None => String::new(),
        };
        if let Some(baseline) = &measurement.baseline
            && !self.store.series().is_some_and(|series| series.still_shows(baseline))
        {
            name += &format!(" when that took {}", format_milliseconds(baseline.quartiles.median));
        }
        row::comparison(measurement, &name)
    }

    /// Its own pass, after the first in which it differs from the pipeline on show.
    fn title(&self, variant: &Variant) -> String {
        let Some((own, before)) = variant.stages.split_last() else { return String::new() };
        match before.iter().enumerate().find(|&(index, stage)| self.stages.get(index) != Some(stage)) {
            Some((_, differing)) => format!("{differing} → {own}"),
            None => own.clone(),
        }
    }
}
