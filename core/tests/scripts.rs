//! A transform script as the page shows it: its lines, its handles and its fusions.

mod page;

use page::Page;
use toyground_core::playground::*;

const PRODUCT: &str = "def main() {\n  var a = range(6, 5);\n  print(a @ transpose(a) + 1);\n}\n";
const SCHEDULED: &str = "toy-shape-inference,toy-to-linalg,transform-interpreter";
const TILED: &str = "%matmul = transform.structured.match ops{[\"linalg.matmul\"]} in %root : (ANY) -> ANY
%tile, %loops:2 = transform.structured.tile_using_for %matmul tile_sizes [4, 2] : (ANY) -> (ANY, ANY, ANY)";

/// The lines start on line 7.
fn scheduled(lines: &str) -> Page {
    let head =
        "module attributes {transform.with_named_sequence} {\ntransform.named_sequence @__transform_main(%root: ANY) {";
    let source = format!("{PRODUCT}{head}\n{lines}\ntransform.yield\n}}\n}}\n").replace("ANY", "!transform.any_op");
    let mut page = Page::open(&source, SCHEDULED);
    page.position = Position::new(page.timeline.stages.len() - 1, None);
    page
}

fn go_to_line(page: &mut Page, number: u32) {
    let lines = &page.timeline.stages[page.position.stage].lines;
    page.position.step = Some(lines.iter().find(|line| line.number == number).unwrap().step);
}

fn lit_ops(page: &mut Page) -> Vec<String> {
    let ops = page.inspection().ops;
    let lines = page.ir_in(IrMode::Plain).lines.into_iter();
    lines.filter(|line| line.op.is_some_and(|op| ops.contains(&op))).filter_map(|line| line.op_name).collect()
}

#[test]
fn a_handle_lights_its_ops_until_it_is_consumed() {
    let mut page = scheduled(TILED);
    go_to_line(&mut page, 7);
    let marked = page.ir().lines.into_iter().filter(|line| line.change == Change::Touched);
    assert_eq!(marked.filter_map(|line| line.op_name).collect::<Vec<_>>(), ["linalg.matmul"]);
    assert_eq!(lit_ops(page.select("%matmul")), ["linalg.matmul"]);
    assert!(page.ir().lines.iter().all(|line| !line.text.contains("transform.")));

    go_to_line(&mut page, 8);
    assert_eq!(lit_ops(&mut page), [""; 0]);
    let handles: Vec<_> = page.ir().handles.into_iter().map(|handle| handle.sentence).collect();
    assert_eq!(
        handles,
        [
            "`%matmul` was consumed on line 8. It held 1 `linalg.matmul`.",
            "`%tile` holds 1 `linalg.matmul`.",
            "`%loops#0` holds 1 `scf.for`.",
            "`%loops#1` holds 1 `scf.for`.",
        ]
    );
}

#[test]
fn a_line_shows_all_that_its_rewrites_did() {
    let mut page = scheduled(&format!("{TILED}\ntransform.loop.unroll %loops#1 {{factor = 3}} : ANY"));
    go_to_line(&mut page, 9);
    let view = page.ir();
    assert_eq!(
        view.step.unwrap().sentence,
        "The loop over `%j` now does 3 iterations at a time. That is one of its 2 rewrites. `%loops#1` is consumed."
    );
    assert_eq!(
        view.lines.iter().filter(|line| line.change != Change::Removed && line.text.contains("linalg.matmul")).count(),
        3
    );
    assert!(view.lines.iter().any(|line| line.change == Change::Removed && line.text.contains("scf.for")));
}

#[test]
fn the_steps_before_a_failure_stay() {
    let mut page = scheduled(&format!("{TILED}\ntransform.print %matmul : ANY"));
    let stage = &page.timeline.stages[page.position.stage];
    assert_eq!((stage.status, stage.lines.len()), (StageStatus::Failed, 3));
    assert_eq!((page.problems[0].line, page.problems[0].notes[0].line), (9, 8));
    go_to_line(&mut page, 8);
    assert!(page.ir().lines.iter().any(|line| line.change == Change::Added && line.text.contains("scf.for")));
}

#[test]
fn a_handle_follows_a_loop_that_a_pattern_replaces() {
    let source = "func.func @f(%n: index, %x: f32) -> f32 {
      %c1 = arith.constant 1 : index
      %r:2 = scf.for %i = %c1 to %n step %c1 iter_args(%a = %x, %b = %x) -> (f32, f32) {
        %sum = arith.addf %a, %b : f32
        scf.yield %sum, %b : f32, f32
      }
      return %r#0 : f32
    }
    module attributes {transform.with_named_sequence} {
      transform.named_sequence @__transform_main(%root: ANY) {
        %loop = transform.structured.match interface{LoopLikeInterface} in %root : (ANY) -> ANY
        %f = transform.get_parent_op %loop : (ANY) -> ANY
        transform.apply_patterns to %f { transform.apply_patterns.canonicalization } : ANY
        transform.yield
      }
    }";
    let mut page = Page::open(&source.replace("ANY", "!transform.any_op"), "transform-interpreter");
    page.position = Position::new(1, None);
    assert!(page.steps().iter().any(|step| step.name == "DropCarriedValues"));
    assert_eq!(lit_ops(page.select("%loop")), ["scf.for"]);
}

#[test]
fn fusion_tells_each_slice_and_what_is_computed_twice() {
    let mut page = Page::open(include_str!("../../frontend/examples/fused-convolution.mlir"), "transform-interpreter");
    page.position = Position::new(1, None);
    let [fusion] = &page.iterations(0, 0).fusions[..] else { panic!() };
    let slices: Vec<_> = fusion.tiles.iter().map(|tile| &*tile.slice).collect();
    assert_eq!(slices, ["[0:6, 0:6]", "[0:6, 4:10]", "[4:10, 0:6]", "[4:10, 4:10]"]);
    assert_eq!(
        fusion.verdict,
        "36 of its 100 elements are computed more than once: 1.44 times the work that it did unfused."
    );
}

#[test]
fn every_view_of_every_step_of_the_examples_is_drawn() {
    let examples = [
        include_str!("../../frontend/examples/scheduled-product.mlir"),
        include_str!("../../frontend/examples/fused-layer.mlir"),
    ];
    for source in examples {
        let mut playground = Playground::default();
        let program = Program::new(source, Language::Mlir, parse_pipeline("transform-interpreter").unwrap());
        let Response::Compiled(compiled) =
            playground.answer(Request::Compile { program, bookmark: Bookmark::default() })
        else {
            panic!()
        };
        for step in 0..compiled.timeline.unwrap().stages[1].steps {
            let (position, print_options) = (Position::new(1, Some(step)), PrintOptions::default());
            let options = GraphOptions { marks_changes: true, ..GraphOptions::default() };
            let graph = Request::Graph { position: position.clone(), selection: None, options, print_options };
            assert!(!format!("{:?}", playground.answer(graph)).contains("transform."));
            for mode in [IrMode::Changes, IrMode::Plain, IrMode::SideBySide(None)] {
                let Response::Ir(view) =
                    playground.answer(Request::Ir { position: position.clone(), mode, print_options })
                else {
                    panic!()
                };
                assert!(!view.step.unwrap().sentence.contains("%?"));
            }
            assert!(matches!(playground.answer(Request::Loops { position, print_options }), Response::Loops(_)));
        }
    }
}

#[test]
fn a_script_that_no_pass_runs_says_so() {
    let page = Page::open(include_str!("../../frontend/examples/fused-layer.mlir"), "canonicalize");
    assert!(page.problems[0].message.starts_with("this script does not run"));
}
