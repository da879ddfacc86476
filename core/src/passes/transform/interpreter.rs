//! Follows a script through its sequences and loops, and checks each use of a handle.

use super::handles::{Consumption, Handles};
use super::line::{self, Failure, Line, Outcome};
use super::report::{announce, announce_failure, use_after_consumption};
use super::{cleanup, loops, queries, tiling};
use crate::analysis::alias::Aliases;
use crate::diagnostic::Diagnostic;
use crate::dialects::transform::*;
use crate::ir::opaque::why_opaque;
use crate::ir::symbols::SymbolTable;
use crate::ir::*;
use crate::limits;
use crate::rewrite::Rewriter;
use crate::rewrite::Tracked;
use rustc_hash::FxHashSet;
use std::cell::OnceCell;

type Action = fn(&mut Rewriter, &mut Line) -> Outcome;

static ACTIONS: [(&OpDef, Action); 25] = [
    (&MATCH, queries::find),
    (&CAST, |_, line| Ok(line.operands.clone())),
    (&SPLIT_HANDLE, queries::split),
    (&MERGE_HANDLES, queries::merge),
    (&GET_PARENT_OP, queries::parents),
    (&GET_PRODUCER_OF_OPERAND, queries::producers),
    (&PRINT, queries::print),
    (&EMIT_REMARK_AT, queries::remark),
    (&TILE_USING_FOR, tiling::tile_using_for),
    (&TILE_USING_FORALL, tiling::tile_using_forall),
    (&FUSE, tiling::fuse),
    (&FUSE_INTO_CONTAINING_OP, tiling::fuse_into_containing_op),
    (&GENERALIZE, tiling::generalize),
    (&INTERCHANGE, tiling::interchange),
    (&VECTORIZE, loops::vectorize),
    (&UNROLL, loops::unroll),
    (&PEEL, loops::peel),
    (&APPLY_LICM, loops::licm),
    (&HOIST_SUBSETS, loops::hoist_subsets),
    (&HOIST_TRANSFERS, loops::hoist_transfers),
    (&APPLY_CSE, cleanup::cse),
    (&APPLY_DCE, cleanup::dce),
    (&APPLY_PATTERNS, cleanup::patterns),
    (&APPLY_REGISTERED_PASS, cleanup::registered_pass),
    (&ONE_SHOT_BUFFERIZE, cleanup::bufferize),
];

struct Interpreter {
    handles: Handles,
    symbols: SymbolTable,
    aliases: OnceCell<Aliases>,
    /// The blocks that are under way, outermost first.
    stack: Vec<Block>,
    lines_run: usize,
}

/// Hands in the handles even if the script fails, as its steps so far can still be shown.
pub(super) fn run(rw: &mut Rewriter, entry: Op, root: Op) -> Result<(), Diagnostic> {
    let (handles, aliases, stack, lines_run) = Default::default();
    let mut interpreter = Interpreter { handles, symbols: SymbolTable::new(rw), aliases, stack, lines_run };
    rw.take_tracked();
    let outcome = interpreter.call(rw, entry, entry, vec![vec![root]], false);
    rw.hand_in(Box::new(interpreter.handles));
    outcome.map(drop).map_err(|failure| failure.error)
}

impl Interpreter {
    /// Runs the body of `owner` for the line `from`.
    fn call(&mut self, rw: &mut Rewriter, from: Op, owner: Op, arguments: Vec<Vec<Op>>, suppresses: bool) -> Outcome {
        let refuse = |why: String| Err(Diagnostic::error(rw.span(from), why).into());
        let Some(body) = rw.body(owner) else {
            return refuse(format!("`@{}` is only declared, so it has no lines to run", rw.symbol_text(owner)));
        };
        if rw.is_opaque(owner) {
            return refuse(why_opaque(rw, rw.op_name(owner)));
        } else if rw.arguments(body).len() != arguments.len() {
            return refuse("the script must start with just one argument: the handle to the module".into());
        } else if self.stack.contains(&body) {
            return refuse(format!(
                "`@{}` is running already, and a script may not be recursive",
                rw.symbol_text(owner)
            ));
        } else if self.stack.len() >= limits::NESTING / 4 {
            return refuse(format!("this is nested past the limit of {} calls and loops", limits::NESTING / 4));
        }
        self.bind_all(rw, from, &rw.arguments(body), arguments)?;
        self.stack.push(body);
        let outcome = self.run_block(rw, body, suppresses);
        self.stack.pop();
        outcome
    }

