//! Live controls for the tiling pass on show. They edit its options, so the pipeline and the link keep them.

use super::options::with_option;
use crate::state::{Action, Errand};
use crate::store::{Store, filtered};
use crate::widgets::{Icon, icon_button};
use toyground_core::playground::{ExportFormat, PassEntry, StageStatus};
use web_sys::HtmlInputElement;
use yew::prelude::*;

const SIZES: &str = "tile-sizes";
const ORDER: &str = "interchange";

pub fn tile_bar(store: &Store) -> Option<Html> {
    let names = Some(&store.stage()?.loop_names).filter(|names| !names.is_empty())?;
    let (entry, pass) = pass_on_show(store)?;
    let set = |option: &'static str| {
        let (passes, pass) = (store.document.program.passes.clone(), pass.clone());
        store.dispatch.reform(move |numbers: Vec<usize>| {
            let is_default = option == ORDER && numbers.is_sorted();
            let numbers: Vec<_> = numbers.iter().map(usize::to_string).collect();
            let mut passes = passes.clone();
            passes[entry] = with_option(pass.clone(), option, (!is_default).then(|| numbers.join(",")));
            Action::SetPasses { passes, show: Some(entry) }
        })
    };
    let (sizes, order) = (sizes(pass, names.len()), order(pass, names.len()));
    let swap = |place: usize| {
        let mut swapped = order.clone();
        swapped.swap(place - 1, place);
        let label = format!("Swap {} and {}", names[order[place - 1]], names[order[place]]);
        icon_button(Icon::SWAP, label, Some(set(ORDER).reform(move |_| swapped.clone())))
    };
    Some(html! {
        <div class="tile-bar">
            <div role="group" aria-label="Tile sizes">
                <span>{"Tile sizes"}</span>
                for (dim, name) in names.iter().enumerate() { {stepper(name, dim, &sizes, set(SIZES))} }
            </div>
            <div role="group" aria-label="Loop order">
                <span>{"Loop order"}</span>
                for (place, &dim) in order.iter().enumerate() {
                    <>
                        if place > 0 { {swap(place)} }
                        <code class={classes!("loop-name", (sizes[dim] == 0).then_some("untiled"))}>{&names[dim]}</code>
                    </>
                }
            </div>
            <span class="muted">{"A size of 0 leaves that loop untiled."}</span>
            <span class="spacer" />
            <button class="button" title="The IR before this pass, with a transform script that tiles it alike"
                onclick={store.on(Action::Start(Errand::Copy(ExportFormat::MlirOptCommand)))}>
                {"Copy as mlir-opt command"}
            </button>
        </div>
    })
}

/// It is read from the document, which is ahead of the stages while a change compiles.
pub(super) fn pass_on_show(store: &Store) -> Option<(usize, &PassEntry)> {
    let input = store.stages().iter().position(|stage| stage.status == StageStatus::Input)?;
    let mut enabled = store.document.program.passes.iter().enumerate().filter(|(_, pass)| pass.enabled);
    let name = &store.stage()?.name;
    enabled.nth(store.position.stage.checked_sub(input + 1)?).filter(|(_, pass)| pass.name == *name)
}

fn stepper(name: &str, dim: usize, sizes: &[usize], set: Callback<Vec<usize>>) -> Html {
    let (size, sizes) = (sizes[dim], sizes.to_vec());
    let set = set.reform(move |size| [&sizes[..dim], &[size], &sizes[dim + 1..]].concat());
    let oninput =
        filtered(&set, |event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value().parse().ok());
    // What is no size gives way to the last one that was.
    let onblur =
        move |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().set_value(&size.to_string());
    let to = |size: Option<usize>| size.map(|size| set.reform(move |_| size));
    html! {
        <span class="stepper">
            <code>{name}</code>
            {icon_button(Icon::MINUS, format!("Smaller tiles in {name}"), to(size.checked_sub(1)))}
            <input type="number" min="0" required=true value={size.to_string()}
                aria-label={format!("Tile size of {name}")} {oninput} {onblur} />
            {icon_button(Icon::PLUS, format!("Larger tiles in {name}"), to(size.checked_add(1)))}
        </span>
    }
}

fn numbers<'a>(pass: &'a PassEntry, option: &str) -> impl Iterator<Item = Option<usize>> + 'a {
    let value = pass.options.iter().rfind(|(name, _)| name == option).map_or("", |(_, value)| value);
    value.split(',').map(|number| number.parse().ok())
}

fn sizes(pass: &PassEntry, depth: usize) -> Vec<usize> {
    numbers(pass, SIZES).map(Option::unwrap_or_default).chain(std::iter::repeat(0)).take(depth).collect()
}

/// The loops that the option leaves out follow in order.
fn order(pass: &PassEntry, depth: usize) -> Vec<usize> {
    let mut order = Vec::new();
    for dim in numbers(pass, ORDER).flatten().chain(0..depth) {
        if dim < depth && !order.contains(&dim) {
            order.push(dim);
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_completed_as_the_pass_completes_them() {
        let pass = PassEntry::new("linalg-tile", "tile-sizes=2,4 interchange=5,2");
        assert_eq!((sizes(&pass, 3), order(&pass, 3)), (vec![2, 4, 0], vec![2, 0, 1]));
        assert_eq!((sizes(&pass, 1), order(&pass, 1)), (vec![2], vec![0]));
    }
}
