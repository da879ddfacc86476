//! Which pass made an op, and which removed it. It counts in the text, so no stage needs to be parsed.

use super::Log;
use super::units::Unit;
use crate::ir::print::is_word_byte;
use serde::{Deserialize, Serialize};

/// A stage after which there are more or fewer of what was searched for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpCount {
    pub stage: usize,
    pub before: usize,
    pub after: usize,
    /// The new ones may be older than the pass: the log has not shown their part of the module before.
    pub may_be_older: bool,
}

impl Log {
    /// A name with a dot finds the ops of that name, and `linalg.` those of a dialect. Any other text finds itself.
    pub fn search(&self, query: &str) -> Vec<OpCount> {
        let query = query.trim();
        let count =
            |unit: &Unit| unit.sum(&|unit| unit.own_text().map(|it| matches(&self.text[it], query)).sum()) as isize;
        let mut changes = vec![0; self.stages.len()];
        let mut module = Unit::default();
        for patch in self.patches.iter().filter(|_| !query.is_empty()) {
            changes[patch.stage.min(self.stages.len() - 1)] +=
                count(&patch.unit) - module.at(&patch.address).map_or(0, count);
            module.replace(&patch.address, patch.unit.clone());
        }
        let mut total = 0_usize;
        let counts = changes.into_iter().enumerate().filter(|&(_, change)| change != 0).map(|(stage, change)| {
            let before = total;
            total = total.saturating_add_signed(change);
            OpCount { stage, before, after: total, may_be_older: change > 0 && self.stages[stage].reveals }
        });
        counts.collect()
    }
}

fn matches(text: &str, query: &str) -> usize {
    let is_op_name = query.contains('.') && query.starts_with(char::is_alphabetic) && query.bytes().all(is_word_byte);
    if !is_op_name {
        return text.matches(query).count();
    }
    let is_it = |name: &str| if query.ends_with('.') { name.starts_with(query) } else { name == query };
    // Only the ops of these two dialects are commonly written without it.
    if !query.starts_with("func.") && !query.starts_with("builtin.") && !text.contains(query) {
        return 0;
    }
    let full_name = |name| match name {
        "call" => "func.call",
        "return" => "func.return",
        "module" => "builtin.module",
        _ => name,
    };
    text.lines().filter(|line| is_it(full_name(op_name(line)))).count()
}

fn op_name(line: &str) -> &str {
    let code = line.trim_start();
    let code = if code.starts_with('%') { code.split_once("= ").map_or("", |(_, rest)| rest) } else { code };
    let code = code.trim_start_matches('"');
    &code[..code.bytes().take_while(|&byte| is_word_byte(byte)).count()]
}
