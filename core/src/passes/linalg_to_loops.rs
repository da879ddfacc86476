//! `convert-linalg-to-loops` and `convert-linalg-to-affine-loops`: a structured op becomes the loop nest that it describes.

use super::lower_affine;
use crate::analysis::structured::affine_users_of_indices;
use crate::diagnostic::Diagnostic;
use crate::dialects::loop_syntax::iv_name;
use crate::dialects::mixed::IndexConstants;
use crate::dialects::{affine, linalg, memref, scf};
use crate::ir::affine::AppliedMap;
use crate::ir::{InsertionPoint, List, Mixed, Op, Value};
use crate::rewrite::conversion::remark_on_declined;
use crate::rewrite::{Match, Pass, Pattern, Rewriter, Term, require};
use rustc_hash::FxHashMap;

pub(super) static TO_SCF: Pass = Pass {
    name: "convert-linalg-to-loops",
    group: "Linalg",
    summary: "Turns each linalg op into a nest of `scf.for` loops, with loads and stores around a copy of its block.",
    run: |rw, _| lower_to_scf(rw),
    patterns_for: |ir, op| Vec::from_iter(ir.interfaces(op).structured.map(|_| &LOWER_TO_SCF)),
    why_idle: |_| "There is no linalg op to lower.".into(),
    ..Pass::DEFAULT
};

pub(super) static TO_AFFINE: Pass = Pass {
    name: "convert-linalg-to-affine-loops",
    summary: "Turns each linalg op into a nest of `affine.for` loops, which the affine passes can work on.",
    run: |rw, _| lower_all(rw, &LOWER_TO_AFFINE),
    patterns_for: |ir, op| Vec::from_iter(ir.interfaces(op).structured.map(|_| &LOWER_TO_AFFINE)),
    ..TO_SCF
};

static LOWER_TO_SCF: Pattern =
    Pattern::new("LowerToScfLoops", "Turns a linalg op into `scf.for` loops.", |rw, op| lower(rw, op, Flavour::Scf));

static LOWER_TO_AFFINE: Pattern =
    Pattern::new("LowerToAffineLoops", "Turns a linalg op into `affine.for` loops.", |rw, op| {
        lower(rw, op, Flavour::Affine)
    });

const NEEDS_BUFFERS: &str = "loops store into buffers, and it works on tensors; `one-shot-bufferize` must run first";

pub(crate) fn lower_to_scf(rw: &mut Rewriter) -> Result<(), Diagnostic> {
    lower_all(rw, &LOWER_TO_SCF)
}

