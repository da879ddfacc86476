//! The lowerings that run first, on a copy, so that the emitter meets no Toy, linalg or affine op.

use crate::dialects::bufferization;
use crate::passes::{bufferization_to_memref, bufferize, deallocation, forall_to_for};
use rustc_hash::{FxHashMap, FxHashSet};

use super::runtime_checks::{self, INSERT_CHECKS};
use crate::diagnostic::Diagnostic;
use crate::dialects::{builtin, llvm, math, memref, scf, toy, vector};
use crate::ir::symbols::SymbolTable;
use crate::ir::{Ir, Op, OpDef, Traits};
use crate::passes::vector_contraction::EXPAND_CONTRACTION;
use crate::passes::{self, linalg_to_loops, lower_affine, math_calls, scf_to_cf, to_llvm};
use crate::rewrite::{ConfiguredPass, Event, Observer, Pass, Pattern, Rewriter, Sentence};

const LLVM_PASSES: [&str; 2] = ["convert-linalg-to-loops", "toy-to-llvm"];

/// Returns, for each op that it made, the op of the given IR that it stems from.
pub(super) fn lower(ir: &mut Ir, main: Op) -> Result<FxHashMap<Op, Op>, Diagnostic> {
    runtime_checks::register(&ir.registry);
    drop_unused_functions(ir, main);
    refuse_opaque(ir)?;
    let mut origins = Origins::default();
    super::meanings::expand(ir, &mut origins.0)?;
    let is_lowered = |op: Op| ir.is(op, &toy::PRINT) && !ir.is_unranked(ir.operand_type(op, 0));
    let has_toy = ir.all_ops().into_iter().any(|op| ir.info(op).dialect() == "toy" && !is_lowered(op));
    let keeps_tensors = bufferize::is_needed(ir);
    for name in passes::FROM_TOY.into_iter().filter(|_| has_toy) {
        let pass = if keeps_tensors && name == "toy-to-affine" {
            passes::built_in("toy-to-linalg", &["tensors"])
        } else {
            passes::built_in(name, &[])
        };
        pass.run(ir, Some(&mut origins))?;
    }
    if keeps_tensors {
        bufferize::to_buffers(ir, &mut origins)?;
        // A loop on tensors would else leak a buffer in each iteration.
        deallocation::free_all(&mut Rewriter::new(ir, Some(&mut origins)))?;
    }
    if mixes_memrefs_and_pointers(ir) {
        for name in LLVM_PASSES {
            passes::built_in(name, &[]).run(ir, Some(&mut origins))?;
        }
    }
    ConfiguredPass::new(&TO_PLAIN_LOOPS, &[]).expect("it has no options").run_unverified(ir, Some(&mut origins))?;
    Ok(origins.0)
}

/// A module lays out a memref's buffer in a way of its own, so a pointer into one would find other numbers there.
fn mixes_memrefs_and_pointers(ir: &Ir) -> bool {
    let ops = ir.all_ops();
    let has = |def| ops.iter().any(|&op| ir.is(op, def));
    let makes_descriptor = |&op: &Op| {
        let types = ir.types(&[ir.operands(op), &ir.results(op)].concat());
        matches!(types[..], [from, to] if ir.is_any_memref(from) != ir.is_any_memref(to) && llvm::is_lowering_of(ir, from, to))
    };
    has(&memref::EXTRACT_ALIGNED_POINTER) && has(&llvm::INTTOPTR)
        || ops.iter().filter(|&&op| ir.is(op, &builtin::UNREALIZED_CAST)).any(makes_descriptor)
}

/// An opaque op outside all functions is dropped, as it never runs and no known op can use it.
fn refuse_opaque(ir: &mut Ir) -> Result<(), Diagnostic> {
    for symbol in ir.children(ir.module()).filter(|&op| ir.is_opaque(op)).collect::<Vec<_>>() {
        ir.take_out(symbol);
    }
    match ir.all_ops().into_iter().find_map(|op| Some((op, ir.opaque_obstacle(op)?))) {
        Some((op, why)) => Err(Diagnostic::error(ir.span(op), format!("{why}, so this cannot be compiled"))),
        None => Ok(()),
    }
}

/// A generic function that nobody calls has no shapes, and so could not be lowered.
fn drop_unused_functions(ir: &mut Ir, main: Op) {
    let needed: FxHashSet<_> = SymbolTable::new(ir).used_first(ir, &[main]).into_iter().flatten().collect();
    let is_unused = |op: &Op| ir.has(*op, Traits::FUNCTION) && !needed.contains(op);
    for function in ir.children(ir.module()).filter(is_unused).collect::<Vec<_>>() {
        ir.take_out(function);
    }
}

static TO_PLAIN_LOOPS: Pass = Pass { name: "lower-for-webassembly", run: |rw, _| to_plain_loops(rw), ..Pass::DEFAULT };

static EXPANSIONS: [(&OpDef, &Pattern); 7] = [
    (&scf::FORALL, &forall_to_for::LOWER_FORALL),
    (&memref::COPY, &to_llvm::EXPAND_COPY),
    (&scf::PARALLEL, &scf_to_cf::LOWER_PARALLEL),
    (&math::IPOWI, &math_calls::OUTLINE_POWER),
    (&vector::CONTRACT, &EXPAND_CONTRACTION),
    (&vector::OUTER_PRODUCT, &EXPAND_CONTRACTION),
    (&vector::MULTI_REDUCTION, &EXPAND_CONTRACTION),
];

fn to_plain_loops(rw: &mut Rewriter) -> Result<(), Diagnostic> {
    rw.targets_where(|op| rw.is(op, &bufferization::CLONE))
        .into_iter()
        .for_each(|op| _ = rw.apply(&bufferization_to_memref::LOWER_CLONE, op));
    let ops = rw.targets();
    ops.iter().for_each(|&op| _ = rw.apply(&INSERT_CHECKS, op));
    lower_affine::lower(rw, ops)?;
    for op in rw.targets() {
        if let Some((_, pattern)) = EXPANSIONS.iter().find(|(def, _)| rw.is(op, def)) {
            _ = rw.apply(pattern, op);
        }
    }
    // These loops compute their subscripts with affine maps again.
    linalg_to_loops::lower_to_scf(rw)?;
    let maps = rw.targets_where(|op| rw.interfaces(op).index_map.is_some());
    maps.iter().for_each(|&op| _ = rw.apply(&INSERT_CHECKS, op));
    lower_affine::lower(rw, maps)
}

#[derive(Default)]
struct Origins(FxHashMap<Op, Op>);

impl Observer for Origins {
    fn after_step(&mut self, _: &Ir, _: &Pattern, _: Op, _: &Sentence, events: &[Event]) {
        for event in events {
            if let Event::Created { op, from } = *event {
                self.0.insert(op, self.0.get(&from).copied().unwrap_or(from));
            }
        }
    }
}
