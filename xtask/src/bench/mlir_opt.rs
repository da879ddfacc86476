//! The yardstick: real `mlir-opt`, with threading off.

use super::{folder, median, mlir_prefix};
use crate::process::command;
use anyhow::{Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use wait4::Wait4;

pub const CLEAN_UP: [&str; 2] = ["--canonicalize", "--cse"];
pub const TO_LLVM: [&str; 8] = [
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-math-to-llvm",
    "--finalize-memref-to-llvm",
    "--convert-arith-to-llvm",
    "--convert-func-to-llvm",
    "--convert-cf-to-llvm",
    "--reconcile-unrealized-casts",
];
pub const RUNS: usize = 11;

pub struct MlirOpt {
    program: PathBuf,
}

impl MlirOpt {
    /// Says so if there is none.
    pub fn find() -> Option<MlirOpt> {
        let program = which::which(mlir_prefix().join("bin").join("mlir-opt"));
        let advice = "This benchmark needs MLIR 22's mlir-opt. Set MLIR to its prefix, if it is installed.";
        program.inspect_err(|_| println!("{advice}")).ok().map(|program| MlirOpt { program })
    }

    /// One run of canonicalization and CSE, start-up included.
    pub fn clean_up(&self, input: &Path, output: &Path) -> Result<Cost> {
        self.run(&CLEAN_UP, input, output)
    }

    pub fn run(&self, passes: &[&str], input: &Path, output: &Path) -> Result<Cost> {
        let mut mlir_opt = command(&self.program);
        Cost::of(mlir_opt.arg("--mlir-disable-threading").args(passes).arg(input).arg("-o").arg(output))
    }

    /// Cleans up each function again and again, and dumps it after every pass.
    pub fn write_log(&self, input: &Path, rounds: usize, log: &Path) -> Result<Cost> {
        let passes = vec!["func.func(canonicalize,cse),symbol-dce"; rounds].join(",");
        let mut mlir_opt = command(&self.program);
        mlir_opt.args(["--mlir-disable-threading", "--mlir-print-ir-after-all"]);
        mlir_opt.arg(format!("--pass-pipeline=builtin.module({passes})"));
        Cost::of(mlir_opt.arg(input).arg("-o").arg(input.with_extension("out")).stderr(fs::File::create(log)?))
    }

    /// One run on an empty module.
    pub fn start_up(&self) -> Result<Cost> {
        let empty = folder()?.join("empty.mlir");
        fs::write(&empty, "module {}\n")?;
        self.clean_up(&empty, &empty.with_extension("out"))
    }
}

/// What one run of a program took.
#[derive(Clone, Copy)]
pub struct Cost {
    pub milliseconds: f64,
    pub peak_megabytes: f64,
}

impl Cost {
    pub fn of(command: &mut Command) -> Result<Cost> {
        let start = Instant::now();
        let ended = command.spawn()?.wait4()?;
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        ensure!(ended.status.success(), "{} failed", command.get_program().display());
        Ok(Cost { milliseconds, peak_megabytes: ended.rusage.maxrss as f64 / 1e6 })
    }

    pub fn median(runs: &[Cost]) -> Cost {
        Cost {
            milliseconds: median(runs.iter().map(|run| run.milliseconds).collect()),
            peak_megabytes: median(runs.iter().map(|run| run.peak_megabytes).collect()),
        }
    }
}
