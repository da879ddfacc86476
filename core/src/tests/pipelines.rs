//! Programs of every kind, under pipelines drawn from all passes, print the same at every stage and in every engine.

#[path = "../../tests/real_mlir/mod.rs"]
#[allow(dead_code, reason = "the golden tests use the rest")]
pub(super) mod real_mlir;

use super::dice::{Dice, dice};
use super::loop_programs::loop_program;
use super::mixed_programs::{BEYOND_MLIR_OPT, mixed_program};
use super::mlir_programs::joined;
use super::toy_programs::toy_program;
use super::{load, seeded, tiling, vectors, wasm};
use crate::formats::PassEntry;
use crate::ir::Ir;
use crate::ir::print::Style;
use crate::session::equal_up_to_rounding;
use crate::source::Language;
use crate::text::{self, Names};
use crate::{interpret, limits, passes};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

const GENERAL: &str = "canonicalize cse inline symbol-dce loop-invariant-code-motion sccp mem2reg";

/// From Toy down: the passes that work at each level, and those that lead on from it.
const LEVELS: [(&str, &str); 13] = [
    (GENERAL, "inline"),
    (GENERAL, "canonicalize"),
    ("", "toy-shape-inference"),
    // Most `math` ops and reductions fold, so these come early.
    ("", "lower-vector-multi-reduction"),
    ("", "convert-math-to-funcs convert-math-to-libm convert-math-to-llvm"),
    (GENERAL, "toy-to-affine toy-to-linalg"),
    (
        "linalg-tile linalg-tile linalg-generalize-named-ops linalg-vectorize",
        "convert-linalg-to-affine-loops convert-linalg-to-loops",
    ),
    (
        "affine-loop-fusion affine-loop-fusion affine-scalrep affine-loop-tile affine-loop-interchange affine-loop-unroll \
         affine-super-vectorize affine-loop-invariant-code-motion",
        "lower-affine",
    ),
    ("lower-vector-transfers convert-vector-to-scf convert-vector-to-scf", "convert-scf-to-cf"),
    (
        "expand-strided-metadata arith-expand lower-vector-multi-reduction convert-math-to-libm",
        "convert-math-to-funcs convert-math-to-llvm",
    ),
    (
        "convert-vector-to-llvm convert-math-to-llvm convert-arith-to-llvm finalize-memref-to-llvm convert-func-to-llvm \
         convert-cf-to-llvm convert-ub-to-llvm reconcile-unrealized-casts",
        "reconcile-unrealized-casts convert-ub-to-llvm",
    ),
    (GENERAL, "convert-to-llvm toy-to-llvm"),
    ("llvm-optimize", "toy-to-llvm"),
];

/// Real MLIR takes far longer than all the rest, so it sees only one program in so many.
pub(super) const REAL_EVERY: usize = 16;

fn program() -> impl Strategy<Value = (Language, String)> {
    let mlir = prop_oneof![
        5 => mixed_program(),
        4 => loop_program(),
        1 => tiling::case().prop_map(|case| case.source()),
        1 => vectors::case().prop_map(|case| case.source()),
    ];
    prop_oneof![
        1 => toy_program().prop_map(|program| (Language::Toy, program.source)),
        3 => mlir.prop_map(|source| (Language::Mlir, source)),
    ]
}

/// It ends in the LLVM dialect. On the way, any pass may turn up at any level.
fn pipeline(language: Language, dice: &mut Dice) -> Vec<PassEntry> {
    let mut names = Vec::new();
    for (within, onward) in &LEVELS[if language == Language::Toy { 0 } else { 3 }..] {
        for _ in 0..dice.below(within.split_whitespace().count().clamp(2, 6)) {
            names.push(match dice.below(12) {
                0..9 if !within.is_empty() => dice.word(within),
                0..11 => dice.word(GENERAL),
                // These programs have no script.
                _ => {
                    dice.pick(&passes::PASSES.iter().filter(|pass| pass.group != "Schedules").collect::<Vec<_>>()).name
                }
            });
        }
        names.push(dice.word(onward));
    }
    names.into_iter().map(|name| PassEntry::new(name, &options(name, dice))).collect()
}

pub(super) fn options(pass: &str, dice: &mut Dice) -> String {
    let sizes = joined((0..=dice.below(3)).map(|_| dice.word("2 3 0 1 4 7")), ",");
    let order = dice.word("1,0 1,0 0,2,1 2,0,1 1,2,0 2,1,0 0");
    match pass {
        "linalg-tile" => format!("tile-sizes={sizes} interchange={order}"),
        "linalg-vectorize" => format!("vector-size={}", dice.word("2 3 4 8 1")),
        "affine-loop-tile" => format!("tile-sizes={sizes}"),
        "affine-loop-interchange" => format!("permutation={order}"),
        "affine-loop-unroll" => format!("unroll-factor={}", dice.word("2 3 4 -1")),
        "affine-super-vectorize" => format!("virtual-vector-size={}", dice.word("2 3 4 8")),
        _ => String::new(),
    }
}

