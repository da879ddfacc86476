//! Random use of two tabs loses no text and no slide that the visitor did not knowingly discard.
//!
//! Every piece of work is a word that occurs nowhere else. The visitor discards one only by deleting just its line, or by
//! emptying the trash while that holds it. All others must be in storage after every step, and in the end a new tab must be
//! able to bring each of them back into a draft or a deck.

use super::*;
use crate::examples::EXAMPLES;
use crate::shared::Shared;
use crate::state::EditTableGen;
use fastrand::Rng;

const SEEDS: u64 = 100;
const STEPS: usize = 60;

#[test]
fn random_use_of_two_tabs_loses_nothing() {
    for seed in 0..SEEDS {
        let profile = Profile::default();
        let mut tabs = [profile.new_tab(), profile.new_tab()];
        let mut visitor = Visitor { rng: Rng::with_seed(seed), profile, owed: Vec::new(), links: Vec::new() };
        let mut story = Story { seed, steps: Vec::new() };
        for _ in 0..STEPS {
            let index = visitor.rng.usize(..2);
            let (name, step) = visitor.rng.choice(CHOICES).unwrap();
            story.steps.push(format!("tab {index}: {name}"));
            step(&mut visitor, &mut tabs[index]);
            // Word of a save reaches the other tab at once, or late.
            if visitor.rng.bool() {
                tabs[1 - index].tab.catch_up();
            }
            let stored: String = visitor.profile.lasting.items.borrow().values().cloned().collect();
            let lost: Vec<_> = visitor.owed.iter().filter(|word| !stored.contains(*word)).collect();
            assert!(lost.is_empty(), "lost {lost:?}");
        }
        let recovered = recover_all(&visitor.profile);
        let lost: Vec<_> = visitor.owed.iter().filter(|word| !recovered.contains(*word)).collect();
        assert!(lost.is_empty(), "cannot restore {lost:?}");
    }
}

/// Tells what led to a failure.
struct Story {
    seed: u64,
    steps: Vec<String>,
}

impl Drop for Story {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("seed {}:\n{}", self.seed, self.steps.join("\n"));
        }
    }
}

/// All that a new tab gets to see in drafts and decks, as it restores each item of the trash.
fn recover_all(profile: &Profile) -> String {
    let mut tab = profile.new_tab();
    let mut seen = tab.tab.backup().to_json();
    for trashed in profile.trash() {
        tab.perform(StorageEffect::Restore(trashed.id));
        seen += &tab.tab.backup().to_json();
    }
    seen
}

/// The views would take far longer, and hold no work.
fn compile(tab: &mut Visit) {
    while tab.needs_compiling() && tab.answer() {}
}

struct Visitor {
    rng: Rng,
    profile: Profile,
    /// The words that must not be lost.
    owed: Vec<String>,
    links: Vec<String>,
}

impl Visitor {
    fn word(&mut self) -> String {
        let word: String = std::iter::repeat_with(|| self.rng.alphanumeric()).take(32).collect();
        self.owed.push(word.clone());
        word
    }

    fn line(&mut self, tab: &Visit) -> String {
        let comment = if tab.document.program.language == Language::Toy { "#" } else { "//" };
        format!("{comment} {}\n", self.word())
    }

    fn any<T>(&mut self, mut items: Vec<T>) -> Option<T> {
        (!items.is_empty()).then(|| items.swap_remove(self.rng.usize(..items.len())))
    }

    fn any_slide(&mut self, tab: &Visit) -> Option<SlideId> {
        self.any(tab.slides.deck.ids().to_vec())
    }

    fn change_any_slide(&mut self, tab: &mut Visit, change: SlideChange) {
        if let Some(id) = self.any_slide(tab) {
            tab.change(id, change);
        }
    }

    fn type_a_line(&mut self, tab: &mut Visit) {
        let line = self.line(tab);
        tab.append(&line);
    }

