//! "Copy as mlir-opt command", run under real MLIR where that is installed.

mod compiling;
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
    let (head, input) = command.split_once(" <<'EOF'\n").unwrap();
    let words = shlex::split(head).unwrap();
    assert_eq!(words[0], "mlir-opt");
    (words[1..].into(), input.strip_suffix("EOF\n").unwrap())
}

fn run_really(command: &str) -> Option<String> {
    let (flags, input) = parts(command);
    let outcome = real_mlir::tool("mlir-opt", &flags.iter().map(String::as_str).collect::<Vec<_>>(), input)?;
    Some(outcome.unwrap_or_else(|complaint| panic!("{complaint}\n{command}")))
}

/// The command of the last pass.
fn last_command(source: &str, pipeline: &str) -> String {
    let stage = parse_pipeline(pipeline).unwrap().len();
    export(&mut compiling::compiled(source, pipeline), stage, ExportFormat::MlirOptCommand)
}

fn loop_steps(text: &str) -> Vec<&str> {
    let steps = text.lines().filter_map(|line| line.split_once(" step %c")).map(|(_, step)| step);
    steps.map(|step| step.split(['_', ' ']).next().unwrap()).collect()
}

#[test]
fn the_command_of_every_stage_runs_and_tiling_gives_the_same_loops() {
    let pipeline =
        "toy-shape-inference,toy-to-linalg,linalg-tile{tile-sizes=2,4,3 interchange=1,2,0},convert-linalg-to-loops";
    let program = Program::new(SOURCE, Language::Toy, parse_pipeline(pipeline).unwrap());
    let mut playground = Playground::default();
    playground.answer(Request::Compile { program, bookmark: Bookmark::default() });
    let expected = Source::new("test.toy", SOURCE, Language::Toy).load().unwrap().run();
    for stage in 0..6 {
        let command = export(&mut playground, stage, ExportFormat::MlirOptCommand);
        assert_eq!(command.contains("tile_sizes [2, 4, 3] interchange = [1, 2, 0]"), stage == 4);
        let Some(theirs) = run_really(&command) else { continue };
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

const LOOPS: &str = "module { module { func.func @f(%a: memref<8x8xf32>, %b: memref<8x8xf32>) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      %x = affine.load %a[%i, %j] : memref<8x8xf32>
      affine.store %x, %b[%i, %j] : memref<8x8xf32>
    }
  }
  linalg.copy ins(%a : memref<8x8xf32>) outs(%b : memref<8x8xf32>)
  return
} } }";

const EMPTY_SCRIPT: &str = "module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) { transform.yield }
}";

#[test]
fn the_command_of_every_pass_runs_and_names_it_if_mlir_has_it() {
    let Response::Catalog(catalog) = Playground::default().answer(Request::Catalog) else { panic!() };
    let only_ours = "toy-shape-inference toy-to-affine toy-to-linalg toy-to-llvm linalg-tile linalg-vectorize \
        affine-loop-interchange lower-vector-transfers llvm-optimize apply-patterns liveness";
    for pass in catalog.passes {
        let has_force = pass.options.iter().any(|option| option.name == "force");
        for options in ["", "{force}"].into_iter().take(1 + usize::from(has_force)) {
            let script = if pass.name == "transform-interpreter" { EMPTY_SCRIPT } else { "" };
            let command = last_command(&format!("{LOOPS}\n{script}"), &format!("{}{options}", pass.name));
            let is_named = parts(&command).0.iter().any(|flag| flag.contains(&pass.name));
            assert_eq!(is_named, !only_ours.split(' ').any(|name| name == pass.name), "{command}");
            assert!(is_named || command.starts_with("# Real mlir-opt cannot") || pass.name == "linalg-tile");
            run_really(&command);
        }
    }
}

#[test]
fn a_loop_pass_does_in_mlir_what_it_does_here() {
    for (pass, sign) in [
        ("affine-loop-tile", "step 4"),
        ("affine-loop-tile{tile-sizes=2,8}", "step 2"),
        ("affine-loop-unroll", "step 4"),
        ("affine-super-vectorize", "vector<4xf32>"),
    ] {
        assert!(run_really(&last_command(LOOPS, pass)).is_none_or(|theirs| theirs.contains(sign)), "{pass}");
    }
    assert!(last_command(LOOPS, "affine-loop-tile{tile-sizes=2,0}").starts_with("# Real mlir-opt cannot"));
}

#[test]
fn no_text_of_a_link_reaches_the_shell() {
    for pipeline in ["canonicalize{max-iterations=';X;' max-iterations=1}", "cse{X}", "X", "X,cse"] {
        let command = last_command(LOOPS, pipeline);
        assert!(command.starts_with("# ") && !command.contains('X'), "{command}");
    }
}

#[test]
fn a_refusal_is_not_passed_off_as_that_of_mlir() {
    let command = last_command(include_str!("programs/two-nests.mlir"), "affine-loop-tile{tile-size=2}");
    assert!(command.starts_with("# Toyground has a remark"), "{command}");
}

#[test]
fn a_script_written_for_a_pipeline_runs_here_and_in_mlir() {
    const PRODUCT: &str = "def main() {\n  var a = range(6, 5);\n  print(a @ transpose(a) + 1);\n}\n";
    for rest in [
        "linalg-tile{tile-sizes=4,4,2 interchange=1,0}",
        "linalg-vectorize{vector-size=4}",
        "linalg-tile{tile-sizes=4,5},linalg-tile{tile-sizes=2},linalg-vectorize{vector-size=2}",
    ] {
        for lowering in ["toy-to-linalg", "toy-to-linalg{tensors}"] {
            let mut playground = Playground::default();
            let passes = parse_pipeline(&format!("toy-shape-inference,{lowering},{rest}")).unwrap();
            let request = Request::Compile {
                program: Program::new(PRODUCT, Language::Toy, passes),
                bookmark: Bookmark::default(),
            };
            let Response::Compiled(compiled) = playground.answer(request) else { panic!() };
            let AsScript { script, passes, .. } = compiled.timeline.unwrap().stages.pop().unwrap().as_script.unwrap();
            let program = Program::new(format!("{PRODUCT}{script}"), Language::Toy, passes);
            playground.answer(Request::Compile { program, bookmark: Bookmark::default() });
            let [before, after] = [1, 4].map(|stage| match playground.answer(Request::Run { stage }) {
                Response::Ran(run) => run.output,
                other => panic!("{other:?}"),
            });
            assert_eq!(before, after);

            let request = Request::Export { position: Position::new(4, None), format: ExportFormat::MlirOptCommand };
            let Response::Exported(command) = playground.answer(request) else { panic!() };
            let ours = playground.answer(Request::Ir {
                position: Position::new(4, None),
                mode: IrMode::Plain,
                print_options: PrintOptions::default(),
            });
            let Response::Ir(ours) = ours else { panic!() };
            let ours: String = ours.lines.into_iter().map(|line| line.text).collect();
            assert_eq!(ours.contains("vector.transfer_write"), rest.contains("vectorize"), "{script}");
            if let Some(real) = run_really(&command.text) {
                assert_eq!(real.contains("vector.transfer_write"), rest.contains("vectorize"), "{script}");
            }
        }
    }
}
