//! The text that is copied, downloaded or edited.

use super::listing::style;
use super::{TextKind, mlir_opt_command, views};
use crate::formats::{PassEntry, PrintOptions};
use crate::ir::print::Style;
use crate::ir::symbols::SymbolTable;
use crate::ir::{Ir, Op, Traits};
use crate::session::OpId;
use crate::session::scene::Scene;
use crate::session::{Session, StageStatus};
use crate::text;
use rustc_hash::FxHashSet;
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
    /// As `Editable`, but only the function that holds this op, or else the first, with the symbols that it needs.
    Function(Option<OpId>),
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
    let editable = Style { compact: true, ..Style::default() };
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
        ExportFormat::Editable => print(PrintOptions::default(), editable),
        ExportFormat::Function(op) => {
            let names = scene.now.names(PrintOptions::default());
            text::print(&function_alone(&scene.now.ir, op.map(OpId::op)), names, editable).text
        }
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

fn function_alone(ir: &Ir, inside: Option<Op>) -> Ir {
    let around =
        inside.filter(|&op| ir.is_live(op)).into_iter().flat_map(|op| [op].into_iter().chain(ir.ancestors(op)));
    let mut pending = Vec::from_iter(around.chain(ir.all_ops()).find(|&op| ir.is_function_like(op)));
    let symbols = SymbolTable::new(ir);
    let mut needed = FxHashSet::default();
    while let Some(symbol) = pending.pop() {
        needed.extend(ir.ancestors(symbol));
        for op in ir.preorder(symbol, |_| true).filter(|&op| needed.insert(op)) {
            let names = ir.used_symbol(op).into_iter().chain(ir.mentioned_symbols(op));
            pending.extend(names.filter_map(|name| symbols.look_up(ir, op, name)));
        }
    }
    let mut alone = ir.clone();
    let is_spare = |&op: &Op| !needed.contains(&op) && (ir.has(op, Traits::SYMBOL) || ir.has(op, Traits::SYMBOL_TABLE));
    ir.preorder(ir.module(), |op| needed.contains(&op)).skip(1).filter(is_spare).for_each(|op| alone.take_out(op));
    alone
}
