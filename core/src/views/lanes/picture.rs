//! Turns a recorded execution into the picture of one of its steps.

use super::recording::Execution;
use super::site::Site;
use super::window::{Window, lane_index, lanes_around};
use super::{Caption, LaneKind, LanePicture, LaneView, Phase};
use crate::diagnostic::counted;
use crate::dialects::vector::Lane;
use crate::ir::{List, Op, Scalar, format_shape};
use crate::views::contents;
use rustc_hash::FxHashMap;
use std::cmp::Ordering;

/// What the IR on show calls the transfer's parts.
pub(super) struct Cast {
    pub memref: String,
    pub vector: String,
    pub temporary: Option<Caption>,
}

pub(super) struct Painter<'a> {
    site: &'a Site,
    execution: &'a Execution,
    cast: Cast,
    shape: List<i64>,
    step: usize,
    last_step: usize,
    /// The step of a lowered transfer's one vector access: the first of a write, the last of a read.
    vector_step: Option<usize>,
}

impl<'a> Painter<'a> {
    pub fn new(site: &'a Site, execution: &'a Execution, cast: Cast, step: usize) -> Self {
        let last_step = execution.lanes.len() + usize::from(site.lowering.is_some());
        let vector_step = site.lowering.as_ref().map(|_| if site.is_write() { 1 } else { last_step });
        let shape = site.transfer.shape();
        let step = step.min(last_step);
        Painter { site, execution, cast, shape, step, last_step, vector_step }
    }

    pub fn paint(&self) -> LanePicture {
        let count = self.execution.lanes.len();
        let memref_shape = &self.execution.view.shape;
        let nearest_lane = self.step.saturating_sub(self.step_of(0)).min(count - 1);
        let shown = lanes_around(&self.shape, nearest_lane);
        let window = Window::around(&shown.clone().map(|lane| self.cell(lane)).collect::<Vec<_>>(), memref_shape);
        let at_work = Some(nearest_lane).filter(|&lane| self.step_of(lane) == self.step);
        let mut vector_type = self.site.ir.format_type(self.site.ir.ty(self.site.transfer.vector)).to_string();
        if shown.len() < count {
            vector_type += &format!(", {} of its {count} lanes", shown.len());
        }
        let size = match memref_shape[..] {
            [] | [1] => "1 cell".into(),
            _ => format!("{} cells", format_shape(memref_shape)),
        };
        let written = self.written();
        let cell_text = |cell: &[i64]| {
            let before = self.execution.held_at(cell)?;
            Some(self.format(written.get(&self.execution.view.position(cell)).copied().unwrap_or(before)))
        };
        LanePicture {
            is_on_tensor: self.site.on_tensor.is_some(),
            is_write: self.site.is_write(),
            step: self.step,
            last_step: self.last_step,
            sentence: match at_work {
                Some(lane) => self.lane_sentence(lane),
                None if self.step == 0 => self.summary(),
                None => self.vector_sentence(),
            },
            ops: self.ops(at_work).into_iter().map(Into::into).collect(),
            memref: Caption {
                name: self.cast.memref.clone(),
                detail: format!("{size}, from {:?}", &self.execution.start[..]),
            },
            slices: window.slices(cell_text),
            temporary: self.cast.temporary.clone(),
            vector: Caption { name: self.cast.vector.clone(), detail: vector_type },
            padding: self.execution.padding.map(|padding| self.format(padding)),
            lanes: shown.map(|lane| self.lane_view(lane, &window)).collect(),
        }
    }

    fn lane_view(&self, lane: usize, window: &Window) -> LaneView {
        let copy = self.phase(self.step_of(lane));
        let vector_access = self.vector_step.map_or(Phase::Done, |step| self.phase(step));
        let after = |phase| (phase != Phase::Waiting).then(|| self.format(self.execution.values[lane]));
        let (fills_vector, fills_temporary) =
            if self.site.is_write() { (Phase::Done, vector_access) } else { (vector_access, copy) };
        LaneView {
            index: lane_index(&self.shape, lane),
            kind: self.kind(lane),
            cell: window.place(&self.cell(lane)),
            value: after(fills_vector),
            temporary_value: self.vector_step.and(after(fills_temporary)),
            copy,
            vector_access,
            step: self.step_of(lane),
            sentence: self.lane_sentence(lane),
        }
    }

    fn step_of(&self, lane: usize) -> usize {
        lane + 1 + usize::from(self.site.is_write() && self.vector_step.is_some())
    }

    /// Until it is lowered, a transfer moves all its lanes at once, so none of them waits.
    fn phase(&self, step: usize) -> Phase {
        match step.cmp(&self.step) {
            Ordering::Equal => Phase::AtWork,
            Ordering::Greater if self.step > 0 && self.vector_step.is_some() => Phase::Waiting,
            _ => Phase::Done,
        }
    }

