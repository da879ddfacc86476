//! What comes with text from elsewhere: chunks, `RUN` lines, commands, and mistakes that one click mends.

use crate::shared::Shared;
use crate::state::{Notice, State};
use toyground_core::playground::*;

impl State {
    /// It is of the text in the editor, or of that a moment ago.
    pub fn pasted(&self) -> Option<&Pasted> {
        self.views.check.as_ref().map(|check| &*check.pasted)
    }

    pub(super) fn pick_chunk(&mut self, chunk: Option<usize>) {
        let start = chunk.and_then(|chunk| Some(self.pasted()?.chunks.get(chunk)?.range.from));
        self.scroll_request = Some(Shared::new(start.unwrap_or(0)));
        self.document.change(|program| program.chunk = chunk);
        self.select(None);
    }

    /// Those that Toyground lacks stay in the list, switched off.
    pub(super) fn use_passes(&mut self, mut passes: Vec<PassEntry>) {
        let catalog = self.views.catalog.view().cloned().unwrap_or_default();
        let mut lacking = Vec::new();
        for pass in &mut passes {
            pass.enabled = catalog.passes.is_empty() || catalog.passes.iter().any(|doc| doc.name == pass.name);
            let name = format!("`{}`", pass.name);
            lacking.extend((!pass.enabled && !lacking.contains(&name)).then_some(name));
        }
        let text = match &lacking[..] {
            [] if passes.is_empty() => "The command names no pass.".into(),
            [] => format!("The passes are now `{}`.", format_pipeline(&passes)),
            [only] => format!("Toyground lacks the pass {only}, so it is switched off."),
            all => format!("Toyground lacks these passes, so they are switched off: {}.", all.join(", ")),
        };
        let back = super::Edit::SetPasses { passes: self.document.program.passes.clone(), show: None };
        self.notice =
            Some(if lacking.is_empty() { Notice::info(text) } else { Notice::warning(text) }.offering("Undo", back));
        self.set_passes(passes, None);
    }

    /// The IR that follows the command, if any does, becomes the source.
    pub(super) fn use_command(&mut self, text: &str) {
        match split_command(text) {
            None => {}
            Some((Err(why), _)) => self.notice = Some(Notice::warning(format!("This command is not read: {why}."))),
            Some((Ok(passes), rest)) => {
                if !rest.trim().is_empty() || text == self.document.program.source {
                    self.replace_source(rest);
                    self.switch_language_of_text(Language::Mlir);
                }
                self.use_passes(passes);
            }
        }
    }

    pub(super) fn apply_fix(&mut self, fix: QuickFix) {
        match fix {
            // It is a fix for a text that has changed since.
            _ if self.needs_compiling() => {}
            QuickFix::Replace { source, .. } => self.replace_source(source),
            QuickFix::SwitchTo(language) => self.switch_language_of_text(language),
        }
    }

    /// As an edit that the editor can undo.
    pub(in crate::state) fn replace_source(&mut self, source: String) {
        self.edit(source);
        self.replacements += 1;
    }
}
