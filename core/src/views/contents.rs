//! What comes of running a stage: what it prints, and what the selection holds.

use super::descriptor::{self, DescriptorView};
use super::iterations::Recordings;
use super::views;
use crate::diagnostic::counted;
use crate::dialects::llvm;
use crate::interpret::{self, Datum, Watcher, next_index};
use crate::ir::print::c_general;
use crate::ir::{Ir, Op, Scalar, Traits, Type, Value, format_shape};
use crate::limits;
use crate::rewrite::LinkKind;
use crate::session::focus::Focus;
use crate::session::problem::problem;
use crate::session::scene::Scene;
use crate::session::stop::Stop;
use crate::session::{Problem, Session};

views! {
    pub struct Contents {
        /// One for each time that the value was computed, up to a few.
        pub grids: Vec<Grid>,
        /// What was left out, or why there is nothing to show.
        pub note: Option<String>,
        pub descriptor: Option<DescriptorView>,
    }

    /// A matrix, or one slice or member of something larger.
    pub struct Grid {
        pub label: String,
        /// Cut off with `…` cells where large.
        pub rows: Vec<Vec<String>>,
    }

    pub struct RunView {
        pub stage: usize,
        pub output: String,
        /// What stopped the program early.
        pub trap: Option<Problem>,
        /// That was the interpreter's limit of steps or of memory, which compiled code does not have.
        pub is_too_large: bool,
        /// The first rewrite by one of the learner's patterns that changes how the run ends, and that pattern.
        pub changed_by: Option<(usize, String)>,
    }
}

const MOST_SAMPLES: usize = 6;
const MOST_SCALARS: usize = 24;
const MOST_SLICES: usize = 4;
/// Rows and columns of a grid.
const MOST_CELLS: i64 = 12;

pub(crate) fn run(session: &Session, stage: usize, recordings: &Recordings) -> RunView {
    let ir = &session.stages[stage.min(session.stages.len() - 1)].ir;
    let run = recordings
        .run_of(ir)
        .cloned()
        .unwrap_or_else(|| crate::analysis::steps::run_unless_hopeless(ir, limits::PAGE_RUN_STEPS));
    let is_too_large = Stop::of(ir, &run).is_some_and(|stop| stop.is_limit());
    let changed_by = (!is_too_large).then(|| super::patterns::first_change(session, stage, &run)).flatten();
    let trap = run.trap.map(|trap| problem(ir, &session.utf16, &trap, Some(stage)));
    RunView { stage, output: run.output, trap, is_too_large, changed_by }
}

pub(crate) fn contents(session: &Session, scene: &Scene, focus: &Focus) -> Contents {
    let ir = &*scene.now.ir;
    let values: Vec<_> = focus.stand_ins.iter().filter_map(|&op| focus.value_of(session, scene, op)).collect();
    // An op with no value, such as a print, is shown by what it is given.
    let given = focus.subject().and_then(|op| ir.operands(op).first().copied());
    let values = if values.is_empty() { Vec::from_iter(given) } else { values };
    if values.is_empty() {
        return Contents::default();
    }
    let mut sampler = Sampler { values, samples: Vec::new(), count: 0 };
    let stop = Stop::of(ir, &interpret::run(ir, limits::PAGE_RUN_STEPS, Some(&mut sampler)));
    let Sampler { samples, count, .. } = sampler;
    let mut grids = Vec::new();
    let are_scalars = samples.iter().all(|sample| matches!(sample.datum, Datum::Scalar(_)));
    if are_scalars && count > 0 {
        let cells: Vec<_> = samples.iter().map(|sample| cell(ir, sample.value, sample.datum.elements()[0])).collect();
        let label = if count > 1 { "each time, in turn".into() } else { String::new() };
        grids.push(Grid { label, rows: cells.chunks(MOST_CELLS as usize).map(Vec::from).collect() });
    }
    for (sample, number) in samples.iter().zip(1..).filter(|_| !are_scalars) {
        let call = sample.call.or_else(|| inlined_call(session, scene, focus, sample.value));
        let label = match call {
            Some(call) => format!("call on line {}", ir.source.line(ir.span(call).start)),
            None if count > 1 => format!("time {number}"),
            None => String::new(),
        };
        add_grids(ir, sample.value, &sample.datum, label, &mut grids);
    }
    Contents { grids, note: note(&samples, count, stop), descriptor: descriptor::of_focus(session, scene, focus) }
}

