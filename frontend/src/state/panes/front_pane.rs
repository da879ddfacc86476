//! The one pane that a phone shows. It turns to wherever an action has its effect.

use crate::state::{Action, Edit, Execute, Navigate, PaneId, Race, State, Watch};
use toyground_core::playground::StageStatus;

impl State {
    pub fn front_pane(&self) -> PaneId {
        let is_at_input = self.stage().is_none_or(|stage| stage.status == StageStatus::Input);
        self.layout.maximized.or(self.front_pane).unwrap_or(match is_at_input {
            _ if self.layout.iterations.is_open => PaneId::Loops,
            true => PaneId::Source,
            false => PaneId::Ir,
        })
    }

    /// The pane that is to be in front after `action`, if that has a say.
    pub(in crate::state) fn pane_for(&self, action: &Action) -> Option<PaneId> {
        Some(match action {
            Action::Edit(Edit::Text(_) | Edit::MoveCaret(_) | Edit::SwitchLanguage(_)) => PaneId::Source,
            Action::Watch(Watch::Show(_)) | Action::WatchLanes(_) | Action::WatchDependences(_) => PaneId::Loops,
            Action::Execute(Execute::Open(_)) | Action::Race(Race::Swap) => PaneId::Output,
            Action::Navigate(Navigate::ShowText(_)) => PaneId::Ir,
            Action::Navigate(Navigate::Go(_) | Navigate::Move(_) | Navigate::Try(_)) => {
                Some(self.front_pane()).filter(|&pane| pane != PaneId::Source).unwrap_or(PaneId::Ir)
            }
            _ => return None,
        })
    }
}
