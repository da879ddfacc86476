//! The tutorial's panel: the course, a lesson, and a teacher's writing and grading. Its state is in `state/tutorial/`.

mod contents;
mod exercise;
mod glossary;
mod grading;
mod hand_in;
mod lesson;
mod offer;
mod panel;
mod text;
mod writing;

pub use offer::TutorialButton;
pub use panel::TutorialPanel;
