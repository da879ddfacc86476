//! A list of random bytes to make choices from. Proptest shrinks it toward zeros, so the first option should be the plainest.

use proptest::prelude::*;

#[derive(Clone, Debug, Default)]
pub struct Dice(Vec<u8>);

pub fn dice(throws: usize) -> impl Strategy<Value = Dice> {
    prop::collection::vec(any::<u8>(), throws).prop_map(Dice)
}

impl Dice {
    pub fn below(&mut self, count: usize) -> usize {
        usize::from(self.0.pop().unwrap_or(0)) % count
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    /// One of the words, which spaces separate.
    pub fn word<'a>(&mut self, words: &'a str) -> &'a str {
        self.pick(&words.split_whitespace().collect::<Vec<_>>())
    }
}
