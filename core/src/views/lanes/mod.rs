//! The Lanes view: what one execution of a vector transfer does with each of its lanes.
//!
//! A transfer that has been lowered is run in the last IR that still has it. That tells padded lanes from masked ones,
//! which the loops merge into one condition; the lowering's step says which op does what.

mod picture;
mod recording;
mod site;
mod view;
mod window;

pub use view::*;

use super::bufferized::Bufferizations;
use crate::dialects::vector::Transfer;
use crate::formats::PrintOptions;
use crate::session::Session;
use crate::session::focus::Focus;
use crate::session::scene::{Scene, Snapshot};
use picture::{Cast, Painter};
use recording::Recording;
use site::Site;
use std::rc::Rc;

/// The latest recording, so that stepping through the lanes runs nothing.
#[derive(Default)]
pub(crate) struct LaneRecorder {
    recording: Option<Recording>,
    bufferizations: Bufferizations,
}

impl LaneRecorder {
    pub fn view(
        &mut self,
        session: &Session,
        scene: &Scene,
        focus: Option<&Focus>,
        playhead: LanePlayhead,
        print_options: PrintOptions,
    ) -> LanesView {
        let sites = site::sites(session, scene, &mut self.bufferizations);
        let Some(last) = sites.len().checked_sub(1) else { return without_transfers(session, scene.position.stage) };
        let chosen = playhead.transfer.map_or_else(|| site::choose(&sites, focus), |index| index.min(last));
        let site = &sites[chosen];
        self.recording.take_if(|kept| !kept.is_of(site, playhead.run));
        let recording = self.recording.get_or_insert_with(|| Recording::take(site, playhead.run));
        let paint = |execution| Painter::new(site, execution, cast(scene, site, print_options), playhead.step).paint();
        let note = match &recording.stop {
            Some(stop) if recording.run_count == 0 => Some(stop.note_before("this transfer")),
            Some(stop) => Some(stop.note()),
            None => (recording.run_count == 0).then(|| "This transfer is never carried out.".into()),
        };
        LanesView {
            transfers: sites.iter().zip(1..).map(|(site, number)| label(scene, site, number, print_options)).collect(),
            transfer: chosen,
            notes: Vec::from_iter(note),
            stage_with_transfers: None,
            run: playhead.run.min(recording.run_count.saturating_sub(1)),
            run_count: recording.run_count,
            next_partial_run: recording.next_partial_run,
            picture: recording.execution.as_ref().map(paint),
        }
    }
}

fn cast(scene: &Scene, site: &Site, print_options: PrintOptions) -> Cast {
    let now = &scene.now;
    let lowering = site.lowering.as_ref();
    let name = |value| match now.has_value(value) {
        true => now.format(value, print_options),
        false => Snapshot::new(Rc::clone(&site.ir)).format(value, print_options),
    };
    let own = site.on_tensor.map_or(site.transfer.vector, |op| Transfer::of(&now.ir, op).vector);
    let vector = lowering.and_then(|lowering| lowering.result).unwrap_or(own);
    let temporary = lowering.map(|lowering| Caption {
        name: name(lowering.temporary),
        detail: now.ir.format_type(now.ir.ty(lowering.temporary)).to_string(),
    });
    Cast { memref: name(site.memref(&now.ir)), vector: name(vector), temporary }
}

/// The number tells apart transfers that read alike.
fn label(scene: &Scene, site: &Site, number: usize, print_options: PrintOptions) -> String {
    let ir = &site.ir;
    let memref = scene.now.format(site.memref(&scene.now.ir), print_options);
    let line = ir.source.line(ir.span(site.op).start);
    let vector = ir.format_type(ir.ty(site.transfer.vector));
    match site.is_write() {
        true => format!("{number}. write {vector} to {memref}, line {line}"),
        false => format!("{number}. read {vector} from {memref}, line {line}"),
    }
}

fn without_transfers(session: &Session, here: usize) -> LanesView {
    let has_transfers = |&stage: &usize| {
        let ir = &session.stages[stage].ir;
        ir.all_ops().into_iter().any(|op| ir.interfaces(op).block_access.is_some())
    };
    let later = (here..session.stages.len()).find(has_transfers);
    let earlier = (0..here).rfind(has_transfers);
    let note = match (later, earlier) {
        (Some(stage), _) => format!("There is no vector transfer yet. `{}` makes one.", session.stages[stage].name),
        (None, Some(_)) => "Earlier passes have removed the vector transfers, or rewritten their loops.".into(),
        (None, None) => "There is no vector transfer here. `linalg-vectorize` makes them from linalg ops, which \
                         `toy-to-linalg` makes from Toy. In MLIR, write a `vector.transfer_read`."
            .into(),
    };
    LanesView { notes: vec![note], stage_with_transfers: later.or(earlier), ..LanesView::default() }
}
