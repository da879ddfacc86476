//! The reducer against a scripted worker, which lets each test choose when an answer arrives.

use super::*;
use StageStatus::{Ast, Changed, Input, Unchanged};

/// The status and the number of rewrites of each stage.
const STAGES: [(StageStatus, usize); 5] = [(Ast, 0), (Input, 0), (Changed, 2), (Unchanged, 0), (Changed, 1)];

/// Any source compiles but one with a `!`. A bookmark holds the stage, and each stage prints `1`.
fn scripted_answer(request: Request) -> Response {
    match request {
        Request::Compile { program, bookmark } => {
            let (mut compiled, mut timeline) = (Compiled::default(), Timeline::default());
            for (status, steps) in STAGES {
                let mut stage = Stage::default();
                (stage.status, stage.steps) = (status, steps);
                timeline.stages.push(stage);
            }
            timeline.position.stage = match bookmark.position {
                Some(SavedPosition::Pass { index, .. }) => index + 2,
                _ => 1,
            };
            compiled.timeline = (!program.source.contains('!')).then_some(timeline);
            Response::Compiled(compiled)
        }
        Request::Inspect { position, .. } => {
            let mut inspection = Inspection::default();
            let index = position.stage.checked_sub(2);
            inspection.bookmark.position = index.map(|index| SavedPosition::Pass { index, step: None });
            Response::Inspection(inspection)
        }
        Request::Run { .. } => printing("1"),
        _ => Response::Nothing,
    }
}

fn printing(output: &str) -> Response {
    let mut run = RunView::default();
    run.output = output.into();
    Response::Ran(run)
}

fn answer(state: &mut State, job: Job) -> Option<Effect> {
    let response = scripted_answer(job.request().unwrap());
    state.apply(Worker::Answered(job, Box::new(response)))
}

/// Answers until nothing is wanted, and names the requests in order.
fn settle(state: &mut State) -> Vec<String> {
    let mut names = Vec::new();
    while let Some(job) = state.next_job() {
        names.extend(format!("{:?}", job.request().unwrap()).split(' ').next().map(String::from));
        assert!(names.len() < 100, "the requests never end");
        answer(state, job);
    }
    names
}

fn open(state: &mut State, source: &str) {
    let program = Program { source: source.into(), ..Program::default() };
    state.apply(Edit::Open(Document::new("Test", program, Origin::Provided), Bookmark::default()));
}

fn settled(source: &str) -> State {
    let mut state = State::default();
    open(&mut state, source);
    settle(&mut state);
    state
}

#[test]
fn only_what_changed_is_asked_for_and_runs_come_last() {
    let mut state = settled("a");
    state.apply(Edit::Text("b".into()));
    let asked = settle(&mut state);
    assert_eq!(asked[..3], ["Compile", "Ir", "Inspect"]);
    assert_eq!(asked[asked.len() - 4..], ["Run"; 4]);
    state.apply(Arrange::SetIrMode(IrMode::SideBySide(None)));
    assert_eq!(settle(&mut state), ["Ir"]);
}

#[test]
fn rewrites_run_on_across_passes() {
    let mut state = settled("a");
    let mut walk = |direction| {
        let step = || {
            state.destination(direction)?;
            state.apply(Navigate::Move(direction));
            Some((state.position.stage, state.position.step))
        };
        std::iter::from_fn(step).collect::<Vec<_>>()
    };
    assert_eq!(walk(Move::NextRewrite), [(2, Some(0)), (2, Some(1)), (4, Some(0))]);
    assert_eq!(walk(Move::PreviousRewrite), [(2, Some(1)), (2, Some(0)), (1, None)]);
    assert_eq!(walk(Move::NextPass), [(2, None), (3, None), (4, None)]);
}

#[test]
fn a_move_survives_an_edit_just_after_or_just_before_it() {
    let mut state = settled("a");
    state.apply(Navigate::Go(Position::new(4, None)));
    state.apply(Edit::Text("b".into()));
    settle(&mut state);
    assert_eq!(state.position.stage, 4);

    state.apply(Edit::Text("c".into()));
    let in_flight = state.next_job().unwrap();
    state.apply(Navigate::Go(Position::new(2, Some(1))));
    answer(&mut state, in_flight);
    assert_eq!(state.position, Position::new(2, Some(1)));
}

#[test]
fn errors_keep_the_views_of_the_same_document_only() {
    let mut state = settled("a");
    state.apply(Edit::Text("a!".into()));
    state.apply(Navigate::Select(Some(Selection::Source(TextRange::default()))));
    settle(&mut state);
    assert!(state.is_stale() && state.stage().is_some());
    assert_eq!(state.selection(), None);

    open(&mut state, "b!");
    settle(&mut state);
    assert!(!state.is_stale() && state.stage().is_none());
}

