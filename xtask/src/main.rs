//! The project's chores, run as `cargo xtask TASK`. Each task first installs whatever it lacks.

mod archive;
mod bench;
mod offline;
mod policy;
mod process;
mod site;
mod tools;

use anyhow::Result;
use bench::BenchOptions;
use clap::Parser;
use process::{announce, cargo, root, run};
use site::{ServeOptions, Site};
use std::process::ExitCode;
use tools::Node;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Sets up the tools, then serves, tests or packages Toyground")]
enum Task {
    /// Build the playground, serve it, and rebuild it when a file changes
    Serve(ServeOptions),
    /// Run the lints, the Rust tests, and the browser tests of the release site
    Test,
    /// Build the site into dist/, also as the single file toyground.html, and pack it for a static host
    Package,
    /// Add the service worker and the single file to a site that Trunk has built into dist/
    Finish,
    /// Run the benchmarks, or those that are named
    Bench(BenchOptions),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Serve(options) => serve(&options),
        Task::Test => test(),
        Task::Package => package(),
        Task::Finish => Node::set_up().and_then(|node| site::finish(&node)),
        Task::Bench(options) => bench::bench(&options),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn serve(options: &ServeOptions) -> Result<()> {
    options.check_port()?;
    Site::set_up(&Node::set_up()?)?.serve(options)
}

/// The quick checks come first, so that most failures show early.
fn test() -> Result<()> {
    let node = Node::set_up()?;
    let site = Site::set_up(&node)?;
    let chromium = tools::chromium(&node)?;
    let firefox = tools::firefox(&node)?.unwrap_or_default();
    tools::lint_components()?;

    announce("Checking the formatting");
    run(cargo().args(["fmt", "--all", "--check"]))?;
    announce("Linting Rust");
    run(cargo().args(["clippy", "--workspace", "--all-targets", "--", "--deny", "warnings"]))?;
    announce("Linting and type-checking TypeScript");
    run(node.npm().args(["run", "lint"]))?;
    run(node.npm().args(["run", "typecheck"]))?;
    announce("Running the Rust tests");
    run(cargo().args(["test", "--workspace"]))?;
    site.build(&node)?;
    announce("Running the browser tests");
    run(node.npm().args(["run", "e2e"]).env("CHROMIUM", chromium).env("FIREFOX", firefox))?;
    announce("Everything passed");
    Ok(())
}

fn package() -> Result<()> {
    let node = Node::set_up()?;
    let dist = Site::set_up(&node)?.build(&node)?;
    let name = concat!("toyground-", env!("CARGO_PKG_VERSION"));
    let archive = root().join("target").join(format!("{name}.zip"));
    archive::pack(&dist, &["LICENSE-MIT", "LICENSE-APACHE"].map(|licence| root().join(licence)), name, &archive)?;
    announce(format!("The site is in {}, and packed in {}", dist.display(), archive.display()));
    Ok(())
}
