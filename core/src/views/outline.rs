//! A module at a glance: its symbols, and how many ops it has of each dialect.

use super::opaque::dialect_docs;
use super::views;
use crate::ir::{Ir, Op, Traits};
use crate::session::OpId;
use crate::sort::SharedSort;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const MOST_SYMBOLS: usize = 2_000;

views! {
    pub struct OutlineView {
        /// In the order of the text.
        pub symbols: Vec<OutlineEntry>,
        pub symbols_left_out: usize,
        /// The commonest first.
        pub dialects: Vec<DialectCount>,
    }

    pub struct OutlineEntry {
        pub op: Option<OpId>,
        /// `@name`, or the op's name if it has none.
        pub title: String,
        pub op_name: String,
        /// How many entries it lies in.
        pub depth: usize,
        pub ops_inside: usize,
    }

    pub struct DialectCount {
        pub name: String,
        pub count: usize,
        pub opaque: usize,
        pub docs: Option<String>,
        /// The commonest first.
        pub ops: Vec<(String, usize)>,
    }
}

pub(crate) fn outline(ir: &Ir) -> OutlineView {
    let is_listed = |op: Op| ir.has(op, Traits::SYMBOL) || ir.has(op, Traits::SYMBOL_TABLE) || ir.is_function_like(op);
    let listed: Vec<_> =
        ir.preorder(ir.module(), |op| !ir.is_function_like(op)).skip(1).filter(|&op| is_listed(op)).collect();
    let entry = |&op: &Op| {
        let name = ir.symbol_name(op).or_else(|| ir.as_name(ir.attr(op, "sym_name")?));
        OutlineEntry {
            op: Some(op.into()),
            title: name.map_or_else(|| ir.op_name(op).into(), |name| format!("@{}", ir.text(name))),
            op_name: ir.op_name(op).into(),
            depth: ir.ancestors(op).count() - 1,
            ops_inside: ir.preorder(op, |_| true).count() - 1,
        }
    };
    OutlineView {
        symbols: listed.iter().take(MOST_SYMBOLS).map(entry).collect(),
        symbols_left_out: listed.len().saturating_sub(MOST_SYMBOLS),
        dialects: dialects(ir),
    }
}

fn dialects(ir: &Ir) -> Vec<DialectCount> {
    let mut counts = BTreeMap::<_, (BTreeMap<_, usize>, usize)>::new();
    for op in ir.preorder(ir.module(), |_| true).skip(1) {
        let (ops, opaque) = counts.entry(ir.info(op).dialect()).or_default();
        *ops.entry(ir.op_name(op)).or_default() += 1;
        *opaque += usize::from(ir.is_opaque(op));
    }
    let dialect = |(name, (ops, opaque)): (&str, (BTreeMap<&str, usize>, usize))| {
        let mut ops: Vec<_> = ops.into_iter().map(|(name, count)| (name.to_owned(), count)).collect();
        ops.shared_sort_by_key(|&(_, count)| Reverse(count));
        DialectCount {
            name: name.into(),
            count: ops.iter().map(|it| it.1).sum(),
            opaque,
            docs: dialect_docs(name),
            ops,
        }
    };
    let mut dialects: Vec<_> = counts.into_iter().map(dialect).collect();
    dialects.shared_sort_by_key(|dialect| Reverse(dialect.count));
    dialects
}
