//! `indexing_maps` and `iterator_types`, by which ops of two dialects describe a loop nest.

use crate::diagnostic::Diagnostic;
use crate::ir::affine::AffineMap;
use crate::ir::signature::Constraint;
use crate::ir::{Attr, AttrKind, Context, NewOp};
use crate::text::{Parsed, Parser, Printer};

const KINDS: [&str; 2] = ["parallel", "reduction"];
pub(super) const WANTED: &str = "an array of \"parallel\" and \"reduction\"";

pub(super) const MAPS: Constraint<Attr> =
    Constraint::new("an array of affine maps", |cx, attr| read_maps(cx, attr).is_some());

pub(super) fn maps_attr(cx: &Context, maps: &[AffineMap]) -> Attr {
    cx.make_attr(AttrKind::Array(maps.iter().map(|map| cx.map_attr(map.clone())).collect()))
}

pub(super) fn read_maps(cx: &Context, attr: Attr) -> Option<Vec<AffineMap>> {
    cx.as_array(attr)?.iter().map(|&map| cx.as_map(map).cloned()).collect()
}

fn kind_attr(cx: &Context, dialect: &str, kind: &str) -> Attr {
    cx.keyword_attr(&format!("{dialect}.iterator_type"), kind)
}

pub(super) fn attr(cx: &Context, dialect: &str, is_reduction: &[bool]) -> Attr {
    let kinds = is_reduction.iter().map(|&is_reduction| kind_attr(cx, dialect, KINDS[usize::from(is_reduction)]));
    cx.make_attr(AttrKind::Array(kinds.collect()))
}

/// For each loop, whether it is a reduction.
pub(super) fn read(cx: &Context, dialect: &str, attr: Attr) -> Option<Vec<bool>> {
    let kinds = KINDS.map(|kind| kind_attr(cx, dialect, kind));
    cx.as_array(attr)?.iter().map(|iterator| kinds.contains(iterator).then_some(*iterator == kinds[1])).collect()
}

/// `{indexing_maps = […], iterator_types = […]}`, where the kinds are strings.
pub(super) fn parse_leading(p: &mut Parser, new: &mut NewOp, dialect: &str) -> Parsed<()> {
    let cx = p.cx;
    let start = p.here();
    let leading = cx.as_dictionary(p.attr()?);
    for &(name, mut attr) in
        leading.ok_or_else(|| Diagnostic::error(start, "expected `{indexing_maps = …, iterator_types = …}`"))?
    {
        if let Some(kinds) = cx.as_array(attr).filter(|_| cx.text(name) == "iterator_types") {
            let kinds =
                kinds.iter().map(|&kind| cx.as_name(kind).map_or(kind, |word| kind_attr(cx, dialect, cx.text(word))));
            attr = cx.make_attr(AttrKind::Array(kinds.collect()));
        }
        new.other_attrs.push((name, attr));
    }
    Ok(())
}

pub(super) fn print<'p, 'a>(p: &'p mut Printer<'a>, is_reduction: &[bool]) -> &'p mut Printer<'a> {
    p.text("iterator_types = [");
    p.list(is_reduction, |p, &is_reduction| p.text("\"").text(KINDS[usize::from(is_reduction)]).text("\"")).text("]")
}
