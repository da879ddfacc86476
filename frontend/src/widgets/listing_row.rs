//! One line of a listing. It is a component of its own, so that it is drawn again only if it has changed.

use super::segments::{Segment, segments};
use toyground_core::playground::*;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub line: Line,
    /// How the line is lit, as classes.
    pub lights: [Option<&'static str>; 2],
    /// The selected value, if the line has it.
    pub mentioned: Option<ValueId>,
    /// The language of the line, if it is not MLIR.
    pub text: Option<TextKind>,
}

#[component]
pub fn Row(Props { line, lights, mentioned, text }: &Props) -> Html {
    let (change, sign) = match line.change {
        Change::Same => (None, ""),
        Change::Added => (Some("added"), "+"),
        Change::Removed => (Some("removed"), "−"),
    };
    let tokens = text.map_or_else(|| highlight(&line.text, Language::Mlir), |kind| highlight_text(&line.text, kind));
    let segments = segments(&line.text, &tokens, &line.values, &line.emphasis);
    html! {
        <div class={classes!("line", change, lights[0], lights[1])} data-op={line.op.map(|op| op.0.to_string())}>
            <span class="gutter" data-number={line.number.map(|number| number.to_string())} data-sign={sign} />
            for segment in segments { {span(segment, line, *mentioned)} }
        </div>
    }
}

fn span(Segment { text, token, value, is_emphasized }: Segment, line: &Line, mentioned: Option<ValueId>) -> Html {
    let class = classes!(
        token.map(|kind| format!("tok-{}", kind.class())),
        is_emphasized.then_some("emphasis"),
        (value.is_some() && value == mentioned).then_some("mention"),
    );
    if class.is_empty() && value.is_none() {
        return html! { {text} };
    }
    let op_name = line.op_name.clone().filter(|_| token == Some(TokenKind::Op));
    html! { <span {class} data-value={value.map(|value| value.0.to_string())} data-op-name={op_name}>{text}</span> }
}
