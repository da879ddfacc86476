//! What `sccp`, `liveness` and `mem2reg` know at a step: notes in the listing, and a line on where the pass stands.

mod live_ranges;

use super::{Change, Line, LineNote, OpLine, views};
use crate::analysis::dataflow::{Finding, Lattice, Point};
use crate::diagnostic::counted;
use crate::formats::PrintOptions;
use crate::ir::{Block, Ir, Op, Traits, Value};
use crate::passes::facts::{ConstantFacts, Facts, Known, SlotFacts, facts_after};
use crate::session::Session;
use crate::session::scene::Scene;
use rustc_hash::FxHashSet;

views! {
    pub struct FactsView {
        pub notes: Vec<LineNote>,
        /// `Worklist` or `Slots`, the first few of those, and how many more there are.
        pub list_title: String,
        pub list: Vec<OpLine>,
        pub unlisted: usize,
        /// Which of the list is next, or in hand.
        pub current: Option<usize>,
        /// How far the pass has come.
        pub summary: String,
        /// How many columns of bars stand beside the lines.
        pub bar_columns: usize,
    }
}

const MOST_LISTED: usize = 6;

/// `None` at any other pass, and after a rewrite by hand, which the pass knows nothing of.
pub(super) fn at<'a>(session: &'a Session, scene: &'a Scene) -> Option<Facts<'a>> {
    let steps = &session.stages[scene.position.stage].steps;
    let is_own_pass = scene.trials.is_empty() && steps.first().is_some_and(|first| first.record.is_some());
    let taken = scene.position.step.map_or(steps.len(), |step| step + 1);
    is_own_pass.then(|| facts_after(&scene.now.ir, &steps[..taken]))?
}

/// A value's place in the lattice, as it stands after its name.
pub(super) fn format_place(ir: &Ir, place: Lattice) -> String {
    match place {
        Lattice::Unknown => "?".into(),
        Lattice::Overdefined => "overdefined".into(),
        Lattice::Constant(constant) => {
            let name = || ir.registry.info(constant.kind).name.to_string();
            format!("= {}", constant.attr.map_or_else(name, |attr| ir.format_literal(attr)))
        }
    }
}

/// What the solver knows of a value. A constant that the pass has made since is known to be itself.
pub(super) fn place_of(ir: &Ir, facts: &ConstantFacts, value: Value) -> Option<Lattice> {
    let is_constant = ir.producer(value).is_some_and(|op| ir.has(op, Traits::CONSTANT));
    Some(facts.values[value]).filter(|&place| !(is_constant && place == Lattice::Unknown))
}

/// It also marks the lines: those that are not known to run, and the bars of live ranges.
pub(super) fn view(session: &Session, scene: &Scene, lines: &mut [Line], options: PrintOptions) -> Option<FactsView> {
    let facts = at(session, scene)?;
    let writer = Writer { scene, ir: &scene.now.ir, options };
    let mut view = FactsView {
        list_title: "Worklist".into(),
        list: facts.worklist.iter().take(MOST_LISTED).map(|&point| writer.point(point)).collect(),
        unlisted: facts.worklist.len().saturating_sub(MOST_LISTED),
        current: Some(0),
        ..FactsView::default()
    };
    match &facts.known {
        Known::Constants(constants) => writer.constants(constants, &facts, lines, &mut view),
        Known::Liveness(liveness) => live_ranges::draw(&writer, liveness, facts.visited, lines, &mut view),
        Known::Slots(slots) => writer.slots(slots, &mut view),
    }
    Some(view)
}

struct Writer<'a> {
    scene: &'a Scene,
    ir: &'a Ir,
    options: PrintOptions,
}

