//! Moving vectors between buffers and values.

use super::{Axis, MASK, Transfer, VECTOR, mask_type, shape};
use crate::diagnostic::{Diagnostic, counted};
use crate::dialects::memref::BYPASS_CAST;
use crate::dialects::tensor;
use crate::interpret::{Semantics, View};
use crate::ir::affine::{AffineExpr, AffineMap};
use crate::ir::signature::{ANY, Constraint, INDEX, MAP, MEMREF, many, one, optional, required};
use crate::ir::{
    Attr, AttrKind, Context, DYNAMIC, Effect, Effects, Folded, Interfaces, Ir, Layout, List, NewOp, Op, OpDef, Scalar,
    TensorUse, Type, Value,
};
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};
use crate::text::{Operand, Parsed, Parser, Printer, Syntax};

const BUFFER: Constraint<Type> =
    Constraint::new("a ranked memref or tensor of numbers (any other is unsupported)", |cx, ty| {
        cx.is_subscripted(ty) && cx.is_scalar(cx.element(ty))
    });

const TRANSFER: OpDef = OpDef {
    attrs: &[
        required("permutation_map", MAP),
        required(
            "in_bounds",
            Constraint::new("an array of `true` and `false`", |cx, attr| {
                let is_flag = |&flag: &Attr| cx.attr_type(flag) == Some(cx.integer_type(1));
                cx.as_array(attr).is_some_and(|flags| flags.iter().all(is_flag))
            }),
        ),
    ],
    syntax: Syntax::Custom { parse, print },
    verify: Some(verify),
    patterns: &[&FOLD_ROUND_TRIP, &BYPASS_CAST, &tensor::BYPASS_CAST, &PROVE_IN_BOUNDS],
    semantics: Semantics::Execute(|machine, op| {
        let transfer = Transfer::of(machine.ir, op);
        let start = machine.ints(&transfer.start)?;
        match machine.ir.is_on_tensors(op) {
            true => transfer.run_on_tensor(machine, &start, machine.ir.result(op)),
            false => transfer.run_from(machine, &start),
        }
    }),
    interfaces: Interfaces { block_access: Some(accessed_block), bufferizable: Some(tensor_use), ..Interfaces::NONE },
    ..OpDef::DEFAULT
};

pub(crate) static TRANSFER_READ: OpDef = OpDef {
    name: "vector.transfer_read",
    summary: "Reads a block of a buffer or a tensor into a vector. A lane that is masked or falls outside gets the padding; \
              `permutation_map` can transpose or repeat what is read.",
    example: "%row = vector.transfer_read %m[%i], %x : memref<2xf64>, vector<4xf64>",
    operands: &[one("buffer", BUFFER), many("indices", INDEX), one("padding", ANY), optional("mask", MASK)],
    results: &[one("result", VECTOR)],
    effects: Effects::These(&[Effect::Read(0)]),

    ..TRANSFER
};

pub(crate) static TRANSFER_WRITE: OpDef = OpDef {
    name: "vector.transfer_write",
    summary: "Writes a vector to a block of a buffer, or yields a tensor with that block replaced. A lane that is masked or falls outside is not written.",
    example: "vector.transfer_write %v, %m[%i] : vector<4xf64>, memref<2xf64>",
    operands: &[one("value", VECTOR), one("buffer", BUFFER), many("indices", INDEX), optional("mask", MASK)],
    results: &[optional("result", tensor::RANKED)],
    effects: Effects::These(&[Effect::Write(1)]),
    interfaces: Interfaces { destinations: Some(1), ..TRANSFER.interfaces },
    ..TRANSFER
};

fn tensor_use(ir: &Ir, op: Op, _: usize) -> TensorUse {
    let transfer = Transfer::of(ir, op);
    let sizes = shape(ir, ir.ty(transfer.buffer));
    let covers = |dim: usize| {
        ir.constant_int(transfer.start[dim]) == Some(0)
            && transfer.axes.iter().any(|axis| axis.along == Some(dim) && axis.size == sizes[dim])
    };
    match transfer.mask.is_none() && (0..sizes.len()).all(covers) {
        _ if transfer.is_read => TensorUse::Read,
        true => TensorUse::Overwrite,
        false => TensorUse::Update,
    }
}

static FOLD_ROUND_TRIP: Pattern = Pattern::fold(
    "FoldTransferRoundTrip",
    "Reading what was just written to a tensor, or writing back what was read, changes nothing.",
    |ir, op| {
        ir.is_on_tensors(op).then_some(())?;
        let this = Transfer::of(ir, op);
        let earlier = ir.defining_op(ir.operand(op, 0), if this.is_read { &TRANSFER_WRITE } else { &TRANSFER_READ })?;
        let that = Transfer::of(ir, earlier);
        let is_plain =
            |transfer: &Transfer| transfer.mask.is_none() && transfer.axes.iter().all(|axis| axis.is_in_bounds);
        let is_same = is_plain(&this)
            && is_plain(&that)
            && this.start == that.start
            && ir.ty(this.vector) == ir.ty(that.vector)
            && ir.attr(op, "permutation_map") == ir.attr(earlier, "permutation_map");
        match this.is_read {
            true => is_same.then(|| Folded::value(that.vector)),
            false => (is_same && this.buffer == that.buffer).then(|| Folded::value(this.buffer)),
        }
    },
);

