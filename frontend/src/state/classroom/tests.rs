//! Presenting and slides, against the real compiler.

use crate::examples;
use crate::state::*;
use crate::state::{Action, BrowserEffect, Edit, Effect, Export, Navigate, Worker};

struct Lecture {
    state: State,
    compiler: Playground,
}

impl Lecture {
    fn new() -> Self {
        let mut lecture = Lecture { state: State::default(), compiler: Playground::default() };
        lecture.act(Action::Edit(Edit::Open(examples::first(Language::Toy), Bookmark::default())));
        lecture
    }

    fn act(&mut self, action: Action) -> &State {
        self.state.apply(action);
        while let Some(job) = self.state.next_job() {
            let response = self.compiler.answer(job.request().unwrap());
            self.state.apply(Worker::Answered(job, Box::new(response)));
        }
        &self.state
    }

    fn present(&mut self, change: Present) -> (usize, Option<usize>) {
        let position = &self.act(Action::Present(change)).position;
        (position.stage, position.step)
    }

    fn edit(&mut self, change: EditSlides) -> Vec<&str> {
        self.act(Action::Slides(change)).slides.deck.slides.iter().map(|slide| slide.title.as_str()).collect()
    }

    /// A slide of the first stage, and one of each of the first two rewrites.
    fn with_slides() -> Self {
        let mut lecture = Lecture::new();
        for _ in 0..3 {
            lecture.edit(EditSlides::Capture(Capture::NewSlide));
            lecture.state.apply(Navigate::Move(Move::NextRewrite));
        }
        lecture
    }

    fn shows_changes(&self) -> bool {
        self.state.views.ir.view().unwrap().lines.iter().any(|line| line.change != Change::Same)
    }
}

#[test]
fn a_clicker_goes_from_the_tree_to_the_last_stage_and_back() {
    let mut lecture = Lecture::new();
    lecture.present(Present::Start);
    assert_eq!([lecture.present(Present::Back), lecture.present(Present::Forward)], [(0, None), (1, None)]);
    assert_eq!(lecture.present(Present::Forward), (2, Some(0)));
    let last = lecture.state.stages().len() - 1;
    lecture.present(Present::StepByPass(true));
    assert_eq!(lecture.present(Present::Forward), (3, None));
    lecture.act(Action::Navigate(Navigate::Go(Position::new(last - 1, None))));
    lecture.present(Present::StepByPass(false));
    assert!((0..200).any(|_| lecture.present(Present::Forward).0 == last));
}

#[test]
fn a_clicker_reaches_llvm_ir_which_downloads_as_such() {
    let mut lecture = Lecture::new();
    lecture.act(examples::EXAMPLES.iter().find(|example| example.title == "All the way down").unwrap().action());
    let last = lecture.state.stages().len() - 1;
    lecture.present(Present::Start);
    lecture.act(Action::Navigate(Navigate::Go(Position::new(last, Some(usize::MAX)))));
    lecture.present(Present::Forward);
    assert_eq!(lecture.state.text_stage(), Some(TextKind::Llvm));

    let state = &mut lecture.state;
    state.apply(Export::Start(ExportRequest::Download(ExportFormat::Text(TextKind::Llvm))));
    let job = state.next_job().unwrap();
    let response = Box::new(lecture.compiler.answer(job.request().unwrap()));
    let Some(Effect::Browser(BrowserEffect::Download { name, text })) = state.apply(Worker::Answered(job, response))
    else {
        panic!()
    };
    assert!(name == "all-the-way-down.ll" && text.contains("@main("), "{name}: {text}");

    assert_eq!((lecture.present(Present::Back), lecture.state.text_stage()), ((last, None), None));
}

#[test]
fn a_question_stands_just_before_its_answer_and_hides_what_is_to_come() {
    let mut lecture = Lecture::new();
    lecture.present(Present::Start);
    lecture.act(Action::Navigate(Navigate::Go(Position::new(2, None))));
    lecture.present(Present::Predict(true));
    assert_eq!(lecture.present(Present::Forward), (1, None));
    let state = &lecture.state;
    assert!(state.hides_stage(2) && !state.hides_stage(1) && state.hides_pane(PaneId::Loops));
    assert_eq!(lecture.present(Present::Back), (2, None));

    let mut steps = Vec::new();
    for _ in 0..4 {
        steps.push((lecture.present(Present::Forward), lecture.shows_changes()));
    }
    assert_eq!(steps, [((1, None), false), ((2, Some(0)), true), ((2, Some(0)), false), ((2, Some(1)), true)]);

    lecture.present(Present::Forward);
    assert_eq!(lecture.act(Action::Edit(Edit::Text("def main() {}".into()))).question(), None);
}

#[test]
fn the_tabs_of_the_loops_pane_keep_it_on_show() {
    let mut lecture = Lecture::new();
    lecture.act(Action::Watch(Watch::Show(true)));
    lecture.present(Present::Start);
    assert_eq!(lecture.act(Action::Watch(Watch::Show(false))).layout.chosen_panes(), [PaneId::Loops]);
    lecture.present(Present::SwitchPane(PaneId::Ir));
    lecture.present(Present::SwitchPane(PaneId::Loops));
    assert_eq!(lecture.act(Action::WatchLanes(WatchLanes::Show)).layout.chosen_panes(), [PaneId::Ir, PaneId::Loops]);
}

#[test]
fn a_slide_is_named_after_its_step_and_stays_current_as_it_moves() {
    let mut lecture = Lecture::with_slides();
    let last = lecture.state.slides.current_id().unwrap();
    let titles = lecture.edit(EditSlides::Change(last, SlideChange::MoveUp));
    assert_eq!(titles, ["MLIRGen", "inline, rewrite 2", "inline, rewrite 1"]);
    assert_eq!(lecture.state.slides.current, 1);
}

#[test]
fn deleting_the_slide_that_plays_shows_the_next() {
    let mut lecture = Lecture::with_slides();
    lecture.edit(EditSlides::Play(1));
    lecture.edit(EditSlides::Change(lecture.state.slides.current_id().unwrap(), SlideChange::Delete));
    assert_eq!(lecture.state.position, Position::new(2, Some(1)));
}

#[test]
fn a_linked_deck_plays_and_its_slide_asks_only_on_the_way_forward() {
    let mut deck = (**Lecture::with_slides().state.slides.deck).clone();
    deck.slides[1].asks_first = true;
    let mut lecture = Lecture::new();
    assert!(lecture.act(Action::Edit(Edit::OpenFragment(deck.to_fragment().unwrap()))).presentation.is_on);
    let mut go = |change| (lecture.present(change), lecture.state.slides.current);
    assert_eq!(go(Present::Forward), ((1, None), 1));
    assert_eq!(go(Present::Forward), ((2, Some(0)), 1));
    assert_eq!(go(Present::Forward), ((2, Some(1)), 2));
    assert_eq!(go(Present::Forward), ((2, Some(1)), 2));
    assert_eq!(go(Present::Back), ((2, Some(0)), 1));

    assert_eq!(lecture.state.document.origin, Origin::Link);
    lecture.edit(EditSlides::Rename("Mine".into()));
    assert_eq!((lecture.state.document.origin, lecture.state.slides.origin), (Origin::Provided, Origin::Own(None)));
}
