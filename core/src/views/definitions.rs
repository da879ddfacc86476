//! The learner's TableGen by itself, whatever the program: the documentation of its ops, and the tests of its patterns.

use super::catalog::op_doc;
use super::patterns::td_range;
use super::{OpDoc, views};
use crate::formats::{PassEntry, Program};
use crate::ir::Context;
use crate::load;
use crate::passes::apply_patterns;
use crate::source::{Language, TextRange};
use crate::tablegen::check::{self, Verdict};
use crate::tablegen::drr::Rule;
use crate::tablegen::ods::OwnOp;
use crate::tablegen::{self, Loaded};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

views! {
    /// After an error, it has only what stands above that.
    pub struct Definitions {
        pub has_errors: bool,
        pub ops: Vec<OwnOpDoc>,
        /// Their names, in the order of the text.
        pub patterns: Vec<String>,
    }

    pub struct OwnOpDoc {
        /// For tooltips and completion, as any op has.
        pub brief: OpDoc,
        pub def_name: String,
        /// How a pattern writes it.
        pub dag: String,
        /// Markdown, from anyone.
        pub description: String,
        pub traits: Vec<String>,
        /// Its arguments and results: what each is, its name, and what it must be.
        pub parts: Vec<[String; 3]>,
        pub has_meaning: bool,
    }

    pub struct PatternCheck {
        pub name: String,
        /// Of that name, in the TableGen.
        pub range: TextRange,
        pub soundness: Soundness,
        /// It follows the name.
        pub sentence: String,
        /// One whose output the pattern changes.
        pub counterexample: Option<Program>,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Soundness {
    #[default]
    Untested,
    NoCounterexample,
    Counterexample,
}

/// One text, read. Several requests about it come in a row.
pub(crate) struct Workbench {
    pub td: String,
    context: Rc<Context>,
    loaded: Loaded,
}

impl Workbench {
    pub fn new(td: String) -> Workbench {
        let (context, _) = load::open("", "");
        let loaded = tablegen::load_text(&context, &td);
        Workbench { td, context, loaded }
    }

    pub fn definitions(&self) -> Definitions {
        let registry = &self.context.registry;
        let ops = registry.ops().filter_map(|(_, info)| {
            let documentation = OwnOp::of(info)?.documentation.clone();
            Some(OwnOpDoc {
                brief: op_doc(info),
                dag: self.loaded.signatures.iter().find(|signature| signature.name == info.name)?.as_dag(),
                def_name: documentation.def_name,
                description: documentation.description,
                traits: documentation.traits,
                parts: documentation.parts,
                has_meaning: documentation.has_meaning,
            })
        });
        let patterns = registry.own_patterns.iter().map(|pattern| pattern.name.to_string()).collect();
        Definitions { has_errors: self.loaded.has_errors(), ops: ops.collect(), patterns }
    }

    pub fn check(&self, index: usize) -> Option<PatternCheck> {
        let pattern = self.context.registry.own_patterns.get(index)?;
        let verdict = check::check(&self.context, pattern);
        let sentence = verdict.sentence();
        let (soundness, source) = match verdict {
            Verdict::Counterexample(example) => (Soundness::Counterexample, Some(example.program)),
            Verdict::Passed { .. } => (Soundness::NoCounterexample, None),
            Verdict::Untested(_) => (Soundness::Untested, None),
        };
        let passes = vec![PassEntry::new(apply_patterns::PASS.name, &format!("only={}", pattern.name))];
        Some(PatternCheck {
            name: pattern.name.to_string(),
            range: td_range(&self.context, Rule::of(pattern)?.head)?,
            soundness,
            sentence,
            counterexample: source.map(|source| Program {
                chunk: None,
                has_slots: false,
                source,
                language: Language::Mlir,
                passes,
                td: self.td.clone(),
            }),
        })
    }
}
