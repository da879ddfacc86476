//! Finds the place in the module of the unit that a dump shows. Several may have its name, or none.

use super::{Address, Arranger, MOST_NAMESAKES};
use crate::formats::dump_log::units::{MODULE, Unit, lines};
use rustc_hash::FxHashSet;

impl<'a> Arranger<'a> {
    /// Where the dump's unit belongs, and the unit.
    pub(super) fn locate(&mut self, dump: usize) -> Option<(Address, Unit)> {
        let mut root = self.units(dump);
        if let Some(anchor) = &self.dumps[dump].header.anchor {
            let mut namesakes = Vec::new();
            root.for_each_inner(&mut Vec::new(), &mut |address, unit| {
                namesakes.extend((unit.key == *anchor && root.key != *anchor).then(|| address.to_vec()));
            });
            let has_changed = |address: &Address| {
                let new = root.at(address).map(|unit| self.with_fingerprints(unit.clone()).fingerprint());
                usize::from(new != self.module.at(address).map(Unit::fingerprint))
            };
            let address = self.choose(namesakes, dump, has_changed).unwrap_or_default();
            let unit = std::mem::take(root.at_mut(&address)?);
            return Some((address, self.with_fingerprints(unit)));
        }
        let root = self.with_fingerprints(root);
        let listed = self.addresses.get(&root.key).into_iter().flatten();
        let mut namesakes: Vec<_> = listed
            .filter(|it| self.module.at(it).is_some_and(|unit| unit.key == root.key))
            .take(MOST_NAMESAKES)
            .cloned()
            .collect();
        let is_unheard_of = namesakes.is_empty() && root.key.0 == MODULE && !self.inner_keys.contains(&root.key);
        namesakes.extend((root.key == self.top || is_unheard_of).then(Vec::new));
        let own_lines = std::cell::LazyCell::new(|| self.line_set(&root));
        let likeness = |address: &Address| {
            let old = self.module.at(address).map(|old| self.line_set(old)).unwrap_or_default();
            1000 * old.intersection(&own_lines).count() / (old.len() + own_lines.len())
        };
        let address = self.choose(namesakes, dump, likeness);
        if address.is_none() {
            self.drop_contents_of(&root);
        }
        Some((address.unwrap_or_else(|| vec![self.module.children.len()]), root))
    }

    /// A unit that is new to the module may hold some that were dumped alone before it.
    fn drop_contents_of(&mut self, new: &Unit) {
        let mut strays = Vec::new();
        new.for_each_inner(&mut Vec::new(), &mut |_, unit| {
            let is_stray = |it: &&Address| it.len() == 1 && self.module.at(it).is_some_and(|it| it.slot.is_empty());
            strays.extend(self.addresses.get(&unit.key).into_iter().flatten().filter(is_stray).cloned());
        });
        let stage = self.stages.len();
        strays.into_iter().for_each(|address| self.patch(stage, address, Unit::default()));
    }

    fn line_set(&self, unit: &Unit) -> FxHashSet<&'a str> {
        lines(self.text, unit.text.clone()).map(|(_, line)| line.trim_start()).collect()
    }

    /// Among units of one name: the likeliest by its text, or else one that this pass is due for, or else the last visited.
    fn choose(&self, mut namesakes: Vec<Address>, dump: usize, score: impl Fn(&Address) -> usize) -> Option<Address> {
        if namesakes.len() < 2 {
            return namesakes.pop();
        }
        let rank = |address: &Address| {
            let last = self.last_stage_at(address);
            let is_due =
                self.stages.get(last + 1).is_some_and(|next| next.log_stage.pass == self.dumps[dump].header.pass);
            (score(address), is_due, last)
        };
        namesakes.into_iter().take(MOST_NAMESAKES + 1).rev().max_by_key(rank)
    }
}
