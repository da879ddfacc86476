//! The structs that a program defines. In the IR they have no names, so their fields are resolved here.

use crate::diagnostic::{Diagnostic, counted, did_you_mean};
use crate::dialects::toy::{struct_members, struct_type, tensor_type};
use crate::ir::{Context, Type};
use crate::limits;
use crate::toy::ast::{Declaration, DeclaredType, Ident, Module, Struct};
use rustc_hash::FxHashMap;

/// What is known of a value before shapes are.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub ty: Type,
    /// Which struct it is. A tensor is none, and neither is a struct literal until it is declared as one.
    definition: Option<usize>,
}

impl Kind {
    pub fn plain(ty: Type) -> Kind {
        Kind { ty, definition: None }
    }
}

pub(super) struct Structs<'a> {
    /// `None` for a struct whose definition has a mistake.
    by_name: FxHashMap<&'a str, (Ident<'a>, Option<Kind>)>,
    definitions: Vec<Definition<'a>>,
}

struct Definition<'a> {
    name: &'a str,
    fields: Vec<(&'a str, Kind)>,
    /// How many types it takes to write this one.
    size: usize,
}

/// `None` if the cause has been reported before.
type Failure = Option<Diagnostic>;

impl<'a> Structs<'a> {
    pub fn new(cx: &Context, module: &'a Module<'a>, errors: &mut Vec<Diagnostic>) -> Structs<'a> {
        let mut structs = Structs { by_name: FxHashMap::default(), definitions: Vec::new() };
        for definition in module.structs() {
            let name = definition.name;
            if let Some((first, _)) = structs.by_name.get(name.text) {
                let error = Diagnostic::error(name.span, format!("the struct `{}` is already defined", name.text));
                errors.push(error.with_note(first.span, "its first definition is here"));
                continue;
            }
            let kind = structs.define(cx, definition).map_err(|error| errors.extend(error)).ok();
            structs.by_name.insert(name.text, (name, kind));
        }
        structs
    }

    fn define(
        &mut self,
        cx: &Context,
        Struct { name, fields: declarations, .. }: &Struct<'a>,
    ) -> Result<Kind, Failure> {
        let mut fields = Vec::new();
        let mut size = 1;
        for declaration in declarations {
            let Ident { text: field, span } = declaration.name;
            if fields.iter().any(|&(other, _)| other == field) {
                return Err(Some(Diagnostic::error(span, format!("`{}` already has a field `{field}`", name.text))));
            }
            if matches!(declaration.ty, DeclaredType::Struct(inner) if inner.text == name.text) {
                return Err(Some(Diagnostic::error(
                    declaration.span,
                    format!("the struct `{}` cannot contain itself", name.text),
                )));
            }
            let kind = self.kind_of(cx, declaration)?;
            size += kind.definition.map_or(1, |inner| self.definitions[inner].size);
            if size > limits::STRUCT_FIELDS {
                let message = format!(
                    "`{}` is past the limit of {} fields, nested ones included",
                    name.text,
                    limits::STRUCT_FIELDS
                );
                return Err(Some(Diagnostic::error(name.span, message)));
            }
            fields.push((field, kind));
        }
        let ty = struct_type(cx, fields.iter().map(|(_, kind)| kind.ty).collect());
        self.definitions.push(Definition { name: name.text, fields, size });
        Ok(Kind { ty, definition: Some(self.definitions.len() - 1) })
    }

    pub fn kind_of(&self, cx: &Context, declaration: &Declaration) -> Result<Kind, Failure> {
        let DeclaredType::Struct(name) = declaration.ty else { return Ok(Kind::plain(tensor_type(cx, None))) };
        let (_, kind) = self.by_name.get(name.text).ok_or_else(|| {
            let hint = match did_you_mean(name.text, self.by_name.keys().copied()) {
                hint if hint.is_empty() => {
                    "; a tensor is declared with `var`, or as a parameter by its name alone".into()
                }
                hint => hint,
            };
            Diagnostic::error(name.span, format!("there is no struct `{}` at this point{hint}", name.text))
        })?;
        kind.ok_or(None)
    }

    /// The field's position and kind, or what is wrong with asking for it.
    pub fn field(&self, cx: &Context, base: Kind, field: &str) -> Result<(usize, Kind), String> {
        let Some(Definition { name, fields, .. }) = base.definition.map(|index| &self.definitions[index]) else {
            return Err(match struct_members(cx, base.ty) {
                Some(_) => format!(
                    "this struct has no name, so its field `{field}` is unknown: declare it with its struct's name"
                ),
                None => format!("this is a tensor and not a struct, so it has no field `{field}`"),
            });
        };
        let index = fields.iter().position(|&(other, _)| other == field).ok_or_else(|| {
            let known: Vec<_> = fields.iter().map(|&(name, _)| name).collect();
            format!("the struct `{name}` has no field `{field}`; it has `{}`", known.join("`, `"))
        })?;
        Ok((index, fields[index].1))
    }

    /// If a value of the given kind cannot stand for the wanted one, says why in words that follow the taker's name.
    pub fn mismatch(&self, cx: &Context, given: Kind, wanted: Kind) -> Option<String> {
        let fields = wanted.definition.map_or(&[][..], |index| &self.definitions[index].fields);
        match struct_members(cx, given.ty) {
            _ if given.ty == wanted.ty => None,
            None if struct_members(cx, wanted.ty).is_none() => None,
            Some(members) if members.len() == fields.len() => {
                members.iter().zip(fields).find_map(|(&member, &(field, kind))| {
                    let why = self.mismatch(cx, Kind::plain(member), kind)?;
                    Some(format!("needs {}, whose field `{field}` {why}", self.describe(cx, wanted)))
                })
            }
            _ => Some(format!("needs {}, but is given {}", self.describe(cx, wanted), self.describe(cx, given))),
        }
    }

    fn describe(&self, cx: &Context, kind: Kind) -> String {
        match (struct_members(cx, kind.ty), kind.definition) {
            (Some(members), Some(index)) => {
                format!("a struct `{}` of {}", self.definitions[index].name, counted(members.len(), "field"))
            }
            (Some(members), None) => format!("a struct of {}", counted(members.len(), "value")),
            (None, _) => "a tensor".into(),
        }
    }
}
