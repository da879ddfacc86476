//! Links. Each file under `links/` was written by a release, and must open whole in every later one.

use serde_json::json;
use toyground_core::playground::{
    Bookmark, Deck, Language, Link, Program, SavedPosition, SavedSelection, SavedStep, Slide, TextRange,
    default_pipeline, parse_pipeline,
};

fn open(fragment: &str) -> Link {
    Link::from_fragment(fragment).unwrap().unwrap()
}

fn everything() -> Link {
    let mut passes = parse_pipeline("inline,cse,canonicalize{max-iterations=2}").unwrap();
    passes[1].enabled = false;
    let source = "# café 😀\ndef main() { print(transpose(transpose([1]))); }\n";
    let step = SavedStep { pattern: "SimplifyRedundantTranspose".into(), occurrence: 0 };
    let selection = SavedSelection {
        span: TextRange { from: 39, to: 53 },
        op: Some("toy.transpose".into()),
        ordinal: 0,
        value: Some(0),
    };
    let bookmark =
        Bookmark { position: Some(SavedPosition::Pass { index: 0, step: Some(step) }), selection: Some(selection) };
    Link::new(Program::new(source, Language::Toy, passes), bookmark, json!({ "any": [1] }))
}

#[test]
fn a_version_1_link_opens_whole() {
    assert_eq!(open(include_str!("links/v1.txt").trim()), everything());
}

#[test]
fn a_link_reads_back() {
    assert_eq!(open(&everything().to_fragment()), everything());
}

#[test]
fn a_link_by_hand_needs_only_a_source() {
    let link = open("#source=def%20main(){print(1+2);}&colour=red");
    assert_eq!(link.program.source, "def main(){print(1+2);}");
    assert_eq!(link.program.passes, default_pipeline(Language::Toy));
    assert_eq!(open("language=mlir&source=").program.passes, []);
    assert_eq!(open("source=&passes=").program.passes, []);
}

#[test]
fn damaged_passes_do_not_cost_the_source() {
    let link = open("#source=x&passes=cse%7B");
    assert_eq!(link.program.source, "x");
    assert!(link.warning.unwrap().contains("passes are damaged"));
}

#[test]
fn a_link_with_too_many_passes_keeps_its_source() {
    let link = open(&format!("#source=kept&language=mlir&passes={}", "cse,".repeat(1001)));
    assert_eq!((&link.program.source[..], link.program.passes.len()), ("kept", 0));
    assert!(link.warning.unwrap().contains("limit of 1000"));
    let slide = json!({ "source": "", "passes": "cse", "off": [[0, "cse,".repeat(100_000)], [0, "cse"]] });
    let deck = Deck::from_value(json!({ "toyground_slides": 1, "slides": [slide] })).unwrap();
    assert_eq!(deck.slides[0].view.program.passes.len(), 1000);
}

#[test]
fn a_link_that_cannot_open_says_why() {
    let complaint = |fragment: &str| Link::from_fragment(fragment).unwrap_err().to_string();
    let whole = everything().to_fragment();
    (4..whole.len() - 2).for_each(|length| assert!(complaint(&whole[..length]).contains("damaged")));
    assert!(complaint("#v2/abc").contains("format v2"));
    assert!(complaint("#passes=cse").contains("no source"));
    let huge =
        Link::new(Program { source: " ".repeat(5 << 20), ..Program::default() }, Bookmark::default(), json!(null));
    assert!(complaint(&huge.to_fragment()).contains("limit"));
    assert_eq!(Link::from_fragment("#"), Ok(None));
}

fn deck() -> Deck {
    let (mut deck, mut first, mut second) = (Deck::default(), Slide::default(), Slide::default());
    (first.title, first.notes) = ("Cancel".into(), "Find the **two** ops.".into());
    (first.asks_first, first.view) = (true, everything());
    second.view.program.language = Language::Mlir;
    (deck.title, deck.slides) = ("Café 😀".into(), vec![first, second]);
    deck
}

#[test]
fn version_1_slides_open_whole_from_a_file_and_from_a_link() {
    assert_eq!(Deck::from_json(include_str!("links/slides-v1.json")), Ok(deck()));
    assert_eq!(Deck::from_fragment(include_str!("links/slides-v1.txt").trim()), Some(Ok(deck())));
}

#[test]
fn a_link_to_slides_reads_back_and_is_also_a_link_to_the_first() {
    let fragment = deck().to_fragment().unwrap();
    assert_eq!(Deck::from_fragment(&fragment), Some(Ok(deck())));
    assert_eq!(open(&fragment), everything());
    assert_eq!(Deck::from_fragment(&everything().to_fragment()), None);
}

#[test]
fn slides_that_cannot_open_say_why_and_no_link_is_made_that_would_not() {
    let complaint = |json: &str| Deck::from_json(json).unwrap_err().to_string();
    assert!(complaint("{\n\"slides\": [").contains("line 2"));
    assert!(complaint(r#"{"toyground_slides": 2}"#).contains("format 2"));
    assert!(complaint(r#"{"toyground_slides": 1, "slides": [{"source": ""}, 7]}"#).contains("slide 2 has no source"));
    assert!(complaint(&json!({ "toyground_slides": 1, "slides": vec![0; 501] }).to_string()).contains("limit of 500"));
    let mut huge = deck();
    huge.slides[1].notes = " ".repeat(4 << 20);
    assert_eq!(huge.to_fragment(), None);
}

#[test]
fn a_link_holds_a_pinned_schedule_whole_or_not_at_all() {
    let mut link = everything();
    link.pinned =
        Some(Program { source: "func.func private @f()".into(), language: Language::Mlir, ..link.program.clone() });
    assert_eq!(open(&link.to_fragment()), link);

    for pinned in [json!(3), json!({ "passes": "cse" }), json!({ "source": "", "passes": "cse{" })] {
        let deck = json!({ "toyground_slides": 1, "slides": [{ "source": "kept", "pinned": pinned }] });
        let view = &Deck::from_value(deck).unwrap().slides[0].view;
        assert_eq!((view.program.source.as_str(), &view.pinned), ("kept", &None));
        assert!(view.warning.as_ref().unwrap().contains("pinned schedule is damaged"));
    }

    link.pinned = Some(Program { source: " ".repeat(Link::MOST_BYTES), ..Program::default() });
    assert_eq!(link.to_usable_fragment(), None);
}