fn accessed_block(ir: &Ir, op: Op) -> List<(Value, i64)> {
    let Transfer { start, axes, .. } = Transfer::of(ir, op);
    let lanes = |dim| axes.iter().find(|axis| axis.along == Some(dim)).map_or(1, |axis| axis.size);
    start.iter().enumerate().map(|(dim, &first)| (first, lanes(dim))).collect()
}

fn verify(ir: &Ir, op: Op) -> Result<(), String> {
    if ir.attr(op, "masked").is_some() {
        return Err("no longer has the attribute `masked`; `in_bounds` says its opposite".into());
    }
    if ir.is(op, &TRANSFER_WRITE) {
        tensor::verify_tied_results(ir, op)?;
    }
    let transfer = Transfer::of(ir, op);
    let buffer = ir.ty(transfer.buffer);
    let vector = ir.ty(transfer.vector);
    let map = ir.required(op, "permutation_map", Context::as_map);
    let element = ir.element(buffer);
    if transfer.start.len() != ir.rank(buffer) {
        return Err(format!(
            "needs one index for each dimension of `{}`, not {}",
            ir.format_type(buffer),
            transfer.start.len()
        ));
    }
    if ir.element(vector) != element {
        return Err(format!(
            "between `{}` and `{}` is unsupported: the elements differ",
            ir.format_type(buffer),
            ir.format_type(vector)
        ));
    }
    if transfer.padding.is_some_and(|padding| ir.ty(padding) != element) {
        return Err(format!("needs its padding to be an `{}`, as the buffer's elements are", ir.format_type(element)));
    }
    if (map.dims, map.symbols, map.results.len()) != (ir.rank(buffer), 0, ir.rank(vector)) {
        let dims = counted(ir.rank(buffer), "dimension");
        let results = counted(ir.rank(vector), "result");
        return Err(format!("needs a `permutation_map` with {dims}, no symbols and {results}"));
    }
    for (at, result) in map.results.iter().enumerate() {
        match result {
            AffineExpr::Dim(_) if !map.results[..at].contains(result) => {}
            AffineExpr::Constant(0) if transfer.padding.is_some() => {}
            AffineExpr::Constant(0) => return Err("cannot broadcast: several lanes would go to one element".into()),
            _ => return Err("needs each result of its `permutation_map` to be 0, or a dimension of its own".into()),
        }
    }
    if ir.required(op, "in_bounds", Context::as_array).len() != ir.rank(vector) {
        return Err(format!("needs one entry in `in_bounds` for each dimension of `{}`", ir.format_type(vector)));
    }
    match (transfer.mask, mask_type(ir, &transfer.axes)) {
        (Some(mask), wanted) if ir.ty(mask) != wanted => Err(format!(
            "needs its mask to be a `{}`: a mask follows the buffer's order of dimensions",
            ir.format_type(wanted)
        )),
        _ => Ok(()),
    }
}

/// The map that is meant when none is written: the vector runs along the buffer's last dimensions.
fn minor_identity(buffer_rank: usize, vector_rank: usize) -> Option<AffineMap> {
    Some(AffineMap::picking(buffer_rank, buffer_rank.checked_sub(vector_rank)?..buffer_rank))
}

pub(super) fn flags_attr(cx: &Context, flags: impl IntoIterator<Item = bool>) -> Attr {
    let flags = flags.into_iter().map(|flag| cx.number_attr(Scalar::from_bool(flag), cx.integer_type(1)));
    cx.make_attr(AttrKind::Array(flags.collect()))
}

/// `%buffer[%i], %padding, %mask {…} : memref, vector` or `%vector, %buffer[%i], %mask {…} : vector, memref`
fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let cx = p.cx;
    let is_read = p.info(new) == &TRANSFER_READ;
    let mut leading = List::from_slice(&[p.operand()?]);
    if !is_read {
        p.expect(",")?;
        leading.push(p.operand()?);
    }
    leading.iter().for_each(|operand| new.push_segment(&[operand.value]));
    new.push_segment(&Operand::values(&p.bracketed("[]", Parser::operand)?));
    if is_read {
        p.expect(",")?;
        new.push_segment(&[p.operand()?.value]);
    }
    let mask = p.eat(",").then(|| p.operand()).transpose()?;
    new.push_segment(&Operand::values(mask.as_slice()));
    p.attrs(new)?;
    p.expect(":")?;
    let types_start = p.here();
    p.types_of(&leading)?;
    if is_read {
        p.expect(",")?;
        new.results.push(p.ty()?);
    }

    let buffer = p.ir.ty(leading[leading.len() - 1].value);
    if !is_read && cx.is_tensor(buffer) {
        new.results.push(buffer);
    }
    let vector = if is_read { new.results[0] } else { p.ir.ty(leading[0].value) };
    let is_missing = |name| !new.other_attrs.iter().any(|&(other, _)| cx.text(other) == name);
    if is_missing("in_bounds") {
        new.attrs.push(("in_bounds", flags_attr(cx, vec![false; cx.rank(vector)])));
    }
    if is_missing("permutation_map") {
        let message = "a vector with more dimensions than its buffer needs a `permutation_map`";
        let map = minor_identity(cx.rank(buffer), cx.rank(vector));
        new.attrs.push((
            "permutation_map",
            cx.map_attr(map.ok_or_else(|| Diagnostic::error(p.since(types_start), message))?),
        ));
    }
    Ok(())
}

