//! Trunk runs this last, on the folder that is about to become the site.
//!
//! It cuts out of the starter all that a first visit does not need, and shrinks each module and its script. The page
//! begins with the starter, and fetches the whole worker only when that traps.

mod cut;
mod linked;
mod sections;
mod starter;
mod unused;

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

/// Inlining less (`-ocimfs`) and putting like functions side by side both make the modules compress better.
const WASM_OPT: [&str; 7] = [
    "--enable-bulk-memory",
    "--enable-nontrapping-float-to-int",
    "--low-memory-unused",
    "--zero-filled-memory",
    "-ocimfs=20",
    "--reorder-functions-by-name",
    "--strip-producers",
];

fn main() -> Result<()> {
    if env::var("TRUNK_PROFILE").is_ok_and(|profile| profile == "debug") {
        return Ok(());
    }
    let site = PathBuf::from(env::var_os("TRUNK_STAGING_DIR").context("this is a hook, for Trunk to run")?);
    let page = page_in(&site)?;
    let [worker, starter, markdown] =
        ["worker", "starter", "markdown"].map(|name| site.join(format!("{name}_bg.wasm")));
    cut_down(&starter, "starter", |path, size| starter::lacks(path, size) || reports_panic(path))?;
    cut_down(&page, "page", |path, _| reports_panic(path))?;
    // A worker's script is a classic one, whose top-level names must stay.
    minify(&page, &["--format=esm"])?;
    [&worker, &starter, &markdown].into_iter().try_for_each(|module| minify(module, &[]))?;
    thread::scope(|scope| {
        let modules = [(&page, "-Oz"), (&markdown, "-Oz"), (&worker, "-Os"), (&starter, "-Oz")];
        let runs = modules.map(|(module, level)| scope.spawn(move || optimize(module, level)));
        runs.into_iter().try_for_each(|run| run.join().expect("`optimize` does not panic"))
    })
}

/// wasm-bindgen has moved the functions of `module` about, so the references are read from what Cargo built.
fn cut_down(module: &Path, binary: &str, is_chosen: impl Fn(&str, usize) -> bool) -> Result<()> {
    let target = PathBuf::from(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()));
    let built = fs::read(target.join("wasm32-unknown-unknown").join("site").join(format!("{binary}.wasm")))?;
    let unused = unused::unused(&linked::Linked::read(&built)?, is_chosen);
    Ok(fs::write(module, cut::cut(&fs::read(module)?, &unused)?)?)
}

/// A panic ends in a trap anyway. With no message to write first, its callers need not put one together.
fn reports_panic(path: &str) -> bool {
    let reporters = [
        "core::panicking",
        "core::option::unwrap_failed",
        "core::option::expect_failed",
        "core::result::unwrap_failed",
        "core::slice::index::slice_index_fail",
        "core::str::slice_error_fail",
        "core::cell::panic_",
    ];
    reporters.iter().any(|start| path.starts_with(start))
}

/// Trunk puts a hash into its name.
fn page_in(site: &Path) -> Result<PathBuf> {
    let is_page = |name: &str| name.starts_with("page") && name.ends_with(".wasm");
    let page = fs::read_dir(site)?.flatten().find(|file| file.file_name().to_str().is_some_and(is_page));
    Ok(page.context("the site has no module of the page")?.path())
}

/// Minifies the script that wasm-bindgen wrote for `module`.
fn minify(module: &Path, options: &[&str]) -> Result<()> {
    let script = module.to_string_lossy().replace("_bg.wasm", ".js");
    let esbuild = which::which_in("esbuild", Some("node_modules/.bin"), ".").context("esbuild is not installed")?;
    let mut command = Command::new(esbuild);
    command.args(["--minify", "--target=es2022", "--allow-overwrite", "--log-level=warning"]).args(options);
    let status = command.arg(&script).arg(format!("--outfile={script}")).status()?;
    ensure!(status.success(), "esbuild failed on {script} ({status})");
    Ok(())
}

fn optimize(module: &Path, level: &str) -> Result<()> {
    let mut command = Command::new(which::which("wasm-opt").context("wasm-opt is not on PATH")?);
    let status = command.arg(level).args(WASM_OPT).arg(module).arg("-o").arg(module).status()?;
    ensure!(status.success(), "wasm-opt failed on {} ({status})", module.display());
    Ok(())
}
