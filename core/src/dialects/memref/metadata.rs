//! Taking a memref apart into its buffer and its numbers, and putting one together.

use super::subview::holds_the_same;
use super::{BYPASS_CAST, CAST, SUBVIEW, cast, may_cast};
use crate::dialects::window::{self, LISTS};
use crate::dialects::{arith, llvm, mixed};
use crate::interpret::{Datum, Machine, Semantics, Trap, View};
use crate::ir::signature::{ANY, ANY_MEMREF, Constraint, I32, INDEX, MEMREF, STRIDED_MEMREF, many, one, required};
use crate::ir::{
    Context, DYNAMIC, Folded, Interfaces, Ir, Layout, List, Mixed, NewOp, Op, OpDef, Scalar, Traits, Type, Value,
    ViewLike, Window, WrittenLayout,
};
use crate::rewrite::{Pattern, Rewriter, Term, require};
use crate::text::Syntax;

pub(crate) const LEAVES_BUFFER: &str = "this view reaches out of bounds, past an end of its buffer";

pub(crate) static REINTERPRET_CAST: OpDef = OpDef {
    name: "memref.reinterpret_cast",
    summary: "A view with whatever offset, sizes and strides it is given. Those of its source do not count: \
              the offset is from the start of the buffer.",
    example: "%column = memref.reinterpret_cast %m to offset: [0], sizes: [2, 1], strides: [1, 1]\n    \
              : memref<2xf64> to memref<2x1xf64>",
    operands: &[one("source", ANY_MEMREF), many("offsets", INDEX), many("sizes", INDEX), many("strides", INDEX)],
    results: &[one("result", STRIDED_MEMREF)],
    attrs: window::ATTRS,
    syntax: Syntax::Format(
        " {0} to offset: [{list static_offsets 1}], sizes: [{list static_sizes 2}], strides: [{list static_strides 3}]\
         {attrs} : {type 0} to {result}",
    ),
    name_hint: Some(|_, _, _| Some("reinterpret_cast".into())),
    verify: Some(verify_reinterpretation),
    patterns: &[&FOLD_SAME_METADATA, &SHARPEN_REINTERPRETATION],
    semantics: Semantics::Compute(reinterpret),
    ..OpDef::DEFAULT
};

fn verify_reinterpretation(ir: &Ir, op: Op) -> Result<(), String> {
    let ty = ir.result_type(op);
    let Layout { strides, offset } = ir.layout(ty);
    let claims = [&[offset], ir.shape(ty).unwrap_or_default(), &strides];
    for (list, (name, claimed)) in LISTS.into_iter().zip(claims).enumerate() {
        mixed::verify_list(ir, op, name, list + 1)?;
        let given = ir.integers(op, name);
        if given.len() != claimed.len()
            || given.iter().zip(claimed).any(|(given, &claimed)| claimed != DYNAMIC && *given != claimed)
        {
            return Err(format!("needs its {} to be those of `{}`", &name["static_".len()..], ir.format_type(ty)));
        }
    }
    if ir.integers(op, LISTS[1]).iter().any(|&size| size < 0 && size != DYNAMIC) {
        return Err("has a negative size".into());
    }
    match holds_the_same(ir, ir.operand_type(op, 0), ty) {
        true => Ok(()),
        false => Err("must keep the element type and the memory space".into()),
    }
}

fn reinterpret(machine: &mut Machine, op: Op) -> Result<Datum, Trap> {
    let source = machine.view(machine.ir.operand(op, 0))?;
    let window = Window::of(machine.ir, op);
    let in_scalars = |list| {
        Ok::<Vec<_>, Trap>(
            mixed::evaluate(machine, list)?.iter().map(|n| n.saturating_mul(source.lanes() as i64)).collect(),
        )
    };
    let layout = Layout { offset: in_scalars(&window.offsets)?[0], strides: in_scalars(&window.strides)? };
    let shape = mixed::evaluate(machine, &window.sizes)?;
    if shape.iter().any(|&size| size < 0) {
        return Err(format!("a buffer cannot have the negative size in {shape:?}"));
    }
    let view = View { shape, layout, is_subview: false, ..View::clone(&source) };
    if view.check_alive().is_ok() && !view.lies_in_buffer() {
        return Err(LEAVES_BUFFER.into());
    }
    Ok(view.into())
}

/// The offset, the sizes and the strides of a memref, as far as its type gives them.
pub(crate) fn static_metadata(cx: &Context, ty: Type) -> Vec<i64> {
    let Layout { strides, offset } = cx.layout(ty);
    [&[offset], cx.shape(ty).unwrap_or_default(), &strides].concat()
}

