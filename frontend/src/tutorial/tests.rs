//! Runs every lesson against the real compiler. `LESSON=tiling cargo test lessons -- --nocapture` shows what one finds.

mod answers;

use super::cue::Clauses;
use super::*;
use crate::markdown::parse::parse;
use crate::markdown::{Hooks, draw};
use crate::shared::Shared;
use crate::state::{Action, Learn, Origin, Page, State};
use crate::state::{Edit, Worker};
use std::cell::RefCell;
use toyground_core::playground::*;
use yew::Html;

fn lessons() -> impl Iterator<Item = Lesson> {
    let only = std::env::var("LESSON").ok();
    LESSONS.iter().filter(move |file| only.as_ref().is_none_or(|slug| slug == file.slug)).map(|&file| Lesson::new(file))
}

fn links(lesson: &Lesson) -> Vec<String> {
    struct Collector(RefCell<Vec<String>>);
    impl Hooks for Collector {
        fn link(&self, destination: &str, _: &Html) -> Option<Html> {
            self.0.borrow_mut().push(destination.into());
            None
        }
    }
    let collector = Collector(RefCell::default());
    let _ = draw(&parse(lesson.file.text), &collector);
    collector.0.into_inner()
}

fn compile(program: &Program, bookmark: Bookmark) -> (Playground, Timeline) {
    let mut playground = Playground::default();
    match playground.answer(Request::Compile { program: program.clone(), bookmark }) {
        Response::Compiled(Compiled { timeline: Some(timeline), .. }) => (playground, timeline),
        other => panic!("{}\ndoes not compile: {other:?}", program.source),
    }
}

fn missing(program: &Program, request: Request) -> Vec<String> {
    let Response::Findings(findings) = compile(program, Bookmark::default()).0.answer(request) else { panic!() };
    findings.missing.into_iter().flatten().collect()
}

/// A bookmark falls back to the nearest thing that exists, so it was exact if saving the place gives it again.
fn assert_resolves(cue: Result<Cue, String>, what: &str) -> Program {
    let Cue { document, bookmark, tab, print_options, text, .. } = cue.unwrap_or_else(|why| panic!("{what}: {why}"));
    let (mut playground, Timeline { position, selection, text_stages, .. }) =
        compile(&document.program, bookmark.clone());
    let request = Request::Inspect { position: position.clone(), selection, print_options };
    let Response::Inspection(inspection) = playground.answer(request) else { panic!("{what}") };
    if bookmark.position != Some(SavedPosition::End) {
        assert_eq!(inspection.bookmark.position, bookmark.position, "{what}");
    }
    assert_eq!(inspection.bookmark.selection, bookmark.selection, "{what}");
    if !print_options.generic {
        let request = Request::Ir { position: position.clone(), mode: IrMode::Changes, print_options };
        let Response::Ir(view) = playground.answer(request) else { panic!("{what}") };
        let is_generic =
            |line: &&Line| line.op_name.as_ref().is_some_and(|name| line.text.contains(&format!("\"{name}\"")));
        assert_eq!(view.lines.iter().find(is_generic), None, "{what}");
    }
    if let Some(kind) = text {
        assert!(text_stages.iter().any(|it| it.kind == kind && Position::new(it.from, None) == position), "{what}");
        assert!(matches!(playground.answer(Request::Text(kind)), Response::Text(it) if !it.lines.is_empty()), "{what}");
    }
    match tab {
        Tab::Iterations => {
            let request = Request::Iterations { position, selection, playhead: Playhead::default(), print_options };
            assert!(matches!(playground.answer(request), Response::Iterations(it) if it.iteration_count > 0), "{what}");
        }
        Tab::Lanes { transfer, run } => {
            let mut playhead = LanePlayhead::default();
            (playhead.transfer, playhead.run) = (Some(transfer), run);
            let Response::Lanes(view) =
                playground.answer(Request::Lanes { position, selection, playhead, print_options })
            else {
                panic!("{what}")
            };
            assert_eq!((view.transfer, view.run, view.picture.is_some()), (transfer, run, true), "{what}");
        }
        Tab::Dependences => {
            let view = playground.answer(Request::Dependences { position, choice: None, print_options });
            assert!(matches!(view, Response::Dependences(it) if !it.dependences.is_empty()), "{what}");
        }
        Tab::Memory => {
            let view = playground.answer(Request::Memory { stage: position.stage });
            assert!(matches!(view, Response::Memory(it) if !it.buffers.is_empty()), "{what}");
        }
        Tab::Code => {}
    }
    (*document.program).clone()
}

#[test]
fn lessons_have_all_their_parts() {
    for lesson in lessons() {
        let parts =
            [lesson.file.title(), lesson.file.summary(), lesson.body, lesson.task, lesson.hint, lesson.solution];
        assert!(parts.iter().all(|part| !part.trim().is_empty()), "{}", lesson.file.slug);
        assert!(lesson.further_reading.contains("](https://mlir.llvm.org/docs/"), "{}", lesson.file.slug);
        assert!(!lesson.listings.is_empty() && !lesson.goals.is_empty(), "{}", lesson.file.slug);
    }
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/lessons")).unwrap();
    assert_eq!(files.count(), LESSONS.len(), "a file is not in the list");
}

