//! Stepping through a run, as the page asks for it.

use super::tensor_programs::tensor_program;
use super::toy_programs::toy_program;
use super::{load, seeded};
use crate::interpret::Stepper;
use crate::playground::*;
use proptest::prelude::*;
use std::rc::Rc;

const END: RunGoal = RunGoal::Step(u64::MAX);

struct Run {
    playground: Playground,
    source: String,
    position: Position,
    stage_count: usize,
}

impl Run {
    /// At the last stage.
    fn of(source: &str, passes: &str) -> Run {
        let language = if source.contains("def main") { Language::Toy } else { Language::Mlir };
        let program = Program::new(source, language, parse_pipeline(passes).unwrap());
        let mut playground = Playground::default();
        let answer = playground.answer(Request::Compile { program, bookmark: Bookmark::default() });
        let Response::Compiled(Compiled { timeline: Some(timeline), .. }) = answer else { panic!("{answer:?}") };
        let stage_count = timeline.stages.len();
        Run { playground, source: source.into(), position: Position::new(stage_count - 1, None), stage_count }
    }

    fn go(&mut self, goal: RunGoal) -> RunStepView {
        let position = self.position.clone();
        let request = Request::RunStep { position, goal, selection: None, print_options: PrintOptions::default() };
        let Response::RunStep(view) = self.playground.answer(request) else { panic!("no step") };
        view
    }

    fn sentences(&mut self, steps: impl IntoIterator<Item = u64>) -> Vec<String> {
        steps.into_iter().map(|step| self.go(RunGoal::Step(step)).sentence.replace('`', "")).collect()
    }

    fn at(&self, text: &str) -> Selection {
        let from = self.source.find(text).unwrap() as u32 + 1;
        Selection::Source(TextRange { from, to: from })
    }

    /// The end must be that of a plain run, and a step the same whether it is reached from before or from after.
    fn check_both_ways(&mut self) {
        let steps = (0..).map(|index| 1 + index * index / 4);
        let mut forward = Vec::new();
        for step in steps {
            let view = self.go(RunGoal::Step(step));
            let is_last = view.length.is_some();
            forward.push(RunStepView { length: None, ..view });
            if is_last {
                break;
            }
        }
        for view in forward.iter().rev() {
            assert_eq!(RunStepView { length: None, ..self.go(RunGoal::Step(view.step)) }, *view, "{}", self.source);
        }
        let end = self.go(END);
        let Response::Ran(plain) = self.playground.answer(Request::Run { stage: self.position.stage }) else {
            panic!("no run")
        };
        assert!(plain.output.ends_with(&end.output) && (end.is_output_cut || plain.output == end.output));
        assert_eq!(end.is_trap, plain.trap.is_some());
    }
}

fn notes(view: &RunStepView) -> Vec<&str> {
    view.notes.iter().map(|note| note.text.as_str()).collect()
}

const SUM: &str = "func.func @main() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %three = arith.constant 3 : index
  %sum = scf.for %i = %zero to %three step %one iter_args(%acc = %three) -> index {
    %next = arith.addi %acc, %i : index
    scf.yield %next : index
  }
  %is_small = arith.cmpi slt, %sum, %one : index
  scf.if %is_small { vector.print %zero : index }
  vector.print %sum : index
  return
}";

#[test]
fn a_loop_carries_its_values() {
    let mut run = Run::of(SUM, "");
    let expected = [
        "scf.for enters a region, with %i = 0, %acc = 3 from %three.",
        "arith.addi gives %next = 4.",
        "scf.yield starts the next iteration of scf.for, with %i = 2, %acc = 4 from %next.",
        "scf.yield ends scf.for, with %sum = 6 from %next.",
        "scf.if enters no region.",
        "func.return ends the program.",
    ];
    assert_eq!(run.sentences([4, 7, 8, 10, 12, 99]), expected);
    assert_eq!(run.go(RunGoal::Out { from: 5 }).step, 10);
    // Nothing of the loop's body is left in scope.
    let view = run.go(RunGoal::Step(11));
    assert_eq!(notes(&view), ["%zero = 0", "%one = 1", "%three = 3", "%sum = 6", "%is_small = false"]);
    assert_eq!((view.output, run.go(RunGoal::Step(13)).output), (String::new(), "6\n".into()));
}

