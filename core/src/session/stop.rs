//! Why a run did not get to its end, which decides what a view may say of the code that it did not see.

use crate::interpret::Run;
use crate::ir::{Ir, Traits};

#[derive(Clone)]
pub(crate) enum Stop {
    NothingRuns(&'static str),
    /// The interpreter ran out of steps or of memory. The program itself would go on.
    Limit {
        line: u32,
        message: String,
    },
    /// The program is at fault, or has come to an opaque op, and ends here.
    Trap {
        line: u32,
        message: String,
    },
}

impl Stop {
    pub fn of(ir: &Ir, run: &Run) -> Option<Stop> {
        let trap = run.trap.as_ref()?;
        if let Some(why) = why_nothing_runs(ir) {
            return Some(Stop::NothingRuns(why));
        }
        let line = ir.source.line(trap.span.start);
        let message = trap.message.clone();
        let is_limit = message.ends_with(" steps") || message.contains("memory limit");
        Some(if is_limit { Stop::Limit { line, message } } else { Stop::Trap { line, message } })
    }

    pub fn is_limit(&self) -> bool {
        matches!(self, Stop::Limit { .. })
    }

    /// For a view that has seen some of what it is about.
    pub fn note(&self) -> String {
        match self {
            Stop::NothingRuns(why) => why.to_string(),
            Stop::Limit { line, message } => {
                format!("The interpreter gives up on line {line}, as {message}. This view covers the run up to there.")
            }
            Stop::Trap { line, message } => format!("The program stops early, on line {line}: {message}."),
        }
    }

    /// For a view that has seen nothing of `subject`, which is as "this nest".
    pub fn note_before(&self, subject: &str) -> String {
        match self {
            Stop::NothingRuns(why) => why.to_string(),
            Stop::Limit { line, message } => format!(
                "The interpreter gives up on line {line}, as {message}. It had not come to {subject} by then: \
                 try smaller sizes in the code that runs first."
            ),
            Stop::Trap { line, message } => {
                format!("The program stops early, on line {line}, before it comes to {subject}: {message}.")
            }
        }
    }
}

/// A run starts at a `main` that takes nothing. IR without one is as good as any for the passes.
pub(crate) fn why_nothing_runs(ir: &Ir) -> Option<&'static str> {
    let main = ir.entry_function();
    match main.filter(|&main| ir.has(main, Traits::FUNCTION)).map(|main| ir.body(main)) {
        None if main.is_some_and(|main| ir.is_opaque(main)) => {
            Some("`main` is an op that Toyground does not know, so nothing runs.")
        }
        None if ir.registry.has_opaque_ops() => Some("There is no `main`, so nothing runs."),
        None => Some("There is no `main`, so nothing runs. To see values, add one that calls this code."),
        Some(None) => Some("`main` is only declared, so nothing runs."),
        Some(Some(entry)) if ir.arguments(entry).is_empty() => None,
        Some(Some(_)) => Some(
            "`main` takes arguments, so nothing runs. To see values, rename it, and call it from one that takes none.",
        ),
    }
}
