//! The worker's answers. To add a view: give it a slot here, name it in `slots` and `store`, ask for it in
//! `State::wanted_views`, and say in [`future`] what Predict leaves of it.

mod future;

use crate::shared::Shared;
use crate::state::{PaneId, State};
use toyground_core::playground::LoweringView;
use toyground_core::playground::*;
use toyground_core::playground::{CopiesView, MemoryView};

#[derive(Clone, Default)]
pub struct Views {
    /// The latest attempt to compile.
    pub check: Option<Check>,
    /// The latest success, which all the slots are about.
    pub compilation: Option<Compilation>,
    pub(in crate::state) worker_has_program: bool,

    pub catalog: Slot<Catalog>,
    pub ir: Slot<IrView>,
    pub text: Slot<TextView>,
    pub inspection: Slot<Inspection>,
    pub steps: Slot<Steps>,
    pub graph: Slot<GraphView>,
    pub loops: Slot<LoopsView>,
    pub iterations: Slot<IterationsView>,
    pub lanes: Slot<LanesView>,
    pub dependences: Slot<DependencesView>,
    pub traffic: Slot<Vec<StageTraffic>>,
    pub contents: Slot<Contents>,
    pub run_step: Slot<RunStepView>,
    pub findings: Slot<Findings>,
    pub outline: Slot<OutlineView>,
    pub lowering: Slot<LoweringView>,
    pub copies: Slot<CopiesView>,
    pub memory: Slot<MemoryView>,
    /// These two are of a log.
    pub dump: Slot<DumpView>,
    pub found: Slot<Vec<OpCount>>,
    /// One for each stage.
    pub runs: Vec<Slot<RunView>>,
    pub compiled: crate::state::execution::CompiledRuns,
}

#[derive(Clone)]
pub struct Check {
    pub program: Shared<Program>,
    pub problems: Shared<Vec<Problem>>,
    pub compiled: bool,
    pub pasted: Shared<Pasted>,
}

#[derive(Clone)]
pub struct Compilation {
    pub program: Shared<Program>,
    pub timeline: Shared<Timeline>,
    pub opening: u32,
}

/// The last answer of one kind. It stays on show until the next arrives, so that nothing flickers.
#[derive(Clone, Default)]
pub struct Slot<T> {
    /// `None` once the compilation that it was about is gone.
    request: Option<Request>,
    view: Option<Shared<T>>,
}

impl<T> Slot<T> {
    pub fn view(&self) -> Option<&Shared<T>> {
        self.view.as_ref()
    }

    pub fn is_current(&self) -> bool {
        self.request.is_some()
    }

    pub(in crate::state) fn request(&self) -> Option<&Request> {
        self.request.as_ref()
    }

    pub(in crate::state) fn answers(&self, request: &Request) -> bool {
        self.request.as_ref() == Some(request)
    }

    fn holds(&self, view: &T) -> bool
    where
        T: PartialEq,
    {
        self.view.as_deref() == Some(view)
    }

    fn fill(&mut self, request: Request, view: Option<T>) {
        *self = Slot { request: Some(request), view: view.map(Shared::new) };
    }
}

impl Views {
    /// Any response but the right one empties the slot, and still counts as an answer: nothing is asked twice.
    pub(in crate::state) fn store(&mut self, request: Request, response: Response) {
        macro_rules! fill {
            ($slot:expr, $variant:ident) => {
                $slot.fill(request, if let Response::$variant(view) = response { Some(view) } else { None })
            };
        }
        match request {
            Request::Catalog => fill!(self.catalog, Catalog),
            Request::Ir { .. } => fill!(self.ir, Ir),
            Request::Text(_) => fill!(self.text, Text),
            Request::Inspect { .. } => fill!(self.inspection, Inspection),
            Request::Steps { .. } => fill!(self.steps, Steps),
            // Most edits leave the graph as it was, and comparing it is much quicker than drawing it.
            Request::Graph { .. } if matches!(&response, Response::Graph(new) if self.graph.holds(new)) => {
                self.graph.request = Some(request)
            }
            Request::Graph { .. } => fill!(self.graph, Graph),
            Request::Loops { .. } => fill!(self.loops, Loops),
            Request::Iterations { .. } => fill!(self.iterations, Iterations),
            Request::Lanes { .. } => fill!(self.lanes, Lanes),
            Request::Dependences { .. } => fill!(self.dependences, Dependences),
            Request::Traffic { .. } => fill!(self.traffic, Traffic),
            Request::Contents { .. } => fill!(self.contents, Contents),
            Request::RunStep { .. } => fill!(self.run_step, RunStep),
            Request::Findings { .. } => fill!(self.findings, Findings),
            Request::Outline { .. } => fill!(self.outline, Outline),
            Request::Lowering { .. } => fill!(self.lowering, Lowering),
            Request::Copies { .. } => fill!(self.copies, Copies),
            Request::Memory { .. } => fill!(self.memory, Memory),
            Request::Dump { .. } => fill!(self.dump, Dump),
            Request::SearchLog { .. } => fill!(self.found, Found),
            Request::Run { stage } if stage < self.runs.len() => fill!(self.runs[stage], Ran),
            _ => {}
        }
    }

