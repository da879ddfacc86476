//! The one door through which passes edit the IR.

use super::tracking::Tracked;
use super::{Evidence, Match, Observer, Pattern, Sentence, Term};
use crate::diagnostic::Diagnostic;
use crate::ir::signature::SEGMENT_SIZES;
use crate::ir::symbols::SymbolTable;
use crate::ir::{Attr, AttrKind, Block, InsertionPoint, Ir, Label, List, Loc, Name, NewOp, Op, Region, Type, Value};
use crate::limits;
use cranelift_entity::SecondaryMap;
use std::any::Any;
use std::borrow::Cow;
use std::rc::Rc;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Event {
    Created {
        op: Op,
        from: Op,
    },
    /// All that the step creates stems from this op too.
    AlsoFrom(Op),
    /// The op's uses now read this value, which may be new or may have been there.
    Replaced {
        op: Op,
        by: Value,
    },
    /// A new op does what one without results did.
    Succeeded {
        op: Op,
        heir: Op,
    },
    /// The op was a duplicate, and lives on in the other.
    Merged {
        op: Op,
        into: Op,
    },
    Erased(Op),
    /// Its operands, attributes or result types changed.
    Modified(Op),
    Moved(Op),
}

/// It dereferences to the IR for reading.
pub(crate) struct Rewriter<'a> {
    pub(super) ir: &'a mut Ir,
    observer: Option<&'a mut dyn Observer>,
    /// The pass works on these ops and on what is inside them.
    pub(super) roots: Vec<Op>,
    /// Where the next op goes: at first, just before the op that the step is about.
    insertion_point: InsertionPoint,
    /// The op that new ops stem from, and take their location and span from.
    origin: Op,
    /// Ops from this number on were created by the current step.
    first_new_op: usize,
    pub(super) first_op_of_pass: usize,
    /// The same, unless a script runs the pass. Then the limit on new ops holds for the whole script.
    first_op_of_run: usize,
    events: Vec<Event>,
    pub(super) sentence: Sentence,
    step_count: usize,
    /// How many of the steps are notes.
    note_count: usize,
    remarks: Vec<Diagnostic>,
    /// Made when a pattern first asks for a symbol, and kept up to date from then on.
    symbols: Option<SymbolTable>,
    /// Only while a script runs.
    pub(super) tracked: Option<Tracked>,
    /// An empty set that the greedy driver borrows. Making one for each function would take quadratic time.
    pub(super) no_ops: SecondaryMap<Op, bool>,
}

impl std::ops::Deref for Rewriter<'_> {
    type Target = Ir;
    fn deref(&self) -> &Ir {
        self.ir
    }
}

impl<'a> Rewriter<'a> {
    pub fn new(ir: &'a mut Ir, observer: Option<&'a mut dyn Observer>) -> Self {
        let origin = ir.module();
        let first_new_op = ir.op_slots();
        let (events, sentence, step_count, remarks) = Default::default();
        let insertion_point = InsertionPoint::Before(origin);
        Rewriter {
            ir,
            observer,
            roots: vec![origin],
            insertion_point,
            origin,
            first_new_op,
            first_op_of_pass: first_new_op,
            first_op_of_run: first_new_op,
            tracked: None,
            events,
            sentence,
            step_count,
            note_count: 0,
            remarks,
            symbols: None,
            no_ops: SecondaryMap::new(),
        }
    }

    /// Tries a pattern on an op, as one step.
    pub fn apply(&mut self, pattern: &Pattern, op: Op) -> Match {
        self.step(pattern, op, |rw| pattern.rewrite(rw, op))
    }

    /// One step of this pattern, for a pass that has already found out what the pattern would have to look for.
    pub fn step(&mut self, pattern: &Pattern, op: Op, edit: impl FnOnce(&mut Self) -> Match) -> Match {
        (self.insertion_point, self.origin, self.first_new_op) = (InsertionPoint::Before(op), op, self.ir.op_slots());
        self.events.clear();
        self.sentence.template = "".into();
        self.check_clear_of_opaque(op)?;
        let outcome = edit(self);
        debug_assert_eq!(outcome.is_ok(), !self.events.is_empty(), "{} must edit or decline", pattern.name);
        if outcome.is_ok() {
            debug_assert!(!self.sentence.template.is_empty(), "{} must explain itself", pattern.name);
            self.legalize_touched_ops();
            self.track(pattern);
            self.end_step(pattern, op);
        }
        outcome
    }

