//! What a module can do without, once some of its functions are traps.
//!
//! wasm-opt finds less, since it cannot tell which number is an address.

use crate::linked::{Item, Linked};
use std::collections::BTreeSet;

#[derive(Debug, Default, PartialEq)]
pub struct Unused {
    /// The names of the functions that must become traps.
    pub chosen: BTreeSet<String>,
    /// The names of those that nothing else leads to.
    pub functions: BTreeSet<String>,
    /// The bytes of constants that nothing else leads to.
    pub addresses: BTreeSet<u32>,
}

/// `is_chosen` is given each function's path and size.
pub fn unused(linked: &Linked, is_chosen: impl Fn(&str, usize) -> bool) -> Unused {
    let name = |item: &Item| if let Item::Function(index) = item { linked.names.get(index) } else { None };
    let functions = linked.contents.iter().filter_map(|(item, body)| Some((name(item)?, body.len())));
    let chosen: BTreeSet<_> =
        functions.filter(|(name, size)| is_chosen(&path_of(name), *size)).map(|(name, _)| name.clone()).collect();

    let (mut used, mut waiting) = (BTreeSet::new(), linked.exports.clone());
    while let Some(item) = waiting.pop() {
        let is_cut = name(&item).is_some_and(|name| chosen.contains(name)) || is_panic_location(linked, item);
        if !is_cut && used.insert(item) {
            waiting.extend(linked.references.get(&item).into_iter().flatten());
        }
    }

    let all = || linked.contents.keys();
    Unused {
        chosen,
        functions: &all().filter_map(name).cloned().collect::<BTreeSet<_>>()
            - &used.iter().filter_map(name).cloned().collect(),
        addresses: &addresses(all()) - &addresses(used.iter()),
    }
}

fn addresses<'a>(items: impl Iterator<Item = &'a Item>) -> BTreeSet<u32> {
    items.flat_map(|&item| if let Item::Constant(start, size) = item { start..start + size } else { 0..0 }).collect()
}

/// A file's name, a line and a column. Only the report of a panic reads them.
fn is_panic_location(linked: &Linked, item: Item) -> bool {
    let is_file_name = |item| linked.contents.get(item).is_some_and(|bytes| bytes.ends_with(b".rs\0"));
    matches!(item, Item::Constant(_, 16)) && linked.references.get(&item).is_some_and(|to| to.iter().any(is_file_name))
}

/// Drops the `<` that a method's name starts with, and the hash after each crate.
fn path_of(name: &str) -> String {
    let mut parts = name.trim_start_matches('<').split('[');
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |path, part| path + part.split_once(']').map_or(part, |(_, rest)| rest))
}

#[cfg(test)]
mod tests {
    use super::Item::{Constant, Function};
    use super::*;

    const LONG: &[u8] = b"long";

    #[test]
    fn what_only_a_chosen_function_leads_to_is_unused() {
        let names = ["main", "<app[5e]::Chosen>::long", "<app[5e]::Chosen>::short", "in_table"];
        let [table, text, its_end, location, file] =
            [Constant(0, 4), Constant(4, 3), Constant(6, 1), Constant(16, 16), Constant(32, 5)];
        let linked = Linked {
            exports: vec![Function(0)],
            names: (0..).zip(names.map(String::from)).collect(),
            contents: [Function(0), Function(1), Function(3), table, text, its_end, location]
                .map(|item| (item, LONG))
                .into_iter()
                .chain([(Function(2), &b"1"[..]), (file, b"a.rs\0")])
                .collect(),
            references: [
                (Function(0), vec![Function(1), Function(2), location]),
                (Function(1), vec![table, text]),
                (Function(2), vec![its_end]),
                (table, vec![Function(3)]),
                (location, vec![file]),
            ]
            .into(),
        };
        let expected = Unused {
            chosen: [names[1].into()].into(),
            functions: [names[1].into(), names[3].into()].into(),
            addresses: (0..6).chain(16..37).collect(),
        };
        assert_eq!(unused(&linked, |path, size| path.starts_with("app::Chosen") && size > 1), expected);
    }
}
