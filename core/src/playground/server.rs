//! Answers the page's requests.

use super::proofread::proofread;
use super::{Request, Response};
use crate::course::goals::Exercise;
use crate::course::{excerpt, grading};
use crate::formats::{Bookmark, Lesson, LogReader, Program, SavedPosition};
use crate::limits;
use crate::session::focus::Focus;
use crate::session::log::{LogSession, Window};
use crate::session::scene::Scene;
use crate::session::{Position, Selection, Session};
use crate::session::{Problem, bookmark};
use crate::views::definitions::Workbench;
use crate::views::iterations::Recordings;
use crate::views::lanes::LaneRecorder;
use crate::views::lowering;
use crate::views::run_step::{self, SteppedRun};
use crate::views::{Compiled, catalog, contents, dependences, graph, inspect, listing, names, text_stage, timeline};
use crate::views::{copies, memory};
use crate::views::{export, loops};
use crate::views::{log, outline, pasted};
use std::rc::Rc;

/// Holds the last program that compiled.
#[derive(Default)]
pub struct Playground {
    subject: Option<Subject>,
    /// A log that is too large for a request comes in pieces.
    reader: Option<LogReader>,
    /// The last scene that was asked for, as several requests about one position come in a row.
    scene: Option<Scene>,
    recordings: Recordings,
    lanes: LaneRecorder,
    stepped_run: Option<SteppedRun>,
    workbench: Option<Workbench>,
}

#[allow(clippy::large_enum_variant, reason = "there is only one")]
enum Subject {
    Program(Session),
    /// With the stage that was last asked about.
    Log(LogSession, Window),
}

impl Subject {
    fn session(&self) -> &Session {
        match self {
            Subject::Program(session) | Subject::Log(_, Window { session, .. }) => session,
        }
    }
}

impl Playground {
    pub fn answer(&mut self, request: Request) -> Response {
        self.try_answer(request).unwrap_or(Response::Nothing)
    }

