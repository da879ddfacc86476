//! What the page gives out: when it may, and what the files are called.

use super::Panel;
use super::{BrowserEffect, Effect, Notice, State};
use crate::files;
use toyground_core::playground::{ExportFormat, Link, Request, Response, StageStatus, TextKind};
use toyground_core::playground::{Language, OpId, Program};

#[derive(Clone, Debug, PartialEq)]
pub enum Export {
    Start(ExportRequest),
    /// Asks for the graph as a file, or says that it has been made.
    SavePicture(Option<PictureFormat>),
}

/// Something that the learner asked for, and that needs an answer from the worker first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExportRequest {
    Share,
    /// A link to this text alone, where the whole is too large.
    SharePart(ExportFormat),
    Copy(ExportFormat),
    Download(ExportFormat),
    EditFromHere,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PictureFormat {
    Svg,
    Png,
}

impl State {
    pub(super) fn start_export(&mut self, action: Export) {
        self.panel = None;
        match action {
            Export::Start(request) => self.pending_export = Some(request),
            Export::SavePicture(format) => self.picture = format,
        }
    }

    pub fn link(&self) -> Link {
        let mut link = Link::new((*self.document.program).clone(), self.bookmark.clone(), self.layout.to_json());
        link.pinned = self.document.pinned_program();
        link
    }

    pub(super) fn share_when_ready(&mut self) -> Option<Effect> {
        let waits = self.awaits_bookmark();
        self.pending_export.take_if(|export| *export == ExportRequest::Share && !waits)?;
        let Some(fragment) = self.link().to_usable_fragment().filter(|_| !self.document.is_too_large()) else {
            self.panel = Some(Panel::TooLarge);
            return None;
        };
        // The new link takes the place of any other in the address bar, so the tab must remember what that one held.
        self.leave_linked_deck();
        self.document = self.document.clone().off_the_address_bar();
        Some(Effect::Browser(BrowserEffect::Share(fragment)))
    }

    /// With no compilation to ask, the bookmark will never catch up.
    pub(super) fn awaits_bookmark(&self) -> bool {
        self.bookmark_lags && self.next_job().is_some()
    }

