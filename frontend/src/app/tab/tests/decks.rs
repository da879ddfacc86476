use super::*;
use crate::shared::Shared;

/// Slides A, B and C, whose programs are `a`, `b` and `c`.
fn with_deck() -> (Profile, Visit, [SlideId; 3]) {
    let profile = Profile::default();
    let mut tab = profile.new_tab();
    let ids = ["A", "B", "C"].map(|title| {
        tab.write(&title.to_lowercase());
        tab.add_slide(title)
    });
    (profile, tab, ids)
}

fn contents(tab: &Visit) -> Vec<String> {
    let words = |slide: &Slide| format!("{} {} {}", slide.title, slide.view.program.source, slide.notes);
    tab.slides.deck.slides.iter().map(|slide| words(slide).trim().into()).collect()
}

#[test]
fn undoing_a_replacement_finds_its_slide_and_leaves_later_edits() {
    let (profile, mut tab, [_, b, _]) = with_deck();
    tab.write("new");
    tab.edit_slides(EditSlides::Capture(Capture::Replace(b)));
    tab.change(b, SlideChange::MoveUp);
    tab.change(b, SlideChange::Notes("since".into()));
    assert_eq!(contents(&tab), ["B new since", "A a", "C c"]);
    tab.take_offer();
    assert_eq!(contents(&tab), ["B b since", "A a", "C c"]);

    tab.reload();
    tab.perform(StorageEffect::Restore(profile.trash()[0].id));
    assert_eq!(contents(&tab), ["B new since", "A a", "C c"]);
}

#[test]
fn a_deleted_slide_returns_after_the_one_that_it_followed() {
    let (_, mut tab, [a, b, _]) = with_deck();
    tab.change(b, SlideChange::Delete);
    tab.change(a, SlideChange::MoveDown);
    tab.take_offer();
    assert_eq!(tab.slide_titles(), ["C", "A", "B"]);
}

#[test]
fn a_slide_returns_to_its_own_deck_even_if_that_is_deleted_or_gone() {
    for is_purged in [false, true] {
        let (profile, mut tab, [_, b, _]) = with_deck();
        tab.edit_slides(EditSlides::Rename("Week 1".into()));
        tab.change(b, SlideChange::Delete);
        let undo = tab.offer().unwrap();
        tab.perform(StorageEffect::DeleteDeck(profile.stored().decks()[0].version.id));
        if is_purged {
            tab.perform(StorageEffect::Purge(vec![profile.trash()[0].id]));
        }
        tab.add_slide("Elsewhere");
        tab.reload();
        tab.act(undo);
        assert_eq!(tab.slide_titles(), if is_purged { vec!["B"] } else { vec!["A", "B", "C"] });
        assert_eq!((tab.slides.deck.name(), profile.stored().decks().len()), ("Week 1", 2));
    }
}

#[test]
fn a_slide_that_does_not_fit_stays_in_the_trash() {
    let profile = Profile::default();
    let mut tab = profile.new_tab();
    let mut deck = Deck::default();
    deck.slides = vec![Slide::default(); Deck::MOST_SLIDES];
    tab.edit_slides(EditSlides::Open(Shared::new(deck.into()), Origin::Provided));
    tab.change(SlideId(1), SlideChange::Delete);
    tab.add_slide("In its place");
    tab.take_offer();
    assert!(tab.notice_text().contains("no room"));
    assert_eq!(profile.trash().len(), 1);
}

#[test]
fn notes_that_are_typed_over_can_be_restored() {
    let (profile, mut tab, [a, ..]) = with_deck();
    for notes in ["Find the two transposes.", "x"] {
        tab.change(a, SlideChange::Notes(notes.into()));
    }
    tab.perform(StorageEffect::Restore(profile.trash()[0].id));
    assert_eq!(contents(&tab)[0], "A a Find the two transposes.");
}

