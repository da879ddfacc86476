//! Times compiled programs: WebAssembly modules in Chromium, and MLIR under real `mlir-runner`.

use super::{bundle, mlir_prefix, numbers};
use crate::process::{ask, command, run};
use crate::tools::{self, Node};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The engines alternate, so that a busy spell on the machine falls on both.
const ROUNDS: usize = 3;
const SAMPLES: usize = 15;

/// The flags of `mlir-opt` that take loops on memrefs to the LLVM dialect.
pub const TO_LLVM: [&str; 5] = [
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
];

/// Prints a line for each module and each native program, and returns their medians in that order.
pub fn time(node: &Node, modules: &[(&str, PathBuf)], natives: &[(&str, Native)]) -> Result<Vec<f64>> {
    let mut timer = command("node");
    timer.arg(bundle(node, "time-modules")?).arg(tools::chromium(node)?).arg(SAMPLES.to_string());
    timer.args(modules.iter().map(|(_, file)| file));
    let mut samples = vec![Vec::new(); modules.len() + natives.len()];
    for _ in 0..ROUNDS {
        let lines = ask(&mut timer).context("Chromium could not time the modules")?;
        let mut rows: Vec<_> = lines.lines().map(numbers).collect();
        for (_, native) in natives {
            rows.push(native.time()?);
        }
        samples.iter_mut().zip(rows).for_each(|(samples, row)| samples.extend(row));
    }
    let in_chromium = modules.iter().map(|(name, _)| format!("{name}, Chromium"));
    let under_runner = natives.iter().map(|(name, _)| format!("{name}, mlir-runner -O3"));
    in_chromium.chain(under_runner).zip(samples).map(|(name, samples)| report(&name, samples)).collect()
}

/// Prints a line, and returns the median.
fn report(what: &str, mut milliseconds: Vec<f64>) -> Result<f64> {
    ensure!(milliseconds.len() == ROUNDS * SAMPLES, "{what}: {} samples were taken", milliseconds.len());
    milliseconds.sort_by(f64::total_cmp);
    let quartile = |quarters: usize| milliseconds[(milliseconds.len() - 1) * quarters / 4];
    println!(
        "{what:<36} median {:6.2} ms, middle half {:.2} to {:.2}, least {:.2}",
        quartile(2),
        quartile(1),
        quartile(3),
        quartile(0)
    );
    Ok(quartile(2))
}

/// A program in the LLVM dialect, under a `main` that times it by itself. So compiling is left out.
pub struct Native {
    library: PathBuf,
    program: PathBuf,
}

impl Native {
    /// Lowers the source with these flags of `mlir-opt`. Its `main` must print one number. Without MLIR, there is none.
    pub fn prepare(source: &str, flags: &[&str], program: &Path) -> Result<Option<Native>> {
        let prefix = mlir_prefix();
        let library = prefix.join(format!("lib/libmlir_c_runner_utils{}", env::consts::DLL_SUFFIX));
        // Debian has the two in different packages.
        if !prefix.join("bin/mlir-runner").exists() || !library.exists() {
            return Ok(None);
        }
        let timed = program.with_extension("timed.mlir");
        fs::write(&timed, with_timer(source))?;
        run(command(prefix.join("bin/mlir-opt")).arg(timed).args(flags).arg("-o").arg(program))?;
        Ok(Some(Native { library, program: program.into() }))
    }

    fn time(&self) -> Result<Vec<f64>> {
        let mut runner = command(mlir_prefix().join("bin/mlir-runner"));
        runner
            .args(["-O3", "-e", "main", "-entry-point-result=void"])
            .arg(format!("-shared-libs={}", self.library.display()));
        let printed = ask(runner.arg(&self.program)).context("mlir-runner could not run the program")?;
        // Each run prints its sum and then its seconds. The first is the warm-up.
        Ok(numbers(&printed).chunks_exact(2).skip(1).map(|run| run[1] * 1000.0).collect())
    }
}

fn with_timer(source: &str) -> String {
    format!(
        "{}
func.func private @rtclock() -> f64
func.func @main() {{
  affine.for %run = -1 to {SAMPLES} {{
    %start = func.call @rtclock() : () -> f64
    func.call @kernel() : () -> ()
    %end = func.call @rtclock() : () -> f64
    %seconds = arith.subf %end, %start : f64
    vector.print %seconds : f64
  }}
  return
}}",
        source.replace("@main", "@kernel")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where MLIR is not installed, there is nothing to check.
    #[test]
    fn mlir_runner_times_each_run() {
        let folder = tempfile::tempdir().unwrap();
        let source = "func.func @main() {\n%one = arith.constant 1.0 : f64\nvector.print %one : f64\nreturn\n}";
        if let Some(native) = Native::prepare(source, &TO_LLVM, &folder.path().join("one.mlir")).unwrap() {
            assert_eq!(native.time().unwrap().len(), SAMPLES);
        }
    }
}
