//! Lessons, goals and grading, from outside.

mod attempts;
mod built_in_course;
mod grading;
mod own_lessons;
#[expect(dead_code, reason = "it serves several suites")]
#[path = "../real_mlir/mod.rs"]
mod real_mlir;

use toyground_core::playground::*;

fn course_file(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../course/{name}", env!("CARGO_MANIFEST_DIR"))).expect(name)
}

fn course() -> Course {
    Course::new(&course_file(Course::FILE))
}

fn built_in(slug: &str) -> Lesson {
    Lesson::new(&course_file(&format!("{slug}.md")))
}

fn lessons() -> impl Iterator<Item = (String, Lesson)> {
    course().slugs().map(|slug| (slug.to_owned(), built_in(slug))).collect::<Vec<_>>().into_iter()
}

fn proofs(lesson: &Lesson) -> Proofs {
    match Playground::default().answer(Request::Proofread { lesson: lesson.text.clone(), links: lesson.links() }) {
        Response::Proofs(proofs) => proofs,
        other => panic!("{other:?}"),
    }
}

fn ask_for_findings(request: Request) -> Findings {
    match Playground::default().answer(request) {
        Response::Findings(findings) => findings,
        other => panic!("{other:?}"),
    }
}

fn findings(lesson: &Lesson, answer: &Program) -> Findings {
    ask_for_findings(Request::Findings { lesson: lesson.text.clone(), answer: answer.clone() })
}
