//! Showing LLVM IR or WebAssembly. The position stays at the stage that the text is written from, so every other pane,
//! and the selection, go on as they are.

use crate::state::State;
use toyground_core::playground::{Position, Request, TextKind, TextStage};

impl State {
    pub fn text_stages(&self) -> &[TextStage] {
        self.views.compilation.as_ref().map_or(&[], |compilation| &compilation.timeline.text_stages)
    }

    /// The text that is on show in place of the IR.
    pub fn text_stage(&self) -> Option<TextKind> {
        let is_here =
            |it: &&TextStage| Some(it.kind) == self.layout.text && self.position == Position::new(it.from, None);
        self.text_stages().iter().find(is_here).map(|it| it.kind)
    }

    /// LLVM IR is where its pipeline ends, so the next pass leads there. WebAssembly is a side road.
    pub fn next_text_stage(&self) -> Option<TextKind> {
        let follows = |it: &&TextStage| it.kind == TextKind::Llvm && it.from == self.position.stage;
        self.text_stages().iter().find(follows).map(|it| it.kind).filter(|_| self.text_stage().is_none())
    }

    pub(in crate::state) fn show_text(&mut self, kind: TextKind) {
        if let Some(from) = self.text_stages().iter().find(|it| it.kind == kind).map(|it| it.from) {
            self.go(Position::new(from, None));
            self.layout.text = Some(kind);
            if !self.views.text.answers(&Request::Text(kind)) {
                self.views.text = Default::default();
            }
        }
    }
}
