//! The handles of a transform script, as they are at a position.

use super::views;
use crate::dialects::transform::{handle_name, is_handle};
use crate::ir::{Ir, Label, Value};
use crate::passes::transform::describe;
use crate::session::scene::Scene;
use crate::session::script::Held;
use crate::session::{Position, Session, ValueId};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// The latest are listed.
const MOST_HANDLES: usize = 40;

views! {
    pub struct HandleView {
        pub value: Option<ValueId>,
        pub name: String,
        pub count: usize,
        /// What it holds, or which line has consumed it.
        pub sentence: String,
        pub is_consumed: bool,
        /// The line that makes it.
        pub made_at: Option<Position>,
    }
}

/// Those that the script of the position's stage has made so far: the latest, and how many came before them.
pub(super) fn so_far(session: &Session, scene: &Scene) -> (Vec<HandleView>, usize) {
    let mut latest = IndexMap::<_, _, FxBuildHasher>::default();
    for held in Held::all(session, scene).filter(|held| held.stage == scene.position.stage && !held.is_ahead) {
        latest.insert(held.binding.handle, held);
    }
    let ir = session.input();
    latest.retain(|&handle, _| ir.producer(handle).is_some_and(|line| ir.label(ir.result(line)) != Label::None));
    let earlier = latest.len().saturating_sub(MOST_HANDLES);
    (latest.values().skip(earlier).map(|held| view(session, scene, held)).collect(), earlier)
}

/// `None` if the value is no handle.
pub(super) fn note(session: &Session, scene: &Scene, value: Value) -> Option<HandleView> {
    let ir = &scene.now.ir;
    is_handle(ir, ir.ty(value)).then_some(())?;
    Some(Held::of(session, scene, value).map(|held| view(session, scene, &held)).unwrap_or_else(|| {
        let name = handle_name(ir, value);
        let why = match session.stages.iter().any(|stage| stage.handles.is_some()) {
            true => "the script never gets past its line",
            false => "only the pass `transform-interpreter` runs the script",
        };
        HandleView { sentence: format!("`{name}` holds nothing: {why}."), name, ..HandleView::default() }
    }))
}

fn view(session: &Session, scene: &Scene, held: &Held) -> HandleView {
    let ir: &Ir = session.last();
    let handle = held.binding.handle;
    let name = handle_name(ir, handle);
    let ops = held.ops(session, scene);
    let sentence = match held.consumption {
        Some(consumption) => {
            let line = ir.source.line(ir.span(consumption.line).start);
            let cause = match consumption.operand == handle {
                true => format!("was consumed on line {line}"),
                false => format!(
                    "is no longer valid, as line {line} consumed `{}`, which held its ops or an op around them",
                    handle_name(ir, consumption.operand)
                ),
            };
            format!("`{name}` {cause}. It held {}.", describe(ir, &held.binding.ops))
        }
        None if held.is_ahead => format!("`{name}` will hold {}.", describe(ir, &ops)),
        None if ops.is_empty() && !held.binding.ops.is_empty() => {
            format!("`{name}` holds no op any more: rewrites have erased its {}.", describe(ir, &held.binding.ops))
        }
        None => format!("`{name}` holds {}.", describe(ir, &ops)),
    };
    HandleView {
        value: Some(handle.into()),
        name,
        count: ops.len(),
        sentence,
        is_consumed: held.consumption.is_some(),
        made_at: ir.producer(handle).map(|_| Position::new(held.stage, Some(held.binding.step))),
    }
}
