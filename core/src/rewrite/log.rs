//! Watching a pass. The log is light: it holds handles, and the IR at a step is found by replaying the pass.

use super::{Event, Pattern, Sentence};
use crate::ir::{Ir, List, Op};
use rustc_hash::FxHashSet;
use std::any::Any;
use std::rc::Rc;

pub(crate) trait Observer {
    fn after_step(&mut self, ir: &Ir, pattern: &Pattern, op: Op, sentence: &Sentence, events: &[Event]);

    fn on_evidence(&mut self, _evidence: Evidence) {}

    /// It belongs to the last step.
    fn on_record(&mut self, _record: Rc<dyn Any>) {}

    /// The pass has declined after all, and none of its steps count.
    fn on_undo(&mut self) {}
}

/// What backs a remark. Its type is known only to the pass and to the view that draws it.
pub(crate) type Evidence = Box<dyn Any>;

/// The net effect of one step: an op that it both created and erased is in no list.
#[derive(Clone)]
pub(crate) struct Step {
    pub pattern: Pattern,
    /// The op that the step is about.
    pub op: Op,
    pub sentence: Sentence,
    pub created: List<Op>,
    pub erased: List<Op>,
    /// Ops that were there before and still are.
    pub modified: List<Op>,
    pub moved: List<Op>,
    pub links: Vec<Link>,
    /// What the step adds to the facts of its pass. Only that pass knows the type.
    pub record: Option<Rc<dyn Any>>,
}

/// One edge of provenance: `to` stems from `from`.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub from: Op,
    pub to: Op,
    pub kind: LinkKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LinkKind {
    /// `to` was created for `from`, or as its copy. Each created op has one such link.
    Origin,
    /// `from` had a part in creating `to`.
    Contribution,
    /// The new op `to` defines what `from` defined.
    Heir,
    /// `from` was found to duplicate `to`.
    Merge,
}

#[derive(Default)]
pub(crate) struct StepLog {
    pub steps: Vec<Step>,
    pub evidence: Vec<Evidence>,
}

impl Observer for StepLog {
    fn after_step(&mut self, ir: &Ir, pattern: &Pattern, op: Op, sentence: &Sentence, events: &[Event]) {
        let created_ops =
            events.iter().filter_map(|event| if let Event::Created { op, .. } = event { Some(*op) } else { None });
        let first_new = created_ops.clone().next();
        let is_new = |op: Op| first_new.is_some_and(|first| op >= first);
        let created: List<_> = created_ops.filter(|&op| ir.is_live(op)).collect();
        let (erased, modified, moved, links, record) = Default::default();
        let mut step = Step {
            pattern: pattern.clone(),
            op,
            sentence: sentence.clone(),
            created,
            erased,
            modified,
            moved,
            links,
            record,
        };
        let mut seen = FxHashSet::default();
        let mut link = |from, to, kind| step.links.push(Link { from, to, kind });
        for &event in events {
            match event {
                Event::Created { op, from } => link(from, op, LinkKind::Origin),
                Event::AlsoFrom(from) => step.created.iter().for_each(|&to| link(from, to, LinkKind::Contribution)),
                Event::Replaced { op, by } => {
                    if let Some(heir) = ir.producer(by).filter(|&heir| is_new(heir)) {
                        link(op, heir, LinkKind::Heir);
                    }
                }
                Event::Succeeded { op, heir } => link(op, heir, LinkKind::Heir),
                Event::Merged { op, into } => link(op, into, LinkKind::Merge),
                Event::Erased(op) if !is_new(op) => step.erased.push(op),
                Event::Modified(op) if !is_new(op) && ir.is_live(op) && seen.insert(op) => step.modified.push(op),
                Event::Moved(op) if !is_new(op) && ir.is_live(op) => step.moved.push(op),
                Event::Erased(_) | Event::Modified(_) | Event::Moved(_) => {}
            }
        }
        self.steps.push(step);
    }

    fn on_evidence(&mut self, evidence: Evidence) {
        self.evidence.push(evidence);
    }

    fn on_record(&mut self, record: Rc<dyn Any>) {
        if let Some(step) = self.steps.last_mut() {
            step.record = Some(record);
        }
    }

    fn on_undo(&mut self) {
        *self = StepLog::default();
    }
}
