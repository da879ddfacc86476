//! The simplifications that hold for every dialect, as they rest on traits and interfaces alone.

use super::{Match, Pattern, Rewriter, Term, require};
use crate::ir::dominance::unreachable_blocks;
use crate::ir::{Block, Folded, Impact, InsertionPoint, Ir, List, LoopLike, NewOp, Op, Traits};
use rustc_hash::FxHashSet;

pub(crate) static ERASE_DEAD_OP: Pattern =
    Pattern::new("EraseDeadOp", "Removes an op that has no effect and whose results nothing uses.", erase_dead_op)
        .routine();

fn erase_dead_op(rw: &mut Rewriter, op: Op) -> Match {
    let results = rw.results(op);
    require(!results.iter().any(|&result| rw.is_used(result)), "its result is used")?;
    require(!rw.has(op, Traits::TERMINATOR), "its block needs it as a terminator")?;
    require(rw.parent(op).is_none_or(|parent| !rw.has(parent, Traits::COLLECTS)), "it says what its loop yields")?;
    require(!rw.has(op, Traits::SYMBOL), "a symbol is used by name, so only `symbol-dce` can tell")?;
    require(rw.impact(op) < Impact::Writes, "it may print, write to memory or call a function")?;
    let has_endless_loop = !rw.regions(op).is_empty() && rw.preorder(op, |_| true).any(|inner| is_endless(rw, inner));
    require(!has_endless_loop, "it may never end, and then nothing after it runs")?;
    match results.first() {
        Some(&result) => rw.explain("Nothing uses {}, and {} has no effect, so it goes.", &[result.into(), op.into()]),
        None => rw.explain("This {} has no result and no effect, so it goes.", &[op.into()]),
    }
    rw.erase_op(op);
    Ok(())
}

/// A conditional loop tests the first operand of the terminator of its first region.
fn is_endless(ir: &Ir, op: Op) -> bool {
    let condition = || ir.constant_int(*ir.operands(ir.last_op(ir.body(op)?)?).first()?);
    matches!(ir.interfaces(op).loop_like, Some(LoopLike::Conditional)) && condition().is_some_and(|holds| holds != 0)
}

pub(crate) static FOLD: Pattern =
    Pattern::new("Fold", "Replaces an op by a constant, or by a value that is there already.", fold);

fn fold(rw: &mut Rewriter, op: Op) -> Match {
    let folder = rw.info(op).fold.ok_or("this kind of op never folds")?;
    let folded = folder(rw, op).ok_or("its operands do not show what its result will be")?;
    replace_folded(rw, op, folded, None);
    Ok(())
}

/// `law` is the sentence of a fold that has a name of its own.
pub(super) fn replace_folded(rw: &mut Rewriter, op: Op, folded: Folded, law: Option<&str>) {
    let reason = law.map_or(op.into(), |law| Term::Text(rw.name(law)));
    let result = rw.result(op).into();
    let values = match folded {
        Folded::Values(values) => {
            let template = match law {
                Some(_) => "{} So the uses of {} now read {}.",
                None => "This {} yields a value that is there already, so the uses of {} now read {}.",
            };
            rw.explain(template, &[reason, result, values[0].into()]);
            values
        }
        Folded::Constant(def, attr) => {
            match law {
                Some(_) => rw.explain("{} So {} becomes the constant {}.", &[reason, result, Term::Attr(attr)]),
                None => rw.explain(
                    "This {} is known to yield {}, so {} becomes a constant.",
                    &[reason, Term::Attr(attr), result],
                ),
            }
            for source in List::from_slice(rw.operands(op)) {
                if let Some(constant) = rw.producer(source).filter(|&source| rw.has(source, Traits::CONSTANT)) {
                    rw.also_from(constant);
                }
            }
            List::from_slice(&[rw.value(NewOp::new(def).attr("value", attr).result(rw.result_type(op)))])
        }
        Folded::Poison(def) => {
            let template = if law.is_some() {
                "{} So {} becomes poison."
            } else {
                "This {} has no defined result, so {} becomes poison."
            };
            rw.explain(template, &[reason, result]);
            List::from_slice(&[rw.value(NewOp::new(def).result(rw.result_type(op)))])
        }
    };
    rw.replace_op(op, &values);
}

pub(crate) static MOVE_CONSTANT_RIGHT: Pattern = Pattern::new(
    "MoveConstantRight",
    "Puts the constant operand of a commutative op last, so that other patterns need look only there.",
    move_constant_right,
)
.routine();

