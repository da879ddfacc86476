//! `sccp` and `mem2reg` on generated programs: against the interpreter at every step, and against real MLIR.

use super::flow_programs::flow_program;
use super::pipelines::{REAL_EVERY, listing, real_mlir};
use super::stepping::check_stepping;
use super::{load, seeded};
use crate::formats::parse_pipeline;
use crate::ir::block_order::{Leading, reverse_postorder};
use crate::ir::dominator_tree::DominatorTree;
use crate::ir::print::{Generic, Style};
use crate::ir::verify::verify;
use crate::ir::{Ir, Op};
use crate::rewrite::{Event, Observer, Pattern, Sentence};
use crate::source::Language;
use crate::text::{Names, print};
use crate::{interpret, limits, passes};
use proptest::test_runner::{TestError, TestRunner};
use std::cell::RefCell;
use std::collections::BTreeMap;

/// Each of the two meets structured control flow, then branches, then the LLVM dialect.
const PIPELINES: [&str; 2] = [
    "sccp mem2reg sccp lower-affine convert-scf-to-cf mem2reg sccp canonicalize convert-to-llvm sccp",
    "lower-affine convert-scf-to-cf convert-to-llvm canonicalize mem2reg sccp",
];

type Tally = BTreeMap<&'static str, usize>;

fn output_of(ir: &Ir) -> String {
    verify(ir).unwrap_or_else(|error| panic!("{}\nin:\n{}", error.message, listing(ir)));
    let run = interpret::run(ir, limits::PAGE_RUN_STEPS, None);
    assert_eq!(run.trap, None);
    run.output
}

struct SameOutput<'a>(&'a str);

impl Observer for SameOutput<'_> {
    fn after_step(&mut self, ir: &Ir, pattern: &Pattern, _: Op, _: &Sentence, events: &[Event]) {
        assert_eq!(pattern.is_analysis, events.is_empty());
        if !pattern.is_analysis {
            assert_eq!(output_of(ir), self.0, "after {}", pattern.name);
        }
    }
}

/// Whether some jump leads back to a block that does not dominate it.
fn is_irreducible(ir: &Ir) -> bool {
    ir.all_ops().into_iter().filter_map(|op| ir.body(op)).any(|entry| {
        let tree = DominatorTree::new(ir, entry);
        let order = reverse_postorder(ir, entry, Leading::FirstWay);
        order.iter().enumerate().any(|(at, &from)| {
            let mut back = ir.next_blocks(from).iter().filter(|to| order[..=at].contains(to));
            back.any(|&to| !tree.subtree(to).unwrap().contains(&tree.number(from).unwrap()))
        })
    })
}

/// `mlir-opt` prints `%0#1` in the default of a `cf.switch`, but cannot read that.
fn generic(ir: &Ir) -> String {
    print(ir, &Names::exact(ir, true), Style { generic: Generic::All, ..Style::default() }).text
}

fn compare_with_mlir(pass: &str, before: &Ir, ours: &Ir, tally: &mut Tally) {
    let Some(theirs) = real_mlir::tool("mlir-opt", &[&format!("--{pass}")], &generic(before)) else { return };
    let theirs = match theirs {
        Ok(text) => text,
        // For a slot that is made in a loop, MLIR may use its default value above the place where it makes it.
        Err(complaint) if pass == "mem2reg" && complaint.contains("does not dominate") => {
            *tally.entry("runs of a pass that mlir-opt fails").or_default() += 1;
            return;
        }
        Err(complaint) => panic!("mlir-opt says: {complaint}"),
    };
    let [our_count, their_count] = [ours, &load(&theirs, Language::Mlir)].map(|ir| ir.all_ops().len());
    assert!(our_count <= their_count, "{pass} leaves:\n{}\nwhere mlir-opt leaves:\n{theirs}", listing(ours));
    let outcome = match our_count < their_count {
        true => "runs of a pass that leave fewer ops than mlir-opt",
        false if listing(ours).trim_end() == theirs.trim_end() => "runs of a pass that leave mlir-opt's text",
        false => "runs of a pass that leave as many ops as mlir-opt, in other text",
    };
    *tally.entry(outcome).or_default() += 1;
}

fn check(source: &str, tally: &mut Tally) {
    let number = *tally.entry("programs").and_modify(|count| *count += 1).or_insert(1);
    let meets_mlir = number % REAL_EVERY == 1;
    let input = load(source, Language::Mlir);
    *tally.entry("programs with an irreducible graph").or_default() += usize::from(is_irreducible(&input));
    let expected = output_of(&input);
    for pipeline in PIPELINES {
        let mut ir = input.clone();
        let mut is_lowered = false;
        for name in pipeline.split(' ') {
            let before = ir.clone();
            let is_tested = matches!(name, "sccp" | "mem2reg");
            let mut observer = SameOutput(&expected);
            passes::built_in(name, &[]).run(&mut ir, is_tested.then_some(&mut observer)).unwrap();
            assert_eq!(output_of(&ir), expected, "after {name}");
            is_lowered |= name == "convert-to-llvm";
            // MLIR folds few LLVM ops, so there `sccp` finds other blocks dead, and counts say nothing.
            if meets_mlir && is_tested && !(is_lowered && name == "sccp") {
                compare_with_mlir(name, &before, &ir, tally);
            }
        }
        if meets_mlir {
            real_mlir::assert_lowered_runs_alike(&listing(&ir), &expected);
        }
    }
    if meets_mlir && real_mlir::tool("mlir-runner", &["--version"], "").is_some() {
        real_mlir::assert_runs_alike(&generic(&input), &expected);
        *tally.entry("programs under mlir-runner").or_default() += 1;
    }
    if number % REAL_EVERY == 2 {
        check_stepping(
            load(&listing(&input), Language::Mlir),
            &parse_pipeline("mem2reg,liveness,sccp").unwrap(),
            &expected,
        );
    }
}

#[test]
fn every_step_prints_the_same_and_no_more_is_left_than_in_mlir() {
    let tally = RefCell::new(Tally::new());
    // Which checks a program gets depends on its number, so a smaller one might not get the one that failed.
    let config = proptest::test_runner::Config { max_shrink_iters: 0, ..seeded(16) };
    let outcome = TestRunner::new(config).run(&flow_program(), |source| {
        check(&source, &mut tally.borrow_mut());
        Ok(())
    });
    if let Err(TestError::Fail(why, source)) = &outcome {
        panic!("{why}\nin:\n{source}");
    }
    println!("{:#?}", tally.borrow());
    assert!(outcome.is_ok());
}
