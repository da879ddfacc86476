//! `convert-to-llvm`: a full conversion to the LLVM dialect, in which types change too.
//!
//! `llvm::lowered_type` says what each type becomes. Functions and blocks go first, and then each op in turn.

mod allocation;
mod arithmetic;
mod branches;
pub(crate) mod by_dialect;
mod copy;
mod descriptor;
mod functions;
mod globals;
pub(super) mod library;
mod memrefs;
mod positions;
mod print;
mod rows;
mod transfers;
mod unranked;
mod vectors;
mod views;

pub(crate) use copy::EXPAND_COPY;

use super::road;
use super::vector_contraction::EXPAND_CONTRACTION;
use super::{lower_affine, math_calls, scf_to_cf, strided_metadata};
use crate::diagnostic::Diagnostic;
use crate::dialects::{affine, builtin, cf, func, llvm, math, memref, toy, vector};
use crate::ir::{Ir, List, Op, OpDef, Traits, Type, Value, element_count};
use crate::limits;
use crate::rewrite::conversion::{Conversion, Legality, cannot_lower, converted_once, replace_converted};
use crate::rewrite::opaque::blocked_by;
use crate::rewrite::simplify::ERASE_UNREACHABLE_BLOCKS;
use crate::rewrite::{Match, Pass, Pattern, Rewriter, Unit, require};

pub(super) static PASS: Pass = Pass {
    name: "convert-to-llvm",
    group: "Down",
    summary: "Turns functions, branches, arithmetic, memrefs and vectors into the LLVM dialect. An index becomes an `i64`, \
              and a memref a struct of pointers, sizes and strides.",
    unit: Unit::Module,
    run: |rw, _| {
        refuse_unready(rw, |_, _| false)?;
        library::free_names(rw);
        lower_all(rw)
    },
    patterns_for: |ir, op| expansion_for(ir, op).or_else(|| pattern_for(ir, op)).into_iter().collect(),
    why_idle: |_| "Everything is in the LLVM dialect already.".into(),
    ..Pass::DEFAULT
};

/// Fails at the first op that another pass must lower, apart from those that the caller will.
pub(super) fn refuse_unready(ir: &Rewriter, is_handled: fn(&Ir, Op) -> bool) -> Result<(), Diagnostic> {
    // Earlier passes make work for later ones, so the advice starts with the earliest.
    let advice = [
        ("toy", "`toy-to-affine` or `toy-to-linalg` must run first"),
        ("tensor", "`one-shot-bufferize` must run first"),
        ("linalg", "`convert-linalg-to-loops` must run first"),
        ("affine", "`lower-affine` and `convert-scf-to-cf` must run first"),
        ("scf", "`convert-scf-to-cf` must run first"),
    ];
    let ops = ir.targets();
    if let Some(&op) = ops.iter().find(|&&op| ir.is_opaque(op)) {
        return Err(blocked_by(ir, op));
    }
    for (dialect, advice) in advice {
        let unready = ops.iter().copied().filter(|&op| ir.info(op).dialect() == dialect && !is_handled(ir, op));
        if let Some(op) = unready.min_by_key(|&op| ir.has(op, Traits::FUNCTION)) {
            let is_last = ir.is(op, &toy::PRINT) && ir.is_memref(ir.operand_type(op, 0));
            let error = cannot_lower(ir, op, if is_last { "`toy-to-llvm` must run first" } else { advice });
            return Err(road::with_advice(ir, error));
        }
    }
    for op in ops {
        let signature = if ir.has(op, Traits::FUNCTION) { ir.function_signature(op) } else { Default::default() };
        let mut types = ir.owned_values(op).map(|value| ir.ty(value)).chain([signature.0, signature.1].concat());
        if let Some(ty) = types.find(|&ty| llvm::lowered_type(ir, ty).is_none()) {
            let error = cannot_lower(ir, op, &format!("LLVM has nothing like its type `{}`", ir.format_type(ty)));
            return Err(if ir.is_tensor(ty) { road::with_advice(ir, error) } else { error });
        }
    }
    Ok(())
}

