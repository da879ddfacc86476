//! Dialect conversion: replaces illegal ops by legal ones, whose values may have other types.
//!
//! There is no rollback. Each op is converted in a step of its own, and `builtin.unrealized_conversion_cast` bridges
//! old and new types meanwhile, so that the IR stays valid. A cast goes in the step that converts its last user.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::opaque::blocked_by;
use super::{Event, Pattern, Rewriter};
use crate::diagnostic::Diagnostic;
use crate::ir::registry::UNREALIZED_CAST;
use crate::ir::{Definition, InsertionPoint, Ir, List, NewOp, Op, Type, Value};

pub(crate) enum Legality {
    Legal,
    Illegal,
    /// A partial conversion lets it stay; a full one does not.
    Unknown,
}

pub(crate) struct Conversion<'a> {
    pub legality: &'a dyn Fn(&Ir, Op) -> Legality,
    pub patterns_for: &'a dyn Fn(&Ir, Op) -> Vec<&Pattern>,
}

impl Conversion<'_> {
    /// Converts every illegal op.
    pub fn apply_partial(&self, rw: &mut Rewriter) -> Result<(), Diagnostic> {
        self.apply(rw, |legality| matches!(legality, Legality::Illegal))
    }

    /// Converts every op that is not known to be legal.
    pub fn apply_full(&self, rw: &mut Rewriter) -> Result<(), Diagnostic> {
        self.apply(rw, |legality| !matches!(legality, Legality::Legal))
    }

    /// Converts the illegal ops that it can, with a remark on the first of each kind that it cannot. Casts stay behind
    /// wherever a value crosses between old ops and new.
    pub fn apply_where_possible(&self, rw: &mut Rewriter) -> Result<(), Diagnostic> {
        let mut kinds = FxHashSet::default();
        for (op, why) in self.convert_all(rw, |legality| matches!(legality, Legality::Illegal))? {
            if kinds.insert(rw.kind(op)) {
                remark_on_declined(rw, op, &why);
            }
        }
        Ok(())
    }

    /// Returns the ops that were declined, each with the reason.
    fn convert_all(&self, rw: &mut Rewriter, must_go: fn(Legality) -> bool) -> Result<Vec<(Op, String)>, Diagnostic> {
        let is_pending = |rw: &Rewriter, op| rw.is_live(op) && !is_bridge(rw, op) && must_go((self.legality)(rw, op));
        let mut queue = VecDeque::from(rw.targets_where(|op| is_pending(rw, op)));
        let mut declined = Vec::new();
        let mut steps_at_last_retry = None;
        // An op that is declined, such as a function with unconverted ops in it, gets another turn after the rest.
        while steps_at_last_retry.replace(rw.step_count()) != Some(rw.step_count()) {
            queue.extend(declined.drain(..).map(|(op, _)| op));
            while let Some(op) = queue.pop_front() {
                if !is_pending(rw, op) {
                    continue;
                }
                rw.check_growth(op, 0)?;
                match self.convert(rw, op) {
                    Ok(()) => queue.extend(rw.events().iter().filter_map(created_op)),
                    Err(why) => declined.push((op, why)),
                }
            }
        }
        Ok(declined)
    }

    fn apply(&self, rw: &mut Rewriter, must_go: fn(Legality) -> bool) -> Result<(), Diagnostic> {
        let declined = self.convert_all(rw, must_go)?;
        // An op with regions is often declined for the sake of an op inside it, which makes the better message.
        if let Some((op, why)) = declined.iter().min_by_key(|(op, _)| !rw.regions(*op).is_empty()) {
            return Err(cannot_lower(rw, *op, why));
        }
        let Some(bridge) = rw.targets().into_iter().find(|&op| is_bridge(rw, op)) else { return Ok(()) };
        if let Some(user) = rw.users(rw.result(bridge)).find(|&user| rw.is_opaque(user)) {
            return Err(blocked_by(rw, user));
        }
        let from = rw.format_type(rw.operand_type(bridge, 0));
        let to = rw.format_type(rw.result_type(bridge));
        Err(Diagnostic::error(
            rw.span(bridge),
            format!("this value is a `{from}` after lowering, but is still needed as a `{to}`"),
        ))
    }

    fn convert(&self, rw: &mut Rewriter, op: Op) -> Result<(), String> {
        let mut reason = "this pass has no pattern for it".into();
        let patterns: List<_> = (self.patterns_for)(rw, op).into_iter().cloned().collect();
        for pattern in &patterns {
            match rw.apply(pattern, op) {
                Ok(()) => return Ok(()),
                Err(why) => reason = why,
            }
        }
        Err(reason.into())
    }
}

