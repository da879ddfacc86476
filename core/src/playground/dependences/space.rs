//! Lays recorded turns out in a grid. Of a deeper nest it keeps the two loops along which the dependences run.

use super::IterationSpace;
use super::recorder::{Arrow, Recording, Turn};
use crate::analysis::dependence::Schedule;
use crate::dialects::affine;
use crate::ir::{Ir, List, Op};
use crate::text::Names;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// Rows, then columns.
const MOST_SHOWN: [usize; 2] = [8, 12];

type Spot = [i64; 2];

/// What places a turn along one direction.
#[derive(Clone, Copy)]
enum Axis {
    Counter(Op),
    /// For nests that might fuse: which of them it is, and the counter of one of the loops that they would share.
    Side,
    Shared(usize),
    Flat,
}

impl Axis {
    fn of(self, turn: &Turn) -> Option<i64> {
        match self {
            Axis::Counter(op) => turn.counters.iter().find(|&&(own, _)| own == op).map(|&(_, counter)| counter),
            Axis::Side => Some(turn.side as i64),
            Axis::Shared(depth) => turn.time.as_ref()?.get(depth).copied(),
            Axis::Flat => Some(0),
        }
    }
}

/// With `is_proposal`, the schedule is one that a pass has in mind. Else it is empty, and turns keep their order.
pub(super) fn lay_out(
    ir: &Ir,
    names: &Names,
    schedule: &Schedule,
    recording: &Recording,
    is_proposal: bool,
) -> IterationSpace {
    let turns = &recording.turns;
    let is_shown = |arrow: &&Arrow| !schedule.fuses() || turns[arrow.from].side != turns[arrow.to].side;
    let arrows: Vec<_> = recording.arrows.iter().filter(is_shown).collect();
    let witness = arrows.iter().find(|arrow| arrow.is_broken).or(arrows.first());
    let mut busy: Vec<_> = turns.iter().filter(|turn| turn.time.is_some()).collect();
    let Some(deepest) = busy.iter().copied().rev().max_by_key(|turn| turn.counters.len()) else {
        return Default::default();
    };
    let ends = witness.map_or([deepest; 2], |arrow| [&turns[arrow.from], &turns[arrow.to]]);
    let (axes, has_hidden_loops) = choose_axes(schedule, ends);
    let spot = |turn: &Turn| Some([axes[0].of(turn)?, axes[1].of(turn)?]);
    let ticks = [0, 1].map(|axis| {
        let all = busy.iter().filter_map(|&turn| Some(spot(turn)?[axis])).collect();
        window(all, MOST_SHOWN[axis], axes[axis].of(ends[0]).min(axes[axis].of(ends[1])))
    });
    let cell = |spot: Spot| Some([ticks[0].0.binary_search(&spot[0]).ok()?, ticks[1].0.binary_search(&spot[1]).ok()?]);

    busy.sort_by(|a, b| a.time.cmp(&b.time));
    let mut first_turns = IndexMap::<[usize; 2], &Turn, FxBuildHasher>::default();
    for turn in busy {
        spot(turn).and_then(cell).inspect(|&cell| _ = first_turns.entry(cell).or_insert(turn));
    }
    let mut space = IterationSpace::default();
    let in_order: Vec<_> = first_turns.iter().collect();
    for (number, group) in in_order.chunk_by(|a, b| is_proposal && a.1.time == b.1.time).enumerate() {
        for &(&[row, column], _) in group {
            space.dots.push([row, column, 1 + if schedule.lanes.is_some() { number } else { space.dots.len() }]);
        }
        let corner = |pick: fn(usize, usize) -> usize| {
            [0, 1].map(|axis| group.iter().map(|it| it.0[axis]).fold(group[0].0[axis], pick))
        };
        let ([top, left], [bottom, right]) = (corner(usize::min), corner(usize::max));
        space.groups.extend((group.len() > 1).then_some([top, left, bottom, right]));
    }
    let dot = |turn: usize| first_turns.get_index_of(&cell(spot(&turns[turn])?)?);
    space.arrows =
        arrows.iter().filter_map(|arrow| Some((dot(arrow.from)?, dot(arrow.to)?, arrow.is_broken))).collect();
    space.arrows.retain(|(from, to, _)| from != to);
    // Of an arrow that is broken in some turns and not in others, the broken one stays.
    space.arrows.sort_unstable_by_key(|&(from, to, is_broken)| (from, to, !is_broken));
    space.arrows.dedup_by_key(|&mut (from, to, _)| (from, to));

    [space.rows, space.columns] = [0, 1].map(|axis| labels(ir, names, schedule, axes[axis], &ticks[axis].0));
    let order = if is_proposal { "would run after the change" } else { "run" };
    space.caption = format!("Each dot is a turn, numbered in the order in which the turns {order}.");
    space.caption += if has_hidden_loops { " The turns of the other loops share a dot." } else { "" };
    space.caption += if ticks.iter().any(|(_, is_cut)| *is_cut) { " This is a part of the space." } else { "" };
    space
}

/// The loops in which the two turns differ, and then the innermost. Also whether any loop is left out.
fn choose_axes(schedule: &Schedule, [source, sink]: [&Turn; 2]) -> ([Axis; 2], bool) {
    let has_more_than = |depth| source.counters.len().max(sink.counters.len()) > depth;
    if schedule.fuses() {
        let differs = |&depth: &usize| Axis::Shared(depth).of(source) != Axis::Shared(depth).of(sink);
        return (
            [Axis::Side, Axis::Shared((0..schedule.sides[0].1.len()).find(differs).unwrap_or(0))],
            has_more_than(1),
        );
    }
    let common: List<_> = source.counters.iter().zip(&sink.counters).take_while(|(a, b)| a.0 == b.0).collect();
    let differing = (0..common.len()).filter(|&depth| common[depth].0 != common[depth].1);
    let mut depths = List::new();
    for depth in differing.chain((0..common.len()).rev()) {
        depths.extend((depths.len() < 2 && !depths.contains(&depth)).then_some(depth));
    }
    depths.sort_unstable();
    let mut axes = depths.iter().rev().map(|&depth| Axis::Counter(common[depth].0.0));
    let columns = axes.next().unwrap_or(Axis::Flat);
    ([axes.next().unwrap_or(Axis::Flat), columns], has_more_than(depths.len()))
}

/// At most so many of the values, in order and with `wanted` among them. Also whether any are left out.
fn window(mut values: Vec<i64>, most: usize, wanted: Option<i64>) -> (Vec<i64>, bool) {
    values.sort_unstable();
    values.dedup();
    let at = wanted.and_then(|wanted| values.binary_search(&wanted).ok()).unwrap_or(0);
    let first = if at < most / 2 { 0 } else { (at - 1).min(values.len().saturating_sub(most)) };
    (values.iter().copied().skip(first).take(most).collect(), values.len() > most)
}

fn labels(ir: &Ir, names: &Names, schedule: &Schedule, axis: Axis, ticks: &[i64]) -> Vec<String> {
    let counter = match axis {
        Axis::Counter(op) => Some(affine::counter(ir, op)),
        Axis::Shared(depth) => schedule.sides[0].1[depth].only_value(),
        Axis::Side | Axis::Flat => None,
    };
    let tick = |&value: &i64| match axis {
        Axis::Side => (if value == 0 { "first nest" } else { "second nest" }).into(),
        Axis::Flat => String::new(),
        Axis::Counter(_) | Axis::Shared(_) => value.to_string(),
    };
    [counter.map(|counter| names.spell(ir, counter)).unwrap_or_default()]
        .into_iter()
        .chain(ticks.iter().map(tick))
        .collect()
}
