//! Live controls for the pass on show. They edit its options, so the pipeline and the link keep them.

use super::options::with_option;
use crate::state::{Action, Edit};
use crate::store::{Store, filtered};
use crate::widgets::{Icon, icon_button};
use toyground_core::playground::{PassEntry, StageStatus};
use web_sys::HtmlInputElement;
use yew::prelude::*;

pub struct Controls<'a> {
    store: &'a Store,
    /// Its place in the pipeline.
    entry: usize,
    pub pass: &'a PassEntry,
}

impl<'a> Controls<'a> {
    /// The pass is read from the document, which is ahead of the stages while a change compiles.
    pub fn of_pass_on_show(store: &'a Store) -> Option<Self> {
        let input = store.stages().iter().position(|stage| stage.status == StageStatus::Input)?;
        let mut enabled = store.document.program.passes.iter().enumerate().filter(|(_, pass)| pass.enabled);
        let (entry, pass) = enabled.nth(store.position.stage.checked_sub(input + 1)?)?;
        (pass.name == store.stage()?.name).then_some(Controls { store, entry, pass })
    }

    /// As the pipeline writes it, or else its default.
    pub fn option(&self, name: &str) -> &'a str {
        let default = || {
            let doc = self.store.views.catalog.view()?.passes.iter().find(|doc| doc.name == self.pass.name)?;
            Some(&doc.options.iter().find(|option| option.name == name)?.default)
        };
        let given = self.pass.options.iter().rfind(|(other, _)| other == name).map(|(_, value)| value);
        given.or_else(default).map_or("", String::as_str)
    }

    /// With `None`, the option goes back to its default. So does the one that would overrule it, if it names one.
    pub fn setter(&self, name: &'static str, overruled_by: &'static str) -> Callback<Option<String>> {
        let passes = self.store.document.program.passes.clone();
        let entry = self.entry;
        self.store.dispatch.reform(move |value| {
            let mut passes = passes.clone();
            passes[entry] = with_option(with_option(passes[entry].clone(), overruled_by, None), name, value);
            Action::Edit(Edit::SetPasses { passes, show: Some(entry) })
        })
    }

    /// For an option that is one number of at least 1. `labels` name the number, less of it, and more.
    pub fn number(&self, name: &'static str, labels: [&'static str; 3]) -> Html {
        let set = self.setter(name, "").reform(|number: usize| Some(number.to_string()));
        html! { <div><span>{labels[0]}</span>{stepper(None, labels.map(String::from), self.option(name), 1, set)}</div> }
    }

    pub fn tile_sizes(&self, names: &[String], sizes: &[usize]) -> Html {
        let set_all = self.setter("tile-sizes", "tile-size");
        let size_of = |(dim, name): (usize, &String)| {
            let labels =
                [format!("Tile size of {name}"), format!("Smaller tiles in {name}"), format!("Larger tiles in {name}")];
            let others = sizes.to_vec();
            let set =
                set_all.reform(move |size| Some(written(&[&others[..dim], &[size], &others[dim + 1..]].concat())));
            stepper(Some(name), labels, &sizes[dim].to_string(), 0, set)
        };
        html! {
            <div role="group" aria-label="Tile sizes">
                <span>{"Tile sizes"}</span>
                {for names.iter().enumerate().map(size_of)}
            </div>
        }
    }

    /// `sizes` tells the untiled loops. With `is_kept_by_default`, the option is left out when it reorders nothing.
    pub fn loop_order(
        &self,
        option: &'static str,
        names: &[String],
        sizes: &[usize],
        is_kept_by_default: bool,
    ) -> Html {
        let order = order(self.option(option), names.len());
        let swap = |place: usize| {
            let mut swapped = order.clone();
            swapped.swap(place - 1, place);
            let value = (!(is_kept_by_default && swapped.is_sorted())).then(|| written(&swapped));
            let label = format!("Swap {} and {}", names[order[place - 1]], names[order[place]]);
            icon_button(Icon::SWAP, label, Some(self.setter(option, "").reform(move |_| value.clone())))
        };
        html! {
            <div role="group" aria-label="Loop order">
                <span>{"Loop order"}</span>
                for (place, &dim) in order.iter().enumerate() {
                    <>
                        if place > 0 { {swap(place)} }
                        <code class={classes!("loop-name", (sizes.get(dim) == Some(&0)).then_some("untiled"))}>{&names[dim]}</code>
                    </>
                }
            </div>
        }
    }
}

fn stepper(
    name: Option<&String>,
    [label, less, more]: [String; 3],
    text: &str,
    least: usize,
    set: Callback<usize>,
) -> Html {
    let is_allowed = move |number: &usize| *number >= least;
    let oninput = filtered(&set, move |event: InputEvent| {
        event.target_unchecked_into::<HtmlInputElement>().value().parse().ok().filter(is_allowed)
    });
    let by = |change: isize| {
        let number = text.parse::<usize>().ok()?.checked_add_signed(change).filter(is_allowed)?;
        Some(set.reform(move |_| number))
    };
    // What is no number gives way to the last one that was.
    let last = text.to_owned();
    let onblur = move |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().set_value(&last);
    html! {
        <span class="stepper">
            if let Some(name) = name { <code>{name}</code> }
            {icon_button(Icon::MINUS, less, by(-1))}
            <input type="number" min={least.to_string()} required=true value={text.to_owned()} aria-label={label} {oninput} {onblur} />
            {icon_button(Icon::PLUS, more, by(1))}
        </span>
    }
}

fn written(numbers: &[usize]) -> String {
    numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(",")
}

fn numbers(text: &str) -> impl Iterator<Item = usize> {
    text.split(',').filter_map(|number| number.parse().ok())
}

/// One for each loop: those that the option leaves out are `missing`.
pub fn sizes(text: &str, depth: usize, missing: usize) -> Vec<usize> {
    numbers(text).chain(std::iter::repeat(missing)).take(depth).collect()
}

/// The loops that the option leaves out follow in order.
fn order(text: &str, depth: usize) -> Vec<usize> {
    let mut order = Vec::new();
    for dim in numbers(text).chain(0..depth) {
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
        assert_eq!((sizes("2,4", 3, 0), order("5,2", 3)), (vec![2, 4, 0], vec![2, 0, 1]));
        assert_eq!((sizes("2,4", 1, 0), order("5,2", 1)), (vec![2], vec![0]));
        assert_eq!(sizes("", 2, 4), [4, 4]);
    }
}
