//! Random graphs of blocks. Many have loops that can be entered midway.

use super::assert_runs_alike;
use crate::source::Language;
use crate::tests::{load, seeded};
use proptest::prelude::*;
use proptest::sample::Index;

/// Each block prints, stirs two numbers and swaps them. All of them end the run once a count has run out.
fn source(blocks: &[[Index; 2]]) -> String {
    let block = |(number, ways): (usize, &[Index; 2])| {
        let [first, second] = ways.map(|way| way.index(blocks.len()));
        format!(
            "^b{number}(%a{number}: i64, %b{number}: i64, %left{number}: i64):
               %name{number} = arith.constant {number} : i64
               vector.print %name{number} : i64
               %less{number} = arith.subi %left{number}, %one : i64
               %done{number} = arith.cmpi slt, %less{number}, %one : i64
               cf.cond_br %done{number}, ^end(%a{number} : i64), ^on{number}
             ^on{number}:
               %sum{number} = arith.addi %a{number}, %less{number} : i64
               %odd{number} = arith.trunci %sum{number} : i64 to i1
               cf.cond_br %odd{number}, ^b{first}(%b{number}, %a{number}, %less{number} : i64, i64, i64),
                 ^b{second}(%sum{number}, %a{number}, %less{number} : i64, i64, i64)\n"
        )
    };
    format!(
        "func.func @main() {{
           %one = arith.constant 1 : i64
           %turns = arith.constant 30 : i64
           cf.br ^b0(%one, %turns, %turns : i64, i64, i64)
         {}^end(%last: i64):
           vector.print %last : i64
           return
         }}",
        blocks.iter().enumerate().map(block).collect::<String>()
    )
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_graph_of_blocks_runs(blocks in prop::collection::vec(any::<[Index; 2]>(), 1..8)) {
        assert_runs_alike(&load(&source(&blocks), Language::Mlir));
    }
}
