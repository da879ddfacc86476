//! How the page is arranged. Links and tabs store this, so its fields may gain company but never change meaning.

use crate::state::IterationsLayout;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toyground_core::playground::{GraphKind, IrMode, PrintOptions, TextKind};

const VERSION: u32 = 1;
/// The least share of the width or height that a pane keeps.
const SMALLEST_PANE: f64 = 0.12;
const ABOVE_CHART: f64 = 0.33;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Layout {
    version: u32,
    pub ir_mode: IrMode,
    #[serde(rename = "spelling")]
    pub print_options: PrintOptions,
    /// The text stage on show, if the position is the one that it is written from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<TextKind>,
    #[serde(skip_serializing_if = "is_use_def")]
    pub graph: GraphKind,
    /// The Source pane is on its TableGen tab.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub tablegen: bool,
    pub maximized: Option<PaneId>,
    /// Where each [`Split`] lies, as a fraction of the width or height.
    splits: [f64; 4],
    #[serde(skip_serializing_if = "IterationsLayout::is_default")]
    pub iterations: IterationsLayout,
    /// The panes of a presentation or an embedded page, and the gaps between their columns. Empty for the default.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(in crate::state) panes: Vec<PaneId>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(in crate::state) gaps: Vec<f64>,
    /// While a lesson takes part of the width, the panes have other places, and these stand in for `splits`.
    #[serde(skip)]
    beside_lesson: Option<[f64; 4]>,
    /// While Measure is open, its chart takes room from the source, and this stands in for the split between them.
    #[serde(skip)]
    above_chart: Option<f64>,
    /// TableGen has long lines, as has a script. Once either tab is chosen, these stand in for either set of splits.
    #[serde(skip)]
    beside_tablegen: Option<[f64; 4]>,
    /// A race and a sweep need more width still.
    #[serde(skip)]
    beside_race: Option<[f64; 4]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PaneId {
    Source,
    Ir,
    Graph,
    Loops,
    Output,
}

impl PaneId {
    pub fn name(self) -> &'static str {
        match self {
            PaneId::Source => "Source",
            PaneId::Ir => "IR",
            PaneId::Graph => "Use-def graph",
            PaneId::Loops => "Loops",
            PaneId::Output => "Output",
        }
    }

    pub fn short_name(self) -> &'static str {
        if self == PaneId::Graph { "Graph" } else { self.name() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    RightOfSource,
    LeftOfGraph,
    BelowSource,
    BelowIr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    Light,
    Dark,
}

fn is_use_def(kind: &GraphKind) -> bool {
    *kind == GraphKind::UseDef
}

impl Default for Layout {
    fn default() -> Self {
        Layout {
            version: VERSION,
            ir_mode: IrMode::default(),
            print_options: PrintOptions::default(),
            text: None,
            graph: GraphKind::UseDef,
            maximized: None,
            splits: [0.28, 0.72, 0.6, 0.62],
            iterations: IterationsLayout::default(),
            panes: Vec::new(),
            gaps: Vec::new(),
            beside_lesson: None,
            above_chart: None,
            tablegen: false,
            beside_tablegen: None,
            beside_race: None,
        }
    }
}

impl Layout {
    pub fn split(&self, split: Split) -> f64 {
        if let (Split::BelowSource, Some(at)) = (split, self.above_chart) {
            return at;
        }
        let own = self.beside_race.or(self.beside_tablegen).or(self.beside_lesson).unwrap_or(self.splits);
        (if self.iterations.is_open { self.iterations.splits } else { own })[split as usize]
    }

    fn splits_mut(&mut self) -> &mut [f64; 4] {
        let stand_in = self.beside_race.as_mut().or(self.beside_tablegen.as_mut()).or(self.beside_lesson.as_mut());
        let own = stand_in.unwrap_or(&mut self.splits);
        if self.iterations.is_open { &mut self.iterations.splits } else { own }
    }

    pub(in crate::state) fn set_beside_lesson(&mut self, is_beside: bool) {
        self.beside_race.take_if(|_| is_beside != self.beside_lesson.is_some());
        self.beside_lesson = is_beside.then(|| self.beside_lesson.unwrap_or([0.36, 0.68, 0.42, 0.76]));
    }

    pub(in crate::state) fn show_tablegen(&mut self, is_shown: bool) {
        self.tablegen = is_shown;
        self.widen_source(is_shown);
    }

    pub(in crate::state) fn widen_source(&mut self, is_wide: bool) {
        // Beside a lesson, Output shares the top row. Patterns need it wide for their tests; a script does not.
        let is_script_beside_lesson = self.beside_lesson.is_some() && !self.tablegen;
        let splits = if is_script_beside_lesson { [0.43, 0.71, 0.54, 0.76] } else { [0.42, 0.77, 0.58, 0.62] };
        self.beside_tablegen = is_wide.then(|| self.beside_tablegen.unwrap_or(splits));
    }

    pub(in crate::state) fn set_measuring(&mut self, is_measuring: bool) {
        let is_stacked = !self.iterations.is_open && self.beside_lesson.is_none();
        let home = ABOVE_CHART.min(self.splits[Split::BelowSource as usize]);
        self.above_chart = (is_measuring && is_stacked).then(|| self.above_chart.unwrap_or(home));
    }

    pub(in crate::state) fn set_racing(&mut self, is_racing: bool) {
        let splits = if self.beside_lesson.is_some() { [0.36, 0.54, 0.42, 0.76] } else { [0.46, 0.77, 0.38, 0.62] };
        self.beside_race = is_racing.then(|| self.beside_race.unwrap_or(splits));
    }

    /// Where a split lies until it is moved.
    pub fn home_of(&self, split: Split) -> f64 {
        let mut untouched = Layout::default();
        untouched.iterations.is_open = self.iterations.is_open;
        untouched.set_beside_lesson(self.beside_lesson.is_some());
        untouched.tablegen = self.tablegen;
        untouched.widen_source(self.beside_tablegen.is_some());
        untouched.set_measuring(self.above_chart.is_some());
        untouched.set_racing(self.beside_race.is_some());
        untouched.split(split)
    }

    pub fn resize(&mut self, split: Split, fraction: f64) {
        let (before, after) = match split {
            Split::RightOfSource => (0.0, self.split(Split::LeftOfGraph)),
            Split::LeftOfGraph => (self.split(Split::RightOfSource), 1.0),
            Split::BelowSource | Split::BelowIr => (0.0, 1.0),
        };
        let fraction = fraction.min(after - SMALLEST_PANE).max(before + SMALLEST_PANE);
        let fraction = (fraction * 1000.0).round() / 1000.0;
        match &mut self.above_chart {
            Some(at) if split == Split::BelowSource => *at = fraction,
            _ => self.splits_mut()[split as usize] = fraction,
        }
    }

    /// The default layout is `null`, which keeps links short.
    pub fn to_json(&self) -> Value {
        let stored =
            Layout { beside_lesson: None, above_chart: None, beside_tablegen: None, beside_race: None, ..self.clone() };
        if stored == Layout::default() { Value::Null } else { serde_json::to_value(self).unwrap_or_default() }
    }

    /// What cannot be read gives the default, and no pane is left without room.
    pub fn from_json(json: Value) -> Self {
        let stored = serde_json::from_value::<Layout>(json).ok().filter(|layout| layout.version == VERSION);
        let mut layout = stored.unwrap_or_default();
        // Once for each set of splits, ending with the one that was in use.
        for is_open in [!layout.iterations.is_open, layout.iterations.is_open] {
            layout.iterations.is_open = is_open;
            let stored = std::mem::replace(layout.splits_mut(), [0.0, 1.0 - SMALLEST_PANE, 0.0, 0.0]);
            for split in [Split::RightOfSource, Split::LeftOfGraph, Split::BelowSource, Split::BelowIr] {
                layout.resize(split, stored[split as usize]);
            }
        }
        layout.show_tablegen(layout.tablegen);
        layout
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_text_stage_is_stored_by_name() {
        for (name, kind) in [("llvm", TextKind::Llvm), ("wasm", TextKind::Wasm)] {
            let layout = Layout::from_json(json!({ "version": 1, "text": name }));
            assert_eq!((layout.text, &layout.to_json()["text"]), (Some(kind), &json!(name)));
        }
    }

    #[test]
    fn the_control_flow_view_is_stored_by_name() {
        let layout = Layout::from_json(json!({ "version": 1, "graph": "control-flow" }));
        assert_eq!((layout.graph, &layout.to_json()["graph"]), (GraphKind::ControlFlow, &json!("control-flow")));
    }

    #[test]
    fn version_1_keeps_its_meaning() {
        let stored = json!({
            "version": 1,
            "ir_mode": { "side-by-side": 2 },
            "spelling": { "exact": true, "generic": false, "locations": true },
            "maximized": "ir",
            "splits": [0.2, 0.6, 0.3, 0.7],
        });
        let layout = Layout::from_json(stored.clone());
        assert_eq!((layout.ir_mode, layout.maximized), (IrMode::SideBySide(Some(2)), Some(PaneId::Ir)));
        assert_eq!((layout.split(Split::LeftOfGraph), layout.split(Split::BelowIr)), (0.6, 0.7));
        assert_eq!(layout.to_json(), stored);
    }

    #[test]
    fn the_iterations_view_keeps_its_meaning() {
        let iterations = json!({ "is_open": true, "cache": [512, 64, 2], "nest": 3, "splits": [0.2, 0.6, 0.3, 0.7] });
        let layout = Layout::from_json(json!({ "iterations": iterations }));
        let cache = layout.iterations.cache;
        assert_eq!((cache.size(), cache.line(), cache.ways(), layout.split(Split::LeftOfGraph)), (512, 64, 2, 0.6));
        assert_eq!(layout.to_json()["iterations"], iterations);
        assert_eq!(Layout::from_json(json!({ "iterations": { "cache": [0, 0, 0] } })), Layout::default());
    }

    #[test]
    fn the_lanes_view_keeps_its_meaning() {
        let lanes = json!({ "transfer": 2, "run": 7, "step": 3 });
        let layout = Layout::from_json(json!({ "iterations": { "is_open": true, "lanes": lanes } }));
        let playhead = layout.iterations.lanes.unwrap();
        assert_eq!((playhead.transfer, playhead.run, playhead.step), (Some(2), 7, 3));
        assert_eq!(layout.to_json()["iterations"]["lanes"], lanes);
    }

    #[test]
    fn what_cannot_be_read_is_the_default() {
        for stored in [json!(null), json!("wide"), json!({ "version": 2, "maximized": "ir" }), json!({ "splits": 3 })] {
            assert_eq!(Layout::from_json(stored), Layout::default());
        }
    }

    #[test]
    fn every_pane_keeps_some_room() {
        assert_eq!(Layout::from_json(json!({ "splits": [9, -9, 0, 1] })).splits, [0.76, 0.88, 0.12, 0.88]);
    }
}
