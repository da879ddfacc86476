//! What lies over the panes: a menu or a popover, and a notice.

use super::{Action, State};
use crate::shared::Shared;

#[derive(Clone, Debug, PartialEq)]
pub enum Overlay {
    ShowPanel(Option<Panel>),
    Notify(Option<Notice>),
    /// Closes the topmost thing that is open.
    Escape,
}

impl State {
    pub(super) fn show_overlay(&mut self, action: Overlay) {
        match action {
            Overlay::ShowPanel(panel) => self.panel = panel,
            Overlay::Notify(notice) => self.notice = notice,
            Overlay::Escape => self.escape(),
        }
    }

    fn escape(&mut self) {
        if self.panel.take().is_some() {
            return;
        }
        // A slide's selection and its one pane are part of the slide.
        if self.presentation.is_on
            && (self.slides.is_playing || self.layout.maximized.is_none() && self.selection.is_none())
        {
            self.stop_presenting();
        } else if self.layout.maximized.take().is_none() {
            self.select(None);
        }
    }
}

/// The menu or popover that is open.
#[derive(Clone, Debug, PartialEq)]
pub enum Panel {
    Programs,
    Export,
    Keys,
    Steps,
    WhyNot,
    Pattern,
    Pipeline,
    Outline,
    Lowering,
    /// The search of a log.
    Find,
    /// In place of `Share`, if no link can hold the program.
    TooLarge,
    Slides,
    Share(Sharing),
    /// Text that the clipboard did not take.
    CopyByHand(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sharing {
    pub fragment: String,
    pub is_deck: bool,
    pub is_copied: bool,
}

impl Panel {
    /// These are used together with the panes, so a click elsewhere leaves them open.
    pub fn stays_open(&self) -> bool {
        matches!(
            self,
            Panel::WhyNot
                | Panel::Pattern
                | Panel::Pipeline
                | Panel::Outline
                | Panel::Lowering
                | Panel::Find
                | Panel::Slides
        )
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: String,
    /// A warning stays until it is dismissed.
    pub is_warning: bool,
    /// There is more to read or to do than a word of confirmation needs time for.
    pub is_long: bool,
    /// A button's label, and what it does.
    pub offer: Option<(&'static str, Shared<Action>)>,
}

impl Notice {
    pub fn info(text: impl Into<String>) -> Self {
        Notice { text: text.into(), is_warning: false, is_long: false, offer: None }
    }

    pub fn warning(text: impl Into<String>) -> Self {
        Notice { is_warning: true, ..Notice::info(text) }
    }

    pub fn lasting(self) -> Self {
        Notice { is_long: true, ..self }
    }

    pub fn offering(self, label: &'static str, action: impl Into<Action>) -> Self {
        Notice { offer: Some((label, Shared::new(action.into()))), ..self.lasting() }
    }
}
