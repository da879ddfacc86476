//! How much room a node's text takes. The worker cannot ask the browser, so these follow the page's fonts and sizes.

use super::NodeShape;

const TITLE_LETTERS: usize = 26;
const DETAIL_LETTERS: usize = 26;
const FEWEST_LETTERS: i32 = 12;
const CARD_WIDTH: i32 = 124;
const CARD_HEIGHT: i32 = 42;
const LINE_HEIGHT: i32 = 24;
pub const SMALL_HEIGHT: i32 = 18;
const MARGINS: i32 = 18;
/// Of a box, for the triangle that folds it.
const TOGGLE: i32 = 18;

/// Of a name that is too long, the dialect says least.
pub fn short_op_name(name: &str) -> &str {
    name.split_once('.').filter(|_| name.len() > TITLE_LETTERS).map_or(name, |(_, rest)| rest)
}

/// Cuts the text to what a node may show.
pub fn shorten(title: &mut String, detail: &mut String) {
    *title = at_most(TITLE_LETTERS, title);
    *detail = at_most(DETAIL_LETTERS, detail);
}

/// As much of an open box's detail as fits in the width.
pub fn beside_title(title: &str, detail: &str, width: i32) -> String {
    let left = width - size(NodeShape::Open, title, " ").0;
    at_most((left * 10 / 66).max(FEWEST_LETTERS) as usize, detail)
}

pub fn at_most(letters: usize, text: &str) -> String {
    match text.chars().nth(letters) {
        Some(_) => text.chars().take(letters - 1).chain(['…']).collect(),
        None => text.into(),
    }
}

/// The width and height of a node, or of an open box's title.
pub fn size(shape: NodeShape, title: &str, detail: &str) -> (i32, i32) {
    let one_line = code_width(title) + if detail.is_empty() { 0 } else { code_width(" ") + code_width(detail) };
    let card = |title_width: i32| (title_width.max(prose_width(detail)) + MARGINS).max(CARD_WIDTH);
    match shape {
        NodeShape::Card => (card(code_width(title)), CARD_HEIGHT),
        NodeShape::Folded => (card(code_width(title) + TOGGLE), CARD_HEIGHT),
        NodeShape::Chip | NodeShape::Gap => ((one_line * 11 / 12 + MARGINS).max(2 * LINE_HEIGHT), LINE_HEIGHT),
        NodeShape::Open => (one_line * 11 / 12 + MARGINS + TOGGLE, LINE_HEIGHT),
        NodeShape::Function | NodeShape::Loop | NodeShape::Block => (one_line * 11 / 12 + MARGINS, LINE_HEIGHT),
        NodeShape::Constant | NodeShape::Label => (one_line * 11 / 12 + 14, SMALL_HEIGHT),
        NodeShape::Row | NodeShape::Note => (one_line + MARGINS, SMALL_HEIGHT),
    }
}

/// Of a node's tag, with the space before it.
pub fn tag_width(tag: &str, least_letters: usize) -> i32 {
    if tag.is_empty() { 0 } else { code_width(&format!("{tag:least_letters$}")) * 11 / 12 + 10 }
}

/// JetBrains Mono at 12px.
fn code_width(text: &str) -> i32 {
    width(text, |_| 72)
}

/// Inter at 11px, erring on the wide side.
fn prose_width(text: &str) -> i32 {
    width(text, |letter| match letter {
        ' ' | '.' | ',' | '·' | 'f' | 'i' | 'j' | 'l' | 'r' | 't' => 40,
        '%' | '@' | 'm' | 'w' | 'A'..='Z' | '…' => 105,
        _ => 68,
    })
}

/// Letters beyond Latin come from some other font, and may be a full square.
fn width(text: &str, tenths: impl Fn(char) -> i32) -> i32 {
    text.chars().map(|letter| if letter < '\u{250}' || letter == '…' { tenths(letter) } else { 120 }).sum::<i32>() / 10
}
