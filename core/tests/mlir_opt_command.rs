//! "Copy as mlir-opt command", run under real MLIR where that is installed.

#[expect(dead_code, reason = "each test uses its own part of this module")]
mod real_mlir;

use toyground_core::driver::Source;
use toyground_core::playground::*;

const SOURCE: &str = "def main() {
  var a = range(7, 5);
  var flat<35> = transpose(a);
  print(a @ range(5, 11));
  print(flat);
}";

fn export(playground: &mut Playground, stage: usize, format: ExportFormat) -> String {
    match playground.answer(Request::Export { position: Position::new(stage, None), format }) {
        Response::Exported(exported) => exported.text,
        other => panic!("{other:?}"),
    }
}

/// The flags of the command, and what it is given on standard input.
fn parts(command: &str) -> (Vec<String>, &str) {
    let (line, input) = command[command.find("mlir-opt --").unwrap()..].split_once(" <<'EOF'\n").unwrap();
    (line.split(' ').skip(1).map(|flag| flag.replace('\'', "")).collect(), input.strip_suffix("EOF\n").unwrap())
}

fn loop_steps(text: &str) -> Vec<&str> {
    let steps = text.lines().filter_map(|line| line.split_once(" step %c")).map(|(_, step)| step);
    steps.map(|step| step.split(['_', ' ']).next().unwrap()).collect()
}

#[test]
fn the_command_of_every_stage_runs_and_tiling_gives_the_same_loops() {
    let pipeline =
        "toy-shape-inference,toy-to-linalg,linalg-tile{tile-sizes=2,4,3 interchange=1,2,0},convert-linalg-to-loops";
    let program = Program { source: SOURCE.into(), language: Language::Toy, passes: parse_pipeline(pipeline).unwrap() };
    let mut playground = Playground::default();
    playground.answer(Request::Compile { program, bookmark: Bookmark::default() });
    let expected = Source::new("test.toy", SOURCE, Language::Toy).load().unwrap().run();
    for stage in 0..6 {
        let command = export(&mut playground, stage, ExportFormat::MlirOptCommand);
        assert_eq!(command.contains("tile_sizes [2, 4, 3] interchange = [1, 2, 0]"), stage == 4);
        let (flags, input) = parts(&command);
        let Some(outcome) = real_mlir::tool("mlir-opt", &flags.iter().map(String::as_str).collect::<Vec<_>>(), input)
        else {
            continue;
        };
        let theirs = outcome.unwrap_or_else(|complaint| panic!("{complaint}\n{command}"));
        assert_eq!(loop_steps(&theirs), loop_steps(&export(&mut playground, stage, ExportFormat::MlirOpt)));
        let payload = match theirs.split_once("  module attributes {transform") {
            Some((payload, _)) => payload.replacen("module {\n  module {", "module {", 1),
            None => theirs,
        };
        assert_eq!(
            Source::new("theirs.mlir", &payload, Language::Mlir).load().unwrap().run(),
            expected,
            "at stage {stage}"
        );
    }
}
