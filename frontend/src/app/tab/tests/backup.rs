use super::*;
use serde_json::{Value, json};

fn with_work() -> (Profile, Visit) {
    let mut profile = Profile::default();
    profile.lasting.set("toyground.tutorial", r#"{"v1":{"solved":["ast"],"last":"ast"}}"#);
    let mut tab = profile.new_tab();
    tab.write("# größe\nfirst");
    tab.act(Action::Edit(Edit::Rename("Homework".into())));
    tab.start_draft("second");
    tab.add_slide("A");
    (profile, tab)
}

fn titles(profile: &Profile) -> Vec<String> {
    let drafts = profile.stored().list::<Draft>().into_iter().map(|draft| draft.title);
    drafts.chain(profile.stored().decks().iter().map(|saved| saved.deck.name().into())).collect()
}

#[test]
fn a_backup_restores_everything_once_whatever_its_name_and_line_breaks() {
    let (old, tab) = with_work();
    let file = tab.tab.backup().to_json();
    let new = Profile { clock: old.clock.clone(), ..Profile::default() };
    let mut tab = new.new_tab();
    tab.open_file("backup.json", &file);
    assert_eq!(tab.notice_text(), "The backup added 2 drafts, 1 deck and 1 solved lesson.");
    assert_eq!(new.lasting.items, old.lasting.items);
    for name in ["backup (1).JSON", "backup.json.txt", "backup"] {
        tab.open_file(name, &file.replace('\n', "\r\n"));
        assert_eq!(tab.notice_text(), "The backup holds nothing new.");
        assert_eq!(new.lasting.items, old.lasting.items);
    }
}

#[test]
fn a_backup_overwrites_nothing_that_has_changed_since() {
    let (mut profile, mut tab) = with_work();
    let file = tab.tab.backup().to_json();
    tab.append(" and more");
    tab.add_slide("B");
    profile.lasting.set("toyground.tutorial", r#"{"v1":{"solved":["values"],"last":"values"}}"#);
    tab.reload();
    for _ in 0..2 {
        tab.open_file("backup.json", &file);
        assert_eq!(profile.sources(), ["second and more", "second", "# größe\nfirst"]);
        let expected =
            ["Untitled", "Untitled (from a backup)", "Homework", "Untitled deck", "Untitled deck (from a backup)"];
        assert_eq!(titles(&profile), expected);
    }
    let progress = profile.stored().progress().unwrap();
    assert_eq!((progress.solved, progress.last), (vec!["values".into(), "ast".into()], "values".into()));
    assert_eq!(tab.slide_titles(), ["A", "B"]);
}

#[test]
fn what_is_damaged_or_does_not_fit_is_counted_and_the_rest_restored() {
    let mut file: Value = serde_json::from_str(&with_work().1.tab.backup().to_json()).unwrap();
    file["drafts"][0]["program"] = json!(3);
    file["drafts"][1]["saved_at"] = json!(u64::MAX);
    file["decks"][0]["deck"]["title"] = json!("x".repeat(9000));
    file["decks"][0]["slide_ids"] = json!([7, 7]);
    let profile = Profile::default();
    profile.lasting.leave_room_for(Some(5000));
    let mut tab = profile.new_tab();
    tab.open_file("backup.json", &file.to_string());
    let text = tab.notice_text();
    assert!(text.contains("1 damaged item") && text.contains("full, so 1 item will go"), "{text}");
    assert_eq!(titles(&profile), ["Homework"]);
    tab.write("newer");
    assert_eq!(profile.new_tab().source(), "newer");
}

#[test]
fn a_file_that_is_no_whole_backup_is_refused_with_the_reason() {
    let whole = with_work().1.tab.backup().to_json();
    let many = json!({ "toyground_backup": 1, "drafts": vec![0; 10_001], "decks": [] }).to_string();
    let cases = [
        (&whole[..whole.len() - 9], "not valid JSON, at line"),
        (r#"{"toyground_backup": 2}"#, "format 2"),
        (r#"{"toyground_backup": "1"}"#, "no number"),
        (r#"{"toyground_backup": 1, "drafts": []}"#, "`decks`"),
        (&many, "limit of 10000"),
    ];
    for (text, reason) in cases {
        let why = files::interpret("backup.json", text.into()).unwrap_err();
        assert!(why.contains(reason), "{why}");
    }
}
