//! What the page offers for a source that has come from a test or a terminal.

use super::views;
use crate::formats::pasted::run_line_pipelines;
use crate::formats::{CHUNK_MARKER, PassEntry, Program, chunks, split_command};
use crate::source::{Language, Span, TextRange, Utf16Index};

const MOST_CHUNKS: usize = 1_000;
const MOST_PIPELINES: usize = 3;
const LONGEST_TITLE: usize = 40;

views! {
    pub struct Pasted {
        /// None unless there are several.
        pub chunks: Vec<Chunk>,
        /// Those of its `RUN` lines. Their passes are not checked.
        pub pipelines: Vec<Vec<PassEntry>>,
        /// It starts with a shell command, and so does not compile.
        pub starts_with_command: bool,
    }

    pub struct Chunk {
        /// Its first symbol. It may be empty.
        pub title: String,
        /// From its first line of code on.
        pub range: TextRange,
    }
}

pub(crate) fn pasted(program: &Program) -> Pasted {
    let text = &program.source;
    let starts_with_command =
        split_command(text).is_some_and(|(passes, _)| passes.is_ok()) && !text.trim_start().starts_with("//");
    if program.language == Language::Toy {
        return Pasted { starts_with_command, ..Pasted::default() };
    }
    let utf16 = Utf16Index::new(text);
    let chunk = |range: std::ops::Range<usize>| {
        let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with("//");
        let lines = text[range.clone()].split_inclusive('\n');
        let start = range.start + lines.clone().take_while(|line| !is_code(line)).map(str::len).sum::<usize>();
        let symbol = lines.filter(is_code).find_map(|line| line[line.find('@')?..].split(['(', ' ', '\n']).next());
        let title = symbol.unwrap_or_default().chars().take(LONGEST_TITLE).collect();
        Chunk { title, range: TextRange::of(Span::new(start, range.end), &utf16) }
    };
    let ranges = Some(chunks(text, CHUNK_MARKER)).filter(|ranges| ranges.len() > 1).unwrap_or_default();
    Pasted {
        chunks: ranges.into_iter().take(MOST_CHUNKS).map(chunk).collect(),
        pipelines: run_line_pipelines(text).into_iter().take(MOST_PIPELINES).collect(),
        starts_with_command,
    }
}
