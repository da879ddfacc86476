//! The learner's ops and patterns, as the command is given them.

use super::Report;
use crate::diagnostic::Diagnostic;
use crate::ir::Context;
use crate::load;
use crate::tablegen::check::{Verdict, check};
use crate::tablegen::drr::Rule;
use crate::tablegen::{self, Includer, Loaded, TableGenFile};
use std::rc::Rc;

#[derive(Clone, Copy)]
pub struct TableGen<'a> {
    pub files: &'a [TableGenFile],
    pub includer: Includer<'a>,
}

/// What testing the patterns has found.
pub struct Checks {
    /// A line for each pattern. After a counterexample comes its program.
    pub text: String,
    /// On what of the TableGen is ignored.
    pub remarks: Report,
    /// An error at each pattern that has a counterexample.
    pub errors: Option<Report>,
}

impl TableGen<'_> {
    pub const NONE: Self = TableGen { files: &[], includer: &|_, path| Err(format!("there is no file `{path}`")) };

    pub(super) fn load(&self, context: &Rc<Context>) -> Result<Loaded, Report> {
        let loaded = tablegen::load(context, self.files, self.includer);
        if loaded.has_errors() { Err(Report::new(context, &loaded.diagnostics)) } else { Ok(loaded) }
    }

    /// The files as one text, with those that they include written out.
    pub fn as_one_text(&self) -> Result<String, Report> {
        match self.files {
            // A link to a mistake is worth sharing too.
            [only] => Ok(self.load(&load::open("", "").0).map_or_else(|_| only.text.clone(), |loaded| loaded.text)),
            _ => Ok(self.load(&load::open("", "").0)?.text),
        }
    }

    pub fn check_patterns(&self) -> Result<Checks, Report> {
        let (context, _) = load::open("", "");
        let remarks = Report::new(&context, &self.load(&context)?.diagnostics);
        let mut text = String::new();
        let mut errors = Vec::new();
        for pattern in &context.registry.own_patterns {
            let verdict = check(&context, pattern);
            text += &format!("{} {}\n", pattern.name, verdict.sentence());
            if let (Verdict::Counterexample(example), Some(rule)) = (verdict, Rule::of(pattern)) {
                text += &format!("\n{}\n", example.program);
                errors.push(Diagnostic::error(rule.head, format!("`{}` has a counterexample", pattern.name)));
            }
        }
        if text.is_empty() {
            text = "There are no patterns to test.\n".into();
        }
        Ok(Checks { text, remarks, errors: (!errors.is_empty()).then(|| Report::new(&context, &errors)) })
    }
}
