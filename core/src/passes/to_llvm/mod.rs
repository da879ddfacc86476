//! `convert-to-llvm`: a full conversion to the LLVM dialect, in which types change too.
//!
//! `llvm::lowered_type` says what each type becomes. Functions and blocks go first, and then each op in turn.

mod allocation;
mod arithmetic;
mod descriptor;
mod functions;
mod globals;
pub(super) mod library;
mod memrefs;
mod positions;
mod print;
mod rows;
mod transfers;
mod vectors;

pub(crate) use memrefs::EXPAND_COPY;

use super::scf_to_cf;
use crate::diagnostic::Diagnostic;
use crate::dialects::{builtin, cf, func, llvm, memref, toy, vector};
use crate::ir::{Ir, List, Op, Traits, Type, Value, element_count};
use crate::limits;
use crate::rewrite::conversion::{Conversion, Legality, cannot_lower, converted, replace_converted};
use crate::rewrite::opaque::blocked_by;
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
    patterns_for: |ir, op| pattern_for(ir, op).into_iter().collect(),
    why_idle: |_| "Everything is in the LLVM dialect already.".into(),
    ..Pass::DEFAULT
};

/// Fails at the first op that another pass must lower, apart from those that the caller will.
pub(super) fn refuse_unready(ir: &Rewriter, is_handled: fn(&Ir, Op) -> bool) -> Result<(), Diagnostic> {
    // Earlier passes make work for later ones, so the advice starts with the earliest.
    let advice = [
        ("toy", "`toy-to-affine` or `toy-to-linalg` must run first"),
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
            return Err(cannot_lower(ir, op, if is_last { "`toy-to-llvm` must run first" } else { advice }));
        }
    }
    for op in ops {
        let signature = if ir.has(op, Traits::FUNCTION) { ir.function_signature(op) } else { Default::default() };
        let mut types = ir.owned_values(op).map(|value| ir.ty(value)).chain([signature.0, signature.1].concat());
        if let Some(ty) = types.find(|&ty| llvm::lowered_type(ir, ty).is_none()) {
            return Err(cannot_lower(ir, op, &format!("LLVM has nothing like its type `{}`", ir.format_type(ty))));
        }
    }
    Ok(())
}

/// All that is left once Toy, linalg and affine ops are gone.
pub(super) fn lower_all(rw: &mut Rewriter) -> Result<(), Diagnostic> {
    for op in rw.targets() {
        if rw.is(op, &memref::COPY) {
            rw.check_growth(op, 0)?;
            _ = rw.apply(&memrefs::EXPAND_COPY, op);
        }
    }
    scf_to_cf::lower_all(rw)?;
    functions::lower_signatures(rw)?;
    let legality = |ir: &Ir, op| match llvm::is_llvm(ir, op) || ir.is(op, &builtin::MODULE) {
        true => Legality::Legal,
        false => Legality::Illegal,
    };
    Conversion { legality: &legality, patterns_for: &PASS.patterns_for }.apply_full(rw)
}

fn pattern_for(ir: &Ir, op: Op) -> Option<&'static Pattern> {
    let patterns = [
        (&func::FUNC, &functions::LOWER_FUNCTION),
        (&llvm::FUNC, &functions::LOWER_BLOCK_ARGUMENTS),
        (&cf::BR, &functions::LOWER_BRANCH),
        (&cf::COND_BR, &functions::LOWER_BRANCH),
        (&builtin::UNREALIZED_CAST, &LOWER_CAST),
        (&memref::CAST, &LOWER_CAST),
        (&memref::ALLOC, &allocation::LOWER_ALLOC),
        (&memref::ALLOCA, &allocation::LOWER_ALLOCA),
        (&memref::DEALLOC, &allocation::LOWER_DEALLOC),
        (&memref::GLOBAL, &globals::LOWER_GLOBAL),
        (&memref::GET_GLOBAL, &globals::LOWER_GLOBAL),
        (&memref::LOAD, &memrefs::LOWER_LOAD),
        (&memref::STORE, &memrefs::LOWER_STORE),
        (&memref::COPY, &memrefs::EXPAND_COPY),
        (&memref::DIM, &memrefs::LOWER_DIM),
        (&memref::SUBVIEW, &memrefs::LOWER_SUBVIEW),
        (&vector::TYPE_CAST, &memrefs::LOWER_TYPE_CAST),
        (&vector::TRANSFER_READ, &transfers::LOWER_TRANSFER),
        (&vector::TRANSFER_WRITE, &transfers::LOWER_TRANSFER),
        (&vector::BROADCAST, &vectors::LOWER_REARRANGEMENT),
        (&vector::SHAPE_CAST, &vectors::LOWER_REARRANGEMENT),
        (&vector::TRANSPOSE, &vectors::LOWER_REARRANGEMENT),
        (&vector::REDUCTION, &vectors::LOWER_REDUCTION),
        (&vector::CREATE_MASK, &vectors::LOWER_MASK),
        (&vector::CONSTANT_MASK, &vectors::LOWER_MASK),
        (&vector::EXTRACT, &positions::LOWER_EXTRACT),
        (&vector::INSERT, &positions::LOWER_INSERT),
        (&vector::PRINT, &print::LOWER_PRINT),
    ];
    let listed = patterns.into_iter().find(|&(def, _)| ir.is(op, def)).map(|(_, pattern)| pattern);
    listed.or_else(|| arithmetic::pattern_for(ir, op))
}

fn lowered_type(ir: &Ir, ty: Type) -> Type {
    llvm::lowered_type(ir, ty).expect("a pattern first asks `require_lowerable`")
}

/// The value under its lowered type.
fn lowered(rw: &mut Rewriter, value: Value) -> Value {
    converted(rw, value, lowered_type(rw, rw.ty(value)))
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
    types.try_for_each(|ty| {
        require(llvm::lowered_type(ir, ty).is_some(), "LLVM has nothing like one of its types")?;
        require_room(ir.shape(ty).filter(|_| ir.is_vector(ty)).map_or(1, rows::count))
    })
}

/// As [`require_lowerable`], for a pattern that may write out each lane of a vector of this type.
fn require_lanewise(ir: &Ir, op: Op, ty: Type) -> Match {
    require_lowerable(ir, op)?;
    require_room(ir.shape(ty).and_then(element_count).unwrap_or(1))
}

fn require_room(pieces: i64) -> Match {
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
