//! LLVM's types, and how they lie in memory on a 64-bit machine.

use crate::ir::signature::Constraint;
use crate::ir::{Context, List, Type, TypeDef, TypeKind};
use crate::text::{Parsed, Parser, TypeSyntax};
use std::borrow::Cow;

pub(super) const MOST_SPACES: i64 = (1 << 24) - 1;

/// `!llvm.ptr`, or `!llvm.ptr<3>`. Its number is its memory space.
pub(super) static POINTER_TYPE: TypeDef = TypeDef {
    name: Cow::Borrowed("llvm.ptr"),
    verify: |_, _| Ok(()),
    syntax: Some(TypeSyntax {
        parse: |p| {
            let space = if p.eat("<") {
                p.integer_within(0..=MOST_SPACES).and_then(|it| p.expect(">").map(|()| it))?
            } else {
                0
            };
            Ok((List::new(), space))
        },
        print: |_, _, space| if space == 0 { String::new() } else { format!("<{space}>") },
    }),
};

/// `!llvm.struct<(ptr, i64)>`
pub(crate) static STRUCT_TYPE: TypeDef = TypeDef {
    name: Cow::Borrowed("llvm.struct"),
    verify: verify_members,
    syntax: Some(TypeSyntax {
        parse: |p| {
            p.expect("<")?;
            if p.at_string() || p.at("packed") {
                return Err(p.unsupported(p.here(), "a named or packed struct"));
            }
            let members = p.bracketed("()", inner_type)?;
            p.expect(">").map(|()| (members, 0))
        },
        print: |cx, members, _| format!("<({})>", format_inner(cx, members)),
    }),
};

/// `!llvm.array<4 x f64>`. Its number is its length.
pub(crate) static ARRAY_TYPE: TypeDef = TypeDef {
    name: Cow::Borrowed("llvm.array"),
    verify: verify_members,
    syntax: Some(TypeSyntax {
        parse: |p| {
            p.expect("<")?;
            let length = p.integer_within(0..=i64::MAX)?;
            p.times_sign()?;
            let element = inner_type(p)?;
            p.expect(">").map(|()| (List::from_slice(&[element]), length))
        },
        print: |cx, element, length| format!("<{length} x {}>", format_inner(cx, element)),
    }),
};

/// `!llvm.func<i32 (ptr, ...)>`. Its parameter is a builtin function type, and its number is 1 if it is variadic.
pub(crate) static FUNCTION_TYPE: TypeDef = TypeDef {
    name: Cow::Borrowed("llvm.func"),
    verify: |cx, signature| {
        let (inputs, results) = cx.function_parts(signature[0]).unwrap_or_default();
        match inputs.iter().chain(results).find(|&&ty| !is_llvm_type(cx, ty)) {
            Some(&ty) => Err(format!("an LLVM function cannot take or return `{}`", cx.format_type(ty))),
            None => Ok(()),
        }
    },
    syntax: Some(TypeSyntax {
        parse: |p| {
            p.expect("<")?;
            let result = (!p.eat("void")).then(|| inner_type(p)).transpose()?;
            let (inputs, is_variadic) = parameters(p, inner_type)?;
            p.expect(">")?;
            Ok((List::from_slice(&[p.cx.function_type(&inputs, result.as_slice())]), is_variadic.into()))
        },
        print: |cx, signature, variadic| {
            let (inputs, results) = cx.function_parts(signature[0]).unwrap_or_default();
            let result = if results.is_empty() { "void".into() } else { format_inner(cx, results) };
            format!("<{result} ({}{})>", format_inner(cx, inputs), ellipsis(inputs, variadic != 0))
        },
    }),
};

