//! What the analysis decides, and how that is put into words.

use crate::diagnostic::{Diagnostic, Severity};
use crate::ir::{Ir, Op, Traits, Value};
use crate::limits;
use crate::rewrite::Rewriter;
use crate::text::Names;

pub(super) struct Decision {
    pub op: Op,
    pub operand: usize,
    pub verdict: Verdict,
    /// If not, a copy is only a new buffer.
    pub moves_data: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Verdict {
    InPlace(InPlace),
    Copy(Reason),
    Forced(Conflict),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum InPlace {
    /// The op is not converted.
    Kept,
    Measured,
    Read,
    Viewed,
    HandedOn,
    Written,
    AlreadyThere,
    Carried,
    SameBuffer,
    NewBuffer,
    Shared,
}

#[derive(Clone, Copy)]
pub(super) enum Reason {
    Conflict(Conflict),
    ReadOnly(ReadOnly),
    /// The iterations of this loop would all write to one buffer.
    Race(Op),
    WrittenTwice,
    /// It is not the buffer of this argument of its loop.
    OtherBuffer(Value),
    /// The source of a parallel insertion lies in a shared output.
    Overlap,
    Always,
}

#[derive(Clone, Copy)]
pub(super) struct Conflict {
    /// What the write would spoil.
    pub tensor: Value,
    pub write: Op,
    pub read: Op,
    pub is_next_iteration: bool,
    /// The analysis has met its limit.
    pub is_assumed: bool,
}

#[derive(Clone, Copy)]
pub(super) enum ReadOnly {
    Constant(Op),
    Argument(Value),
    /// It belongs to an op or a function that keeps its tensors.
    Unconverted(Value),
    /// A `to_tensor` without `writable`.
    Buffer(Op),
    /// A slice whose stride may be 0.
    Repeating(Op),
    /// The result of this function.
    Recursive(Op),
}

/// What the pass hands to the page.
#[derive(Default)]
pub(crate) struct Explanation {
    pub copies: Vec<CopyReason>,
    /// Tensors and the memrefs that they become, each with a number for its buffer.
    pub sharing: Vec<(Value, usize)>,
}

pub(crate) struct CopyReason {
    /// The op that the copy is made for, and the step that tells of it.
    pub op: Op,
    pub step: usize,
    pub message: String,
    /// The ops that the reason speaks of, each with its part in it.
    pub cast: Vec<(&'static str, Op)>,
    /// For a conflict: the write, which can be forced.
    pub write: Option<Op>,
    pub is_forced: bool,
    /// If not, there is only a new buffer.
    pub moves_data: bool,
}

impl CopyReason {
    pub(super) fn plain(rw: &Rewriter, op: Op, message: String) -> CopyReason {
        CopyReason {
            op,
            step: rw.step_count(),
            message,
            cast: vec![("the copy is made for this op", op)],
            write: None,
            is_forced: false,
            moves_data: true,
        }
    }
}

impl Explanation {
    pub(super) fn add(&mut self, rw: &mut Rewriter, copy: CopyReason) {
        let severity = if copy.is_forced { Severity::Warning } else { Severity::Remark };
        let remark = Diagnostic { severity, ..Diagnostic::remark(rw.span(copy.op), &copy.message) };
        let cast = copy.cast.iter().filter(|_| copy.cast.len() > 1);
        let remark =
            cast.fold(remark, |remark, &(part, op)| remark.with_note(rw.source.first_line_of(rw.span(op)), part));
        rw.report(remark, None);
        self.copies.push(copy);
    }
}

impl InPlace {
    /// With a `{}` for the op and one for the tensor.
    pub fn sentence(self) -> &'static str {
        match self {
            InPlace::Kept => "This {} keeps its tensors, so it is shown what the buffer of {} holds.",
            InPlace::Measured => "This {} looks only at the sizes of {}, so that stays in place.",
            InPlace::Read => "This {} only reads {}, so that stays in place.",
            InPlace::Viewed => "The result of this {} can be a view of the buffer of {}.",
            InPlace::HandedOn => "This {} hands on the buffer of {} as it is.",
            InPlace::Written => {
                "This {} writes in place, into the buffer of {}: nothing that it overwrites is read again."
            }
            InPlace::AlreadyThere => "The source of this {} already lies at its place in {}, so nothing has to move.",
            InPlace::Carried => {
                "This {} may give the buffer of {} to the loop, to write in: nothing else in it is read again."
            }
            InPlace::SameBuffer => {
                "This {} hands {} to the next iteration, and that is the buffer that this one was given."
            }
            InPlace::NewBuffer => {
                "This {} hands {} to the next iteration. That buffer is new, so nothing else uses it."
            }
            InPlace::Shared => "Each iteration has a slice of its own, so this {} writes straight into {}.",
        }
    }

    /// There was nothing to decide.
    pub fn is_routine(self) -> bool {
        matches!(self, InPlace::Kept | InPlace::Measured | InPlace::Read | InPlace::HandedOn)
    }
}

/// Puts reasons into words, with the names that tensors have before the pass.
pub(super) struct Wording<'a> {
    pub ir: &'a Ir,
    pub names: &'a Names,
}

impl Wording<'_> {
    fn name(&self, value: Value) -> String {
        format!("`{}`", self.names.format(self.ir, value))
    }

    fn place(&self, op: Op) -> String {
        format!("the `{}` on line {}", self.ir.op_name(op), self.ir.source.line(self.ir.span(op).start))
    }

