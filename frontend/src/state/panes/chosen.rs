//! The panes of a presentation, a slide or an embedded page, and how they share the room.

use crate::state::{IterationsLayout, Layout, PaneId};

pub const ALL_PANES: [PaneId; 5] = [PaneId::Source, PaneId::Ir, PaneId::Graph, PaneId::Loops, PaneId::Output];
const NARROWEST_COLUMN: f64 = 0.15;
const MOST_COLUMNS: usize = 3;

impl Layout {
    /// In the order of [`ALL_PANES`], and never empty.
    pub fn chosen_panes(&self) -> Vec<PaneId> {
        let IterationsLayout { is_open, lanes, dependences, .. } = self.iterations;
        match self.maximized {
            Some(pane) => vec![pane],
            None if !self.panes.is_empty() => ALL_PANES.into_iter().filter(|pane| self.panes.contains(pane)).collect(),
            None if !is_open => vec![PaneId::Source, PaneId::Ir],
            None if lanes.is_some() || dependences => vec![PaneId::Ir, PaneId::Loops],
            // The grids need all the room.
            None => vec![PaneId::Loops],
        }
    }

    /// Unless the link chose others, an embedded page has a program to edit and its output.
    pub(in crate::state) fn choose_panes_to_embed(&mut self) {
        if self.panes.is_empty() {
            let view = if self.iterations.is_open { PaneId::Loops } else { PaneId::Ir };
            self.panes = vec![PaneId::Source, view, PaneId::Output];
        }
    }

    /// An example that is about the Loops pane overrules a choice without it.
    pub(in crate::state) fn make_way_for_loops(&mut self) {
        if !self.panes.contains(&PaneId::Loops) {
            (self.panes, self.gaps) = Default::default();
        }
    }

    /// For a turn to one of the Loops pane's tabs, which must neither leave it hidden nor change the other panes.
    pub(in crate::state) fn keep_loops_chosen(&mut self) {
        if !self.chosen_panes().contains(&PaneId::Loops) {
            self.switch_pane(PaneId::Loops);
        } else if self.panes.is_empty() {
            self.panes = self.chosen_panes();
        }
    }

    /// The last pane stays.
    pub fn switch_pane(&mut self, pane: PaneId) {
        let chosen = self.chosen_panes();
        let panes: Vec<_> = ALL_PANES.into_iter().filter(|other| chosen.contains(other) != (*other == pane)).collect();
        if !panes.is_empty() {
            self.panes = panes;
            self.gaps = Vec::new();
            self.maximized = None;
        }
    }

    /// The chosen panes from left to right, some with another below.
    pub fn columns(&self) -> Vec<(PaneId, Option<PaneId>)> {
        let mut columns: Vec<_> = self.chosen_panes().into_iter().map(|pane| (pane, None)).collect();
        let stacks = [(PaneId::Source, PaneId::Output, 2), (PaneId::Ir, PaneId::Loops, MOST_COLUMNS)];
        for (upper, lower, room) in stacks.into_iter().chain([(PaneId::Graph, PaneId::Output, MOST_COLUMNS)]) {
            let place = |pane| columns.iter().position(|column| column.0 == pane);
            if let Some((upper, below)) = place(upper).zip(place(lower)).filter(|_| columns.len() > room) {
                columns[upper].1 = Some(lower);
                columns.remove(below);
            }
        }
        columns
    }

    /// Where the gaps between the columns lie until they are moved, as fractions of the width.
    pub fn home_of_gaps(&self) -> Vec<f64> {
        let width = |(pane, _)| if matches!(pane, PaneId::Ir | PaneId::Loops) { 5.0 } else { 3.0 };
        let widths: Vec<f64> = self.columns().into_iter().map(width).collect();
        (1..widths.len()).map(|gap| widths[..gap].iter().sum::<f64>() / widths.iter().sum::<f64>()).collect()
    }

    /// The columns' edges, from 0 to 1. Stored gaps that leave a column no room are ignored.
    pub fn edges(&self) -> Vec<f64> {
        let edges = |gaps: &[f64]| [&[0.0], gaps, &[1.0]].concat();
        let home = edges(&self.home_of_gaps());
        let stored = edges(&self.gaps);
        let has_room = stored.windows(2).all(|pair| pair[1] - pair[0] > NARROWEST_COLUMN - 0.01);
        if stored.len() == home.len() && has_room { stored } else { home }
    }

    pub(in crate::state) fn resize_column(&mut self, gap: usize, fraction: f64) {
        let mut edges = self.edges();
        if let Some([before, edge, after]) = edges.get_mut(gap..gap + 3) {
            let fraction = fraction.min(*after - NARROWEST_COLUMN).max(*before + NARROWEST_COLUMN);
            *edge = (fraction * 1000.0).round() / 1000.0;
            self.gaps = edges[1..edges.len() - 1].into();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn the_chosen_panes_keep_their_meaning() {
        let layout = Layout::from_json(json!({ "panes": ["output", "graph", "source"], "gaps": [0.3] }));
        assert_eq!(layout.columns(), [(PaneId::Source, Some(PaneId::Output)), (PaneId::Graph, None)]);
        assert_eq!((layout.edges(), &layout.to_json()["gaps"]), (vec![0.0, 0.3, 1.0], &json!([0.3])));
        assert_eq!(Layout::from_json(json!({ "gaps": [7] })).edges(), [0.0, 0.375, 1.0]);
    }

    #[test]
    fn every_choice_shows_each_pane_once_in_three_columns_at_most() {
        for choice in 1..32 {
            let mut layout = Layout::default();
            layout.panes = ALL_PANES.into_iter().filter(|&pane| choice >> pane as u32 & 1 == 1).collect();
            let mut shown: Vec<_> = layout.columns().into_iter().flat_map(|(a, b)| [Some(a), b]).flatten().collect();
            shown.sort_by_key(|&pane| pane as u32);
            assert_eq!(shown, layout.panes);
            assert!(layout.columns().len() <= MOST_COLUMNS, "{shown:?}");
        }
    }
}
