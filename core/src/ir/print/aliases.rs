//! The `#map`, `#set` and `#loc` names that stand for attributes, numbered in the order in which MLIR meets them.

use std::fmt::Write;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::opaque::KeptAliases;
use super::{AttrPrinter, Generic, Style};
use crate::ir::{Attr, AttrKind, Context, Ir, Loc, LocKind, Op, Type, TypeKind, WrittenLayout};

#[derive(Default)]
pub(crate) struct Aliases {
    maps: IndexSet<Attr, FxBuildHasher>,
    sets: IndexSet<Attr, FxBuildHasher>,
    locs: IndexMap<Loc, LocAlias, FxBuildHasher>,
    pub(super) kept: KeptAliases,
    /// MLIR gives no alias to a map that stands only among the attributes of a function's arguments.
    pub is_in_argument: bool,
    written_out: Vec<Attr>,
}

struct LocAlias {
    /// How many levels of other locations it holds.
    depth: usize,
    /// An argument's location cannot refer forward, so it is defined above the module and not below.
    is_above: bool,
}

impl Aliases {
    /// Custom syntax meets maps in the order of the text, and needs no help. Locations and the generic form do.
    pub fn reserve_in_order(&mut self, ir: &Ir, style: Style) {
        let is_generic = matches!(style.generic, Generic::All);
        if style.has_aliases() && (style.locations || is_generic) {
            self.reserve_op(ir, ir.module(), style.locations, is_generic);
            self.locs.sort_by(|_, a, _, b| a.depth.cmp(&b.depth));
        }
    }

    /// The maps so far, if one that an argument has written out turns out to have an alias.
    pub fn for_second_try(&self) -> Option<Aliases> {
        let is_needed = self.written_out.iter().any(|map| self.maps.contains(map));
        is_needed.then(|| Aliases { maps: self.maps.clone(), ..Aliases::default() })
    }

    fn reserve_op(&mut self, ir: &Ir, op: Op, with_locations: bool, is_generic: bool) {
        if with_locations {
            self.reserve_loc(ir, ir.loc(op), false);
        }
        for block in ir.blocks_in(op) {
            for argument in ir.arguments(block) {
                if is_generic {
                    self.reserve_type(ir, ir.ty(argument));
                }
                if with_locations {
                    self.reserve_loc(ir, ir.argument_loc(argument), true);
                }
            }
            ir.block_ops(block).for_each(|inner| self.reserve_op(ir, inner, with_locations, is_generic));
        }
        if is_generic {
            ir.results(op).iter().for_each(|&result| self.reserve_type(ir, ir.ty(result)));
            ir.attr_dictionary(op).into_iter().for_each(|attrs| self.reserve_attr(ir, attrs));
        }
    }

    fn reserve_type(&mut self, cx: &Context, ty: Type) {
        match cx.type_kind(ty) {
            TypeKind::MemRef { layout: WrittenLayout::Map(map), .. } => self.reserve_attr(cx, *map),
            TypeKind::Function { inputs, results } => {
                inputs.iter().chain(results).for_each(|&ty| self.reserve_type(cx, ty))
            }
            _ => {}
        }
    }

    fn reserve_attr(&mut self, cx: &Context, attr: Attr) {
        match cx.attr_kind(attr) {
            AttrKind::AffineMap(_) => _ = self.maps.insert(attr),
            AttrKind::IntegerSet(_) => _ = self.sets.insert(attr),
            AttrKind::Type(ty) => self.reserve_type(cx, *ty),
            AttrKind::Array(elements) => elements.iter().for_each(|&element| self.reserve_attr(cx, element)),
            AttrKind::Dictionary(entries) => entries.iter().for_each(|&(_, value)| self.reserve_attr(cx, value)),
            _ => {}
        }
    }

    fn reserve_loc(&mut self, cx: &Context, loc: Loc, is_above: bool) -> usize {
        if let Some(known) = self.locs.get(&loc).filter(|known| known.is_above || !is_above) {
            return known.depth;
        }
        self.locs.insert(loc, LocAlias { depth: 0, is_above });
        let parts = match loc {
            Loc::Compound(compound) => match cx.loc_kind(compound) {
                LocKind::File { .. } | LocKind::Named(_, Loc::Unknown) => Vec::new(),
                LocKind::Named(_, inner) => vec![*inner],
                LocKind::CallSite { callee, caller } => vec![*callee, *caller],
                LocKind::Fused(parts) | LocKind::Tagged(_, parts) => parts.clone(),
            },
            Loc::Unknown | Loc::Source(_) => Vec::new(),
        };
        let depth = parts.into_iter().map(|part| self.reserve_loc(cx, part, is_above) + 1).max().unwrap_or(0);
        self.locs[&loc].depth = depth;
        depth
    }
}

impl AttrPrinter<'_> {
    fn alias(&mut self, stem: &str, number: usize) {
        self.out.push_str(stem);
        if number > 0 {
            _ = write!(self.out, "{number}");
        }
    }

    pub(crate) fn map_alias(&mut self, map: Attr) {
        if self.aliases.is_in_argument && !self.aliases.maps.contains(&map) {
            self.aliases.written_out.push(map);
            return self.affine_attr(map);
        }
        let number = self.aliases.maps.insert_full(map).0;
        self.alias("#map", number);
    }

    pub(crate) fn set_alias(&mut self, set: Attr) {
        let number = self.aliases.sets.insert_full(set).0;
        self.alias("#set", number);
    }

    /// Whether the location has an alias.
    pub(crate) fn loc_alias(&mut self, loc: Loc) -> bool {
        self.aliases.locs.get_index_of(&loc).map(|number| self.alias("#loc", number)).is_some()
    }

    /// The lines that go above the module, and those that go below it.
    pub(crate) fn alias_definitions(&mut self) -> (String, String) {
        self.loc_definitions(true);
        for (stem, attrs) in [("#map", self.aliases.maps.clone()), ("#set", self.aliases.sets.clone())] {
            for (number, attr) in attrs.into_iter().enumerate() {
                self.alias(stem, number);
                self.out.push_str(" = ");
                self.affine_attr(attr);
                self.out.push('\n');
            }
        }
        let above = std::mem::take(&mut self.out);
        self.loc_definitions(false);
        (std::mem::take(&mut self.aliases.kept.definitions) + &above, std::mem::take(&mut self.out))
    }

    fn loc_definitions(&mut self, above: bool) {
        let locs: Vec<_> =
            self.aliases.locs.iter().filter(|(_, alias)| alias.is_above == above).map(|(&loc, _)| loc).collect();
        for loc in locs {
            self.loc_alias(loc);
            self.out.push_str(" = loc(");
            self.loc(loc, false);
            self.out.push_str(")\n");
        }
    }
}
