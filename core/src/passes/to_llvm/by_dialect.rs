//! MLIR's own way down: a pass for each dialect. Each has some of the patterns of `convert-to-llvm`, and leaves casts
//! wherever a value crosses between what it has lowered and what it has not.

use rustc_hash::FxHashSet;

use super::{branches, functions, library, pattern_for};
use crate::diagnostic::Diagnostic;
use crate::dialects::{linalg, math, memref, vector};
use crate::ir::{Ir, Op, Traits};
use crate::passes::transfer_lowering;
use crate::rewrite::conversion::{Conversion, Legality, remark_on_declined};
use crate::rewrite::{OptionKind, Pass, PassOption, Pattern, Rewriter, Unit};

const INDEX_BITWIDTH: PassOption = PassOption {
    name: "index-bitwidth",
    summary: "The width of an index. It must be 64, or 0 for the same.",
    kind: OptionKind::Integer,
    default: "0",
    least: 0,
};

const ONE_DIALECT: Pass = Pass {
    group: GROUP,
    options: &[INDEX_BITWIDTH],
    check_options: |options| match options.integer(INDEX_BITWIDTH.name) {
        0 | 64 => Ok(()),
        bits => Err(format!("an index of {bits} bits is unsupported: in Toyground it has 64")),
    },
    ..Pass::DEFAULT
};

pub(crate) const GROUP: &str = "Down, a dialect at a time";

/// `prepare` does what must come before the ops are taken one by one.
macro_rules! dialect_pass {
    ($name:literal, $dialect:literal, $summary:literal, $prepare:expr, $family:expr) => {
        Pass {
            name: $name,
            summary: $summary,
            run: |rw, _| convert(rw, $dialect, $prepare),
            patterns_for: |ir, op| patterns_in(ir, op, $dialect),
            why_idle: |_| concat!("There is no `", $dialect, "` op that it takes.").into(),
            ..$family
        }
    };
}

pub(crate) static ARITH: Pass = dialect_pass!(
    "convert-arith-to-llvm",
    "arith",
    "Turns constants and arithmetic into LLVM's instructions. An index becomes an `i64`.",
    |_| Ok(Vec::new()),
    ONE_DIALECT
);

pub(crate) static MATH: Pass = dialect_pass!(
    "convert-math-to-llvm",
    "math",
    "Turns functions such as `math.exp` into LLVM's intrinsics. It leaves `math.erf` and `math.ipowi`, which have none.",
    |_| Ok(Vec::new()),
    Pass { options: &[], ..ONE_DIALECT }
);

pub(crate) static INDEX: Pass = dialect_pass!(
    "convert-index-to-llvm",
    "index",
    "Lowers the `index` dialect, which Toyground does not have. The type `index` is the business of each other pass.",
    |_| Ok(Vec::new()),
    ONE_DIALECT
);

pub(crate) static UB: Pass =
    dialect_pass!("convert-ub-to-llvm", "ub", "Turns `ub.poison` into LLVM's poison.", |_| Ok(Vec::new()), ONE_DIALECT);

pub(crate) static VECTOR: Pass = dialect_pass!(
    "convert-vector-to-llvm",
    "vector",
    "Turns vector ops into LLVM's, a row at a time. It leaves transfers of several dimensions and prints of whole \
     vectors to `convert-vector-to-scf`.",
    |rw| {
        library::free_names(rw);
        Ok(Vec::new())
    },
    Pass { options: &[], ..ONE_DIALECT }
);

pub(crate) static MEMREF: Pass = dialect_pass!(
    "finalize-memref-to-llvm",
    "memref",
    "Turns each memref into a descriptor, and each access into address arithmetic. It leaves subviews and reshapes \
     to `expand-strided-metadata`.",
    |rw| {
        library::free_names(rw);
        functions::lower_symbols(rw, |dialect| dialect == "memref")
    },
    Pass { unit: Unit::Module, ..ONE_DIALECT }
);

pub(crate) static FUNC: Pass = dialect_pass!(
    "convert-func-to-llvm",
    "func",
    "Turns functions, calls and returns into LLVM's. A memref is passed as the members of its descriptor.",
    |rw| {
        library::free_names(rw);
        functions::lower_symbols(rw, |dialect| dialect == "func")
    },
    Pass { unit: Unit::Module, ..ONE_DIALECT }
);

pub(crate) static CF: Pass = dialect_pass!(
    "convert-cf-to-llvm",
    "cf",
    "Turns branches and assertions into LLVM's, and gives the arguments of blocks their LLVM types.",
    branches::lower_blocks,
    Pass { unit: Unit::Module, ..ONE_DIALECT }
);

/// Whether MLIR's pass for the op's dialect takes it, or leaves it to another.
fn is_taken(ir: &Ir, op: Op) -> bool {
    let is_left = [&memref::SUBVIEW, &math::ERF, &vector::MULTI_REDUCTION].iter().any(|def| ir.is(op, def));
    !is_left && !transfer_lowering::needs_loops(ir, op)
}

fn patterns_in(ir: &Ir, op: Op, dialect: &str) -> Vec<&'static Pattern> {
    (ir.info(op).dialect() == dialect && is_taken(ir, op)).then(|| pattern_for(ir, op)).flatten().into_iter().collect()
}

type Declined = Vec<(Op, String)>;

fn convert(
    rw: &mut Rewriter,
    dialect: &str,
    prepare: fn(&mut Rewriter) -> Result<Declined, Diagnostic>,
) -> Result<(), Diagnostic> {
    let mut left = FxHashSet::default();
    for (op, why) in prepare(rw)? {
        remark_on_declined(rw, op, &why);
        left.insert(op);
    }
    let held = held_back(rw, dialect);
    if let Some(&(op, why)) = held.first() {
        remark_on_declined(rw, op, why);
    }
    left.extend(held.into_iter().map(|(op, _)| op));
    let legality = |ir: &Ir, op| match ir.info(op).dialect() == dialect && is_taken(ir, op) && !left.contains(&op) {
        true if pattern_for(ir, op).is_some() => Legality::Illegal,
        _ => Legality::Legal,
    };
    Conversion { legality: &legality, patterns_for: &|ir, op| patterns_in(ir, op, dialect) }.apply_where_possible(rw)
}

/// The ops that others rely on as they are. MLIR would lower them, and its verifier would then refuse those others.
fn held_back(rw: &Rewriter, dialect: &str) -> Vec<(Op, &'static str)> {
    let mut held = Vec::new();
    let mut indices = Vec::new();
    for op in rw.targets_where(|op| rw.has(op, Traits::SCOPED_OPERANDS) || rw.is_structured(op)) {
        if !rw.is_structured(op) {
            indices.extend(rw.operands(op).iter().copied().filter(|&operand| rw.is_index(rw.ty(operand))));
        } else if !rw.is(op, &linalg::GENERIC) {
            held.extend(
                rw.children(op).map(|inner| {
                    (inner, "it is part of a named linalg op, so `convert-linalg-to-loops` must run first")
                }),
            );
        }
    }
    let mut seen = FxHashSet::default();
    while let Some(value) = indices.pop() {
        let is_inner = |&op: &Op| rw.parent(op).is_some_and(|parent| !rw.is_scope(parent));
        if let Some(producer) = rw.producer(value).filter(is_inner).filter(|&op| seen.insert(op)) {
            held.push((
                producer,
                "an affine map could not take a cast of its result, so `lower-affine` must run first",
            ));
            indices.extend(rw.operands(producer));
        }
    }
    held.retain(|&(op, _)| rw.info(op).dialect() == dialect);
    held
}