fn note(samples: &[Sample], count: usize, stop: Option<Stop>) -> Option<String> {
    let Some(first) = samples.first() else {
        return Some(stop.map_or("The program never computes this.".into(), |stop| stop.note_before("this value")));
    };
    let is_unfinished = stop.as_ref().is_some_and(Stop::is_limit);
    let is_buffer = matches!(first.datum, Datum::MemRef(_));
    let own = if count > samples.len() {
        let at_least = if is_unfinished { "at least " } else { "" };
        Some(format!("The first {} of {at_least}{}.", samples.len(), counted(count, "time")))
    } else if is_buffer && is_unfinished {
        Some("What the buffer held last.".into())
    } else {
        is_buffer.then(|| "What the buffer holds at the end of its life.".into())
    };
    let notes: Vec<_> = own.into_iter().chain(stop.filter(Stop::is_limit).map(|stop| stop.note())).collect();
    (!notes.is_empty()).then(|| notes.join(" "))
}

/// The call that an inlined value was copied for.
fn inlined_call(session: &Session, scene: &Scene, focus: &Focus, value: Value) -> Option<Op> {
    let lineage = scene.lineage(session);
    let ir = &scene.now.ir;
    let ancestors = lineage.ancestors(ir.owner(value)?, scene.moment());
    let sources =
        ancestors.into_iter().filter(|op| focus.relatives.contains(op)).flat_map(|op| &lineage.life(op).sources);
    sources.filter(|edge| edge.kind == LinkKind::Contribution).map(|edge| edge.op).find(|&op| ir.has(op, Traits::CALL))
}

struct Sampler {
    values: Vec<Value>,
    samples: Vec<Sample>,
    count: usize,
}

struct Sample {
    value: Value,
    datum: Datum,
    call: Option<Op>,
}

impl Watcher for Sampler {
    fn on_value(&mut self, value: Value, datum: &Datum, call: Option<Op>) {
        if self.values.contains(&value) {
            self.count += 1;
            if self.count <= if matches!(datum, Datum::Scalar(_)) { MOST_SCALARS } else { MOST_SAMPLES } {
                self.samples.push(Sample { value, datum: datum.clone(), call });
            }
        }
    }

    fn keeps(&self, buffer: usize) -> bool {
        self.samples.iter().any(|sample| matches!(&sample.datum, Datum::MemRef(view) if view.buffer.number == buffer))
    }
}

pub(super) fn add_grids(ir: &Ir, value: Value, datum: &Datum, label: String, grids: &mut Vec<Grid>) {
    match datum {
        Datum::Scalar(scalar) => slices(&[], &label, |_| cell(ir, value, *scalar), grids),
        Datum::Array(array) => slices(&array.shape, &label, |index| cell(ir, value, array.get(index)), grids),
        Datum::MemRef(view) => {
            let scalars = view.of_scalars();
            let elements = view.buffer.elements.borrow();
            let element =
                |index: &[i64]| elements.get(scalars.position(index) as usize).copied().unwrap_or(Scalar::Undefined);
            slices(&scalars.shape, &label, |index| cell(ir, value, element(index)), grids);
        }
        Datum::Struct(members) if llvm::member_count(ir, ir.ty(value)).is_some() => {
            let row = |(index, member)| {
                let mut cells = Vec::new();
                if let Some(ty) = llvm::member_type(ir, ir.ty(value), &[index]) {
                    add_cells(ir, ty, member, &mut cells);
                }
                cells
            };
            let rows = (0..MOST_CELLS).zip(members.iter()).map(row).collect();
            let label = joined(&label, "one member a row") + more_follow(members.len() > MOST_CELLS as usize);
            grids.push(Grid { label, rows });
        }
        Datum::Struct(members) => {
            for (index, member) in members.iter().enumerate().take(MOST_SAMPLES) {
                let more = more_follow(index + 1 == MOST_SAMPLES && members.len() > MOST_SAMPLES);
                add_grids(ir, value, member, joined(&label, &format!("member {index}{more}")), grids);
            }
        }
    }
}

