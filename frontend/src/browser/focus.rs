//! Moving the keyboard's focus. `glue/keep-focus.ts` catches it wherever it would otherwise be lost.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

/// What takes the keys in each part of the page.
const STOPS: &str = ".header .programs > button, .tutorial h2, .timeline [aria-current], .cm-content, .output, \
                     .listing, .graph-scroller, .transport .play, .lanes-room, .dependence-list";

/// False if there is no such element, or it is out of sight.
pub fn give_to(selector: &str) -> bool {
    document().query_selector(selector).ok().flatten().is_some_and(|element| take(&element))
}

fn take(element: &Element) -> bool {
    element.unchecked_ref::<HtmlElement>().focus().is_ok() && document().active_element().as_ref() == Some(element)
}

/// For when what had the focus is gone. After a click the focus stays nowhere, or Space would press the button.
pub fn return_to(button: &Element) {
    let is_lost =
        document().active_element().is_none_or(|element| element.matches("body, [data-holds-focus]") == Ok(true));
    if is_lost && take(button) && button.matches(":focus-visible") != Ok(true) {
        let _ = button.unchecked_ref::<HtmlElement>().blur();
    }
}

/// Goes on to the next part of the page that is in sight, and from the last to the first.
pub fn go_round(is_forward: bool) -> Option<()> {
    let stops = document().query_selector_all(&format!("{STOPS}, :focus")).ok()?;
    let count = stops.length();
    let stop = |index| stops.get(index).map(JsCast::unchecked_into::<Element>);
    let here = (0..count).find(|&index| stop(index) == document().active_element());
    let here = here.unwrap_or(if is_forward { count.saturating_sub(1) } else { 0 });
    let mut onward = (1..=count).filter_map(|by| stop((here + if is_forward { by } else { count - by }) % count));
    onward.any(|element| take(&element)).then_some(())
}
