//! A window on part of a buffer.

use super::{cast, uncast};
use crate::dialects::mixed;
use crate::dialects::window;
use crate::interpret::{Datum, Machine, Semantics, Trap, View};
use crate::ir::signature::{INDEX, STRIDED_MEMREF, many, one};
use crate::ir::{
    Context, DYNAMIC, Folded, Interfaces, Ir, Layout, List, Mixed, Op, OpDef, Slice, Type, Value, ViewLike, Window,
    WrittenLayout, static_product,
};
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};
use crate::text::Syntax;

pub(crate) static SUBVIEW: OpDef = OpDef {
    name: "memref.subview",
    summary: "A window on a buffer, given by an offset, a size and a stride in each dimension. It copies nothing: \
              the result's layout says where its elements lie.",
    example: "%part = memref.subview %m[%i] [1] [1] : memref<2xf64> to memref<1xf64, strided<[1], offset: ?>>",
    operands: &[one("source", STRIDED_MEMREF), many("offsets", INDEX), many("sizes", INDEX), many("strides", INDEX)],
    results: &[one("result", STRIDED_MEMREF)],
    attrs: window::ATTRS,
    syntax: Syntax::Format(
        " {0}[{list static_offsets 1}] [{list static_sizes 2}] [{list static_strides 3}]{attrs} : {type 0} to {result}",
    ),
    name_hint: Some(|_, _, _| Some("subview".into())),
    verify: Some(verify),
    fold: Some(fold),
    patterns: &[&SHARPEN_SUBVIEW],
    semantics: Semantics::Compute(run),
    interfaces: Interfaces {
        view_like: Some(ViewLike::Slice(|ir, op| Slice {
            window: Window::of(ir, op),
            kept_dims: kept_dims(ir, op).unwrap_or_default(),
        })),
        ..Interfaces::NONE
    },
    ..OpDef::DEFAULT
};

/// A subview of its source's rank, with the type that follows from the window.
pub(crate) fn subview(rw: &mut Rewriter, source: Value, window: &Window) -> Value {
    let all_dims: List<_> = (0..window.sizes.len()).collect();
    let ty = window.subview_type(rw, rw.ty(source), &all_dims);
    rw.value(window.describe(rw, &SUBVIEW, &[source]).result(ty))
}

impl Window {
    /// As far as it is known at compile time.
    fn layout(&self, cx: &Context, source: Type) -> Layout {
        let plus = |a: i64, b: i64| if a == DYNAMIC || b == DYNAMIC { DYNAMIC } else { a.wrapping_add(b) };
        let Layout { strides, offset } = cx.layout(source);
        let scaled =
            |list: &[Mixed]| list.iter().zip(&strides).map(|(n, &stride)| static_product(n.number(), stride)).collect();
        let shifts: Vec<_> = scaled(&self.offsets);
        Layout { strides: scaled(&self.strides), offset: shifts.into_iter().fold(offset, plus) }
    }

    /// That of a subview which keeps these dimensions.
    pub fn subview_type(&self, cx: &Context, source: Type, kept_dims: &[usize]) -> Type {
        let Layout { strides, offset } = self.layout(cx, source);
        let layout =
            WrittenLayout::Strided(Layout { strides: kept_dims.iter().map(|&dim| strides[dim]).collect(), offset });
        let shape: List<_> = kept_dims.iter().map(|&dim| self.sizes[dim].number()).collect();
        cx.memref_like(source, &shape, layout)
    }
}

/// For each dimension of a subview's result, that of its source. Dimensions of size 1 may be left out.
pub(crate) fn kept_dims(ir: &Ir, op: Op) -> Option<List<usize>> {
    let window = Window::of(ir, op);
    let result = ir.result_type(op);
    let full = window.layout(ir, ir.operand_type(op, 0));
    let reduced = ir.layout(result);
    let mut wanted = ir.shape(result)?.iter().copied().zip(reduced.strides).peekable();
    let mut kept = List::new();
    for (dim, (size, stride)) in mixed::numbers(&window.sizes).into_iter().zip(full.strides).enumerate() {
        match wanted.next_if_eq(&(size, stride)) {
            Some(_) => kept.push(dim),
            None if size == 1 => {}
            None => return None,
        }
    }
    (wanted.peek().is_none() && full.offset == reduced.offset).then_some(kept)
}

/// Whether two memrefs have one element type and one memory space.
pub(super) fn holds_the_same(cx: &Context, a: Type, b: Type) -> bool {
    cx.element(a) == cx.element(b) && cx.memory_space(a) == cx.memory_space(b)
}

fn verify(ir: &Ir, op: Op) -> Result<(), String> {
    let source = ir.operand_type(op, 0);
    let window = window::verify(ir, op, source)?;
    if kept_dims(ir, op).is_none() || !holds_the_same(ir, source, ir.result_type(op)) {
        let wanted = window.subview_type(ir, source, &(0..ir.rank(source)).collect::<List<_>>());
        return Err(format!("needs its result to be `{}`, less any dimensions of size 1", ir.format_type(wanted)));
    }
    Ok(())
}

fn run(machine: &mut Machine, op: Op) -> Result<Datum, Trap> {
    let ir = machine.ir;
    let source = machine.view(ir.operand(op, 0))?;
    let [offsets, sizes, strides] = window::evaluate(machine, op, &source.shape, "subview")?;
    let kept = kept_dims(ir, op).unwrap_or_default();
    let strides = kept.iter().map(|&dim| strides[dim].wrapping_mul(source.layout.strides[dim])).collect();
    let layout = Layout { strides, offset: source.position(&offsets) };
    Ok(View { shape: kept.iter().map(|&dim| sizes[dim]).collect(), layout, is_subview: true, ..View::clone(&source) }
        .into())
}

/// A window on everything is its source.
fn fold(ir: &Ir, op: Op) -> Option<Folded> {
    let source = ir.operand(op, 0);
    let is_whole = Window::of(ir, op).is_whole(ir.shape(ir.ty(source))?);
    (is_whole && ir.ty(source) == ir.result_type(op)).then(|| Folded::value(source))
}

static SHARPEN_SUBVIEW: Pattern = Pattern::new(
    "SharpenSubview",
    "Writes constant operands into a subview, and looks past a cast of its source, so that its type says more.",
    sharpen_subview,
);

fn sharpen_subview(rw: &mut Rewriter, op: Op) -> Match {
    let before = Window::of(rw, op);
    let window = before.folded(rw);
    let source = uncast(rw, rw.operand(op, 0));
    require(window != before || source != rw.operand(op, 0), "no operand is a constant, and its source hides nothing")?;
    window.check_within(rw.shape(rw.ty(source)).unwrap_or_default()).map_err(|why| format!("it {why}"))?;
    let ty = window.subview_type(rw, rw.ty(source), &kept_dims(rw, op).unwrap_or_default());
    let sharper = rw.value(window.describe(rw, &SUBVIEW, &[source]).result(ty));
    rw.explain("What is known of {} moves into its type, which is now {}.", &[rw.result(op).into(), Term::Type(ty)]);
    let result = cast(rw, sharper, rw.result_type(op));
    rw.replace_op(op, &[result]);
    Ok(())
}
