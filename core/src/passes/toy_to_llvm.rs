//! `toy-to-llvm`: the last lowering of the tutorial. `toy.print` becomes loops around `printf`; the rest is the work of
//! three other passes, whose patterns this one borrows.

use super::to_llvm::{self, library};
use super::{lower_affine, scf_to_cf};
use crate::dialects::llvm::build;
use crate::dialects::mixed::IndexConstants;
use crate::dialects::{arith, memref, scf, toy};
use crate::interpret::IntPredicate;
use crate::ir::{InsertionPoint, Ir, List, Mixed, NewOp, Op, Value};
use crate::rewrite::conversion::cannot_lower;
use crate::rewrite::{Match, Pass, Pattern, Rewriter, Term, Unit, require};

pub(super) static PASS: Pass = Pass {
    name: "toy-to-llvm",
    group: "Toy",
    summary: "Turns `toy.print` into loops around `printf`, and then all that is left into the LLVM dialect. \
              It is a full conversion: no other op may remain.",
    is_in_mlir: false,
    unit: Unit::Module,
    run: |rw, options| {
        to_llvm::refuse_unready(rw, |ir, op| {
            is_ready_print(ir, op) || matches!(ir.info(op).dialect(), "affine" | "scf")
        })?;
        library::free_names(rw);
        for op in rw.targets() {
            if rw.is(op, &toy::PRINT) {
                rw.check_growth(op, 0)?;
                rw.apply(&LOWER_PRINT, op).map_err(|why| cannot_lower(rw, op, &why))?;
            }
        }
        (lower_affine::PASS.run)(rw, options)?;
        to_llvm::lower_all(rw)
    },
    patterns_for: |ir, op| match ir.info(op).dialect() {
        _ if ir.is(op, &toy::PRINT) => vec![&LOWER_PRINT],
        "affine" => (lower_affine::PASS.patterns_for)(ir, op),
        "scf" => (scf_to_cf::PASS.patterns_for)(ir, op),
        _ => (to_llvm::PASS.patterns_for)(ir, op),
    },
    why_idle: to_llvm::PASS.why_idle,
    ..Pass::DEFAULT
};

fn is_ready_print(ir: &Ir, op: Op) -> bool {
    ir.is(op, &toy::PRINT) && ir.is_memref(ir.operand_type(op, 0))
}

static LOWER_PRINT: Pattern = Pattern::new(
    "LowerPrintToPrintf",
    "Turns a print into one loop for each dimension, with a call of `printf` for each element and after each row.",
    lower_print,
);

fn lower_print(rw: &mut Rewriter, op: Op) -> Match {
    require(is_ready_print(rw, op), "it prints a tensor; `toy-to-affine` must run first")?;
    let buffer = rw.operand(op, 0);
    let printf = library::PRINTF.declare(rw, op)?;
    let rank = rw.rank(rw.ty(buffer));
    let mut constants = IndexConstants::default();
    let sizes: List<_> = (0..rank).map(|dim| memref::size(rw, buffer, dim)).collect();
    let mut value = |rw: &mut Rewriter, number| constants.value(rw, number);
    let loops: List<_> =
        sizes.iter().map(|&size| [Mixed::Static(0), size, Mixed::Static(1)].map(|it| value(rw, it))).collect();
    // With no element there is no row to end, so an empty inner dimension stops the outermost loop.
    let mut rows = loops.first().map(|outermost| outermost[1]);
    for (&[zero, size, _], _) in loops.iter().zip(&sizes).skip(1).filter(|(_, size)| size.number() <= 0) {
        let is_empty = arith::compare_integers(rw, IntPredicate::Eq, size, zero);
        rows =
            rows.map(|rows| rw.value(NewOp::new(&arith::SELECT).operands(&[is_empty, zero, rows]).result(rw.ty(rows))));
    }
    let mut index = List::<Value>::new();
    for (dim, &[zero, size, one]) in loops.iter().enumerate() {
        let (iv, end) = scf::build_for(rw, zero, rows.take().unwrap_or(size), one);
        rw.suggest_name(iv, &iv_name(dim, rank));
        index.push(iv);
        rw.set_insertion_point(end);
        if dim + 1 < rank {
            let newline = library::string(rw, op, Some("nl"), "\n");
            build::call(rw, printf, &[newline]);
            rw.set_insertion_point(rw.producer(newline).map_or(end, InsertionPoint::Before));
        }
    }
    let element = memref::load(rw, buffer, &index);
    let printable = library::printable(rw, element);
    let format = library::string(rw, op, Some("frmt_spec"), "%f ");
    build::call(rw, printf, &[format, printable]);
    rw.explain(
        "A nest of {} now hands each element of {} to C's `printf`. A NaN is swapped for one with no sign, which prints alike everywhere.",
        &[Term::Count(rank, "loop"), buffer.into()],
    );
    rw.erase_op(op);
    Ok(())
}

fn iv_name(dim: usize, rank: usize) -> String {
    match (rank - dim, rank) {
        (1, 2..) => "column".into(),
        (2, _) => "row".into(),
        _ => format!("k{dim}"),
    }
}
