//! Presenting, and slides.

pub(super) mod editable_deck;
pub(super) mod present;
pub(super) mod slides;
#[cfg(test)]
mod tests;
