//! Clicks and keys in a listing.

use super::keys::{pick, row_of};
use super::plan::Opened;
use crate::browser::dom::{closest, closest_attribute};
use toyground_core::playground::{Line, OpId, Selection, ValueId};
use yew::{KeyboardEvent, MouseEvent};

/// What the learner has done with these very lines.
#[derive(Default)]
pub struct Visit {
    pub opened: Opened,
    /// The line that was picked stays where it is, wherever its relatives are.
    pub clicked: Option<OpId>,
    /// The line that the keys go on from. The selection cannot tell, if it is a value or the lines are of another stage.
    picked: Option<usize>,
    /// The same, if a key led there. It is kept in view.
    pub cursor: Option<usize>,
}

impl Visit {
    /// Returns what to select, if anything is to be.
    pub fn click(&mut self, event: &MouseEvent, lines: &[Line]) -> Option<Option<Selection>> {
        if gloo::utils::window().get_selection().ok()?.is_some_and(|text| !text.is_collapsed()) {
            return None;
        }
        if let Some(first) = closest_attribute(event, "data-fold") {
            self.opened.folds.insert(first);
            return None;
        }
        if closest(event, ".elision").is_some() {
            self.toggle_elisions(closest_attribute(event, "data-line")?);
            return None;
        }
        self.clicked = closest_attribute(event, "data-op").map(OpId);
        self.picked = self.clicked.and_then(|op| row_of(lines, op));
        self.cursor = None;
        let value = closest_attribute(event, "data-value").map(ValueId);
        Some(value.map(Selection::Value).or(self.clicked.map(Selection::Op)))
    }

    pub fn leave(&mut self) {
        self.picked = None;
        self.cursor = None;
    }

    pub fn key(&mut self, event: &KeyboardEvent, lines: &[Line], definition: Option<OpId>) -> Option<Selection> {
        if event.ctrl_key() || event.meta_key() || event.alt_key() {
            return None;
        }
        let from = self.cursor.or(self.picked).or_else(|| row_of(lines, definition?));
        if event.key() == "Enter" {
            self.toggle_elisions(from?);
            return None;
        }
        let (line, selection) = pick(lines, from, &event.key())?;
        event.prevent_default();
        self.cursor = Some(line);
        if let Selection::Op(op) = selection {
            self.clicked = Some(op);
        }
        Some(selection)
    }

    fn toggle_elisions(&mut self, line: usize) {
        if !self.opened.elisions.remove(&line) {
            self.opened.elisions.insert(line);
        }
    }
}
