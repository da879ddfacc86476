//! The Iterations view and the cache model, against accesses and misses that are worked out apart from them.

mod compiling;

mod page;

use toyground_core::driver::Source;
use toyground_core::playground::*;

const PRODUCT: &str = "def main() {
  var a = range(7, 5);
  var b = range(5, 11);
  var c = a @ b;
  print(sum(c));
}";
const TO_LINALG: &str = "toy-shape-inference,toy-to-linalg";

struct Page {
    playground: Playground,
    selection: Option<Selection>,
    playhead: Playhead,
}

impl Page {
    fn open(source: &str, passes: &str) -> Page {
        let playground = compiling::compiled(source, passes);
        Page { playground, selection: None, playhead: Playhead::default() }
    }

    fn tiled_product(options: &str) -> Page {
        Page::open(PRODUCT, &format!("{TO_LINALG},linalg-tile{{{options}"))
    }

    /// The view of the last stage.
    fn at(&mut self, iteration: usize) -> IterationsView {
        self.playhead.iteration = iteration;
        let (position, print_options) = (Position::new(usize::MAX, None), PrintOptions::default());
        match self.playground.answer(Request::Iterations {
            position,
            selection: self.selection,
            playhead: self.playhead,
            print_options,
        }) {
            Response::Iterations(view) => view,
            other => panic!("{other:?}"),
        }
    }

    fn traffic(&mut self, size: u32, line: u32, ways: u32) -> [u64; 4] {
        self.playhead.cache = CacheShape::new(size, line, ways).unwrap();
        let Traffic { loads, stores, hits, misses, .. } = self.at(0).traffic.last().unwrap().traffic;
        [loads, stores, hits, misses]
    }
}

fn main_of(body: &str) -> Page {
    Page::open(&format!("func.func @main() {{\n{body}\nreturn\n}}"), "")
}

fn corners(areas: &[Area]) -> Vec<[usize; 2]> {
    areas.iter().map(|area| [area.top as usize, area.left as usize]).collect()
}

#[test]
fn a_tiled_product_touches_what_six_plain_loops_touch() {
    let tiles = |extent: usize, size: usize| (0..extent).step_by(size).map(move |at| at..extent.min(at + size));
    let mut expected = Vec::new();
    for (rows, columns) in tiles(7, 2).flat_map(|rows| tiles(11, 4).map(move |columns| (rows.clone(), columns))) {
        for terms in tiles(5, 3) {
            for (i, j) in rows.clone().flat_map(|i| columns.clone().map(move |j| (i, j))) {
                expected.extend(terms.clone().map(|k| ([i, j, k], [rows.start, columns.start, terms.start])));
            }
        }
    }
    for lowering in ["", ",convert-linalg-to-loops", ",convert-linalg-to-affine-loops"] {
        let mut page = Page::tiled_product(&format!("tile-sizes=2,4,3}}{lowering}"));
        assert_eq!(page.at(0).iteration_count, expected.len());
        for (iteration, &([i, j, k], origin)) in expected.iter().enumerate() {
            let view = page.at(iteration);
            let [a, b, c] = [0, 1, 2].map(|buffer| &view.buffers[buffer].slices[0]);
            let touched = [&a.reads, &b.reads, &c.reads, &c.writes].map(|areas| corners(areas));
            assert_eq!(touched, [[[i, k]], [[k, j]], [[i, j]], [[i, j]]], "{lowering}");
            assert_eq!(corners(&c.subviews), [[origin[0], origin[1]]]);
            let sums: Vec<_> = view.ivs.iter().map(|iv| iv.split_once(" = ").unwrap().1).collect();
            assert_eq!(
                sums,
                [0, 1, 2].map(|dim| format!("{} + {}", origin[dim], [i, j, k][dim] - origin[dim])),
                "{lowering}"
            );
        }
    }
}

#[test]
fn a_partial_tile_shows_its_formula_its_borders_and_what_is_done() {
    let view = Page::tiled_product("tile-sizes=2,4,3}").at(194);
    assert_eq!(view.ivs, ["i = 2 + 0", "j = 8 + 1", "k = 0 + 1"]);
    let c = &view.buffers[2];
    assert_eq!(c.subviews, ["subview [2, 8] size [2, 3]\nmin(2, 7 − 2) = 2\nmin(4, 11 − 8) = 3, a partial tile"]);
    assert_eq!((&c.row_borders[..], &c.column_borders[..]), (&[2.0, 4.0, 6.0][..], &[4.0, 8.0][..]));
    assert_eq!(c.slices[0].done.iter().map(|run| run.width).collect::<Vec<_>>(), [11.0, 11.0, 8.0, 8.0]);
    assert_eq!(view.next_tile, Some(190 + 2 * 3 * 3));
}

