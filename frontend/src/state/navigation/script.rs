//! In a transform script, the steps are its lines, unless one of those has been opened into its rewrites.

use crate::state::State;
use toyground_core::playground::ScriptLine;

impl State {
    pub fn script_lines(&self) -> &[ScriptLine] {
        self.stage().map_or(&[], |stage| &stage.lines)
    }

    pub fn goes_by_lines(&self) -> bool {
        !self.script_lines().is_empty() && (self.position.step.is_none() || self.current_line().is_some())
    }

    /// The step of the line so many after the one on show.
    pub(super) fn neighbouring_line(&self, by: isize) -> Option<usize> {
        Some(self.script_lines().get(self.current_line()?.checked_add_signed(by)?)?.step)
    }

    fn current_line(&self) -> Option<usize> {
        self.script_lines().binary_search_by_key(&self.position.step?, |line| line.step).ok()
    }
}
