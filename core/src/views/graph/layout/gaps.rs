//! The gaps between rows, where lines move sideways.
//!
//! Lines that go far would all be level at mid-height, and look like one. So each gets a level of its own, in the order
//! that keeps those with one direction from crossing.

use super::lanes::Stroke;
use crate::sort::SharedSort;

const BELOW_TITLE: i32 = 5;
const EMPTY: i32 = 14;
const NARROW: i32 = 24;
const WIDE: i32 = 30;
const FAR_SIDEWAYS: i32 = 50;
const LEVEL: i32 = 5;
/// More levels than this must squeeze together.
const ROOMY_LEVELS: i32 = 6;
/// A line comes straight down for this long before it ends, to carry its arrowhead.
const ARROW: i32 = 6;

#[derive(Clone, Default)]
pub struct Gap {
    has_lines: bool,
    /// From the highest down.
    levels: Vec<Level>,
}

/// A direction, and how far behind in that direction a line starts. The one ahead turns first.
type Level = (i32, i32);

fn level(stroke: &Stroke) -> Option<Level> {
    let direction = (stroke.bottom - stroke.top).signum();
    ((stroke.bottom - stroke.top).abs() > FAR_SIDEWAYS).then_some((direction, -direction * stroke.top))
}

/// The gap below each row.
pub fn plan(strokes: impl Iterator<Item = Stroke>, row_count: usize) -> Vec<Gap> {
    let mut gaps = vec![Gap::default(); row_count];
    for stroke in strokes {
        gaps[stroke.gap].has_lines = true;
        gaps[stroke.gap].levels.extend(level(&stroke));
    }
    for gap in &mut gaps {
        gap.levels.shared_sort_by_key(|&(_, lag)| lag);
        gap.levels.shared_sort_by_key(|&(direction, _)| direction);
        gap.levels.dedup();
    }
    gaps
}

impl Gap {
    pub fn height(&self, is_below_title: bool) -> i32 {
        match (self.has_lines, self.levels.is_empty()) {
            (false, _) if is_below_title => BELOW_TITLE,
            (false, _) => EMPTY,
            (true, true) => NARROW,
            (true, false) => WIDE + self.spread(),
        }
    }

    /// How far below the gap's top the stroke starts to bend, and how far above its bottom it is done.
    pub fn insets(&self, stroke: &Stroke) -> (i32, i32) {
        let Some(place) = level(stroke).and_then(|level| self.levels.binary_search(&level).ok()) else {
            return (0, ARROW);
        };
        let above = self.spread() * place as i32 / (self.levels.len() as i32 - 1).max(1);
        (above, self.spread() - above + ARROW)
    }

    fn spread(&self) -> i32 {
        LEVEL * ((self.levels.len() as i32).min(ROOMY_LEVELS) - 1)
    }
}
