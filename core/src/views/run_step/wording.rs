//! A step as a sentence, as notes in the listing, and as the grids of one value.

use super::brief;
use super::scope::Scope;
use super::transfer::Transfer;
use crate::formats::PrintOptions;
use crate::interpret::{Datum, Held, Pause};
use crate::ir::{Ir, Op, Traits, Value, element_count};
use crate::session::scene::Scene;
use crate::views::LineNote;
use crate::views::contents::{self, Grid};
use std::rc::Rc;

/// Of the values that one op sets, so many are in its sentence.
const MOST_WORDED: usize = 6;

/// All that it takes to put a step in words.
pub(super) struct Step<'a> {
    pub ir: &'a Ir,
    pub scene: &'a Scene,
    pub print_options: PrintOptions,
    pub pause: &'a Pause,
    pub scope: Scope,
    /// `None` at the end of the run.
    pub transfer: Option<Transfer>,
}

impl Step<'_> {
    fn name(&self, value: Value) -> String {
        self.scene.now.format(value, self.print_options)
    }

    fn held(&self, value: Value, depth: usize) -> String {
        brief::format(self.ir, self.ir.ty(value), self.pause.state.held(value, depth))
    }

    /// `%i = 3`, for a value that this step has set.
    fn equation(&self, value: Value) -> String {
        format!("{} = {}", self.name(value), self.held(value, self.pause.state.calls().len()))
    }

    pub fn sentence(&self) -> String {
        let ir = self.ir;
        let op = self.pause.last;
        let name = ir.op_name(op);
        let Some(Transfer { entered, owner, values }) = &self.transfer else {
            return match &self.pause.trap {
                Some(trap) => format!("`{name}` stops the run: {}.", trap.message),
                None => format!("`{name}` ends the program."),
            };
        };
        let movement = match *entered {
            Some(block) if !ir.successors(op).is_empty() => Some(format!(
                "goes to `{}`",
                self.scene.now.names(self.print_options).format_block(&self.scene.now.ir, block)
            )),
            Some(_) if ir.has(op, Traits::CALL) => Some(format!("calls `@{}`", ir.symbol_text(*owner))),
            Some(_) if *owner == op => Some("enters a region".into()),
            Some(block) if ir.block_of(op) == Some(block) => {
                Some(format!("starts the next iteration of `{}`", ir.op_name(*owner)))
            }
            Some(_) => Some(format!("goes on to another region of `{}`", ir.op_name(*owner))),
            None if *owner == op => None,
            None if ir.has(*owner, Traits::CALL) => Some("returns".into()),
            None => Some(format!("ends `{}`", ir.op_name(*owner))),
        };
        let word = |&(receiver, sender): &(Value, Option<Value>)| match sender {
            Some(sender) => format!("`{}` from `{}`", self.equation(receiver), self.name(sender)),
            None => format!("`{}`", self.equation(receiver)),
        };
        let more = (values.len() > MOST_WORDED).then(|| "…".into());
        let values = values.iter().take(MOST_WORDED).map(word).chain(more).collect::<Vec<_>>().join(", ");
        match movement {
            Some(movement) if values.is_empty() => format!("`{name}` {movement}."),
            Some(movement) => format!("`{name}` {movement}, with {values}."),
            None if !values.is_empty() => format!("`{name}` gives {values}."),
            None if !ir.regions(op).is_empty() => format!("`{name}` enters no region."),
            None => format!("`{name}` has run."),
        }
    }

    pub fn notes(&self, shown: Op) -> Vec<LineNote> {
        let set = self.transfer.as_ref().map_or(&[][..], |transfer| &transfer.values);
        let of_value = |&(value, depth): &(Value, usize)| {
            let is_new = set.iter().any(|&(receiver, _)| receiver == value);
            LineNote::on_value(self.ir, value, format!("{} = {}", self.name(value), self.held(value, depth)), is_new)
        };
        let of_passing = |&(receiver, sender): &(Value, Option<Value>)| {
            let text = format!("{} -> {}", self.name(sender?), self.equation(receiver));
            Some(LineNote { op: shown.into(), value: None, text, is_new: true })
        };
        // Where the receiver is on the op's own line, it has a note there already.
        let passed = set.iter().filter(|&&(receiver, _)| self.ir.owner(receiver) != Some(shown)).filter_map(of_passing);
        self.scope.values.iter().rev().filter_map(of_value).chain(passed).collect()
    }

    pub fn grids(&self, value: Value) -> Option<Vec<Grid>> {
        let &(_, depth) = self.scope.values.iter().find(|(other, _)| *other == value)?;
        let datum = match self.pause.state.held(value, depth) {
            // Its note says it all.
            Held::Whole(Datum::Scalar(_)) => return None,
            Held::Whole(Datum::MemRef(view)) if view.check_alive().is_err() => return None,
            Held::Whole(datum) => datum.clone(),
            Held::Remnant(array) if element_count(&array.shape) != Some(array.elements.len() as i64) => return None,
            Held::Remnant(array) => Datum::Array(Rc::clone(array)),
        };
        let mut grids = Vec::new();
        contents::add_grids(self.ir, value, &datum, String::new(), &mut grids);
        Some(grids)
    }
}