fn print(p: &mut Printer, op: Op) {
    let ir = p.ir;
    let transfer = Transfer::of(p.ir, op);
    let is_read = ir.is(op, &TRANSFER_READ);
    p.format(op, if is_read { " {0}[{1}], {2}" } else { " {0}, {1}[{2}]" }, &[]);
    if let Some(mask) = transfer.mask {
        p.text(", ").value(mask);
    }
    let usual_map = minor_identity(transfer.start.len(), transfer.axes.len());
    let implied = [
        (usual_map.as_ref() == Some(ir.required(op, "permutation_map", Context::as_map))).then_some("permutation_map"),
        transfer.axes.iter().all(|axis| !axis.is_in_bounds).then_some("in_bounds"),
    ];
    p.attrs(op, &implied.into_iter().flatten().collect::<List<_>>());
    p.format(op, if is_read { " : {type 0}, {result}" } else { " : {type 0}, {type 1}" }, &[]);
}

static PROVE_IN_BOUNDS: Pattern = Pattern::new(
    "ProveInBounds",
    "Marks the dimensions in which a transfer cannot leave its buffer, so that they need no check at run time.",
    prove_in_bounds,
);

fn prove_in_bounds(rw: &mut Rewriter, op: Op) -> Match {
    let transfer = Transfer::of(rw, op);
    let extents = shape(rw, rw.ty(transfer.buffer));
    let stays_inside = |axis: &Axis| {
        let dim = axis.along?;
        let room = |start: i64| start >= 0 && extents[dim] != DYNAMIC && start <= extents[dim] - axis.size;
        Some(axis.is_in_bounds || rw.constant_int(transfer.start[dim]).is_some_and(room))
    };
    // As in MLIR, a broadcast counts as in bounds once all other dimensions do.
    let all_stay = transfer.axes.iter().filter_map(stays_inside).all(|stays| stays);
    let flags = transfer.axes.iter().map(|axis| stays_inside(axis).unwrap_or(axis.is_in_bounds || all_stay));
    let flags = flags_attr(rw, flags);
    require(rw.attr(op, "in_bounds") != Some(flags), "no constant start shows that it stays inside its buffer")?;
    rw.explain(
        "Its start and its buffer's size show that this {} has `in_bounds` {}.",
        &[op.into(), Term::Attr(flags)],
    );
    rw.set_attr(op, "in_bounds", flags);
    Ok(())
}

pub(crate) static TYPE_CAST: OpDef = OpDef {
    name: "vector.type_cast",
    summary: "The same memory, with its last dimensions seen as one vector, so that one load or store moves them all.",
    example: "%whole = vector.type_cast %m : memref<2xf64> to memref<vector<2xf64>>",
    operands: &[one("source", MEMREF)],
    results: &[one("result", MEMREF)],
    syntax: Syntax::Format(" {0}{attrs} : {type 0} to {result}"),
    verify: Some(verify_type_cast),
    semantics: Semantics::Compute(|machine, op| {
        let ir = machine.ir;
        let ty = machine.ir.result_type(op);
        let mut view: View = machine.view(ir.operand(op, 0))?.of_scalars();
        view.shape.truncate(ir.rank(ty));
        view.layout.strides.truncate(ir.rank(ty));
        view.element_shape = ir.shape(ir.element(ty)).map(Vec::from);
        Ok(view.into())
    }),
    ..OpDef::DEFAULT
};

fn verify_type_cast(ir: &Ir, op: Op) -> Result<(), String> {
    let from = ir.operand_type(op, 0);
    let to = ir.result_type(op);
    let is_plain = |ty| !shape(ir, ty).contains(&DYNAMIC) && ir.layout(ty) == Layout::row_major(shape(ir, ty));
    let scalars = |ty| ([shape(ir, ty), shape(ir, ir.element(ty))].concat(), ir.element(ir.element(ty)));
    if ir.memory_space(from) != ir.memory_space(to) {
        return Err("must keep the memory space".into());
    }
    if !is_plain(from) || !is_plain(to) || !ir.is_strided(from) {
        return Err("needs contiguous buffers of fixed shape".into());
    }
    if scalars(from) != scalars(to) {
        return Err(format!(
            "must keep the sizes and the numbers' type, so not `{}` to `{}`",
            ir.format_type(from),
            ir.format_type(to)
        ));
    }
    Ok(())
}
