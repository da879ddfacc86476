//! Tables of answers, as spreadsheets and forms save them, and tables for spreadsheets to read.

use super::{Bookmark, Link, Program};
use crate::limits;
use csv::{ReaderBuilder, StringRecord, WriterBuilder};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// A title and a few remarks may stand above the header.
const ROWS_TO_HEADER: usize = 30;
const PACKED: &str = "#v1/";
/// Without it at its start, Excel takes a file for one of the system's own encoding.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub name: String,
    /// The cell as it was handed in.
    pub link: String,
}

struct Columns {
    /// One, or the first name and the last.
    names: Vec<usize>,
    link: usize,
}

/// An error is a clause about the file.
pub fn read_answers(text: &str) -> Result<Vec<Answer>, String> {
    if text.trim().is_empty() {
        return Err("it is empty".into());
    }
    if text.starts_with("PK\u{3}\u{4}") || text.contains('\0') {
        return Err("it is not text; save a spreadsheet as CSV".into());
    }
    let rows = |separator| {
        let reader =
            ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
        reader.into_records().filter_map(Result::ok)
    };
    let mut doubt = None;
    // Headings that say just `name` and `link` come first, lest a title such as "Names, links" pass for them.
    for (is_exact, separator) in [true, false].into_iter().flat_map(|is_exact| SEPARATORS.map(|it| (is_exact, it))) {
        let mut rows = rows(separator);
        match rows.by_ref().take(ROWS_TO_HEADER).find_map(|row| Some((columns(&row, is_exact)?, row))) {
            Some((Ok(columns), header)) => return answers(rows.filter(|row| *row != header), &columns),
            Some((Err(why), _)) => _ = doubt.get_or_insert(why),
            None => {}
        }
    }
    Err(doubt.unwrap_or_else(|| "it has no row of headings with the columns `name` and `link`".into()))
}

/// `None` if the row is no header.
fn columns(row: &StringRecord, is_exact: bool) -> Option<Result<Columns, String>> {
    let headings: Vec<_> = row.iter().map(|cell| cell.trim().trim_matches('"').to_lowercase()).collect();
    let headed = |words: &[&str]| -> Vec<usize> {
        let all = || 0..headings.len();
        let exact: Vec<_> = all().filter(|&column| headings[column] == words[0]).collect();
        let has_word = |&column: &usize| {
            let heading = &headings[column];
            !heading.contains("://") && heading.split(|c: char| !c.is_alphanumeric()).any(|word| words.contains(&word))
        };
        if is_exact || !exact.is_empty() { exact } else { all().filter(has_word).collect() }
    };
    let links = headed(&["link", "url"]);
    let mut names = headed(&["name", "surname"]);
    names.retain(|column| !links.contains(column));
    match links[..] {
        _ if names.is_empty() => None,
        [] => None,
        [link] => Some(Ok(Columns { names, link })),
        _ => {
            let headings: Vec<_> = links.iter().map(|&column| format!("`{}`", row[column].trim())).collect();
            Some(Err(format!("the links may be in {}; call just one column `link`", headings.join(" or "))))
        }
    }
}

fn answers(rows: impl Iterator<Item = StringRecord>, columns: &Columns) -> Result<Vec<Answer>, String> {
    let mut answers = Vec::new();
    for row in rows {
        let cell = |column| row.get(column).unwrap_or_default().trim();
        let name = columns.names.iter().map(|&column| cell(column)).collect::<Vec<_>>().join(" ");
        let answer = Answer { name: name.trim().into(), link: cell(columns.link).into() };
        // Such a quote takes in all the rows below it, and their students would go missing unnoticed.
        if answer.link.is_empty() && answer.name.contains('\n') && answer.name.contains('#') {
            let line = row.position().map_or(0, |position| position.line());
            return Err(format!("a quote on line {line} is never closed"));
        }
        if !answer.name.is_empty() || !answer.link.is_empty() {
            answers.push(answer);
        }
        if answers.len() > limits::ANSWERS {
            return Err(format!("it is past the limit of {} answers", limits::ANSWERS));
        }
    }
    Ok(answers)
}

impl Answer {
    pub const MOST: usize = limits::ANSWERS;

    /// With its headings, and no other row.
    pub fn to_table(&self) -> String {
        write_table([vec!["name".into(), "link".into()], vec![self.name.clone(), self.link.clone()]])
    }

    /// An error is a sentence for whoever handed it in.
    pub fn open(&self) -> Result<(Program, Bookmark), String> {
        // Mail filters wrap a link in one of their own.
        let unwrapped = percent_encoding::percent_decode_str(&self.link).decode_utf8_lossy();
        let fragment = match (unwrapped.split_once(PACKED), self.link.split_once('#')) {
            (Some((_, data)), _) if data.contains(PACKED) => return Err("The cell holds several links.".into()),
            (Some((_, data)), _) => {
                // A long link may have been broken into lines.
                let data = data.chars().filter(|c| !matches!(c, '\r' | '\n'));
                PACKED.chars().chain(data.take_while(|c| c.is_ascii_alphanumeric() || "-_".contains(*c))).collect()
            }
            (None, Some((_, fragment))) if fragment.starts_with("lesson") => {
                return Err("This is the address of the lesson, which holds no answer. Hand in gives the link.".into());
            }
            (None, Some((_, fragment))) => fragment.to_owned(),
            (None, None) if self.link.is_empty() => return Err("No link was handed in.".into()),
            (None, None) => String::new(),
        };
        match Link::from_fragment(&fragment).map_err(|error| error.to_string())? {
            None => Err("This is no link to a program: it lacks the part after `#`.".into()),
            Some(Link { warning: Some(warning), .. }) => Err(warning),
            Some(link) => Ok((link.program, link.bookmark)),
        }
    }
}

/// CSV in which every cell stays text in a spreadsheet, and on a terminal.
pub(crate) fn write_table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    // A cell with the comment sign is quoted. Otherwise a spreadsheet that splits at `;` could find a formula in it.
    let mut writer = WriterBuilder::new().flexible(true).comment(Some(b';')).from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.iter().map(|cell| as_text(cell))).expect("memory can be written to");
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

fn as_text(cell: &str) -> String {
    let cell = cell.replace(char::is_control, " ");
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}
