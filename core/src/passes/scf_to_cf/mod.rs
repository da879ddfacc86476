//! `convert-scf-to-cf`: turns loops and conditionals into blocks and branches.

mod parallel;

pub(crate) use parallel::LOWER_PARALLEL;

use crate::diagnostic::Diagnostic;
use crate::dialects::cf::edges::Edge;
use crate::dialects::{arith, cf, scf};
use crate::interpret::IntPredicate;
use crate::ir::{Block, InsertionPoint, Ir, List, NewOp, Op, Value};
use crate::rewrite::conversion::cannot_lower;
use crate::rewrite::{Match, Pass, Pattern, Rewriter, Term};

pub(crate) static PASS: Pass = Pass {
    name: "convert-scf-to-cf",
    group: "Down",
    summary: "Turns `scf` loops and conditionals into blocks and branches, as a processor has them. \
              Afterwards a loop is only a branch that leads back.",
    run: |rw, _| lower_all(rw),
    patterns_for: |ir, op| pattern_for(ir, op).into_iter().collect(),
    why_idle: |_| "There is no `scf` op to lower. `lower-affine` and `convert-linalg-to-loops` make them.".into(),
    ..Pass::DEFAULT
};

pub(super) fn lower_all(rw: &mut Rewriter) -> Result<(), Diagnostic> {
    for op in rw.targets() {
        if let Some(pattern) = pattern_for(rw, op).filter(|_| rw.is(op, &scf::PARALLEL) || rw.is(op, &scf::FORALL)) {
            _ = rw.apply(pattern, op);
        }
    }
    // An op can be lowered only once the op around it is. Neighbours go last one first: a step moves all that follows
    // its op in the block, and in this order nothing is moved again and again.
    let mut pending = rw.roots();
    while let Some(op) = pending.pop() {
        pending.extend(rw.children(op).filter(|&inner| !rw.regions(inner).is_empty()));
        if let Some(pattern) = pattern_for(rw, op) {
            rw.check_growth(op, 0)?;
            rw.apply(pattern, op).map_err(|why| cannot_lower(rw, op, &why))?;
        }
    }
    Ok(())
}

pub(super) fn pattern_for(ir: &Ir, op: Op) -> Option<&'static Pattern> {
    let patterns = [
        (&scf::FOR, &LOWER_FOR),
        (&scf::IF, &LOWER_IF),
        (&scf::WHILE, &LOWER_WHILE),
        (&scf::PARALLEL, &LOWER_PARALLEL),
        (&scf::FORALL, &super::forall_to_for::LOWER_FORALL),
        (&scf::INDEX_SWITCH, &LOWER_SWITCH),
        (&scf::EXECUTE_REGION, &LOWER_REGION),
    ];
    patterns.into_iter().find(|&(def, _)| ir.is(op, def)).map(|(_, pattern)| pattern)
}

/// The op's block, if others may stand beside it.
fn home(ir: &Ir, op: Op) -> Result<Block, String> {
    let (block, parent) = ir.block_of(op).zip(ir.parent(op)).ok_or("it stands in no block")?;
    let advice = match ir.info(parent).dialect() {
        _ if scf::may_branch_in(ir, parent) => return Ok(block),
        "affine" => "`lower-affine` must run first",
        "linalg" => "`convert-linalg-to-loops` must run first",
        "scf" => "that must be lowered first",
        "tensor" => "`one-shot-bufferize` must run first",
        _ => "it must stand in a function",
    };
    Err(format!("the `{}` around it may have only one block; {advice}", ir.op_name(parent)))
}

/// A block after `previous` whose arguments take the place, and the names, of these values.
fn block_for(rw: &mut Rewriter, op: Op, previous: Block, values: &[Value]) -> (Block, List<Value>) {
    let block = rw.create_block_after(previous, &rw.types(values), op);
    let arguments = rw.arguments(block);
    arguments.iter().zip(values).for_each(|(&heir, &old)| rw.inherit_name(heir, old));
    (block, arguments)
}

