//! Buffers that last as long as the program.

use super::descriptor::{describe_fixed, stored_type};
use crate::dialects::llvm::{self, build};
use crate::dialects::memref;
use crate::ir::symbols::users_by_symbol;
use crate::ir::{Attr, AttrKind, Context, InsertionPoint, Ir, Op};
use crate::rewrite::conversion::replace_converted;
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};

pub(super) static LOWER_GLOBAL: Pattern = Pattern::new(
    "LowerGlobal",
    "Turns a global buffer into an array, and each op that asks for it into a descriptor around its address.",
    |rw, op| {
        require(rw.is(op, &memref::GLOBAL), "it is lowered along with its global")?;
        lower_global(rw, op, &users_by_symbol(rw).remove(&op).unwrap_or_default())
    },
);

pub(super) fn lower_global(rw: &mut Rewriter, op: Op, users: &[Op]) -> Match {
    let memref = rw.required(op, "type", Context::as_type);
    let pointer = llvm::element_pointer(rw, memref).ok_or("LLVM has nothing like its memory space")?;
    let initial = rw.attr(op, "initial_value");
    let ty = llvm::array_type(rw, rw.shape(memref).unwrap_or_default(), stored_type(rw, memref));
    let value = initial.and_then(|initial| lowered_contents(rw, initial));
    // With no value, an external global would only be declared.
    let linkage = if initial.is_none() || value.is_some() && !rw.is_private(op) { "external" } else { "private" };
    let mut new = llvm::describe_global(rw, rw.symbol_text(op), linkage, ty, value);
    new.attrs.extend(rw.attr(op, "constant").map(|unit| ("constant", unit)));
    new.attrs.extend(
        rw.attr(op, "alignment").and_then(|attr| rw.as_integer(attr)).map(|bytes| ("alignment", rw.i64_attr(bytes))),
    );
    new.attrs.push(("addr_space", llvm::i32_attr(rw, llvm::pointer_space(rw, pointer).unwrap_or(0))));
    let region = rw.create_empty_region();
    let global = rw.create(new.region(region));
    rw.erase_op(op);
    for &user in users {
        rw.set_origin(user);
        rw.set_insertion_point(InsertionPoint::Before(user));
        let address = build::address_of(rw, global);
        let descriptor = describe_fixed(rw, memref, [address; 2]);
        replace_converted(rw, user, &[descriptor]);
    }
    rw.explain(
        "{} becomes a global of type {}, and in {} a descriptor is built around its address.",
        &[Term::Symbol(rw.name(rw.symbol_text(global))), Term::Type(ty), Term::Count(users.len(), "place")],
    );
    Ok(())
}

fn lowered_contents(ir: &Ir, initial: Attr) -> Option<Attr> {
    let AttrKind::Dense(bits, tensor) = ir.attr_kind(initial) else { return None };
    let shape = ir.shape(*tensor)?;
    let element = llvm::lowered_type(ir, ir.element(*tensor))?;
    match shape {
        _ if shape.contains(&0) => None,
        [] => Some(ir.make_attr(AttrKind::Number(bits[0], element))),
        _ => Some(ir.make_attr(AttrKind::Dense(bits.clone(), ir.tensor_type(Some(shape), element)))),
    }
}
