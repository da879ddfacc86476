//! One line of a listing. It is a component of its own, so that it is drawn again only if it has changed.

use super::notes;
use crate::widgets::Wrapping;
use crate::widgets::segments::{Marks, Segment, segments};
use toyground_core::playground::Bar;
use toyground_core::playground::flag_meaning;
use toyground_core::playground::*;
use yew::prelude::*;

/// So many colours the style sheet has for shared buffers.
const TINTS: usize = 6;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub index: usize,
    pub line: Line,
    pub notes: Vec<LineNote>,
    pub columns: usize,
    /// In lines of text. In a comparison, it may be more or less than this line needs.
    pub height: usize,
    /// How the line is lit, as classes.
    pub lights: [Option<&'static str>; 2],
    /// It belongs to the change that the listing has gone to.
    pub is_current: bool,
    /// The selected value, if the line has it.
    pub mentioned: Option<ValueId>,
    /// Its values that share a buffer with others, and the number of that.
    pub buffers: Vec<(ValueId, usize)>,
    /// The language of the line, if it is not MLIR.
    pub text: Option<TextKind>,
}

#[component]
pub fn Row(
    Props { index, line, notes, columns, height, lights, is_current, mentioned, buffers, text }: &Props,
) -> Html {
    let (change, sign) = match line.change {
        Change::Same => (None, ""),
        Change::Added => (Some("added"), "+"),
        Change::Removed => (Some("removed"), "−"),
        Change::Touched => (Some("touched"), "~"),
        Change::Vacated => (Some("vacated"), "~"),
    };
    let tokens = match text {
        _ if line.change == Change::Vacated => Vec::new(),
        Some(kind) => highlight_text(&line.text, *kind),
        None => highlight(&line.text, Language::Mlir),
    };
    let wrapping = Wrapping::of(&line.text, *columns);
    let marks =
        Marks { values: &line.values, emphasis: &line.emphasis, elisions: &line.elisions, breaks: &wrapping.breaks };
    let mut segments = segments(&line.text, &tokens, &marks);
    if let Some(indentation) = segments.first_mut() {
        indentation.text.drain(..wrapping.outdent.min(indentation.text.len()));
    }
    // An opaque op may go without its dialect, and then looks like a keyword.
    let is_name = |it: &Segment| matches!(it.token, Some(TokenKind::Op | TokenKind::Keyword | TokenKind::String));
    let name = segments.iter().position(is_name).filter(|_| line.is_opaque);
    let overhang = notes::rows(&wrapping, notes, *columns).saturating_sub(*height);
    let style = format!("height: {}lh; margin-bottom: -{overhang}lh", height + overhang);
    let blank = (line.text.is_empty() && line.number.is_none()).then_some("blank");
    html! {
        <div class={classes!("line", blank, change, lights[0], lights[1], is_current.then_some("current"), line.is_idle.then_some("idle"))}
            {style} data-line={index.to_string()} data-op={line.op.map(|op| op.0.to_string())}>
            <span class="gutter" data-number={line.number.map(|number| number.to_string())} data-sign={sign} />
            {for line.bars.iter().map(|it| bar(it, *mentioned))}
            for (index, segment) in segments.into_iter().enumerate() {
                <>if segment.starts_row { {wrapping.row_break()} }{span(segment, line, name == Some(index), *mentioned, buffers)}</>
            }
            {notes::draw(&wrapping, notes, *columns)}
        </div>
    }
}

fn bar(bar: &Bar, selected: Option<ValueId>) -> Html {
    let class = classes!(
        "live-bar",
        bar.is_above.then_some("above"),
        bar.is_below.then_some("below"),
        (selected == Some(bar.value)).then_some("mention")
    );
    html! { <span {class} style={format!("--column: {}", bar.column)} title={bar.name.clone()} data-value={bar.value.0.to_string()} /> }
}

fn span(
    segment: Segment,
    line: &Line,
    is_opaque_name: bool,
    mentioned: Option<ValueId>,
    buffers: &[(ValueId, usize)],
) -> Html {
    let Segment { text, token, value, is_emphasized, is_elision, .. } = segment;
    let buffer = buffers.iter().find(|&&(other, _)| Some(other) == value).map(|&(_, number)| number);
    let class = classes!(
        buffer.map(|number| format!("shares tint-{}", number % TINTS)),
        token.map(|kind| format!("tok-{}", kind.class())),
        is_emphasized.then_some("emphasis"),
        is_elision.then_some("elision"),
        is_opaque_name.then_some("opaque"),
        (value.is_some() && value == mentioned).then_some("mention"),
    );
    if class.is_empty() && value.is_none() {
        return html! { {text} };
    }
    let op_name =
        line.op_name.clone().filter(|_| if line.is_opaque { is_opaque_name } else { token == Some(TokenKind::Op) });
    let title = match token {
        _ if let Some(number) = buffer => Some(format!("In shared buffer {}", number + 1)),
        _ if is_elision => Some(if text == "…" { "Show all of it" } else { "Fold it again" }.into()),
        Some(TokenKind::Keyword) if !line.is_opaque => flag_meaning(&text).map(|meaning| meaning.replace('`', "")),
        _ => None,
    };
    html! { <span {class} {title} data-value={value.map(|value| value.0.to_string())} data-op-name={op_name}>{text}</span> }
}
