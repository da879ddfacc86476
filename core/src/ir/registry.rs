//! What a context knows: kinds of op, their patterns, and dialects' types.
//!
//! It only ever grows, so it takes no `&mut`, and entries may be added while IR exists. Built-in dialects are registered
//! as anything else is.

use super::OwnType;
use super::op_def::{Fold, Legalize, NameHint, Verify};
use super::signature::{ANY, many};
use super::signature::{AttrSpec, Slot};
use super::{Context, Effects, Interfaces, OpDef, OpKind, Traits, Type};
use crate::interpret::Semantics;
use crate::ir::signature::varying_count;
use crate::rewrite::Pattern;
use crate::text::{Assembly, TypeSyntax};
use cranelift_entity::EntityRef;
use elsa::FrozenVec;
use rustc_hash::FxHashMap;
use std::any::Any;
use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

/// The two ops that the parser and the conversion driver create by themselves. Every registry has them.
pub(crate) const MODULE: &str = "builtin.module";
pub(crate) const UNREALIZED_CAST: &str = "builtin.unrealized_conversion_cast";

static OPAQUE: OpDef = OpDef {
    operands: &[many("operands", ANY)],
    results: &[many("results", ANY)],
    regions: None,
    effects: Effects::Unknown,
    // In custom form a name may carry meaning, as that of a port does in a circuit.
    name_hint: Some(|ir, op, value| {
        let name = ir.text(ir.source_name(value).filter(|_| ir.has(op, Traits::AS_WRITTEN))?);
        let is_numbered = name.strip_prefix("arg").is_some_and(|number| number.parse::<u32>().is_ok());
        (!is_numbered).then(|| name.to_owned().into())
    }),
    semantics: Semantics::Opaque,
    ..OpDef::DEFAULT
};

#[derive(Default)]
pub(crate) struct Registry {
    ops: FrozenVec<Box<OpInfo>>,
    kinds: RefCell<FxHashMap<Cow<'static, str>, OpKind>>,
    /// By name, and by what the text of one op shows.
    opaque_kinds: RefCell<FxHashMap<(String, Traits), OpKind>>,
    types: FrozenVec<Box<TypeDef>>,
    own_types: FrozenVec<Box<OwnType>>,
    /// The learner's, in the order of their text. Only `apply-patterns` tries them.
    pub own_patterns: FrozenVec<Box<Pattern>>,
}

/// A kind of op. Its fields are those of [`OpDef`], in a form that can be made at run time.
pub(crate) struct OpInfo {
    pub name: Cow<'static, str>,
    pub summary: Cow<'static, str>,
    pub example: Cow<'static, str>,
    pub operands: Cow<'static, [Slot]>,
    pub results: Cow<'static, [Slot]>,
    pub attrs: Cow<'static, [AttrSpec]>,
    pub regions: Option<usize>,
    pub successors: &'static [usize],
    pub parents: &'static [&'static str],
    pub terminators: &'static [&'static OpDef],
    pub traits: Traits,
    pub effects: Effects,
    pub assembly: Assembly,
    pub name_hint: Option<NameHint>,
    pub verify: Option<Verify>,
    pub legalize: Option<Legalize>,
    pub fold: Option<Fold>,
    pub patterns: FrozenVec<Box<Pattern>>,
    pub semantics: Semantics,
    pub interfaces: Interfaces,
    /// The static by which Rust code names this kind, if there is one.
    pub declaration: Option<&'static OpDef>,
    /// For an op of the learner's: what its functions follow. Only they know its type.
    pub definition: Option<Rc<dyn Any>>,
}

/// A kind of op, as Rust code names a built-in one or as the registry numbers any.
#[derive(Clone, Copy)]
pub(crate) enum KindRef {
    Declared(&'static OpDef),
    Registered(OpKind),
}

/// A type that a dialect adds: `!dialect.name<types>`.
#[derive(Clone)]
pub(crate) struct TypeDef {
    pub name: Cow<'static, str>,
    pub verify: fn(&Context, &[Type]) -> Result<(), String>,
    /// For a type whose parameters are written in another way.
    pub syntax: Option<TypeSyntax>,
}

pub(crate) struct Dialect {
    pub ops: &'static [&'static OpDef],
    pub types: &'static [&'static TypeDef],
}

impl Registry {
    pub fn add_op(&self, info: OpInfo) -> Result<OpKind, String> {
        if self.find(&info.name).is_some() {
            return Err(format!("the op `{}` is already defined", info.name));
        }
        info.assembly.check(&info).map_err(|why| format!("the format of `{}` {why}", info.name))?;
        let kind = OpKind::new(self.ops.len());
        self.kinds.borrow_mut().insert(info.name.clone(), kind);
        self.ops.push(Box::new(info));
        Ok(kind)
    }

