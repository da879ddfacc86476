//! Takes a log in pieces, and sorts its lines: headers, the text of dumps, errors, and the rest.

use super::header::Header;
use super::units::{Head, depth_change};
use super::{Dump, Log, stages};
use crate::limits;

const LONGEST_ERROR: usize = 600;
const MOST_ERRORS: usize = 10_000;

#[derive(Default)]
pub struct LogReader {
    text: String,
    dumps: Vec<Dump>,
    /// Each with the number of dumps that had begun before it.
    errors: Vec<(usize, String)>,
    part: Part,
    /// What stood before the last header. The lines below may have the like.
    prefix: String,
    /// The start of a line whose end is still to come.
    partial: String,
    ended_with_return: bool,
    bytes: usize,
}

/// Where the next line would belong.
#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Outside,
    Above,
    Op {
        depth: isize,
        is_indented: bool,
    },
    Below,
    BeforeResources,
    Resources,
}

impl LogReader {
    pub const MOST_BYTES: usize = limits::LOG_BYTES;
    /// How much to decode at a time. The first piece tells the encoding.
    pub const PIECE_BYTES: usize = 4 << 20;

    /// Knowing the size spares the memory that growing would take.
    pub fn with_capacity(bytes: usize) -> LogReader {
        LogReader { text: String::with_capacity(bytes.min(limits::LOG_BYTES) + 64), ..LogReader::default() }
    }

    /// The piece may end in the middle of a line.
    pub fn push(&mut self, piece: &str) {
        self.bytes = self.bytes.saturating_add(piece.len());
        if self.bytes > limits::LOG_BYTES || piece.is_empty() {
            return;
        }
        let piece = piece.strip_prefix('\n').filter(|_| self.ended_with_return).unwrap_or(piece);
        self.ended_with_return = piece.ends_with('\r');
        // MLIR escapes a no-break space in a string, so one in a log has come from a web page.
        let piece = match piece.contains('\r') || piece.contains('\u{a0}') {
            true => &piece.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " "),
            false => piece,
        };
        let Some((lines, rest)) = piece.rsplit_once('\n') else { return self.partial += piece };
        let mut lines = lines.split('\n');
        let first = std::mem::replace(&mut self.partial, rest.into()) + lines.next().unwrap_or_default();
        self.line(&first);
        lines.for_each(|line| self.line(line));
    }

    /// An error is a clause about the text.
    pub(crate) fn finish(mut self) -> Result<Log, String> {
        if self.bytes > limits::LOG_BYTES {
            return Err(format!("it is past the limit of {} bytes", limits::LOG_BYTES));
        }
        let last = std::mem::take(&mut self.partial);
        self.line(&last);
        match self.dumps.len() {
            0 => {
                Err("it has no line such as `// -----// IR Dump After …`. `--mlir-print-ir-after-all` writes those to \
                      standard error, which `2> file` saves"
                    .into())
            }
            count if count > limits::LOG_DUMPS => Err(format!("it is past the limit of {} dumps", limits::LOG_DUMPS)),
            _ => stages::arrange(self.text, self.dumps, &self.errors),
        }
    }

    fn line(&mut self, line: &str) {
        let line = line.trim_end().trim_start_matches('\u{feff}');
        if let Some((prefix, header)) = Header::read(line).filter(|_| self.dumps.len() <= limits::LOG_DUMPS) {
            let end = self.text.len();
            self.prefix = prefix.into();
            self.dumps.push(Dump { header, above: end..end, op: end..end, below: end..end, is_cut_short: true });
            self.part = Part::Above;
            return;
        }
        let line = self.without_prefix(line);
        match self.next_part(line) {
            Some(part) => self.keep(line, part),
            None if line.is_empty() && self.part == Part::Below => self.part = Part::BeforeResources,
            None if line.is_empty() => {}
            None => self.skip(line),
        }
    }

    /// Time stamps differ in their digits.
    fn without_prefix<'l>(&self, line: &'l str) -> &'l str {
        let is_alike = |(a, b): (u8, u8)| a == b || a.is_ascii_digit() && b.is_ascii_digit();
        let has_it = line.len() >= self.prefix.trim_end().len() && line.bytes().zip(self.prefix.bytes()).all(is_alike);
        line.get(self.prefix.len().min(line.len())..).filter(|_| has_it).unwrap_or(line)
    }

    /// What the part is after this line, if the line belongs to a dump.
    fn next_part(&self, line: &str) -> Option<Part> {
        let code = line.trim_start();
        let is_alias = || code.starts_with(['#', '!']) && code.split(' ').nth(1) == Some("=");
        let within = |depth, is_indented| match depth + depth_change(code) {
            ..=0 => Part::Below,
            depth => Part::Op { depth, is_indented },
        };
        match self.part {
            _ if code.is_empty() => None,
            Part::Above if is_alias() => Some(Part::Above),
            Part::Above => Head::of(code).map(|_| within(0, false)),
            Part::Op { depth, is_indented } => {
                // Another thread may write in between. IR starts a line unindented only with a label or a bracket.
                let is_other = is_indented && code.len() == line.len() && !code.starts_with(['^', '}', ']', ')']);
                (!is_other).then(|| within(depth, is_indented || code.len() < line.len()))
            }
            Part::Below if is_alias() => Some(Part::Below),
            Part::Below | Part::BeforeResources if code.starts_with("{-#") => Some(Part::Resources),
            Part::Resources => Some(if code.ends_with("#-}") { Part::Outside } else { Part::Resources }),
            _ => None,
        }
    }

    fn keep(&mut self, line: &str, next: Part) {
        self.text.extend([line, "\n"]);
        let end = self.text.len();
        let dump = self.dumps.last_mut().expect("a part of a dump follows a header");
        match (self.part, next) {
            (Part::Above, Part::Above) => (dump.above.end, dump.op, dump.below) = (end, end..end, end..end),
            (Part::Above | Part::Op { .. }, _) => {
                (dump.op.end, dump.below) = (end, end..end);
                dump.is_cut_short = next != Part::Below;
            }
            _ => dump.below.end = end,
        }
        self.part = next;
    }

    fn skip(&mut self, line: &str) {
        if matches!(self.part, Part::Below | Part::BeforeResources) {
            self.part = Part::Outside;
        }
        let follows_error = self.errors.last().is_some_and(|&(dumps, _)| dumps == self.dumps.len());
        let names_its_op = follows_error && line.contains("note: see current operation");
        if (line.contains("error: ") || line.starts_with("LLVM ERROR: ") || names_its_op)
            && self.errors.len() < MOST_ERRORS
        {
            self.errors.push((self.dumps.len(), without_colours(line).take(LONGEST_ERROR).collect()));
        }
    }
}

/// A terminal's colours are written as `ESC [ … m`.
fn without_colours(line: &str) -> impl Iterator<Item = char> {
    let mut parts = line.trim_start().split('\u{1b}');
    let first = parts.next();
    first.into_iter().chain(parts.map(|part| part.split_once('m').map_or("", |(_, rest)| rest))).flat_map(str::chars)
}
