//! Opening a file: a program, TableGen, slides, a lesson, answers or a backup.

use super::{Browser, Tab};
use crate::examples::EXAMPLES;
use crate::files::Opened;
use crate::shared::Shared;
use crate::state::{Action, Document, Edit, EditSlides, EditTableGen, Grade, Notice, Origin, Overlay, Panel};
use crate::storage::{Backup, Draft, KeyValueStore, Merged, Version};
use crate::widgets::counted;

impl<S: KeyValueStore, B: Browser> Tab<S, B> {
    pub(super) fn open_file(&mut self, opened: Opened) {
        match opened {
            Opened::Program(document) => self.open_program(document),
            Opened::TableGen { name, text } => self.open_tablegen(&name, text),
            Opened::Slides(deck) => {
                let state = self.state.make_mut();
                state.apply(EditSlides::Open(Shared::new(deck.into()), Origin::Provided));
                state.apply(Overlay::ShowPanel(Some(Panel::Slides)));
            }
            Opened::Lesson(_) | Opened::Answers(_) if self.state.is_embedded => {
                self.warning =
                    Some("This frame has no room for a lesson. Open the file after Open in Toyground.".into());
            }
            Opened::Lesson(text) => self.open_lesson(&text),
            Opened::Answers(answers) => _ = self.state.make_mut().apply(Grade::Add(answers)),
            Opened::Backup(_) if self.state.is_embedded => {
                self.warning = Some("This frame keeps no drafts. Restore the backup after Open in Toyground.".into());
            }
            Opened::Backup(backup) => self.restore_backup(backup),
        }
    }

    fn open_program(&mut self, document: Document) {
        let left = self.set_aside();
        let is_draft = left.origin.version().is_some() && !self.state.is_embedded && !left.is_too_large();
        let fate = if is_draft { " The text before is in your drafts." } else { "" };
        let notice = Notice::info(format!("Opened `{}`.{fate}", document.title));
        let back = Action::Edit(Edit::Open(left, self.state.bookmark.clone()));
        let state = self.state.make_mut();
        state.apply(Edit::Open(document, Default::default()));
        state.layout.maximized = None;
        state.slides.is_playing = false;
        state.notice = Some(notice.offering("Go back", back));
    }

    fn open_tablegen(&mut self, name: &str, text: String) {
        self.fork_overwritten_draft();
        let state = self.state.make_mut();
        let notice = Notice::info(format!("Opened `{name}` as this program's TableGen."));
        let back = state.document.program.has_td().then(|| EditTableGen::Replace(state.document.program.td.clone()));
        state.apply(EditTableGen::Replace(text));
        state.panel = None;
        state.notice = Some(back.into_iter().fold(notice, |notice, back| notice.offering("Undo", back)));
    }

    /// The document on show, as a draft unless the menu has it anyway.
    fn set_aside(&mut self) -> Document {
        let document = &self.state.document;
        let is_example = EXAMPLES.iter().any(|example| *example.open().program == *document.program);
        let is_blank = document.program.is_blank();
        if matches!(document.origin, Origin::Own(_))
            || is_example && document.pinned.is_none()
            || is_blank
            || self.state.is_embedded
            || document.is_too_large()
        {
            return document.clone().off_the_address_bar();
        }
        if let Some(draft) = self.storage.list::<Draft>().iter().find(|draft| draft.holds(document)) {
            return draft.open();
        }
        let mut draft = Draft::new(document, Version::new(self.browser.now()));
        self.storage.add(&mut draft);
        draft.open()
    }

    fn restore_backup(&mut self, backup: Backup) {
        let state = self.state.make_mut();
        let merged = self.storage.merge(backup, &mut state.tutorial.progress, self.browser.now());
        state.panel = Some(Panel::Programs);
        self.has_saved_work = true;
        if merged.damaged + merged.refused > 0 {
            self.warning = Some(report(&merged));
        } else {
            state.notice = Some(Notice::info(report(&merged)).lasting());
        }
        self.list_lessons();
    }
}

fn report(merged: &Merged) -> String {
    let added = [
        (merged.drafts, "draft"),
        (merged.decks, "deck"),
        (merged.lessons, "lesson"),
        (merged.solved, "solved lesson"),
    ];
    let added: Vec<_> =
        added.iter().filter(|(count, _)| *count > 0).map(|&(count, noun)| counted(count, noun)).collect();
    let mut text = match &added[..] {
        [] => "The backup holds nothing new.".into(),
        [only] => format!("The backup added {only}."),
        [first @ .., last] => format!("The backup added {} and {last}.", first.join(", ")),
    };
    if merged.damaged > 0 {
        text += &format!(" It has {} that could not be read.", counted(merged.damaged, "damaged item"));
    }
    if merged.refused > 0 {
        let refused = counted(merged.refused, "item");
        text += &format!(" The browser's storage is blocked or full, so {refused} will go when this page closes.");
    }
    text
}
