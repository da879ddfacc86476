//! Which ops are opaque: those that Toyground lacks, and known ones that go beyond what it knows of them.
//!
//! No op is half known. One that its own parser or the verifier refuses for such a reason is read again, as written.
//! A plain mistake in a known op stays an error.

use super::{Parsed, Parser, Read, parse_from};
use crate::diagnostic::Diagnostic;
use crate::ir::signature::Slot;
use crate::ir::verify::{fits_signature, verify_with};
use crate::ir::{Context, Definition, Ir, List, Op, Traits, Type};
use crate::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// An op that turns opaque may take the one around it along, but that does not go on for long.
const MOST_READINGS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Leniency {
    /// What is not known is an error.
    None,
    /// It is opaque.
    Opaque,
    /// Besides, a value may be used where its definition does not dominate. Such IR is fit only to be looked at.
    Undominated,
    /// So is what is wrong: another compiler has printed this, perhaps just as it failed.
    Dump,
}

/// Words that MLIR's syntax allows in ops that we know, and that our parsers of those do not read.
const UNREAD_KEYWORDS: &str = "appending atomic available_externally common comdat disjoint exact extern_weak hidden \
    invariant invariant_group linkonce linkonce_odr local_unnamed_addr musttail nneg notail protected syncscope tail \
    thread_local unnamed_addr volatile weak weak_odr inalloca indexing_maps permutation cast ccc fastcc coldcc \
    preserve_mostcc preserve_allcc spir_funccc spir_kernelcc ptx_kernelcc amdgpu_kernelcc vscale_range dereferenceable";

/// What one reading has found out for the next, by offsets in the text.
#[derive(Default)]
pub(super) struct Hints {
    /// Known ops that are opaque here, with their results' types if those are known.
    pub opaque: FxHashMap<u32, Option<List<Type>>>,
    /// Names that looked like arguments of a region, but are operands that are defined further down.
    pub early_uses: FxHashSet<u32>,
    /// Not by offset: the names of ops that have been found to be neither known nor mistaken.
    pub opaque_names: FxHashSet<String>,
}

/// Parses `text` from `start` on, and verifies it.
pub(crate) fn read(context: &Rc<Context>, text: &str, start: usize, leniency: Leniency) -> Parsed<Read> {
    let mut hints = Hints::default();
    for readings_left in (0..MOST_READINGS).rev() {
        let early_uses = hints.early_uses.len();
        let (ir, mentions) = parse_from(context, text, start, leniency, &mut hints)?;
        if hints.early_uses.len() > early_uses && readings_left > 0 {
            continue;
        }
        let mut found = FxHashMap::default();
        let mut on_failure = |op: Op, error: Diagnostic| {
            let start = ir.span(op).start;
            let can_turn = readings_left > 0 && ir.span(op).len() > 0 && !hints.opaque.contains_key(&start);
            match leniency {
                Leniency::Dump if ir.operands(op).iter().any(|&it| ir.definition(it) == Definition::Forward) => {
                    return Err(error);
                }
                Leniency::Dump if ir.is_opaque(op) => return Ok(false),
                Leniency::Dump if can_turn => {}
                Leniency::Undominated if error.is_of_dominance() => return Ok(false),
                Leniency::Opaque | Leniency::Undominated
                    if can_turn && !ir.is_opaque(op) && is_beyond_subset(&ir, op, &error) => {}
                _ => return Err(error),
            }
            // A terminator or a body that the syntax implies has no text of its own.
            let is_implied = |op: Op| text.as_bytes()[ir.span(op).start as usize] == b'}';
            let written =
                ir.parent(op).filter(|&parent| is_implied(op) || ir.span(parent).start == start).unwrap_or(op);
            found.insert(ir.span(written).start, Some(trusted_result_types(&ir, written)));
            Ok(true)
        };
        if verify_with(&ir, &mut on_failure)? {
            return Ok((ir, mentions));
        }
        hints.opaque.extend(found);
    }
    unreachable!("the last reading makes an error of any failure")
}

/// Whether real MLIR might accept a known op that the verifier refuses.
fn is_beyond_subset(ir: &Ir, op: Op, error: &Diagnostic) -> bool {
    let is_own_terminator = |child| ir.info(op).terminators.iter().any(|end| end.name == ir.op_name(child));
    let ends_unknown = ir.children(op).any(|child| ir.is_opaque(child) && is_own_terminator(child));
    let stands_in_opaque = ir.enclosing(op, Traits::OPAQUE).is_some() && fits_signature(ir, op);
    // An opaque op may be pure, which would make its result fit for an affine map.
    let is_from_opaque = |&operand| ir.owner(operand).is_some_and(|owner| ir.is_opaque(owner));
    let may_be_in_scope = ir.has(op, Traits::SCOPED_OPERANDS) && ir.operands(op).iter().any(is_from_opaque);
    error.is_unsupported() || has_opaque_part(ir, op) || ends_unknown || stands_in_opaque || may_be_in_scope
}

/// Of a known op that turns opaque. Where its syntax implies the element of an opaque type, the parser gave that type itself.
fn trusted_result_types(ir: &Ir, op: Op) -> List<Type> {
    let is_doubtful = |ty| {
        ir.is_opaque_type(ty) && !ir.has(op, Traits::SAME_TYPES) && ir.operands(op).iter().any(|&it| ir.ty(it) == ty)
    };
    ir.types(&ir.results(op)).into_iter().map(|ty| if is_doubtful(ty) { ir.unstated_type() } else { ty }).collect()
}

