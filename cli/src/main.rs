//! The `toyground` command.

mod arguments;
mod commands;
mod dumps;
mod engine;
mod expectations;
mod grade;
mod io;
mod lesson;
mod log;
mod opt;
mod timing;

use std::process::ExitCode;

/// Parsers and printers recurse as deep as the nesting limit, and Windows gives the main thread only 1 MB.
const STACK_BYTES: usize = 64 << 20;

fn main() -> ExitCode {
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run).expect("a thread can be started");
    worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn run() -> ExitCode {
    let outcome = match arguments::parse(std::env::args_os()) {
        Ok(invocation) => commands::execute(invocation),
        Err(arguments::Refusal::Report(report)) => Err(report),
        Err(arguments::Refusal::Usage(usage)) => {
            _ = usage.print();
            return ExitCode::from(u8::from(usage.use_stderr()));
        }
    };
    if outcome.inspect_err(io::complain).is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