/// An op in another's block goes first, since lowering the outer one copies its block.
fn lower_all(rw: &mut Rewriter, pattern: &'static Pattern) -> Result<(), Diagnostic> {
    let (on_tensors, mut ops): (Vec<_>, Vec<_>) =
        rw.structured_targets().into_iter().partition(|&op| rw.is_on_tensors(op));
    on_tensors.first().into_iter().for_each(|&op| remark_on_declined(rw, op, NEEDS_BUFFERS));
    ops.sort_by_cached_key(|&op| std::cmp::Reverse(rw.ancestors(op).filter(|&outer| rw.is_structured(outer)).count()));
    for op in ops {
        lower_affine::lower(rw, affine_users_of_indices(rw, op))?;
        rw.check_growth(op, rw.walk(op).len())?;
        rw.apply(pattern, op)
            .map_err(|why| Diagnostic::error(rw.span(op), format!("`{}` cannot be lowered: {why}", rw.op_name(op))))?;
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum Flavour {
    Scf,
    Affine,
}

fn lower(rw: &mut Rewriter, op: Op, mut flavour: Flavour) -> Match {
    let (structure, body) = rw.structure(op).zip(rw.body(op)).ok_or("it is no structured op")?;
    require(!rw.is_on_tensors(op), NEEDS_BUFFERS)?;
    require(
        affine_users_of_indices(rw, op).is_empty(),
        "an affine op in its block takes a `linalg.index` for a symbol, and must be lowered first",
    )?;
    let operands = List::from_slice(rw.operands(op));
    let sources = (0..structure.depth()).map(|iv| structure.extent_source(iv));
    let extents: List<_> = sources.map(|(operand, dim)| memref::size(rw, operands[operand], dim)).collect();
    let varies = |extent: &Mixed| matches!(*extent, Mixed::Dynamic(size) if !affine::is_valid_symbol(rw, size));
    if flavour == Flavour::Affine && extents.iter().any(varies) {
        rw.remark(op, "this op's sizes vary with the loops around it, which the bounds of an `affine.for` may not; so it gets `scf.for` loops");
        flavour = Flavour::Scf;
    }
    let ivs = flavour.build_loops(rw, &extents);

    let mut copies = FxHashMap::default();
    for ((argument, &operand), map) in rw.arguments(body).into_iter().zip(&operands).zip(&structure.maps) {
        let is_loaded = rw.is_memref(rw.ty(operand)) && rw.is_used(argument);
        copies.insert(
            argument,
            if is_loaded { flavour.load(rw, operand, AppliedMap::new(map.clone(), &ivs)) } else { operand },
        );
    }
    let mut inner_ops: Vec<_> = rw.block_ops(body).collect();
    let yielded = inner_ops.pop().map(|terminator| List::from_slice(rw.operands(terminator))).unwrap_or_default();
    for inner in inner_ops {
        if rw.is(inner, &linalg::INDEX) {
            copies.insert(rw.result(inner), ivs[linalg::indexed_dim(rw, inner)]);
        } else {
            let copy = rw.clone_op(inner, &mut copies, &|_, loc| loc);
            rw.walk(copy).into_iter().for_each(|copy| affine::demote_varying_symbols(rw, copy));
        }
    }
    for (output, value) in rw.output_range(op).zip(yielded) {
        let element = *copies.get(&value).unwrap_or(&value);
        flavour.store(rw, element, operands[output], AppliedMap::new(structure.maps[output].clone(), &ivs));
    }
    rw.also_from(op);
    let terms = [op.into(), Term::Count(ivs.len(), "loop")];
    rw.explain("This {} becomes a nest of {}, which loads its elements, runs its block and stores the result.", &terms);
    rw.erase_op(op);
    Ok(())
}

impl Flavour {
    /// Returns the induction variables, and leaves the rewriter inside the loops.
    fn build_loops(self, rw: &mut Rewriter, extents: &[Mixed]) -> List<Value> {
        let mut constants = IndexConstants::default();
        let scf_bounds =
            |&extent: &Mixed| [Mixed::Static(0), extent, Mixed::Static(1)].map(|number| constants.value(rw, number));
        let scf_bounds: List<_> = extents.iter().filter(|_| self == Flavour::Scf).map(scf_bounds).collect();
        let build_loop = |(depth, extent): (usize, &Mixed)| {
            let (iv, body): (Value, InsertionPoint) = match (scf_bounds.get(depth), *extent) {
                (Some(&[lower, upper, step]), _) => scf::build_for(rw, lower, upper, step),
                (None, Mixed::Static(size)) => {
                    affine::build_for(rw, AppliedMap::constant(0), AppliedMap::constant(size), 1)
                }
                (None, Mixed::Dynamic(size)) => {
                    affine::build_for(rw, AppliedMap::constant(0), AppliedMap::identity(&[size]).simplified(rw), 1)
                }
            };
            rw.suggest_name(iv, &iv_name(depth));
            rw.set_insertion_point(body);
            iv
        };
        extents.iter().enumerate().map(build_loop).collect()
    }

    fn load(self, rw: &mut Rewriter, buffer: Value, at: AppliedMap) -> Value {
        if self == Flavour::Affine {
            return affine::load(rw, buffer, at.simplified(rw).in_order_of_use());
        }
        let indices = affine::apply_each(rw, &at);
        memref::load(rw, buffer, &indices)
    }

    fn store(self, rw: &mut Rewriter, element: Value, buffer: Value, at: AppliedMap) {
        if self == Flavour::Affine {
            return affine::store(rw, element, buffer, at.simplified(rw).in_order_of_use());
        }
        let indices = affine::apply_each(rw, &at);
        memref::store(rw, element, buffer, &indices);
    }
}
