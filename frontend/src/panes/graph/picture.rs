//! The graph as a file that stands alone. It is drawn afresh out of sight, so neither the pane's scrolling nor an
//! animation shows in it, and the style sheet's verdicts are written into its elements.

use super::drawing;
use crate::browser::download;
use crate::state::{Export, Notice, Overlay, PictureFormat};
use crate::store::Store;
use gloo::file::Blob;
use gloo::utils::{document, window};
use js_sys::Promise;
use toyground_core::playground::Rect;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::*;
use yew::prelude::*;

const SVG: &str = "http://www.w3.org/2000/svg";
const SHAPE_STYLES: [&str; 7] =
    ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "marker-end"];
const TEXT_STYLES: [&str; 5] = ["fill", "font-family", "font-size", "font-weight", "text-anchor"];
/// Browsers refuse a larger canvas.
const MOST_PIXELS: f64 = 16e6;
const LONGEST_SIDE: f64 = 16_000.0;

/// Draws nothing until a picture is asked for.
#[component]
pub fn GraphPicture(store: &Store) -> Html {
    let holder = use_node_ref();
    let wanted = store.wanted_picture().zip(store.views.graph.view().cloned());
    use_effect_with(wanted.clone(), {
        let holder = holder.clone();
        let store = store.clone();
        move |wanted| {
            let Some(((format, graph), holder)) = wanted.clone().zip(holder.cast::<Element>()) else { return };
            let markup = standalone(&holder, graph.bounds);
            store.send(Export::SavePicture(None));
            spawn_local(async move {
                let notice = match async { save(&markup?, format, graph.bounds, &store).await }.await {
                    Err(_) => Some(Notice::warning("The browser could not make the picture.")),
                    Ok(()) if graph.notes.is_empty() => return,
                    Ok(()) => Some(Notice::warning(format!("The picture is like the pane. {}", graph.notes.join(" ")))),
                };
                store.send(Overlay::Notify(notice));
            });
        }
    });
    html! {
        if let Some((_, graph)) = wanted {
            <div ref={holder} class="graph-scroller graph-picture" aria-hidden="true">
                {drawing::draw(&graph, 1.0, None, &[], &[])}
            </div>
        }
    }
}

async fn save(markup: &str, format: PictureFormat, bounds: Rect, store: &Store) -> Result<(), JsValue> {
    let svg = Blob::new_with_options(markup, Some("image/svg+xml"));
    match format {
        PictureFormat::Svg => download::save_blob(&store.name_of_step("svg"), svg),
        PictureFormat::Png => download::save_blob(&store.name_of_step("png"), rasterize(svg, bounds).await?),
    }
}

fn standalone(holder: &Element, bounds: Rect) -> Result<String, JsValue> {
    let drawn = holder.first_element_child().ok_or(JsValue::NULL)?;
    let root = document().create_element_ns(Some(SVG), "svg")?;
    let backdrop = document().create_element_ns(Some(SVG), "rect")?;
    let Rect { x, y, width, height } = bounds;
    root.set_attribute("viewBox", &format!("{x} {y} {width} {height}"))?;
    for (name, number) in [("width", width), ("height", height), ("x", x), ("y", y)] {
        backdrop.set_attribute(name, &number.to_string())?;
        if name.len() > 1 {
            root.set_attribute(name, &number.to_string())?;
        }
    }
    backdrop.set_attribute("fill", &style_of(holder, "background-color")?)?;
    let fonts = document().create_element_ns(Some(SVG), "style")?;
    fonts.set_text_content(Some(&format!("{}text{{font-variant-ligatures:none}}", font_faces())));
    root.append_with_node_2(&fonts, &backdrop)?;
    copy_children(&drawn, &root)?;
    let markup = XmlSerializer::new()?.serialize_to_string(&root)?;
    // XML cannot hold these.
    Ok(markup.replace(|it| it < ' ' && it != '\n' || matches!(it, '\u{fffe}' | '\u{ffff}'), "\u{fffd}"))
}