fn has_opaque_part(ir: &Ir, op: Op) -> bool {
    let mut values = ir.operands(op).iter().copied().chain(ir.owned_values(op));
    let mut declared = ir.info(op).attrs.iter().filter_map(|spec| ir.attr(op, &spec.name));
    values.any(|value| ir.is_opaque_type(ir.ty(value))) || declared.any(|attr| ir.is_opaque_attr(attr))
}

/// The state before an op, to return to.
pub(super) struct Checkpoint {
    name: Span,
    ops: usize,
    open_regions: usize,
    mentions: usize,
    late_locations: usize,
}

impl Parser<'_> {
    pub(super) fn at_unread_keyword(&self) -> bool {
        UNREAD_KEYWORDS.split(' ').any(|word| self.at(word))
    }

    /// An op from its name on. `start` is where its results begin, of which the text names so many.
    pub(super) fn known_or_opaque_op(&mut self, start: Span, results: usize) -> Parsed<Op> {
        if self.leniency == Leniency::None {
            return self.known_op(start, results);
        }
        let outer = std::mem::take(&mut self.has_met_opaque);
        let op = self.try_known_op(start, results).and_then(|op| op.map_or_else(|| self.opaque_op(start, results), Ok));
        self.has_met_opaque = outer;
        self.has_given_up = op.is_err();
        op
    }

    /// With `None`, the parser is at the op's name again.
    fn try_known_op(&mut self, start: Span, results: usize) -> Parsed<Option<Op>> {
        let Some(kind) = self.lenient_op_kind()?.filter(|_| !self.hints.opaque.contains_key(&start.start)) else {
            return Ok(None);
        };
        let checkpoint = self.checkpoint();
        // A function's syntax is the same whatever its types are.
        let is_function = self.cx.registry.info(kind).traits.contains(Traits::FUNCTION);
        let types = match self.known_op(start, results) {
            Ok(op) if self.stays_known(op) => return Ok(Some(op)),
            Ok(op) => Some(trusted_result_types(&self.ir, op)),
            Err(error) if self.has_given_up => return Err(error),
            Err(error) if error.is_unsupported() || self.has_met_opaque && !is_function => None,
            Err(_) if self.leniency == Leniency::Dump => None,
            Err(error) => return Err(error),
        };
        self.hints.opaque.insert(start.start, types);
        self.roll_back(checkpoint);
        Ok(None)
    }

    /// Decides what can be decided before the rest is read, which spares most files a second reading.
    fn stays_known(&mut self, op: Op) -> bool {
        let is_in_opaque = self.scopes.owner().traits.contains(Traits::OPAQUE);
        let is_early = |&operand| self.ir.definition(operand) == Definition::Forward;
        if is_in_opaque && !self.ir.info(op).parents.is_empty()
            || self.scopes.may_be_graph() && self.ir.operands(op).iter().any(is_early)
        {
            return false;
        }
        let is_cut_short = !self.at_line_start() && !self.at("loc") && !self.at("}") && !self.starts_op_for_sure();
        if is_cut_short && (self.has_met_opaque || self.leniency == Leniency::Dump || self.at_unread_keyword()) {
            return false;
        }
        if !self.has_met_opaque {
            return true;
        }
        self.infer_unstated_types(op);
        let ir = &self.ir;
        let is_typed = |&operand| !ir.is_unstated(ir.ty(operand)) || ir.definition(operand) == Definition::Forward;
        ir.operands(op).iter().all(is_typed) && (!has_opaque_part(ir, op) || fits_signature(ir, op))
    }

    /// An opaque op's result has no type until a use tells it. Most uses write it, and these imply it.
    fn infer_unstated_types(&mut self, op: Op) {
        let cx = self.cx;
        let slots = &*cx.registry.info(self.ir.kind(op)).operands;
        let only_choice = |slot: &Slot| {
            let choices = [cx.index_type(), cx.integer_type(1), cx.integer_type(64), cx.f64_type()];
            let accepted: List<_> = choices.into_iter().filter(|&ty| slot.accepts.holds(cx, ty)).collect();
            accepted.first().copied().filter(|&ty| accepted.len() == 1 && cx.integer_bits(ty).is_some())
        };
        for (index, slot) in slots.iter().enumerate() {
            let ir = &self.ir;
            let Some(values) = ir.unverified_segment(op, index).map(List::from_slice) else { return };
            let implied = match () {
                () if ir.has(op, Traits::SAME_TYPES) => ir.results(op).first().map(|&result| ir.ty(result)),
                () if index == 0 && ir.is_element_store(op) => {
                    let buffer = ir.operands(op).get(1).map(|&buffer| ir.ty(buffer));
                    buffer.filter(|&ty| cx.is_memref(ty)).map(|ty| cx.element(ty))
                }
                // A comparison writes one type for both sides.
                () if index == 1 && ir.attr(op, "predicate").is_some() => ir.operands(op).first().map(|&it| ir.ty(it)),
                () => only_choice(slot),
            };
            for value in values {
                if let Some(ty) = implied.filter(|_| cx.is_unstated(self.ir.ty(value))) {
                    self.ir.set_type(value, ty);
                }
            }
        }
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            name: self.here(),
            ops: self.ir.op_slots(),
            open_regions: self.scopes.depth(),
            mentions: self.mentions.len(),
            late_locations: self.late_locations.len(),
        }
    }

    pub(super) fn roll_back(&mut self, checkpoint: Checkpoint) {
        for op in (checkpoint.ops as u32..self.ir.op_slots() as u32).map(Op::from_u32) {
            if self.ir.is_live(op) {
                self.ir.retire(op);
            }
        }
        self.scopes.unwind_to(checkpoint.open_regions);
        self.mentions.truncate(checkpoint.mentions);
        self.late_locations.truncate(checkpoint.late_locations);
        self.seek(checkpoint.name.start as usize);
    }
}
