//! The registry, and the interned parts of the IR. They only ever grow, so interning needs no `&mut` and references stay valid.

use super::handles::CompoundLoc;
use super::opaque::Aliased;
use super::{Attr, AttrKind, Loc, LocKind, Name, Registry, Type, TypeKind};
use crate::source::{Attachments, SourceFile};
use cranelift_entity::EntityRef;
use elsa::FrozenIndexSet;
use rustc_hash::FxBuildHasher;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::hash::Hash;

#[derive(Default)]
pub(crate) struct Context {
    pub source: SourceFile,
    pub tablegen: Attachments,
    pub registry: Registry,
    names: FrozenIndexSet<String, FxBuildHasher>,
    types: Interner<TypeKind>,
    attrs: Interner<AttrKind>,
    locs: Interner<LocKind>,
    /// What the source calls opaque attributes and types, with the `#` or `!`.
    aliases: RefCell<FxHashMap<Aliased, Name>>,
}

type Interner<T> = FrozenIndexSet<Box<T>, FxBuildHasher>;

fn intern<T: Hash + Eq, Handle: EntityRef>(interner: &Interner<T>, item: T) -> Handle {
    Handle::new(interner.get_full(&item).unwrap_or_else(|| interner.insert_full(Box::new(item))).0)
}

impl Context {
    pub fn new(source: SourceFile, registry: Registry) -> Context {
        Context { source, registry, ..Context::default() }
    }

    pub fn name(&self, text: &str) -> Name {
        Name::new(self.names.get_full(text).unwrap_or_else(|| self.names.insert_full(text.into())).0)
    }

    pub fn text(&self, name: Name) -> &str {
        &self.names[name.index()]
    }

    pub fn make_type(&self, kind: TypeKind) -> Type {
        intern(&self.types, kind)
    }

    pub fn type_kind(&self, ty: Type) -> &TypeKind {
        &self.types[ty.index()]
    }

    pub fn make_attr(&self, kind: AttrKind) -> Attr {
        intern(&self.attrs, kind)
    }

    pub fn attr_kind(&self, attr: Attr) -> &AttrKind {
        &self.attrs[attr.index()]
    }

    /// The first name counts.
    pub fn note_alias(&self, aliased: Aliased, name: &str) {
        self.aliases.borrow_mut().entry(aliased).or_insert_with(|| self.name(name));
    }

    pub fn alias_of(&self, aliased: Aliased) -> Option<&str> {
        self.aliases.borrow().get(&aliased).map(|&name| self.text(name))
    }

    pub fn make_loc(&self, kind: LocKind) -> Loc {
        Loc::Compound(intern(&self.locs, kind))
    }

    pub fn loc_kind(&self, loc: CompoundLoc) -> &LocKind {
        &self.locs[loc.index()]
    }
}
