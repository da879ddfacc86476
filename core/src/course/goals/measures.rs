//! What a goal can count in an answer.

use super::condition::{Count, Measure};
use super::live::{executions, live_ops};
use super::outputs::finished;
use crate::diagnostic::counted;
use crate::dialects::toy;
use crate::interpret::{self, CacheShape, HeapMeter, Meter};
use crate::ir::{Ir, Op, Value};
use crate::limits;
use crate::session::{Session, StageRecord};
use rustc_hash::FxHashSet;

/// A number, and a sentence that tells it.
pub(super) fn measure(count: &Count, session: &Session, stage: &StageRecord) -> Result<(usize, String), String> {
    let ir = &*stage.ir;
    let live = count.is_live.then(|| live_ops(ir)).transpose()?;
    let counts = |op: &Op| live.as_ref().is_none_or(|live| live.contains(op));
    let uses = |value: Value| ir.users(value).filter(counts).count();
    let after = format!("After {}", stage.name);
    let has = if count.is_live {
        format!("{after}, the code that the output depends on has")
    } else {
        format!("{after}, the IR has")
    };
    let steps = || session.stages.iter().flat_map(|stage| &stage.steps);
    Ok(match &count.measure {
        Measure::Ops(names) => {
            let count = ops_named(ir, names).filter(counts).count();
            (count, format!("{has} {} {}.", some(count), listed(names)))
        }
        Measure::Executions(names) => {
            let executions = executions(ir)?;
            let count = ops_named(ir, names).filter_map(|op| executions.get(&op)).sum();
            (count, format!("{after}, a run carries out {} {}.", some(count), listed(names)))
        }
        Measure::Values(ty) => {
            let values = ir.all_ops().into_iter().filter(counts).flat_map(|op| ir.owned_values(op));
            let count = values.filter(|&value| ir.format_type(ir.ty(value)) == *ty).count();
            (count, format!("{has} {} of type `{ty}`.", counted(count, "value")))
        }
        Measure::Uses(names) => {
            let count = ops_named(ir, names).flat_map(|op| ir.results(op)).map(uses).max().unwrap_or(0);
            (count, format!("{has} no {} with more than {} of a result.", listed(names), counted(count, "use")))
        }
        Measure::Feeds(producers, users) => {
            let is_fed = |&op: &Op| {
                ir.operands(op).iter().filter_map(|&operand| ir.producer(operand)).any(|op| is_named(ir, op, producers))
            };
            let count = ops_named(ir, users).filter(counts).filter(is_fed).count();
            (count, format!("{has} {} {} that reads a {}.", some(count), listed(users), listed(producers)))
        }
        Measure::Arguments => {
            let blocks = ir.all_ops().into_iter().flat_map(|op| ir.blocks_in(op));
            let arguments = blocks.filter(|&block| ir.entrances(block) > 0).flat_map(|block| ir.arguments(block));
            let count = arguments.filter(|&argument| uses(argument) > 0).count();
            (count, format!("{has} {} in use that branches pass.", counted(count, "block argument")))
        }
        Measure::Members => {
            let accesses = ir.all_ops().into_iter().filter(counts).filter(|&op| ir.is(op, &toy::STRUCT_ACCESS));
            let members = accesses.map(|access| (ir.operand_type(access, 0), toy::member_index(ir, access)));
            let count = members.collect::<FxHashSet<_>>().len();
            (count, format!("{after}, the IR uses {} of a struct.", counted(count, "different member")))
        }
        Measure::Passes => {
            let count = session.stages.len() - session.input_stage - 1;
            (count, format!("The pipeline has {count} passes."))
        }
        Measure::Fires(pattern) => {
            let count = steps().filter(|step| step.pattern.name == *pattern).count();
            (count, format!("`{pattern}` fires {}.", often(count)))
        }
        Measure::Rewrites => {
            let own = &ir.registry.own_patterns;
            let count = steps().filter(|step| own.iter().any(|pattern| pattern.name == step.pattern.name)).count();
            (count, format!("Your patterns fire {}.", often(count)))
        }
        Measure::Peak | Measure::Copied => {
            let mut meter = HeapMeter::default();
            finished(ir, interpret::run(ir, limits::PAGE_RUN_STEPS, Some(&mut meter)))?;
            let (what, bytes) = match count.measure {
                Measure::Peak => ("the peak is", meter.totals.peak_bytes),
                _ => ("a run copies", meter.totals.copied_bytes),
            };
            (bytes as usize, format!("{after}, {what} {bytes} bytes."))
        }
        Measure::Loads | Measure::Stores | Measure::Misses => {
            let mut meter = Meter::new(ir, CacheShape::default());
            finished(ir, interpret::run(ir, limits::PAGE_RUN_STEPS, Some(&mut meter)))?;
            let (what, count) = match count.measure {
                Measure::Loads => ("loads", meter.traffic.loads),
                Measure::Stores => ("stores", meter.traffic.stores),
                _ => ("misses", meter.traffic.misses),
            };
            (count as usize, format!("{after}, the count of {what} is {count}."))
        }
    })
}

fn some(count: usize) -> String {
    if count == 0 { "no".into() } else { count.to_string() }
}

fn often(count: usize) -> String {
    ["nowhere", "once"].get(count).map_or(format!("{count} times"), |word| word.to_string())
}

fn listed(names: &str) -> String {
    format!("`{}`", names.replace(',', "` or `"))
}

/// `toy.add,toy.mul` names either, and `toy.*` every op of that dialect.
fn is_named(ir: &Ir, op: Op, names: &str) -> bool {
    let own = ir.op_name(op);
    names.split(',').any(|name| name.strip_suffix('*').map_or(own == name, |prefix| own.starts_with(prefix)))
}

pub(crate) fn ops_named(ir: &Ir, names: &str) -> impl Iterator<Item = Op> {
    ir.all_ops().into_iter().filter(move |&op| is_named(ir, op, names))
}