/// Moves the ops of a region's block to the end of another, but for its terminator. `end_with` gets what that yielded, and
/// creates the branch that takes its place.
fn fill(
    rw: &mut Rewriter,
    block: Block,
    from: Block,
    arguments: &[Value],
    end_with: impl FnOnce(&mut Rewriter, List<Value>) -> Op,
) {
    rw.arguments(from).into_iter().zip(arguments).for_each(|(old, &new)| rw.replace_all_uses(old, new));
    rw.hand_over(rw.first_op(from), block);
    let end = rw.last_op(block).expect("a verified block has a terminator");
    let yielded = rw.operands(end).into();
    rw.erase_op(end);
    let branch = end_with(rw, yielded);
    rw.note_heir(end, branch);
}

fn jump(rw: &mut Rewriter, from: Block, to: Block, arguments: &[Value]) -> Op {
    let new = NewOp { successors: List::from_slice(&[to]), ..NewOp::new(&cf::BR).operands(arguments) };
    rw.at(InsertionPoint::End(from), |rw| rw.create(new))
}

/// Only the first way takes arguments.
fn branch(rw: &mut Rewriter, from: Block, condition: Value, ways: [Block; 2], arguments: &[Value]) -> Op {
    let new = NewOp::new(&cf::COND_BR).segment(&[condition]).segment(arguments).segment(&[]);
    rw.at(InsertionPoint::End(from), |rw| rw.create(NewOp { successors: List::from_slice(&ways), ..new }))
}

static LOWER_FOR: Pattern = Pattern::new(
    "LowerFor",
    "Turns a loop into a block that tests the induction variable, and a body that branches back to it.",
    lower_for,
);

fn lower_for(rw: &mut Rewriter, op: Op) -> Match {
    let before = home(rw, op)?;
    let old_body = rw.body(op).ok_or("it has no body")?;
    let [lower, upper, step] = [0, 1, 2].map(|index| rw.operand(op, index));
    let after = rw.split_block_after(op, &[]);
    let (header, carried) = block_for(rw, op, before, &rw.arguments(old_body));
    let body = rw.create_block_after(header, &[], op);
    let iv = carried[0];
    jump(rw, before, header, &[&[lower], rw.segment(op, 3)].concat());

    rw.set_insertion_point(InsertionPoint::End(header));
    let goes_on = arith::compare_integers(
        rw,
        if scf::is_unsigned(rw, op) { IntPredicate::Ult } else { IntPredicate::Slt },
        iv,
        upper,
    );
    branch(rw, header, goes_on, [body, after], &[]);

    let mut next = iv;
    fill(rw, body, old_body, &carried, |rw, mut handed_on| {
        rw.set_insertion_point(InsertionPoint::End(body));
        next = arith::apply(rw, &arith::ADDI, &[iv, step]);
        if may_wrap(rw, op) {
            let room = arith::apply(rw, &arith::SUBI, &[upper, iv]);
            let fits = arith::compare_integers(rw, IntPredicate::Ult, step, room);
            next = rw.value(NewOp::new(&arith::SELECT).operands(&[fits, next, upper]).result(rw.ty(next)));
        }
        handed_on.insert(0, next);
        jump(rw, body, header, &handed_on)
    });
    rw.explain(
        "The loop becomes two blocks. The first takes {} as an argument, and tests it against {}; \
         the second does the work, and branches back with {}.",
        &[iv.into(), upper.into(), next.into()],
    );
    rw.replace_op(op, &carried[1..]);
    Ok(())
}

/// Whether the last step may take the induction variable past its type's largest value, so that the loop would start over.
fn may_wrap(ir: &Ir, op: Op) -> bool {
    let bits = ir.integer_bits(ir.operand_type(op, 0)).unwrap_or(64);
    let largest = (1_i128 << if scf::is_unsigned(ir, op) { bits } else { bits - 1 }) - 1;
    let constant = |slot| ir.constant_int(ir.operand(op, slot)).map(|value| scf::magnitude(ir, op, value));
    match [0, 1, 2].map(constant) {
        [_, _, Some(1)] => false,
        [_, Some(upper), Some(step)] => upper - 1 + step > largest,
        // No run lasts for so many iterations.
        [Some(lower), None, Some(step @ 1..)] => (largest - lower) / step < 1 << 50,
        _ => true,
    }
}

static LOWER_IF: Pattern = Pattern::new(
    "LowerIf",
    "Turns a conditional into a branch to one of two blocks, which meet again in a third.",
    lower_if,
);

