//! Names and lines as the IR pane writes them, so that both panes agree.

use super::Mark;
use super::overlay::Overlay;
use crate::ir::print::{Generic, Style};
use crate::ir::{Block, Ir, Op, Value};
use crate::text::{Names, print};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

const STYLE: Style =
    Style { generic: Generic::None, locations: false, compact: true, folded: true, local_scope: false };

pub struct Words<'a> {
    overlay: &'a Overlay<'a>,
    now: Snapshot<'a>,
    before: Snapshot<'a>,
}

struct Snapshot<'a> {
    ir: &'a Ir,
    names: &'a Names,
    /// Printing each box on its own would print its contents once for every level around them.
    first_lines: OnceCell<FxHashMap<Op, String>>,
}

impl<'a> Words<'a> {
    pub fn new(overlay: &'a Overlay<'a>, names_now: &'a Names, names_before: &'a Names) -> Words<'a> {
        let snapshot = |ir, names| Snapshot { ir, names, first_lines: OnceCell::new() };
        Words { overlay, now: snapshot(overlay.now, names_now), before: snapshot(overlay.before, names_before) }
    }

    pub fn name(&self, value: Value) -> String {
        let snapshot = if self.now.names.knows(value) { &self.now } else { &self.before };
        snapshot.names.format(snapshot.ir, value)
    }

    pub fn block_name(&self, block: Block) -> String {
        let snapshot = if self.overlay.block_mark(block) == Mark::Erased { &self.before } else { &self.now };
        snapshot.names.format_block(snapshot.ir, block)
    }

    /// The op's first line, without the brace that opens its region.
    pub fn line(&self, op: Op) -> &str {
        let Snapshot { ir, names, first_lines } = if self.now.ir.is_live(op) { &self.now } else { &self.before };
        let first_lines = first_lines.get_or_init(|| {
            let listing = print(ir, names, STYLE);
            let mut first_lines = FxHashMap::default();
            for (line, op) in listing.text.lines().zip(listing.line_ops).filter_map(|(line, op)| Some((line, op?))) {
                first_lines.entry(op).or_insert_with(|| line.trim_end_matches('{').trim().to_owned());
            }
            first_lines
        });
        first_lines.get(&op).map_or("", String::as_str)
    }
}

pub fn mark_words(mark: Mark) -> &'static str {
    match mark {
        Mark::Same => "",
        Mark::New => " (new)",
        Mark::Erased => " (erased)",
        Mark::Changed => " (changed)",
    }
}