    /// A stage of the last program that compiled, to be run as WebAssembly.
    pub fn stage(&self, stage: usize) -> Option<super::StageProgram<'_>> {
        let session = Some(self.subject.as_ref()?.session()).filter(|session| session.undominated.is_none())?;
        super::StageProgram::new(session, stage)
    }

    /// Starts on a log of so many bytes. What it held before is dropped, to make room.
    pub fn begin_log(&mut self, bytes: usize) {
        self.set_subject(None);
        self.reader = None;
        self.reader = Some(LogReader::with_capacity(bytes));
    }

    /// Takes the next piece of it, or a clause on why that cannot be read.
    pub fn read_log(&mut self, piece: Result<&str, String>) -> Response {
        match piece {
            Ok(piece) => self.reader.iter_mut().for_each(|reader| reader.push(piece)),
            Err(why) => return Response::Compiled(unread_log(&why)),
        }
        Response::PieceRead
    }

    fn set_subject(&mut self, subject: Option<Subject>) {
        self.subject = subject;
        self.forget_stage();
    }

    fn forget_stage(&mut self) {
        (self.scene, self.lanes, self.stepped_run) = Default::default();
        self.recordings.forget_runs();
    }

    fn compile(&mut self, program: &Program, bookmark: &Bookmark) -> Compiled {
        self.reader = None;
        if program.is_log() {
            let mut reader = LogReader::with_capacity(program.source.len());
            reader.push(&program.source);
            return self.open_log(reader, bookmark);
        }
        let pasted = pasted::pasted(program);
        match Session::compile_to_show(program) {
            Ok(session) => {
                let compiled = timeline::compiled(&session, bookmark);
                self.set_subject(Some(Subject::Program(session)));
                Compiled { pasted, ..compiled }
            }
            Err(problems) => Compiled { problems, timeline: None, pasted },
        }
    }

    fn open_log(&mut self, reader: LogReader, saved: &Bookmark) -> Compiled {
        let logs = match reader.finish() {
            Ok(log) => LogSession::new(log),
            Err(why) => return unread_log(&why),
        };
        let last = logs.log.stages.len() - 1;
        let stage = match saved.position {
            Some(SavedPosition::Pass { index, .. }) => index.saturating_add(1).min(last),
            Some(SavedPosition::End) => last,
            _ => 0,
        };
        let window = logs.window(stage);
        let selection = saved.selection.as_ref().map(|saved| bookmark::restore_selection(&window.session, saved));
        let timeline = log::timeline(&logs.log, Position::new(stage, None), selection);
        self.set_subject(Some(Subject::Log(logs, window)));
        Compiled { timeline: Some(timeline), ..Compiled::default() }
    }

    fn try_answer(&mut self, request: Request) -> Option<Response> {
        if request.needs_verified_ir() && self.subject.as_ref()?.session().undominated.is_some() {
            return None;
        }
        Some(match request {
            Request::Catalog => Response::Catalog(catalog::catalog()),
            Request::Compile { program, bookmark } => Response::Compiled(self.compile(&program, &bookmark)),
            Request::OpenLog { bookmark } => {
                let reader = self.reader.take()?;
                Response::Compiled(self.open_log(reader, &bookmark))
            }
            Request::Dump { stage } => {
                self.scene(&Position::new(stage, None))?;
                let Subject::Log(logs, window) = self.subject.as_ref()? else { return None };
                Response::Dump(log::dump_view(&logs.log, window))
            }
            Request::SearchLog { query } => {
                let Subject::Log(logs, _) = self.subject.as_ref()? else { return None };
                Response::Found(logs.log.search(&query))
            }
            Request::Outline { position } => Response::Outline(outline::outline(&self.scene(&position)?.1.now.ir)),
            Request::Lowering { position } => {
                let (session, scene) = self.scene(&position)?;
                Response::Lowering(lowering::view(session, scene))
            }
            Request::Copies { position } => {
                let (session, scene) = self.scene(&position)?;
                Response::Copies(copies::view(session, scene))
            }
            Request::Memory { stage } => {
                let (session, scene) = self.scene(&Position::new(stage, None))?;
                Response::Memory(memory::view(session, scene.position.stage))
            }
            Request::Steps { position, print_options } => {
                let (session, scene) = self.scene(&position)?;
                Response::Steps(timeline::steps(session, scene, print_options))
            }
            Request::Run { stage } => {
                Response::Ran(contents::run(self.subject.as_ref()?.session(), stage, &self.recordings))
            }
            Request::RunStep { position, goal, selection, print_options } => {
                let focus = self.focus(&position, selection)?.2;
                let session = self.subject.as_ref()?.session();
                let scene = self.scene.as_ref()?;
                let run = &mut self.stepped_run;
                Response::RunStep(run_step::view(run, session, scene, goal, focus.as_ref(), print_options))
            }
            Request::Ir { position, mode, print_options } => {
                self.scene(&position)?;
                let subject = self.subject.as_ref()?;
                let other = |stage: usize| match subject {
                    Subject::Program(session) => listing::other_stage(session, stage),
                    Subject::Log(logs, window) => {
                        let stage = stage.min(logs.log.stages.len() - 1);
                        (format!("after {}", logs.log.stages[stage].name()), Rc::new(logs.beside(window, stage)))
                    }
                };
                Response::Ir(listing::ir_view(subject.session(), self.scene.as_ref()?, mode, other, print_options))
            }
            Request::Loops { position, print_options } => {
                let (session, scene) = self.scene(&position)?;
                Response::Loops(loops::loops_view(session, scene, print_options))
            }
            Request::Inspect { position, selection, print_options } => {
                let (session, scene, focus) = self.focus(&position, selection)?;
                let mut inspection = inspect::inspect(session, scene, focus.as_ref(), print_options);
                if let Some(Subject::Log(logs, window)) = &self.subject
                    && let Some(followed) = selection.and_then(|it| log::follow(logs, window, self.scene.as_ref()?, it))
                {
                    log::tell_story(logs, &followed, limits::FOLLOWED_LINES, &mut inspection);
                }
                Response::Inspection(inspection)
            }
            Request::Graph { position, selection, options, print_options } => {
                let (session, scene, focus) = self.focus(&position, selection)?;
                let inspection = inspect::inspect(session, scene, focus.as_ref(), print_options);
                Response::Graph(graph::graph_view(session, scene, selection, &inspection, &options, print_options))
            }
            Request::Excerpt { program, bookmark, query } => {
                let mut apart = Playground::default();
                let position = apart.compile(&program, &bookmark).timeline.filter(|it| !it.is_unverified)?.position;
                let (session, scene) = apart.scene(&position)?;
                Response::Excerpt(excerpt::excerpt(session, scene, &bookmark, &query)?)
            }
            Request::Findings { lesson, answer } => {
                let lesson = Lesson::new(&lesson);
                Response::Findings(Exercise::of(&lesson).ok()?.findings(&answer, lesson.shown_goals()))
            }
            Request::Mark { lesson, answer } => Response::Findings(grading::mark(&Lesson::new(&lesson), &answer)),
            Request::Proofread { lesson, links } => Response::Proofs(proofread(&Lesson::new(&lesson), &links)),
            Request::Explain { program, offset } => Response::Explanation(names::explain(&program, offset)?),
            Request::Definitions { td } => Response::Definitions(self.workbench(td).definitions()),
            Request::CheckPattern { td, index } => Response::PatternCheck(self.workbench(td).check(index)?),
            Request::Export { position, format } => {
                let (session, scene) = self.scene(&position)?;
                Response::Exported(export::export(session, scene, format))
            }
            Request::Contents { position, selection } => {
                let (session, scene, focus) = self.focus(&position, Some(selection))?;
                Response::Contents(focus.map(|focus| contents::contents(session, scene, &focus)).unwrap_or_default())
            }
            Request::Text(kind) => Response::Text(text_stage::view(self.subject.as_ref()?.session(), kind)?),
            Request::Iterations { position, selection, playhead, print_options } => {
                let focus = self.focus(&position, selection)?.2;
                let session = self.subject.as_ref()?.session();
                let scene = self.scene.as_ref()?;
                Response::Iterations(self.recordings.view(session, scene, focus.as_ref(), &playhead, print_options))
            }
            Request::Lanes { position, selection, playhead, print_options } => {
                let focus = self.focus(&position, selection)?.2;
                let session = self.subject.as_ref()?.session();
                let scene = self.scene.as_ref()?;
                Response::Lanes(self.lanes.view(session, scene, focus.as_ref(), playhead, print_options))
            }
            Request::Dependences { position, choice, print_options } => {
                let (session, scene) = self.scene(&position)?;
                Response::Dependences(dependences::view(session, scene, choice, print_options))
            }
            Request::Traffic { stage, cache } => {
                let session = self.subject.as_ref()?.session();
                Response::Traffic(self.recordings.traffic(session, stage, &session.stages.get(stage)?.ir, cache))
            }
        })
    }

    fn workbench(&mut self, td: String) -> &Workbench {
        self.workbench.take_if(|workbench| workbench.td != td);
        self.workbench.get_or_insert_with(|| Workbench::new(td))
    }

    fn scene(&mut self, position: &Position) -> Option<(&Session, &Scene)> {
        if let Subject::Log(logs, window) = self.subject.as_mut()?
            && let stage = position.stage.min(logs.log.stages.len() - 1)
            && stage != window.stage
        {
            *window = logs.window(stage);
            self.forget_stage();
        }
        let session = self.subject.as_ref()?.session();
        let position = session.nearest(position);
        self.scene.take_if(|scene| scene.position != position);
        Some((session, self.scene.get_or_insert_with(|| Scene::new(session, position))))
    }

    fn focus(
        &mut self,
        position: &Position,
        selection: Option<Selection>,
    ) -> Option<(&Session, &Scene, Option<Focus>)> {
        self.scene(position)?;
        let subject = self.subject.as_ref()?;
        let scene = self.scene.as_ref()?;
        let focus = selection.and_then(|selection| match subject {
            Subject::Program(session) => Focus::new(session, scene, selection),
            Subject::Log(logs, window) => log::follow(logs, window, scene, selection)?.focus,
        });
        Some((subject.session(), scene, focus))
    }
}

fn unread_log(why: &str) -> Compiled {
    let problem = Problem { message: format!("this log is not read: {why}"), ..Problem::default() };
    Compiled { problems: vec![problem], ..Compiled::default() }
}