    fn run_block(&mut self, rw: &mut Rewriter, body: Block, suppresses: bool) -> Outcome {
        for op in rw.block_ops(body).collect::<Vec<_>>() {
            self.lines_run += 1;
            if rw.is(op, &YIELD) {
                return self.operands(rw, op).inspect_err(|failure| announce_failure(rw, op, failure));
            }
            let steps_before = rw.step_count();
            let outcome = self.run_line(rw, op);
            let Tracked { heirs, headline } = rw.take_tracked();
            self.handles.follow(heirs);
            let outcome = outcome.and_then(|results| self.bind_all(rw, op, &rw.results(op), results));
            // The lines inside a call or a loop have had their own steps.
            let has_inner_steps = (rw.is(op, &INCLUDE) || rw.is(op, &FOREACH)) && rw.step_count() > steps_before;
            match outcome {
                Ok(()) if has_inner_steps && rw.results(op).is_empty() => {}
                Ok(()) => announce(
                    rw,
                    &self.handles,
                    op,
                    if has_inner_steps { 0 } else { rw.step_count() - steps_before },
                    headline,
                ),
                Err(failure) if suppresses && failure.is_silenceable => {
                    rw.results(op)
                        .into_iter()
                        .for_each(|result| self.handles.bind(result, Vec::new(), rw.step_count()));
                    rw.remark(
                        op,
                        format!("this line is skipped, as failures are suppressed: {}", failure.error.message),
                    );
                    announce_failure(rw, op, &failure);
                }
                Err(failure) if has_inner_steps => return Err(failure),
                Err(failure) => return Err(failure).inspect_err(|failure| announce_failure(rw, op, failure)),
            }
        }
        Ok(Vec::new())
    }

    fn run_line(&mut self, rw: &mut Rewriter, op: Op) -> Outcome {
        let refuse = |ir: &Ir, why: String| Failure::from(Diagnostic::error(ir.span(op), why));
        if self.lines_run > limits::SCRIPT_LINES || self.handles.held > limits::HELD_OPS {
            let (lines, ops) = (limits::SCRIPT_LINES, limits::HELD_OPS);
            return Err(refuse(
                rw,
                format!("here the script goes past the limit of {lines} lines run, or of {ops} ops in its handles"),
            ));
        }
        let operands = self.operands(rw, op)?;
        for (operand, ops) in operands.iter().enumerate() {
            if consumes(rw, &|include| self.symbols.target(rw, include), op, operand) {
                self.consume(rw, op, operand, ops)?;
            }
        }
        if rw.is(op, &INCLUDE) {
            let callee = self.symbols.target(rw, op).ok_or_else(|| refuse(rw, "its sequence is gone".into()))?;
            return self.call(rw, op, callee, operands, suppresses_failures(rw, op));
        }
        if rw.is(op, &FOREACH) {
            return self.foreach(rw, op, &operands);
        }
        let (_, action) = ACTIONS.iter().find(|(def, _)| rw.is(op, def)).ok_or_else(|| match rw.is_opaque(op) {
            true => {
                let extends_it =
                    |def: &&OpDef| def.name.strip_prefix(rw.op_name(op)).is_some_and(|rest| rest.starts_with('_'));
                let advice = ACTIONS
                    .iter()
                    .map(|&(def, _)| def)
                    .find(extends_it)
                    .map(|def| format!("; it knows `{}`", def.name));
                refuse(
                    rw,
                    format!(
                        "{}, so the script stops here{}",
                        why_opaque(rw, rw.op_name(op)),
                        advice.unwrap_or_default()
                    ),
                )
            }
            false => refuse(rw, format!("`{}` cannot be a line of a script", rw.op_name(op))),
        })?;
        let mut outcome = action(rw, &mut Line { op, operands, aliases: &mut self.aliases });

        // A pass knows only the payload, but the mistake is the line's.
        if let Err(Failure { error, .. }) = &mut outcome
            && error.span != rw.span(op)
        {
            *error = Diagnostic::error(rw.span(op), &error.message).with_note(error.span, "it is about this");
        }
        outcome
    }