/// The first few numbers and pointers in a value of the LLVM dialect.
fn add_cells(ir: &Ir, ty: Type, datum: &Datum, cells: &mut Vec<String>) {
    let room = (MOST_CELLS as usize + 1).saturating_sub(cells.len());
    if let Datum::Struct(members) = datum {
        for (index, member) in (0..).zip(members.iter().take(room)) {
            if let Some(ty) = llvm::member_type(ir, ty, &[index]) {
                add_cells(ir, ty, member, cells);
            }
        }
    }
    cells.extend(datum.elements().iter().take(room).map(|&number| cell_of_type(ir, ty, number)));
    cells.get_mut(MOST_CELLS as usize).into_iter().for_each(|last| *last = "…".into());
}

/// One grid for the last two dimensions, at each of the first few indices of the others.
fn slices(shape: &[i64], label: &str, cell: impl Fn(&[i64]) -> String, grids: &mut Vec<Grid>) {
    if shape.contains(&0) {
        return grids.push(Grid { label: joined(label, &format!("{}, empty", format_shape(shape))), rows: Vec::new() });
    }
    let (outer, inner) = shape.split_at(shape.len().saturating_sub(2));
    let height = if inner.len() == 2 { inner[0] } else { 1 };
    let width = inner.last().copied().unwrap_or(1);
    let mut slice = vec![0; outer.len()];
    for shown in 1..=MOST_SLICES {
        let show = |row: i64, column: i64| match row.max(column) {
            MOST_CELLS => "…".into(),
            _ => cell(&[&slice, &[row, column][2 - inner.len()..]].concat()),
        };
        let rows = (0..height.min(MOST_CELLS + 1))
            .map(|row| (0..width.min(MOST_CELLS + 1)).map(|column| show(row, column)).collect());
        let rows = rows.collect();
        let mut label = if outer.is_empty() { label.into() } else { joined(label, &format!("slice {slice:?}")) };
        let has_more = next_index(&mut slice, outer);
        label += more_follow(has_more && shown == MOST_SLICES);
        grids.push(Grid { label, rows });
        if !has_more {
            return;
        }
    }
}

fn more_follow(is_cut_off: bool) -> &'static str {
    if is_cut_off { ", and more follow" } else { "" }
}

fn joined(first: &str, second: &str) -> String {
    if first.is_empty() { second.into() } else { format!("{first}, {second}") }
}

pub(crate) fn cell(ir: &Ir, value: Value, scalar: Scalar) -> String {
    cell_of_type(ir, ir.ty(value), scalar)
}

pub(super) fn cell_of_type(ir: &Ir, ty: Type, scalar: Scalar) -> String {
    match scalar {
        Scalar::Int(address) if llvm::is_pointer(ir, ty) => interpret::format_address(address),
        Scalar::Int(flag) if ir.integer_bits(ir.element(ir.element(ty))) == Some(1) => (flag != 0).to_string(),
        Scalar::Int(number) => number.to_string(),
        Scalar::Float(number) if number.fract() == 0.0 && number.abs() < 1e9 => number.to_string(),
        Scalar::Float(number) => c_general(number),
        Scalar::Undefined => "?".into(),
    }
}
