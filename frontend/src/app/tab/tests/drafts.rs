use super::*;
use crate::state::Race;

const MINE: &str = "def main() {\n  var a = [1, 2, 3];\n  var b = a * a;\n  print(transpose(b));\n}\n";
const OTHER: &str = "# Something else altogether\ndef main() { print(7); }";

fn with_draft() -> (Profile, Visit) {
    let profile = Profile::default();
    let mut tab = profile.new_tab();
    tab.write(MINE);
    (profile, tab)
}

fn earlier_texts(profile: &Profile) -> Vec<String> {
    let text = |it: Trashed| if let Item::EarlierText(draft) = it.item { Some(draft.program.source) } else { None };
    profile.trash().into_iter().filter_map(text).collect()
}

fn type_out(tab: &mut Visit, text: &str) {
    for end in 1..=text.len() {
        tab.write(&text[..end]);
    }
}

fn backspace_all(tab: &mut Visit) {
    let text = tab.source().to_owned();
    for end in (0..text.len()).rev() {
        tab.write(&text[..end]);
    }
}

#[test]
fn ordinary_edits_go_to_one_draft_and_keep_no_earlier_text() {
    let profile = Profile::default();
    let mut tab = profile.new_tab();
    type_out(&mut tab, MINE);
    tab.write(&MINE[1..]);
    tab.append("# at the end");
    tab.write(MINE);
    tab.write(" \n");
    assert_eq!((profile.sources(), profile.trash()), (vec![MINE.into()], vec![]));
}

#[test]
fn however_a_text_is_replaced_it_is_kept_once() {
    let ways: [fn(&mut Visit); 5] = [
        |tab| type_out(tab, OTHER),
        |tab| tab.write(OTHER),
        |tab| {
            tab.write("");
            tab.reload();
            type_out(tab, OTHER);
        },
        |tab| {
            backspace_all(tab);
            type_out(tab, OTHER);
        },
        |tab| {
            tab.write(&MINE.replace("var a = [1, 2, 3];", "# Something else altogether"));
            tab.write(&tab.source().replace("print(transpose(b));", "# And here is another line"));
        },
    ];
    for (index, replace) in ways.into_iter().enumerate() {
        let (profile, mut tab) = with_draft();
        replace(&mut tab);
        assert_eq!(earlier_texts(&profile), [MINE], "way {index}");

        let replacement = tab.source().to_owned();
        profile.wait(400 * DAY);
        tab.reload();
        tab.perform(StorageEffect::Restore(profile.trash()[0].id));
        assert_eq!((tab.source(), profile.sources()), (MINE, vec![MINE.into(), replacement]), "way {index}");
    }
}

#[test]
fn a_held_backspace_keeps_what_was_written_last() {
    let (profile, mut tab) = with_draft();
    tab.write(&MINE.replace("  var b = a * a;\n", ""));
    tab.append("# new\n");
    let last = tab.source().to_owned();
    backspace_all(&mut tab);
    assert!(earlier_texts(&profile).contains(&last));
}

#[test]
fn a_new_program_compiles_in_either_language_and_leaves_the_draft() {
    let (profile, mut tab) = with_draft();
    for (language, title) in [(Language::Toy, "Untitled"), (Language::Mlir, "Untitled 2")] {
        tab.act(Action::Edit(Edit::SwitchLanguage(language)));
        tab.act(Action::Overlay(Overlay::ShowPanel(Some(Panel::Programs))));
        tab.act(Action::Edit(Edit::NewProgram));
        tab.append("\n");
        tab.settle();
        assert_eq!((tab.document.title.as_str(), tab.document.program.language), (title, language));
        assert_eq!(tab.problems(), []);
    }
    assert_eq!((profile.sources().len(), profile.sources()[2].as_str()), (3, MINE));
}

