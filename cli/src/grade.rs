//! `toyground grade`: marks tables of answers.
//!
//! Each answer is marked by a process of its own, so that a crash, a hang or a lack of memory fails that row alone.

use crate::arguments::Grade;
use crate::io;
use crate::lesson::LessonFile;
use indicatif::ProgressBar;
use rayon::prelude::*;
use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::time::Duration;
use toyground_core::driver::Report;
use toyground_core::playground::{
    Answer, BYTE_ORDER_MARK, Findings, Playground, Request, Response, marks_table, read_answers,
};
use wait_timeout::ChildExt;

pub fn grade(arguments: &Grade) -> Result<(), Report> {
    let file = LessonFile::read(&arguments.lesson)?;
    let mut answers = Vec::new();
    for table in &arguments.answers {
        let (name, text) = io::read_text(table)?;
        answers.extend(read_answers(&text).map_err(|why| io::unread(&name, &why))?);
    }
    if let Some(obstacle) = file.proofread().obstacle {
        return Err(file.report(&[obstacle]));
    }
    let program =
        std::env::current_exe().map_err(|error| Report::unlocated(&format!("cannot start itself: {error}")))?;
    let progress = ProgressBar::new(answers.len() as u64);
    let mark = |answer: &Answer| {
        let findings = match answer.open() {
            Ok((answer, _)) => {
                let request = Request::Mark { lesson: file.lesson.text.clone(), answer };
                ask_apart(Command::new(&program).arg("answer-request"), &request, arguments.time_limit)
            }
            Err(why) => Ok(Findings::of_fault(why)),
        };
        progress.inc(1);
        findings.map_err(|error| Report::unlocated(&format!("cannot run an answer: {error}")))
    };
    let findings = answers.par_iter().map(mark).collect::<Result<Vec<_>, _>>();
    progress.finish_and_clear();
    let findings = findings?;

    let marks: Vec<_> = answers.iter().map(|answer| &*answer.name).zip(&findings).collect();
    let start = if arguments.output.is_some() { BYTE_ORDER_MARK } else { "" };
    io::write(arguments.output.as_deref(), &format!("{start}{}", marks_table(&file.lesson, &marks)))?;
    let solved = findings.iter().filter(|findings| findings.is_solved()).count();
    let copy = if file.lesson.is_student_copy { ", by a student's copy, which has no further tests" } else { "" };
    io::complain(&format!("{solved} of {} solved{copy}\n", findings.len()));
    Ok(())
}

/// An error is the machine's fault, and not the answer's.
fn ask_apart(command: &mut Command, request: &Request, seconds: u64) -> std::io::Result<Findings> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut input = child.stdin.take().expect("it is piped");
    let mut output = child.stdout.take().expect("it is piped");
    let question = serde_json::to_vec(request)?;
    // Pipes hold little, so they are served while the time is kept.
    let exchange = std::thread::spawn(move || {
        _ = input.write_all(&question);
        drop(input);
        let mut reply = Vec::new();
        output.read_to_end(&mut reply).map(|_| reply)
    });
    if child.wait_timeout(Duration::from_secs(seconds))?.is_none() {
        child.kill()?;
        child.wait()?;
        return Ok(Findings::of_fault(format!("Checking this answer took more than {seconds} s.")));
    }
    Ok(match serde_json::from_slice(&exchange.join().expect("it does not panic")?) {
        Ok(Response::Findings(findings)) => findings,
        _ => Findings::of_fault("The compiler crashed on this answer."),
    })
}

/// The other end of [`ask_apart`].
pub fn answer_request() -> Result<(), Report> {
    let failed = |error: serde_json::Error| Report::unlocated(&error.to_string());
    let request = serde_json::from_reader(std::io::stdin().lock()).map_err(failed)?;
    io::print(&serde_json::to_vec(&Playground::default().answer(request)).map_err(failed)?)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn fault_of(script: &str) -> String {
        ask_apart(Command::new("sh").args(["-c", script]), &Request::Catalog, 1).unwrap().fault.unwrap()
    }

    #[test]
    fn a_panic_and_a_hang_are_faults_of_their_answer() {
        assert_eq!(fault_of("exit 101"), "The compiler crashed on this answer.");
        assert_eq!(fault_of("exec sleep 60"), "Checking this answer took more than 1 s.");
    }
}