    fn foreach(&mut self, rw: &mut Rewriter, op: Op, operands: &[Vec<Op>]) -> Outcome {
        let count = operands.iter().map(Vec::len).min().unwrap_or(0);
        if !is_set(rw, op, ZIP_SHORTEST) && operands.iter().any(|ops| ops.len() != count) {
            let error = Diagnostic::error(
                rw.span(op),
                "its handles hold different numbers of ops; `with_zip_shortest` would stop at the fewest",
            );
            return Err(Failure { error, is_silenceable: true });
        }
        let mut results = vec![Vec::new(); rw.results(op).len()];
        for at in 0..count {
            let ops: Vec<_> = operands.iter().map(|ops| self.handles.survivor(rw, ops[at])).collect();
            if self.lines_run > limits::SCRIPT_LINES || ops.contains(&None) {
                return Err(Diagnostic::error(
                    rw.span(op),
                    match ops.contains(&None) {
                        true => "an earlier iteration has erased the op for this one".into(),
                        false => format!("here the script goes past the limit of {} lines run", limits::SCRIPT_LINES),
                    },
                )
                .into());
            }
            let yielded = self.call(rw, op, op, ops.into_iter().map(Vec::from_iter).collect(), false)?;
            results.iter_mut().zip(yielded).for_each(|(all, more)| all.extend(more));
        }
        Ok(results)
    }

    fn operands(&self, ir: &Ir, op: Op) -> Outcome {
        let ops_of = |(operand, &handle): (usize, &Value)| match self.handles.binding(handle) {
            Some(binding) if let Some(consumption) = binding.consumption => {
                Err(use_after_consumption(ir, op, operand, consumption).into())
            }
            binding => Ok(binding.map(|binding| self.handles.ops(ir, binding)).unwrap_or_default()),
        };
        ir.operands(op).iter().enumerate().map(ops_of).collect()
    }

    fn consume(&mut self, rw: &Rewriter, op: Op, operand: usize, ops: &[Op]) -> Result<(), Diagnostic> {
        let mut seen = FxHashSet::default();
        if let Some(&twice) = ops.iter().find(|&&op| !seen.insert(op)) {
            let (handle, kind) = (line::name(rw, op, operand), rw.op_name(twice));
            let message = format!(
                "this consumes {handle}, which holds the same `{kind}` twice. `deduplicate`, where the handle is made, keeps each op once"
            );
            return Err(Diagnostic::error(rw.span(op), message));
        }
        self.handles.consume(
            rw,
            ops,
            Consumption { line: op, operand: rw.operand(op, operand), step: rw.step_count() },
        );
        Ok(())
    }

    fn bind_all(&mut self, rw: &Rewriter, op: Op, handles: &[Value], payloads: Vec<Vec<Op>>) -> Result<(), Failure> {
        for (&handle, ops) in handles.iter().zip(payloads) {
            if let Some(promised) = promised_name(rw, rw.ty(handle))
                && let Some(&other) = ops.iter().find(|&&op| rw.op_name(op) != promised)
            {
                let message = format!(
                    "a `{}` cannot hold the `{}` that this finds",
                    rw.format_type(rw.ty(handle)),
                    rw.op_name(other)
                );
                return Err(Failure {
                    error: Diagnostic::error(rw.span(op), message).with_note(rw.span(other), "it stems from here"),
                    is_silenceable: true,
                });
            }
            self.handles.bind(handle, ops, rw.step_count());
        }
        Ok(())
    }
}
