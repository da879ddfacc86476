//! Watching a pass. The log is light: it holds handles, and the IR at a step is found by replaying the pass.

use super::{Event, Pattern, Sentence};
use crate::analysis::dependence::{Access, Schedule, element_access};
use crate::ir::{Ir, List, Op};
use crate::text::Names;
use rustc_hash::FxHashSet;

pub(crate) trait Observer {
    fn after_step(&mut self, ir: &Ir, pattern: &'static Pattern, op: Op, sentence: &Sentence, events: &[Event]);

    fn on_hazard(&mut self, _hazard: Hazard) {}
}

/// A change that would break a dependence. It speaks of the IR as it is after so many steps.
#[derive(Clone)]
pub(crate) struct Hazard {
    pub steps_before: usize,
    pub schedule: Schedule,
    /// The source and the sink of the dependence.
    pub accesses: [Op; 2],
    /// The pass makes the change all the same, as its next step.
    pub is_forced: bool,
    pub message: String,
    /// The words of the message that stand for an access, in order.
    pub quotes: Vec<(String, Access)>,
}

impl Hazard {
    /// "the load of `%A[%i]`". With no names, and for an op that is no load and no store, its kind and its line.
    pub fn quote(ir: &Ir, access: &Access, names: Option<&Names>) -> String {
        match names.filter(|_| element_access(ir, access.op).is_some()) {
            Some(names) if access.is_write => format!("the store to `{}`", access.spell(ir, names)),
            Some(names) => format!("the load of `{}`", access.spell(ir, names)),
            None => format!("the `{}` on line {}", ir.def(access.op).name, ir.source.line(ir.span(access.op).start)),
        }
    }

    /// The message, with other words for the accesses.
    pub fn requoted(&self, quote: impl Fn(&Access) -> String) -> String {
        let mut message = String::new();
        let mut rest = self.message.as_str();
        for (old, access) in &self.quotes {
            if let Some((before, after)) = rest.split_once(old) {
                message += before;
                message += &quote(access);
                rest = after;
            }
        }
        message + rest
    }
}

/// The net effect of one step: an op that it both created and erased is in no list.
#[derive(Clone)]
pub(crate) struct Step {
    pub pattern: &'static Pattern,
    /// The op that the step is about.
    pub op: Op,
    pub sentence: Sentence,
    pub created: List<Op>,
    pub erased: List<Op>,
    /// Ops that were there before and still are.
    pub modified: List<Op>,
    pub moved: List<Op>,
    pub links: Vec<Link>,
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

/// For the page, which also shows what a pass declines.
#[derive(Default)]
pub(crate) struct FullLog {
    pub steps: StepLog,
    pub hazards: Vec<Hazard>,
}

impl Observer for FullLog {
    fn after_step(&mut self, ir: &Ir, pattern: &'static Pattern, op: Op, sentence: &Sentence, events: &[Event]) {
        self.steps.after_step(ir, pattern, op, sentence, events);
    }

    fn on_hazard(&mut self, hazard: Hazard) {
        self.hazards.push(hazard);
    }
}

#[derive(Default)]
pub(crate) struct StepLog(pub Vec<Step>);

impl Observer for StepLog {
    fn after_step(&mut self, ir: &Ir, pattern: &'static Pattern, op: Op, sentence: &Sentence, events: &[Event]) {
        let created_ops =
            events.iter().filter_map(|event| if let Event::Created { op, .. } = event { Some(*op) } else { None });
        let first_new = created_ops.clone().next();
        let is_new = |op: Op| first_new.is_some_and(|first| op >= first);
        let created: List<_> = created_ops.filter(|&op| ir.is_live(op)).collect();
        let (erased, modified, moved, links) = Default::default();
        let mut step = Step { pattern, op, sentence: sentence.clone(), created, erased, modified, moved, links };
        let mut seen = FxHashSet::default();
        let mut link = |from, to, kind| step.links.push(Link { from, to, kind });
        for &event in events {
            match event {
                Event::Created { op, from } => link(from, op, LinkKind::Origin),
                Event::AlsoFrom(from) => step.created.iter().for_each(|&to| link(from, to, LinkKind::Contribution)),
                Event::Replaced { op, by } => {
                    ir.producer(by).filter(|&heir| is_new(heir)).inspect(|&heir| link(op, heir, LinkKind::Heir));
                }
                Event::Merged { op, into } => link(op, into, LinkKind::Merge),
                Event::Erased(op) if !is_new(op) => step.erased.push(op),
                Event::Modified(op) if !is_new(op) && ir.is_live(op) && seen.insert(op) => step.modified.push(op),
                Event::Moved(op) if !is_new(op) && ir.is_live(op) => step.moved.push(op),
                Event::Erased(_) | Event::Modified(_) | Event::Moved(_) => {}
            }
        }
        self.0.push(step);
    }
}
