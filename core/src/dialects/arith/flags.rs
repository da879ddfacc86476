//! What an op may assume of its operands. Flags are kept and handed on to LLVM, but no pass of ours relies on them.

use crate::ir::signature::{AttrSpec, Constraint, IS_EXACT, defaulted, maybe};
use crate::ir::{Attr, AttrKind, Context, Ir, Op};

pub(crate) const FASTMATH: AttrSpec = defaulted(
    "fastmath",
    Constraint::new("`fastmath<…>` with known flags", |cx, attr| FASTMATH_FLAGS.normal_form(cx, attr).is_some()),
    "#arith.fastmath<none>",
)
.normalized(|cx, attr| FASTMATH_FLAGS.normal_form(cx, attr).unwrap_or(attr));

/// Conversions between floats have no default, so `fastmath<none>` is printed if it was written.
pub(super) const OPTIONAL_FASTMATH: AttrSpec = maybe(
    "fastmath",
    Constraint::new("`fastmath<…>` with known flags", |cx, attr| FASTMATH_FLAGS.normal_form(cx, attr).is_some()),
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

/// Each follows the name of its flag.
const MEANINGS: [(&str, &str); 11] = [
    ("exact", "promises that no set bit is dropped"),
    ("nsw", "promises that the result does not overflow as a signed number"),
    ("nuw", "promises that the result does not overflow as an unsigned number"),
    ("nnan", "promises that no operand or result is NaN"),
    ("ninf", "promises that no operand or result is infinite"),
    ("nsz", "says that the sign of a zero does not matter"),
    ("reassoc", "lets LLVM regroup sums and products"),
    ("arcp", "lets LLVM multiply by a reciprocal in place of dividing"),
    ("contract", "lets LLVM fuse a product and a sum"),
    ("afn", "lets LLVM approximate functions such as `sin`"),
    ("fast", "makes every promise about floats, and allows every liberty"),
];

/// The flags that an op carries, in the order in which they print.
pub(crate) fn flags_of(ir: &Ir, op: Op) -> impl Iterator<Item = &str> {
    let kinds = [OVERFLOW_FLAGS.attr, FASTMATH_FLAGS.attr, LLVM_FASTMATH_FLAGS.attr];
    let bodies =
        ir.attrs(op).iter().filter_map(move |&(_, attr)| kinds.iter().find_map(|kind| ir.as_keyword(attr, kind)));
    bodies.flat_map(|body| body.split(',')).map(str::trim).filter(|&flag| flag != "none")
}

/// A sentence on the word, if it is a flag such as `nsw`.
pub fn flag_meaning(word: &str) -> Option<String> {
    MEANINGS.iter().find(|(flag, _)| *flag == word).map(|(flag, meaning)| format!("`{flag}` {meaning}."))
}

/// A sentence for each flag of the op.
pub(crate) fn explain_flags(ir: &Ir, op: Op) -> Vec<String> {
    flags_of(ir, op).chain(ir.attr(op, IS_EXACT).map(|_| "exact")).filter_map(flag_meaning).collect()
}

/// The op's `fastmath`, as the LLVM dialect writes it.
pub(crate) fn llvm_fastmath(ir: &Ir, op: Op) -> Option<Attr> {
    let flags = ir.as_keyword(ir.attr(op, "fastmath")?, FASTMATH_FLAGS.attr).filter(|&flags| flags != "none")?;
    LLVM_FASTMATH_FLAGS.normal_form(ir, ir.keyword_attr(LLVM_FASTMATH_FLAGS.attr, flags))
}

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
