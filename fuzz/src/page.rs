//! Asks for the views that the page shows. None may panic.

use toyground_core::playground::*;

/// Looks at where the bookmark leads, at the last stage, and at a step of a pass in between.
pub fn visit(program: Program, bookmark: Bookmark) {
    let mut playground = Playground::default();
    let Program { source, language, td, .. } = program.clone();
    let middle = source.len() as u32 / 2;
    complete(&source, language, middle, true, &[]);
    playground.answer(Request::Explain { program: program.clone(), offset: middle });
    playground.answer(Request::Definitions { td });
    let Response::Compiled(compiled) = playground.answer(Request::Compile { program, bookmark }) else {
        panic!("a compilation has no answer");
    };
    let Some(timeline) = compiled.timeline else { return assert!(!compiled.problems.is_empty()) };
    let cursor = Selection::Source(TextRange { from: middle, to: middle });
    let selection = timeline.selection.unwrap_or(cursor);
    let stages = timeline.stages.len();
    let step = Position::new(middle as usize % stages, Some(middle as usize % 5));
    for position in [timeline.position, step, Position::new(stages - 1, None)] {
        let print_options = PrintOptions { exact: middle.is_multiple_of(2), ..PrintOptions::default() };
        requests(&position, selection, print_options).into_iter().for_each(|request| _ = playground.answer(request));
    }
    for kind in [TextKind::Llvm, TextKind::Wasm] {
        playground.answer(Request::Text(kind));
    }
}

fn requests(at: &Position, selected: Selection, print_options: PrintOptions) -> Vec<Request> {
    let selection = Some(selected);
    let wide_control_flow = GraphOptions { kind: GraphKind::ControlFlow, room: [1400, 400], ..GraphOptions::default() };
    let dominators = GraphOptions { kind: GraphKind::Dominators, ..GraphOptions::default() };
    vec![
        Request::Inspect { position: at.clone(), selection, print_options },
        Request::Run { stage: at.stage },
        Request::Dump { stage: at.stage },
        Request::Outline { position: at.clone() },
        Request::Export { position: at.clone(), format: ExportFormat::Function(None) },
        Request::Steps { position: at.clone(), print_options },
        Request::Ir { position: at.clone(), mode: IrMode::Changes, print_options },
        Request::Graph { position: at.clone(), selection, options: GraphOptions::default(), print_options },
        Request::Graph { position: at.clone(), selection, options: wide_control_flow, print_options },
        Request::Graph { position: at.clone(), selection, options: dominators, print_options },
        Request::Loops { position: at.clone(), print_options },
        Request::Iterations { position: at.clone(), selection, playhead: Playhead::default(), print_options },
        Request::Lanes { position: at.clone(), selection, playhead: LanePlayhead::default(), print_options },
        Request::Dependences { position: at.clone(), choice: None, print_options },
        Request::Contents { position: at.clone(), selection: selected },
        Request::Export { position: at.clone(), format: ExportFormat::Editable },
    ]
}
