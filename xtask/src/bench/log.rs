//! Opening a log of passes in the page and with the command, beside the time that `mlir-opt` took to write it.

use super::mlir_opt::{Cost, MlirOpt};
use super::{bundle, folder, numbers, release_command, workloads};
use crate::process::{announce, command};
use crate::site::Site;
use crate::tools::{self, Node};
use anyhow::{Result, ensure};
use std::fs::{self, File};
use std::path::Path;
use std::process::Stdio;

/// These make logs of about 10 and 100 MB.
const OPS: [usize; 2] = [10_000, 100_000];
const ROUNDS_OF_PASSES: usize = 13;
const RUNS: usize = 3;

struct Measured {
    megabytes: f64,
    writing: Cost,
    command: Cost,
    page: Cost,
}

pub fn beside_mlir_opt() -> Result<()> {
    let Some(mlir_opt) = MlirOpt::find() else { return Ok(()) };
    let node = Node::set_up()?;
    Site::set_up(&node)?.build(&node)?;
    let toyground = release_command()?;
    announce("Timing logs beside mlir-opt");
    let [small, large] = OPS.map(|ops| measure(ops, &mlir_opt, &toyground, &node));
    let (small, large) = (small?, large?);

    println!("\nthe first stage of a log of {:.0} MB, and of {:.0} MB", large.megabytes, small.megabytes);
    println!("{:<48} {:>8} {:>8} {:>6}  goal", "", "measured", "against", "ratio");
    for (name, small_cost, cost) in [("page", small.page, large.page), ("command", small.command, large.command)] {
        let row = |what: &str, measured: f64, against: f64, goal: &str| {
            println!("{name:<8}{what:<40} {measured:>8.0} {against:>8.0} {:>6.2}  {goal}", measured / against);
        };
        row("ms, against mlir-opt's to write it", cost.milliseconds, large.writing.milliseconds, "under 1");
        row("MB of memory, against the log's", cost.peak_megabytes, large.megabytes, "at most 3");
        row("ms, against the small log's", cost.milliseconds, small_cost.milliseconds, "at most 15");
        row("MB of memory, against the small log's", cost.peak_megabytes, small_cost.peak_megabytes, "at most 15");
    }
    Ok(())
}

fn measure(ops: usize, mlir_opt: &MlirOpt, toyground: &Path, node: &Node) -> Result<Measured> {
    let folder = folder()?;
    let [input, log, stage] = ["logged.mlir", "passes.log", "stage.mlir"].map(|name| folder.join(name));
    fs::write(&input, workloads::functions(ops))?;
    let mut runs = [const { Vec::new() }; 3];
    for _ in 0..RUNS {
        runs[0].push(mlir_opt.write_log(&input, ROUNDS_OF_PASSES, &log)?);
        let mut first_stage = command(toyground);
        runs[1].push(Cost::of(first_stage.arg("log").arg(&log).args(["--stage", "1"]).stdout(File::create(&stage)?))?);
        runs[2].push(open_in_page(&log, node)?);
    }
    let [writing, command, page] = runs.map(|runs| Cost::median(&runs));
    Ok(Measured { megabytes: fs::metadata(&log)?.len() as f64 / 1e6, writing, command, page })
}

fn open_in_page(log: &Path, node: &Node) -> Result<Cost> {
    let mut timer = command("node");
    timer.arg(bundle(node, "time-log")?).arg(tools::chromium(node)?).arg(log);
    let timed = timer.stderr(Stdio::inherit()).output()?;
    let figures = numbers(&String::from_utf8(timed.stdout)?);
    ensure!(timed.status.success() && figures.len() == 2, "Chromium could not time the log");
    Ok(Cost { milliseconds: figures[0], peak_megabytes: figures[1] })
}
