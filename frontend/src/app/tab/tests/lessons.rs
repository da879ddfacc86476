use super::*;
use crate::storage::SavedLesson;

const LESSON: &str = include_str!("../../../../templates/lesson.md");

fn solution_of(text: &str) -> Program {
    Lesson::new(text).opening(Role::Solution).unwrap().program
}

fn texts(profile: &Profile) -> Vec<String> {
    profile.stored().list::<SavedLesson>().into_iter().map(|saved| saved.text).collect()
}

fn open(tab: &Visit) -> &OpenLesson {
    tab.tutorial.lesson().unwrap()
}

fn learn(tab: &mut Visit, action: Learn) -> String {
    tab.act(action.into());
    tab.settle();
    tab.source().into()
}

#[test]
fn only_the_learners_own_attempt_counts_and_it_is_never_lost() {
    let mut tab = Profile::default().new_tab();
    let ast = LessonId::Course("ast".into());
    tab.navigate("#lesson/ast");
    let start = learn(&mut tab, Learn::Attempt);
    tab.append("# mine\n");
    let attempt = tab.source().to_owned();

    assert_eq!(learn(&mut tab, Learn::Replace(Role::Exercise)), start);
    let solution = learn(&mut tab, Learn::Replace(Role::Solution));
    assert!(tab.findings().unwrap().is_solved() && !tab.tutorial.is_solved(&ast));
    assert_eq!(learn(&mut tab, Learn::Undo), attempt);

    tab.navigate("#lesson/values");
    tab.navigate("#lesson/ast");
    assert_eq!(tab.document.origin, Origin::Provided);
    assert_eq!(learn(&mut tab, Learn::Attempt), attempt);

    tab.write(&solution);
    tab.settle();
    assert_eq!(tab.tutorial.progress.as_ref().unwrap().solved, ["ast"]);
}

#[test]
fn fragments_name_pages_and_links_still_open() {
    let mut tab = Profile::default().new_tab();
    let pages = [
        ("#lessons", false),
        ("#lessons/glossary/op", false),
        ("#lesson/values", false),
        ("#lesson/values/grade", false),
        ("#lesson/nothing", true),
        ("#lesson/~7/write", true),
    ];
    for (fragment, warns) in pages {
        tab.act(Overlay::Notify(None).into());
        tab.navigate(fragment);
        assert_eq!((tab.tutorial.fragment().as_str(), tab.notice.is_some()), (fragment, warns));
    }
    tab.navigate("#lessons=1&source=x");
    assert_eq!((tab.source(), &tab.tutorial.page), ("x", &None));
}

#[test]
fn a_strangers_lesson_shares_neither_progress_nor_attempts_with_ours() {
    let profile = Profile::default();
    let mut tab = profile.new_tab();
    tab.navigate("#lesson/ast");
    let title = open(&tab).lesson.title.clone();
    let ours = learn(&mut tab, Learn::Attempt);
    let text = LESSON.replace("Dead code", &title);
    tab.open_file("ast.md", &text);
    learn(&mut tab, Learn::Attempt);
    tab.write(&solution_of(&text).source);
    tab.settle();
    assert!(tab.tutorial.is_solved(&open(&tab).id));

    tab.navigate("#lesson/ast");
    assert!(!tab.tutorial.is_solved(&open(&tab).id));
    assert_eq!(learn(&mut tab, Learn::Attempt), ours);

    let mut tab = profile.new_tab();
    tab.navigate(&Lesson::new(&text.replace('\n', "\r\n")).to_fragment().unwrap());
    assert!(tab.tutorial.is_solved(&open(&tab).id));
    assert_eq!(texts(&profile), [text]);
    tab.reload();
    assert_eq!(open(&tab).lesson.title, title);
}

