//! The lowerings that run first, on a copy, so that the emitter meets no Toy, linalg or affine op.

use super::runtime_checks::{self, INSERT_CHECKS};
use crate::diagnostic::Diagnostic;
use crate::dialects::{memref, scf, toy};

use crate::ir::symbols::SymbolTable;
use crate::ir::{Ir, Op, Traits};
use crate::passes::{self, linalg_to_loops, lower_affine, scf_to_cf, to_llvm};
use crate::rewrite::{ConfiguredPass, Event, Observer, Pass, Pattern, Rewriter, Sentence};
use rustc_hash::{FxHashMap, FxHashSet};

const TOY_PASSES: [&str; 5] = ["inline", "canonicalize", "toy-shape-inference", "canonicalize", "toy-to-affine"];

/// Returns, for each op that it made, the op of the given IR that it stems from.
pub(super) fn lower(ir: &mut Ir, main: Op) -> Result<FxHashMap<Op, Op>, Diagnostic> {
    runtime_checks::register(&ir.registry);
    drop_unused_functions(ir, main);
    refuse_opaque(ir)?;
    let mut origins = Origins::default();
    super::meanings::expand(ir, &mut origins.0)?;
    let is_lowered = |op: Op| ir.is(op, &toy::PRINT) && !ir.is_unranked(ir.operand_type(op, 0));
    if ir.all_ops().into_iter().any(|op| ir.info(op).dialect() == "toy" && !is_lowered(op)) {
        for name in TOY_PASSES {
            passes::configure(name, &[]).expect("these passes exist").run(ir, Some(&mut origins))?;
        }
    }
    ConfiguredPass::new(&TO_PLAIN_LOOPS, &[]).expect("it has no options").run_unverified(ir, Some(&mut origins))?;
    Ok(origins.0)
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

fn to_plain_loops(rw: &mut Rewriter) -> Result<(), Diagnostic> {
    let ops = rw.targets();
    ops.iter().for_each(|&op| _ = rw.apply(&INSERT_CHECKS, op));
    lower_affine::lower(rw, ops.clone())?;
    for op in ops {
        if rw.is(op, &memref::COPY) {
            _ = rw.apply(&to_llvm::EXPAND_COPY, op);
        } else if rw.is(op, &scf::PARALLEL) {
            _ = rw.apply(&scf_to_cf::LOWER_PARALLEL, op);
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
