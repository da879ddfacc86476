//! The benchmarks. Each prints ratios of what it measured in one run; `docs/speed.md` has the method.

mod engines;
mod grading;
mod log;
mod mlir_opt;
mod native;
mod page;
mod wasm;

use crate::process::{announce, cargo, root, run};
use crate::tools::Node;
use anyhow::Result;
use std::path::PathBuf;
use std::{env, fs};
use toyground_workloads as workloads;

/// With none of these, all run.
#[derive(clap::Args)]
#[group(multiple = true)]
pub struct BenchOptions {
    /// Time the command beside mlir-opt
    #[arg(long)]
    native: bool,
    /// Time the release site in Chromium, beside mlir-opt
    #[arg(long)]
    page: bool,
    /// Time the opening of a log of 100 MB, beside the mlir-opt that writes it
    #[arg(long)]
    log: bool,
    /// Time the WebAssembly that the compiler emits
    #[arg(long)]
    wasm: bool,
    /// Time the marking of 300 answers, beside that of 30
    #[arg(long)]
    grading: bool,
    /// Run the compiler's own benchmarks, passing these to `cargo bench`
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

pub fn bench(options: &BenchOptions) -> Result<()> {
    let all = !(options.native || options.page || options.log || options.wasm || options.grading)
        && options.arguments.is_empty();
    if all || options.native {
        native::beside_mlir_opt()?;
    }
    if all || !options.arguments.is_empty() {
        announce("Running the compiler's benchmarks");
        run(cargo().args(["bench", "--package", "toyground-core"]).args(&options.arguments))?;
    }
    if all || options.page {
        page::beside_mlir_opt()?;
    }
    if all || options.log {
        log::beside_mlir_opt()?;
    }
    if all || options.wasm {
        wasm::webassembly()?;
    }
    if all || options.grading {
        grading::grading()?;
    }
    Ok(())
}

/// Where the inputs and outputs go.
fn folder() -> Result<PathBuf> {
    let folder = root().join("target").join("bench");
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Builds `toyground`, and says where it is.
fn release_command() -> Result<PathBuf> {
    let target = root().join("target");
    run(cargo().args(["build", "--release", "--package", "toyground", "--target-dir"]).arg(&target))?;
    Ok(target.join("release").join("toyground"))
}

/// Where MLIR 22 is installed, if it is.
fn mlir_prefix() -> PathBuf {
    env::var_os("MLIR").unwrap_or_else(|| "/usr/lib/llvm-22".into()).into()
}

/// Makes a script of `e2e/` into one that Node runs.
fn bundle(node: &Node, name: &str) -> Result<PathBuf> {
    let script = folder()?.join(format!("{name}.mjs"));
    let esbuild = ["exec", "--", "esbuild", "--bundle", "--packages=external", "--platform=node", "--format=esm"];
    let files = [format!("e2e/{name}.ts"), format!("--outfile={}", script.display())];
    run(node.npm().args(esbuild).arg("--log-level=warning").args(files))?;
    Ok(script)
}

fn numbers(text: &str) -> Vec<f64> {
    text.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
