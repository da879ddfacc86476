//! The Output pane beside a log: what went wrong, what the log does not show, and the selection.

use super::output::problem;
use super::selection::SelectionPanel;
use crate::state::{Navigate, Overlay, Panel};
use crate::store::Store;
use crate::widgets::{counted, prose};
use toyground_core::playground::{Position, StageStatus};
use yew::prelude::*;

pub fn log_notes(store: &Store) -> Html {
    let dump = store.views.dump.view().filter(|dump| dump.stage == store.position.stage);
    let failed = store.stages().iter().position(|stage| stage.status == StageStatus::Failed);
    html! {
        <div class="output" tabindex="0" role="group" aria-label="Results">
            {for store.problems().iter().chain(dump.and_then(|dump| dump.problem.as_ref())).map(|it| problem(it, store))}
            <div class={classes!("results", store.inspection().map(|_| "with-selection"))}>
                if let Some(error) = dump.and_then(|dump| dump.error.as_ref()) {
                    <pre class="problem error log-error">{error}</pre>
                }
                if let Some(failed) = failed.filter(|&failed| failed != store.position.stage) {
                    <p class="verdict bad">
                        <button class="link" onclick={store.on(Navigate::Go(Position::new(failed, None)))}>
                            {&store.stages()[failed].name}
                        </button>
                        {" failed"}
                    </p>
                }
                {dump.and_then(|dump| dump.gap.as_ref()).map(|gap| html! { <p class="muted">{prose(gap)}</p> })}
                if store.inspection().is_none() { {about(store)} }
                <SelectionPanel ..store.clone() />
            </div>
        </div>
    }
}

fn about(store: &Store) -> Option<Html> {
    let log = store.views.compilation.as_ref()?.timeline.log.as_ref()?;
    let stages = counted(store.stages().len(), "stage");
    Some(html! {
        <p class="muted">
            {format!("{stages}, from {}. The log is read in your browser, and nothing leaves it.", counted(log.dumps, "dump"))}
            if store.document.is_too_large() {
                {" It is too large for a link or a draft, but you can "}
                <button class="link" onclick={store.on(Overlay::ShowPanel(Some(Panel::TooLarge)))}>{"share a part"}</button>{"."}
            }
        </p>
    })
}
