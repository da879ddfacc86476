//! What the page gives out: when it may, and what the files are called.

use super::{Effect, Errand, Notice, State};
use crate::files;
use toyground_core::playground::{ExportFormat, Request, Response, StageStatus, TextKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PictureFormat {
    Svg,
    Png,
}

impl State {
    /// The panes go on showing the last program that compiled, but nothing that leaves the page may be of that one.
    pub fn why_no_export(&self) -> Option<&'static str> {
        let has_failed = self.views.check.as_ref().is_some_and(|check| !check.compiled);
        has_failed.then_some("The source does not compile, so there is no IR to export.")
    }

    pub(super) fn export_request(&self) -> Option<Request> {
        let format = match self.errand? {
            Errand::Share => return None,
            Errand::Copy(format) | Errand::Download(format) => format,
            Errand::EditFromHere => ExportFormat::Editable,
        };
        Some(Request::Export { position: self.position.clone(), format })
    }

    /// It was asked for before the compiler found the error.
    pub(super) fn refuse_waiting_export(&mut self) {
        let errand = self.errand.take_if(|errand| *errand != Errand::Share);
        let picture = self.picture.take();
        if errand.is_some() || picture.is_some() {
            self.notice = self.why_no_export().map(Notice::warning);
        }
    }

    pub(super) fn accept_export(&mut self, response: Response) -> Option<Effect> {
        let errand = self.errand.take_if(|errand| *errand != Errand::Share)?;
        if let Some(why) = self.why_refused(errand) {
            self.notice = Some(Notice::warning(why));
            return None;
        }
        let Response::Exported(exported) = response else { return None };
        if errand == Errand::EditFromHere {
            self.edit_from_here(exported);
            return None;
        }
        let what = match errand {
            Errand::Copy(ExportFormat::MlirOptCommand) => "Command",
            Errand::Copy(ExportFormat::Text(kind)) | Errand::Download(ExportFormat::Text(kind))
                if exported.text.is_empty() =>
            {
                self.show_text(kind);
                return None;
            }
            Errand::Download(format) => {
                return Some(Effect::Download { name: self.name_of_export(format), text: exported.text });
            }
            Errand::Copy(ExportFormat::Text(kind)) => kind.name(),
            _ if self.failed_stage().is_some() => "IR from before the failed pass",
            _ => "IR",
        };
        Some(Effect::Copy { what, text: exported.text })
    }

    fn why_refused(&self, errand: Errand) -> Option<String> {
        if let Some(why) = self.why_no_export() {
            return Some(why.into());
        }
        let failed = self.failed_stage().filter(|&failed| failed < self.position.stage)?;
        let failed = &self.stages()[failed].name;
        (errand == Errand::Copy(ExportFormat::MlirOptCommand))
            .then(|| format!("There is no command for a pass that was not reached: `{failed}` fails before it."))
    }

    /// The one that failed at or before this position. The IR on show is then that of the stage before it.
    fn failed_stage(&self) -> Option<usize> {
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
        self.picture.filter(|_| is_of_this_text && self.views.graph.answers(&self.graph_request()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::Action;
    use toyground_core::playground::{Playground, Position, Spelling};

    const COPY_IR: Errand =
        Errand::Copy(ExportFormat::Mlir(Spelling { exact: true, generic: false, locations: false }));

    #[derive(Default)]
    struct Page {
        state: State,
        playground: Playground,
    }

    impl Page {
        fn open(passes: &str) -> Page {
            let mut page = Page::default();
            page.act([Action::OpenFragment(format!("#source=def%20main()%7Bprint(1+2);%7D&passes={passes}"))]);
            page
        }

        /// The worker answers only after the last of the actions.
        fn act(&mut self, actions: impl IntoIterator<Item = Action>) -> Vec<Effect> {
            let mut effects: Vec<_> = actions.into_iter().filter_map(|action| self.state.apply(action)).collect();
            while let Some(job) = self.state.next_job() {
                let response = self.playground.answer(job.request());
                effects.extend(self.state.apply(Action::Answered(job, Box::new(response))));
            }
            effects
        }

        fn warning(&mut self) -> String {
            self.state.notice.take().filter(|notice| notice.is_warning).unwrap().text
        }
    }

    #[test]
    fn an_export_that_races_a_mistake_is_refused_and_not_put_off() {
        let errands = [COPY_IR, Errand::Download(ExportFormat::MlirOpt), Errand::EditFromHere].map(Action::Start);
        for export in errands.into_iter().chain([Action::SavePicture(Some(PictureFormat::Svg))]) {
            let mut page = Page::open("cse");
            assert_eq!(page.act([Action::Edit("def main( {".into()), export]), []);
            assert!(page.warning().contains("does not compile"));
            assert_eq!(page.state.document.program.source, "def main( {");
            assert_eq!(page.act([Action::Edit("def main() {}".into())]), []);
            assert_eq!(page.state.wanted_picture(), None);
        }
    }

    #[test]
    fn an_export_of_a_stale_program_is_refused() {
        let mut page = Page::open("cse");
        page.act([Action::Edit("def main( {".into())]);
        assert_eq!(page.act([Action::Start(Errand::Copy(ExportFormat::MlirOptCommand))]), []);
        assert!(page.warning().contains("does not compile"));
    }

    #[test]
    fn past_a_failed_pass_an_export_says_which_ir_it_is() {
        let mut page = Page::open("no-such-pass,cse");
        page.act([Action::Go(Position::new(3, None))]);
        let copied = page.act([Action::Start(COPY_IR)]);
        assert!(matches!(copied[..], [Effect::Copy { what: "IR from before the failed pass", .. }]));
        assert!(page.state.name_of_step("mlir").ends_with("1-mlirgen.mlir"), "{}", page.state.name_of_step("mlir"));
        assert_eq!(page.act([Action::Start(Errand::Copy(ExportFormat::MlirOptCommand))]), []);
        assert!(page.warning().contains("`no-such-pass` fails"));
    }
}
