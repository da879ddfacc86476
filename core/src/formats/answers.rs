//! Tables of answers, as spreadsheets and forms save them, and tables for spreadsheets to read.

use super::{Bookmark, Link, Program};
use crate::limits;
use csv::{ReaderBuilder, StringRecord, WriterBuilder};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// A title and a few remarks may stand above the header.
const ROWS_TO_HEADER: usize = 30;
const NAME: [&str; 2] = ["name", "surname"];
const LINK: [&str; 2] = ["link", "url"];
const PACKED: &str = "#v1/";
/// Without it at its start, Excel takes a file for one of the system's own encoding.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub name: String,
    /// The cell as it was handed in.
    pub link: String,
}

/// How surely a row of headings names its columns. The surest comes first, lest a title such as "Names, links" pass for one.
#[derive(Clone, Copy, PartialEq)]
enum Naming {
    /// Just `name` and `link`.
    Exact,
    /// Among other words.
    Word,
    /// Only the names have such a heading, and the links are known by their look.
    NamesOnly,
}

/// An error is a clause about the file.
pub fn read_answers(text: &str) -> Result<Vec<Answer>, String> {
    if text.trim().is_empty() {
        return Err("it is empty".into());
    }
    if text.starts_with("PK\u{3}\u{4}") || text.contains('\0') {
        return Err("it is not text; save a spreadsheet as CSV".into());
    }
    let mut doubt = None;
    for naming in [Naming::Exact, Naming::Word, Naming::NamesOnly] {
        for separator in SEPARATORS {
            match Table::read(text, separator, naming).and_then(|table| table.answers(naming).transpose()) {
                Some(Ok(answers)) => return Ok(answers),
                Some(Err(why)) => _ = doubt.get_or_insert(why),
                None => {}
            }
        }
        if let Some(why) = doubt {
            return Err(why);
        }
    }
    Err("it has no row of headings with the columns `name` and `link`".into())
}

struct Table {
    header: StringRecord,
    /// Those that are not empty, up to one past the limit.
    rows: Vec<StringRecord>,
}

impl Table {
    fn read(text: &str, separator: u8, naming: Naming) -> Option<Table> {
        let reader =
            ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
        let mut rows = reader.into_records().filter_map(Result::ok);
        let is_header = |row: &StringRecord| {
            let links = headed(row, LINK, naming);
            let has_names = headed(row, NAME, naming).iter().any(|column| !links.contains(column));
            has_names && if naming == Naming::NamesOnly { row.len() > 1 } else { !links.is_empty() }
        };
        let header = rows.by_ref().take(ROWS_TO_HEADER).find(is_header)?;
        let rows = rows.filter(|row| *row != header && row.iter().any(|cell| !cell.trim().is_empty()));
        let rows = rows.take(limits::ANSWERS + 1).collect();
        Some(Table { header, rows })
    }

    /// `None` if it has no column of links.
    fn answers(&self, naming: Naming) -> Result<Option<Vec<Answer>>, String> {
        let Some(link) = self.link_column(naming)? else { return Ok(None) };
        if self.rows.len() > limits::ANSWERS {
            return Err(format!("it is past the limit of {} answers", limits::ANSWERS));
        }
        let names = self.name_columns(link);
        let mut answers = Vec::new();
        for row in &self.rows {
            let name = names.iter().map(|&column| cell(row, column)).collect::<Vec<_>>().join(" ");
            let line = row.position().map_or(0, |position| position.line());
            match (name.trim(), cell(row, link)) {
                ("", "") => {}
                // Such a quote takes in all the rows below it, and their students would go missing unnoticed.
                (name, "") if name.contains('\n') && name.contains('#') => {
                    return Err(format!("a quote on line {line} is never closed"));
                }
                ("", link) => answers.push(Answer { name: format!("No name, line {line}"), link: link.into() }),
                (name, link) => answers.push(Answer { name: name.into(), link: link.into() }),
            }
        }
        Ok(Some(answers))
    }

    fn link_column(&self, naming: Naming) -> Result<Option<usize>, String> {
        let has_links = |&column: &usize| self.rows.iter().any(|row| cell(row, column).contains(PACKED));
        let columns = match naming {
            Naming::NamesOnly => (0..self.header.len()).filter(has_links).collect(),
            _ => headed(&self.header, LINK, naming),
        };
        if columns.len() > 1 {
            let headings: Vec<_> = columns.iter().map(|&column| format!("`{}`", cell(&self.header, column))).collect();
            return Err(format!("the links may be in {}; call just one column `link`", headings.join(" or ")));
        }
        Ok(columns.first().copied())
    }

    /// One, or the first name and the last. An anonymous form leaves its own column `name` empty, and asks in another.
    fn name_columns(&self, link: usize) -> Vec<usize> {
        let is_used = |&column: &usize| column != link && self.rows.iter().any(|row| !cell(row, column).is_empty());
        let exact: Vec<_> = headed(&self.header, NAME, Naming::Exact).into_iter().filter(is_used).collect();
        if exact.is_empty() { with_word(&self.header, NAME).filter(is_used).collect() } else { exact }
    }
}

fn cell(row: &StringRecord, column: usize) -> &str {
    row.get(column).unwrap_or_default().trim()
}

/// The columns whose heading is the first of the words, or failing that, has any of them.
fn headed(header: &StringRecord, words: [&str; 2], naming: Naming) -> Vec<usize> {
    let is_exact = |&column: &usize| cell(header, column).trim_matches('"').eq_ignore_ascii_case(words[0]);
    let exact: Vec<_> = (0..header.len()).filter(is_exact).collect();
    if naming == Naming::Exact || !exact.is_empty() { exact } else { with_word(header, words).collect() }
}

fn with_word(header: &StringRecord, words: [&str; 2]) -> impl Iterator<Item = usize> {
    (0..header.len()).filter(move |&column| {
        let heading = cell(header, column).to_lowercase();
        !heading.contains("://") && heading.split(|c: char| !c.is_alphanumeric()).any(|word| words.contains(&word))
    })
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
