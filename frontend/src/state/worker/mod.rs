//! The compiler's worker: what to ask it, and what it has answered.

pub(super) mod definitions;
pub(super) mod difference;
pub(super) mod jobs;
pub(super) mod runs;
pub(super) mod views;

use super::{Effect, Job, State};
use toyground_core::playground::{Problem, Response};

#[derive(Clone, Debug, PartialEq)]
pub enum Worker {
    Answered(Job, Box<Response>),
    /// It crashed or hung on this job, and is gone. The text says which.
    Failed(Job, String),
    /// It was ended in the middle of a job that nobody waits for.
    Replaced,
    /// So many bytes of the compiler have arrived.
    Loading(u32),
    /// The learner wants what failed asked again.
    Retry,
}

impl State {
    pub(super) fn hear_worker(&mut self, action: Worker) -> Option<Effect> {
        match action {
            Worker::Answered(job, response) => return self.accept(job, *response),
            Worker::Failed(job, why) => self.accept_failure(job, why),
            Worker::Replaced => self.views.worker_has_program = false,
            Worker::Loading(bytes) => self.compiler_bytes = bytes,
            Worker::Retry => {
                self.notice = None;
                self.views.ask_again();
                self.tutorial.ask_again();
            }
        }
        None
    }

    pub fn problems(&self) -> &[Problem] {
        self.views.check.as_ref().map_or(&[], |check| &check.problems)
    }
}
