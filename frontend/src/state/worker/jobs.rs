//! What to ask the worker next, and what to do with its answers.
//!
//! There is no queue. The next job is the first thing that the state wants and does not have, so work that has become
//! pointless is never sent.

use crate::shared::Shared;
use crate::state::worker::views::{Check, Compilation};
use crate::state::{Effect, Notice, State, Worker};
use crate::state::{LogFile, Panel};
use toyground_core::playground::*;

#[derive(Clone, Debug, PartialEq)]
pub enum Job {
    Compile {
        program: Shared<Program>,
        bookmark: Bookmark,
        opening: u32,
    },
    /// Gives a new worker the program on show. Compiling is deterministic, so the page's handles stay good.
    Reload(Shared<Program>),
    /// One piece of a large log. After the last, `OpenLog` does for it what `Compile` does.
    ReadLog {
        file: Shared<LogFile>,
        from: u64,
    },
    OpenLog {
        bookmark: Bookmark,
        opening: u32,
    },
    Ask(Request),
}

/// What the panes have yet to hear of the last change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Awaited {
    /// The IR, the graph or the loops.
    Code,
    /// Only what takes a run of the program.
    Runs,
    Nothing,
}

impl Job {
    /// `None` for a piece of a file, which is sent as it is.
    pub fn request(&self) -> Option<Request> {
        let compile = |program: &Program, bookmark| Request::Compile { program: program.clone(), bookmark };
        Some(match self {
            Job::ReadLog { .. } => return None,
            Job::OpenLog { bookmark, .. } => Request::OpenLog { bookmark: bookmark.clone() },
            Job::Compile { program, bookmark, .. } => compile(program, bookmark.clone()),
            Job::Reload(program) => compile(program, Bookmark::default()),
            Job::Ask(request) => request.clone(),
        })
    }
}

impl State {
    pub fn next_job(&self) -> Option<Job> {
        let views = &self.views;
        if !views.catalog.is_current() {
            return Some(Job::Ask(Request::Catalog));
        }
        if let Some(request) = self.explain_request() {
            return Some(Job::Ask(request));
        }
        if let Some(job) = self.log_file_job() {
            return Some(job);
        }
        if self.needs_compiling() {
            // Only the old compilation can turn the learner's place into a bookmark.
            if self.bookmark_lags && views.worker_has_program && !self.inspection_is_current() {
                return Some(Job::Ask(self.inspect_request()));
            }
            let program = self.document.program.clone();
            let bookmark = self.bookmark.clone();
            return Some(Job::Compile { program, bookmark, opening: self.opening });
        }
        let can_wait =
            || self.definitions_request().or_else(|| self.check_request()).or_else(|| self.teacher_request());
        let Some(compilation) = &views.compilation else {
            return self.listing_request().or_else(can_wait).map(Job::Ask);
        };
        if !views.worker_has_program {
            return Some(Job::Reload(compilation.program.clone()));
        }
        self.export_request().or_else(|| self.wanted_views().next()).or_else(can_wait).map(Job::Ask)
    }

    /// The runs of the stages that are not on show do not count.
    pub fn awaited(&self) -> Awaited {
        use Request::*;
        let shown = self.stage_to_print();
        match self.next_job() {
            Some(Job::Ask(Run { stage })) if Some(stage) == shown => Awaited::Runs,
            Some(Job::Ask(
                Iterations { .. }
                | Lanes { .. }
                | Dependences { .. }
                | Traffic { .. }
                | Memory { .. }
                | Contents { .. },
            )) => Awaited::Runs,
            Some(Job::Ask(Run { .. } | Definitions { .. } | CheckPattern { .. } | Proofread { .. } | Mark { .. }))
            | None => {
                if shown.is_some_and(|stage| self.awaits_check(stage)) {
                    Awaited::Runs
                } else {
                    Awaited::Nothing
                }
            }
            Some(_) => Awaited::Code,
        }
    }

    pub fn needs_compiling(&self) -> bool {
        self.views.check.as_ref().is_none_or(|check| check.program != self.document.program)
    }