#[test]
fn lessons_link_to_exactly_what_exists() {
    for lesson in lessons() {
        for role in [Role::Example, Role::Exercise, Role::Solution] {
            assert_resolves(lesson.opening(role), &lesson.title_for(role));
        }
        let links: Vec<_> = links(&lesson).into_iter().filter(|link| !link.starts_with("https://")).collect();
        // A link that Markdown could not read would be shown as text.
        assert_eq!(links.len(), lesson.file.text.matches("<show ").count(), "{}", lesson.file.slug);
        for link in links {
            let what = format!("{}: {link}", lesson.file.slug);
            assert!(link.starts_with("show "), "{what}");
            let program = assert_resolves(lesson.cue(&link), &what);
            let claims = Clauses(&link).iter().filter(|(keyword, _)| *keyword == "expect");
            let goals = claims.map(|(_, condition)| condition.into()).collect();
            assert_eq!(missing(&program, Request::Findings { solution: program.clone(), goals }), [""; 0], "{what}");
        }
    }
}

#[test]
fn lessons_get_every_listing() {
    for lesson in lessons() {
        for (index, (info, query)) in lesson.listings.iter().enumerate() {
            let what = format!("{}: {info}: {query}", lesson.file.slug);
            assert_resolves(lesson.cue(info), &what);
            let Response::Excerpt(lines) = Playground::default().answer(lesson.listing_request(index).unwrap()) else {
                panic!("{what}")
            };
            println!("{what}{}", lines.iter().map(|line| format!("    {}\n", line.text)).collect::<String>());
            assert!((1..=16).contains(&lines.len()), "{what} has {} lines", lines.len());
        }
    }
}

#[test]
fn lessons_accept_their_solution_and_nothing_idle() {
    for lesson in lessons() {
        let slug = lesson.file.slug;
        let [start, solution] =
            [Role::Exercise, Role::Solution].map(|role| (*lesson.opening(role).unwrap().document.program).clone());
        let missing = |program: &Program| missing(program, lesson.findings_request().unwrap());
        assert_eq!(missing(&solution), [""; 0], "{slug}");
        println!("{slug} starts with {:?}", missing(&start));

        let empty = if start.language == Language::Toy { "def main() {}" } else { "func.func @main() { return }" };
        let emptied = Program { source: empty.into(), ..solution.clone() };
        let without_passes = Program { passes: Vec::new(), ..start.clone() };
        for program in [&start, &emptied, &without_passes] {
            assert!(!missing(program).is_empty(), "{slug} accepts {program:?}");
        }
    }
}

#[test]
fn lessons_have_real_tablegen() {
    for lesson in lessons() {
        lesson.tablegen.iter().for_each(|(_, td)| crate::templates::tests::assert_mlir_tblgen_accepts(td));
    }
}

fn settle(state: &mut State, playground: &mut Playground) {
    while let Some(job) = state.next_job() {
        let response = playground.answer(job.request().unwrap());
        state.apply(Worker::Answered(job, Box::new(response)));
    }
}

#[test]
fn only_the_learners_own_attempt_counts_and_it_is_never_lost() {
    let (mut state, mut playground) = (State::default(), Playground::default());
    let mut act = |state: &mut State, action| {
        state.apply(action);
        settle(state, &mut playground);
        state.document.program.source.clone()
    };
    act(&mut state, Action::Edit(Edit::OpenFragment("#lesson/ast".into())));
    let start = act(&mut state, Action::Learn(Learn::Attempt));
    let attempt = act(&mut state, Action::Edit(Edit::Text(format!("# mine\n{start}"))));

    assert_eq!(act(&mut state, Action::Learn(Learn::Replace(Role::Exercise))), start);
    let solution = act(&mut state, Action::Learn(Learn::Replace(Role::Solution)));
    assert!(state.findings().unwrap().iter().all(Option::is_none) && !state.tutorial.is_solved("ast"));
    assert_eq!(act(&mut state, Action::Learn(Learn::Undo)), attempt);

    let (title, program) = (state.document.title.clone(), (*state.document.program).clone());
    let draft = serde_json::json!({ "id": 1, "saved_at": 1, "title": title, "program": program });
    state.drafts = Shared::new(vec![serde_json::from_value(draft).unwrap()]);
    act(&mut state, Action::Edit(Edit::OpenFragment("#lesson/values".into())));
    act(&mut state, Action::Edit(Edit::OpenFragment("#lesson/ast".into())));
    assert_eq!(state.document.origin, Origin::Provided);
    assert_eq!(act(&mut state, Action::Learn(Learn::Attempt)), attempt);

    act(&mut state, Action::Edit(Edit::Text(solution)));
    assert!(state.tutorial.is_solved("ast"));
}

#[test]
fn fragments_name_pages_and_links_still_open() {
    let mut state = State::default();
    let pages = [
        ("#lessons", Some(Page::Contents), false),
        ("#lesson/values", Some(Page::Lesson(1)), false),
        ("#lesson/nothing", Some(Page::Contents), true),
        ("#lessons=1&source=x", None, false),
    ];
    for (fragment, page, warns) in pages {
        state.apply(Edit::OpenFragment(fragment.into()));
        assert_eq!((state.tutorial.page, state.notice.is_some()), (page, warns), "{fragment}");
    }
    assert_eq!(state.document.program.source, "x");
}
