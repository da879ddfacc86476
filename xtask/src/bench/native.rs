//! The command beside `mlir-opt`: cleaning up 100,000 ops, and lowering them to LLVM, from file to file.

use super::mlir_opt::TO_LLVM;
use super::mlir_opt::{CLEAN_UP, Cost, MlirOpt, RUNS};
use super::{folder, release_command, workloads};
use crate::process::{announce, command};
use anyhow::Result;
use std::fs;
use std::path::Path;

const OPS: usize = 100_000;

pub fn beside_mlir_opt() -> Result<()> {
    announce("Timing the command beside mlir-opt");
    let Some(mlir_opt) = MlirOpt::find() else { return Ok(()) };
    let toyground = release_command()?;
    for passes in [&CLEAN_UP[..], &TO_LLVM] {
        compare(passes, "many functions", &workloads::functions(OPS), &toyground, &mlir_opt)?;
        compare(passes, "one function", &workloads::flat(OPS), &toyground, &mlir_opt)?;
    }
    Ok(())
}

fn compare(passes: &[&str], shape: &str, text: &str, toyground: &Path, mlir_opt: &MlirOpt) -> Result<()> {
    let folder = folder()?;
    let [input, our_output, their_output] = ["input.mlir", "ours.mlir", "theirs.mlir"].map(|name| folder.join(name));
    fs::write(&input, text)?;
    // They take turns, so that a busy spell on the machine falls on all.
    let mut runs = [const { Vec::new() }; 3];
    for _ in 0..RUNS {
        runs[0].push(Cost::of(command(toyground).arg("opt").args(passes).arg(&input).arg("-o").arg(&our_output))?);
        runs[1].push(mlir_opt.run(passes, &input, &their_output)?);
        runs[2].push(mlir_opt.start_up()?);
    }
    let [ours, theirs, start_up] = runs.map(|runs| Cost::median(&runs));
    let their_work = theirs.milliseconds - start_up.milliseconds;
    let our_ops = count_ops(&our_output)?;
    let their_ops = count_ops(&their_output)?;

    let passes = passes.join(" ");
    println!("\n{passes} on {OPS} ops in {shape}; mlir-opt starts in {:.0} ms", start_up.milliseconds);
    println!("{:<28} {:>10} {:>10} {:>8}  goal", "", "Toyground", "mlir-opt", "ratio");
    let row = |what: &str, ours: f64, theirs: f64, ratio: f64, goal: &str| {
        println!("{what:<28} {ours:>10.0} {theirs:>10.0} {ratio:>8.2}  {goal}");
    };
    row("ms, less mlir-opt's start", ours.milliseconds, their_work, their_work / ours.milliseconds, "3 times as fast");
    let memory = ours.peak_megabytes / theirs.peak_megabytes;
    row("peak memory, MB", ours.peak_megabytes, theirs.peak_megabytes, memory, "at most 0.5");
    row("ops left", our_ops, their_ops, our_ops / their_ops, "at most 1");
    Ok(())
}

/// These ops each start a line.
fn count_ops(file: &Path) -> Result<f64> {
    Ok(fs::read_to_string(file)?.lines().filter(|line| !matches!(line.trim(), "" | "}")).count() as f64)
}
