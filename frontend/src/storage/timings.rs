//! Measure's timings. They hold only for this machine as it is now, so they last as long as the tab.

use super::records::{decode, encode};
use super::{KeyValueStore, Storage};
use crate::shared::Shared;
use crate::state::State;

const KEY: &str = "toyground.timings";

impl<S: KeyValueStore> Storage<S> {
    pub fn resume_timings(&self, state: &mut State) {
        if let Some(timings) = self.of_this_tab.get(KEY).and_then(|text| decode(&text)) {
            state.execution.timings = Shared::new(timings);
        }
    }

    pub fn remember_timings(&mut self, state: &State, before: &State) {
        if state.execution.timings != before.execution.timings {
            self.of_this_tab.set(KEY, &encode(&*state.execution.timings));
        }
    }
}
