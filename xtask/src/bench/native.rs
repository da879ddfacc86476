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
    // On one such function of this size, `mlir-opt` takes minutes.
    let what = format!("{TENSOR_OPS} ops on tensors in many functions");
    compare(&BUFFERIZE, &what, &workloads::tensor_functions(TENSOR_OPS), "as fast", &toyground, &mlir_opt)?;
    growth("many functions", workloads::tensor_functions, &toyground)?;
    growth("one function", workloads::flat_tensors, &toyground)
}

fn growth(shape: &str, text: fn(usize) -> String, toyground: &Path) -> Result<()> {
    let folder = folder()?;
    let [small, large, output] = ["small.mlir", "large.mlir", "ours.mlir"].map(|name| folder.join(name));
    fs::write(&small, text(TENSOR_OPS))?;
    fs::write(&large, text(10 * TENSOR_OPS))?;
    let mut runs = [const { Vec::new() }; 2];
    for _ in 0..RUNS {
        for (input, runs) in [&small, &large].into_iter().zip(&mut runs) {
            runs.push(Cost::of(command(toyground).arg("opt").args(BUFFERIZE).arg(input).arg("-o").arg(&output))?);
        }
    }
    let [small, large] = runs.map(|runs| Cost::median(&runs).milliseconds);
    println!(
        "ten times the ops in {shape}: {small:.0} and {large:.0} ms, {:.1} times; the goal is at most 15",
        large / small
    );
    Ok(())
}

fn compare(passes: &[&str], what: &str, text: &str, goal: &str, toyground: &Path, mlir_opt: &MlirOpt) -> Result<()> {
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
    Ok(())
}

/// These ops each start a line.
fn count_ops(file: &Path) -> Result<f64> {
    Ok(fs::read_to_string(file)?.lines().filter(|line| !matches!(line.trim(), "" | "}")).count() as f64)
}
