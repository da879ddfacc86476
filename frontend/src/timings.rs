//! What Measure has found. It outlasts edits, changes of the passes and a reload, so that one attempt can be set beside
//! another.
//!
//! A row is compared with its baseline once, when it is timed, and keeps that comparison. The baseline is the oldest row
//! that prints the same, so a stage that computes something else is never called faster.

use crate::runner::tasks::{Quartiles, Timing, fingerprint};
use serde::{Deserialize, Serialize};
use toyground_core::playground::Traffic;

const MOST_PROGRAMS: usize = 8;
const MOST_ROWS: usize = 60;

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

/// As it was when the other row was timed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    pub variant: Variant,
    pub quartiles: Quartiles,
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

    /// False once the baseline's own row has been timed again, or is gone.
    pub fn still_shows(&self, baseline: &Baseline) -> bool {
        let timing = self.row(&baseline.variant).and_then(|row| row.timing.as_ref().ok());
        timing.is_some_and(|timing| timing.quartiles == baseline.quartiles)
    }

    /// A row that is timed again keeps its place, and so its standing as a baseline.
    pub fn record_time(&mut self, source: &str, stages: Vec<String>, timing: Result<Timing, String>) {
        let version = self.version_of(source).unwrap_or_else(|| {
            self.versions.push(fingerprint(source));
            self.versions.len() - 1
        });
        let variant = Variant { version, stages };
        let baseline = timing.as_ref().ok().and_then(|timing| self.baseline_for(timing.right_output?));
        let baseline = baseline.filter(|baseline| baseline.variant != variant);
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

    fn baseline_for(&self, output: u64) -> Option<Baseline> {
        self.rows.iter().find_map(|row| {
            let timing = row.timing.as_ref().ok().filter(|timing| timing.right_output == Some(output))?;
            Some(Baseline { variant: row.variant.clone(), quartiles: timing.quartiles })
        })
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
