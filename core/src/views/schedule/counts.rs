//! Exact counts for one run of `main`. They come from the loops' trip counts, so they serve for runs of any length.

use rustc_hash::FxHashMap;

use crate::analysis::loops::trip_count;
use crate::dialects::{bufferization, memref, vector};
use crate::interpret::{self, Datum, ScalarOp, Watcher, scalar_bytes};
use crate::ir::symbols::SymbolTable;
use crate::ir::{Ir, Op, Traits, Type, Value, element_count};
use crate::limits;
use crate::passes::vector_contraction::EXPAND_CONTRACTION;
use crate::rewrite::Rewriter;
use crate::tablegen::ods::OwnOp;

/// What one execution of an op adds to a count, without the ops inside it. `None` if that is not known.
type Weight = fn(&Ir, Op) -> Option<u64>;

/// Where branches or trip counts depend on the run, the interpreter counts instead, within its limit.
pub(super) fn float_operations(mut ir: Ir) -> Option<u64> {
    let mut rw = Rewriter::new(&mut ir, None);
    for op in rw.targets_where(|op| is_contraction(&rw, op)) {
        _ = rw.apply(&EXPAND_CONTRACTION, op);
    }
    total(&ir, flops).or_else(|| {
        ir.all_ops().into_iter().try_for_each(|op| flops(&ir, op).map(drop))?;
        let mut counter = FlopCounter { ir: &ir, count: 0 };
        let run = interpret::run(&ir, limits::MEASURED_RUN_STEPS, Some(&mut counter));
        run.trap.is_none().then_some(counter.count)
    })
}

pub(super) fn allocated_bytes(ir: &Ir) -> Option<u64> {
    total(ir, |ir, op| {
        if ir.is(op, &memref::ALLOC) || ir.is(op, &bufferization::CLONE) {
            let ty = ir.result_type(op);
            return lanes(ir, ty)?.checked_mul(lanes(ir, ir.element(ty))? * scalar_bytes(ir, ty));
        }
        // The size that `malloc` is given is a value of the run.
        let callee = ir.used_symbol(op).filter(|_| ir.has(op, Traits::CALL));
        (!["malloc", "aligned_alloc"].iter().any(|name| callee == Some(ir.name(name)))).then_some(0)
    })
}

/// The interpreter takes at least so many steps.
pub(super) fn executed_ops(ir: &Ir) -> Option<u64> {
    total(ir, |_, _| Some(1))
}

fn is_contraction(ir: &Ir, op: Op) -> bool {
    [&vector::CONTRACT, &vector::OUTER_PRODUCT, &vector::MULTI_REDUCTION].iter().any(|def| ir.is(op, def))
}

fn flops(ir: &Ir, op: Op) -> Option<u64> {
    use ScalarOp::*;
    if is_contraction(ir, op) || OwnOp::of(ir.info(op)).is_some() {
        return None;
    }
    let is_reduction = ir.is(op, &vector::REDUCTION) || ir.op_name(op).starts_with("llvm.intr.vector.reduce.");
    match ir.scalar_op(op) {
        Some(Fma) => lanes(ir, ir.result_type(op))?.checked_mul(2),
        Some(AddF | SubF | MulF | DivF | Sqrt | Rsqrt | PowI | MaximumF | MinimumF | MaxNumF | MinNumF | Math(_)) => {
            lanes(ir, ir.result_type(op))
        }
        // One fewer than it has numbers, with any accumulator.
        None if is_reduction && ir.is_float(ir.result_type(op)) => {
            let numbers: Option<u64> = ir.operands(op).iter().map(|&operand| lanes(ir, ir.ty(operand))).sum();
            Some(numbers?.saturating_sub(1))
        }
        _ => Some(0),
    }
}

fn lanes(ir: &Ir, ty: Type) -> Option<u64> {
    match ir.shape(ty) {
        Some(shape) if shape.iter().all(|&size| size >= 0) => element_count(shape)?.try_into().ok(),
        _ => ir.is_scalar(ty).then_some(1),
    }
}

fn total(ir: &Ir, weight: Weight) -> Option<u64> {
    let (main, _) = ir.runnable_entry().ok()?;
    let mut tally = Tally { ir, weight, symbols: SymbolTable::new(ir), of_functions: FxHashMap::default() };
    for function in tally.symbols.used_first(ir, &[main]).into_iter().flatten() {
        if let Some(count) = tally.inside(function, Some(1)) {
            tally.of_functions.insert(function, count);
        }
    }
    tally.of_functions.get(&main).copied()
}

struct Tally<'a> {
    ir: &'a Ir,
    weight: Weight,
    symbols: SymbolTable,
    /// Callees are counted first. A function that is recursive has no entry.
    of_functions: FxHashMap<Op, u64>,
}

impl Tally<'_> {
    fn of_op(&self, op: Op) -> Option<u64> {
        let ir = self.ir;
        let within = match ir.has(op, Traits::CALL) {
            true => *self.of_functions.get(&self.symbols.target(ir, op)?)?,
            false => self.inside(op, if ir.is_loop(op) { trip_count(ir, op) } else { None })?,
        };
        within.checked_add((self.weight)(ir, op)?)
    }

    /// How often the regions run does not matter if they hold nothing that counts.
    fn inside(&self, op: Op, times: Option<u64>) -> Option<u64> {
        match self.ir.children(op).try_fold(0_u64, |sum, child| sum.checked_add(self.of_op(child)?))? {
            0 => Some(0),
            once => once.checked_mul(times.filter(|_| self.ir.blocks_in(op).count() == 1)?),
        }
    }
}

struct FlopCounter<'a> {
    ir: &'a Ir,
    count: u64,
}

impl Watcher for FlopCounter<'_> {
    /// An op that counts has one result.
    fn on_value(&mut self, value: Value, _: &Datum, _: Option<Op>) {
        self.count += self.ir.producer(value).and_then(|op| flops(self.ir, op)).unwrap_or(0);
    }
}
