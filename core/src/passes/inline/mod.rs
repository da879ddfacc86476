//! `inline`: replaces calls by copies of their callees, through the call and function interfaces alone.

mod stack;

use super::canonicalize::DEFAULT_ROUNDS;
use super::symbol_dce::erase_dead_symbols;
use crate::diagnostic::Diagnostic;
use crate::ir::symbols::SymbolTable;
use crate::ir::{Block, InsertionPoint, Ir, List, NewOp, Op, Traits, Type, Value};
use crate::limits;
use crate::rewrite::{Match, Pass, Pattern, Rewriter, Term, greedy, require};
use rustc_hash::{FxHashMap, FxHashSet};
use stack::Frame;
use std::borrow::Cow;

pub(super) static PASS: Pass = Pass {
    name: "inline",
    summary: "Replaces each call by a copy of its callee's body, simplifies each function before and after, \
              and drops private functions that are no longer called.",
    run: |rw, _| run(rw),
    patterns_for: |ir, op| if ir.has(op, Traits::CALL) { vec![&INLINE_CALL] } else { Vec::new() },
    why_idle: |ir| match ir.all_ops().into_iter().any(|op| ir.has(op, Traits::CALL)) {
        true => "None of the calls can be inlined; a remark on each says why.".into(),
        false => "There is no call to inline, and nothing to simplify.".into(),
    },
    ..Pass::DEFAULT
};

/// Callees come first, so that what is copied has no calls left and is already simplified.
fn run(rw: &mut Rewriter) -> Result<(), Diagnostic> {
    let symbols = SymbolTable::new(rw);
    let functions = rw.targets_where(|op| rw.has(op, Traits::FUNCTION));
    let targets: FxHashSet<_> = functions.iter().copied().collect();
    let mut recursive = FxHashSet::default();
    let mut sizes = FxHashMap::default();
    for group in symbols.used_first(rw, &functions) {
        if group.len() > 1 || symbols.used_by(rw, group[0]).contains(&group[0]) {
            recursive.extend(group.iter().copied());
        }
        for function in group.into_iter().filter(|function| targets.contains(function)) {
            let mut frame = Frame { is_recursive: recursive.contains(&function), bytes: 0 };
            greedy::simplify(rw, function, DEFAULT_ROUNDS);
            let steps_before = rw.step_count();
            for call in rw.walk(function) {
                let Some(callee) = symbols.target(rw, call).filter(|_| rw.has(call, Traits::CALL)) else { continue };
                rw.check_growth(call, *sizes.entry(callee).or_insert_with(|| rw.walk(callee).len()))?;
                let inlined =
                    require(!recursive.contains(&callee), "the function is recursive, so copying it would never end")
                        .and_then(|()| rw.step(&INLINE_CALL, call, |rw| inline_call(rw, call, callee, &mut frame)));
                if let Err(why) = inlined {
                    rw.remark(call, format!("this call is not inlined: {why}"));
                }
            }
            if rw.step_count() > steps_before {
                greedy::simplify(rw, function, DEFAULT_ROUNDS);
            }
        }
    }
    erase_dead_symbols(rw, |ir, symbol| ir.has(symbol, Traits::FUNCTION) && ir.body(symbol).is_some());
    Ok(())
}

static INLINE_CALL: Pattern =
    Pattern::new("InlineCall", "Replaces a call by a copy of the callee's body.", |rw, call| {
        let symbols = SymbolTable::new(rw);
        let callee = symbols.target(rw, call).ok_or("its callee is not defined")?;
        require(!rw.ancestors(call).any(|ancestor| ancestor == callee), "a function cannot be copied into itself")?;
        let is_recursive = rw.enclosing(call, Traits::FUNCTION).is_some_and(|caller| {
            symbols.used_first(rw, &symbols.used_by(rw, caller)).iter().any(|group| group.contains(&caller))
        });
        inline_call(rw, call, callee, &mut Frame { is_recursive, bytes: 0 })
    });

