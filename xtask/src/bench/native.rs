//! The command beside `mlir-opt`: cleaning up, lowering to LLVM and bufferizing, from file to file.

use super::mlir_opt::TO_LLVM;
use super::mlir_opt::{CLEAN_UP, Cost, MlirOpt, RUNS};
use super::{folder, release_command, workloads};
use crate::process::{announce, command};
use anyhow::Result;
use std::fs;
use std::path::Path;

const OPS: usize = 100_000;
const TENSOR_OPS: usize = 10_000;
const BUFFERIZE: [&str; 1] = ["--one-shot-bufferize=bufferize-function-boundaries"];

pub fn beside_mlir_opt() -> Result<()> {
    announce("Timing the command beside mlir-opt");
    let Some(mlir_opt) = MlirOpt::find() else { return Ok(()) };
    let toyground = release_command()?;
    for passes in [&CLEAN_UP[..], &TO_LLVM] {
        for (shape, text) in [("many functions", workloads::functions(OPS)), ("one function", workloads::flat(OPS))] {
            compare(passes, &format!("{OPS} ops in {shape}"), &text, "3 times as fast", &toyground, &mlir_opt)?;
        }
    }
    let text = workloads::tensors(TENSOR_OPS);
    let small = compare(&BUFFERIZE, &format!("{TENSOR_OPS} ops on tensors"), &text, "as fast", &toyground, &mlir_opt)?;
    let input = folder()?.join("input.mlir");
    let output = folder()?.join("ours.mlir");
    fs::write(&input, workloads::tensors(10 * TENSOR_OPS))?;
    let runs =
        (0..RUNS).map(|_| Cost::of(command(&toyground).arg("opt").args(BUFFERIZE).arg(&input).arg("-o").arg(&output)));
    let large = Cost::median(&runs.collect::<Result<Vec<_>>>()?).milliseconds;
    println!("ten times the ops take {large:.0} ms, or {:.1} times as long; the goal is at most 15", large / small);
    Ok(())
}

/// Returns our time in milliseconds.
fn compare(passes: &[&str], what: &str, text: &str, goal: &str, toyground: &Path, mlir_opt: &MlirOpt) -> Result<f64> {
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
    println!("\n{passes} on {what}; mlir-opt starts in {:.0} ms", start_up.milliseconds);
    println!("{:<28} {:>10} {:>10} {:>8}  goal", "", "Toyground", "mlir-opt", "ratio");
    let row = |what: &str, ours: f64, theirs: f64, ratio: f64, goal: &str| {
        println!("{what:<28} {ours:>10.0} {theirs:>10.0} {ratio:>8.2}  {goal}");
    };
    row("ms, less mlir-opt's start", ours.milliseconds, their_work, their_work / ours.milliseconds, goal);
    let memory = ours.peak_megabytes / theirs.peak_megabytes;
    row("peak memory, MB", ours.peak_megabytes, theirs.peak_megabytes, memory, "at most 0.5");
    row("ops left", our_ops, their_ops, our_ops / their_ops, "at most 1");
    Ok(ours.milliseconds)
}

/// These ops each start a line.
fn count_ops(file: &Path) -> Result<f64> {
    Ok(fs::read_to_string(file)?.lines().filter(|line| !matches!(line.trim(), "" | "}")).count() as f64)
}
