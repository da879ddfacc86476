//! The controls of `linalg-tile`.

use super::controls::{Controls, sizes};
use super::script_bar::write_as_script;
use crate::state::{Export, ExportRequest};
use crate::store::Store;
use toyground_core::playground::ExportFormat;
use yew::prelude::*;

pub fn tile_bar(store: &Store) -> Option<Html> {
    let names = Some(store.loop_names()).filter(|names| !names.is_empty())?;
    let controls = Controls::of_pass_on_show(store).filter(|it| it.pass.name == "linalg-tile")?;
    let sizes = sizes(controls.option("tile-sizes"), names.len(), 0);
    Some(html! {
        <div class="tile-bar">
            {controls.tile_sizes(names, &sizes)}
            {controls.loop_order("interchange", names, &sizes, true)}
            <span class="muted">{"A size of 0 leaves that loop untiled."}</span>
            <span class="spacer" />
            {write_as_script(store)}
            <button class="button" title="The IR before this pass, with a transform script that tiles it alike"
                onclick={store.on(Export::Start(ExportRequest::Copy(ExportFormat::MlirOptCommand)))}>
                {"Copy as mlir-opt command"}
            </button>
        </div>
    })
}
