//! What an op may assume of its operands. Flags are kept and printed, but never exploited.

use crate::ir::signature::{AttrSpec, Constraint, defaulted};
use crate::ir::{Attr, AttrKind, Context};

pub(crate) const FASTMATH: AttrSpec = defaulted(
    "fastmath",
    Constraint::new("`fastmath<…>` with known flags", |cx, attr| FASTMATH_FLAGS.normal_form(cx, attr).is_some()),
    "#arith.fastmath<none>",
)
.normalized(|cx, attr| FASTMATH_FLAGS.normal_form(cx, attr).unwrap_or(attr));

pub(crate) const OVERFLOW: AttrSpec = defaulted(
    "overflowFlags",
    Constraint::new("`overflow<…>` with `nsw` or `nuw`", |cx, attr| OVERFLOW_FLAGS.normal_form(cx, attr).is_some()),
    "#arith.overflow<none>",
)
.normalized(|cx, attr| OVERFLOW_FLAGS.normal_form(cx, attr).unwrap_or(attr));

pub(crate) const LLVM_FASTMATH: AttrSpec = defaulted(
    "fastmathFlags",
    Constraint::new("`#llvm.fastmath<…>` with known flags", |cx, attr| {
        LLVM_FASTMATH_FLAGS.normal_form(cx, attr).is_some()
    }),
    "#llvm.fastmath<none>",
)
.normalized(|cx, attr| LLVM_FASTMATH_FLAGS.normal_form(cx, attr).unwrap_or(attr));

struct Flags {
    attr: &'static str,
    /// In the order in which they print.
    known: &'static [&'static str],
    word_for_all: Option<&'static str>,
    separator: &'static str,
}

const FASTMATH_FLAGS: Flags = Flags {
    attr: "arith.fastmath",
    known: &["reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"],
    word_for_all: Some("fast"),
    separator: ",",
};

const LLVM_FASTMATH_FLAGS: Flags = Flags {
    attr: "llvm.fastmath",
    known: &["nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"],
    word_for_all: Some("fast"),
    separator: ", ",
};

const OVERFLOW_FLAGS: Flags =
    Flags { attr: "arith.overflow", known: &["nsw", "nuw"], word_for_all: None, separator: ", " };

impl Flags {
    /// `None` if the attribute is not a list of these flags.
    fn normal_form(&self, cx: &Context, attr: Attr) -> Option<Attr> {
        let written: Vec<_> = cx.as_keyword(attr, self.attr)?.split(',').map(str::trim).collect();
        let covers = |word: &str, flag: &str| word == flag || Some(word) == self.word_for_all;
        if !written.iter().all(|&word| word == "none" || self.known.iter().any(|flag| covers(word, flag))) {
            return None;
        }
        let set: Vec<_> =
            self.known.iter().copied().filter(|flag| written.iter().any(|word| covers(word, flag))).collect();
        let body = match self.word_for_all {
            _ if set.is_empty() => "none".into(),
            Some(all) if set == self.known => all.into(),
            _ => set.join(self.separator),
        };
        Some(cx.make_attr(AttrKind::Dialect { name: cx.name(self.attr), body: cx.name(&body) }))
    }
}
