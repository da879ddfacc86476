//! A lecturer's lesson: its mistakes, its copy for students, and what the page writes into it.

use crate::{findings, lessons, proofs};
use toyground_core::playground::*;

pub const HOMEWORK: &str = include_str!("homework.md");

#[test]
fn a_lesson_of_the_first_release_plays_as_it_did() {
    let lesson = Lesson::new(include_str!("released.md"));
    assert_eq!(proofs(&lesson).mistakes, []);
    assert_eq!((&*lesson.title, &*lesson.summary), ("Patterns and canonicalization", "Small rewrites that add up"));
    assert_eq!(lesson.shown_goals().len(), 3);
}

#[test]
fn a_file_as_editors_save_it_is_the_same_lesson() {
    let variants = [
        HOMEWORK.replace('\n', "\r\n"),
        HOMEWORK.replace('\n', " \n"),
        HOMEWORK.trim_end().to_owned(),
        HOMEWORK.replace("## Solution", "### SOLUTIONS:"),
        HOMEWORK.replace("```tests", "```Test"),
        format!("---\nlayout: page\n---\n{HOMEWORK}"),
    ];
    for text in variants {
        let lesson = Lesson::new(&text);
        assert_eq!((&*lesson.title, lesson.minutes, lesson.goals.len()), ("Doubling", Some(5), 3));
        assert!(!proofs(&lesson).student_copy.unwrap().unwrap().contains("a + a"), "{text}");
    }
}

#[test]
fn each_mistake_is_told_at_its_line() {
    let cases = [
        ("# Doubling", "Doubling", 1, "starts with its title"),
        ("minutes: 5", "minutes: five", 4, "no number of minutes"),
        ("show twice; select a * 2", "show twise", 7, "did you mean `twice`"),
        ("show twice; select a * 2", "show twice; select * 2", 7, "not a whole expression"),
        ("show twice; select a * 2", "show twice; at cse", 7, "not among the passes"),
        ("show twice; select a * 2", "show twice; at canonicalize; step Fold 9", 7, "does not fire 9 times"),
        ("show twice; select a * 2", "show twice; open memory", 7, "Memory has nothing"),
        ("show twice; select a * 2", "show twice; expect ops toy.mul = 5", 7, "does not hold"),
        ("show twice; select a * 2", "show twice; expect ops toy.mul >= 1", 7, "cannot be read"),
        ("<term op>", "javascript:alert(1)", 7, "leads nowhere"),
        ("\nselection\n", "\nop toy.add\n", 9, "listing is empty"),
        ("executions toy.mul", "executed toy.mul", 18, "cannot be read"),
        ("at input = 0", "at input = 1", 18, "the solution misses this goal"),
        ("at input = 0", "at input < 9", 18, "the start of the exercise meets all"),
        ("becomes [[9, 8], [6, 3]]", "becomes [[9, 8], [6]]", 23, "gives no output"),
        ("```tests", "```hidden", 22, "looks like goals"),
        ("```tests", "  ```tests", 22, "very start of its line"),
        ("executions toy.mul", "executions toy.mul,toy.mull", 18, "no op `toy.mull`"),
        ("at input = 0", "at input = 0; lacks csee", 18, "csee"),
        ("## Exercise", "## Task", 46, "has no task"),
        ("## Solution", "## Answer", 30, "may follow the exercise"),
        ("print(42)", "print(b)", 43, "b"),
        ("passes canonicalize", "passes canonicalise", 38, "canonicalize"),
        ("toy secret", "toy twice", 42, "already"),
        ("```toy solution\ndef main() { var a = [1, 2]; print(a + a); }\n```\n", "", 13, "no program `solution`"),
    ];
    for (old, new, line, words) in cases {
        assert!(HOMEWORK.contains(old), "{old}");
        let mistakes = proofs(&Lesson::new(&HOMEWORK.replacen(old, new, 1))).mistakes;
        assert!(mistakes.iter().any(|it| it.line == line && it.message.contains(words)), "{new}: {mistakes:?}");
    }
}

#[test]
fn no_part_of_a_lesson_is_too_broken_to_check() {
    let text = HOMEWORK.replace("Add.", "Größe → 𝑥");
    for (end, _) in text.char_indices().step_by(7) {
        for part in [&text[..end], &text[end..]] {
            let proofs = proofs(&Lesson::new(part));
            assert_eq!(proofs.student_copy.is_some(), proofs.mistakes.is_empty());
        }
    }
}