#[test]
fn two_tabs_edit_one_deck_whether_or_not_they_hear_of_each_other() {
    for hears in [true, false] {
        let (profile, mut first, [a, b, _]) = with_deck();
        let mut second = profile.new_tab();
        second.add_slide("D");
        if hears {
            first.tab.catch_up();
            assert_eq!(first.slide_titles(), ["A", "B", "C", "D"]);
        }
        first.change(b, SlideChange::Delete);
        second.change(a, SlideChange::Notes("noted".into()));
        first.take_offer();
        second.tab.catch_up();
        for tab in [&first, &second, &profile.new_tab()] {
            assert_eq!(contents(tab), ["A a noted", "B b", "C c", "D c"]);
        }
        assert_eq!(profile.stored().decks().len(), 1);
    }
}

#[test]
fn notes_do_not_overwrite_those_that_their_tab_has_not_seen() {
    let (profile, mut first, [a, ..]) = with_deck();
    profile.new_tab().change(a, SlideChange::Notes("theirs".into()));
    first.change(a, SlideChange::Notes("mine".into()));
    assert!(first.notice_text().starts_with("Another tab has changed"));
    assert_eq!(contents(&first)[0], "A a theirs");
    first.perform(StorageEffect::Restore(profile.trash()[0].id));
    assert_eq!((contents(&first)[0].as_str(), profile.trash().len()), ("A a mine", 1));
}

#[test]
fn a_refused_deck_outlasts_a_reload_and_forks_with_a_word() {
    let (profile, mut first, [a, ..]) = with_deck();
    let mut second = profile.new_tab();
    profile.lasting.leave_room_for(Some(0));
    first.add_slide("D");
    assert!(first.notice_text().contains("download your slides"));
    first.reload();
    profile.lasting.leave_room_for(None);
    second.change(a, SlideChange::Delete);
    first.tab.catch_up();
    assert!(first.notice_text().contains("second deck"));
    assert_eq!(first.slide_titles(), ["A", "B", "C", "D"]);
    assert_eq!(Vec::from_iter(profile.stored().decks().iter().map(|it| it.deck.slides.len())), [4, 2]);
}

#[test]
fn a_reload_keeps_the_lecture_as_it_was_even_after_sharing() {
    let (_, mut own, _) = with_deck();
    let mut linked = Profile::default().new_tab();
    linked.navigate(&own.slides.deck.to_fragment().unwrap());
    for tab in [&mut own, &mut linked] {
        tab.edit_slides(EditSlides::Play(1));
        tab.act(Action::Present(Present::Predict(true)));
        tab.act(Action::Present(Present::StepByPass(true)));
        for _ in 0..2 {
            tab.reload();
            assert!(tab.presentation.predicts && tab.presentation.steps_by_pass && tab.slides.is_playing);
            assert_eq!((tab.slides.current, tab.source()), (1, "b"));
            tab.share();
        }
    }
}

#[test]
fn a_tab_is_told_when_another_deletes_its_slide_or_its_deck() {
    let (profile, mut first, [.., c]) = with_deck();
    first.act(Action::Overlay(Overlay::ShowPanel(Some(Panel::Slides))));
    let mut second = profile.new_tab();
    second.change(c, SlideChange::Delete);
    first.tab.catch_up();
    assert!(first.notice_text().starts_with("Another tab has deleted the slide"));
    second.perform(StorageEffect::DeleteDeck(profile.stored().decks()[0].version.id));
    first.tab.catch_up();
    assert!(first.notice_text().starts_with("Another tab has deleted this deck"));
    assert_eq!((first.slide_titles(), first.slides.origin), (vec!["A", "B"], Origin::Provided));
}

#[test]
fn a_reload_keeps_the_question_that_is_open() {
    let mut tab = Profile::default().new_tab();
    tab.settle();
    for change in [Present::Start, Present::Predict(true), Present::Forward, Present::Forward, Present::Forward] {
        tab.act(Action::Present(change));
    }
    tab.settle();
    let asked = tab.question().cloned();
    tab.reload();
    tab.settle();
    assert!(asked.is_some() && tab.question() == asked.as_ref());
}
