//! What storage does by itself. The tests in `app/tab/` use it as a visitor does.

use super::memory::Memory;
use super::*;
use crate::state::{Document, Origin};
use toyground_core::playground::Program;

fn new_tab(lasting: &Memory) -> Storage<Memory> {
    Storage::new(lasting.clone(), Memory::default())
}

fn draft(source: &str, now: u64) -> Draft {
    let program = Program { source: source.into(), ..Program::default() };
    Draft::new(&Document::new("Test", program, Origin::Own(None)), Version::new(now))
}

fn sources(storage: &Storage<Memory>) -> Vec<String> {
    storage.list::<Draft>().into_iter().map(|draft| draft.program.source).collect()
}

#[test]
fn records_of_the_same_millisecond_overwrite_nothing() {
    let lasting = Memory::default();
    let mut first = draft("first", 5);
    new_tab(&lasting).add(&mut first);
    new_tab(&lasting).add(&mut draft("second", 5));
    for source in ["third", "fourth"] {
        let mut edited = first.clone();
        edited.program.source = source.into();
        new_tab(&lasting).update(&mut edited, 5);
    }
    assert_eq!(sources(&new_tab(&lasting)), ["third", "fourth", "second"]);
}

#[test]
fn a_record_that_cannot_be_read_is_skipped_and_left_alone() {
    let mut lasting = Memory::default();
    for prefix in [Draft::PREFIX, SavedDeck::PREFIX, Trashed::PREFIX] {
        for (id, text) in [r#"{"v2":{}}"#, "{", r#"{"v1":[]}"#].iter().enumerate() {
            lasting.set(&format!("{prefix}{id}"), text);
        }
    }
    let before = lasting.items.borrow().clone();
    let mut storage = new_tab(&lasting);
    storage.drop_old_trash(u64::MAX);
    storage.update(&mut draft("mine", 0), 0);
    assert_eq!(sources(&storage), ["mine"]);
    assert!(storage.decks().is_empty() && storage.list::<Trashed>().is_empty());
    assert!(before.iter().all(|(key, text)| lasting.get(key).as_ref() == Some(text)));
}

#[test]
fn the_oldest_trash_makes_room_but_never_in_vain() {
    let lasting = Memory::default();
    let mut storage = new_tab(&lasting);
    for now in [1, 2, 3] {
        storage.trash(Item::Draft(draft(&"x".repeat(1000), now)), now);
    }
    lasting.leave_room_for(Some(0));
    storage.add(&mut draft(&"y".repeat(9000), 4));
    assert!(storage.is_refused::<Draft>(4) && !storage.has_made_room);
    storage.add(&mut draft(&"z".repeat(1500), 5));
    assert!(!storage.is_refused::<Draft>(5) && storage.has_made_room);
    assert_eq!(Vec::from_iter(storage.list::<Trashed>().iter().map(|it| it.id)), [3]);
}

#[test]
fn two_tabs_add_to_the_progress_and_leave_a_later_version_alone() {
    let key = "toyground.tutorial";
    let mut lasting = Memory::default();
    assert_eq!(new_tab(&lasting).progress(), None);
    lasting.set(key, r#"{"v1":{"solved":["ast"],"last":"values"}}"#);
    for (slug, mut progress) in ["tiling", "loops"].map(|slug| (slug, new_tab(&lasting).progress().unwrap())) {
        progress.solved.push(slug.into());
        new_tab(&lasting).keep_progress(&mut progress);
    }
    assert_eq!(lasting.get(key).unwrap(), r#"{"v1":{"solved":["ast","tiling","loops"],"last":"values"}}"#);

    lasting.set(key, r#"{"v2":{}}"#);
    new_tab(&lasting).keep_progress(&mut Progress::default());
    assert_eq!(lasting.get(key).unwrap(), r#"{"v2":{}}"#);
}