    fn type_over_all(&mut self, tab: &mut Visit) {
        let line = self.line(tab);
        tab.write(&line);
    }

    fn type_tablegen(&mut self, tab: &mut Visit, keeps_old: bool) {
        let old = if keeps_old { &tab.document.program.td } else { "" };
        let text = format!("{old}// {}\n", self.word());
        tab.act(EditTableGen::Text(text).into());
    }

    fn delete_a_line(&mut self, tab: &mut Visit) {
        let text = tab.source().to_owned();
        let Some(line) = self.any(text.split_inclusive('\n').collect()) else { return };
        self.owed.retain(|word| !line.contains(word));
        tab.write(&text.replacen(line, "", 1));
    }

    fn hold_backspace(&mut self, tab: &mut Visit) {
        let mut text = tab.source().to_owned();
        while !text.is_empty() {
            text.truncate(text.floor_char_boundary(text.len() * 4 / 5));
            tab.write(&text);
        }
    }

    /// The deck keeps its identity and all its other slides, whatever the other tab has done to it.
    fn add_slide(&mut self, tab: &mut Visit) {
        let home = tab.slides.origin.version().map(|version| version.id);
        tab.add_slide(&self.word());
        assert!(home.is_none() || home == tab.slides.origin.version().map(|version| version.id), "the deck forked");
    }

    fn write_notes(&mut self, tab: &mut Visit, keeps_old: bool) {
        let Some(id) = self.any_slide(tab) else { return };
        let old = if keeps_old { tab.slides.deck.slide(id).unwrap().notes.clone() } else { String::new() };
        tab.change(id, SlideChange::Notes(old + &self.word()));
    }

    /// Half the time the slide then has the only copy of a text, since it comes from a link.
    fn replace_view(&mut self, tab: &mut Visit) {
        tab.tab.catch_up();
        let Some(id) = self.any_slide(tab) else { return };
        if self.rng.bool() {
            tab.navigate(&format!("#source={}", self.word()));
        }
        tab.edit_slides(EditSlides::Capture(Capture::Replace(id)));
    }

    fn share(&mut self, tab: &mut Visit) {
        self.links.push(tab.share());
    }

    /// The tab comes back with the same text, as the same draft, beside the same lesson.
    fn reload(&mut self, tab: &mut Visit) {
        tab.tab.catch_up();
        let shown = |tab: &Visit| {
            let draft = tab.document.origin.version();
            (
                tab.source().to_owned(),
                tab.document.title.clone(),
                draft,
                tab.tutorial.page.clone(),
                (*tab.slides.deck).clone(),
            )
        };
        let before = shown(tab);
        let stored = |saved: &SavedDeck| Some(saved.version) == tab.slides.origin.version();
        let has_stored_deck = self.profile.stored().list().iter().any(stored);
        tab.reload();
        let mut after = shown(tab);
        if !has_stored_deck {
            after.4 = before.4.clone();
        }
        assert_eq!(after, before);
    }

    fn empty_trash(&mut self, tab: &mut Visit) {
        let trash = self.profile.trash();
        let listed = serde_json::to_string(&trash).unwrap();
        self.owed.retain(|word| !listed.contains(word));
        tab.perform(StorageEffect::Purge(trash.iter().map(|trashed| trashed.id).collect()));
    }
}

type Step = fn(&mut Visitor, &mut Visit);

