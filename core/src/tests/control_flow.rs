//! The algorithms on blocks, against their definitions, on graphs of any shape.

use super::{load, seeded};
use crate::ir::dominance::{dominators_first, unreachable_blocks};
use crate::ir::dominator_tree::immediate_dominators;
use crate::ir::frontier::Frontiers;
use crate::ir::{Block, Ir, Op};
use crate::passes;
use crate::rewrite::{Event, Observer, Pattern, Sentence};
use crate::source::Language;
use proptest::prelude::*;
use std::collections::BTreeSet;

/// Each block branches to two others, on a condition that is true, false or open. The last returns.
fn function() -> impl Strategy<Value = String> {
    let branch = (prop::sample::select(&["%yes", "%no", "%open"][..]), 0..100_usize, 0..100_usize);
    prop::collection::vec(branch, 1..14).prop_map(|branches| {
        let count = branches.len() + 1;
        let block = |(this, (condition, a, b)): (usize, (&str, usize, usize))| {
            format!("^b{this}: vector.print str \"{this}\"\ncf.cond_br {condition}, ^b{}, ^b{}\n", a % count, b % count)
        };
        let blocks: String = branches.into_iter().enumerate().map(block).collect();
        let start = "%yes = arith.constant true\n%no = arith.constant false\ncf.br ^b0";
        format!("func.func @f(%open: i1) {{\n{start}\n{blocks}^b{}: return\n}}", count - 1)
    })
}

fn only_function(ir: &Ir) -> Op {
    ir.children(ir.module()).next().unwrap()
}

fn reachable_without(ir: &Ir, entry: Block, avoided: Option<Block>) -> BTreeSet<Block> {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![entry]);
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && seen.insert(block) {
            pending.extend(ir.next_blocks(block));
        }
    }
    seen
}

/// The blocks that cannot be reached once this one is taken away.
fn dominated_by(ir: &Ir, entry: Block, block: Block) -> BTreeSet<Block> {
    &reachable_without(ir, entry, None) - &reachable_without(ir, entry, Some(block))
}

fn frontier_of(ir: &Ir, entry: Block, block: Block) -> BTreeSet<Block> {
    let dominated = dominated_by(ir, entry, block);
    let successors = dominated.iter().flat_map(|&inside| ir.next_blocks(inside)).copied();
    successors.filter(|next| *next == block || !dominated.contains(next)).collect()
}

/// Only the step that erases unreachable blocks may follow one that leaves any.
#[derive(Default)]
struct NoDeadBlocks {
    must_erase: bool,
}

impl Observer for NoDeadBlocks {
    fn after_step(&mut self, ir: &Ir, pattern: &Pattern, _: Op, _: &Sentence, _: &[Event]) {
        assert_eq!(pattern.name == "EraseUnreachableBlocks", self.must_erase, "{}", pattern.name);
        assert!(crate::ir::verify::verify(ir).is_ok());
        self.must_erase = !unreachable_blocks(ir, ir.regions(only_function(ir))[0]).is_empty();
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_dominator_is_on_every_path_and_comes_first(source in function()) {
        let ir = load(&source, Language::Mlir);
        let (region, entry) = (ir.regions(only_function(&ir))[0], ir.body(only_function(&ir)).unwrap());
        let (tree, order) = (immediate_dominators(&ir, entry), dominators_first(&ir, region));
        prop_assert_eq!(order.len(), ir.region_blocks(region).count());
        for block in reachable_without(&ir, entry, None) {
            let found: BTreeSet<_> = std::iter::successors(Some(block), |block| tree.get(block).copied()).collect();
            let is_needed = |&other: &Block| !reachable_without(&ir, entry, Some(other)).contains(&block);
            prop_assert_eq!(&found, &ir.region_blocks(region).filter(is_needed).collect());
            let later = order.iter().skip_while(|&&other| other != block).skip(1);
            prop_assert!(later.into_iter().all(|other| !found.contains(other)));
        }
    }

    #[test]
    fn a_frontier_is_where_dominance_ends(source in function(), chosen in any::<[u16; 3]>()) {
        let ir = load(&source, Language::Mlir);
        let entry = ir.body(only_function(&ir)).unwrap();
        let blocks: Vec<_> = ir.blocks_in(only_function(&ir)).collect();
        let mut frontiers = Frontiers::new(&ir, entry);
        for bits in chosen {
            let is_chosen = |number: &usize| (bits & (bits >> 1)) >> number & 1 == 1;
            let given: Vec<_> = (0..blocks.len()).filter(is_chosen).map(|number| blocks[number]).collect();
            let mut expected = BTreeSet::new();
            for _ in &blocks {
                expected = given.iter().chain(&expected).flat_map(|&block| frontier_of(&ir, entry, block)).collect();
            }
            let mut found = frontiers.iterated(&given);
            found.sort();
            prop_assert_eq!(found, Vec::from_iter(expected));
        }
        for &block in &blocks {
            let subtree = &frontiers.tree.preorder()[frontiers.tree.subtree(block).unwrap_or(0..0)];
            prop_assert_eq!(subtree.iter().copied().collect::<BTreeSet<_>>(), dominated_by(&ir, entry, block));
            let mut found = frontiers.of(block);
            found.sort();
            prop_assert_eq!(found, Vec::from_iter(frontier_of(&ir, entry, block)));
        }
    }

    #[test]
    fn blocks_go_as_soon_as_they_are_cut_off(source in function()) {
        let mut ir = load(&source, Language::Mlir);
        let must_erase = !unreachable_blocks(&ir, ir.regions(only_function(&ir))[0]).is_empty();
        let mut observer = NoDeadBlocks { must_erase };
        passes::configure("canonicalize", &[]).unwrap().run(&mut ir, Some(&mut observer)).unwrap();
        prop_assert!(!observer.must_erase);
    }
}
