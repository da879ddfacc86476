//! The `toyground` command.

mod arguments;
mod commands;
mod engine;
mod io;

use std::process::ExitCode;

fn main() -> ExitCode {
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