/// `(a, b, ...)`, and whether it ends in those dots.
pub(super) fn parameters<'a, T>(
    p: &mut Parser<'a>,
    mut item: impl FnMut(&mut Parser<'a>) -> Parsed<T>,
) -> Parsed<(List<T>, bool)> {
    let mut is_variadic = false;
    let items = p.bracketed("()", |p| {
        is_variadic = p.eat("...");
        if is_variadic && !p.at(")") { Err(p.expected("`)`")) } else { (!is_variadic).then(|| item(p)).transpose() }
    })?;
    Ok((items.into_iter().flatten().collect(), is_variadic))
}

/// What follows a function's inputs.
pub(crate) fn ellipsis(inputs: &[Type], is_variadic: bool) -> &'static str {
    match inputs {
        _ if !is_variadic => "",
        [] => "...",
        _ => ", ...",
    }
}

/// Inside an LLVM type, another goes without its `!llvm.`.
fn inner_type(p: &mut Parser) -> Parsed<Type> {
    match [("ptr", &POINTER_TYPE), ("struct", &STRUCT_TYPE), ("array", &ARRAY_TYPE)].iter().find(|(word, _)| p.at(word))
    {
        Some((_, def)) => p.type_of_kind(def),
        None => p.ty(),
    }
}

fn format_inner(cx: &Context, types: &[Type]) -> String {
    let show = |&ty: &Type| cx.format_type(ty).trim_start_matches("!llvm.").to_owned();
    types.iter().map(show).collect::<Vec<_>>().join(", ")
}

fn verify_members(cx: &Context, members: &[Type]) -> Result<(), String> {
    match members.iter().find(|&&ty| !is_llvm_type(cx, ty)) {
        Some(&ty) => Err(format!("`{}` inside an LLVM type is unsupported", cx.format_type(ty))),
        None => Ok(()),
    }
}

pub(crate) fn pointer_type(cx: &Context) -> Type {
    pointer_into(cx, 0)
}

pub(crate) fn pointer_into(cx: &Context, space: i64) -> Type {
    cx.dialect_type(&POINTER_TYPE, &[], space)
}

/// `None` for what is no pointer.
pub(crate) fn pointer_space(cx: &Context, ty: Type) -> Option<i64> {
    cx.dialect_parts(ty, &POINTER_TYPE).map(|(_, space)| space)
}

/// Lanes of this type take whole bytes each in a buffer, but in a vector LLVM packs their bits.
pub(crate) fn is_packed(cx: &Context, lane: Type) -> bool {
    !matches!(cx.type_kind(lane).bits(), 8 | 16 | 32 | 64)
}

pub(crate) fn struct_type(cx: &Context, members: &[Type]) -> Type {
    cx.dialect_type(&STRUCT_TYPE, members, 0)
}

/// Arrays inside arrays, one for each size.
pub(crate) fn array_type(cx: &Context, shape: &[i64], element: Type) -> Type {
    shape.iter().rev().fold(element, |inner, &length| cx.dialect_type(&ARRAY_TYPE, &[inner], length))
}

pub(crate) fn function_type(cx: &Context, inputs: &[Type], result: Option<Type>, is_variadic: bool) -> Type {
    cx.dialect_type(&FUNCTION_TYPE, &[cx.function_type(inputs, result.as_slice())], is_variadic.into())
}

pub(crate) fn is_pointer(cx: &Context, ty: Type) -> bool {
    cx.dialect_parts(ty, &POINTER_TYPE).is_some()
}

/// How many members a struct or an array has. `None` for any other type.
pub(crate) fn member_count(cx: &Context, ty: Type) -> Option<i64> {
    let of_struct = cx.dialect_parts(ty, &STRUCT_TYPE).map(|(members, _)| members.len() as i64);
    of_struct.or_else(|| Some(cx.dialect_parts(ty, &ARRAY_TYPE)?.1))
}