/// What matters most is here twice.
const CHOICES: &[(&str, Step)] = &[
    ("type a line", Visitor::type_a_line),
    ("type a line", Visitor::type_a_line),
    ("type over all", Visitor::type_over_all),
    ("type TableGen", |visitor, tab| visitor.type_tablegen(tab, true)),
    ("type over the TableGen", |visitor, tab| visitor.type_tablegen(tab, false)),
    ("open a file of TableGen", |_, tab| tab.open_file("a.td", "def A;\n")),
    ("open a counterexample", |_, tab| {
        let program = Program { td: tab.document.program.td.clone(), ..Program::new("", Language::Mlir, Vec::new()) };
        tab.act(EditTableGen::OpenCounterexample("P".into(), program).into());
    }),
    ("leave the counterexample", |_, tab| tab.act(EditTableGen::LeaveCounterexample.into())),
    ("delete a line", Visitor::delete_a_line),
    ("delete all", |_, tab| tab.write("")),
    ("hold Backspace", Visitor::hold_backspace),
    ("rename", |_, tab| tab.act(Action::Edit(Edit::Rename("Mine".into())))),
    ("new program", |_, tab| tab.act(Action::Edit(Edit::NewProgram))),
    ("open an example", |_, tab| tab.act(EXAMPLES[1].action())),
    ("open a file", |_, tab| tab.open_file("a.toy", "def main() { print(1); }\n")),
    ("edit from here", |_, tab| {
        compile(tab);
        tab.act(Action::Export(Export::Start(ExportRequest::EditFromHere)));
        tab.answer();
    }),
    ("switch language", |visitor, tab| {
        compile(tab);
        tab.act(Action::Edit(Edit::SwitchLanguage(if visitor.rng.bool() { Language::Toy } else { Language::Mlir })))
    }),
    ("open a draft", |visitor, tab| {
        if let Some(draft) = visitor.any(visitor.profile.stored().list::<Draft>()) {
            tab.act(Action::Edit(Edit::Open(draft.open(), Bookmark::default())));
        }
    }),
    ("delete a draft", |visitor, tab| {
        if let Some(draft) = visitor.any(visitor.profile.stored().list::<Draft>()) {
            tab.perform(StorageEffect::DeleteDraft(draft.id));
        }
    }),
    ("attempt an exercise", |_, tab| {
        tab.navigate("#lesson/ast");
        tab.act(Action::Learn(Learn::Attempt));
    }),
    ("reset the exercise", |_, tab| tab.act(Action::Learn(Learn::Replace(Role::Exercise)))),
    ("undo the reset", |_, tab| tab.act(Action::Learn(Learn::Undo))),
    ("add a slide", Visitor::add_slide),
    ("add a slide", Visitor::add_slide),
    ("add to notes", |visitor, tab| visitor.write_notes(tab, true)),
    ("type over notes", |visitor, tab| visitor.write_notes(tab, false)),
    ("replace a view", Visitor::replace_view),
    ("move a slide", |visitor, tab| visitor.change_any_slide(tab, SlideChange::MoveUp)),
    ("delete a slide", |visitor, tab| visitor.change_any_slide(tab, SlideChange::Delete)),
    ("show a slide", |_, tab| tab.edit_slides(EditSlides::Show(0))),
    ("new deck", |_, tab| tab.edit_slides(EditSlides::Open(Shared::default(), Origin::Provided))),
    ("open a deck", |visitor, tab| {
        if let Some(saved) = visitor.any(visitor.profile.stored().decks()) {
            tab.act(saved.open());
        }
    }),
    ("delete a deck", |visitor, tab| {
        if let Some(saved) = visitor.any(visitor.profile.stored().decks()) {
            tab.perform(StorageEffect::DeleteDeck(saved.version.id));
        }
    }),
    ("undo", |_, tab| tab.take_offer()),
    ("undo", |_, tab| tab.take_offer()),
    ("restore", |visitor, tab| {
        if let Some(trashed) = visitor.any(visitor.profile.trash()) {
            tab.perform(StorageEffect::Restore(trashed.id));
        }
    }),
    ("empty the trash", |visitor, tab| {
        if visitor.rng.u8(..4) == 0 {
            visitor.empty_trash(tab);
        }
    }),
    ("share", Visitor::share),
    ("open a shared link", |visitor, tab| {
        if let Some(link) = visitor.any(visitor.links.clone()) {
            tab.navigate(&link);
        }
    }),
    ("reload", Visitor::reload),
    ("reload with no word of the other tab", |_, tab| tab.reload()),
];
