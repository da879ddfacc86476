//! Stepping through a run, against the real compiler.

use super::stepping::StepThrough;
use super::*;
use crate::state::{Action, Edit, Move, Navigate, Origin, Present, Worker};

const SOURCE: &str = "def main() { print(range(2, 2) * 3); }";

struct Page {
    state: State,
    compiler: Playground,
}

impl Page {
    fn stepping() -> Page {
        let mut page = Page { state: State::default(), compiler: Playground::default() };
        page.open();
        page.act(StepThrough::Open);
        page
    }

    fn open(&mut self) {
        let program = Program::new(SOURCE, Language::Toy, parse_pipeline("toy-shape-inference,toy-to-affine").unwrap());
        self.act(Edit::Open(Document::new("Test", program, Origin::Provided), Bookmark::default()));
    }

    /// Returns the step on show before the worker has answered, and after.
    fn act(&mut self, action: impl Into<Action>) -> [Option<u64>; 2] {
        self.state.apply(action);
        let before = self.state.run_step().map(|view| view.step);
        while let Some(job) = self.state.next_job() {
            let response = self.compiler.answer(job.request().unwrap());
            self.state.apply(Worker::Answered(job, Box::new(response)));
        }
        [before, self.state.run_step().map(|view| view.step)]
    }
}

#[test]
fn presses_add_up_while_the_worker_is_behind_and_stop_at_either_end() {
    let mut page = Page::stepping();
    for action in [StepThrough::Back, StepThrough::Forward, StepThrough::Forward] {
        page.state.apply(action);
    }
    assert_eq!(page.act(Present::Forward), [Some(1), Some(4)]);
    let last = page.act(StepThrough::End)[1].unwrap();
    page.state.apply(StepThrough::Forward);
    assert_eq!(page.act(StepThrough::Back)[1], Some(last - 1));
}

#[test]
fn an_edit_or_another_stage_hides_the_values_at_once_and_starts_again() {
    let mut page = Page::stepping();
    for action in [Action::from(Edit::Text(SOURCE.replace('3', "4"))), Navigate::Move(Move::NextPass).into()] {
        page.act(StepThrough::End);
        assert_eq!(page.act(action), [None, Some(1)]);
    }
    assert_eq!(page.act(Edit::Text("def".into())), [None, None]);
}

#[test]
fn another_document_ends_the_run_and_brings_back_the_changes() {
    let mut page = Page::stepping();
    assert_eq!(page.state.layout.ir_mode, IrMode::Plain);
    page.open();
    assert_eq!((page.state.is_stepping(), page.state.layout.ir_mode), (false, IrMode::Changes));
}
