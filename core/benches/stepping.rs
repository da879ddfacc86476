//! What stepping costs. `docs/architecture.md` has the figures and the method.

mod measure;

use measure::{HEAP, REPEATS, median, timed};
use toyground_core::driver::Source;
use toyground_core::playground::{Language, Playground, Position, Program, Request, Response, Stage, default_pipeline};

fn main() {
    seeking(&program(100));
    println!("\nMemory held after compiling and seeking");
    println!("{:>10} {:>8} {:>8} {:>10} {:>16}", "statements", "steps", "most ops", "KB", "bytes/(step+op)");
    [100, 1000, 10_000].into_iter().for_each(memory);
}

/// A chain of live statements: a quarter of them calls, and a quarter with a literal of their own.
fn program(statements: usize) -> Program {
    let statement = |n: usize| match n % 4 {
        0 => format!("v{n} + [[{n}, 1, 2], [3, 4, {n}.5]]"),
        1 => format!("v{n} * v{n}"),
        2 => format!("flipped_product(v{n}, v0)"),
        _ => format!("transpose(v{n})"),
    };
    let body: String = (0..statements).map(|n| format!("  var v{} = {};\n", n + 1, statement(n))).collect();
    let source = format!(
        "def flipped_product(a, b) {{ return transpose(a) * transpose(b); }}
         def main() {{ var v0<2, 3> = [1, 2, 3, 4, 5, 6];\n{body} print(v{statements}); }}"
    );
    Program::new(source, Language::Toy, default_pipeline(Language::Toy))
}

fn compile(playground: &mut Playground, program: &Program) -> Vec<Stage> {
    match playground.answer(Request::Compile { program: program.clone(), bookmark: Default::default() }) {
        Response::Compiled(compiled) => compiled.timeline.expect("the program compiles").stages,
        _ => unreachable!(),
    }
}

/// Inspecting nothing reaches the position, and draws no view.
fn seek(playground: &mut Playground, stage: usize, step: Option<usize>) {
    playground.answer(Request::Inspect {
        position: Position::new(stage, step),
        selection: None,
        print_options: Default::default(),
    });
}

fn seeking(program: &Program) {
    println!("Seeking in a program of 100 statements, against one run of the pass");
    println!("{:<20} {:>6} {:>10} {:>16} {:>6}", "pass", "steps", "run, µs", "worst seek, µs", "ratio");
    let mut playground = Playground::default();
    let stages = compile(&mut playground, program);
    let mut module = Source::new("bench.toy", &program.source, Language::Toy).load().unwrap();
    for (pass, stage) in program.passes.iter().zip(2..) {
        let run = median((0..REPEATS).map(|_| timed(|| module.clone().apply(pass))));
        let seek_to = |step| {
            median((0..REPEATS).map(|_| {
                seek(&mut playground, 0, None);
                timed(|| seek(&mut playground, stage, Some(step)))
            }))
        };
        if let Some(worst) = (0..stages[stage].steps).map(seek_to).reduce(f64::max) {
            println!(
                "{:<20} {:>6} {:>10.0} {:>16.0} {:>6.2}",
                pass.name,
                stages[stage].steps,
                run * 1e6,
                worst * 1e6,
                worst / run
            );
        }
        module.apply(pass).unwrap();
    }
}

fn memory(statements: usize) {
    let (program, before) = (program(statements), HEAP.current_usage());
    let mut playground = Playground::default();
    let stages = compile(&mut playground, &program);
    for (index, stage) in stages.iter().enumerate() {
        (0..stage.steps).step_by(1 + stage.steps / 8).for_each(|step| seek(&mut playground, index, Some(step)));
    }
    let held = HEAP.current_usage() - before;
    let steps: usize = stages.iter().map(|stage| stage.steps).sum();
    let ops = stages.iter().filter_map(|stage| stage.size.strip_suffix(" ops")?.parse::<usize>().ok()).max().unwrap();
    println!("{statements:>10} {steps:>8} {ops:>8} {:>10} {:>16}", held / 1024, held / (steps + ops));
}
