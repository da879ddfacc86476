//! A set of values as bits. Only the words that have any are kept, so it is small whether it is sparse or dense.

use crate::ir::Value;

/// Each word follows its number, and they are sorted by that.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct ValueSet(Vec<(u32, u64)>);

impl ValueSet {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|(_, word)| word.count_ones() as usize).sum()
    }

    pub fn contains(&self, value: Value) -> bool {
        let (number, bit) = place_of(value);
        self.word(number) & bit != 0
    }

    /// Oldest first.
    pub fn iter(&self) -> impl Iterator<Item = Value> {
        self.0.iter().flat_map(|&(number, word)| {
            (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| Value::from_u32(number * 64 + bit))
        })
    }

    pub fn insert(&mut self, value: Value) {
        let (number, bit) = place_of(value);
        self.set_word(number, self.word(number) | bit);
    }

    pub fn remove(&mut self, value: Value) {
        let (number, bit) = place_of(value);
        self.set_word(number, self.word(number) & !bit);
    }

    pub fn add_all(&mut self, other: &ValueSet) {
        other.0.iter().for_each(|&(number, word)| self.set_word(number, self.word(number) | word));
    }

    pub fn without(&self, other: &ValueSet) -> ValueSet {
        let rest = self.0.iter().map(|&(number, word)| (number, word & !other.word(number)));
        ValueSet(rest.filter(|&(_, word)| word != 0).collect())
    }

    fn find(&self, number: u32) -> Result<usize, usize> {
        self.0.binary_search_by_key(&number, |&(number, _)| number)
    }

    fn word(&self, number: u32) -> u64 {
        self.find(number).map_or(0, |at| self.0[at].1)
    }

    fn set_word(&mut self, number: u32, word: u64) {
        match (self.find(number), word) {
            (Ok(at), 0) => _ = self.0.remove(at),
            (Ok(at), _) => self.0[at].1 = word,
            (Err(_), 0) => {}
            (Err(at), _) => self.0.insert(at, (number, word)),
        }
    }
}

fn place_of(value: Value) -> (u32, u64) {
    (value.as_u32() / 64, 1 << (value.as_u32() % 64))
}
