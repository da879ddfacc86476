//! A link as a QR code.

use qrcodegen::{QrCode, QrCodeEcc};
use std::fmt::Write;
use yew::prelude::*;

/// What the largest code holds.
pub const MOST_CHARACTERS: usize = 2953;
/// The blank margin that scanners need, in modules.
const QUIET_ZONE: i32 = 4;

/// `None` if the text is too long. Black on white in either theme, since many scanners read nothing else.
pub fn draw(text: &str) -> Option<Html> {
    // A screen has no smudges to correct, and less correction makes larger modules.
    let code = QrCode::encode_binary(text.as_bytes(), QrCodeEcc::Low).ok()?;
    let mut path = String::new();
    for (x, y) in (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y))) {
        if code.get_module(x, y) && !code.get_module(x - 1, y) {
            let run = (x..).take_while(|&x| code.get_module(x, y)).count();
            let _ = write!(path, "M{} {}h{run}v1h-{run}z", x + QUIET_ZONE, y + QUIET_ZONE);
        }
    }
    let side = code.size() + 2 * QUIET_ZONE;
    Some(html! {
        <svg class="qr" role="img" aria-label="QR code of the link" viewBox={format!("0 0 {side} {side}")}
            shape-rendering="crispEdges">
            <rect width="100%" height="100%" fill="#fff" />
            <path d={path} fill="#000" />
        </svg>
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stated_limit_is_the_real_one() {
        assert!(draw(&"a".repeat(MOST_CHARACTERS)).is_some());
        assert!(draw(&"a".repeat(MOST_CHARACTERS + 1)).is_none());
    }
}
