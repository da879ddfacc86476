//! Looking at a log. A stage is parsed when it is asked for, with the one before it, and the two make a small session.
//!
//! So each stage has handles of its own. Across stages an op goes by its place in the text, and [`trail`] follows it.

mod matching;
pub(crate) mod trail;

use super::lineage::Lineage;
use super::{Session, StageRecord, StageStatus};
use crate::diagnostic::Diagnostic;
use crate::formats::dump_log::{Log, Outcome};
use crate::ir::{Context, Ir, Op, Value};
use crate::load;
use crate::source::Span;
use crate::text::{self, Leniency};
use crate::toy::Meaning;
use matching::{Matching, match_ops};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

const FILE_NAME: &str = "dump.mlir";

pub(crate) struct LogSession {
    pub log: Log,
    /// For each stage that has been compared with the one before.
    transitions: RefCell<FxHashMap<usize, Rc<trail::Transition>>>,
}

/// One stage, as far as views are concerned.
pub(crate) struct Window {
    pub stage: usize,
    pub session: Session,
    /// In the order of their texts: the ops of the stage before, and of this one.
    pub old_ops: Vec<Op>,
    pub ops: Vec<Op>,
    /// Why the stage cannot be read. It then has no ops.
    pub error: Option<Diagnostic>,
}

fn parse(context: &Rc<Context>, text: &str) -> Result<(Ir, Vec<(Span, Value)>), Diagnostic> {
    load::check_size(text)?;
    text::read(context, text, 0, Leniency::Dump)
}

fn empty_module(context: &Rc<Context>) -> Ir {
    parse(context, "").expect("an empty text is an empty module").0
}

impl LogSession {
    pub fn new(log: Log) -> LogSession {
        LogSession { log, transitions: RefCell::default() }
    }

    /// The stage must exist.
    pub fn window(&self, stage: usize) -> Window {
        let text = self.log.text_after(stage);
        let (context, _) = load::open(FILE_NAME, &text);
        let empty = Rc::new(empty_module(&context));
        let parsed = parse(&context, &text);
        let error = parsed.as_ref().err().cloned();
        let (new, mut mentions) = parsed.unwrap_or_else(|_| (Ir::clone(&empty), Vec::new()));
        let has_changed = stage > 0 && error.is_none() && self.may_differ(stage);
        let old = has_changed.then(|| self.parse_elsewhere(&context, stage - 1)).flatten();

        let mut lineage = Lineage::default();

        let (before, now, old_ops, ops) = match old {
            None => {
                let ops = new.all_ops();
                let now = Rc::new(new);
                (Rc::clone(&now), now, ops.clone(), ops)
            }
            Some(mut old) => {
                let matching = match_ops(&old, &new);
                self.note_transition(stage, &old, &new, &matching);
                let old_ops = old.all_ops();
                let (now, ops) = graft(&mut old, &new, &matching);
                let owned = new
                    .all_ops()
                    .into_iter()
                    .zip(&ops)
                    .flat_map(|(a, &b)| new.owned_values(a).zip(now.owned_values(b)));
                let values: FxHashMap<_, _> = owned.collect();
                mentions.retain_mut(|(_, value)| values.get(value).map(|&own| *value = own).is_some());
                matching
                    .heirs
                    .iter()
                    .for_each(|pair| lineage.record_heir((stage, 0), old_ops[pair.old], ops[pair.new]));
                (Rc::new(old), Rc::new(now), old_ops, ops)
            }
        };
        let record = |index: usize| {
            let (status, ir) = match stage - index {
                0 if stage == 0 => (StageStatus::Input, &now),
                0 => (StageStatus::Changed, &now),
                1 => (StageStatus::Changed, &before),
                _ => (StageStatus::Unchanged, &empty),
            };
            StageRecord::new(self.log.stages[index].name(), status, ir)
        };
        let references = mentions.into_iter().map(|(span, value)| (span, Meaning::Value(value))).collect();
        let session = Session { references, ..Session::of_dumps((0..=stage).map(record).collect(), lineage) };
        Window { stage, session, old_ops, ops, error }
    }

    fn may_differ(&self, stage: usize) -> bool {
        !matches!(self.log.stages[stage].outcome, Outcome::Unchanged | Outcome::NotDumped)
    }

    /// A stage other than the one whose text the context holds. Its ops have no place in that.
    fn parse_elsewhere(&self, context: &Rc<Context>, stage: usize) -> Option<Ir> {
        let (mut ir, _) = parse(context, &self.log.text_after(stage)).ok()?;
        (0..ir.op_slots() as u32).for_each(|op| ir.set_span(Op::from_u32(op), Span::at(0)));
        Some(ir)
    }

    /// Any stage, in which the ops that the window has too have its handles.
    pub fn beside(&self, window: &Window, stage: usize) -> Ir {
        let now = window.session.last();
        let other = self.parse_elsewhere(&now.context(), stage).unwrap_or_else(|| empty_module(&now.context()));
        graft(&mut now.clone(), &other, &match_ops(now, &other)).0
    }
}

/// A type that only one side happens to state is no change.
fn graft(old: &mut Ir, new: &Ir, matching: &Matching) -> (Ir, Vec<Op>) {
    let [old_ops, new_ops] = [old.all_ops(), new.all_ops()];
    let kept = matching.kept.iter().map(|pair| (new_ops[pair.new], old_ops[pair.old])).collect();
    let (mut now, ops) = old.graft(new, &kept);
    for value in old.value_slots() {
        if old.is_unstated(old.ty(value)) {
            old.set_type(value, now.ty(value));
        } else if now.is_unstated(now.ty(value)) {
            let owner = now.owner(value).filter(|&op| old.attr_dictionary(op) == now.attr_dictionary(op));
            owner.into_iter().for_each(|_| now.set_type(value, old.ty(value)));
        }
    }
    (now, ops)
}
