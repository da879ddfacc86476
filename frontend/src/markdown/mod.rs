//! Markdown as Yew nodes, safe for text from anyone.
//!
//! HTML in the text is shown as text, an image as its description, and a link is followed only if it is `http` or
//! `https`. So nothing is run, and nothing is fetched before a click.

pub mod parse;
#[cfg(test)]
mod tests;

use crate::widgets::{code_in, tablegen_code};
use parse::Node;
use std::rc::Rc;
use toyground_core::playground::Language;
use yew::prelude::*;
use yew::virtual_dom::VTag;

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

#[derive(PartialEq, Properties)]
pub struct Props {
    pub text: AttrValue,
}

#[component]
pub fn Markdown(props: &Props) -> Html {
    let tree = use_markdown(props.text.clone());
    draw(&tree, &())
}

/// The tree of the text, which is parsed again only when that changes.
#[hook]
pub fn use_markdown(text: AttrValue) -> Rc<Vec<Node>> {
    use_memo(text, |text| parse::parse(text))
}

pub fn draw(tree: &[Node], hooks: &dyn Hooks) -> Html {
    html! { <div class="markdown">{draw_all(tree, hooks)}</div> }
}

fn draw_all(nodes: &[Node], hooks: &dyn Hooks) -> Html {
    nodes.iter().map(|node| draw_node(node, hooks)).collect()
}

fn draw_node(node: &Node, hooks: &dyn Hooks) -> Html {
    match node {
        Node::Text(text) => text.into(),
        Node::Element(name, children) => wrap(name, draw_all(children, hooks)),
        Node::NumberedList { start, items } => html! { <ol start={start.to_string()}>{draw_all(items, hooks)}</ol> },
        Node::Link { destination, label } => {
            let label = draw_all(label, hooks);
            hooks.link(destination, &label).unwrap_or_else(|| web_link(destination, label))
        }
        Node::CodeBlock { info, text } => hooks.code_block(info, text).unwrap_or_else(|| {
            let text = text.trim_end();
            listing(match info.split(' ').next() {
                Some("toy") => code_in(text, Language::Toy),
                Some("mlir") => code_in(text, Language::Mlir),
                Some("tablegen") => tablegen_code(text),
                _ => text.into(),
            })
        }),
    }
}

fn wrap(name: &'static str, children: Html) -> Html {
    let mut tag = VTag::new(name);
    tag.add_child(children);
    tag.into()
}

/// A block of code. It takes the focus, so that the keyboard can scroll it.
fn listing(code: Html) -> Html {
    html! { <pre tabindex="0">{code}</pre> }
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
