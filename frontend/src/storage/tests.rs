use super::*;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use toyground_core::playground::{Language, PassEntry, Program, SavedPosition};

/// Clones see the same items, as two tabs see one `localStorage`.
#[derive(Clone, Default)]
struct Memory {
    items: Rc<RefCell<BTreeMap<String, String>>>,
    full: Rc<Cell<bool>>,
}

impl Shelf for Memory {
    fn keys(&self) -> Vec<String> {
        self.items.borrow().keys().cloned().collect()
    }

    fn get(&self, key: &str) -> Option<String> {
        self.items.borrow().get(key).cloned()
    }

    fn set(&mut self, key: &str, value: &str) -> bool {
        if !self.full.get() {
            self.items.borrow_mut().insert(key.into(), value.into());
        }
        !self.full.get()
    }

    fn remove(&mut self, key: &str) {
        self.items.borrow_mut().remove(key);
    }
}

fn new_tab(lasting: &Memory) -> Storage<Memory> {
    Storage::new(lasting.clone(), Memory::default())
}

fn document(source: &str, origin: Origin) -> Document {
    Document::new("Test", Program { source: source.into(), ..Program::default() }, origin)
}

fn retype(storage: &mut Storage<Memory>, document: &mut Document, source: &str, now: u64) {
    document.program.make_mut().source = source.into();
    storage.keep(document, now);
}

fn sources(storage: &Storage<Memory>) -> Vec<String> {
    storage.drafts().into_iter().map(|draft| draft.program.source).collect()
}

#[test]
fn edits_go_to_one_draft_and_clearing_the_editor_leaves_it() {
    let (mut tab, mut own) = (new_tab(&Memory::default()), document("", Origin::Own(None)));
    for source in ["a", "ab", " \n"] {
        retype(&mut tab, &mut own, source, 5);
    }
    assert_eq!(sources(&tab), ["ab"]);
}

#[test]
fn an_untouched_link_is_stored_nowhere() {
    let (mut tab, mut own) = (new_tab(&Memory::default()), document("mine", Origin::Own(None)));
    for shown in [&mut own, &mut document("theirs", Origin::Link)] {
        tab.keep(shown, 1);
        tab.remember_tab(shown, &Bookmark::default(), &Layout::default());
    }
    assert_eq!(sources(&tab), ["mine"]);
    assert_eq!(tab.resume().unwrap().0.program.source, "mine");
}

#[test]
fn two_tabs_on_one_draft_keep_both_texts() {
    let lasting = Memory::default();
    let (mut first, mut second) = (new_tab(&lasting), new_tab(&lasting));
    let mut in_first = document("start", Origin::Own(None));
    first.keep(&mut in_first, 1);
    let mut in_second = second.resume().unwrap().0;
    retype(&mut second, &mut in_second, "second", 1);
    retype(&mut first, &mut in_first, "first", 9);
    assert_eq!(sources(&first), ["first", "second"]);
}

#[test]
fn a_refused_draft_stays_listed_and_is_saved_when_there_is_room() {
    let lasting = Memory::default();
    let (mut tab, mut own) = (new_tab(&lasting), document("", Origin::Own(None)));
    retype(&mut tab, &mut own, "old", 1);
    lasting.full.set(true);
    retype(&mut tab, &mut own, "new", 2);
    assert!(tab.has_refused_drafts());
    assert_eq!(sources(&tab), ["new"]);
    lasting.full.set(false);
    retype(&mut tab, &mut own, "newer", 3);
    assert!(!tab.has_refused_drafts());
    assert_eq!(sources(&new_tab(&lasting)), ["newer"]);
}