    /// The request that each view of the compilation answers.
    fn slots(&mut self) -> impl Iterator<Item = &mut Option<Request>> {
        let views = [
            &mut self.ir.request,
            &mut self.text.request,
            &mut self.inspection.request,
            &mut self.steps.request,
            &mut self.graph.request,
            &mut self.loops.request,
            &mut self.iterations.request,
            &mut self.lanes.request,
            &mut self.dependences.request,
            &mut self.traffic.request,
            &mut self.contents.request,
            &mut self.run_step.request,
            &mut self.findings.request,
            &mut self.outline.request,
            &mut self.lowering.request,
            &mut self.copies.request,
            &mut self.memory.request,
            &mut self.dump.request,
            &mut self.found.request,
        ];
        views.into_iter().chain(self.runs.iter_mut().map(|run| &mut run.request))
    }

    pub(in crate::state) fn replace_compilation(&mut self, compilation: Compilation) {
        // While typing, old results spare a flicker. Beside another program they would mislead.
        if self.compilation.as_ref().is_some_and(|old| old.opening != compilation.opening) {
            (self.runs, self.iterations, self.lanes, self.contents) = Default::default();
            (self.dependences, self.traffic) = Default::default();
            (self.findings, self.text) = Default::default();
            (self.lowering, self.copies, self.memory) = Default::default();
            (self.outline, self.dump, self.found) = Default::default();
        }
        // So another text starts at its top, while another step of the same one glides into place.
        let is_other =
            |old: &Compilation| old.opening != compilation.opening && old.program.source != compilation.program.source;
        if self.compilation.as_ref().is_some_and(is_other) {
            (self.ir, self.graph, self.loops) = Default::default();
        }
        self.compiled = Default::default();
        self.runs.resize_with(compilation.timeline.stages.len(), Slot::default);
        self.slots().for_each(|request| *request = None);
        self.compilation = Some(compilation);
        self.worker_has_program = true;
    }

    pub(in crate::state) fn drop_compilation(&mut self) {
        *self = Views { check: self.check.take(), catalog: self.catalog.clone(), ..Views::default() };
    }

    pub(in crate::state) fn ask_again(&mut self) {
        self.check = None;
        self.catalog.request = None;
    }

    pub(in crate::state) fn shows_dead_handles(&self) -> bool {
        !self.ir.is_current() || !self.graph.is_current() || !self.loops.is_current()
    }
}

impl State {
    pub fn stages(&self) -> &[Stage] {
        self.views.compilation.as_ref().map_or(&[], |compilation| &compilation.timeline.stages)
    }

    pub fn stage(&self) -> Option<&Stage> {
        self.stages().get(self.position.stage)
    }

    /// The views show an earlier program, because the latest did not compile.
    pub fn is_stale(&self) -> bool {
        let Some((compilation, check)) = self.views.compilation.as_ref().zip(self.views.check.as_ref()) else {
            return false;
        };
        !(check.compiled || self.is_unverified() && compilation.program == check.program)
    }

    /// The views show an error of dominance.
    pub fn is_unverified(&self) -> bool {
        self.views.compilation.as_ref().is_some_and(|compilation| compilation.timeline.is_unverified)
    }

    /// The pane shows an earlier program, because the compiler has not yet got to the latest.
    pub fn lags(&self, pane: PaneId) -> bool {
        let views = &self.views;
        let is_outdated = match pane {
            PaneId::Source => return false,
            PaneId::Ir => !views.ir.is_current(),
            PaneId::Graph => !views.graph.is_current(),
            PaneId::Loops => !views.loops.is_current(),
            PaneId::Output => self.stage_to_print().is_some_and(|stage| self.needs_interpreting(stage)),
        };
        views.compilation.is_some() && (is_outdated || self.needs_compiling())
    }

    /// Ranges in the views are ranges of the text in the editor.
    pub fn views_match_source(&self) -> bool {
        if self.document.is_log {
            return self.dump().is_some();
        }
        self.views.compilation.as_ref().is_some_and(|it| it.program.source == self.document.program.source)
    }

    pub fn views_match_tablegen(&self) -> bool {
        self.views.compilation.as_ref().is_some_and(|it| it.program.td == self.document.program.td)
    }
}