fn move_constant_right(rw: &mut Rewriter, op: Op) -> Match {
    let &[left, right] = rw.operands(op) else { return Err("it does not have two operands".into()) };
    require(rw.constant(left).is_some(), "its first operand is not a constant")?;
    require(rw.constant(right).is_none(), "its second operand is a constant too")?;
    rw.explain("{} is commutative, so its constant {} moves to the right.", &[op.into(), left.into()]);
    rw.set_operands(op, &[right, left]);
    Ok(())
}

pub(crate) static HOIST_CONSTANT: Pattern = Pattern::new(
    "HoistConstant",
    "Moves a constant to the start of its function, where all can share it.",
    hoist_constant,
)
.routine();

/// The block at whose start the op's constants gather.
pub(crate) fn constant_home(ir: &Ir, op: Op) -> Option<Block> {
    let mut around = std::iter::once(op).chain(ir.ancestors(op));
    let outermost = around.find(|&op| ir.parent(op).is_some_and(|parent| ir.is_scope(parent)))?;
    ir.entry_block(ir.region_of(ir.block_of(outermost)?)?)
}

fn hoist_constant(rw: &mut Rewriter, op: Op) -> Match {
    let home = constant_home(rw, op).ok_or("it stands in no function")?;
    let follows_constants = rw.previous_op(op).is_none_or(|previous| rw.has(previous, Traits::CONSTANT));
    require(rw.block_of(op) != Some(home) || !follows_constants, "it stands among the leading constants already")?;
    move_constant(rw, op, home)
}

pub(crate) fn move_constant(rw: &mut Rewriter, op: Op, home: Block) -> Match {
    rw.explain("The constant {} moves to the start of its function.", &[rw.result(op).into()]);
    rw.move_op(op, InsertionPoint::Start(home));
    rw.forget_location(op);
    Ok(())
}

pub(crate) static MERGE_CONSTANT: Pattern =
    Pattern::new("MergeConstant", "Replaces a constant by an equal one at the start of its function.", |rw, op| {
        let home = constant_home(rw, op).ok_or("it stands in no function")?;
        let is_equal = |&other: &Op| {
            rw.kind(other) == rw.kind(op)
                && rw.attrs(other) == rw.attrs(op)
                && rw.result_type(other) == rw.result_type(op)
        };
        let leading =
            rw.block_ops(home).take_while(|&other| other != op && rw.has(other, Traits::CONSTANT)).find(is_equal);
        merge_constant(rw, op, leading.ok_or("no equal constant stands before it at the start of the function")?)
    })
    .routine();

pub(crate) fn merge_constant(rw: &mut Rewriter, op: Op, into: Op) -> Match {
    rw.explain(
        "{} is the same constant as {}, which takes over its uses.",
        &[rw.result(op).into(), rw.result(into).into()],
    );
    rw.merge_op(op, into);
    rw.forget_location(into);
    Ok(())
}

pub(crate) static ERASE_UNREACHABLE_BLOCKS: Pattern =
    Pattern::new("EraseUnreachableBlocks", "Removes the blocks that no path from the entry leads to.", |rw, op| {
        let blocks: Vec<_> = rw.regions(op).iter().flat_map(|&region| unreachable_blocks(rw, region)).collect();
        erase_blocks(rw, op, &blocks)
    });

pub(super) fn erase_blocks(rw: &mut Rewriter, owner: Op, unreachable: &[Block]) -> Match {
    require(!unreachable.is_empty(), "all its blocks can be reached")?;
    rw.explain("No branch leads to {} of this {}.", &[Term::Count(unreachable.len(), "block"), owner.into()]);
    unreachable.iter().for_each(|&block| rw.erase_block(block));
    Ok(())
}

/// A block that is never reached may use a value before its definition, or define one in terms of itself. No pattern
/// is ready for that, so a pass starts by erasing such blocks.
pub(crate) fn erase_circular_dead_code(rw: &mut Rewriter) {
    for function in rw.targets_where(|op| rw.has(op, Traits::FUNCTION)) {
        if rw.regions(function).iter().any(|&region| has_early_use(rw, &unreachable_blocks(rw, region))) {
            _ = rw.apply(&ERASE_UNREACHABLE_BLOCKS, function);
        }
    }
}

/// Whether these blocks use one of their values above its definition.
fn has_early_use(ir: &Ir, blocks: &[Block]) -> bool {
    let ops = || blocks.iter().flat_map(|&block| ir.block_ops(block));
    let mut awaited: FxHashSet<_> = ops().flat_map(|op| ir.results(op)).collect();
    for op in ops() {
        if ir.preorder(op, |_| true).flat_map(|inner| ir.operands(inner)).any(|operand| awaited.contains(operand)) {
            return true;
        }
        ir.results(op).iter().for_each(|result| _ = awaited.remove(result));
    }
    false
}
