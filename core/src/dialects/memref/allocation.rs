//! The start and the end of a buffer's life.

use super::{BYPASS_CAST, STORE, cast};
use crate::diagnostic::counted;
use crate::dialects::mixed;
use crate::interpret::{Datum, Machine, Semantics, Storage, Trap};
use crate::ir::affine::AffineExpr;
use crate::ir::signature::{ANY_MEMREF, AttrSpec, Constraint, I64, INDEX, MEMREF, many, maybe, one};
use crate::ir::{
    DYNAMIC, Effect, Effects, Interfaces, Ir, KindRef, Layout, List, Mixed, NewOp, Op, OpDef, Traits, Type, Value,
    element_count,
};
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};
use crate::text::{Operand, Parser, Syntax};

pub(crate) const ALIGNMENT: AttrSpec = maybe(
    "alignment",
    Constraint::new("an i64 that is a power of two", |cx, attr| {
        I64.holds(cx, attr) && cx.as_integer(attr).is_some_and(|bytes| bytes > 0 && bytes.count_ones() == 1)
    }),
);

const ALLOCATION: OpDef = OpDef {
    operands: &[many("dynamic sizes", INDEX), many("layout symbols", INDEX)],
    results: &[one("result", MEMREF)],
    attrs: &[ALIGNMENT],
    effects: Effects::These(&[Effect::Allocate]),
    syntax: Syntax::Custom {
        parse: |p, new| {
            let sizes = p.bracketed("()", Parser::operand)?;
            let symbols = if p.at("[") { p.bracketed("[]", Parser::operand)? } else { List::new() };
            p.format(new, "{attrs} : {result}")?;
            new.segments.clear();
            [sizes, symbols].iter().for_each(|slot| new.push_segment(&Operand::values(slot)));
            Ok(())
        },
        print: |p, op| {
            let has_symbols = !p.ir.segment(op, 1).is_empty();
            p.format(op, if has_symbols { "({0})[{1}]" } else { "({0})" }, &[]).format(op, "{attrs} : {result}", &[]);
        },
    },
    verify: Some(verify_allocation),
    patterns: &[&FIX_SIZES, &ERASE_UNREAD_BUFFER],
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
    verify: Some(|ir, op| match ir.ancestors(op).any(|outer| ir.has(outer, Traits::FUNCTION) || ir.is_loop(outer)) {
        true => verify_allocation(ir, op),
        false => Err("must stand in a function, whose stack it uses".into()),
    }),
    interfaces: Interfaces {
        stack_bytes: Some(fixed_bytes),
        promotable: Some(&super::slots::PROMOTABLE),
        ..Interfaces::NONE
    },
    ..ALLOCATION
};

pub(crate) static DEALLOC: OpDef = OpDef {
    name: "memref.dealloc",
    summary: "Frees a buffer that `memref.alloc` made. Nothing may use it afterwards.",
    example: "memref.dealloc %m : memref<2xf64>",
    operands: &[one("operand", ANY_MEMREF)],
    effects: Effects::These(&[Effect::Free(0)]),
    syntax: Syntax::Format(" {0}{attrs} : {type 0}"),
    patterns: &[&BYPASS_CAST],
    semantics: Semantics::Execute(|machine, op| machine.free(&*machine.view(machine.ir.operand(op, 0))?)),
    ..OpDef::DEFAULT
};

/// An `ALLOC` or an `ALLOCA`.
pub(crate) fn allocation(kind: impl Into<KindRef>, ty: Type, dynamic_sizes: &[Value]) -> NewOp {
    NewOp::new(kind).segment(dynamic_sizes).segment(&[]).result(ty)
}

/// The offset and then the strides of a new buffer, unless it is contiguous.
pub(crate) fn allocated_layout(ir: &Ir, op: Op) -> Result<Option<List<Mixed>>, String> {
    let ty = ir.result_type(op);
    ir.check_layout(ty)?;
    let entry = |term: &AffineExpr| match *term {
        AffineExpr::Symbol(symbol) => Mixed::Dynamic(ir.segment(op, 1)[symbol]),
        _ => Mixed::Static(term.as_constant().unwrap_or(0)),
    };
    Ok(ir.layout_terms(ty).map(|terms| terms.iter().map(entry).collect()))
}

/// At most: each number counts as 8 bytes.
fn fixed_bytes(ir: &Ir, op: Op) -> Option<i64> {
    let ty = Some(ir.result_type(op)).filter(|_| ir.operands(op).is_empty())?;
    let Layout { strides, offset } = ir.layout(ty);
    let reaches = ir.shape(ty)?.iter().zip(strides).map(|(size, stride)| (size - 1).saturating_mul(stride).max(0));
    let lanes = ir.shape(ir.element(ty)).and_then(element_count).unwrap_or(1);
    Some(reaches.fold(offset.max(0), i64::saturating_add).saturating_add(1).saturating_mul(lanes * 8))
}

fn verify_allocation(ir: &Ir, op: Op) -> Result<(), String> {
    let ty = ir.result_type(op);
    let sizes = ir.shape(ty).unwrap_or_default().iter().filter(|&&size| size == DYNAMIC).count();
    let demands =
        [(sizes, "size", "`?` in its shape"), (ir.layout_symbol_count(ty), "symbol", "`?` or symbol in its layout")];
    for (slot, (wanted, noun, part)) in demands.into_iter().enumerate() {
        let given = ir.segment(op, slot).len();
        if given != wanted {
            return Err(format!("needs {}, one for each {part}, not {given}", counted(wanted, noun)));
        }
    }
    Ok(())
}

fn allocate(machine: &mut Machine, op: Op, storage: Storage) -> Result<Datum, Trap> {
    let ir = machine.ir;
    let ty = machine.ir.result_type(op);
    let shape = mixed::evaluate(machine, &Mixed::join(ir.shape(ty).unwrap_or_default(), ir.segment(op, 0)))?;
    let element_shape = ir.shape(ir.element(ty));
    let layout = allocated_layout(ir, op)?.map(|numbers| mixed::evaluate(machine, &numbers)).transpose()?;
    let layout = layout.map_or_else(
        || Layout::row_major(&shape),
        |numbers| Layout { offset: numbers[0], strides: numbers[1..].into() },
    );
    machine.allocate_strided(shape, layout, element_shape, storage).map(Datum::from)
}

static FIX_SIZES: Pattern =
    Pattern::new("FixBufferSizes", "Writes the constant sizes of an allocation into its type.", fix_sizes);

fn fix_sizes(rw: &mut Rewriter, op: Op) -> Match {
    let old_type = rw.result_type(op);
    let before = Mixed::join(rw.shape(old_type).unwrap_or_default(), rw.segment(op, 0));
    let fix = |&size: &Mixed| Some(size.folded(rw)).filter(|size| size.number() >= 0).unwrap_or(size);
    let after: List<_> = before.iter().map(fix).collect();
    require(after != before, "none of its sizes is a constant operand")?;
    require(rw.is_strided(old_type), "its layout has no strides")?;
    let ty = rw.memref_like(old_type, &mixed::numbers(&after), rw.written_layout(old_type).clone());
    let buffer = NewOp::new(rw.kind(op)).segment(&mixed::values(&after)).segment(rw.segment(op, 1)).result(ty);
    let buffer = rw.value(NewOp { other_attrs: rw.attrs(op).into(), ..buffer });
    rw.explain(
        "The constant sizes of {} move into its type, which is now {}.",
        &[rw.result(op).into(), Term::Type(ty)],
    );
    let result = cast(rw, buffer, old_type);
    rw.replace_op(op, &[result]);
    Ok(())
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