#[test]
fn a_students_copy_holds_no_secret_and_still_checks_the_goals() {
    let lesson = Lesson::new(HOMEWORK);
    let text = proofs(&lesson).student_copy.unwrap().unwrap();
    for secret in ["a + a", "olution", "42", "private", "matrix", "[9, 8]"] {
        assert!(!text.contains(secret), "{secret} is in:\n{text}");
    }
    let copy = Lesson::new(&Lesson::text_in_fragment(&Lesson::new(&text).to_fragment().unwrap()).unwrap());
    assert_eq!((&copy.body, &copy.hint), (&lesson.body, &lesson.hint));
    let solution = lesson.opening(Role::Solution).unwrap().program;
    assert!(copy.is_student_copy && findings(&copy, &solution).is_solved());
    let written_in = Program { source: solution.source.replace("a + a", "[2, 4]"), ..solution };
    assert!(!findings(&copy, &written_in).is_solved());
}

#[test]
fn there_is_no_students_copy_that_would_show_the_solution_or_refuse_it() {
    let refusal = |old, new| proofs(&Lesson::new(&HOMEWORK.replace(old, new))).student_copy.unwrap().unwrap_err();
    assert_eq!(refusal("Add.", "[Look](<show solution>).").line, 28);
    assert_eq!(refusal("It prints 2 4 |", "It is ours | same source;").line, 19);
}

#[test]
fn every_view_that_is_written_into_a_lesson_leads_back_to_itself() {
    let homework = Lesson::new(HOMEWORK);
    let caret = HOMEWORK.find("Add.").unwrap() as u32;
    for (slug, lesson) in lessons() {
        for link in lesson.links().iter().filter(|link| link.destination.starts_with("show ")) {
            let cue = lesson.cue(&link.destination).unwrap();
            let (text, label) = homework.with_link(TextRange { from: caret, to: caret + 3 }, &cue);
            assert_eq!(&text[label.from as usize..label.to as usize], "Add");
            let written = Lesson::new(&text);
            let new = written.links().into_iter().find(|link| link.line == 28).unwrap();
            assert_eq!(written.cue(&new.destination), Ok(cue), "{slug}: {}", new.destination);
        }
    }
}

#[test]
fn a_view_becomes_a_listing_the_start_or_the_solution() {
    let source = "def main() {\n  var a = [1, 2];\n  print(a - (0 - a));\n}\n";
    let selection = SavedSelection { span: TextRange { from: 33, to: 51 }, op: None, ordinal: 0, value: None };
    let cue = Cue {
        program: Program::new(source, Language::Toy, parse_pipeline("cse").unwrap()),
        bookmark: Bookmark { position: Some(SavedPosition::Input), selection: Some(selection) },
        views: vec![View::Plain],
    };
    // The caret is in the title, where no listing would show.
    let listed = Lesson::new(&Lesson::new(HOMEWORK).with_listing(TextRange { from: 3, to: 3 }, &cue).0);
    assert_eq!((listed.listings.len(), proofs(&listed).mistakes), (2, vec![]), "{}", listed.text);
    let solved = Lesson::new(&listed.with_program(Role::Solution, &cue).0);
    assert_eq!(
        (solved.opening(Role::Solution).unwrap().program, proofs(&solved).mistakes),
        (cue.program.clone(), vec![])
    );
    let begun = Lesson::new(&Lesson::new("# New").with_program(Role::Exercise, &cue).0);
    assert_eq!(begun.opening(Role::Exercise).unwrap().program, cue.program);
}

#[test]
fn a_stage_of_a_log_can_be_listed() {
    let logs = crate::built_in("logs");
    let cues = logs.links().into_iter().filter_map(|link| logs.cue(&link.destination).ok());
    let changed = cues.filter(|cue| matches!(cue.bookmark.position, Some(SavedPosition::Pass { .. })));
    let cue = changed.into_iter().find(|cue| cue.program.is_log()).unwrap();
    let listed = Lesson::new(&Lesson::new("# Logs\n").with_listing(TextRange::default(), &cue).0);
    assert_eq!((listed.listings.len(), proofs(&listed).mistakes), (1, vec![]));
}

#[test]
fn a_course_lists_plain_names_only() {
    let course = Course::new("# Mine\r\n\r\n1. a.md\r\n## Later\r\n* b-2.md\r\n- talk.json\r\n");
    assert_eq!(
        (course.slugs().collect::<Vec<_>>(), course.parts[1].deck.as_deref()),
        (vec!["a", "b-2"], Some("talk.json"))
    );
    for item in ["../a.md", "https://example.org/a.md", "a.md", "a b.md", "b"] {
        let course = Course::new(&format!("- a.md\n- {item}\n- z.md"));
        assert_eq!((course.mistakes[0].line, course.slugs().collect::<Vec<_>>()), (2, vec!["a", "z"]), "{item}");
    }
}