    /// As [`Rewriter::step`], for an edit that is sure to happen, and whose caller needs what it makes.
    pub fn step_making<T>(
        &mut self,
        pattern: &Pattern,
        op: Op,
        edit: impl FnOnce(&mut Self) -> T,
    ) -> Result<T, Cow<'static, str>> {
        let mut made = None;
        self.step(pattern, op, |rw| {
            made = Some(edit(rw));
            Ok(())
        })?;
        Ok(made.expect("a step that succeeds has run its edit"))
    }

    /// A step that edits nothing: a line of a script, which sums up the steps since the line before.
    pub fn announce(&mut self, pattern: &Pattern, op: Op, sentence: Sentence) {
        self.events.clear();
        self.sentence = sentence;
        self.end_step(pattern, op);
    }

    /// If not, nobody would read a note or a record.
    pub fn is_observed(&self) -> bool {
        self.observer.is_some()
    }

    /// A step that edits nothing and tells what the pass has found out. It is in the log, but counts as no change.
    pub fn note(&mut self, pattern: &Pattern, op: Op, sentence: Sentence) {
        debug_assert!(pattern.is_analysis);
        self.note_count += 1;
        self.announce(pattern, op, sentence);
    }

    /// Gives the step that has just ended something for a view to draw.
    pub fn attach(&mut self, record: Rc<dyn Any>) {
        if let Some(observer) = &mut self.observer {
            observer.on_record(record);
        }
    }

    fn end_step(&mut self, pattern: &Pattern, op: Op) {
        self.step_count += 1;
        if let Some(observer) = &mut self.observer {
            observer.after_step(self.ir, pattern, op, &self.sentence, &self.events);
        }
    }

    fn legalize_touched_ops(&mut self) {
        for at in 0..self.events.len() {
            if let Event::Created { op, .. } | Event::Modified(op) = self.events[at]
                && let Some(legalize) = self.info(op).legalize
                && self.is_live(op)
            {
                self.insertion_point = InsertionPoint::Before(op);
                self.origin = op;
                legalize(self, op);
            }
        }
    }

    /// Gives the current step its sentence.
    pub fn explain(&mut self, template: impl Into<Cow<'static, str>>, terms: &[Term]) {
        let template = template.into();
        debug_assert_eq!(template.matches("{}").count(), terms.len());
        self.sentence = Sentence { template, terms: terms.into() };
    }

    /// What the last step did.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub(super) fn has_changed(&self) -> bool {
        self.step_count > self.note_count
    }

    pub fn step_count(&self) -> usize {
        self.step_count
    }

    /// Tells the user why something was left as it is.
    pub fn remark(&mut self, op: Op, message: impl Into<String>) {
        self.remarks.push(Diagnostic::remark(self.span(op), message));
    }

    /// A remark with notes, and what a view needs to draw its reason, if it can be drawn.
    pub fn report(&mut self, remark: Diagnostic, evidence: Option<Evidence>) {
        self.remarks.push(remark);
        evidence.into_iter().for_each(|evidence| self.hand_in(evidence));
    }

    /// For a view that draws what the pass has found.
    pub fn hand_in(&mut self, evidence: Evidence) {
        if let Some(observer) = &mut self.observer {
            observer.on_evidence(evidence);
        }
    }

    pub fn remark_count(&self) -> usize {
        self.remarks.len()
    }

    pub(super) fn into_remarks(self) -> Vec<Diagnostic> {
        self.remarks
    }

    /// A pass that can multiply code asks this before it adds so many ops on account of `op`.
    pub fn check_growth(&self, op: Op, more: usize) -> Result<(), Diagnostic> {
        if self.op_slots() - self.first_op_of_run + more <= limits::ADDED_OPS {
            return Ok(());
        }
        Err(Diagnostic::error(
            self.span(op),
            format!("this takes the pass past its limit of {} new ops", limits::ADDED_OPS),
        ))
    }

    pub fn is_from_this_pass(&self, op: Op) -> bool {
        op.as_u32() as usize >= self.first_op_of_pass
    }

    /// The symbol of this name in a module.
    pub fn symbol(&mut self, table: Op, name: Name) -> Option<Op> {
        let symbols = self.symbols.get_or_insert_with(|| SymbolTable::new(self.ir));
        symbols.get(table, name).filter(|&symbol| self.ir.is_live(symbol))
    }

    pub fn insertion_point(&self) -> InsertionPoint {
        self.insertion_point
    }

    pub fn set_insertion_point(&mut self, point: InsertionPoint) {
        self.insertion_point = point;
    }

    /// Creates ops somewhere else, then returns to the insertion point.
    pub fn at<T>(&mut self, point: InsertionPoint, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.insertion_point, point);
        let built = build(self);
        self.insertion_point = outer;
        built
    }

    pub fn set_origin(&mut self, origin: Op) {
        self.origin = origin;
    }

    pub fn also_from(&mut self, op: Op) {
        self.events.push(Event::AlsoFrom(op));
    }

    /// For an op with no results, such as a terminator: the new op does what it did.
    pub fn note_heir(&mut self, op: Op, heir: Op) {
        self.events.push(Event::Succeeded { op, heir });
    }

    pub fn create(&mut self, new: NewOp) -> Op {
        self.create_from(self.origin, self.loc(self.origin), new)
    }

    pub fn create_at(&mut self, loc: Loc, new: NewOp) -> Op {
        self.create_from(self.origin, loc, new)
    }

    /// Creates an op that has one result.
    pub fn value(&mut self, new: NewOp) -> Value {
        let op = self.create(new);
        self.result(op)
    }

    pub(super) fn create_from(&mut self, from: Op, loc: Loc, new: NewOp) -> Op {
        let op = self.ir.create_op(new, loc, self.ir.span(from));
        self.ir.insert(op, self.insertion_point);
        self.events.push(Event::Created { op, from });
        if let Some(symbols) = &mut self.symbols {
            symbols.insert(self.ir, op);
        }
        op
    }

    /// A region with one empty block, for an op that is about to be created.
    pub fn create_body(&mut self, argument_types: &[Type]) -> (Region, Block) {
        self.ir.create_body(argument_types, self.ir.loc(self.origin))
    }

    pub fn create_empty_region(&mut self) -> Region {
        self.ir.create_region()
    }

    /// Takes a region from an op that is about to be erased, for the op that replaces it.
    pub fn take_region(&mut self, op: Op, index: usize) -> Region {
        self.ir.take_region(op, index)
    }

    /// Suggests what the readable form calls a new value.
    pub fn suggest_name(&mut self, value: Value, name: &str) {
        self.ir.set_label(value, Label::Named(self.ir.name(name)));
    }

    /// Suggests the name of an old value, if it has one, for a new one.
    pub fn name_after(&mut self, new: Value, old: Value) {
        if let Some(name) = self.source_name(old) {
            self.ir.set_label(new, Label::Named(name));
        }
    }

    /// As [`Rewriter::name_after`], with a suffix, for a value that stands beside the old one.
    pub fn name_as_copy(&mut self, new: Value, old: Value) {
        if let Some(name) = self.source_name(old) {
            self.ir.set_label(new, Label::CopyOf(name));
        }
    }

    pub fn replace_all_uses(&mut self, old: Value, new: Value) {
        self.ir.replace_all_uses(old, new, |user| self.events.push(Event::Modified(user)));
    }

    /// Makes the uses of the op's results read these values, and erases it.
    pub fn replace_op(&mut self, op: Op, values: &[Value]) {
        for (old, &new) in self.results(op).into_iter().zip(values) {
            self.note_replacement(old, new);
            self.replace_all_uses(old, new);
        }
        self.erase_op(op);
    }

    /// Records that `new` stands for the result `old` from now on. A value made for that purpose inherits the name.
    pub fn note_replacement(&mut self, old: Value, new: Value) {
        let is_fresh = self.producer(new).is_some_and(|op| op.as_u32() as usize >= self.first_new_op);
        if is_fresh && self.source_name(old).is_some() {
            self.ir.set_label(new, Label::HeirOf(old));
        }
        self.events.extend(self.ir.producer(old).map(|op| Event::Replaced { op, by: new }));
    }

    /// Records that an op which is about to be erased lives on in another.
    pub fn note_merge(&mut self, op: Op, into: Op) {
        self.events.push(Event::Merged { op, into });
    }

    /// Replaces an op by an equal one that dominates it.
    pub fn merge_op(&mut self, op: Op, into: Op) {
        self.note_merge(op, into);
        for (old, new) in self.results(op).into_iter().zip(self.results(into)) {
            self.replace_all_uses(old, new);
        }
        self.erase_op(op);
    }

    /// Erases the op and all that is inside it. By the end of the step, nothing may use their values.
    pub fn erase_op(&mut self, op: Op) {
        if self.insertion_point == InsertionPoint::Before(op) {
            self.insertion_point = self.point_after(op);
        }
        self.ir.take_out(op);
        let doomed = if self.regions(op).is_empty() { List::from_slice(&[op]) } else { self.walk(op).into() };
        for op in doomed {
            self.ir.retire(op);
            self.events.push(Event::Erased(op));
        }
    }

    /// Erases a block other than an entry block, with whatever ops are left in it.
    pub fn erase_block(&mut self, block: Block) {
        while let Some(op) = self.last_op(block) {
            self.erase_op(op);
        }
        self.ir.remove_block(block);
    }

    pub fn point_after(&self, op: Op) -> InsertionPoint {
        self.next_op(op)
            .map(InsertionPoint::Before)
            .or(self.block_of(op).map(InsertionPoint::End))
            .unwrap_or(self.insertion_point)
    }

    pub fn move_op(&mut self, op: Op, point: InsertionPoint) {
        self.ir.take_out(op);
        self.ir.insert(op, point);
        self.events.push(Event::Moved(op));
    }

    /// Moves all ops of a block to the insertion point, where they read these values for its arguments.
    pub fn inline_block(&mut self, block: Block, arguments: &[Value]) {
        for (old, &new) in self.arguments(block).into_iter().zip(arguments) {
            self.replace_all_uses(old, new);
        }
        self.block_ops(block).collect::<Vec<_>>().into_iter().for_each(|op| self.move_op(op, self.insertion_point));
    }

    /// As [`Rewriter::inline_block`], but erases the terminator and returns what it yielded.
    pub fn inline_body(&mut self, block: Block, arguments: &[Value]) -> List<Value> {
        let Some(terminator) = self.last_op(block) else { return List::new() };
        self.inline_block(block, arguments);
        let yielded = self.operands(terminator).into();
        self.erase_op(terminator);
        yielded
    }

    pub fn set_operands(&mut self, op: Op, values: &[Value]) {
        if self.operands(op) != values {
            self.ir.set_operands(op, values);
            self.events.push(Event::Modified(op));
        }
    }

    /// Gives an op the operands of each of its slots.
    pub fn set_segments(&mut self, op: Op, slots: &[&[Value]]) {
        self.set_operands(op, &slots.concat());
        if self.info(op).needs_segment_sizes() {
            let sizes = slots.iter().map(|slot| slot.len() as i64).collect();
            self.set_attr(op, SEGMENT_SIZES, self.make_attr(AttrKind::Integers(32, sizes)));
        }
    }

    /// Makes one op read `new` wherever it read `old`.
    pub fn replace_operand(&mut self, op: Op, old: Value, new: Value) {
        let operands: List<_> = self.operands(op).iter().map(|&it| if it == old { new } else { it }).collect();
        self.set_operands(op, &operands);
    }

    pub fn set_attr(&mut self, op: Op, name: &str, attr: Attr) {
        self.ir.set_attr(op, name, attr);
        self.events.push(Event::Modified(op));
    }

    pub fn remove_attr(&mut self, op: Op, name: &str) {
        self.ir.remove_attr(op, name);
        self.events.push(Event::Modified(op));
    }

    pub fn set_result_type(&mut self, op: Op, ty: Type) {
        self.set_type(self.ir.result(op), ty);
    }

    /// Of a result or a block argument. By the end of the step, its users must suit it.
    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.ir.set_type(value, ty);
        self.events.extend(self.ir.owner(value).map(Event::Modified));
    }

    pub fn set_operand(&mut self, op: Op, index: usize, value: Value) {
        self.ir.set_operand(op, index, value);
        self.events.push(Event::Modified(op));
    }

    /// MLIR forgets where an op was once it stands for several or has moved far. Provenance does not.
    pub fn forget_location(&mut self, op: Op) {
        self.ir.set_loc(op, Loc::Unknown);
    }
}
