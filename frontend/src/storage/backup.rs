//! One file with all drafts, decks, lessons and progress, as `docs/page.md` describes it. Restoring it only ever adds.

use super::records::encode;
use super::{Draft, KeyValueStore, Progress, Record, SavedDeck, SavedLesson, Storage, Version};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// The field that marks a backup, and holds its version.
const MARK: &str = "toyground_backup";
const VERSION: u64 = 1;
const MOST_RECORDS: usize = 10_000;
/// Ends the title of a draft or deck whose other version is here already.
const COPY: &str = " (from a backup)";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Backup {
    drafts: Vec<Draft>,
    decks: Vec<SavedDeck>,
    lessons: Vec<SavedLesson>,
    progress: Option<Progress>,
    /// How many entries of the file could not be read.
    damaged: usize,
}

/// What a backup added.
#[derive(Debug, Default, PartialEq)]
pub struct Merged {
    pub drafts: usize,
    pub decks: usize,
    pub lessons: usize,
    pub solved: usize,
    pub damaged: usize,
    /// How many of those records the browser refused.
    pub refused: usize,
}

impl Backup {
    pub fn to_json(&self) -> String {
        let file = json!({ MARK: VERSION, "drafts": self.drafts, "decks": self.decks, "lessons": self.lessons, "progress": self.progress });
        format!("{file:#}\n")
    }

    /// `None` if the text is no backup. An error is a clause about the file.
    pub fn from_json(text: &str) -> Option<Result<Backup, String>> {
        let file: Value = serde_json::from_str(text).ok()?;
        Some(match file.get(MARK)? {
            version if *version == VERSION => Backup::from_value(file),
            Value::Number(version) => {
                Err(format!("it is a backup of format {version}, which this Toyground cannot read"))
            }
            _ => Err(format!("its `{MARK}` is no number")),
        })
    }

    fn from_value(mut file: Value) -> Result<Backup, String> {
        let (Value::Array(drafts), Value::Array(decks)) = (file["drafts"].take(), file["decks"].take()) else {
            return Err("it lacks the list of `drafts` or of `decks`".into());
        };
        let lessons = file["lessons"].as_array_mut().map(std::mem::take).unwrap_or_default();
        if drafts.len() + decks.len() + lessons.len() > MOST_RECORDS {
            return Err(format!("it is past the limit of {MOST_RECORDS} drafts, decks and lessons"));
        }
        let mut damaged = 0;
        let drafts = readable(drafts, &mut damaged);
        let decks = readable(decks, &mut damaged);
        let lessons = readable(lessons, &mut damaged);
        let progress = readable(vec![file["progress"].take()], &mut damaged).pop().flatten();
        Ok(Backup { drafts, decks, lessons, progress, damaged })
    }
}

/// One damaged entry must not cost the visitor all the others.
fn readable<T: DeserializeOwned>(entries: Vec<Value>, damaged: &mut usize) -> Vec<T> {
    let count = entries.len();
    let read: Vec<T> = entries.into_iter().filter_map(|entry| serde_json::from_value(entry).ok()).collect();
    *damaged += count - read.len();
    read
}

/// How a record of a backup is compared with those that are here.
trait Mergeable: Record {
    fn title(&self) -> &str;
    fn has_content_of(&self, other: &Self) -> bool;
    fn mark_as_copy(&mut self);
}

impl Mergeable for Draft {
    fn title(&self) -> &str {
        &self.title
    }

    fn has_content_of(&self, other: &Self) -> bool {
        self.program == other.program && self.pinned == other.pinned
    }

    fn mark_as_copy(&mut self) {
        self.add_to_title(COPY);
    }
}

impl Mergeable for SavedDeck {
    fn title(&self) -> &str {
        &self.deck.title
    }

    fn has_content_of(&self, other: &Self) -> bool {
        self.deck.slides == other.deck.slides
    }

    fn mark_as_copy(&mut self) {
        let title = format!("{}{COPY}", self.deck.name());
        self.deck.make_mut().rename(title);
    }
}

impl Mergeable for SavedLesson {
    fn title(&self) -> &str {
        self.title()
    }

    fn has_content_of(&self, other: &Self) -> bool {
        self.text == other.text
    }

    /// Its title is part of its text, which stays as it was written.
    fn mark_as_copy(&mut self) {}
}

impl<S: KeyValueStore> Storage<S> {
    /// `progress` is the page's own, which is all there is where storage is blocked.
    pub fn backup(&self, mut progress: Option<Progress>) -> Backup {
        if let Some(stored) = self.progress() {
            progress.get_or_insert_default().merge(stored);
        }
        Backup { drafts: self.list(), decks: self.decks(), lessons: self.list(), progress, damaged: 0 }
    }

    pub fn merge(&mut self, backup: Backup, progress: &mut Option<Progress>, now: u64) -> Merged {
        let refused_before = self.refused.len();
        let drafts = self.merge_records(backup.drafts, now);
        let decks = self.merge_records(backup.decks, now);
        let lessons = self.merge_records(backup.lessons, now);
        let solved = backup.progress.map_or(0, |saved| progress.get_or_insert_default().merge(saved));
        Merged { drafts, decks, lessons, solved, damaged: backup.damaged, refused: self.refused.len() - refused_before }
    }

    fn merge_records<R: Mergeable + Clone>(&mut self, records: Vec<R>, now: u64) -> usize {
        let here = self.list::<R>();
        let mut added = 0;
        for mut record in records {
            // A time to come would keep it the newest for ever.
            let Version { id, saved_at } = record.version();
            record.set_version(Version { id, saved_at: saved_at.min(now) });
            let mut copy = record.clone();
            copy.mark_as_copy();
            let is_same = |it: &R| it.version().id == id || [record.title(), copy.title()].contains(&it.title());
            if here.iter().any(|it| is_same(it) && it.has_content_of(&record)) {
                continue;
            }
            if here.iter().any(|it| it.version().id == id) {
                record = copy;
            }
            // Unlike new work, a backup takes no room from the trash.
            let key = self.give_free_id(&mut record);
            let text = encode(&record);
            if !self.lasting.set(&key, &text) {
                self.refused.insert(key, text);
            }
            added += 1;
        }
        added
    }
}