    /// The kind of an op that is kept as written. [`Registry::find`] does not find it, as a known op may share its name.
    pub fn opaque(&self, name: &str, traits: Traits) -> OpKind {
        *self.opaque_kinds.borrow_mut().entry((name.into(), traits)).or_insert_with(|| {
            let info =
                OpInfo { name: name.to_owned().into(), traits: traits | Traits::OPAQUE, ..OpInfo::like(&OPAQUE) };
            self.ops.push(Box::new(info));
            OpKind::new(self.ops.len() - 1)
        })
    }

    /// If not, no IR of this context needs to be searched for them.
    pub fn has_opaque_ops(&self) -> bool {
        !self.opaque_kinds.borrow().is_empty()
    }

    /// Canonicalization will try it on each op of this kind, after the patterns that are there.
    pub fn add_pattern(&self, kind: OpKind, pattern: Pattern) {
        self.info(kind).patterns.push(Box::new(pattern));
    }

    pub fn add_type(&self, def: TypeDef) -> Result<(), String> {
        self.check_type_name(&def.name)?;
        self.types.push(Box::new(def));
        Ok(())
    }

    pub fn add_own_type(&self, def: OwnType) -> Result<(), String> {
        self.check_type_name(&def.name)?;
        self.own_types.push(Box::new(def));
        Ok(())
    }

    fn check_type_name(&self, name: &str) -> Result<(), String> {
        match self.find_type(name).is_some() || self.find_own_type(name).is_some() {
            true => Err(format!("the type `!{name}` is already defined")),
            false => Ok(()),
        }
    }

    pub fn add_dialect(&self, dialect: &Dialect) -> Result<(), String> {
        for &def in dialect.ops {
            let kind = self.add_op(OpInfo { declaration: Some(def), ..OpInfo::like(def) })?;
            def.patterns.iter().for_each(|&pattern| self.add_pattern(kind, pattern.clone()));
        }
        dialect.types.iter().try_for_each(|&def| self.add_type(def.clone()))
    }

    pub fn info(&self, kind: OpKind) -> &OpInfo {
        &self.ops[kind.index()]
    }

    pub fn find(&self, name: &str) -> Option<OpKind> {
        self.kinds.borrow().get(name).copied()
    }

    pub fn built_in(&self, name: &str) -> OpKind {
        self.find(name).expect("built-in ops are registered before any IR is made")
    }

    pub fn resolve(&self, kind: KindRef) -> OpKind {
        match kind {
            KindRef::Declared(def) => self.built_in(def.name),
            KindRef::Registered(kind) => kind,
        }
    }

    /// The known ones, in the order of their registration.
    pub fn ops(&self) -> impl Iterator<Item = (OpKind, &OpInfo)> {
        let all = self.ops.iter().enumerate().map(|(index, info)| (OpKind::new(index), info));
        all.filter(|(_, info)| !info.traits.contains(Traits::OPAQUE))
    }

    pub fn has_dialect(&self, dialect: &str) -> bool {
        self.ops().any(|(_, info)| info.dialect() == dialect)
    }

    pub fn own_types(&self) -> impl Iterator<Item = &OwnType> {
        self.own_types.iter()
    }

    pub fn find_own_type(&self, name: &str) -> Option<&OwnType> {
        self.own_types().find(|def| def.name == name)
    }

    pub fn find_type(&self, name: &str) -> Option<&TypeDef> {
        self.types.iter().find(|def| def.name == name)
    }
}

impl OpInfo {
    /// All of a declaration but its patterns. An op that is made at run time starts so from a family's defaults.
    pub fn like(def: &OpDef) -> OpInfo {
        OpInfo {
            name: def.name.into(),
            summary: def.summary.into(),
            example: def.example.into(),
            operands: def.operands.into(),
            results: def.results.into(),
            attrs: def.attrs.into(),
            regions: def.regions,
            successors: def.successors,
            parents: def.parents,
            terminators: def.terminators,
            traits: def.traits,
            effects: def.effects,
            assembly: def.syntax.into(),
            name_hint: def.name_hint,
            verify: def.verify,
            legalize: def.legalize,
            fold: def.fold,
            patterns: FrozenVec::new(),
            semantics: def.semantics,
            interfaces: def.interfaces,
            declaration: None,
            definition: None,
        }
    }

    pub fn needs_segment_sizes(&self) -> bool {
        varying_count(&self.operands) > 1 && !self.traits.contains(Traits::EVEN_SLOTS)
    }

    pub fn is_own(&self) -> bool {
        self.definition.is_some()
    }

    pub fn dialect(&self) -> &str {
        self.name.split_once('.').map_or("", |(dialect, _)| dialect)
    }
}

impl PartialEq<OpDef> for OpInfo {
    fn eq(&self, def: &OpDef) -> bool {
        self.declaration == Some(def)
    }
}

impl From<&'static OpDef> for KindRef {
    fn from(def: &'static OpDef) -> KindRef {
        KindRef::Declared(def)
    }
}

impl From<OpKind> for KindRef {
    fn from(kind: OpKind) -> KindRef {
        KindRef::Registered(kind)
    }
}
