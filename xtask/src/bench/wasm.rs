//! The WebAssembly benchmark: one matrix product as plain loops and under a schedule, in Chromium, and the plain loops
//! once more under real `mlir-runner`.

use super::{bundle, folder, mlir_prefix, numbers};
use crate::process::{announce, ask, cargo, command, run};
use crate::tools::{self, Node};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::{env, fs};

const PROGRAM: &str = "def main() { var a = range(256, 256) / 1024; print(sum(a @ a)); }\n";
const TO_LINALG: &str = "inline,canonicalize,toy-shape-inference,canonicalize,toy-to-linalg";
const PLAIN: &str = "convert-linalg-to-loops";
const SCHEDULE: &str = "linalg-tile{tile-sizes=32,32,32},linalg-vectorize{vector-size=2}";
const TO_LLVM: &str = "builtin.module(lower-affine,convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts)";
/// The engines take turns, so that a busy spell on the machine falls on both.
const ROUNDS: usize = 3;
const RUNS: usize = 15;

pub fn webassembly() -> Result<()> {
    let node = Node::set_up()?;
    let chromium = tools::chromium(&node)?;
    let folder = folder()?;
    fs::write(folder.join("product.toy"), PROGRAM)?;

    announce("Compiling the WebAssembly benchmark");
    // What the command writes does not depend on how it was built, so the quicker build will do.
    let toyground = |verb: &str, passes: &str, file: &str| {
        let mut command = cargo();
        command.args(["run", "--quiet", "--package", "toyground", "--", verb]).arg(folder.join("product.toy"));
        command.arg(format!("--pass-pipeline={TO_LINALG},{passes}")).arg("-o").arg(folder.join(file));
        let output = command.output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(folder.join(file))
    };
    let modules = [toyground("wasm", PLAIN, "plain.wasm")?, toyground("wasm", SCHEDULE, "scheduled.wasm")?];
    let native = Native::prepare(&toyground("opt", PLAIN, "plain.mlir")?)?;
    let timer = bundle(&node, "time-modules")?;

    let mut plain = Vec::new();
    let mut scheduled = Vec::new();
    let mut compiled = Vec::new();
    for _ in 0..ROUNDS {
        let lines = ask(command("node").arg(&timer).arg(&chromium).arg(RUNS.to_string()).args(&modules));
        let lines = lines.context("Chromium could not time the modules")?;
        let mut rows = lines.lines().map(numbers);
        plain.extend(rows.next().unwrap_or_default());
        scheduled.extend(rows.next().unwrap_or_default());
        compiled.extend(native.as_ref().map(Native::time).transpose()?.unwrap_or_default());
    }

    println!("\n{}", PROGRAM.trim_end());
    let plain = report("plain loops, Chromium", plain)?;
    let scheduled = report("tiled and vectorized, Chromium", scheduled)?;
    let compiled = native.map(|_| report("plain loops, mlir-runner -O3", compiled)).transpose()?;
    println!("plain ÷ tiled and vectorized, in Chromium:  {:.2} (the goal is at least 4)", plain / scheduled);
    match compiled {
        Some(compiled) => {
            println!("plain in Chromium ÷ under mlir-runner -O3:  {:.2} (the goal is at most 2)", plain / compiled)
        }
        None => println!("The second ratio needs MLIR 22's mlir-runner and its libraries. Set MLIR to their prefix."),
    }
    Ok(())
}

/// Prints a line, and returns the median.
fn report(what: &str, mut milliseconds: Vec<f64>) -> Result<f64> {
    ensure!(milliseconds.len() == ROUNDS * RUNS, "{what}: {} runs were timed", milliseconds.len());
    milliseconds.sort_by(f64::total_cmp);
    let quartile = |quarters: usize| milliseconds[(milliseconds.len() - 1) * quarters / 4];
    println!(
        "{what:<32} median {:6.2} ms, middle half {:.2} to {:.2}, least {:.2}",
        quartile(2),
        quartile(1),
        quartile(3),
        quartile(0)
    );
    Ok(quartile(2))
}

/// The plain loops in the LLVM dialect, under a `main` that times them by itself. So compiling is left out.
struct Native {
    prefix: PathBuf,
    library: PathBuf,
    program: PathBuf,
}

impl Native {
    fn prepare(loops: &Path) -> Result<Option<Native>> {
        let prefix = mlir_prefix();
        let library = prefix.join(format!("lib/libmlir_c_runner_utils{}", env::consts::DLL_SUFFIX));
        // Debian has the two in different packages.
        if !prefix.join("bin/mlir-runner").exists() || !library.exists() {
            return Ok(None);
        }
        let (timed, program) = (loops.with_file_name("timed.mlir"), loops.with_file_name("timed-llvm.mlir"));
        fs::write(&timed, with_timer(&fs::read_to_string(loops)?)?)?;
        let mut lower = command(prefix.join("bin/mlir-opt"));
        run(lower.arg(timed).arg(format!("--pass-pipeline={TO_LLVM}")).arg("-o").arg(&program))?;
        Ok(Some(Native { prefix, library, program }))
    }

    fn time(&self) -> Result<Vec<f64>> {
        let mut runner = command(self.prefix.join("bin/mlir-runner"));
        runner
            .args(["-O3", "-e", "main", "-entry-point-result=void"])
            .arg(format!("-shared-libs={}", self.library.display()));
        let printed = ask(runner.arg(&self.program)).context("mlir-runner could not run the plain loops")?;
        // Each run prints its sum and then its seconds. The first is the warm-up.
        Ok(numbers(&printed).chunks_exact(2).skip(1).map(|run| run[1] * 1000.0).collect())
    }
}

/// Real MLIR has no `toy.print`, so the sum goes to its own runtime's printer.
fn with_timer(loops: &str) -> Result<String> {
    let (before, after) = loops.split_once("toy.print ").context("the program prints nothing")?;
    let (buffer, after) = after.split_once(" : memref<f64>").context("the program prints no scalar")?;
    let before = before.replace("@main", "@kernel");
    let after = after.trim_end().trim_end_matches('}');
    Ok(format!(
        "{before}%sum = memref.load {buffer}[] : memref<f64>
    func.call @printF64(%sum) : (f64) -> ()
    func.call @printNewline() : () -> (){after}
  func.func private @rtclock() -> f64
  func.func private @printF64(f64)
  func.func private @printNewline()
  func.func @main() {{
    affine.for %run = -1 to {RUNS} {{
      %start = func.call @rtclock() : () -> f64
      func.call @kernel() : () -> ()
      %end = func.call @rtclock() : () -> f64
      %seconds = arith.subf %end, %start : f64
      func.call @printF64(%seconds) : (f64) -> ()
      func.call @printNewline() : () -> ()
    }}
    return
  }}
}}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where MLIR is not installed, there is nothing to check.
    #[test]
    fn mlir_runner_times_each_run() {
        let folder = tempfile::tempdir().unwrap();
        let loops = "module {\n  func.func @main() {\n    %alloc = memref.alloc() : memref<f64>\n    \
            %one = arith.constant 1.0 : f64\n    affine.store %one, %alloc[] : memref<f64>\n    \
            toy.print %alloc : memref<f64>\n    memref.dealloc %alloc : memref<f64>\n    return\n  }\n}\n\n";
        fs::write(folder.path().join("loops.mlir"), loops).unwrap();
        if let Some(native) = Native::prepare(&folder.path().join("loops.mlir")).unwrap() {
            assert_eq!(native.time().unwrap().len(), RUNS);
        }
    }
}