/// All that is left once Toy, linalg and affine ops are gone.
pub(super) fn lower_all(rw: &mut Rewriter) -> Result<(), Diagnostic> {
    for op in rw.targets() {
        if let Some(pattern) = expansion_for(rw, op) {
            rw.check_growth(op, 0)?;
            rw.apply(pattern, op).map_err(|why| cannot_lower(rw, op, &why))?;
        }
    }
    lower_affine::lower(rw, rw.targets_where(|op| rw.is(op, &affine::APPLY)))?;
    scf_to_cf::lower_all(rw)?;
    // A block that is never reached may define a value in terms of itself, which no pattern is ready for.
    rw.targets_where(|op| rw.has(op, Traits::FUNCTION))
        .into_iter()
        .for_each(|op| _ = rw.apply(&ERASE_UNREACHABLE_BLOCKS, op));
    let declined = [functions::lower_symbols(rw, |_| true)?, branches::lower_blocks(rw)?].concat();
    if let Some((op, why)) = declined.first() {
        return Err(cannot_lower(rw, *op, why));
    }
    let legality = |ir: &Ir, op| match llvm::is_llvm(ir, op) || ir.is(op, &builtin::MODULE) {
        true => Legality::Legal,
        false => Legality::Illegal,
    };
    Conversion { legality: &legality, patterns_for: &PASS.patterns_for }.apply_full(rw)
}

/// For an op that becomes loops, affine maps or functions, which must be there before those are lowered.
fn expansion_for(ir: &Ir, op: Op) -> Option<&'static Pattern> {
    match ir.info(op) {
        kind if kind == &memref::COPY => copy::is_ranked(ir, op).then_some(&EXPAND_COPY),
        kind if kind == &memref::COLLAPSE_SHAPE || kind == &memref::EXPAND_SHAPE => {
            Some(&strided_metadata::EXPAND_VIEW)
        }
        kind if kind == &math::IPOWI => Some(&math_calls::OUTLINE_POWER),
        _ => None,
    }
}

fn pattern_for(ir: &Ir, op: Op) -> Option<&'static Pattern> {
    if ir.interfaces(op).rearrangement.is_some() {
        return Some(&vectors::LOWER_REARRANGEMENT);
    }
    let kind = ir.info(op);
    arithmetic::pattern_for(ir, op)
        .or_else(|| PATTERNS.iter().find(|&&(def, _)| kind == def).map(|&(_, pattern)| pattern))
}

static PATTERNS: &[(&OpDef, &Pattern)] = &[
    (&func::FUNC, &functions::LOWER_FUNCTION),
    (&llvm::FUNC, &branches::LOWER_BLOCK_ARGUMENTS),
    (&cf::BR, &branches::LOWER_BRANCH),
    (&cf::COND_BR, &branches::LOWER_BRANCH),
    (&cf::SWITCH, &branches::LOWER_BRANCH),
    (&cf::ASSERT, &branches::LOWER_ASSERTION),
    (&builtin::UNREALIZED_CAST, &LOWER_CAST),
    (&memref::LOAD, &memrefs::LOWER_LOAD),
    (&memref::STORE, &memrefs::LOWER_STORE),
    (&memref::CAST, &unranked::LOWER_MEMREF_CAST),
    (&memref::ASSUME_ALIGNMENT, &LOWER_CAST),
    (&memref::ALLOC, &allocation::LOWER_ALLOC),
    (&memref::ALLOCA, &allocation::LOWER_ALLOCA),
    (&memref::DEALLOC, &allocation::LOWER_DEALLOC),
    (&memref::GLOBAL, &globals::LOWER_GLOBAL),
    (&memref::GET_GLOBAL, &globals::LOWER_GLOBAL),
    (&memref::COPY, &copy::LOWER_COPY),
    (&memref::DIM, &memrefs::LOWER_DIM),
    (&memref::RANK, &unranked::LOWER_RANK),
    (&memref::SUBVIEW, &views::LOWER_SUBVIEW),
    (&memref::REINTERPRET_CAST, &views::LOWER_REINTERPRET_CAST),
    (&memref::EXTRACT_STRIDED_METADATA, &views::LOWER_METADATA),
    (&memref::EXTRACT_ALIGNED_POINTER, &views::LOWER_ALIGNED_POINTER),
    (&vector::TYPE_CAST, &views::LOWER_TYPE_CAST),
    (&vector::TRANSFER_READ, &transfers::LOWER_TRANSFER),
    (&vector::TRANSFER_WRITE, &transfers::LOWER_TRANSFER),
    (&vector::LOAD, &transfers::LOWER_TRANSFER),
    (&vector::STORE, &transfers::LOWER_TRANSFER),
    (&vector::MASKED_LOAD, &transfers::LOWER_TRANSFER),
    (&vector::MASKED_STORE, &transfers::LOWER_TRANSFER),
    (&vector::CONTRACT, &EXPAND_CONTRACTION),
    (&vector::OUTER_PRODUCT, &EXPAND_CONTRACTION),
    (&vector::MULTI_REDUCTION, &EXPAND_CONTRACTION),
    (&vector::REDUCTION, &vectors::LOWER_REDUCTION),
    (&vector::CREATE_MASK, &vectors::LOWER_MASK),
    (&vector::CONSTANT_MASK, &vectors::LOWER_MASK),
    (&vector::EXTRACT, &positions::LOWER_EXTRACT),
    (&vector::INSERT, &positions::LOWER_INSERT),
    (&vector::PRINT, &print::LOWER_PRINT),
];