    fn cell(&self, lane: usize) -> List<i64> {
        self.site.transfer.cell(&self.execution.start, &lane_index(&self.shape, lane))
    }

    fn kind(&self, lane: usize) -> LaneKind {
        let mut axes = self.site.transfer.axes.iter().zip(lane_index(&self.shape, lane));
        match self.execution.lanes[lane] {
            Lane::OutOfBounds => LaneKind::Padded,
            Lane::Masked => LaneKind::Masked,
            Lane::Accessed(_) if axes.any(|(axis, index)| axis.along.is_none() && index > 0) => LaneKind::Broadcast,
            Lane::Accessed(_) => LaneKind::Copied,
        }
    }

    /// What a write has put into the buffer by this step, by position.
    fn written(&self) -> FxHashMap<i64, Scalar> {
        let Execution { lanes, values, view, .. } = self.execution;
        let has_written = |&lane: &usize| self.site.is_write() && self.phase(self.step_of(lane)) != Phase::Waiting;
        let store = |lane: usize| Some((view.position(lanes[lane].cell()?), values[lane]));
        (0..lanes.len()).filter(has_written).filter_map(store).collect()
    }

    fn ops(&self, at_work: Option<usize>) -> Vec<Op> {
        let Some(lowering) = &self.site.lowering else { return vec![self.site.shown_op()] };
        let copying = vec![lowering.scalar_load, lowering.scalar_store];
        match at_work {
            Some(lane) if self.kind(lane).touches_memory() => copying,
            Some(_) if self.site.is_write() => Vec::from_iter(lowering.guard),
            Some(_) => lowering.guard.into_iter().chain([lowering.scalar_store]).collect(),
            None if self.step == 0 => [copying, vec![lowering.vector_access]].concat(),
            None => vec![lowering.vector_access],
        }
    }

    fn format(&self, scalar: Scalar) -> String {
        contents::cell(&self.site.ir, self.site.transfer.vector, scalar)
    }

    fn summary(&self) -> String {
        let kinds: Vec<_> = (0..self.execution.lanes.len()).map(|lane| self.kind(lane)).collect();
        let words = [
            (LaneKind::Copied, "copied"),
            (LaneKind::Broadcast, "broadcast"),
            (LaneKind::Padded, if self.site.is_write() { "out of bounds" } else { "padded" }),
            (LaneKind::Masked, "masked"),
        ];
        let counts = words.map(|(kind, word)| (kinds.iter().filter(|&&other| other == kind).count(), word));
        let counts: Vec<_> = counts.iter().filter(|(n, _)| *n > 0).map(|(n, word)| format!("{n} {word}")).collect();
        let lanes = counted(kinds.len(), "lane");
        let memref = &self.cast.memref;
        let (verb, preposition) = if self.site.is_write() { ("write", "to") } else { ("read", "from") };
        let deed = match &self.cast.temporary {
            Some(temporary) => format!("Loops {verb} {lanes} {preposition} `{memref}`, through `{}`", temporary.name),
            None => format!("One op {verb}s {lanes} {preposition} `{memref}`"),
        };
        format!("{deed}: {}.", counts.join(", "))
    }

    fn vector_sentence(&self) -> String {
        let temporary = self.cast.temporary.as_ref().map_or("", |temporary| &temporary.name);
        match self.site.is_write() {
            true => format!("One vector store puts all of `{}` into `{temporary}`.", self.cast.vector),
            false => format!("One vector load takes all of `{temporary}` into `{}`.", self.cast.vector),
        }
    }

    fn lane_sentence(&self, lane: usize) -> String {
        let name = match &lane_index(&self.shape, lane)[..] {
            [] => "The one lane".into(),
            [only] => format!("Lane {only}"),
            index => format!("Lane {index:?}"),
        };
        let cell = format!("`{}{:?}`", self.cast.memref, &self.cell(lane)[..]);
        let value = self.format(self.execution.values[lane]);
        match (self.kind(lane), self.site.is_write()) {
            (LaneKind::Copied, false) => format!("{name} reads {value} from {cell}."),
            (LaneKind::Copied, true) => format!("{name} writes {value} to {cell}."),
            (LaneKind::Broadcast, _) => format!("{name} is broadcast: it reads {value} from {cell} again."),
            (LaneKind::Padded, false) => format!("{name} is padded: {cell} is out of bounds, so it gets {value}."),
            (LaneKind::Padded, true) => format!("{name} is not written: {cell} is out of bounds."),
            (LaneKind::Masked, false) => format!("{name} is masked: it skips {cell} and gets the padding, {value}."),
            (LaneKind::Masked, true) => format!("{name} is masked: nothing is written to {cell}."),
        }
    }
}