#[test]
fn a_handle_from_the_compilation_before_is_not_selected() {
    let mut state = settled("a");
    state.apply(Edit::Text("b".into()));
    let compile = state.next_job().unwrap();
    answer(&mut state, compile);
    state.apply(Navigate::Select(Some(Selection::Op(OpId(3)))));
    assert_eq!(state.selection(), None);
}

#[test]
fn a_job_that_kills_the_worker_is_not_sent_again() {
    let mut state = settled("a");
    state.apply(Navigate::Go(Position::new(2, None)));
    let deadly = state.next_job().unwrap();
    state.apply(Worker::Failed(deadly, "Crashed.".into()));
    let asked = settle(&mut state);
    assert_eq!(asked[..2], ["Compile", "Inspect"]);
    assert!(!asked.contains(&"Ir".into()));
    assert_eq!((state.position.stage, state.notice.unwrap().text.as_str()), (2, "Crashed. Your text is safe."));
}

#[test]
fn a_worker_that_always_dies_is_given_up_on() {
    let mut state = settled("a");
    state.apply(Edit::Text("b".into()));
    for _compile_then_reload in 0..2 {
        state.apply(Worker::Failed(state.next_job().unwrap(), "Crashed.".into()));
    }
    assert_eq!((state.next_job(), state.document.program.source.as_str()), (None, "b"));
    state.apply(Worker::Retry);
    assert!(settle(&mut state).contains(&"Compile".into()));
}

#[test]
fn share_waits_for_the_bookmark() {
    let mut state = settled("a");
    state.apply(Navigate::Go(Position::new(4, None)));
    assert_eq!(state.apply(Export::Start(ExportRequest::Share)), None);
    let shared = std::iter::from_fn(|| state.next_job().map(|job| answer(&mut state, job))).flatten().next();
    let Some(Effect::Browser(BrowserEffect::Share(fragment))) = shared else { panic!("nothing was shared") };
    let link = Link::from_fragment(&fragment).unwrap().unwrap();
    assert_eq!(link.bookmark.position, Some(SavedPosition::Pass { index: 2, step: None }));
}

#[test]
fn the_verdict_names_the_first_stage_that_differs() {
    let mut state = settled("a");
    assert_eq!(state.verdict(), Some(Verdict::Same));
    state.apply(Worker::Answered(Job::Ask(Request::Run { stage: 3 }), Box::new(printing("2"))));
    assert_eq!(state.verdict(), Some(Verdict::Not(3, Agreement::Differs)));
    state.apply(Worker::Failed(Job::Ask(Request::Run { stage: 2 }), "Crashed.".into()));
    assert_eq!(state.verdict(), Some(Verdict::Not(2, Agreement::Stopped)));
}

#[test]
fn the_language_switch_parks_a_working_program_and_keeps_any_other_text() {
    let mut state = settled("a");
    for (language, is_original) in [(Language::Mlir, false), (Language::Toy, true)] {
        state.apply(Edit::SwitchLanguage(language));
        settle(&mut state);
        assert_eq!(state.document.program.source == "a", is_original);
    }
    state.apply(Edit::Text("pasted!".into()));
    state.apply(Edit::SwitchLanguage(Language::Mlir));
    assert_eq!((state.document.program.source.as_str(), state.document.program.language), ("pasted!", Language::Mlir));
}

#[test]
fn what_is_too_large_for_the_interpreter_is_checked_as_compiled_code() {
    use crate::runner::tasks::Answer;
    let outgrown = || {
        let (mut state, mut run) = (settled("a"), RunView::default());
        (run.trap, run.is_too_large) = (Some(Problem::default()), true);
        for stage in 2..5 {
            state.apply(Worker::Answered(Job::Ask(Request::Run { stage }), Box::new(Response::Ran(run.clone()))));
        }
        state
    };
    let (mut state, mut checked) = (outgrown(), Vec::new());
    assert_eq!(state.verdict(), Some(Verdict::Pending));
    while let Some(task) = state.next_task() {
        checked.push(task.stage);
        let Response::Ran(run) = printing(if task.stage == 4 { "2" } else { "1" }) else { unreachable!() };
        state.apply(Execute::Answered(task, Box::new(Answer::Ran(run, 1.0))));
    }
    // Stage 3 changed nothing, so it shares the run of stage 2.
    assert_eq!((checked, state.verdict()), (vec![2, 4], Some(Verdict::Not(4, Agreement::Differs))));

    let mut state = outgrown();
    state.apply(Execute::GiveUpChecks);
    assert_eq!((state.next_task(), state.verdict()), (None, Some(Verdict::Incomplete)));
}
