//! Scalar constants, as small chips on the nodes that use them. Their edges would be the longest, and say the least.

use super::budget::{Form, Shown};
use super::labels::Labels;
use super::relations::Relations;
use crate::session::Selection;
use crate::views::graph::measure::{self, SMALL_HEIGHT};
use crate::views::graph::words::mark_words;
use crate::views::graph::{GraphNode, NodeKey, NodeShape};
use rustc_hash::FxHashSet;

const LETTERS: usize = 12;
const SPACING: i32 = 4;
const INSET: i32 = 8;
/// Chips widen their user up to this, and then take another line.
const LINE_WIDTH: i32 = 180;

/// Makes `user` large enough to hold them, below its text.
pub fn chips(shown: &Shown, user: &mut GraphNode, labels: &Labels, relations: &Relations) -> Vec<GraphNode> {
    let entry = &labels.outline.entries[shown.entry];
    let Some(op) = entry.thing.op().filter(|_| !matches!(shown.form, Form::Gap { .. })) else { return Vec::new() };
    let mut seen = FxHashSet::default();
    let mut lines: Vec<Vec<GraphNode>> = Vec::new();
    let width = |line: &[GraphNode]| line.iter().map(|chip| chip.rect.width + SPACING).sum::<i32>() - SPACING;
    for &(constant, mark) in entry.constants.iter().filter(|(constant, _)| seen.insert(*constant)) {
        let ir = labels.overlay.ir_of(constant);
        let number = labels.number(constant).unwrap_or_else(|| labels.words.name(ir.result(constant)));
        let key = NodeKey::Constant(op.into(), constant.into());
        let chip = GraphNode {
            description: format!("{}{}", labels.words.line(constant), mark_words(mark)),
            op_name: Some(ir.op_name(constant).into()),
            mark,
            relation: relations.of_constant(constant, shown.entry),
            selects: Some(Selection::Op(constant.into())),
            ..GraphNode::new(key, NodeShape::Constant, measure::at_most(LETTERS, &number), String::new())
        };
        match lines.last_mut() {
            Some(line) if width(line) + chip.rect.width < LINE_WIDTH => line.push(chip),
            _ => lines.push(vec![chip]),
        }
    }

    user.rect.width = lines.iter().map(|line| width(line) + 2 * INSET).fold(user.rect.width, i32::max);
    let is_open = shown.form == Form::Open;
    for line in &mut lines {
        let mut x = if is_open { INSET } else { (user.rect.width - width(line)) / 2 };
        for chip in line {
            chip.rect.x = x;
            chip.rect.y = user.rect.height - if is_open { 0 } else { SPACING };
            x += chip.rect.width + SPACING;
        }
        user.rect.height += SMALL_HEIGHT + 1;
    }
    lines.concat()
}
