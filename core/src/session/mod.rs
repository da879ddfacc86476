//! One compilation, kept whole: a snapshot after each pass, and a log of the steps between them.

mod ast;
pub(crate) mod bookmark;
pub(crate) mod focus;
pub(crate) mod lineage;
pub(crate) mod log;
mod position;
pub(crate) mod problem;
mod rounding;
pub(crate) mod scene;
pub(crate) mod script;
pub(crate) mod stop;
pub(crate) mod trial;

pub use ast::AstNode;
pub use position::{OpId, Position, Selection, Trial, ValueId};
pub use problem::{Problem, QuickFix};
pub use rounding::equal_up_to_rounding;

use crate::analysis::dependence::Hazard;
use crate::diagnostic::Diagnostic;
use crate::formats::{PassEntry, Program};
use crate::ir::verify::verify;
use crate::ir::verify::{Undominated, first_undominated_use};
use crate::ir::{Context, Ir, Value};
use crate::load::{self, Reading};
use crate::passes::bufferize::Explanation;
use crate::passes::linalg_tile::fusion::Fusion;
use crate::passes::transform::Handles;
use crate::rewrite::Evidence;
use crate::rewrite::{ConfiguredPass, Step, StepLog};
use crate::source::{Language, Span, TextRange, Utf16Index};
use crate::text::Leniency;
use crate::text::Names;
use crate::toy::{Generated, Meaning};
use crate::{limits, tablegen};
use lineage::Lineage;
use problem::{limit_note, problem};
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::rc::Rc;

pub(crate) struct Session {
    pub stages: Vec<StageRecord>,
    /// The stage just after MLIRGen or parsing.
    pub input_stage: usize,
    /// The stages are dumps of a log. They have no steps, and the source is the text of the last.
    pub is_of_dumps: bool,
    /// If there is such a use, the input does not verify: it can be drawn, but no pass and no run may have it.
    pub undominated: Option<Undominated>,
    /// With those that are switched off.
    pub passes: Vec<PassEntry>,
    pub ast: Vec<AstNode>,
    pub references: Vec<(Span, Meaning)>,
    pub problems: Vec<Problem>,
    pub utf16: Utf16Index,
    lineage: OnceCell<Lineage>,
    names: OnceCell<Names>,
}

pub(crate) struct StageRecord {
    pub name: String,
    pub status: StageStatus,
    /// A stage that has no IR of its own shares the nearest.
    pub ir: Rc<Ir>,
    /// Its place in [`Session::passes`].
    pub entry: Option<usize>,
    pub pass: Option<ConfiguredPass>,
    pub steps: Vec<Step>,
    pub hazards: Vec<Hazard>,
    /// If the pass is `one-shot-bufferize`.
    pub bufferization: Option<Explanation>,
    /// If the pass is `transform-interpreter`.
    pub handles: Option<Handles>,
    pub fusions: Vec<Fusion>,
    /// Why the pass failed, or the first thing that it remarked on.
    pub message: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum StageStatus {
    /// The syntax tree, which has no IR and does not run.
    Ast,
    #[default]
    Input,
    Changed,
    Unchanged,
    Failed,
    /// An earlier pass failed.
    NotReached,
    /// A log has a dump before the pass, and none after it.
    NotDumped,
}

impl StageRecord {
    fn new(name: &str, status: StageStatus, ir: &Rc<Ir>) -> StageRecord {
        StageRecord {
            name: name.into(),
            status,
            ir: Rc::clone(ir),
            entry: None,
            pass: None,
            steps: Vec::new(),
            hazards: Vec::new(),
            bufferization: None,
            handles: None,
            fusions: Vec::new(),
            message: None,
        }
    }

    fn keep(&mut self, evidence: Evidence) {
        _ = evidence
            .downcast()
            .map(|hazard| self.hazards.push(*hazard))
            .or_else(|other| other.downcast().map(|fusion| self.fusions.push(*fusion)))
            .or_else(|other| other.downcast().map(|handles| self.handles = Some(*handles)))
            .or_else(|other| other.downcast().map(|explanation| self.bufferization = Some(*explanation)));
    }

