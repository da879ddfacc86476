//! Our own course passes the checks that any lesson gets, and keeps to a house style besides.

use crate::{course, course_file, lessons, proofs, real_mlir};
use toyground_core::playground::*;

const RELEASED_SLUGS: [&str; 12] = [
    "ast",
    "values",
    "patterns",
    "inlining",
    "structs",
    "loops",
    "fusion",
    "linalg",
    "tiling",
    "vectors",
    "llvm",
    "measuring",
];

fn cues(lesson: &Lesson) -> Vec<Cue> {
    let links = lesson.links().into_iter().filter(|link| link.destination.starts_with("show "));
    let openings = [Role::Example, Role::Exercise, Role::Solution].map(|role| lesson.opening(role));
    links.map(|link| lesson.cue(&link.destination)).chain(openings).map(Result::unwrap).collect()
}

#[test]
fn no_lesson_has_a_mistake_and_each_has_a_copy_for_students() {
    for (slug, lesson) in lessons() {
        let proofs = proofs(&lesson);
        assert_eq!(proofs.mistakes, [], "{slug}");
        let copy = Lesson::new(&proofs.student_copy.unwrap().expect(&slug));
        assert_eq!(crate::proofs(&copy).mistakes, [], "{slug}");
        assert!(!copy.has_program(Role::Solution) && copy.solution.is_empty(), "{slug}");
    }
}

#[test]
fn each_lesson_has_all_its_parts_and_assumes_only_earlier_ones() {
    let mut earlier = Vec::new();
    for (slug, lesson) in lessons() {
        let parts = [&lesson.title, &lesson.summary, &lesson.body, &lesson.task, &lesson.hint, &lesson.solution];
        assert!(parts.iter().all(|part| !part.trim().is_empty()), "{slug}");
        assert!(lesson.further_reading.contains("](https://mlir.llvm.org/docs/"), "{slug}");
        assert!(!lesson.listings.is_empty() && lesson.minutes.is_some(), "{slug}");
        assert_eq!(lesson.assumes.is_empty(), earlier.is_empty(), "{slug}");
        assert!(lesson.assumes.iter().all(|assumed| earlier.contains(assumed)), "{slug}");
        earlier.push(slug);
    }
    assert!(RELEASED_SLUGS.iter().all(|&slug| earlier.contains(&slug.into())));
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../course")).unwrap();
    assert_eq!(files.count(), earlier.len() + course().parts.len() + 2, "a file is not in the course");
}

#[test]
fn listings_are_short() {
    for (slug, lesson) in lessons() {
        for listing in &lesson.listings {
            let Cue { program, bookmark, .. } = lesson.cue(&listing.clauses).unwrap();
            let excerpt =
                Playground::default().answer(Request::Excerpt { program, bookmark, query: listing.query.clone() });
            assert!(matches!(excerpt, Response::Excerpt(lines) if lines.len() <= 16), "{slug}: {}", listing.clauses);
        }
    }
}

#[test]
fn no_link_shows_an_op_in_generic_form_unasked() {
    for (slug, lesson) in lessons() {
        for Cue { program, bookmark, .. } in cues(&lesson).into_iter().filter(|cue| !cue.views.contains(&View::Generic))
        {
            let mut playground = Playground::default();
            let Response::Compiled(compiled) = playground.answer(Request::Compile { program, bookmark }) else {
                panic!()
            };
            let position = compiled.timeline.unwrap().position;
            let request = Request::Ir { position, mode: IrMode::Changes, print_options: PrintOptions::default() };
            let Response::Ir(view) = playground.answer(request) else { panic!("{slug}") };
            let is_generic =
                |line: &&Line| line.op_name.as_ref().is_some_and(|name| line.text.contains(&format!("\"{name}\"")));
            assert_eq!(view.lines.iter().find(is_generic), None, "{slug}");
        }
    }
}

#[test]
fn each_lesson_links_to_terms_that_the_glossary_has() {
    let glossary = Glossary::new(&course_file(Glossary::FILE));
    for (slug, lesson) in lessons() {
        let links = lesson.links();
        let terms: Vec<_> = links.iter().filter_map(|link| link.destination.strip_prefix("term ")).collect();
        assert!(!terms.is_empty(), "{slug}");
        terms.iter().for_each(|term| assert!(glossary.get(term).is_some(), "{slug}: {term}"));
    }
    for term in &glossary.terms {
        assert_eq!(glossary.get(&term.slug()), Some(term));
    }
}

#[test]
fn each_part_has_a_deck_whose_slides_lead_exactly_where_they_say() {
    for part in course().parts {
        let deck = Deck::from_json(&course_file(&part.deck.expect(&part.title))).unwrap();
        assert!(deck.slides.len() >= part.slugs.len(), "{}", part.title);
        for Slide { title, view: Link { program, bookmark, warning, .. }, .. } in deck.slides {
            assert_eq!(warning, None, "{title}");
            let mut playground = Playground::default();
            let Response::Compiled(compiled) =
                playground.answer(Request::Compile { program, bookmark: bookmark.clone() })
            else {
                panic!("{title}")
            };
            let Timeline { position, selection, .. } = compiled.timeline.expect(&title);
            let request = Request::Inspect { position, selection, print_options: PrintOptions::default() };
            let Response::Inspection(reached) = playground.answer(request) else { panic!("{title}") };
            assert_eq!(reached.bookmark, bookmark, "{title}");
        }
    }
}

#[test]
fn the_tablegen_of_lessons_is_real() {
    let library = concat!(env!("CARGO_MANIFEST_DIR"), "/src/tablegen/library");
    let mut texts: Vec<_> = lessons().flat_map(|(_, lesson)| cues(&lesson)).map(|cue| cue.program.td).collect();
    texts.retain(|td| !td.is_empty());
    texts.dedup();
    assert!(!texts.is_empty());
    for (td, generator) in texts.iter().flat_map(|td| [(td, "-gen-op-defs"), (td, "-gen-rewriters")]) {
        let outcome = real_mlir::tool("mlir-tblgen", &["-I", "/usr/lib/llvm-22/include", "-I", library, generator], td);
        assert!(!matches!(outcome, Some(Err(_))), "{outcome:?}\nin:\n{td}");
    }
}
