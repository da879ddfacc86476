//! What a visitor's file holds, and what a download is called.

use crate::state::{Document, Origin};
use crate::storage::Backup;
use toyground_core::playground::{Answer, DUMP_MARK, Deck, Language, Lesson, LogReader, is_log, read_answers};

const PROGRAM_MEGABYTES: u64 = 16;
/// A larger log stays in its file, and only the worker reads it.
pub const SMALL_LOG_BYTES: u64 = 1 << 20;
const JSON_MEGABYTES: u64 = 64;
const LONGEST_STEM: usize = 60;
const LESSON: [&str; 2] = ["md", "markdown"];
/// The last three are refused, with the advice to save them as CSV.
const TABLE: [&str; 5] = ["csv", "tsv", "xlsx", "xls", "ods"];

#[derive(Clone, Debug, PartialEq)]
pub enum Opened {
    Program(Document),
    /// It joins the program on show.
    TableGen {
        name: String,
        text: String,
    },
    Slides(Deck),
    /// The text of its file.
    Lesson(String),
    Answers(Vec<Answer>),
    Backup(Backup),
}

pub fn check_size(name: &str, bytes: u64) -> Result<(), String> {
    let limit = if has_extension(name, "json") { JSON_MEGABYTES } else { PROGRAM_MEGABYTES };
    if bytes > limit << 20 { Err(format!("it is larger than the limit of {limit} MB")) } else { Ok(()) }
}

/// For a file that is no small log, from its size and its first text. A log may start with much else, so whatever is
/// too large for a program and is not named as one is tried as a log.
pub fn is_large_log(name: &str, bytes: u64, start: &str) -> Result<bool, String> {
    if is_lesson(name) || is_table(name) {
        return Ok(false);
    }
    let is_named = has_any_extension(name, &["toy", "mlir", "td", "json"]);
    let is_no_program = check_size(name, bytes).is_err() && (!is_named || start.contains(DUMP_MARK));
    match bytes > SMALL_LOG_BYTES && !has_extension(name, "json") && (is_log(start) || is_no_program) {
        true if bytes > LogReader::MOST_BYTES as u64 => {
            Err(format!("it is larger than the limit of {} MB for a log", LogReader::MOST_BYTES >> 20))
        }
        is_large_log => Ok(is_large_log),
    }
}

/// An error completes the sentence "It was not opened: …".
pub fn interpret(name: &str, text: String) -> Result<Opened, String> {
    if is_table(name) {
        return read_table(&text);
    }
    // Tab to carriage return are white space; the two after those end a DOS file and colour a terminal.
    if text.bytes().any(|byte| byte < b' ' && !matches!(byte, b'\t'..=b'\r' | 0x1a | 0x1b)) {
        return Err(
            "it is not text. Toyground opens `.toy`, `.mlir`, `.td` and `.md` files and logs, saved as UTF-8".into()
        );
    }
    // A backup is known by what it holds, since it may have been renamed in the months before it is needed.
    if let Some(backup) = Backup::from_json(&text) {
        return backup.map(Opened::Backup);
    }
    if has_extension(name, "json") {
        if text.trim().is_empty() {
            return Err("it is empty".into());
        }
        return Deck::from_json(&text).map(Opened::Slides).map_err(|why| why.to_string());
    }
    if is_lesson(name) {
        return match text.len() {
            _ if text.trim().is_empty() => Err("it is empty".into()),
            ..=Lesson::MOST_BYTES => Ok(Opened::Lesson(text)),
            _ => Err(format!("it is larger than the limit of {} MB for a lesson", Lesson::MOST_BYTES >> 20)),
        };
    }
    if has_extension(name, "td") {
        return Ok(Opened::TableGen { name: name.into(), text });
    }
    let is_mlir = has_extension(name, "mlir") || text.contains(DUMP_MARK) && !has_extension(name, "toy");
    let language = if is_mlir { Language::Mlir } else { Language::Toy };
    Ok(Opened::Program(Document::of_text(name, text, language, Origin::Provided)))
}

/// For a file that the visitor takes for a backup, and would not want opened as anything else.
pub fn read_backup(text: &str) -> Result<Opened, String> {
    let why_not = if text.trim().is_empty() { "it is empty" } else { "it is no Toyground backup, or only part of one" };
    Backup::from_json(text).ok_or(why_not)?.map(Opened::Backup)
}

pub fn read_table(text: &str) -> Result<Opened, String> {
    read_answers(text).map(Opened::Answers)
}

pub fn is_lesson(name: &str) -> bool {
    has_any_extension(name, &LESSON)
}

pub fn is_table(name: &str) -> bool {
    has_any_extension(name, &TABLE)
}

fn has_any_extension(name: &str, extensions: &[&str]) -> bool {
    extensions.iter().any(|extension| has_extension(name, extension))
}

/// Notepad adds `.txt` to whatever name it is given.
fn has_extension(name: &str, extension: &str) -> bool {
    name.to_ascii_lowercase().trim_end_matches(".txt").rsplit_once('.').is_some_and(|(_, last)| last == extension)
}

/// A name that every system takes: the words of `title` and of `detail`, joined by hyphens.
pub fn name(title: &str, detail: &str, extension: &str) -> String {
    let is_file = has_any_extension(title, &["toy", "mlir", "log"]);
    let title = title.rsplit_once('.').filter(|_| is_file).map_or(title, |(stem, _)| stem);
    let title: String = title.chars().take(LONGEST_STEM).collect();
    let is_gap = |character: char| character.is_ascii() && !character.is_ascii_alphanumeric() && character != '_';
    let words: Vec<_> = title.split(is_gap).chain(detail.split(is_gap)).filter(|word| !word.is_empty()).collect();
    let stem = if words.is_empty() { "toyground".into() } else { words.join("-") };
    format!("{}.{extension}", if is_file { stem } else { stem.to_ascii_lowercase() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_extension_picks_the_language_and_line_breaks_become_one_unit() {
        for (name, language) in [("a.MLIR", Language::Mlir), ("a.mlir.txt", Language::Mlir), ("mlir", Language::Toy)] {
            let Ok(Opened::Program(document)) = interpret(name, "a\r\n\tb\r".into()) else { panic!("{name}") };
            assert_eq!((document.program.language, document.program.source.as_str()), (language, "a\n\tb\n"));
        }
    }

    #[test]
    fn what_is_no_program_is_refused_with_the_reason() {
        let complaint = |name, text: &str| interpret(name, text.into()).unwrap_err();
        assert!(complaint("a.toy", "d\0e\0f\0").contains("not text"));
        assert!(complaint("package.json", "{}").contains("no slides"));
        assert!(check_size("a.toy", (16 << 20) + 1).unwrap_err().contains("limit of 16 MB"));
    }

    #[test]
    fn a_download_is_named_after_its_title() {
        assert_eq!(name("Two transposes cancel", "3 inline", "mlir"), "two-transposes-cancel-3-inline.mlir");
        assert_eq!(name("My_Übung.toy", "", "toy"), "My_Übung.toy");
        assert_eq!(name("../<>", "", "toy"), "toyground.toy");
    }
}