pub(crate) fn cannot_lower(ir: &Ir, op: Op, why: &str) -> Diagnostic {
    Diagnostic::error(ir.span(op), format!("`{}` cannot be lowered: {why}", ir.op_name(op)))
}

fn is_cast(ir: &Ir, op: Op) -> bool {
    ir.op_name(op) == UNREALIZED_CAST && !ir.is_opaque(op)
}

/// As in MLIR, a pass leaves the casts of earlier passes alone, even where they cancel its own.
fn is_bridge(rw: &Rewriter, op: Op) -> bool {
    rw.is_from_this_pass(op) && is_cast(rw, op)
}

fn cast_behind(rw: &Rewriter, value: Value) -> Option<Op> {
    rw.producer(value).filter(|&op| is_bridge(rw, op))
}

pub(crate) fn remark_on_declined(rw: &mut Rewriter, op: Op, why: &str) {
    rw.remark(op, format!("this `{}` stays as it is: {why}", rw.op_name(op)));
}

fn created_op(event: &Event) -> Option<Op> {
    if let Event::Created { op, .. } = event { Some(*op) } else { None }
}

/// The value as this type: what it was bridged from, if its producer has been converted, or else a new bridge.
pub(crate) fn converted(rw: &mut Rewriter, value: Value, ty: Type) -> Value {
    match cast_behind(rw, value).map(|bridge| rw.operands(bridge)) {
        _ if rw.ty(value) == ty => value,
        Some(&[source]) if rw.ty(source) == ty => source,
        _ => rw.value(NewOp::new(rw.registry.built_in(UNREALIZED_CAST)).operands(&[value]).result(ty)),
    }
}

/// As [`converted`], but all users share one bridge, just after the definition. That does not do for a bridge that reads
/// memory, as from a buffer to a tensor.
pub(crate) fn converted_once(rw: &mut Rewriter, value: Value, ty: Type) -> Value {
    if rw.ty(value) == ty {
        return value;
    }
    let next = match rw.definition(value) {
        Definition::Result(op) => rw.next_op(op),
        Definition::Argument(block) => rw.first_op(block),
        Definition::Forward => None,
    };
    let bridges = std::iter::successors(next, |&op| rw.next_op(op)).take_while(|&op| is_bridge(rw, op));
    match { bridges }.find(|&bridge| rw.operands(bridge) == [value] && rw.result_type(bridge) == ty) {
        Some(bridge) => rw.result(bridge),
        None => rw.at(next.map_or(rw.insertion_point(), InsertionPoint::Before), |rw| converted(rw, value, ty)),
    }
}

/// As [`Rewriter::replace_op`], for values whose types may differ from those of the results.
pub(crate) fn replace_converted(rw: &mut Rewriter, op: Op, values: &[Value]) {
    let operands = List::from_slice(rw.operands(op));
    for (old, &new) in rw.results(op).into_iter().zip(values) {
        rw.note_replacement(old, new);
        bridge_uses(rw, old, new);
    }
    rw.erase_op(op);
    erase_unused_bridges(rw, &operands);
}

/// Makes the uses of `old` read `new`, through a bridge where they still need the old type.
pub(crate) fn bridge_uses(rw: &mut Rewriter, old: Value, new: Value) {
    let is_bridge_to_new = |&user: &Op| {
        is_bridge(rw, user) && rw.operands(user) == [old] && rw.types(&rw.results(user))[..] == [rw.ty(new)]
    };
    for bridge in rw.users(old).filter(is_bridge_to_new).collect::<List<_>>() {
        rw.replace_op(bridge, &[new]);
    }
    if rw.is_used(old) {
        let bridged = converted(rw, new, rw.ty(old));
        rw.replace_all_uses(old, bridged);
    }
}

pub(crate) fn erase_unused_bridges(rw: &mut Rewriter, values: &[Value]) {
    for &value in values {
        let is_unused =
            |&bridge: &Op| rw.is_live(bridge) && !rw.results(bridge).iter().any(|&result| rw.is_used(result));
        if let Some(bridge) = cast_behind(rw, value).filter(is_unused) {
            rw.erase_op(bridge);
        }
    }
}