fn lowered_type(ir: &Ir, ty: Type) -> Type {
    llvm::lowered_type(ir, ty).expect("a pattern first asks `require_lowerable`")
}

/// The value under its lowered type.
fn lowered(rw: &mut Rewriter, value: Value) -> Value {
    converted_once(rw, value, lowered_type(rw, rw.ty(value)))
}

fn lowered_all(rw: &mut Rewriter, values: &[Value]) -> List<Value> {
    values.iter().map(|&value| lowered(rw, value)).collect()
}

fn lowered_operands(rw: &mut Rewriter, op: Op) -> List<Value> {
    lowered_all(rw, &List::from_slice(rw.operands(op)))
}

/// Declines an op with a type that LLVM lacks, or with a vector of more rows than a pass may write out.
fn require_lowerable(ir: &Ir, op: Op) -> Match {
    let mut types = ir.operands(op).iter().copied().chain(ir.results(op)).map(|value| ir.ty(value));
    types.try_for_each(|ty| match llvm::lowered_type(ir, ty) {
        _ if ir.is_vector(ty) => require_room(ir.shape(ty).map_or(1, rows::count)),
        Some(_) => Ok(()),
        None => Err(format!("LLVM has nothing like its type `{}`", ir.format_type(ty)).into()),
    })
}

/// As [`require_lowerable`], for a pattern that may write out each lane of a vector of this type.
fn require_lanewise(ir: &Ir, op: Op, ty: Type) -> Match {
    require_lowerable(ir, op)?;
    require_room(ir.shape(ty).and_then(element_count).unwrap_or(1))
}

pub(super) fn require_room(pieces: i64) -> Match {
    const MOST_PIECES: i64 = limits::ADDED_OPS as i64 / 16;
    match pieces {
        ..=MOST_PIECES => Ok(()),
        _ => Err(format!("its vector would be taken apart past the limit of {MOST_PIECES} pieces").into()),
    }
}

static LOWER_CAST: Pattern =
    Pattern::new("LowerCastToNothing", "Drops a cast between two types that are the same in LLVM.", |rw, op| {
        require_lowerable(rw, op)?;
        let types = |values: &[Value]| values.iter().map(|&value| lowered_type(rw, rw.ty(value))).collect::<List<_>>();
        require(types(rw.operands(op)) == types(&rw.results(op)), "its types differ in LLVM too")?;
        let values = lowered_operands(rw, op);
        rw.explain(
            "Both types of this {} are one type in LLVM, so {} is simply {}.",
            &[op.into(), rw.result(op).into(), values[0].into()],
        );
        replace_converted(rw, op, &values);
        Ok(())
    });
