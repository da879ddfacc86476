//! The producers that a script has fused: the slice of each that one tile computes, and what is computed twice.

use super::buffer::{outline, outlines};
use crate::shared::Shared;
use crate::widgets::prose;
use toyground_core::playground::{FusionView, IterationsView};
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// With more elements along a side than this, lines between them would run together.
const MOST_LINES: usize = 32;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub view: Shared<IterationsView>,
}

#[component]
pub fn Fusions(Props { view }: &Props) -> Html {
    let chosen = use_state_eq(|| 0_usize);
    let count = view.fusions.iter().map(|fusion| fusion.tiles.len()).max().unwrap_or(0);
    let tile = (*chosen).min(count.saturating_sub(1));
    let place = format!("Tile {} of {count}", tile + 1);
    let oninput = Callback::from({
        let chosen = chosen.clone();
        move |event: InputEvent| {
            chosen.set(event.target_unchecked_into::<HtmlInputElement>().value_as_number() as usize)
        }
    });
    html! {
        <>
            <div class="fusions" tabindex="0" role="group" aria-label="Fused producers">
                // One in an outer loop has fewer tiles, each of which serves several inner ones.
                {for view.fusions.iter().map(|fusion| producer(fusion, tile * fusion.tiles.len() / count.max(1)))}
            </div>
            if count > 0 {
                <div class="transport" role="group" aria-label="Tiles">
                    <button class="button" disabled={count < 2} onclick={move |_| chosen.set((tile + 1) % count)}>{"Next tile"}</button>
                    <span class="track">
                        <input key={count} type="range" min="0" max={(count - 1).to_string()} value={tile.to_string()}
                            aria-label="Tile" aria-valuetext={place.clone()} {oninput} />
                    </span>
                    <span class="place">{place}</span>
                </div>
            }
        </>
    }
}

fn producer(fusion: &FusionView, tile: usize) -> Html {
    let FusionView { rows, columns, .. } = *fusion;
    let sizes: Vec<_> = fusion.shape.iter().map(|&size| if size < 0 { "?".into() } else { size.to_string() }).collect();
    let across = (1..rows).map(|row| format!("M0 {row}h{columns}"));
    let lines: String = across
        .chain((1..columns).map(|column| format!("M{column} 0v{rows}")))
        .take(if rows.max(columns) <= MOST_LINES { usize::MAX } else { 0 })
        .collect();
    let all: String = fusion.tiles.iter().map(|tile| outline(&tile.area)).collect();
    html! {
        <figure class="fused">
            <figcaption>{prose(&fusion.title)}<span class="muted">{" · "}{sizes.join("×")}</span></figcaption>
            if let Some(tile) = fusion.tiles.get(tile) {
                <svg viewBox={format!("0 0 {columns} {rows}")} preserveAspectRatio="none" role="img"
                    aria-label={format!("This tile computes {}", tile.slice)}
                    style={format!("aspect-ratio: {}", (columns as f32 / rows as f32).clamp(0.5, 4.0))}>
                    <path class="twice" d={outlines(&fusion.repeated)} />
                    <path class="cell-lines" d={lines} />
                    <path class="slices" d={all} />
                    <path class="current" d={outline(&tile.area)} />
                </svg>
                <p><span class="swatch subview" />{"This tile computes "}<code>{&tile.slice}</code></p>
            }
            <p>if !fusion.repeated.is_empty() { <span class="swatch twice" /> }{prose(&fusion.verdict)}</p>
        </figure>
    }
}