    /// The views that are missing or out of date, the most urgent first.
    fn wanted_views(&self) -> impl Iterator<Item = Request> {
        macro_rules! want {
            ($slot:expr, $request:expr) => {
                Some($request).filter(|request| !$slot.answers(request))
            };
        }
        let views = &self.views;
        let print_options = self.layout.print_options;
        let position = || self.position.clone();
        let of_this_position = [
            self.text_stage().and_then(|kind| want!(views.text, Request::Text(kind))),
            want!(views.ir, Request::Ir { position: position(), mode: self.ir_mode(), print_options }),
            self.run_step_request().and_then(|request| want!(views.run_step, request)),
            self.dump_request().and_then(|request| want!(views.dump, request)),
            self.copies_request().and_then(|request| want!(views.copies, request)),
            want!(views.inspection, self.inspect_request()),
            want!(views.steps, self.steps_request()),
            want!(views.graph, self.graph_request()),
            want!(views.loops, Request::Loops { position: position(), print_options }),
            (self.panel == Some(Panel::Outline))
                .then(|| want!(views.outline, Request::Outline { position: position() }))
                .flatten(),
            (self.panel == Some(Panel::Lowering))
                .then(|| want!(views.lowering, Request::Lowering { position: position() }))
                .flatten(),
            self.search_request().and_then(|request| want!(views.found, request)),
            self.iterations_request().and_then(|request| want!(views.iterations, request)),
            self.lanes_request().and_then(|request| want!(views.lanes, request)),
            self.dependences_request().and_then(|request| want!(views.dependences, request)),
            self.traffic_request().and_then(|request| want!(views.traffic, request)),
            self.memory_request().and_then(|request| want!(views.memory, request)),
            self.contents_request().and_then(|request| want!(views.contents, request)),
            self.listing_request(),
            self.findings_request().and_then(|request| want!(views.findings, request)),
        ];
        let runs = self.stage_to_print().into_iter().chain(self.runnable_stages());
        let runs = runs.filter(|&stage| self.needs_interpreting(stage)).map(|stage| Request::Run { stage });
        of_this_position.into_iter().flatten().chain(runs)
    }

    fn inspect_request(&self) -> Request {
        Request::Inspect {
            position: self.position.clone(),
            selection: self.selection(),
            print_options: self.layout.print_options,
        }
    }

    /// Readable names last a value's life, so one list serves the whole pass.
    fn steps_request(&self) -> Request {
        let print_options = self.layout.print_options;
        let position =
            if print_options.exact { self.position.clone() } else { Position::new(self.position.stage, None) };
        Request::Steps { position, print_options }
    }

    pub(in crate::state) fn graph_request(&self) -> Request {
        let options = GraphOptions {
            kind: self.layout.graph,
            folds: self.folds.clone(),
            marks_changes: self.ir_mode() != IrMode::Plain && self.text_stage().is_none(),
            change: self.change.map(|_| self.ops_of_change()).unwrap_or_default(),
            room: self.graph_room.unwrap_or(GraphOptions::default().room),
            ..GraphOptions::default()
        };
        let print_options = self.layout.print_options;
        let running = self.run_step().filter(|_| self.run_leads()).and_then(|view| view.line.op);
        let selection = running.map(Selection::Op).or(self.selection());
        Request::Graph { position: self.position.clone(), selection, options, print_options }
    }

    pub fn graph_is_current(&self) -> bool {
        self.views.graph.answers(&self.graph_request())
    }

    fn contents_request(&self) -> Option<Request> {
        Some(Request::Contents {
            position: self.position.clone(),
            selection: self.selection().filter(|_| !self.document.is_log && !self.is_stepping())?,
        })
    }

    /// The listing on hand may still be that of the program before an edit.
    pub fn ir_is_of_this_position(&self) -> bool {
        self.views
            .ir
            .request()
            .is_none_or(|it| matches!(it, Request::Ir { position, .. } if *position == self.position))
    }

    pub fn inspection_is_current(&self) -> bool {
        self.views.inspection.answers(&self.inspect_request())
    }

    /// The contents on hand are those of the selection at this position.
    pub fn contents_are_current(&self) -> bool {
        self.contents_request().is_some_and(|request| self.views.contents.answers(&request))
    }

