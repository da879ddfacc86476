//! What release 0.1.0 stored keeps opening. The fixtures are all of its `localStorage` and `sessionStorage` after a visit,
//! with a key and its value on each line. They never change.

use super::*;
use serde_json::{Value, json};

const LOCAL: &str = include_str!("version_1/local.txt");
const SESSION: &str = include_str!("version_1/session.txt");

fn items(fixture: &str) -> impl Iterator<Item = (&str, &str)> {
    fixture.lines().filter_map(|line| line.split_once(' '))
}

fn released() -> Window {
    let mut window = Window::default();
    window.profile.clock.set(1_900_000_000_000);
    items(LOCAL).for_each(|(key, value)| assert!(window.profile.lasting.set(key, value)));
    items(SESSION).for_each(|(key, value)| assert!(window.of_this_tab.set(key, value)));
    window
}

/// The records of a fixture whose keys start so, the newest first.
fn records(fixture: &str, prefix: &str) -> Vec<Value> {
    let texts = items(fixture).filter(|(key, _)| key.starts_with(prefix)).map(|(_, text)| text);
    let mut records: Vec<_> = texts.map(|text| serde_json::from_str::<Value>(text).unwrap()["v1"].take()).collect();
    records.reverse();
    records
}

/// All that was `stored` is in what was `read`, which may have gained fields since.
#[track_caller]
fn assert_holds(read: &Value, stored: &Value) {
    match (read, stored) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().for_each(|(name, value)| assert_holds(&read[name], value));
        }
        (Value::Array(read), Value::Array(stored)) if read.len() == stored.len() => {
            read.iter().zip(stored).for_each(|(read, stored)| assert_holds(read, stored));
        }
        _ => assert_eq!(read, stored),
    }
}

#[test]
fn the_tab_its_layout_and_its_lecture_resume() {
    let mut tab = Visit::load(released());
    let record = &records(SESSION, "toyground.tab")[0];
    assert_eq!(json!(tab.document.title), record["title"]);
    assert_holds(&json!(*tab.document.program), &record["program"]);
    assert_eq!(json!(tab.document.origin.version()), record["draft"]);
    assert_holds(&json!(tab.bookmark), &record["bookmark"]);
    assert_holds(&tab.layout.to_json(), &record["layout"]);
    assert_eq!((tab.presentation.is_on, tab.presentation.size, tab.presentation.predicts), (true, 3, false));
    assert_eq!((tab.slides.current, tab.theme, tab.notice_text()), (1, Some(Theme::Dark), ""));
    tab.settle();
    assert_eq!(tab.sentence().unwrap().0, "SimplifyRedundantTranspose");
}

#[test]
fn drafts_decks_and_progress_open_whole_and_are_not_rewritten() {
    let window = released();
    let mut tab = Visit::load(window.clone());
    assert_holds(&json!(window.profile.stored().list::<Draft>()), &json!(records(LOCAL, "toyground.draft.")));
    assert_holds(&tab.slides.deck.to_value(), &records(LOCAL, "toyground.deck.")[0]["deck"]);
    assert_holds(&json!(tab.tutorial.progress), &records(LOCAL, "toyground.tutorial")[0]);

    tab.navigate("#lesson/ast");
    tab.act(Action::Learn(Learn::Attempt));
    assert!(tab.role() == Some(Role::Exercise) && tab.source().contains("2 * (b + a)"));
    let stored = window.profile.lasting.items.borrow();
    assert!(stored.iter().map(|(key, value)| (key.as_str(), value.as_str())).eq(items(LOCAL)));
}

#[test]
fn two_tabs_agree_on_the_slides_of_a_deck_that_has_no_ids() {
    let window = released();
    let mut first = window.profile.new_tab();
    let mut second = window.profile.new_tab();
    let tiles = first.slides.deck.ids()[0];
    second.change(second.slides.deck.ids()[0], SlideChange::MoveDown);
    first.change(tiles, SlideChange::Delete);
    assert_eq!(first.slide_titles(), ["inline, rewrite 1"]);
}

#[test]
fn a_lecture_may_hold_a_whole_deck() {
    let deck = &records(LOCAL, "toyground.deck.")[0]["deck"];
    let record = json!({ "v1": { "deck": deck, "playing": true, "presenting": true, "size": 2, "slide": 0 } });
    let mut window = Window::default();
    window.of_this_tab.set("toyground.lecture", &record.to_string());
    let tab = Visit::load(window);
    assert_holds(&tab.slides.deck.to_value(), deck);
    assert!(tab.slides.is_playing);
}
