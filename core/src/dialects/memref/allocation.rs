//! The start and the end of a buffer's life.

use super::STORE;
use crate::diagnostic::counted;
use crate::exec::{Datum, Machine, Semantics, Storage, Trap};
use crate::ir::signature::{AttrSpec, Constraint, INDEX, MEMREF, many, maybe, one};
use crate::ir::{DYNAMIC, Effect, Effects, Ir, Layout, List, NewOp, Op, OpDef, Type, Value};
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};
use crate::text::Syntax;

pub(super) const ALIGNMENT: AttrSpec = maybe(
    "alignment",
    Constraint("a power of two", |cx, attr| cx.as_integer(attr).is_some_and(|bytes| bytes.count_ones() == 1)),
);

const ALLOCATION: OpDef = OpDef {
    operands: &[many("dynamic sizes", INDEX), many("layout symbols", INDEX)],
    results: &[one("result", MEMREF)],
    attrs: &[ALIGNMENT],
    effects: Effects::These(&[Effect::Allocate]),
    syntax: Syntax::Format("({0}){attrs} : {result}"),
    verify: Some(verify_allocation),
    patterns: &[&ERASE_UNREAD_BUFFER],
    ..OpDef::DEFAULT
};

pub(crate) static ALLOC: OpDef = OpDef {
    name: "memref.alloc",
    summary: "Makes a buffer on the heap. It holds nothing until it is written, and lives until it is freed.",
    example: "%buffer = memref.alloc() : memref<2x3xf64>",
    name_hint: Some(|_, _, _| Some("alloc".into())),
    semantics: Semantics::Compute(|machine, op| allocate(machine, op, Storage::Heap)),
    ..ALLOCATION
};

pub(crate) static ALLOCA: OpDef = OpDef {
    name: "memref.alloca",
    summary: "Makes a buffer on the stack. It lives until its function returns.",
    example: "%buffer = memref.alloca() : memref<4xf32>",
    name_hint: Some(|_, _, _| Some("alloca".into())),
    semantics: Semantics::Compute(|machine, op| allocate(machine, op, Storage::Stack)),
    ..ALLOCATION
};

pub(crate) static DEALLOC: OpDef = OpDef {
    name: "memref.dealloc",
    summary: "Frees a buffer that `memref.alloc` made. Nothing may use it afterwards.",
    example: "memref.dealloc %m : memref<2xf64>",
    operands: &[one("operand", MEMREF)],
    effects: Effects::These(&[Effect::Free(0)]),
    syntax: Syntax::Format(" {0}{attrs} : {type 0}"),
    semantics: Semantics::Act(|machine, op| machine.free(&*machine.view(machine.ir.operand(op, 0))?)),
    ..OpDef::DEFAULT
};

/// An `ALLOC` or an `ALLOCA`.
pub(crate) fn allocation(def: &'static OpDef, ty: Type, dynamic_sizes: &[Value]) -> NewOp {
    NewOp::new(def).segment(dynamic_sizes).segment(&[]).result(ty)
}

fn verify_allocation(ir: &Ir, op: Op) -> Result<(), String> {
    let ty = ir.result_type(op);
    let shape = ir.shape(ty).unwrap_or_default();
    let wanted = shape.iter().filter(|&&size| size == DYNAMIC).count();
    let layout = ir.layout(ty);
    let has_dynamic_layout = ir.memref_type(shape, ir.element(ty)) != ty && layout.strides.contains(&DYNAMIC);
    if !ir.segment(op, 1).is_empty() || has_dynamic_layout || layout != Layout::row_major(shape) {
        return Err(
            "with a layout other than row-major is unsupported; take a `memref.subview` of a larger buffer".into()
        );
    }
    match ir.operands(op).len() {
        given if given == wanted => Ok(()),
        given => Err(format!("needs {}, one for each `?`, not {given}", counted(wanted, "size"))),
    }
}

fn allocate(machine: &mut Machine, op: Op, storage: Storage) -> Result<Datum, Trap> {
    let (ir, ty) = (machine.ir, machine.ir.result_type(op));
    let mut given = machine.ints(ir.operands(op))?.into_iter();
    let fill = |&size: &i64| if size == DYNAMIC { given.next().unwrap_or(0) } else { size };
    let shape: List<_> = ir.shape(ty).unwrap_or_default().iter().map(fill).collect();
    machine.allocate(&shape, ir.shape(ir.element(ty)), storage).map(Datum::from)
}

static ERASE_UNREAD_BUFFER: Pattern = Pattern::new(
    "SimplifyDeadAlloc",
    "Removes a buffer that is only ever stored to and freed, along with those ops.",
    erase_unread_buffer,
);

fn erase_unread_buffer(rw: &mut Rewriter, op: Op) -> Match {
    let buffer = rw.result(op);
    let is_blind = |user| rw.is(user, &DEALLOC) || rw.is(user, &STORE);
    require(rw.users(buffer).all(is_blind), "it has a user other than `memref.store` and `memref.dealloc`")?;
    let users: Vec<_> = rw.users(buffer).collect();
    rw.explain("Nothing ever reads {}, so it goes, with its {}.", &[buffer.into(), Term::Count(users.len(), "user")]);
    users.into_iter().chain([op]).for_each(|doomed| rw.erase_op(doomed));
    Ok(())
}
