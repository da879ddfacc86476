//! Answers the page's requests.

use super::{Request, Response};
use crate::course::{excerpt, goals};
use crate::session::focus::Focus;
use crate::session::scene::Scene;
use crate::session::{Position, Selection, Session};
use crate::views::definitions::Workbench;
use crate::views::iterations::Recordings;
use crate::views::lanes::LaneRecorder;
use crate::views::{Compiled, catalog, contents, dependences, graph, inspect, listing, names, text_stage, timeline};
use crate::views::{export, loops};

/// Holds the last program that compiled.
#[derive(Default)]
pub struct Playground {
    session: Option<Session>,
    /// The last scene that was asked for, as several requests about one position come in a row.
    scene: Option<Scene>,
    recordings: Recordings,
    lanes: LaneRecorder,
    workbench: Option<Workbench>,
}

impl Playground {
    pub fn answer(&mut self, request: Request) -> Response {
        self.try_answer(request).unwrap_or(Response::Nothing)
    }

    /// A stage of the last program that compiled, to be run as WebAssembly.
    pub fn stage(&self, stage: usize) -> Option<super::StageProgram<'_>> {
        super::StageProgram::new(self.session.as_ref()?, stage)
    }

    fn try_answer(&mut self, request: Request) -> Option<Response> {
        Some(match request {
            Request::Catalog => Response::Catalog(catalog::catalog()),
            Request::Compile { program, bookmark } => Response::Compiled(match Session::compile(&program) {
                Ok(session) => {
                    (self.scene, self.lanes) = Default::default();
                    self.recordings.forget_runs();
                    timeline::compiled(self.session.insert(session), &bookmark)
                }
                Err(problems) => Compiled { problems, timeline: None },
            }),
            Request::Steps { position, print_options } => {
                let (session, scene) = self.scene(&position)?;
                Response::Steps(timeline::steps(session, scene, print_options))
            }
            Request::Run { stage } => Response::Ran(contents::run(self.session.as_ref()?, stage, &self.recordings)),
            Request::Ir { position, mode, print_options } => {
                let (session, scene) = self.scene(&position)?;
                Response::Ir(listing::ir_view(session, scene, mode, print_options))
            }
            Request::Loops { position, print_options } => {
                let (session, scene) = self.scene(&position)?;
                Response::Loops(loops::loops_view(session, scene, print_options))
            }
            Request::Inspect { position, selection, print_options } => {
                let (session, scene, focus) = self.focus(&position, selection)?;
                Response::Inspection(inspect::inspect(session, scene, focus.as_ref(), print_options))
            }
            Request::Graph { position, selection, options, print_options } => {
                let (session, scene, focus) = self.focus(&position, selection)?;
                let inspection = inspect::inspect(session, scene, focus.as_ref(), print_options);
                Response::Graph(graph::graph_view(session, scene, selection, &inspection, &options, print_options))
            }
            Request::Excerpt { program, position, query } => {
                Response::Excerpt(excerpt::excerpt(&program, &position, &query)?)
            }
            Request::Findings { solution, goals } => {
                Response::Findings(goals::findings(self.session.as_ref()?, &solution, &goals))
            }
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
            Request::Text(kind) => Response::Text(text_stage::view(self.session.as_ref()?, kind)?),
            Request::Iterations { position, selection, playhead, print_options } => {
                let focus = self.focus(&position, selection)?.2;
                let session = self.session.as_ref()?;
                let scene = self.scene.as_ref()?;
                Response::Iterations(self.recordings.view(session, scene, focus.as_ref(), &playhead, print_options))
            }
            Request::Lanes { position, selection, playhead, print_options } => {
                let focus = self.focus(&position, selection)?.2;
                let session = self.session.as_ref()?;
                let scene = self.scene.as_ref()?;
                Response::Lanes(self.lanes.view(session, scene, focus.as_ref(), playhead, print_options))
            }
            Request::Dependences { position, choice, print_options } => {
                let (session, scene) = self.scene(&position)?;
                Response::Dependences(dependences::view(session, scene, choice, print_options))
            }
            Request::Traffic { stage, cache } => {
                let session = self.session.as_ref()?;
                Response::Traffic(self.recordings.traffic(session, stage, &session.stages.get(stage)?.ir, cache))
            }
        })
    }

    fn workbench(&mut self, td: String) -> &Workbench {
        self.workbench.take_if(|workbench| workbench.td != td);
        self.workbench.get_or_insert_with(|| Workbench::new(td))
    }

    fn scene(&mut self, position: &Position) -> Option<(&Session, &Scene)> {
        let session = self.session.as_ref()?;
        let position = session.nearest(position);
        self.scene.take_if(|scene| scene.position != position);
        Some((session, self.scene.get_or_insert_with(|| Scene::new(session, position))))
    }

    fn focus(
        &mut self,
        position: &Position,
        selection: Option<Selection>,
    ) -> Option<(&Session, &Scene, Option<Focus>)> {
        let (session, scene) = self.scene(position)?;
        Some((session, scene, selection.and_then(|selection| Focus::new(session, scene, selection))))
    }
}
