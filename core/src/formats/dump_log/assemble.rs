//! Puts the text of a stage together from the dumps of its units.

use super::Log;
use super::units::{Unit, lines};
use crate::text::lexer::{TokenKind, token_at};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::ops::Range;

/// Each dump numbers its aliases afresh. Those of the module's own dump keep their names, and others get a suffix.
struct Assembler<'a> {
    log: &'a Log,
    base: usize,
    base_aliases: FxHashSet<&'a str>,
    /// For other dumps, the line that defines each alias.
    definitions: FxHashMap<usize, FxHashMap<&'a str, Range<usize>>>,
    /// By where they start in the log, the definitions that are needed, with their dumps.
    needed: BTreeMap<usize, (usize, Range<usize>)>,
    unwritten: Vec<usize>,
    out: String,
}

impl Log {
    /// The whole module after a stage.
    pub fn text_after(&self, stage: usize) -> String {
        let module = self.module_after(stage);
        let base = &self.dumps[module.dump];
        let mut assembler = Assembler {
            log: self,
            base: module.dump,
            base_aliases: self.text[base.above.clone()].lines().collect(),
            definitions: FxHashMap::default(),
            needed: BTreeMap::new(),
            unwritten: Vec::new(),
            out: String::new(),
        };
        assembler.unit(&module, 0);
        let body = std::mem::take(&mut assembler.out);
        let [above, below] = assembler.other_aliases();
        [&self.text[base.above.clone()], &above, &body, &below, &self.text[base.below.clone()]].concat()
    }
}

impl<'a> Assembler<'a> {
    fn unit(&mut self, unit: &Unit, indent: usize) {
        let text = &self.log.text;
        let own_indent = text[unit.text.clone()].bytes().take_while(|&byte| byte == b' ').count();
        let last_line = text[..unit.text.end.saturating_sub(1)].rfind('\n').map_or(0, |end| end + 1);
        let mut start = unit.text.start;
        for child in &unit.children {
            let slot =
                if child.slot.is_empty() { last_line.max(start)..last_line.max(start) } else { child.slot.clone() };
            self.lines(unit.dump, start..slot.start, own_indent, indent);
            if !child.text.is_empty() {
                self.unit(child, indent + 2);
            }
            start = slot.end;
        }
        self.lines(unit.dump, start..unit.text.end, own_indent, indent);
    }

    fn lines(&mut self, dump: usize, range: Range<usize>, old_indent: usize, indent: usize) {
        let log = self.log;
        let has_other_aliases =
            dump != self.base && !(log.dumps[dump].above.is_empty() && log.dumps[dump].below.is_empty());
        for (_, line) in lines(&log.text, range) {
            let line = &line[line.bytes().take(old_indent).take_while(|&byte| byte == b' ').count()..];
            self.out.extend(std::iter::repeat_n(' ', indent));
            if has_other_aliases {
                self.renamed(dump, line)
            } else {
                self.out += line
            }
            self.out.push('\n');
        }
    }

    fn renamed(&mut self, dump: usize, line: &str) {
        let mut at = 0;
        while at < line.len() {
            let token = token_at(line, at);
            self.out += &line[at..token.span.end as usize];
            at = token.span.end as usize;
            if matches!(token.kind, TokenKind::Hash | TokenKind::Bang) && self.need(dump, &line[token.span.range()]) {
                self.out += &format!("_{dump}");
            }
        }
    }

    /// Whether this is an alias that needs a name of its own.
    fn need(&mut self, dump: usize, name: &str) -> bool {
        let log = self.log;
        let definitions = self.definitions.entry(dump).or_insert_with(|| {
            let both = [&log.dumps[dump].above, &log.dumps[dump].below].map(|range| lines(&log.text, range.clone()));
            both.into_iter()
                .flatten()
                .filter_map(|(range, line)| Some((line.split_once(" = ")?.0.trim(), range)))
                .collect()
        });
        let Some(range) = definitions.get(name) else { return false };
        let line = log.text[range.clone()].trim_end();
        if self.base_aliases.contains(line) && line.matches(['#', '!']).count() == 1 {
            return false;
        }
        if self.needed.insert(range.start, (dump, range.clone())).is_none() {
            self.unwritten.push(range.start);
        }
        true
    }

    /// Those that go above the module, and those that go below it.
    fn other_aliases(&mut self) -> [String; 2] {
        let mut written = BTreeMap::new();
        while let Some(start) = self.unwritten.pop() {
            let (dump, range) = self.needed[&start].clone();
            self.lines(dump, range, 0, 0);
            written.insert(start, (start >= self.log.dumps[dump].below.start, std::mem::take(&mut self.out)));
        }
        [false, true]
            .map(|side| written.values().filter(|(is_below, _)| *is_below == side).map(|(_, line)| &**line).collect())
    }
}
