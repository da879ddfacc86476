//! The text that is copied, downloaded or edited.

use super::listing::style;
use super::{TextKind, mlir_opt_command, views};
use crate::formats::{PassEntry, PrintOptions};
use crate::ir::print::Style;
use crate::session::scene::Scene;
use crate::session::{Session, StageStatus};
use crate::text;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ExportFormat {
    /// MLIR's exact text. The options' `exact` is taken as set.
    Mlir(PrintOptions),
    /// As real `mlir-opt --allow-unregistered-dialect` reads it: Toy ops in generic form.
    MlirOpt,
    /// A shell command that has real `mlir-opt` do what the pass of this stage does.
    MlirOptCommand,
    /// Valid MLIR that keeps the source's names, to go on editing.
    Editable,
    /// One of the timeline's text stages, whatever the position.
    Text(TextKind),
}

views! {
    pub struct Exported {
        pub text: String,
        /// The passes still to come. Inside a pass, that pass is the first of them.
        pub remaining_passes: Vec<PassEntry>,
    }
}

pub(crate) fn export(session: &Session, scene: &Scene, format: ExportFormat) -> Exported {
    let print = |print_options, style| text::print(&scene.now.ir, scene.now.names(print_options), style).text;
    let text = match format {
        ExportFormat::Mlir(print_options) => {
            print(PrintOptions { exact: true, ..print_options }, style(PrintOptions { exact: true, ..print_options }))
        }
        ExportFormat::MlirOpt => mlir_opt_command::portable_text(&scene.now.ir),
        ExportFormat::MlirOptCommand => mlir_opt_command::command(session, scene.position.stage),
        ExportFormat::Text(kind) => super::text_stage::view(session, kind)
            .into_iter()
            .flat_map(|view| view.lines)
            .map(|it| it.text + "\n")
            .collect(),
        ExportFormat::Editable => print(PrintOptions::default(), Style { compact: true, ..Style::default() }),
    };
    let stages = &session.stages[..=scene.position.stage];
    let is_midway = scene.position.step.is_some_and(|step| step + 1 < stages[scene.position.stage].steps.len());
    let finished = stages[..stages.len() - usize::from(is_midway)].iter();
    let last_done = finished
        .filter(|stage| matches!(stage.status, StageStatus::Changed | StageStatus::Unchanged))
        .filter_map(|stage| stage.entry)
        .next_back();
    Exported { text, remaining_passes: session.passes[last_done.map_or(0, |entry| entry + 1)..].into() }
}