/// The type that a path of indices leads to.
pub(crate) fn member_type(cx: &Context, ty: Type, position: &[i64]) -> Option<Type> {
    position.iter().try_fold(ty, |ty, &index| {
        let TypeKind::Dialect { parameters, .. } = cx.type_kind(ty) else { return None };
        let is_inside = (0..member_count(cx, ty)?).contains(&index);
        is_inside.then(|| parameters[if cx.dialect_parts(ty, &ARRAY_TYPE).is_some() { 0 } else { index as usize }])
    })
}

/// A number other than an index, or a vector of them with one dimension.
fn is_numeric(cx: &Context, ty: Type) -> bool {
    (cx.is_scalar(ty) || cx.is_vector(ty) && cx.rank(ty) == 1) && !cx.is_index(cx.element(ty))
}

pub(super) fn is_llvm_type(cx: &Context, ty: Type) -> bool {
    is_numeric(cx, ty) || is_pointer(cx, ty) || member_count(cx, ty).is_some()
}

pub(super) const VALUE: Constraint<Type> = Constraint::new("of an LLVM type", is_llvm_type);
pub(super) const POINTER: Constraint<Type> = Constraint::new("a pointer", is_pointer);
pub(super) const INTEGER: Constraint<Type> =
    Constraint::new("an integer other than an index", |cx, ty| is_numeric(cx, ty) && cx.integer_bits(ty).is_some());
pub(super) const INTEGERS: Constraint<Type> =
    Constraint::new("an integer other than an index, or a vector of them with one dimension", |cx, ty| {
        is_numeric(cx, ty) && !cx.is_float(cx.element(ty))
    });
pub(super) const FLOATS: Constraint<Type> =
    Constraint::new("a float, or a vector of floats with one dimension", |cx, ty| {
        is_numeric(cx, ty) && cx.is_float(cx.element(ty))
    });
pub(super) const VECTOR: Constraint<Type> =
    Constraint::new("a vector with one dimension", |cx, ty| is_numeric(cx, ty) && cx.is_vector(ty));

#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    /// From one such value to the next in an array.
    pub size: i64,
    pub alignment: i64,
}

/// A size that does not fit in 64 bits comes out as the largest that does.
pub(crate) fn footprint(cx: &Context, ty: Type) -> Footprint {
    let bits = |ty| cx.type_kind(ty).bits();
    if let Some((members, _)) = cx.dialect_parts(ty, &STRUCT_TYPE) {
        let (end, alignment) = members.iter().map(|&member| footprint(cx, member)).fold((0, 1), |(end, most), next| {
            (aligned(end, next.alignment).saturating_add(next.size), next.alignment.max(most))
        });
        Footprint { size: aligned(end, alignment), alignment }
    } else if let Some((element, length)) = cx.dialect_parts(ty, &ARRAY_TYPE) {
        let Footprint { size, alignment } = footprint(cx, element[0]);
        Footprint { size: size.saturating_mul(length), alignment }
    } else {
        // A vector is padded to a power of two, and its lanes are packed.
        let lanes = cx.shape(ty).map_or(1, |shape| shape[0]) as u64;
        let size = (lanes * u64::from(bits(cx.element(ty)))).div_ceil(8).next_power_of_two() as i64;
        Footprint { size, alignment: size }
    }
}

/// Where a member of a struct or an array starts.
pub(crate) fn member_offset(cx: &Context, ty: Type, index: i64) -> i64 {
    match cx.dialect_parts(ty, &STRUCT_TYPE) {
        Some((members, _)) => {
            let so_far = members[..=index as usize].iter().map(|&member| footprint(cx, member));
            so_far
                .fold((0_i64, 0), |(start, size), next| {
                    (aligned(start.saturating_add(size), next.alignment), next.size)
                })
                .0
        }
        None => cx.dialect_parts(ty, &ARRAY_TYPE).map_or(0, |(of, _)| footprint(cx, of[0]).size.wrapping_mul(index)),
    }
}

fn aligned(offset: i64, alignment: i64) -> i64 {
    offset.saturating_add(alignment - 1) / alignment * alignment
}
