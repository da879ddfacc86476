//! What the views say when a run never starts, traps, or is given up.

mod page;

use page::Page;

/// A nest, a transfer and a value, all behind whatever stands for `FIRST`.
const PROGRAM: &str = "func.func @main() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1.0 : f64
  %m = memref.alloc() : memref<4xf64>
  FIRST
  affine.for %i = 0 to 4 { affine.store %one, %m[%i] : memref<4xf64> }
  %late = vector.transfer_read %m[%zero], %one : memref<4xf64>, vector<4xf64>
  vector.print %late : vector<4xf64>
  return
}";

/// A buffer costs a step for each element, so this passes the limit in 1,000 iterations.
const LONG_LOOP: &str = "affine.for %n = 0 to 6000000 {
    affine.store %one, %m[%n floordiv 300] : memref<4xf64>
    %scratch = memref.alloc() : memref<10000xf64>
    memref.dealloc %scratch : memref<10000xf64>
  }";

/// Of Iterations, Dependences, Lanes and the selection, on the code at the end.
fn notes(page: &mut Page) -> [String; 4] {
    let last_nest = page.dependences(None).choices.len() - 1;
    [
        page.iterations(last_nest, 0).notes.concat(),
        page.dependences(Some(last_nest)).notes.concat(),
        page.lanes().notes.concat(),
        page.select("%late").contents().note.unwrap(),
    ]
}

fn assert_all_say(page: &mut Page, wanted: &str) {
    for note in notes(page) {
        assert!(note.contains(wanted) && !note.contains("never"), "{note}");
    }
}

#[test]
fn code_behind_the_step_limit_is_not_called_unreached() {
    let mut page = Page::open(&PROGRAM.replace("FIRST", LONG_LOOP), "");
    assert_all_say(&mut page, "The interpreter gives up on line 7");
    let view = page.iterations(1, 0);
    assert!(view.nests[0].label.contains("at least") && view.nests[1].label == "line 10: 1 loop", "{:?}", view.nests);
    assert!(view.traffic[0].is_too_large);
}

#[test]
fn what_ran_before_the_limit_is_shown_and_counted_as_a_lower_bound() {
    let mut page = Page::open(&PROGRAM.replace("FIRST", LONG_LOOP), "");
    let view = page.iterations(0, usize::MAX);
    assert!(view.iteration_count > 900 && view.cell.unwrap().is_partial);
    assert_eq!(view.buffers[0].slices[0].done, []);
    let view = page.dependences(Some(0));
    assert!(view.space.dots.len() == 12 && view.notes[0].contains("up to there"), "{:?}", view.notes);
    let contents = page.select("%n =").contents();
    assert!(contents.note.unwrap().contains("of at least") && !contents.grids.is_empty());
}

#[test]
fn code_behind_the_memory_limit_is_not_called_unreached() {
    let mut page = Page::open(&PROGRAM.replace("FIRST", "%huge = memref.alloc() : memref<30000000xf64>"), "");
    assert_all_say(&mut page, "The interpreter gives up on line 5");
}

#[test]
fn code_behind_a_trap_names_the_trap() {
    let mut page = Page::open(&PROGRAM.replace("FIRST", "%x = affine.load %m[9] : memref<4xf64>"), "");
    assert_all_say(&mut page, "The program stops early, on line 5, before it comes to");
}

#[test]
fn code_that_a_whole_run_skips_is_still_called_unreached() {
    let source = format!("func.func @main() {{ return }}\n{}", PROGRAM.replace("main", "other").replace("FIRST", ""));
    for note in notes(&mut Page::open(&source, "")) {
        assert!(note.contains("never"), "{note}");
    }
}

#[test]
fn ir_with_nothing_to_run_is_no_error() {
    for (head, reason) in [("@kernel()", "There is no `main`"), ("@main(%n: index)", "`main` takes arguments")] {
        let mut page = Page::open(&PROGRAM.replace("@main()", head).replace("FIRST", ""), "affine-loop-tile");
        assert!(
            page.timeline.stages.iter().all(|stage| stage.cannot_run.as_ref().is_some_and(|it| it.starts_with(reason)))
        );
        assert_eq!((page.problems.len(), page.traffic().len()), (0, 0));
        for note in notes(&mut page) {
            assert!(note.starts_with(reason) && !note.contains("stops"), "{note}");
        }
    }
}

#[test]
fn a_ring_of_casts_in_a_dead_block_hangs_no_view() {
    let dead = "return\n^dead:\n%ring = memref.cast %ring : memref<4xf64> to memref<4xf64>
                affine.for %k = 0 to 4 { affine.store %one, %ring[%k] : memref<4xf64> }\ncf.br ^dead";
    let mut page = Page::open(&PROGRAM.replace("FIRST", "").replace("return", dead), "");
    assert_eq!(page.iterations(1, 0).notes, ["The program never reaches this nest."]);
    assert_eq!(page.select("%ring").inspection().subject.unwrap().use_count, 2);
}
