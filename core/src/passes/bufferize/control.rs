//! Loops, conditionals and branches carry buffers in place of tensors.

use super::bridges::unmark;
use super::decisions::{MARKS, step_kind};
use super::rewrite::Bufferizer;
use crate::analysis::handovers::Handovers;
use crate::dialects::region_patterns::keep_arguments;
use crate::dialects::{memref, scf};
use crate::ir::{Context, InsertionPoint, List, NewOp, Op, Type, Value};
use crate::rewrite::{Pattern, Rewriter, Term};

static PASS_BUFFERS: Pattern = step_kind("PassBuffers", "Has a loop, a conditional or a branch hand on buffers.");
static OPEN_FORALL: Pattern =
    step_kind("ShareBuffers", "Gives the block of an `scf.forall` buffers for its shared outputs.");
static CLOSE_FORALL: Pattern =
    step_kind("BufferizeForall", "Has the iterations of an `scf.forall` write straight into its outputs.");

/// A type that each of these buffers can be cast to.
pub(super) fn common_type(cx: &Context, types: &[Type]) -> Type {
    if types.iter().all(|&ty| ty == types[0]) { types[0] } else { memref::fully_dynamic(cx, types[0]) }
}

impl Bufferizer<'_> {
    /// For the arguments of a block, or the results of an op. `is_done` tells the ops that come before them.
    pub fn convert_receivers(
        &mut self,
        rw: &mut Rewriter,
        handovers: &Handovers,
        values: &[Value],
        is_done: impl Fn(Op) -> bool,
    ) {
        for &receiver in values {
            let Some(owner) =
                rw.owner(receiver).filter(|_| rw.is_tensor(rw.ty(receiver)) && !handovers.sources(receiver).is_empty())
            else {
                continue;
            };
            _ = rw.step(&PASS_BUFFERS, owner, |rw| {
                let (sources, receivers) = handovers.channel(receiver);
                let known: List<_> = sources
                    .iter()
                    .filter(|&&(op, _)| is_done(op))
                    .map(|&(op, operand)| self.buffer(rw, rw.operand(op, operand)))
                    .collect();
                let mut ty = common_type(rw, &rw.types(&known));
                // Any other buffer that a loop comes to carry is a new one, and so contiguous.
                if known.len() < sources.len()
                    && !self.findings.settled.contains(&receiver)
                    && !rw.has_identity_layout(ty)
                {
                    ty = memref::fully_dynamic(rw, ty);
                }
                receivers.into_iter().for_each(|receiver| self.retype(rw, receiver, ty));
                for &(op, operand) in sources {
                    self.pass_buffer(rw, (op, operand), ty, true);
                    unmark(rw, op);
                }
                unmark(rw, owner);
                rw.explain(
                    "What this {} hands on as {} is now a buffer, a {}.",
                    &[owner.into(), receiver.into(), Term::Type(ty)],
                );
                Ok(())
            });
        }
    }

    pub fn open_forall(&mut self, rw: &mut Rewriter, op: Op) {
        _ = rw.step(&OPEN_FORALL, op, |rw| {
            for (shared, output) in scf::shared_outputs(rw, op).into_iter().zip(List::from_slice(rw.outputs(op))) {
                let buffer = self.buffer(rw, output);
                self.import(rw, shared, rw.ty(buffer));
            }
            rw.explain(
                "Each shared output of this {} gets a buffer, for the ops in its block to work in.",
                &[op.into()],
            );
            Ok(())
        });
    }

    pub fn close_forall(&mut self, rw: &mut Rewriter, op: Op) {
        let Some((body, end)) = rw.body(op).and_then(|body| Some((body, rw.last_op(body)?))) else { return };
        _ = rw.step(&CLOSE_FORALL, op, |rw| {
            for insertion in scf::insertions(rw, op) {
                let [source, whole] = [0, 1].map(|operand| self.buffer(rw, rw.operand(insertion, operand)));
                rw.set_origin(insertion);
                rw.at(InsertionPoint::Before(end), |rw| self.insert_slice(rw, insertion, source, whole));
                self.replace(rw, insertion, &[]);
            }
            rw.set_origin(op);
            let buffers: List<_> =
                List::from_slice(rw.outputs(op)).into_iter().map(|output| self.buffer(rw, output)).collect();
            for (shared, &buffer) in scf::shared_outputs(rw, op).into_iter().zip(&buffers) {
                self.redirect(rw, shared, rw.ty(shared), buffer, InsertionPoint::Start(body));
            }
            keep_arguments(rw, body, &(0..rw.induction_variables(op).len()).collect::<List<_>>(), op);
            rw.remove_attr(op, MARKS);
            let new = NewOp { other_attrs: rw.attrs(op).into(), ..NewOp::new(&scf::FORALL) };
            let new = (0..3)
                .fold(new, |new, slot| new.segment(rw.segment(op, slot)))
                .segment(&[])
                .region(rw.take_region(op, 0));
            let heir = rw.create(new);
            rw.note_heir(op, heir);
            rw.explain(
                "The iterations of this {} now write straight into {}, so it has no results.",
                &[op.into(), Term::Count(buffers.len(), "buffer")],
            );
            self.replace(rw, op, &buffers);
            Ok(())
        });
    }
}