#[test]
fn a_cell_lists_the_iterations_that_touch_it() {
    let mut page = Page::open(PRODUCT, TO_LINALG);
    page.playhead.cell = Some(CellId { buffer: 1, number: 2 * 11 + 3 });
    let history = page.at(0).cell.unwrap();
    assert_eq!((history.title.as_str(), history.visit_count), ("b[2, 3]", 7));
    let iterations: Vec<_> = history.visits.iter().map(|visit| visit.iteration).collect();
    assert_eq!(iterations, (0..7).map(|i| (i * 11 + 3) * 5 + 2).collect::<Vec<_>>());
    page.playhead.cell = Some(CellId { buffer: 1, number: usize::MAX });
    assert_eq!(page.at(usize::MAX).cell, None);
}

#[test]
fn the_nest_follows_the_selection() {
    let mut page = Page::tiled_product("tile-sizes=2,4,3}");
    for (text, line) in [("range(5", "line 3"), ("@", "line 4: linalg.matmul"), ("sum", "line 5")] {
        let from = PRODUCT.find(text).unwrap() as u32;
        page.selection = Some(Selection::Source(TextRange { from, to: from + 1 }));
        let view = page.at(0);
        assert!(view.nests[view.nest].label.starts_with(line), "{text}: {:?}", view.nests[view.nest]);
    }
}

#[test]
fn misses_match_those_worked_out_by_hand() {
    let sweep = |element: &str, subscripts: &str| {
        main_of(&format!(
            "%m = memref.alloc() : memref<8x8x{element}>
             affine.for %i = 0 to 8 {{ affine.for %j = 0 to 8 {{
               %x = affine.load %m[{subscripts}] : memref<8x8x{element}>
             }} }}"
        ))
    };
    // By rows, only the first element of each line misses: one in 4 for f64, one in 8 for f32.
    assert_eq!(sweep("f64", "%i, %j").traffic(128, 32, 0), [64, 0, 48, 16]);
    assert_eq!(sweep("f32", "%i, %j").traffic(128, 32, 0), [64, 0, 56, 8]);
    // A column spans 8 lines. Four slots have lost each by the next column; eight keep them all.
    assert_eq!(sweep("f64", "%j, %i").traffic(128, 32, 0), [64, 0, 0, 64]);
    assert_eq!(sweep("f64", "%j, %i").traffic(256, 32, 0), [64, 0, 48, 16]);
    // Those lines are all even or all odd, so mapped directly they compete for four of the eight slots.
    assert_eq!(sweep("f64", "%j, %i").traffic(256, 32, 1), [64, 0, 0, 64]);
}

#[test]
fn each_buffer_starts_on_a_line_of_its_own() {
    let mut page = main_of(
        "%a = memref.alloc() : memref<1xf32>
         %b = memref.alloc() : memref<1xf32>
         affine.for %i = 0 to 3 {
           %x = affine.load %a[0] : memref<1xf32>
           affine.store %x, %b[0] : memref<1xf32>
         }",
    );
    assert_eq!(page.traffic(64, 32, 1), [3, 3, 4, 2]);
    assert_eq!(page.traffic(32, 32, 1), [3, 3, 0, 6]);
}

#[test]
fn a_vector_access_is_one_access_of_several_cells() {
    let mut page = main_of(
        "%m = memref.alloc() : memref<10xf64>
         %pad = arith.constant 0.0 : f64
         affine.for %i = 0 to 10 step 6 { %v = vector.transfer_read %m[%i], %pad : memref<10xf64>, vector<6xf64> }",
    );
    // Elements 0 to 5 lie in lines 0 and 1, and elements 6 to 9 in lines 1 and 2.
    assert_eq!(page.traffic(128, 32, 0), [2, 0, 1, 3]);
    let buffer = &page.at(1).buffers[0];
    assert_eq!(buffer.accesses, ["read 4 cells from [6]: miss"]);
    assert_eq!(corners(&buffer.slices[0].reads), [[0, 6], [0, 7], [0, 8], [0, 9]]);
}

#[test]
fn a_broadcast_reads_one_cell() {
    let mut page = main_of(
        "%m = memref.alloc() : memref<2xf64>
         %pad = arith.constant 0.0 : f64
         affine.for %i = 0 to 2 {
           %v = vector.transfer_read %m[%i], %pad {in_bounds = [true], permutation_map = affine_map<(d0) -> (0)>}
             : memref<2xf64>, vector<4xf64>
         }",
    );
    assert_eq!(page.at(1).buffers[0].accesses, ["read [1]: hit"]);
}