static FOLD_SAME_METADATA: Pattern = Pattern::fold(
    "FoldSameMetadata",
    "A view with a memref's own offset, sizes and strides is that memref.",
    |ir, op| {
        let extraction = ir.defining_op(ir.operand(op, 0), &EXTRACT_STRIDED_METADATA);
        let original = ir.operand(extraction.unwrap_or(op), 0);
        let extracted = extraction.map(|extraction| ir.results(extraction));
        let is_its_own = |(at, (given, known)): (usize, (&Mixed, i64))| match given.folded(ir) {
            Mixed::Static(number) => number == known,
            Mixed::Dynamic(value) => extracted.as_ref().is_some_and(|results| results[at + 1] == value),
        };
        let given = Window::of(ir, op).lists().concat();
        let is_same = ir.ty(original) == ir.result_type(op)
            && given.iter().zip(static_metadata(ir, ir.ty(original))).enumerate().all(is_its_own);
        is_same.then(|| Folded::value(original))
    },
);

static SHARPEN_REINTERPRETATION: Pattern = Pattern::new(
    "SharpenReinterpretCast",
    "Writes constant operands into a `memref.reinterpret_cast`, and looks past the views before it, which do not count.",
    |rw, op| {
        let before = Window::of(rw, op);
        let window = before.folded(rw);
        require(window.sizes.iter().all(|size| size.number() >= 0 || size.as_value().is_some()), "a size is negative")?;
        let is_view = |&view: &Op| [&CAST, &SUBVIEW, &REINTERPRET_CAST].iter().any(|def| rw.is(view, def));
        let view = rw.producer(rw.operand(op, 0)).filter(is_view);
        require(window != before || view.is_some(), "no operand is a constant, and its source is no view")?;
        let old_type = rw.result_type(op);
        let layout = Layout { offset: window.offsets[0].number(), strides: mixed::numbers(&window.strides).to_vec() };
        let sharper = rw.memref_like(old_type, &mixed::numbers(&window.sizes), WrittenLayout::Strided(layout));
        let ty = if window == before { old_type } else { sharper };
        require(may_cast(rw, ty, old_type), "its operands contradict its type")?;
        let source = rw.operand(view.unwrap_or(op), 0);
        let new = rw.value(window.describe(rw, &REINTERPRET_CAST, &[source]).result(ty));
        rw.explain("{} can be made straight from {}, as a {}.", &[rw.result(op).into(), source.into(), Term::Type(ty)]);
        let result = cast(rw, new, old_type);
        rw.replace_op(op, &[result]);
        Ok(())
    },
);

pub(crate) static EXTRACT_STRIDED_METADATA: OpDef = OpDef {
    name: "memref.extract_strided_metadata",
    summary: "Takes a memref apart: the start of its buffer, its offset, its sizes and its strides. \
              `memref.reinterpret_cast` puts one together again.",
    example: "%base, %offset, %size, %stride = memref.extract_strided_metadata %m\n    \
              : memref<2xf64> -> memref<f64>, index, index, index",
    operands: &[one("source", STRIDED_MEMREF)],
    results: &[many("results", ANY)],
    traits: Traits::SPECULATABLE,
    syntax: Syntax::Format(" {0} : {type 0} -> {result}{attrs}"),
    name_hint: Some(|ir, op, value| {
        let first_stride = 2 + ir.rank(ir.operand_type(op, 0));
        let names = [(0, "base_buffer"), (1, "offset"), (2, "sizes"), (first_stride, "strides")];
        let place = (value.as_u32() - ir.result(op).as_u32()) as usize;
        names.into_iter().find(|&(at, _)| at == place).map(|(_, name)| name.into())
    }),
    verify: Some(|ir, op| match metadata_types(ir, ir.operand_type(op, 0)) {
        wanted if wanted == ir.types(&ir.results(op)) => Ok(()),
        wanted => Err(format!("needs the results `{}`", ir.format_types(&wanted))),
    }),
    patterns: &[&FIX_METADATA, &BYPASS_CAST],
    semantics: Semantics::Execute(|machine, op| {
        let view = machine.view(machine.ir.operand(op, 0))?;
        let lanes = view.lanes() as i64;
        let base = View { shape: Vec::new(), layout: Layout::row_major(&[]), is_subview: false, ..View::clone(&view) };
        let strides = view.layout.strides.iter().map(|stride| stride / lanes);
        let numbers = std::iter::once(view.layout.offset / lanes).chain(view.shape.iter().copied()).chain(strides);
        let data = std::iter::once(base.into()).chain(numbers.map(Datum::from));
        machine.ir.results(op).into_iter().zip(data).for_each(|(result, datum)| machine.set(result, datum));
        Ok(())
    }),
    ..OpDef::DEFAULT
};

