//! A dump as a tree of units: the ops that a pass may dump alone, such as modules and functions. It goes by lines.

use super::Dump;
use rustc_hash::FxHashSet;
use std::ops::Range;

pub(super) const MODULE: &str = "builtin.module";
/// What lies deeper is mere text of the unit around it.
const DEEPEST: usize = 32;

/// What tells a unit from its neighbours: the op's name, and its symbol if it has one.
pub(super) type Key = (String, String);

#[derive(Clone, Default)]
pub(super) struct Unit {
    pub key: Key,
    pub dump: usize,
    /// Its lines, in the log's text. A unit that is gone has none.
    pub text: Range<usize>,
    /// The lines of its parent's text that it takes the place of.
    pub slot: Range<usize>,
    pub children: Vec<Unit>,
    /// These two leave out the children.
    pub own_lines: usize,
    pub own_fingerprint: u64,
    /// The last stage that has dumped it, and the last that has dumped something in it.
    pub dumped_at: usize,
    pub entered_at: usize,
    /// That dump came before the pass.
    pub awaits_result: bool,
}

/// The start of a line that begins an op with no results.
pub(super) struct Head<'a> {
    pub name: &'a str,
    rest: &'a str,
}

impl<'a> Head<'a> {
    pub fn of(code: &'a str) -> Option<Head<'a>> {
        let unquoted = code.strip_prefix('"').unwrap_or(code);
        let length = unquoted.bytes().take_while(|&byte| crate::ir::print::is_word_byte(byte)).count();
        let (name, rest) = unquoted.split_at(length);
        let is_set_off =
            if unquoted.len() < code.len() { rest.starts_with("\"(") } else { rest.starts_with([' ', '(', '<']) };
        match name {
            _ if !is_set_off || !name.starts_with(|c: char| c.is_ascii_alphabetic()) => None,
            "module" => Some(Head { name: MODULE, rest }),
            "func" => Some(Head { name: "func.func", rest }),
            _ => name.trim_end_matches('.').contains('.').then_some(Head { name, rest }),
        }
    }

    pub fn key(&self) -> Key {
        (self.name.into(), self.symbol().unwrap_or_default().into())
    }

    fn symbol(&self) -> Option<&'a str> {
        if self.rest.starts_with('"') {
            return self.rest.split_once("sym_name = \"")?.1.split('"').next();
        }
        let (words, symbol) = self.rest.split_once('@')?;
        match symbol.strip_prefix('"') {
            _ if words.contains(['(', '{']) => None,
            Some(quoted) => quoted.split('"').next(),
            None => symbol.split([' ', '(', '<', ':']).next(),
        }
    }
}

/// By how many regions the text is deeper after this line, which has no blanks at its ends.
pub(super) fn depth_change(code: &str) -> isize {
    isize::from(code.ends_with('{') && !code.starts_with("//")) - isize::from(code.starts_with('}'))
}

/// Each line of a range, with its range. All end with a line break.
pub(super) fn lines(text: &str, range: Range<usize>) -> impl Iterator<Item = (Range<usize>, &str)> {
    let mut start = range.start;
    text[range].split_terminator('\n').map(move |line| {
        let own = start..start + line.len() + 1;
        start = own.end;
        (own, line)
    })
}

impl Unit {
    /// The ops with one of these names become units.
    pub fn of_dump(text: &str, dumps: &[Dump], dump: usize, names: &FxHashSet<&str>) -> Unit {
        let range = dumps[dump].op.clone();
        // Each with the depth outside it.
        let mut open: Vec<(Unit, isize)> = Vec::new();
        let mut depth = 0;
        for (line, written) in lines(text, range.clone()) {
            let code = written.trim_start();
            let head =
                Head::of(code).filter(|head| open.is_empty() || names.contains(head.name) && open.len() < DEEPEST);
            if let Some(head) = head {
                open.push((Unit { key: head.key(), dump, text: line.clone(), ..Unit::default() }, depth));
            }
            depth += depth_change(code);
            open.last_mut().into_iter().for_each(|(unit, _)| unit.own_lines += 1);
            while open.len() > 1 && (depth <= open[open.len() - 1].1 || line.end == range.end) {
                let Some((mut unit, _)) = open.pop() else { break };
                unit.text.end = line.end;
                unit.slot = unit.text.clone();
                open.last_mut().into_iter().for_each(|(parent, _)| parent.children.push(std::mem::take(&mut unit)));
            }
        }
        Unit { text: range, ..open.pop().map(|(root, _)| root).unwrap_or_default() }
    }

    pub fn at(&self, address: &[usize]) -> Option<&Unit> {
        address.iter().try_fold(self, |unit, &index| unit.children.get(index))
    }

    pub fn at_mut(&mut self, address: &[usize]) -> Option<&mut Unit> {
        address.iter().try_fold(self, |unit, &index| unit.children.get_mut(index))
    }

    /// An address just past a unit's children adds one, which has no slot.
    pub fn replace(&mut self, address: &[usize], mut unit: Unit) {
        let Some((&index, parents)) = address.split_last() else { return *self = unit };
        let Some(parent) = self.at_mut(parents) else { return };
        if index >= parent.children.len() {
            parent.children.resize_with(index + 1, Unit::default);
        }
        unit.slot = parent.children[index].slot.clone();
        parent.children[index] = unit;
    }

    /// The parts of its text between its children.
    pub fn own_text(&self) -> impl Iterator<Item = Range<usize>> {
        let slots = self.children.iter().map(|child| child.slot.clone()).filter(|slot| !slot.is_empty());
        let mut start = self.text.start;
        slots
            .chain(std::iter::once(self.text.end..self.text.end))
            .map(move |slot| std::mem::replace(&mut start, slot.end)..slot.start)
    }

    /// Of a figure that each unit has for its own text.
    pub fn sum(&self, own: &impl Fn(&Unit) -> usize) -> usize {
        own(self) + self.children.iter().map(|child| child.sum(own)).sum::<usize>()
    }

    /// Calls `visit` with the address of each unit inside, from this one.
    pub fn for_each_inner(&self, address: &mut Vec<usize>, visit: &mut impl FnMut(&[usize], &Unit)) {
        for (index, child) in self.children.iter().enumerate() {
            address.push(index);
            visit(address, child);
            child.for_each_inner(address, visit);
            address.pop();
        }
    }
}