#[test]
fn every_rewrite_of_every_stage_has_a_view_of_the_selected_product() {
    let passes = format!("{TO_LINALG},linalg-tile{{tile-sizes=2,4,3}},convert-linalg-to-loops,canonicalize");
    let mut page = Page::open(PRODUCT, &passes);
    let from = PRODUCT.find('@').unwrap() as u32;
    let selection = Some(Selection::Source(TextRange { from, to: from + 1 }));
    for (stage, step) in (0..7).flat_map(|stage| [None, Some(0), Some(3)].map(|step| (stage, step))) {
        let (position, playhead) = (Position::new(stage, step), Playhead::default());
        let request = Request::Iterations { position, selection, playhead, print_options: PrintOptions::default() };
        let Response::Iterations(view) = page.playground.answer(request) else { panic!("no view at {stage}") };
        // Midway through the first lowering, the product may not be a nest yet.
        assert!(view.iteration_count == 7 * 11 * 5 || stage == 3 && step.is_some(), "{stage} {step:?}: {view:?}");
    }
}

#[test]
fn the_command_counts_what_the_page_counts() {
    let mut module = Source::new("product.toy", PRODUCT, Language::Toy).load().ok().unwrap();
    for pass in parse_pipeline(&format!("{TO_LINALG},linalg-tile{{tile-sizes=2,4,3}}")).unwrap() {
        assert!(module.apply(&pass).is_ok());
    }
    let view = Page::tiled_product("tile-sizes=2,4,3}").at(0);
    assert_eq!(view.traffic[1].traffic, module.measure(CacheShape::default()).2);
    assert_eq!(view.traffic[0].stage, "toy-to-linalg");
}

#[test]
fn high_ranks_show_as_slices_and_large_buffers_scale_down() {
    let view = Page::open("def main() { print(sum(range(6, 2, 100))); }", TO_LINALG).at(3 * 200 + 199);
    let buffer = &view.buffers[0];
    assert_eq!((buffer.rows, buffer.columns, buffer.scale), (2, 34, [1, 3]));
    assert_eq!((buffer.slices.len(), buffer.slices[0].label.as_str()), (1, "[3, :, :]"));
    assert_eq!(corners(&buffer.slices[0].reads), [[1, 33]]);
}

#[test]
fn a_long_run_is_recorded_in_part_and_says_so() {
    let view = main_of("affine.for %i = 0 to 300500 { }").at(usize::MAX);
    assert_eq!((view.iteration_count, &view.ivs[..]), (300_000, &["i = 299999".to_string()][..]));
    assert!(view.notes[0].contains("limit after 300000 of 300500"), "{:?}", view.notes);
}

#[test]
fn a_trap_keeps_the_iterations_before_it() {
    let view = main_of(
        "%m = memref.alloc() : memref<3xf64>
         affine.for %i = 0 to 9 { %x = affine.load %m[%i] : memref<3xf64> }",
    )
    .at(2);
    assert!(view.notes[0].contains("out of bounds") && view.traffic[0].stopped_early);
    assert_eq!((view.iteration_count, view.traffic[0].traffic.loads), (4, 3));
}

#[test]
fn a_temporary_of_each_iteration_keeps_one_grid_and_outer_accesses_count_too() {
    let mut page = main_of(
        "%one = arith.constant 1.0 : f64
         affine.for %i = 0 to 20 {
           %t = memref.alloc() : memref<2xf64>
           affine.for %j = 0 to 2 { affine.store %one, %t[%j] : memref<2xf64> }
           %x = affine.load %t[1] : memref<2xf64>
           memref.dealloc %t : memref<2xf64>
         }",
    );
    let view = page.at(5);
    assert_eq!((view.iteration_count, view.buffers.len(), &view.ivs[..]), (60, 1, &["i = 1".to_string()][..]));
}

#[test]
fn a_grid_holds_the_numbers_of_its_iteration() {
    let mut page =
        page::Page::open("def main() { var a = range(2, 2); print(a @ a); }", "toy-shape-inference,toy-to-linalg");
    let nest = page.iterations(0, 0).nests.iter().find(|nest| nest.label.contains("matmul")).unwrap().index;
    let mut numbers = |iteration| {
        let buffers = page.iterations(nest, iteration).buffers;
        buffers.iter().map(|buffer| buffer.slices[0].numbers.join(" ")).collect::<Vec<_>>()
    };
    assert_eq!(numbers(0), ["0 1 2 3", "0 0 0 0"]);
    assert_eq!(numbers(1), ["0 1 2 3", "2 0 0 0"]);
    assert_eq!(numbers(7), ["0 1 2 3", "2 3 6 11"]);
}
