//! Trunk runs this last, on the folder that is about to become the site.
//!
//! It has wasm-opt shrink the page and the worker, and makes the starter: the worker less all that a first visit does
//! not need. The page begins with the starter, and fetches the whole worker only when that traps.

mod cut;
mod starter;

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

/// Inlining less (`-ocimfs`) and putting like functions side by side both make the modules compress better.
const WASM_OPT: [&str; 5] = [
    "--enable-bulk-memory",
    "--enable-nontrapping-float-to-int",
    "-ocimfs=20",
    "--reorder-functions-by-name",
    "--strip-producers",
];

fn main() -> Result<()> {
    let site = PathBuf::from(env::var_os("TRUNK_STAGING_DIR").context("this is a hook, for Trunk to run")?);
    let page = page_in(&site)?;
    let [worker, starter, markdown] =
        ["worker", "starter", "markdown"].map(|name| site.join(format!("{name}_bg.wasm")));
    if env::var("TRUNK_PROFILE").is_ok_and(|profile| profile == "debug") {
        return Ok(fs::copy(worker, starter).map(drop)?);
    }
    fs::write(&starter, cut::cut(&fs::read(&worker)?, starter::lacks)?)?;
    thread::scope(|scope| {
        let modules = [(&page, "-Oz"), (&markdown, "-Oz"), (&worker, "-Os"), (&starter, "-Os")];
        let runs = modules.map(|(module, level)| scope.spawn(move || optimize(module, level)));
        runs.into_iter().try_for_each(|run| run.join().expect("`optimize` does not panic"))
    })
}

/// Trunk puts a hash into its name.
fn page_in(site: &Path) -> Result<PathBuf> {
    let is_page = |name: &str| name.starts_with("page") && name.ends_with(".wasm");
    let page = fs::read_dir(site)?.flatten().find(|file| file.file_name().to_str().is_some_and(is_page));
    Ok(page.context("the site has no module of the page")?.path())
}

fn optimize(module: &Path, level: &str) -> Result<()> {
    let mut command = Command::new(which::which("wasm-opt").context("wasm-opt is not on PATH")?);
    let status = command.arg(level).args(WASM_OPT).arg(module).arg("-o").arg(module).status()?;
    ensure!(status.success(), "wasm-opt failed on {} ({status})", module.display());
    Ok(())
}