/// Returns the stages at which a pass changed something, each with what it prints.
pub(super) fn stages(input: Ir, pipeline: &[PassEntry], tally: &mut BTreeMap<String, usize>) -> Vec<(Ir, String)> {
    let output_of = |ir: &Ir, stage: &str| {
        let run = interpret::run(ir, limits::PAGE_RUN_STEPS, None);
        assert_eq!(run.trap, None, "after {stage}");
        run.output
    };
    let mut stages = vec![(input.clone(), output_of(&input, "no pass"))];
    for entry in pipeline {
        let (before, expected) = &stages[stages.len() - 1];
        let (pass, mut ir) = (entry.configure().unwrap(), before.clone());
        let remarks = match pass.run_unverified(&mut ir, None) {
            Ok((true, remarks)) => remarks,
            Ok((false, _)) => continue,
            Err(error) if error.message.contains(" first") => continue,
            Err(error) => panic!("{}: {}", entry.name, error.message),
        };
        crate::ir::verify::verify(&ir).unwrap_or_else(|error| panic!("after {}: {}", entry.name, error.message));
        if entry.name == "inline" {
            assert!(repeated_allocas(&ir) <= repeated_allocas(before), "`inline` piles up stack buffers");
        }
        let output = output_of(&ir, &entry.name);
        let may_round = remarks.iter().any(|remark| remark.message.contains("rounding"));
        assert!(output == *expected || may_round && equal_up_to_rounding(&output, expected), "after {}", entry.name);
        *tally.entry(entry.name.clone()).or_default() += 1;
        stages.push((ir, output));
    }
    stages
}

/// Those in a loop. A run that shows them piling up would take too long.
fn repeated_allocas(ir: &Ir) -> usize {
    let is_on_cycle = |block| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![block]);
        while let Some(next) = pending.pop() {
            pending.extend(ir.next_blocks(next).iter().filter(|&it| seen.insert(it)));
        }
        seen.contains(&block)
    };
    let repeats = |op| ir.is_loop(op) || ir.block_of(op).is_some_and(is_on_cycle);
    let allocas = ir.all_ops().into_iter().filter(|&op| ir.interfaces(op).stack_bytes.is_some());
    allocas.filter(|&op| ir.ancestors(op).chain([op]).any(repeats)).count()
}

pub(super) fn listing(ir: &Ir) -> String {
    text::print(ir, &Names::exact(ir, false), Style::default()).text
}

/// MLIR's own lowering of a transfer can go wrong: see `docs/mlir.md`.
fn is_safe_for_mlir_opt(line: &str) -> bool {
    !(line.contains("toy.") || line.contains("vector.transfer"))
}

fn check(
    language: Language,
    source: &str,
    pipeline: &[PassEntry],
    dice: &mut Dice,
    tally: &mut BTreeMap<String, usize>,
) {
    let stages = stages(load(source, language), pipeline, tally);
    let ((any, any_output), (last, last_output)) = (&stages[dice.below(stages.len())], &stages[stages.len() - 1]);
    assert!(crate::backends::llvm::export(last).is_ok(), "the pipeline stops short of LLVM");
    wasm::assert_runs_alike(any);
    let any_listing = listing(any);
    let reread = load(&any_listing, Language::Mlir);
    assert_eq!(listing(&reread), any_listing);
    assert_eq!(&interpret::run(&reread, limits::PAGE_RUN_STEPS, None).output, any_output);
    if dice.below(REAL_EVERY) == 1 && real_mlir::assert_lowered_runs_alike(&listing(last), last_output) {
        *tally.entry("(under mlir-runner)".into()).or_default() += 1;
        if !source.contains(BEYOND_MLIR_OPT) && any_listing.lines().all(is_safe_for_mlir_opt) {
            real_mlir::assert_runs_alike(&any_listing, any_output);
            *tally.entry("(also lowered by mlir-opt)".into()).or_default() += 1;
        }
    }
}

#[test]
fn every_stage_prints_the_same_and_every_pass_takes_part() {
    let tally = RefCell::new(BTreeMap::new());
    let cases = (program(), dice(300)).prop_map(|((language, source), mut dice)| {
        let pipeline = pipeline(language, &mut dice);
        (language, source, pipeline, dice)
    });
    let outcome = TestRunner::new(seeded(100)).run(&cases, |(language, source, pipeline, mut dice)| {
        check(language, &source, &pipeline, &mut dice, &mut tally.borrow_mut());
        Ok(())
    });
    if let Err(proptest::test_runner::TestError::Fail(why, (_, source, pipeline, _))) = &outcome {
        panic!("{why}\nwith {}\nin:\n{source}", crate::playground::format_pipeline(pipeline));
    }
    let tally = tally.into_inner();
    println!("How often each pass changed a program: {tally:#?}");
    // The passes on tensors, those for scripts and those on dataflow have tests of their own.
    // With no TableGen, `apply-patterns` has nothing of its own to do; and no op is of the `index` dialect.
    let names = passes::PASSES
        .iter()
        .filter(|pass| !matches!(pass.group, "Tensors" | "Schedules" | "Dataflow"))
        .map(|pass| pass.name)
        .filter(|&name| !matches!(name, "apply-patterns" | "convert-index-to-llvm"));
    let idle = names.filter(|&name| !tally.contains_key(name));
    assert_eq!((outcome.is_ok(), joined(idle, " ")), (true, String::new()));
}
