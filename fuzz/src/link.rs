//! A link is refused with a message, or else it opens and can be shared again.

use crate::page;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use toyground_core::playground::{Deck, Link};

/// The text is tried as a fragment. Few changes to a deflated one still inflate, so it is also tried as what one holds.
pub fn check_link(text: &str) {
    let deflated = miniz_oxide::deflate::compress_to_vec(text.as_bytes(), 0);
    for fragment in [text, &format!("#v1/{}", URL_SAFE_NO_PAD.encode(deflated))] {
        if let Some(Ok(deck)) = Deck::from_fragment(fragment) {
            check_deck(&deck);
        }
        if let Ok(Some(link)) = Link::from_fragment(fragment) {
            assert_alike(&Link::from_fragment(&link.to_fragment()).unwrap().unwrap(), &link);
            page::visit(link.program, link.bookmark);
        }
    }
    if let Ok(deck) = Deck::from_json(text) {
        check_deck(&deck);
    }
}

fn check_deck(deck: &Deck) {
    let Some(fragment) = deck.to_fragment() else { return };
    let shared = Deck::from_fragment(&fragment).unwrap().unwrap();
    assert_eq!((&shared.title, shared.slides.len()), (&deck.title, deck.slides.len()));
    for (shared, slide) in shared.slides.iter().zip(&deck.slides) {
        assert_eq!((&shared.title, &shared.notes, shared.asks_first), (&slide.title, &slide.notes, slide.asks_first));
        assert_alike(&shared.view, &slide.view);
    }
}

fn assert_alike(shared: &Link, link: &Link) {
    assert_eq!((&shared.program, &shared.bookmark, &shared.warning), (&link.program, &link.bookmark, &None));
}