/// Attributes, unlike styles, are understood by every program that reads SVG.
fn copy_children(from: &Element, to: &Element) -> Result<(), JsValue> {
    for child in std::iter::successors(from.first_child(), Node::next_sibling) {
        let copy = child.clone_node()?;
        if let Some((child, copy)) = child.dyn_ref::<Element>().zip(copy.dyn_ref::<Element>()) {
            if child.matches(".target, .graph-toggle > rect")? {
                continue;
            }
            let tag = child.tag_name();
            for name in child.get_attribute_names().iter().filter_map(|name| name.as_string()) {
                let is_for_the_page =
                    ["class", "style", "role", "aria-", "data-"].iter().any(|it| name.starts_with(it));
                if is_for_the_page || (name == "id" && tag != "marker") {
                    copy.remove_attribute(&name)?;
                }
            }
            let styles: &[&str] = match tag.as_str() {
                "rect" | "path" | "circle" => &SHAPE_STYLES,
                "text" | "tspan" => &TEXT_STYLES,
                _ => &[],
            };
            for name in styles {
                copy.set_attribute(name, &style_of(child, name)?)?;
            }
            if let Some(place) = child.get_attribute("style").unwrap_or_default().strip_prefix("transform:") {
                copy.set_attribute("transform", &place.replace("px", ""))?;
            }
            copy_children(child, copy)?;
        }
        to.append_child(&copy)?;
    }
    Ok(())
}

fn style_of(element: &Element, name: &str) -> Result<String, JsValue> {
    Ok(as_attribute(&window().get_computed_style(element)?.ok_or(JsValue::NULL)?.get_property_value(name)?))
}

fn fraction(text: &str) -> f64 {
    text.parse().unwrap_or(0.0)
}

/// A mixed colour is reported as `color(srgb …)`, which only browsers read.
fn as_attribute(style: &str) -> String {
    let Some(channels) = style.strip_prefix("color(srgb ") else { return style.replace('"', "") };
    let byte = |channel: &str| format!("{:02x}", (fraction(channel) * 255.0).round() as u8);
    format!("#{}", channels.split([' ', ')']).take(3).map(byte).collect::<String>())
}

/// The page's fonts lie inside its style sheet, so these rules need no other file.
fn font_faces() -> String {
    let sheets = document().style_sheets();
    let lists =
        (0..sheets.length()).filter_map(|it| sheets.get(it)?.unchecked_into::<CssStyleSheet>().css_rules().ok());
    let rules = lists.flat_map(|rules| (0..rules.length()).filter_map(move |it| rules.get(it)));
    rules.filter(|rule| rule.type_() == CssRule::FONT_FACE_RULE).map(|rule| rule.css_text()).collect()
}

/// At three times the size, where a canvas can be that large.
async fn rasterize(svg: Blob, bounds: Rect) -> Result<Blob, JsValue> {
    let image = HtmlImageElement::new()?;
    image.set_src(&download::address_of(&svg)?);
    JsFuture::from(image.decode()).await?;
    let width = f64::from(bounds.width);
    let height = f64::from(bounds.height);
    let scale = (MOST_PIXELS / (width * height)).sqrt().min(LONGEST_SIDE / width.max(height)).min(3.0);
    let width = (width * scale).round();
    let height = (height * scale).round();
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width(width as u32);
    canvas.set_height(height as u32);
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width, height)?;

    let png = Promise::new(&mut |resolve, reject| {
        if let Err(error) = canvas.to_blob(&resolve) {
            let _ = reject.call1(&JsValue::NULL, &error);
        }
    });
    JsFuture::from(png).await?.dyn_into::<web_sys::Blob>().map(Blob::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn styles_are_written_as_any_reader_of_svg_knows_them() {
        assert_eq!(as_attribute("color(srgb 1 0.5 0)"), "#ff8000");
        assert_eq!(as_attribute("url(\"#graph-arrow-new\")"), "url(#graph-arrow-new)");
    }
}
