//! The rewrites that could apply to the selected op: why each does not, or a button that applies it.

use crate::state::Navigate;
use crate::store::Store;
use crate::widgets::{code, prose, tablegen_code};
use toyground_core::playground::{FailedPart, OpId, Rule, Trial};
use yew::prelude::*;

#[component]
pub fn WhyNot(store: &Store) -> Html {
    let inspection = store.inspection();
    let Some(subject) = inspection.and_then(|inspection| inspection.subject.as_ref()) else {
        let hint = match inspection.and_then(|inspection| inspection.removed_by.as_ref()) {
            Some(_) => "Nothing is left of the selection at this step. Select another op, or step back.",
            None => "Select an op in any pane, to see which rewrites could apply to it and what stops them.",
        };
        return html! { <><h2>{"Why not here?"}</h2><p class="muted">{hint}</p></> };
    };
    html! {
        <>
            <h2>{"Rewrites for "}<code>{&subject.op_name}</code></h2>
            <pre class="op-line">{code(&subject.definition.text)}</pre>
            if subject.rules.is_empty() { <p class="muted">{"No rewrite applies to an op of this kind."}</p> }
            <ul class="rules">{for subject.rules.iter().map(|it| rule(it, subject.definition.op, store))}</ul>
        </>
    }
}

fn rule(rule: &Rule, op: Option<OpId>, store: &Store) -> Html {
    // Until the worker has answered, these are the rules from before the last trial.
    let trial = op.filter(|_| store.inspection_is_current()).map(|op| Trial { op, rule: rule.name.clone() });
    html! {
        <li>
            <div>
                <b>{&rule.name}</b>
                <p class="muted">{prose(&rule.summary)}</p>
                if let Some(reason) = &rule.declined { <p class="declined"><b>{"Not here: "}</b>{prose(reason)}</p> }
                {rule.failed_part.as_ref().map(failed_part)}
            </div>
            if rule.declined.is_none() {
                <button class="button primary" aria-label={format!("Apply {}", rule.name)} disabled={trial.is_none()}
                    onclick={trial.map(|trial| store.on(Navigate::Try(trial)))}>{"Apply"}</button>
            }
        </li>
    }
}

fn failed_part(FailedPart { pieces: [before, part, after], .. }: &FailedPart) -> Html {
    html! { <pre class="pattern-text">{tablegen_code(before)}<mark>{tablegen_code(part)}</mark>{tablegen_code(after)}</pre> }
}