fn lower_if(rw: &mut Rewriter, op: Op) -> Match {
    let before = home(rw, op)?;
    let results = rw.results(op);
    let condition = rw.operand(op, 0);
    let after = rw.split_block_after(op, &rw.types(&results));
    let mut ways = [after; 2];
    let mut previous = before;
    for (way, old) in rw.blocks_in(op).collect::<List<_>>().into_iter().enumerate() {
        ways[way] = rw.create_block_after(previous, &[], op);
        previous = ways[way];
        fill(rw, previous, old, &[], |rw, yielded| jump(rw, previous, after, &yielded));
    }
    branch(rw, before, condition, ways, &[]);
    let merged = rw.arguments(after);
    merged.iter().zip(results).for_each(|(&heir, old)| rw.inherit_name(heir, old));
    match merged.first() {
        None => rw.explain(
            "A branch on {} now picks the block to run, and both ways meet again after it.",
            &[condition.into()],
        ),
        Some(&first) => rw.explain(
            "A branch on {} now picks the block to run. Both ways meet in a block that takes {} as an argument.",
            &[condition.into(), first.into()],
        ),
    }
    rw.replace_op(op, &merged);
    Ok(())
}

static LOWER_SWITCH: Pattern = Pattern::new(
    "LowerSwitch",
    "Turns a switch into a `cf.switch` to a block for each case, which meet again in another.",
    |rw, op| {
        let before = home(rw, op)?;
        let results = rw.results(op);
        let flag = arith::convert(rw, &arith::INDEX_CAST, rw.operand(op, 0), rw.integer_type(64));
        let after = rw.split_block_after(op, &rw.types(&results));
        let mut ways = Vec::new();
        for old in rw.blocks_in(op).collect::<Vec<_>>() {
            let to = rw.create_block_after(ways.last().map_or(before, |way: &Edge| way.to), &[], op);
            fill(rw, to, old, &[], |rw, yielded| jump(rw, to, after, &yielded));
            ways.push(Edge { to, passed: List::new() });
        }
        let switch = cf::switch::describe(rw, &cf::SWITCH, (flag, rw.ty(flag)), rw.integers(op, scf::CASES), &ways);
        rw.at(InsertionPoint::End(before), |rw| rw.create(switch));
        let merged = rw.arguments(after);
        merged.iter().zip(results).for_each(|(&heir, old)| rw.inherit_name(heir, old));
        rw.explain(
            "A `cf.switch` on {} now picks one of {}, and all meet again after it.",
            &[flag.into(), Term::Count(ways.len(), "block")],
        );
        rw.replace_op(op, &merged);
        Ok(())
    },
);

static LOWER_REGION: Pattern =
    Pattern::new("LowerRegion", "Puts the blocks of an `scf.execute_region` among those around it.", |rw, op| {
        home(rw, op)?;
        rw.explain(
            "The blocks of this {} join those around it, and each yield becomes a jump to what follows.",
            &[op.into()],
        );
        scf::inline_blocks(rw, op);
        Ok(())
    });

static LOWER_WHILE: Pattern = Pattern::new(
    "LowerWhile",
    "Turns the two regions of an `scf.while` into two blocks that branch to each other.",
    lower_while,
);

fn lower_while(rw: &mut Rewriter, op: Op) -> Match {
    let before = home(rw, op)?;
    let [old_test, old_body] = rw.blocks_in(op).collect::<List<_>>()[..] else {
        return Err("it lacks a region".into());
    };
    let after = rw.split_block_after(op, &[]);
    let (test, tested) = block_for(rw, op, before, &rw.arguments(old_test));
    let (body, received) = block_for(rw, op, test, &rw.arguments(old_body));
    jump(rw, before, test, &List::from_slice(rw.operands(op)));
    let mut decided = List::new();
    fill(rw, test, old_test, &tested, |rw, yielded| {
        decided = yielded;
        branch(rw, test, decided[0], [body, after], &decided[1..])
    });
    fill(rw, body, old_body, &received, |rw, yielded| jump(rw, body, test, &yielded));
    rw.explain(
        "Each region becomes a block. The first branches on {}, and the second leads back to it.",
        &[decided[0].into()],
    );
    rw.replace_op(op, &decided[1..]);
    Ok(())
}
