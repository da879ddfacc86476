//! The page's views on the way down to LLVM, where blocks and their arguments come and go.

use toyground_core::playground::*;

const SOURCE: &str = "func.func private @first(%m: memref<2xindex>, %i: index) -> index {
  %x = memref.load %m[%i] : memref<2xindex>
  return %x : index
}
func.func @main() {
  %m = memref.alloca() : memref<2xindex>
  affine.for %i = 0 to 2 {
    affine.store %i, %m[%i] : memref<2xindex>
    %x = func.call @first(%m, %i) : (memref<2xindex>, index) -> index
    vector.print %x : index
  }
  return
}";

fn open(passes: &str) -> (Playground, Timeline) {
    let program = Program::new(SOURCE, Language::Mlir, parse_pipeline(passes).unwrap());
    let mut playground = Playground::default();
    let Response::Compiled(compiled) = playground.answer(Request::Compile { program, bookmark: Bookmark::default() })
    else {
        panic!("no answer")
    };
    (playground, compiled.timeline.unwrap())
}

fn source(text: &str) -> Selection {
    let from = SOURCE.find(text).unwrap() as u32;
    Selection::Source(TextRange { from, to: from + 1 })
}

#[test]
fn every_step_has_its_views_whatever_is_selected() {
    let (mut playground, timeline) = open("lower-affine,convert-scf-to-cf,convert-to-llvm,llvm-optimize");
    for (stage, record) in timeline.stages.iter().enumerate().skip(2) {
        for step in (0..record.steps.min(24)).map(Some).chain([None]) {
            let position = || Position::new(stage, step);
            let print_options =
                PrintOptions { exact: step.is_some_and(|step| step % 2 == 0), ..PrintOptions::default() };
            let Response::Ir(view) =
                playground.answer(Request::Ir { position: position(), mode: IrMode::Changes, print_options })
            else {
                panic!("no listing")
            };
            assert!(view.step.iter().all(|step| !step.sentence.contains("%?")), "{:?}", view.step);
            let changed = view.lines.iter().find(|line| line.change == Change::Added).and_then(|line| line.op);
            for selection in
                [source("%m:"), source("%i = 0"), source("memref.load")].into_iter().chain(changed.map(Selection::Op))
            {
                playground.answer(Request::Contents { position: position(), selection });
                let selection = Some(selection);
                let request =
                    Request::Graph { position: position(), selection, options: Default::default(), print_options };
                let Response::Graph(graph) = playground.answer(request) else { panic!("no graph") };
                assert!(graph.nodes.iter().all(|node| !node.title.contains("%?")));
            }
            playground.answer(Request::Iterations {
                position: position(),
                selection: None,
                playhead: Default::default(),
                print_options,
            });
        }
    }
}

#[test]
fn a_text_stage_leads_back_to_the_source() {
    let (mut playground, timeline) = open("lower-affine,convert-scf-to-cf,convert-to-llvm");
    let stages: Vec<_> = timeline.text_stages.iter().map(|stage| (stage.kind, stage.from)).collect();
    assert_eq!(stages, [(TextKind::Llvm, 3), (TextKind::Wasm, 1)]);
    for ((kind, from), instruction) in stages.into_iter().zip(["load i64", "i64.load"]) {
        let Response::Text(view) = playground.answer(Request::Text(kind)) else { panic!("no text") };
        let selection = view.lines.iter().find(|line| line.text.contains(instruction)).unwrap().op.map(Selection::Op);
        let request =
            Request::Inspect { position: Position::new(from, None), selection, print_options: PrintOptions::default() };
        let Response::Inspection(inspection) = playground.answer(request) else { panic!("no inspection") };
        assert!(SOURCE[inspection.source[0].from as usize..].starts_with("%x = memref.load"), "{kind:?}");
    }
    assert!(open("lower-affine").1.text_stages.iter().all(|stage| stage.kind == TextKind::Wasm));
}
