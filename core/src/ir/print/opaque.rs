//! Writes opaque attributes and types, by the aliases that the source gave them.

use super::{AttrPrinter, Style};
use crate::ir::opaque::{Aliased, Piece};
use rustc_hash::{FxHashMap, FxHashSet};

const LONGEST_UNFOLDED_DATA: usize = 48;

#[derive(Default)]
pub(super) struct KeptAliases {
    names: FxHashMap<Aliased, String>,
    taken: FxHashSet<String>,
    /// One a line, each after those that it uses.
    pub definitions: String,
}

impl AttrPrinter<'_> {
    pub(super) fn opaque(&mut self, aliased: Aliased, pieces: &[Piece]) -> &mut Self {
        match self.cx.alias_of(aliased) {
            _ if pieces.is_empty() => _ = self.put('?'),
            None => pieces.iter().for_each(|&piece| self.piece(piece)),
            Some(wanted) => {
                if !self.aliases.kept.names.contains_key(&aliased) {
                    self.define_alias(aliased, wanted, pieces);
                }
                self.out.push_str(&self.aliases.kept.names[&aliased]);
            }
        }
        self
    }

    /// These definitions come first of all, so they use no other kind of alias.
    fn define_alias(&mut self, aliased: Aliased, wanted: &str, pieces: &[Piece]) {
        let mut inner = AttrPrinter::new(self.cx, Style { local_scope: true, ..Style::default() });
        inner.aliases.kept = std::mem::take(&mut self.aliases.kept);
        pieces.iter().for_each(|&piece| inner.piece(piece));
        let mut kept = inner.aliases.kept;
        let is_numbered_by_us =
            matches!(wanted.trim_end_matches(|c: char| c.is_ascii_digit()), "#map" | "#set" | "#loc");
        let mut name = format!("{wanted}{}", if is_numbered_by_us { "_" } else { "" });
        while !kept.taken.insert(name.clone()) {
            name.push('_');
        }
        kept.definitions += &format!("{name} = {}\n", inner.out);
        kept.names.insert(aliased, name);
        self.aliases.kept = kept;
    }

    /// The pieces that only an op has are left to the printer of ops.
    pub fn piece(&mut self, piece: Piece) {
        let cx = self.cx;
        match piece {
            Piece::Data(data) if cx.text(data).len() > LONGEST_UNFOLDED_DATA => {
                self.foldable(|s| s.out.push_str(cx.text(data)));
            }
            Piece::Text(text) | Piece::Data(text) => self.out.push_str(cx.text(text)),
            Piece::Symbol(name) => self.put('@').word_or_string(name),
            Piece::Attr(attr) => self.attr(attr),
            Piece::Type(ty) => self.ty(ty),
            Piece::Location(loc) => {
                self.put("loc(").loc(loc, false);
                self.put(')');
            }
            _ => {}
        }
    }
}
