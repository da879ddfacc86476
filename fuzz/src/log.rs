//! A log is refused with a message, or else has the same stages however it is cut into pieces, and each can be looked at.

use crate::page;
use toyground_core::driver::PassLog;
use toyground_core::playground::{Bookmark, Language, LogReader, Program};

const MOST_STAGES: usize = 8;

pub fn check_log(text: &str) {
    let (whole, in_pieces) = (read(text, text.len()), read(text, 1 + text.len() % 61));
    assert_eq!(whole.as_ref().map(PassLog::stages), in_pieces.as_ref().map(PassLog::stages));
    let Some((log, again)) = whole.zip(in_pieces) else { return };
    for stage in 0..MOST_STAGES {
        let [module, same] = [&log, &again].map(|log| log.text(stage).ok().map(|(text, _)| text));
        assert_eq!(module, same);
        _ = log.changes(stage);
    }
    _ = log.follow(1 + text.len() % 3, 2 + text.len() as u32 % 5);
    for query in ["func.func", "arith.", "%0"] {
        log.search(query);
    }
    if text.len().is_multiple_of(4) {
        page::visit(Program::new(text, Language::Mlir, Vec::new()), Bookmark::default());
    }
}

fn read(mut text: &str, piece_bytes: usize) -> Option<PassLog> {
    let mut reader = LogReader::with_capacity(text.len());
    while !text.is_empty() {
        let end = (piece_bytes.min(text.len())..).find(|&end| text.is_char_boundary(end))?;
        reader.push(&text[..end]);
        text = &text[end..];
    }
    PassLog::new("input", reader).ok()
}