#[test]
fn version_1_keeps_opening_and_other_records_are_skipped() {
    let program = r#"{"source":"module {}","language":"mlir","passes":[{"name":"cse","options":[],"enabled":true}]}"#;
    let (mut lasting, mut of_this_tab) = (Memory::default(), Memory::default());
    lasting.set("toyground.draft.7", &format!(r#"{{"v1":{{"id":7,"saved_at":9,"title":"T","program":{program}}}}}"#));
    lasting.set("toyground.draft.8", r#"{"v2":{}}"#);
    lasting.set("toyground.draft.9", "{");
    lasting.set("toyground.theme", r#""dark""#);
    let place = r#""draft":{"id":7,"saved_at":9},"bookmark":{"position":{"stage":"end"}},"layout":null"#;
    of_this_tab.set("toyground.tab", &format!(r#"{{"v1":{{"title":"T","program":{program},{place}}}}}"#));

    let storage = Storage::new(lasting, of_this_tab);
    let passes = vec![PassEntry::new("cse", "")];
    let program = Program { source: "module {}".into(), language: Language::Mlir, passes };
    let draft = Draft { id: 7, saved_at: 9, title: "T".into(), program };
    let (document, bookmark, _) = storage.resume().unwrap();
    assert_eq!((&*document.program, document.origin), (&draft.program, Origin::Own(Some(draft.version()))));
    assert_eq!(bookmark.position, Some(SavedPosition::End));
    assert_eq!((storage.drafts(), storage.theme()), (vec![draft], Some(Theme::Dark)));
}

#[test]
fn progress_of_version_1_opens_and_two_tabs_add_to_it() {
    let (key, mut lasting) = ("toyground.tutorial", Memory::default());
    assert_eq!(new_tab(&lasting).progress(), None);
    lasting.set(key, r#"{"v1":{"solved":["ast"],"last":"values"}}"#);
    for (slug, mut progress) in ["tiling", "loops"].map(|slug| (slug, new_tab(&lasting).progress().unwrap())) {
        progress.solved.push(slug.into());
        new_tab(&lasting).keep_progress(&mut progress);
    }
    assert_eq!(lasting.get(key).unwrap(), r#"{"v1":{"last":"values","solved":["ast","tiling","loops"]}}"#);

    lasting.set(key, r#"{"v2":{}}"#);
    new_tab(&lasting).keep_progress(&mut Progress::default());
    assert_eq!(lasting.get(key).unwrap(), r#"{"v2":{}}"#);
}

const DECK_V1: &str = r#"{"toyground_slides":1,"title":"Old","slides":[{"source":"a"},{"source":"b"}]}"#;

fn deck_titles(storage: &Storage<Memory>) -> Vec<String> {
    storage.decks().iter().map(|saved| saved.deck.title.clone()).collect()
}

fn resumed(storage: &Storage<Memory>) -> crate::state::State {
    let mut state = Default::default();
    storage.resume_lecture(&mut state);
    state
}

#[test]
fn version_1_of_a_deck_and_of_a_lecture_keeps_opening() {
    let (mut lasting, mut of_this_tab) = (Memory::default(), Memory::default());
    lasting.set("toyground.deck.7", &format!(r#"{{"v1":{{"id":7,"saved_at":9,"deck":{DECK_V1}}}}}"#));
    lasting.set("toyground.deck.8", r#"{"v2":{}}"#);
    lasting.set("toyground.deck.9", r#"{"v1":[]}"#);
    for deck in ["7", DECK_V1] {
        let place = r#""slide":1,"playing":true,"presenting":true,"size":4"#;
        of_this_tab.set("toyground.lecture", &format!(r#"{{"v1":{{"deck":{deck},{place}}}}}"#));
        let storage = Storage::new(lasting.clone(), of_this_tab.clone());
        let state = resumed(&storage);
        assert_eq!(deck_titles(&storage), ["Old"]);
        assert_eq!(state.slides.slide().unwrap().view.program.source, "b");
        assert_eq!((state.slides.is_playing, state.presentation.is_on, state.presentation.size), (true, true, 4));
    }
}

#[test]
fn two_tabs_on_one_deck_keep_both_versions_even_if_one_is_refused() {
    let mut lasting = Memory::default();
    lasting.set("toyground.deck.7", &format!(r#"{{"v1":{{"id":7,"saved_at":9,"deck":{DECK_V1}}}}}"#));
    let mut tabs = [(); 2].map(|()| (new_tab(&lasting), resumed(&new_tab(&lasting)).slides));
    for ((tab, slides), (title, now)) in tabs.iter_mut().zip([("First", 20), ("Second", 30)]) {
        slides.deck.make_mut().title = title.into();
        tab.keep_deck(slides, now);
        lasting.full.set(true);
    }
    assert!(tabs[1].0.has_refused_decks());
    assert_eq!(deck_titles(&tabs[1].0), ["Second", "First"]);
}
