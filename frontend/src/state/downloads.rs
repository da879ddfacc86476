//! What the files that the page gives out are called, and when the graph is ready to be one.

use super::State;
use crate::files;
use toyground_core::playground::{ExportFormat, TextKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PictureFormat {
    Svg,
    Png,
}

impl State {
    /// The stage's number tells two runs of one pass apart, and sorts the files in the pipeline's order.
    pub fn name_of_step(&self, extension: &str) -> String {
        let stage = self.stage().map_or("", |stage| &stage.name);
        let step = self.position.step.map_or_else(String::new, |step| format!("rewrite {}", step + 1));
        files::name(&self.document.title, &format!("{} {stage} {step}", self.position.stage), extension)
    }

    pub(super) fn name_of_export(&self, format: ExportFormat) -> String {
        match format {
            ExportFormat::Text(TextKind::Llvm) => files::name(&self.document.title, "", "ll"),
            ExportFormat::Text(_) => files::name(&self.document.title, "", "wat"),
            _ => self.name_of_step("mlir"),
        }
    }

    /// The picture that was asked for, once the graph is that of this step.
    pub fn wanted_picture(&self) -> Option<PictureFormat> {
        self.picture.filter(|_| self.views.graph.answers(&self.graph_request()))
    }
}
