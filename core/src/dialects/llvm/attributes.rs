//! The attributes that tell LLVM more about a function or an access. They are checked and kept, but never exploited.

use super::{is_llvm_type, is_pointer};
use crate::ir::signature::{AttrSpec, Constraint, STRING, UNIT, maybe};
use crate::ir::{Attr, Context, Type};

pub(super) const fn unit(name: &'static str) -> AttrSpec {
    maybe(name, UNIT)
}

pub(super) const fn string(name: &'static str) -> AttrSpec {
    maybe(name, STRING)
}

/// One that MLIR gives a meaning which Toyground cannot check.
pub(super) const fn unsupported(name: &'static str) -> AttrSpec {
    maybe(name, Constraint::new("absent, being unsupported", |_, _| false))
}

/// For an attribute on an argument or a result of a function, of any dialect.
pub(crate) fn verify_parameter_attr(cx: &Context, name: &str, attr: Attr, ty: Type) -> Result<(), String> {
    const INTEGER: Constraint<Attr> = Constraint::new("an integer", |cx, attr| cx.as_integer(attr).is_some());
    const TYPE: Constraint<Attr> = Constraint::new("a type", |cx, attr| cx.as_type(attr).is_some());
    const POINTER: Constraint<Type> = Constraint::new("a pointer", is_pointer);
    const WHOLE: Constraint<Type> = Constraint::new("an integer", |cx, ty| cx.integer_bits(ty).is_some());
    let (value, bearer) = match name.strip_prefix("llvm.").unwrap_or_default() {
        "noalias" | "readonly" | "readnone" | "writeonly" | "nest" | "nocapture" | "nofree" | "nonnull" => {
            (UNIT, Some(POINTER))
        }
        "sret" | "byval" | "byref" | "elementtype" | "inalloca" | "preallocated" => (TYPE, Some(POINTER)),
        "align" | "dereferenceable" | "dereferenceable_or_null" => (INTEGER, Some(POINTER)),
        "signext" | "zeroext" => (UNIT, Some(WHOLE)),
        "noundef" | "inreg" | "returned" => (UNIT, None),
        _ => return Ok(()),
    };
    if !value.holds(cx, attr) {
        return Err(format!("needs the attribute `{name}` to be {}", value.description));
    }
    // A type that is still to be lowered may yet become the right one.
    match bearer.filter(|bearer| is_llvm_type(cx, ty) && !bearer.holds(cx, ty)) {
        Some(bearer) => Err(format!("has `{name}` on `{}`, which is not {}", cx.format_type(ty), bearer.description)),
        None => Ok(()),
    }
}
