//! The release site in Chromium, beside `mlir-opt`: optimizing a large module, and typing.

use super::mlir_opt::{Cost, MlirOpt, RUNS};
use super::{bundle, folder, median, numbers, workloads};
use crate::process::{announce, command};
use crate::site::Site;
use crate::tools::{self, Node};
use anyhow::{Result, ensure};
use std::fs;
use std::process::Stdio;

const OPS: usize = 10_000;
const STATEMENTS: usize = 1_000;
const TABLEGEN_LINES: usize = 200;
/// What browsers count as a long task.
const LONG_TASK_MILLISECONDS: f64 = 50.0;

pub fn beside_mlir_opt() -> Result<()> {
    let Some(mlir_opt) = MlirOpt::find() else { return Ok(()) };
    let node = Node::set_up()?;
    Site::set_up(&node)?.build(&node)?;
    let folder = folder()?;
    let [mlir, toy, td] = ["page.mlir", "page.toy", "page.td"].map(|name| folder.join(name));
    fs::write(&mlir, workloads::functions(OPS))?;
    fs::write(&toy, workloads::toy(STATEMENTS))?;
    fs::write(&td, workloads::tablegen(TABLEGEN_LINES))?;

    announce("Timing the page beside mlir-opt");
    let mut runs = Vec::new();
    let mut start_ups = Vec::new();
    for _ in 0..RUNS {
        runs.push(mlir_opt.clean_up(&mlir, &mlir.with_extension("out"))?);
        start_ups.push(mlir_opt.start_up()?);
    }
    let start_up = Cost::median(&start_ups).milliseconds;
    let mut timer = command("node");
    timer.arg(bundle(&node, "time-page")?).arg(tools::chromium(&node)?).args([mlir, toy, td]);
    let timed = timer.stderr(Stdio::inherit()).output()?;
    ensure!(timed.status.success(), "Chromium could not time the page");
    let samples = Samples(String::from_utf8(timed.stdout)?);

    println!("\n{:<52} {:>8} {:>8} {:>6}  goal", "", "measured", "against", "ratio");
    optimizing(&samples, Cost::median(&runs).milliseconds - start_up);
    typing_in_examples(&samples, start_up);
    typing_in_long_program(&samples);
    typing_in_tablegen(&samples);
    Ok(())
}

fn optimizing(samples: &Samples, their_work: f64) {
    println!("canonicalize and cse on {OPS} ops, against mlir-opt less its start, in ms");
    let runs = samples.named("optimize");
    row("median", median(runs.clone()), their_work, "at most 1");
    row("first run of a new worker", runs[0], their_work, "");
}

fn typing_in_examples(samples: &Samples, start_up: f64) {
    println!("a key in the menu's examples, against mlir-opt's start, in ms");
    let milestones = [
        ("code", "IR, graph and loops", "under 1"),
        ("panes", "all panes, with runs", "under 1"),
        ("idle", "every stage run", ""),
    ];
    for (name, what, goal) in milestones {
        row(&format!("{what}: median"), median(samples.named(name)), start_up, "");
        row(&format!("{what}: 95th percentile"), percentile_95(samples.named(name)), start_up, goal);
    }
    let examples = samples.lines().filter_map(|(name, times)| Some((name.strip_prefix("panes ")?, median(times))));
    for (title, time) in examples.filter(|&(_, time)| time >= start_up) {
        row(&format!("all panes, median: {title}"), time, start_up, "");
    }
}

fn typing_in_long_program(samples: &Samples) {
    println!("typing in {STATEMENTS} statements");
    let longest = |name| samples.named(name).into_iter().fold(0.0, f64::max);
    row("longest task of the main thread, in ms", longest("tasks"), LONG_TASK_MILLISECONDS, "at most 1");
    row("the same, as the caret is put there and selects", longest("selecting"), LONG_TASK_MILLISECONDS, "");
    let [burst, single] = ["jobs in a burst", "jobs alone"].map(|name| median(samples.named(name)));
    row("jobs for a key in a burst, against a key alone", burst, single, "under 1");
    let [burst, single] = ["after a burst", "after one key"].map(|name| median(samples.named(name)));
    row("ms to finish after a burst, against after one key", burst, single, "");
}

fn typing_in_tablegen(samples: &Samples) {
    println!("a key in {TABLEGEN_LINES} lines of TableGen, against one in Toy, until all panes are current, in ms");
    let [toy, tablegen, during_tests] =
        ["key in Toy", "key in TableGen", "key during tests"].map(|name| median(samples.named(name)));
    row("median", tablegen, toy, "at most 2");
    row("median while the patterns are being tested", during_tests, toy, "");
    let longest = samples.named("testing").into_iter().fold(0.0, f64::max);
    row("longest task of the main thread then", longest, LONG_TASK_MILLISECONDS, "at most 1");
}

fn row(what: &str, measured: f64, against: f64, goal: &str) {
    println!("  {what:<50} {measured:>8.1} {against:>8.1} {:>6.2}  {goal}", measured / against);
}

fn percentile_95(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[(samples.len() * 95).div_ceil(100) - 1]
}

/// What `e2e/time-page.ts` prints: on each line a name, a tab, and numbers.
struct Samples(String);

impl Samples {
    fn lines(&self) -> impl Iterator<Item = (&str, Vec<f64>)> {
        self.0.lines().filter_map(|line| line.split_once('\t')).map(|(name, text)| (name, numbers(text)))
    }

    /// From all the lines whose name starts so.
    fn named(&self, start: &str) -> Vec<f64> {
        self.lines().filter(|(name, _)| name.starts_with(start)).flat_map(|(_, numbers)| numbers).collect()
    }
}
