//! What a program prints, and how that differs from what it should.

use super::words::Words;
use super::{Verdict, require};
use crate::diagnostic::counted;
use crate::formats::Program;
use crate::interpret::{self, Run};
use crate::ir::Ir;
use crate::limits;
use crate::session::equal_up_to_rounding;
use crate::session::stop::Stop;

/// Without spaces at the ends of its lines, which an editor may take out of a lesson.
pub(super) fn output(ir: &Ir) -> Result<String, String> {
    finished(ir, interpret::run(ir, limits::PAGE_RUN_STEPS, None)).map(|run| trimmed(&run.output))
}

pub(super) fn trimmed(output: &str) -> String {
    output.trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// What a run that was cut short has printed or counted proves nothing.
pub(super) fn finished(ir: &Ir, run: Run) -> Result<Run, String> {
    match Stop::of(ir, &run) {
        None => Ok(run),
        Some(Stop::Limit { message, .. }) => Err(format!("The run does not come to an end: {message}.")),
        Some(stop) => Err(stop.note()),
    }
}

pub(super) fn compare(wanted: &str, got: &str) -> Verdict {
    if equal_up_to_rounding(wanted, got) {
        return Ok(());
    }
    let [wanted, got] = [wanted, got].map(numbers);
    Err(match wanted.iter().zip(&got).enumerate().find(|(_, (a, b))| !equal_up_to_rounding(a, b)) {
        _ if wanted.len() != got.len() => {
            format!("It prints {}, and should print {}.", counted(got.len(), "number"), wanted.len())
        }
        Some((index, (wanted, got))) => format!("Number {} of the output is {got}, and should be {wanted}.", index + 1),
        None => "The numbers are right, but their shape is not.".into(),
    })
}

fn numbers(output: &str) -> Vec<&str> {
    output.split_whitespace().map(|number| number.trim_end_matches(".000000")).collect()
}

/// Other inputs tell a program that computes its output from one that has the numbers written in.
pub(super) fn varied(program: &Program, changes: &[(&str, &str)]) -> Result<Program, String> {
    if changes.is_empty() {
        return Ok(program.clone());
    }
    let words = Words::of(program);
    changes.iter().try_for_each(|(old, _)| require(words.contains(old), format!("The program lacks `{old}`.")))?;
    Ok(Program { source: words.replace(changes), chunk: None, ..program.clone() })
}
