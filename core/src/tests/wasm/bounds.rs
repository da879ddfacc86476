//! Loops and indices that often stray, so that a check which was wrongly proved away shows.

use super::assert_runs_alike;
use crate::backends::wasm::{self, WasmChecks};
use crate::formats::parse_pipeline;
use crate::interpret;
use crate::source::Language;
use crate::tests::mlir_programs::{joined, numbered_buffer};
use crate::tests::{load, seeded};
use proptest::prelude::*;
use proptest::sample::{Index, select};

const NUMBERS: [i64; 12] = [0, 1, 2, 3, 4, 5, 8, 12, -1, -2, i64::MAX, i64::MIN];
const OPS: [&str; 9] = ["addi", "addi", "subi", "muli", "minsi", "maxsi", "remsi", "floordivsi", "ceildivsi"];

/// Each line makes one more index from those so far. It is a loop's induction variable, or an op's result.
fn source(lines: &[(Option<&str>, [Index; 3])], access: usize, picks: [Index; 3]) -> String {
    let (mut text, memref) = numbered_buffer(0, &[12], access % 2 == 1);
    text += &joined(
        NUMBERS.iter().enumerate().map(|(at, number)| format!("%x{at} = arith.constant {number} : index\n")),
        "",
    );
    let (mut count, mut depth) = (NUMBERS.len(), 0);
    // Half of the picks go to what was computed.
    let pick = |index: Index, count: usize| match index.index(2 * count).checked_sub(count) {
        Some(back) if count > NUMBERS.len() => count - 1 - back % (count - NUMBERS.len()),
        _ => index.index(2 * count) % NUMBERS.len(),
    };
    for (op, operands) in lines {
        let [a, b, c] = operands.map(|index| pick(index, count));
        text += &match op {
            Some(op) => format!("%x{count} = arith.{op} %x{a}, %x{b} : index\n"),
            None => format!(
                "scf.for %x{count} = %x{a} to %x{b} step %x{} {{\nvector.print %x{count} : index\n",
                [1, 1, 2, 3, 10, c][c % 6]
            ),
        };
        (count, depth) = (count + 1, depth + usize::from(op.is_none()));
    }
    let ([a, b, c], last) = (picks.map(|index| pick(index, count)), count - 1);
    let part = "memref<?xi64, strided<[?], offset: ?>>";
    text += &match access / 2 {
        0 => format!("%r = memref.load %m0[%x{last}] : {memref}\nvector.print %r : i64"),
        1 => format!(
            "%pad = arith.constant -7 : i64
             %r = vector.transfer_read %m0[%x{last}], %pad : {memref}, vector<3xi64>\nvector.print %r : vector<3xi64>"
        ),
        _ => format!(
            "%part = memref.subview %m0[%x{a}] [%x{b}] [%x{}] : {memref} to {part}
             %r = memref.load %part[%x{last}] : {part}\nvector.print %r : i64",
            [1, 1, 8, c][c % 4]
        ),
    };
    format!("func.func @main() {{\n{text}\n{}\nreturn\n}}", "}".repeat(depth))
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn an_access_traps_just_where_it_does_in_the_interpreter(
        lines in prop::collection::vec((prop::option::weighted(0.6, select(&OPS[..])), any::<[Index; 3]>()), 1..6),
        access in 0..6_usize,
        picks: [Index; 3],
    ) {
        let ir = load(&source(&lines, access, picks), Language::Mlir);
        // A window that reaches past all indices is named by its wrapped end.
        let is_comparable = |message: &str| !message.contains("steps") && message.matches(char::is_numeric).count() < 19;
        if interpret::run(&ir, 2_000, None).trap.is_none_or(|trap| is_comparable(&trap.message)) {
            assert_runs_alike(&ir);
        } else if interpret::run(&ir, 2_000, None).trap.is_some_and(|trap| !trap.message.contains("steps")) {
            let trap = super::run_repeatedly(&wasm::compile(&ir, WasmChecks::Fast).unwrap(), 1).1;
            prop_assert_eq!(trap.map(|trap| trap.span), interpret::run(&ir, 2_000, None).trap.map(|trap| trap.span));
        }
    }
}

#[test]
fn a_schedule_has_simd_loops_and_no_bounds_check() {
    for size in [64, 50] {
        let mut ir = load(&format!("def main() {{ var a = range({size}, {size}); print(a @ a); }}"), Language::Toy);
        let pipeline =
            "toy-shape-inference,toy-to-linalg,linalg-tile{tile-sizes=16,16,16},linalg-vectorize{vector-size=2}";
        for entry in parse_pipeline(pipeline).unwrap() {
            entry.configure().unwrap().run(&mut ir, None).unwrap();
        }
        let lines = wasm::compile(&ir, WasmChecks::Fast).unwrap().text();
        let count = |word: &str| lines.iter().filter(|line| line.text.contains(word)).count();
        assert_eq!((count("bounds"), count("f64x2.mul"), count("br_table")), (0, 1, 0));
        // Only the last tile's tail is left to scalar code.
        assert_eq!(count("f64.store") > 0, size == 50);
    }
}