    /// If not, it shares that of the stage before. A script that fails keeps what its lines have done.
    pub fn has_own_ir(&self) -> bool {
        matches!(self.status, StageStatus::Input | StageStatus::Changed | StageStatus::Unchanged)
            || !self.steps.is_empty()
    }
}

impl Session {
    /// Only a mistake in the source is an `Err`. A pass that fails is a stage like any other.
    pub fn compile(program: &Program) -> Result<Session, Vec<Problem>> {
        Session::compile_with(program, Leniency::Opaque)
    }

    /// As [`Session::compile`], but an error of dominance leaves IR to look at.
    pub fn compile_to_show(program: &Program) -> Result<Session, Vec<Problem>> {
        Session::compile_with(program, Leniency::Undominated)
    }

    fn compile_with(program: &Program, leniency: Leniency) -> Result<Session, Vec<Problem>> {
        let is_toy = program.language == Language::Toy;
        let (context, opened) = load::open(if is_toy { "input.toy" } else { "input.mlir" }, &program.source);
        let loaded = if program.has_td() { tablegen::load_text(&context, &program.td) } else { Default::default() };
        let no_source = Utf16Index::new("");
        let problems = loaded.diagnostics.iter().map(|diagnostic| problem(&context, &no_source, diagnostic, None));
        if loaded.has_errors() {
            return Err(problems.collect());
        }
        let mut session = Session::compile_in(&context, opened, program, leniency)?;
        session.problems.splice(..0, problems);
        Ok(session)
    }

    /// The context holds the source, unless `opened` says why not, and knows the ops that it may use.
    pub fn compile_in(
        context: &Rc<Context>,
        opened: Result<(), Vec<Diagnostic>>,
        program: &Program,
        leniency: Leniency,
    ) -> Result<Session, Vec<Problem>> {
        let is_toy = program.language == Language::Toy;
        let utf16 = Utf16Index::new(&context.source.text);
        let reading = Reading {
            chunk: program.chunk_span(),
            has_slots: program.has_slots,
            leniency,
            ..Reading::lenient(program.language)
        };
        let loaded = opened.and_then(|()| load::load(context, reading));
        let (Generated { ir, references }, tree) = loaded.map_err(|errors| {
            let problems = errors.iter().map(|error| problem(context, &utf16, error, None));
            problems.chain(limit_note(errors.len(), None)).collect::<Vec<_>>()
        })?;
        let undominated = (leniency == Leniency::Undominated && !is_toy).then(|| first_undominated_use(&ir)).flatten();
        let problems = undominated.iter().map(|it| problem(context, &utf16, &it.diagnostic(&ir), None)).collect();
        let ir = Rc::new(ir);
        let mut stages = Vec::from_iter(is_toy.then(|| StageRecord::new("AST", StageStatus::Ast, &ir)));
        stages.push(StageRecord::new(if is_toy { "MLIRGen" } else { "Parse" }, StageStatus::Input, &ir));
        let mut session = Session {
            input_stage: stages.len() - 1,
            is_of_dumps: false,
            undominated,
            stages,
            passes: program.passes.clone(),
            ast: tree.map(|tree| ast::nodes(&tree, &context.source.text, &utf16)).unwrap_or_default(),
            references,
            problems,
            utf16,
            lineage: OnceCell::new(),
            names: OnceCell::new(),
        };
        let enabled = program.passes.iter().enumerate().filter(|(_, entry)| entry.enabled);
        enabled.take(limits::PAGE_PASSES + 1).for_each(|(index, entry)| session.add_pass(index, entry));
        session.problems.extend(script::idle_script(&session));
        Ok(session)
    }

    /// Of IR that comes with no passes. There must be a stage.
    fn of_dumps(stages: Vec<StageRecord>, lineage: Lineage) -> Session {
        Session {
            utf16: Utf16Index::new(&stages[stages.len() - 1].ir.source.text),
            stages,
            input_stage: 0,
            is_of_dumps: true,
            undominated: None,
            passes: Vec::new(),
            ast: Vec::new(),
            references: Vec::new(),
            problems: Vec::new(),
            lineage: lineage.into(),
            names: OnceCell::new(),
        }
    }

