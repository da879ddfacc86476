//! Markdown as Yew nodes, safe for text from anyone.
//!
//! Only the elements named here can come out. HTML in the text is shown as text, an image as its description, and a
//! link is followed only if it is `http` or `https`. So nothing is run, and nothing is fetched before a click.

#[cfg(test)]
mod tests;

use crate::widgets::code_in;
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag};
use toyground_core::playground::Language;
use yew::prelude::*;
use yew::virtual_dom::VTag;

/// Deeper nesting is flattened, since Yew recurses once a level.
const DEEPEST: usize = 24;

/// Gives a meaning to more than plain Markdown. With `None`, the usual one holds.
pub trait Hooks {
    fn link(&self, _destination: &str, _label: &Html) -> Option<Html> {
        None
    }

    /// `info` is what follows the opening fence.
    fn code_block(&self, _info: &str, _text: &str) -> Option<Html> {
        None
    }
}

impl Hooks for () {}

pub fn render(text: &str) -> Html {
    render_with(text, &())
}

pub fn render_with(text: &str, hooks: &dyn Hooks) -> Html {
    html! { <div class="markdown">{Renderer { events: Parser::new(text), hooks }.children(0)}</div> }
}

/// The line after the opening fence and the text of each fenced block.
pub fn code_blocks(text: &str) -> Vec<(String, String)> {
    let (mut renderer, mut blocks) = (Renderer { events: Parser::new(text), hooks: &() }, Vec::new());
    while let Some(event) = renderer.events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event {
            blocks.push((info.to_string(), renderer.plain_text()));
        }
    }
    blocks
}

struct Renderer<'a> {
    events: Parser<'a>,
    hooks: &'a dyn Hooks,
}

impl Renderer<'_> {
    /// Reads up to the end of the element that is open.
    fn children(&mut self, depth: usize) -> Html {
        let mut nodes = Vec::new();
        while let Some(event) = self.events.next() {
            nodes.push(match event {
                Event::End(_) => break,
                Event::Start(_) if depth == DEEPEST => self.plain_text().into(),
                Event::Start(tag) => self.element(tag, depth + 1),
                Event::Code(text) => wrap("code", text.to_string().into()),
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => text.to_string().into(),
                Event::SoftBreak => " ".into(),
                Event::HardBreak => VTag::new("br").into(),
                Event::Rule => VTag::new("hr").into(),
                _ => continue,
            });
        }
        nodes.into_iter().collect()
    }

    fn element(&mut self, tag: Tag, depth: usize) -> Html {
        let name = match tag {
            Tag::CodeBlock(kind) => return self.code_block(kind),
            Tag::Image { .. } => return self.plain_text().into(),
            Tag::Link { dest_url, .. } => {
                let label = self.children(depth);
                return self.hooks.link(&dest_url, &label).unwrap_or_else(|| web_link(&dest_url, label));
            }
            Tag::List(Some(start)) => return html! { <ol start={start.to_string()}>{self.children(depth)}</ol> },
            Tag::List(None) => "ul",
            Tag::Item => "li",
            Tag::Paragraph | Tag::HtmlBlock => "p",
            // The page and the panel around the text have taken the first two levels.
            Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => "h3",
            Tag::Heading { .. } => "h4",
            Tag::BlockQuote(_) => "blockquote",
            Tag::Emphasis => "em",
            Tag::Strong => "strong",
            _ => "span",
        };
        wrap(name, self.children(depth))
    }

    fn code_block(&mut self, kind: CodeBlockKind) -> Html {
        let info = if let CodeBlockKind::Fenced(info) = &kind { info } else { "" };
        let text = self.plain_text();
        self.hooks.code_block(info, &text).unwrap_or_else(|| {
            let language = match info.split(' ').next() {
                Some("toy") => Some(Language::Toy),
                Some("mlir") => Some(Language::Mlir),
                _ => None,
            };
            listing(text.trim_end(), language)
        })
    }

    /// Reads up to the end of the element that is open, and keeps only the words.
    fn plain_text(&mut self) -> String {
        let (mut words, mut open) = (String::new(), 1);
        while open > 0 {
            match self.events.next() {
                Some(Event::Start(_)) => open += 1,
                Some(Event::End(_)) | None => open -= 1,
                Some(Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text)) => {
                    words += &text
                }
                Some(_) => words.push(' '),
            }
        }
        words
    }
}

fn wrap(name: &'static str, children: Html) -> Html {
    let mut tag = VTag::new(name);
    tag.add_child(children);
    tag.into()
}

/// A block of code. It takes the focus, so that the keyboard can scroll it.
fn listing(text: &str, language: Option<Language>) -> Html {
    html! { <pre tabindex="0">{language.map_or_else(|| text.into(), |language| code_in(text, language))}</pre> }
}

/// Opens in a new tab, which learns nothing of this one. With any other kind of address, only the label is left.
pub fn web_link(address: &str, label: Html) -> Html {
    let has_scheme = |scheme: &str| address.get(..scheme.len()).is_some_and(|it| it.eq_ignore_ascii_case(scheme));
    if !has_scheme("https://") && !has_scheme("http://") {
        return label;
    }
    let address = AttrValue::from(address.to_string());
    html! { <a href={&address} title={address} target="_blank" rel="noopener noreferrer">{label}</a> }
}
