//! What simplifies Toy's branches and loops.

use super::{FOR, STRUCT_ACCESS, STRUCT_OF, split_carried, struct_members, terminators, trip_count};
use crate::ir::{InsertionPoint, Ir, List, NewOp, Op, Type, Value};
use crate::rewrite::{Match, Pattern, Rewriter, Term, require};

pub(super) static REMOVE_IDLE_LOOP: Pattern =
    Pattern::new("RemoveIdleLoop", "Removes a loop whose body never runs.", remove_idle_loop);

fn remove_idle_loop(rw: &mut Rewriter, op: Op) -> Match {
    let initial = List::from_slice(rw.operands(op));
    if rw.is(op, &FOR) {
        require(trip_count(rw, op) == 0, "it runs at least one iteration")?;
        rw.explain("This {} runs no iteration, so it goes.", &[op.into()]);
        rw.replace_op(op, &initial);
        return Ok(());
    }
    let test = rw.body(op).ok_or("it has no region")?;
    let condition = rw.operand(terminators(rw, op)[0], 0);
    require(rw.constant_int(condition) == Some(0), "its condition is not the constant `false`")?;
    rw.explain("{} is always false, so of this {} only its first test stays.", &[condition.into(), op.into()]);
    let handed_on = rw.inline_body(test, &initial);
    rw.replace_op(op, &handed_on[1..]);
    Ok(())
}

pub(super) static DROP_UNUSED_VALUES: Pattern =
    Pattern::new("DropCarriedValues", "Stops a branch or a loop from carrying a value that nothing uses.", |rw, op| {
        let mut fates = vec![Fate::Drop; rw.results(op).len()];
        let mut keep = |values: &[Value], is_needed: &dyn Fn(usize, Value) -> bool| {
            for (k, &value) in values.iter().enumerate() {
                if is_needed(k, value) {
                    fates[k] = Fate::Keep;
                }
            }
        };
        keep(&rw.results(op), &|_, result| rw.is_used(result));
        for (block, end) in rw.blocks_in(op).zip(terminators(rw, op)) {
            let (_, yielded) = split_carried(rw, op, rw.operands(end));
            // To be handed on in its own place is no use.
            let is_needed = |k: usize, argument| rw.users(argument).nth(usize::from(yielded[k] == argument)).is_some();
            keep(&split_carried(rw, op, &rw.arguments(block)).1, &is_needed);
        }
        let dropped = fates.iter().filter(|&&fate| fate == Fate::Drop).count();
        require(dropped > 0, "each value that it carries is used")?;
        rw.explain("This {} stops carrying {} that nothing uses.", &[op.into(), Term::Count(dropped, "value")]);
        rebuild(rw, op, &fates);
        Ok(())
    });

pub(super) static SPLIT_STRUCTS: Pattern = Pattern::new(
    "SplitCarriedStructs",
    "Has a branch or a loop carry the members of a struct one by one, so that the struct can fold away.",
    |rw, op| {
        let fate = |&result: &Value| if struct_members(rw, rw.ty(result)).is_some() { Fate::Split } else { Fate::Keep };
        let fates: Vec<_> = rw.results(op).iter().map(fate).collect();
        let first = fates.iter().position(|&fate| fate == Fate::Split).ok_or("it carries no struct")?;
        rw.explain("This {} now carries the struct {} member by member.", &[op.into(), rw.results(op)[first].into()]);
        rebuild(rw, op, &fates);
        Ok(())
    },
);

/// What becomes of one carried value.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Keep,
    Drop,
    Split,
}

impl Fate {
    /// The types that are carried in place of this one.
    fn types(self, ir: &Ir, ty: Type) -> List<Type> {
        match self {
            Fate::Keep => List::from_slice(&[ty]),
            Fate::Drop => List::new(),
            Fate::Split => struct_members(ir, ty).unwrap_or_default().into(),
        }
    }
}

/// Replaces the op by one with the same regions, which carries other values.
fn rebuild(rw: &mut Rewriter, op: Op, fates: &[Fate]) {
    let results = rw.results(op);
    let types: List<_> = fates.iter().zip(&results).flat_map(|(fate, &result)| fate.types(rw, rw.ty(result))).collect();
    for end in terminators(rw, op) {
        let operands = passed_by(rw, op, end, fates);
        rw.set_operands(end, &operands);
    }
    let mut new = NewOp { results: types.clone(), ..rw.describe(op) };
    if rw.is_loop_like(op) {
        new.operands = passed_by(rw, op, op, fates);
        for block in rw.blocks_in(op).collect::<List<_>>() {
            let (ivs, old) = split_carried(rw, op, &rw.arguments(block));
            let arguments = rw.replace_arguments(block, &[&rw.types(&ivs)[..], &types].concat(), op);
            receive(rw, &ivs, &arguments, &[Fate::Keep]);
            let start = rw.first_op(block).map_or(InsertionPoint::End(block), InsertionPoint::Before);
            rw.at(start, |rw| receive(rw, &old, &arguments[ivs.len()..], fates));
        }
    }
    new.regions = (0..rw.regions(op).len()).map(|index| rw.take_region(op, index)).collect();
    let heir = rw.create(new);
    receive(rw, &results, &rw.results(heir), fates);
    rw.note_heir(op, heir);
    rw.erase_op(op);
}

/// The new operands of the loop itself, or of a terminator.
fn passed_by(rw: &mut Rewriter, op: Op, passer: Op, fates: &[Fate]) -> List<Value> {
    let (mut operands, carried) = split_carried(rw, op, rw.operands(passer));
    for (value, &fate) in carried.into_iter().zip(fates) {
        for (index, ty) in fate.types(rw, rw.ty(value)).into_iter().enumerate() {
            if fate == Fate::Keep {
                operands.push(value);
                continue;
            }
            let access = NewOp::new(&STRUCT_ACCESS).operands(&[value]).attr("index", rw.i64_attr(index as i64));
            operands.push(rw.at(InsertionPoint::Before(passer), |rw| rw.value(access.result(ty))));
        }
    }
    operands
}

/// Makes the uses of the old results or arguments read the new ones.
fn receive(rw: &mut Rewriter, old: &[Value], mut new: &[Value], fates: &[Fate]) {
    for (&old, &fate) in old.iter().zip(fates) {
        let parts;
        (parts, new) = new.split_at(fate.types(rw, rw.ty(old)).len());
        let heir = match fate {
            Fate::Drop => continue,
            Fate::Keep => parts[0],
            Fate::Split => {
                let name = rw.source_name(old).map_or("struct", |name| rw.text(name)).to_owned();
                parts.iter().enumerate().for_each(|(index, &part)| rw.suggest_name(part, &format!("{name}.{index}")));
                rw.value(NewOp::new(&STRUCT_OF).operands(parts).result(rw.ty(old)))
            }
        };
        rw.inherit_name(heir, old);
        rw.replace_all_uses(old, heir);
    }
}
