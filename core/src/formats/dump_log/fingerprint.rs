//! Whether two dumps show the same IR, told without parsing them.
//!
//! A function reads differently alone than in its module: it is indented less, its aliases are written out, and its
//! values may have other numbers. A fingerprint sees none of that, and no location either.

use super::Dump;
use super::units::{Unit, lines};
use crate::ir::print::is_word_byte;
use rustc_hash::FxHashMap;

/// A polynomial in the bytes, so that an alias can count as its definition without being written out.
#[derive(Clone, Copy)]
struct Hash {
    value: u64,
    /// The base to the power of the length.
    scale: u64,
}

const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

impl Hash {
    const EMPTY: Hash = Hash { value: 0, scale: 1 };

    fn append(&mut self, other: Hash) {
        self.value = self.value.wrapping_mul(other.scale).wrapping_add(other.value);
        self.scale = self.scale.wrapping_mul(other.scale);
    }

    fn add(&mut self, value: u64) {
        self.append(Hash { value, scale: BASE });
    }
}

pub(super) struct Fingerprinter<'a> {
    text: &'a str,
    aliases: FxHashMap<&'a [u8], Hash>,
    /// Each name counts as the number of names that came before it.
    values: FxHashMap<&'a [u8], u64>,
}

impl<'a> Fingerprinter<'a> {
    pub fn new(text: &'a str, dump: &Dump) -> Self {
        let mut fingerprinter = Fingerprinter { text, aliases: FxHashMap::default(), values: FxHashMap::default() };
        for (name, definition) in lines(text, dump.above.clone()).filter_map(|(_, line)| line.split_once(" = ")) {
            let mut hash = Hash::EMPTY;
            fingerprinter.add(&mut hash, definition.as_bytes());
            fingerprinter.aliases.insert(name.trim_start().as_bytes(), hash);
        }
        fingerprinter
    }

    /// Of a unit of this dump, and of those in it.
    pub fn fill(&mut self, unit: &mut Unit) {
        let mut hash = Hash::EMPTY;
        self.values = FxHashMap::default();
        let text = self.text;
        unit.own_text().for_each(|range| self.add(&mut hash, text[range].as_bytes()));
        unit.own_fingerprint = hash.value;
        unit.children.iter_mut().for_each(|child| self.fill(child));
    }

    fn add(&mut self, hash: &mut Hash, text: &'a [u8]) {
        let mut at = 0;
        while let Some(&byte) = text.get(at) {
            let rest = &text[at..];
            let name = || &rest[..1 + rest[1..].iter().take_while(|&&byte| is_word_byte(byte) || byte == b'-').count()];
            at += match byte {
                b' ' | b'\t' | b'\n' => 1,
                b'/' if rest.starts_with(b"//") => rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len()),
                b'l' if rest.starts_with(b"loc(") && text[..at].last().is_none_or(|&byte| byte == b' ') => {
                    location_length(rest)
                }
                b'%' => {
                    let number = self.values.len() as u64;
                    hash.add(256 + *self.values.entry(name()).or_insert(number));
                    name().len()
                }
                b'#' | b'!' if let Some(&definition) = self.aliases.get(name()) => {
                    hash.append(definition);
                    name().len()
                }
                b'"' => {
                    let length = string_length(rest);
                    rest[..length].iter().for_each(|&byte| hash.add(byte.into()));
                    length
                }
                _ => {
                    hash.add(byte.into());
                    1
                }
            };
        }
    }
}

fn string_length(text: &[u8]) -> usize {
    let mut is_escaped = true;
    let is_end = |&byte: &u8| {
        let is_end = byte == b'\n' || byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    };
    text.iter().position(is_end).map_or(text.len(), |end| end + 1)
}

fn location_length(text: &[u8]) -> usize {
    let mut depth = 0;
    let mut at = 0;
    while let Some(&byte) = text.get(at).filter(|&&byte| byte != b'\n') {
        at += if byte == b'"' { string_length(&text[at..]) } else { 1 };
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        if byte == b')' && depth == 0 {
            break;
        }
    }
    at
}

impl Unit {
    /// With the units in it.
    pub(super) fn fingerprint(&self) -> u64 {
        let mut hash = Hash { value: self.own_fingerprint, ..Hash::EMPTY };
        for child in self.children.iter().filter(|child| !child.text.is_empty()) {
            hash.add(child.fingerprint().rotate_left(29));
        }
        hash.value
    }
}