#[test]
fn the_selected_op_is_found_both_ways_or_said_not_to_run() {
    let mut run = Run::of(SUM, "");
    let of = run.at("arith.addi");
    let mut go = |goal| {
        let view = run.go(goal);
        (view.step, view.miss.unwrap_or_default())
    };
    assert_eq!(go(RunGoal::Next { from: 5, of }), (7, String::new()));
    assert_eq!(go(RunGoal::Previous { from: 14, of }), (9, String::new()));
    assert_eq!(go(RunGoal::Previous { from: 5, of }), (5, "The selected op has not run before this step.".into()));
    assert_eq!(go(RunGoal::Next { from: 9, of }), (9, "The selected op does not run again.".into()));
    let of = run.at("vector.print %zero");
    assert_eq!(run.go(RunGoal::Next { from: 2, of }).miss.unwrap(), "The selected op never runs.");
}

#[test]
fn a_branch_passes_the_arguments_of_the_way_that_it_takes() {
    let source = "func.func @main() {
      %no = arith.constant false
      %a = arith.constant 1 : i32
      %b = arith.constant 2 : i32
      cf.cond_br %no, ^end(%a : i32), ^end(%b : i32)
    ^end(%x: i32):
      return
    }";
    let view = Run::of(source, "").go(RunGoal::Step(4));
    assert_eq!(view.sentence, "`cf.cond_br` goes to `^end`, with `%x = 2` from `%b`.");
    assert_eq!(notes(&view)[3..], ["%x = 2", "%b -> %x = 2"]);
}

#[test]
fn a_trap_in_a_recursion_has_its_calls_and_the_values_of_the_innermost() {
    let source = "func.func @down(%n: i32) -> i32 {
      %one = arith.constant 1 : i32
      %q = arith.divsi %one, %n : i32
      %m = arith.subi %n, %one : i32
      %r = func.call @down(%m) : (i32) -> i32
      return %r : i32
    }
    func.func @main() {
      %start = arith.constant 20 : i32
      %end = func.call @down(%start) : (i32) -> i32
      return
    }";
    let mut run = Run::of(source, "");
    let view = run.go(END);
    assert!(view.is_trap && view.line.text.contains("arith.divsi"), "{view:?}");
    assert_eq!(notes(&view), ["%start = 20", "%n = 0", "%one = 1"]);
    assert_eq!((view.calls.len() + view.outer_calls, view.calls[0].line), (21, 5));
    assert_eq!(run.sentences([6]), ["func.call calls @down, with %n = 19 from %m."]);
    run.check_both_ways();
}

#[test]
fn a_tensor_keeps_its_note_once_its_last_user_has_taken_it() {
    let source =
        "def twice(x) { return x + x; }\ndef main() { var a = range(2, 2); print(twice(a)); print(range(9, 9)); }";
    let mut run = Run::of(source, "");
    let of = run.at("twice(a)");
    let view = run.go(RunGoal::Next { from: 1, of });
    assert_eq!(notes(&view)[..2], ["%a = [[0, 1], [2, 3]]", "%x = [[0, 1], [2, 3]]"]);
    assert!(notes(&run.go(END)).last().unwrap().ends_with("= 9x9 [[0, 1, 2, 3, 4, 5, 6, 7, 8], …"));
}

#[test]
fn an_op_without_a_line_lights_the_op_around_it() {
    let mut run = Run::of("def main() { var a = range(2, 2); print(a @ a); }", "toy-shape-inference,toy-to-linalg");
    let length = run.go(END).step;
    let views = (1..=length).map(|step| run.go(RunGoal::Step(step)));
    let products: Vec<_> = views.filter(|view| view.sentence.starts_with("`arith.mulf`")).collect();
    assert_eq!(products.iter().filter(|view| view.line.text.contains("linalg.matmul")).count(), 8);
}

#[test]
fn an_endless_run_keeps_few_checkpoints_and_little_output() {
    let source = "func.func @main() {
      %number = arith.constant 123456789 : i32
      cf.br ^again
    ^again:
      vector.print %number : i32
      cf.br ^again
    }";
    let mut stepper = Stepper::new(Rc::new(load(source, Language::Mlir)), 400_000).unwrap();
    stepper.seek(u64::MAX);
    assert!(stepper.ending_trap().unwrap().message.contains("limit of 400000 steps"));
    let (checkpoints, output_bytes, longest_stretch) = stepper.footprint();
    assert!(checkpoints <= 32 && output_bytes < 300_000 && longest_stretch < stepper.now().count / 15);
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn toy_steps_both_ways_at_every_stage(program in toy_program()) {
        let passes = "inline,canonicalize,toy-shape-inference,canonicalize,toy-to-linalg,convert-linalg-to-loops,\
            convert-scf-to-cf,toy-to-llvm";
        let mut run = Run::of(&program.source, passes);
        for stage in 1..run.stage_count {
            run.position.stage = stage;
            run.check_both_ways();
        }
    }

    #[test]
    fn tensors_step_both_ways(source in tensor_program()) {
        Run::of(&source, "").check_both_ways();
    }
}