    /// For drawing IR that the command has made.
    pub fn of_module(ir: Ir) -> Session {
        Session::of_dumps(vec![StageRecord::new("", StageStatus::Input, &Rc::new(ir))], Lineage::default())
    }

    fn add_pass(&mut self, index: usize, entry: &PassEntry) {
        let previous = &self.stages[self.stages.len() - 1];
        let configured = match self.stages.len() - self.input_stage > limits::PAGE_PASSES {
            true => Err(format!("the pipeline is past the limit of {} passes", limits::PAGE_PASSES)),
            false => entry.configure(),
        };
        let pass = configured.clone().ok();
        let mut stage = StageRecord {
            entry: Some(index),
            pass,
            ..StageRecord::new(&entry.name, StageStatus::NotReached, &previous.ir)
        };
        if self.undominated.is_none() && !matches!(previous.status, StageStatus::Failed | StageStatus::NotReached) {
            let mut ir = Ir::clone(&previous.ir);
            let mut log = StepLog::default();
            let configured = configured.map_err(|why| Diagnostic::error(Span::at(0), why));
            let outcome = configured.and_then(|pass| pass.run(&mut ir, Some(&mut log)));
            stage.status = match &outcome {
                Err(_) => StageStatus::Failed,
                Ok(_) if log.steps.iter().all(|step| step.pattern.is_analysis) => StageStatus::Unchanged,
                Ok(_) => StageStatus::Changed,
            };
            let is_stopped_script =
                || log.steps.last().is_some_and(|step| step.pattern.is_script_line) && verify(&ir).is_ok();
            if outcome.is_ok() || is_stopped_script() {
                log.evidence.into_iter().for_each(|evidence| stage.keep(evidence));
                if !log.steps.is_empty() {
                    (stage.ir, stage.steps) = (Rc::new(ir), log.steps);
                }
            }
            let messages = outcome.unwrap_or_else(|error| vec![error]);
            stage.message = messages.first().map(|first| first.message.clone());
            let mut hazards = stage.hazards.iter().enumerate().peekable();
            for message in messages.iter().take(limits::REPORTED_ERRORS) {
                let hazard = hazards.next_if(|(_, hazard)| hazard.message == message.message).map(|(index, _)| index);
                let problem = problem(&stage.ir, &self.utf16, message, Some(self.stages.len()));
                self.problems.push(Problem { hazard, ..problem });
            }
            self.problems.extend(limit_note(messages.len(), Some(self.stages.len())));
        }
        self.stages.push(stage);
    }

    /// The IR whose ops stand in the source.
    pub fn input(&self) -> &Ir {
        if self.is_of_dumps { self.last() } else { &self.stages[self.input_stage].ir }
    }

    /// The last snapshot. It holds the record of every op and value of the compilation, live or not.
    pub fn last(&self) -> &Ir {
        &self.stages[self.stages.len() - 1].ir
    }

    pub fn lineage(&self) -> &Lineage {
        self.lineage.get_or_init(|| {
            let mut lineage = Lineage::default();
            for (stage, record) in self.stages.iter().enumerate() {
                record.steps.iter().enumerate().for_each(|(step, record)| lineage.record((stage, step), record));
            }
            lineage
        })
    }

    /// The name that any value of the compilation has for life.
    pub fn readable_name(&self, value: Value) -> String {
        self.names.get_or_init(|| Names::readable(self.last())).format(self.last(), value)
    }

    /// The position itself, if it exists.
    pub fn nearest(&self, position: &Position) -> Position {
        let stage = position.stage.min(self.stages.len() - 1);
        let step = position.step.zip(self.stages[stage].steps.len().checked_sub(1)).map(|(step, last)| step.min(last));
        Position { stage, step, trials: position.trials.clone() }
    }

    pub fn range(&self, span: Span) -> TextRange {
        TextRange::of(span, &self.utf16)
    }
}