#[test]
fn a_name_lasts_and_reaches_another_tab_with_no_second_draft() {
    let (profile, mut tab) = with_draft();
    let mut other = profile.new_tab();
    tab.act(Action::Edit(Edit::Rename(" Homework 3 ".into())));
    tab.reload();
    other.tab.catch_up();
    assert_eq!([&tab.document.title, &other.document.title], ["Homework 3"; 2]);
    assert_eq!((profile.sources().len(), other.notice_text()), (1, ""));
}

#[test]
fn an_untouched_link_is_stored_nowhere() {
    let (profile, mut tab) = with_draft();
    tab.navigate("#source=theirs");
    profile.new_tab().append("# later");
    tab.reload();
    assert_eq!((tab.source(), tab.document.origin), ("theirs", Origin::Link));
    tab.tab.browser.set_fragment("");
    tab.reload();
    assert_eq!(tab.source(), format!("{MINE}# later"));
    assert_eq!(profile.sources(), [tab.source()]);
}

#[test]
fn a_shared_exercise_is_the_same_draft_in_the_same_lesson_after_a_reload_or_back() {
    let returns: [fn(&mut Visit, &str); 2] = [
        |tab, _| tab.reload(),
        |tab, link| {
            tab.navigate("#lesson/values");
            tab.navigate(link);
        },
    ];
    for return_to in returns {
        let profile = Profile::default();
        let mut tab = profile.new_tab();
        tab.navigate("#lesson/ast");
        tab.act(Action::Learn(Learn::Attempt));
        tab.append("# first\n");
        tab.act(Action::Edit(Edit::Rename("My attempt".into())));
        let link = tab.share();
        assert!(link.starts_with("#v1/"));
        return_to(&mut tab, &link);
        assert_eq!((tab.tutorial.page.clone(), tab.role()), (Some(Page::of_slug("ast")), Some(Role::Exercise)));

        tab.append("# second\n");
        assert_eq!((profile.sources().len(), tab.tab.browser.fragment().as_str()), (1, "#lesson/ast"));
        tab.navigate("#lesson/values");
        tab.navigate("#lesson/ast");
        tab.act(Action::Learn(Learn::Attempt));
        assert!(tab.source().ends_with("# first\n# second\n"));
    }
}

#[test]
fn a_reload_beside_a_lesson_stays_on_ones_own_draft() {
    let (_, mut tab) = with_draft();
    tab.settle();
    tab.navigate("#lesson/ast");
    tab.take_offer();
    tab.reload();
    assert_eq!((tab.source(), tab.tutorial.page.clone()), (MINE, Some(Page::of_slug("ast"))));
}

#[test]
fn two_tabs_on_one_draft_keep_both_texts_and_say_so() {
    let hears: [fn(&mut Visit); 2] = [|tab| tab.tab.catch_up(), Visit::reload];
    for hear in hears {
        let (profile, mut first) = with_draft();
        profile.new_tab().append("# second");
        hear(&mut first);
        assert!(first.notice_text().starts_with("Another tab has changed this draft"));
        assert_eq!(profile.sources(), [format!("{MINE}# second"), MINE.into()]);
        assert_eq!(first.document.title, format!("{} (copy)", profile.stored().list::<Draft>()[0].title));
    }
    let (profile, mut first) = with_draft();
    profile.new_tab().append("# second");
    first.append("# first");
    assert!(first.notice_text().starts_with("Another tab has changed this draft"));
    assert_eq!(profile.sources(), [format!("{MINE}# first"), format!("{MINE}# second")]);
}

#[test]
fn going_back_to_a_draft_gives_its_latest_text() {
    let (profile, mut tab) = with_draft();
    tab.open_file("a.toy", OTHER);
    profile.new_tab().append("# later");
    tab.take_offer();
    assert_eq!(tab.source(), format!("{MINE}# later"));
}

