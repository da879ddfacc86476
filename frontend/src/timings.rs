//! What Measure has found. It outlasts edits, changes of the passes and a reload, so that one attempt can be set beside
//! another.
//!
//! A row is timed in turns with its baseline, and keeps that comparison. The baseline is the first row to be timed that
//! prints the same, so a stage that computes something else is never called faster.

use crate::runner::tasks::{Comparison, Quartiles, Rival, Speedup, Timing, fingerprint};
use crate::shared::Shared;
use serde::{Deserialize, Serialize};
use toyground_core::playground::{Program, Traffic};

const MOST_PROGRAMS: usize = 8;
const MOST_ROWS: usize = 60;
/// These two keep the baselines' programs from filling the tab's storage.
const MOST_BASELINES: usize = 4;
const MOST_STORED_BYTES: usize = 32 << 10;

/// The program that was timed last comes last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timings(Vec<Series>);

/// The timings of one program, through all its edits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Series {
    title: String,
    /// Openings are counted anew after a reload.
    #[serde(skip)]
    opening: Option<u32>,
    /// The fingerprint of each text that has been timed.
    versions: Vec<u64>,
    /// The oldest first.
    pub rows: Vec<Measurement>,
    /// One for each output, the oldest first.
    #[serde(default)]
    baselines: Vec<BaselineSource>,
}

/// What it takes to run a baseline again, after any edit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct BaselineSource {
    variant: Variant,
    #[serde(default, skip_serializing_if = "is_too_large_to_store")]
    program: Option<Shared<Program>>,
    output: u64,
}

fn is_too_large_to_store(program: &Option<Shared<Program>>) -> bool {
    program.as_ref().is_none_or(|program| program.whole_text().len() > MOST_STORED_BYTES)
}

/// What a program's series is found by.
pub struct ProgramKey<'a> {
    pub title: &'a str,
    pub source: String,
    pub opening: u32,
    /// Only an edited program goes by its title: two links have the same one.
    pub is_edited: bool,
}

/// One stage of one text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    /// Texts count from 0, in the order in which they were first timed.
    pub version: usize,
    /// Each with its options, up to and with the one that was timed.
    pub stages: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    pub variant: Variant,
    /// Or why it could not be timed.
    pub timing: Result<Timing, String>,
    /// `None` for a baseline itself, and for a row that is wrong or was not timed.
    pub baseline: Option<Baseline>,
    pub misses: Misses,
}

/// As it ran in turns with the other row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    pub variant: Variant,
    pub quartiles: Quartiles,
    /// A row that was stored without one has no ratio.
    #[serde(default)]
    pub speedup: Option<Speedup>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Misses {
    NotSimulated,
    TooLarge,
    Counted(Traffic),
}

impl Timings {
    pub fn of(&self, key: &ProgramKey) -> Option<&Series> {
        self.position(key).map(|index| &self.0[index])
    }

    /// Starts a series if the program has none.
    pub fn of_mut(&mut self, key: &ProgramKey) -> &mut Series {
        let mut series = self.position(key).map(|index| self.0.remove(index)).unwrap_or_default();
        series.title = key.title.into();
        series.opening = Some(key.opening);
        self.0.drain(..self.0.len().saturating_sub(MOST_PROGRAMS - 1));
        self.0.push_mut(series)
    }

    fn position(&self, key: &ProgramKey) -> Option<usize> {
        let latest = |is_it: &dyn Fn(&Series) -> bool| self.0.iter().rposition(is_it);
        latest(&|series| series.opening == Some(key.opening))
            .or_else(|| latest(&|series| series.version_of(&key.source).is_some()))
            .or_else(|| latest(&|series| key.is_edited && series.title == key.title))
    }
}

impl Series {
    pub fn version_of(&self, source: &str) -> Option<usize> {
        let wanted = fingerprint(source);
        self.versions.iter().position(|&version| version == wanted)
    }

    pub fn row(&self, variant: &Variant) -> Option<&Measurement> {
        self.rows.iter().find(|row| row.variant == *variant)
    }

    /// Whether the baseline's own row is there, and has that time to within a tenth.
    pub fn still_shows(&self, baseline: &Baseline) -> bool {
        let timing = self.row(&baseline.variant).and_then(|row| row.timing.as_ref().ok());
        timing.is_some_and(|timing| (timing.quartiles.median / baseline.quartiles.median - 1.0).abs() < 0.1)
    }

    /// The baselines that a row may be timed against. `timed` is that row, if its text has been timed before.
    pub fn rivals(&self, timed: Option<&Variant>) -> Vec<Rival<Shared<Program>>> {
        let rival = |source: &BaselineSource| {
            self.row(&source.variant).filter(|row| Some(&row.variant) != timed)?;
            let stage = source.variant.stages.len().checked_sub(1)?;
            Some(Rival { program: source.program.clone()?, stage, output: Some(source.output) })
        };
        self.baselines.iter().filter_map(rival).collect()
    }

    /// A row that is timed again keeps its place. One that had no rival becomes the baseline for its output.
    pub fn record_time(
        &mut self,
        program: &Shared<Program>,
        stages: Vec<String>,
        timing: Result<Timing, String>,
        comparison: Option<Comparison>,
    ) {
        let source = program.whole_text();
        let version = self.version_of(&source).unwrap_or_else(|| {
            self.versions.push(fingerprint(&source));
            self.versions.len() - 1
        });
        let variant = Variant { version, stages };
        let output = timing.as_ref().ok().and_then(|timing| timing.right_output);
        let rival = self.baselines.iter().find(|source| Some(source.output) == output);
        let baseline = rival.zip(comparison).map(|(rival, comparison)| Baseline {
            variant: rival.variant.clone(),
            quartiles: comparison.baseline,
            speedup: Some(comparison.speedup),
        });
        if let (Some(output), None) = (output, &baseline) {
            self.baselines.retain(|source| source.output != output);
            self.baselines.drain(..self.baselines.len().saturating_sub(MOST_BASELINES - 1));
            self.baselines.push(BaselineSource { variant: variant.clone(), program: Some(program.clone()), output });
        }
        if let Some(row) = self.rows.iter_mut().find(|row| row.variant == variant) {
            row.timing = timing;
            row.baseline = baseline;
        } else {
            self.make_room();
            self.rows.push(Measurement { variant, timing, baseline, misses: Misses::NotSimulated });
        }
    }

    pub fn record_misses(&mut self, source: &str, stages: Vec<String>, misses: Misses) {
        let variant = self.version_of(source).map(|version| Variant { version, stages });
        if let Some(row) = self.rows.iter_mut().find(|row| Some(&row.variant) == variant.as_ref()) {
            row.misses = misses;
        }
    }

    /// Drops the oldest row that no other is compared with.
    fn make_room(&mut self) {
        if self.rows.len() < MOST_ROWS {
            return;
        }
        let in_use: Vec<_> = self.rows.iter().filter_map(|row| Some(&row.baseline.as_ref()?.variant)).collect();
        let oldest = self.rows.iter().position(|row| !in_use.contains(&&row.variant));
        self.rows.remove(oldest.unwrap_or(0));
    }
}