impl Writer<'_> {
    fn name(&self, value: Value) -> String {
        self.scene.now.format(value, self.options)
    }

    fn block(&self, block: Block) -> String {
        let ir = self.ir;
        match (ir.region_of(block), ir.block_owner(block)) {
            (Some(region), Some(owner)) if ir.region_blocks(region).nth(1).is_none() => {
                format!("in {}", self.op(owner))
            }
            _ => self.scene.now.names(self.options).format_block(ir, block),
        }
    }

    /// Enough of it to find it by.
    fn op(&self, op: Op) -> String {
        let ir = self.ir;
        match ir.results(op).first() {
            _ if ir.has(op, Traits::FUNCTION) => format!("@{}", ir.symbol_text(op)),
            Some(&result) => format!("{} = {}", self.name(result), ir.op_name(op)),
            None if ir.successors(op).len() == 1 => format!("{} {}", ir.op_name(op), self.block(ir.successors(op)[0])),
            None => ir.op_name(op).into(),
        }
    }

    fn point(&self, point: Point) -> OpLine {
        match point {
            Point::Op(op) => OpLine { op: Some(op.into()), text: self.op(op) },
            Point::Block(block) => OpLine { op: self.ir.first_op(block).map(Into::into), text: self.block(block) },
        }
    }

    fn constants(&self, constants: &ConstantFacts, facts: &Facts, lines: &mut [Line], view: &mut FactsView) {
        let ir = self.ir;
        let running: FxHashSet<Block> = constants.running_blocks.iter().copied().collect();
        let is_idle = |op: Op| ir.is_live(op) && ir.block_of(op).is_some_and(|block| !running.contains(&block));
        // A block's label goes by the line below it.
        let mut is_idle_below = false;
        for line in lines.iter_mut().rev() {
            if !line.text.trim_start().starts_with('^') {
                is_idle_below = line.op.is_some_and(|op| is_idle(op.op()));
            }
            line.is_idle = is_idle_below && line.change == Change::Same;
        }

        let is_new = |value| {
            let is_about = |finding: &Finding| matches!(*finding, Finding::Meets { value: it, .. } | Finding::GivesUp(it) if it == value);
            self.scene.position.step.is_some() && facts.findings.iter().any(is_about)
        };
        let [mut unknown, mut constant, mut overdefined] = [0; 3];
        for op in ir.payload(ir.module()) {
            for value in ir.owned_values(op) {
                let Some(place) = place_of(ir, constants, value) else { continue };
                match place {
                    Lattice::Unknown => unknown += 1,
                    Lattice::Constant(_) => constant += 1,
                    Lattice::Overdefined => overdefined += 1,
                }
                let text = format!("{} {}", self.name(value), format_place(ir, place));
                let note = LineNote { op: op.into(), value: Some(value.into()), text, is_new: is_new(value) };
                // Beside a constant op it would only repeat the line.
                let is_told = place != Lattice::Unknown && (note.is_new || !ir.has(op, Traits::CONSTANT));
                view.notes.extend(is_told.then_some(note));
            }
        }
        let unknown =
            format!("{unknown} {}", if facts.worklist.is_empty() { "never reached" } else { "not yet known" });
        view.summary = format!(
            "Values: {unknown}, {constant} constant, {overdefined} overdefined. Grey code is not known to run."
        );
    }

    fn slots(&self, facts: &SlotFacts, view: &mut FactsView) {
        let ir = self.ir;
        let in_hand = facts.in_hand.map(|(slot, _)| slot).filter(|_| self.scene.position.step.is_some());
        let left: Vec<_> = facts.slots.iter().filter(|slot| ir.is_live(slot.alloca)).collect();
        view.list_title = "Slots left".into();
        view.current = in_hand.and_then(|in_hand| left.iter().position(|slot| slot.alloca == in_hand.alloca));
        view.unlisted = left.len().saturating_sub(MOST_LISTED);
        for (index, slot) in left.iter().enumerate() {
            let text = self.name(slot.address);
            view.list.extend((index < MOST_LISTED).then(|| OpLine { op: Some(slot.alloca.into()), text }));
            let is_new = in_hand.is_some_and(|it| it.alloca == slot.alloca);
            view.notes.push(LineNote { op: slot.alloca.into(), value: None, text: "slot".into(), is_new });
        }
        let blocks = |blocks: &mut dyn ExactSizeIterator<Item = Block>| match blocks.len() {
            0 => "none".into(),
            1..=MOST_LISTED => blocks.map(|block| format!("`{}`", self.block(block))).collect::<Vec<_>>().join(", "),
            count => counted(count, "block"),
        };
        view.summary = match in_hand.filter(|slot| ir.is_live(slot.alloca)) {
            Some(slot) => format!(
                "`{}` is stored in: {}. It needs an argument in: {}.",
                self.name(slot.address),
                blocks(&mut slot.storing.iter().copied()),
                blocks(&mut slot.joins.iter().map(|join| join.block)),
            ),
            None => format!("{} turned into values.", counted(facts.slots.len() - left.len(), "slot")),
        };
    }
}
