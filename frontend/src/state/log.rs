//! A log of another compiler, in place of a program. A small one is the document's source; a large one stays a file.

use super::{Document, Job, Panel, State};
use crate::shared::Shared;
use gloo::file::Blob;
use toyground_core::playground::*;

#[derive(Debug, PartialEq)]
pub struct LogFile {
    pub blob: Blob,
    pub bytes: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ReadLog {
    /// Gives up on the file that is being read.
    Cancel,
    Search(String),
}

#[derive(Clone, Default)]
pub struct LogState {
    /// So much of the file has reached the worker.
    pub(super) bytes_read: u64,
    /// What was on show before it.
    pub(super) previous: Option<(Document, Bookmark)>,
    pub query: String,
}

impl State {
    pub(super) fn read_log(&mut self, action: ReadLog) {
        match action {
            ReadLog::Cancel if self.log_progress().is_none() => {}
            ReadLog::Cancel => {
                let (document, bookmark) = self.log.previous.take().unwrap_or_default();
                self.open(document, bookmark);
            }
            ReadLog::Search(query) => self.log.query = query,
        }
    }

    /// While a file is being read: the bytes so far, and all.
    pub fn log_progress(&self) -> Option<(u64, u64)> {
        let file = self.document.log_file.as_ref().filter(|_| self.needs_compiling() || self.log.bytes_read > 0)?;
        Some((self.log.bytes_read.min(file.bytes), file.bytes))
    }

    /// The next step in giving the file to a worker that lacks it.
    pub(super) fn log_file_job(&self) -> Option<Job> {
        let file = self.document.log_file.clone()?;
        if !self.needs_compiling() && (self.views.worker_has_program || self.views.compilation.is_none()) {
            return None;
        }
        Some(match self.log.bytes_read {
            from if from < file.bytes => Job::ReadLog { file, from },
            _ => Job::OpenLog { bookmark: self.bookmark.clone(), opening: self.opening },
        })
    }

    /// Returns the refusal, if it is one.
    pub(super) fn accept_piece(&mut self, file: &Shared<LogFile>, from: u64, response: Response) -> Option<Compiled> {
        self.views.worker_has_program = false;
        if self.document.log_file.as_ref() != Some(file) || from != self.log.bytes_read {
            return None;
        }
        self.log.bytes_read = if response == Response::PieceRead { from + LogReader::PIECE_BYTES as u64 } else { 0 };
        match response {
            Response::PieceRead => None,
            Response::Compiled(refusal) => Some(refusal),
            _ => Some(Compiled::default()),
        }
    }

    pub(super) fn dump_request(&self) -> Option<Request> {
        self.shows_log().then_some(Request::Dump { stage: self.position.stage })
    }

    pub(super) fn search_request(&self) -> Option<Request> {
        let is_asked = self.shows_log() && self.panel == Some(Panel::Find);
        is_asked.then(|| Request::SearchLog { query: self.log.query.clone() })
    }

    pub fn shows_log(&self) -> bool {
        self.document.is_log && self.shows_this_document()
    }

    /// The text of the stage on show, once it has come.
    pub fn dump(&self) -> Option<&Shared<DumpView>> {
        self.dump_request().filter(|request| self.views.dump.answers(request)).and(self.views.dump.view())
    }

    /// Each stage of a log has handles of its own, so those of the one that is left must go.
    pub(super) fn leave_dump(&mut self) {
        if !matches!(self.selection, Some(Selection::Dumped { .. })) {
            self.selection = self.inspection().filter(|_| self.inspection_is_current()).and_then(|it| it.anchor);
        }
        self.folds.clear();
    }
}