#[test]
fn deleted_drafts_can_be_restored_after_a_reload_for_thirty_days() {
    let (profile, mut tab) = with_draft();
    tab.start_draft(OTHER);
    for draft in profile.stored().list::<Draft>() {
        tab.perform(StorageEffect::DeleteDraft(draft.id));
    }
    profile.wait(29 * DAY);
    tab.reload();
    assert_eq!((profile.sources().len(), profile.trash().len()), (0, 2));
    let undo = StorageEffect::Restore(profile.trash()[0].id);
    tab.perform(undo.clone());
    profile.new_tab().perform(undo);
    profile.wait(2 * DAY);
    tab.reload();
    assert_eq!((profile.sources(), profile.trash()), (vec![MINE.into()], vec![]));
}

#[test]
fn the_draft_on_show_is_not_said_to_be_kept_once_it_is_deleted_and_undo_returns_to_it() {
    let (profile, mut tab) = with_draft();
    let delete = StorageEffect::DeleteDraft(tab.document.origin.version().unwrap().id);
    tab.perform(delete.clone());
    tab.take_offer();
    tab.append("# more");
    assert_eq!(profile.sources(), [tab.source()]);
    tab.settle();
    tab.perform(delete);
    tab.navigate("#lesson/ast");
    assert_eq!(tab.notice_text(), "");
}

#[test]
fn a_refused_draft_stays_listed_outlasts_a_reload_and_is_saved_when_there_is_room() {
    let (profile, mut tab) = with_draft();
    profile.lasting.leave_room_for(Some(0));
    tab.append("# more");
    assert!(tab.notice_text().contains("blocked or full"));
    tab.reload();
    tab.act(Action::Overlay(Overlay::ShowPanel(Some(Panel::Programs))));
    assert!(tab.notice_text().contains("blocked or full") && tab.drafts[0].program.source.ends_with("# more"));
    assert_eq!(profile.sources(), [MINE]);
    profile.lasting.leave_room_for(None);
    tab.reload();
    assert_eq!(profile.sources(), [format!("{MINE}# more")]);
}

#[test]
fn a_draft_that_another_tab_deletes_no_longer_passes_for_saved() {
    let (profile, mut first) = with_draft();
    profile.new_tab().perform(StorageEffect::DeleteDraft(first.document.origin.version().unwrap().id));
    first.tab.catch_up();
    assert!(first.notice_text().starts_with("Another tab has deleted this draft"));
    assert_eq!((first.source(), first.document.origin), (MINE, Origin::Provided));
    first.append("# more");
    assert_eq!(profile.sources(), [first.source()]);
}

#[test]
fn a_reload_returns_to_measure() {
    let (_, mut tab) = with_draft();
    tab.act(Action::Execute(Execute::Show(OutputTab::Measure)));
    tab.reload();
    assert_eq!(tab.execution.tab, OutputTab::Measure);
}

#[test]
fn a_pinned_schedule_stays_with_its_draft_and_its_link() {
    let (profile, mut tab) = with_draft();
    let pinned = |tab: &Visit| tab.document.pinned.as_ref().map(|program| program.source.clone());
    tab.act(Execute::Show(OutputTab::Race).into());
    tab.act(Race::Pin(Some(tab.document.program.clone())).into());
    tab.append("# edited");
    tab.reload();
    assert_eq!((pinned(&tab).as_deref(), tab.execution.tab), (Some(MINE), OutputTab::Race));
    assert_eq!(pinned(&profile.new_tab()).as_deref(), Some(MINE));

    let mut stranger = Profile::default().new_tab();
    stranger.navigate(&tab.share());
    assert_eq!((pinned(&stranger).as_deref(), stranger.execution.tab), (Some(MINE), OutputTab::Race));

    tab.act(Race::Pin(None).into());
    assert_eq!(pinned(&profile.new_tab()), None);
    tab.take_offer();
    tab.act(Race::Swap.into());
    tab.reload();
    assert_eq!((tab.source(), pinned(&tab)), (MINE, Some(format!("{MINE}# edited"))));
    assert_eq!(profile.sources(), [MINE]);
}