#[test]
fn a_hosted_course_has_its_own_progress_and_says_what_it_lacks() {
    let mut state = State::default();
    state.apply(Edit::OpenFragment("#lesson/ast".into()));
    state.tutorial.progress.get_or_insert_default().solved.push("ast".into());
    let absent = || Err("there is no such file".to_owned());
    let list = Ok("# Compilers 2\n- ast.md\n- gone.md\n".into());
    state.apply(Learn::Fetched(vec![("course.md".into(), list), ("glossary.md".into(), absent())]));
    assert_eq!(state.missing_course_files(), ["ast.md", "gone.md"]);
    state.apply(Learn::Fetched(vec![("ast.md".into(), Ok(LESSON.into())), ("gone.md".into(), absent())]));

    assert_eq!(state.document.title, "Lesson: Dead code");
    assert!(!state.tutorial.is_solved(&LessonId::Course("ast".into())));
    let failures: Vec<_> = state.tutorial.library.failures().collect();
    assert_eq!(failures, ["`course/gone.md` was not loaded: there is no such file."]);
}

#[test]
fn a_lessons_text_outlasts_a_second_tab_a_slip_a_deletion_and_a_move() {
    let profile = Profile::default();
    let mut first = profile.new_tab();
    first.perform(StorageEffect::StartLesson(LESSON.into()));
    first.settle();
    assert_eq!(open(&first).proofs.as_ref().unwrap().mistakes, []);
    let mut second = profile.new_tab();
    second.navigate(&first.tutorial.fragment());
    let [one, two] = ["one", "two"].map(|word| format!("{LESSON}{word}"));
    first.perform(StorageEffect::SaveLesson(one.clone()));
    second.perform(StorageEffect::SaveLesson(two.clone()));
    assert_eq!(texts(&profile), [&*two, &one]);

    second.perform(StorageEffect::SaveLesson("x".into()));
    second.perform(StorageEffect::Restore(profile.trash()[0].id));
    let Some(Page::Writing(id)) = first.tutorial.page else { panic!() };
    first.perform(StorageEffect::DeleteLesson(id));
    first.take_offer();
    assert_eq!(texts(&profile), ["x", &two, &one]);

    let elsewhere = Profile { clock: profile.clock.clone(), ..Profile::default() };
    elsewhere.new_tab().open_file("backup.json", &first.tab.backup().to_json());
    assert_eq!(texts(&elsewhere), texts(&profile));
}

#[test]
fn the_view_that_is_inserted_is_the_one_that_its_link_shows() {
    let mut tab = Profile::default().new_tab();
    tab.navigate("#lesson/tiling");
    let links = open(&tab).lesson.links().into_iter().filter(|link| link.destination.starts_with("show "));
    for link in links {
        tab.navigate("#lesson/tiling");
        learn(&mut tab, Learn::Follow(link.destination.clone()));
        let shown = |tab: &Visit| (tab.source().trim_end().to_owned(), tab.position.clone(), tab.layout.to_json());
        let before = shown(&tab);
        tab.perform(StorageEffect::StartLesson("# Mine\n\nSee ".into()));
        tab.act(Write::Insert(Insertion::Link, TextRange { from: 12, to: 12 }).into());
        let (text, _) = (**open(&tab).writing.replacement.as_ref().unwrap()).clone();
        tab.perform(StorageEffect::SaveLesson(text));
        let inserted = open(&tab).lesson.links().remove(0).destination;
        learn(&mut tab, Learn::Follow(inserted));
        assert_eq!(shown(&tab), before, "{}", link.destination);
    }
}

#[test]
fn a_crash_of_the_worker_fails_one_row_alone() {
    let mut tab = Profile::default().new_tab();
    let link = Link::new(solution_of(LESSON), Bookmark::default(), Default::default()).to_fragment();
    let table = format!("Name;Link\nAda;{link}\nBo;{link}\nCy;{}\n", &link[..40]);
    tab.open_file("class.csv", &table);
    assert!(tab.notice_text().contains("Open their lesson first"));

    tab.open_file("dead.md", LESSON);
    tab.open_file("class.csv", &table);
    while !matches!(tab.next_job(), Some(Job::Ask(Request::Mark { .. }))) {
        assert!(tab.answer());
    }
    tab.act(Worker::Failed(tab.next_job().unwrap(), "It crashed.".into()).into());
    tab.settle();
    let marks = open(&tab).grading.marked();
    let outcomes: Vec<_> = marks.iter().map(|(name, it)| (*name, it.is_solved(), it.fault.is_some())).collect();
    assert_eq!(outcomes, [("Ada", false, true), ("Bo", true, false), ("Cy", false, true)]);
}