fn metadata_types(cx: &Context, memref: Type) -> List<Type> {
    let mut types = List::from_elem(cx.index_type(), 2 + 2 * cx.rank(memref));
    types[0] = cx.memref_like(memref, &[], WrittenLayout::Identity);
    types
}

/// The start of a memref's buffer, and its one offset, its sizes and its strides. What its type gives is static.
pub(crate) fn extract_metadata(rw: &mut Rewriter, memref: Value) -> (Value, Window) {
    let ty = rw.ty(memref);
    let op = rw.create(NewOp::new(&EXTRACT_STRIDED_METADATA).operands(&[memref]).results(&metadata_types(rw, ty)));
    let results = rw.results(op);
    let entry = |(known, &value)| if known == DYNAMIC { Mixed::Dynamic(value) } else { Mixed::Static(known) };
    let numbers: Vec<_> = static_metadata(rw, ty).into_iter().zip(&results[1..]).map(entry).collect();
    let (sizes, strides) = numbers[1..].split_at(rw.rank(ty));
    (results[0], Window { offsets: numbers[..1].into(), sizes: sizes.into(), strides: strides.into() })
}

static FIX_METADATA: Pattern = Pattern::new(
    "FixMetadata",
    "Replaces the offset, sizes and strides that a memref's type gives by constants.",
    |rw, op| {
        let source = rw.operand(op, 0);
        let numbers = rw.results(op).into_iter().skip(1).zip(static_metadata(rw, rw.ty(source)));
        let known: List<_> = numbers.filter(|&(result, number)| number != DYNAMIC && rw.is_used(result)).collect();
        require(!known.is_empty(), "its source's type gives none of the numbers that are used")?;
        rw.explain(
            "The type of {} gives {} of these, so constants do for those.",
            &[source.into(), Term::Count(known.len(), "number")],
        );
        for (result, number) in known {
            let constant = arith::index(rw, number);
            rw.replace_all_uses(result, constant);
        }
        Ok(())
    },
);

pub(crate) static EXTRACT_ALIGNED_POINTER: OpDef = OpDef {
    name: "memref.extract_aligned_pointer_as_index",
    summary: "The address at which a memref's buffer starts, as a number. The memref's offset is not added.",
    example: "%address = memref.extract_aligned_pointer_as_index %m : memref<2xf64> -> index",
    operands: &[one("source", ANY_MEMREF)],
    results: &[one("result", INDEX)],
    traits: Traits::SPECULATABLE,
    syntax: Syntax::Format(" {0} : {type 0} -> {result}{attrs}"),
    name_hint: Some(|_, _, _| Some("intptr".into())),
    semantics: Semantics::Compute(|machine, op| {
        let ir = machine.ir;
        let view = machine.view(ir.operand(op, 0))?;
        let number = ir.element(ir.element(ir.operand_type(op, 0)));
        Ok(machine.address_of(&view, llvm::footprint(ir, number).size).into())
    }),
    ..OpDef::DEFAULT
};

pub(crate) static ASSUME_ALIGNMENT: OpDef = OpDef {
    name: "memref.assume_alignment",
    summary: "The same buffer, with the promise that its address is a multiple of so many bytes.",
    example: "%aligned = memref.assume_alignment %m, 8 : memref<2xf64>",
    operands: &[one("source", MEMREF)],
    results: &[one("result", MEMREF)],
    attrs: &[required(
        "alignment",
        Constraint::new("an i32 that is a power of two", |cx, attr| {
            I32.holds(cx, attr) && cx.as_integer(attr).is_some_and(|bytes| bytes > 0 && bytes.count_ones() == 1)
        }),
    )
    .normalized(|cx, attr| {
        let bytes = cx.as_integer(attr).filter(|&bytes| i32::try_from(bytes).is_ok());
        bytes.map_or(attr, |bytes| cx.number_attr(Scalar::Int(bytes), cx.integer_type(32)))
    })],
    traits: Traits::SAME_TYPES.union(Traits::SPECULATABLE),
    syntax: Syntax::Format(" {0}, {attr alignment}{attrs} : {result}"),
    name_hint: Some(|_, _, _| Some("assume_align".into())),
    fold: Some(|ir, op| {
        let earlier = ir.defining_op(ir.operand(op, 0), &ASSUME_ALIGNMENT)?;
        (ir.attr(earlier, "alignment") == ir.attr(op, "alignment")).then(|| Folded::value(ir.result(earlier)))
    }),
    semantics: Semantics::Compute(|machine, op| Ok(machine.get(machine.ir.operand(op, 0)).clone())),
    interfaces: Interfaces { view_like: Some(ViewLike::Whole), ..Interfaces::NONE },
    ..OpDef::DEFAULT
};
