use super::parse::{DEEPEST, parse};
use super::*;
use yew::virtual_dom::VNode;

/// The nodes as `tag[attribute=value](children)`, so that an element cannot be mistaken for text that looks like one.
fn outline(node: &Html) -> String {
    match node {
        VNode::VText(text) => text.text.to_string(),
        VNode::VList(list) => list.iter().map(outline).collect(),
        VNode::VTag(tag) => {
            let attributes: String = tag.attributes.iter().map(|(name, value)| format!("[{name}={value}]")).collect();
            format!("{}{attributes}({})", tag.tag(), tag.children().map(outline).unwrap_or_default())
        }
        other => panic!("Markdown gave {other:?}"),
    }
}

fn inside(node: &Html) -> String {
    outline(node).strip_prefix("div[class=markdown](").and_then(|rest| rest.strip_suffix(')')).unwrap().into()
}

fn render(text: &str) -> Html {
    draw(&parse(text), &())
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(inside(&render(text)), expected);
}

#[test]
fn draws_the_usual_elements() {
    check("# A\n### B\n*c* **d**\n`e`  \nf\n\n---", "h3(A)h4(B)p(em(c) strong(d) code(e)br()f)hr()");
    check("- a\n- b\n\n3. c\n\n> d", "ul(li(a)li(b))ol[start=3](li(c))blockquote(p(d))");
    check("```\na < b\n```", "pre[tabindex=0](a < b)");
    check("```toy\nvar\n```", "pre[tabindex=0](span[class=tok-keyword](var))");
}

#[test]
fn html_stays_text() {
    check("<script>alert(1)</script>", "p(<script>alert(1)</script>)");
    check("a <img src=x onerror=alert(1)> &lt;b&gt;", "p(a <img src=x onerror=alert(1)> <b>)");
    check("a tensor<2x3xf64> or <b>", "p(a tensor<2x3xf64> or <b>)");
}

#[test]
fn an_image_is_its_description() {
    check("![a *cat*](https://example.com/cat.png)", "p(a cat)");
    check("![a][b]\n\n[b]: data:image/png;base64,AAAA", "p(a)");
}

#[test]
fn a_web_link_opens_apart_from_the_page() {
    let attributes = "[href=HTTP://a.example][title=HTTP://a.example][target=_blank][rel=noopener noreferrer]";
    check("[a](HTTP://a.example 'It is safe')", &format!("p(a{attributes}(a))"));
    assert!(inside(&render("<https://a.example>")).starts_with("p(a[href=https://a.example]"));
}

#[test]
fn any_other_link_is_its_label() {
    let addresses = [
        "javascript:alert(1)",
        "JaVaScRiPt:alert(1)//https://",
        "&#106;avascript:alert(1)",
        "< javascript:alert(1)>",
        "data:text/html,x",
        "file:///x",
        "//a.example",
        "#source=x",
        "page.html",
        "httpés://a",
        "",
    ];
    addresses.iter().for_each(|address| check(&format!("[a]({address})"), "p(a)"));
    check("<javascript:alert(1)> <a@b.example>", "p(javascript:alert(1) a@b.example)");
}

#[test]
fn deep_nesting_is_flattened() {
    let drawn = inside(&render(&format!("{} deep\n\nafter", ">".repeat(100_000))));
    assert_eq!(drawn, format!("{}deep{}p(after)", "blockquote(".repeat(DEEPEST), ")".repeat(DEEPEST)));
}

#[test]
fn hooks_come_first() {
    struct Own;
    impl Hooks for Own {
        fn link(&self, destination: &str, label: &Html) -> Option<Html> {
            (destination == "own").then(|| wrap("button", label.clone()))
        }

        fn code_block(&self, info: &str, text: &str) -> Option<Html> {
            (info == "shout it").then(|| text.trim().to_uppercase().into())
        }
    }
    let drawn = draw(&parse("[*a*](own) [b](other)\n```shout it\nc\n```\n```\nd\n```"), &Own);
    assert_eq!(inside(&drawn), "p(button(em(a)) b)Cpre[tabindex=0](d)");
}
