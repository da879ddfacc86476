//! Swaps each op for its counterpart on buffers, from the top of each function down.

use super::analysis::Findings;
use super::decisions::{MARKS, step_kind};
use super::reasons::{CopyReason, Explanation};
use super::setting::Setting;
use crate::analysis::handovers::Handovers;
use crate::analysis::order::{Point, ProgramOrder};
use crate::diagnostic::Diagnostic;
use crate::dialects::{bufferization, scf};
use crate::ir::{Attr, Name, Op, Traits, Type, Value};
use crate::rewrite::{Pattern, Rewriter};
use rustc_hash::{FxHashMap, FxHashSet};

static FORGET_MARKS: Pattern =
    step_kind("ForgetMarks", "Takes the marks of the analysis off an op that needs no other change.").routine();

pub(super) struct Bufferizer<'a> {
    pub setting: &'a Setting<'a>,
    pub findings: &'a Findings,
    explanation: &'a mut Explanation,
    buffer_numbers: FxHashMap<Value, usize>,
    /// The buffers of the tensors that no step converts, or none has yet.
    pub imported: FxHashMap<Value, Value>,
    /// The `to_buffer`s whose type the analysis has shown to be right.
    pub trusted: FxHashSet<Op>,
    /// By module and value, and how many have been named after each type.
    pub globals: FxHashMap<(Op, Attr), Name>,
    pub global_counts: FxHashMap<Type, usize>,
    /// From this number on, ops were made by this rewrite.
    pub first_op: usize,
}

pub(super) fn rewrite(
    rw: &mut Rewriter,
    setting: &Setting,
    findings: &Findings,
    explanation: &mut Explanation,
) -> Result<(), Diagnostic> {
    let mut bufferizer = Bufferizer {
        setting,
        findings,
        explanation,
        buffer_numbers: findings.sharing.iter().copied().collect(),
        imported: FxHashMap::default(),
        trusted: FxHashSet::default(),
        globals: FxHashMap::default(),
        global_counts: FxHashMap::default(),
        first_op: rw.op_slots(),
    };
    // The order is taken first, as converting a function adds bridges to its callers.
    let scopes: Vec<_> = setting.groups.iter().flatten().map(|&scope| (scope, ProgramOrder::new(rw, scope))).collect();
    for (scope, order) in scopes {
        let handovers = Handovers::new(rw, &order, |ty| rw.is_tensor(ty));
        bufferizer.convert_arguments(rw, scope);
        for (position, &point) in order.points.iter().enumerate() {
            rw.check_growth(scope, 0)?;
            bufferizer.visit(rw, &order, &handovers, position, point);
        }
        bufferizer.convert_results(rw, scope);
        order.ops().for_each(|op| forget_marks(rw, op));
    }
    Ok(())
}

fn forget_marks(rw: &mut Rewriter, op: Op) {
    if rw.is_live(op) && rw.attr(op, MARKS).is_some() {
        _ = rw.step(&FORGET_MARKS, op, |rw| {
            rw.explain("This {} has its buffers, so its marks go.", &[op.into()]);
            rw.remove_attr(op, MARKS);
            Ok(())
        });
    }
}

impl Bufferizer<'_> {
    fn visit(&mut self, rw: &mut Rewriter, order: &ProgramOrder, handovers: &Handovers, position: usize, point: Point) {
        let is_pending = |rw: &Rewriter, op| rw.is_live(op) && rw.is_on_tensors(op) && self.setting.converts(rw, op);
        let has_own_form = |rw: &Rewriter, op| {
            !rw.has(op, Traits::TERMINATOR) && !rw.has(op, Traits::CALL) && rw.interfaces(op).region_branch.is_none()
        };
        let is_done = |op| order.start(op) < position;
        match point {
            Point::Block(block) => match rw.block_owner(block) {
                Some(forall) if rw.is(forall, &scf::FORALL) && is_pending(rw, forall) => self.open_forall(rw, forall),
                _ => self.convert_receivers(rw, handovers, &rw.arguments(block), is_done),
            },
            Point::Enter(op)
                if is_pending(rw, op)
                    && has_own_form(rw, op)
                    && !rw.is(op, &scf::FORALL)
                    && rw.parent(op).is_none_or(|parent| !rw.has(parent, Traits::COLLECTS)) =>
            {
                self.convert_op(rw, op)
            }
            Point::Leave(op) if rw.is(op, &scf::FORALL) && is_pending(rw, op) => self.close_forall(rw, op),
            Point::Leave(op) if rw.is_live(op) => self.convert_receivers(rw, handovers, &rw.results(op), is_done),
            Point::Enter(_) | Point::Leave(_) => {}
        }
    }

    /// A copy that no decision of the analysis stands behind.
    pub fn tell_of_copy(&mut self, rw: &mut Rewriter, op: Op, message: impl Into<String>) {
        self.explanation.add(rw, CopyReason::plain(rw, op, message.into()));
    }

    pub fn note_buffer(&mut self, tensor: Value, buffer: Value) {
        self.explanation.sharing.extend(self.buffer_numbers.get(&tensor).map(|&number| (buffer, number)));
    }

    /// Whether the analysis has asked for this `alloc_tensor`, and has told why.
    pub fn is_decided_copy(&self, rw: &Rewriter, op: Op) -> bool {
        rw.is(op, &bufferization::ALLOC_TENSOR) && rw.is_from_this_pass(op)
    }
}
