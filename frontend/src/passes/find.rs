//! Which pass of a log made an op, and which removed it.

use crate::state::{Navigate, ReadLog};
use crate::store::Store;
use crate::widgets::grouped;
use toyground_core::playground::{OpCount, Position};
use web_sys::HtmlInputElement;
use yew::prelude::*;

const MOST_ROWS: usize = 300;

#[component]
pub fn FindPanel(store: &Store) -> Html {
    let field = use_node_ref();
    use_effect_with(field.clone(), |field| field.cast::<HtmlInputElement>().iter().for_each(|field| _ = field.focus()));
    let oninput = store
        .dispatch
        .reform(|event: InputEvent| ReadLog::Search(event.target_unchecked_into::<HtmlInputElement>().value()).into());
    let onkeydown = crate::store::filtered(&store.dispatch, |event: KeyboardEvent| {
        (event.key() == "Escape").then(|| crate::state::Overlay::ShowPanel(None).into())
    });
    let counts = store.views.found.view().filter(|_| !store.log.query.trim().is_empty());
    html! {
        <>
            <h2>{"Which pass made it, or removed it?"}</h2>
            <input ref={field} type="text" aria-label="Op to find" placeholder="scf.for, linalg. or any text" spellcheck="false"
                   value={store.log.query.clone()} {oninput} {onkeydown} />
            <p aria-live="polite">{counts.map(|counts| answer(counts, store))}</p>
            <div role="group" aria-label="Stages that change the count">
                {for counts.iter().flat_map(|counts| counts.iter().take(MOST_ROWS)).map(|count| row(count, store))}
            </div>
        </>
    }
}

fn answer(counts: &[OpCount], store: &Store) -> Html {
    let (Some(first), Some(last)) = (counts.first(), counts.last()) else {
        return html! { {"No stage has it. An op goes by its whole name, and a dialect by its name and a dot."} };
    };
    let name = |count: &OpCount| html! { <b>{store.stages().get(count.stage).map(|stage| &stage.name)}</b> };
    let comeback = counts.windows(2).rfind(|pair| pair[0].after == 0);
    html! {
        <>
            if first.stage == 0 { {"It is there from the start. "} } else if first.may_be_older { {"First seen after "}{name(first)}{", but the log does not show its function before. "} }
            else { {"First made by "}{name(first)}{". "} }
            if let Some([gone, back]) = comeback { {"None is left after "}{name(gone)}{", but "}{name(back)}{" makes it again. "} }
            if last.after == 0 { {"The last is removed by "}{name(last)}{"."} } else { {"It is still there at the end."} }
        </>
    }
}

fn row(count: &OpCount, store: &Store) -> Html {
    let [before, after] = [count.before, count.after].map(|count| grouped(count as u64));
    html! {
        <button class="menu-item" aria-current={(count.stage == store.position.stage).then_some("true")}
                onclick={store.on(Navigate::Go(Position::new(count.stage, None)))}>
            <span>{store.stages().get(count.stage).map(|stage| &stage.name)}</span>
            <small>{if count.stage == 0 { after } else { format!("{before} → {after}") }}</small>
        </button>
    }
}