    pub(in crate::state) fn accept(&mut self, job: Job, response: Response) -> Option<Effect> {
        match (job, response) {
            (Job::Compile { opening, .. } | Job::OpenLog { opening, .. }, _) if opening != self.opening => {
                self.views.worker_has_program = false
            }
            (Job::ReadLog { file, from }, response) => {
                if let Some(refusal) = self.accept_piece(&file, from, response) {
                    self.views.drop_compilation();
                    self.accept_compiled(self.document.program.clone(), refusal);
                }
            }
            (Job::OpenLog { .. }, response) => {
                self.log.bytes_read = 0;
                self.views.drop_compilation();
                let compiled = if let Response::Compiled(compiled) = response { compiled } else { Compiled::default() };
                self.accept_compiled(self.document.program.clone(), compiled);
            }
            (Job::Compile { program, .. }, Response::Compiled(compiled)) => self.accept_compiled(program, compiled),
            (Job::Compile { program, .. }, _) => self.accept_compiled(program, Compiled::default()),
            (Job::Reload(_), Response::Compiled(_)) => self.views.worker_has_program = true,
            (Job::Reload(_), _) => self.views.drop_compilation(),
            (Job::Ask(Request::Export { .. }), response) => return self.accept_export(response),
            (Job::Ask(request @ Request::Iterations { .. }), response) => self.accept_iterations(request, response),
            (Job::Ask(request @ Request::Explain { .. }), response) => self.accept_explanation(request, response),
            (Job::Ask(request @ Request::Excerpt { .. }), response) => self.accept_listing(request, response),
            (Job::Ask(request @ Request::Findings { .. }), response) => self.accept_findings(request, response),
            (Job::Ask(request @ (Request::Definitions { .. } | Request::CheckPattern { .. })), response) => {
                self.accept_definitions(request, response)
            }
            (Job::Ask(request @ (Request::Proofread { .. } | Request::Mark { .. })), response) => {
                self.accept_for_teacher(&request, Ok(response))
            }
            (Job::Ask(request), response) => self.views.store(request, response),
        }
        None
    }

    /// Takes the bookmark from the inspection, once that is of the present position and selection.
    pub(in crate::state) fn update_bookmark(&mut self) {
        if self.bookmark_lags && self.inspection_is_current() {
            self.bookmark = self.views.inspection.view().map_or_else(Bookmark::default, |view| view.bookmark.clone());
            self.bookmark_lags = false;
        }
    }

    fn accept_compiled(&mut self, program: Shared<Program>, compiled: Compiled) {
        let problems = Shared::new(compiled.problems);
        let timeline = compiled.timeline;
        self.views.check = Some(Check {
            program: program.clone(),
            problems,
            compiled: timeline.as_ref().is_some_and(|timeline| !timeline.is_unverified),
            pasted: Shared::new(compiled.pasted),
        });
        let Some(timeline) = timeline else {
            self.refuse_waiting_export();
            if !self.shows_this_document() {
                self.views.drop_compilation();
            }
            return;
        };
        // The learner may have moved, or typed, since the bookmark was sent.
        let position = if self.bookmark_lags { self.position.clone() } else { timeline.position.clone() };
        if !matches!(self.selection, Some(Selection::Source(_))) {
            self.selection = timeline.selection.filter(|_| !self.bookmark_lags && self.bookmark.selection.is_some());
        }
        self.views.replace_compilation(Compilation { program, timeline: Shared::new(timeline), opening: self.opening });
        self.stand_at(position);
        self.bookmark_lags |= matches!(self.selection, Some(Selection::Source(_))) && self.bookmark.selection.is_none();
    }

    /// A failed job counts as answered, or the next worker would be sent to the same death.
    pub(in crate::state) fn accept_failure(&mut self, job: Job, why: String) {
        if let Job::Ask(request @ (Request::Proofread { .. } | Request::Mark { .. })) = &job {
            self.views.worker_has_program = false;
            return self.accept_for_teacher(request, Err(why));
        }
        self.accept(job, Response::Nothing);
        self.views.worker_has_program = false;
        self.notice = Some(Notice::warning(format!("{why} Your text is safe.")).offering("Try again", Worker::Retry));
    }
}
