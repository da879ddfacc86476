//! The tutorial: lessons read from Markdown, and the panel that shows them. Its state is in `state/tutorial.rs`.

mod cue;
mod exercise;
mod lesson;
mod offer;
mod panel;
#[cfg(test)]
mod tests;
mod text;

pub use cue::{Cue, Tab};
pub use lesson::{LESSONS, Lesson, Role};
pub use offer::TutorialButton;
pub use panel::TutorialPanel;
