//! `vector.extract` and `vector.insert`. An index picks a lane of a row, or else a member of an array. LLVM wants the
//! latter to be a constant, so a computed one is compared with each that it could be.

use super::descriptor::lowered_index;
use super::{lowered, lowered_type, require_lowerable, rows};
use crate::dialects::llvm::{self, build};
use crate::dialects::vector;
use crate::interpret::IntPredicate;
use crate::ir::Mixed::{Dynamic, Static};
use crate::ir::{List, Mixed, Op, Value};
use crate::rewrite::conversion::replace_converted;
use crate::rewrite::{Pattern, Rewriter};

pub(super) static LOWER_EXTRACT: Pattern =
    Pattern::new("LowerExtract", "Takes a row out of an array of rows, or a lane out of a row.", |rw, op| {
        require_lowerable(rw, op)?;
        let source = rw.operand(op, 0);
        let ty = lowered_type(rw, rw.result_type(op));
        let part = match position(rw, op, source) {
            None => build::poison(rw, ty),
            Some(position) => {
                let whole = lowered(rw, source);
                let part = extract(rw, whole, &position);
                if rw.ty(part) == ty { part } else { rows::splat(rw, part, 1) }
            }
        };
        rw.explain(
            "{} is an array of rows or one row in LLVM, and {} is taken out of that.",
            &[source.into(), rw.result(op).into()],
        );
        replace_converted(rw, op, &[part]);
        Ok(())
    });

pub(super) static LOWER_INSERT: Pattern =
    Pattern::new("LowerInsert", "Puts a row into an array of rows, or a lane into a row.", |rw, op| {
        require_lowerable(rw, op)?;
        let part = rw.operand(op, 0);
        let destination = rw.operand(op, 1);
        let changed = match position(rw, op, destination) {
            None => build::poison(rw, lowered_type(rw, rw.ty(destination))),
            Some(position) => {
                let part = lowered(rw, part);
                let whole = lowered(rw, destination);
                insert(rw, whole, &position, part)
            }
        };
        rw.explain(
            "{} is an array of rows or one row in LLVM, and {} is put into that.",
            &[destination.into(), part.into()],
        );
        replace_converted(rw, op, &[changed]);
        Ok(())
    });

/// `None` if it asks for poison.
fn position(rw: &mut Rewriter, op: Op, whole: Value) -> Option<List<Mixed>> {
    match vector::position(rw, op) {
        position if position.contains(&Static(-1)) => None,
        // A vector of rank 0 is a row of one lane.
        _ if rw.rank(rw.ty(whole)) == 0 => Some(List::from_slice(&[Static(0)])),
        position => Some(lowered_index(rw, &position)),
    }
}

fn is_index(rw: &mut Rewriter, computed: Value, candidate: i64) -> Value {
    let candidate = build::int(rw, candidate);
    build::compare(rw, IntPredicate::Eq, computed, candidate)
}

fn extract(rw: &mut Rewriter, whole: Value, position: &[Mixed]) -> Value {
    position.iter().fold(whole, |whole, &index| match (llvm::member_count(rw, rw.ty(whole)), index) {
        (None, _) => build::lane(rw, whole, index),
        (_, Static(index)) => build::member(rw, whole, &[index]),
        (Some(count), Dynamic(index)) => (1..count).fold(build::member(rw, whole, &[0]), |so_far, candidate| {
            let member = build::member(rw, whole, &[candidate]);
            let is_meant = is_index(rw, index, candidate);
            build::select(rw, is_meant, member, so_far)
        }),
    })
}

fn insert(rw: &mut Rewriter, whole: Value, position: &[Mixed], part: Value) -> Value {
    let Some((&index, rest)) = position.split_first() else { return part };
    let Some(count) = llvm::member_count(rw, rw.ty(whole)) else { return build::with_lane(rw, whole, index, part) };
    let member = if rest.is_empty() { part } else { extract(rw, whole, &[index]) };
    let changed = insert(rw, member, rest, part);
    match index {
        Static(index) => build::with_member(rw, whole, &[index], changed),
        Dynamic(index) => (0..count).fold(whole, |so_far, candidate| {
            let old = build::member(rw, whole, &[candidate]);
            let is_meant = is_index(rw, index, candidate);
            let new = build::select(rw, is_meant, changed, old);
            build::with_member(rw, so_far, &[candidate], new)
        }),
    }
}