    /// `None` for a decision that leads to no copy, and forces nothing.
    pub fn tell(&self, &Decision { op, operand, verdict, moves_data }: &Decision) -> Option<CopyReason> {
        let ir = self.ir;
        let tensor = ir.operand(op, operand);
        let copied = self.name(if ir.is_slice(op) { ir.result(op) } else { tensor });
        let (outcome, reason) = match verdict {
            Verdict::InPlace(_) => return None,
            Verdict::Forced(conflict) => {
                (format!("the write to {copied} is forced in place, although"), Reason::Conflict(conflict))
            }
            Verdict::Copy(reason) if moves_data => (format!("{copied} is copied:"), reason),
            Verdict::Copy(reason) => (format!("a new buffer stands in for {copied}:"), reason),
        };
        let (why, cast) = self.why(op, tensor, reason);
        let write = if let Reason::Conflict(conflict) = reason { Some(conflict.write) } else { None };
        Some(CopyReason {
            op,
            step: 0,
            message: format!("{outcome} {why}"),
            cast,
            write,
            is_forced: matches!(verdict, Verdict::Forced(_)),
            moves_data,
        })
    }

    fn why(&self, op: Op, tensor: Value, reason: Reason) -> (String, Vec<(&'static str, Op)>) {
        let ir = self.ir;
        let this = format!("this `{}`", ir.op_name(op));
        let writes = if ir.has(op, Traits::CALL) || ir.is_loop_like(op) || ir.has(op, Traits::TERMINATOR) {
            "may write"
        } else {
            "writes"
        };
        let write = ("this would write to it", op);
        match reason {
            Reason::Conflict(conflict) => self.conflict(op, tensor, conflict),
            Reason::ReadOnly(read_only) => {
                let (what, origin) = self.read_only(read_only);
                (format!("{this} {writes} to it, but {what}"), vec![("the buffer comes from here", origin), write])
            }
            Reason::Race(parallel) => (
                format!(
                    "{this} {writes} to it, and the iterations of {} would all do so at once",
                    self.place(parallel)
                ),
                vec![("its iterations run at once", parallel), write],
            ),
            Reason::WrittenTwice => {
                (format!("{this} {writes} to its buffer through an earlier operand too"), vec![write])
            }
            Reason::OtherBuffer(carried) => (
                format!(
                    "the loop yields another buffer than that of {}, and the next iteration needs one of its own to write in",
                    self.name(carried)
                ),
                vec![
                    ("the loop carries a buffer here", ir.owner(carried).unwrap_or(op)),
                    ("another comes from here", ir.owner(tensor).unwrap_or(op)),
                    ("and is yielded here", op),
                ],
            ),
            Reason::Overlap => (
                format!("it lies in a shared output, where {this} or another could overwrite it half way"),
                vec![write],
            ),
            Reason::Always => (format!("{this} {writes} to it, and `copy-before-write` is on"), vec![write]),
        }
    }

    fn conflict(&self, op: Op, operand: Value, conflict: Conflict) -> (String, Vec<(&'static str, Op)>) {
        let ir = self.ir;
        let Conflict { tensor, write, read, is_next_iteration, is_assumed } = conflict;
        let writer = if write == op { format!("this `{}`", ir.op_name(op)) } else { self.place(write) };
        let is_own = if write == op { tensor == operand } else { tensor == ir.result(op) };
        let spoilt = if is_own { "it".into() } else { format!("{}, which shares its buffer", self.name(tensor)) };
        let reader = match (read == write, is_next_iteration) {
            (true, true) => "needs the old elements again in the next iteration".into(),
            (true, false) => "reads that at the same time".into(),
            (false, true) => format!("{} reads the old elements in the next iteration", self.place(read)),
            (false, false) => format!("{} still reads the old elements", self.place(read)),
        };
        let doubt = if is_assumed {
            format!("; past the limit of {} reads of one buffer, that is assumed", limits::SHARED_READS)
        } else {
            String::new()
        };
        let cast = vec![
            ("the definition", ir.owner(tensor).unwrap_or(op)),
            ("the write that would overwrite it", write),
            ("the later read", read),
        ];
        (format!("{writer} would overwrite {spoilt}, and {reader}{doubt}"), cast)
    }

    fn read_only(&self, read_only: ReadOnly) -> (String, Op) {
        let ir = self.ir;
        let owner = |value| ir.owner(value).unwrap_or(ir.module());
        match read_only {
            ReadOnly::Constant(op) => (
                format!(
                    "its buffer may be that of the constant {}, which nothing may change",
                    self.name(ir.result(op))
                ),
                op,
            ),
            ReadOnly::Argument(argument) => (
                format!("the argument {} is marked `bufferization.writable = false`", self.name(argument)),
                owner(argument),
            ),
            ReadOnly::Unconverted(value)
                if ir.has(owner(value), Traits::FUNCTION) || ir.has(owner(value), Traits::CALL) =>
            {
                (
                    format!(
                        "{} may not be written: without `bufferize-function-boundaries`, nothing is known of the other side of a call",
                        self.name(value)
                    ),
                    owner(value),
                )
            }
            ReadOnly::Unconverted(value) => (
                format!("{} comes from an op that is not bufferized, and may not be written", self.name(value)),
                owner(value),
            ),
            ReadOnly::Buffer(op) => (format!("{} lacks `writable`", self.place(op)), op),
            ReadOnly::Repeating(op) => {
                (format!("a stride of {} may be 0, which would make several elements one", self.place(op)), op)
            }
            ReadOnly::Recursive(function) => (
                format!("it comes from `@{}`, which is recursive, so its buffer may be any", ir.symbol_text(function)),
                function,
            ),
        }
    }
}
