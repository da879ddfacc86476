//! The Dependences view: its picture must agree with its list, with the refusal and with the controls.

mod page;

use page::Page;
use toyground_core::playground::*;

const TIME_STENCIL: &str = include_str!("programs/time-stencil.mlir");
const TWO_NESTS: &str = include_str!("programs/two-nests.mlir");

fn axes(space: &IterationSpace) -> [&str; 2] {
    [&space.rows[0], &space.columns[0]]
}

/// How far each arrow leads down and to the right, once each.
fn strides(space: &IterationSpace, are_broken: bool) -> Vec<[isize; 2]> {
    let stride =
        |from: usize, to: usize| [0, 1].map(|axis| space.dots[to][axis] as isize - space.dots[from][axis] as isize);
    let arrows = space.arrows.iter().filter(|arrow| arrow.2 == are_broken);
    let mut strides: Vec<_> = arrows.map(|&(from, to, _)| stride(from, to)).collect();
    strides.sort_unstable();
    strides.dedup();
    strides
}

/// An arrow is broken just if it leads to a lower number, and none leads back in the program's own order.
fn assert_arrows_follow_the_numbers(space: &IterationSpace) {
    for &(from, to, is_broken) in &space.arrows {
        let [from, to] = [space.dots[from], space.dots[to]];
        assert_eq!(is_broken, to[2] < from[2], "{from:?} to {to:?} in {space:?}");
        assert!(from[..2] < to[..2], "{from:?} to {to:?} in {space:?}");
    }
}

/// A nest of three loops, which reads the cell that was written at this distance.
fn cube(distance: [i64; 3], size: i64) -> String {
    let [t, i, j] = distance.map(|along| 20 - along);
    format!(
        "func.func @main() {{
           %A = memref.alloc() : memref<26x54x26xi32>
           affine.for %t = 0 to 4 {{ affine.for %i = 0 to {size} {{ affine.for %j = 0 to 4 {{
             %x = affine.load %A[%t + {t}, %i + {i}, %j + {j}] : memref<26x54x26xi32>
             affine.store %x, %A[%t + 20, %i + 20, %j + 20] : memref<26x54x26xi32>
           }} }} }}
           return
         }}"
    )
}

#[test]
fn a_stencil_in_time_is_cut_along_its_time_loop() {
    let space = Page::open(TIME_STENCIL, "").dependences(None).space;
    assert_eq!((axes(&space), space.dots.len()), (["%t", "%i"], 8));
    assert!(space.caption.contains("`%j` = 1"), "{}", space.caption);
    assert_eq!(strides(&space, false), [[0, 1], [1, -1], [1, 0]]);
    assert_arrows_follow_the_numbers(&space);
}

#[test]
fn a_refused_tiling_is_drawn_in_the_loops_that_its_message_is_about() {
    let mut page = Page::open(TIME_STENCIL, "affine-loop-tile{tile-size=2}");
    let message = &page.timeline.stages[1].hazards[0].message;
    assert!(message.contains("(1, -1, 0)"), "{message}");
    let space = page.dependences(None).space;
    assert_eq!((axes(&space), strides(&space, true)), (["%t", "%i"], vec![[1, -1]]));
    assert_eq!(space.groups, [[0, 0, 1, 1], [0, 2, 1, 3]]);
    assert_arrows_follow_the_numbers(&space);
}

#[test]
fn every_refusal_in_three_loops_shows_a_broken_arrow_that_leads_back() {
    let mut refusals = 0;
    for distance in (0..27).map(|code| [code / 9 - 1, code / 3 % 3 - 1, code % 3 - 1]).filter(|it| *it > [0; 3]) {
        for passes in ["", "affine-loop-tile{tile-size=2}", "affine-loop-interchange{permutation=2,1,0}"] {
            let mut page = Page::open(&cube(distance, 4), passes);
            let space = page.dependences(None).space;
            assert!(!space.arrows.is_empty(), "{distance:?} {passes}");
            if page.timeline.stages.last().unwrap().status != StageStatus::Changed {
                assert_arrows_follow_the_numbers(&space);
            }
            let is_refused = !page.timeline.stages.last().unwrap().hazards.is_empty();
            assert_eq!(space.arrows.iter().any(|arrow| arrow.2), is_refused, "{distance:?} {passes}");
            refusals += usize::from(is_refused);
        }
    }
    // Six distances have a negative part, and five of those become negative when read backwards.
    assert_eq!(refusals, 6 + 5);
}

#[test]
fn a_dependence_longer_than_the_picture_keeps_both_its_ends() {
    let space = Page::open(&cube([1, -15, 0], 18), "affine-loop-interchange").dependences(None).space;
    assert!(space.arrows.iter().any(|arrow| arrow.2) && space.caption.contains("a part of"), "{space:?}");
    assert_arrows_follow_the_numbers(&space);
}

#[test]
fn the_controls_name_the_loops_of_the_nest_on_show() {
    for passes in ["affine-loop-interchange", "affine-loop-tile{tile-size=2}", "affine-loop-tile{tile-sizes=1,2}"] {
        let mut page = Page::open(TWO_NESTS, passes);
        assert_eq!(page.ir().wording.loop_names, ["t", "x"], "{passes}");
        let view = page.dependences(None);
        assert_eq!(view.loop_names, ["t", "x"], "{passes}");
        assert_eq!(page.dependences(Some(view.choices.len() - 2)).loop_names, ["r", "c"], "{passes}");
    }
}

#[test]
fn a_nest_that_is_too_large_to_analyze_is_not_called_independent() {
    let stores = "affine.store %i, %m[%i] : memref<4xindex>\n".repeat(150);
    let source = format!("func.func @f(%m: memref<4xindex>) {{ affine.for %i = 0 to 4 {{ {stores} }} return }}");
    let view = Page::open(&source, "").dependences(None);
    assert!(view.is_too_large && view.dependences.is_empty());
}

#[test]
fn a_loop_that_carries_a_value_is_not_called_independent() {
    let source = "func.func @f(%one: f32) {
      affine.for %i = 0 to 4 {
        %r:2 = affine.for %j = 0 to 8 step 2 iter_args(%sum = %one, %same = %one) -> (f32, f32) {
          %next = arith.addf %sum, %same : f32
          affine.yield %next, %same : f32, f32
        }
      }
      return
    }";
    let view = Page::open(source, "").dependences(None);
    let rows = Vec::from_iter(view.dependences.iter().map(|it| [&it.source, &it.sink, &it.distance, &it.direction]));
    assert_eq!(rows, [["affine.yield %next", "%sum", "(0, 2)", "(=, <)"]]);
}

#[test]
fn a_tiled_nest_is_drawn_across_its_tiles() {
    let space = Page::open(TIME_STENCIL, "affine-loop-tile{tile-sizes=1,2,2}").dependences(None).space;
    assert_eq!((axes(&space), space.dots.len()), (["%t", "%i"], 8));
    assert_arrows_follow_the_numbers(&space);
}

#[test]
fn a_forced_change_says_which_loops_its_distances_are_of() {
    let view = Page::open(TWO_NESTS, "affine-loop-interchange{force}").dependences(None);
    assert!(view.notes[0].contains("before the change") && view.dependences[0].distance == "(1, -1)");
}