    /// The panes go on showing the last program that compiled, but nothing that leaves the page may be of that one.
    pub fn why_no_export(&self) -> Option<&'static str> {
        let has_failed = self.views.check.as_ref().is_some_and(|check| !check.compiled);
        let is_unread = self.dump().is_some_and(|dump| dump.problem.is_some());
        let unread =
            is_unread.then_some("This stage cannot be read, so there is no IR to export. Its text is under Source.");
        has_failed.then_some("The source does not compile, so there is no IR to export.").or(unread)
    }

    pub(super) fn export_request(&self) -> Option<Request> {
        let format = match self.pending_export? {
            ExportRequest::Share => return None,
            ExportRequest::Copy(format) | ExportRequest::Download(format) | ExportRequest::SharePart(format) => format,
            ExportRequest::EditFromHere => ExportFormat::Editable,
        };
        Some(Request::Export { position: self.position.clone(), format })
    }

    /// It was asked for before the compiler found the error.
    pub(super) fn refuse_waiting_export(&mut self) {
        let export = self.pending_export.take_if(|export| *export != ExportRequest::Share);
        let picture = self.picture.take();
        if export.is_some() || picture.is_some() {
            self.notice = self.why_no_export().map(Notice::warning);
        }
    }

    pub(super) fn accept_export(&mut self, response: Response) -> Option<Effect> {
        let export = self.pending_export.take_if(|export| *export != ExportRequest::Share)?;
        if let Some(why) = self.why_refused(export) {
            self.notice = Some(Notice::warning(why));
            return None;
        }
        let Response::Exported(exported) = response else { return None };
        if export == ExportRequest::EditFromHere {
            self.edit_from_here(exported);
            return None;
        }
        let what = match export {
            ExportRequest::SharePart(format) => return self.share_part(format, exported.text),
            ExportRequest::Copy(ExportFormat::MlirOptCommand) => "Command",
            ExportRequest::Copy(ExportFormat::Text(kind)) | ExportRequest::Download(ExportFormat::Text(kind))
                if exported.text.is_empty() =>
            {
                self.show_text(kind);
                return None;
            }
            ExportRequest::Download(format) => {
                return Some(Effect::Browser(BrowserEffect::Download {
                    name: self.name_of_export(format),
                    text: exported.text,
                }));
            }
            ExportRequest::Copy(ExportFormat::Text(kind)) => kind.name(),
            _ if self.failed_stage().is_some() => "IR from before the failed pass",
            _ => "IR",
        };
        Some(Effect::Browser(BrowserEffect::Copy { what, text: exported.text }))
    }

    fn share_part(&mut self, format: ExportFormat, text: String) -> Option<Effect> {
        let program =
            Program { td: self.document.program.td.clone(), ..Program::new(text, Language::Mlir, Vec::new()) };
        let fragment = Link::new(program, Default::default(), Default::default()).to_usable_fragment();
        if fragment.is_none() {
            let (part, instead) = match format {
                ExportFormat::Function(_) => ("function", "Export can download the stage as a file"),
                _ => ("stage", "One function may fit, and Export can download the stage as a file"),
            };
            self.notice = Some(Notice::warning(format!("This {part} is too large for a link too. {instead}.")));
        }
        fragment.map(|fragment| Effect::Browser(BrowserEffect::SharePart(fragment)))
    }

    /// An op of the function that is in view: the selected one, or else one of the current change.
    pub fn op_in_view(&self) -> Option<OpId> {
        let selected = self.inspection().and_then(|it| it.subject.as_ref()?.definition.op);
        selected.or_else(|| self.ops_of_change().last().copied())
    }

    fn why_refused(&self, export: ExportRequest) -> Option<String> {
        if let Some(why) = self.why_no_export() {
            return Some(why.into());
        }
        let failed = self.failed_stage().filter(|&failed| failed < self.position.stage)?;
        let failed = &self.stages()[failed].name;
        (export == ExportRequest::Copy(ExportFormat::MlirOptCommand))
            .then(|| format!("There is no command for a pass that was not reached: `{failed}` fails before it."))
    }

    /// The one that failed at or before this position. The IR on show is then that of the stage before it.
    fn failed_stage(&self) -> Option<usize> {
        // A log has what the pass left.
        if self.document.is_log {
            return None;
        }
        self.stages().iter().take(self.position.stage + 1).position(|stage| stage.status == StageStatus::Failed)
    }

    /// The stage's number tells two runs of one pass apart, and sorts the files in the pipeline's order.
    pub fn name_of_step(&self, extension: &str) -> String {
        let number = self.failed_stage().map_or(self.position.stage, |failed| failed.saturating_sub(1));
        let stage = self.stages().get(number).map_or("", |stage| &stage.name);
        let step = self.position.step.map_or_else(String::new, |step| format!("rewrite {}", step + 1));
        files::name(&self.document.title, &format!("{number} {stage} {step}"), extension)
    }

    fn name_of_export(&self, format: ExportFormat) -> String {
        match format {
            ExportFormat::Text(TextKind::Llvm) => files::name(&self.document.title, "", "ll"),
            ExportFormat::Text(_) => files::name(&self.document.title, "", "wat"),
            _ => self.name_of_step("mlir"),
        }
    }

    /// The picture that was asked for, once the graph is that of this text and this step.
    pub fn wanted_picture(&self) -> Option<PictureFormat> {
        let is_of_this_text = !self.needs_compiling() && self.why_no_export().is_none();
        self.picture.filter(|_| is_of_this_text && self.graph_is_current())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::{Action, Edit, Navigate, Worker};
    use toyground_core::playground::{Playground, Position, PrintOptions};

    const COPY_IR: ExportRequest =
        ExportRequest::Copy(ExportFormat::Mlir(PrintOptions { exact: true, generic: false, locations: false }));

    #[derive(Default)]
    struct Page {
        state: State,
        playground: Playground,
    }

    impl Page {
        fn open(passes: &str) -> Page {
            let mut page = Page::default();
            page.act([Action::Edit(Edit::OpenFragment(format!(
                "#source=def%20main()%7Bprint(1+2);%7D&passes={passes}"
            )))]);
            page
        }

        /// The worker answers only after the last of the actions.
        fn act(&mut self, actions: impl IntoIterator<Item = Action>) -> Vec<Effect> {
            let mut effects: Vec<_> = actions.into_iter().filter_map(|action| self.state.apply(action)).collect();
            while let Some(job) = self.state.next_job() {
                let response = self.playground.answer(job.request().unwrap());
                effects.extend(self.state.apply(Worker::Answered(job, Box::new(response))));
            }
            effects
        }

        fn warning(&mut self) -> String {
            self.state.notice.take().filter(|notice| notice.is_warning).unwrap().text
        }
    }

    #[test]
    fn an_export_that_races_a_mistake_is_refused_and_not_put_off() {
        let exports = [COPY_IR, ExportRequest::Download(ExportFormat::MlirOpt), ExportRequest::EditFromHere]
            .map(|it| Action::Export(Export::Start(it)));
        for export in exports.into_iter().chain([Action::Export(Export::SavePicture(Some(PictureFormat::Svg)))]) {
            let mut page = Page::open("cse");
            assert_eq!(page.act([Action::Edit(Edit::Text("def main( {".into())), export]), []);
            assert!(page.warning().contains("does not compile"));
            assert_eq!(page.state.document.program.source, "def main( {");
            assert_eq!(page.act([Action::Edit(Edit::Text("def main() {}".into()))]), []);
            assert_eq!(page.state.wanted_picture(), None);
        }
    }

    #[test]
    fn an_export_of_a_stale_program_is_refused() {
        let mut page = Page::open("cse");
        page.act([Action::Edit(Edit::Text("def main( {".into()))]);
        assert_eq!(page.act([Action::Export(Export::Start(ExportRequest::Copy(ExportFormat::MlirOptCommand)))]), []);
        assert!(page.warning().contains("does not compile"));
    }

    #[test]
    fn past_a_failed_pass_an_export_says_which_ir_it_is() {
        let mut page = Page::open("no-such-pass,cse");
        page.act([Action::Navigate(Navigate::Go(Position::new(3, None)))]);
        let copied = page.act([Action::Export(Export::Start(COPY_IR))]);
        assert!(matches!(
            copied[..],
            [Effect::Browser(BrowserEffect::Copy { what: "IR from before the failed pass", .. })]
        ));
        assert!(page.state.name_of_step("mlir").ends_with("1-mlirgen.mlir"), "{}", page.state.name_of_step("mlir"));
        assert_eq!(page.act([Action::Export(Export::Start(ExportRequest::Copy(ExportFormat::MlirOptCommand)))]), []);
        assert!(page.warning().contains("`no-such-pass` fails"));
    }
}