fn inline_call(rw: &mut Rewriter, call: Op, callee: Op, frame: &mut Frame) -> Match {
    let body = inlinable_body(rw, call, callee)?;
    let stack_bytes = stack::frame_bytes(rw, callee)?;
    frame.check_room(stack_bytes)?;
    frame.bytes += stack_bytes;
    let first_new_op = rw.op_slots();
    let caller_loc = rw.loc(call);
    let mut copies = FxHashMap::default();
    for (parameter, argument) in rw.arguments(body).into_iter().zip(List::from_slice(rw.operands(call))) {
        copies.insert(parameter, cast(rw, call, argument, rw.ty(parameter)));
    }
    let cast_count = rw.op_slots() - first_new_op;
    let mut ops: Vec<_> = rw.block_ops(body).collect();
    let returned = ops.pop().map(|terminator| List::from_slice(rw.operands(terminator))).unwrap_or_default();
    for &op in &ops {
        let copy = rw.clone_op(op, &mut copies, &|ir, loc| ir.call_site(loc, caller_loc));
        if rw.interfaces(copy).stack_bytes.is_some() {
            hoist_to_entry(rw, copy);
        }
    }
    let declared = rw.types(&rw.results(call)).into_iter().zip(rw.function_signature(callee).1.to_vec());
    let results: List<_> = (returned.iter().zip(declared))
        .map(
            |(value, (expected, declared))| {
                if expected == declared { copies[value] } else { cast(rw, call, copies[value], expected) }
            },
        )
        .collect();

    let terms = [
        Term::Symbol(rw.name(rw.symbol_text(callee))),
        Term::Number(rw.source.line(rw.span(call).start).into()),
        Term::Count(ops.len(), "op"),
        Term::Count(cast_count, "cast"),
    ];
    match cast_count {
        0 => rw.explain("The call of {} on line {} gives way to a copy of its body: {}.", &terms[..3]),
        _ => rw.explain(
            "The call of {} on line {} gives way to a copy of its body: {}, and {} to fit arguments to parameters.",
            &terms,
        ),
    }
    rw.also_from(call);
    rw.replace_op(call, &results);
    Ok(())
}

/// Only a function's entry block is sure to run just once. The op's operands are constants, and go along.
fn hoist_to_entry(rw: &mut Rewriter, op: Op) {
    let entry = rw.enclosing(op, Traits::FUNCTION).and_then(|function| rw.body(function));
    let Some(entry) = entry.filter(|&entry| rw.block_of(op) != Some(entry)) else { return };
    let constants: List<_> = rw.operands(op).iter().filter_map(|&operand| rw.producer(operand)).collect();
    [op].into_iter().chain(constants).for_each(|moved| rw.move_op(moved, InsertionPoint::Start(entry)));
}

fn inlinable_body(ir: &Ir, call: Op, callee: Op) -> Result<Block, Cow<'static, str>> {
    let body = ir.body(callee).ok_or("the function has no body")?;
    if ir.blocks_in(callee).nth(1).is_some() {
        return Err("the function has several blocks".into());
    }
    if let Some(opaque) = ir.preorder(callee, |_| true).find(|&inner| ir.is_opaque(inner)) {
        return Err(format!("the function holds the opaque `{}`, which may not be copied", ir.op_name(opaque)).into());
    }
    if ir.attr(call, "no_inline").or(ir.attr(callee, "no_inline")).is_some() {
        return Err("it is marked `no_inline`".into());
    }
    let is_nested = ir.parent(call).is_some_and(|parent| !ir.has(parent, Traits::FUNCTION));
    if is_nested && ir.walk(callee).into_iter().any(|op| ir.has(op, Traits::SCOPED_OPERANDS)) {
        return Err(
            "the function's affine ops count on its values being fixed, which inside a loop or a branch they are not"
                .into(),
        );
    }
    let depth = |op: Op| ir.ancestors(op).count();
    if is_nested && ir.walk(callee).into_iter().any(|op| depth(call) + depth(op) - depth(callee) > limits::NESTING) {
        return Err(format!("its copy would be nested past the limit of {} levels", limits::NESTING).into());
    }
    Ok(body)
}

/// Only a call that may differ in type from its callee needs a cast, and such a call names one.
fn cast(rw: &mut Rewriter, call: Op, value: Value, ty: Type) -> Value {
    match rw.interfaces(call).call_cast.filter(|_| rw.ty(value) != ty) {
        Some(def) => rw.value(NewOp::new(def).operands(&[value]).result(ty)),
        None => value,
    }
}
